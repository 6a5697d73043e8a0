"""The sets of pieces that are known by their letters."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from polyenum._lattices import SQUARE, lattice_of
from polyenum._packing import names
from polyenum._shape import Polyform, Polyomino
from polyenum._upward import rendering

Shape = TypeVar("Shape", bound=Polyform)


class Lettered(Mapping[str, Shape]):
    """A mapping that cannot be changed, and shows its shapes in a notebook."""

    __slots__ = ("_shapes",)

    def __init__(self, shapes: dict[str, Shape]) -> None:
        self._shapes = shapes

    def __getitem__(self, letter: str) -> Shape:
        return self._shapes[letter]

    def __iter__(self) -> Iterator[str]:
        return iter(self._shapes)

    def __len__(self) -> int:
        return len(self._shapes)

    def __repr__(self) -> str:
        return repr(self._shapes)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self._shapes,)  # so that no stored pickle names this class

    def _repr_svg_(self) -> Any:
        return rendering().render(self, "svg", labels=list(self))


def _polyominoes(pictures: Mapping[str, str]) -> Mapping[str, Polyomino]:
    return Lettered({name: Polyomino._trusted(SQUARE, r) for name, r in names.records(pictures)})


def _polycubes(pictures: Mapping[str, str]) -> Mapping[str, Polyform]:
    cubes = lattice_of("polycube")
    return Lettered({name: Polyform._trusted(cubes, r) for name, r in names.records(pictures)})


PENTOMINOES = _polyominoes(names.PENTOMINOES)
"""The twelve free pentominoes, by Golomb's letters."""
TETROMINOES = _polyominoes(names.TETROMINOES)
"""The seven one-sided tetrominoes, by their letters in Tetris."""
SOMA = _polycubes(names.SOMA)
"""The seven pieces of Piet Hein's Soma cube: the polycubes of up to four cells that are not boxes.

`A` and `B` are mirror images.
"""
