"""The records of heesch-sat."""

import io
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe

from corona_oracle import check_coronas
from support import FORMATS

# A cell of each grid and then all its neighbours, as the peer's headers give them.
STARS = {
    "polyomino": "O? 0 0 0 -1 -1 0 1 0 0 1",
    "polyhex": "H? 0 0 0 -1 0 1 1 0 -1 0 1 -1 -1 1",
    "polyiamond": "I? 0 0 1 1 -2 1 1 -2",
    "polykite": "K? 1 0 2 1 3 -1 0 1 1 -1",
    "truncated-square": "o? 0 0 0 -1 -1 0 1 0 0 1",
    "trihexagonal": "T? 1 0 1 1 2 -1 0 0",
    "tetrakis-square": "A? 0 0 1 0 0 1 -1 -1",
    "kisrhombille": "D? 2 1 4 1 1 2 3 -1",
    "truncated-trihexagonal": "B? 3 0 6 0 2 2 0 0 4 -2",
}
every_family = pytest.mark.parametrize("family", STARS)
HEXAGON = ["0 <1,0,0,0,1,0>"] + [
    f"1 <1,0,{x},0,1,{y}>" for x, y in [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]
]
PATCH = "H 0 0\n! 1\n7\n" + "\n".join(HEXAGON) + "\n"
VERDICTS = {
    "? 0": ("unknown", ()),
    "O 0": ("hole", ()),
    "! 0": ("inconclusive", ()),
    "~ 1 2 0": ("nontiler", (1, 2)),
    "I 1 0": ("isohedral", (1,)),
    "# 2 0": ("anisohedral", (2,)),
    "$ 0": ("aperiodic", ()),
}


def records(text, **options):
    return pe.HeeschRecord.load(io.StringIO(text), **options)


def shapes(text, **options):
    return list(pe.load(io.StringIO(text), **options))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "shapes.heesch"


@every_family
def test_the_letter_gives_the_family_and_points_are_its_cells(family):
    [star] = shapes(STARS[family])
    assert star.family == family
    assert len(star) == len(STARS[family].split()) // 2
    assert any(sum(cell in edge for edge in star.edges()) == len(star) - 1 for cell in star.cells)


@every_family
def test_shapes_come_back_as_they_lay(family, path):
    catalog = pe.catalog(3, "fixed", family=family)
    pe.save(catalog, path)
    assert {line[:2] for line in path.read_text().splitlines()} == {STARS[family][:2]}
    assert pe.load(path) == catalog
    assert pe.HeeschRecord.load(path) == [*map(pe.HeeschRecord, catalog)]


@every_family
def test_coronas_come_back(family, path):
    shape = next(s for n in range(1, 7) for s in pe.generate(n, family=family) if pe.coronas(s, 1))
    for each in shape.orientations()[:3]:
        patch = pe.coronas(each, 1)
        pe.save(patch, path)
        assert path.read_text().splitlines()[1:4:2] == ["! 1", "0 <1,0,0,0,1,0>"]
        [record] = pe.HeeschRecord.load(path)
        assert (record.shape, record.verdict) == (each, "inconclusive")
        assert sorted(record.patches[0].numbers) == sorted(patch.numbers)
        check_coronas(record.patches[0], each, 1)


@pytest.mark.parametrize("line", VERDICTS)
def test_every_verdict(line, path):
    text = f"H 0 0 1 0\n{line}\n"
    domino = pe.Polyform([(0, 0), (1, 0)], "polyhex")
    assert shapes(text) == [domino]
    assert records(text) == [pe.HeeschRecord(domino, *VERDICTS[line])]
    pe.save(records(text), path)
    assert path.read_text() == text.replace("H 0 0 1 0\n? 0", "H? 0 0 1 0")


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "Small polyhexes\n# from a run\n\n" + text + "\n! the end",
        lambda text: text.replace("\n", " \n\n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" <", ',"<').replace(">", '>"').replace(" ", ","),
    ],
)
def test_as_people_save_them(change):
    text = PATCH + "H? 0 0 1 0\nH 0 0 0 1\n# 2 0\n"
    assert records(change(text)) == records(text)
    assert shapes(change(text)) == shapes(text)
    assert len(shapes(text)) == 3


