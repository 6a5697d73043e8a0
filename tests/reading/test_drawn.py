"""Layers, hexagons, triangles and sticks as text, and boards with letters."""

import contextlib
import io
import pickle
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._cli import main
from polyenum._lattices import FAMILIES

every_family = pytest.mark.parametrize("family", FAMILIES)
quickly = settings(max_examples=25, deadline=None, derandomize=True)
FORMATS = Path(__file__).parent.parent / "formats"
TWIST = pe.Polyform([(0, 1, 0), (1, 1, 0), (1, 0, 0), (1, 0, 1)], "polycube")
BOX = pe.Board.box(width=2, height=2, depth=2)


def loaded(text, **options):
    return list(pe.load(io.StringIO(text), **options))


@st.composite
def shapes(draw, family):
    lattice = FAMILIES[family]
    sites = [(0, 0, 0, draw(st.integers(0, lattice.classes - 1)))]
    for choice in draw(st.lists(st.integers(0, 999), max_size=12)):
        free = sorted({other for site in sites for other in lattice.around(site)} - set(sites))
        sites.append(free[choice % len(free)])
    return pe.Polyform(map(lattice.cell_of, sites), family)


@st.composite
def boards(draw, family):
    lattice = FAMILIES[family]
    flat, near = lattice.dimension == 2, st.integers(0, 3)
    shift = draw(st.sampled_from([0, 0, 0, -2, 5]))
    site = st.tuples(
        near.map(shift.__add__),
        near,
        st.just(0) if flat else near,
        st.integers(0, lattice.classes - 1),
    )
    marks = draw(st.sampled_from(["#", "#?", "?", "##?AB", "#X", "XO", "P", "#aeFIL"]))
    found = draw(st.dictionaries(site, st.sampled_from(marks), min_size=1, max_size=14))
    torus = (4, 4) if flat and not lattice.leans and draw(st.integers(0, 3)) == 0 else None
    spare = [site for site, mark in found.items() if mark == "?"]
    letters = {site: mark for site, mark in found.items() if mark.isalpha()}
    return pe.Board._of(lattice, found, spare, torus, letters)


@every_family
@quickly
@given(data=st.data())
def test_printed_shapes_read_back(family, data):
    shape, other = data.draw(shapes(family)), data.draw(shapes(family))
    assert pe.Polyform.parse(str(shape), family=family) == shape
    saved = f"My shape\n{shape}\n\nAnother\n{other}\n".replace("\n", " \r\n  ")
    assert loaded(saved, family=family) == [shape, other]


@every_family
def test_every_small_shape_reads_back(family):
    for shape in (s for n in (1, 2, 3) for s in pe.generate(n, "fixed", family=family)):
        assert loaded(str(shape), family=family) == [shape]


@every_family
@quickly
@given(data=st.data())
def test_printed_boards_read_back(family, data):
    board = data.draw(boards(family))
    assert pe.Board.parse(str(board), family) == board
    assert eval(repr(board), vars(pe)) == pickle.loads(pickle.dumps(board)) == board


@every_family
def test_a_plain_board_prints_as_its_picture_alone(family):
    board = pe.Board.rectangle(width=3, height=2, family=family)
    assert str(board) == pe.render(board)


def test_a_last_line_holds_what_a_picture_cannot():
    assert str(pe.Board([(5, 7), (6, 7)])) == "##\nfirst=(5, 7)"
    assert str(pe.Board.rectangle(width=2, height=1, torus=True)) == "##\ntorus=(2, 1)"


@pytest.mark.parametrize(
    ("text", "family", "fault"),
    [
        ("###\ntorus=(2, 1)", None, "more than once round"),
        ("###\ntorus=(0, 1)", None, "side of a torus"),
        ("#|#\ntorus=(2, 1)", "polycube", "only a flat board"),
        ("##\nfirst=(1, 2, 3)", None, "tuple of 2"),
        ("##\nfirst=(1,, 2)", None, "not a cell"),
        ("^v\nfirst=(0, 0, 1)", "polyiamond", "does not start"),
    ],
)
def test_a_bad_last_line(text, family, fault):
    with pytest.raises(pe.ShapeError, match=f"line 2: .*{fault}"):
        pe.Board.parse(text, family)


