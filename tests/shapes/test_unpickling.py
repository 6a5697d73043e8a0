"""A damaged pickle is refused, and the checks behind that agree with plain ones."""

import pickle
import random
import struct

import pytest

import polyenum as pe
from polyenum._lattices import FAMILIES
from polyenum._packing import batches, records


def record(width, height, depth, *bits):
    return struct.pack("<3H", width, height, depth) + bytes(bits)


@pytest.mark.parametrize("family", ["polyomino", "polyhex"])
@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (record(3, 1, 1, 0b101), "2 parts"),
        (record(3, 1, 1, 0b011), "do not fit its box"),
        (record(1, 1, 1, 0b011), "do not fit its box"),
        (record(1, 1, 2, 0b11), "not flat"),
        (record(1, 1, 0, 1), "does not fit"),
        (record(2, 1, 1, 0), "at least one cell"),
        (record(60_000, 60_000, 1, 1), "spans at most|does not fit"),
        (b"", "does not fit"),
    ],
)
def test_a_bad_record(family, bad, words):
    restore, arguments = pe.Polyform([(0, 0)], family).__reduce__()
    with pytest.raises(ValueError, match=f"shape is damaged.*({words})"):
        restore(*arguments[:-1], bad)
    restore, arguments = pe.catalog(1, family=family).__reduce__()
    data = record(3, 1, 1, 0b111) * 9 + bad.ljust(7, b"\0")
    with pytest.raises(ValueError, match=f"catalog is damaged.*({words})"):
        restore(*arguments[:-2], 7, data)


@pytest.mark.parametrize("length", [-1, 0, 6, 8])
def test_a_catalog_of_broken_rows(length):
    restore, arguments = pe.catalog(1).__reduce__()
    with pytest.raises(ValueError, match="catalog is damaged"):
        restore(*arguments[:-2], length, record(1, 1, 1, 1))


@pytest.mark.parametrize(
    "layout",
    [
        ([(0, 0, 1, 0)], (), None),
        ([(0, 0, 0, 0)], [(0, 0, 0, 1)], None),
        ([(0, 0)], (), None),
        ([(0.5, 0, 0, 0)], (), None),
        ([], (), None),
        ([(0, 0, 0, 0)], (), (0, 1)),
    ],
)
def test_a_bad_board(layout):
    restore, arguments = pe.Board([(0, 0)]).__reduce__()
    with pytest.raises(ValueError, match="board is damaged"):
        restore(*arguments[:2], *layout)


@pytest.mark.parametrize("family", FAMILIES)
def test_good_values_pass(family):
    shapes = pe.catalog(4, "fixed", family=family)
    board = pe.Board.rectangle(width=3, height=2, family=family)
    values = [shapes, shapes[:0], list(shapes[:50]), board]
    assert pickle.loads(pickle.dumps(values)) == values


def plain_parts(lattice, sites):
    parts = []
    for site in sites:
        near = [part for part in parts if part & set(lattice.around(site))]
        parts = [part for part in parts if part not in near] + [{site}.union(*near)]
    return parts


@pytest.mark.parametrize("lattice", FAMILIES.values(), ids=FAMILIES)
def test_random_records_against_plain_checks(lattice):
    rng = random.Random(lattice.family)
    for _ in range(100):
        box = rng.randint(1, 3), rng.randint(1, 3), rng.randint(1, lattice.dimension - 1)
        size = box[0] * box[1] * box[2] * lattice.classes
        bits = (rng.getrandbits(size) & rng.getrandbits(size)) or 1
        given = record(*box, *bits.to_bytes((size + 7) // 8, "little"))
        sites = records.unpack(lattice, given)
        parts, tight = plain_parts(lattice, sites), records.pack(lattice, sites)
        assert sorted(map(sorted, lattice.parts(sites))) == sorted(map(sorted, parts))
        assert batches.are_connected(lattice, [tight] * 3) == (len(parts) == 1)
        batches.check_box(lattice, [tight], len(tight))
        if tight != given:
            with pytest.raises(pe.ShapeError, match="do not fit"):
                batches.check_box(lattice, [given], len(given))
