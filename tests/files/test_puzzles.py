"""Puzzles and tilings go to JSON and back whole, and copies survive every export."""

import contextlib
import io
import json
from functools import reduce
from operator import getitem

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._files.puzzles import to_json
from polyenum._lattices import FAMILIES

from support import FORMATS

DOT, DOMINO, ELL = map(pe.Polyomino.parse, ["#", "##", "#../###"])
BAR = pe.Piece(DOMINO, "one-sided", (1, None), name='b"är', color="teal")
LEVEL = pe.Puzzle(
    pe.Board.parse("PP##?/#####"),
    [BAR, pe.Piece(DOT, name="a"), pe.Piece(DOT, copies=(0, 1), name="b")],
    rules=[pe.Apart([DOT, pe.Piece(DOT)]), pe.Tour("king", loops=0)],
    placed=[[(0, 0), (1, 0)]],
)
GRID = pe.Board.rectangle(width=3, height=2, family="polystick", optional=True)
ROUND = pe.Board.rectangle(width=2, height=3, family="polystick", optional=True, torus=True)
STICKS = pe.catalog(2, family="polystick")
PUZZLES = [
    LEVEL,
    pe.Puzzle(pe.Board.box(width=3, height=3, depth=3), pe.SOMA),
    pe.Puzzle(pe.Board.box(width=2, height=2, depth=2), DOMINO, copies=4, rules=[pe.Tour()]),
    pe.Puzzle(pe.Board([(x, 0) for x in range(5)], torus=(5, 1, 2)), pe.PENTOMINOES["X"]),
    pe.Puzzle(pe.Board([(-5, 7), (-4, 7)], optional=[(9, 9)]), DOMINO, "fixed"),
    pe.Puzzle(GRID, STICKS, copies=None, rules=[pe.Chain(), pe.Degree((0, 2)), pe.NoCrossing()]),
    pe.Puzzle(ROUND, STICKS, copies=(1, 3), rules=[pe.Chain()]),
    *(
        pe.Puzzle(pe.catalog(4, family=name)[-1], pe.catalog(1, family=name), copies=None)
        for name in FAMILIES
    ),
]


def whole(pieces):
    return [(p.shape, p.kind, p.copies, p.name, p.color) for p in pieces]


def check_tiling(tiling, path):
    pe.save(tiling, path)
    found = pe.Tiling.load(path)
    assert (found, type(found), found.tours) == (tiling, type(tiling), tiling.tours)
    assert whole(p for p, _ in found.placements) == whole(p for p, _ in tiling.placements)


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_a_puzzle_and_its_tiling_come_back_whole(tmp_path, puzzle):
    pe.save(puzzle, path := tmp_path / "a.json")
    found = pe.Puzzle.load(path)
    assert (found, found.rules, found.placed) == (puzzle, puzzle.rules, puzzle.placed)
    assert whole(found.pieces) == whole(puzzle.pieces)
    check_tiling(puzzle.solve(), path)


def test_tilings_of_other_origins_come_back_whole(tmp_path):
    fullest = pe.Puzzle(pe.Board.parse("###"), DOMINO).solve(maximize="cells")
    for tiling in (fullest, pe.tile_plane(pe.PENTOMINOES["F"]), *pe.common_multiple(DOMINO, ELL)):
        check_tiling(tiling, tmp_path / "a.json")


def test_the_stored_files():
    puzzle, tiling = FORMATS / "puzzle-1.json", FORMATS / "tiling-1.json"
    assert pe.Puzzle.load(puzzle) == LEVEL
    assert to_json(LEVEL) == puzzle.read_text()
    assert pe.Tiling.load(tiling) in list(LEVEL.solutions())
    assert to_json(pe.Tiling.load(tiling)) == tiling.read_text()
    with pytest.raises(pe.ShapeError, match="no saved puzzle"):
        pe.Puzzle.load(tiling)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_file_may_be_saved_again_by_an_editor(encoding):
    text = json.dumps(json.loads(to_json(LEVEL)), indent=2, sort_keys=True, ensure_ascii=False)
    found = pe.Puzzle.load(io.BytesIO(text.replace("\n", "\r\n").encode(encoding)))
    assert (found, whole(found.pieces)) == (LEVEL, whole(LEVEL.pieces))


