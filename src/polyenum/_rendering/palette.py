"""Colours that readers with any common colour blindness can tell apart."""

from __future__ import annotations

import colorsys
import numbers
from collections.abc import Collection, Hashable, Iterable
from functools import lru_cache
from typing import Any

from polyenum._lattices.symmetry import AnySymmetry, HexSymmetry, Symmetry

INK = "#222222"
PAPER = "#ffffff"
EMPTY = "#f2f2f2"
FAINT = "#999999"
HIGHLIGHT = "#fff7b8"
# Laser software gives each pure colour a job.
CUT = "#ff0000"
ENGRAVE = "#0000ff"

# Okabe and Ito's palette, with grey for its black so that outlines show.
DISTINCT = ("#56b4e9", "#e69f00", "#009e73", "#f0e442", "#0072b2", "#d55e00", "#cc79a7", "#bbbbbb")

# For pieces that cross or are cut up. Outlines and letters back up the later, closer colours.
PIECES = (
    *DISTINCT[:-1],
    *("#aaf0d1", "#8e6bd8", "#ffc4c4", "#8c9a1b", "#a9744f", "#d4c8ff", "#e8336d", "#7be04a"),
    "#708090",
)

# The hexagon has ten classes of symmetry, and a sheet with squares too may have fifteen.
_CLASSES = (*DISTINCT, *PIECES[len(DISTINCT) - 1 :])

# Samples of viridis, whose lightness rises steadily; the darkest end would hide outlines.
_RAMP = ((59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37))
_MOST_STEPS = 100


def in_order(values: Iterable[Hashable]) -> list[Hashable]:
    """Return the distinct values in their own order, or as they come if they have none."""
    present: list[Any] = list(dict.fromkeys(values))
    if classes := _classes(present):
        return [value for value in classes if value in present]
    try:
        return sorted(present, key=lambda value: (value is None, value))
    except TypeError:
        return present


def _classes(values: Collection[Hashable]) -> list[Hashable]:
    """All the symmetry classes of the grids that the values are classes of, if they are."""
    if not all(isinstance(value, AnySymmetry) for value in values):
        return []
    # The grids share some names, and members of one name are equal.
    for grid in (Symmetry, HexSymmetry):
        if all(isinstance(value, grid) for value in values):
            return list(grid)
    return list(dict.fromkeys([*Symmetry, *HexSymmetry]))


def colors_for(values: Iterable[Hashable]) -> dict[Hashable, str]:
    """Give each value of a property a colour, in the order for a legend.

    A symmetry class or a truth value has the same colour on every sheet. Past the palette only
    numbers go on, along a ramp: there, colours that look alike stand for values that are close.
    """
    scale = present = in_order(values)
    if classes := _classes(present):
        return {value: _CLASSES[i] for i, value in enumerate(classes) if value in present}
    if all(isinstance(value, bool) for value in present):
        scale = [False, True]
    if len(scale) <= len(DISTINCT):
        return {value: DISTINCT[i] for i, value in enumerate(scale) if value in present}
    if len(scale) > _MOST_STEPS or not all(isinstance(value, numbers.Real) for value in scale):
        raise ValueError(
            f"color_by gives {len(scale):,} values, and colours tell apart {len(DISTINCT)},"
            f" or {_MOST_STEPS} numbers: use labels or group_by"
        )
    return {value: _ramp(i / (len(scale) - 1)) for i, value in enumerate(scale)}


def piece_color(number: int) -> str:
    """Return a colour for any number: past the palette, hues a golden angle apart."""
    if number < len(PIECES):
        return PIECES[number]
    channels = colorsys.hls_to_rgb(number * 0.381966 % 1, 0.5 + 0.1 * (number % 3), 0.6)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def corona_color(number: int) -> str:
    """Return a colour for any corona. Dark blue hides outlines, so the lone middle copy has it."""
    return piece_color({0: 4, 4: 0}.get(number, number))


def shaded(color: str, light: float) -> str:
    """Return a `#rrggbb` colour under a fraction of full light."""
    return "#" + bytes(round(channel * light) for channel in bytes.fromhex(color[1:])).hex()


def paled(color: str) -> str:
    """Return a `#rrggbb` colour thinned with white so that it stands back."""
    channels = bytes.fromhex(color[1:])
    return "#" + bytes(255 - round((255 - channel) * 0.28) for channel in channels).hex()


def checkers(fill: str) -> tuple[str, str]:
    """Return a piece's light and dark colours. One near black is itself the dark one."""
    if fill in (EMPTY, PAPER):  # cells with no piece stay pale
        return fill, shaded(fill, 0.84)
    if _luminance(fill) > 0.06:
        return fill, shaded(fill, 0.66)
    return "#" + bytes((2 * channel + 255) // 3 for channel in bytes.fromhex(fill[1:])).hex(), fill


def ink_on(fill: str) -> str:
    """Return dark ink or white, whichever stands out more by WCAG's ratio of contrast."""
    return INK if _luminance(fill) > 0.21 else PAPER


@lru_cache(maxsize=1024)
def line_on(fill: str) -> str:
    """Return the colour of outlines. Dark ones would vanish between copies of a navy piece."""
    return INK if _luminance(fill) > 0.06 else FAINT


def _luminance(color: str) -> float:
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(color[1:]))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _ramp(fraction: float) -> str:
    place = fraction * (len(_RAMP) - 1)
    i = min(int(place), len(_RAMP) - 2)
    channels = zip(_RAMP[i], _RAMP[i + 1], strict=True)
    return "#" + "".join(f"{round(a + (b - a) * (place - i)):02x}" for a, b in channels)
