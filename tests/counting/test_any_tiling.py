"""The sweep on tilings other than the regular ones, against published counts and other methods."""

from collections import Counter

import pytest

import polyenum as pe
from polyenum._counting import transfer
from polyenum._counting.plan import Statistics
from polyenum._counting.plane.grids import grids, sweeps
from polyenum._counting.plane.plans import forms, is_swept
from polyenum._counting.plane.strip import PlaneStrip
from polyenum._counting.strips import sweep_alone
from polyenum._lattices import lattice_of
from polyenum._lattices.symmetry import HALF_TURN, generated, identity
from polyenum._properties.table import properties_of
from polyenum._running import new_control
from polyenum._running.task import UNLIMITED

from published_tilings import TILINGS
from support import force_stages, slow
from sweep_oracle import Graph
from tiling_families import BRICKS, ELLS, HERRINGBONE, SIEVE, disguised, random_tiling

SWEEP = {"method": "transfer-matrix", "workers": 1}
UNIFORM = sorted({family for family, _ in TILINGS} - {"polyknight", "fcc"})
STEPS = {
    "bishop": [(1, 1), (1, -1)],
    "hexagon": [(1, 0), (0, 1), (1, -1)],
    "slant": [(1, 0), (3, 1)],
}


def framed(side):
    """A large square in a frame of small ones. Many of those share a place, so rows are uneven."""
    small = [(x, y) for x in range(side + 1) for y in range(side + 1) if side in (x, y)]
    squares = [(0, 0, side), *((x, y, 1) for x, y in small)]
    tiles = [[(x, y), (x + n, y), (x + n, y + n), (x, y + n)] for x, y, n in squares]
    return tiles, [(side + 1, 0), (0, side + 1)]


OTHERS = {
    "framed": framed(6),
    "bricks": BRICKS,
    "herringbone": HERRINGBONE,
    "ells": ELLS,
    "sieve": SIEVE,
    **{f"random-{seed}": disguised(*random_tiling(seed), seed) for seed in range(30)},
}
QUICK = [*UNIFORM, *STEPS, *list(OTHERS)[:14]]
every_family = pytest.mark.parametrize("name", [*QUICK, *map(slow, list(OTHERS)[14:])])


def family_of(name):
    if name in STEPS:
        return pe.Family.from_steps([(k * x, k * y) for x, y in STEPS[name] for k in (1, -1)])
    return pe.Family.from_tiles(*OTHERS[name]) if name in OTHERS else name


def swept_forms(lattice):
    moves = [identity(2), *lattice.group & {HALF_TURN}]
    swept = [move for move in moves if is_swept(lattice, generated([move]), ())]
    return [form for move in swept for form in forms(lattice, move, ("cycles",))]


@pytest.mark.parametrize(("family", "kind"), [each for each in TILINGS if each[0] in UNIFORM])
@pytest.mark.parametrize("most", [12, slow(20)])
def test_published_counts(family, kind, most):
    published = {order: count for order, count in TILINGS[family, kind].items() if order <= most}
    assert pe.counts(max(published), kind, family=family, **SWEEP) == published


@every_family
def test_each_kind_agrees_with_redelmeier(name):
    for kind in "free", "one-sided", "fixed":
        options = {"order": 8, "kind": kind, "family": family_of(name), "workers": 1}
        assert pe.counts(**options | SWEEP) == pe.counts(**options, method="redelmeier")


@every_family
def test_statistics_agree_with_a_listing(name):
    family = family_of(name)
    lattice, shapes = lattice_of(family), pe.catalog(7, family=family)
    by = [each for each in properties_of(lattice) if transfer.serves(lattice, (each,))]
    assert {"is_tree", "is_snake"} <= set(by)
    rows = Counter(zip(*(getattr(shapes, each).tolist() for each in by), strict=True))
    assert pe.tally(7, by=by, family=family, **SWEEP) == rows
    assert pe.count(7, family=family, is_tree=True, **SWEEP) == shapes.is_tree.sum()


@every_family
def test_the_bound_is_never_above_the_exact_cost(name):
    for form in swept_forms(lattice_of(family_of(name))):
        form = forms(form.lattice, form.move, ())[form.placement]
        widest = max(2, int(5 * min(1.4, form.grid.sparseness)))
        for width in filter(form.regions, {1, widest - 1, widest}):
            graph = Graph(PlaneStrip(form, 30, width, width + form.sweep, 0, 0, ()))
            assert graph.too_high() == []
            assert graph.rising() == []


@every_family
def test_a_step_changes_the_column_and_the_row_by_at_most_1(name):
    lattice = lattice_of(family_of(name))
    for grid in [*grids(lattice)[:5], *sweeps(lattice)]:
        assert max(abs(number) for step in grid.steps for number in step) == 1
        sites = [(3, -2, 0, cls) for cls in range(lattice.classes)]
        assert [grid.site(grid.vertex(site)) for site in sites] == sites


def diagonals(grid, order):
    """The fixed shapes that have as many columns and rows as cells."""
    starts = [grid.vertex((0, 0, 0, cls)) for cls in range(grid.graph.classes)]
    total = 0
    for up in 1, -1:
        ends = Counter(starts)
        for _ in range(order - 1):
            before, ends = ends, Counter()
            for (c, r, n), ways in before.items():
                onward = (v for v in grid.neighbours((c, r, n)) if v[:2] == (c + 1, r + up))
                ends.update(dict.fromkeys(onward, ways))
        total += ends.total()
    return total


@pytest.mark.parametrize("name", ["framed", *map(slow, [*UNIFORM, *list(OTHERS)[1:10]])])
def test_the_widest_strips_are_right_at_the_highest_order(name):
    family = family_of(name)
    lattice = lattice_of(family)
    order = transfer.most_order(lattice, Statistics(("is_tree",)))
    for form in swept_forms(lattice):
        for width in filter(form.regions, (order, order - 1)):
            assert PlaneStrip(form, order, width, 0, 250, 0, ("is_tree",)).automaton().starts()
    for form in forms(lattice, identity(2), ()):
        strip = PlaneStrip(form, order, order, order, 0, 0, ())
        front, _ = sweep_alone(strip, (UNLIMITED, UNLIMITED), new_control())
        assert front.tally[order,] == diagonals(form.grid, order)
    with pytest.raises(ValueError, match=f"to {order}"):
        pe.count(order + 1, family=family, **SWEEP)


@pytest.mark.parametrize("family", ["truncated-hexagonal", "floret-pentagonal", "trihexagonal"])
def test_stages_and_little_memory_change_nothing(monkeypatch, family):
    force_stages(monkeypatch)
    found = pe.count(10, family=family, method="transfer-matrix", workers=3, max_memory=4 * 10**6)
    assert found == TILINGS[family, "free"][10]


def test_steps_that_are_too_long_are_not_swept():
    with pytest.raises(ValueError, match="cannot count the family polyknight"):
        pe.count(5, family="polyknight", **SWEEP)
    assert pe.count(5, family="polyknight") == TILINGS["polyknight", "free"][5]


def test_other_statistics_fall_to_visiting():
    with pytest.raises(ValueError, match="by holes"):
        pe.count(7, family="polykite", holes=1, **SWEEP)
    holes = pe.catalog(9, family="polykite").holes
    assert pe.tally(9, by="holes", family="polykite") == Counter(holes.tolist())
