"""Listings that grow orbits give just what the search of all shapes gives."""

import itertools

import numpy as np
import pytest

import polyenum as pe
from polyenum._lattices import FAMILIES, SQUARE
from polyenum._listing import symmetric
from polyenum._packing.records import split
from polyenum._properties.table import read_filters
from polyenum._trees import orbits
from polyenum._trees import shapes as search

import oracle
import published
from support import cells_of, quick_kinds

ORDERS = {
    "polyomino": 9,
    "polyking": 6,
    "polyhex": 7,
    "polyiamond": 12,
    "polycube": 6,
    "polystick": 6,
    "triangular-polystick": 6,
    "hexagonal-polystick": 9,
    "polykingstick": 4,
}


@pytest.fixture(autouse=True)
def _grow_at_every_order(monkeypatch):
    monkeypatch.setattr(symmetric, "SHORT", 0)
    monkeypatch.setattr(search.TightTree, "is_short", lambda _: False)


def assert_as_the_whole_search(whole, order, kind, family, **filters):
    kept = np.ones(len(whole), bool)
    for name, values in filters.items():
        kept &= np.isin(getattr(whole, name), values)
    found = pe.catalog(order, kind, family=family, workers=1, **filters)
    assert sorted(split(found._records)) == sorted(split(whole[kept]._records)), (kind, filters)


def check_every_class(family, order, kinds):
    for kind in kinds:
        whole = pe.catalog(order, kind, family=family)
        sizes = [size for size in np.unique(whole.symmetry_order).tolist() if size > 1]
        questions = [{"is_chiral": False}, *({"symmetry_order": n} for n in [sizes, *sizes])]
        questions += [{"symmetry": name} for name in list(FAMILIES[family].symmetry_classes)[1:]]
        for filters in questions:
            assert_as_the_whole_search(whole, order, kind, family, **filters)


@pytest.mark.parametrize("family", ORDERS)
def test_every_kind_and_class(family):
    # Cubes have many groups to set up, so their other kinds are left to the slow test.
    kinds = ["one-sided"] if family == "polycube" else quick_kinds(FAMILIES[family])
    check_every_class(family, ORDERS[family], kinds)


@pytest.mark.slow
@pytest.mark.parametrize("more", [-1, 1, 2])
@pytest.mark.parametrize("family", ORDERS)
def test_every_kind_and_class_at_other_orders(family, more):
    check_every_class(family, ORDERS[family] + more, FAMILIES[family].kinds)


@pytest.mark.parametrize("family", ["polyomino", "polyiamond", "hexagonal-polystick"])
def test_the_least_orders(family):
    for order, kind in itertools.product((1, 2), ("free", "fixed")):
        whole = pe.catalog(order, kind, family=family)
        assert_as_the_whole_search(whole, order, kind, family, is_chiral=False)


@pytest.mark.parametrize("kind", ["free", "one-sided", "fixed"])
@pytest.mark.parametrize(
    ("family", "filters"),
    [
        ("polyomino", {"holes": 1}),
        ("polyomino", {"height": 3, "is_tree": True}),
        ("polyomino", {"is_convex": True}),
        ("polyomino", {"perimeter": [12, 14]}),
        ("polyking", {"width": [2, 3], "is_traversable": False}),
        ("polyhex", {"is_snake": True}),
        ("polyiamond", {"is_tree": False}),
        ("polycube", {"depth": 2, "is_snake": False}),
        ("polystick", {"is_tree": True, "width": [0, 2]}),
        ("polykingstick", {"is_self_crossing": True}),
    ],
    ids=str,
)
def test_further_filters(family, filters, kind):
    whole = pe.catalog(ORDERS[family], kind, family=family)
    assert_as_the_whole_search(whole, ORDERS[family], kind, family, is_chiral=False, **filters)


def test_against_the_oracle():
    found = cells_of(pe.generate(8, symmetry_order=[2, 4]))
    wanted = oracle.select(8, "free", symmetry_order=[2, 4])
    assert sorted(map(sorted, found)) == sorted(map(sorted, wanted))


def test_only_symmetric_questions_grow_orbits(monkeypatch):
    monkeypatch.undo()

    def grows(**filters):
        (chosen,) = symmetric.choose_trees(14, SQUARE, pe.Kind.FREE, read_filters(SQUARE, filters))
        return isinstance(chosen, symmetric.SymmetricListing)

    assert grows(is_chiral=False)
    assert grows(symmetry="half-turn", holes=0)
    assert not grows(symmetry=["none", "full"])
    assert not grows(is_chiral=True)
    assert not grows(holes=0)


@pytest.mark.parametrize(("name", "order"), [("half-turn", 18), ("quarter-turn", 36), ("full", 40)])
def test_published_classes(name, order):
    found = pe.catalog(order, symmetry=name)
    assert len(set(found)) == len(found) == published.CLASSES[name][order]
    assert all(shape.cells == shape.canonical().cells for shape in found[::50])


def test_more_symmetry_reaches_higher_orders():
    crosses = pe.catalog(
        73, "fixed", family="polyking", symmetry="full", perimeter=4 * 73, is_tree=True
    )
    assert max(crosses.width) == 37
    with pytest.raises(ValueError, match="60"):
        pe.generate(61, symmetry="quarter-turn")
    with pytest.raises(ValueError, match="30"):
        pe.generate(31, is_chiral=False)


def test_the_order_is_the_same_for_any_workers(monkeypatch):
    whole = pe.catalog(11, "fixed")
    monkeypatch.setattr(orbits, "SHARE", 300)
    monkeypatch.setattr(orbits, "BATCH", 500)
    wanted = list(pe.generate(11, "fixed", symmetry_order=range(2, 9), workers=2))
    assert sorted(wanted) == sorted(whole[whole.symmetry_order > 1])
    parts = pe.batches(11, "fixed", size=100, symmetry_order=range(2, 9), workers=1)
    assert [shape for part in parts for shape in part] == wanted


def test_a_catalog_that_cannot_fit_is_refused(monkeypatch):
    monkeypatch.setattr("polyenum._running.memory.available_memory", lambda: 10**7)
    with pytest.raises(MemoryError, match="a catalog of about"):
        pe.catalog(28, symmetry="half-turn")
