"""What polyenum writes reads back exactly, and random text agrees with plain oracles."""

import contextlib
import io
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._files.options import FORMATS
from polyenum._lattices import FAMILIES

import oracle
from support import cell_sets, cells_of

every_family = pytest.mark.parametrize("family", FAMILIES)


def read(text, **options):
    return pe.load(io.StringIO(text), **options)


def compact(cells):
    return json.dumps(cells, separators=(",", ":"))


def one_line(shape):
    return str(shape).replace("\n", "/") if shape.family == "polyomino" else compact(shape.cells)


@every_family
@pytest.mark.parametrize("order", [1, 2, 3])
def test_what_polyenum_writes(family, order):
    shapes = list(pe.generate(order, "fixed", family=family))
    rows = [str(s).replace("\n", "/") if family == "polyking" else one_line(s) for s in shapes]
    ours = {"format": "polyenum", "version": 1, "family": family}
    ours["shapes"] = [shape.cells for shape in shapes]
    for text in [
        "\n".join([f"! polyenum 1 {family}", *rows]),
        compact(ours),
        json.dumps(ours, indent=2, sort_keys=True),
        "\n".join(map(repr, shapes)),
    ]:
        assert list(read(text)) == shapes
    for text in [
        "\n".join(rows),
        json.dumps([{"shape": one_line(shape), "cells": shape.cells} for shape in shapes]),
    ]:
        assert list(read(text, family=family)) == shapes


def test_a_header_settles_the_form():
    assert [len(s) for s in read("! polyenum 1 polyomino\n#\n##\n###\n")] == [1, 2, 3]
    assert [len(s) for s in read("! polyenum 1 polyomino\n##\n" * 2)] == [2, 2]
    assert [len(s) for s in read("! polyenum 1 polyomino letters\nX\nOab0\n?ab0")] == [
        1,
        1,
        2,
        2,
        2,
    ]
    assert read("#C polyenum 1 polyking\nx = 2, y = 2\no$bo!").family == "polyking"
    for text in (
        "! polyenum 1 polyhex\n",
        ('{"format":"polyenum","version":1,"family":"polyhex","shapes":[\n]}'),
    ):
        assert (len(read(text)), read(text).family, read(text).kind) == (0, "polyhex", "fixed")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("! polyenum 2 polyomino\n##", "newer polyenum"),
        ("#C polyenum 2 polyomino\nx = 1, y = 1\no!", "newer polyenum"),
        ('{"shapes": 5, "format": "polyenum", "version": 2}', "newer polyenum"),
        ("! polyenum 1 polygon\n##", "not a family"),
        ("! polyenum 1 polyomino board\n##", "Board.parse"),
        ("! polyenum 1 polyomino\n.##\n##.", "whole shape"),
        ("! polyenum 1 polyomino\n#.#/#.#", "2 parts"),
        ("! polyenum 1 polyomino\n##\n! polyenum 1 polyking\n##", "polyking, not polyomino"),
        ('{"format":"polyenum","version":1,"family":"polyhex","shapes":[[[0,0]],\n', "JSON"),
        ('[{"shape": "[[0,0]]", "cells": [[0, 0]]}]', "family="),
    ],
)
def test_damaged_or_newer_files(text, words):
    with pytest.raises(pe.ShapeError, match=words):
        read(text)


@every_family
def test_batches_agree_with_the_constructor(family):
    rng = random.Random(family)
    good = rng.choices(list(pe.generate(3, "fixed", family=family)), k=12)
    places = pe.Board.rectangle(width=3, height=3, family=family).cells
    for _ in range(40):
        cells = [rng.choice(places) for _ in range(rng.randint(1, 5))]
        if "stick" in family:
            cells = [rng.choice([c, c, c[::-1], c[::-1], (c[0], (1, 1))]) for c in cells]
        text = "\n".join([*(compact(shape.cells) for shape in good), compact(cells)])
        try:
            expected = [*good, pe.Polyform(cells, family)]
        except pe.ShapeError:
            with pytest.raises(pe.ShapeError, match=f"line {len(good) + 1}:"):
                read(text, family=family, format="coordinates")
        else:
            assert list(read(text, family=family, format="coordinates")) == expected


@settings(derandomize=True)
@given(
    st.frozensets(st.tuples(st.integers(0, 7), st.integers(0, 5)), min_size=1),
    st.sampled_from(["polyomino", "polyking"]),
)
def test_a_sheet_gives_its_connected_parts(cells, family):
    parts = FAMILIES[family].parts((x, y, 0, 0) for x, y in cells)
    expected = sorted(pe.Polyform([site[:2] for site in part], family) for part in parts)
    assert (
        sorted(read(oracle.text(oracle.normalise(cells)), family=family, format="grid")) == expected
    )


@settings(derandomize=True, max_examples=40)
@given(st.lists(cell_sets(least=5), min_size=1, max_size=6), st.sampled_from("#XO*1"))
def test_lists_of_random_shapes(shapes, mark):
    grids = [oracle.text(cells).replace("#", mark) for cells in shapes]
    matrices = [[[int(c == mark) for c in row] for row in grid.split()] for grid in grids]
    for text in [
        "\n\n".join(grids),
        "\n\n".join(grid.replace(".", " ") for grid in grids),
        "\n".join(f"Piece {number}\n{grid}" for number, grid in enumerate(grids)),
        "\n,,\n".join("\n".join(map(",".join, g.split())) for g in grids).replace(".", ""),
        "\n".join(" ".join(f"{x - 3} {y + 9}" for x, y in cells) for cells in shapes),
        json.dumps(matrices),
        str([sorted(cells) for cells in shapes]),
    ]:
        assert cells_of(read(text)) == shapes, text


PIECES = [*"#.X O1 0-?/|,;\t\n\n[](){}\"':!$bo2e", "x = 1, y = 1\n", "H? ", "Title", '"cells":']


@settings(derandomize=True, max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=20).map("".join),
    st.sampled_from([None] * 7 + list(FORMATS)),
)
def test_any_text_gives_valid_shapes_or_a_shape_error(text, format):
    with contextlib.suppress(pe.ShapeError):
        for shape in read(text, format=format):
            assert shape == pe.Polyform(shape.cells, shape.family)
    with contextlib.suppress(pe.ShapeError):
        assert len(pe.Board.parse(text, format=format))
