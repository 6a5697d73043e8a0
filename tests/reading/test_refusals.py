"""Text that could hide a count, a board, a layer or a cell is refused, with its line and cause."""

import io

import pytest

import polyenum as pe

REFUSED = [
    ("0,1,1\n,,\n1,1,0\n0,1,0", 2, "an empty row could part"),
    ("piece,x,y\nA,0,0\nA,1,0\nTotal,1,0", 4, "no piece"),
    ("L x4\n###\n#..", 1, "neither a cell nor a gap"),
    ("F\n.FF\nFF.\n.F.\n\nI\nIIIII", 1, "these letters could be pieces or words"),
    ("AXA\nXXX\nAXA", 2, "these letters could be pieces or words"),
    ("#####\n" + "# Many words here\n" * 40, 1, "this could be a row or the"),
    ("#\n# My pieces\n#\n##\n##", 1, "this could be a row or the"),
    ("#########\n# My pieces\n#########\n##\n##", 1, "this could be a row or the"),
    ("##  ###\n##   #\nO   T", 3, "'T' at row 3, column 5 is"),
    ("1\n11\n11\n\n2\n111\n010", 5, "'2' at row 1, column 1 is"),
    ("T\n\nXXX\n.X.\n\nX\n\n.X.\nXXX\n.X.", 6, "this could be a row or a"),
    ("T\nXXX\n.X.\n\nX\n.X.\nXXX\n.X.", 5, "this could be a row or a"),
    ("T\n###\n.#.\nO\n##\n##\nX\n.#.\n###\n.#.", 4, "'O' at row 3, column 1 could"),
    ("#.\n.#", 1, "squares that touch only at a corner"),
    ("[]", 1, "there are no cells in these brackets"),
    ("##/#.\n\f###/.#.", 2, "a form feed or a byte-order mark"),
    ("##\f##", 1, "a form feed or a byte-order mark"),
    ("# Tiling\n#\nAAB", 2, "this '#' could be a cell or"),
    (
        "# My set\n#\n# One each\n=====\nelbow\nXX\nX.\n=====\nbar\nXXX",
        2,
        "this '#' could be a cell or",
    ),
    ("{I: {cells: [{x: 0, y: 0}, {x: 1, y: 0}]}}", 1, "this is not JSON or a plain"),
    ("[Piece([(0, 0), (1, 0)]), make_shape([Point(0, 0)])]", 1, "this is not JSON or a plain"),
    ("[[0, 0, 0], [0, 1, 0], [1, 1, 0]]", 1, "this could be a matrix or the"),
    ("[[1, 1, 0, 1, 1, 0], [1, 1, 0, 1, 1, 0]]", 1, "the cells form 2 parts: row 1"),
    ('[{"board": [[1, 1, 1]], "shapes": {"a": "##"}}]', 1, "the key 'board' holds a board"),
    ("2 3\n1 1 1\n0 1 0\n2 2\n1 1\n1 0", 1, "'2 3' is not a whole shape"),
    ("2\n3 2\n###\n.#.\n\n1 1\n#", 1, "'2' at row 1, column 1 is"),
    ("2 2\n P\nPP\n1 3\nQQQ\n  \n", 2, "'P' is not a whole number"),
    (",0,1,2\n\n0,0,1,1\n1,1,1,0\n,,,\n2,0,1,0", 1, "',0,1,2' is not a whole shape, with"),
    (",0,1\n0,0,0\n1,1,0\n2,2,0", 1, "',0,1' is not a whole shape, with"),
    (",0,1\n0,True,True\n1,True,False", 1, "these could be cells or the labels"),
    ("Shape, large\n#,#\n#,#", 1, "the column 'large' is not understood"),
    ("w,x,y,z\n0,1,1,0\n1,1,0,0\n0,1,0,0", 1, "the column 'w' is not understood"),
    ("[0 1 1; 1 1 0; 0 1 0]", 1, "this is not JSON or a plain"),
    ("{{0, 1, 1}, {1, 1, 0}, {0, 1, 0}}", 1, "this is not JSON or a plain"),
    ("box 3 2\nuse l\nuse v", 1, "'box 3 2' is neither a shape"),
    ("# a screw\n1,0,0\n1,1,0\n#\n0,0,0\n0,1,0", 4, "'#' at row 3, column 1 could"),
    ("# a screw\n1,0,0\n1,1,0\n# next\n0,0,0\n0,1,0", 4, "a comment between two rows could part"),
    ("name,shape,count\nell,###/#..,4", 1, "the column 'count' is not understood"),
    ("[][][]\n[]", 1, "no cells in these brackets"),
    ("3 2\n2\n3  0 0  1 0  0 1", 1, "'3 2' is not a whole shape"),
    (
        '{"shapes": [{"rows": [[1]]}, {"rows": [[[1,1],[1,0]], [[1,0],[0,0]]]}]}',
        1,
        "this is not a list of cells",
    ),
    (
        '{"shapes": [{"amount": 4, "rows": [[1,1,1],[1,0,0]]}]}',
        1,
        "the key 'amount' is not understood",
    ),
    ('{"I": [[1, 1, 1]], "copies": 2}', 1, "the key 'copies' is not understood"),
    ("Ell, 4 copies\n###\n#..", 1, "'Ell, 4 copies' could give a count"),
    ("4\n###\n#..", 1, "'4' at row 1, column 1 is"),
    ("Board\n####\n\nPieces\n##", 1, "'Board' could give a count or a"),
    ("Layer 1\n##\n\nLayer 2\n#.", 1, "'Layer 1' heads a layer of a"),
    ("id,a,b\n0,1,1\n1,1,0", 1, "the entry 'id' is neither a cell"),
    (
        "  \u2588\u2588\u2588\u2588\n\u2588\u2588\u2588\u2588",
        1,
        "this could be drawn with two characters",
    ),
    ("  ####\n####\n  ##", 1, "this could be drawn with two characters"),
    ("##\n\nXX", 3, "this picture has another mark for a"),
    ("use l\nuse v", 1, "these letters could be pieces or words"),
    ("x,y,count\n0,0,4\n1,0,4", 1, "the column 'count' is not understood"),
]


@pytest.mark.parametrize(("text", "line", "cause"), REFUSED)
def test_what_is_not_understood_is_refused(text, line, cause):
    with pytest.raises(pe.ShapeError, match=f"line {line}: ") as error:
        pe.load(io.StringIO(text))
    assert cause in str(error.value)


def test_a_solid_among_flat_pieces_stays_solid():
    text = '[{"rows": [[1,1],[1,0]]}, {"rows": [[1]]}, {"rows": [[[1,1],[1,0]], [[1,0],[0,0]]]}]'
    pieces = pe.load(io.StringIO(text), format="layers")
    assert pe.Puzzle(pe.Board.box(width=2, height=2, depth=2), pieces).count() == 24


@pytest.mark.parametrize("what", ["puzzle", "tiling"])
def test_a_puzzle_or_a_tiling_is_no_list_of_shapes(what):
    with pytest.raises(pe.ShapeError, match=f"{what.title()}.load"):
        pe.load(io.StringIO(f'{{"format": "polyenum-{what}", "version": 1}}'))


@pytest.mark.parametrize("text", ["[[0, 0], [1, 0]]", "0,0\n1,0\n1,1"])
def test_flat_cells_are_not_read_as_a_matrix_of_cubes(text):
    with pytest.raises(pe.ShapeError, match="line 1"):
        pe.load(io.StringIO(text), family="polycube")
