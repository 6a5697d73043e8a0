"""Labels, groups and colours, and the checks that every format shares."""

import io
import itertools
import math
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._lattices import FAMILIES
from polyenum._properties.table import properties_of
from polyenum._rendering import write_picture
from polyenum._rendering.lettering import columns_of, ems_of, folded
from polyenum._rendering.palette import DISTINCT, colors_for

DOMINO = pe.Polyomino.parse("##")
TROMINOES = [pe.Polyomino.parse("###"), pe.Polyomino.parse("#./##")]
HEXAGON = pe.Polyform([(0, 0)], "polyhex")
BOARD = pe.Board.parse("##")


def texts(thing, **options):
    root = ElementTree.fromstring(pe.render(thing, "svg", **options).encode("ascii"))
    return [text.text for text in root.findall("{*}text")]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("name", ["F", "X"]),
        ("Code", ["182", str(pe.PENTOMINOES["X"].code())]),
        ("order", ["5", "5"]),
        ("index", ["1", "2"]),
        ("is-chiral", ["true", "false"]),
        ("symmetry", ["none", "full"]),
        (lambda shape: f"{shape.name}!", ["F!", "X!"]),
        (["One", "Two"], ["One", "Two"]),
        (np.array(["One", "Two"]), ["One", "Two"]),
        (np.array([True, False]), ["true", "false"]),
        ({"a": 1, "b": 2}.keys(), ["a", "b"]),
        (["", None], []),
    ],
)
def test_labels(labels, expected):
    shapes = {letter: pe.PENTOMINOES[letter] for letter in "FX"}
    assert texts(shapes, labels=labels) == expected
    for format in ("text", "unicode"):
        words = pe.render(shapes, format, labels=labels).split()
        assert words == expected + pe.render(shapes, format).split()


@pytest.mark.parametrize("family", FAMILIES)
def test_every_property_groups_in_its_order(family):
    shapes = list(pe.generate(4, family=family))
    for name in properties_of(FAMILIES[family]):
        values = [getattr(shape, name) for shape in shapes]
        expected = []
        for value in sorted(
            set(values), key=list(type(values[0])).index if name == "symmetry" else int
        ):
            expected.append(f"{name}: {value}".lower())
            expected += [str(i) for i, own in enumerate(values, 1) if own == value]
        assert texts(shapes, group_by=name, labels="index") == expected


def test_groups_in_text():
    assert pe.render([*TROMINOES, DOMINO], group_by="order", labels=["漢", "b\nc", "d"]) == (
        "order: 2\n--------\nd\n##\n\norder: 3\n--------\n漢   b\n     c\n###  #.\n     ##"
    )


def test_functions_group_and_colour():
    assert texts([*TROMINOES, DOMINO], group_by=len) == ["2", "3"]
    assert texts([*TROMINOES, DOMINO], color_by=len) == ["2", "3"]
    assert texts([DOMINO, pe.PENTOMINOES["F"]], group_by="name") == ["name: F", "name: none"]
    assert texts(TROMINOES, group_by=lambda shape: shape.height > 1 or "low") == ["low", "true"]
    assert texts([BOARD], group_by=len, labels="index") == ["2", "1"]


def test_headings_stand_in_for_a_legend():
    assert texts(TROMINOES, group_by="height", color_by="height") == ["height: 1", "height: 2"]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=()), max_size=12))
@example("<a href='x'>&amp;\"]]>")
@example(" a  b\tc\r\nd\x00\x1b\x85\ud800\uffff")
def test_any_label_stays_text(label):
    def shown(character):
        code = ord(character)
        unfit = code < 32 or 127 <= code < 160 or 0xD800 <= code < 0xE000 or code >> 1 == 0x7FFF
        return " " if character == "\t" else "\ufffd" if unfit else character

    lines = ["".join(map(shown, line)) for line in label.splitlines()]
    assert texts(DOMINO, labels=[label]) == [line for line in lines if line]
    assert pe.render(DOMINO, labels=[label]).encode().endswith(b"##")


def test_wide_labels_get_room():
    assert [columns_of(text) for text in ("ab", "漢字", "e\u0301")] == [2, 4, 1]
    root = ElementTree.fromstring(pe.render([DOMINO] * 2, "svg", labels=["漢" * 9] * 2, columns=2))
    first, second = root.findall("{*}text")
    assert float(second.get("x")) - float(first.get("x")) > 9 * float(first.get("font-size"))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("iW 漢", max_size=30), st.floats(1.2, 10))
