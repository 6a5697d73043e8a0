"""The causes that `explain` names."""

import pytest

import polyenum as pe
from polyenum._tiling.exact.cover import Cover

from support import rectangle

pytestmark = pytest.mark.usefixtures("no_glance")

DOMINO, L, J = pe.Polyomino.parse("##"), pe.TETROMINOES["L"], pe.TETROMINOES["J"]


def board(width, height, family="polyomino"):
    return pe.Board.rectangle(width=width, height=height, family=family)


SETTLED = [
    (board(8, 8), pe.catalog(5), "free", 1, ["areas", "60", "64"]),
    (board(5, 5), pe.catalog(5), "free", 1, ["areas", "60", "25"]),
    (board(21, 21), [DOMINO], "free", None, ["areas", "441"]),
    (board(30, 2), pe.catalog(5), "free", 1, ["piece", "fits nowhere"]),
    (pe.Board(rectangle(21, 21) | {(30, 30)}), [DOMINO], "free", None, ["cell (30, 30)"]),
    (pe.Board(rectangle(30, 30) - {(0, 0), (29, 29)}), [DOMINO], "free", None, ["chessboard"]),
    (board(5, 4), pe.catalog(4), "free", 1, ["chessboard"]),
    (board(14, 15), pe.catalog(6), "free", 1, ["chessboard"]),
    (pe.Board.box(width=5, height=2, depth=2), pe.catalog(4), "free", 1, ["chessboard"]),
    # Each corner has one horizontal and one vertical stick.
    (
        board(9, 7, "polystick"),
        [pe.Polyform([((0, 0), (1, 0)), ((0, 0), (0, 1))], family="polystick")],
        "free",
        None,
        ["parity of horizontal sticks"],
    ),
    (pe.Board(J.cells), [L], "one-sided", 1, ["flips are off"]),
    (board(1, 2), [DOMINO], "fixed", 1, ["turns are off"]),
]


@pytest.mark.parametrize(("board", "pieces", "kind", "copies", "words"), SETTLED)
def test_a_quick_check_names_the_cause_without_a_search(
    monkeypatch, board, pieces, kind, copies, words
):
    monkeypatch.delattr(Cover, "solver")
    monkeypatch.delattr("polyenum._kernels.cover._cover.Sweep")
    puzzle = pe.Puzzle(board, pieces, kind, copies)
    assert (puzzle.count(), puzzle.count(distinct=True)) == (0, 0)
    assert (puzzle.solve(), list(puzzle.solutions())) == (None, [])
    assert [word for word in words if word not in puzzle.explain()] == []


def test_flips_are_blamed_when_free_pieces_would_solve_it():
    pieces = [L, pe.TETROMINOES["J"]]
    puzzle = pe.Puzzle(board(4, 2), pieces, "one-sided")
    assert puzzle.count() == 0
    assert "flips are off" in puzzle.explain()


def test_no_cause_is_invented():
    assert pe.Puzzle(board(10, 6), pe.generate(5)).explain() == "The puzzle has a solution."
    bars = [pe.TETROMINOES["I"]]
    assert "a full search found none" in pe.Puzzle(board(6, 6), bars, copies=None).explain()
    assert "longer search" in pe.Puzzle(board(26, 26), bars, copies=None).explain()
