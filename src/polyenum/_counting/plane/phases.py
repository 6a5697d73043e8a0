"""The tables of the general rule, which `_kernels/sweep/phase.pxd` reads.

Rows that look alike are one *phase*. A state knows its phase, so its successors do not depend on
the row.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from polyenum._counting.plane.faces import Faces, OpenFaces
from polyenum._counting.plane.grids import Vertex
from polyenum._counting.plane.regions import Box, Region
from polyenum._counting.plane.row import Row, Table
from polyenum._kernels.sweep._plane import MOST_FACES


class Phases(NamedTuple):
    tables: list[Table]
    steps: list[list[Table]]  # for each phase
    graphs: list[Table]  # likewise
    starts: list[int]
    slots: int
    shift: int
    faces: list[int]  # the bits of each kind of face
    on_vertices: bool  # whether the first vertex of a row is its own image


def phases(regions: Sequence[Region], face_kinds: Sequence[Faces | None]) -> Phases:
    """The regions differ only in where they start. `face_kinds` are the corners and neighbourhoods,
    if the sweep counts those that a shape touches."""
    seam = getattr(regions[0], "seam", None)
    sticks = regions[0].grid.lattice.of_sticks
    # The first rows differ: sticks have none below them, and a half turn's seam links across.
    unsettled = 2 if sticks or (seam is not None and any(face_kinds)) else int(seam is not None)
    numbers: dict[tuple[Vertex, int], int] = {}
    rows: list[Row] = []

    def number(region: Region, row: int, is_settled: bool = False) -> int:
        age = unsettled if is_settled else min(row - region.first, unsettled)
        if (key := (region.pattern(row), age)) not in numbers:
            numbers[key] = len(rows)
            rows.append(Row(*region.settled(row)) if age == unsettled else Row(region, row))
        return numbers[key]

    starts = [number(region, region.first) for region in regions]
    tables: list[Table] = []
    for own, each in enumerate(rows):  # which grows meanwhile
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
            "is_seam": seam is not None and age <= (sticks and not seam),
        })  # fmt: skip
    shift = max(each.shift for each in rows)
    layers = max(1, *(len(each.elements) for each in rows))
    steps = [each.steps(shift, layers) for each in rows]
    for each, table in zip(rows, tables, strict=True):
        table["span"] = len(each.older) + 2 * shift
        table.update(moves=[bytes(MOST_FACES)] * 2, reflections=[bytes(MOST_FACES)] * 2)
    faces = [
        _add_faces(number, [OpenFaces(each, kind) for each in rows], tables, steps, shift)
        if kind
        else 0
        for number, kind in enumerate(face_kinds)
    ]
    slots = shift + max(map(len, itertools.chain(*((each.older, each.newer) for each in rows))))
    on_vertices = any(len(rows[0].region.orbit(vertex)) == 1 for vertex in rows[0].newer)
    graphs = [each.graph() for each in rows]
    return Phases(tables, steps, graphs, starts, slots, shift, faces, on_vertices)


def _add_faces(
    number: int, rows: list[OpenFaces], tables: list[Table], steps: list[list[Table]], shift: int
) -> int:
    """Return the bits that a state needs for it."""
    most = 0
    for row, table, own_steps in zip(rows, tables, steps, strict=True):
        following = rows[table["following"]]
        table["moves"][number], bits = row.mark(own_steps, number, following, shift)
        if table["mirror"] >= 0:
            table["reflections"][number] = row.reflections(rows[table["mirror"]])
        most = max(most, bits)
    return most
