"""Many shapes as one array of packed records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from polyenum import _engine
from polyenum._checks.arguments import integer
from polyenum._checks.pickles import PICKLE_VERSION, check_version
from polyenum._lattices import SQUARE, FamilyLike, Lattice, lattice_of
from polyenum._lattices.symmetry import AnyKind, Kind
from polyenum._packing import records as _records
from polyenum._properties.table import Measurable, Property
from polyenum._running import Runner, Task, require_memory
from polyenum._shape import Pictured, Polyform, shape_class
from polyenum._validation import check_alike, check_records

STEP_BYTES = 1 << 20  # long array work goes in steps, between which Ctrl-C is heard
_OBJECT_BYTES = 128  # about what a small shape takes as a Python object


class Catalog(Measurable, Pictured, Sequence[Polyform]):
    """A sequence of shapes of one family, packed in a NumPy array.

    An integer index gives a shape; a slice, a mask or an array of indices gives a catalog. Each
    property of a shape is a column. `in`, `index` and `count` find a shape in any orientation
    that the kind allows. Shapes given here are stored in the kind's canonical form.

    Examples:
        >>> from polyenum import PENTOMINOES, Catalog
        >>> shapes = Catalog(PENTOMINOES.values(), kind="free")
        >>> [shape.name for shape in shapes[shapes.symmetry_order > 2]]
        ['I', 'X']
        >>> shapes.index(PENTOMINOES["L"].reflect())
        2
    """

    __module__ = "polyenum"
    __slots__ = ("_kind", "_lattice", "_records")
    _kind: AnyKind
    _lattice: Lattice
    _records: NDArray[np.uint8]  # one row a shape

    def __new__(cls, shapes: Iterable[Polyform] = (), kind: str = "fixed") -> Self:
        shapes = list(shapes)
        for shape in shapes:
            if not isinstance(shape, Polyform):
                raise TypeError(f"a catalog holds shapes, not {type(shape).__name__}")
            if shape._lattice is not shapes[0]._lattice:  # saves a call for each shape
                check_alike(shapes[0]._lattice, shape._lattice)
        lattice = shapes[0]._lattice if shapes else SQUARE
        kind = lattice.kind(kind)
        if kind != Kind.FIXED:
            shapes = [shape.canonical(kind) for shape in shapes]
        return cls._trusted(lattice, kind, _records.stack(lattice, [s._record for s in shapes]))

    @classmethod
    def _trusted(cls, lattice: Lattice, kind: AnyKind, records: NDArray[np.uint8]) -> Self:
        catalog = object.__new__(cls)
        catalog._lattice, catalog._kind, catalog._records = lattice, kind, records
        return catalog

    @property
    def kind(self) -> AnyKind:
        """The moves under which `in`, `index` and `count` find a shape.

        Examples:
            >>> from polyenum import catalog
            >>> print(catalog(4, "one-sided").kind)
            one-sided
        """
        return self._kind

    @property
    def family(self) -> FamilyLike:
        """The name of the shapes' family, or the `Family` if it is your own.

        Examples:
            >>> from polyenum import catalog
            >>> catalog(4).family
            'polyomino'
        """
        return self._lattice.public

    def _steps(self, length: int | None = None) -> list[slice]:
        step = max(1, STEP_BYTES // self._records.shape[1])
        return [slice(i, i + step) for i in range(0, len(self) if length is None else length, step)]

    def _measure(self, row: Property[Any]) -> NDArray[Any]:
        column = np.empty(len(self), row.decode_column(np.empty(0, np.int32)).dtype)
        steps = self._steps()
        records = (np.ascontiguousarray(self._records[step]) for step in steps)
        tasks = (Task(_engine.measure, (self._lattice, part, row)) for part in records)
        for step, numbers in zip(steps, Runner().stream(tasks, len(steps)), strict=True):
            column[step] = row.decode_column(numbers)
        return column

    def __len__(self) -> int:
        return len(self._records)

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Polyform: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> Self: ...
    def __getitem__(self, index: Any) -> Polyform | Self:
        if isinstance(index, slice):
            return self._trusted(self._lattice, self._kind, self._records[index])
        if np.ndim(index) == 0:
            position = integer("a catalog's index", index)
            if not -len(self) <= position < len(self):
                raise IndexError(f"no shape {position} in a catalog of {len(self)}")
            return Polyform._trusted(self._lattice, self._records[position].tobytes())
        chosen = np.asarray(index)
        if isinstance(index, tuple) or chosen.ndim != 1:
            raise IndexError("a catalog takes one integer, slice, mask or array of indices")
        if chosen.dtype == np.bool_:
            if len(chosen) != len(self):
                raise IndexError(f"a mask of {len(chosen)} does not fit a catalog of {len(self)}")
            chosen = np.flatnonzero(chosen)
        elif len(chosen) and chosen.dtype.kind not in "iu":
            raise TypeError(f"indices must be integers or booleans, not {chosen.dtype}")
        records = np.empty((len(chosen), self._records.shape[1]), np.uint8)
        for step in self._steps(len(chosen)):
            records[step] = self._records[chosen[step]]
        return self._trusted(self._lattice, self._kind, records)

    def __iter__(self) -> Iterator[Polyform]:
        # The same as Polyform._trusted, written out because a call for each shape doubles the time.
        new, cls, lattice = object.__new__, shape_class(self._lattice), self._lattice
        for step in self._steps():
            for record in _records.split(self._records[step]):
                shape = new(cls)
                shape._lattice = lattice
                shape._record = record
                yield shape

    def _find(self, shape: object) -> Iterator[int]:
        if not isinstance(shape, Polyform) or shape._lattice is not self._lattice:
            return
        wanted = shape.canonical(self._kind)._record
        for step in self._steps():
            rows = _records.as_strings(self._records[step])
            yield from (step.start + np.flatnonzero(rows == wanted)).tolist()

    def __contains__(self, shape: object) -> bool:
        return next(self._find(shape), None) is not None

    def index(self, value: Any, start: SupportsIndex = 0, stop: SupportsIndex | None = None) -> int:
        """The first position of a shape, in any orientation that the kind allows.

        Examples:
            >>> from polyenum import catalog
            >>> shapes = catalog(6)
            >>> shapes.index(shapes[20].rotate())
            20
        """
        for position in self[start:stop]._find(value):
            return range(len(self))[start:stop][position]
        raise ValueError(f"{value!r} is not in the catalog")

    def count(self, value: Any) -> int:
        """How often a shape is present, in any orientation that the kind allows.

        Examples:
            >>> from polyenum import TETROMINOES, Catalog
            >>> Catalog(TETROMINOES.values(), kind="free").count(TETROMINOES["L"])
            2
        """
        return sum(1 for _ in self._find(value))

    def to_array(self) -> NDArray[np.bool_]:
        """The shapes as one array of (shape, row, column), top row first, each at the lower left.

        Polycubes give (shape, layer, row, column). Sticks, checkered shapes and cells of several
        classes, such as triangles, have no such array.

        Examples:
            >>> from polyenum import catalog
            >>> catalog(5).to_array().shape
            (12, 3, 5)
        """
        _records.check_has_matrix(self._lattice)
        steps = self._steps()
        most = [_records.boxes(self._records[step]).max(axis=0) for step in steps]
        width, height, depth = np.max([(0, 0, 1), *most], axis=0).tolist()
        require_memory(len(self) * depth * height * width, "the array", "take a slice at a time")
        array = np.zeros((len(self), depth, height, width), np.bool_)
        for step in steps:
            records = self._records[step]
            sizes = _records.as_strings(records[:, : _records.BOX.size])
            bits = np.unpackbits(records[:, _records.BOX.size :], axis=1, bitorder="little")
            for size in np.unique(sizes):
                rows = sizes == size
                w, h, d = _records.BOX.unpack_from(records[rows.argmax()].tobytes())
                layers = bits[rows, : w * h * d].reshape(-1, d, h, w)
                array[step][rows, :d, height - h :, :w] = layers[:, :, ::-1]
        return array.reshape(len(self), *array.shape[-self._lattice.dimension :])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Catalog):
            return NotImplemented
        if len(self) != len(other) or (len(self) and self._lattice is not other._lattice):
            return False
        strings = _records.as_strings
        return all(
            np.array_equal(strings(self._records[step]), strings(other._records[step]))
            for step in self._steps()
        )

    def __repr__(self) -> str:
        return f"<Catalog of {len(self):,} {self._kind} {self._lattice.family} shapes>"

    def __reduce__(self) -> tuple[Any, ...]:
        layout = self._records.shape[1], self._records.tobytes()
        return restore, (PICKLE_VERSION, self._lattice.stored, str(self._kind), *layout)


def in_catalogs(shapes: Any) -> Iterator[Catalog]:
    """A shape, or an iterable of shapes or catalogs, lazily as one or more catalogs of a family."""
    if isinstance(shapes, Polyform | Catalog):
        shapes = [shapes]
    if isinstance(shapes, str | bytes):
        raise TypeError("expected shapes, not text: read it with Polyomino.parse or load first")
    if not isinstance(shapes, Iterable):
        raise TypeError(f"expected a shape or an iterable of them, not {type(shapes).__name__}")
    lattice, longest = None, 0
    waiting: list[Polyform] = []
    for item in shapes.values() if isinstance(shapes, Mapping) else shapes:
        if not isinstance(item, Polyform | Catalog):
            raise TypeError(f"expected shapes or catalogs, not {type(item).__name__}")
        if item._lattice is not (lattice := lattice or item._lattice):
            check_alike(lattice, item._lattice)
        length = len(item._record) if isinstance(item, Polyform) else STEP_BYTES
        longest = max(longest, length, _OBJECT_BYTES)
        if waiting and len(waiting) * longest >= STEP_BYTES:
            yield Catalog(waiting)
            waiting, longest = [], length
        if isinstance(item, Catalog):
            longest = 0
            yield item
        else:
            waiting.append(item)
    if waiting or lattice is None:
        yield Catalog(waiting)


def restore(version: int, family: str, kind: str, length: int, data: bytes) -> Catalog:
    """Stored pickles call this function by name, so it must stay here."""
    check_version(version)
    lattice = lattice_of(family)
    try:
        if length < _records.length(1) or len(data) % length:
            raise ValueError(f"{len(data)} bytes are not records of {length}")
        records = np.frombuffer(data, np.uint8).reshape(-1, length)
        catalog = Catalog._trusted(lattice, lattice.kind(kind), records)
        for step in catalog._steps():
            check_records(lattice, _records.split(records[step]), length)
    except (TypeError, ValueError) as error:
        raise ValueError(f"this pickle of a catalog is damaged: {error}") from None
    return catalog
