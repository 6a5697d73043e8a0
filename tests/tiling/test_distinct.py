"""Two tilings are one if a symmetry of the board maps one to the other, whatever is on offer."""

import itertools
import random
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from unittest import mock

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._tiling import symmetry
from polyenum._tiling.exact import classes

from tiling_oracle import plain

pytestmark = pytest.mark.usefixtures("no_glance")

L = pe.TETROMINOES["L"]
DOMINO = pe.Polyomino.parse("##")
CUBE = pe.Board.box(width=3, height=3, depth=3)
COPIES = [None, None, 1, 2, (0, 1), (0, 1), (0, 2), (1, 3)]


def board(width, height, **options):
    return pe.Board.rectangle(width=width, height=height, **options)


def random_puzzle(rng):
    """Each shape comes in some of its images, with copies of their own."""
    if rng.random() < 0.2:
        region, family = pe.Board.box(width=2, height=2, depth=2), "polycube"
        kinds = ["one-sided", "one-sided", "fixed"]
    else:
        sides = rng.choice([(3, 3), (3, 3), (4, 2), (4, 3), (3, 2), (2, 2)])
        family, kinds = "polyomino", ["one-sided", "fixed", *map(str, pe.Kind)]
        region = board(*sides, torus=rng.random() < 0.3, optional=rng.random() < 0.15)
    pieces = [pe.Piece(pe.catalog(1, family=family)[0], copies=rng.choice([(0, 1), (0, 3)]))]
    for _ in range(rng.randint(1, 3)):
        images = rng.choice(pe.catalog(rng.randint(2, 4), family=family)).orientations()
        kind = rng.choice(kinds)
        for shape in rng.sample(images, min(len(images), rng.randint(1, 4))):
            pieces.append(pe.Piece(shape, kind, rng.choice(COPIES) if len(pieces) < 3 else (0, 2)))
    return region, pieces


def is_apart(oracle, tiling, numbers):
    chosen = [spots for number, spots in tiling if number in numbers]
    return not any(
        oracle.wrap((tuple(x + step * (i == axis) for i, x in enumerate(point)),)) in other
        for one, other in itertools.permutations(chosen, 2)
        for (point,) in one
        for axis in range(len(point))
        for step in (1, -1)
    )


@pytest.mark.parametrize("way", ["terms", "listing", "no table"])
@settings(max_examples=settings().max_examples // 3)
@given(st.integers(0, 2**32))
def test_every_call_agrees_with_the_definition(way, seed):
    rng = random.Random(seed)
    region, pieces = random_puzzle(rng)
    oracle, rules, clues = plain(region, pieces), [], []
    tilings = list(itertools.islice(oracle.tilings(), 601))
    assume(0 < len(tilings) <= 600)
    if rng.random() < 0.3:
        clues = sorted(sorted(spots) for _, spots in rng.choice(tilings))[:1]
        tilings = [t for t in tilings if all(set(c) in [s for _, s in t] for c in clues)]
    for piece in rng.sample(pieces, rng.choice([0, 0, 1, 2])):
        rules.append(pe.Apart(piece))
        numbers = {oracle.names.index(plain(region, [piece]).names[0])}
        tilings = [tiling for tiling in tilings if is_apart(oracle, tiling, numbers)]
    number = oracle.classes(tilings)
    expected = len(set(number.values()))

    placed = [[spot[0] for spot in spots] for spots in clues]
    puzzle = pe.Puzzle(region, pieces, rules=rules, placed=placed)
    with (
        mock.patch.object(classes, "MOST_TERMS", 0 if way == "listing" else 24),
        mock.patch.object(symmetry, "MOST_IMAGES", -1 if way == "no table" else 10**6),
    ):
        assert puzzle.count(workers=1) == len(tilings)
        assert puzzle.count(distinct=True, workers=1) == expected
        assert puzzle.count(distinct=True, limit=1000, workers=1) == expected
        assert puzzle.count(distinct=True, limit=2, workers=1) == min(2, expected)
        found = [number[oracle.read(each)] for each in puzzle.solutions(True, workers=1)]
    assert sorted(found) == list(range(expected))


def test_soma_with_no_kind_or_with_names():
    named = [pe.Piece(shape, name=name) for name, shape in pe.SOMA.items()]
    puzzles = [
        pe.Puzzle(CUBE, pe.SOMA),
        pe.Puzzle(CUBE, named),
        pe.Puzzle(CUBE, named, "one-sided"),
    ]
    assert [puzzle.count(distinct=True) for puzzle in puzzles] == [240] * 3


def test_an_unused_chiral_piece_changes_nothing():
    box = pe.Board.box(width=2, height=2, depth=2)
    pieces = [pe.Piece(pe.SOMA["V"], copies=2), DOMINO]
    spare = pe.Piece(pe.SOMA["A"], copies=(0, 1))
    assert [pe.Puzzle(box, own).count(True) for own in (pieces, [*pieces, spare])] == [2, 2]


def test_classes_too_many_to_list_with_one_hand_of_a_piece():
    """Tilings with an L have four images at most, and those without have eight."""
    dominoes = pe.Puzzle(board(8, 8), [DOMINO], copies=None)
    both = pe.Puzzle(board(8, 8), [DOMINO, L], "one-sided", copies=None)
    with_l = both.count("one-sided") - dominoes.count("one-sided")
    assert both.count(True) == with_l + dominoes.count(True) > 10**9


def test_classes_too_many_to_list_with_a_placed_piece():
    """A tiling with a square in the corner is one of those with a square in any corner."""
    square, corner = pe.TETROMINOES["O"], [(0, 0), (1, 0), (0, 1), (1, 1)]
    puzzle = pe.Puzzle(board(10, 8), [DOMINO, square], copies=None, placed=[corner])
    raw = puzzle.count()
    assert 10**9 < raw // 4 < puzzle.count(True) < raw


def test_listed_classes_go_through_an_executor_and_a_checkpoint(tmp_path):
    region, pieces = board(4, 4, torus=True), [pe.Piece(DOMINO, copies=None)]
    oracle, path = plain(region, pieces), tmp_path / "run"
    expected = len(set(oracle.classes(oracle.tilings()).values()))
    puzzle = pe.Puzzle(region, pieces, placed=[[(0, 0), (1, 0)]])  # each class has such a tiling
    with (
        mock.patch.object(classes, "MOST_TERMS", 0),
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
    ):
        assert puzzle.count(True, executor=pool, checkpoint=path) == expected
        assert puzzle.count(True, checkpoint=path) == expected
