"""Periodic tilings to test with, as the arguments of `Family.from_tiles`."""

import itertools
import math
import random

import numpy as np

BRICKS = [[(0, 0), (2, 0), (2, 1), (0, 1)]], [(2, 0), (1, 1)]
HERRINGBONE = (
    [[(0, 0), (2, 0), (2, 1), (0, 1)], [(2, -1), (3, -1), (3, 1), (2, 1)]],
    [(1, 1), (2, -2)],
)
# Concave tiles, each of which shares two sides with one neighbour.
ELLS = (
    [[(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)], [(1, 1), (2, 1), (2, 2), (1, 2)]],
    [(2, 0), (0, 2)],
)
# A grid of squares in which every fourth is left out.
SIEVE = (
    [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for x, y in [(0, 0), (1, 0), (0, 1)]],
    [(2, 0), (0, 2)],
)


def random_tiling(seed):
    """A few squares, each whole or cut by diagonals, on a square, oblong or sheared grid."""
    rng = random.Random(seed)
    width, height = rng.choice([(1, 1), (2, 1), (2, 2), (3, 1), (3, 2)])
    tiles = []
    for x, y in itertools.product(range(width), range(height)):
        a, b, c, d, middle = (x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1), (x + 0.5, y + 0.5)
        left, right = (x, y + 0.5), (x + 1, y + 0.5)
        tiles += rng.choice(
            [
                [[a, b, c, d]],
                [[a, b, c], [a, c, d]],
                [[a, b, d], [b, c, d]],
                [[a, b, right, left], [left, right, c, d]],
                [[a, b, middle], [b, c, d, a, middle]],
            ]
        )
    matrix = np.array(
        rng.choice([[(1, 0), (0, 1)], [(1, 0), (0, 1.5)], [(1, 0), (0.5, 0.75**0.5)]])
    )
    periods = np.array([(width, 0), (rng.randrange(width), height)])
    return [(np.array(tile) @ matrix).tolist() for tile in tiles], (periods @ matrix).tolist()


def disguised(tiles, periods, seed):
    """The same tiling, turned, scaled, perhaps mirrored, shuffled and given with longer periods."""
    rng = random.Random(seed)
    a, b = np.array(periods, float)
    across, up = rng.choice([(1, 1), (2, 1), (1, 3), (2, 2)])
    periods = np.array([across * a, up * b + rng.randint(-3, 3) * across * a])
    angle, scale = rng.uniform(0, math.tau), 10 ** rng.uniform(-3, 3)
    matrix = scale * np.array(
        [[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]]
    )
    matrix[0] *= rng.choice([1, -1])
    found = [
        np.roll(np.array(tile)[:: rng.choice([1, -1])], rng.randrange(3), axis=0)
        + i * a
        + j * b
        + rng.randint(-2, 2) * periods[0]
        + (5.1, -2.7)
        for tile in tiles
        for i, j in itertools.product(range(across), range(up))
    ]
    rng.shuffle(found)
    return [(tile @ matrix).tolist() for tile in found], (periods @ matrix).tolist()
