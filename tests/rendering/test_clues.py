"""A puzzle's sheet: its clues, and the pieces left to place."""

import io
import re
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

import polyenum as pe
from polyenum._lattices import FAMILIES
from polyenum._rendering import write_picture
from polyenum._rendering.contents import Contents
from polyenum._rendering.options import Options
from polyenum._rendering.pages import pages
from polyenum._rendering.scene import Polygon, Text
from polyenum._rendering.sheet import UNIT_MM

SQUARE, DOMINO, BAR = map(pe.Polyomino.parse, ["#", "##", "###"])
BOARD = pe.Board.rectangle(width=10, height=6)


def elements(svg, tag):
    return ElementTree.fromstring(svg).findall(f"{{*}}{tag}")


def texts(thing, **options):
    return [text.text for text in elements(pe.render(thing, "svg", **options), "text")]


def fills(thing):
    return re.findall(r'fill="(#\w+)"', pe.render(thing, "svg"))


@pytest.mark.parametrize(
    ("copies", "left"),
    [(1, []), (2, ["d"]), (4, ["d x3"]), ((0, 3), ["d x0-2"]), ((2, None), ["d x1+"])],
)
def test_a_placed_piece_uses_up_a_copy(copies, left):
    puzzle = pe.Puzzle(BOARD, {"d": DOMINO}, copies=copies, placed=[[(0, 0), (1, 0)]])
    assert texts(puzzle) == ["d", *left, "d"]  # on the board, under it, and in the key


def test_equal_pieces_keep_their_names_or_are_counted_together():
    pieces = [pe.Piece(DOMINO, name="a"), pe.Piece(DOMINO, name="b"), *[BAR] * 4]
    assert texts(pe.Puzzle(pe.Board.parse("AA####/BBB###"), pieces)) == ["a", "b", "x3", "a"]


def test_a_clue_has_the_letter_and_colour_of_its_piece():
    name = "<b>$x^$&"
    pieces = [pe.Piece(DOMINO, name=name, color="#123456"), SQUARE, BAR]
    puzzle = pe.Puzzle(BOARD, pieces, rules=[pe.Clue((0, 0), name), pe.Clue((4, 2), BAR)])
    assert texts(puzzle) == ["B", "1", name, "1", f"B: {name}"]
    assert fills(puzzle).count("#123456") == 3
    assert pe.render(puzzle).splitlines()[-2:] == [
        f"{name} covers (0, 0)",
        f"{BAR!r} covers (4, 2)",
    ]
    for format in ("png", "pdf"):
        write_picture(puzzle, io.BytesIO(), format)
    with pytest.raises(ValueError, match="would lose"):
        pe.render(puzzle, "svg", cell_mm=10)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_clue_in_every_family(family):
    shape = pe.catalog(3, family=family)[-1]
    puzzle = pe.Puzzle(shape, {"Q": shape}, rules=[pe.Clue(shape.cells[1], "Q")])
    assert texts(puzzle, marks=True).count("Q") == 2


@pytest.mark.parametrize("family", FAMILIES)
def test_coloured_cells_show_on_the_board_the_piece_and_the_answer(family):
    shape = pe.catalog(3, family=family)[-1]
    piece = pe.Piece(shape, "fixed", cell_colors={shape.cells[0]: "red"})
    colors = pe.Colors({shape.cells[0]: "blue"}, pairs={"red": "blue"})
    puzzle = pe.Puzzle(shape, piece, rules=[colors])
    assert [fills(puzzle).count(color) for color in ("#0000ff", "#ff0000")] == [1, 2]
    assert texts(puzzle)[-1] == "red may lie on blue"
    assert fills(piece).count("#ff0000") == fills(puzzle.solve()).count("#ff0000") == 1


def test_a_text_file_refuses_to_lose_colours(tmp_path):
    tiling = pe.Puzzle(DOMINO, pe.Piece(DOMINO, cell_colors={(0, 0): "red"})).solve()
    with pytest.raises(ValueError, match="cannot hold the colours"):
        pe.save(tiling, tmp_path / "answer.txt")


def test_a_cutter_engraves_the_names_of_colours():
    piece = pe.Piece(DOMINO, cell_colors={(0, 0): "red"})
    puzzle = pe.Puzzle(DOMINO, piece, rules=[pe.Colors({(1, 0): "blue"})])
    assert texts(puzzle, cell_mm=10) == ["blue", "red"]
    assert texts(puzzle.solve(), cell_mm=10) == ["red"]


def test_pages_hold_the_pieces_at_the_scale_of_the_board():
    options = Options("pdf", cell_mm=15)
    sheets = [*pages(Contents.of([pe.Puzzle(BOARD, pe.PENTOMINOES)], options), options)]
    items = [item for page in sheets for item in page.items]
    assert len(sheets) == 2
    assert [i.text for i in items if isinstance(i, Text) and i.text.isalpha()] == [*pe.PENTOMINOES]
    spans = [[x for x, _ in item.loops[0]] for item in items if isinstance(item, Polygon)]
    widths = [(max(xs) - min(xs)) * UNIT_MM / 15 for xs in spans]
    assert widths == pytest.approx([10, *(shape.width for shape in pe.PENTOMINOES.values())])


def test_a_large_pool_is_cut_short_but_shows_what_its_clues_need():
    pool = pe.catalog(9)
    puzzle = pe.Puzzle(BOARD, pool, rules=[pe.Clue((0, 0), pool[-1])])
    assert texts(puzzle) == ["1", "1", "and 1,261 more"]
    assert elements(puzzle._repr_svg_(), "text")[-1].text == "and 1,261 more"


def test_many_pieces_run_over_pages_and_do_not_shrink_the_board():
    options, puzzle = Options("pdf"), pe.Puzzle(BOARD, pe.generate(8))
    sheets = [*pages(Contents.of([puzzle], options), options)]
    board, *pieces = (item for page in sheets for item in page.items if isinstance(item, Polygon))
    assert len(pieces) == 369
    xs = [x for x, _ in board.loops[0]]
    assert max(xs) - min(xs) == pytest.approx(10)
    assert elements(puzzle._repr_svg_(), "text")[-1].text == "and 345 more"


def test_a_plot_keeps_the_board_in_its_place():
    def corner(thing):
        ax = pe.plot(thing, Figure().subplots(), cell_labels={(0, 0): "here"})
        return next(text.get_position() for text in ax.texts if text.get_text() == "here")

    puzzle = pe.Puzzle(BOARD, pe.PENTOMINOES, placed=[[(9, y) for y in range(5)]])
    assert corner(puzzle) == pytest.approx(corner(BOARD))
