"""The sets of pieces that have letters."""

import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

import polyenum as pe

SETS = [pe.PENTOMINOES, pe.TETROMINOES, pe.SOMA]


def test_soma_pieces_are_the_small_polycubes_that_are_not_boxes():
    small = [s for n in range(1, 5) for s in pe.generate(n, "one-sided", family="polycube")]
    bent = [shape for shape in small if not np.asarray(shape).all()]
    assert sorted(shape.canonical("one-sided") for shape in pe.SOMA.values()) == sorted(bent)
    assert "".join(pe.SOMA) == "VLTZABP"
    assert pe.SOMA["A"].reflect() in pe.SOMA["B"].orientations("one-sided")
    assert pe.SOMA["P"].symmetry_order == 6
    assert all(shape == pe.Polyform(shape.cells, "polycube") for shape in pe.SOMA.values())


@pytest.mark.parametrize("pieces", SETS)
def test_a_notebook_shows_each_letter(pieces):
    texts = ElementTree.fromstring(pieces._repr_svg_()).findall(".//{*}text")
    assert [text.text for text in texts] == list(pieces)


@pytest.mark.parametrize("pieces", SETS)
def test_a_set_is_a_mapping_that_cannot_change(pieces):
    assert (pieces, repr(pieces)) == (dict(pieces), repr(dict(pieces)))
    assert pickle.loads(pickle.dumps(pieces)) == pieces
    with pytest.raises(TypeError):
        del pieces["L"]


def test_parse_gives_one_shape_of_a_family():
    assert type(pe.Polyform.parse("##")) is pe.Polyomino
    assert pe.Polyform.parse("[(0,0,0),(0,0,1)]", "polycube").cells == ((0, 0, 0), (0, 0, 1))
    assert pe.Polyform.parse("! polyenum 1 polyking\n#./.#\n").family == "polyking"
    with pytest.raises(pe.ShapeError, match="second shape"):
        pe.Polyform.parse("##\n\n###", "polyking")
