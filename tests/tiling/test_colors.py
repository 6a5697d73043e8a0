"""Coloured cells and clues, against a plain search that knows nothing of layouts or covers."""

import itertools
import pickle
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._files.puzzles import read_puzzle, to_json

from support import FORMATS

MONO, DOMINO, BAR = (pe.Polyomino.parse("#" * n) for n in (1, 2, 3))
SQUARE = pe.Board.rectangle(width=2, height=2)
HALF_RED = pe.Piece(DOMINO, copies=2, cell_colors={(0, 0): "red"})
BOARDS = [
    *(pe.Board.rectangle(width=w, height=h) for w, h in [(4, 1), (2, 2), (3, 2)]),
    *(pe.Board.parse(text) for text in ["?#?/?#?", "??/??", ".#./#?#/.#."]),
    *(pe.Board.rectangle(width=w, height=h, torus=True) for w, h in [(4, 1), (2, 2), (3, 2)]),
    pe.Board.box(width=2, height=2, depth=1),
    pe.Board.box(width=1, height=2, depth=3),
    pe.Board.hexagon(side=1, family="polyiamond"),
    *(
        pe.Board.rectangle(width=2, height=2, family=f)
        for f in ["polyhex", "polystick", "polyking"]
    ),
]
COLORS = ["red", "blue"]


def images(board, marked, kind):
    """Of a mapping from sites to marks, those that lie on the board, with sites in their order."""
    lattice = board._lattice
    for move in lattice.kinds[kind]:
        moved = lattice.moved(move, np.array([*marked]))
        for anchor in (site for site in board._sites if site[3] == moved[0, 3]):
            sites = [board._wrap(tuple(site)) for site in (moved - moved[0] + anchor).tolist()]
            if len(board._members.intersection(sites)) == len(marked):
                yield move, dict(zip(sites, marked.values(), strict=True))


def sited(thing, cells, colors):
    return {thing._lattice.site_of(cell): dict(colors).get(cell) for cell in cells}


def oracle(board, pieces, colors, clues, placed):
    """Each tiling, as a set of pieces' numbers with their coloured sites."""
    under, site_of = sited(board, board.cells, colors.cells), board._lattice.site_of
    wanted = {site_of(cell) for cell in [*(cell for cell, _ in clues), *placed]}
    ways = {
        (number, frozenset(way.items()))
        for number, piece in enumerate(pieces)
        for _, way in images(board, sited(board, piece.shape.cells, piece.cell_colors), piece.kind)
        if all(not (own and under[s]) or (own, under[s]) in colors.pairs for s, own in way.items())
        and all(number == other for cell, other in clues if site_of(cell) in way)
        and (way.keys() == {*map(site_of, placed)} or way.keys().isdisjoint(map(site_of, placed)))
    }

    def fill(free, laid):
        if not free:
            used = Counter(number for number, _ in laid)
            if all(p._range[0] <= used[i] <= p._range[1] for i, p in enumerate(pieces)):
                yield frozenset(laid)
            return
        if (first := min(free)) in board._optional - wanted:
            yield from fill(free - {first}, laid)
        for way in ways:
            if first in (sites := dict(way[1]).keys()) and sites <= free:
                yield from fill(free - sites, [*laid, way])

    return set(fill(set(board._sites), []))


def classes(board, colors, tilings):
    lattice, under = board._lattice, sited(board, board.cells, colors.cells)
    maps = [
        {old: new for new, old in image.items()}
        for move, image in images(board, {site: site for site in board._sites}, "free")
        if (not board.torus or board._torus.is_kept_by(lattice, move))
        and all(under[a] == under[b] for a, b in image.items())
        and all((a in board._optional) == (b in board._optional) for a, b in image.items())
    ]
    return {
        frozenset(frozenset(frozenset((g[s], c) for s, c in way) for _, way in t) for g in maps)
        for t in tilings
    }


