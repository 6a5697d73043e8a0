import itertools
import math
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import polyenum as pe
from polyenum._cli import main
from polyenum._lattices import FAMILIES, lattice_of
from polyenum._lattices.uniform import ARCHIMEDEAN
from polyenum._rendering.figure import boxed, steps_of
from polyenum._rendering.painters import painter_of
from polyenum._text import characters

DOCS = Path(__file__).parents[2] / "docs"
STICKS = [family for family, lattice in FAMILIES.items() if lattice.picture == "sticks"]
RED, BLUE = "#ff0000", "#0000ff"


def drawn(shape):
    return painter_of(shape._lattice).items([(shape._sites(), RED)])


def area(loop):
    return sum(loop[i - 1][0] * y - loop[i - 1][1] * x for i, (x, y) in enumerate(loop)) / 2


@pytest.mark.parametrize(
    ("family", "order", "cell"),
    [("polyking", 6, 1), ("polyhex", 7, 1.5 * 3**0.5), ("polyiamond", 10, 3**0.5 / 4)],
)
def test_tiles_have_their_true_area_and_holes(family, order, cell):
    shapes = pe.catalog(order, family=family)
    assert shapes.holes.any()
    for shape in shapes:
        areas = [area(loop) for loop in drawn(shape)[0].loops]
        assert sum(areas) == pytest.approx(order * cell)
        assert sum(part < 0 for part in areas) == shape.holes


@pytest.mark.parametrize("family", STICKS)
def test_sticks_have_true_lengths_and_a_dot_at_each_end_only(family):
    for shape in pe.generate(3, family=family):
        *strokes, dots = drawn(shape)
        paths = [path for stroke in strokes if stroke.stroke == RED for path in stroke.paths]
        assert len(paths) == 3
        assert {round(math.dist(*path) ** 2, 6) for path in paths} <= {1, 2}
        assert set(dots.centres) == {end for path in paths for end in path}
        assert str(shape).count("o") == len(dots.centres)


def test_hidden_faces_are_left_out_and_near_ones_come_last():
    cube = FAMILIES["polycube"]
    block = [(x, y, z, 0) for x in range(3) for y in range(3) for z in range(3)]
    assert len(painter_of(cube).items([(block, RED)])) == 27
    near = ([(1, 1, 1, 0)], BLUE)
    assert painter_of(cube).items([near, ([(0, 0, 0, 0)], RED)]) == painter_of(cube).items([near])
    faces = painter_of(cube).items([near, ([(0, 0, 1, 0)], RED)])
    assert faces[-3:] == painter_of(cube).items([near]) != faces


def test_cubes_are_not_mirrored():
    for face in painter_of(FAMILIES["polycube"]).items([([(0, 0, 0, 0)], RED)]):
        assert area(face.loops[0]) == pytest.approx(3**0.5 / 2)


@pytest.mark.parametrize("family", FAMILIES)
def test_text_tells_fixed_shapes_apart(family):
    shapes = pe.catalog(4, "fixed", family=family)
    assert len({str(shape) for shape in shapes}) == len(shapes)
    assert all(pe.render(shape) == str(shape) for shape in shapes)


@pytest.mark.parametrize("family", FAMILIES)
def test_sites_may_lie_anywhere(family):
    lattice, shape = FAMILIES[family], pe.catalog(4, family=family)[-1]
    sites = [(x - 7, y - 3, z, cls) for x, y, z, cls in shape._sites()]
    assert characters.rows(lattice, sites) == str(shape).splitlines()
    here, there = (
        boxed(painter_of(lattice).items([(own, RED)])) for own in (shape._sites(), sites)
    )
    assert (here.width, here.height) == pytest.approx((there.width, there.height))


def test_unicode():
    kings = pe.Polyform([(0, 0), (1, 1)], "polyking")
    assert pe.render(kings, "unicode") == "  ┌─┐\n┌─┼─┘\n└─┘"
    sticks = pe.Polyform([((0, 0), (1, 0)), ((0, 0), (0, 1))], "polystick")
    assert pe.render(sticks, "unicode") == "●\n│\n●─●"
    for family in ("polyhex", "polyiamond", "polycube"):
        with pytest.raises(ValueError, match="svg"):
            pe.render(pe.generate(2, family=family), "unicode")


def test_a_sheet_may_mix_families():
    shapes = [pe.catalog(3, family=family)[0] for family in FAMILIES]
    assert pe.render(shapes, columns=1) == "\n\n".join(map(str, shapes))
    svg = ElementTree.fromstring(pe.render(shapes, "svg", color_by="is_tree"))
    assert len(svg.findall("{*}g")) == len(STICKS)
    with pytest.raises(ValueError, match="polyhex has no width"):
        pe.render(shapes, "svg", color_by="width")


def tilings_picture():
    """Each named tiling beside its dual, with periods enough to be about six sides wide."""
    boards = {}
    for name in itertools.chain(*ARCHIMEDEAN):
        width, height = (max(2, round(5 / math.hypot(*p))) for p in steps_of(lattice_of(name)))
        boards[name] = pe.Board.rectangle(width=width, height=height, family=name)
    return pe.render(boards, "svg", labels=list(boards), columns=4) + "\n"


def test_the_picture_of_the_tilings_is_current():
    assert (DOCS / "images" / "tilings.svg").read_text() == tilings_picture()


@pytest.mark.parametrize("family", [*FAMILIES, "polykite", "polyknight"])
def test_the_gallery_is_current(family, tmp_path):
    page = (DOCS / "gallery.md").read_text()
    [command] = re.findall(rf"^polyenum (.*) -o {family}\.svg$", page, re.MULTILINE)
    picture = DOCS / "images" / f"{family}.svg"
    assert main([*command.split(), "-o", str(tmp_path / "a.svg")]) == 0
    assert picture.read_text() == (tmp_path / "a.svg").read_text(), f"run: polyenum {command}"
