"""Strips in stages and shards: the count never depends on the workers or the memory."""

import multiprocessing
import random
import re
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise

import pytest

import polyenum as pe
from polyenum._counting import strips
from polyenum._counting.transfer import AUTOMATA, SquareStrip
from polyenum._kernels.sweep import _sweep
from polyenum._running import Runner, Task, progress

import published
from published import up_to
from strip_oracle import fixed_in_strip
from support import Watching, force_stages, slow

FREE, FIXED = published.KINDS["free"], published.KINDS["fixed"]
STRIPS = [
    SquareStrip("fixed", 20, 11),
    SquareStrip("fixed", 20, 12),
    SquareStrip("half-turn", 26, 15),
    SquareStrip("half-turn", 26, 16),
    SquareStrip("axis", 34, 11),
    SquareStrip("axis", 34, 12),
    SquareStrip("tall-diagonal", 40, 12),
    SquareStrip("wide-diagonal", 40, 12),
]
every_strip = pytest.mark.parametrize("strip", STRIPS, ids=lambda s: f"{s.form}-{s.width}")


def sweep(strip, staged, **options):
    """One strip, in stages from its first row or in one task."""
    task = Task(strips.SWEEP, (strip,), memory=1, inputs=[0 if staged else 10**12])
    return dict(Runner(**options).gather([task])[0])


@pytest.fixture
def stages(monkeypatch):
    """The stage of each call of the kernel that has several shards, and the automaton's class."""
    advance, seen = _sweep.advance, []

    def noting(automaton, stage, *rest):
        if stage.tasks * stage.shards > 1:
            seen.append((stage, type(automaton)))
        return advance(automaton, stage, *rest)

    monkeypatch.setattr(_sweep, "advance", noting)
    return seen


@pytest.mark.parametrize("workers", [1, 2, 5])
def test_any_number_of_workers(monkeypatch, stages, workers):
    force_stages(monkeypatch, visits=100)
    assert pe.counts(16, workers=workers) == up_to(FREE, 16)
    assert {automaton for _, automaton in stages} == set(AUTOMATA.values())
    assert max(stage.tasks for stage, _ in stages) >= workers


def test_threads_of_an_executor(monkeypatch):
    force_stages(monkeypatch)
    with Watching(3) as pool:
        assert pe.counts(14, executor=pool) == up_to(FREE, 14)
    assert {"sweep", "sweep-stage", "sweep-rows"} <= {kind for kind, *_ in pool.tasks}


def test_processes_of_an_executor(monkeypatch):
    class Pool(ProcessPoolExecutor):
        def submit(self, call, attempt, *inputs):
            kinds.add(attempt.task.arguments[0])
            return super().submit(call, attempt, *inputs)

    force_stages(monkeypatch, visits=4000)
    kinds = set()
    with Pool(2, multiprocessing.get_context("spawn")) as pool:
        assert pe.counts(16, executor=pool) == up_to(FREE, 16)
    assert "sweep-stage" in kinds


@every_strip
@pytest.mark.parametrize(
    "layout", [(2, 1, 2), (2, 4, 1), (3, 3, 5), (4, 2, 512), (20, 2, 2)], ids=str
)
def test_any_layout(monkeypatch, stages, strip, layout):
    expected = sweep(strip, staged=False)
    monkeypatch.setattr(strips, "_layout", lambda *_: layout)
    monkeypatch.setattr(strips, "SMALL", 0)
    assert sweep(strip, staged=True, workers=1) == expected != {}
    assert {stage[3:] for stage, _ in stages} == {layout[1:]}


def test_a_layout_that_grows_with_the_front(monkeypatch, stages):
    expected = sweep(STRIPS[0], staged=False)
    monkeypatch.setattr(strips, "TASK_ENTRIES", 50)
    monkeypatch.setattr(strips, "LARGE", 300)
    assert sweep(STRIPS[0], staged=True, workers=1) == expected
    assert len({stage.tasks for stage, _ in stages}) > 2


@every_strip
def test_less_memory_gives_the_same_counts_until_it_is_an_error(strip):
    expected, enough = sweep(strip, staged=False), []
    limits = [2**power for power in (24, 21, 20, 19, 17, 14, 10, 0)]
    for memory in limits:
        try:
            found = sweep(strip, staged=False, workers=1, max_memory=memory)
        except MemoryError:
            continue
        assert found == expected, memory
        enough.append(memory)
    assert enough == limits[: len(enough)]
    assert 2 < len(enough) < len(limits)


