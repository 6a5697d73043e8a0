"""Sweeping one strip, for any automaton: in one task while its front is small, and then in stages.

`_kernels/sweep/_sweep.pyx` explains stages and shards. Here each task takes a group of shards
through a stage, and sends a *parcel* of the resulting entries to each task of the next. For
example, a row of 12 positions might be cut into two stages of two tasks:

    positions 0 to 5            positions 6 to 11
    task 0 --- parcels 00, 01   task 0 takes 00 and 10, and sends parcels to the next row
    task 1 --- parcels 10, 11   task 1 takes 01 and 11, and does the same

Between stages, the parcels are the whole front. So they are all that a checkpoint must store of it.
If they do not fit in memory, each task writes its own to a file in the scratch folder.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from polyenum._checks.advice import Message, Option
from polyenum._counting.plan import Rows, Tally
from polyenum._kernels.constants import MEMORY, STOP
from polyenum._kernels.sweep import _sweep
from polyenum._running import Control, Task, in_units, scratch
from polyenum._running.crates import size_of
from polyenum._running.kinds import TaskKind
from polyenum._running.scratch import FilePart, Scratch
from polyenum._running.stages import Keeper, Part, Round, Unfinished, Workers

VERSION = 2  # of the automata' keys and of parcels, which checkpoints store and workers exchange
SMALL = 70_000  # a front with at most this many entries is not worth dividing among tasks
UNSHARDED = 400  # bytes for each entry when a whole front is one shard and keeps no tables
GROWTH = 10  # after the first rows, a front grows at most this many times in a row
LARGE = 30_000_000  # a front with more entries needs another stage, or its shards outgrow any cache
RESERVE = 3  # fronts' worth of memory to set aside: this one, the next, and what tasks hold
LONGEST_TASK = 20_000_000  # the most visits for a task that sweeps whole rows: about a second
TASK_ENTRIES = 1_000_000  # the most entries for a task of a stage: also about a second
THREAD_ENTRIES = 100_000  # a thread needs so many, or tasks cost more to handle than to run
LARGEST_SHARD = 0.28  # over the square of the stages in a row, about its part of the front
MOST_STAGES = 12
STEP_SHARDS = 64  # of one task that goes a position at a time
ON_DISK = 3  # a task's memory if it reads and writes its parcels, in units of those that it reads
TASK_LOADS = 8  # what to allow for that, as tasks differ in size


class Strip(Protocol):
    """A frozen dataclass that makes an automaton, and says what the swept shapes stand for."""

    def __hash__(self) -> int: ...

    def automaton(self) -> _sweep.Automaton: ...

    def fingerprint(self) -> str | None:
        """A digest of any tables that give its states their meaning."""

    def shapes(self, rows: int, found: int, size: int) -> Sequence[tuple[tuple[int, ...], int]]:
        """For a swept shape of the class `found`, each key of the tally and what to add to it."""


_automaton = lru_cache(maxsize=8)(lambda strip: strip.automaton())


class Stage(NamedTuple):
    row: int  # the number of rows done; the first states count as the end of row -1
    first: int  # the stage runs from this position up to `end`
    end: int
    tasks: int = 1
    shards: int = 1  # in each task


class Summary(NamedTuple):
    """What a task tells the caller. Its parcels and tables may stay where they are."""

    sizes: list[int]  # the bytes in each of its parcels
    entries: int
    visits: int
    tally: Tally
    kept: int  # the bytes of its kept tables
    filed: Sequence[FilePart] = ()  # its parcels, if they are on disk


def _advance(
    strip: Strip,
    stage: Stage,
    following: Stage,
    allowance: int,
    folder: str | None,
    inputs: Sequence[Any],
    control: Control,
) -> tuple[Summary, list[Part]]:
    """One task of a stage. Its inputs are its kept tables or None, and then its parcels. It gives
    a parcel for each following task, and then its tables, which may hold `allowance` bytes. With a
    `folder`, the parcels go there."""
    tables = inputs[0] or _sweep.KeptTables()
    control[MEMORY] -= sum(each.size for each in inputs if isinstance(each, FilePart))
    if control[MEMORY] < 0:
        raise MemoryError("the parcels of a task do not fit")
    parcels = [scratch.read(each) if isinstance(each, FilePart) else each for each in inputs[1:]]
    automaton = _automaton(strip)
    try:
        outcome = _sweep.advance(automaton, stage, following, parcels, tables, allowance, control)
    except MemoryError:
        if not folder:
            raise
        outcome = _advance_by_positions(automaton, stage, following, parcels, control)
    sent, entries, visits, ended = outcome
    tally: Tally = Counter()
    for (found, size), count in ended.items():
        for key, copies in strip.shapes(stage.row + 1, found, size):
            tally[key] += copies * count
    summary = Summary(list(map(len, sent)), entries, visits, tally, tables.__sizeof__())
    if folder and entries:
        return summary._replace(filed=scratch.write(folder, sent)), [b""] * len(sent) + [tables]
    return summary, [*sent, tables]


def _advance_by_positions(
    automaton: _sweep.Automaton,
    stage: Stage,
    following: Stage,
    parcels: list[bytes],
    control: Control,
) -> tuple[list[bytes], int, int, dict[tuple[int, int], int]]:
    """For a shard whose tables do not fit: divide it anew before each position. That takes twice
    as long, but little more memory than its parcels."""
    steps = [stage._replace(end=stage.first)]
    steps += [Stage(stage.row, at, at + 1, 1, STEP_SHARDS) for at in range(stage.first, stage.end)]
    memory, visits, ended = int(control[MEMORY]), 0, Counter[tuple[int, int]]()
    for step, after in itertools.pairwise([*steps, following]):
        sent, entries, more, found = _sweep.advance(
            automaton, step, after, parcels, _sweep.KeptTables(), 0, control
        )
        parcels, visits = list(filter(None, sent)), visits + more
        control[MEMORY] = memory - sum(map(len, sent))
        ended.update(found)
    return sent, entries, visits, ended


def _advance_rows(
    strip: Strip, stage: Stage, most: tuple[int, int], inputs: Sequence[bytes], control: Control
) -> tuple[tuple[Stage, Summary, int], list[Part]]:
    """Sweep whole rows as one shard, until the strip ends or passes the `most` entries or visits.

    Return the stage that is next, the sum of the summaries, and the most bytes of any front.
    """
    positions, tables, parcels = _automaton(strip).positions, None, list(inputs)
    memory = int(control[MEMORY])
    total, peak = Summary([], 0, 0, Counter(), 0), 0
    while True:
        following = Stage(stage.row + 1, 0, positions)
        allowance = 0 if stage.first else memory // 2  # the first states do not recur
        control[MEMORY] = memory - allowance
        try:
            row, (parcel, kept) = _advance(
                strip, stage, following, allowance, None, [tables, *parcels], control
            )
        except MemoryError:
            if not total.entries:
                raise
            break  # go on in stages, whose shards need less memory
        tables, stage, parcels = None if stage.first else kept, following, [parcel]
        expected = row.entries * min(GROWTH, row.entries // max(1, total.entries))
        total = row._replace(visits=total.visits + row.visits, tally=total.tally + row.tally)
        peak = max(peak, len(parcel))
        if (
            not 0 < row.entries <= most[0]
            or total.visits + positions * expected > most[1]
            or max(row.entries, expected) * UNSHARDED > memory // 2
            or control[STOP]
        ):
            break
    return (stage, total, peak), parcels


def sweep_alone(strip: Strip, most: tuple[int, int], control: Control) -> tuple[Front, int]:
    """Start a strip in one task. Return the front where it stops, and the most bytes of any."""
    automaton = _automaton(strip)
    front = Front(strip, Stage(-1, automaton.positions, automaton.positions))
    if not (starts := _sweep.first_parcel(automaton)):
        return front, 0
    (stage, summary, peak), parcels = _advance_rows(strip, front.stage, most, [starts], control)
    front.take_whole(stage, summary, parcels)
    return front, peak


class Front(Unfinished[Rows]):
    """A strip in mid-sweep. It holds the parcels that wait for the current stage, and those that
    the stage's finished tasks have sent to the following one."""

    def __init__(self, strip: Strip, stage: Stage) -> None:
        self.strip, self.stage, self.following = strip, stage, stage
        self.waiting: list[list[tuple[Part, int]]] = [[]]  # by task, each parcel and its bytes
        self.sent: list[list[tuple[Part, int]]] = []  # likewise, for the following stage
        self.entries = self.entries_sent = 0
        self.tally: Tally = Counter()
        self.work = 0
        self._layout = (1, 1, 1)  # stages in a row, tasks in a stage, shards in a task
        # The kept tables and their bytes, by the stage's layout and the task's number.
        self._tables: dict[tuple[int, ...], tuple[Part, int]] = {}
        self._largest = 0  # bytes of any front so far
        self._steady = True  # False during an update, when no checkpoint may be taken
        # For each stage that was cut short, what its finished tasks sent. It is all on disk, and
        # no checkpoint is taken until the others have caught up.
        self._ahead: list[tuple[Stage, list[list[tuple[Part, int]]], int]] = []

    @property
    def size(self) -> int:  # type: ignore[override]
        piles = self.waiting + self.sent
        return sum(size for pile in piles for part, size in pile if not isinstance(part, FilePart))

    @property
    def _bytes(self) -> int:
        """In memory and on disk."""
        return sum(size for pile in self.waiting + self.sent for _, size in pile)

    def change_parts(self, change: Callable[[Part], Part]) -> None:
        self.waiting, self.sent = (
            [[(change(part), size) for part, size in pile] for pile in piles]
            for piles in (self.waiting, self.sent)
        )
        self._tables = {key: (change(part), size) for key, (part, size) in self._tables.items()}

    def spill(self, disk: Scratch) -> None:
        parcels = (part for pile in self.waiting + self.sent for part, _ in pile)
        if held := [part for part in parcels if isinstance(part, bytes)]:
            filed = iter(disk.put(held))
            self.change_parts(lambda part: next(filed) if isinstance(part, bytes) else part)

    def rows(self) -> Rows:
        return [[*key, count] for key, count in sorted(self.tally.items()) if count]

    def rounds(self, workers: Workers) -> Generator[Round, None, Rows]:
        self._steady = False
        while self.sent or self.entries or self._ahead:
            if not self.sent:
                self._plan(workers)
            yield from self._run_stage(workers)
            if self.stage[1:] == (0, _automaton(self.strip).positions, 1, 1) and self.entries:
                yield from self._run_rows()
        return self.rows()

    def _plan(self, workers: Workers) -> None:
        """Choose the stage that follows."""
        positions, stage = _automaton(self.strip).positions, self.stage
        if stage[1:] == (0, positions, 1, 1):  # one task has it all; an empty stage divides it
            self.stage = stage = stage._replace(end=0)
        row, first = stage.row + stage.end // positions, stage.end % positions
        if self._ahead and self._ahead[-1][0][:2] == (row, first):
            self.following, self.sent, self.entries_sent = self._ahead.pop()
            return
        if first == 0 or self._layout[0] == 1 or self._ahead:
            layout = tuple(map(max, self._layout, _layout(self.entries, self._bytes, workers)))
            if stage.end == positions and self._is_waning(workers):
                layout = (1, 1, 1)
            if layout != self._layout:
                self._layout, self._tables = (layout[0], layout[1], layout[2]), {}
        stages, tasks, shards = self._layout
        ends = (positions * part // stages for part in range(1, stages + 1))
        last = (self._ahead[-1][0].first or positions) if self._ahead else positions
        end = min(last, next(end for end in ends if end > first))
        self.following = Stage(row, first, end, tasks, shards)
        self.sent = [[] for _ in range(tasks)]

    def _is_waning(self, workers: Workers) -> bool:
        """Whether the front is past its peak, and so small that one task should end it."""
        small = 8 * self.entries < min(SMALL, workers.memory // UNSHARDED)
        return small and 2 * self._bytes < self._largest

    def _run_stage(self, workers: Workers) -> Iterator[Round]:
        stage, size = self.stage, self._bytes
        self._largest = max(self._largest, size)
        # The two fronts and the tasks' own memory come first, and tables get what is left.
        kept = sum(each for _, each in self._tables.values())
        room = max(0, workers.memory - workers.memory // 8 - RESERVE * self._largest)
        disk = None if room else workers.scratch
        room *= workers.keeps
        if disk:
            self.spill(disk)
        numbers = [number for number, parcels in enumerate(self.waiting) if parcels]

        def task(number: int) -> Task[Any]:
            load = sum(each for _, each in self.waiting[number])
            tables, own = self._tables.get((*stage[1:], number), (None, 0))
            # Spare room is divided by load. If there is none, all tables shrink in proportion.
            allowance = own + (room - kept) * load // size if room >= kept else own * room // kept
            allowance *= stage.first < stage.end
            arguments = (self.strip, stage, self.following, allowance, disk and disk.folder)
            inputs = [tables, *(parcel for parcel, _ in self.waiting[number])]
            return Task(
                _STAGE,
                arguments,
                load,
                memory=load * (ON_DISK if disk else 1),
                inputs=inputs,
                seat=number,
            )

        def keep(index: int, summary: Summary, parts: Sequence[Part]) -> None:
            targets = [target for target, size in enumerate(summary.sizes) if size]
            parcels, tables = [parts[target] for target in targets], parts[-1]
            if disk:
                parcels = disk.adopt([summary.filed[target] for target in targets])
            for target, parcel in zip(targets, parcels, strict=True):
                self.sent[target].append((parcel, summary.sizes[target]))
            self._tables[(*stage[1:], numbers[index])] = tables, summary.kept
            self.waiting[numbers[index]] = []
            self.entries_sent += summary.entries
            self.tally.update(summary.tally)
            self.work += summary.visits

        held = self.size if disk else size + size // 4 + room
        try:
            yield from self._run(list(map(task, numbers)), keep, held)
        except MemoryError as error:
            if disk:
                if stage.end - stage.first < 2:
                    raise
                self._steady = False
                return self._cut_short()
            if not room and not workers.scratch:
                advice = f" a folder for the fronts, which take {in_units(size)} and more"
                raise MemoryError(
                    Message(*error.args, ", or give ", Option("scratch"), advice)
                ) from None
            # The front grew faster than foreseen, so the tasks that are left get half that room.
            self._largest += room // (2 * RESERVE) + size
            return
        self.stage, self.waiting, self.sent = self.following, self.sent, []
        self.entries, self.entries_sent = self.entries_sent, 0

    def _cut_short(self) -> None:
        """A front may swell many times over in one stage. So the tasks that are left stop half way,
        and catch up with the others later. From now on, a row has more stages."""
        self._ahead.append((self.following, self.sent, self.entries_sent))
        stages, tasks, shards = self._layout
        stages = min(2 * stages, _automaton(self.strip).positions)
        self._layout, self._tables = (stages, tasks, shards), {}
        self.stage = self.stage._replace(end=(self.stage.first + self.stage.end) // 2)
        self.sent, self.entries_sent = [], 0

    def _run_rows(self) -> Iterator[Round]:
        inputs = [parcel for parcel, _ in self.waiting[0]]
        arguments = (self.strip, self.stage, (SMALL, LONGEST_TASK))
        task = Task(_ROWS, arguments, memory=self._bytes, inputs=inputs)
        with suppress(MemoryError):  # the front swells within a row, so it goes on in stages
            yield from self._run(
                [task], lambda _, end, parts: self.take_whole(end[0], end[1], parts), self.size
            )
        self._steady = False

    def _run(self, tasks: list[Task[Any]], keep: Keeper, held: int) -> Iterator[Round]:
        def keep_whole(index: int, summary: Any, parts: Sequence[Part]) -> None:
            self._steady = False
            keep(index, summary, parts)
            self._steady = True

        self._steady = True
        yield Round(tasks, keep_whole, held)
        self._steady = False

    def take_whole(self, stage: Stage, summary: Summary, parcels: Sequence[Part]) -> None:
        """Go on from what `_advance_rows` gave."""
        self.waiting = [[(parcels[0], summary.sizes[0])] if summary.entries else []]
        self.stage, self.entries = stage, summary.entries
        self.tally.update(summary.tally)
        self.work += summary.visits

    def stored(self) -> tuple[Any, list[Part]] | None:
        if self._ahead or not self._steady:
            return None
        piles = self.waiting + self.sent
        state = {
            "stages": [self.stage, self.following],
            "entries": [self.entries, self.entries_sent],
            "parcels": [list(map(len, self.waiting)), list(map(len, self.sent))],
            "rows": self.rows(),
            "work": self.work,
        }
        return state, [parcel for parcels in piles for parcel, _ in parcels]


def _restore(strip: Strip, state: Mapping[str, Any], parcels: Sequence[Part]) -> Front:
    front, rest = Front(strip, Stage(*state["stages"][0])), iter(parcels)
    front.following, front.work = Stage(*state["stages"][1]), state["work"]
    front.entries, front.entries_sent = state["entries"]
    front.waiting, front.sent = (
        [[(parcel := next(rest), size_of(parcel)) for _ in range(count)] for count in counts]
        for counts in state["parcels"]
    )
    front.tally.update({tuple(key): count for *key, count in state["rows"]})
    return front


def _layout(entries: int, size: int, workers: Workers) -> tuple[int, int, int]:
    """Choose the stages in a row, the tasks in a stage, and the shards in a task.

    Ending a stage costs about as much as one position, so few stages are best. But the largest
    shard is 7% of a front with two stages, and under 3% with three. That limits how many threads
    can help, and sets the memory that each needs.
    """
    tight = entries * UNSHARDED > workers.memory
    threads = min(workers.threads, max(4, entries // THREAD_ENTRIES))
    stages = 2 + (tight or threads > 4) + (entries > LARGE or threads > 32)
    each = 4 if threads > 1 or tight else 1
    tasks = max(each * threads, entries // TASK_ENTRIES)
    shards = 4 ** (stages + 1)
    if workers.scratch:  # a front may be any number of times the memory, but a task must fit
        share = max(1, workers.memory // threads)
        tasks = max(tasks, TASK_LOADS * size // share)
        while stages < MOST_STAGES and LARGEST_SHARD * entries * UNSHARDED > share * stages**2:
            stages, shards = stages + 1, 2 * shards
    tasks = min(1024, 1 << (tasks - 1).bit_length())
    return stages, tasks, max(1, shards // tasks)


def _begin(strip: Strip, inputs: Sequence[int], control: Control) -> Rows | Front:
    """A strip's first task. Its limit on visits is an input, to keep that out of its name."""
    front, _ = sweep_alone(strip, (SMALL, inputs[0]), control)
    return front if front.entries else front.rows()


def _fingerprint(strip: Strip, *_: Any) -> str | None:
    return strip.fingerprint()


SWEEP: TaskKind[Any] = TaskKind("sweep", VERSION, _begin, _fingerprint, _restore)
_STAGE = TaskKind("sweep-stage", VERSION, _advance, _fingerprint)
_ROWS = TaskKind("sweep-rows", VERSION, _advance_rows, _fingerprint)
