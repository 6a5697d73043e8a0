"""One tiling by many different pieces, with the making of the puzzle included.

The time of a search depends on its luck, so each benchmark has several seeds, and all of them
together must meet the target for one.
"""

import polyenum as pe

from .targets import ONE_WORKER, benchmark


def rectangles(width, height, copies=1, holes=()):
    cells = [(x, y) for x in range(width) for y in range(height) if (x, y) not in holes]
    return pe.Board([(x + i * (width + 1), y) for i in range(copies) for x, y in cells])


def solve(puzzle, pieces, seeds=3):
    tilings = [puzzle.solve(seed, **ONE_WORKER) for seed in range(seeds)]
    assert all(len(tiling.placements) == pieces for tiling in tilings)
    assert len(set(tilings)) == seeds


@benchmark(at_most=15)
def time_heptominoes_in_three_rectangles():
    solve(pe.Puzzle(rectangles(11, 23, 3, holes=[(5, 11)]), pe.generate(7)), 108)


@benchmark(at_most=300, once=True)
def time_octominoes_51x58():
    holes = [(x, y) for x in (12, 38) for y in (10, 47)] + [(25, 19), (25, 38)]
    solve(pe.Puzzle(rectangles(51, 58, holes=holes), pe.generate(8)), 369)


@benchmark(at_most=5, once=True)
def time_hexominoes_in_six_squares():
    solve(pe.Puzzle(rectangles(6, 6, 6), [*pe.generate(6), *pe.generate(3)]), 37)


@benchmark(at_most=1)
def time_nonominoes_9x9():
    solve(pe.Puzzle(rectangles(9, 9), pe.generate(9), copies=None), 9)


@benchmark(at_most=3)
def time_decominoes_10x10():
    solve(pe.Puzzle(rectangles(10, 10), pe.generate(10), copies=None), 10)


@benchmark(at_most=1000, once=True)
def peakmem_heptominoes_in_three_rectangles():
    time_heptominoes_in_three_rectangles()


@benchmark(at_most=1000, once=True)
def peakmem_octominoes_51x58():
    time_octominoes_51x58()


@benchmark(at_most=1000, once=True)
def peakmem_hexominoes_in_six_squares():
    time_hexominoes_in_six_squares()


@benchmark(at_most=1000, once=True)
def peakmem_decominoes_10x10():
    time_decominoes_10x10()
