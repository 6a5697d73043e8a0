"""Checkpoints that hold a strip in mid-sweep."""

import hashlib
import json
import random
import shutil
import subprocess
import sys
import time

import pytest

import polyenum as pe
from polyenum._counting.transfer import SquareStrip
from polyenum._running import checkpoint

import published
from support import FORMATS, Watching, force_stages

FREE = published.KINDS["free"]
FORMS = ["fixed", "half-turn", "axis", "tall-diagonal", "wide-diagonal"]
CLASSES = {"fixed": "none", "half-turn": "half-turn", "axis": "axis-mirror"}
ORDERS = {"fixed": 14, "half-turn": 18}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "job.checkpoint"


def job(form, **options):
    symmetry = CLASSES.get(form, "diagonal-mirror")
    return pe.symmetric_counts(ORDERS.get(form, 24), symmetry, **options)


def stop_in_a_stage(path, form, row=3):
    """Press Ctrl-C when some tasks of a stage have ended. This wrote the stored files too."""

    def watch(tasks):
        kind, strip, stage, *_ = *tasks[-1], None
        is_fourth = sum(task[:3] == (kind, strip, stage) for task in tasks[-4:]) == 4
        if kind == "sweep-stage" and strip.form == form and stage.row >= row and is_fourth:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, Watching(2, watch) as pool:
        force_stages(patch, visits=100)
        with pytest.raises(KeyboardInterrupt):
            job(form, checkpoint=path, executor=pool, workers=2)


def front_in(data):
    """The strip and the state of the unfinished task, or None."""
    last = data.partition(b"\n\n")[0].splitlines()[-1]
    if not last.startswith(b'["unfinished"'):
        return None
    name, state, *_ = json.loads(last)[1]
    return SquareStrip(*json.loads(name.split()[1])[0]), state


def check_resumption(path, form, threads):
    strip, state = front_in(path.read_bytes())
    (waiting, sent), stage = state["parcels"], tuple(state["stages"][0])
    assert strip.form == form
    assert any(waiting)
    assert any(sent)
    with Watching(threads) as pool:
        assert job(form, checkpoint=path, executor=pool) == job(form)
    own = [task for task in pool.tasks if task[1] == strip]
    assert "sweep" not in {kind for kind, *_ in own}
    assert min(task[2][:2] for task in own) == stage[:2]
    assert sum(task[2] == stage for task in own) == sum(map(bool, waiting))
    assert front_in(path.read_bytes()) is None


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("threads", [1, 5])
def test_a_stage_goes_on_where_it_stopped(path, form, threads):
    stop_in_a_stage(path, form)
    check_resumption(path, form, threads)


@pytest.mark.parametrize("form", FORMS)
def test_a_stored_front(path, form):
    """A failure here means that keys or parcels have changed, which needs a new strips.VERSION."""
    shutil.copy(FORMATS / f"checkpoint-2.front-{form}", path)
    check_resumption(path, form, 2)


PLANE_JOB = {"order": 13, "by": "holes", "family": "polyiamond", "method": "transfer-matrix"}


def stop_the_general_automaton(path):
    """This wrote the stored file."""

    def watch(tasks):
        kind, strip, stage, *_ = *tasks[-1], None
        if kind == "sweep-stage" and strip.form.moves == 1 and stage.row >= 3:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, Watching(2, watch) as pool:
        force_stages(patch, visits=100)
        with pytest.raises(KeyboardInterrupt):
            pe.tally(**PLANE_JOB, checkpoint=path, executor=pool, workers=2)


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_front_of_the_general_automaton(path, is_stored):
    if is_stored:
        shutil.copy(FORMATS / "checkpoint-2.front-plane", path)
    else:
        stop_the_general_automaton(path)
    with Watching(2) as pool:
        found = pe.tally(**PLANE_JOB, checkpoint=path, executor=pool)
    assert found == pe.tally(**PLANE_JOB | {"method": "redelmeier"})
    stage = next(task[2] for task in pool.tasks if task[0] == "sweep-stage")
    assert stage.row >= 3


