"""Fronts that do not fit in memory, and wait in a scratch folder."""

import errno
import hashlib
import os
import random
import shutil
import subprocess
import sys
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

import polyenum as pe
from polyenum._counting import strips
from polyenum._running import checkpoint, scratch

import published
from support import FORMATS, Watching, force_stages, slow

FIXED = published.KINDS["fixed"]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "fronts"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "job.checkpoint"


@pytest.fixture
def written(monkeypatch):
    """The bytes of each file written, with those that the folder then held."""
    sizes, real = [], scratch.write

    def write(folder, parts):
        filed = real(folder, parts)
        sizes.append((sum(part.size for part in filed), len(os.listdir(folder))))
        return filed

    monkeypatch.setattr(scratch, "write", write)
    return sizes


def files(folder):
    return sorted(folder.glob("*/*"))


def job(folder, **options):
    return pe.count(16, "fixed", scratch=folder, **{"workers": 2, **options})


@pytest.fixture
def forced(monkeypatch):
    """Low orders go in stages, and to disk."""
    force_stages(monkeypatch, visits=2000)
    monkeypatch.setattr("polyenum._counting.strips.RESERVE", 10**12)


@pytest.mark.parametrize(("order", "memory"), [(27, "500kB"), slow(33, "1.5MB")])
def test_a_count_that_does_not_fit_goes_to_disk(folder, written, order, memory):
    with pytest.raises(MemoryError, match=r"scratch= a folder"):
        pe.count(order, "fixed", max_memory=memory, workers=2)
    assert pe.count(order, "fixed", max_memory=memory, workers=2, scratch=folder) == FIXED[order]
    assert not list(folder.iterdir())
    assert max(held for _, held in written) < len(written) / 5  # a file goes once it has been read


def test_a_count_that_fits_writes_nothing(folder, written, monkeypatch):
    force_stages(monkeypatch, visits=2000)
    assert job(folder) == FIXED[16]
    assert not written


@pytest.mark.usefixtures("forced")
@pytest.mark.parametrize("by_positions", [False, True])
@pytest.mark.parametrize(
    "call",
    [
        lambda **options: pe.symmetric_counts(20, "half-turn", **options),
        lambda **options: pe.symmetric_counts(24, "axis-mirror", **options),
        lambda **options: pe.symmetric_counts(28, "diagonal-mirror", **options),
        lambda **options: pe.tally(10, by="holes", family="polyhex", **options),
        lambda **options: pe.counts(11, "fixed", family="polykite", **options),
    ],
)
def test_every_sweep(folder, written, call, by_positions, monkeypatch):
    def advance(automaton, stage, *rest, real=strips._sweep.advance):
        if 1 < stage.end - stage.first < automaton.positions:
            raise MemoryError
        return real(automaton, stage, *rest)

    expected = call(method="redelmeier")
    if by_positions:
        monkeypatch.setattr(strips._sweep, "advance", advance)
    assert call(scratch=folder, method="transfer-matrix", workers=1) == expected
    assert written
    assert not files(folder)


@pytest.fixture
def cuts(monkeypatch, forced):
    """One task in four does not fit, unless its stage cannot be shorter. This lists, for each stage
    that is then cut short, how many were already and how many entries had gone ahead."""
    found, cut_short = [], strips.Front._cut_short

    def advance(automaton, stage, following, parcels, *rest, real=strips._sweep.advance):
        if stage.end - stage.first > 1 and zlib.crc32(b"".join(parcels)) % 4 == 0:
            raise MemoryError
        return real(automaton, stage, following, parcels, *rest)

    def fail(*_):
        raise MemoryError

    def cut(front):
        found.append((len(front._ahead), front.entries_sent))
        cut_short(front)

    monkeypatch.setattr(strips._sweep, "advance", advance)
    monkeypatch.setattr(strips, "_advance_by_positions", fail)
    monkeypatch.setattr(strips.Front, "_cut_short", cut)
    return found


def test_a_stage_that_does_not_fit_is_cut_short(folder, cuts):
    options = {"method": "transfer-matrix", "scratch": folder, "workers": 2}
    for family, order in ("polyomino", 16), ("truncated-square", 8):
        expected = pe.counts(order, family=family, method="redelmeier")
        assert pe.counts(order, family=family, **options) == expected
    assert any(within for within, _ in cuts)
    assert any(entries for _, entries in cuts)
    assert not files(folder)


@pytest.mark.usefixtures("cuts")
def test_a_count_resumes_if_it_is_stopped_while_entries_are_ahead(folder, path, monkeypatch):
    def plan(front, workers, real=strips.Front._plan):
        if any(entries for *_, entries in front._ahead):
            front._steady = True  # as between rounds
            raise KeyboardInterrupt
        real(front, workers)

    with monkeypatch.context() as patch:
        patch.setattr(strips.Front, "_plan", plan)
        with pytest.raises(KeyboardInterrupt):
            job(folder, checkpoint=path)
    assert job(folder, checkpoint=path) == FIXED[16]
    assert not list(folder.iterdir())


@pytest.mark.slow
def test_a_front_that_swells_within_a_row(folder):
    options = {"family": "truncated-trihexagonal", "workers": 2}
    assert pe.count(16, max_memory="100MB", scratch=folder, **options) == pe.count(16, **options)


@pytest.mark.usefixtures("forced")
def test_other_processes_share_the_folder(folder, monkeypatch):
    adopted, real = [], scratch.Scratch.adopt
    monkeypatch.setattr(scratch.Scratch, "adopt", lambda *a: adopted.append(1) or real(*a))
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert job(folder, executor=pool) == FIXED[16]
    assert adopted
    assert not files(folder)


