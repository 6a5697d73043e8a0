"""Whether a shape tiles the plane, against Myers's counts and searches in plain Python."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._running.task import new_control
from polyenum._studies import plane
from polyenum._studies.plane import decide_plane, tile_plane
from polyenum._studies.rings import Rings

from published import OEIS

CHECKERED = "checkered-polyomino"
FAMILIES = ["polyomino", "polyking", "polyhex", "polyiamond", CHECKERED]
# It can be surrounded several times, and yet does not tile.
STUBBORN = pe.Polyform([(0, 3), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2), (3, 2)], "polyhex")


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def copies_over(cell, forms, family):
    for form in forms:
        for own in form:
            dx, dy = cell[0] - own[0], cell[1] - own[1]
            if own[2:] == cell[2:] and not (family == CHECKERED and (dx + dy) % 2):
                yield [(x + dx, y + dy, *rest) for x, y, *rest in form]


def wrapped(cells, width, height, shift=0):
    return sorted(((x - y // height * shift) % width, y % height, *rest) for x, y, *rest in cells)


def torus_cells(family, width, height):
    classes = [(0, 1)] * (family == "polyiamond")
    return list(itertools.product(range(width), range(height), *classes))


def validate(tiling, shape, kind="free"):
    """Each piece is a wrapped copy, and they cover each cell of the torus once."""
    width, height, shift = (*tiling.board.torus, 0)[:3]
    covered = sorted(cell for placement in tiling.placements for cell in placement.cells)
    assert covered == sorted(tiling.board.cells) == torus_cells(shape.family, width, height)
    if shape.family == CHECKERED:
        assert width % 2 == (shift + height) % 2 == 0
    forms = [form.cells for form in shape.orientations(kind)]
    for placement in tiling.placements:
        copies = copies_over(placement.cells[0], forms, shape.family)
        assert list(placement.cells) in [wrapped(copy, width, height, shift) for copy in copies]


def tiles(shape, kind="free"):
    tiling = tile_plane(shape, kind, workers=1)
    if tiling is not None:
        validate(tiling, shape, kind)
    return tiling is not None


def can_cover(wanted, taken, over):
    left = [[copy for copy in over[cell] if taken.isdisjoint(copy)] for cell in wanted - taken]
    return not left or any(can_cover(wanted, taken | set(c), over) for c in min(left, key=len))


def fills_a_torus(shape, kind, copies):
    forms = [form.cells for form in shape.orientations(kind)]
    area = copies * len(shape)
    for width, height in itertools.product(range(1, area + 1), repeat=2):
        cells = torus_cells(shape.family, width, height) if area % (width * height) == 0 else []
        for shift in range(width) if len(cells) == area else ():
            if shape.family == CHECKERED and (width % 2 or (shift + height) % 2):
                continue
            over = {}
            for cell in cells:
                laid = (
                    wrapped(c, width, height, shift) for c in copies_over(cell, forms, shape.family)
                )
                over[cell] = [copy for copy in laid if len(set(copy)) == len(shape)]
            if can_cover(set(cells), set(), over):
                return True
    return False


@pytest.mark.parametrize("order", [*range(1, 8), slow(8), slow(9), slow(10)])
def test_polyominoes_that_tile(order):
    assert sum(map(tiles, pe.generate(order))) == OEIS["A054359"][order]


@pytest.mark.parametrize("order", [*range(1, 7), slow(7)])
def test_polyhexes_that_tile(order):
    assert sum(map(tiles, pe.generate(order, family="polyhex"))) == OEIS["A070766"][order]


@pytest.mark.parametrize("order", [*range(1, 9), slow(9), slow(10)])
def test_polyiamonds_that_do_not_tile(order):
    failing = [shape for shape in pe.generate(order, family="polyiamond") if not tiles(shape)]
    assert sum(shape.holes == 0 for shape in failing) == OEIS["A071334"][order]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from(FAMILIES), st.sampled_from(["free", "one-sided", "fixed"]), st.data())
def test_the_torus_is_a_smallest_and_none_is_missed(family, kind, data):
    shapes = list(pe.generate(data.draw(st.integers(1, 5)), "fixed", family=family))
    shape = data.draw(st.sampled_from(shapes))
    tiling = tile_plane(shape, kind)
    if tiling is not None:
        validate(tiling, shape, kind)
    fewest = next((n for n in (1, 2) if fills_a_torus(shape, kind, n)), 3)
    assert fewest == (3 if tiling is None else min(len(tiling.placements), 3))


def test_the_rings_cannot_be_laid():
    proofs = {shape: decide_plane(shape) for shape in pe.generate(7)}
    failing = {shape: rings for shape, rings in proofs.items() if isinstance(rings, int)}
    assert sorted(failing.values()) == [1, 2, 2, 2]  # one has a hole, and three take one ring
    for shape, rings in failing.items():
        forms, steps = [form.cells for form in shape.orientations()], range(-rings, rings + 1)
        near = {(x + dx, y + dy) for x, y in shape.cells for dx in steps for dy in steps}
        over = {cell: list(copies_over(cell, forms, "polyomino")) for cell in near}
        assert not can_cover(near, set(shape.cells), over)


@pytest.mark.parametrize(
    ("family", "order", "kind"),
    [
        ("polyomino", 3, "one-sided"),
        slow("polyomino", 5, "one-sided"),
        ("polyiamond", 4, "free"),
        slow("polyhex", 3, "free"),
        slow(CHECKERED, 4, "free"),
        slow("polyomino", 6, "free"),
        slow("polyiamond", 7, "free"),
        slow("polyhex", 4, "one-sided"),
        slow("polyking", 4, "free"),
    ],
)
def test_bans_lose_no_torus(family, order, kind, monkeypatch):
    monkeypatch.setattr("polyenum._studies.rings.FIRST_WORK", 1)
    banned, control = 0, new_control()
    for shape in pe.generate(order, kind, family=family):
        plain, pruned = (Rings(pe.Piece(shape, kind)) for _ in range(2))
        pruned.advance(3, 1 << 25, control)
        banned += pruned.bans.size
        for torus in [each for n in (1, 2, 4) for each in plane.tori_for(plain.piece, n)]:
            first, second = (plane.tile(each, [torus], control)[0] for each in (plain, pruned))
            assert (first is None) == (second is None)
    assert banned


def test_a_hole_may_be_filled_through_a_corner():
    diamond = pe.Polyform([(1, 0), (0, 1), (2, 1), (1, 2)], "polyking")
    assert tiles(diamond)
    assert decide_plane(pe.Polyomino.parse("###/#.#/###")) == 1


@pytest.mark.parametrize("order", [1, 3, 5])
def test_shapes_with_more_cells_of_one_class_do_not_tile(order):
    assert not any(map(tiles, pe.generate(order, family=CHECKERED)))
    assert not any(tiles(s, "fixed") for s in pe.generate(order, "fixed", family="polyiamond"))


def test_a_long_bar_with_one_more_dark_square_is_decided():
    assert not tiles(pe.Polyform([(x, 0) for x in range(21)], CHECKERED))


def test_workers_do_not_change_the_answer(monkeypatch):
    monkeypatch.setattr(plane, "TORI", 3)
    for shape in [*pe.PENTOMINOES.values(), *pe.generate(7, family="polyiamond")]:
        assert decide_plane(shape, workers=1) == decide_plane(shape, workers=3)


def test_time_runs_out():
    with pytest.raises(TimeoutError):
        tile_plane(STUBBORN, timeout=0.01)


def test_the_largest_shape():
    assert tiles(pe.Polyomino([(x, 0) for x in range(100)]))
    with pytest.raises(ValueError, match="at most 100 cells"):
        tile_plane(pe.Polyomino([(x, 0) for x in range(101)]))


@pytest.mark.parametrize("family", ["polycube", "polystick"])
def test_other_families_are_refused(family):
    with pytest.raises(ValueError, match=f"flat shapes of cells, not a {family}"):
        tile_plane(next(iter(pe.generate(2, family=family))))
