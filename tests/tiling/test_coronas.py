"""Coronas as values and pictures, and the verifier that other tests rely on."""

import itertools
import json
import pickle
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import polyenum as pe
from polyenum._files.puzzles import to_json
from polyenum._rendering.chart import Chart
from polyenum._tiling.coronas import Coronas

from corona_oracle import check_copies, check_coronas, grid_of, with_classes
from tiling_families import BRICKS

FORMATS = Path(__file__).parent.parent / "formats"
SQUARE, DOMINO = pe.Polyomino.parse("#"), pe.Polyomino.parse("##")


def laid(shape, copies):
    sites = np.array([list(map(shape._lattice.site_of, cells)) for cells in copies])
    return Coronas._round(shape._lattice, pe.Piece(shape, copies=None), sites)


def single_cells(family, number):
    """A cell, and coronas of cells round it."""
    shape = next(iter(pe.generate(1, family=family)))
    cells = list(with_classes(shape.cells))
    for _ in range(number):
        cells += grid_of(family).halo(set(cells))
    return shape, laid(shape, [[cell[: len(shape.cells[0])]] for cell in cells])


@pytest.mark.parametrize(
    ("family", "sizes"),
    [
        ("polyomino", [1, 8, 16]),
        ("polyhex", [1, 6, 12]),
        ("polyiamond", [1, 12, 24]),
        ("polykite", [1, 9]),
        (pe.Family.from_tiles(*BRICKS), [1, 6, 12]),
        ("polyomino", [1]),
    ],
)
def test_coronas_are_numbered_and_stored(family, sizes, tmp_path):
    shape, tiling = single_cells(family, len(sizes) - 1)
    assert Counter(tiling.numbers) == dict(enumerate(sizes))
    check_coronas(tiling, shape, len(sizes) - 1)
    pe.save(tiling, tmp_path / "a.json")
    for back in pickle.loads(pickle.dumps(tiling)), pe.Tiling.load(tmp_path / "a.json"):
        assert (back, hash(back), back.numbers) == (tiling, hash(tiling), tiling.numbers)


def test_the_stored_files():
    _, tiling = single_cells("polyhex", 1)
    assert pe.Tiling.load(FORMATS / "coronas-1.json") == tiling
    assert to_json(tiling) == (FORMATS / "coronas-1.json").read_text()
    assert pickle.loads((FORMATS / "coronas-1.pickle").read_bytes()) == tiling
    assert repr(tiling) == "<Tiling of 1 corona, with 7 pieces>"


@pytest.mark.parametrize(
    ("center", "message"),
    [([9, 9], "not the first cell"), ([1, 0], "corona 1 lacks the cell"), (3, "cell")],
)
def test_a_wrong_center_is_refused(center, message, tmp_path):
    data = json.loads(to_json(single_cells("polyomino", 1)[1]))
    (tmp_path / "a.json").write_text(json.dumps(data | {"center": center}))
    with pytest.raises(pe.ShapeError, match=message):
        pe.Tiling.load(tmp_path / "a.json")


def test_what_is_no_coronas_is_refused():
    ring = [[cell] for cell in itertools.product((0, 1, -1), repeat=2)]
    with pytest.raises(ValueError, match="corona 2 lacks"):
        pickle.loads(pickle.dumps(laid(SQUARE, [*ring, [(7, 7)]])))
    with pytest.raises(ValueError, match="lie in the plane"):
        Coronas._checked(pe.tile_plane(SQUARE), (0, 0))


def test_each_corona_has_a_colour():
    _, tiling = single_cells("polyhex", 9)
    pairs = set(zip(tiling.numbers, Chart.of(tiling).colors(), strict=True))
    colors = {color for _, color in pairs}
    assert len(pairs) == len(colors) == 10
    for svg in pe.render(tiling, "svg"), tiling._repr_svg_():
        assert colors <= set(re.findall(r"#\w{6}", svg))
    assert pe.render(tiling, "svg", cell_labels={(0, 0): "seed"}).count("seed") == 1


def test_coronas_take_turns_at_capitals():
    text = re.sub("[a-z]", "x", re.sub("[A-Z]", "X", str(single_cells("polyomino", 2)[1])))
    assert text.split() == ["XXXXX", "XxxxX", "XxXxX", "XxxxX", "XXXXX"]


def pictured(rows):
    """The copy A, and round it the copies with other letters."""
    copies = {}
    for y, row in enumerate(rows.split("/")):
        for x, letter in enumerate(row):
            copies.setdefault(letter, []).append((x, y))
    copies.pop(".", None)
    return [[copies.pop("A")], list(copies.values())]


@pytest.mark.parametrize(
    ("rows", "kind", "fault"),
    [
        ("bccd/bAAd/eeff", "fixed", "no copy"),
        ("bccd/bAAd/eeee", "free", "no copy"),
        ("bccd/bAAd/eef./..f.", "free", r"leaves \(3, 2, 0\) bare"),
        ("bccd/bAAd/eeff/gg..", "free", "does not touch"),
    ],
)
def test_the_verifier_finds_faults(rows, kind, fault):
    check_copies(pictured("bccd/bAAd/eeff"), DOMINO)
    with pytest.raises(AssertionError, match=fault):
        check_copies(pictured(rows), DOMINO, kind)


def test_the_verifier_finds_overlaps_and_holes():
    centre, ring = pictured("bccd/bAAd/eeff")
    with pytest.raises(AssertionError, match="overlaps"):
        check_copies([centre, [*ring, [(0, 1), (0, 2)]]], DOMINO)
    for rows, has_hole in ("###/#.#/##.", True), ("###/#.#/#.#", False):
        cells = with_classes(pe.Polyomino.parse(rows).cells)
        assert grid_of("polyomino").has_hole(cells) == has_hole
