"""What is ruled out without a search has no shape."""

import itertools

import pytest

import polyenum as pe
from polyenum._lattices import FAMILIES, CellType
from polyenum._properties.feasibility import SIDES, boxes, can_pass
from polyenum._properties.table import PROPERTIES, properties_of, read_filters

from support import Counting, slow

# A quick order and a slow one.
ORDERS = {
    "polyomino": (9, 12),
    "polyking": (6, 8),
    "checkered-polyomino": (8, 11),
    "polyhex": (8, 10),
    "polyiamond": (13, 16),
    "polycube": (5, 9),
    "polystick": (7, 10),
    "triangular-polystick": (6, 8),
    "hexagonal-polystick": (11, 15),
    "polykingstick": (4, 6),
}
CASES = [
    case for name, (quick, long) in ORDERS.items() for case in ((name, quick), slow(name, long))
]


def rows_of(order, kind, family):
    """The distinct rows of properties. With no filter, nothing is ruled out on the way."""
    names = properties_of(FAMILIES[family])
    found = pe.tally(order, kind, family=family, by=names, method="redelmeier")
    return [dict(zip(names, row, strict=True)) for row in found]


@pytest.mark.parametrize(("family", "last"), CASES)
def test_no_shape_is_ruled_out(family, last):
    """Every check only grows laxer as a filter widens, so the narrowest filters are the test."""
    lattice = FAMILIES[family]
    for order, kind in [*itertools.product(range(1, last + 1), ["free"]), (last - 1, "fixed")]:
        for row in rows_of(order, kind, family):
            asked = lattice, order, lattice.kind(kind), read_filters(lattice, row)
            assert can_pass(*asked), (order, row)
            if "width" in row:
                assert list(boxes(*asked)) == [tuple(row[name] for name in SIDES if name in row)]


@pytest.mark.parametrize(("family", "last"), CASES)
def test_the_bounds_on_perimeters_and_cycles_are_sharp(family, last):
    lattice = FAMILIES[family]
    names = {"perimeter", "site_perimeter", *["holes"] * (lattice.cell_type is CellType.STICK)}
    for order in range(1, last + 1):
        for name in names.intersection(properties_of(lattice)):
            found = pe.tally(order, family=family, by=name, method="redelmeier")
            allowed = PROPERTIES[name].values(lattice, order)
            assert max(found) == max(allowed), (order, name)
            assert min(found) == min(allowed) or family == "polycube", (order, name)


NOTHING = [
    ("polyomino", {"holes": []}),
    ("polyomino", {"height": range(0)}),
    ("polyomino", {"is_cube_net": True}),
    ("polyomino", {"width": 5, "height": range(6)}),
    ("polyomino", {"width": 16, "height": 16}),
    ("polyomino", {"width": 5, "height": 9}),
    ("polyomino", {"width": 31}),
    ("polyomino", {"perimeter": [20, 41, 64]}),
    ("polyomino", {"site_perimeter": [17, 63]}),
    ("polyomino", {"holes": range(10, 10**9)}),
    ("polyomino", {"holes": 1, "perimeter": 24}),
    ("polyomino", {"holes": 1, "height": 2}),
    ("polyomino", {"holes": 1, "is_convex": True}),
    ("polyomino", {"perimeter": 24, "width": 12}),
    ("polyomino", {"perimeter": 60, "is_tree": True}),
    ("polyomino", {"is_tree": True, "width": 6}),
    ("polyomino", {"is_snake": True, "is_tree": False}),
    ("polyomino", {"is_snake": True, "is_traversable": False}),
    ("polyomino", {"symmetry_order": 3}),
    ("polyomino", {"symmetry": "none", "is_chiral": False}),
    ("polyomino", {"symmetry": "diagonal-mirror", "width": 9, "height": 8}),
    ("polyking", {"is_tree": True, "holes": 1}),
    ("polyhex", {"symmetry_order": 5}),
    ("polyhex", {"symmetry_order": 4, "is_chiral": True}),
    ("polyhex", {"is_tree": True, "holes": 1}),
    ("polyiamond", {"perimeter": 31}),
    ("polycube", {"width": 2}),
    ("polycube", {"symmetry_order": 3, "is_chiral": False}),
    ("polycube", {"site_perimeter": 83}),
    ("polystick", {"holes": 10}),
    ("triangular-polystick", {"is_tree": False, "holes": 0}),
    ("hexagonal-polystick", {"holes": 9}),
    ("polykingstick", {"is_self_crossing": True, "is_proper": False}),
]


@pytest.mark.parametrize(("family", "filters"), NOTHING, ids=str)
def test_nothing_is_searched_at_the_highest_order(family, filters):
    lattice = FAMILIES[family]
    order, asked = lattice.most_order, {"family": family, **filters}
    assert not can_pass(lattice, order, pe.Kind.FREE, read_filters(lattice, filters))
    with Counting(1) as executor:
        assert pe.count(order, executor=executor, **asked) == 0
        assert pe.tally(order, by="is_tree", executor=executor, **asked) == {}
    assert executor.tasks == 0
    assert list(pe.generate(order, **asked)) == list(pe.batches(order, **asked)) == []
    assert len(pe.catalog(order, **asked)) == 0


def test_counts_stop_at_the_last_order_that_can_pass():
    assert pe.counts(30, is_cube_net=True) == dict.fromkeys(range(1, 31), 0) | {6: 11}
    found = pe.counts(30, "fixed", perimeter=10)
    assert found == dict.fromkeys(range(1, 31), 0) | {4: 18, 5: 8, 6: 2}
