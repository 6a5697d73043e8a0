"""The two ends of the polyomino search, vector and scalar: each is right, and they agree."""

from collections import Counter
from functools import partial

import numpy as np
import pytest

import polyenum as pe
from polyenum import _core
from polyenum._lattices import SQUARE
from polyenum._running import new_control
from polyenum._trees.shapes import ROOT, ShapeTree

import oracle
import published
from support import cells_of, every_kind, slow

WALKER = _core.Walker
needs_vectors = pytest.mark.skipif(
    not WALKER(10, 255, [], 10, 10, 0).vectors, reason="this processor or build has no vector code"
)
each_way = pytest.mark.parametrize("vectors", [False, pytest.param(True, marks=needs_vectors)])


@pytest.fixture
def use(monkeypatch):
    return lambda vectors: monkeypatch.setattr(_core, "Walker", partial(WALKER, vectors=vectors))


@pytest.fixture
def both(use):
    """The results of a call with the scalar code and with the vector code."""
    return lambda call: [use(vectors) or call() for vectors in (False, True)]


def test_the_scalar_code_can_be_forced():
    assert not WALKER(10, 255, [], 10, 10, 0, vectors=False).vectors


@each_way
@every_kind
def test_each_way_lists_what_the_oracle_does(use, vectors, kind):
    use(vectors)
    for order in range(1, 8):
        assert Counter(cells_of(pe.generate(order, kind))) == Counter(oracle.shapes(order, kind))
    assert len(pe.catalog(12, kind)) == published.KINDS[kind][12]


@needs_vectors
@every_kind
@pytest.mark.parametrize("order", [*range(3, 14), slow(14), slow(15)])
def test_whole_listings_agree_to_the_byte(both, order, kind):
    assert np.array_equal(*both(lambda: pe.catalog(order, kind)._records))


@needs_vectors
@every_kind
@pytest.mark.parametrize("order", [16, 17, 19, 22, 26, 30])
def test_subtrees_from_all_over_a_large_tree_agree(both, order, kind):
    """Here boxes pass 64 sites, words tie, and queues fill several vectors."""
    search = ShapeTree(SQUARE, order, kind, ())
    random = np.random.default_rng(order)
    paths = ROOT
    for depth in range(1, order - 3):
        paths = search._descend(paths, depth)
        # Early children have the longest queues, and late ones the largest boxes.
        ends = [0, len(paths) - 1]
        paths = paths[np.union1d(ends, random.integers(len(paths), size=200))]
    scalar, vector = both(lambda: search.records(paths, new_control()))
    assert len(scalar) > 1000
    assert np.array_equal(scalar, vector)
    assert search._count(paths, new_control()) == len(scalar)


@needs_vectors
@every_kind
def test_a_walk_may_start_at_any_depth(use, kind):
    search = ShapeTree(SQUARE, 9, kind, ())
    use(False)
    expected = search.records(ROOT, new_control())
    use(True)
    for depth in range(9):
        assert np.array_equal(search.records(search._descend(ROOT, depth), new_control()), expected)


@needs_vectors
@every_kind
def test_filters_and_keys_agree(both, kind):
    assert np.array_equal(*both(lambda: pe.catalog(11, kind, holes=1)._records))
    search = ShapeTree(SQUARE, 11, kind, ())
    keys = ("width", "perimeter")
    assert np.array_equal(*both(lambda: search._rows(ROOT, 11, 2, keys, new_control())))


@each_way
@pytest.mark.parametrize("depth", [3, 5, 6, 7, 8])
def test_paths_walked_together_give_what_each_does_alone(use, vectors, depth):
    """Successive siblings share their way down; gaps, repeats and cousins must not."""
    use(vectors)
    search = ShapeTree(SQUARE, 9, "free", ())
    paths = search._descend(ROOT, depth)[:300]
    paths = np.repeat(paths, np.random.default_rng(depth).choice([0, 1, 1, 2], len(paths)), axis=0)
    apart = [search.records(path[None], new_control()) for path in paths]
    assert np.array_equal(search.records(paths, new_control()), np.concatenate(apart))
