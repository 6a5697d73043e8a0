"""Strips side by side: where they are seated, and what happens when one is set back."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyenum as pe
from polyenum._counting import strips
from polyenum._running import Task, checkpoint
from polyenum._running.seating import Machine, Seating
from polyenum._running.task import Forecast

import published
from support import Watching, force_stages

FIXED = published.KINDS["fixed"]


def seated(weights, machines, needs=None):
    pairs = zip(weights, needs or [1] * len(weights), strict=True)
    tasks = dict(enumerate(Task(id, (), w, forecast=Forecast(0, need)) for w, need in pairs))
    seating = Seating(tasks, machines)
    seating.admit(dict(enumerate(weights)))
    return seating


def cluster(count, threads, memory=1000):
    return [Machine(threads, memory, str(number)) for number in range(count)]


def places(seating):
    return ["".join(each.address for each in machines) for machines in seating.seated.values()]


def test_light_strips_join_heavy_ones_on_one_machine():
    assert places(seated([20, 19, 16, 14, 10, 8, 5, 3, 2], cluster(4, 8))) == list("01233210")


def test_a_strip_spreads_for_its_time_or_its_memory():
    assert places(seated([1], cluster(4, 8))) == ["012"]
    assert places(seated([1] * 8, cluster(4, 8), [900] * 8)) == ["01", "23"]
    assert places(seated([1] * 8, cluster(4, 8), [3000] * 8)) == ["0123"]


def test_a_few_threads_of_our_own_take_one_strip_at_a_time():
    seating = seated([3, 2, 1], [Machine(8, 1000)])
    assert list(seating.seated) == [0]
    assert seating.share(0) == Machine(8, 1000)


@given(
    st.lists(st.tuples(st.integers(0, 50), st.integers(0, 2000)), min_size=1, max_size=12),
    st.lists(st.tuples(st.integers(1, 40), st.integers(0, 3000)), min_size=1, max_size=5),
    st.randoms(),
)
def test_every_strip_gets_its_turn_within_the_memory(jobs, sizes, rng):
    machines = [Machine(*size, str(number)) for number, size in enumerate(sizes)]
    weights, needs = zip(*jobs, strict=True)
    seating, left = seated(weights, machines, needs), dict(enumerate(weights))
    while left:
        memory = sum(seating.share(index).memory for index in seating.seated)
        assert memory <= sum(machine.memory for machine in machines)
        index = rng.choice(list(seating.seated))
        del left[index], seating.seated[index]
        seating.admit(left)
    assert not seating.seated


def count(**options):
    return pe.count(16, "fixed", method="transfer-matrix", **options)


def stop_side_by_side(path):
    def watch(tasks):
        if len({task[1] for task in tasks if task[0] == "sweep-stage" and task[2].row > 3}) == 3:
            raise KeyboardInterrupt

    with Watching(24, watch) as pool, pytest.raises(KeyboardInterrupt):
        count(checkpoint=path, executor=pool)
    assert path.read_bytes().count(b'\n["unfinished"') == 3


@pytest.mark.parametrize("threads", [1, 24])
def test_a_checkpoint_keeps_fronts_that_wait_their_turn(tmp_path, monkeypatch, threads):
    def fail_in_the_third_row(tasks):
        """Of those that the resumed strip sweeps, since where it resumes depends on timing."""
        if len({task[2].row for task in tasks if task[0] == "sweep-stage"}) == 3:
            raise ZeroDivisionError

    force_stages(monkeypatch, visits=2000)
    stop_side_by_side(tmp_path / "job")
    with Watching(1, fail_in_the_third_row) as pool, pytest.raises(ZeroDivisionError):
        count(checkpoint=tmp_path / "job", executor=pool)
    assert (tmp_path / "job").read_bytes().count(b'\n["unfinished"') == 3
    with Watching(threads) as pool:
        assert count(checkpoint=tmp_path / "job", executor=pool) == FIXED[16]
    swept = {task[1] for task in pool.tasks}
    assert len(swept - {task[1] for task in pool.tasks if task[0] == "sweep"}) == 3


@pytest.mark.parametrize("pause", [0, 1000])
def test_a_checkpoint_that_changes_under_the_count_spoils_nothing(tmp_path, monkeypatch, pause):
    def damage(tasks):
        if len(tasks) == 1:
            path.write_bytes(bytes(byte ^ 1 for byte in path.read_bytes()))

    force_stages(monkeypatch, visits=2000)
    stop_side_by_side(path := tmp_path / "job")
    monkeypatch.setattr(checkpoint, "PAUSE", pause)
    with Watching(1, damage) as pool:
        assert count(checkpoint=path, executor=pool) == FIXED[16]
    assert count(checkpoint=path) == FIXED[16]


def test_a_strip_that_outgrows_its_share_gets_all_the_memory(monkeypatch):
    def needing(front, workers, real=strips.Front._run_stage):
        shares.append(workers.memory)
        if front.stage.row == 4 and workers.memory < 0.9 * 10**9:
            raise MemoryError
        return real(front, workers)

    shares = []
    force_stages(monkeypatch, visits=2000)
    monkeypatch.setattr(strips.Front, "_run_stage", needing)
    assert count(workers=24, max_memory=10**9) == FIXED[16]
    assert shares[0] < 10**9 / 2
    assert shares[-1] == 10**9
