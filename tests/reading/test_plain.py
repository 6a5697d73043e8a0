"""A value prints and parses its own text without the layers above it, and they agree with it."""

import random
from itertools import product

import pytest

import polyenum as pe
from polyenum import _upward
from polyenum._lattices import FAMILIES

PICTURED = [family for family, lattice in FAMILIES.items() if lattice.picture]


def boards(family, letters):
    lattice, chance = FAMILIES[family], random.Random(1)
    for _ in range(100):
        sides = [chance.randint(1, 3) if axis < lattice.dimension else 1 for axis in range(3)]
        every = list(product(*map(range, sides), range(lattice.classes)))
        sites = chance.sample(every, chance.randint(1, len(every)))
        yield pe.Board._marked(lattice, {s: chance.choice("##?" + letters) for s in sites}, None)


@pytest.mark.parametrize("family", PICTURED)
def test_plain_text_needs_no_layer_above(family, monkeypatch):
    monkeypatch.delattr(_upward, "reading")
    monkeypatch.delattr(_upward, "rendering")
    for shape in pe.generate(3, "fixed", family=family):
        assert pe.Polyform.parse(str(shape), family) == shape
    board = pe.Board.rectangle(width=3, height=2, family=family)
    assert pe.Board.parse(str(board), family) == board


@pytest.mark.parametrize("letters", ["", "FIX", "ABEabe"])
@pytest.mark.parametrize("family", PICTURED)
def test_both_readers_give_a_board_back(family, letters):
    for board in boards(family, letters):
        text = str(board)
        assert pe.Board.parse(text, family) == board
        assert pe.Board.parse(f"! a comment\n{text}\n", family) == board


def test_a_lone_row_that_spells_a_word_reads_back():
    board = pe.Board.parse("Ab\nfirst=(0, 0)")
    assert (len(board), str(board)) == (2, "Ab\nfirst=(0, 0)")