def test_every_file_that_a_run_writes_resumes(path, monkeypatch):
    def save(self):
        self._write(1)
        files.append(path.read_bytes())

    files = []
    force_stages(monkeypatch, visits=6000)
    monkeypatch.setattr("os.fsync", lambda _: None)
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint.Checkpoint, "save_if_due", save)
        assert pe.count(15, "fixed", checkpoint=path, workers=1) == published.KINDS["fixed"][15]
    files = [data for data in files if front_in(data)]
    assert len(files) > 20
    for number, data in enumerate(files):
        path.write_bytes(data)
        found = pe.count(15, "fixed", checkpoint=path, workers=1 + number % 2)
        assert found == published.KINDS["fixed"][15], front_in(data)


def test_kills_at_random_moments(path):
    source = """if True:
        import itertools, sys, polyenum as pe
        from polyenum._counting import forecast
        from polyenum._running import checkpoint

        def save(self, real=checkpoint.Checkpoint.save_if_due, calls=itertools.count()):
            real(self)
            while self._followed and next(calls) > 20:  # it writes until it is killed
                real(self)

        checkpoint.Checkpoint.save_if_due = save
        forecast.LONGEST_TASK = 1000
        checkpoint.PAUSE = checkpoint.STATE_PAUSE = 0  # so that kills land in writes too
        pe.count(26, checkpoint=sys.argv[1], workers=int(sys.argv[2]))
    """

    def position():
        """The finished tasks, and the work done in the unfinished one."""
        data = path.read_bytes() if path.exists() else b"none"
        front = front_in(data)
        return (data.partition(b"\n\n")[0].count(b"\n"), front[1]["work"]) if front else (0, 0)

    rng = random.Random(1)
    for workers in (1, 3, 2, 5):
        before = position()
        with subprocess.Popen([sys.executable, "-c", source, path, str(workers)]) as process:
            try:
                while position() <= before:
                    assert process.poll() is None
                    time.sleep(0.005)
                time.sleep(rng.random() / 20)
            finally:
                process.kill()
        assert position() > before or position() == (0, 0)  # the latter, between two strips
    assert pe.count(26, checkpoint=path) == FREE[26]


def test_damaged_or_missing_parts_are_refused(path):
    good = (FORMATS / "checkpoint-2.front-fixed").read_bytes()
    start = good.index(b"\n\n") + 2
    first = 8 + int.from_bytes(good[start : start + 8], "little")
    places = [*range(start - 3, start + 10), *range(start, len(good), 97), len(good) - 1]
    fewer = good[start + first : -32]
    for bad in (
        *(good[:end] for end in places),
        *(good[:at] + bytes([good[at] ^ 128]) + good[at + 1 :] for at in places),
        good + b"\0",
        good[:start] + good[start + first :],
        good[:start] + fewer + hashlib.sha256(fewer).digest(),
        good[:start] + hashlib.sha256().digest(),
    ):
        path.write_bytes(bad)
        with pytest.raises(ValueError, match="damaged checkpoint; it is untouched"):
            job("fixed", checkpoint=path)
        assert path.read_bytes() == bad


def test_the_front_of_another_version_is_swept_again(path):
    text, _, parts = (FORMATS / "checkpoint-2.front-fixed").read_bytes().partition(b"\n\n")
    body = text.partition(b"\n")[2].replace(b'["unfinished",["sweep/', b'["unfinished",["sweep/9')
    head, parts = checkpoint._head(2, body + b"\n"), parts[:-32]
    path.write_bytes(head + body + b"\n\n" + parts + hashlib.sha256(head + parts).digest())
    strip, _ = front_in(path.read_bytes())
    with Watching(2) as pool:
        assert job("fixed", checkpoint=path, executor=pool) == job("fixed")
    assert ("sweep", strip) in pool.tasks


def test_a_count_that_runs_out_of_memory_keeps_its_front(path, monkeypatch):
    monkeypatch.setattr("polyenum._running.session.Session.require_memory", lambda *_: None)
    with pytest.raises(MemoryError, match="does not fit"):
        pe.count(28, "fixed", checkpoint=path, max_memory=400_000)
    assert front_in(path.read_bytes())
    assert pe.count(28, "fixed", checkpoint=path) == published.KINDS["fixed"][28]
