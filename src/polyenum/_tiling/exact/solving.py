"""Listing the solutions of an exact-cover problem, and finding some, through the task runner.

No one method suits every problem, so several take turns. Their turns are measured in nodes, not in
time, so the result does not depend on the machine or the workers.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Generator, Iterator
from typing import Any, NamedTuple, TypeVar

from polyenum._kernels.constants import MEMORY, STOP
from polyenum._kernels.cover import _cover
from polyenum._running import Control, Runner, Task, new_control
from polyenum._running.shares import WHOLE_TREE, Share, deal
from polyenum._running.task import UNLIMITED, Result
from polyenum._tiling.exact.cover import Arrays, Cover
from polyenum._tiling.exact.search import BATCH, Backtracker, Check, ExactSearch, FrontierSearch

SLICE = 50_000  # nodes between looks at a search
PROBE = 5_000  # a search of at most this many nodes is not divided
TOP_NODES = 64  # for each share, above the depth at which nodes are dealt out
STREAMS = 8  # that a listing interleaves, however many workers there are
GLANCE = 2_000  # nodes, which cost about as much as finding a board's symmetries would
SMALL = 1 << 16  # bytes in a search whose slices are brief
LARGE = 1 << 25  # bytes in a search that is too large to hold once for each stream
HUGE = 1 << 32  # bytes in a search that is left to the frontier search
RESTARTS = 3  # in a round, beside one slice of the search that goes on to the end
FRONTIER_PACE = 60  # its nodes for each node of a restart, so that it has half of the time

WHOLE = 1_000_000  # the units of progress in a whole search

Placements = tuple[int, ...]
Outcome = TypeVar("Outcome")


class Forms(NamedTuple):
    """One problem, as each method takes it. Every form must have a solution if any has."""

    whole: Cover  # for searches that are shuffled
    reduced: Cover  # for the search that runs to the end
    swept: Cover | None  # for the frontier search, if it may help
    check: Check | None


def _task(
    search: ExactSearch, function: Callable[..., Result], *arguments: object, brief: bool = False
) -> Task[Result]:
    """If it is `brief`, that holds for a small search only."""
    return Task(function, arguments, WHOLE, search.memory, brief=brief and search.memory <= SMALL)


def at_a_glance(plain: Arrays) -> list[Placements] | None:
    """The options of all solutions of a small problem, if they are few and come at once."""
    solver = _cover.Solver(*plain, -1, UNLIMITED)
    found = solver.find(BATCH, GLANCE, new_control())
    return [tuple(sorted(chosen)) for chosen in found] if solver.finished else None


def _deal_depth(cover: Cover, shares: int, control: Control) -> int | None:
    """A depth with enough nodes to deal out evenly, or None if the search is small."""
    probe = Backtracker(cover)
    probe.count(PROBE, control)
    depth = 1
    while not probe.finished and depth < len(cover.bounds) and not control[STOP]:
        top = Backtracker(cover, Share(depth, 0, 2**31 - 1))  # its turn never comes
        top.count(TOP_NODES * shares, control)
        if not top.finished:
            return depth
        depth += 1 + depth // 4
    return None


def shares_of(cover: Cover, shares: int, runner: Runner) -> list[Share]:
    depth = None
    if shares > 1:
        (depth,) = runner.here().gather([Task(_deal_depth, (cover, shares), memory=cover.memory)])
    return [WHOLE_TREE] if depth is None else deal(depth, shares)


def listing(forms: Forms, runner: Runner) -> Generator[Placements, None, None]:
    """The placements of each solution of the reduced form, lazily."""
    cover, check = forms.reduced, forms.check
    searches: list[ExactSearch] = []
    if forms.swept:
        # The method that finds the first solution lists the rest.
        if (won := Race(forms).find(runner, restarts=False)) is None:
            return
        if isinstance(won.search, FrontierSearch) or cover.memory > LARGE:
            searches, cover = [won.search], won.search.cover
            yield won.placements
    if not searches:
        streams = 1 if cover.memory > LARGE else STREAMS
        searches = [Backtracker(cover, share) for share in shares_of(cover, streams, runner)]

    def rounds() -> Iterator[tuple[list[Task[list[list[int]]]], float]]:
        most = 1  # the first solution should not wait for many
        while going := [search for search in searches if not search.finished]:
            done = sum(search.share_done for search in searches) / len(searches)
            yield [_task(search, search.passing, check, most, SLICE) for search in going], done
            most = min(2 * most, BATCH)

    for found in runner.rounds(rounds()):
        yield from map(cover.placements, found)


class Winner(NamedTuple):
    placements: Placements
    search: ExactSearch  # that found them, and can go on


class _Racer:
    """A search that others can do without, so it leaves the race if it runs out of memory."""

    def __init__(self, search: ExactSearch) -> None:
        self.search = search
        self.failure: MemoryError | None = None

    def run(self, method: Callable[..., Outcome], *arguments: object) -> Outcome | None:
        try:
            return None if self.failure else method(*arguments)
        except MemoryError as error:
            self.failure = error
            return None


class Race:
    """A backtracker and perhaps a frontier search, in turns. Each alone is exhaustive."""

    def __init__(self, forms: Forms, seed: int | None = None) -> None:
        self._forms, self._seed = forms, seed
        seeds = None if seed is None else [seed]
        self._steady = _Racer(
            Backtracker(forms.reduced if seed is None else forms.whole, seed=seeds)
        )
        self._frontier = _Racer(FrontierSearch(forms.swept, seeds)) if forms.swept else None
        self._numbers = itertools.count()  # of its rounds, which go on from one call to the next
        self._unit = max(SLICE // 2, len(forms.whole.options))
        if forms.whole.memory > HUGE and self._frontier:
            self._steady.failure = MemoryError("the puzzle has too many placements")

    @property
    def finished(self) -> bool:
        return any(racer.search.finished for racer in (self._steady, self._frontier) if racer)

    def _rounds(self, most: int | None) -> Iterator[tuple[int, list[tuple[_Racer, int]]]]:
        """Each round's number, and who runs in it for how many nodes. Most puzzles end in round
        0, which is the search's alone unless just making that would take long."""
        leads = self._frontier if self._forms.whole.memory > LARGE else None
        for number in itertools.islice(self._numbers, most):
            if self.finished:
                return
            nodes = self._unit * _luby(max(1, number))
            turns = [(self._steady, nodes * (RESTARTS if number else 1))] * bool(
                number or not leads
            )
            if self._frontier and (number or leads):
                turns.append((self._frontier, FRONTIER_PACE * nodes))
            if all(racer.failure for racer in (self._steady, self._frontier) if racer):
                raise self._steady.failure or MemoryError()
            yield number, turns

    def find(
        self,
        runner: Runner,
        most_rounds: int | None = None,
        restarts: bool = True,
        guest: Callable[[int], Task[Any]] | None = None,
    ) -> Winner | None:
        """One solution, or None if there is none or the rounds are over.

        An early bad choice can hold a search for ages, so shuffled searches are restarted on
        Luby's schedule beside the others. A `guest` is another method: it makes a task of a turn's
        nodes, which ends the race if its result is true.
        """
        whole, check = self._forms.whole, self._forms.check

        def attempt(racer: _Racer, nodes: int, control: Control) -> Winner | None:
            search = racer.search
            chosen = racer.run(search.first, check, nodes, control)
            return None if chosen is None else Winner(search.cover.placements(chosen), search)

        def rounds() -> Iterator[tuple[list[Task[Winner | None]], float]]:
            for number, turns in self._rounds(most_rounds):
                if restarts and number and not self._steady.failure:
                    seeds = ([self._seed or 0, number, i] for i in range(RESTARTS))
                    nodes = self._unit * _luby(number)
                    turns += [(_Racer(Backtracker(whole, seed=seed)), nodes) for seed in seeds]
                brief = not (number or check)
                tasks = [_task(r.search, attempt, r, nodes, brief=brief) for r, nodes in turns]
                if guest and number:
                    tasks.append(guest(self._unit * _luby(number)))
                yield tasks, self._steady.search.share_done

        won = next(filter(None, runner.rounds(rounds())), None)
        return won if isinstance(won, Winner) else None

    def count(self, most: int, runner: Runner) -> int:
        """The weight of the solutions, or `most` if that is less. All forms must have the same."""
        totals: dict[_Racer, int] = {}

        def attempt(racer: _Racer, nodes: int, control: Control) -> int:
            if runner.max_memory and self._frontier:  # each keeps its tables between turns
                control[MEMORY] = min(int(control[MEMORY]), runner.max_memory // 2)
            total = totals.get(racer, 0)
            more = racer.run(racer.search.tally, self._forms.check, most - total, nodes, control)
            totals[racer] = total = total + (more or 0)
            return total

        rounds = (
            (
                [_task(r.search, attempt, r, nodes) for r, nodes in turns],
                self._steady.search.share_done,
            )
            for _, turns in self._rounds(None)
        )
        if any(total >= most for total in runner.rounds(rounds)):
            return most
        return max(totals.values(), default=0)


def _luby(number: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, ..."""
    while number & (number + 1):
        number -= (1 << (number.bit_length() - 1)) - 1
    return (number + 1) // 2
