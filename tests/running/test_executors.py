"""Counts on other processes, and on a Dask cluster that the tests start on this machine."""

import multiprocessing
import os
import signal
import sys
import tempfile
import time
from concurrent.futures import CancelledError, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import pytest
from distributed import Client, Future, LocalCluster

import polyenum as pe
from polyenum._cli import main
from polyenum._counting import strips
from polyenum._counting.transfer import SquareStrip
from polyenum._kernels.constants import MEMORY
from polyenum._running import Checkpoint, Runner, Task, checkpoint, cluster, crates, legs
from polyenum._running.session import Session

from support import force_stages


def test_a_process_pool_serves_every_method_and_stays_open():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        for method in ("redelmeier", "transfer-matrix"):
            assert pe.count(14, method=method, executor=pool) == 901971
        assert pe.tally(9, by="holes", executor=pool) == {0: 1248, 1: 37}
        with pytest.raises(MemoryError, match="max_memory"):
            pe.count(36, "fixed", executor=pool, max_memory=1000, workers=1)


@contextmanager
def local_client(folder, **options):
    with (
        LocalCluster(
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=str(folder),
            **options,
        ) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    with local_client(folder, n_workers=2, threads_per_worker=2, memory_limit="500MB") as client:
        yield client


@pytest.fixture
def short_legs(monkeypatch):
    """A leg is one round, and a strip keeps to one worker."""
    monkeypatch.setattr("polyenum._running.legs.LEG", 0)
    monkeypatch.setattr("polyenum._running.seating.ENOUGH", 0)


def sweep(executor=None, path=None, **options):
    """One small strip, in stages from its first row."""
    task = Task(strips.SWEEP, (SquareStrip("fixed", 11, 8),), memory=1, inputs=[0])
    saved = path and Checkpoint(path, {})
    return Runner(executor=executor, checkpoint=saved, **options).gather([task])


def at_stage(monkeypatch, action, row=3):
    """Call `action` with the front, once, before a stage in mid-strip."""
    run_stage, done = strips.Front._run_stage, []

    def acting(front, workers):
        if front.stage.row == row and not done:
            done.append(front)
            action(front)
        return run_stage(front, workers)

    monkeypatch.setattr(strips.Front, "_run_stage", acting)
    return done


def crates_of(front):
    return list({parcel.crate for parcels in front.waiting for parcel, _ in parcels})


@contextmanager
def without_polyenum(run):
    """Make the import fail wherever `run` runs a function."""
    name = cluster.__name__

    def hide():
        sys.hidden, sys.modules[name] = __import__(name, fromlist="*"), None

    run(hide)
    try:
        yield
    finally:
        run(lambda: sys.modules.update({name: sys.__dict__.pop("hidden")}))


@pytest.mark.parametrize(("place", "run"), [("worker", "run"), ("scheduler", "run_on_scheduler")])
def test_a_machine_without_polyenum_is_named(client, capsys, place, run):
    message = f"the Dask {place} at tcp://127.0.0.1"
    with without_polyenum(getattr(client, run)):
        with pytest.raises(ImportError, match=message):
            pe.count(14, executor=client.get_executor())
        assert main(["count", "14", "--scheduler", client.scheduler.address]) == 2
    assert f"polyenum: error: {message}" in capsys.readouterr().err


def test_a_worker_that_is_not_chosen_may_lack_polyenum(client):
    chosen, other = client.nthreads()
    with without_polyenum(partial(client.run, workers=[other])):
        assert pe.count(9, executor=client.get_executor(workers=[chosen])) == 1285
        assert sweep(client.get_executor(workers=[chosen])) == sweep()


def test_only_the_chosen_workers_are_added_up(client):
    def size(**options):
        return Session(1024, client.get_executor(**options), None)._size()

    address, name = next(iter(client.run(lambda dask_worker: dask_worker.name).items()))
    threads, memory = size()
    for one in (address, [address], [name]):
        assert size(workers=one)[0] == threads // 2
        assert size(workers=one)[1] < 0.7 * memory
    assert size(workers=["127.0.0.1"])[0] == threads
    assert size(workers=[address], allow_other_workers=True)[0] == threads
    with pytest.warns(match="no worker"):
        assert size(resources={"GPU": 1}) == (1, None)


def test_a_cluster_with_no_worker_says_so_and_waits_for_one(tmp_path, recwarn):
    with (
        ThreadPoolExecutor(1) as caller,
        local_client(tmp_path, n_workers=0, processes=False, protocol="tcp") as client,
    ):
        job = caller.submit(pe.count, 9, executor=client.get_executor())
        while not any("no worker" in str(each.message) for each in recwarn):
            assert not job.done(), job.result()
            time.sleep(0.005)
        client.cluster.scale(1)
        assert job.result(60) == 1285


@pytest.mark.parametrize("max_memory", [None, 10**10])
def test_threads_share_the_memory_of_their_worker(client, max_memory):
    def needing(size, control):
        if control[MEMORY] < size:
            raise MemoryError
        return int(control[MEMORY])

    def given(size):
        runner = Runner(executor=client.get_executor(), max_memory=max_memory)
        return runner.gather([Task(needing, (size,), memory=size)])[0]

    assert 50e6 < given(1) < 200e6
    assert given(210_000_000) < 400e6  # it starts again, alone
    with pytest.raises(MemoryError, match="Dask worker can spare"):
        given(400_000_000)


def test_the_scheduler_flag(client, capsys):
    for _ in range(2):  # the first command must leave the cluster running
        assert main(["count", "14", "--scheduler", client.scheduler.address]) == 0
        assert capsys.readouterr().out == "901971\n"


def test_the_sublattice_method(client):
    options = {"family": "polycube", "method": "sublattice", "executor": client.get_executor()}
    assert pe.count(11, **options) == 1_279_537


def test_a_client_is_not_an_executor(client):
    with pytest.raises(TypeError, match="get_executor"):
        pe.count(5, executor=client)


@pytest.mark.parametrize("leg", [0, 1000])
def test_strips_side_by_side_in_legs(client, monkeypatch, leg):
    def send(self, bundle, address, real=crates.Shipper._send):
        sent.extend((attempt.task.arguments[1].strip, address) for attempt in bundle.values())
        real(self, bundle, address)

    sent = []
    force_stages(monkeypatch, visits=3500)
    monkeypatch.setattr("polyenum._running.legs.LEG", leg)
    monkeypatch.setattr("polyenum._running.seating.ENOUGH", 0)
    monkeypatch.setattr(crates.Shipper, "_send", send)
    assert pe.count(14, method="transfer-matrix", executor=client.get_executor()) == 901971
    assert len(dict(sent[:3])) == 3
    assert len({address for _, address in sent}) == 2
    assert len(set(sent)) == len(dict(sent))  # each strip stays where it began
    assert (len(sent) == len(dict(sent))) == bool(leg)


def test_one_task_at_a_time(client, monkeypatch):
    force_stages(monkeypatch, visits=2500)
    executor = client.get_executor()
    assert pe.count(14, method="transfer-matrix", executor=executor, workers=1) == 901971


@pytest.mark.usefixtures("short_legs")
@pytest.mark.parametrize("trouble", ["loss", "memory", "stop"])
def test_trouble_between_legs(client, monkeypatch, tmp_path, trouble):
    def apart(front, real=legs._apart):
        rows.append(front.stage.row)
        if rows[-1] == 4 and rows.count(4) == 1:
            if trouble == "loss":
                client.cancel(crates_of(front))
            elif trouble == "stop":
                raise KeyboardInterrupt
        return real(front)

    def send(self, bundle, address, real=crates.Shipper._send):
        if trouble == "memory" and 4 in rows and next(iter(bundle.values())).task.seat < 0:
            return next(iter(bundle)).set_exception(MemoryError())
        return real(self, bundle, address)

    expected, rows = sweep(), []
    monkeypatch.setattr(legs, "_apart", apart)
    monkeypatch.setattr(crates.Shipper, "_send", send)
    if trouble == "stop":
        with pytest.raises(KeyboardInterrupt):
            sweep(client.get_executor(), tmp_path / "job")
    assert sweep(client.get_executor(), tmp_path / "job") == expected
    after = rows[rows.index(4) + 1 :]
    assert min(after, default=None) == {"loss": 0, "memory": None, "stop": 4}[trouble]


def test_fronts_stay_on_the_workers(client, monkeypatch):
    def look(front):
        assert set(map(type, crates_of(front))) == {Future}

    def noting(future, *arguments, **options):
        fetched.append(future.key)
        return result(future, *arguments, **options)

    earlier = set().union(*client.has_what().values())
    expected, fetched, result = sweep(), [], Future._result
    monkeypatch.setattr(Future, "_result", noting)
    fronts = at_stage(monkeypatch, look)
    assert sweep(client.get_executor()) == expected
    assert fronts
    # The first task's small front comes back, and then only summaries.
    assert [key.split("-")[0] for key in fetched if "take" not in key] == ["run_attempt"]
    fronts.clear()
    deadline = time.monotonic() + 100
    while set().union(*client.has_what().values()) - earlier:
        assert time.monotonic() < deadline, "the workers still hold parcels or tables"
        time.sleep(0.02)


def test_a_checkpoint_passes_between_threads_and_a_cluster(client, monkeypatch, tmp_path):
    def stop(front):
        front._steady = True  # as it is while the stage runs
        raise KeyboardInterrupt

    expected, executor = sweep(), client.get_executor()
    for row, each in [(2, None), (4, executor)]:
        with monkeypatch.context() as patch:
            at_stage(patch, stop, row)
            with pytest.raises(KeyboardInterrupt):
                sweep(each, tmp_path / "job")
        assert b'"stages":[[%d,' % row in (tmp_path / "job").read_bytes()
    assert sweep(None, tmp_path / "job") == expected


def test_a_front_passes_through_the_caller_a_lot_at_a_time(client, monkeypatch, tmp_path):
    def stop(front):
        sizes.append(front.size)
        front._steady = True
        raise KeyboardInterrupt

    def reading(part, real=checkpoint.read):
        held.append(held[-1] + part.size)
        return real(part)

    def scatter(*arguments, real=crates.Shipper._scatter):
        held.append(0)
        return real(*arguments)

    expected, sizes, held = sweep(), [], [0]
    with monkeypatch.context() as patch:
        at_stage(patch, stop)
        with pytest.raises(KeyboardInterrupt):
            sweep(None, tmp_path / "job", workers=4)
    monkeypatch.setattr(crates, "LOT", sizes[0] // 10)
    monkeypatch.setattr(checkpoint, "read", reading)
    monkeypatch.setattr(crates.Shipper, "_scatter", scatter)
    monkeypatch.setattr(
        checkpoint.Checkpoint, "begin", lambda _: None
    )  # which only copies the file
    assert sweep(client.get_executor(), tmp_path / "job") == expected
    assert 0 < max(held) < sizes[0] / 2


def test_the_scheduler_sees_bundles_and_forgets_them(client, monkeypatch):
    def look(front):
        known.extend(client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.tasks)))

    known, expected = [], sweep()
    at_stage(monkeypatch, look, row=6)
    assert sweep(client.get_executor()) == expected
    assert 0 < sum("bundle" in key for key in known) <= 4  # of two workers in twelve rounds


