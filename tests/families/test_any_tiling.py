"""Listing, Redelmeier's counts, properties and samples on tilings and on families of steps."""

import itertools
from collections import Counter
from functools import cache

import pytest
from test_sample import assert_uniform

import polyenum as pe
from polyenum import _engine, _validation
from polyenum._lattices import NAMED, lattice_of
from polyenum._listing.sample import MarkovChain
from polyenum._listing.symmetric import SymmetricListing
from polyenum._packing import batches, records
from polyenum._properties.table import read_filters
from polyenum._running import Runner, new_control
from polyenum._trees.shapes import ShapeTree

from polygon_oracle import Polygons, Steps
from published_tilings import TILINGS
from tiling_families import BRICKS, ELLS, HERRINGBONE, SIEVE, random_tiling

KINDS = "free", "one-sided", "fixed"


def box(x, y, width=1, height=1):
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


STEPS = {
    "fcc": [(1, 1, 0), (1, -1, 0), (1, 0, 1), (1, 0, -1), (0, 1, 1), (0, 1, -1)],
    "rooks": [(1, 0), (0, 1)],
    "pinwheel": [(1, 2), (-2, 1)],
    "hexagons": [(1, 0), (0, 1), (1, 1)],
    "long": [(8, 0), (0, 8), (7, 8)],
    "long-solid": [(8, 0, 0), (0, 8, 0), (0, 0, 8), (1, 1, 1)],
    "32-steps": [
        (x, y)
        for x, y in itertools.product(range(-3, 4), repeat=2)
        if (x, y) > (0, 0) and x * x + y * y < 11 and x * x + y * y != 9
    ],
}
_LINES = [0, 1, 2.1, 3.4, 4.9, 6.6, 8.5, 10.6, 13]
_FAN = [(0, 0), (1, 0), (2, 0), (3, 0), (3, 1), (3, 2), (3, 3), (2, 3), (1, 3), (0, 3), (0, 2)]
_FAN += [(0, 1), (0, 0)]
TILES = {
    "bricks": BRICKS,
    "herringbone": HERRINGBONE,
    "ells": ELLS,
    "sieve": SIEVE,
    "64-classes": (
        [
            box(x, y, right - x, top - y)
            for (x, right), (y, top) in itertools.product(itertools.pairwise(_LINES), repeat=2)
        ],
        [(13, 0), (0, 13)],
    ),
    "32-neighbours": ([box(0, 0, 15), *(box(x, 1) for x in range(15))], [(15, 0), (0, 2)]),
    "12-at-a-vertex": (
        [[(1.5, 1.5), *side] for side in itertools.pairwise(_FAN)],
        [(3, 0), (0, 3)],
    ),
    # A tile touches others that are four periods away.
    "staircase": ([[(0, 0), (4, 4), (4, 5), (0, 1)]], [(0, 1), (4, 0.5)]),
    **{f"random-{seed}": random_tiling(seed) for seed in range(8)},
}
NAMES = [*NAMED, *STEPS, *TILES]


@cache
def family_of(name):
    if name in NAMED:
        return name
    return (
        pe.Family.from_steps(STEPS[name]) if name in STEPS else pe.Family.from_tiles(*TILES[name])
    )


@cache
def oracle_of(name):
    family = pe.Family._of(lattice_of(family_of(name)))
    return Steps(family.steps) if family.steps else Polygons(family.tiles, family.periods, span=5)


@cache
def small(name, most=400):
    """The highest order with few fixed shapes, and the properties of each."""
    oracle = oracle_of(name)
    order = next(n for n in itertools.count(3) if pe.count(n + 1, "fixed", **plain(name)) > most)
    return order, {shape: oracle.properties(shape) for shape in oracle.fixed(order)}


def plain(name):
    return {"family": family_of(name), "method": "redelmeier", "workers": 1}


def listed(name, order, kind, **filters):
    return pe.catalog(order, kind, family=family_of(name), workers=1, **filters)


@pytest.mark.parametrize(("name", "kind"), TILINGS)
def test_published_counts(name, kind):
    terms = {n: count for n, count in TILINGS[name, kind].items() if count < 30_000}
    assert pe.counts(max(terms), kind, **plain(name)) == terms
    assert {n: len(listed(name, n, kind)) for n in terms} == terms


@pytest.mark.parametrize("name", NAMES)
def test_each_shape_is_listed_once_in_canonical_form(name):
    oracle, (order, shapes) = oracle_of(name), small(name)
    for kind in KINDS:
        found = listed(name, order, kind)
        expected = Counter({oracle.orbit(shape, kind) for shape in shapes})
        assert Counter(oracle.orbit(oracle.cells(shape), kind) for shape in found) == expected
        assert all(shape == shape.canonical(kind) for shape in itertools.islice(found, 50))
        assert pe.count(order, kind, **plain(name)) == len(expected)


@pytest.mark.parametrize("name", NAMES)
def test_counts_agree_with_longer_listings(name):
    order = small(name)[0] + 2 - name.startswith(("32", "long-solid"))
    for kind in KINDS:
        assert pe.count(order, kind, **plain(name)) == len(listed(name, order, kind))


@pytest.mark.parametrize("name", NAMES)
def test_properties(name):
    oracle, (order, shapes) = oracle_of(name), small(name)
    for row in pe.classify(listed(name, order, "fixed")):
        expected = shapes[oracle.slid(oracle.cells(row.pop("shape")))]
        row.pop("symmetry", None)  # of steps that keep all the square's moves
        assert row == {"order": order, **expected}


