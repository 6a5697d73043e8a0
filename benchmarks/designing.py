"""Loops over small puzzles, as designers write them, with no option set. Each gives the
milliseconds for one puzzle, with its making."""

import itertools
import random
import time

import polyenum as pe

from .targets import benchmark

PENTOMINOES = list(pe.PENTOMINOES.values())
STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)


def figure(pieces, rng):
    """A board that the pieces tile: each takes the snuggest of some random places."""
    cells = set()
    for piece in pieces:
        ways, places = piece.orientations(), []
        for _ in range(300):
            dx, dy = rng.randint(-6, 2), rng.randint(-6, 2)
            place = [(x + dx, y + dy) for x, y in rng.choice(ways).cells]
            if cells.isdisjoint(place):
                contacts = sum((x + i, y + j) in cells for x, y in place for i, j in STEPS)
                places.append((contacts, place))
        cells.update(max(places)[1])
    return pe.Board(cells)


def boards():
    """A different one each time, with 3 to 5 pentominoes."""
    rng = random.Random(1)
    sets = [rng.sample(PENTOMINOES, 3 + number % 3) for number in range(300)]
    return [(figure(pieces, rng), pieces) for pieces in sets]


def sets():
    """Every four pentominoes, on 4 by 5."""
    board = pe.Board.rectangle(width=5, height=4)
    return [(board, pieces) for pieces in itertools.combinations(PENTOMINOES, 4)]


def loop(cases, question):
    def timed():
        started = time.process_time()
        answers = [question(pe.Puzzle(*case)) for case in cases]
        assert any(answers)
        return 1000 * (time.process_time() - started) / len(cases)

    return min(timed() for _ in range(5))


def is_unique(puzzle):
    return puzzle.count(distinct=True, limit=2) == 1


@benchmark(at_most=0.5)
def track_boards_solve():
    return loop(boards(), pe.Puzzle.solve)


@benchmark(at_most=0.5)
def track_boards_count():
    return loop(boards(), pe.Puzzle.count)


@benchmark(at_most=0.5)
def track_boards_unique():
    return loop(boards(), is_unique)


@benchmark(at_most=0.5)
def track_sets_solve():
    return loop(sets(), pe.Puzzle.solve)


@benchmark(at_most=0.5)
def track_sets_count():
    return loop(sets(), pe.Puzzle.count)


@benchmark(at_most=0.5)
def track_sets_unique():
    return loop(sets(), is_unique)


@benchmark()
def track_soma_solve():
    return loop([(pe.Board.box(width=3, height=3, depth=3), pe.SOMA)] * 10, pe.Puzzle.solve)


for _name, _function in list(globals().items()):
    if _name.startswith("track_"):
        _function.unit = "ms"
