import io
import itertools
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import CSS4_COLORS, to_hex
from matplotlib.figure import Figure

import polyenum as pe
from polyenum._checks.colors import NAMED, hex_color
from polyenum._lattices import FAMILIES
from polyenum._rendering import letter_grid, write_picture
from polyenum._rendering.names import Look
from polyenum._rendering.palette import FAINT, INK, PAPER

SQUARE, DOMINO, BAR = map(pe.Polyomino.parse, ["#", "##", "###"])


def in_a_row(*pieces):
    """A tiling of bars, from left to right."""
    xs = itertools.count()
    placements = [pe.Placement(p, tuple((next(xs), 0) for _ in p.shape)) for p in pieces]
    return pe.Tiling(pe.Board.rectangle(width=next(xs), height=1), tuple(placements))


def named(name, shape=SQUARE, color=None):
    return pe.Piece(shape, name=name, color=color)


def svg(thing, **options):
    return ElementTree.fromstring(pe.render(thing, "svg", **options))


def fills(thing, **options):
    paths = svg(thing, **options).findall("{*}path")
    return [path.get("fill") for path in paths if path.get("fill") != "none"]


def texts(thing, **options):
    return [text.text for text in svg(thing, **options).findall("{*}text")]


def test_letters_and_colours_do_not_depend_on_places():
    pieces = [named("Rose", DOMINO), named("Red", BAR), named("R"), named("hook", color="teal")]
    letters = {"Rose": "O", "Red": "E", "R": "R", "hook": "H"}
    alone = {piece.name: fills(piece)[0] for piece in pieces}
    assert alone["hook"] == "#008080"
    assert len(set(alone.values())) == 4
    for order in itertools.permutations(pieces):
        tiling = in_a_row(*order)
        row = "".join(letters[piece.name] * len(piece.shape) for piece in order)
        assert pe.render(tiling) == f"{row}\n\nE: Red\nO: Rose\nH: hook"
        assert re.sub(r"\W", "", pe.render(tiling, "unicode").splitlines()[1]) == row
        assert fills(tiling)[:4] == [alone[piece.name] for piece in order]
        assert texts(tiling)[4:] == ["R", "Red", "O: Rose", "H: hook"]
        assert fills(tiling)[4:] == [alone[name] for name in ("R", "Red", "Rose", "hook")]


def test_matplotlib_draws_the_same_names_and_colours():
    tiling = in_a_row(named("hook", DOMINO, "Navy"), named("7"))
    ax = pe.plot(tiling, Figure().subplots())
    assert [text.get_text() for text in ax.texts] == texts(tiling) == ["H", "7", "7", "H: hook"]
    assert set(fills(tiling)) <= {to_hex(c) for c in ax.collections[0].get_facecolor()}
    for format in ("png", "pdf"):
        write_picture(tiling, file := io.BytesIO(), format)
        assert file.getvalue()[1:4] == format.upper().encode()


@pytest.mark.parametrize(
    "names", [pe.PENTOMINOES, pe.TETROMINOES, pe.SOMA, [f"piece {i}" for i in range(200)]]
)
def test_a_set_has_a_colour_for_each_name(names):
    assert len({Look(name).fill for name in names}) == len(names)


def test_names_that_are_letters_need_no_key_in_text():
    assert pe.render(in_a_row(named("L", DOMINO), named("7"), named("L", DOMINO))) == "LL7ll"


def test_copies_share_a_colour_and_few_letters():
    tiling = in_a_row(*[named("tee", color="black")] * 6)
    assert pe.render(tiling) == "TtTtTt\n\nT, t: tee"
    assert fills(tiling) == ["#000000"] * 7
    assert {path.get("stroke") for path in svg(tiling).findall("{*}path")[:6]} == {FAINT}
    assert [text.get("fill") for text in svg(tiling).findall("{*}text")] == [PAPER] * 6 + [INK]


def test_each_copy_in_a_solid_has_its_own_letter():
    piece = pe.Piece(DOMINO, copies=4, name="D")
    tiling = pe.Puzzle(pe.Board.box(width=1, height=1, depth=8), piece).solve(workers=1)
    assert pe.render(tiling) == "D|D|d|d|A|A|B|B\n\nD, d, A, B: D"
    assert texts(tiling)[:8] == list("DDddAABB")
    assert texts(tiling)[-1] == "D, d, A, B: D"


def test_unnamed_pieces_avoid_the_letters_and_colours_of_named_ones():
    plain = pe.Piece(SQUARE)
    first = fills(in_a_row(plain))[0]
    tilings = [in_a_row(plain, plain), in_a_row(plain, named("A", color=first), plain)]
    assert pe.render(tilings).split() == ["BC", "BAC"]
    assert fills(tilings[1])[:3].count(first) == 1


def test_a_colour_alone_adds_no_key():
    tiling = in_a_row(pe.Piece(DOMINO, color="#F00"), pe.Piece(SQUARE))
    assert (pe.render(tiling), texts(tiling), fills(tiling)[0]) == ("AAB", [], "#ff0000")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.none() | st.text("aAo1 ?#\n\x1b<é", min_size=1, max_size=3), min_size=1))
def test_any_names_give_letters_that_the_key_explains(names):
    tiling = in_a_row(*map(named, names))
    row, *key = pe.render(tiling).split("\n")
    assert re.fullmatch(f"[A-Za-z0-9]{{{len(names)}}}", row)
    assert all(a != b for a, b in itertools.pairwise(row))
    lines = (line.split(": ", 1) for line in key[1:])
    meaning = {letter: name for letters, name in lines for letter in letters.split(", ")}
    for letter, (piece, _) in zip(row, tiling.placements, strict=True):
        name = Look.of(piece).name
        assert meaning.get(letter) == name or name in (letter, letter.swapcase())


