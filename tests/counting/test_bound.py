"""The bounds that prune the transfer matrix, against the exact cost of every state of a strip.

A bound that is too high loses shapes silently. Run with `-s` to see how often each is exact.
"""

import pytest

from polyenum._counting.transfer import AUTOMATA, MOST_ORDER, SquareStrip

from support import slow
from sweep_oracle import Graph

# For each automaton: the widest quick strip, the widest slow one, and the least share of exact
# bounds.
CHECKS = {
    "fixed": (13, 18, 0.75),
    "half-turn": (12, 16, 0.8),
    "axis": (12, 16, 0.65),
    "tall-diagonal": (12, 17, 0.25),
    "wide-diagonal": (13, 18, 0.85),
}


def strips():
    for form in AUTOMATA:
        quick, widest, _ = CHECKS[form]
        yield from ((form, width) for width in range(1, quick + 1))
        yield from (slow(form, width) for width in range(quick + 1, widest + 1))


def graph_of(form, width):
    return Graph(SquareStrip(form, MOST_ORDER, width))  # an order that leaves out no start


@pytest.mark.parametrize(("form", "width"), list(strips()))
def test_the_bound_is_safe_and_falls_and_is_often_exact(form, width):
    graph = graph_of(form, width)
    assert graph.too_high() == []
    assert graph.rising() == []  # a kept table takes the last bound it knows for all later rows
    if width > 3:  # narrower strips have too few states for a share to mean much
        print(f"\n{form} {width}: {len(graph.states)} states, {graph.share_exact():.1%} exact")
        assert graph.share_exact() >= CHECKS[form][2]


@pytest.mark.parametrize("width", range(2, 8))
def test_the_search_finds_the_least_shapes(width):
    """Each is a straight line, or two that are mirror images and share a cell on the axis."""
    assert {form: graph_of(form, width).least_size() for form in AUTOMATA} == {
        "fixed": width,
        "half-turn": width,
        "axis": width,
        "tall-diagonal": 2 * width - 1,
        "wide-diagonal": 2 * width + 1,
    }


@pytest.mark.parametrize("form", AUTOMATA)
def test_the_search_sees_a_bound_that_asks_for_a_row_too_many(form):
    class Lower(SquareStrip):
        def shapes(self, rows, found, size):
            return super().shapes(rows + 1, found, size)

    assert Graph(Lower(form, MOST_ORDER, 7)).too_high()


def after_rows(graph, start, rows):
    """The state after some rows, each given by the columns of its cells, the first row even."""
    _, key = graph.states[start]
    for row, columns in enumerate(rows):
        for position in range(graph.automaton.positions):
            *_, successors = graph.automaton.describe(position, key)
            filled = 2 * position + row % 2 in columns
            (key,) = (following for following, cells in successors if bool(cells) == filled)
    return graph.numbers[0, key]


@pytest.mark.parametrize(
    ("form", "width", "start", "rows", "bound", "cost"),
    [
        ("axis", 7, 4, [{4, 6}], 8, 10),  # the starts go by the axis's column
        ("tall-diagonal", 7, 0, [{0, 4, 6}, {1, 3, 5}], 7, 8),
        ("wide-diagonal", 5, 4, [], 12, 12),  # that start has the axis cells in columns 0 and 4
    ],
)
def test_the_worked_examples_of_the_manual(form, width, start, rows, bound, cost):
    graph = graph_of(form, width)
    place = len(rows), after_rows(graph, graph.starts[start][0], rows)
    assert (graph.bounds[place], graph.costs[place]) == (bound, cost)
