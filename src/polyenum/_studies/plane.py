"""Whether copies of a shape tile the plane: a torus that they tile, or rings that they cannot lay.

No bound on either is known, so the two searches take turns. Their effort is counted in the
kernel's steps, not in seconds, so that the answer is always the same.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence

import numpy as np

from polyenum._kernels.constants import STOP
from polyenum._kernels.torus import _torus
from polyenum._lattices.torus import Torus
from polyenum._running import Control, Runner, Task
from polyenum._shape import Polyform
from polyenum._studies.rings import Rings, checked_piece
from polyenum._tiling import Piece, Tiling
from polyenum._tiling.periodic import PlaneTiling

TORI = 128  # in one task
RINGS_WORK = 1 << 19  # of the kernel, in their first turn: under a millisecond


def tile_plane(
    shape: Polyform,
    kind: str = "free",
    *,
    timeout: float | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Tiling | None:
    """A periodic tiling of the plane by copies of a shape, or None if no tiling can exist.

    The tiling's board is a torus, perhaps skew, with as few copies as any. None is a proof: some
    number of rings of copies cannot be laid round the shape. No method is known that decides every
    shape, so without a `timeout` the search may never end.

    Args:
        shape: A flat shape of at most 100 cells, not of sticks.
        kind: The moves that the copies may make.
        timeout: The seconds after which to raise `TimeoutError`.
        workers: The number of threads; by default, one for each CPU that the process may use.
        progress: Whether to show a bar; by default, for long work if stderr is a terminal.

    Examples:
        >>> from polyenum import PENTOMINOES, tile_plane
        >>> len(tile_plane(PENTOMINOES["U"]).placements)
        2
        >>> print(tile_plane(PENTOMINOES["U"], "fixed"))
        None
    """
    proof = decide_plane(shape, kind, timeout=timeout, workers=workers, progress=progress)
    return proof if isinstance(proof, Tiling) else None


def decide_plane(
    shape: Polyform,
    kind: str = "free",
    *,
    timeout: float | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Tiling | int:
    """A tiling of a torus, or a number of rings that cannot be laid."""
    rings = Rings(checked_piece(shape, kind))
    if (tiling := take_turns(rings, Runner(workers, progress, timeout=timeout))) is not None:
        return tiling
    return rings.unbalanced if rings.unbalanced and not rings.is_stuck else rings.laid + 1


def take_turns(
    rings: Rings, runner: Runner, is_done: Callable[[], bool] = lambda: False
) -> PlaneTiling | None:
    """A tiling; or None, once the rings show that there is none or the caller has enough."""
    quiet, spent, due = runner.quiet(), 0, RINGS_WORK
    with runner.bar(1.0) as bar:
        for number in itertools.count(1):
            tori = tori_for(rings.piece, number)
            tasks = [Task(tile, (rings, tori[i : i + TORI])) for i in range(0, len(tori), TORI)]
            for (tiling, work), done in runner.batches(tasks):
                if tiling is not None:
                    return tiling
                spent += work
                bar.show(1 - 1 / (number + done))  # the end is not known
            # Most shapes that tile need one or two copies.
            if number == 2 or spent >= due:
                quiet.gather([Task(rings.advance, (number, max(spent, due)))])
                if rings.is_stuck or rings.unbalanced or is_done():
                    return None
                due = 2 * max(spent, due)
    raise AssertionError("the numbers of copies have no end")


def tori_for(piece: Piece, copies: int) -> Sequence[Torus]:
    """Every torus with room for just so many."""
    area, rest = divmod(copies * len(piece.shape), piece.shape._lattice.classes)
    widths = [] if rest else [width for width in range(1, area + 1) if area % width == 0]
    widths.sort(key=lambda width: width + area // width)  # a plump one is easier to read
    return [Torus(width, area // width, shift) for width in widths for shift in range(width)]


def tile(rings: Rings, tori: Sequence[Torus], control: Control) -> tuple[PlaneTiling | None, int]:
    """A tiling of the first torus that has one, and the work done."""
    spent, lattice = 0, rings.lattice
    for torus in tori:
        found, work = _torus.cover(rings.forms, *torus, lattice.classes, rings.bans, control)
        spent += work
        if found:
            y, x, classes = np.unravel_index(found, (torus.height, torus.width, lattice.classes))
            copies = np.stack([x, y, 0 * x, classes], axis=-1)
            return PlaneTiling._of(lattice, rings.piece, copies, torus), spent
        if control[STOP]:
            break
    return None, spent
