"""Pieces laid out apart on a 3D printer's bed, or a tray, as binary STL in millimetres."""

from __future__ import annotations

import math
import numbers
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

import numpy as np

from polyenum._board import Board
from polyenum._catalog import in_catalogs
from polyenum._files.copies import each_copy
from polyenum._geometry import surfaces, trays
from polyenum._geometry.outline import joins_by_sides, regions, split_edges
from polyenum._geometry.surfaces import Triangles
from polyenum._lattices import SQUARE, CellType, Lattice
from polyenum._rendering.cutting import check_tray
from polyenum._rendering.options import Options
from polyenum._shape import Polyform
from polyenum._text.characters import is_boxes
from polyenum._tiling import Puzzle, Tiling

MOST_CELLS = 50_000
MOST_CLEARANCE = 0.2  # of a cell's side; a lone triangle vanishes at 0.29
GAP = 0.5  # between pieces, in sides of a cell
RIM = 0.5  # the least wall of a tray for squares or cubes, likewise
HAIR = 2**-18  # of the bed's side: a length that STL's 24-bit numbers tell well from nothing
Place = tuple[float, float, float]
_ORIGIN: Place = (0, 0, 0)
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def write_stl(
    thing: Any, file: BinaryIO, /, cell_mm: float = 10, clearance_mm: float = 0, **others: Any
) -> None:
    if others:
        raise TypeError(f"an .stl file takes cell_mm and clearance_mm, not {', '.join(others)}")
    side = Options.checked("svg", cell_mm=cell_mm).cell_mm or 10
    clearance = _clearance(clearance_mm, side)
    if isinstance(thing, Board):
        bodies = [(_tray(thing, clearance), _ORIGIN)]
    else:
        bodies = _pieces(_within_limit(_shapes_of(thing)), clearance)
    file.write(b"polyenum, millimetres".ljust(80))
    file.write(sum(len(corners) for corners, _ in bodies).to_bytes(4, "little"))
    for corners, place in bodies:
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        facets = np.zeros(len(corners), _FACET)
        facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
        facets["corners"] = (corners - corners.min(axis=(0, 1)) + place) * side
        file.write(facets.tobytes())


def _pieces(shapes: list[Polyform], clearance: float) -> list[tuple[Triangles, Place]]:
    # Sizes come first, since the least clearance that the file can hold depends on the bed's.
    sizes = {shape: _size(shape) for shape in dict.fromkeys(shapes)}
    places, bed = _shelves([sizes[shape] for shape in shapes])
    made = {shape: _surface(shape, clearance, HAIR * bed) for shape in sizes}
    return [(made[shape], place) for shape, place in zip(shapes, places, strict=True)]


def _tray(board: Board, clearance: float) -> Triangles:
    """A solid board is filled from above, so its tray is that of one layer with higher walls."""
    check_tray(board)
    lattice, (left, front, _, _) = board._lattice, board._sites[0]
    if lattice.cell_type is CellType.STICK:
        raise ValueError(f"a {lattice.family} has no thickness, so it has no tray")
    sites = sorted({(x - left, y - front, 0, cls) for x, y, _, cls in board._sites})
    depth = int(np.ptp([site[2] for site in board._sites])) + 1
    if len(sites) * depth != len(board):
        raise ValueError("a solid board has a tray only if all its layers are alike, as in a box")
    if _is_cubes(lattice):
        lattice = SQUARE
    if math.prod(map(len, trays.site_ranges(lattice, sites))) > MOST_CELLS:
        raise ValueError(f"a tray in an .stl file spans at most {MOST_CELLS:,} cells")
    walls = trays.walls_round(lattice, sites)
    corners = [corner for corner, _ in split_edges(map(lattice.vertices, walls))[0]]
    if clearance or len(set(corners)) < len(corners):
        bed = np.ptp(list(map(lattice.position, corners)), axis=0).max()
        clearance = max(clearance, HAIR * bed)
    tray = trays.of_tray(lattice, sites, walls, depth, clearance)
    if lattice is SQUARE:  # a straight wall needs less than a whole cell
        plan, own = tray[..., :2], np.array(sites)[:, :2]
        plan.clip(own.min(axis=0) - RIM, own.max(axis=0) + 1 + RIM, out=plan)
    return tray