ANSWER = pe.Puzzle(
    pe.Board.parse("####?"), DOMINO, copies=2, placed=[[(0, 0), (1, 0)], [(2, 0), (3, 0)]]
).solve()


@pytest.mark.parametrize(
    ("thing", "old", "new", "words"),
    [
        (LEVEL, '"version":1', '"version":2', "version 2"),
        (LEVEL, '"placed"', '"clues"', "a puzzle has no key 'clues'"),
        (LEVEL, '"copies":1', '"amount":1', r"pieces\[1\]: a piece has no key 'amount'"),
        (LEVEL, '"copies":1', '"copies":1,"copies":2', "'copies' is given twice"),
        (LEVEL, '"copies":1', '"copies":1.5', "integer"),
        (LEVEL, '"optional"', '"holes"', "a board has no key"),
        (LEVEL, '"P":', '"PP":', "no letter"),
        (LEVEL, '"Tour"', '"Rule"', "one of Apart"),
        (LEVEL, '"loops"', '"laps"', "a rule has no key"),
        (LEVEL, '"placed":', '"placed"', "not JSON.*line 12"),
        (ANSWER, '"cells":[[2,0],[3,0]]}', '"cells":[[1,0],[2,0]]}', "covered twice"),
        (ANSWER, '"cells":[[2,0],[3,0]]}', '"cells":[[2,0],[2,1]]}', "not on the board"),
        (ANSWER, '"cells":[[2,0],[3,0]]}', '"cells":[[2,0],[4,0]]}', "no way to lay"),
        (ANSWER, ',\n{"piece":0,"cells":[[2,0],[3,0]]}', "", r"\(2, 0\) must be either covered"),
        (ANSWER, '"piece":0', '"piece":-1', "piece must be from 0"),
        (ANSWER, '"empty"', '"tours":[[[7,7]]],"empty"', "a tour is"),
        (ANSWER, '"empty"', '"periodic":true,"empty"', "fills a torus"),
    ],
)
def test_a_bad_file_names_its_fault(thing, old, new, words):
    with pytest.raises(pe.ShapeError, match=f"^the file: .*{words}"):
        type(thing).load(io.StringIO(to_json(thing).replace(old, new)))


def paths(data):
    for key in (
        data if isinstance(data, dict) else range(len(data) if isinstance(data, list) else 0)
    ):
        yield (key,)
        yield from ((key, *rest) for rest in paths(data[key]))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(["puzzle", "tiling"]), st.data())
def test_any_value_in_any_place_is_read_or_refused(what, data):
    found = json.loads((FORMATS / f"{what}-1.json").read_text())
    *path, last = data.draw(st.sampled_from(list(paths(found))))
    values = [None, True, -1, 0, 10**30, 0.5, "", "x", [], {}, [[]], [{}], [[0, 0, 0]], {"a": 1}]
    reduce(getitem, path, found)[last] = data.draw(st.sampled_from(values))
    load = getattr(pe, what.title()).load
    with contextlib.suppress(pe.ShapeError):
        thing = load(io.StringIO(json.dumps(found)))
        assert to_json(load(io.StringIO(to_json(thing)))) == to_json(thing)


@pytest.mark.parametrize("suffix", ["txt", "json", "npz", "xmpuzzle", "stl", "svg", "pdf"])
def test_copies_survive_every_export(tmp_path, monkeypatch, suffix):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")

    def saved(thing):
        options = {"cell_mm": 10} if suffix in ("stl", "svg", "pdf") else {}
        pe.save(thing, path := tmp_path / f"a.{suffix}", **options)
        return list(pe.load(path)) if suffix == "npz" else path.read_bytes()

    four = pe.Piece(ELL, copies=4)
    assert saved([four, pe.Piece(DOMINO, copies=0), DOT]) == saved([ELL] * 4 + [DOT])
    assert saved(four) == saved([ELL] * 4) != saved([ELL])
    with pytest.raises(ValueError, match="number of copies"):
        saved(pe.Piece(ELL, copies=None))
    with pytest.raises(ValueError, match="at most"):
        saved(pe.Piece(ELL, copies=10**30))
