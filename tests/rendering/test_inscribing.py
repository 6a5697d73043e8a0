import itertools
import re
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.path import Path

import polyenum as pe
from polyenum._lattices import FAMILIES
from polyenum._rendering.figure import path_of
from polyenum._rendering.inscribing import on_cell
from polyenum._rendering.lettering import ems_of
from polyenum._rendering.palette import INK

DOMINO = pe.Polyomino.parse("##")
BOARD = pe.Board([(5, 7), (6, 7)], optional=[(7, 7)])
TILING = pe.Puzzle(BOARD, [DOMINO]).solve(workers=1)


def svg(thing, **options):
    return ElementTree.fromstring(pe.render(thing, "svg", **options))


def loops(element):
    parts = element.get("d").split("Z")[:-1]
    return [np.array(re.findall(r"([-\d.]+) ([-\d.]+)", part), float) for part in parts]


def test_cells_widen_in_text():
    labels = {(7, 7): "Oct", (5, 7): 6}
    assert pe.render(BOARD, cell_labels=labels) == " 6   #  Oct"
    assert pe.render(TILING, cell_labels={(7, 7): "\u5341\u6708"}) == "  A    A  \u5341\u6708"
    assert pe.render(DOMINO, cell_labels={(1, 0): "x", (0, 0): None}) == "#x"
    assert pe.render(TILING, "unicode", cell_labels={(7, 7): "a\nday"}).splitlines() == [
        "┌───────────┬─────┐",
        "│  A     A  │a day│",
        "└───────────┴─────┘",
    ]


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_takes_labels(family):
    shape = pe.catalog(3, family=family)[-1]
    labels = dict(zip(shape.cells, ["<a>", "o-X", "&\x1b"], strict=True))
    shown = {"<a>", "o-X", "&\ufffd"}
    board = pe.Board(shape.cells, family)
    for thing in (shape, board, pe.Puzzle(board, shape).solve(workers=1)):
        assert shown <= {text.text for text in svg(thing, cell_labels=labels).findall("{*}text")}
        for format in ["text"] + ["unicode"] * family.endswith(("stick", "cube", "omino")):
            assert all(text in pe.render(thing, format, cell_labels=labels) for text in shown)


@pytest.mark.parametrize("text", ["7", "May", "WWWWWW", "one\ntwo\nthree", "a label of some words"])
@pytest.mark.parametrize("family", ["polyomino", "polyhex", "polyiamond"])
def test_a_label_fits_its_cell(family, text):
    lattice = FAMILIES[family]
    for site in ((2, 3, 0, cls) for cls in range(lattice.classes)):
        cell = Path(path_of(lattice, lattice.vertices(site)))
        lines = on_cell(lattice, site, text, INK)
        assert " ".join(line.text for line in lines).split() == text.split()
        for line in lines:
            half = 0.9 * ems_of(line.text) * line.size / 2  # that estimate errs wide
            box = itertools.product(
                (line.x - half, line.x + half), (line.y, line.y + 0.7 * line.size)
            )
            assert cell.contains_points(list(box)).all()


def test_letters_on_layers_are_centred():
    tiling = pe.Puzzle(pe.Board.box(width=1, height=1, depth=2), DOMINO).solve(workers=1)
    root = svg(tiling)
    for square, text in zip(loops(root.find("{*}path")), root.findall("{*}text")[:2], strict=True):
        x, y, size = (float(text.get(name)) for name in ("x", "y", "font-size"))
        assert (text.get("text-anchor"), size) == ("middle", 12)
        assert (x, y - 0.35 * size) == pytest.approx(square.mean(axis=0), abs=0.01)


