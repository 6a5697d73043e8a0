"""Best packings, with their proofs. Each benchmark checks its answer."""

import polyenum as pe

from .targets import ONE_WORKER, benchmark


@benchmark(at_most=3)
def time_most_pentominoes_apart_8x8():
    puzzle = pe.Puzzle(pe.Board.rectangle(width=8, height=8), pe.PENTOMINOES, rules=[pe.Apart()])
    assert len(puzzle.solve(maximize="cells", **ONE_WORKER).placements) == 8


@benchmark(at_most=3)
def time_fewest_squares_13x13():
    squares = [pe.Polyomino.parse("/".join(["#" * side] * side)) for side in range(1, 13)]
    puzzle = pe.Puzzle(pe.Board.rectangle(width=13, height=13), squares, copies=None)
    assert len(puzzle.solve(minimize="pieces", **ONE_WORKER).placements) == 11
