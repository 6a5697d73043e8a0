"""Boards from text."""

import json

import pytest

import polyenum as pe
from polyenum._lattices import FAMILIES

CELLS = [(0, 0), (1, 0), (1, 2), (2, 2)]


@pytest.mark.parametrize(
    "text",
    [
        ".##\n\n##.",
        ".##/.../##.",
        ".##//##",
        "My board\n\n    .##\n\n    ##\n\n",
        ". # #\n. . .\n# # .",
        "0 1 1\n0 0 0\n1 1 0",
        ",x,x\n,,\nx,x,\n,,",
        "[[0, 1, 1], [0, 0, 0], [1, 1, 0]]",
        "x = 3, y = 3\nb2o2$2o!",
        "!Name: board\n.OO\n\nOO",
        "[(0, 0), (1, 0), (1, 2), (2, 2)]",
        "0 0\n1 0\n\n1 2\n2 2",
        "0 0 1 0 1 2 2 2",
        "! polyenum 1 polyomino board\n.##\n...\n##.\n",
        "! polyenum 1 polyomino board\n[[0,0],[1,0],[1,2],[2,2]]\n",
    ],
)
def test_a_board_keeps_its_coordinates_in_every_form(text):
    assert pe.Board.parse(text) == pe.Board(CELLS)


@pytest.mark.parametrize("text", ["#?\n.?", "# ?\n. ?", "1,?\n0,?", "1?/.?", '["#?", ".?"]'])
def test_optional_cells(text):
    assert pe.Board.parse(text) == pe.Board([(0, 1)], optional=[(1, 1), (1, 0)])


@pytest.mark.parametrize("mark", "*XxOo")
def test_a_mark_that_could_block_a_cell_must_be_explained(mark):
    text = "......\n.**...\n......".replace("*", mark)
    with pytest.raises(pe.ShapeError, match=r"line 1: .* or filled='\.'"):
        pe.Board.parse(text)
    board = pe.Board.parse(text, filled=".")
    assert pe.Puzzle(board, pe.generate(2), copies=None).count() == 8
    assert len(pe.Board.parse(text, filled=mark)) == len(pe.Board.parse(mark * 2)) == 2


def test_a_dash_on_a_board_must_be_explained():
    with pytest.raises(pe.ShapeError, match="filled='X' or filled='-'"):
        pe.Board.parse("X--")
    assert pe.Board.parse("X--", filled="-").cells == ((1, 0), (2, 0))
    assert pe.Board.parse("X--", filled="X").cells == ((0, 0),)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_list_of_cells_of_any_family(family):
    board = pe.Board.rectangle(width=3, height=3, family=family)
    for text in json.dumps(board.cells), str(board.cells), repr(board):
        assert pe.Board.parse(text, family) == board


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "X?/.?",
        "PP../P...",
        "A\n#####",
        'use: ["P", "P"]\ntarget: |\n  #####\n  #####',
        '{"board": {"rows": [[1, 1, 1]]}, "shapes": [{"amount": 3, "rows": [[1]]}]}',
        "##\nanother board\n##",
        "[(0, 0)]\n[(5, 5)]",
        "[(0, 0), (0, 0)]",
        "[[0, 1], [1, 1]]",
        "Board([(0, 0), (2, 0)], family='polyomino', optional=[(2, 0)])",
        "/".join(["#" * 501] * 500),
    ],
    ids=lambda text: text[:30],
)
def test_bad_boards(text):
    with pytest.raises(pe.ShapeError):
        pe.Board.parse(text)


def test_a_header_gives_the_family_and_must_agree_with_one_that_is_asked_for():
    text = "! polyenum 1 polyhex board\n[[0,0]]"
    assert pe.Board.parse(text) == pe.Board([(0, 0)], "polyhex")
    with pytest.raises(pe.ShapeError, match="polyhex, not polyomino"):
        pe.Board.parse(text, "polyomino")
