import dataclasses
import hashlib
import json
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

import polyenum as pe
from polyenum._counting import redelmeier
from polyenum._kernels.constants import STOP
from polyenum._lattices.families import FAMILIES
from polyenum._running import Checkpoint, Runner, Task, checkpoint, kinds

from support import FORMATS, Counting


@pytest.fixture
def path(tmp_path):
    return tmp_path / "job.checkpoint"


def finished(path):
    return path.read_bytes().count(b"\n") - 2 if path.exists() else 0


def sealed(lines, version=2):
    body = b"".join(lines)
    return f"polyenum checkpoint {version} {hashlib.sha256(body).hexdigest()}\n".encode() + body


@pytest.mark.parametrize(
    ("call", "options"),
    [
        (pe.count, {"method": "redelmeier"}),
        (pe.counts, {"method": "transfer-matrix"}),
        (pe.counts, {"holes": 0}),
        (pe.tally, {"by": "symmetry"}),
        (pe.tally, {"by": ("width", "holes"), "is_tree": False}),
    ],
)
def test_only_missing_tasks_are_run(path, call, options):
    expected = call(9, **options)
    assert call(9, checkpoint=path, **options) == expected
    _, job, *records = path.read_bytes().splitlines(keepends=True)
    assert len({json.loads(record)[0] for record in records}) == len(records)  # the tasks' names
    for kept in (records, records[1::2], []):
        path.write_bytes(sealed([job, *kept]))
        with Counting(2) as pool:
            assert call(9, "FREE", checkpoint=str(path), executor=pool, **options) == expected
        assert pool.tasks == len(records) - len(kept)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("method", "order", "expected"),
    [("redelmeier", 18, 1540820542), ("transfer-matrix", 30, 18946775782611174)],
)
def test_resumes_after_kills(path, method, order, expected):
    source = f"""if True:
        import itertools, sys, polyenum as pe
        from polyenum._running import checkpoint

        def add(*arguments, real=checkpoint.Checkpoint.add, calls=itertools.count()):
            while next(calls) > 2:  # it never ends, and writes until it is killed
                arguments[0].begin()
            real(*arguments)

        checkpoint.PAUSE = checkpoint.PAUSE_PER_WRITE = 0
        checkpoint.Checkpoint.add = add
        _, path, workers = sys.argv
        pe.count({order}, "fixed", method={method!r}, checkpoint=path, workers=int(workers))
    """
    rng = random.Random(1)
    for workers in (1, 3, 1):
        before = finished(path)
        with subprocess.Popen([sys.executable, "-c", source, path, str(workers)]) as process:
            while finished(path) == before:
                assert process.poll() is None
                time.sleep(0.005)
            time.sleep(rng.random() / 50)
            process.kill()
        assert finished(path) > before
    recorded = finished(path)
    with Counting(2) as pool:
        assert pe.count(order, "fixed", method=method, checkpoint=path, executor=pool) == expected
    assert 0 < pool.tasks == finished(path) - recorded


def test_a_failure_keeps_finished_tasks_but_not_stopped_ones(path):
    def work(role, control):
        while role == "stopped" and not control[STOP]:
            time.sleep(0.005)
        if role == "failed":
            raise ZeroDivisionError
        return 1

    tasks = [
        Task(kinds.TaskKind("test", 1, work), (role,)) for role in ("stopped", "finished", "failed")
    ]
    with pytest.raises(ZeroDivisionError):
        Runner(2, checkpoint=Checkpoint(path, {})).gather(tasks)
    assert Checkpoint(path, {}).load(tasks) == {1: 1}


@pytest.mark.parametrize(("version", "reversed_", "left"), [(1, 0, 2), (2, 1, 2), (2, 0, 1)])
def test_another_walk_reuses_no_share(path, monkeypatch, version, reversed_, left):
    path.write_bytes((FORMATS / f"checkpoint-{version}.hex").read_bytes())
    if reversed_:
        other = dataclasses.replace(FAMILIES["polyhex"])
        vars(other)["neighbours"] = tuple(steps[::-1] for steps in other.neighbours)
        monkeypatch.setitem(FAMILIES, "polyhex", other)
    with Counting(2) as pool:
        assert pe.count(13, "fixed", family="polyhex", checkpoint=path, executor=pool) == 39_267_086
    assert pool.tasks == left


@pytest.mark.parametrize("change", [{"version": 0}, {"fingerprint": lambda *_: "other"}])
def test_an_unlike_worker_is_refused(monkeypatch, change):
    monkeypatch.setitem(kinds.KINDS, "fixed", redelmeier.FIXED)
    dataclasses.replace(redelmeier.FIXED, **change)  # registers itself as the worker's
    with Counting(1) as pool, pytest.raises(RuntimeError, match="same release"):
        pe.count(12, "fixed", method="redelmeier", executor=pool)


def test_a_file_held_open_loses_no_count(path, monkeypatch):
    def held(draft, target):
        if target.exists():
            raise PermissionError(13, "in use")
        draft.rename(target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(checkpoint, "PAUSE", 0)
    monkeypatch.setattr(checkpoint, "PAUSE_PER_WRITE", 0)
    with pytest.warns(UserWarning, match="lacks the latest"):
        assert pe.count(10, checkpoint=path) == 4655


def test_another_division_adds_nothing_twice(path, monkeypatch):
    assert pe.count(14, method="redelmeier", checkpoint=path) == 901971
    before = finished(path)
    monkeypatch.setattr(redelmeier, "SHARE", 10_000)
    assert pe.count(14, method="redelmeier", checkpoint=path) == 901971
    assert finished(path) > before


@pytest.mark.parametrize(
    ("call", "changes"),
    [
        (pe.count, {"order": 7}),
        (pe.count, {"kind": "fixed"}),
        (pe.count, {"method": "redelmeier"}),
        (pe.count, {"holes": 0}),
        (pe.counts, {}),
        (pe.tally, {"by": "symmetry"}),
    ],
)
def test_another_job_is_refused(path, call, changes):
    pe.count(6, checkpoint=path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match="another job"):
        call(**{"order": 6, **changes}, checkpoint=path)
    assert path.read_bytes() == before


def test_damaged_and_foreign_files_are_refused(path):
    pe.count(3, "fixed", checkpoint=path)
    good = path.read_bytes()
    cut = [good[:end] for end in range(len(good))]
    flipped = [good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in range(len(good))]
    for bad in (*cut, *flipped, good + b"\n", b"my notes\n", sealed([]), sealed([b"7\n"])):
        path.write_bytes(bad)
        with pytest.raises(ValueError, match="untouched"):
            pe.count(3, "fixed", checkpoint=path)
        assert path.read_bytes() == bad
    path.write_bytes(sealed([], version=4))
    with pytest.raises(ValueError, match="newer polyenum"):
        pe.count(3, checkpoint=path)
    with pytest.raises(ValueError, match="not a polyenum checkpoint"):
        pe.count(3, checkpoint=path.parent)


def test_an_unwritable_path_is_refused_before_any_work(path):
    with Counting(1) as pool, pytest.raises(OSError, match="cannot write the checkpoint"):
        pe.count(5, checkpoint=path / "missing", executor=pool)
    assert pool.tasks == 0


def test_a_bad_request_makes_no_file(path):
    with pytest.raises(ValueError, match="order"):
        pe.count(0, checkpoint=path)
    assert not path.exists()
