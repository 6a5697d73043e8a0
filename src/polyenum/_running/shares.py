"""The one way to divide a search tree: its nodes at one depth go to the shares in turn.

Each share walks the top of the tree again, and takes nodes from all over it, so that the shares
cost about the same.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

MOST_SHARES = 4096
NODES_EACH = 64  # the least for a share: enough for large and small subtrees to even out


class Share(NamedTuple):
    depth: int
    number: int
    shares: int


WHOLE_TREE = Share(1, 0, 1)


def deal(depth: int, shares: int) -> list[Share]:
    return [Share(depth, number, shares) for number in range(shares)]


def divide(levels: Sequence[float], work: float, work_each: float) -> list[Share]:
    """Shares that split the tree at the first depth with enough nodes, or else at the last."""
    shares = min(MOST_SHARES, math.ceil(work / work_each))
    enough = (depth for depth, nodes in enumerate(levels) if nodes >= NODES_EACH * shares)
    return deal(next(enough, len(levels) - 1), shares)
