"""Listing shapes: one at a time, in batches, or all at once. All three give the same order."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal, Unpack, overload

import numpy as np

from polyenum._catalog import Catalog
from polyenum._checks.arguments import whole_number
from polyenum._lattices import FamilyLike, Lattice, lattice_of
from polyenum._lattices.symmetry import AnyKind
from polyenum._listing.symmetric import SymmetricListing, choose_trees
from polyenum._packing import records as _records
from polyenum._packing.records import Records
from polyenum._properties.table import FilterKeywords, filtered, read_filters
from polyenum._running import Runner, require_memory
from polyenum._shape import Polyform, Polyomino
from polyenum._trees.shapes import ShapeTree


@overload
def generate(
    order: int | range | None,
    kind: str = ...,
    *,
    family: Literal["polyomino"] = ...,
    workers: int | None = ...,
    progress: bool | None = ...,
    **filters: Unpack[FilterKeywords],
) -> Generator[Polyomino, None, None]: ...
@overload
def generate(
    order: int | range | None,
    kind: str = ...,
    *,
    family: FamilyLike,
    workers: int | None = ...,
    progress: bool | None = ...,
    **filters: Unpack[FilterKeywords],
) -> Generator[Polyform, None, None]: ...
@filtered()
def generate(
    order: int | range | None,
    kind: str = "free",
    *,
    family: FamilyLike = "polyomino",
    workers: int | None = None,
    progress: bool | None = None,
    **filters: Unpack[FilterKeywords],
) -> Generator[Polyform, None, None]:
    """Yield each shape of an order once, in canonical form, lazily and in flat memory.

    Args:
        order: The number of cells, a range of them, or None for every order that the filters
            allow, as in `count`. Lower orders come first.
        kind: Which moves make two shapes the same.
        family: The family of shapes, as a name or a `Family`.
        workers: The number of threads; by default, one for each CPU that the process may use.
        progress: Whether to show a bar; by default, for long work in a terminal or a notebook.
        **filters: For any property, the value or the collection of values to keep.

    Examples:
        >>> from polyenum import generate
        >>> sorted(shape.name for shape in generate(5, is_chiral=False))
        ['I', 'T', 'U', 'V', 'W', 'X']
    """
    search, runner = Listing.of(order, kind, family, filters), Runner(workers, progress)

    def shapes() -> Generator[Polyform, None, None]:
        with closing(search.chunks(runner)) as chunks:
            for records in chunks:
                yield from Catalog._trusted(search.lattice, search.kind, records)

    return shapes()


@filtered()
def batches(
    order: int | range | None,
    kind: str = "free",
    *,
    size: int = 1_000_000,
    family: FamilyLike = "polyomino",
    workers: int | None = None,
    progress: bool | None = None,
    **filters: Unpack[FilterKeywords],
) -> Generator[Catalog, None, None]:
    """Yield the shapes of `generate` as catalogs of `size` shapes; the last may be shorter.

    Examples:
        >>> from polyenum import batches
        >>> [len(batch) for batch in batches(7, size=50)]
        [50, 50, 8]
    """
    search, runner = Listing.of(order, kind, family, filters), Runner(workers, progress)
    return _regroup(search, runner, whole_number("size", size, 1), "use a smaller size")


@filtered()
def catalog(
    order: int | range | None,
    kind: str = "free",
    *,
    family: FamilyLike = "polyomino",
    workers: int | None = None,
    progress: bool | None = None,
    **filters: Unpack[FilterKeywords],
) -> Catalog:
    """The shapes of `generate` as one catalog. One that cannot fit in memory is refused.

    Examples:
        >>> from polyenum import catalog
        >>> shapes = catalog(7)
        >>> print(shapes[shapes.holes > 0][0])
        ##.
        #.#
        ###
    """
    search, runner = Listing.of(order, kind, family, filters), Runner(workers, progress)
    whole = list(_regroup(search, runner, 2**62, "use batches to take them a part at a time"))
    nothing = np.empty((0, search.record_length), np.uint8)
    return whole[0] if whole else Catalog._trusted(search.lattice, search.kind, nothing)


@dataclass(frozen=True)
class Listing:
    """The searches that may find shapes, one for each order."""

    lattice: Lattice
    kind: AnyKind
    trees: list[ShapeTree | SymmetricListing]

    @classmethod
    def of(cls, order: Any, kind: str, family: FamilyLike, keywords: Mapping[str, Any]) -> Listing:
        lattice = lattice_of(family)
        moves, filters = lattice.kind(kind), read_filters(lattice, keywords)
        return cls(lattice, moves, choose_trees(order, lattice, moves, filters))

    @property
    def record_length(self) -> int:
        return max((tree.record_length for tree in self.trees), default=_records.length(1))

    def chunks(self, runner: Runner) -> Generator[Records, None, None]:
        for tree in self.trees:
            if isinstance(tree, ShapeTree):
                yield from runner.stream(*tree.listing())
            else:
                yield from tree.chunks(runner)


def _resize(batch: Records, rows: int) -> None:
    """Resize in place, leaving new pages untouched, so that those never written cost nothing.

    Unlike `np.empty`, this asks for no huge pages, which a virtual machine can be slow to supply.
    """
    batch.flags.writeable = False  # or NumPy would fill the new rows with zeros
    batch.resize((rows, batch.shape[1]), refcheck=False)
    batch.flags.writeable = True


def _regroup(
    search: Listing, runner: Runner, size: int, advice: str
) -> Generator[Catalog, None, None]:
    length = search.record_length
    expected = min(size, sum(tree.expected_shapes() for tree in search.trees))
    what = f"a catalog of about {expected:.3g} shapes"
    require_memory(expected * length, what, advice)

    def fill(chunks: Iterator[Records], rest: Records) -> tuple[Records, Records]:
        """One batch that starts with `rest`, and what is left of its last chunk."""
        batch = np.empty((0, length), np.uint8)
        _resize(batch, min(size, int(1.1 * expected)))
        filled = 0
        while filled < size:
            if not len(rest):
                if (chunk := next(chunks, None)) is None:
                    break
                rest = chunk
            part, rest = rest[: size - filled], rest[size - filled :]
            if filled + len(part) > len(batch):
                room = min(size, filled + len(part) + min(filled // 4, (1 << 26) // length))
                require_memory((room - len(batch)) * length, "the rest of the catalog", advice)
                _resize(batch, room)
            batch[filled : filled + len(part), : part.shape[1]] = part
            batch[filled : filled + len(part), part.shape[1] :] = 0  # a lower order is shorter
            filled += len(part)
        _resize(batch, filled)
        return batch, rest

    def catalogs() -> Generator[Catalog, None, None]:
        rest = np.empty((0, length), np.uint8)
        with closing(search.chunks(runner)) as chunks:
            while True:
                batch, rest = fill(chunks, rest)
                if not len(batch):
                    return
                yield Catalog._trusted(search.lattice, search.kind, batch)

    return catalogs()
