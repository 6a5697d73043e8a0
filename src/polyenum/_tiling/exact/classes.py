"""Counts classes of solutions under maps of placements, of which some apply only to some solutions.

A solution that f maps fix, and that s maps take to solutions, is one of s / f in its class. So the
classes number the sum, over each map and each solution that it fixes, of 1 / s. If every map
applies to every solution, this is Burnside's lemma. If not, s varies, and inclusion and exclusion
write 1 / s as a sum of terms: each is a weight on the solutions to which some set of maps applies.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from polyenum._running import new_control
from polyenum._tiling.exact.cover import Cover, Option
from polyenum._tiling.exact.limits import paced
from polyenum._tiling.exact.search import Backtracker
from polyenum._tiling.exact.solving import LARGE, PROBE

Images = Sequence[int]  # of each placement, or -1 for none

MOST_TERMS = 128  # as many as the eight moves of a square can need


def terms(cover: Cover, total: int, partial: Iterable[Images]) -> dict[Cover, Fraction] | None:
    """Problems with their weights, given how many maps always apply. None if there are too many."""
    alike: dict[str, list[Images]] = {}
    for images in partial:
        if narrow := _narrowed(cover, cover, images):
            alike.setdefault(narrow.digest, []).append(images)
        if len(alike) > MOST_TERMS:
            return None
    # With each problem, how often its solutions are counted as having each value of s.
    found = {cover.digest if alike else "": (cover, Counter({total: 1}))}
    for maps in alike.values():
        for wide, before in [(wide, sizes.copy()) for wide, sizes in found.values()]:
            if narrow := _narrowed(wide, cover, maps[0]):
                _, sizes = found.setdefault(narrow.digest, (narrow, Counter()))
                sizes.subtract(before)
                sizes.update({size + len(maps): times for size, times in before.items()})
            if len(found) > MOST_TERMS:
                return None
    return {
        each: sum((Fraction(times, size) for size, times in sizes.items()), Fraction())
        for each, sizes in found.values()
    }


def _narrowed(cover: Cover, whole: Cover, images: Images) -> Cover | None:
    """The problem of those solutions whose images solve `whole`; None if plainly there are none."""
    pairs = ((o, whole.option_of.get(images[o.placements[0]])) for o in paced(cover.options))
    kept = [(option._replace(uses=dict(option.uses)), image) for option, image in pairs if image]
    narrow = replace(cover, bounds=list(cover.bounds), options=[option for option, _ in kept])
    # Most items of the image, such as its cells, are items that the problem already has.
    known = {column: item for item, column in enumerate(_columns(cover, narrow.options))}
    columns = _columns(whole, [image for _, image in kept])
    for column, (least, most) in zip(columns, whole.bounds, strict=True):
        if column or least:
            if column not in known:
                known[column] = narrow.add_item(least, most)
                for row, units in column:
                    narrow.options[row].uses[known[column]] = units
            low, high = narrow.bounds[known[column]]
            narrow.bounds[known[column]] = max(low, least), min(high, most)
    if any(least > most for least, most in narrow.bounds) or narrow.is_hopeless:
        return None
    search = Backtracker(narrow)
    is_barren = narrow.memory <= LARGE and search.first(None, PROBE, new_control()) is None
    return None if is_barren and search.finished else narrow


def _columns(cover: Cover, options: Sequence[Option]) -> list[tuple[tuple[int, int], ...]]:
    """For each item, which of the options use it, and how many units."""
    columns: list[list[tuple[int, int]]] = [[] for _ in cover.bounds]
    for row, option in enumerate(paced(options)):
        for item, units in option.uses.items():
            columns[item].append((row, units))
    return list(map(tuple, columns))


def fixed(cover: Cover, images: Images) -> Cover:
    """The problem whose solutions are those that a map leaves as they are."""
    left = {option.placements[0]: index for index, option in enumerate(cover.options)}
    orbits = []
    while left:
        first, index = left.popitem()
        orbit, placement = [index], first
        while (placement := images[placement]) in left:
            orbit.append(left.pop(placement))
        if placement == first:
            orbits.append(orbit)
    return cover.merged(orbits[::-1])
