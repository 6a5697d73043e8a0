"""Marks of kinds, highlights, and the colours of checkered cells and symmetry classes."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyenum as pe
from polyenum._lattices import FAMILIES
from polyenum._lattices.symmetry import HexSymmetry
from polyenum._rendering.contents import Contents
from polyenum._rendering.marks import mark_of
from polyenum._rendering.options import Options
from polyenum._rendering.palette import DISTINCT, EMPTY, HIGHLIGHT, checkers, colors_for
from polyenum._rendering.scene import Polygon, middle
from polyenum._rendering.sheet import card

FLAT = [family for family, lattice in FAMILIES.items() if lattice.dimension == 2]
ELL = pe.Polyomino.parse("#../###")
CHECKERED = "checkered-polyomino"
POINTS = np.random.default_rng(1).uniform(-1, 1, (2, 1500))


def covered(mark, points):
    inside = np.zeros(points.shape[1], bool)
    for blade in mark:
        sides = itertools.pairwise((*blade, blade[0]))
        x, y = points
        left = [(c - a) * (y - b) > (d - b) * (x - a) for (a, b), (c, d) in sides]
        inside |= np.all(left, axis=0)
    return inside


def polygons(thing, **given):
    options = Options.checked("svg", **given)
    ((_, (entry,)),) = Contents.of([thing], options).groups
    return [item for item in card(entry, options).figure.items if isinstance(item, Polygon)]


def squares(loops):
    return sorted(tuple(map(math.floor, middle(loop))) for loop in loops)


def filled(thing, color, **given):
    return squares(loop for p in polygons(thing, **given) if p.fill == color for loop in p.loops)


@pytest.mark.parametrize("family", FLAT)
def test_a_mark_has_exactly_the_symmetry_of_its_kind(family):
    lattice = FAMILIES[family]
    axes = np.array(lattice.axes).T
    for kind, group in lattice.kinds.items():
        mark = mark_of(lattice, kind)
        own = covered(mark, POINTS)
        assert own.any() == (kind != "free")
        for move in lattice.group:
            changed = (covered(mark, axes @ move @ np.linalg.inv(axes) @ POINTS) != own).sum()
            # Any other move must change enough of it to see.
            assert changed == 0 if move in group else changed > own.sum() / 3


@pytest.mark.parametrize("kind", pe.Kind)
def test_a_piece_a_catalog_and_a_named_kind_are_marked_alike(kind):
    shapes = pe.catalog(3, kind)
    svg = pe.render(shapes, "svg", marks=True)
    assert svg == pe.render([pe.Piece(shape, kind) for shape in shapes], "svg", marks=True)
    assert svg == pe.render(list(shapes), "svg", marks=kind.upper())
    assert svg.count(f">{kind}<") == (svg != pe.render(shapes, "svg")) == (kind != "free")


def test_each_cell_of_a_tiling_bears_the_mark_of_its_piece():
    bar = pe.Polyomino.parse("###")
    pieces = [pe.Piece(bar, kind, name=kind) for kind in ("free", "parallel", "fixed")]
    tiling = pe.Puzzle(pe.Board.rectangle(width=3, height=3), pieces).solve()
    marks = [p for p in polygons(tiling, marks=True) if p.fill == p.stroke]
    expected = {
        cell: len(bar._lattice.moves(piece.kind))
        for piece, cells in tiling.placements
        for cell in cells
        if piece.kind != "free"
    }
    assert {squares(p.loops)[0]: len(p.loops) for p in marks} == expected


@given(st.sets(st.sampled_from(ELL.cells)))
def test_just_the_given_cells_are_highlighted(cells):
    puzzle = pe.Puzzle(ELL, [ELL])
    for thing in (ELL, pe.Piece(ELL), pe.Board(ELL.cells), puzzle, puzzle.solve()):
        assert filled(thing, HIGHLIGHT, highlight=iter(cells)) == sorted(cells)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_function_highlights_each_shape_of_any_family(family):
    shapes = pe.catalog(3, family=family)
    svg = pe.render(shapes, "svg", highlight=lambda shape: shape.cells[:1])
    assert svg.count(HIGHLIGHT) == len(shapes)


def test_on_a_sheet_each_takes_the_cells_that_it_has():
    shapes = [ELL, pe.Polyomino.parse("#"), pe.Polyomino.parse("###")]
    assert pe.render(shapes, "svg", highlight=np.array([[2, 0]])).count(HIGHLIGHT) == 2


@pytest.mark.parametrize("suffix", ["png", "pdf"])
def test_matplotlib_draws_them(suffix, tmp_path):
    shapes, path = pe.catalog(2, "fixed", family=CHECKERED), tmp_path / f"a.{suffix}"
    files = set()
    for options in ({}, {"marks": True}, {"highlight": lambda shape: shape.cells[:1]}):
        pe.save(shapes, path, **options)
        files.add(path.read_bytes())
    assert len(files) == 3


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"marks": True}, ValueError, "bare shape"),
        ({"marks": "third-turn"}, ValueError, "kind"),
        ({"marks": ""}, ValueError, "kind"),
        ({"marks": 1}, TypeError, "marks"),
        ({"marks": "fixed", "format": "text"}, ValueError, "svg"),
        ({"marks": "fixed", "cell_mm": 5}, ValueError, "only lines to cut"),
        ({"marks": "fixed", "thing": pe.SOMA}, ValueError, "flat"),
        ({"highlight": [(0, 0)], "format": "unicode"}, ValueError, "svg"),
        ({"highlight": [(1, 1)]}, ValueError, r"\(1, 1\), which is no cell"),
        ({"highlight": (0, 0)}, TypeError, "tuple of int"),
        ({"highlight": "0,0"}, TypeError, "not str"),
        ({"highlight": lambda shape: None}, TypeError, "not NoneType"),
        ({"highlight": itertools.repeat((0, 0))}, ValueError, "at most"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        pe.render(**{"thing": ELL, "format": "svg", **arguments})


def test_checkered_cells_are_dark_where_x_plus_y_is_even():
    board = pe.Board.rectangle(width=3, height=2, family=CHECKERED)
    dark = [(0, 0), (1, 1), (2, 0)]
    shape = pe.Polyform(board.cells, CHECKERED)
    for thing in (board, shape, pe.Puzzle(board, [shape]).solve()):
        assert filled(thing, checkers(DISTINCT[0])[1]) == dark
    assert filled(pe.Board(board.cells, CHECKERED, optional=True), checkers(EMPTY)[1]) == dark
    assert pe.render(shape, "unicode").splitlines()[1:4:2] == ["│ o   #   o │", "│ #   o   # │"]
    (engraved,) = [
        line for line in pe.render(shape, "svg", cell_mm=9).split("<") if "0000ff" in line
    ]
    assert engraved.count("Z") == len(dark)


@pytest.mark.parametrize("fill", ["#000000", "#000080", "#ffffff", *DISTINCT])
def test_dark_cells_are_darker_in_any_colour(fill):
    light, dark = (sum(bytes.fromhex(color[1:])) for color in checkers(fill))
    assert light - dark > 90


def test_every_symmetry_class_has_its_own_colour():
    colors = colors_for(reversed(HexSymmetry))
    assert list(colors) == list(HexSymmetry)
    assert len(set(colors.values())) == 10
    assert all(colors_for([each]) == {each: colors[each]} for each in HexSymmetry)
    assert len(set(colors_for([*pe.Symmetry, *HexSymmetry]).values())) == 15
