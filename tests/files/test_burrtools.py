"""The files of BurrTools."""

import contextlib
import gzip
import io
import re

import pytest
from hypothesis import given, settings

import polyenum as pe
from polyenum._files import limits

from support import FORMATS, damaged

SOMA = list(pe.SOMA.values())
ELBOW = '<voxel x="2" y="2" z="1" type="0">###_</voxel>'
SCREW = pe.Polyform([(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0), (2, 1, 1)], "polycube")
fuzzing = settings(max_examples=100, derandomize=True, deadline=None)


def load(data, **options):
    return list(pe.load(io.BytesIO(data), **options))


def xml(shapes=ELBOW, problems="", head='<gridType type="0"/>'):
    body = f"{head}<shapes>{shapes}</shapes><problems>{problems}</problems>"
    return f'<?xml version="1.0"?>\n<puzzle version="2">{body}</puzzle>'.encode()


def problem(pieces='<shape id="0" count="2"/>', more="", attributes=""):
    return f'<problem {attributes}><shapes>{pieces}</shapes><result id="1"/>{more}</problem>'


TRAY = ELBOW + '<voxel x="3" y="2" z="2" type="0" name="tray">######+_____</voxel>'
PAINTED = TRAY.replace(">###_", ">#1##_").replace(">######", ">#2#####")
COLORS = '<colors><color red="1"/><color red="2"/></colors>'


def load_problem(data, number=None):
    return pe.Puzzle.load(io.BytesIO(data), problem=number)


def voxel(x, y, z, marks):
    return f'<voxel x="{x}" y="{y}" z="{z}" type="0">{marks}</voxel>'


DOMINO = voxel(2, 1, 1, "##")


def test_the_shapes_of_an_xmpuzzle():
    screw = '<voxel x="4" y="2" z="2" hx="1" type="0">_#12#+___#\n_______#3</voxel>'
    data = xml(ELBOW + '<voxel x="1" y="1" z="1" type="0">_</voxel>' + screw)
    latin = data.replace(b"</puzzle>", b"<comment>R\xf6ntgen</comment></puzzle>")
    for saved in (data, gzip.compress(data), b"\xef\xbb\xbf" + data, latin, data[22:]):
        assert load(saved) == [pe.SOMA["V"], SCREW]
    assert list(pe.load(io.StringIO(data.decode()))) == [pe.SOMA["V"], SCREW]
    assert load(xml(), family="polyomino") == [pe.Polyomino.parse("#./##")]
    with pytest.raises(pe.ShapeError, match="the family here is polycube"):
        load(data, family="polyomino")


def test_a_problem():
    data = xml(TRAY, problem() + problem('<shape id="0" min="1" max="3"/>'))
    puzzle = load_problem(data, 1)
    assert (len(puzzle.board), puzzle.board.optional) == (7, ((0, 0, 1),))
    assert puzzle.pieces == (pe.Piece(pe.SOMA["V"], "one-sided", 2),)
    assert puzzle.count() == 2
    assert [piece.copies for piece in load_problem(data, 2).pieces] == [(1, 3)]
    with pytest.raises(pe.ShapeError, match="2 problems; choose one with problem="):
        load_problem(data)
    with pytest.raises(ValueError, match="from 1 to 2"):
        load_problem(data, 3)


def test_colours_limit_where_pieces_lie():
    shapes = DOMINO + voxel(4, 1, 1, "#1#2#2#2") + voxel(2, 1, 1, "_#01") + voxel(1, 1, 1, "#")
    pieces = '<shape id="0"/><shape id="2"/><shape id="3"/>'

    def count(*results, colors=COLORS):
        pairs = "".join(f'<pair piece="0" result="{result}"/>' for result in results)
        return load_problem(
            xml(shapes, problem(pieces, f"<bitmap>{pairs}</bitmap>"), colors)
        ).count()

    assert [count(), count(0), count(1), count(0, 1)] == [0, 2, 4, 6]
    assert count(0, colors=COLORS.replace("2", "1")) == 2  # two colours that look alike


def test_control_characters_may_stand_in_a_comment_but_not_among_voxels():
    data = xml(DOMINO + voxel(3, 2, 1, "#" * 6), problem('<shape id="0" count="3"/>'))
    noted = data.replace(b"</puzzle>", b"<comment>one\ftwo\0\x1b</comment></puzzle>")
    assert load_problem(noted).count(distinct=True) == 2
    with pytest.raises(pe.ShapeError, match="S1: its voxels are not written"):
        load_problem(data.replace(b">##<", b">#\f#<"))


