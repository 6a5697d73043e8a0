"""Heesch numbers and coronas, against Kaplan's tallies and a search in plain Python."""

import math
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._running import Runner
from polyenum._running.task import new_control
from polyenum._studies import plane, rings
from polyenum._studies.heesch import heesch_numbers

from corona_oracle import check_coronas, grid_of, with_classes

# The free polyominoes with no hole that do not tile, by Hc and by Hh, from 0. Tallied from the
# files of Craig Kaplan's paper (arXiv:2105.09438).
TALLIES = {
    7: ([1, 2, 0], [0, 3, 0]),
    8: ([6, 14, 0], [0, 19, 1]),
    9: ([75, 122, 1], [36, 157, 5]),
    10: ([747, 642, 1], [355, 1020, 15]),
}
# From the same files.
FOUR = pe.Polyform(
    [(0, 2), (0, 4), (1, 2), (1, 4), (2, 1), (2, 3), (3, 0), (3, 1), (3, 2), (3, 3), (4, 0)],
    "polyhex",
)
HAT = pe.Polyform.parse(
    "[[0,0,0],[0,0,1],[0,0,4],[0,0,5],[0,1,3],[0,1,4],[1,0,1],[1,0,2]]", "polykite"
)
HERRINGBONE = pe.Family.from_tiles(
    [[(0, 0), (2, 0), (2, 1), (0, 1)], [(2, -1), (3, -1), (3, 1), (2, 1)]], [(1, 1), (2, -2)]
)
CHECKERED = "checkered-polyomino"
ONE = {"workers": 1}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def checked_numbers(shape, kind="free"):
    hc, hh, hc_tiling, hh_tiling = heesch_numbers(shape, kind, Runner(1, timeout=600))
    if hc < math.inf:
        check_coronas(hc_tiling, shape, hc, kind)
        check_coronas(hh_tiling, shape, hh, kind, outer_holes=True)
    return hc, hh


def has_coronas(shape, kind, number, outer_holes):
    """By trying every corona round every patch."""
    grid = grid_of(shape.family)
    forms = [with_classes(form.cells) for form in shape.orientations(kind)]

    def over(x, y, cls):
        shifts = ((form, x - i, y - j) for form in forms for i, j, k in form if k == cls)
        return [
            frozenset((i + dx, j + dy, k) for i, j, k in form)
            for form, dx, dy in shifts
            if shape.family != CHECKERED or (dx + dy) % 2 == 0
        ]

    def covers(patch, options):
        if not options:
            yield patch
            return
        for copy in min(options.values(), key=len):
            left = (cell for cell in options if cell not in copy)
            fitting = {cell: [*filter(copy.isdisjoint, options[cell])] for cell in left}
            yield from covers(patch | copy, fitting)

    def grows(patch, more):
        options = {cell: [*filter(patch.isdisjoint, over(*cell))] for cell in grid.halo(patch)}
        return any(
            (more == 1 and outer_holes)
            or (not grid.has_hole(larger) and (more == 1 or grows(larger, more - 1)))
            for larger in covers(patch, options)
        )

    return grows(with_classes(shape.cells), number)


@pytest.mark.parametrize("order", [7, 8, 9, slow(10)])
def test_kaplans_tallies(order):
    numbers = [checked_numbers(shape) for shape in pe.generate(order, holes=0)]
    for own, published in zip(zip(*numbers, strict=True), TALLIES[order], strict=True):
        assert Counter(n for n in own if n < math.inf) == Counter(dict(enumerate(published)))


