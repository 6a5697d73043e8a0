"""What a single loop on a flat grid of squares implies, put so that the search sees it early.

A loop that never crosses itself has its inside always on the same hand. So the way it passes
through a cell says, for each corner of the cell, whether that lies on its left; cells that share a
corner must agree; and the whole rim of the bounding box lies on one side.

It is enough to ask the cells of one chessboard colour, of which two meet at a corner. The corner
has two items, each used at most once. The cell below takes the first to say "left", and the cell
above takes the second, so they clash exactly when they disagree.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from polyenum._tiling.exact.cover import Cover
from polyenum._tiling.exact.limits import paced
from polyenum._tiling.layout import Layout
from polyenum._tiling.rules.walks import Run, Walks

# Counter-clockwise, with each corner just after the step of the same number.
STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]
CORNERS = [(1, 1), (0, 1), (0, 0), (1, 0)]


def has_sides(layout: Layout, walks: Walks) -> bool:
    """Whether a loop takes just those steps, and in the plane, where it has an inside."""
    offsets = [set(own) for own in walks.offsets]
    return not layout.board.torus and offsets == [{(x, y, 0, 0) for x, y in STEPS}]


def with_sides(layout: Layout, routed: Cover, runs: Sequence[Run]) -> Cover:
    """The same tours of one loop. Each option steps along its run, then to the end of its link."""
    if not runs:
        return routed
    cover, points = routed.with_options(()), [site[:2] for site in layout.sites]
    items: dict[tuple[int, int, bool], int] = defaultdict(lambda: cover.add_item(0, 1))
    xs, ys = (range(min(axis) + 1, max(axis) + 1) for axis in zip(*points, strict=True))
    rim: dict[bool, set[int]] = {True: set(), False: set()}  # the items that put it on the left
    silent = sum(points[runs[0][0]]) % 2  # an option does not know the way into its first cell
    claims = []
    for option, run in zip(paced(routed.options), runs, strict=True):
        uses, path = Counter(option.uses), [points[cell] for cell in (*run, option.link[1])]
        for before, (x, y), after in zip(path, path[1:], path[2:], strict=False):
            if (x + y) % 2 == silent:
                continue
            back, onward = (STEPS.index((u - x, v - y)) for u, v in (before, after))
            for number, (dx, dy) in enumerate(CORNERS):
                on_left = (number - onward) % 4 < (back - onward) % 4
                item = items[x + dx, y + dy, on_left == dy]
                uses[item] += 1
                if x + dx not in xs or y + dy not in ys:
                    rim[on_left].add(item)
        claims.append(uses)
    # The options on the first cell come in two, which close the rim to one side or the other.
    return cover.with_options(
        [
            option._replace(uses=uses + Counter(closed))
            for option, run, uses in zip(paced(routed.options), runs, claims, strict=True)
            for closed in (rim.values() if 0 in run else [set()])
        ]
    )