def test_workers_share_a_scratch_folder(client, monkeypatch, tmp_path):
    expected, files = sweep(), []
    monkeypatch.setattr(strips, "RESERVE", 10**12)
    at_stage(monkeypatch, lambda _: files.extend(tmp_path.glob("*/*.front")))
    assert sweep(client.get_executor(), scratch=tmp_path) == expected
    assert files
    assert not list(tmp_path.iterdir())


def test_a_strip_that_is_always_lost_ends_the_count(client, monkeypatch, tmp_path):
    def dropping(front, workers, real=strips.Front._run_stage):
        if front.stage.row == 2:
            client.cancel(crates_of(front))
        return real(front, workers)

    expected = sweep()
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "STATE_PAUSE", 0)
        patch.setattr(strips.Front, "_run_stage", dropping)
        with pytest.raises(CancelledError):
            sweep(client.get_executor(), tmp_path / "job")
    assert b'["unfinished"' in (tmp_path / "job").read_bytes()
    assert sweep(None, tmp_path / "job") == expected


def test_a_count_that_the_cluster_cannot_hold_is_refused(client):
    client.wait_for_workers(2, timeout=60)
    with pytest.raises(MemoryError, match=r"on 4 cores, but \d+ MB is free"):
        pe.count(56, "fixed", executor=client.get_executor())


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_worker_is_killed_in_mid_strip(client, monkeypatch, tmp_path, is_saved):
    """With no option set, the strip goes back only to the last write of a temporary file."""

    def killing(front, workers, real=strips.Front._run_stage):
        if front.stage.row == 5 and not rows:
            client.gather(crates_of(front))
            (holder, *_), *_ = client.who_has(crates_of(front)).values()
            os.kill(client.run(os.getpid)[holder], getattr(signal, "SIGKILL", signal.SIGTERM))
        if rows or front.stage.row == 5:
            rows.append(front.stage.row)
        return real(front, workers)

    def save(self):
        if is_saved and not rows:
            self._write(1)

    expected, rows = sweep(), []
    client.wait_for_workers(2, timeout=60)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(Checkpoint, "save_if_due", save)
    monkeypatch.setattr(Session, "may_go_in_legs", lambda _: False)  # so that rows are seen here
    monkeypatch.setattr(strips.Front, "_run_stage", killing)
    assert sweep(client.get_executor()) == expected
    assert min(rows) == (4 if is_saved else 0)
    assert not list(tmp_path.iterdir())


def test_a_worker_is_killed_in_mid_task(client, tmp_path):
    def dying(number, _control):
        if number == 3 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return number

    client.wait_for_workers(2, timeout=60)
    tasks = [Task(dying, (number,)) for number in range(9)]
    assert Runner(executor=client.get_executor()).gather(tasks) == list(range(9))
    assert (tmp_path / "died").exists()
