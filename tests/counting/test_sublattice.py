"""The sublattice method, and the families that are only counted."""

import pickle
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._counting.plan import run_all
from polyenum._counting.sublattice import plans
from polyenum._kernels.sublattice import _sublattice
from polyenum._lattices import ONLY_COUNTED
from polyenum._lattices.symmetry import identity
from polyenum._running import Runner, Task, new_control

import graph_oracle
from published import OEIS, up_to
from support import Counting, slow

SUBLATTICE = {"method": "sublattice"}
KINDS = ["free", "one-sided", "fixed"]
SOLIDS = {"4d-polycube": (4, False, 6), "5d-polycube": (5, False, 5), "3d-polystick": (3, True, 5)}
TWO_COLOURS = {
    "polyomino": 11,
    "checkered-polyomino": 10,
    "polyiamond": 13,
    "polycube": 8,
    "polystick": 8,
    "hexagonal-polystick": 12,
}


@pytest.mark.parametrize(
    ("sequence", "kind", "options", "order"),
    [
        ("A001931", "fixed", {"family": "polycube"}, 17),
        ("A000162", "one-sided", {"family": "polycube"}, 15),
        ("A038119", "free", {"family": "polycube"}, 15),
        ("A118356", "fixed", {"family": "polycube", "is_tree": True}, 17),
        ("A151830", "fixed", {"family": "4d-polycube"}, 16),
        ("A068870", "free", {"family": "4d-polycube"}, 11),
        ("A255487", "one-sided", {"family": "4d-polycube"}, 11),
        ("A151831", "fixed", {"family": "5d-polycube"}, 15),
        ("A365560", "fixed", {"family": "3d-polystick"}, 13),
        ("A365559", "free", {"family": "3d-polystick"}, 12),
        ("A001168", "fixed", SUBLATTICE, 21),
        slow("A038119", "free", {"family": "polycube"}, 21),
        slow("A001168", "fixed", SUBLATTICE, 27),
    ],
)
def test_published_counts(sequence, kind, options, order):
    assert pe.counts(order, kind, **options) == up_to(OEIS[sequence], order)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("family", "order"), TWO_COLOURS.items())
def test_it_agrees_with_visiting_each_shape(family, order, kind):
    by = ["is_tree", "is_chiral", *["perimeter"] * ("stick" not in family)]
    for size in (1, 2, 3, order - 1, order):
        shapes = pe.catalog(size, kind, family=family)
        expected = Counter(zip(*(getattr(shapes, name).tolist() for name in by), strict=True))
        assert pe.tally(size, kind, by=by, family=family, **SUBLATTICE) == expected
        assert pe.count(size, kind, family=family, **SUBLATTICE) == len(shapes)


@pytest.mark.parametrize("method", ["sublattice", "redelmeier"])
@pytest.mark.parametrize("family", SOLIDS)
def test_families_that_are_only_counted_against_the_oracle(family, method):
    dimension, sticks, order = SOLIDS[family]
    expected = {kind: Counter() for kind in KINDS}
    for (cycles, is_chiral, forms), count in graph_oracle.free(dimension, sticks, order).items():
        key = (cycles == 0, *[(2 * dimension - 2) * order + 2 - 2 * cycles] * (not sticks))
        expected["fixed"][key] += count * forms
        expected["free"][is_chiral, *key] += count
        expected["one-sided"][is_chiral, *key] += count * (1 + is_chiral)
    for kind, tally in expected.items():
        by = [*["is_chiral"] * (kind != "fixed"), "is_tree", *["perimeter"] * (not sticks)]
        assert pe.tally(order, kind, by=by, family=family, method=method) == tally


@pytest.mark.parametrize(
    ("family", "order"),
    [("polycube", 11), ("4d-polycube", 9), ("3d-polystick", 8), slow("5d-polycube", 9)],
)
@pytest.mark.parametrize("kind", KINDS)
def test_it_agrees_with_redelmeiers_method(family, order, kind):
    expected = pe.counts(order, kind, family=family, method="redelmeier")
    assert pe.counts(order, kind, family=family, **SUBLATTICE) == expected


@pytest.mark.parametrize("family", ["polycube", "3d-polystick"])
def test_a_tally_by_the_size_of_the_group(family):
    options = {"by": ("symmetry_order", "is_tree"), "family": family}
    assert pe.tally(7, **options, **SUBLATTICE) == pe.tally(7, **options, method="redelmeier")


