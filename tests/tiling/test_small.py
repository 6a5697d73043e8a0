"""Small puzzles, which are answered on the calling thread and with little set-up."""

import itertools
import random

import numpy as np
import pytest

import polyenum as pe
from polyenum._tiling import problem


def puzzles():
    rng = random.Random(1)
    for pieces in itertools.combinations(map(pe.PENTOMINOES.get, "FLPUVY"), 3):
        yield pe.Puzzle(pe.Board.rectangle(width=5, height=3), pieces)
    for gaps in [(0, 0), (1, 0)], [(0, 0), (0, 3)], [(0, 0), (1, 1)]:
        cells = set(itertools.product(range(4), repeat=2)).difference(gaps)
        yield pe.Puzzle(pe.Board(cells), [*pe.catalog(2), *pe.catalog(3)], copies=(0, 2))
        yield pe.Puzzle(pe.Board(cells), [*pe.catalog(3), *pe.catalog(4)], copies=(0, 1))
    for _ in range(30):
        cells = rng.sample(sorted(pe.Board.rectangle(width=4, height=3).cells), rng.randint(9, 12))
        board = pe.Board(cells, optional=cells[: rng.choice([0, 0, 2])])
        pieces = rng.sample([*pe.catalog(2), *pe.catalog(3), *pe.catalog(4, "one-sided")], 3)
        yield pe.Puzzle(
            board, pieces, rng.choice(["free", "one-sided"]), rng.choice([None, (0, 2)])
        )


def answers(puzzle):
    counts = itertools.product([False, True, "one-sided"], [None, 2])
    return puzzle.solve(), puzzle.solve(3), [puzzle.count(d, limit=n) for d, n in counts]


def test_a_glance_changes_no_answer(monkeypatch):
    quick = [*map(answers, puzzles())]
    monkeypatch.setattr(problem, "SMALL", 0)
    assert quick == [*map(answers, puzzles())]
    assert {min(counts[2], 2) for _, _, counts in quick} == {0, 1, 2}


def test_a_small_puzzle_starts_no_thread_and_asks_the_system_nothing(monkeypatch):
    monkeypatch.delattr("polyenum._running.runner.Session")
    monkeypatch.delattr("polyenum._running.runner.usable_cpus")
    puzzle = pe.Puzzle(
        pe.Board.rectangle(width=5, height=3), [pe.PENTOMINOES[name] for name in "PUV"]
    )
    assert len(puzzle.solve().placements) == 3
    assert (puzzle.count(), puzzle.count(distinct=True, limit=2)) == (4, 1)
    assert pe.Puzzle(pe.Board.rectangle(width=3, height=2), pe.generate(3), copies=None).solve()


def test_a_small_puzzle_keeps_its_options(tmp_path, capsys):
    puzzle = pe.Puzzle(
        pe.Board.rectangle(width=5, height=3), [pe.PENTOMINOES[name] for name in "PUV"]
    )
    with pytest.raises(MemoryError, match="max_memory"):
        puzzle.count(max_memory=100)
    with pytest.raises(TimeoutError):
        puzzle.solve(timeout=1e-9)
    assert puzzle.count(checkpoint=tmp_path / "saved") == puzzle.count(progress=True) == 4
    assert (tmp_path / "saved").exists()
    assert "100%" in capsys.readouterr().err


def test_the_quick_arrays_are_those_of_the_cover():
    for puzzle in puzzles():
        quick, whole = puzzle._layout.arrays(), puzzle._problem.cover.arrays
        padding = [None, None, -1, -1, -1]
        for one, other, end in zip(quick, whole, padding, strict=True):
            assert np.array_equal(one[:end], other[:end])
