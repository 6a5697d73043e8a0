"""The connected parts of a graph."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray


def first_in_part(nodes: int, ends: ArrayLike) -> NDArray[np.int32]:
    """For each node, the least one joined to it. `ends` has the two ends of each edge in turn.

    Each round hooks the first node of every part to the least part that it touches, and drops
    the edges within a part. Two rounds at least halve the parts that still have an edge.
    """
    firsts = np.arange(nodes, dtype=np.int32)
    a, b = np.asarray(ends, np.int32).reshape(-1, 2).T
    while len(a):
        np.minimum.at(firsts, np.maximum(a, b), np.minimum(a, b))
        while ((higher := firsts[firsts]) != firsts).any():
            firsts = higher
        a, b = firsts[a], firsts[b]
        apart = a != b
        a, b = a[apart], b[apart]
    return firsts
