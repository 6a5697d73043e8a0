"""`auto` takes the method whose estimated cost is least."""

import pytest

import polyenum as pe
from polyenum._counting import methods
from polyenum._counting.burnside import CountQuery
from polyenum._lattices import FAMILIES, NAMED, ONLY_COUNTED, counted_lattice
from polyenum._properties.table import read_filters
from polyenum._running import Runner
from polyenum._trees.shapes import ShapeTree

from published_tilings import TILINGS

SWEEP, SUBLATTICE, GROWING, VISITING = methods.TABLE


def chosen(order, family="polyomino", **filters):
    lattice = counted_lattice(family)
    query = CountQuery(lattice, pe.Kind.FREE, read_filters(lattice, filters), ())
    orders = order if isinstance(order, range) else range(order, order + 1)
    return methods.choose(query, "auto", orders)


@pytest.mark.parametrize(
    ("order", "options", "method"),
    [
        (30, {}, SWEEP),
        (24, {"holes": 0}, SWEEP),
        (24, {"width": 6, "height": 6}, SWEEP),
        (range(1, 37), {"width": 6, "height": 6}, SWEEP),
        (30, {"symmetry": "half-turn"}, SWEEP),
        (9, {"holes": 0}, VISITING),
        (26, {"family": "polycube", "width": 3}, VISITING),
        (13, {"family": "polystick", "is_tree": True}, SUBLATTICE),
        (17, {"family": "polycube"}, SUBLATTICE),
        (17, {"family": "polycube", "is_chiral": False}, SUBLATTICE),
        (14, {"family": "4d-polycube"}, SUBLATTICE),
        (12, {"family": "polyhex"}, GROWING),
    ],
    ids=lambda value: getattr(value, "name", str(value)),
)
def test_where_one_method_is_many_times_as_fast(order, options, method):
    assert chosen(order, **options) is method


@pytest.mark.parametrize("family", sorted({name for name, _ in TILINGS} - {"polyknight", "fcc"}))
def test_a_tiling_is_swept_once_that_pays(family):
    assert chosen(6, family) is not SWEEP
    assert chosen(max(TILINGS[family, "free"]), family) in (SWEEP, SUBLATTICE)


@pytest.mark.parametrize("family", [*FAMILIES, *ONLY_COUNTED, *list(NAMED)[:2]])
def test_every_method_has_a_cost_at_its_limits(family):
    lattice = counted_lattice(family)
    query = CountQuery(lattice, pe.Kind.FIXED, (), ())
    for method in methods.TABLE[:-1]:
        if method.serves(query):
            low, high = (
                method.cost(query, range(1, n + 1), 1) for n in (1, method.most_order(query))
            )
            assert 0 <= low < high


@pytest.mark.parametrize("filters", [{"is_tree": True}, {"perimeter": 22}], ids=str)
def test_a_glide_has_a_cost_though_it_has_no_tree(filters):
    assert chosen(18, "cairo", **filters) is SWEEP


def test_no_tree_is_sampled_if_another_method_costs_less_than_that(monkeypatch):
    monkeypatch.delattr(ShapeTree, "cost")
    assert chosen(range(1, 21)) is not VISITING


def test_a_tree_that_no_search_can_take_is_passed_over():
    far = pe.Family.from_steps([(8, 1, 0), (0, 8, 1), (1, 0, 8)])
    assert chosen(16, far) is SUBLATTICE


@pytest.mark.parametrize(
    ("family", "order", "filters", "sides"),
    [
        ("polycube", 14, {"width": 3}, (3, 3, 3)),
        ("polycube", 14, {"width": 13}, (13, 2, 1)),
        ("polyomino", 12, {"perimeter": 18}, (7, 4)),
    ],
)
def test_a_search_keeps_to_the_sides_that_the_filters_imply(family, order, filters, sides):
    lattice = FAMILIES[family]
    assert (
        ShapeTree.of(lattice, order, pe.Kind.FREE, read_filters(lattice, filters))._sides == sides
    )


@pytest.mark.parametrize("name", ["perimeter", "site_perimeter"])
@pytest.mark.parametrize(
    ("family", "order"),
    [("polyomino", 9), ("polyking", 6), ("polyiamond", 9), ("polycube", 6), ("cairo", 7)],
)
def test_growing_within_a_perimeter_loses_no_shape(family, order, name):
    lattice, orders = counted_lattice(family), range(1, order + 1)
    whole = pe.tally(orders, family=family, by=("order", name, "holes"), method="redelmeier")
    for most in sorted({value for _, value, _ in whole})[2::3]:
        filters = read_filters(lattice, {name: range(most + 1)})
        query = CountQuery(lattice, pe.Kind.FREE, filters, (name, "holes"))
        assert GROWING.serves(query)
        tallies = GROWING.run(query, orders, Runner(1))
        found = {(n, *key): count for n in orders for key, count in (+tallies[n]).items()}
        assert found == {key: count for key, count in whole.items() if key[1] <= most}
