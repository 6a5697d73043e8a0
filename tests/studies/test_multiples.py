"""Common multiples and rectangles, against trying every figure in plain Python."""

import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._studies import multiples

import family_oracle
import oracle
from tiling_oracle import Plain, plain

P = pe.PENTOMINOES
seeds, few = st.integers(0, 2**32), settings(max_examples=settings().max_examples // 4)


def fixed(family, order):
    return (
        oracle.shapes(order, "fixed")
        if family == "polyomino"
        else family_oracle.fixed(family, order)
    )


def tiles(family, cells, shape, kind):
    return next(Plain(family, cells, [(shape.cells, kind, None)]).tilings(), None) is not None


def check(found, a, b, kind):
    for tiling, shape in zip(found, (a, b), strict=True):
        assert plain(found[0].board, [pe.Piece(shape, kind, None)]).read(tiling)
    return len(pe.Polyform(found[0].board.cells, a.family))


@pytest.mark.parametrize(
    ("family", "orders", "most_cells"),
    [
        ("polyomino", (2, 3, 4), 8),
        ("polyiamond", (2, 3, 4), 8),
        ("polyhex", (2, 3), 6),
        ("polyking", (1, 2), 4),
        ("polystick", (1, 2), 4),
        ("polycube", (2, 4), 4),
    ],
)
def test_no_smaller_figure_is_tiled_by_both(family, orders, most_cells):
    rng = random.Random(family)
    for _ in range(5):
        kind = rng.choice(["free", "one-sided", "fixed"])
        a, b = (rng.choice(pe.catalog(rng.choice(orders), "fixed", family=family)) for _ in "ab")
        copies = most_cells // min(len(a), len(b))
        areas = (n for n in range(1, most_cells + 1) if n % len(a) == n % len(b) == 0)
        figures = (cells for n in areas for cells in fixed(family, n))
        both = (c for c in figures if tiles(family, c, a, kind) and tiles(family, c, b, kind))
        found = pe.common_multiple(a, b, copies, kind=kind)
        assert (found and check(found, a, b, kind)) == next(map(len, both), None)


@few
@given(seeds)
def test_the_order_of_the_shapes_and_the_workers_change_no_size(seed):
    rng = random.Random(seed)
    family = rng.choice(["polyomino", "polyhex", "polyiamond", "triangular-polystick"])
    a, b = rng.choices(pe.catalog(4, "fixed", family=family), k=2)
    found, swapped = pe.common_multiple(a, b, 4, workers=1), pe.common_multiple(b, a, 4)
    assert found == pe.common_multiple(a, b, 4, workers=3)
    assert (found and check(found, a, b, "free")) == (swapped and check(swapped, b, a, "free"))


def test_the_fewest_copies_for_each_pair_of_pentominoes():
    # A group for each letter from F, against each later one. A dash is more than 4, or none.
    groups = "-2222442222 2224-4--2- 422222-22 22222-22 2222422 42-422 22-24 --24 -24 2- 2"
    shown = groups.replace(" ", "")
    for text, (a, b) in zip(shown, itertools.combinations(P.values(), 2), strict=True):
        found = pe.common_multiple(a, b)
        assert text == (str(check(found, a, b, "free") // 5) if found else "-")


def test_a_figure_of_more_copies():
    a, b = P["V"], P["W"]
    assert pe.common_multiple(a, b, 5) is None
    assert check(pe.common_multiple(a, b, 6), a, b, "free") == 30


@pytest.mark.parametrize(
    ("family", "order", "side"), [("polyomino", 3, 6), ("polyomino", 4, 5), ("polyhex", 3, 4)]
)
@pytest.mark.parametrize("kind", ["free", "one-sided", "fixed"])
def test_rectangles_against_tiling_each(family, order, side, kind):
    for shape in pe.generate(order, "one-sided", family=family):
        expected = {
            (max(w, h), min(w, h))
            for w, h in itertools.product(range(1, side + 1), repeat=2)
            if w * h % order == 0
            and tiles(family, list(itertools.product(range(w), range(h))), shape, kind)
        }
        assert pe.rectangles(shape, side, kind=kind) == sorted(expected)


def test_rectangles_of_sticks_and_triangles():
    corner = pe.Polyform([((0, 0), (1, 0)), ((0, 0), (0, 1))], "polystick")
    assert pe.rectangles(corner, 3) == [(2, 2), (3, 3)]
    assert pe.rectangles(pe.catalog(2, family="polyiamond")[0], 2) == [(1, 1), (2, 1), (2, 2)]


@pytest.mark.slow
def test_the_rectangles_of_the_y_pentomino():
    primes = [(10, 5), (14, 10), (15, 14), (15, 15), (16, 10), (16, 15)]
    assert pe.rectangles(P["Y"]) == sorted([*primes, (10, 10), (15, 10)])


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: pe.common_multiple(P["I"], pe.SOMA["V"]), ValueError, "one family"),
        (lambda: pe.common_multiple(P["I"], "##"), TypeError, "made of a shape"),
        (lambda: pe.common_multiple(P["I"], P["X"], 0), ValueError, "from 1 to 64"),
        (lambda: pe.common_multiple(P["I"], pe.Polyomino.parse("#" * 101)), ValueError, "100"),
        (lambda: pe.common_multiple(P["I"], P["X"], 64, timeout=0.2), TimeoutError, "0.2 s"),
        (lambda: pe.rectangles(pe.SOMA["V"]), ValueError, "flat shapes"),
        (lambda: pe.rectangles(P["Y"], 201), ValueError, "from 1 to 200"),
        (lambda: pe.rectangles(P["Y"], 60, timeout=0.2), TimeoutError, "0.2 s"),
    ],
)
def test_bad_input_and_time_running_out(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_window_that_would_be_too_large_is_refused():
    bar = pe.Polyform([(x, 0, 0) for x in range(50)], "polycube")
    with pytest.raises(ValueError, match="lower most_copies"):
        pe.common_multiple(bar, bar, multiples.MOST_COPIES)
