"""`--family` with the name of a tiling, or with a file that describes one."""

import json
from pathlib import Path

import pytest

import polyenum as pe
from polyenum._lattices import NAMED

from tiling_families import HERRINGBONE

TEXT = json.dumps(dict(zip(("tiles", "periods"), HERRINGBONE, strict=True)), indent=1)
FAMILY = pe.Family.from_tiles(*HERRINGBONE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_gives_the_family(run, encoding):
    Path("own.json").write_text(TEXT, encoding, newline="\r\n")
    run("list 3 --family own.json -o shapes.txt")
    assert pe.load("shapes.txt") == pe.catalog(3, family=FAMILY)
    assert run("draw shapes.txt") == run("draw 3 --family own.json")


def test_every_command_takes_it(run):
    Path("own.json").write_text(TEXT)
    pair = str(pe.catalog(2, family=FAMILY)[0])
    board = pe.Board.rectangle(width=2, height=2, family=FAMILY)
    number = pe.Puzzle(board, pe.generate(2, family=FAMILY), copies=None).count()
    assert run("tile 2x2 2 --copies any --family own.json --count") == f"{number}\n"
    assert run("tile 2x2 2 --copies any --family own.json").count("\n") == 4
    run("tile 2x2 2 --copies any --family own.json --unsolved -o puzzle.json")
    assert run("tile puzzle.json --count") == f"{number}\n"
    assert run("count 3 --family own.json") == f"{len(pe.catalog(3, family=FAMILY))}\n"
    assert run(f"contains {pair} {pair} --family own.json") == "true\n"
    assert pair in run(f"classify {pair} --family own.json")
    assert "torus" in run(f"tile-plane {pair} --family own.json --json")
    assert run("sample 5 --size 2 --family own.json").count("\n") == 2
    assert "which is an input" in run("list 2 --family own.json -o own.json", status=2)


def test_solids_of_steps_are_no_polycubes(run):
    family = """'{"steps": [[1,1,0],[1,0,1],[0,1,1]]}'"""
    run(f"list 2 --family {family} -o pairs.txt")
    assert run(f"tile [[0,0,0],[1,1,0]] pairs.txt --family {family} --count") == "1\n"
    assert "1 one-sided flat piece" in run.err
    assert "<svg" in run(f"tile [[0,0,0],[1,1,0]] 2 --family {family} --format svg")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[1]", "has the keys"),
        ('"polykite"', "has the keys"),
        ('{"steps": [[1,0],[0,1]], "name": "x"}', "has the keys"),
        ('{"steps": [[1,0],[0,1]], "steps": [[1,2],[2,1]]}', "given twice"),
        ('{"steps": 5}', "must be a list"),
        ('{"steps": [[1.5, 0]]}', "integer"),
        ('{"steps"\0}', "not text"),
        ('{"tiles": [[[0,0],[1,0],[0,NaN]]], "periods": [[1,0],[0,1]]}', "finite"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_a_bad_file_is_refused_by_name(run, text, fault):
    Path("own.json").write_text(text)
    error = run("count 3 --family own.json", status=2)
    assert "own.json" in error
    assert fault in error


def test_names_come_before_files(run, capsys):
    Path("polykite").write_text(TEXT)
    assert run("list 4 --family polykite").count("\n") == 10
    assert "neither a file nor a family" in run("count 3 --family lost.json", status=2)
    with pytest.raises(SystemExit):
        run("tile --help")
    words = "".join(capsys.readouterr().out.split())
    assert all(name in words for name in NAMED)
