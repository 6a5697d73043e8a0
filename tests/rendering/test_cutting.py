import itertools
import math
import re
from xml.etree import ElementTree

import pytest
from matplotlib.path import Path

import polyenum as pe
from polyenum._lattices import FAMILIES
from polyenum._rendering.lettering import ems_of

parse = pe.Polyomino.parse


def cut(thing, cell_mm=10, **options):
    """Return the document and its loops in millimetres, having checked that a cutter takes it."""
    root = ElementTree.fromstring(pe.render(thing, "svg", cell_mm=cell_mm, **options))
    _, _, width, height = root.get("viewBox").split()
    assert (root.get("width"), root.get("height")) == (width + "mm", height + "mm")
    paths = root.findall("{*}path")
    assert len(paths) + len(root.findall("{*}text")) == len(root)
    if isinstance(thing, pe.Board | pe.Puzzle):  # its base is engraved
        paths = [path for path in paths if path.get("stroke") != "#0000ff"]
    loops = []
    for path in paths:
        pen = path.get("fill"), path.get("stroke"), path.get("stroke-width")
        assert pen == ("none", "#ff0000", "0.025")
        assert re.fullmatch("M[^MZ]*Z", path.get("d"))
        points = path.get("d")[1:-1].split("L")
        loops.append([tuple(map(float, point.split())) for point in points])
    assert all(0 < x < float(width) and 0 < y < float(height) for loop in loops for x, y in loop)
    return root, loops


def length(loop):
    return sum(math.dist(loop[i - 1], point) for i, point in enumerate(loop))


def sizes(thing):
    return [(len(loop), round(length(loop), 3)) for loop in cut(thing)[1]]


def test_the_x_pentomino():
    assert sizes(pe.PENTOMINOES["X"]) == [(12, 120)]


def test_a_hole_that_touches_the_outside_is_cut_first_and_apart():
    assert sizes(parse("###/#.#/##.")) == [(4, 40), (6, 120)]


@pytest.mark.parametrize("cell_mm", [0.1, 12.7, 1000])
@pytest.mark.parametrize(("family", "order"), [("polyomino", 7), ("polyhex", 6), ("polyiamond", 9)])
def test_one_path_for_each_outline_and_hole(family, order, cell_mm):
    shapes = pe.catalog(order, family=family)
    _, loops = cut(shapes, cell_mm)
    assert len(loops) == len(shapes) + shapes.holes.sum() > len(shapes)
    assert sum(map(length, loops)) == pytest.approx(cell_mm * shapes.perimeter.sum(), rel=1e-5)
    for loop in loops:
        for i, (x, y) in enumerate(loop):
            (ax, ay), (bx, by) = loop[i - 2], loop[i - 1]
            assert abs((bx - ax) * (y - by) - (by - ay) * (x - bx)) > cell_mm**2 / 2


def test_a_tiling_gives_its_pieces_apart():
    tiling = pe.Puzzle(pe.Board.rectangle(width=10, height=6), pe.generate(5)).solve()
    root, loops = cut(tiling, labels="name")
    assert sorted(text.text for text in root.findall("{*}text")) == list(pe.PENTOMINOES)
    assert sorted(map(length, loops)) == [100] + [120] * 11
    boxes = [Path(loop).get_extents().padded(2.49) for loop in loops]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_pieces_on_a_torus_stay_whole():
    board = pe.Board([(x, y) for x in range(5) for y in range(5)], torus=(5, 5))
    assert sizes(pe.Puzzle(board, [pe.PENTOMINOES["X"]], copies=5).solve()) == [(12, 120)] * 5


def test_a_board_gives_its_tray():
    assert sizes(pe.Board.parse("###?/#.##/####")) == [(4, 40), (4, 140), (4, 220), (4, 220)]
    assert sizes(pe.Board.parse("#./.#")) == [(4, 40), (4, 40), (4, 160), (4, 160)]
    root, [_, frame, _] = cut(pe.Board.parse("##"), labels=["tray"])
    assert float(root.find("{*}text").get("y")) > max(y for _, y in frame)


def test_a_calendar_is_engraved_on_the_base():
    root, [_, _, base] = cut(pe.Board.parse("##"), cell_labels={(0, 0): "Jan"})
    text = root.find("{*}text")
    assert Path(base).contains_point((float(text.get("x")), float(text.get("y"))))


def test_a_puzzle_gives_its_tray_and_enough_pieces_for_any_tiling():
    board, pieces = pe.Board.parse("###/###"), [pe.Piece(parse("##"), copies=None), parse("###")]
    assert sizes(pe.Puzzle(board, pieces)) == [*sizes(board), *[(4, 60)] * 3, (4, 80)]
    with pytest.raises(ValueError, match="save its board for the tray"):
        cut(pe.Puzzle(pe.Board.rectangle(width=9, height=9), pe.generate(9), copies=None))


@pytest.mark.parametrize("label", ["7", "A label of some length", "two\nlines"])
@pytest.mark.parametrize("family", ["polyomino", "polyhex", "polyiamond"])
def test_labels_are_engraved_on_their_pieces(family, label):
    for shape in (s for n in range(1, 5) for s in pe.generate(n, "fixed", family=family)):
        root, [loop] = cut(shape, labels=[label])
        texts = root.findall("{*}text")
        assert [(t.text, t.get("fill")) for t in texts] == [
            (t, "#0000ff") for t in label.split("\n")
        ]
        for text in texts:
            x, y, size = (float(text.get(name)) for name in ("x", "y", "font-size"))
            half = ems_of(text.text) * size / 2
            box = itertools.product((x - half, x, x + half), (y - 0.75 * size, y + 0.2 * size))
            assert Path(loop).contains_points(list(box)).all()


@pytest.mark.parametrize("family", [f for f in FAMILIES if f.endswith(("stick", "cube"))])
def test_sticks_and_cubes_are_refused(family):
    with pytest.raises(ValueError, match=f"a {family} has no outline to cut"):
        cut(pe.generate(2, family=family))


def test_a_polyking_must_hold_together():
    assert sizes(pe.Polyform([(0, 0), (1, 0)], "polyking")) == [(4, 60)]
    with pytest.raises(ValueError, match="fall apart"):
        cut(pe.Polyform([(0, 0), (1, 1)], "polyking"))