def test_a_refusal_says_what_the_disk_would_need(folder, monkeypatch):
    with pytest.raises(MemoryError, match=r"that much space, .* write about [\d.]+ [TP]B in all"):
        pe.count(60, max_memory="1GB")
    monkeypatch.setattr(scratch.Scratch, "free", lambda _: 10**9)
    with pytest.raises(OSError, match=r"needs about .*, but the scratch folder has 1 GB"):
        pe.count(60, max_memory="1GB", scratch=folder)
    assert not list(folder.iterdir())


def test_a_bad_folder_fails_before_any_work(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match=r"cannot make .* in the scratch folder"):
        pe.count(40, scratch=tmp_path / "file")
    with pytest.raises(TypeError, match="scratch must be a path"):
        pe.count(5, scratch=True)


def stop(folder, path, monkeypatch, error=KeyboardInterrupt, after=20):
    """Fail one write of a file in mid-stage. This wrote the stored checkpoint too."""
    calls = iter(range(after))

    def opener(name, mode):
        if mode == "xb" and next(calls, None) is None:
            raise error
        return open(name, mode)

    with monkeypatch.context() as patch:
        patch.setattr(scratch, "open", opener, raising=False)
        job(folder, checkpoint=path)


@pytest.fixture
def stopped(folder, path, monkeypatch, forced):
    with pytest.raises(KeyboardInterrupt):
        stop(folder, path, monkeypatch)
    assert files(folder)


@pytest.mark.usefixtures("forced")
def test_a_full_disk_is_named_and_the_count_resumes(folder, path, monkeypatch):
    full = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    with pytest.raises(OSError, match=r"cannot write .* in the scratch folder: No space"):
        stop(folder, None, monkeypatch, full)
    assert not list(folder.iterdir())
    with pytest.raises(OSError, match="No space"):
        stop(folder, path, monkeypatch, full)
    assert job(folder, checkpoint=path) == FIXED[16]
    assert not list(folder.iterdir())


def check_resumption(folder, path):
    with Watching(2) as pool:
        assert job(folder, checkpoint=path, executor=pool) == FIXED[16]
    first = next(task for task in pool.tasks if task[0] == "sweep-stage")
    assert ("sweep", first[1]) not in pool.tasks
    assert not list(folder.iterdir())


@pytest.mark.usefixtures("stopped")
def test_a_checkpoint_names_its_files_and_they_may_move(folder, path):
    assert len(path.read_bytes().partition(b"\n\n")[2]) == 32  # a digest, of no parts
    check_resumption(folder.rename(folder.with_name("moved")), path)


def test_a_stored_checkpoint_with_its_files(folder, path):
    shutil.copy(FORMATS / "checkpoint-3.front", path)
    shutil.copytree(FORMATS / "checkpoint-3.scratch", folder)
    check_resumption(folder, path)


def test_a_front_in_a_checkpoint_may_go_on_from_disk(folder, path):
    shutil.copy(FORMATS / "checkpoint-2.front-fixed", path)
    found = pe.symmetric_counts(14, "none", checkpoint=path, scratch=folder)
    assert found[14] == FIXED[14]
    assert not list(folder.iterdir())


@pytest.mark.usefixtures("stopped")
def test_a_checkpoint_without_its_files_loses_nothing(folder, path, tmp_path):
    before = path.read_bytes(), files(folder)
    for other in (None, tmp_path / "elsewhere"):
        with pytest.raises(ValueError, match=r"has a front in the folder polyenum-\w+; give the"):
            job(other, checkpoint=path)
    with pytest.raises(ValueError, match="another job"):
        pe.count(26, checkpoint=path, scratch=folder)
    assert (path.read_bytes(), files(folder)) == before


@pytest.mark.usefixtures("stopped")
@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: bytes(b ^ 4 for b in data), None]
)
def test_a_damaged_file_is_an_error_until_its_folder_is_emptied(folder, path, damage):
    for file in files(folder)[1:]:
        file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    with pytest.raises(OSError, match=r"scratch file .* is damaged|cannot read .* scratch folder"):
        job(folder, checkpoint=path)
    for file in files(folder):
        file.unlink()
    assert job(folder, checkpoint=path) == FIXED[16]


@pytest.mark.usefixtures("stopped")
def test_a_checkpoint_cannot_name_other_files(folder, path):
    text, _, _ = path.read_bytes().partition(b"\n\n")
    body = text.partition(b"\n")[2].replace(b'"polyenum-', b'"../polyenum-') + b"\n"
    head = checkpoint._head(checkpoint.VERSION, body)
    path.write_bytes(head + body + b"\n" + hashlib.sha256(head).digest())
    with pytest.raises(ValueError, match="damaged checkpoint"):
        job(folder, checkpoint=path)


@pytest.mark.parametrize("kills", [3, slow(20)])
def test_kills_at_random_moments(folder, path, kills):
    source = """if True:
        import sys, polyenum as pe
        from polyenum._counting import forecast, strips
        from polyenum._running import checkpoint

        checkpoint.PAUSE = checkpoint.STATE_PAUSE = 0
        forecast.LONGEST_TASK, strips.SMALL, strips.RESERVE = 2000, 100, 10**12
        pe.count(16, "fixed", checkpoint=sys.argv[1], scratch=sys.argv[2])
    """
    rng = random.Random(1)
    for _ in range(kills):
        before = set(files(folder))
        with subprocess.Popen([sys.executable, "-c", source, path, folder]) as process:
            while process.poll() is None and not set(files(folder)) - before:
                time.sleep(0.005)
            time.sleep(rng.random() / 10)
            process.kill()
    assert job(folder, checkpoint=path) == FIXED[16]
    assert not list(folder.iterdir())