def test_folding_loses_only_spaces(line, ems):
    lines = folded(line, ems)
    assert "".join(lines).replace(" ", "") == line.replace(" ", "")
    assert max(map(ems_of, lines)) <= ems + 1e-9


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
SIGHTS = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def lab(color, sight):
    rgb = np.array(list(bytes.fromhex(color[1:]))) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    to_xyz = np.array(
        [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    )
    x, y, z = np.cbrt(to_xyz @ np.clip(SIGHTS[sight] @ linear, 0, 1) / to_xyz.sum(axis=1))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


@pytest.mark.parametrize("sight", SIGHTS)
def test_colour_blind_readers_tell_the_colours_apart(sight):
    seen = [lab(color, sight) for color in DISTINCT]
    assert min(itertools.starmap(math.dist, itertools.combinations(seen, 2))) > 10
    lightness = [lab(color, sight)[0] for color in colors_for(range(12)).values()]
    assert min(np.diff(lightness)) > 2


@pytest.mark.parametrize(
    ("thing", "format", "options", "error", "message"),
    [
        (DOMINO, "svg", {"colour_by": "holes"}, TypeError, "'colour_by'.*color_by"),
        (DOMINO, "jpg", {}, ValueError, "svg, png, pdf"),
        (DOMINO, "svg", {"paper": "a4"}, ValueError, "paper does not apply.*use pdf"),
        (DOMINO, "pdf", {"paper": "a9"}, ValueError, "a4, letter"),
        (DOMINO, "png", {"cell_mm": 5}, ValueError, "cell_mm does not apply.*svg or pdf"),
        (DOMINO, "svg", {"cell_mm": 5, "color_by": "holes"}, ValueError, "color_by does not"),
        (DOMINO, "svg", {"cell_mm": 5, "overlay": "graph"}, ValueError, "overlay does not"),
        *(
            (DOMINO, "svg", {"cell_mm": bad}, ValueError, "from 0.1 to 1000")
            for bad in (0, -1, math.nan, math.inf, 10**400)
        ),
        *(
            (DOMINO, "pdf", {"cell_mm": bad}, TypeError, "a number")
            for bad in (True, np.True_, "5", 1j)
        ),
        (DOMINO, "svg", {"overlay": "grid"}, ValueError, "graph, symmetry"),
        (DOMINO, "svg", {"overlay": True}, TypeError, "overlay"),
        (BOARD, "svg", {"overlay": "graph"}, ValueError, "overlay is for shapes"),
        (DOMINO, "svg", {"labels": "hello"}, ValueError, "index"),
        (DOMINO, "svg", {"labels": True}, TypeError, "labels must be"),
        (DOMINO, "svg", {"labels": {"a"}}, TypeError, "not set"),
        (DOMINO, "svg", {"labels": [b"a"]}, TypeError, "label 0"),
        (DOMINO, "svg", {"labels": []}, ValueError, "each of 1 drawn, not 0"),
        (DOMINO, "svg", {"labels": itertools.count()}, ValueError, "not more"),
        (DOMINO, "svg", {"labels": ["a" * 1001]}, ValueError, "1,000 characters"),
        (pe.Polyomino.parse("#" * 200), "svg", {"labels": "code"}, ValueError, "1,000 characters"),
        (HEXAGON, "svg", {"labels": "name"}, ValueError, "polyhex has no name; it has perimeter"),
        (HEXAGON, "png", {"group_by": "width"}, ValueError, "it has perimeter"),
        (BOARD, "svg", {"labels": "holes"}, ValueError, "board or a tiling has no holes"),
        (DOMINO, "svg", {"group_by": ["holes"]}, TypeError, "group_by"),
        (DOMINO, "svg", {"group_by": list}, TypeError, "hashable"),
        (pe.PENTOMINOES, "svg", {"color_by": "name"}, ValueError, "12 values.*group_by"),
        (pe.catalog(7), "svg", {"color_by": "code"}, ValueError, "108 values"),
    ],
)
def test_bad_options_write_nothing(thing, format, options, error, message):
    file = io.BytesIO()
    with pytest.raises(error, match=message):
        write_picture(thing, file, format, **options)
    assert file.getvalue() == b""


@pytest.mark.parametrize("options", [{"overlay": "graph"}, {"cell_mm": 5}, {"color_by": len}])
def test_text_refuses_what_it_cannot_show(options):
    with pytest.raises(ValueError, match="does not apply to the text format: use svg"):
        pe.render(DOMINO, **options)


def test_notebooks_skip_huge_shapes():
    def caption(thing):
        return ElementTree.fromstring(thing._repr_svg_()).find("{*}text").text

    huge = pe.Polyomino.from_array(np.ones((2000, 2000), bool))
    assert caption(huge).startswith("4,000,000 cells, too large")
    assert caption(pe.Catalog([huge] * 2)).startswith("2 shapes, too large")
    assert caption(pe.Catalog([DOMINO, huge])) == "The first 1 of 2 shapes"
