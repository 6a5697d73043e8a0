"""Placed pieces, limits, the fullest cover, mirror images, names, and long counts."""

import pickle
import random
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._tiling.exact import counting

from support import FORMATS, Watching
from tiling_oracle import Plain, plain

DOMINO, T, L = pe.Polyomino.parse("##"), pe.TETROMINOES["T"], pe.TETROMINOES["L"]
SMALL = [*pe.generate(2), *pe.generate(3), *pe.generate(4)]
seeds, few = st.integers(0, 2**32), settings(max_examples=settings().max_examples // 3)


def board(width, height, **options):
    return pe.Board.rectangle(width=width, height=height, **options)


def random_puzzle(rng, **options):
    region = board(*rng.choice([(3, 3), (4, 2), (4, 3), (5, 2)]), **options)
    shapes = rng.sample(SMALL, rng.randint(1, 3))
    return region, [pe.Piece(s, copies=rng.choice([None, None, (0, 2), (1, 2)])) for s in shapes]


def cells_of(spots):
    return [spot[0] for spot in spots]


@few
@given(seeds)
def test_placed_pieces_keep_the_tilings_that_have_them(seed):
    rng = random.Random(seed)
    region, pieces = random_puzzle(rng, optional=rng.random() < 0.3, torus=rng.random() < 0.2)
    oracle = plain(region, pieces)
    tilings = list(oracle.tilings())
    some = sorted(sorted(spots) for _, spots in rng.choice(tilings or [()]))
    clues = {frozenset(spots) for spots in rng.sample(some, min(len(some), rng.randint(1, 2)))}
    expected = {each for each in tilings if clues <= {spots for _, spots in each}}
    puzzle = pe.Puzzle(region, pieces, placed=map(cells_of, clues))
    assert puzzle.count() == len(expected)
    assert puzzle.count(limit=2) == min(2, len(expected))
    if len(expected) < 300:
        assert {oracle.read(tiling) for tiling in puzzle.solutions()} == expected
        classes = len(set(oracle.classes(expected).values()))
        assert puzzle.count(distinct=True) == puzzle.count(True, limit=10**4) == classes


@few
@given(seeds)
def test_the_fullest_cover_is_the_best_of_all_packings(seed):
    rng = random.Random(seed)
    region, pieces = random_puzzle(rng, optional=True)
    oracle = plain(region, pieces)
    best = max((sum(len(spots) for _, spots in each) for each in oracle.tilings()), default=None)
    found = pe.Puzzle(region, pieces).solve(maximize="cells")
    assert (found and sum(len(spots) for _, spots in oracle.read(found))) == best


def test_the_fullest_cover_loosens_only_what_leaves_no_choice():
    def covered(region, pieces, **options):
        found = pe.Puzzle(region, pieces, **options).solve(maximize="cells")
        return found and sum(len(placement.cells) for placement in found.placements)

    cross = pe.PENTOMINOES["X"]
    assert covered(board(9, 9), [cross], copies=None) == 50
    assert covered(board(9, 9, optional=True), [cross], copies=None) == 50
    assert covered(board(7, 7), pe.PENTOMINOES) == 45
    assert covered(board(2, 2), [cross]) == 0
    assert covered(board(2, 2), [cross], copies=(1, 2)) is None
    assert covered(pe.Board.parse("#??/???/???"), [cross]) is None
    assert covered(board(5, 1), [DOMINO], copies=None, rules=pe.Apart()) == 4
    assert covered(board(4, 1), [DOMINO], copies=None, placed=[[(1, 0), (2, 0)]]) == 2


@pytest.mark.parametrize(
    ("region", "pieces", "counts"),
    [
        (board(20, 3), list(pe.generate(5)), (8, 4, 2)),
        (board(4, 4), [pe.Piece(DOMINO, copies=None)], (36, 12, 9)),
        (pe.Board.box(width=3, height=3, depth=3), list(pe.SOMA.values()), (11520, 480, 240)),
    ],
)
def test_mirror_images_can_be_kept_apart(region, pieces, counts):
    puzzle = pe.Puzzle(region, pieces, "one-sided" if region.family == "polycube" else "free")
    assert tuple(puzzle.count(each) for each in (False, "one-sided", True)) == counts
    assert puzzle.count("one-sided", limit=1000) == counts[1]
    assert sum(1 for _ in puzzle.solutions("one-sided")) == counts[1]


def test_turns_alone_match_the_oracle():
    oracle = Plain("polyomino", board(4, 4).cells, [(DOMINO.cells, "free", None)])
    tilings = list(oracle.tilings())
    turns = [(p, m) for p, m in oracle.symmetries() if is_turn(m)]
    oracle.symmetries = lambda: turns
    found = pe.Puzzle(board(4, 4), [DOMINO], copies=None).count("one-sided")
    assert found == len(set(oracle.classes(tilings).values()))


def is_turn(images):
    (x, y), (a, b), (c, d) = (images[(cell,)][0] for cell in [(0, 0), (1, 0), (0, 1)])
    return (a - x) * (d - y) > (b - y) * (c - x)


def test_a_limit_ends_a_count_that_would_not():
    assert pe.Puzzle(board(9, 9, optional=True), pe.generate(5)).count(limit=500) == 500
    assert pe.Puzzle(board(40, 40), [DOMINO], copies=None).count(limit=3) == 3
    assert pe.Puzzle(board(10, 10), [DOMINO], copies=None).count(limit=10**9) == 10**9


@pytest.mark.parametrize(
    "ask",
    [
        lambda puzzle: puzzle.solve(timeout=0.1),
        lambda puzzle: puzzle.solve(maximize="cells", timeout=0.1),
        lambda puzzle: puzzle.count(timeout=0.1),
        lambda puzzle: puzzle.count(limit=1, timeout=0),
    ],
)
def test_running_out_of_time_is_no_answer(ask):
    puzzle = pe.Puzzle(board(26, 26), [pe.TETROMINOES["I"]], copies=None)
    with pytest.raises(TimeoutError, match="no answer after"):
        ask(puzzle)
    assert puzzle._problem._solvable is None


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda p: p.count(limit=0), ValueError, "at least 1"),
        (lambda p: p.count(limit=2, checkpoint="x"), ValueError, "keeps no checkpoint"),
        (lambda p: p.solve(timeout=-1), ValueError, "at least 0"),
        (lambda p: p.solve(timeout=float("nan")), ValueError, "at least 0"),
        (lambda p: p.solve(timeout="1"), TypeError, "seconds"),
        (lambda p: p.solve(maximize="pieces"), ValueError, "cells"),
        (lambda p: p.count("sideways"), TypeError, "one-sided"),
    ],
)
def test_bad_options(call, error, words):
    with pytest.raises(error, match=words):
        call(pe.Puzzle(board(2, 2), [DOMINO], copies=2))


