"""Uniformly random shapes: from a whole catalog at small orders, and from Markov chains beyond."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from polyenum import _engine
from polyenum._catalog import Catalog
from polyenum._checks.arguments import whole_number
from polyenum._kernels.constants import STOP
from polyenum._kernels.sampling import _sampling
from polyenum._lattices import FamilyLike, Lattice, Site, lattice_of
from polyenum._lattices.symmetry import Group, identity
from polyenum._lattices.tables import longest_step
from polyenum._listing.api import catalog
from polyenum._packing import records as _records
from polyenum._packing.records import Records
from polyenum._running import Control, Runner, Task, require_memory

MOST_ORDER = 2000
CYCLES = 300  # of each chain; benchmarks/autocorrelation.py gives the grounds
CELLS_A_TASK = 500  # some tenths of a second
MOST_EXACT_RECORD = 256  # bytes
MOST_SPAN = 16_000  # steps across a shape, so that the keys of its sites differ
_ADVICE = "use a smaller size"


def sample(
    order: int,
    kind: str = "free",
    *,
    size: int = 1,
    seed: int | None = None,
    family: FamilyLike = "polyomino",
    workers: int | None = None,
    progress: bool | None = None,
) -> Catalog:
    """Random shapes, drawn independently, with the same chance for each shape of the kind.

    The catalog is in the order drawn, and may hold repeats. Small orders, up to 12 for polyominoes,
    are drawn exactly. Beyond them, each shape is the end of a Markov chain of its own.

    Args:
        order: The number of cells, at most 2,000; fewer in a solid with long steps.
        kind: Which moves make two shapes the same.
        size: The number of shapes.
        seed: A whole number, which gives the same shapes on any number of workers.
        family: The family of shapes, as a name or a `Family`.
        workers: The number of threads; by default, one for each CPU that the process may use.
        progress: Whether to show a bar; by default, for long work in a terminal or a notebook.

    Examples:
        >>> from polyenum import sample
        >>> shapes = sample(50, size=3, seed=1)
        >>> [len(shape) for shape in shapes]
        [50, 50, 50]
    """
    lattice = lattice_of(family)
    order, kind = whole_number("order", order, 1, most_order(lattice)), lattice.kind(kind)
    size = whole_number("size", size, 0)
    random = np.random.default_rng(None if seed is None else whole_number("seed", seed, 0))
    runner, what = Runner(workers, progress), f"a sample of {size:,} shapes"
    if order <= most_exact_order(lattice):
        require_memory(size * (8 + _records.longest(lattice, order)), what, _ADVICE)
        shapes = catalog(order, kind, family=family, workers=workers, progress=progress)
        return shapes[random.integers(len(shapes), size=size)]

    chain = MarkovChain(lattice, order, lattice.moves(kind))
    step = max(1, CELLS_A_TASK // order)

    def tasks() -> Iterator[Task[Records]]:
        for done in range(0, size, step):
            seeds = random.bit_generator.random_raw(min(step, size - done)).tolist()
            yield Task(chain.draw, (seeds,), len(seeds))

    parts: list[Records] = []
    longest = _records.length(order)
    require_memory(2 * size * longest, what, _ADVICE)  # the parts, and the whole
    with closing(runner.stream(tasks(), size)) as results:
        for part in results:
            if part.shape[1] > longest:  # a record is as long as its box, which only a draw shows
                longest = part.shape[1]
                require_memory((2 * size - step * len(parts)) * longest, what, _ADVICE)
            parts.append(part)
    return Catalog._trusted(lattice, kind, _records.joined(parts))


def most_order(lattice: Lattice) -> int:
    """A random solid is a few times step * sqrt(order) across, and its box must fit a record."""
    step = longest_step(lattice)
    return min(MOST_SPAN // step, MOST_ORDER // step**2 if lattice.dimension == 3 else MOST_ORDER)


def most_exact_order(lattice: Lattice) -> int:
    """Counts grow geometrically, so every family has at most some 10 ** 6 fixed shapes here."""
    orders = range(2 * lattice.most_order // 5, 1, -1)
    return next((n for n in orders if _records.longest(lattice, n) <= MOST_EXACT_RECORD), 1)


class MarkovChain:
    """The kernel's tables for the shapes of one order, under the moves of one kind."""

    def __init__(self, lattice: Lattice, order: int, moves: Group) -> None:
        self._lattice, self._moves = lattice, moves
        one = identity(lattice.dimension)
        ordered = [one, *sorted(moves - {one}), *sorted(lattice.group - moves)]
        self._images = np.zeros((len(ordered), 3 + lattice.classes, 4), np.int64)
        for row, move in zip(self._images, ordered, strict=True):
            linear, cells = lattice.site_maps[move]
            row[:3, :3], row[3:] = linear.T, cells
        degree = max(map(len, lattice.neighbours))
        padded = [(*own, *[(0, 0, 0, cls)] * degree) for cls, own in enumerate(lattice.neighbours)]
        self._neighbours = np.array([own[:degree] for own in padded], np.int64)
        self._first = np.array(_line(lattice, order), np.int64)

    def walk(self, seed: int, cycles: int, size: int, control: Control) -> NDArray[np.int64]:
        """The sites of one chain's shape after each of `size` runs of so many cycles."""
        shapes = np.empty((size, *self._first.shape), np.int64)
        tables = self._neighbours, self._images, len(self._moves)
        _sampling.walk(*tables, self._first, seed, cycles, shapes, control)
        return shapes

    def draw(self, seeds: list[int], control: Control) -> Records:
        """The end of a chain for each seed, in canonical form."""
        records = []
        for seed in seeds:
            (sites,) = self.walk(seed, CYCLES, 1, control).tolist()
            if control[STOP]:
                break
            record = _records.pack(self._lattice, sites)
            records.append(_engine.canonical(self._lattice, record, self._moves))
        return _records.stack(self._lattice, records)


def _line(lattice: Lattice, order: int) -> list[Site]:
    """A chain's first shape. Any cell of a line can be cut, so it loses its form soonest."""

    def lag(site: Site) -> list[float]:
        return [-sum(each) / len(each) for each in zip(*lattice.vertices(site), strict=True)]

    # Take the foremost site that touches the shape, so that a dead end does not stop the line.
    line: list[Site] = [(0, 0, 0, 0)]
    seen, waiting = set(line), list[tuple[list[float], int, Site]]()
    while len(line) < order:
        for site in lattice.around(line[-1]):
            if site not in seen:
                seen.add(site)
                heapq.heappush(waiting, (lag(site), len(seen), site))
        line.append(heapq.heappop(waiting)[-1])
    return line
