"""What filters leave possible at an order: values of the properties, and bounding boxes.

Every rule is a theorem, so what is ruled out has no shape. What is left may have none either.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from polyenum._checks.arguments import whole_number
from polyenum._lattices import CellType, Lattice
from polyenum._lattices.symmetry import AnyKind, Group, Kind, determinant
from polyenum._properties import extremes
from polyenum._properties.table import PROPERTIES, Filters, properties_of

SIDES = ("width", "height", "depth")
# In a box with so few cells a count fits 63 bits. With such sides each property fits a byte.
SMALL_BOX, SMALL_SIDE = 64, 32

Box = tuple[int, ...]  # the values of SIDES
Values = dict[str, set[int]]  # by property, as the kernels number them
Relation = tuple[tuple[str, ...], Callable[..., bool]]  # that these properties always keep


def can_pass(lattice: Lattice, order: int, kind: AnyKind, filters: Filters) -> bool:
    """False only if no shape of the order passes the filters."""
    if not filters:
        return True
    if (last := last_order(lattice, kind, filters)) is not None and order > last:
        return False
    left = values_left(lattice, order, filters)
    return all(left.values()) and ("width" not in left or any(boxes(lattice, order, kind, filters)))


def most_order(lattice: Lattice, kind: AnyKind, filters: Filters) -> int:
    """Of a search that visits shapes. It is higher if the filters keep them in a small box."""
    if lattice.leans:  # its records lean, so a search cannot keep to a shape's box
        return lattice.most_order
    box, passing = _largest_box(lattice, kind, filters), dict(filters)
    if box and max(box) <= SMALL_SIDE and cells_in(lattice, box) <= SMALL_BOX:
        return SMALL_BOX
    # A flat box's perimeter is no longer than its shape's, and a square holds the most.
    if "perimeter" in passing and lattice.has_box and lattice.dimension == 2:
        return (
            SMALL_BOX if passing["perimeter"].highest ** 2 <= 16 * SMALL_BOX else lattice.most_order
        )
    return lattice.most_order


def _largest_box(lattice: Lattice, kind: AnyKind, filters: Filters) -> Box | None:
    """That of no passing canonical form has a longer side. None if some side has no limit."""
    passing, box = dict(filters), list[int]()
    for name in SIDES[: lattice.dimension]:
        limits = [passing[name].highest] if name in passing else []
        if box and _sorts_sides(lattice, kind):
            limits.append(box[-1])
        if not limits:
            return None
        box.append(min(limits))
    return tuple(box)


@lru_cache(maxsize=256)
def last_order(lattice: Lattice, kind: AnyKind, filters: Filters) -> int | None:
    """No shape that passes the filters has more cells. None if they are not known to set an end."""
    passing, ends = dict(filters), list[int | None]()
    if box := _largest_box(lattice, kind, filters):
        ends.append(cells_in(lattice, box))
    if "perimeter" in passing:
        ends.append(extremes.most_cells_by_perimeter(lattice, passing["perimeter"].highest))
    if sites := passing.get("site_perimeter"):
        ends.append(extremes.most_cells_by_site_perimeter(lattice, sites.highest))
    if "is_cube_net" in passing and 0 not in passing["is_cube_net"]:
        ends.append(extremes.CUBE_FACES)
    return min((end for end in ends if end is not None), default=None)


def read_orders(order: Any, lattice: Lattice, kind: AnyKind, filters: Filters, most: int) -> range:
    """The rising orders that a user's integer, range or None stands for, up to a limit."""
    if isinstance(order, range):
        for end in *order[:1], *order[-1:]:
            whole_number("order", end, 1, most)
        return order if order.step > 0 else order[::-1]
    if order is not None:
        return range(order := whole_number("order", order, 1, most), order + 1)
    last = last_order(lattice, kind, filters)
    if last is None:
        raise ValueError(
            "these filters set no known end to the order; give an order or a range of them, or"
            " limit the perimeter, the site perimeter or every side of the box"
        )
    if last > most:
        raise ValueError(
            f"these filters may allow an order over {most}, which is the limit; narrow them, or"
            " give a range of orders"
        )
    return range(1, last + 1)


def cells_in(lattice: Lattice, box: Box) -> int:
    if lattice.leans:
        return math.prod(box)
    return sum(
        math.prod(side + lattice.margin - past for side, past in zip(box, reach, strict=False))
        for reach in lattice.reach
    )


def boxes(lattice: Lattice, order: int, kind: AnyKind, filters: Filters) -> Iterator[Box]:
    """Those that a canonical form may have. There are none if the family has no width."""
    left = values_left(lattice, order, filters)
    if "width" not in left or not all(left.values()):
        return
    sorts = _sorts_sides(lattice, kind)
    for box in itertools.product(*(left[name] for name in SIDES if name in left)):
        lies_right = not sorts or list(box) == sorted(box, reverse=True)
        if lies_right and _spans(lattice, order, box) and _suits(lattice, order, box, left):
            yield box