BARRED = ["##|..\n.#|.#", "## | ..\n.# | .#", "|##|..|\n|.#|.#|", "##|../.#|.#", "##/.#|../.#"]
BARRED += ["1 1 | 0 0\n0 1 | 0 1", "xx|..\n.x|.x"]
DOUBTFUL = [
    "##\n.#\n\n..\n.#",
    "k k\n. k\n\n. .\n. k",
    "## / ..\n.# / .#",
    "##/..\n.#/.#",
    "##  ..\n.#  .#",
    "# #   . .\n. #   . #",
    "##/.#\n\n../.#",
    "11\n01\n\n00\n01",
    "Layer 1\n##\n.#\nLayer 2\n..\n.#",
    "z=0\n##\n.#\n\nz=1\n..\n.#",
    "##/.# // ../.#",
    "#,#\n.,#\n,\n.,.\n.,#",
]


@pytest.mark.parametrize("text", BARRED + DOUBTFUL + ["1 1\n0 1\n\n0 0\n0 1"])
def test_layers_as_people_type_them(text):
    assert loaded(text, format="layers") == [TWIST]
    assert pe.Polyform.parse(text, family="polycube", format="layers") == TWIST
    filled = next((mark for mark in "kx" if mark in text), None)
    assert pe.Board.parse(text, format="layers", filled=filled).cells == TWIST.cells


@pytest.mark.parametrize("text", BARRED)
def test_bars_need_no_format(text):
    assert loaded(text, family="polycube") == [TWIST]


@pytest.mark.parametrize("text", DOUBTFUL)
def test_what_could_be_layers_is_never_read_flat_in_silence(text):
    for read in loaded, pe.Board.parse, pe.Polyform.parse:
        with pytest.raises(pe.ShapeError, match=r"flat or in layers|heads a layer"):
            read(text, family="polycube")


def test_a_matrix_in_blocks_is_no_flat_board():
    with pytest.raises(pe.ShapeError, match="format='layers'"):
        pe.Board.parse("1 1\n1 1\n\n1 1\n1 1", "polycube")


@pytest.mark.parametrize(
    ("solid", "between"),
    [
        *((DOUBTFUL[0], between) for between in ["\n-----\n", "\n\n\n", "\n\nSecond piece\n"]),
        (DOUBTFUL[2], "\n\n"),
        (DOUBTFUL[8], "\n\n"),
        (DOUBTFUL[9], "\n\n"),
        (BARRED[0], "\n\n"),
    ],
)
def test_several_solids(solid, between):
    pieces = loaded(solid + between + solid, format="layers")
    assert pieces == [TWIST, TWIST]
    assert pe.Puzzle(BOX, pieces, "one-sided").count() == 6


def test_flat_pictures_are_flat_polycubes():
    def flat(shape):
        return pe.Polyform([(x, y, 0) for x, y in shape], "polycube")

    text = "\n\n".join(map(str, pe.PENTOMINOES.values()))
    assert loaded(text, family="polycube") == list(map(flat, pe.PENTOMINOES.values()))
    assert list(map(len, loaded("##\n##\n\n#.\n##", family="polycube", format="grid"))) == [4, 3]
    assert len(pe.Board.parse("##\n\n##", "polycube", format="grid").to_array()) == 1


def test_a_box_is_not_one_flat_layer():
    domino = pe.Polyomino.parse("##")
    for board in (
        pe.Board.parse("##|##\n##|##", "polycube"),
        pe.Board.parse("xx\nxx\n\nxx\nxx", format="layers"),
    ):
        assert board == BOX
        assert pe.Puzzle(board, [domino], copies=4).count() == 9


def test_letters_part_the_pieces_of_a_picture():
    assert list(map(len, loaded("AA|AB\nAB|BB", family="polycube"))) == [4, 4]
    assert list(map(len, loaded("A A B\n A B", family="polyhex"))) == [3, 2]


@pytest.mark.parametrize(
    ("text", "family", "line"),
    [
        ("# #\n # #\n # #", "polyhex", 3),
        ("Title\n\n# #\n# #", "polyhex", 4),
        ("^v^\nv^v\nv^", "polyiamond", 3),
        ("^^", "polyiamond", 1),
        ("###", "polyiamond", 1),
        ("o-o\n|\n o-o", "polystick", 3),
        ("o-o\n |\n o", "polystick", 2),
        ("o--o", "triangular-polystick", 1),
        ("o\n|\no", "hexagonal-polystick", 3),
        ("##|##\n##|##|##", "polycube", 2),
        ("##|##\n##|#", "polycube", 2),
    ],
)
def test_a_row_out_of_line_is_named(text, family, line):
    for read in loaded, pe.Board.parse:
        with pytest.raises(pe.ShapeError, match=f"line {line}: "):
            read(text, family=family)