def test_the_data_of_2021():
    text = "0 0 1 1 3 0\nHc = 1 Hh = 2\n"
    [record] = records(text, family="polyiamond")
    assert (record.shape.cells, record.numbers) == (((0, 0, 0), (0, 0, 1), (1, 0, 0)), (1, 2))
    assert shapes(text, family="polyiamond", format="heesch") == [record.shape]
    squares = "0 0 1 0 2 0 2 1\nHc = 1 Hh = 2"
    assert shapes(squares) == [records(squares)[0].shape] == [pe.Polyomino.parse("..#/###")]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("h? 1 0 2 0", 1, "half Cairo"),
        ("k? 1 0", 1, "k is not the letter of a grid"),
        ("O? 0 0\no? 0 0", 2, "truncated-square, not polyomino"),
        ("K? 1 0\nK? 0 0", 2, "0 0 is no cell"),
        ("I? 0 0 1 1 3", 1, "5 numbers"),
        ("I? 0 0 3 0", 1, "2 parts"),
        ("A? 0 0 0 0", 1, "twice"),
        ("O? 0 0\nO 0 0 1 0", 2, "lacks a verdict"),
        ("O? 0 0\n0 0 1 0", 2, "Hc = a Hh = b"),
        ("O 0 0\nO? 0 0", 2, "not a verdict"),
        ("O? 0 0\nO 0 0\n~ 1 1", 3, "takes 2 numbers"),
        ("O? 0 0\n~ 1 1 0", 2, "no part of a record"),
        (PATCH.replace("\n7", "\n8"), 1, "lacks a copy"),
        (PATCH.replace("\n7", "\n6"), 10, "not a whole number"),
        (PATCH.replace("! 1", "! 2"), 1, "lacks the number of copies"),
        (PATCH.replace("<1,0,0,0,1,0>", "<1,0,0,0,1>"), 4, "not a copy"),
    ],
)
@pytest.mark.parametrize("read", [shapes, records])
def test_what_is_not_understood_is_refused(read, text, line, cause):
    with pytest.raises(pe.ShapeError, match=rf"line {line}\b.*{cause}"):
        read(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PATCH.replace("<1,0,1,0,1,0>", "<1,1,1,0,1,0>"), "not a move"),
        ("o 0 0\n! 1\n1\n0 <1,0,1,0,1,0>", "not a move"),
        (PATCH.replace("<1,0,1,0,1,0>", "<1,0,0,0,1,0>"), "overlap"),
        (PATCH.replace("<1,0,1,0,1,0>", "<1,0,2,0,1,0>"), "lacks the cell"),
        (PATCH.replace("1 <1,0,1,0,1,0>", "2 <1,0,1,0,1,0>"), "not in the corona"),
    ],
)
def test_a_patch_must_be_coronas(text, cause):
    with pytest.raises(pe.ShapeError, match=f"line 3.*{cause}"):
        records(text)


@settings(max_examples=200)
@given(st.integers(0, len(PATCH)), st.integers(0, 3), st.text("0129- ,\n<>?!~#HIKo", max_size=3))
def test_damage_gives_records_or_a_shape_error(start, length, insert):
    text = PATCH[:start] + insert + PATCH[start + length :]
    try:
        found = records(text)
    except pe.ShapeError:
        return
    assert [record.shape for record in found] == shapes(text, format="heesch")


def test_a_shape_with_a_hole_is_marked(path):
    pe.save(ring := pe.Polyomino.parse("##./#.#/###"), path)
    assert pe.HeeschRecord.load(path) == [pe.HeeschRecord.of(ring, None, None)]
    assert path.read_text().endswith("\nO 0\n")


def test_only_a_shape_with_an_isohedral_tiling_is_called_isohedral():
    def verdict(shape):
        return pe.HeeschRecord.of(shape, math.inf, math.inf).verdict

    assert set(map(verdict, pe.generate(5))) == {"isohedral"}
    # The one anisohedral hexahex; heesch-sat finds no isohedral tiling for it.
    cells = [(0, 0), (0, 1), (1, 1), (1, 3), (2, 1), (2, 2)]
    assert set(map(verdict, pe.Polyform(cells, "polyhex").orientations())) == {"inconclusive"}
    with pytest.raises(ValueError, match="does not tile"):
        verdict(pe.Polyform([(0, 0, 0)], "truncated-square"))


@pytest.mark.parametrize(
    ("thing", "error", "cause"),
    [
        (lambda: pe.SOMA, ValueError, "no grid for a polycube"),
        (lambda: pe.generate(2, family="cairo"), ValueError, "no grid for a cairo"),
        (lambda: shapes("O? 0 0") + shapes("H? 0 0"), ValueError, "one family"),
        (lambda: pe.Polyomino.parse("#" * 200), ValueError, "999 characters"),
        (lambda: pe.Board.parse("##"), TypeError, "not Board"),
        (lambda: pe.HeeschRecord(pe.PENTOMINOES["X"], "nontiler"), ValueError, "2 numbers"),
        (
            lambda: pe.HeeschRecord.of(shapes("H? 0 0 1 0")[0], 1, 1, records(PATCH)[0].patches),
            ValueError,
            "copies of its record's shape",
        ),
    ],
)
def test_what_cannot_be_written_leaves_no_file(thing, error, cause, path):
    with pytest.raises(error, match=cause):
        pe.save(thing(), path)
    assert not list(path.parent.iterdir())


def test_stored_files(path):
    kites = pe.catalog(3, family="polykite")
    assert list(pe.load(FORMATS / "kites-1.heesch")) == list(kites)
    stored = pe.HeeschRecord.load(FORMATS / "classified-1.heesch")
    assert [(r.verdict, r.numbers) for r in stored] == [
        ("nontiler", (0, 0)),
        ("isohedral", (1,)),
        ("nontiler", (1, 2)),
        ("hole", ()),
    ]
    for record in stored:
        for patch, number in zip(record.patches, record.numbers, strict=False):
            check_coronas(patch, record.shape, number, outer_holes=number > record.numbers[0])
    for thing, name in [(kites, "kites"), (stored, "classified")]:
        pe.save(thing, path)
        assert path.read_text() == (FORMATS / f"{name}-1.heesch").read_text()