@st.composite
def parts(draw):
    board = draw(st.sampled_from(BOARDS))
    kind = draw(st.sampled_from(["free", "one-sided", "fixed"]))
    shapes = [s for n in (1, 2, 3) for s in pe.generate(n, family=board.family)]

    def colored(cells):
        return draw(st.dictionaries(st.sampled_from(cells), st.sampled_from(COLORS), max_size=2))

    pieces = {}
    for shape in [shapes[0], *draw(st.lists(st.sampled_from(shapes), min_size=1, max_size=3))]:
        copies = draw(st.sampled_from([(0, 3), (0, 2), 1])) if pieces else (0, 4)
        piece = pe.Piece(shape, kind, copies, cell_colors=colored(shape.cells))
        pieces[piece._but(copies=1)] = piece
    pairs = draw(st.none() | st.lists(st.sampled_from([*itertools.product(COLORS, COLORS)])))
    cell = st.sampled_from(board.cells)
    clues = draw(st.lists(st.tuples(cell, st.integers(0, len(pieces) - 1)), max_size=2))
    is_plain = board._lattice.classes == 1  # so that the single cell fits anywhere
    placed = draw(st.lists(cell, max_size=int(is_plain)))
    return board, [*pieces.values()], pe.Colors(colored(board.cells), pairs), clues, placed


@settings(max_examples=50)
@given(parts())
def test_the_tilings_are_those_of_a_plain_search(tmp_path_factory, parts):
    board, pieces, colors, clues, placed = parts
    rules = [colors] * bool(colors.cells) + [pe.Clue(cell, pieces[i]) for cell, i in clues]
    puzzle = pe.Puzzle(board, pieces, rules=rules, placed=[placed] * len(placed))
    assume(len(expected := oracle(*parts)) < 400)
    tilings = list(puzzle.solutions())
    found = {
        frozenset(
            (pieces.index(piece), frozenset(sited(board, cells, t.cell_colors).items()))
            for piece, cells in t.placements
        )
        for t in tilings
    }
    assert found == expected
    assert (
        puzzle.count() == puzzle.count(limit=10**4 + len(found)) == len(set(tilings)) == len(found)
    )
    assert (puzzle.explain() == "The puzzle has a solution.") == bool(expected)
    assert read_puzzle(to_json(puzzle)) == pickle.loads(pickle.dumps(puzzle)) == puzzle
    if (tiling := puzzle.solve()) is not None:
        assert tiling in tilings
        pe.save(tiling, path := tmp_path_factory.getbasetemp() / "colored.json")
        assert pe.Tiling.load(path) == pickle.loads(pickle.dumps(tiling)) == tiling
    if tilings:
        assert len(puzzle.solve(minimize="pieces").placements) == min(map(len, expected))
    if board.optional and tilings:
        most = max(sum(len(way) for _, way in each) for each in expected)
        assert sum(len(cells) for _, cells in puzzle.solve(maximize="cells").placements) == most
    ways = set().union(*expected)
    # The oracle tells a piece by its coloured cells, which round a small torus two may share.
    if not board.torus or (
        len({way for _, way in ways}) == len(ways)
        and max(len(p.shape) for p in pieces) < 3
        and pieces[0].kind == "free"
    ):
        number = len(classes(board, colors, expected))
        assert puzzle.count(True) == len(list(puzzle.solutions(True))) == number


def test_a_piece_has_the_symmetries_that_keep_its_colours():
    def bar(*cells, kind="free", color="red"):
        return pe.Piece(BAR, kind, cell_colors={(x, 0): color for x in cells})

    assert bar(0) == bar(2) == bar(2, color="#F00") != bar(2, color="blue")
    assert len({bar(), bar(0), bar(1), bar(2), bar(0, kind="fixed"), bar(2, kind="fixed")}) == 5
    row = pe.Board.parse("###")
    assert [pe.Puzzle(row, bar(*cells)).count() for cells in [(), (0,), (1,), (0, 2)]] == [
        1,
        2,
        1,
        1,
    ]
    assert pe.Puzzle(row, bar(0)).count(distinct=True) == 1
    assert pe.Puzzle(row, bar(0), rules=pe.Colors({(0, 0): "red"})).count(distinct=True) == 2


def test_the_colour_of_a_picture_changes_no_count():
    red = pe.Piece(DOMINO, copies=2, color="red")
    assert pe.Puzzle(SQUARE, red, rules=pe.Colors(dict.fromkeys(SQUARE.cells, "blue"))).count() == 2


