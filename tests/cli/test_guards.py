"""Every command keeps to its timeout, and leaves its input whole."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import polyenum as pe
from polyenum._cli import guards
from polyenum._running import Runner, Task

PROGRAM = [sys.executable, "-m", "polyenum"]
PIECES = "##\n\n#\n"


def forever(*_, **__):
    while True:
        threading.Event().wait(0.01)


@pytest.mark.parametrize(
    ("command", "owner", "step"),
    [
        ("tile 4x4 2", pe, "generate"),
        ("tile 4x4 2 --unsolved", pe.Puzzle, "__init__"),
        ("tile 4x4 2 --count", pe.Puzzle, "count"),
        ("tile 4x4 2 --all", pe.Puzzle, "solutions"),
        ("tile 4x4 2", pe.Puzzle, "explain"),
        ("superforms tetrominoes", pe, "catalog"),
        ("multiple L T", pe, "render"),
    ],
)
def test_the_timeout_bounds_every_step(run, monkeypatch, command, owner, step):
    monkeypatch.setattr(owner, step, forever)
    error = run(f"{command} --timeout 0.05", status=124)
    assert error == "polyenum: error: no answer within 0.05 seconds\n"


def test_the_timeout_stops_a_kernel(run):
    threads = threading.active_count()
    assert "no answer" in run(
        "tile 15x14 hexominoes --copies 0-1 --count --timeout 0.5", status=124
    )
    assert threading.active_count() == threads


def test_a_timeout_that_is_lost_comes_again(run, monkeypatch):
    def lose_it(*_, **__):
        with suppress(KeyboardInterrupt):  # as Python does in a finalizer
            forever()
        forever()

    monkeypatch.setattr(pe, "generate", lose_it)
    assert "no answer" in run("tile 4x4 2 --timeout 0.05", status=124)


@pytest.mark.parametrize("error", [guards.OutOfTime, TimeoutError])
def test_the_timeout_lets_a_command_finish_stopping(error):
    steps = []
    with guards.time_limit(1000):
        try:
            raise error
        except error:
            signal.raise_signal(guards.ALARM)
            steps.append("tidied")
            try:
                raise OSError
            except OSError:
                signal.raise_signal(guards.ALARM)
                steps.append("tidied after a fault")
    assert steps == ["tidied", "tidied after a fault"]


@pytest.mark.parametrize("step", ["submit", "shutdown"])
def test_the_timeout_does_not_land_inside_the_pool(monkeypatch, step):
    """There it could leave a lock held, for which the threads would wait for ever."""
    usual, steps = getattr(ThreadPoolExecutor, step), []

    def ring(*arguments, **options):
        signal.raise_signal(guards.ALARM)
        steps.append(step)
        return usual(*arguments, **options)

    monkeypatch.setattr(ThreadPoolExecutor, step, ring)
    with pytest.raises(guards.OutOfTime), guards.time_limit(1000):
        Runner(1).gather([Task(bool, ())])
    assert steps == [step]


@pytest.mark.skipif(os.name != "posix", reason="a signal ends the wait")
def test_the_timeout_ends_a_wait_for_stdin():
    command = [*PROGRAM, "tile", "-", "5", "--timeout", "0.1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.wait() == 124


def test_a_timeout_may_be_endless(run):
    assert run("tile 2x1 2 --count --timeout inf") == "1\n"


@pytest.mark.parametrize("alias", ["a.txt", "./a.txt", "~/a.txt", "soft.txt", "hard.txt"])
@pytest.mark.parametrize(
    "command",
    [
        "draw a.txt -o",
        "superforms L a.txt -o",
        "tile 3x1 a.txt --count --checkpoint",
        "tile a.txt 1 --count --checkpoint",
    ],
)
def test_an_input_is_not_overwritten(run, monkeypatch, tmp_path, command, alias):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    Path("a.txt").write_text(PIECES)
    if alias in ("soft.txt", "hard.txt"):
        try:
            (os.symlink if alias == "soft.txt" else os.link)("a.txt", alias)
        except OSError:
            pytest.skip("this system makes no such link")
    assert "which is an input" in run(f"{command} {alias}", status=2)
    assert Path("a.txt").read_text() == PIECES


def test_a_puzzle_is_not_overwritten(run):
    run("tile 2x1 2 -o a.xmpuzzle")
    assert "would overwrite" in run("tile a.xmpuzzle -o a.xmpuzzle", status=2)


def test_a_checkpoint_is_not_overwritten_even_before_it_exists(run):
    assert "which is the checkpoint" in run("count 5 --checkpoint job -o ./job", status=2)
    assert not Path("job").exists()


def test_the_file_behind_stdin_is_not_overwritten(tmp_path):
    (path := tmp_path / "a.txt").write_text(PIECES)
    with path.open() as file:
        done = subprocess.run([*PROGRAM, "draw", "-o", path], stdin=file, capture_output=True)
    assert (done.returncode, path.read_text()) == (2, PIECES)
