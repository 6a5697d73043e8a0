"""What `Family` finds in a description, and what it refuses."""

import math
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum import Family
from polyenum._lattices import FINE, NAMED, lattice_of
from polyenum._trees.quotient import _affine

from published import OEIS, up_to
from published_tilings import TILINGS
from support import run_python
from tiling_families import BRICKS, ELLS, HERRINGBONE, SIEVE, disguised, random_tiling

SQUARE, UNIT = [(0, 0), (1, 0), (1, 1), (0, 1)], [(1, 0), (0, 1)]
KINDS = ["free", "one-sided", "fixed"]


def box(x, y, width=1, height=1):
    return [(x + width * a, y + height * b) for a, b in SQUARE]


def triangles(height):
    return [[(0, 0), (1, 0), (0.5, height)], [(1, 0), (1.5, height), (0.5, height)]], [
        (1, 0),
        (0.5, height),
    ]


def summary(family):
    lattice = lattice_of(family)
    return (
        lattice.classes,
        len(lattice.group),
        len(lattice.turns),
        sorted(map(len, lattice.neighbours)),
    )


@pytest.mark.parametrize(
    ("tiling", "expected"),
    [
        (BRICKS, (1, 4, 2, [6])),
        (HERRINGBONE, (2, 4, 2, [6, 6])),  # its only mirror images are glides
        (ELLS, (2, 2, 1, [3, 7])),
        (SIEVE, (3, 8, 4, [2, 2, 4])),
        (([[*SQUARE[:1], (0.5, 0), *SQUARE[1:], (0, 0)]], UNIT), (1, 8, 4, [4])),
        (([box(0, 0, 2)], [(2, 0), (0, 1)]), (1, 4, 2, [4])),
        (triangles(math.sqrt(3) / 2), (2, 12, 6, [3, 3])),
        (triangles(0.8660254), (2, 12, 6, [3, 3])),
    ],
)
def test_classes_moves_and_neighbours(tiling, expected):
    assert summary(Family.from_tiles(*tiling)) == expected


@pytest.mark.parametrize("family", [*NAMED, Family.from_tiles(*HERRINGBONE)], ids=str)
def test_moves_map_middles_and_neighbours_exactly(family):
    lattice = lattice_of(family)
    moves = list(lattice.group)
    for move, linear, offset in zip(moves, *_affine(lattice, moves), strict=True):
        images = lattice.site_maps[move][1]
        moved = FINE * images[:, :3] + lattice.middles[images[:, 3]]
        assert (lattice.middles @ linear.T + offset == moved).all()
        for image, own in zip(images.tolist(), lattice.neighbours, strict=True):
            found = lattice.moved(move, np.array(own)).tolist()
            assert sorted(map(tuple, found)) == sorted(lattice.around(image))


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(0, 10**6))
def test_a_disguise_changes_no_count(seed, other):
    tiling = random_tiling(seed)
    plain, hidden = Family.from_tiles(*tiling), Family.from_tiles(*disguised(*tiling, other))
    assert summary(hidden) == summary(plain)
    for kind in KINDS:
        assert pe.count(5, kind, family=hidden) == len(pe.catalog(5, kind, family=plain))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("family", "name"),
    [
        (Family.from_tiles([SQUARE], UNIT), "polyomino"),
        (Family.from_tiles(*triangles(math.sqrt(3) / 2)), "polyiamond"),
        (Family.from_steps(UNIT), "polyomino"),
        (Family.from_steps([(1, 1), (1, -1)]), "polyomino"),
        (Family.from_steps([*UNIT, (1, 1), (1, -1)]), "polyking"),
        (Family.from_steps([(1, 0, 0), (0, 1, 0), (0, 0, 1)]), "polycube"),
    ],
)
def test_known_families_by_description(family, name, kind):
    assert pe.counts(9, kind, family=family) == pe.counts(9, kind, family=name)


def test_bricks_are_hexagons_with_two_mirrors():
    expected = pe.counts(9, "two-mirrors", family="polyhex")
    assert pe.counts(9, family=Family.from_tiles(*BRICKS)) == expected


@pytest.mark.parametrize(
    "family",
    ["polyknight", "kisrhombille", "tetrakis-square", "trihexagonal", "rhombitrihexagonal"],
)
def test_two_colours_by_the_sublattice_method(family):
    assert pe.counts(12, family=family, method="sublattice") == up_to(TILINGS[family, "free"], 12)


@pytest.mark.parametrize("kind", KINDS)
def test_the_centred_lattices(kind):
    faces = [(1, 1, 0), (1, -1, 0), (1, 0, 1), (1, 0, -1), (0, 1, 1), (0, 1, -1)]
    assert pe.counts(7, kind, family=Family.from_steps(faces)) == up_to(TILINGS["fcc", kind], 7)
    body = Family.from_steps([(1, 1, 1), (1, 1, -1), (1, -1, 1), (-1, 1, 1)])
    expected = {order: len(pe.catalog(order, kind, family=body)) for order in range(1, 8)}
    assert pe.counts(7, kind, family=body, method="sublattice") == expected


