"""Random shapes: the chain against whole catalogs and exact tallies, and `sample` itself."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum import _engine
from polyenum._kernels.constants import STOP
from polyenum._lattices.families import FAMILIES
from polyenum._listing import sample
from polyenum._listing.sample import MarkovChain, most_exact_order
from polyenum._packing import records
from polyenum._running import new_control

DOCS = Path(__file__).parent.parent / "docs"
SMALL_ORDERS = {
    "polyomino": 6,
    "polyking": 4,
    "polyhex": 5,
    "polyiamond": 7,
    "polycube": 4,
    "polystick": 4,
    "triangular-polystick": 3,
    "hexagonal-polystick": 5,
    "polykingstick": 3,
    "checkered-polyomino": 5,
}


def assert_uniform(counts, shapes):
    """Pearson's chi-square, made normal as Wilson and Hilferty did. Too even a spread fails too."""
    assert len(counts) == shapes
    counts = np.array(list(counts.values()))
    ratio, variance = counts.var(ddof=1) / counts.mean(), 2 / 9 / (shapes - 1)
    assert abs(ratio ** (1 / 3) - 1 + variance) < 4 * variance**0.5


def assert_chain_is_uniform(family, order, kind, draws_a_shape, cycles=30):
    lattice, shapes = FAMILIES[family], pe.count(order, kind, family=family)
    moves = lattice.moves(kind)
    size = max(1000, draws_a_shape * shapes)
    sites = MarkovChain(lattice, order, moves).walk(1, cycles, size, new_control())
    counts = Counter()
    for record, count in Counter(records.pack(lattice, each) for each in sites.tolist()).items():
        counts[_engine.canonical(lattice, record, moves)] += count
    assert_uniform(counts, shapes)


@pytest.mark.parametrize("kind", ["fixed", "free"])
@pytest.mark.parametrize("family", FAMILIES)
def test_the_chain_is_uniform(family, kind):
    assert_chain_is_uniform(family, SMALL_ORDERS[family], kind, 15)


@pytest.mark.parametrize(
    ("family", "kind"),
    [(family, kind) for family in ("polyomino", "polyiamond") for kind in FAMILIES[family].kinds],
)
def test_the_chain_is_uniform_for_every_kind(family, kind):
    assert_chain_is_uniform(family, 5, kind, 15)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["fixed", "one-sided"])
@pytest.mark.parametrize("family", FAMILIES)
def test_the_chain_is_uniform_in_a_long_run(family, kind):
    assert_chain_is_uniform(family, SMALL_ORDERS[family] + 1, kind, 40)


@pytest.mark.parametrize(
    ("order", "size"), [(30, 150), pytest.param(30, 5000, marks=pytest.mark.slow)]
)
def test_mean_perimeter_and_holes_are_those_of_the_exact_tallies(order, size):
    shapes = sample(order, size=size, seed=1)
    for name, column in [("b342243.txt", shapes.perimeter), ("by-holes.txt", shapes.holes)]:
        table = np.loadtxt(DOCS / "counts" / name)
        _, values, counts = table[table[:, 0] == order].T
        mean = np.average(values, weights=counts)
        variance = np.average((values - mean) ** 2, weights=counts)
        assert abs(column.mean() - mean) < 4 * (variance / size) ** 0.5


@pytest.mark.slow
def test_the_radius_of_gyration_grows_with_the_exponent_of_lattice_animals():
    orders, radii = [50, 200, 800], []
    lattice = FAMILIES["polyomino"]
    for order in orders:
        sites = MarkovChain(lattice, order, lattice.moves("fixed")).walk(1, 4, 1100, new_control())[
            100:
        ]
        radii.append(sites.var(axis=1).sum(axis=1).mean() ** 0.5)
    assert np.polyfit(np.log(orders), np.log(radii), 1)[0] == pytest.approx(0.64, abs=0.015)


@pytest.mark.parametrize("kind", ["free", "one-sided", "fixed"])
def test_small_orders_are_uniform(kind):
    assert_uniform(Counter(sample(6, kind, size=5000, seed=1)), pe.count(6, kind))


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=4, derandomize=True, deadline=None)
@given(st.data())
def test_shapes_are_connected_and_canonical(family, data):
    lattice = FAMILIES[family]
    order = most_exact_order(lattice) + data.draw(st.integers(1, 20))
    kind, seed = data.draw(st.sampled_from(list(lattice.kinds))), data.draw(st.integers(0))
    shapes = sample(order, kind, size=2, seed=seed, family=family)
    assert (len(shapes), shapes.kind, shapes.family) == (2, kind, family)
    for shape in shapes:
        assert len(shape) == order
        assert len(lattice.parts(map(lattice.site_of, shape.cells))) == 1
        assert shape == shape.canonical(kind)


@pytest.mark.parametrize("order", [8, 20])
def test_a_seed_gives_the_same_shapes_on_any_workers(order):
    shapes = list(sample(order, size=60, seed=7, workers=1))
    assert list(sample(order, size=60, seed=7, workers=3)) == shapes
    assert list(sample(order, size=10, seed=7)) == shapes[:10]
    assert list(sample(order, size=10, seed=8)) != shapes[:10]
    assert list(sample(order, size=10)) != list(sample(order, size=10))


@pytest.mark.parametrize("order", [1, 50])
def test_an_empty_sample(order):
    assert list(sample(order, size=0)) == []


@pytest.mark.slow
@pytest.mark.parametrize("family", ["polyomino", "polycube"])
def test_the_highest_order(family):
    assert len(sample(2000, family=family, seed=1)[0]) == 2000


def test_a_chain_hears_the_order_to_stop():
    lattice, control = FAMILIES["polyomino"], new_control()
    control[STOP] = 1
    assert len(MarkovChain(lattice, 2000, lattice.group).draw([1] * 1000, control)) == 0


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"order": 0}, ValueError, "order must be from 1 to 2000"),
        ({"order": 2001}, ValueError, "order must be from 1 to 2000"),
        ({"size": -1}, ValueError, "size must be at least 0"),
        ({"seed": -1}, ValueError, "seed must be at least 0"),
        ({"seed": 0.5}, TypeError, "seed must be an integer"),
        ({"kind": "parallel", "family": "polycube"}, ValueError, "the kind of a polycube"),
        ({"size": 10**14}, MemoryError, "use a smaller size"),
        ({"order": 5, "size": 10**14}, MemoryError, "use a smaller size"),
    ],
)
def test_bad_arguments_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        sample(**{"order": 50, **arguments})


def test_the_picture_in_the_docs_is_current(tmp_path):
    pe.save(sample(100, size=8, seed=1), tmp_path / "sample.svg", columns=4)
    assert (tmp_path / "sample.svg").read_text() == (DOCS / "images/sample.svg").read_text()
