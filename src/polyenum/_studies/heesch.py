"""Heesch numbers, by Kaplan's definitions (arXiv:2105.09438), and the coronas that show them."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from polyenum._checks.arguments import truth, whole_number
from polyenum._lattices import Site
from polyenum._running import Control, Runner, Task
from polyenum._shape import Polyform
from polyenum._studies.plane import RINGS_WORK, take_turns
from polyenum._studies.rings import Copy, Patch, Rings, checked_piece
from polyenum._tiling import Tiling
from polyenum._tiling.coronas import Coronas
from polyenum._tiling.exact.search import ENDLESS
from polyenum._tiling.periodic import PlaneTiling

MOST_CORONAS = 20


class Heesch(NamedTuple):
    """Both numbers, with their coronas; or for a shape that tiles, with its tiling of the plane."""

    hc: int | float
    hh: int | float
    hc_tiling: Tiling
    hh_tiling: Tiling


def heesch_number(
    shape: Polyform,
    kind: str = "free",
    *,
    outer_holes: bool = False,
    timeout: float | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> int | float:
    """The most coronas that can be laid round a shape, or `math.inf` if it tiles the plane.

    A corona is copies that touch what is already laid, if only at a corner. It covers every cell
    that does, and leaves no hole. So a shape with a hole that no copy can fill has the number 0.
    The number is proved. No method is known that decides every shape, so without a `timeout` the
    search may never end.

    Args:
        shape: A flat shape of at most 100 cells, not of sticks.
        kind: The moves that the copies may make.
        outer_holes: Whether the last corona may leave holes. That gives Kaplan's Hh, and the
            default his Hc.
        timeout: The seconds after which to raise `TimeoutError`. The error's `coronas` says how
            many were found, and its `tiling` holds them, or is None.
        workers: The number of threads; by default, one for each CPU that the process may use.
        progress: Whether to show a bar; by default, for long work if stderr is a terminal.

    Examples:
        >>> from polyenum import PENTOMINOES, heesch_number
        >>> heesch_number(PENTOMINOES["U"])
        inf
        >>> heesch_number(PENTOMINOES["U"], "fixed")
        0
    """
    holes = int(truth("outer_holes", outer_holes))
    rings = Rings(checked_piece(shape, kind), [holes])
    tiling = _decide(rings, Runner(workers, progress, timeout=timeout))
    return rings.count(holes) if tiling is None else math.inf


def heesch_numbers(shape: Polyform, kind: str, runner: Runner) -> Heesch:
    """Hc and Hh from one search. A `TimeoutError` holds the coronas that have no hole."""
    rings = Rings(checked_piece(shape, kind), [0, 1])
    if (tiling := _decide(rings, runner)) is not None:
        return Heesch(math.inf, math.inf, tiling, tiling)
    hc_tiling, hh_tiling = (_tiling(rings, patch) for patch in rings.coronas.values())
    return Heesch(rings.count(0), rings.count(1), hc_tiling, hh_tiling)


def coronas(
    shape: Polyform,
    number: int,
    kind: str = "free",
    *,
    outer_holes: bool = False,
    timeout: float | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Tiling | None:
    """The shape with so many coronas round it, or None if they cannot be laid.

    The copy in the middle has the shape's own cells. The tiling's `numbers` give the corona of each
    placement, from 0 for that copy. Even a shape that tiles can give None, if the copies round it
    always leave a hole, as with some polykings.

    Args:
        shape: A flat shape of at most 100 cells, not of sticks.
        number: How many coronas, at most 20. `heesch_number` says what a corona is.
        kind: The moves that the copies may make.
        outer_holes: Whether the last corona may leave holes.
        timeout: The seconds after which to raise `TimeoutError`. The error's `coronas` says how
            many were found, and its `tiling` holds them, or is None.
        workers: The number of threads; by default, one for each CPU that the process may use.
        progress: Whether to show a bar; by default, for long work if stderr is a terminal.

    Examples:
        >>> from polyenum import PENTOMINOES, Polyomino, coronas
        >>> coronas(Polyomino.parse("#"), 2)
        <Tiling of 2 coronas, with 25 pieces>
        >>> print(coronas(PENTOMINOES["U"], 1, "fixed"))
        None
    """
    holes = int(truth("outer_holes", outer_holes))
    number = whole_number("the number of coronas", number, 0, MOST_CORONAS)
    rings = Rings(checked_piece(shape, kind), [holes], number)
    runner = Runner(workers, progress, timeout=timeout)

    def is_done() -> bool:
        return rings.laid == number or rings.has_all_coronas()

    with _telling_coronas(rings):
        tiling = None if is_done() else take_turns(rings, runner, is_done)
        if tiling is not None:
            for sites in tiling._unwrapped():
                task = Task(_cut_out, (rings, tiling, sites[0], number, holes))
                if patch := runner.quiet().gather([task])[0]:
                    return _tiling(rings, patch)
        _finish(rings, runner, is_done)
    return _tiling(rings, rings.coronas[holes]) if rings.count(holes) == number else None


def _decide(rings: Rings, runner: Runner) -> PlaneTiling | None:
    """A tiling of the plane, or else `rings` has all the coronas that can be laid."""
    with _telling_coronas(rings):
        if (tiling := take_turns(rings, runner)) is None:
            _finish(rings, runner, rings.has_all_coronas)
        return tiling


def _finish(rings: Rings, runner: Runner, is_done: Callable[[], bool]) -> None:
    """Lay rings alone, when tori have no more to tell."""
    work = RINGS_WORK
    with runner.bar(1.0) as bar:
        while not is_done():
            runner.quiet().gather([Task(rings.advance, (rings.laid + 1, work))])
            work *= 2
            bar.show(1 - 1 / math.log2(work / RINGS_WORK))  # the end is not known


@contextmanager
def _telling_coronas(rings: Rings) -> Generator[None, None, None]:
    try:
        yield
    except TimeoutError as error:
        holes = min(rings.coronas)
        found = rings.count(holes)
        told = {0: "no corona was", 1: "1 corona was"}.get(found, f"{found} coronas were")
        error.args = (f"{error}; {told} found",)
        tiling = _tiling(rings, rings.coronas[holes]) if found else None
        vars(error).update(coronas=found, tiling=tiling)
        raise


def _cut_out(
    rings: Rings, tiling: PlaneTiling, start: Site, number: int, holes: int, control: Control
) -> Patch | None:
    """The rings round the copy over a site in a tiling of the plane, if they are coronas."""
    wrap, owners = tiling.board._wrap, {}
    for sites in tiling._unwrapped():
        x, y, form = rings.form_of(np.array(sites))
        owners.update({wrap(site): (x - site[0], y - site[1], form) for site in sites})

    def over(x: int, y: int, cls: int) -> Copy:
        i, j, form = owners[wrap((x, y, 0, cls))]
        return x + i, y + j, form

    left, bottom, _ = first = over(start[0], start[1], start[3])
    copies, last = {first: None}, [first]
    for _ in range(number):
        near = {(x + i, y + j, k) for x, y, form in last for i, j, k in rings.halos[form]}
        last = sorted({over(*site) for site in near}.difference(copies))
        copies.update(dict.fromkeys(last))
    fixed = [(x - left, y - bottom, form) for x, y, form in copies]
    return rings.surrounder.surround(fixed, number, holes, ENDLESS, control)[0]


def _tiling(rings: Rings, patch: Patch) -> Coronas:
    """Moved so that the copy in the middle is the shape as it was given."""
    lattice, laid = rings.lattice, np.array(patch)
    copies = rings.sites[laid[:, 2]]
    copies[..., :2] += laid[:, None, :2]
    x, y, form = rings.form_of(np.array(rings.piece.shape._sites()))
    for move in lattice.kinds[rings.piece.kind]:
        left, bottom, moved = rings.form_of(lattice.moved(move, copies[0]))
        if moved == form:
            sites = lattice.moved(move, copies.reshape(-1, 4))
            sites[:, :2] += x - left, y - bottom
            return Coronas._round(lattice, rings.piece, sites.reshape(copies.shape))
    raise AssertionError("some move takes each form to each other")
