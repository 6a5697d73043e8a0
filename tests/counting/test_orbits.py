"""Plans that filter and tally the shapes which one group leaves unchanged."""

import itertools
import multiprocessing
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import numpy as np
import pytest

import polyenum as pe
from polyenum._counting import redelmeier
from polyenum._counting.plan import Statistics, run_all
from polyenum._lattices import FAMILIES
from polyenum._lattices.symmetry import (
    HALF_TURN,
    MIRRORS,
    QUARTER_TURN,
    conjugates,
    generated,
    subgroups,
)
from polyenum._packing import records
from polyenum._properties.table import PROPERTIES, properties_of, read_filters
from polyenum._running import Runner, new_control
from polyenum._running.kinds import name_of
from polyenum._trees import orbits

import family_oracle
import oracle
from published import OEIS

ORDERS = {
    "polyomino": 9,
    "polyking": 6,
    "checkered-polyomino": 9,
    "polyhex": 7,
    "polyiamond": 12,
    "polycube": 7,
    "polystick": 7,
    "triangular-polystick": 6,
    "hexagonal-polystick": 10,
    "polykingstick": 4,
}
every_family = pytest.mark.parametrize("family", FAMILIES)


@cache
def groups(family):
    """Each group of two or more moves; in space, one of each class."""
    lattice = FAMILIES[family]
    found = set(subgroups(lattice.group))
    if lattice.dimension == 3:
        found = {min(conjugates(group, lattice.group), key=sorted) for group in found}
    return sorted((group for group in found if len(group) > 1), key=sorted)


def grown(family, group, orders, names=(), **filters):
    lattice = FAMILIES[family]
    statistics = Statistics(tuple(names), read_filters(lattice, filters))
    return run_all(Runner(1, False), {0: redelmeier.plan(lattice, group, orders, statistics)})[0]


@cache
def visited(family):
    """Each symmetric fixed shape's own moves, and its row, from the search of all shapes."""
    lattice, found = FAMILIES[family], []
    for order in range(1, ORDERS[family] + 1):
        shapes = pe.catalog(order, "fixed", family=family)
        for shape in shapes[shapes.symmetry_order > 1]:
            sites = np.array([lattice.site_of(cell) for cell in shape.cells])
            images = {
                m: records.pack(lattice, lattice.moved(m, sites).tolist()) for m in lattice.group
            }
            own = records.pack(lattice, sites.tolist())
            row = {
                name: PROPERTIES[name].on(lattice).encode(getattr(shape, name))
                for name in properties_of(lattice)
            }
            found.append(({move for move in images if images[move] == own}, order, row))
    return found


def by_visiting(family, group, names, keep=lambda row: True):
    return Counter(
        (order, *(row[name] for name in names))
        for own, order, row in visited(family)
        if group <= own and keep(row)
    )


@every_family
def test_every_group_and_property(family):
    names, orders = properties_of(FAMILIES[family]), range(1, ORDERS[family] + 1)
    for group in groups(family):
        assert grown(family, group, orders, names) == by_visiting(family, group, names)
        assert grown(family, group, orders) == by_visiting(family, group, ())


@every_family
@pytest.mark.parametrize("name", ["is_tree", "is_snake"])
def test_trees_and_snakes_are_pruned_exactly(family, name):
    orders = range(1, ORDERS[family] + 1)
    for group, names in itertools.product(groups(family), [[name], ["symmetry_order", name]]):
        wanted = by_visiting(family, group, names, lambda row: row[name])
        assert grown(family, group, orders, names, **{name: True}) == wanted


@pytest.mark.parametrize(
    "family", [name for name, each in FAMILIES.items() if each.has_box and "checkered" not in name]
)
@pytest.mark.parametrize("limits", [(1, 3, 3), (4, 2, 2), (99, 2, 99), (0, 4, 4)])
def test_a_box_keeps_every_orientation_that_fits(family, limits):
    names = ["width", "height", "depth"][: FAMILIES[family].dimension]
    filters = {name: range(most + 1) for name, most in zip(names, limits, strict=False)}

    def fits(row):
        return any(
            all(row[side] in filters[name] for side, name in zip(sides, names, strict=True))
            for sides in itertools.permutations(names)
        )

    for group in groups(family):
        found = grown(family, group, range(1, ORDERS[family] + 1), names, **filters)
        assert found == by_visiting(family, group, names, fits)


@pytest.mark.parametrize("family", ["polyhex", "polyiamond", "polystick", "polycube"])
def test_against_the_family_oracle(family):
    lattice, order = FAMILIES[family], 4 if family in ("polystick", "polycube") else 6
    shapes = [family_oracle.properties(family, c) for c in family_oracle.fixed(family, order)]
    names = ["symmetry_order", "is_tree", "is_snake"]
    found = Counter()
    for move in lattice.group:  # each shape is found once for each of its moves but the identity
        if len(group := generated([move], lattice.dimension)) > 1:
            found += grown(family, group, range(order, order + 1), names)
    rows = ((order, *map(shape.get, names)) for shape in shapes for _ in range(1, shape[names[0]]))
    assert found == Counter(rows)


def test_against_the_polyomino_oracle():
    shapes = [cells for cells in oracle.shapes(8, "fixed") if "x" in oracle.group(cells)]
    names = ["width", "height", "holes"]
    found = grown("polyomino", generated([MIRRORS["x"]]), range(8, 9), names)
    assert found == Counter((8, oracle.width(c), oracle.height(c), oracle.holes(c)) for c in shapes)


def test_high_orders_and_large_values():
    found = grown("polyomino", generated([QUARTER_TURN]), range(36, 37), ["perimeter"])
    assert found.total() == OEIS["A348848"][36] + OEIS["A348849"][36]
    bars = grown("polyking", generated([HALF_TURN]), range(76, 77), ["width"], height=1)
    assert bars == {(76, 76): 1, (76, 1): 1}
    full = grown("polyking", FAMILIES["polyking"].group, range(73, 74), ["perimeter"], is_tree=True)
    assert max(full) == (73, 4 * 73)


@pytest.mark.parametrize("filters", [{}, {"is_snake": True}, {"height": 3}], ids=str)
def test_shares_and_batches_add_up(monkeypatch, filters):
    question = "polyomino", generated([HALF_TURN]), range(12, 17), ["perimeter"]
    whole = grown(*question, **filters)
    monkeypatch.setattr(orbits, "SHARE", 100 if filters else 5000)
    monkeypatch.setattr(orbits, "BATCH", 200)
    assert grown(*question, **filters) == whole
    statistics = Statistics(("perimeter",), read_filters(FAMILIES["polyomino"], filters))
    tasks = redelmeier.plan(FAMILIES["polyomino"], *question[1:3], statistics)
    assert len({name_of(task) for task in tasks}) == len(tasks) > 4


def test_an_error_in_a_batch_ends_the_walk():
    tree, *_ = orbits.OrbitTree.each(FAMILIES["polyomino"], generated([HALF_TURN]), 41, ())
    with pytest.raises(ZeroDivisionError):
        tree.visit(1, lambda *_: 1 / 0, orbits.WHOLE_TREE, new_control())


def test_a_count_resumes_and_runs_in_other_processes(tmp_path):
    question = {"symmetry": "quarter-turn", "holes": 1, "method": "redelmeier"}
    wanted = len(pe.catalog(36, symmetry="quarter-turn", holes=1))
    for _ in range(2):
        assert pe.count(36, checkpoint=tmp_path / "job", **question) == wanted > 0
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pe.count(36, executor=pool, **question) == wanted