def _clearance(length: Any, side: float) -> float:
    if isinstance(length, bool) or not isinstance(length, numbers.Real):
        raise TypeError(f"clearance_mm must be a number, not {type(length).__name__}")
    number: Any = length
    if not 0 <= number <= side * MOST_CLEARANCE:  # nan fails too
        most = f"{side * MOST_CLEARANCE:g}, a fifth of cell_mm"
        raise ValueError(f"clearance_mm must be from 0 to {most}; not {length}")
    return float(length) / side


def _shapes_of(thing: Any) -> Iterator[Polyform]:
    """One shape for each piece to print."""
    if isinstance(thing, Tiling):
        for piece, cells in thing.placements:
            # As it lies, since the solver may have mirrored it; but a torus's seam cuts pieces.
            whole = thing.board.torus or piece.shape._lattice is not thing.board._lattice
            yield piece.shape if whole else Polyform(cells, piece.shape.family)
        return
    if isinstance(thing, Puzzle):
        thing = thing.pieces
    for _, item in each_copy(thing, exactly=False):
        yield from chain.from_iterable(in_catalogs([item]))


def _within_limit(shapes: Iterator[Polyform]) -> list[Polyform]:
    found, cells = [], 0
    for shape in shapes:
        cells += len(shape)
        if cells > MOST_CELLS:
            raise ValueError(f"an .stl file holds at most {MOST_CELLS:,} cells")
        found.append(shape)
    if not found:
        raise ValueError("an .stl file needs at least one piece")
    return found


def _is_cubes(lattice: Lattice) -> bool:
    return is_boxes(lattice) or bool(lattice.steps)


def _cubes(shape: Polyform) -> surfaces.Points:
    return surfaces.lying_down(np.array(shape._sites())[:, :3])


def _size(shape: Polyform) -> list[float]:
    """The width, depth and height of a piece on the bed, if it can be printed."""
    lattice, sites = shape._lattice, shape._sites()
    if lattice.cell_type is CellType.STICK:
        raise ValueError(f"a {lattice.family} has no thickness, so it cannot be printed")
    if not joins_by_sides(lattice) and len(regions(lattice, sites)) > 1:
        raise ValueError(
            f"a {lattice.family} not joined by whole sides would fall apart if printed"
        )
    if _is_cubes(shape._lattice):
        return [*(_cubes(shape).max(axis=0) + 1).tolist()]
    return [*np.ptp(shape.outline()[0], axis=0).tolist(), 1]


def _surface(shape: Polyform, clearance: float, hair: float) -> Triangles:
    """Where a piece touches itself at an edge or a corner, a hair's clearance parts it."""
    if _is_cubes(shape._lattice):
        cubes = _cubes(shape)
        shrinks = clearance or surfaces.is_pinched(cubes)
        return surfaces.of_cubes(cubes, max(clearance, hair) if shrinks else 0)
    corners = [corner for ring in shape.outline() for corner in ring[1:]]
    shrinks = clearance or len(set(corners)) < len(corners)
    return surfaces.of_tiles(shape._lattice, shape._sites(), max(clearance, hair) if shrinks else 0)


def _shelves(sizes: list[list[float]]) -> tuple[list[Place], float]:
    """Places in rows that fill a bed about as deep as wide, and the bed's longest measure."""
    width = math.sqrt(sum((x + GAP) * (y + GAP) for x, y, _ in sizes)) * 1.1
    places, left, front, back, longest = [], 0.0, 0.0, 0.0, 0.0
    for x, y, z in sizes:
        if left and left + x > width:
            left, front = 0.0, back
        places.append((left, front, 0.0))
        left, back = left + x + GAP, max(back, front + y + GAP)
        longest = max(longest, left, back, z)
    return places, longest
