"""Slow, plain Python for cells or sticks in any dimension. It shares nothing with polyenum."""

import itertools
import math
from collections import Counter
from functools import cache


def _steps(dimension):
    return [
        tuple(s * (i == j) for j in range(dimension)) for i in range(dimension) for s in (1, -1)
    ]


def _placed(cells):
    """A cell is a sorted tuple of one point, or of a stick's two ends."""
    corner = min(cells)[0]
    return frozenset(tuple(tuple(map(int.__sub__, p, corner)) for p in cell) for cell in cells)


def _around(cell):
    for point in cell:
        for step in _steps(len(point)):
            other = tuple(map(int.__add__, point, step))
            yield (other,) if len(cell) == 1 else tuple(sorted([point, other]))


@cache
def fixed(dimension, sticks, order):
    if order == 1:
        origin = (0,) * dimension
        return {
            _placed({tuple(sorted([origin, s])) if sticks else (origin,)})
            for s in _steps(dimension)
        }
    return {
        _placed(cells | {new})
        for cells in fixed(dimension, sticks, order - 1)
        for cell in cells
        for new in _around(cell)
        if new not in cells
    }


def _moved(cells, axes, signs):
    def image(point):
        return tuple(sign * point[axis] for axis, sign in zip(axes, signs, strict=True))

    return _placed({tuple(sorted(map(image, cell))) for cell in cells})


def _cycles(cells):
    points = {point for cell in cells for point in cell}
    if len(min(cells)) == 2:
        return len(cells) - len(points) + 1
    return sum(new in cells for cell in cells for new in _around(cell)) // 2 - len(cells) + 1


@cache
def free(dimension, sticks, order):
    """By cycles, chirality and the number of fixed forms."""
    left, found = set(fixed(dimension, sticks, order)), Counter()
    while left:
        cells, images = left.pop(), {1: set(), -1: set()}
        for axes in itertools.permutations(range(dimension)):
            swaps = sum(a > b for a, b in itertools.combinations(axes, 2))
            for signs in itertools.product((1, -1), repeat=dimension):
                images[(-1) ** swaps * math.prod(signs)].add(_moved(cells, axes, signs))
        forms = images[1] | images[-1]
        left -= forms
        found[_cycles(cells), images[1] != images[-1], len(forms)] += 1
    return found
