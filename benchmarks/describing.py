"""Making families."""

import polyenum as pe

from .targets import benchmark


@benchmark(at_most=0.1)
def time_the_largest_named_family():
    assert len(pe.Polyform([(0, 0, 11)], "kisrhombille").orientations()) == 12


@benchmark(at_most=0.1)
def time_a_tiling_of_64_classes():
    ends = [(n * (n + 1) / 2, (n + 1) * (n + 2) / 2) for n in range(8)]
    tiles = [[(a, c), (b, c), (b, d), (a, d)] for a, b in ends for c, d in ends]
    assert len(pe.Family.from_tiles(tiles, [(36, 0), (0, 36)]).tiles) == 64
