"""The bounds that prune the transfer matrix, against the exact cost of every state of a strip.

A bound that is too high loses shapes silently. Run with `-s` to see how often each is exact.
"""

import itertools
import random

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


def spanning_tree(cells, forced=None):
    """By Kruskal's method, from the gap before cell `forced`. A cell is its column and label."""
    labels = [label for _, label in cells]
    gaps = {i: cells[i][0] - cells[i - 1][0] - 1 for i in range(1, len(cells))}
    total = 0
    for i in sorted(gaps, key=lambda i: (i != forced, gaps[i])):
        a, b = labels[i - 1 : i + 1]
        total += gaps[i] * (a != b or i == forced)
        labels = [a if label == b else label for label in labels]
    return total


def bound_of_the_manual(frontier, row, width, untouched, rows):
    """Tries each p, q and choice of walls. The frontier gives each column's label and row."""
    cells = [(column, label) for column, (label, _) in sorted(frontier.items())]
    columns = [column for column, _ in cells]
    heights = [frontier[column][1] == row for column in columns]
    tree = spanning_tree(cells)
    wastes = [spanning_tree(cells, i) - tree for i in range(len(cells))]
    extras = []
    for p, q in itertools.combinations_with_replacement(range(len(cells)), 2):
        waste = sum(wastes[p + 1 : q + 1]) + max(0, q - p - 1)
        short = rows - (heights[p] + heights[q] + columns[q] - columns[p]) // 2
        sides = {  # for each wall: its distance, the cell's height, and the columns passed over
            0: (columns[p], heights[p], columns[p] - columns[0]),
            width - 1: (width - 1 - columns[q], heights[q], columns[-1] - columns[q]),
        }
        for count in range(len(untouched) + 1):
            for served in itertools.combinations([sides[wall] for wall in untouched], count):
                first = short - sum(far for far, _, _ in served)
                second = min([short, *((rows - up - far + 1) // 2 for far, up, _ in served)])
                extras.append(max(first, second) + waste + sum(side[2] for side in served))
    walls = sum(min(abs(column - wall) for column in columns) for wall in untouched)
    return tree + walls + max(0, min(extras))


@pytest.mark.parametrize("width", [10, 22, 38, 40, 58, 60, MOST_ORDER])
@pytest.mark.parametrize("seed", range(4))
def test_wide_strips_have_the_bound_of_the_manual(width, seed):
    """They are too wide to search, and have longer keys. The walk keeps its own frontier."""
    chance, automaton = random.Random(seed), SquareStrip("fixed", MOST_ORDER, width).automaton()
    key, _ = automaton.starts()[0]
    frontier, untouched, checked = {}, {0, width - 1}, 0
    for row, position in itertools.product(range(12), range(automaton.positions)):
        _, needs, successors = automaton.describe(position, key)
        if frontier and chance.random() < 8 / width:
            done, checked = chance.randrange(width + 1), checked + 1
            assert needs[done] == bound_of_the_manual(frontier, row, width, untouched, width - done)
        column = 2 * position + (row > 0)
        wanted = 0.2 + 0.1 * seed if frontier else 1
        wanted *= seed == 3 or 1 < column < width - 2
        if not successors:
            break
        key, cells = successors[-(chance.random() < wanted)]
        if cells:
            below = {frontier[c][0] for c in (column - 1, column + 1) if c in frontier}
            label = row, column
            frontier = {c: (label if old in below else old, r) for c, (old, r) in frontier.items()}
            frontier[column] = label, row
            untouched -= {column}
        frontier.pop(column - 1, None)
        if position + 1 == automaton.positions:
            frontier.pop(column + 1, None)
            if row:  # each row but the first is odd, since an odd row is mirrored when it ends
                frontier = {width - 1 - c: cell for c, cell in frontier.items()}
                untouched = {width - 1 - wall for wall in untouched}
    assert checked
