"""Whatever is saved loads equal, and a failed save changes nothing."""

import json
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyenum as pe
from polyenum._lattices import FAMILIES

from support import FORMATS, cell_sets, rectangle, run_python

DATA = [".txt", ".json", ".npz"]
every_suffix = pytest.mark.parametrize("suffix", DATA)


def mixed(family):
    """Several orders, out of canonical form, with a repeat."""
    shapes = [s.reflect() for n in (3, 1, 2) for s in pe.generate(n, "fixed", family=family)]
    return [*shapes, shapes[0]]


@every_suffix
@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_comes_back_equal(tmp_path, family, suffix):
    path = tmp_path / f"shapes{suffix}"
    for shapes in [mixed(family), *([shape] for shape in mixed(family)[-6:])]:
        pe.save(iter(shapes), path)
        assert list(pe.load(path)) == shapes
    nothing = pe.catalog(2, family=family)[:0]
    pe.save(nothing, path)
    assert (len(pe.load(path)), pe.load(path).family) == (0, family)


@given(st.lists(cell_sets(most=90), min_size=1, max_size=4))
def test_random_polyominoes_come_back_equal(tmp_path_factory, cells):
    shapes, folder = list(map(pe.Polyomino, cells)), tmp_path_factory.mktemp("random")
    for suffix in DATA:
        pe.save(shapes, folder / f"a{suffix}")
        assert list(pe.load(folder / f"a{suffix}")) == shapes
    pe.save(shapes[0], folder / "a.rle")
    assert list(pe.load(folder / "a.rle")) == shapes[:1]


@every_suffix
def test_batches_mappings_and_capital_suffixes(tmp_path, suffix):
    path = str(tmp_path / f"A{suffix.upper()}")
    pe.save(pe.batches(8, size=100), path)
    assert pe.load(path) == pe.catalog(8)
    pe.save(pe.TETROMINOES, path)
    assert list(pe.load(path)) == list(pe.TETROMINOES.values())


@every_suffix
def test_a_long_stream_with_one_large_shape(tmp_path, suffix):
    shapes = [*pe.generate(9, "fixed"), pe.Polyomino(rectangle(70, 3)), *pe.generate(3)]
    pe.save(iter(shapes), tmp_path / f"a{suffix}")
    assert list(pe.load(tmp_path / f"a{suffix}")) == shapes


def test_rle_is_standard(tmp_path):
    path = tmp_path / "a.rle"
    pe.save(pe.Polyomino.parse(".##/##./.#."), path)
    assert path.read_bytes() == b"#C polyenum 1 polyomino\nx = 3, y = 3\nb2o$2o$bo!\n"
    comb = pe.Polyomino(rectangle(300, 1) | {(x, 1) for x in range(0, 300, 13)})
    for shape in [comb, pe.Polyform([(0, 0), (1, 1)], "polyking")]:
        pe.save(shape, path)
        assert list(pe.load(path)) == [shape]
        assert all(len(line) <= 70 for line in path.read_text().splitlines())
        assert not re.search(r"[0-9]\n[bo$]", path.read_text().split("\n", 2)[2])


def test_json_is_plain(tmp_path):
    pe.save(pe.generate(2), tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text()) == {
        "format": "polyenum",
        "version": 1,
        "family": "polyomino",
        "shapes": [[[0, 0], [1, 0]]],
    }


@pytest.mark.parametrize(
    "board",
    [
        pe.Board.parse("#.?/.../##."),
        pe.Board([(5, 7), (6, 7)]),
        pe.Board([(0, 1), (1, 1)]),
        pe.Board.box(width=2, height=2, depth=2),
        pe.Board.rectangle(width=3, height=2, family="polyhex"),
        pe.Board.rectangle(width=3, height=2, family="polystick"),
    ],
)
def test_boards_come_back_equal(tmp_path, board):
    pe.save(board, tmp_path / "a.txt")
    assert pe.Board.parse((tmp_path / "a.txt").read_text()) == board


@pytest.mark.parametrize(
    ("board", "pieces", "copies"),
    [
        (pe.Board.rectangle(width=10, height=6), pe.PENTOMINOES, 1),
        (pe.Board.rectangle(width=20, height=20), [pe.Polyomino.parse("##")], None),
        (pe.Board.parse("##?/.../##."), [pe.Polyomino.parse("##")], 2),
        (pe.Board.parse("####/####"), [pe.TETROMINOES["O"]], 2),
        (pe.Board.parse(".#./###/.#."), [pe.PENTOMINOES["X"]], 1),
    ],
)
def test_a_tiling_loads_as_its_pieces(tmp_path, board, pieces, copies):
    tiling = pe.Puzzle(board, pieces, copies=copies).solve()
    pe.save(tiling, tmp_path / "a.txt")
    placed = [pe.Polyomino(placement.cells) for placement in tiling.placements]
    assert sorted(pe.load(tmp_path / "a.txt")) == sorted(placed)