@pytest.mark.parametrize("family", ["polycube", "checkered-polyomino", "polyking"])
def test_a_polyomino_takes_its_colours_to_another_family(family):
    board = (
        pe.Board.rectangle(width=2, height=2, family=family)
        if family != "polycube"
        else pe.Board.box(width=1, height=2, depth=2)
    )
    domino = pe.Polyform(DOMINO.cells, family) if family == "polyking" else DOMINO
    piece = pe.Piece(domino, copies=2, cell_colors={(0, 0): "red"})
    assert pe.Puzzle(board, piece).count() == 8
    assert pe.Puzzle(board, piece, rules=pe.Colors({board.cells[0]: "blue"})).count() == 4


def test_a_clue_takes_a_shape_a_piece_or_a_name():
    board, u = pe.Board.rectangle(width=20, height=3), pe.PENTOMINOES["U"]
    for piece in (u, pe.Piece(u), "U"):
        puzzle = pe.Puzzle(board, pe.PENTOMINOES, rules=pe.Clue([0, 0], piece))
        corners = [p for t in puzzle.solutions() for p, cells in t.placements if (0, 0) in cells]
        assert [each.name for each in corners] == ["U"] * 4
        assert puzzle.count(distinct=True) == 2


def test_a_shape_stands_for_each_of_its_colourings():
    pieces = [HALF_RED._but(copies=1), DOMINO]
    counts = [
        pe.Puzzle(SQUARE, pieces, rules=pe.Clue((0, 0), p)).count()
        for p in (DOMINO, pe.Piece(DOMINO))
    ]
    assert counts == [8, 4]


@pytest.mark.parametrize("copies", [1, (0, 3)])
def test_the_twin_that_a_clue_names_lies_on_its_cell(copies):
    clues = [pe.Clue((0, 0), "c"), pe.Clue((2, 0), "a")]
    puzzle = pe.Puzzle(
        pe.Board.parse("###"), dict.fromkeys("abc", MONO), copies=copies, rules=clues
    )
    names = [piece.name for piece, _ in puzzle.solve().placements]
    assert names == ["c", "b" if copies == 1 else "a", "a"]


def test_cells_wrap_round_a_torus():
    torus = pe.Board.rectangle(width=2, height=2, torus=True)
    near, far = (
        pe.Puzzle(torus, HALF_RED, rules=[pe.Clue(cell, DOMINO), pe.Colors({cell: "blue"})])
        for cell in [(1, 0), (-1, 4)]
    )
    assert near == far


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ([pe.Clue((1, 1), "bar")], r"puts the piece bar on the cell \(1, 1\), where it does not"),
        ([pe.Clue((0, 0), "bar"), pe.Clue((0, 0), "dot")], "Two clues put different pieces"),
        ([pe.Colors({(1, 0): "blue"})], "let the piece bar lie nowhere"),
        ([pe.Colors({(1, 1): "blue"})], r"let no piece lie on the cell \(1, 1\)"),
    ],
)
def test_explain_names_the_cause(rules, words):
    pieces = {
        "bar": pe.Piece(BAR, cell_colors={(1, 0): "red"}),
        "dot": pe.Piece(MONO, cell_colors={(0, 0): "red"}),
    }
    assert re.search(words, pe.Puzzle(pe.Board.parse(".#./###"), pieces, rules=rules).explain())