def test_a_result_in_two_parts_is_a_board_but_no_shape():
    data = xml(DOMINO + voxel(2, 3, 1, "##__##"), problem())
    assert load_problem(data).count() == 1
    with pytest.raises(pe.ShapeError, match=r"S2: the cells form 2 parts.*Puzzle\.load"):
        load(data)


def test_an_unused_chiral_piece_changes_no_count():
    shapes = ELBOW + voxel(2, 2, 2, "#" * 8) + DOMINO + voxel(2, 2, 2, "##_#___#")
    used = '<shape id="0" count="2"/><shape id="2"/>'
    for pieces in (used, used + '<shape id="3" min="0" max="1"/>'):
        assert load_problem(xml(shapes, problem(pieces))).count(distinct=True) == 2


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (xml(), "no problem"),
        (xml(ELBOW, problem()), "no result"),
        (xml(TRAY, problem("")), "no pieces"),
        (xml(TRAY, problem('<shape id="0"/>' * 2)), "S1 and shape S1 are the same piece"),
        (
            xml(TRAY + voxel(1, 2, 2, "#_##"), problem('<shape id="0"/><shape id="2"/>')),
            "S1 and shape S3",
        ),
        (xml(TRAY, problem('<shape id="2"/>')), "not among the 2"),
        (xml(TRAY, problem('<shape id="1"/>')), r"S2 \('tray'\) is a piece with variable"),
        (xml(TRAY, problem('<shape id="0" min="2" max="1"/>')), "at least 2"),
        (xml(PAINTED, problem()), "S1 has the colour '1', which is not among"),
        (xml(TRAY, problem('<shape id="0" min="0" max="2"/>', "", 'maxHoles="0"')), "holes"),
    ],
)
def test_a_problem_that_would_be_miscounted_is_refused(data, words):
    with pytest.raises(pe.ShapeError, match=words):
        load_problem(data)


def test_stored_xmpuzzles(tmp_path):
    pieces = [pe.Piece(shape, "one-sided", name=name) for name, shape in pe.SOMA.items()]
    box = pe.Board.box(width=3, height=3, depth=3)
    for name, thing in [("shapes", pe.SOMA), ("puzzle", pe.Puzzle(box, pieces))]:
        stored = FORMATS / f"{name}-1.xmpuzzle"
        pe.save(thing, tmp_path / stored.name)
        new, old = (gzip.decompress(p.read_bytes()) for p in (tmp_path / stored.name, stored))
        assert new == old
        assert list(pe.load(stored))[:7] == SOMA
    found = pe.Puzzle.load(stored)
    assert (found, [piece.name for piece in found.pieces]) == (thing, list(pe.SOMA))


ELL = pe.Piece(pe.TETROMINOES["L"], copies=None, name="<é & \"'>\0", color="teal")
FLAT = pe.Puzzle(pe.Board.parse("?####/?####/..???"), [ELL, pe.Polyomino.parse("##")])


@pytest.mark.parametrize(
    "puzzle",
    [
        FLAT,
        pe.Puzzle(
            pe.Board([(5, 7), (6, 7), (7, 7), (5, 8), (6, 8)], optional=[(7, 8)]),
            [
                ELL._but(cell_colors=zip(ELL.shape.cells, ["red", None, "blue"], strict=False)),
                pe.Polyomino.parse("#"),
            ],
            rules=[
                pe.Colors(
                    {(6, 7): "gold", (5, 8): "red"},
                    [("red", "gold"), ("blue", "red"), ("tan", "red")],
                )
            ],
        ),
        pe.Puzzle(pe.Board.box(width=2, height=2, depth=2), pe.SOMA["A"], copies=2),
        pe.Puzzle(pe.Board.box(width=2, height=2, depth=2), pe.generate(2), copies=(1, 9)),
        pe.Puzzle(pe.Board([(5, 7), (6, 7)]), dict.fromkeys("ab", pe.Polyomino.parse("#"))),
    ],
)
def test_a_saved_puzzle_reads_back_equal(tmp_path, puzzle):
    pe.save(puzzle, path := tmp_path / "a.xmpuzzle")
    found = pe.Puzzle.load(path)
    assert found == puzzle
    assert [(p.name, p.color) for p in found.pieces] == [(p.name, p.color) for p in puzzle.pieces]
    as_burrtools_sees_it = re.sub(
        b"(?s)<comment>.*</comment>", b"", gzip.decompress(path.read_bytes())
    )
    assert load_problem(as_burrtools_sees_it).count() == puzzle.count() > 0


