"""Shapes and catalogs of every family, errors, and the task runner."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._lattices import FAMILIES
from polyenum._properties.table import PROPERTIES

import family_oracle as oracle
import published
from support import FORMATS, run_python

every_family = pytest.mark.parametrize("family", oracle.FAMILIES)


def mirror_in_y(family):
    if family == "polycube":
        return (-1, 0, 0), (0, 1, 0), (0, 0, 1)
    if family == "hexagonal-polystick":
        return oracle.ANTI
    return oracle.IN_Y if family in oracle.SQUARE_BASED else ((-1, -1), (0, 1))


def least_turn(family):
    if family == "polycube":
        return (0, -1, 0), (1, 0, 0), (0, 0, 1)
    return oracle.LEFT if family in oracle.SQUARE_BASED else oracle.SIXTH


@every_family
@settings(max_examples=8)
@given(choices=st.lists(st.integers(0, 999), min_size=2, max_size=8))
def test_a_shape_matches_the_oracle(family, choices):
    cells = oracle.fixed(family, 1)[0]
    for choice in choices:
        larger = sorted(oracle.grown(family, cells))
        cells = larger[choice % len(larger)]
    shape = pe.Polyform(cells, family=family)
    assert (shape.family, len(shape)) == (family, len(cells))
    assert oracle.form(family, shape) == oracle.form(family, cells)
    assert oracle.form(family, shape.rotate()) == oracle.form(family, cells, least_turn(family))
    assert oracle.form(family, shape.reflect()) == oracle.form(family, cells, mirror_in_y(family))
    assert shape.edges() == oracle.edges(family, shape.cells)
    copies = eval(repr(shape), vars(pe).copy()), pickle.loads(pickle.dumps(shape))
    assert {shape, shape.rotate(-1).rotate(13), *copies} == {shape}
    assert shape.rotate().reflect().canonical() == shape.canonical() == min(shape.orientations())
    expected = oracle.properties(family, cells)
    assert {name: getattr(shape, name) for name in expected} == expected


@every_family
def test_extensions_make_the_next_order(family):
    larger = {big for shape in pe.generate(2, family=family) for big in shape.extensions()}
    assert larger == set(pe.generate(3, family=family))


@every_family
def test_catalogs(family):
    shapes = pe.catalog(3, family=family)
    assert shapes.family == family
    assert pe.Catalog([shape.rotate() for shape in shapes], "free") == shapes
    assert pickle.loads(pickle.dumps(shapes)) == shapes
    assert shapes.index(shapes[-1].reflect()) == len(shapes) - 1
    assert pe.catalog(3)[0] not in shapes
    with pytest.raises(ValueError, match="one family"):
        pe.Catalog([shapes[0], pe.catalog(3)[0]])


def test_stored_pickles_load():
    stored = pickle.loads((FORMATS / "families-1.pickle").read_bytes())
    assert [shapes.family for shapes, _, _ in stored] == oracle.FAMILIES
    for shapes, last, cells in stored:
        assert sorted(shapes) == sorted(pe.catalog(3, family=shapes.family))
        assert shapes[-1] == last == pe.Polyform(cells, family=shapes.family)


def test_arrays():
    assert np.asarray(pe.Polyform([(0, 0), (1, 1)], "polyking")).tolist() == [[0, 1], [1, 0]]
    cubes = pe.Polyform([(0, 0, 0), (0, 1, 0), (0, 0, 1)], "polycube")
    assert np.asarray(cubes).tolist() == [[[1], [1]], [[0], [1]]]
    assert np.array_equal(pe.Catalog([cubes]).to_array(), [np.asarray(cubes)])
    for family in ("polyiamond", "polystick"):
        with pytest.raises(ValueError, match="matrix"):
            pe.catalog(2, family=family).to_array()


@pytest.mark.parametrize(
    ("family", "cells", "message"),
    [
        ("polyhex", [(0, 0), (1, 1)], "2 parts"),
        ("polyking", [(0, 0), (2, 0)], "2 parts"),
        ("polycube", [(0, 0)], "3 integers"),
        ("polycube", [], "cell"),
        ("polyiamond", [(0, 0, 2)], "0 to 1"),
        ("polystick", [((0, 0), (1, 1))], "not an edge"),
        ("polystick", [((0, 0), (1, 0)), ((1, 0), (0, 0))], "twice"),
        ("hexagonal-polystick", [((0, 0), (1, 0))], "not an edge"),
        ("polykingstick", [((0, 0), (1, 1)), ((0, 1), (1, 0))], "2 parts"),
    ],
)
def test_bad_cells(family, cells, message):
    with pytest.raises(pe.ShapeError, match=message):
        pe.Polyform(cells, family=family)


@every_family
def test_what_a_family_lacks_is_refused(family):
    shapes = pe.catalog(2, family=family)
    for kind in set(pe.Kind) - set(oracle.kinds(family)):
        with pytest.raises(ValueError, match=r"free.*one-sided.*fixed"):
            pe.count(2, kind, family=family)
    for name in PROPERTIES.keys() - oracle.properties(family, shapes[0].cells).keys():
        for thing in (shapes, shapes[0]):
            with pytest.raises(ValueError, match=f"no {name}; .*is_snake"):
                getattr(thing, name)
        for keywords in ({"by": name}, {"by": "is_tree", name: 1}):
            with pytest.raises(ValueError, match=f"no {name}; .*is_snake"):
                pe.tally(2, family=family, **keywords)
    with pytest.raises(ValueError, match="order"):
        pe.generate(FAMILIES[family].most_order + 1, family=family)
    by = "site_perimeter" if oracle.is_stick(family) else "is_traversable"
    with pytest.raises(ValueError, match="transfer matrix"):
        pe.tally(2, by=by, family=family, method="transfer-matrix")


def test_workers_checkpoints_and_processes(tmp_path):
    hexes, path = {"family": "polyhex"}, tmp_path / "job"
    expected = published.FAMILIES["polyhex", "free"][10]
    assert pe.catalog(10, workers=1, **hexes) == pe.catalog(10, workers=3, **hexes)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pe.count(10, executor=pool, checkpoint=path, **hexes) == expected
        assert pe.tally(10, by="holes", executor=pool, **hexes).total() == expected
    # The pool is shut, so the answer can only come from the file.
    assert pe.count(10, executor=pool, checkpoint=path, **hexes) == expected
    with pytest.raises(ValueError, match="checkpoint"):
        pe.count(10, checkpoint=path, family="polycube")


def test_ctrl_c():
    source = """
        import os, signal, threading
        import polyenum as pe

        signal.signal(signal.SIGINT, signal.default_int_handler)
        for filters in ({}, {"holes": 3}):
            try:
                threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
                pe.count(32, family="polyhex", **filters)
            except KeyboardInterrupt:
                print("stopped")
    """
    assert run_python(source, timeout=120).stdout.split() == ["stopped"] * 2
