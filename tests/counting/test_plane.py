"""The sweep's general automaton, against Redelmeier's method and published counts."""

import itertools
import multiprocessing
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._counting import burnside, transfer
from polyenum._counting.plan import Statistics
from polyenum._counting.plane.plans import forms, widest
from polyenum._counting.plane.statistics import carried
from polyenum._counting.plane.strip import PlaneStrip
from polyenum._lattices import FAMILIES
from polyenum._lattices.symmetry import conjugates, generated
from polyenum._properties.table import PROPERTIES, properties_of
from polyenum._running import Runner

from published import OEIS, up_to
from support import force_stages, quick_kinds, slow

SWEEP = {"method": "transfer-matrix", "workers": 1}
ORDERS = {
    "polyomino": 11,
    "polyking": 7,
    "checkered-polyomino": 8,
    "polyhex": 9,
    "polyiamond": 13,
    "polystick": 9,
    "triangular-polystick": 7,
    "hexagonal-polystick": 13,
    "polykingstick": 6,
}
every_family = pytest.mark.parametrize("family", ORDERS)


def swept(family):
    lattice = FAMILIES[family]
    return [name for name in properties_of(lattice) if transfer.serves(lattice, (name,))]


@cache
def visited(family, order, kind):
    """How many shapes have each combination of values. Listing shares no code with the sweep."""
    shapes, names = pe.catalog(order, kind, family=family), [*swept(family), "symmetry_order"]
    rows = Counter(zip(*(getattr(shapes, name).tolist() for name in names), strict=True))
    return [(dict(zip(names, row, strict=True)), count) for row, count in rows.items()]


def expected(family, order, kind, by, **filters):
    found = Counter()
    for values, count in visited(family, order, kind):
        if all(values[name] in passing for name, passing in filters.items()):
            found[tuple(values[name] for name in by)] += count
    return found


@every_family
def test_every_kind_agrees_with_redelmeier(family):
    for kind in FAMILIES[family].kinds:
        options = {"order": ORDERS[family] + 1, "kind": kind, "family": family}
        assert pe.counts(**options, **SWEEP) == pe.counts(**options, method="redelmeier")


@pytest.mark.parametrize(("family", "name"), [(f, name) for f in ORDERS for name in swept(f)])
def test_each_statistic_alone(family, name):
    order = ORDERS[family]
    found = pe.tally(order, by=[name], family=family, **SWEEP)
    assert found == expected(family, order, "free", [name])


@every_family
@pytest.mark.parametrize("less", [0, 1])
def test_all_statistics_together(family, less):
    order, by = ORDERS[family] - less, [*swept(family), "symmetry_order"]
    for kind in quick_kinds(FAMILIES[family]) if less else ["free"]:
        found = pe.tally(order, kind, by=by, family=family, **SWEEP)
        assert found == expected(family, order, kind, by)


@pytest.mark.slow
@every_family
def test_every_pair_of_statistics(family):
    order = ORDERS[family] + 2
    for by in itertools.combinations(swept(family), 2):
        found = pe.tally(order, by=by, family=family, **SWEEP)
        assert found == expected(family, order, "free", by)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(list(ORDERS)), st.data())
def test_filters_prune_no_shape_that_passes(family, data):
    order = ORDERS[family] - 1
    kind = data.draw(st.sampled_from(list(FAMILIES[family].kinds)))
    names = st.sampled_from(swept(family))
    shapes = st.sampled_from([values for values, _ in visited(family, order, kind)])
    filters = {
        name: {values[name] for values in data.draw(st.lists(shapes, min_size=1, max_size=2))}
        for name in data.draw(st.lists(names, min_size=1, max_size=3, unique=True))
    }
    by = [data.draw(names)]
    found = pe.tally(order, kind, by=by, family=family, **filters, **SWEEP)
    assert found == expected(family, order, kind, by, **filters)


@pytest.mark.parametrize(
    ("family", "order"), [("polyomino", 16), ("polyhex", 14), ("polyiamond", 22)]
)
@pytest.mark.parametrize("holes", [0, 1])
def test_a_limit_on_holes_prunes_no_shape(family, order, holes):
    """Holes may fall as components join, and a symmetric shape's fall two at a time."""
    tally = pe.tally(order, by="holes", family=family, **SWEEP)
    assert pe.count(order, family=family, holes=holes, **SWEEP) == tally[holes] > 0


