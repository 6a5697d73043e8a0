"""One tiling by many different pieces: the beam search, alone and as `solve` uses it."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._running import Runner
from polyenum._tiling import explain
from polyenum._tiling.beam.search import BeamSearch

from tiling_oracle import Plain, form, piece_name, plain


def rectangles(width, height, copies=1, holes=()):
    cells = [(x, y) for x in range(width) for y in range(height) if (x, y) not in holes]
    return pe.Board([(x + i * (width + 1), y) for i in range(copies) for x, y in cells])


def check(puzzle, tiling):
    """The oracle's test of a tiling, where it would take long to list the placements."""
    board = puzzle.board
    oracle = Plain(board.family, board.cells, [], board.optional)
    for piece in puzzle.pieces:
        oracle.names.append(piece_name(board.family, piece.shape.cells, str(piece.kind)))
        oracle.ranges.append(piece._range if piece._range[1] else (piece._range[0], len(board)))
    laid = [oracle.spots(placement.cells) for placement in tiling.placements]
    owners = {each: number for number, (_, forms) in enumerate(oracle.names) for each in forms}
    oracle.placements = [(owners[form(spots)], spots) for spots in laid if spots <= oracle.board]
    oracle.read(tiling)


def octominoes(holes):
    return pe.Puzzle(rectangles(51, 58, holes=holes), pe.generate(8))


HOLES = [(x, y) for x in (12, 38) for y in (10, 47)] + [(25, 19), (25, 38)]


def test_the_heptominoes_example(run):
    names, printed = run("heptominoes")
    assert printed == "108 heptominoes cover 756 cells\n"
    check(names["puzzle"], names["tiling"])


@pytest.mark.slow
def test_the_octominoes():
    puzzle = octominoes(HOLES)
    check(puzzle, puzzle.solve(seed=1))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_six_squares(seed):
    puzzle = pe.Puzzle(rectangles(6, 6, 6), [*pe.generate(6), *pe.generate(3)])
    check(puzzle, puzzle.solve(seed))


@pytest.mark.parametrize(
    "make",
    [
        lambda: (rectangles(20, 18), pe.generate(6, "one-sided"), "one-sided"),
        lambda: (pe.Board.rectangle(width=15, height=15, optional=True), pe.generate(6)),
        lambda: (rectangles(23, 13), [shape for n in range(1, 7) for shape in pe.generate(n)]),
        lambda: (
            pe.Board([(x, y) for x in range(10) for y in range(11)], family="polyhex"),
            pe.generate(5, family="polyhex"),
        ),
        lambda: (
            pe.Board(
                [(x, y, c) for x in range(12) for y in range(22) for c in (0, 1)],
                family="polyiamond",
            ),
            pe.generate(8, family="polyiamond"),
        ),
        lambda: (
            pe.Board.box(width=5, height=5, depth=5),
            pe.generate(5, "one-sided", family="polycube"),
            "one-sided",
            (0, 1),
        ),
    ],
)
def test_whole_sets_of_each_family(make):
    puzzle = pe.Puzzle(*make())
    check(puzzle, puzzle.solve())
    assert "placements" not in vars(puzzle._layout)


def test_placed_pieces_stay():
    placed = [tuple((x, 0) for x in range(7)), (*((x, 12) for x in range(9, 15)), (9, 13))]
    puzzle = pe.Puzzle(
        rectangles(19, 40, holes=[(4, 5), (14, 5), (4, 34), (14, 34)]),
        pe.generate(7),
        placed=placed,
    )
    tiling = puzzle.solve()
    check(puzzle, tiling)
    assert {frozenset(cells) for cells in placed} <= {frozenset(p.cells) for p in tiling.placements}


def test_seeds_vary_the_shapes_of_a_pool():
    puzzle = pe.Puzzle(rectangles(9, 9), pe.generate(9), copies=None)
    tilings = [puzzle.solve(seed) for seed in range(12)]
    check(puzzle, tilings[0])
    used = Counter(placement.piece for tiling in tilings for placement in tiling.placements)
    assert len(used) > 80  # of 108 that are laid
    assert puzzle.solve(3, workers=1) == puzzle.solve(3, workers=4) == tilings[3]


def test_a_pool_uses_the_pieces_that_it_must():
    shapes = list(pe.generate(7))
    pieces = [pe.Piece(shape, copies=1) for shape in shapes[:3]]
    puzzle = pe.Puzzle(rectangles(14, 14), [*pieces, *shapes[3:]], copies=(0, 1))
    check(puzzle, puzzle.solve())


@pytest.mark.parametrize("workers", [1, 3])
def test_the_race_gives_what_the_beam_alone_would(monkeypatch, workers):
    puzzle = pe.Puzzle(pe.Board.rectangle(width=15, height=15, optional=True), pe.generate(6))
    alone = puzzle.solve(2)
    monkeypatch.setattr("polyenum._tiling.problem.LEAD", 0)
    assert puzzle.solve(2, workers=workers) == alone


def test_the_other_methods_can_win(monkeypatch):
    monkeypatch.setattr("polyenum._tiling.problem.LEAD", 0)
    monkeypatch.setattr("polyenum._tiling.beam.search.PACE", 0)
    puzzle = pe.Puzzle(rectangles(6, 8), pe.generate(6), copies=None)
    check(puzzle, puzzle.solve())
    assert "placements" in vars(puzzle._layout)


def test_too_many_placements_to_count():
    puzzle = octominoes(HOLES)
    for call in puzzle.count, lambda: next(puzzle.solutions()):
        with pytest.raises(ValueError, match="too large to list its placements"):
            call()
    with pytest.raises(TimeoutError):
        puzzle.solve(timeout=0.05)


def test_proofs_that_need_no_placements():
    unbalanced = octominoes([*HOLES[:5], (25, 39)])
    assert unbalanced.solve() is None
    assert unbalanced.explain().startswith("A chessboard colouring")
    assert octominoes([]).solve() is None
    holeless = pe.Puzzle(rectangles(27, 28), pe.generate(7))
    assert holeless.solve() is None
    assert "placements" not in vars(holeless._layout)


SHAPES = [
    *(shape for n in range(1, 5) for shape in pe.generate(n)),
    *pe.generate(2, family="polyking"),
]


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from("###?."), min_size=12, max_size=12).filter(lambda c: "#" in c),
    st.lists(
        st.tuples(
            st.sampled_from(SHAPES),
            st.sampled_from(["free", "fixed"]),
            st.sampled_from([1, 2, (0, 1), (1, 3), None]),
        ),
        min_size=1,
        max_size=4,
    ),
    st.integers(0, 9),
)
def test_small_puzzles_against_the_oracle(marks, specs, seed):
    board = pe.Board.parse("/".join("".join(marks[i : i + 4]) for i in (0, 4, 8)))
    pieces = [pe.Piece(*spec) for spec in specs]
    puzzle, oracle = pe.Puzzle(board, pieces), plain(board, pieces)
    exists = next(oracle.tilings(), None) is not None
    if explain.of_orientations(puzzle._layout):
        assert not exists
        return
    search = BeamSearch(puzzle._layout, seed)
    answered = search.run_alone(Runner(1, progress=False), 300_000)
    assert (search.tiling is not None) == exists
    if exists:
        assert answered
        oracle.read(pe.Tiling(board, puzzle._laid(search.tiling)))
