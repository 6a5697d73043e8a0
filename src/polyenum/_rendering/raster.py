"""The size of a PNG, and the limits on it."""

from __future__ import annotations

import math
from collections.abc import Sequence

from polyenum._packing import records as _records
from polyenum._rendering.contents import cells_in
from polyenum._rendering.figure import steps_of
from polyenum._rendering.painters import painter_of
from polyenum._rendering.scene import Scene
from polyenum._rendering.subjects import Thing, cells_of
from polyenum._running import require_memory
from polyenum._shape import Polyform

MOST_SHAPES = 10_000
MOST_PIXELS = 100_000_000
_MOST_SIDE = 65_000  # Matplotlib's limit is 2**16
_LEAST, _USUAL, _MOST = 12, 40, 200  # pixels to the side of a cell
_SMALL_SIDE, _LARGE_AREA = 1200, 25_000_000  # past these, cells grow or shrink
_BYTES = 8  # for a pixel: the canvas, and a copy to compress
_ADVICE = "use pdf or svg, or draw fewer shapes"


def check_things(things: Sequence[Thing]) -> None:
    """Refuse what surely cannot fit, before the work of drawing it."""
    if len(things) > MOST_SHAPES:
        raise ValueError(f"a PNG holds at most {MOST_SHAPES:,} shapes: {_ADVICE}")
    _check(sum(map(_least_area, things)) * _LEAST**2)


def cell_pixels(scene: Scene) -> int:
    """Return the pixels to the side of a cell."""
    side, area = max(scene.width, scene.height), scene.width * scene.height
    usual = min(max(_USUAL, _SMALL_SIDE / side), _MOST)
    pixels = max(_LEAST, int(min(usual, math.sqrt(_LARGE_AREA / area), _MOST_SIDE / side)))
    _check(area * pixels**2, side * pixels)
    return pixels


def _least_area(thing: Thing) -> float:
    thing = cells_of(thing)
    if isinstance(thing, Polyform) and painter_of(thing._lattice).hides_cells:
        return float(len(thing) ** (2 / 3))
    if isinstance(thing, Polyform) and steps_of(thing._lattice).tolist() == [[1, 0], [0, 1]]:
        width, height, _ = _records.BOX.unpack_from(thing._record)  # the picture's box too
        return float(width * height)
    return cells_in(thing) / 4


def _check(pixels: float, side: float = 0) -> None:
    if pixels > MOST_PIXELS or side > _MOST_SIDE:
        raise ValueError(
            f"a PNG has at most {MOST_PIXELS:,} pixels, and {_MOST_SIDE:,} each way, which is"
            f" too few for this picture: {_ADVICE}"
        )
    require_memory(_BYTES * pixels, "the PNG", _ADVICE)