@pytest.mark.parametrize("title", [None, "A title wider than the picture"])
def test_where_plot_puts_a_cell(title):
    shape = pe.Polyomino.parse("..#/###")
    far = pe.Board([(x + 5, y - 7) for x, y in shape.cells])
    tiling = pe.Puzzle(far, pe.Piece(shape, name="hook")).solve(workers=1)
    for thing, cell in [(shape, (2, 1)), (far, (7, -6)), (tiling, (7, -6))]:
        ax = pe.plot(thing, Figure().subplots(), cell_labels={cell: "here"}, title=title)
        outline = ax.collections[0].get_paths()[1]
        places = itertools.product(range(-1, 4), repeat=2)
        assert tuple(p for p in places if outline.contains_point(np.add(p, 1))) == shape.cells
        assert outline.get_extents().bounds == pytest.approx((0.5, 0.5, 3, 2))
        [text] = [text for text in ax.texts if text.get_text() == "here"]
        assert text.get_position() == pytest.approx((3, 2), abs=0.15)
        assert all(ax.get_ylim()[0] < text.get_position()[1] for text in ax.texts)


def test_labels_follow_the_pieces_that_are_cut():
    board = pe.Board([(5, 7), (5, 8), (6, 7), (6, 8)])
    upright = pe.Piece(pe.Polyomino.parse("#/#"), "fixed", 2)
    root = svg(pe.Puzzle(board, upright).solve(workers=1), cell_mm=10, cell_labels={(6, 8): "a"})
    [text], [loop] = root.findall("{*}text"), loops(root.findall("{*}path")[1])
    place = float(text.get("x")), float(text.get("y"))
    assert place == pytest.approx(loop.min(axis=0) + 5, abs=2)


def test_a_torus_wraps_its_labels():
    torus = pe.Board.rectangle(width=2, height=1, torus=True)
    assert pe.render(torus, cell_labels={(-1, 5): "x"}) == "#x"


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"cell_labels": {(2, 0): "a"}}, ValueError, r"\(2, 0\), which is no cell"),
        ({"cell_labels": {(0, 0, 0): "a"}}, ValueError, r"\(0, 0, 0\)"),
        ({"cell_labels": {"Oct": (0, 0)}}, TypeError, "not str to tuple"),
        ({"cell_labels": ["a", "b"]}, TypeError, "not list"),
        ({"cell_labels": {(0, 0): "a" * 21}}, ValueError, "at most 20 columns"),
        ({"text_as_paths": True}, ValueError, "use svg"),
        ({"format": "svg", "text_as_paths": "yes"}, TypeError, "True or False"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        pe.render(DOMINO, **options)


@pytest.mark.parametrize(("label", "count"), [("I", 1), ("B8", 6), ("$^$", 7), (" ", 0)])
def test_text_as_paths_lies_where_the_text_did(label, count):
    live, root = (svg(DOMINO, cell_mm=10, labels=[label], text_as_paths=b) for b in (False, True))
    cut, *letters = root
    assert cut.attrib == live[0].attrib
    assert [(e.get("fill"), e.get("stroke")) for e in letters] == [("#0000ff", "none")] * bool(
        count
    )
    outlines = [loop for element in letters for loop in loops(element)]
    assert len(outlines) == count
    if outlines:
        points = np.concatenate(outlines)
        assert Path(loops(cut)[0]).contains_points(points).all()
        assert (points.min(axis=0) + points.max(axis=0)) / 2 == pytest.approx((12.5, 7.5), abs=0.5)


def test_only_text_as_paths_needs_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delitem(sys.modules, "polyenum._rendering.plotting", raising=False)
    monkeypatch.delattr("polyenum._rendering.plotting", raising=False)
    piece = pe.Piece(DOMINO, name="two", color="teal")
    assert "#008080" in pe.render(piece, "svg", cell_labels={(0, 0): "a"})
    assert ">two</text>" in pe.render(piece, "svg", cell_mm=10, labels="name")
    with pytest.raises(ImportError, match="pip install matplotlib"):
        pe.render(piece, "svg", text_as_paths=True)


def test_a_cell_taken_off_a_board_can_bear_a_label():
    board = pe.Board.rectangle(width=3, height=2) - [(1, 1), (2, 0)]
    puzzle = pe.Puzzle(board, pe.generate(1), copies=4)
    assert pe.render(board, cell_labels={(1, 1): "6"}) == "#6#\n##."
    for thing in (puzzle, puzzle.solve()):
        assert pe.render(thing, cell_labels={(1, 1): "6"})[1] == "6"
    with pytest.raises(ValueError, match="no cell"):
        pe.render(board, cell_labels={(3, 1): "6"})
