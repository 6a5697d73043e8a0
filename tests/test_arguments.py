"""The six counting and listing functions check their arguments alike, when they are called."""

from functools import partial

import numpy as np
import pytest

import polyenum as pe

import oracle
import published

COUNTERS = {"count": pe.count, "counts": pe.counts, "tally": partial(pe.tally, by="width")}
LISTERS = {"generate": pe.generate, "batches": partial(pe.batches, size=9), "catalog": pe.catalog}
ALL = COUNTERS | LISTERS
every_function = pytest.mark.parametrize("function", ALL.values(), ids=ALL)


def test_the_enums_are_strings():
    assert list(pe.Kind) == list(oracle.KINDS)
    assert list(pe.Symmetry) == list(published.CLASSES)


@pytest.mark.parametrize("kind", ["one-sided", "ONE_SIDED", "One Sided", pe.Kind.ONE_SIDED])
def test_a_kind_has_many_spellings(kind):
    assert pe.count(5, kind) == len(pe.catalog(5, kind=kind)) == 18


def test_numpy_scalars_are_fine():
    assert pe.count(np.int64(7), workers=np.int8(2), holes=np.uint8(0)) == 107
    assert pe.count(np.uint8(5), is_snake=np.True_, symmetry=np.str_("half-turn")) == 1


@every_function
@pytest.mark.parametrize("order", [True, 5.0, "5", np.float64(5), np.True_, [5]])
def test_an_order_is_an_integer(function, order):
    with pytest.raises(TypeError, match="order"):
        function(order)


@every_function
@pytest.mark.parametrize("order", [0, -1, 1000, 2**32 + 5, 10**30])
def test_an_order_out_of_range(function, order):
    with pytest.raises(ValueError, match="order"):
        function(order)


@every_function
def test_the_limit_for_listing_and_filtering_is_stated(function):
    with pytest.raises(ValueError, match="30"):
        function(31, is_traversable=True)


@pytest.mark.parametrize("function", [pe.count, pe.counts, partial(pe.tally, by="symmetry")])
@pytest.mark.parametrize(
    ("method", "limit"), [("redelmeier", 32), ("transfer-matrix", 76), ("auto", 76)]
)
def test_the_limit_of_each_method_is_stated(function, method, limit):
    with pytest.raises(ValueError, match=str(limit)):
        function(limit + 1, method=method)


@every_function
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "loose"}, "one-sided"),
        ({"family": "polywog"}, "polyomino"),
        ({"symmetry": "round"}, "half-turn"),
        ({"symmetry": ["full", "round"]}, "half-turn"),
        ({"workers": 0}, "workers"),
        ({"workers": -1}, "workers"),
    ],
)
def test_a_wrong_value_names_the_valid_ones(function, options, message):
    with pytest.raises(ValueError, match=message):
        function(5, **options)


@every_function
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("kind", 3),
        ("kind", None),
        ("workers", 1.5),
        ("workers", True),
        ("progress", "no"),
        ("colour", 1),
        ("holes", "1"),
        ("holes", 0.5),
        ("holes", True),
        ("holes", [0, "1"]),
        ("is_snake", "no"),
        ("symmetry", 2),
    ],
)
def test_a_wrong_type_or_unknown_filter_is_named(function, name, value):
    with pytest.raises(TypeError, match=name):
        function(5, **{name: value})


@pytest.mark.parametrize("function", COUNTERS.values(), ids=COUNTERS)
def test_an_unknown_method(function):
    with pytest.raises(ValueError, match="redelmeier"):
        function(5, method="guess")


@pytest.mark.parametrize("by", ["colour", ("width", "colour"), ()])
def test_an_unknown_key_for_tally(by):
    with pytest.raises(ValueError, match="perimeter" if by else "by"):
        pe.tally(5, by=by)


@pytest.mark.parametrize("by", [5, None, ("width", 5)])
def test_keys_for_tally_are_strings(by):
    with pytest.raises(TypeError):
        pe.tally(5, by=by)


@pytest.mark.parametrize(
    ("size", "error"), [(0, ValueError), (-1, ValueError), (1.0, TypeError), (True, TypeError)]
)
def test_a_bad_batch_size(size, error):
    with pytest.raises(error, match="size"):
        pe.batches(5, size=size)


@pytest.mark.parametrize("order", [24, 30])
def test_a_catalog_that_cannot_fit_points_to_batches(order):
    with pytest.raises(MemoryError, match="batches"):
        pe.catalog(order)


def test_a_batch_that_cannot_fit_is_refused():
    with pytest.raises(MemoryError, match="size"):
        pe.batches(30, size=10**15)
