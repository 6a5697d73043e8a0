"""The `heesch` command."""

import csv
import json
import re
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import psutil
import pytest

import polyenum as pe
from polyenum._cli import heesch, main

from corona_oracle import check_coronas

DOCS = Path(__file__).parents[2] / "docs"
HAT = "[[0,0,0],[0,0,1],[0,0,4],[0,0,5],[0,1,3],[0,1,4],[1,0,1],[1,0,2]]"
ONLY_WITH_HOLES = ".#../.#../####/.#.."


def rows(text):
    return [line.split() for line in text.splitlines()[1:]]


def test_the_heptominoes_have_kaplans_numbers(run):
    table = run("heesch 7 --workers 2 --progress -o all.heesch")
    assert "100%" in run.err
    check_records(rows(table))
    assert "would overwrite" in run("heesch all.heesch -o all.heesch", status=2)
    assert [row[0] for row in rows(table)] == [str(n) for n in range(1, 109)]
    assert [pe.Polyomino.parse(row[-1]) for row in rows(table)] == list(pe.generate(7))
    assert Counter(tuple(row[1:4]) for row in rows(table)) == {
        ("inf", "inf", "-"): 104,
        ("1", "1", "-"): 2,
        ("0", "1", "-"): 1,
        ("0", "0", "hole"): 1,
    }


def test_csv_json_kinds_and_filters(run):
    found = json.loads(run("heesch UX --workers 1 --kind fixed --json"))
    assert [(row["hc"], row["hh"]) for row in found] == [(0, 0), ("inf", "inf")]
    table = list(csv.reader(run("heesch --family polyhex --csv", "[[0,0],[1,0]]").splitlines()))
    assert table == [list(heesch.FIELDS), ["1", "inf", "inf", "", "[[0,0],[1,0]]"]]
    assert rows(run("heesch 7 --holes 1"))[0][1:4] == ["0", "0", "hole"]
    assert json.loads(run("heesch 4 --holes 1 --json")) == []
    assert len(rows(run("heesch 2 --workers 1 --family polyknight --kind fixed"))) == 4


def check_records(table):
    records = pe.HeeschRecord.load("all.heesch")
    assert [record.shape for record in records] == list(pe.generate(7))
    assert Counter(record.verdict for record in records)["hole"] == 1
    for record, row in zip(records, table, strict=True):
        if record.verdict == "nontiler":
            hc, hh = record.numbers
            assert [str(hc), str(hh)] == row[1:3]
            check_coronas(record.patches[-1], record.shape, hh, outer_holes=hh > hc)


@pytest.mark.usefixtures("run")
def test_a_shape_that_times_out_loses_no_other(capsys):
    status = main(f"heesch {HAT} [[0,0,0]] --family polykite --timeout 0.3 --json".split())
    out, err = capsys.readouterr()
    hat, kite = json.loads(out)
    assert (status, hat["note"], kite["number"]) == (124, "timeout", 2)
    assert re.fullmatch(r"\d+\+", hat["hc"])
    assert "of 2 shapes" in err


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize("flags", ["--json", "-o some.heesch"])
def test_ctrl_c_loses_no_result(flags, capsys, monkeypatch):
    """The hat never ends, and Ctrl-C comes when the last shape has."""
    each = heesch.Runner.each

    def interrupted(runner, tasks, keep):
        def kept(index, result):
            keep(index, result)
            if index == len(tasks) - 1:
                raise KeyboardInterrupt

        each(runner, tasks, kept)

    monkeypatch.setattr(heesch.Runner, "each", interrupted)
    shapes = f"[[0,0,0]] {HAT} [[0,0,0],[0,0,1]] --family polykite"
    assert main(f"heesch {shapes} --workers 2 {flags}".split()) == 130
    assert capsys.readouterr().out.count("inf") == 4
    if "-o" in flags:
        verdicts = [record.verdict for record in pe.HeeschRecord.load("some.heesch")]
        assert verdicts == ["isohedral", "unknown", "isohedral"]


