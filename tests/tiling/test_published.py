"""Classic puzzles and their known answers."""

import pytest

import polyenum as pe

from support import rectangle, slow
from tiling_oracle import plain

SOMA = [
    [(0, 0, 0), (1, 0, 0), (0, 1, 0)],
    [(0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 1, 0)],
    [(0, 0, 0), (1, 0, 0), (2, 0, 0), (1, 1, 0)],
    [(0, 0, 0), (1, 0, 0), (1, 1, 0), (2, 1, 0)],
    [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)],
    [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 0, 1)],
    [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 1, 1)],
]
PENTOMINOES = [pe.Piece(shape) for shape in pe.generate(5)]


def any_number(order, width, height):
    return pe.Puzzle(
        pe.Board.rectangle(width=width, height=height), pe.generate(order), copies=None
    )


@pytest.mark.parametrize(
    ("cells", "raw", "distinct"),
    [
        (rectangle(10, 6), 9356, 2339),
        (rectangle(20, 3), 8, 2),
        (rectangle(3, 20), 8, 2),
        (rectangle(8, 8) - rectangle(2, 2, 3, 3), 520, 65),
        slow(rectangle(12, 5), 4040, 1010),
        slow(rectangle(15, 4), 1472, 368),
    ],
)
def test_pentominoes(cells, raw, distinct):
    board = pe.Board(cells)
    puzzle = pe.Puzzle(board, pe.generate(5))
    assert (puzzle.count(), puzzle.count(distinct=True)) == (raw, distinct)
    assert sum(1 for _ in puzzle.solutions(distinct=True)) == distinct
    assert len(plain(board, PENTOMINOES).read(puzzle.solve())) == 12


@pytest.mark.parametrize(
    ("width", "height", "depth", "distinct"),
    [(10, 3, 2, 12), slow(6, 5, 2, 264), slow(5, 4, 3, 3940)],
)
def test_pentominoes_in_a_box(width, height, depth, distinct):
    board = pe.Board.box(width=width, height=height, depth=depth)
    puzzle = pe.Puzzle(board, pe.generate(5))
    assert puzzle.count(distinct=True) == distinct
    assert len(plain(board, PENTOMINOES).read(puzzle.solve())) == 12


def test_soma_cube():
    board = pe.Board.box(width=3, height=3, depth=3)
    pieces = [pe.Piece(pe.Polyform(cells, family="polycube"), "one-sided") for cells in SOMA]
    puzzle, oracle = pe.Puzzle(board, pieces), plain(board, pieces)
    assert (puzzle.count(), puzzle.count(distinct=True)) == (11520, 240)
    tilings = [oracle.read(tiling) for tiling in puzzle.solutions(distinct=True)]
    classes = oracle.classes(tilings)
    assert len(tilings) == len(set(classes.values())) == 240


@pytest.mark.parametrize(
    ("order", "width", "height", "raw"),
    [
        (2, 2, 2, 2),
        (2, 4, 4, 36),
        (2, 8, 8, 12988816),
        (2, 12, 12, 53060477521960000),
        (2, 14, 14, 112202208776036178000000),
        (4, 4, 4, 117),
        (4, 8, 8, 19077209438),
        (5, 5, 5, 4006),
        (5, 5, 9, 13205354),
        (5, 9, 5, 13205354),
    ],
)
def test_any_number_of_copies(order, width, height, raw):
    count = any_number(order, width, height).count()
    assert (count, type(count)) == (raw, int)


@pytest.mark.parametrize(("order", "side", "distinct"), [(2, 4, 9), (4, 4, 22), (5, 5, 515)])
def test_symmetric_solutions_count_once(order, side, distinct):
    puzzle = any_number(order, side, side)
    assert puzzle.count(distinct=True) == distinct
    assert sum(1 for _ in puzzle.solutions(distinct=True)) == distinct


def test_a_strip_of_dominoes_gives_fibonacci_numbers_past_128_bits():
    before, last = 1, 1
    for _ in range(299):
        before, last = last, before + last
    assert any_number(2, 300, 2).count() == last


def test_the_tetrominoes_fill_no_rectangle():
    puzzle = pe.Puzzle(pe.Board.rectangle(width=5, height=4), pe.generate(4))
    assert (puzzle.count(), puzzle.solve(), list(puzzle.solutions())) == (0, None, [])
    assert "chessboard" in puzzle.explain()


@pytest.mark.parametrize(("kind", "count"), [("free", 1), ("one-sided", 0)])
def test_an_l_on_a_j(kind, count):
    board = pe.Board(pe.TETROMINOES["J"].cells)
    assert pe.Puzzle(board, [pe.TETROMINOES["L"]], kind).count() == count


def test_a_board_keeps_its_coordinates():
    [placement] = pe.Puzzle(pe.Board([(5, 7), (6, 7)]), pe.generate(2)).solve().placements
    assert placement.cells == ((5, 7), (6, 7))


@pytest.mark.parametrize(("letter", "count"), [("L", 4), ("T", 0)])
def test_two_tetrominoes_on_3x3(letter, count):
    board = pe.Board.rectangle(width=3, height=3, optional=True)
    pieces = [pe.Piece(pe.TETROMINOES[letter], copies=2)]
    assert pe.Puzzle(board, pieces).count() == len(list(plain(board, pieces).tilings())) == count
