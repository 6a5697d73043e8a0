"""The empty cells that touch a shape, and their number."""

import pytest

import polyenum as pe

import family_oracle
import oracle
import published


@pytest.mark.parametrize(("order", "expected"), published.SITE_PERIMETERS.items())
def test_published_site_perimeters(order, expected):
    assert pe.tally(order, "fixed", by="site_perimeter") == expected


def test_neighbors_of_polyominoes():
    for shape in pe.generate(7):
        touching = {other for cell in shape.cells for other in oracle.around(cell)}
        assert shape.neighbors() == tuple(sorted(touching - set(shape.cells)))


@pytest.mark.parametrize("family", family_oracle.FAMILIES)
def test_neighbors_in_other_families(family):
    for shape in pe.generate(3, "fixed", family=family):
        assert shape.neighbors() == tuple(sorted(family_oracle.neighbors(family, shape.cells)))
        assert len(shape.neighbors()) == shape.site_perimeter


@pytest.mark.parametrize(
    ("family", "cell", "expected"),
    [
        ("polyomino", lambda x: (x, 0), 2 * 300 + 2),
        ("polycube", lambda x: (0, 0, x), 4 * 300 + 2),
        ("polykingstick", lambda x: ((x, 0), (x + 1, 0)), 6 * 300 + 8),
    ],
)
def test_a_site_perimeter_is_not_cut_to_a_byte(family, cell, expected):
    bar = pe.Polyform(map(cell, range(300)), family=family)
    assert bar.site_perimeter == pe.Catalog([bar]).site_perimeter[0] == expected