def needed(order):
    with pytest.raises(MemoryError, match="needs about") as refusal:
        pe.count(order, max_memory=1)
    number, unit = re.search(r"needs about (\S+) (\w)B", str(refusal.value)).groups()
    return int(float(number) * 1000 ** " kMG".index(unit))


@pytest.mark.parametrize("order", [20, 27, slow(32), slow(36)])
def test_the_memory_that_a_refusal_names_is_enough(order):
    assert pe.count(order, max_memory=int(1.01 * needed(order)), workers=2) == FREE[order]


def test_a_count_keeps_to_any_memory_that_is_enough(stages):
    for memory in (10**9, 10**7, 2 * 10**6):
        stages.clear()
        assert pe.count(24, max_memory=memory, workers=2) == FREE[24]
        assert bool(stages) == (memory < 10**9)


def test_a_count_that_cannot_fit_is_refused_before_any_work(tmp_path, stages):
    message = (
        r"needs about [\d.]+ [GT]B, and would then take about (\d+ days|\d+:\d\d:\d\d) on 2 cores,"
        " but 1 GB is allowed; allow more with max_memory"
    )
    with pytest.raises(MemoryError, match=message):
        pe.count(60, max_memory=10**9, workers=2, checkpoint=tmp_path / "job")
    assert not stages
    assert not list(tmp_path.iterdir())


def test_the_free_memory_is_the_default_limit(monkeypatch):
    monkeypatch.setattr("polyenum._running.session.spare_memory", lambda: 10**6)
    with Watching(1) as pool, pytest.raises(MemoryError, match="1 core, but 1 MB is free"):
        pe.count(40, "fixed", executor=pool)
    assert not pool.tasks


def test_the_oracle_of_strips_itself():
    widths = [fixed_in_strip(8, width) for width in range(1, 9)]
    assert {n: sum(each.get(n, 0) for each in widths) for n in range(1, 9)} == up_to(FIXED, 8)


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize(
    ("order", "width", "bits"), [(76, 4, 64), (76, 5, 96), (100, 6, 128), (100, 7, 150)]
)
def test_counters_grow_as_wide_as_the_count(monkeypatch, order, width, bits, staged):
    expected = fixed_in_strip(order, width)
    assert expected[order] >> bits
    monkeypatch.setattr(strips, "SMALL", 0 if staged else strips.SMALL)
    assert sweep(SquareStrip("fixed", order, width), staged, workers=2) == expected


def test_ctrl_c_in_a_stage(monkeypatch, stages):
    def pressing(*arguments):
        if len(stages) >= 20 and once.acquire(blocking=False):
            signal.raise_signal(signal.SIGINT)
        return advance(*arguments)

    advance, once, threads = _sweep.advance, threading.Lock(), set(threading.enumerate())
    monkeypatch.setattr(_sweep, "advance", pressing)
    force_stages(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        pe.count(24, "fixed", workers=2)
    assert len(stages) < 100
    assert set(threading.enumerate()) <= threads
    assert pe.count(14, "fixed", workers=2) == FIXED[14]


def test_the_bar_moves_evenly_through_the_stages(monkeypatch):
    def show(bar, done, longest=0.0):
        shares.append(done / bar._total)

    shares = []
    monkeypatch.setattr(progress.Progress, "show", show)
    force_stages(monkeypatch, visits=20_000)
    assert pe.count(26, "fixed", workers=1) == FIXED[26]
    steps = [after - before for before, after in pairwise(shares)]
    assert shares[-1] > 0.9
    assert -0.02 < min(steps) <= max(steps) < 0.15


@pytest.mark.parametrize("seed", range(4))
def test_tables_whose_growth_fails_halfway_stay_sound(monkeypatch, seed):
    def scant(automaton, stage, following, parcels, tables, _allowance, control):
        used = tables.__sizeof__()
        allowance = used + rng.randint(1, 1 + used // 4) if used and rng.random() < 0.6 else 10**9
        return advance(automaton, stage, following, parcels, tables, allowance, control)

    advance, rng = _sweep.advance, random.Random(seed)
    force_stages(monkeypatch)
    monkeypatch.setattr(strips, "_layout", lambda *_: (2, 1, 4))
    monkeypatch.setattr(_sweep, "advance", scant)
    found = pe.count(14, "fixed", family="polyhex", method="transfer-matrix", workers=1)
    assert found == published.OEIS["A001207"][14]
