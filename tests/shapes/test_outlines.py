"""Outlines as Shapely reads them, and shapes from images."""

import json
import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely.geometry import shape as geometry

import polyenum as pe
from polyenum._lattices import lattice_of

AREAS = {"polyomino": 1, "polyking": 1, "polyiamond": 3**0.5 / 4, "polyhex": 1.5 * 3**0.5}


def check(shape):
    found = geometry(shape)
    assert found.is_valid, shapely.is_valid_reason(found)
    assert math.isclose(found.area, len(shape) * AREAS[shape.family])
    parts = shapely.get_parts(found)
    assert all(p.exterior.is_ccw and not any(ring.is_ccw for ring in p.interiors) for p in parts)
    assert shape.outline() == [tuple(r.coords) for p in parts for r in (p.exterior, *p.interiors)]
    return found


@pytest.mark.parametrize(
    ("rows", "rings"),
    [
        ("###/#.#/##.", 2),
        ("###./#.##/##.#/.###", 3),
        (".###/#.##/##.#/###.", 2),
        (".#./#.#/.#.", 4),
    ],
)
def test_holes_and_parts_that_touch_at_corners(rows, rings):
    shape = pe.Polyform.parse(rows, "polyking")
    check(shape)
    assert len(shape.outline()) == rings


@pytest.mark.parametrize("family", AREAS)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(seed=st.integers(0, 2**32))
def test_a_block_with_random_gaps(family, seed):
    lattice, random = lattice_of(family), np.random.default_rng(seed)
    sites = [s for s in np.ndindex(6, 6, 1, lattice.classes) if random.random() < 0.75]
    shape = pe.Polyform(map(lattice.cell_of, max(lattice.parts(sites), key=len)), family)
    found = check(shape)
    if family != "polyking":
        assert math.isclose(found.length, shape.perimeter)


def test_sticks_are_lines_and_solids_have_no_outline():
    sticks = pe.catalog(3, family="triangular-polystick")[0]
    assert math.isclose(geometry(sticks).length, 3)
    assert json.loads(json.dumps(pe.PENTOMINOES["X"].__geo_interface__))["type"] == "Polygon"
    assert not hasattr(pe.SOMA["V"], "__geo_interface__")
    for shape in (sticks, pe.SOMA["V"]):
        with pytest.raises(ValueError, match="has no outline"):
            shape.outline()


def test_an_image_of_0_and_255():
    for shape in pe.PENTOMINOES.values():
        image = np.asarray(shape, np.uint8) * 255
        assert pe.Polyomino.from_array(image) == pe.Polyomino.from_array(np.pad(image, 2)) == shape
    with pytest.raises(pe.ShapeError, match="row 1, column 2: 1 is not 0 or 255"):
        pe.Polyomino.from_array([[255, 1]])
    with pytest.raises(pe.ShapeError, match="array == 0"):
        pe.Polyomino.from_array(255 - np.pad(image, 1))
