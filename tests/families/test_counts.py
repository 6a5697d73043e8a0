"""Counts, listings and properties of every family, against published counts and the oracle."""

import dataclasses
from collections import Counter

import pytest

import polyenum as pe
from polyenum._lattices import FAMILIES, SQUARE, Lattice
from polyenum._properties.table import PROPERTIES, properties_of

import family_oracle as oracle
import published
from support import slow

# The orders for the oracle, for quick checks and for slow ones.
ORDERS = {
    "polyking": (5, 7, 11),
    "polyhex": (6, 9, 14),
    "polyiamond": (8, 13, 21),
    "polycube": (5, 8, 12),
    "polystick": (5, 8, 13),
    "triangular-polystick": (4, 6, 10),
    "hexagonal-polystick": (7, 11, 18),
    "polykingstick": (3, 5, 8),
}
KINDS = [(family, kind) for family in ORDERS for kind in oracle.kinds(family)]


@pytest.mark.parametrize("level", [1, slow(2)])
@pytest.mark.parametrize(("family", "kind"), published.FAMILIES)
def test_published_counts(family, kind, level):
    expected = published.FAMILIES[family, kind]
    order = min(ORDERS[family][level], max(expected))
    assert pe.counts(order, kind, family=family) == published.up_to(expected, order)
    assert pe.count(order, kind, family=family) == expected[order]


@pytest.mark.parametrize("more", [0, slow(2)])
@pytest.mark.parametrize(("family", "kind"), KINDS)
def test_listings_match_counts(family, kind, more):
    order = ORDERS[family][1] + more
    shapes = pe.catalog(order, kind, family=family)
    assert len(shapes) == pe.count(order, kind, family=family)
    for shape in shapes[:: len(shapes) // 10]:
        assert shape == shape.canonical(kind)


@pytest.mark.parametrize(("family", "kind"), KINDS)
def test_listings_match_the_oracle(family, kind):
    for order in {1, 2, 3, ORDERS[family][0]}:
        shapes = list(pe.generate(order, kind, family=family))
        found = sorted(oracle.key(family, shape.cells, kind) for shape in shapes)
        assert found == oracle.keys(family, order, kind)
        assert pe.count(order, kind, family=family) == len(shapes)
    assert [s for batch in pe.batches(order, kind, family=family, size=7) for s in batch] == shapes


@pytest.mark.parametrize("level", [0, slow(1)])
@pytest.mark.parametrize("kind", ["free", "one-sided", "fixed"])
@pytest.mark.parametrize("family", ORDERS)
def test_properties_match_the_oracle(family, kind, level):
    order = ORDERS[family][0] + level - (kind != "free")
    shapes = pe.catalog(order, kind, family=family)
    rows = [oracle.properties(family, shape.cells) for shape in shapes]
    assert set(rows[0]) == set(properties_of(FAMILIES[family]))
    for name in rows[0]:
        values = [row[name] for row in rows]
        assert [getattr(shape, name) for shape in shapes] == values, name
        assert getattr(shapes, name).tolist() == values, name
        assert pe.tally(order, kind, family=family, by=name) == Counter(values), name
        for value in {min(values), max(values)}:
            kept = shapes[[own == value for own in values]]
            assert pe.catalog(order, kind, family=family, **{name: value}) == kept, name
            assert pe.count(order, kind, family=family, **{name: value}) == len(kept), name


@pytest.mark.parametrize("family", ["polyhex", "polyiamond", "polyking"])
def test_holes_match_the_oracle(family):
    shapes = pe.catalog(ORDERS[family][1], family=family)
    for number in set(shapes.holes.tolist()):
        for shape in shapes[shapes.holes == number][:15]:
            assert oracle.properties(family, shape.cells)["holes"] == number
    assert shapes.holes.max() > 0


@pytest.mark.parametrize(
    ("family", "kind"), [row for row in KINDS if row[0] in oracle.SQUARE_BASED]
)
def test_symmetry_classes_match_listings(family, kind):
    order = {"polyking": 6, "polystick": 8, "polykingstick": 4}[family]
    column = pe.catalog(order, kind, family=family).symmetry
    assert pe.tally(order, kind, family=family, by="symmetry") == Counter(column.tolist())


@pytest.mark.parametrize(
    ("family", "sequence", "order"),
    [
        ("polystick", "A037245", 11),
        ("triangular-polystick", "A151541", 7),
        slow("polystick", "A037245", 17),
        slow("triangular-polystick", "A151541", 11),
    ],
)
def test_published_snakes(family, sequence, order):
    expected = published.up_to(published.OEIS[sequence], order)
    assert pe.counts(order, family=family, is_snake=True) == expected


@pytest.mark.parametrize(("family", "kind"), KINDS)
def test_pruning_loses_nothing(family, kind):
    order = ORDERS[family][0] + 1
    shapes = pe.catalog(order, kind, family=family)
    searches = [{"is_snake": True}, {"is_tree": True}]
    if hasattr(shapes, "width"):
        searches += [{"width": 3, "height": 2}, {"width": 2}, {"height": 1, "is_tree": True}]
    if family == "polycube":
        searches += [{"depth": 1}, {"depth": 2, "height": 2}]
    for filters in searches:
        kept = shapes
        for name, value in filters.items():
            kept = kept[getattr(kept, name) == value]
        assert pe.catalog(order, kind, family=family, **filters) == kept, filters


def test_kingsticks_of_order_three():
    shapes = pe.catalog(3, family="polykingstick")
    columns = shapes.is_proper, shapes.is_snake, shapes.is_self_crossing
    assert [len(shapes), *(column.sum() for column in columns)] == [41, 31, 30, 1]


@pytest.fixture(scope="module")
def twin():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(FAMILIES, "twin", dataclasses.replace(SQUARE, family="twin"))
        yield "twin"


@pytest.mark.parametrize("order", [8, slow(11)])
@pytest.mark.parametrize("kind", pe.Kind)
def test_the_general_kernel_agrees_with_the_tuned_one(twin, kind, order):
    assert pe.counts(order + 4, kind, family=twin) == pe.counts(order + 4, kind)
    tables = []
    for family in (twin, "polyomino"):
        shapes = pe.catalog(order, kind, family=family)
        columns = [getattr(shapes, name).tolist() for name in PROPERTIES if name in _shared()]
        tables.append(sorted(zip((shape.cells for shape in shapes), *columns, strict=True)))
    assert tables[0] == tables[1]


def _shared():
    return set(properties_of(SQUARE)) - {"is_cube_net"}


def test_one_description_makes_a_family(monkeypatch):
    # The rhombi's short diagonals are the honeycomb's edges, so the two families have equal counts.
    rhombi = Lattice(
        family="polyrhomb",
        tiles=(
            ((0, 0), (1, 0), (1, 1), (0, 1)),
            ((0, 0), (0, 1), (-1, 2), (-1, 1)),
            ((0, 0), (-1, 1), (-2, 1), (-1, 0)),
        ),
        contact=2,
        periods=((1, 1), (-1, 2)),
        generators=(oracle.SIXTH, oracle.SWAP),
        axes=((1.0, 0.0), (0.5, 3**0.5 / 2)),
        most_order=30,
    )
    monkeypatch.setitem(FAMILIES, "polyrhomb", rhombi)
    for kind in ("free", "fixed"):
        expected = published.FAMILIES["hexagonal-polystick", kind]
        assert pe.counts(9, kind, family="polyrhomb") == published.up_to(expected, 9)
        assert len(pe.catalog(8, kind, family="polyrhomb")) == expected[8]
    assert pe.tally(3, family="polyrhomb", by="perimeter") == {6: 1, 8: 2}