@pytest.mark.parametrize("first_work", [rings.FIRST_WORK, 1], ids=["plain", "with bans"])
@pytest.mark.parametrize(
    ("family", "order", "kind"),
    [
        ("polyomino", 6, "fixed"),
        ("polyking", 5, "fixed"),
        ("polyhex", 5, "fixed"),
        ("polyiamond", 7, "free"),
        ("polykite", 5, "one-sided"),
        (CHECKERED, 5, "fixed"),
        ("trihexagonal", 3, "free"),
        ("truncated-square", 4, "one-sided"),
        pytest.param(HERRINGBONE, 5, "free", id="herringbone"),
    ],
)
def test_a_plain_search_lays_no_more(family, order, kind, first_work, monkeypatch):
    monkeypatch.setattr(rings, "FIRST_WORK", first_work)
    shapes = list(pe.generate(order, family=family))
    numbers = {shape: checked_numbers(shape, kind) for shape in shapes[:: len(shapes) // 40 + 1]}
    finite = {shape: own for shape, own in numbers.items() if own[0] < math.inf}
    assert finite
    for shape, (hc, hh) in finite.items():
        assert not has_coronas(shape, kind, hc + 1, outer_holes=False)
        assert not has_coronas(shape, kind, hh + 1, outer_holes=True)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.sampled_from([("polyomino", 11), ("polyhex", 9), ("polyiamond", 11), ("polykite", 7)]),
    st.sampled_from(["free", "one-sided", "fixed"]),
    st.booleans(),
    st.integers(0, 1000),
)
def test_just_so_many_coronas_can_be_laid(size, kind, outer_holes, seed):
    (shape,) = pe.sample(size[1], "fixed", family=size[0], seed=seed)
    number = pe.heesch_number(shape, kind, outer_holes=outer_holes, **ONE)
    assert number == checked_numbers(shape, kind)[outer_holes]
    assert (number == math.inf) == (pe.tile_plane(shape, kind, **ONE) is not None)
    for laid in range(min(number, 3) + 1):
        tiling = pe.coronas(shape, laid, kind, outer_holes=outer_holes, **ONE)
        check_coronas(tiling, shape, laid, kind, outer_holes)
        assert tiling.placements[tiling.numbers.index(0)].cells == shape.cells
    if number < math.inf:
        assert pe.coronas(shape, number + 1, kind, outer_holes=outer_holes, **ONE) is None


@pytest.mark.parametrize(("family", "order"), [slow("polyomino", 8), ("polyhex", 6)])
def test_bans_change_no_number(family, order, monkeypatch):
    shapes = [s for s in pe.generate(order, family=family) if pe.tile_plane(s, **ONE) is None]
    monkeypatch.setattr(rings, "FIRST_WORK", 1 << 50)
    plain = [heesch_numbers(shape, "free", Runner(1))[:2] for shape in shapes]
    monkeypatch.setattr(rings, "FIRST_WORK", 1 << 10)
    assert [checked_numbers(shape) for shape in shapes] == plain


def test_the_polyhex_with_four_coronas():
    assert checked_numbers(FOUR)[0] == 4


def test_the_hat_has_coronas_and_no_number(monkeypatch):
    check_coronas(pe.coronas(HAT, 4), HAT, 4)
    advance = rings.Rings.advance

    def until_two(self, most, work, control):
        if self.laid == 2:
            raise TimeoutError("time is up")
        advance(self, 2, work, control)

    monkeypatch.setattr(rings.Rings, "advance", until_two)
    with pytest.raises(TimeoutError, match="time is up; 2 coronas were found") as caught:
        pe.heesch_number(HAT)
    assert caught.value.coronas == 2
    check_coronas(caught.value.tiling, HAT, 2)


@pytest.mark.parametrize("ask", [pe.heesch_number, lambda *a, **k: pe.coronas(*a, 20, **k)])
def test_time_runs_out(ask):
    with pytest.raises(TimeoutError, match=r"after 0\.01 s; .* found") as caught:
        ask(HAT, timeout=0.01)
    found, tiling = caught.value.coronas, caught.value.tiling
    assert found == (0 if tiling is None else max(tiling.numbers))


@pytest.mark.parametrize("outer_holes", [False, True])
def test_a_hole_that_cannot_be_filled_allows_no_corona(outer_holes):
    for shape in [*pe.generate(8, holes=1), *pe.generate(6, family="polyhex", holes=1)]:
        assert pe.heesch_number(shape, outer_holes=outer_holes) == 0
        assert pe.coronas(shape, 1, outer_holes=outer_holes) is None
        assert len(pe.coronas(shape, 0, outer_holes=outer_holes).placements) == 1


def test_a_hole_may_be_filled_through_a_corner():
    diamond = pe.Polyform([(1, 0), (0, 1), (2, 1), (1, 2)], "polyking")
    assert pe.heesch_number(diamond) == math.inf
    check_coronas(pe.coronas(diamond, 1, outer_holes=True), diamond, 1, outer_holes=True)


@pytest.mark.parametrize(
    ("number", "outer_holes"),
    [(1, False), (2, True)],
)
def test_the_rings_of_a_tiling_may_have_holes_and_be_no_coronas(number, outer_holes):
    shape = pe.Polyform([(0, 0), (0, 2), (1, 1), (2, 0)], "polyking")
    assert pe.heesch_number(shape, "fixed") == math.inf
    assert pe.coronas(shape, number, "fixed", outer_holes=outer_holes) is None
    assert not has_coronas(shape, "fixed", number, outer_holes)


def test_many_coronas_are_cut_from_a_tiling():
    shape = pe.PENTOMINOES["F"]
    check_coronas(pe.coronas(shape, 8), shape, 8)


def test_the_largest_shape():
    comb = pe.Polyomino([(x, 0) for x in range(67)] + [(x, 1) for x in range(0, 66, 2)])
    check_coronas(pe.coronas(comb, 1), comb, 1)


def test_workers_do_not_change_the_coronas(monkeypatch):
    monkeypatch.setattr(plane, "TORI", 3)
    for shape in pe.generate(7, family="polyiamond"):
        assert pe.coronas(shape, 3, workers=1) == pe.coronas(shape, 3, workers=3)


def test_the_kernel_keeps_to_its_memory():
    surrounder = rings.Rings(pe.Piece(HAT)).surrounder
    for memory in range(0, 20_000, 250):
        with pytest.raises(MemoryError):
            surrounder.surround([rings.FIRST], 4, 0, 1 << 40, new_control(memory))


def test_bad_arguments_are_refused():
    for number in (-1, 21):
        with pytest.raises(ValueError, match="number of coronas must be from 0 to 20"):
            pe.coronas(HAT, number)
    with pytest.raises(TypeError, match="outer_holes"):
        pe.heesch_number(HAT, outer_holes="no")
    with pytest.raises(ValueError, match="not a polycube"):
        pe.heesch_number(pe.SOMA["V"])
    with pytest.raises(ValueError, match="at most 100 cells"):
        pe.coronas(pe.Polyomino([(x, 0) for x in range(101)]), 1)
