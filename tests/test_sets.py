"""Classifying a list, and finding its repeats and its gaps."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyenum as pe
from polyenum._lattices import FAMILIES

import oracle
from support import cell_sets, cells_of, kinds, rectangle


@pytest.mark.parametrize("family", FAMILIES)
def test_rows_agree_with_the_attributes(family):
    shapes = [shape for order in (4, 1) for shape in pe.generate(order, family=family)]
    for row, shape in zip(pe.classify(iter(shapes)), shapes, strict=True):
        assert (row.pop("shape"), row.pop("order")) == (shape, len(shape))
        assert row.pop("code", None) == (shape.code() if family == "polyomino" else None)
        expected = {name: getattr(shape, name) for name in row}
        assert (row, list(map(type, row.values()))) == (
            expected,
            list(map(type, expected.values())),
        )


@given(st.lists(cell_sets(3, 5), min_size=1, max_size=12), kinds)
def test_repeats_and_missing_agree_with_the_oracle(typed, kind):
    shapes = list(map(pe.Polyomino, typed))
    forms = [oracle.canonical(cells, kind) for cells in typed]
    groups = {tuple(i for i, other in enumerate(forms) if other == form) for form in forms}
    assert pe.repeats(shapes, kind) == sorted(group for group in groups if len(group) > 1)
    whole = [s for order in sorted(set(map(len, typed))) for s in pe.generate(order, kind)]
    lacking = [cells for cells in cells_of(whole) if oracle.canonical(cells, kind) not in forms]
    assert cells_of(pe.missing(iter(shapes), kind)) == lacking


def test_the_complete_set_can_be_chosen():
    nets = pe.catalog(6, is_cube_net=True)
    assert pe.missing(nets[1:], is_cube_net=True) == nets[:1]
    assert pe.missing([], order=4) == pe.catalog(4)
    assert len(pe.missing(pe.PENTOMINOES, order=range(1, 6))) == 9
    hexes = pe.catalog(4, family="polyhex")
    assert pe.missing([shape.rotate() for shape in hexes[2:]]) == hexes[:2]


def test_bad_input():
    with pytest.raises(ValueError, match="give the order"):
        pe.missing([])
    with pytest.raises(ValueError, match="from 1 to 30"):
        pe.missing(pe.Polyomino(rectangle(8, 8)))
    with pytest.raises(MemoryError):
        pe.missing(pe.Polyomino(rectangle(5, 6)))
    with pytest.raises(ValueError, match="one-sided"):
        pe.repeats([], "loose")
    with pytest.raises(TypeError, match="parse"):
        pe.classify("##")
