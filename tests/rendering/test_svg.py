import re
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._lattices import SQUARE
from polyenum._properties.table import properties_of
from polyenum._rendering.palette import colors_for
from polyenum._rendering.scene import Scene, Text
from polyenum._rendering.svg import to_svg

CELL = 20


def polygons(svg):
    """Return the fill and the loops of each filled path, in pixels."""
    return [
        (path.get("fill"), [points(loop) for loop in path.get("d").split("Z")[:-1]])
        for path in ElementTree.fromstring(svg).findall("{*}path")
        if path.get("fill") != "none"
    ]


def points(loop):
    return [tuple(map(float, point.split())) for point in re.split("[ML]", loop)[1:]]


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall("{*}text")]


def box(loops):
    xs, ys = zip(*(point for loop in loops for point in loop), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def painted(loops):
    """Return the shape that a viewer would fill, by the winding number at each cell's centre."""
    left, top, right, bottom = box(loops)
    edges = [(loop[i - 1], loop[i]) for loop in loops for i in range(len(loop))]
    cells = []
    for x in range(round((right - left) / CELL)):
        for y in range(round((bottom - top) / CELL)):
            px, py = left + (x + 0.5) * CELL, bottom - (y + 0.5) * CELL
            if sum((a[1] < py) - (b[1] < py) for a, b in edges if a[0] > px):
                cells.append((x, y))
    return pe.Polyomino(cells)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([(1, 0), (0, 1), (-1, 0), (0, -1)]), max_size=40))
def test_the_path_paints_the_shape_the_right_way_up(steps):
    cells = [(0, 0)]
    for dx, dy in steps:
        for _ in range(2):
            cells.append((cells[-1][0] + dx, cells[-1][1] + dy))
    shape = pe.Polyomino(set(cells))
    [(_, loops)] = polygons(pe.render(shape, "svg"))
    assert painted(loops) == shape
    assert len(loops) == 1 + shape.holes


@pytest.mark.parametrize("columns", [None, 1, 7, 10**9])
def test_a_sheet_keeps_shapes_in_order_apart_and_in_view(columns):
    shapes = pe.catalog(7)
    svg = pe.render(shapes, "svg", columns=columns)
    drawn = [loops for _, loops in polygons(svg)]
    assert [painted(loops) for loops in drawn] == list(shapes)
    root = ElementTree.fromstring(svg)
    boxes = [box(loops) for loops in drawn]
    for i, (left, top, right, bottom) in enumerate(boxes):
        assert 0 < left < right < float(root.get("width"))
        assert 0 < top < bottom < float(root.get("height"))
        assert all(right < later[0] or bottom < later[1] for later in boxes[i + 1 :])


@pytest.mark.parametrize("name", properties_of(SQUARE))
def test_the_legend_explains_every_colour(name):
    shapes = list(pe.generate(6))
    svg = pe.render(shapes, "svg", color_by=name)
    fills = [fill for fill, _ in polygons(svg)]
    title, *labels = texts(svg)
    legend = dict(zip(fills[len(shapes) :], labels, strict=True))
    assert title == f"{name}:"
    assert [legend[fill] for fill in fills[: len(shapes)]] == [
        str(getattr(shape, name)).lower() for shape in shapes
    ]


def test_classes_and_truth_values_keep_their_colours():
    every = colors_for(pe.Symmetry)
    assert len(set(every.values())) == 8
    assert colors_for([pe.Symmetry("full")]) == {"full": every["full"]}
    assert colors_for([True])[True] == colors_for([False, True])[True]


@pytest.mark.parametrize("number", [1, 8, 9, 100])
def test_numbers_get_a_colour_each(number):
    colors = colors_for(reversed(range(number)))
    assert list(colors) == list(range(number))
    assert set(Counter(colors.values()).values()) == {1}
    assert all(re.fullmatch("#[0-9a-f]{6}", color) for color in colors.values())


def test_text_stays_text():
    label = "<b>\"L\" & 'J'</b>"
    assert texts(to_svg(Scene(1, 1, (Text(label, 0, 0, 1, "black"),)))) == [label]


def test_an_empty_sheet_is_a_valid_document():
    assert polygons(pe.render([], "svg", color_by="holes")) == []


def test_notebooks_show_a_shape_and_the_start_of_a_catalog():
    shape = pe.PENTOMINOES["F"]
    assert shape._repr_svg_() == pe.render(shape, "svg")
    assert texts(pe.catalog(1)._repr_svg_()) == ["1 shape"]
    assert texts(pe.catalog(5)[:0]._repr_svg_()) == ["0 shapes"]
    svg = pe.catalog(10)._repr_svg_()
    assert texts(svg) == ["The first 120 of 4,655 shapes"]
    assert len(polygons(svg)) == 120


@pytest.mark.parametrize("name", ["hexominoes.svg", "symmetries.svg", "graphs.svg"])
def test_the_pictures_in_the_docs_are_current(name, tmp_path, monkeypatch):
    docs = Path(__file__).parents[2] / "docs"
    page = (docs / "drawing.md").read_text("utf-8")
    [call] = re.findall(rf'^pe\.save\(.*"{name}".*', page, re.MULTILINE)
    monkeypatch.chdir(tmp_path)
    exec(call, {"pe": pe})
    assert (docs / "images" / name).read_text() == Path(name).read_text(), f"run: {call}"