def test_an_edited_problem_outweighs_the_comment():
    data = gzip.decompress((FORMATS / "flat-puzzle-1.xmpuzzle").read_bytes())
    assert load_problem(data) == FLAT
    edited = load_problem(data.replace(b'count="1"', b'count="3"'))
    assert (edited.board.family, edited.pieces[1].copies) == ("polycube", 3)


@pytest.mark.parametrize(
    ("thing", "words"),
    [
        (
            pe.Puzzle(pe.Board.box(width=3, height=3, depth=3), pe.SOMA, "free"),
            "use kind='one-sided'",
        ),
        (pe.Puzzle(pe.Board.parse("####"), pe.TETROMINOES, "one-sided"), "use kind='free'"),
        (pe.Puzzle(pe.Board.parse("####"), pe.TETROMINOES, rules=pe.Clue((0, 0), "I")), "rules"),
        (
            pe.Puzzle(
                pe.Board.parse("##"),
                pe.Piece(pe.TETROMINOES["O"], "fixed", cell_colors={(0, 0): "red"}),
            ),
            "cannot be fixed",
        ),
        (pe.Puzzle(pe.Board.rectangle(width=2, height=2, torus=True), pe.generate(2)), "torus"),
        (pe.Puzzle(pe.Board.parse("##"), pe.generate(2), rules=[pe.Apart()]), "rules"),
        (pe.Puzzle(pe.Board([(0, 0), (10**8, 0)]), pe.generate(1)), "spans at most"),
        (pe.Puzzle(pe.Board.parse("AA##"), pe.generate(2), copies=2), "placed pieces"),
        (pe.Puzzle(pe.Board.parse("#"), pe.generate(1), placed=[[(0, 0)]]), "placed pieces"),
        (pe.catalog(2, family="polyhex"), "not a polyhex"),
        (pe.Board.parse("##"), "a board is saved as"),
    ],
)
def test_what_an_xmpuzzle_cannot_hold(tmp_path, thing, words):
    with pytest.raises(ValueError, match=words):
        pe.save(thing, tmp_path / "x.xmpuzzle")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (xml(head='<gridType type="2"/>'), "grid is of spheres"),
        (xml().replace(b'"2">', b'"3">'), "version 3"),
        (xml().replace(b"\n", b'<!DOCTYPE p [<!ENTITY a "b">]>'), "no entities"),
        (xml(head="<a>" * 40), "nested over 32"),
        (xml(ELBOW.replace('"2"', '"99999"')), "spans at most"),
        (xml(ELBOW.replace('"2"', '"-2"')), "whole number"),
        (xml(ELBOW.replace("###_", "###")), "S1: it has 3 voxels"),
        (xml(ELBOW + ELBOW.replace("###_", "#__#")), "S2: the cells form 2 parts"),
        (xml()[:-4], "XML is damaged"),
        (gzip.compress(xml(), mtime=0)[:-4], "compressed data is damaged"),
        (gzip.compress(b"##", mtime=0), "unpack any other"),
        (b'<?xml version="1.0"?><svg/>', "XML of 'svg'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_fault(data, words):
    with pytest.raises(pe.ShapeError, match=f"^the file: .*({words})"):
        load(data)


def test_a_small_file_cannot_unpack_past_the_limit():
    bomb = gzip.compress(bytes(2**20)) * 20_000  # 20 GiB
    with pytest.raises(pe.ShapeError, match=f"at most {limits.MOST_INFLATED:,} bytes"):
        load(bomb)


def check_sound(data, **options):
    with contextlib.suppress(pe.ShapeError):
        for shape in load(data, **options):
            assert shape == pe.Polyform(shape.cells, shape.family)


@fuzzing
@given(damaged(xml(PAINTED, problem(), COLORS), [b"0", b"9" * 30, b"_", b"#", b"+", b"-", b"<a/>"]))
def test_a_damaged_xmpuzzle(data):
    check_sound(data)
    with contextlib.suppress(pe.ShapeError):
        load_problem(data, 1)
