"""The kernel that lays pieces on a board, against sets of sites in plain Python."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyenum as pe
from polyenum._kernels.placing._placing import SiteTable
from polyenum._tiling import layout

FAMILIES = ["polyomino", "polyhex", "polyiamond", "polystick", "polykite", "polycube"]


def plain_placements(own):
    found = set()
    for piece, ways in enumerate(own.orientations):
        for way in ways:
            first = way[0]
            for anchor in (site for site in own.sites if site[3] == first[3]):
                steps = [a - b for a, b in zip(anchor, first, strict=True)]
                moved = (tuple(a + b for a, b in zip(site, steps, strict=True)) for site in way)
                sites = set(map(own.board._wrap, moved))
                if len(sites) == len(way) and sites <= own.number.keys():
                    found.add((piece, tuple(sorted(map(own.number.get, sites)))))
    return sorted(found, key=lambda each: each[::-1])


@given(st.sampled_from(FAMILIES), st.integers(0, 2**32), st.sampled_from([1, 7, layout.BATCH]))
def test_placements_are_those_of_plain_python(family, seed, batch):
    rng = random.Random(seed)
    shapes = [rng.choice(pe.catalog(order, family=family)) for order in (1, 2, 3, 3, 4)]
    lattice, torus = shapes[0]._lattice, None
    if family != "polycube" and rng.random() < 0.5:
        torus = rng.randint(1, 4), rng.randint(1, 4), rng.randint(0, 3)
    sides = torus[:2] if torus else (3, 3)
    box = np.ndindex(*sides, 1 + (family == "polycube"), lattice.classes)
    far = 0 if torus else rng.choice([0, -2, 10**9 - 5, -(10**9)])
    sites = [(x + far, y + far, z, cls) for x, y, z, cls in box]
    cells = map(lattice.cell_of, rng.sample(sites, max(1, len(sites) - rng.randint(0, 3))))
    own = pe.Puzzle(pe.Board(cells, family=family, torus=torus), shapes, copies=None)._layout
    own.ranges = [(0, 1)] * len(own.pieces)  # even for those larger than the board
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layout, "BATCH", batch)
        assert own.placements == plain_placements(own)

    near = [(x + dx, y + dy, z, cls) for x, y, z, cls in sites for dx, dy in [(-9, 2), (1, -7)]]
    near += sites
    expected = [own.number.get(own.board._wrap(site), -1) for site in near]
    assert own.numbers(np.array(near)).tolist() == expected


@pytest.mark.parametrize("far", [5, 30_000])
def test_cells_are_found_on_a_dense_board_and_on_a_sparse_one(far):
    board = pe.Board([(x + d, y - d) for x in range(3) for y in range(2) for d in (0, far)])
    assert pe.Puzzle(board, pe.generate(2), copies=None).count() == 9


def test_a_large_piece_takes_several_batches():
    piece = pe.Polyomino(pe.Board.rectangle(width=30, height=20).cells)
    own = pe.Puzzle(pe.Board.rectangle(width=40, height=40), piece)._layout
    assert len([*own.laid()]) > 2
    assert len(set(own.placements)) == len(own.placements) == 2 * 11 * 21


def test_the_kernel_refuses_what_would_take_it_out_of_bounds():
    table, way, one = SiteTable([(0, 0, 0, 0)], None), ((0, 0, 0, 0),), np.zeros(1, np.int64)
    for anchors, trial in (one + 1, 0), (one - 1, 0), (one[:0], 0), (one, -1):
        with pytest.raises(ValueError, match="anchor"):
            table.lay(0, [way], anchors, trial, one.copy())
    with pytest.raises(ValueError, match="four parts"):
        table.look_up(np.zeros((1, 3), np.int64), one)
    with pytest.raises(ValueError, match="torus"):
        SiteTable([], (1, 0, 0))