def _groups(lattice: Lattice) -> list[Group]:
    """By the number of a symmetry class."""
    return [group for _, group in lattice.symmetry_classes.values()]


def _sorts_sides(lattice: Lattice, kind: AnyKind) -> bool:
    """Whether the kind exchanges axes, so that canonical forms have width >= height >= depth."""
    return any(move[0][0] == 0 for move in lattice.kinds[kind])


def _spans(lattice: Lattice, order: int, box: Box) -> bool:
    """Whether so many cells can reach all sides of a box, and fit in it."""
    first = 1 - lattice.margin  # a first tile spans one each way, and a first point nothing
    steps = [side - first for side in box]
    diagonal = any(lattice.crossings) if lattice.margin else lattice.contact == 1
    least = (max(steps) if diagonal else sum(steps)) + first
    return least <= order <= cells_in(lattice, box)


def _suits(lattice: Lattice, order: int, box: Box, left: Values) -> bool:
    """Whether a flat box agrees with the other properties."""
    if len(box) > 2 or lattice.leans:
        return True
    width, height = box
    groups = _groups(lattice)
    if width != height and all(any(m[0][0] == 0 for m in groups[n]) for n in left["symmetry"]):
        return False
    if lattice.cell_type is CellType.STICK:
        cycles = order + 1 - (width + 1) * (height + 1)  # at least, by Euler's formula
        if cycles > 0 and left["is_tree"] == {1}:
            return False
        return "holes" not in left or any(cycles <= n <= width * height for n in left["holes"])
    gaps, outline, holes = width * height - order, 2 * (width + height), min(left["holes"])
    inner = max(0, width - 2) * max(0, height - 2)
    # No two holes share a side. Each gap adds at most its four sides to the box's outline, and a
    # shape is convex just if they add nothing.
    return holes <= min(gaps, (inner + 1) // 2) and any(
        perimeter in left["perimeter"] and (perimeter == outline) in left["is_convex"]
        for perimeter in range(outline + 4 * holes, outline + 4 * gaps + 1, 2)
    )


@lru_cache(maxsize=256)
def values_left(lattice: Lattice, order: int, filters: Filters) -> Values:
    """For each property, the values that pass its filter and agree with some of the others'."""
    left = {name: set(PROPERTIES[name].values(lattice, order)) for name in properties_of(lattice)}
    for name, passing in filters:
        left[name] = {value for value in left[name] if value in passing}
    relations = [each for each in _relations(lattice, order) if set(each[0]) <= set(left)]
    before = None
    while left != before:
        before = dict(left)
        for names, holds in relations:
            kept = [row for row in itertools.product(*map(left.__getitem__, names)) if holds(*row)]
            left |= {name: {row[place] for row in kept} for place, name in enumerate(names)}
    return left


def _relations(lattice: Lattice, order: int) -> Iterator[Relation]:
    """Those that name a property which the family lacks are ignored."""
    turns, groups = len(lattice.kinds[Kind.ONE_SIDED]), _groups(lattice)
    yield ("is_snake", "is_tree"), lambda snake, tree: tree or not snake
    yield (
        ("is_snake", "is_tree", "is_traversable"),
        lambda snake, tree, walk: snake == (tree and walk),
    )
    yield ("is_convex", "holes"), lambda convex, holes: not (convex and holes)
    # Diagonals alone keep to vertices of one colour, and two that cross differ in colour.
    yield ("is_self_crossing", "is_proper"), lambda crossing, proper: proper or not crossing
    # A group has only turns, or as many mirrors as turns.
    yield (
        ("symmetry_order", "is_chiral"),
        lambda size, chiral: (turns % size if chiral else size % 2) == 0,
    )
    yield ("symmetry", "symmetry_order"), lambda number, size: len(groups[number]) == size
    yield (
        ("symmetry", "is_chiral"),
        lambda number, chiral: chiral == all(determinant(move) > 0 for move in groups[number]),
    )
    yield (
        ("perimeter", "holes"),
        lambda perimeter, holes: perimeter >= extremes.least_perimeter(lattice, order, holes),
    )
    if lattice.cell_type is CellType.STICK:
        yield ("is_tree", "holes"), lambda tree, holes: tree == (holes == 0)
    elif extremes.corners_join(lattice):
        # Tiles that share a corner are joined, so those around a hole make a cycle.
        yield ("is_tree", "holes"), lambda tree, holes: not (tree and holes)
    if extremes.joins_evenly(lattice):
        of_tree = extremes.tree_perimeter(lattice, order)
        yield ("is_tree", "perimeter"), lambda tree, perimeter: tree == (perimeter == of_tree)
        yield ("site_perimeter", "perimeter"), lambda sites, perimeter: sites <= perimeter
