"""The general automaton's bound, against every state's exact cost on each lattice's narrow strips.

Run with `-s` to see how often it is exact.
"""

import pytest

from polyenum._counting.plane.plans import UNLIMITED, forms
from polyenum._counting.plane.strip import PlaneStrip
from polyenum._lattices import FAMILIES
from polyenum._lattices.symmetry import HALF_TURN, determinant, identity

from support import slow
from sweep_oracle import Graph

# The widest quick strip, and the widest slow one.
WIDTHS = {
    "polyomino": (9, 13),
    "polyking": (6, 8),
    "checkered-polyomino": (6, 11),
    "polyhex": (6, 9),
    "polyiamond": (9, 13),
    "polystick": (8, 11),
    "triangular-polystick": (4, 6),
    "hexagonal-polystick": (8, 11),
    "polykingstick": (4, 5),
}
LEAST_EXACT = 0.55


def cases():
    for family, (quick, widest) in WIDTHS.items():
        yield from ((family, width) for width in range(1, quick + 1))
        yield from (slow(family, width) for width in range(quick + 1, widest + 1))


def graphs(family, move, width, *needs):
    for form in forms(FAMILIES[family], move, needs):
        if form.regions(width):
            yield Graph(PlaneStrip(form, 50, width, width, UNLIMITED, UNLIMITED, ()))


def assert_safe(graph):
    assert graph.too_high() == []
    assert graph.rising() == []


@pytest.mark.parametrize(("family", "width"), list(cases()))
def test_fixed_shapes(family, width):
    (graph,) = graphs(family, identity(2), width)
    assert_safe(graph)
    if width > 3:
        print(f"\n{family} {width}: {len(graph.states)} states, {graph.share_exact():.0%} exact")
        assert graph.share_exact() > LEAST_EXACT


@pytest.mark.parametrize("width", [*range(1, 7), slow(7), slow(8)])
def test_the_straight_grid(width):
    (graph,) = graphs("polyomino", identity(2), width, "box")
    assert_safe(graph)


@pytest.mark.parametrize(("family", "width"), list(cases()))
def test_half_turns(family, width):
    found = [graph for each in (width, width - 1 or 2) for graph in graphs(family, HALF_TURN, each)]
    assert found  # on the honeycomb only even widths have one, and on a chessboard odd ones
    for graph in found:
        assert_safe(graph)


@pytest.mark.parametrize("family", WIDTHS)
@pytest.mark.parametrize("steps", [2, slow(3)])
def test_mirrors(family, steps):
    for move in sorted(move for move in FAMILIES[family].group if determinant(move) < 0):
        for graph in graphs(family, move, steps - ("king" in family)):
            assert_safe(graph)
            assert graph.bounds.any()
