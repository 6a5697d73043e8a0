"""`contains` and `superforms`, against sets of sites and a filtered listing."""

import itertools
import random
import signal
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._lattices import FAMILIES
from polyenum._studies.superforms import superforms

from published import OEIS
from support import cell_sets, rectangle, slow

KINDS = ["free", "one-sided", "fixed"]


def images_of(shape, kind):
    return [image._sites() for image in shape.orientations(kind)]


def holds(big, images):
    sites = set(big._sites())
    return any(
        all((x + a - x0, y + b - y0, z + c - z0, cls) in sites for x, y, z, cls in image)
        for image in images
        for x0, y0, z0, _ in image[:1]
        for a, b, c, _ in sites
    )


def by_listing(shapes, kind):
    wanted = [images_of(shape, kind) for shape in shapes]
    for order in itertools.count(max(map(len, shapes))):
        listed = pe.generate(order, kind, family=shapes[0].family)
        if found := [big for big in listed if all(holds(big, images) for images in wanted)]:
            return sorted(found)


def some(family, orders, seed):
    choose = random.Random(seed).choice
    return [choose(pe.catalog(order, "fixed", family=family)) for order in orders]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("family", FAMILIES)
def test_contains_in_every_family(family, kind):
    for big, small in itertools.product(some(family, [1, 3, 4, 4], 1), some(family, [1, 2, 3], 2)):
        assert big.contains(small, kind) == holds(big, images_of(small, kind))


@given(cell_sets(1, 30), cell_sets(1, 7), st.sampled_from(list(pe.Kind)))
def test_contains_polyominoes(big, small, kind):
    big, small = pe.Polyomino(big), pe.Polyomino(small)
    assert big.contains(small, kind) == holds(big, images_of(small, kind))


def test_contains_large_shapes():
    big = pe.Polyomino(rectangle(80, 80) - {(40, 40)})
    assert big.contains(pe.Polyomino(rectangle(40, 80)))
    assert not big.contains(pe.Polyomino(rectangle(41, 41)))


def test_contains_refuses_bad_arguments():
    shape = pe.PENTOMINOES["F"]
    with pytest.raises(TypeError, match="not tuple"):
        shape.contains((0, 0))
    with pytest.raises(ValueError, match="one family"):
        shape.contains(pe.Polyform([(0, 0)], family="polyhex"))
    with pytest.raises(ValueError, match="kind"):
        shape.contains(shape, "loose")


@pytest.mark.parametrize("order", [1, 2, 3, 4, 5, 6, slow(7)])
def test_published_counts(order):
    found = superforms(pe.generate(order))
    assert {len(shape) for shape in found} == {OEIS["A327094"][order]}
    assert len(found) == OEIS["A352029"][order]
    assert all(big.contains(small) for big in found for small in pe.generate(order))


@pytest.mark.parametrize("orders", [(1, 1), (2, 2, 2), slow((3, 3)), slow((3, 2, 2, 1))], ids=str)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("family", FAMILIES)
def test_superforms_in_every_family(family, kind, orders):
    shapes = some(family, orders, 3)
    found = superforms(shapes, kind)
    assert list(found) == by_listing(shapes, kind)
    assert (found.family, found.kind) == (family, kind)


@settings(max_examples=20)
@given(st.lists(cell_sets(2, 4), min_size=2, max_size=4), st.sampled_from(list(pe.Kind)))
def test_superforms_of_polyominoes(sets, kind):
    shapes = [pe.Polyomino(cells) for cells in sets]
    assert list(superforms(shapes, kind)) == by_listing(shapes, kind)


def test_shapes_that_cannot_overlap():
    sticks = list(pe.generate(1, "fixed", family="triangular-polystick"))
    found = superforms(sticks, "fixed")
    assert list(found) == by_listing(sticks, "fixed")
    assert len(found[0]) == 3


@pytest.mark.parametrize("lattice", FAMILIES.values(), ids=FAMILIES)
def test_any_two_cells_can_touch_so_none_need_only_join(lattice):
    for own, neighbours in enumerate(lattice.neighbours):
        assert {own, *(site[3] for site in neighbours)} == set(range(lattice.classes))


def test_the_answer_depends_on_the_set_alone():
    turned = [shape.rotate() for shape in reversed([*pe.PENTOMINOES.values()])] * 2
    assert superforms(turned, workers=3) == superforms(pe.PENTOMINOES, workers=1)


def test_timeout_and_ctrl_c():
    shapes = pe.catalog(8)
    with pytest.raises(TimeoutError):
        superforms(shapes, timeout=0.2)
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        superforms(shapes, timeout=60)
    timer.join()


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        (list, "at least one"),
        (lambda: [pe.Polyomino(rectangle(33, 1))], "at most 32 cells"),
        (lambda: pe.generate(20), "at most 5,000"),
        (lambda: [*pe.generate(2), *pe.generate(2, family="polyhex")], "one family"),
    ],
)
def test_refusals(shapes, message):
    with pytest.raises(ValueError, match=message):
        superforms(shapes())