@pytest.mark.parametrize(
    ("tiles", "periods", "message"),
    [
        ([SQUARE, SQUARE], UNIT, "tiles 0 and 1 overlap"),
        ([SQUARE, box(0.5, 0.5)], [(2, 0), (0, 2)], "tiles 0 and 1 overlap"),
        ([SQUARE, box(0.5, 0)], [(3, 0), (0, 1)], "tiles 0 and 1 overlap"),
        ([box(0, 0, 3, 3), box(1, 1)], [(3, 0), (0, 3)], "tiles 0 and 1 overlap"),
        ([box(0, 0, 2)], UNIT, "tile 0 and its copies overlap"),
        ([[(0, 0), (2, 1), (2, 0), (0, 2)]], [(2, 0), (0, 2)], "tile 0"),
        ([SQUARE], [(1, 0), (2, 0)], "parallel"),
        ([SQUARE], [(1, 0), (0, 0)], "parallel"),
        ([SQUARE], [(1, 0), (0, 2)], "falls apart: no edges join tile 0 to all its copies"),
        ([SQUARE], [(1, 1), (1, -1)], "falls apart"),
        ([*SIEVE[0], box(1.25, 1.25, 0.5, 0.5)], SIEVE[1], "no edges join tile 0 to tile 3"),
        ([SQUARE, box(1.001, 0, 0.999)], [(2, 0), (0, 1)], "tiles 0 and 1 have points too near"),
        (*triangles(0.866), "too near to a symmetry"),
        ([[(0, 0), (1, 0), (2, 0)]], UNIT, "tile 0 has no area"),
        ([[(0, 0), (1, 0), (1, math.nan)]], UNIT, "finite"),
        ([SQUARE[:2]], UNIT, "tile 0 must have 3 to 256"),
        ([], UNIT, "tiles must have 1 to"),
        ([SQUARE], UNIT[:1], "periods must have 2 entries"),
        (
            [
                box(x * (x + 1) / 2, y * (y + 1) / 2, x + 1, y + 1)
                for x in range(9)
                for y in range(8)
            ],
            [(45, 0), (0, 36)],
            "at most 64 tiles",
        ),
        (
            [box(0, 0, 16), *(box(x, 1) for x in range(16))],
            [(16, 0), (0, 2)],
            "tile 0 has 34 sides",
        ),
    ],
)
def test_bad_tilings(tiles, periods, message):
    with pytest.raises(ValueError, match=message):
        Family.from_tiles(tiles, periods)


@pytest.mark.parametrize(
    ("steps", "error", "message"),
    [
        ([(1, 0), (2, 0)], ValueError, "falls apart"),
        ([(1, 0), (0, 1, 0)], ValueError, "all have two"),
        ([(1, 0), (0, 1), (0, 0)], ValueError, "length of the step"),
        ([(9, 0), (0, 1)], ValueError, "from 1 to 8"),
        ([(x, y) for x in range(1, 4) for y in range(6)], ValueError, "from 1 to 32"),
        ([(1, 0, 0, 0)], ValueError, "2 to 3"),
        ([(0.5, 0)], TypeError, "integer"),
        ("knight", TypeError, "must be a list"),
    ],
)
def test_bad_steps(steps, error, message):
    with pytest.raises(error, match=message):
        Family.from_steps(steps)


@pytest.mark.parametrize("family", [Family.from_tiles(*ELLS), Family.from_steps([(1, 2), (0, 1)])])
def test_a_family_is_a_value(family):
    assert eval(repr(family)) == pickle.loads(pickle.dumps(family)) == family
    assert len({family, eval(repr(family)), Family.from_tiles(*BRICKS)}) == 2


def test_another_process_needs_no_set_up(tmp_path):
    options = {"family": Family.from_tiles([SQUARE], UNIT), "checkpoint": tmp_path / "job"}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pe.count(12, executor=pool, **options) == OEIS["A000105"][12]
    assert pe.count(12, executor=pool, **options) == OEIS["A000105"][12]  # from the file
    with pytest.raises(ValueError, match="another job"):
        pe.count(12, **options | {"family": Family.from_tiles(*BRICKS)})


def test_named_families_are_built_when_asked_for():
    script = """
        import polyenum
        from polyenum._lattices.family import _BUILT, NAMED
        print(len(set(_BUILT) & set(NAMED)), len(NAMED))
    """
    assert run_python(script).stdout == "0 17\n"


@pytest.mark.parametrize("name", [name for name in NAMED if name != "polyknight"])
def test_a_rectangle_of_periods_is_in_one_piece(name):
    for side in (1, 3):
        cells = pe.Board.rectangle(width=side, height=side, family=name).cells
        assert len(pe.Polyform(cells, name)) == len(cells)


def test_a_mirror_is_named_only_if_it_lies_so():
    def turned(degrees):
        turn = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
        tile, periods = (
            [complex(*p) * turn for p in points] for points in (box(0, 0, 2), BRICKS[1])
        )
        return Family.from_tiles(
            [[(p.real, p.imag) for p in tile]], [(p.real, p.imag) for p in periods]
        )

    assert set(lattice_of(turned(0)).mirrors) == {"x", "y"}
    assert not lattice_of(turned(2)).mirrors