@settings(max_examples=15)
@given(st.integers(4, 9), st.sampled_from(KINDS), st.sets(st.integers(12, 19), min_size=1))
def test_a_filter_on_the_surface_cuts_no_shape(order, kind, halves):
    wanted = [2 * half for half in halves]
    whole = pe.tally(order, kind, by="perimeter", family="polycube", method="redelmeier")
    found = pe.count(order, kind, family="polycube", perimeter=wanted, **SUBLATTICE)
    assert found == sum(whole[each] for each in wanted)


def test_the_depth_of_merging_changes_nothing(monkeypatch):
    monkeypatch.setattr(plans, "MOST_MERGED", 0)
    plans._merged.cache_clear()
    try:
        assert pe.counts(12, family="polycube", **SUBLATTICE) == up_to(OEIS["A038119"], 12)
    finally:
        plans._merged.cache_clear()


def test_shares_resume_from_a_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(plans, "SHARE", 1000)
    options = {"family": "polycube", "checkpoint": tmp_path / "job"}
    with Counting(2) as first, Counting(2) as second:
        for pool in first, second:
            assert pe.count(15, "fixed", executor=pool, **options) == OEIS["A001931"][15]
    assert first.tasks > 5
    assert second.tasks == 0
    assert b"sublattice/1" in (tmp_path / "job").read_bytes()


def test_sums_past_64_bits(monkeypatch):
    """A count that large takes long, so the kernel adds up a few sets with great weights."""
    monkeypatch.setattr(plans, "MOST_MERGED", 5000)
    lattice, order, weight = ONLY_COUNTED["5d-polycube"], 17, 2**31 - 1
    tables, levels, _ = plans._merged.__wrapped__(lattice, (identity(5),), order)

    def totals(each):
        walker, paths = _sublattice.Walker(tables, 1, order, 1, False), levels[-1].paths
        rows = walker.count(paths, np.full(len(paths), each, np.int32), False, 0, new_control())
        return {size: Fraction(twice, denominator) for size, _, twice, denominator in rows}

    great = totals(weight)
    assert great == {size: weight * total for size, total in totals(1).items()}
    assert great[order] > 2**64


def test_a_total_that_is_not_whole_is_an_error():
    def task(count):
        return Task(lambda _: [[5, str(count)]], ())

    assert run_all(Runner(), {0: [task(Fraction(2**70, 3))] * 3}) == {0: {(5,): 2**70}}
    with pytest.raises(ArithmeticError, match="2/3"):
        run_all(Runner(), {0: [task(Fraction(1, 3))] * 2})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": 34, "family": "polycube"}, "from 1 to 33"),
        ({"order": 30, "family": "5d-polycube"}, "from 1 to"),
        ({"family": "polyhex", **SUBLATTICE}, "sublattice method cannot count the family polyhex"),
        ({"family": "polycube", "holes": 0, **SUBLATTICE}, "by holes"),
        ({"family": "3d-polystick", "method": "transfer-matrix"}, "transfer matrix cannot"),
        ({"family": "4d-polycube", "width": 2}, "has no width; it has perimeter, is_chiral"),
        ({"family": "4d-polycube", "kind": "fixed", "is_chiral": True}, "free or one-sided"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        pe.count(**{"order": 5, **options})


@pytest.mark.parametrize("family", SOLIDS)
def test_they_are_not_listed(family):
    assert pickle.loads(pickle.dumps(ONLY_COUNTED[family])) is ONLY_COUNTED[family]
    for call, first in (pe.generate, 3), (pe.catalog, 3), (pe.sample, 3), (pe.Polyform, []):
        with pytest.raises(ValueError, match="counted, but not listed or drawn"):
            call(first, family=family)


def test_cavities():
    def box(*sides):
        return set(
            pe.Board.box(**dict(zip(("width", "height", "depth"), sides, strict=True))).cells
        )

    def holes(cells):
        return pe.Polyform(cells, "polycube").holes

    assert holes(box(3, 3, 3) - {(1, 1, 1)}) == 1
    assert holes(box(3, 3, 3) - {(1, 1, 1), (1, 1, 0)}) == 0
    assert holes(box(3, 3, 3) - {(1, 1, 1), (1, 0, 0)}) == 1
    assert holes(box(4, 4, 3) - {(1, 1, 1), (2, 2, 1)}) == 2
    assert holes(box(4, 4, 4) - {(1, 1, 1), (2, 1, 1)}) == 1
    assert pe.tally(11, by="holes", family="polycube")[1] == 11  # A357083


@pytest.mark.slow
def test_published_cavities():
    assert pe.count(13, family="polycube", holes=range(1, 9)) == 3173  # A357083