@pytest.mark.skipif(sys.platform == "win32", reason="it finds the worker by its command line")
@pytest.mark.parametrize("victim", ["command", "worker"])
def test_a_kill_leaves_no_process_running(victim):
    words = f"-m polyenum heesch [[0,0,0]] {HAT} --family polykite --workers 1".split()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *words], **pipes) as command:
        try:
            lines = command.stdout.readline(), command.stdout.readline()
            children = psutil.Process(command.pid).children()
            [worker] = [child for child in children if "LokyProcess" in str(child.cmdline())]
            (command if victim == "command" else worker).kill()
            command.wait(120)
            _, error = command.communicate(timeout=120)  # the pipes end with the last process
        finally:
            command.kill()
    assert "inf" in lines[1]
    assert victim == "command" or (command.returncode, "was killed" in error) == (1, True)


def test_stopping_with_many_shapes_queued_is_quiet(run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    errors = []
    monkeypatch.setattr(threading, "excepthook", errors.append)
    monkeypatch.setattr(heesch, "QUEUED", 100)
    monkeypatch.setattr(heesch, "row_printer", lambda *_: interrupt)
    run("heesch 7 --workers 1", status=130)
    assert errors == []


def test_drawing(run):
    shape = pe.Polyomino.parse(ONLY_WITH_HOLES)
    for flags, number in ("", 0), ("--outer-holes", 1):
        run(f"heesch '{ONLY_WITH_HOLES}' {flags} -o a.json")
        check_coronas(pe.Tiling.load("a.json"), shape, number, outer_holes=True)
    with pytest.raises(AssertionError, match="corona 1 has a hole"):
        check_coronas(pe.Tiling.load("a.json"), shape, 1)
    assert "1 corona cannot" in run(f"heesch '{ONLY_WITH_HOLES}' --coronas 1", status=1)
    assert re.fullmatch(r"[a-z]{3}\n[a-z]A[a-z]\n[a-z]{3}\n", run("heesch '#' --coronas 1"))
    assert sorted(json.loads(run("heesch '#' --coronas 1 --json"))["numbers"]) == [0] + [1] * 8
    run("heesch X --coronas 2 --title Crosses -o a.png")
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_a_drawing_that_times_out_has_what_was_found(run):
    error = run(f"heesch {HAT} --family polykite --timeout 0.3 -o hat.json", status=124)
    found = re.search(r"(\d+) coronas? w", error)
    assert Path("hat.json").exists() == bool(found)
    if found:
        hat = pe.Polyform(json.loads(HAT), "polykite")
        check_coronas(pe.Tiling.load("hat.json"), hat, int(found[1]))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("X --format text", "tiles the plane"),
        ("FX --coronas 1", "one shape"),
        ("X --coronas -1", "number of coronas"),
        ("X --coronas 1 --csv", "for the table"),
        ("X --coronas 1 -o a.doc", "suffix"),
        ("X --outer-holes", "--outer-holes is for coronas"),
        ("X --title A", "--title is for coronas"),
        ("X --timeout -1", "--timeout"),
        ("X --holes 0", "need an order"),
        ("X soma", "flat shapes"),
        ("X --kind fixed -o a.heesch", "no --kind"),
        ("trikings -o a.heesch", "no grid"),
        ("X tetrahexes -o a.heesch", "one family"),
    ],
)
def test_bad_input_is_refused_before_any_row(run, command, message):
    assert message in run(f"heesch {command}", status=2)


@pytest.mark.parametrize("name", ["four-coronas.svg", "hat-coronas.svg"])
def test_the_gallery_is_current(run, name):
    page = (DOCS / "gallery.md").read_text()
    [command] = re.findall(rf"^polyenum (.* -o {name})$", page, re.MULTILINE)
    run(command)
    assert (DOCS / "images" / name).read_text() == Path(name).read_text(), (
        f"run: polyenum {command}"
    )


def test_the_picture_in_the_manual_is_current(run):
    page = (DOCS / "heesch.md").read_text()
    exec(
        "\n".join(re.findall(r"^(?:>>> )?(shape = .*|pe\.save.*)", page, re.MULTILINE)), {"pe": pe}
    )
    assert (DOCS / "images" / "coronas.svg").read_text() == Path("coronas.svg").read_text()
