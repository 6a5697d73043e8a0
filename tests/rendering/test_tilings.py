import itertools
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._lattices import FAMILIES
from polyenum._rendering.chart import Chart, _marks
from polyenum._rendering.palette import EMPTY, PAPER, piece_color
from polyenum._rendering.routes import stick_steps, tile_steps

DOMINO = pe.Polyomino.parse("##")


def solved(board, pieces, **options):
    return pe.Puzzle(board, pieces, **options).solve(workers=1)


def elements(thing):
    return list(ElementTree.fromstring(pe.render(thing, "svg")))


def patch(family, torus=None):
    lattice = FAMILIES[family]
    depth = 4 if lattice.dimension == 3 else 1
    sites = itertools.product(range(5), range(4), range(depth), range(lattice.classes))
    return pe.Board(map(lattice.cell_of, sites), family, torus=torus)


@pytest.mark.parametrize(
    ("family", "torus"),
    [(name, None) for name in FAMILIES] + [("polyomino", (5, 4)), ("polystick", (5, 4))],
)
def test_touching_pieces_look_different(family, torus):
    board = patch(family, torus)
    tiling = solved(board, pe.generate(1, family=family), copies=None)
    chart, lattice = Chart.of(tiling), FAMILIES[family]
    colors, letters = chart.colors(), chart.letters()
    corners = {site: set(map(board._wrap_vertex, lattice.vertices(site))) for site in chart.owner}
    pairs = [
        (a, b)
        for a, b in itertools.combinations(corners, 2)
        if len(corners[a] & corners[b]) >= lattice.contact
    ]
    assert pairs
    for a, b in pairs:
        assert colors[chart.owner[a]] != colors[chart.owner[b]]
        assert letters[a] != letters[b]
    drawn = {element.get(name) for element in elements(tiling) for name in ("fill", "stroke")}
    assert set(colors) <= drawn
    assert set(letters.values()) <= set(pe.render(tiling))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.sets(st.tuples(st.integers(0, 11), st.integers(0, 11))), st.integers(1, 13))
def test_marks_colour_any_graph(edges, spread):
    touching = [{b for e in edges for a, b in (e, e[::-1]) if a == i != b} for i in range(12)]
    marks = _marks(touching, spread, {0: 0})
    assert marks[0] == 0
    assert all(marks[a] != marks[b] for a, b in edges if a != b)


def test_colours_do_not_run_out():
    assert len(set(map(piece_color, range(300)))) == 300


@pytest.mark.parametrize(
    "board", [pe.Board.rectangle(width=10, height=6), pe.Board.box(width=5, height=4, depth=3)]
)
def test_pentominoes_keep_their_letters(board):
    tiling = solved(board, pe.generate(5))
    rows = pe.render(tiling).splitlines()[::-1]
    found = {}
    for y, row in enumerate(rows):
        for z, layer in enumerate(row.split("|")):
            for x, letter in enumerate(layer):
                found.setdefault(letter, set()).add((x, y, z)[: len(board.cells[0])])
    assert set(found) == set(pe.PENTOMINOES)
    assert sorted(map(sorted, found.values())) == sorted(list(p.cells) for p in tiling.placements)
    for letter, cells in found.items():
        named = [(*cell, 0) for cell in pe.PENTOMINOES[letter]]
        drawn = [(*cell, 0)[:3] for cell in cells]
        assert len({pe.Polyform(c, "polycube").canonical() for c in (named, drawn)}) == 1


def test_copies_of_a_named_piece_differ():
    tiling = solved(pe.Board.rectangle(width=15, height=1), [pe.PENTOMINOES["I"]], copies=3)
    assert sorted(pe.render(tiling)[::5]) == ["A", "I", "i"]


def test_a_board_reads_back_from_its_text():
    text = "##?\n#.#\n?##"
    assert pe.render(pe.Board.parse(text)) == text


def test_empty_cells_show_in_every_format():
    tiling = solved(pe.Board.parse("##?"), [DOMINO])
    assert pe.render(tiling) == "AA?"
    assert pe.render(tiling, "unicode") == "┌───────┬───┐\n│ A   A │ ? │\n└───────┴───┘"
    (empty,) = [element for element in elements(tiling) if element.get("fill") == EMPTY]
    assert empty.get("d").count("Z") == 1


@pytest.mark.parametrize("format", ["text", "unicode", "svg"])
def test_a_picture_does_not_depend_on_where_the_board_lies(format):
    far = pe.Board([(10**6, -7), (10**6 + 1, -7)])
    assert pe.render(far, format) == pe.render(pe.Board.parse("##"), format)


def test_every_cube_of_a_box_has_a_letter():
    tiling = solved(pe.Board.box(width=2, height=3, depth=4), [DOMINO], copies=None)
    texts = [element.text for element in elements(tiling) if element.text]
    assert texts[-4:] == [f"z = {z}" for z in range(4)]
    assert [texts.count(letter) for letter in set(texts[:-4])] == [2] * 12


def test_a_tour_is_drawn_last():
    tiling = solved(pe.Board.parse("##/##"), [DOMINO], copies=2, rules=[pe.Tour()])
    line = elements(tiling)[-1]
    points = re.findall(r"[0-9.]+ [0-9.]+", line.get("d"))
    assert line.get("stroke") == PAPER
    assert points[0] == points[-1] != points[1]


def test_a_step_over_a_seam_leaves_one_side_and_enters_the_other():
    chart = Chart.of(pe.Board.rectangle(width=4, height=3, torus=True))
    assert list(tile_steps(chart, [(3, 0), (0, 0)])) == [
        ((3.5, 0.5), (4, 0.5)),
        ((0, 0.5), (0.5, 0.5)),
    ]
    chart = Chart.of(pe.Board.rectangle(width=2, height=3, family="polystick", torus=True))
    steps = stick_steps(chart, [(0, 0), (1, 0), (0, 0)])
    assert sorted(map(sorted, steps)) == [[(0, 0), (1, 0)], [(1, 0), (2, 0)]]


def test_crossing_sticks_keep_their_letters():
    board = pe.Board([((0, 0), (1, 1)), ((0, 1), (1, 0))], "polykingstick")
    tiling = solved(board, pe.generate(1, family="polykingstick"), copies=None)
    assert sorted("".join(pe.render(tiling).split())) == sorted("AABB*oooo")


def test_a_sheet_mixes_shapes_boards_and_tilings():
    board = pe.Board.parse("##?")
    assert pe.render([DOMINO, board, solved(board, [DOMINO])]) == "##   ##?  AA?"


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(ValueError, match="color_by is for shapes"):
        pe.render(pe.Board.parse("##"), "svg", color_by="holes")
    with pytest.raises(ValueError, match="use svg or text"):
        pe.render(patch("polyhex"), "unicode")
    sparse = pe.Board([(0, 0), (10**8, 10**8)])
    with pytest.raises(ValueError, match="4,000,000"):
        pe.render(sparse)
    assert len(elements(sparse)) == 2