@pytest.mark.parametrize("name", NAMES)
def test_filters_and_tallies(name):
    oracle, (order, shapes) = oracle_of(name), small(name)
    rows = list({oracle.orbit(shape, "free"): row for shape, row in shapes.items()}.values())
    for key in rows[0]:
        expected = Counter(row[key] for row in rows)
        assert pe.tally(order, by=key, **plain(name)) == expected
        for value in {min(expected), max(expected)}:
            assert pe.count(order, **plain(name), **{key: value}) == expected[value]
            assert len(listed(name, order, "free", **{key: value})) == expected[value]
    # No theorem may rule out a set of values that some shape has.
    for row, count in Counter(tuple(row.items()) for row in rows).items():
        assert len(listed(name, order, "free", **dict(row))) == count


@pytest.mark.parametrize("name", NAMES)
def test_large_random_shapes(name):
    """They are large enough to have holes."""
    oracle, family = oracle_of(name), family_of(name)
    shapes = pe.sample(15, size=4, seed=1, family=family, workers=1)
    for row in pe.classify(shapes):
        shape, _ = row.pop("shape"), row.pop("symmetry", None)
        assert shape == shape.canonical("free")
        assert row == {"order": 15, **oracle.properties(oracle.cells(shape))}
    _validation.check_records(lattice_of(family), records.split(shapes._records))


@pytest.mark.parametrize(
    ("name", "order"),
    [("ells", 4), ("sieve", 8), ("trihexagonal", 6), ("truncated-square", 4), ("bricks", 6)],
)
def test_holes(name, order):
    oracle = oracle_of(name)
    rows = [oracle.properties(shape) for shape in oracle.fixed(order)]
    keys = "holes", "perimeter", "is_tree"
    expected = Counter(tuple(map(row.get, keys)) for row in rows)
    assert max(expected)[0] > 0
    assert pe.tally(order, "fixed", by=keys, **plain(name)) == expected
    for values, count in expected.items():
        assert len(listed(name, order, "fixed", **dict(zip(keys, values, strict=True)))) == count


@pytest.mark.parametrize("name", NAMES)
def test_symmetric_listings(name):
    lattice, order = lattice_of(family_of(name)), small(name)[0] + 1
    for kind, more in [
        ("free", {}),
        ("one-sided", {"is_tree": True}),
        ("fixed", {"is_snake": True}),
    ]:
        filters = read_filters(lattice, {"symmetry_order": range(2, 49), **more})
        whole = ShapeTree(lattice, order, lattice.kind(kind), filters)
        grown = records.joined(list(SymmetricListing(whole).chunks(Runner(1, False))))
        visited = listed(name, order, kind, **more)
        visited = visited[visited.symmetry_order > 1]
        assert sorted(records.split(grown)) == sorted(records.split(visited._records))


@pytest.mark.parametrize("kind", ["free", "fixed"])
@pytest.mark.parametrize(
    "name", ["truncated-hexagonal", "polykite", "polyknight", "herringbone", "ells", "64-classes"]
)
def test_the_chain_is_uniform(name, kind):
    lattice, order = lattice_of(family_of(name)), small(name)[0]
    moves, shapes = lattice.moves(kind), len(listed(name, order, kind))
    chain = MarkovChain(lattice, order, moves)
    cycles = 300 if lattice.classes > 10 else 60
    sites = chain.walk(1, cycles, max(1000, 15 * shapes), new_control())
    counts = Counter()
    for record, count in Counter(records.pack(lattice, each) for each in sites.tolist()).items():
        counts[_engine.canonical(lattice, record, moves)] += count
    assert_uniform(counts, shapes)


@pytest.mark.parametrize("name", ["polykite", "herringbone", "long"])
def test_sets_and_batches(name):
    family = family_of(name)
    shapes = list(listed(name, 4, "free"))
    assert [shape for part in pe.batches(4, size=3, family=family) for shape in part] == shapes
    assert list(pe.missing(shapes[2:])) == shapes[:2]
    assert pe.repeats([*shapes, shapes[1]]) == [(1, len(shapes))]
    assert set(pe.sample(4, size=50, seed=1, family=family)) <= set(shapes)


def test_long_steps_do_not_join_one_record_to_the_next():
    lattice = lattice_of(family_of("long"))
    apart = records.pack(lattice, [(0, 0, 0, 0), (5, 0, 0, 0)])
    assert not batches.are_connected(lattice, [apart])
    assert batches.are_connected(lattice, [records.pack(lattice, [(0, 0, 0, 0), (7, 8, 0, 0)])] * 5)


@pytest.mark.parametrize("name", ["perimeter", "holes", "width", "depth"])
def test_steps_have_no_sides_and_no_box(name):
    with pytest.raises(ValueError, match=f"has no {name}"):
        listed("fcc", 3, "free", **{name: 1})


def test_what_cannot_fit_is_refused_at_once():
    with pytest.raises(ValueError, match="visited only up to order"):
        pe.generate(16, family=pe.Family.from_steps([(8, 8, 8), (8, -8, 8), (8, 8, -8)]))
    with pytest.raises(ValueError, match=r"perimeter .* only up to order 8"):
        pe.generate(9, family=family_of("32-neighbours"), perimeter=range(100))
    with pytest.raises(ValueError, match=r"perimeter .* only up to order 8"):
        pe.tally(9, by=("perimeter", "holes"), **plain("32-neighbours"))
    with pytest.raises(ValueError, match="31"):
        pe.sample(100, family=family_of("long-solid"))
    with pytest.raises(pe.ShapeError, match="2,097,152 in all"):
        records.pack(lattice_of(family_of("64-classes")), [(0, 0, 0, 0), (2000, 2000, 0, 0)])
