"""A mark for the cells of a piece, with just the symmetry of its kind.

A piece makes only its kind's moves, and those leave the mark as it is. So the mark, carried along
with the piece, looks the same wherever the piece lies.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from polyenum._lattices import Lattice, Site
from polyenum._rendering.figure import in_picture
from polyenum._rendering.painters import painter_of
from polyenum._rendering.scene import Item, Path, Polygon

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
    if painter_of(lattice).hides_cells:
        raise ValueError(f"marks are for flat pieces: a {lattice.family} turns out of the page")
    moves = [in_picture(lattice, move) for move in sorted(group)]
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
    painter = painter_of(lattice)
    for site in sites if mark else ():
        (x, y), radius = painter.room_on(site)
        if site in written:
            y, radius = y + painter.mark_rise * radius, 0.4 * radius
        yield from painter.backing((x, y), radius)
        yield stamp(mark, x, y, painter.mark_size * radius, painter.ink_at(site, fill, highlight))