@pytest.mark.parametrize(("suffix", "magic"), [("svg", b"<svg"), ("png", b"PNG"), ("pdf", b"%PDF")])
def test_pictures(tmp_path, suffix, magic):
    pe.save(pe.generate(4), tmp_path / f"a.{suffix}", labels="name")
    assert magic in (tmp_path / f"a.{suffix}").read_bytes()[:60]


def failing(error):
    yield from pe.generate(10)
    raise error


HEX = pe.Polyform([(0, 0)], "polyhex")


@pytest.mark.parametrize(
    ("name", "make", "options", "error"),
    [
        *((f"a{s}", lambda: failing(KeyboardInterrupt), {}, KeyboardInterrupt) for s in DATA),
        *((f"a{s}", lambda: [*pe.generate(3), HEX], {}, ValueError) for s in DATA),
        ("a.txt", lambda: [HEX, 5], {}, TypeError),
        ("a.txt", lambda: "##", {}, TypeError),
        ("a.txt", lambda: HEX, {"labels": "name"}, TypeError),
        ("a.svg", lambda: HEX, {"colour": "red"}, TypeError),
        ("a.rle", lambda: HEX, {}, ValueError),
        ("a.rle", lambda: pe.generate(3), {}, ValueError),
        ("a.rle", list, {}, ValueError),
        ("a.doc", lambda: HEX, {}, ValueError),
        ("a.npz", lambda: pe.Board([(0, 0)]), {}, ValueError),
        ("a.txt", lambda: pe.Board([(0, 0)], torus=(2, 2)), {}, ValueError),
        ("a.txt", lambda: pe.Board([(5, 5)], optional=True), {}, ValueError),
    ],
)
def test_a_failed_save_leaves_the_old_file_and_no_other(tmp_path, name, make, options, error):
    (tmp_path / name).write_text("old")
    with pytest.raises(error):
        pe.save(make(), tmp_path / name, **options)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


@every_suffix
def test_a_full_disk_leaves_the_old_file(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    path.write_text("old")
    script = f"""
        import resource
        import polyenum as pe

        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
        try:
            pe.save(pe.generate(10), {str(path)!r})
        except OSError as error:
            print(error.filename)
    """
    assert run_python(script).stdout == f"{path}\n"
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_links_and_permissions_stay(tmp_path):
    real, link = tmp_path / "real.txt", tmp_path / "link.txt"
    real.touch(0o600)
    link.symlink_to(real)
    pe.save(HEX, link)
    assert (link.is_symlink(), list(pe.load(real))) == (True, [HEX])
    assert os.stat(real).st_mode & 0o777 == 0o600


def test_errors_name_the_path(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"nowhere.a\.txt'"):
        pe.save(HEX, tmp_path / "nowhere" / "a.txt")
    (tmp_path / "a.txt").mkdir()
    with pytest.raises(IsADirectoryError):
        pe.save(HEX, tmp_path / "a.txt")
    with pytest.raises(TypeError, match="the thing first"):
        pe.save("a.txt", HEX)


STORED = [pe.Polyomino.parse(rows) for rows in (".##/##./.#.", "#", "###/#.#/##.")]
STICKS = [pe.Polyform([((0, 0), (1, 1)), ((1, 1), (1, 0))], "polykingstick")]


@every_suffix
def test_files_of_format_1_still_load(suffix):
    assert list(pe.load(FORMATS / f"shapes-1{suffix}")) == STORED
    assert list(pe.load(FORMATS / f"sticks-1{suffix}")) == STICKS


def test_patterns_boards_and_tilings_of_format_1_still_load():
    assert list(pe.load(FORMATS / "king-1.rle")) == [pe.Polyform([(0, 0), (1, 1)], "polyking")]
    board = pe.Board([(0, 0), (1, 0), (0, 1)], optional=[(2, 1)])
    assert pe.Board.parse((FORMATS / "board-1.txt").read_text()) == board
    assert sorted(shape.name for shape in pe.load(FORMATS / "tiling-1.txt")) == ["L", "P", "V"]


@pytest.mark.parametrize(
    ("given", "meant"), [("~/a.txt", "home/a.txt"), ("~draft.txt", "~draft.txt")]
)
def test_a_tilde_means_home_only_where_it_can(given, meant, tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    pe.save(pe.catalog(4), given)
    assert pe.load(given) == pe.load(tmp_path / meant) == pe.catalog(4)