def test_explain_keeps_the_colours_when_it_tries_flips():
    elbow = pe.Polyomino.parse("#./##")
    pieces = [pe.Piece(elbow, "one-sided", cell_colors={(1, 0): "red"})]
    assert "flips" not in pe.Puzzle(pe.Board.parse("###"), pieces).explain()


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: pe.Clue("00", MONO), TypeError, "a cell is a tuple"),
        (lambda: pe.Clue((0, 0), 3), TypeError, "a shape, a Piece or a name"),
        (lambda: pe.Clue((5, 0), DOMINO), ValueError, r"\(5, 0\) is not on the board"),
        (lambda: pe.Clue((0, 0), MONO), ValueError, "not among the puzzle's pieces"),
        (lambda: pe.Clue((0, 0), "b"), ValueError, "no piece is called 'b'; the names are a"),
        (lambda: pe.Clue((0, 0), "a"), ValueError, "different pieces are called 'a'"),
        (lambda: pe.Colors({(5, 0): "red"}), ValueError, "not on the board"),
        (lambda: pe.Colors({(0, 0): "rde"}), ValueError, "no colour"),
        (lambda: pe.Colors({(0, 0): 1}), TypeError, "a string such as"),
        (lambda: pe.Colors("red"), TypeError, "a mapping or a list of pairs"),
        (lambda: pe.Colors({}, ["red", "blue"]), TypeError, "pairs must be"),
        (lambda: pe.Colors([((0, 0), "red"), ((0, 0), "blue")]), ValueError, "two colours"),
        (lambda: pe.Piece(MONO, cell_colors={(1, 0): "red"}), ValueError, "not among the shape's"),
    ],
)
def test_bad_input(make, error, words):
    pieces = [pe.Piece(shape, name="a") for shape in (DOMINO, BAR)]
    with pytest.raises(error, match=words):
        pe.Puzzle(SQUARE, pieces, rules=[make()])


def stored():
    pieces = {"a": HALF_RED._but(copies=1), "b": pe.Piece(DOMINO, color="teal")}
    colors = pe.Colors({(0, 0): "#123456", (1, 1): "blue"}, [("red", "#123456")])
    puzzle = pe.Puzzle(
        SQUARE, pieces, rules=[colors, pe.Clue((0, 0), "a"), pe.Clue((1, 0), DOMINO)]
    )
    return puzzle, min(puzzle.solutions(), key=lambda t: (t.cell_colors, t.placements[0].cells))


def test_stored_files():
    puzzle, tiling = stored()
    assert pe.Puzzle.load(FORMATS / "colored-puzzle-1.json") == puzzle
    assert pe.Tiling.load(FORMATS / "colored-tiling-1.json") == tiling
    assert pickle.loads((FORMATS / "colored-1.pickle").read_bytes()) == (puzzle, tiling)
    assert (puzzle.count(), tiling.cell_colors) == (4, (((0, 0), "red"),))
    names = {**vars(pe), "__builtins__": {}}
    assert all(eval(repr(each), names) == each for each in (*puzzle.rules, *puzzle.pieces))


@pytest.mark.parametrize(
    ("new", "words"),
    [('[[1,1],"red"]', "no way to lay"), ('[[0,0],"red"],[[7,7],"red"]', "no piece lies")],
)
def test_a_stored_tiling_has_the_colours_of_its_pieces(tmp_path, new, words):
    text = (FORMATS / "colored-tiling-1.json").read_text().replace('\n[[0,0],"red"]', new)
    (path := tmp_path / "a.json").write_text(text)
    with pytest.raises(pe.ShapeError, match=words):
        pe.Tiling.load(path)


def test_a_checkpoint_serves_no_other_colours_or_clues():
    def digest(color="red", under="blue", cell=(0, 0), pairs=None):
        piece = HALF_RED._but(cell_colors={(0, 0): color})
        rules = [pe.Colors({(0, 0): under}, pairs), pe.Clue(cell, DOMINO)]
        return pe.Puzzle(SQUARE, piece, rules=rules)._problem.digest

    assert digest() == digest(color="#f00")
    others = digest("blue"), digest(under="red"), digest(cell=(1, 1)), digest(pairs={"red": "blue"})
    assert len({digest(), *others}) == 5


@pytest.mark.parametrize("suffix", [".txt", ".npz", ".json", ".xmpuzzle"])
def test_a_list_of_shapes_refuses_coloured_pieces(tmp_path, suffix):
    with pytest.raises(ValueError, match="cannot hold the colours"):
        pe.save([HALF_RED], tmp_path / f"a{suffix}")


def test_a_large_piece_lies_wherever_it_fits():
    piece = pe.Piece(pe.Polyomino.parse("/".join(["#####"] * 5)), cell_colors={(0, 0): "red"})
    board = pe.Board.rectangle(width=7, height=6, optional=True) - [(1, 5)]
    assert pe.Puzzle(board, piece).count() == 4 * (3 + 1)  # turns, and places in the two rows
