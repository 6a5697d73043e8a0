from collections import Counter

import polyenum as pe
from polyenum._lattices import FAMILIES
from polyenum._rendering.painters import painter_of
from polyenum._rendering.viewpoint import best_view

CUBES = FAMILIES["polycube"]


def hidden(sites):
    """Draw each cube in a colour of its own, and count those of which no face is drawn."""
    shown = 0
    for i in range(len(sites)):
        pieces = [([site], "#ff0000" if j == i else "#0000ff") for j, site in enumerate(sites)]
        shown += any(face.fill.endswith("0000") for face in painter_of(CUBES).items(pieces))
    return len(sites) - shown


def test_no_pentacube_hides_a_cube():
    shapes = pe.catalog(5, "one-sided", family="polycube")
    assert Counter(hidden(shape._sites()) for shape in shapes) == {0: 21, 1: 6, 2: 2}
    assert [hidden(best_view(shape._sites())) for shape in shapes] == [0] * 29


def test_a_view_is_a_turn_and_never_a_mirror_image():
    for shape in pe.catalog(5, "fixed", family="polycube", is_chiral=True)[::5]:
        view = pe.Polyform([site[:3] for site in best_view(shape._sites())], "polycube")
        assert view.canonical("one-sided") == shape.canonical("one-sided")
        assert pe.render(view, "svg") == pe.render(shape, "svg")


def test_no_turn_hides_less():
    for shape in pe.catalog(7, family="polycube")[:90:18]:
        turns = (shape._moved(move) for move in CUBES.moves("one-sided"))
        assert hidden(best_view(shape._sites())) == min(hidden(turn._sites()) for turn in turns)


def test_a_solid_that_shows_well_stays_as_it_lies():
    sites = [(0, 0, 0, 0), (1, 0, 0, 0), (0, 0, 1, 0)]
    assert best_view(sites) == sites
