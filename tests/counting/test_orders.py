"""Questions about a range of orders, or about every order that the filters allow."""

import itertools
from collections import Counter

import pytest

import polyenum as pe
from polyenum._lattices import counted_lattice
from polyenum._properties.feasibility import SIDES, last_order
from polyenum._properties.table import properties_of, read_filters

import published

CORNERS = [(0, 0), (1, 0), (1, 1), (0, 1)]
LONG_BRICKS = pe.Family.from_tiles([[(9 * x, y) for x, y in CORNERS]], [(9, 0), (4, 1)])
SQUARE_STEPS = pe.Family.from_steps([(1, 0), (0, 1)])
SEARCHED = {
    "polyomino": 12,
    "polyking": 8,
    "checkered-polyomino": 9,
    "polyhex": 9,
    "polyiamond": 14,
    "polycube": 8,
    "polystick": 8,
    "triangular-polystick": 6,
    "hexagonal-polystick": 12,
    "polykingstick": 5,
    "polykite": 10,
    "cairo": 8,
    "truncated-square": 6,
    "kisrhombille": 12,
    "polyknight": 5,
    "4d-polycube": 5,
    LONG_BRICKS: 7,
    SQUARE_STEPS: 9,
}


def last(family, kind="free", **filters):
    lattice = counted_lattice(family)
    return last_order(lattice, lattice.kind(kind), read_filters(lattice, filters))


@pytest.mark.parametrize("family", SEARCHED, ids=lambda family: str(family)[:20])
def test_no_shape_lies_past_the_bound(family):
    has, orders = properties_of(counted_lattice(family)), range(1, SEARCHED[family] + 1)
    for kind, names in itertools.product(
        ["free", "fixed"], [SIDES, ["perimeter"], ["site_perimeter"]]
    ):
        if names := [name for name in names if name in has]:
            found = pe.tally(orders, kind, family=family, by=["order", *names], method="redelmeier")
            assert {order for order, *_ in found} == set(orders)
            for order, *values in found:
                assert order <= last(family, kind, **dict(zip(names, values, strict=True)))


@pytest.mark.parametrize("side", range(1, 12))
def test_the_bounds_are_those_of_the_roundest_shapes(side):
    hexagon, diamond = 3 * side * (side - 1) + 1, side**2 + (side - 1) ** 2
    assert last("polyomino", perimeter=4 * side) == last("polyomino", width=side) == side**2
    assert last("polyking", site_perimeter=4 * side + 4) == side**2
    assert last("polyomino", site_perimeter=4 * side) == diamond
    assert last("polyhex", perimeter=12 * side - 6) == hexagon
    assert last("polyhex", site_perimeter=6 * side) == hexagon
    assert last("polyiamond", perimeter=6 * side) == 6 * side**2
    assert last("polycube", perimeter=6 * side**2) == side**3
    assert last("polystick", site_perimeter=4 * side + 4) == 2 * side * (side + 1)
    assert side > 7 or last("4d-polycube", perimeter=8 * side**3) == side**4


def test_published_boxes():
    found = pe.tally(None, by=("width", "height"), width=range(6))
    assert {n: found[n, n] for n in range(1, 6)} == published.up_to(published.OEIS["A268311"], 5)


@pytest.mark.parametrize(("kind", "entry"), [("free", "A057730"), ("fixed", "A391197")])
def test_published_perimeters(kind, entry):
    found = pe.tally(None, kind, by="perimeter", perimeter=range(19))
    assert found == {2 * n: published.OEIS[entry][n] for n in range(2, 10)}


def test_published_site_perimeters():
    found = pe.tally(None, by="site_perimeter", site_perimeter=range(15))
    assert {n: found[n] for n in range(1, 15)} == published.up_to(published.OEIS["A366443"], 14)


@pytest.mark.parametrize(
    ("family", "kind", "filters"),
    [
        ("polyomino", "free", {"width": 3}),
        ("polyomino", "parallel", {"width": range(3), "height": 4}),
        ("polyomino", "fixed", {"site_perimeter": range(11)}),
        ("polyomino", "free", {"perimeter": 12, "is_chiral": False}),
        ("polyomino", "free", {"is_cube_net": True}),
        ("polyomino", "free", {"width": []}),
        ("checkered-polyomino", "free", {"width": 3}),
        ("polyhex", "one-sided", {"perimeter": 18}),
        ("polyiamond", "free", {"perimeter": 7}),
        ("polycube", "free", {"width": 2}),
        ("polystick", "free", {"width": 2, "height": 1}),
        ("polykite", "free", {"perimeter": 6}),
    ],
    ids=str,
)
def test_every_order_against_the_unfiltered_shapes(family, kind, filters):
    def passes(shape):
        pairs = ((getattr(shape, name), wanted) for name, wanted in filters.items())
        return all(v in w if isinstance(w, range | list) else v == w for v, w in pairs)

    beyond = max(last(family, kind, **filters) + 1, 5)
    whole = (pe.catalog(n, kind, family=family) for n in range(1, min(beyond, 9) + 1))
    wanted = list(filter(passes, itertools.chain.from_iterable(whole)))
    asked = {"family": family, **filters}
    assert Counter(pe.generate(None, kind, **asked)) == Counter(wanted)
    assert list(pe.catalog(None, kind, **asked)) == list(pe.generate(None, kind, **asked))
    assert pe.count(None, kind, **asked) == len(wanted)
    sizes = Counter(map(len, wanted))
    assert pe.tally(None, kind, by="order", **asked) == sizes
    assert +Counter(pe.counts(None, kind, **asked)) == sizes


