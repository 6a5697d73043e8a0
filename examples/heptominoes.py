"""Fill three 11x23 rectangles, each without its centre cell, with the 108 heptominoes.

One heptomino has a hole, so it must lie round one of the centres.
"""

import polyenum as pe

rectangle = [(x, y) for x in range(11) for y in range(23) if (x, y) != (5, 11)]
board = pe.Board([(x + 12 * i, y) for i in range(3) for x, y in rectangle])

puzzle = pe.Puzzle(board, pe.generate(7))
tiling = puzzle.solve()

print(f"{len(tiling.placements)} heptominoes cover {len(board)} cells")
pe.save(tiling, "heptominoes.svg")
