"""What differs between systems: wildcards, pipes, open files, signals and terminals."""

import errno
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import polyenum as pe
from polyenum._atomic import replacing
from polyenum._cli import main

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals or any file name")


def test_wildcards_are_expanded_where_the_shell_leaves_them(run, monkeypatch):
    monkeypatch.setattr("polyenum._cli.reading._SHELL_EXPANDS", False)
    for letter in "VPL":
        pe.save(pe.PENTOMINOES[letter], f"a[1]{letter}.txt")
    assert run("classify *.txt") == run("classify a[1]?.txt") == run("classify LPV")
    assert run("tile 5x3 *.txt --count") == run("tile 5x3 LPV --count")
    assert run("draw **") == "##\n"  # a shape, though it matches every file
    assert "'*.json' is neither" in run("draw *.json", status=2)


@pytest.mark.parametrize(
    ("text", "status"), [(os.strerror(errno.EINVAL), 0), ("cannot write the checkpoint", 1)]
)
def test_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch, text, status):
    def fail(*_, **__):
        raise OSError(errno.EINVAL, text)

    monkeypatch.setattr(pe, "count", fail)
    reader, writer = os.pipe()
    with open(reader), open(writer, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert main(["count", "4"]) == status


@pytest.fixture
def held(run, monkeypatch):
    """A file that is open elsewhere. Only Windows refuses to replace it, so others pretend."""

    def refuse(draft, _target):
        raise PermissionError(errno.EACCES, "Access is denied", str(draft))

    monkeypatch.setattr("polyenum._cli._abandon_output", lambda: None)
    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", refuse)
    Path("a.txt").write_text("old")
    with open("a.txt"):
        yield
    assert Path("a.txt").read_text() == "old"


@pytest.mark.parametrize("command", ["count 4", "list 4"])
@pytest.mark.usefixtures("held")
def test_work_for_an_open_file_is_kept(run, command):
    draft = re.search("kept in (.*)", run(f"{command} -o a.txt", status=1))[1]
    if command == "count 4":
        assert Path(draft).read_text() == "5\n"
    else:
        assert pe.load(draft) == pe.catalog(4)


@pytest.mark.usefixtures("held")
def test_other_writers_leave_no_draft():
    with pytest.raises(PermissionError), replacing(Path("a.txt")) as file:
        file.write(b"new")
    assert os.listdir() == ["a.txt"]


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_draft(tmp_path, name):
    script = f"""if True:
        import os, signal, polyenum as pe
        signal.signal(signal.{name}, signal.SIG_DFL)

        def shapes():
            yield from pe.catalog(4)
            if not (child := os.fork()):
                signal.raise_signal(signal.{name})
            os.waitpid(child, 0)
            print(len(os.listdir()), flush=True)  # a child's end does not touch the draft
            signal.raise_signal(signal.{name})

        pe.save(shapes(), "a.txt")
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout) == (-getattr(signal, name), b"1\n")
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.SIG_IGN, print])
def test_saving_leaves_the_handler_as_it_was(tmp_path, handler):
    before = signal.signal(signal.SIGTERM, handler)
    pe.save(pe.catalog(2), tmp_path / "a.txt")
    assert signal.signal(signal.SIGTERM, before) is handler


@posix_only
@pytest.mark.parametrize(
    "command",
    [
        "classify {}",
        "tile {} 2",
        "count 4 --checkpoint {}",
        "count 4 -o {}/a",
        "count 4 {}",
        "count 4 --kind {}",
        "draw 2 --title {}",
        "tile 2x1 2 --title {}",
    ],
)
def test_escape_codes_do_not_reach_the_terminal(run, capsys, monkeypatch, command):
    monkeypatch.setattr("polyenum._cli._abandon_output", lambda: None)
    name = "é\x1b[2J\x9b0m\x07.txt"
    Path(name).write_text("#\x1b#\n#\a!\n")
    main([word.format(name) for word in command.split()])
    printed = "".join(capsys.readouterr())
    assert "é" in printed
    assert printed.replace("\n", "").isprintable()


def test_only_advice_is_spelt_as_flags(run):
    assert "'format=x.txt' is neither" in run("draw format=x.txt", status=2)
    refusal = run("count 36 --kind fixed --max-memory 1k", status=2)
    assert "with --max-memory, lower the order, or give --scratch a folder" in refusal