@pytest.mark.parametrize("method", ["redelmeier", "sublattice", "transfer-matrix"])
@pytest.mark.parametrize("orders", [range(1, 10), range(4, 11, 3), range(9, 5, -2), range(0)])
def test_a_range_gives_what_its_orders_do(method, orders):
    each = {n: pe.tally(n, by="perimeter") for n in sorted(orders)}
    triangle = pe.tally(orders, by=("perimeter", "order"), method=method)
    assert list(triangle.items()) == sorted(((p, n), c) for n in each for p, c in each[n].items())
    assert pe.tally(orders, by="perimeter", method=method) == sum(each.values(), Counter())
    counts = pe.counts(orders, method=method)
    assert list(counts.items()) == [(n, tally.total()) for n, tally in each.items()]
    assert pe.count(orders, method=method) == triangle.total()
    mirrored = pe.symmetric_counts(10, "axis-mirror")
    found = pe.symmetric_counts(orders, "axis-mirror", method=method)
    assert found == {n: mirrored[n] for n in orders}


def test_symmetric_counts_of_a_perimeter():
    found = pe.symmetric_counts(None, "half-turn", perimeter=12)
    assert found == pe.symmetric_counts(9, "half-turn", perimeter=12)


@pytest.mark.parametrize("filters", [{}, {"symmetry_order": [4, 8]}])
def test_a_listing_of_several_orders_is_one_after_another(filters):
    orders = range(1, 18, 4) if filters else range(1, 9)
    shapes = [shape for n in orders for shape in pe.generate(n, **filters)]
    assert pe.catalog(orders, **filters) == pe.Catalog(shapes, "free")
    assert [s for batch in pe.batches(orders, size=7, **filters) for s in batch] == shapes


def test_a_short_perimeter_is_a_small_box():
    shapes = pe.catalog(31, perimeter=24)
    assert len(shapes) == pe.count(31, perimeter=24, method="transfer-matrix") == 65
    kings = {"family": "polyking", "perimeter": 22}
    assert len(pe.catalog(26, **kings)) == pe.count(26, method="transfer-matrix", **kings) > 0
    assert len(pe.catalog(64, perimeter=32)) == 1
    with pytest.raises(ValueError, match="from 1 to 30"):
        pe.catalog(64, perimeter=34)


@pytest.mark.parametrize("function", [pe.count, pe.counts, pe.generate, pe.catalog])
@pytest.mark.parametrize(
    ("order", "options", "message"),
    [
        (None, {}, "no known end"),
        (None, {"holes": 0, "height": 3}, "no known end"),
        (None, {"kind": "fixed", "width": 3}, "no known end"),
        (None, {"width": 10**6}, "which is the limit"),
        (None, {"perimeter": range(10**400)}, "which is the limit"),
        (None, {"perimeter": 10**400, "family": "cairo"}, "which is the limit"),
        (None, {"site_perimeter": 10**9, "family": "polystick"}, "which is the limit"),
        (range(5), {}, "not 0"),
        (range(1, 10**30), {}, "order must be from 1 to"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals(function, order, options, message):
    with pytest.raises(ValueError, match=message):
        function(order, **options)


def test_gaps_between_tiles_leave_the_site_perimeter_without_a_bound():
    tiles = [[(x + dx, y + dy) for x, y in CORNERS] for dx, dy in CORNERS[:3]]
    family = pe.Family.from_tiles(tiles, [(2, 0), (0, 2)])
    assert last(family, site_perimeter=5) is None
    assert pe.count(None, family=family, perimeter=6) == pe.count(2, family=family)


def test_a_checkpoint_serves_only_its_orders(tmp_path):
    asked = {"width": 3, "checkpoint": tmp_path / "checkpoint"}
    assert pe.count(None, **asked) == pe.count(None, **asked) == len(pe.catalog(None, width=3))
    for other in 9, range(1, 10):
        with pytest.raises(ValueError, match="another job"):
            pe.count(other, **asked)
