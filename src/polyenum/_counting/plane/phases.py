"""The tables of the general automaton, which `_kernels/sweep/phase.pxd` reads.

Rows that have the same steps are one *phase*. A state holds its phase, so its successors do not
depend on the number of the row. For example, polyominoes in five diagonal columns have two phases,
which follow each other in turn:

    . o . o .      two cells, neither at a wall
    o . o . o      three cells, with one at each wall

The first rows of a region may differ from later ones of the same pattern. So a phase is a pattern
and an *age*: the number of rows below it, counted only as far as that makes a difference.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from polyenum._counting.plane.faces import Faces, OpenFaces
from polyenum._counting.plane.grids import Place, is_regular
from polyenum._counting.plane.regions import Box, Region
from polyenum._counting.plane.row import PhaseRow, Struct
from polyenum._kernels.sweep._plane import MOST_FACES


class Phases(NamedTuple):
    tables: list[Struct]  # for each phase, the kernel's `Phase`
    steps: list[list[Struct]]  # for each phase, a `Step` for each position
    graphs: list[Struct]  # for each phase, its part of the graph for the Steiner trees
    starts: list[int]  # the phases in which a sweep starts
    slots: int
    shifts: list[int]  # for each phase, how far the slots of the row before have moved
    faces: list[int]  # the bits that a state needs for each kind of face
    on_vertices: bool  # whether a mirror's axis passes through vertices, and not between them
    falls: bool  # whether a cell past the seam may lower the perimeter or the site perimeter


def phases(regions: Sequence[Region], face_kinds: Sequence[Faces | None]) -> Phases:
    """The tables for regions that differ only in where they start. `face_kinds` gives the corners
    and the neighbourhoods, each None unless the sweep counts those that a shape touches."""
    centre = getattr(regions[0], "centre", None)
    sticks = regions[0].grid.cells_are_edges
    # How many first rows differ from later ones. No stick leads down from the first row, and beside
    # the centre of a half turn, links and faces reach into the other half.
    unsettled = 2 if sticks or (centre is not None and any(face_kinds)) else int(centre is not None)
    numbers: dict[tuple[Place, int], int] = {}
    rows: list[PhaseRow] = []

    def number(region: Region, row: int, is_settled: bool = False) -> int:
        age = unsettled if is_settled else min(row - region.first, unsettled)
        if (key := (region.pattern(row), age)) not in numbers:
            numbers[key] = len(rows)
            rows.append(
                PhaseRow(*region.settled(row)) if age == unsettled else PhaseRow(region, row)
            )
        return numbers[key]

    starts = [number(region, region.first) for region in regions]
    tables: list[Struct] = []
    for own, each in enumerate(rows):  # `number` appends the new phases that it meets
        region, row, age = each.region, each.row, each.row - each.region.first
        image = region.mirrored(row) if isinstance(region, Box) and age >= unsettled else None
        mirror = -1 if image is None else number(image, image.first, True)
        tables.append({
            "following": number(region, row + 1),
            "trees": number(region, row, True),
            "mirror": mirror if mirror <= own else -1,
            "drift": region.columns(row).start - region.columns(row + 1).start,
            "wall": each.wall,
            "discount": each.discount,
            "may_be_empty": sticks and age == 0,
            "is_seam": centre is not None and age <= (sticks and not centre),
        })  # fmt: skip
    shifts = [each.shift for each in rows]
    if is_regular(
        regions[0].grid.lattice
    ):  # its rows differ little, and stored fronts rely on this
        shifts = [max(shifts)] * len(rows)
    positions = max(1, *(len(each.elements) for each in rows))
    steps = [each.steps(shift, positions) for each, shift in zip(rows, shifts, strict=True)]
    for each, table, shift in zip(rows, tables, shifts, strict=True):
        table["span"] = len(each.older) + shift + shifts[table["mirror"]]
        table.update(moves=[bytes(MOST_FACES)] * 2, reflections=[bytes(MOST_FACES)] * 2)
    opened = [[OpenFaces(each, kind) for each in rows if kind] for kind in face_kinds]
    faces = [
        _add_faces(number, own, tables, steps, shifts) if own else 0
        for number, own in enumerate(opened)
    ]
    sides = len(regions[0].grid.lattice.tiles[0])
    falls = any(
        any(_shortens(step, sides) for step in steps[i]) or (opened[-1] and opened[-1][i].falls)
        for i, table in enumerate(tables)
        if not table["is_seam"]
    )
    slots = max(len(each.older) + shift for each, shift in zip(rows, shifts, strict=True))
    on_vertices = any(len(rows[0].region.orbit(vertex)) == 1 for vertex in rows[0].newer)
    graphs = [each.graph() for each in rows]
    return Phases(tables, steps, graphs, starts, slots, shifts, faces, on_vertices, falls)


def _shortens(step: Struct, sides: int) -> bool:
    """Whether filling its cell may hide more sides than it adds."""
    gains = sum(slots.bit_count() << bit for bit, slots in enumerate(step["side_gains"]))
    return bool(0 <= (sides - 2) * step["weight"] < 2 * (step["side_excess"] + gains))


def _add_faces(
    number: int,
    rows: list[OpenFaces],
    tables: list[Struct],
    steps: list[list[Struct]],
    shifts: list[int],
) -> int:
    """Add one kind of face to the tables. Return the bits that a state needs for that kind."""
    most = 0
    for row, table, own_steps, shift in zip(rows, tables, steps, shifts, strict=True):
        following = rows[table["following"]]
        table["moves"][number], bits = row.mark(own_steps, number, following, shift)
        if table["mirror"] >= 0:
            table["reflections"][number] = row.reflections(rows[table["mirror"]])
        most = max(most, bits)
    return most
