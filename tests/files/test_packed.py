"""The .npz format, as NumPy sees it and when it is damaged."""

import random
import zipfile

import numpy as np
import pytest

import polyenum as pe
from polyenum._files import limits, packed
from polyenum._lattices import FAMILIES


@pytest.fixture
def path(tmp_path):
    pe.save(pe.catalog(5), tmp_path / "a.npz")
    return tmp_path / "a.npz"


def rewrite(path, save=np.savez, **changes):
    with np.load(path) as file:
        arrays = {**file, **changes}
    save(path, **{name: array for name, array in arrays.items() if array is not None})


def test_numpy_alone_reads_the_shapes(path):
    with np.load(path, allow_pickle=False) as file:
        assert (file["version"], file["family"], file["kind"]) == (1, "polyomino", "free")
        for row, shape in zip(file["records"], pe.generate(5), strict=True):
            width, height, _ = row[:6].view("<u2")
            bits = np.unpackbits(row[6:], count=width * height, bitorder="little")
            assert np.array_equal(bits.reshape(height, width)[::-1], np.asarray(shape))


def test_the_kind_is_kept_only_if_all_have_it(path):
    assert pe.PENTOMINOES["F"].rotate() in pe.load(path)
    pe.save([pe.catalog(3), pe.catalog(4, "one-sided")], path)
    assert (pe.load(path).kind, len(pe.load(path))) == ("fixed", 9)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("family", FAMILIES)
def test_a_file_cut_down_with_numpy_loads(path, family, save):
    shapes = pe.catalog(4, family=family)
    pe.save(shapes, path)
    rewrite(path, save, records=np.load(path)["records"][::2])
    assert pe.load(path) == shapes[::2]


def record(width, height, depth, *bits):
    return np.array([[width, 0, height, 0, depth, 0, *bits]], np.uint8)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "newer polyenum"),
        ({"version": None}, "no array 'version'"),
        ({"family": "polyblob"}, "polyhex"),
        ({"family": 3}, "string"),
        ({"family": np.array(["a", "b"])}, "single word"),
        ({"kind": np.array([{}])}, "pickled"),
        ({"records": np.ones((2, 8))}, "array of bytes"),
        ({"records": record(3, 1, 1, 0b101)}, "record 0 .* 2 parts"),
        ({"records": record(3, 1, 1, 0b011)}, "do not fit its box"),
        ({"records": record(1, 1, 1, 0b011)}, "do not fit its box"),
        ({"records": record(2, 1, 1, 0)}, "at least one cell"),
        ({"records": record(0, 1, 1, 1)}, "does not fit its bytes"),
        ({"records": record(9, 9, 1, 1)}, "does not fit its bytes"),
        ({"records": record(1, 1, 2, 0b11)}, "not flat"),
        ({"records": record(1, 2, 1, 0b11)}, "canonical form"),
    ],
)
def test_a_bad_file_is_refused_by_name(path, changes, message):
    rewrite(path, **changes)
    with pytest.raises(pe.ShapeError, match=rf"a\.npz.*{message}"):
        pe.load(path)


def test_damage_is_refused_or_harmless(path):
    good, rng = path.read_bytes(), random.Random(1)
    damaged = [good[:end] for end in range(0, len(good), 37)]
    for place in range(len(good)):
        damaged.append(
            good[:place] + bytes([good[place] ^ 1 << rng.randrange(8)]) + good[place + 1 :]
        )
    refused = 0
    for data in damaged:
        path.write_bytes(data)
        try:
            assert pe.load(path) == pe.catalog(5)
        except pe.ShapeError:
            refused += 1
    assert refused > len(damaged) / 2


def test_sizes_are_checked_before_anything_is_unpacked(path, monkeypatch):
    rewrite(path, np.savez_compressed, records=np.zeros((10_000, 10), np.uint8))
    monkeypatch.setattr(limits, "MOST_UNPACKED", 50_000)
    with pytest.raises(pe.ShapeError, match="at most 50,000 bytes"):
        pe.load(path)
    rewrite(path, records=None)
    with zipfile.ZipFile(path, "a") as archive, archive.open("records.npy", "w") as member:
        header = {"descr": "|u1", "fortran_order": False, "shape": (10**12, 10)}
        np.lib.format.write_array_header_1_0(member, header)
    with pytest.raises(pe.ShapeError, match="not as long as its header says"):
        pe.load(path)


@pytest.mark.parametrize("family", ["polyomino", "polyhex"])
@pytest.mark.parametrize("bits", [0, 0b11110000])
def test_a_signed_record_with_no_cell_crashes_no_kernel(path, family, bits):
    rewrite(path, family=family, records=record(2, 2, 1, bits))
    with zipfile.ZipFile(path, "a") as archive:
        archive.comment = packed.SIGNATURE
    with pytest.raises(ValueError, match="damaged"):
        _ = pe.load(path).is_traversable