def test_more_names_than_letters():
    tiling = in_a_row(*(named(f"n{i}") for i in range(130)))
    row, _, *key = pe.render(tiling).split("\n")
    assert all(a != b for a, b in itertools.pairwise(row))
    assert all(c in line.split(":")[0] for c, line in zip(row, key, strict=True))


def test_names_stay_text():
    name = '</text><script a="b">&\x1b[2J\nx'
    shown = '</text><script a="b">&\ufffd[2J x'
    assert texts(named(name)) == [shown]
    assert texts(in_a_row(named(name))) == ["T", f"T: {shown}"]
    assert pe.render(in_a_row(named(name))) == f"T\n\nT: {shown}"


def test_a_saved_tiling_has_no_key(tmp_path):
    tiling = in_a_row(named("hook", DOMINO), named("bar", BAR))
    assert letter_grid(tiling) == "HHBBB"
    pe.save(tiling, tmp_path / "a.txt")
    assert sorted(pe.load(tmp_path / "a.txt")) == [DOMINO, BAR]


def test_colours_are_those_of_css():
    assert {name: value.lower() for name, value in CSS4_COLORS.items()} == NAMED
    assert list(map(hex_color, ["Sky Blue", "#AbC", "#0080FF"])) == [
        "#87ceeb",
        "#aabbcc",
        "#0080ff",
    ]


@pytest.mark.parametrize("color", ["tael", "#12", "url(#a)", 'red" onload="x', "#ff0000\x00"])
def test_a_bad_colour_is_refused(color):
    with pytest.raises(ValueError, match="is no colour: give a CSS name"):
        pe.render(named("A", color=color), "svg")


def test_a_sheet_of_pieces():
    pieces = [named("bar", BAR, "teal"), pe.Piece(DOMINO, copies=3)]
    assert pe.render(pieces) == "bar  x3\n###  ##"
    assert texts(pieces, labels=lambda piece: piece.copies) == ["1", "3 x3"]
    assert texts(pieces, labels="order") == ["3", "2 x3"]
    assert fills(pieces, color_by="order") == fills([BAR, DOMINO], color_by="order")


def test_names_are_engraved_only_when_asked():
    tiling = in_a_row(named("bar", BAR, "teal"), named("two", DOMINO))
    assert pe.render(tiling, "svg", cell_mm=9) == pe.render([BAR, DOMINO], "svg", cell_mm=9)
    assert texts(tiling, cell_mm=9, labels="name") == ["bar", "two"]
    assert texts(tiling, cell_mm=9, labels=len) == ["3", "2"]


def test_a_board_shows_the_pieces_that_lie_on_it():
    plain = pe.Board.parse("####?")
    letters = {(0, 0, 0, 0): "L", (1, 0, 0, 0): "L", (2, 0, 0, 0): "x"}
    board = pe.Board._of(plain._lattice, plain._sites, plain._optional, None, letters)
    assert pe.render(board) == "LLx#?"
    assert pe.render(board, "unicode").splitlines()[1] == "│ L   L │ x │ # │ ? │"
    assert texts(board) == ["L", "x"]
    assert fills(board)[1:] == [*fills([named("L"), named("X")]), PAPER]


def test_a_puzzle_is_its_clue_sheet():
    board, pieces = pe.Board.parse("#####?"), {"Red": DOMINO, "Rose": BAR}
    puzzle = pe.Puzzle(board, pieces, placed=[[(0, 0), (1, 0), (2, 0)]])
    answer = puzzle.solve(workers=1)
    assert pe.render(puzzle) == "OOO##?\n\nO: Rose"
    assert pe.render(answer) == "OOORR?\n\nR: Red\nO: Rose"
    assert fills(puzzle)[1:3] == [fills(answer)[1], PAPER]
    assert puzzle._repr_svg_() == pe.render(puzzle, "svg")
    for sheet in (puzzle, pe.Board.parse("AA###")):
        with pytest.raises(ValueError, match="would lose the placed pieces"):
            pe.render(sheet, "svg", cell_mm=9)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_puzzle_without_clues_is_its_board(family):
    shape = pe.catalog(4, family=family)[-1]
    board, pieces = pe.Board(shape.cells, family), pe.catalog(1, family=family)
    puzzle = pe.Puzzle(board, pieces, copies=None)
    started = pe.Puzzle(board, pieces, copies=None, placed=[shape.cells[:1]])
    assert pe.render(puzzle) == pe.render(board)
    assert pe.render(puzzle, "svg") != pe.render(board, "svg")
    assert pe.render(puzzle, "svg") != pe.render(started, "svg")
    assert set(pe.render(started)) - set(pe.render(board)) == {"A"}


def test_the_pictures_in_the_docs_are_current(tmp_path, monkeypatch):
    docs = Path(__file__).parents[2] / "docs"
    blocks = re.findall(r"```python\n(.*?)```", (docs / "drawing.md").read_text("utf-8"), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    for name in ("named.svg", "soma.svg"):
        [block] = [block for block in blocks if f'"{name}"' in block]
        exec(block, {"pe": pe, "board": pe.Board.parse("###?/####/###.")})
        assert (docs / "images" / name).read_text() == Path(name).read_text()
