"""Sweeps that filters keep in a box, against Redelmeier's method and published counts."""

import math
from collections import Counter
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._counting.plane import plans
from polyenum._lattices import FAMILIES

from published import OEIS, SEVEN_WIDE
from support import force_stages, slow

SWEEP = {"method": "transfer-matrix", "workers": 1}
BOXED = {
    "polyomino": 12,
    "checkered-polyomino": 10,
    "polyking": 8,
    "polystick": 9,
    "polykingstick": 6,
}
OUTLINED = {
    "polyomino": 12,
    "checkered-polyomino": 10,
    "polyking": 8,
    "polyhex": 9,
    "polyiamond": 14,
}


@cache
def listed(family, order, kind, names):
    shapes = pe.catalog(order, kind, family=family)
    return Counter(zip(*(getattr(shapes, name).tolist() for name in names), strict=True))


def assert_as_listed(family, order, kind, by, **filters):
    expected = Counter()
    for values, count in listed(family, order, kind, (*by, *filters)).items():
        if all(n in each for n, each in zip(values[len(by) :], filters.values(), strict=True)):
            expected[values[: len(by)]] += count
    assert pe.tally(order, kind, by=by, family=family, **filters, **SWEEP) == expected


def of_any_order(most, kind="free", **filters):
    return sum(pe.counts(most, kind, **filters, **SWEEP).values())


@pytest.mark.parametrize("family", BOXED)
@pytest.mark.parametrize("side", [slow(1), 2, 3, slow(4)])
def test_a_flat_box_in_every_kind(family, side):
    for number, kind in enumerate(FAMILIES[family].kinds):
        order, by = BOXED[family] - 1 - number % 2, ("width", "height", "is_tree")
        assert_as_listed(family, order, kind, by, height=[side - FAMILIES[family].margin])


@pytest.mark.parametrize("family", ["polyomino", "checkered-polyomino", "polyking"])
def test_a_flat_box_with_every_statistic(family):
    by = ("holes", "perimeter", "site_perimeter", "is_tree", "symmetry_order")
    assert_as_listed(family, BOXED[family], "free", by, height=range(4))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from(list(BOXED)), st.data())
def test_any_sides(family, data):
    kind = data.draw(st.sampled_from(list(FAMILIES[family].kinds)))
    sides = st.sets(st.integers(0, 7), min_size=1, max_size=3)
    filters = data.draw(st.dictionaries(st.sampled_from(["width", "height"]), sides, min_size=1))
    assert_as_listed(family, BOXED[family] - 2, kind, ("symmetry_order",), **filters)


@pytest.mark.parametrize("family", OUTLINED)
@pytest.mark.parametrize("name", ["perimeter", "site_perimeter"])
@pytest.mark.parametrize("less", [0, slow(1)])
def test_every_limit_on_a_perimeter(family, name, less, monkeypatch):
    monkeypatch.setattr(plans, "SHORT", 2)
    order = OUTLINED[family] - less
    for (value,) in listed(family, order, "free", (name,)):
        assert_as_listed(family, order, "free", ("symmetry_order",), **{name: [value]})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("family", "order"),
    [("polyomino", 20), ("polyomino", 21), ("polyking", 13), ("polyhex", 14), ("polyiamond", 24)],
)
@pytest.mark.parametrize("name", ["perimeter", "site_perimeter"])
def test_a_limit_on_a_perimeter_loses_none_of_a_tally(family, order, name, monkeypatch):
    monkeypatch.setattr(plans, "SHORT", 2)
    whole = pe.tally(order, by=name, family=family, **SWEEP)
    for value in list(whole)[:10]:
        assert pe.count(order, family=family, **{name: value}, **SWEEP) == whole[value]


@pytest.mark.parametrize("side", [*range(1, 9)])
def test_a_square_box(side):
    assert of_any_order(side * side, width=side, height=side) == OEIS["A268311"][side]


@pytest.mark.parametrize("side", [9, slow(10), slow(11), slow(12)])
def test_counts_past_64_bits_and_127_cells(side):
    assert of_any_order(side * side, "fixed", width=side, height=side) == OEIS["A268404"][side]


def test_an_oblong_box(monkeypatch):
    force_stages(monkeypatch)
    assert [of_any_order(7 * n, "fixed", width=7, height=n) for n in range(1, 8)] == SEVEN_WIDE


def test_the_highest_orders():
    # With one cell out of 2 by n, any will do; with two, they must not cut the strip.
    found = pe.counts(200, "fixed", width=100, height=2, **SWEEP)
    assert [found[n] for n in (200, 199, 198)] == [1, 200, math.comb(200, 2) - 100 - 2 * 99]
    assert pe.count(239, width=80, height=3, **SWEEP) == 80
    assert pe.count(100, height=1, **SWEEP) == 1
    kings = {"family": "polyking", "width": 50, "height": 4, **SWEEP}
    assert pe.tally(199, "fixed", by="is_tree", **kings) == {False: 200}
    with pytest.raises(ValueError, match="to 239"):
        pe.count(240, width=80, height=3, **SWEEP)
    with pytest.raises(ValueError, match="to 100"):
        pe.count(101, height=3, **SWEEP)


@pytest.mark.parametrize("half", [*range(2, 11), 15, slow(11), slow(12), slow(13), slow(14)])
def test_a_perimeter(half):
    most, perimeter = half * half // 4, 2 * half
    assert of_any_order(most, perimeter=perimeter) == OEIS["A057730"][half]
    assert of_any_order(most, "fixed", perimeter=perimeter) == OEIS["A391197"][half]
    assert of_any_order(most, perimeter=perimeter, holes=0) == OEIS["A266549"][half]


@pytest.mark.parametrize("sites", range(4, 16))
def test_a_site_perimeter(sites):
    assert of_any_order(sites * sites // 8, site_perimeter=sites) == OEIS["A366443"][sites]


@pytest.mark.parametrize("family", ["polyomino", "checkered-polyomino"])
def test_only_convex_shapes(family):
    for order in BOXED[family] - 1, BOXED[family]:
        assert_as_listed(family, order, "free", ("symmetry_order", "height"), is_convex=[True])


@pytest.mark.parametrize("name", ["perimeter", "site_perimeter", "width"])
def test_an_open_range_limits_nothing(name):
    options = {"family": "polyking", name: range(10**30), **SWEEP}
    assert pe.count(7, **options) == OEIS["A030222"][7]