def test_layers_that_do_not_fit():
    with pytest.raises(pe.ShapeError, match="line 4: this layer has 1 rows"):
        loaded("##\n#.\n\n#", format="layers")
    with pytest.raises(pe.ShapeError, match="2 parts"):
        loaded("#.\n\n.#", format="layers")
    with pytest.raises(ValueError, match="not polyhex"):
        loaded("#", format="layers", family="polyhex")


def test_a_board_of_hexagons_may_be_a_plain_grid():
    board = pe.Board.rectangle(width=2, height=2, family="polyhex")
    assert pe.Board.parse("##/##", "polyhex") == pe.Board.parse(" # #/# #", "polyhex") == board


@pytest.mark.parametrize(
    "text",
    ["PP##\nP###", "P P # #\nP # # #", "Started\nPP##\nP###", "  PP##\r\n  P###\r\n"],
)
def test_letters_on_a_board_are_placed_pieces(text):
    board = pe.Board.parse(text)
    assert board._placed == (("P", ((0, 0, 0, 0), (0, 1, 0, 0), (1, 1, 0, 0))),)
    assert (len(board), str(board)) == (8, "PP##\nP###")
    assert board != pe.Board.rectangle(width=4, height=2)


@pytest.mark.parametrize(
    "text", ["#PPP\n####", "####\n#PPP", "# P P P\n# # # #", "#ILU\n####", "#PPP\n#LLL", "#PPPLLLL"]
)
def test_a_row_with_letters_is_no_comment(text):
    assert len(pe.Board.parse(text)) == 8


@pytest.mark.parametrize("title", ["# A", "#note", "# my board", "Board", "TODO"])
def test_a_title_is_no_placed_piece(title):
    assert pe.Board.parse(f"{title}\n#####") == pe.Board.rectangle(width=5, height=1)


@every_family
def test_a_title_above_a_printed_board(family):
    board = pe.Board.rectangle(width=3, height=3, family=family)
    board -= [cell for cell in board.cells if board._lattice.site_of(cell)[1] == 0]
    for title in ["! Board"] if "stick" in family else ["! Board", "My board", "Calendar"]:
        assert pe.Board.parse(f"{title}\n{board}\n", family) == board


def test_an_x_among_cells_needs_a_word():
    with pytest.raises(pe.ShapeError, match="filled='X'"):
        pe.Board.parse("#XX")
    assert [letter for letter, _ in pe.Board.parse("#XX", format="letters")._placed] == ["X"]


def test_each_run_of_a_letter_is_a_piece_and_goes_round_a_torus():
    assert len(pe.Board.parse("A#A")._placed) == 2
    assert len(pe.Board.parse("A#A\ntorus=(3, 1)")._placed) == 1


@pytest.mark.parametrize("text", ["PP#?\nP##.", "XX#\nfirst=(4, 4)"])
def test_a_saved_board_keeps_its_pieces(text, tmp_path):
    board = pe.Board.parse(text)
    pe.save(board, tmp_path / "board.txt")
    assert pe.Board.parse((tmp_path / "board.txt").read_text()) == board


def test_stored_boards_with_pieces_still_open():
    board = pickle.loads((FORMATS / "started-1.pickle").read_bytes())
    assert board == pe.Board.parse((FORMATS / "started-1.txt").read_text())
    assert board._placed == (("P", ((4, 4, 0, 0), (4, 5, 0, 0), (5, 5, 0, 0))),)


@every_family
@quickly
@given(text=st.text("##..  \n\n||//\\-o^vX*?A1\t", max_size=30), layered=st.booleans())
def test_any_text_is_read_or_refused(family, text, layered):
    options = {"format": "layers"} if layered and family == "polycube" else {}
    with contextlib.suppress(pe.ShapeError):
        board = pe.Board.parse(text, family, **options)
        assert pe.Board.parse(str(board), family) == board
    with contextlib.suppress(pe.ShapeError):
        shape = pe.Polyform.parse(text, family=family, **options)
        assert pe.Polyform.parse(str(shape), family=family) == shape


@every_family
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_listing_reads_back(family, flags, capsys):
    for order in 1, 3:
        main(["list", str(order), "--family", family, *flags])
        listed = list(pe.generate(order, family=family))
        assert loaded(capsys.readouterr().out, family=family) == listed