PUBLISHED = [
    ("A000228", 18, "free", {"family": "polyhex"}),
    ("A000577", 24, "free", {"family": "polyiamond"}),
    ("A030222", 15, "free", {"family": "polyking"}),
    ("A019988", 18, "free", {"family": "polystick"}),
    ("A159867", 13, "free", {"family": "triangular-polystick"}),
    ("A197459", 24, "free", {"family": "hexagonal-polystick"}),
    ("A336281", 8, "free", {"family": "polykingstick"}),
    ("A000104", 20, "free", {"holes": 0}),
    ("A131482", 20, "free", {"is_tree": True}),
    ("A002013", 20, "free", {"is_snake": True}),
    ("A018190", 16, "free", {"family": "polyhex", "holes": 0}),
    ("A067675", 18, "fixed", {"is_convex": True}),
    slow("A000228", 24, "free", {"family": "polyhex"}),
    slow("A000104", 28, "free", {"holes": 0}),
]


@pytest.mark.parametrize(("name", "order", "kind", "options"), PUBLISHED)
def test_published_counts(name, order, kind, options):
    assert pe.counts(order, kind, **options, **SWEEP) == up_to(OEIS[name], order)


@pytest.mark.parametrize("family", ["polyhex", "hexagonal-polystick"])
def test_stages_and_little_memory_change_nothing(monkeypatch, family):
    options = {"order": ORDERS[family] + 3, "by": "holes", "family": family}
    whole = pe.tally(**options, **SWEEP)
    force_stages(monkeypatch)
    assert pe.tally(**options, method="transfer-matrix", workers=3, max_memory=4 * 10**6) == whole


def test_processes_build_the_same_automaton(monkeypatch):
    force_stages(monkeypatch, visits=5000)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        found = pe.count(13, family="polystick", method="transfer-matrix", executor=pool)
    assert found == OEIS["A019988"][13]


@every_family
@pytest.mark.parametrize("order", [1, 2, 3])
def test_the_lowest_orders(family, order):
    by = swept(family)
    assert pe.tally(order, by=by, family=family, **SWEEP) == expected(family, order, "free", by)


@pytest.mark.parametrize("symmetry", pe.Symmetry)
def test_symmetric_counts_of_other_families_with_a_filter(symmetry):
    options = {"family": "polystick", "holes": 1}
    found = pe.symmetric_counts(10, symmetry, **options, **SWEEP)
    assert found == pe.symmetric_counts(10, symmetry, **options, method="redelmeier")
    assert found[8] > 0


def test_a_narrow_strip_reaches_the_highest_order():
    assert pe.count(50, "fixed", height=2) == pe.count(50, "fixed", width=2)
    full, half = [0, 0, 1], [0, 2, 2]  # by cells, with a last column of two cells and of one
    for n in range(3, 51):
        full.append(full[n - 2] + half[n - 2])
        half.append(2 * full[n - 1] + half[n - 1])
    assert pe.count(50, "fixed", height=2) == full[50] + half[50] - 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family": "polycube"}, "cannot count the family polycube"),
        ({"family": "polykite", "holes": 0}, "cannot count a polykite by holes"),
        ({"is_traversable": True, "holes": 0}, "cannot count a polyomino by is_traversable"),
    ],
)
def test_what_the_sweep_cannot_count_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        pe.count(5, **options, **SWEEP)


@every_family
@pytest.mark.parametrize(
    "more", [(), slow(("width",)), slow(("site_perimeter",)), slow(("width", "site_perimeter"))]
)
def test_the_widest_strips_fit_at_the_highest_order(family, more):
    lattice = FAMILIES[family]
    names = tuple(n for n in swept(family) if n in ("holes", "is_tree", "is_snake", *more))
    order, needs = transfer.most_order(lattice, Statistics(names)), carried(lattice, names)
    moves = {
        min(conjugates(generated([move]), lattice.group), key=sorted) for move in lattice.group
    }
    for move in {move for group in moves if len(group) <= 2 for move in group}:
        for form in forms(lattice, move, needs):
            most = order // 2 if form.is_mirror else widest(form, order)
            for width in [each for each in (most, most - 1) if form.regions(each)][:1]:
                assert PlaneStrip(form, order, width, 0, 99, 99, names).automaton().starts()
    with pytest.raises(ValueError, match=f"to {order}"):
        pe.tally(order + 1, by=names, family=family, **SWEEP)


@every_family
@pytest.mark.parametrize("times", [1, slow(2)])
def test_no_swept_value_is_held_impossible(family, times):
    """Filters are answered from bounds alone, so those must hold past the orders of a listing."""
    lattice, orders = FAMILIES[family], range(1, times * ORDERS[family] + 1)
    for name in {"perimeter", "site_perimeter", "holes"}.intersection(swept(family)):
        query = burnside.CountQuery(lattice, pe.Kind.FIXED, (), (name,))
        for order, tally in burnside.run(transfer.plan, query, orders, Runner(1)).items():
            assert {value for (value,) in +tally} <= set(PROPERTIES[name].values(lattice, order))
