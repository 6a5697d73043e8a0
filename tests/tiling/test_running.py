"""Workers, seeds, laziness and Ctrl-C."""

import itertools
import threading
import tracemalloc

import pytest

import polyenum as pe
from polyenum._tiling.exact.cover import Cover

from support import run_python
from tiling_oracle import plain

pytestmark = pytest.mark.usefixtures("no_glance")

PENTOMINOES = [pe.Piece(shape) for shape in pe.generate(5)]
ANY_TETROMINOES = [pe.Piece(shape, copies=None) for shape in pe.generate(4)]


def rectangle(width, height):
    return pe.Board.rectangle(width=width, height=height)


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize(
    ("board", "pieces"), [(rectangle(15, 4), PENTOMINOES), (rectangle(6, 4), ANY_TETROMINOES)]
)
def test_results_and_their_order_ignore_workers(board, pieces, distinct):
    puzzle = pe.Puzzle(board, pieces)
    alone = list(puzzle.solutions(distinct=distinct, workers=1))
    assert len(set(alone)) == len(alone) > 300
    for workers in (2, 5):
        assert puzzle.count(distinct=distinct, workers=workers) == len(alone)
        assert list(puzzle.solutions(distinct=distinct, workers=workers)) == alone


@pytest.mark.parametrize("seed", [None, 0, 7])
def test_one_solution_ignores_workers(seed):
    found = {pe.Puzzle(rectangle(20, 3), PENTOMINOES).solve(seed=seed, workers=n) for n in (1, 3)}
    assert len(found) == 1


@pytest.mark.parametrize("optional", [(), [(0, 0), (2, 2), (4, 4), (4, 0), (0, 4)]])
@pytest.mark.parametrize("orders", [[5], [4, 5]])  # with more than 64 orientations, no table
def test_each_way_to_count_the_last_levels_agrees_with_listing(orders, optional):
    board = pe.Board([(x, y) for x in range(5) for y in range(5)], optional=optional)
    shapes = [shape for order in orders for shape in pe.generate(order)]
    puzzle = pe.Puzzle(board, shapes, copies=(0, 1))
    assert puzzle.count(workers=1) == sum(1 for _ in puzzle.solutions()) > 0


def test_seeds_give_varied_solutions():
    board = rectangle(10, 6)
    puzzle, oracle = pe.Puzzle(board, PENTOMINOES), plain(board, PENTOMINOES)
    assert len({oracle.read(puzzle.solve(seed=seed)) for seed in range(10)}) >= 8


def test_a_search_with_restarts_ends_when_there_is_no_solution():
    board = pe.Board([(x, y) for x in range(21) for y in range(3) if x != 1])
    assert pe.Puzzle(board, PENTOMINOES).solve(seed=1) is None


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("distinct", [False, True])
def test_solutions_are_lazy_and_leave_no_thread(distinct, workers):
    before, board = set(threading.enumerate()), rectangle(12, 12)
    pieces = [pe.Piece(shape, copies=None) for shape in pe.generate(2)]
    tilings = pe.Puzzle(board, pieces).solutions(distinct=distinct, workers=workers, progress=False)
    oracle = plain(board, pieces)
    assert len({oracle.read(tiling) for tiling in itertools.islice(tilings, 3)}) == 3
    del tilings
    assert set(threading.enumerate()) <= before


def test_two_listings_of_a_puzzle_do_not_disturb_each_other():
    puzzle = pe.Puzzle(rectangle(4, 4), ANY_TETROMINOES)
    pairs = zip(puzzle.solutions(), puzzle.solutions(), strict=True)
    assert [a == b for a, b in pairs] == [True] * 117


@pytest.mark.parametrize(
    "work",
    [
        "endless.count(workers=2)",
        "sum(1 for _ in endless.solutions(workers=2))",
        "hopeless.solve(workers=2)",
        "untourable.count(workers=2)",
        "pe.Puzzle(pe.Board.rectangle(width=28, height=28), pe.generate(2), copies=None).count()",
    ],
)
def test_ctrl_c_stops_the_work_and_its_threads(work):
    script = f"""
        import os, signal, threading
        import polyenum as pe

        signal.signal(signal.SIGINT, signal.default_int_handler)
        board = pe.Board.rectangle(width=9, height=9, optional=True)
        endless = pe.Puzzle(board, pe.generate(5))
        # Straight tetrominoes need a side that 4 divides, which no quick check knows.
        board = pe.Board.rectangle(width=26, height=26)
        hopeless = pe.Puzzle(board, [pe.TETROMINOES["I"]], copies=None)
        # One tiling, whose check for a tour must try them all: the two halves meet in one cell.
        halves = [(x, y) for x in range(25) for y in range(12) if x != 12 or y == 5]
        untourable = pe.Puzzle(pe.Board(halves), pe.generate(1), copies=None, rules=pe.Tour("king"))
        timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
        timer.start()
        try:
            {work}
        except KeyboardInterrupt:
            timer.join()
            small = pe.Puzzle(pe.Board.rectangle(width=20, height=3), pe.generate(5))
            print(threading.active_count(), small.count())
    """
    assert run_python(script, timeout=30).stdout == "1 8\n"


def test_progress_goes_to_stderr(capsys):
    assert pe.Puzzle(rectangle(20, 3), PENTOMINOES).count(progress=True) == 8
    out, err = capsys.readouterr()
    assert (out, "%" in err) == ("", True)


@pytest.mark.parametrize("options", [{}, {"rules": [pe.Apart()]}, {"placed": [[(0, 0), (0, 1)]]}])
def test_the_limits_hold_while_placements_are_listed(options):
    puzzle = pe.Puzzle(rectangle(28, 28), [*pe.generate(2), *pe.generate(6)], None, None, **options)
    for ask in (puzzle.solve, puzzle.count, lambda **more: puzzle.count(True, limit=2, **more)):
        with pytest.raises(TimeoutError):
            ask(timeout=0)
    with pytest.raises(MemoryError, match="max_memory"):
        puzzle.count(max_memory=10**6)
    assert "placements" not in vars(puzzle._layout)


@pytest.mark.parametrize("limit", [None, 2])
@pytest.mark.parametrize("memory", [3000, 960_000])
def test_running_out_of_memory_names_the_option(memory, limit):
    puzzle = pe.Puzzle(rectangle(15, 10), [pe.PENTOMINOES["Y"]], copies=None)
    with pytest.raises(MemoryError, match="max_memory") as caught:
        puzzle.count(limit=limit, max_memory=memory)
    assert "order" not in str(caught.value)


def test_the_symmetries_of_a_large_torus_take_little_memory():
    torus = pe.Board.rectangle(width=24, height=24, torus=True)
    puzzle = pe.Puzzle(torus, pe.generate(2), copies=None)
    tracemalloc.start()
    try:
        assert puzzle.count(True, limit=2, max_memory=10**8) == 2
        assert tracemalloc.get_traced_memory()[1] < 10**8
    finally:
        tracemalloc.stop()


def test_a_large_board_is_listed_without_a_search(monkeypatch):
    monkeypatch.delattr(Cover, "solver")
    tilings = pe.Puzzle(rectangle(80, 80), pe.generate(2), copies=None).solutions()
    assert len(set(itertools.islice(tilings, 3))) == 3


def test_a_stored_count_of_free_solids_opens_for_real_ones(tmp_path):
    cube, path = pe.Board.box(width=3, height=3, depth=3), tmp_path / "run"
    assert pe.Puzzle(cube, pe.SOMA, "free").count(True, checkpoint=path) == 563
    assert pe.Puzzle(cube, pe.SOMA).count(True, checkpoint=path) == 240