@pytest.mark.parametrize(
    ("placed", "error", "words"),
    [
        ([[(0, 0), (1, 1)]], ValueError, "none of the pieces"),
        ([[]], ValueError, "none of the pieces"),
        ([[(1, 0), (2, 0)]], ValueError, r"\(2, 0\) is not on the board"),
        ([[(0, 0), (1, 0)], [(0, 0), (0, 1)]], ValueError, "twice"),
        ([(0, 0), (1, 0)], TypeError, "tuple of 2 integers"),
        ([DOMINO], TypeError, "by its cells"),
    ],
)
def test_bad_placed_pieces(placed, error, words):
    with pytest.raises(error, match=words):
        pe.Puzzle(board(2, 2), [DOMINO], copies=2, placed=placed)


def test_causes_that_are_named():
    twice = [[(0, 0), (1, 0)], [(0, 1), (1, 1)]]
    puzzle = pe.Puzzle(board(3, 2, optional=True), [DOMINO], placed=twice)
    assert (puzzle.count(), "placed 2 times" in puzzle.explain()) == (0, True)


def test_equal_pieces_share_out_their_names_and_count_as_one():
    pieces = {"left": pe.Piece(DOMINO, color="teal"), "right": pe.Piece(DOMINO, name="R", copies=2)}
    puzzle = pe.Puzzle(board(3, 2), pieces, placed=[[(2, 0), (2, 1)]])
    assert puzzle.count() == 2
    for tiling in puzzle.solutions():
        looks = [(each.piece.name, each.piece.color) for each in tiling.placements]
        assert looks == [("R", None), ("R", None), ("left", "teal")]


def designed():
    pieces = [pe.Piece(L, name="L", color="teal"), pe.Piece(L, name="J")]
    return pe.Puzzle(board(4, 2), pieces, placed=[[(0, 0), (1, 0), (2, 0), (0, 1)]])


@pytest.mark.parametrize("stored", [False, True])
def test_a_pickle_keeps_names_colours_and_placed_pieces(stored):
    data = (FORMATS / "placed-1.pickle").read_bytes() if stored else pickle.dumps(designed())
    (tiling,) = pickle.loads(data).solutions()
    looks = [(each.piece.name, each.piece.color) for each in tiling.placements]
    assert looks == [("L", "teal"), ("J", None)]


def tray():
    return pe.Puzzle(board(15, 4), pe.generate(5))


def test_a_stored_checkpoint_resumes_on_any_workers(tmp_path, monkeypatch):
    monkeypatch.setattr(counting, "MOST_SHARES", 16)
    path = shutil.copy(FORMATS / "checkpoint-2.puzzle", tmp_path)
    with Watching(3) as pool:
        assert tray().count(checkpoint=path, executor=pool) == 1472
        assert len(pool.tasks) == 16 - 9
        assert tray().count(checkpoint=path, executor=pool) == 1472
        assert len(pool.tasks) == 16 - 9
    others = pe.Puzzle(board(20, 3), pe.generate(5)), pe.Puzzle(board(2, 2), [T])
    for other, distinct in (tray(), True), (others[0], False), (others[1], False):
        with pytest.raises(ValueError, match="another job"):
            other.count(distinct, checkpoint=path)


def test_counts_on_other_processes(monkeypatch):
    monkeypatch.setattr(counting, "at_once", lambda *_: None)
    toured = pe.Puzzle(board(4, 4), pe.generate(4), copies=None, rules=pe.Tour())
    dominoes = pe.Puzzle(board(4, 4), [DOMINO], copies=None)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert toured.count(executor=pool, workers=2) == toured.count()
        assert dominoes.count(distinct=True, executor=pool) == 9


def test_a_sweep_keeps_to_its_memory():
    puzzle = pe.Puzzle(board(20, 20), [DOMINO], copies=None)
    with pytest.raises(MemoryError, match="max_memory"):
        puzzle.count(max_memory=10**6)
