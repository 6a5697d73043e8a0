"""Searches that count the gaps in a box, against whole searches and against choosing the gaps."""

import contextlib
import itertools
from collections import Counter

import numpy as np
import pytest

import polyenum as pe
from polyenum._lattices import FAMILIES, SQUARE
from polyenum._properties.table import read_filters
from polyenum._running import new_control
from polyenum._running.kinds import name_of
from polyenum._trees.shapes import ROOT, ShapeTree, TightTree

import published
from support import slow

ORDERS = {"polyomino": 10, "polyking": 7, "polycube": 7, "polystick": 7, "polykingstick": 5}
KINDS = [(family, kind) for family in ORDERS for kind in FAMILIES[family].kinds]


def tight_catalog(family, order, kind, filters):
    """Whether or not it pays."""
    lattice = FAMILIES[family]
    search = TightTree(lattice, order, kind, read_filters(lattice, filters))
    return pe.Catalog._trusted(lattice, kind, search.records(ROOT, new_control()))


@pytest.mark.parametrize("more", [0, slow(2)])
@pytest.mark.parametrize(("family", "kind"), KINDS)
def test_nothing_is_lost_and_the_order_is_kept(family, kind, more):
    order = ORDERS[family] + more
    whole = pe.catalog(order, kind, family=family)
    sides = [name for name in ("width", "height", "depth") if hasattr(whole, name)]
    columns = {
        name: getattr(whole, name)
        for name in [*sides, "perimeter", "is_convex"]
        if hasattr(whole, name)
    }
    found = set(zip(*(columns[name].tolist() for name in sides), strict=True))
    searches = [dict(zip(sides, box, strict=True)) for box in found]
    searches.append(dict.fromkeys(sides, range(5)))
    if "perimeter" in columns:
        searches += [{"perimeter": each} for each in range(columns["perimeter"].min(), 20, 2)]
        searches += [{"is_convex": True}] * ("is_convex" in columns)
    for filters in searches:
        kept = whole[np.all([np.isin(columns[k], v) for k, v in filters.items()], axis=0)]
        assert tight_catalog(family, order, kind, filters) == kept, filters
        assert pe.catalog(order, kind, family=family, **filters) == kept, filters


@pytest.mark.parametrize("kind", ["free", "oriented-diagonal", "fixed"])
def test_short_perimeters(kind):
    order = 13 if kind == "fixed" else 14
    whole = pe.catalog(order, kind)
    for perimeter in (16, 18):
        assert pe.catalog(order, kind, perimeter=perimeter) == whole[whole.perimeter == perimeter]


@pytest.mark.parametrize("order", [15, slow(18)])
def test_published_convex_shapes(order):
    assert len(pe.catalog(order, "fixed", is_convex=True)) == published.OEIS["A067675"][order]


def full_box(family, sides):
    if "stick" not in family:
        return list(itertools.product(*map(range, sides)))
    points = itertools.product(*(range(side + 1) for side in sides))
    steps = [(0, 1), (1, 0)] + [(1, 1)] * (family == "polykingstick")
    pairs = itertools.combinations(points, 2)
    return [(a, b) for a, b in pairs if (abs(a[0] - b[0]), abs(a[1] - b[1])) in steps]


@pytest.mark.parametrize(
    ("family", "sides", "gaps"),
    [
        ("polyomino", (6, 6), 1),
        ("polyomino", (32, 2), 1),
        ("polyomino", (8, 8), 0),
        ("polyking", (6, 5), 1),
        ("polycube", (3, 3, 3), 2),
        ("polycube", (4, 4, 4), 0),
        ("polystick", (4, 3), 1),
        ("polykingstick", (2, 2), 2),
        slow("polycube", (4, 4, 4), 1),
        slow("polyking", (6, 5), 2),
        slow("polystick", (4, 3), 3),
        slow("polyomino", (6, 6), 3),
        slow("polykingstick", (3, 3), 3),
    ],
)
def test_boxes_past_the_usual_limit(family, sides, gaps):
    cells = full_box(family, sides)
    order, fixed = len(cells) - gaps, set()
    assert order > FAMILIES[family].most_order
    for chosen in itertools.combinations(cells, order):
        with contextlib.suppress(pe.ShapeError):
            fixed.add(pe.Polyform(chosen, family=family))
    exact = dict(zip(("width", "height", "depth"), sides, strict=False))
    ranges = {name: range(side + 1) for name, side in exact.items()}
    for kind in FAMILIES[family].kinds:
        shapes = pe.catalog(order, kind, family=family, **exact)
        assert Counter(shapes) == Counter({shape.canonical(kind) for shape in fixed})
        assert pe.catalog(order, kind, family=family, **ranges) == shapes
        found = pe.tally(order, kind, family=family, by="site_perimeter", **ranges)
        assert found == Counter(len(shape.neighbors()) for shape in shapes)
        assert pe.count(order, kind, family=family, **exact) == len(shapes)


def test_other_filters_and_keys_in_a_small_box():
    shapes = pe.catalog(33, width=6)
    assert pe.tally(33, width=6, by="is_cube_net") == {False: len(shapes)}
    for name, value in [("holes", 2), ("is_convex", True), ("symmetry", "diagonal-mirror")]:
        kept = shapes[getattr(shapes, name) == value]
        assert pe.catalog(33, width=6, **{name: value}) == kept
        assert pe.count(33, width=6, **{name: value}) == len(kept) > 0


@pytest.mark.parametrize(
    ("order", "kind", "filters", "limit"),
    [
        (65, "free", {"width": 4}, 64),
        (21, "fixed", {"width": 4}, 20),
        (21, "free", {"width": 5, "height": 4, "depth": 4}, 20),
        (21, "free", {"width": 33, "height": 1}, 20),
    ],
)
def test_the_limit_depends_on_the_box(order, kind, filters, limit):
    for function in pe.count, pe.generate:
        with pytest.raises(ValueError, match=f"order must be from 1 to {limit},"):
            function(order, kind, family="polycube", **filters)


def test_its_shares_add_up_and_are_never_taken_for_those_of_a_plain_search(monkeypatch):
    monkeypatch.setattr("polyenum._trees.shapes.SHARE", 1000)
    tight = ShapeTree.of(SQUARE, 14, pe.Kind.FREE, read_filters(SQUARE, {"width": 4}))
    plain = ShapeTree(tight.lattice, tight.order, tight.kind, tight.filters)
    tasks = tight.tallying(()), plain.tallying(())
    assert min(map(len, tasks)) > 1
    totals = [sum(row[0] for task in each for row in task(new_control())) for each in tasks]
    assert totals[0] == totals[1] > 0
    assert name_of(tasks[0][0]).split()[0] != name_of(tasks[1][0]).split()[0]
