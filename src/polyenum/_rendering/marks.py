"""What may lie on a cell: a highlight, and a mark with just the symmetry of a piece's kind.

A piece makes only its kind's moves, and those leave the mark as it is. So the mark, carried along
with the piece, looks the same wherever the piece lies.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Collection, Iterable, Iterator
from functools import cache

import numpy as np

from polyenum._lattices import Lattice, Site
from polyenum._lattices.symmetry import determinant
from polyenum._rendering.figure import GRID_LINE, cell_color, path_of
from polyenum._rendering.inscribing import disc, room_on
from polyenum._rendering.palette import HIGHLIGHT, INK, ink_on
from polyenum._rendering.scene import Item, Path, Polygon, Polylines, middle, mix

# Triangles within the unit circle.
Mark = tuple[Path, ...]


@cache
def mark_of(lattice: Lattice, kind: str) -> Mark:
    """The images of one lopsided blade under the kind's moves. A free piece has no mark.

    The blade lies along a mirror, if there is one, so that its images join in an arrow or a star.
    Otherwise they make a pinwheel.
    """
    group = lattice.moves(kind)
    if group == lattice.group:
        return ()
    if lattice.dimension == 3:
        raise ValueError(f"marks are for flat pieces: a {lattice.family} turns out of the page")
    axes = np.array(lattice.axes).T
    # In the complex plane, a move takes z to u z, or if it is a mirror to u times z's conjugate.
    moves = [
        (complex(*(axes @ move @ np.linalg.inv(axes))[:, 0]), determinant(move) < 0)
        for move in sorted(group)
    ]
    lines = [sign * cmath.sqrt(u) for u, mirror in moves if mirror for sign in (1, -1)]
    turns = sum(not mirror for _, mirror in moves)
    tip = max(lines, key=lambda z: (round(z.imag, 6), round(z.real, 6)), default=1j)
    if turns == 1:
        root, shoulder = -0.35, cmath.rect(1, -0.78 * math.pi)
    elif lines:
        root, shoulder = 0, cmath.rect(0.4 if turns == 2 else 0.3, -math.pi / turns)
    else:
        root, shoulder = 0, cmath.rect(0.75, -min(0.3, 1 / turns) * math.pi)
    blade = [tip * z for z in (root, shoulder, 1)]
    images = (
        [u * z.conjugate() for z in reversed(blade)] if mirror else [u * z for z in blade]
        for u, mirror in moves
    )
    # Rounded and sorted, so that a key shows once a mark that two lattices share.
    blades = (tuple((round(z.real, 9), round(z.imag, 9)) for z in image) for image in images)
    return tuple(sorted(blades))


def stamp(mark: Mark, x: float, y: float, radius: float, ink: str) -> Polygon:
    return Polygon(mark, ink, ink, 0.04).moved(x, y, radius)  # the line closes the seams


def marked(
    lattice: Lattice,
    sites: Iterable[Site],
    mark: Mark,
    fill: str,
    highlight: Collection[Site],
    written: Collection[Site],
) -> Iterator[Item]:
    """A mark on each cell. On one that is `written` on, it is small and stands above the text."""
    for site in sites if mark else ():
        (x, y), radius = room_on(lattice, site)
        ink = INK if lattice.of_sticks else ink_at(lattice, site, fill, highlight)
        if site in written:
            y, radius = y + (1.6 if lattice.of_sticks else 0.7) * radius, 0.4 * radius
        if lattice.of_sticks:
            yield from disc((x, y), radius)
        yield stamp(mark, x, y, (0.85 if lattice.of_sticks else 0.62) * radius, ink)


def highlighted(lattice: Lattice, sites: Iterable[Site]) -> Iterator[Item]:
    """A bright inlay in each cell, with a dark edge that shows on any colour."""
    inlays = insets(lattice, sites)
    if inlays and lattice.of_sticks:
        yield Polylines(inlays, INK, 0.34, round_ends=True)
        yield Polylines(inlays, HIGHLIGHT, 0.24, round_ends=True)
    elif inlays:
        yield Polygon(inlays, HIGHLIGHT, INK, 1.25 * GRID_LINE)


def insets(lattice: Lattice, sites: Iterable[Site]) -> tuple[Path, ...]:
    """The cells, each shrunk about its middle so that its own colour shows round it."""
    cells = (path_of(lattice, lattice.vertices(site)) for site in sorted(sites))
    share = 0.55 if lattice.of_sticks else 0.78
    return tuple(tuple(mix(middle(cell), corner, share) for corner in cell) for cell in cells)


def ink_at(lattice: Lattice, site: Site, fill: str, highlight: Collection[Site]) -> str:
    """The ink that shows on a cell of a piece of some colour."""
    return ink_on(HIGHLIGHT if site in highlight else cell_color(lattice, site, fill))
