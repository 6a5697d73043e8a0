"""The files of opencubes and NumPy."""

import contextlib
import gzip
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._files import limits

from support import FORMATS, damaged

SCREW = pe.Polyform([(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0), (2, 1, 1)], "polycube")
fuzzing = settings(max_examples=100, derandomize=True, deadline=None)


def load(data, **options):
    return list(pe.load(io.BytesIO(data), **options))


def pcube(body, count=b"\1", compression=0):
    return b"\xcb\xec\xcb\xec\0" + bytes([compression]) + count + body


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


CUBES = b"\2\2\2\xff" + b"\2\2\3\x27\x08"


def swapped(shape):
    return pe.Polyform([cell[::-1] for cell in shape.cells], "polycube")


def test_the_first_side_of_a_pcube_is_x():
    cells = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)]
    (screw,) = load(pcube(b"\2\2\2\xd1"))
    assert screw == pe.Polyform(cells, "polycube")
    (same,) = load(npy([[[1, 0], [0, 0]], [[1, 0], [1, 1]]]), family="polycube")
    assert screw.canonical("one-sided") == same.canonical("one-sided")
    assert load(pcube(b"\3\1\1\7"))[0].width == 3


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_version_of_npy(version):
    np.lib.format.write_array(file := io.BytesIO(), np.array([[1, 1, 1], [0, 1, 0]]), version)
    assert load(file.getvalue()) == [pe.Polyomino.parse("###/.#.")]


def test_a_pcube():
    shapes = [pe.Polyform(np.ndindex(2, 2, 2), "polycube"), swapped(SCREW)]
    padded = b"\x82" + b"\x80" * 8 + b"\0"  # as the Rust program leaves room for the count
    for count in (b"\2", b"\0", padded):
        assert load(pcube(CUBES, count)) == load(pcube(gzip.compress(CUBES), count, 1)) == shapes
    assert len(load(pcube(CUBES * 100, b"\xc8\1"))) == 200
    assert load(pcube(b"\1\2\3\x16")) == [swapped(pe.SOMA["V"])]  # with a margin
    assert list(pe.load(FORMATS / "cubes-1.pcube")) == shapes


def test_arrays():
    f, matrix = pe.PENTOMINOES["F"], np.asarray(pe.PENTOMINOES["F"])
    for array in (matrix, matrix * 255, np.asfortranarray(matrix), np.pad(matrix, 1).astype(">f4")):
        assert load(npy(array)) == [f]
    assert load(npy(matrix * 7 + 1), filled="8") == [f]
    assert load(npy([matrix, matrix.T]), family="polyomino") == [f, f.reflect("antidiagonal")]
    assert load(npy(SCREW), family="polycube") == load(npy([np.asarray(SCREW)])) == [SCREW]
    assert load(npy(f.cells)) == [f]
    assert load(npy([SCREW.cells] * 2)) == [SCREW] * 2
    sticks = pe.catalog(3, family="polystick")[1]
    assert load(npy(np.reshape(sticks.cells, (3, 4))), family="polystick") == [sticks]
    assert load(npy([[0, 0], [1, 0]]), format="coordinates") == [pe.Polyomino.parse("##")]
    assert list(pe.load(FORMATS / "cubes-1.npy")) == [SCREW]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (pcube(CUBES, b"\3"), "after 2 of its 3"),
        (pcube(CUBES, b"\1"), "goes on after"),
        (pcube(CUBES[:-1], b"\0"), "cut short in shape 2"),
        (pcube(b"\xff\xff\xff"), "cut short"),
        (pcube(b"\x40\x40\x40" + b"\xff" * 2**15), "at most 250,000 cells"),
        (pcube(b"\0\0\0"), "a side of 0"),
        (pcube(CUBES, b"\xff\xff\xff\x7f"), "at most 20,000,000 shapes"),
        (pcube(CUBES, compression=2), "not gzip"),
        (pcube(b"\1\1\3\5"), "shape 1: the cells form 2 parts"),
        (
            npy(np.ones((2, 2, 2), bool)),
            "2 shapes pass family='polyomino'.*1 shape pass family='po",
        ),
        (npy(SCREW), "1 shape pass family='polycube'|2 shapes pass"),
        (npy([[0, 0], [1, 0]]), "format='matrix'.*format='coordinates'"),
        (npy([[1, 1]]) * 2, "more follows"),
        (pcube(b"", b"\0"), "no shape"),
        (npy([1, 1]), "an array of 2 is no polyomino"),
        (npy([[1, 1, 2, 1]]), "column 3: 2 is not 0 or 1"),
        (npy(np.array([None])), "pickled"),
        (npy(np.ones([1] * 5)), "at most 4 dimensions"),
        (npy([["#"]]), "not numbers"),
        (npy(np.ones((10**9, 0, 2))), "empty"),
        (npy(np.ones((2, 2)))[:-1], "not as long as its header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_fault(data, words):
    with pytest.raises(pe.ShapeError, match=f"^the file: .*({words})"):
        load(data)


def test_a_small_file_cannot_unpack_past_the_limit():
    bomb = gzip.compress(bytes(2**20)) * 20_000  # 20 GiB
    for data in (bomb, pcube(bomb, compression=1)):
        with pytest.raises(pe.ShapeError, match=f"at most {limits.MOST_INFLATED:,} bytes"):
            load(data)


def check_sound(data, **options):
    with contextlib.suppress(pe.ShapeError):
        for shape in load(data, **options):
            assert shape == pe.Polyform(shape.cells, shape.family)


@fuzzing
@given(damaged(CUBES * 3, [b"\0", b"\1", b"\2", b"\xff"]), st.binary(max_size=2), st.booleans())
def test_a_damaged_pcube(body, count, packed):
    check_sound(pcube(gzip.compress(body) if packed else body, count or b"\0", packed))


@fuzzing
@given(damaged(npy(np.ones((2, 2, 2), np.int8)), [b"0", b"-", b"1, ", b"f", b"V", b"True", b"9"]))
def test_a_damaged_npy(data):
    check_sound(data, family="polycube")


@fuzzing
@given(
    st.lists(st.integers(1, 4), max_size=5),
    st.lists(st.sampled_from([0, 1, 1, 2, 255, -1, 0.5, 1e30, np.nan, np.inf]), min_size=1),
    st.sampled_from(["?", "u1", "i1", ">i8", "u8", "f2", "f8"]),
    st.sampled_from([None, "polyomino", "polycube", "polyiamond", "polystick"]),
)
def test_any_array(size, entries, dtype, family):
    with np.errstate(all="ignore"):
        array = np.resize(entries, size).astype(dtype)
    check_sound(npy(array), family=family)
