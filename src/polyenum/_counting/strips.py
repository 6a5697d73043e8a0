"""Sweeping one strip, for any rule: in one task while its front is small, and then in stages.

`_kernels/sweep/_sweep.pyx` explains stages and shards. Here each task takes a group of shards
through a stage, and sends a parcel to each task of the next.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from polyenum._counting.plan import Rows, Tally
from polyenum._kernels.constants import MEMORY, STOP
from polyenum._kernels.sweep import _sweep
from polyenum._running import Control, Task
from polyenum._running.kinds import TaskKind
from polyenum._running.stages import Crew, Keeper, Part, Picker, Unfinished

VERSION = 2  # of the rules' keys and of parcels, which checkpoints store and workers exchange
SMALL = 70_000  # entries in a front that is not worth dealing out
UNSHARDED = 400  # bytes that an entry takes in one shard with its whole front, tables not kept
GROWTH = 10  # of a front in one row, at most, but for the first rows
LARGE = 30_000_000  # entries in a front whose shards would outgrow any cache
RESERVE = 3  # times the bytes of a front: it, the next one, and what tasks hold meanwhile
LONGEST_TASK = 20_000_000  # visits in whole rows: about a second
TASK_ENTRIES = 1_000_000  # at most, so that a task takes about a second
PARCEL = 4000  # entries that go through a stage while a cluster's scheduler handles one parcel
ON_CLUSTER = 10  # times as many there, since its scheduler handles a parcel for each pair of tasks


class Strip(Protocol):
    """A frozen dataclass that names a rule, and says what the rule's shapes stand for."""

    def __hash__(self) -> int: ...

    def rule(self) -> _sweep.Rule: ...

    def dealt(self) -> str | None:
        """A digest of any tables that give its states their meaning."""

    def shapes(self, rows: int, found: int, size: int) -> Sequence[tuple[tuple[int, ...], int]]:
        """The keys of the tally that a shape of so many rows and that class adds to; how often."""


_rule = lru_cache(maxsize=8)(lambda strip: strip.rule())


class Stage(NamedTuple):
    row: int  # how many are done; -1 for the starts, which are the end of a row before the first
    first: int  # its layers
    end: int
    tasks: int = 1
    shards: int = 1  # of each task


class Summary(NamedTuple):
    """What a task tells the caller. Its parcels and tables may stay where they are."""

    sizes: list[int]  # of its parcels, in bytes
    entries: int
    visits: int
    tally: Tally
    kept: int  # bytes of tables


def _advance(
    strip: Strip,
    stage: Stage,
    following: Stage,
    allowance: int,
    inputs: Sequence[Any],
    control: Control,
) -> tuple[Summary, list[Part]]:
    """One task of a stage. Its inputs are its tables or None, and its parcels."""
    tables = inputs[0] or _sweep.Tables()
    parcels = list(filter(None, inputs[1:]))  # one that a cluster made again may be pruned away
    sent, entries, visits, ended = _sweep.advance(
        _rule(strip), stage, following, parcels, tables, allowance, control
    )
    tally: Tally = Counter()
    for (found, size), count in ended.items():
        for key, copies in strip.shapes(stage.row + 1, found, size):
            tally[key] += copies * count
    summary = Summary(list(map(len, sent)), entries, visits, tally, tables.__sizeof__())
    return summary, [*sent, tables]


def _advance_rows(
    strip: Strip, stage: Stage, most: tuple[int, int], inputs: Sequence[bytes], control: Control
) -> tuple[tuple[Stage, Summary, int], list[Part]]:
    """Whole rows in one shard, until the strip ends or passes the `most` entries or visits.

    Return the stage that is next, the sum of the summaries, and the most bytes of any front.
    """
    layers, tables, parcels = _rule(strip).layers, None, list(inputs)
    memory = int(control[MEMORY])
    total, peak = Summary([], 0, 0, Counter(), 0), 0
    while True:
        following = Stage(stage.row + 1, 0, layers)
        allowance = 0 if stage.first else memory // 2  # the starts never come back
        control[MEMORY] = memory - allowance
        try:
            row, (parcel, kept) = _advance(
                strip, stage, following, allowance, [tables, *parcels], control
            )
        except MemoryError:
            if not total.entries:
                raise
            break  # shards need less
        tables, stage, parcels = None if stage.first else kept, following, [parcel]
        expected = row.entries * min(GROWTH, row.entries // max(1, total.entries))
        total = row._replace(visits=total.visits + row.visits, tally=total.tally + row.tally)
        peak = max(peak, len(parcel))
        if (
            not 0 < row.entries <= most[0]
            or total.visits + layers * expected > most[1]
            or max(row.entries, expected) * UNSHARDED > memory // 2
            or control[STOP]
        ):
            break
    return (stage, total, peak), parcels


def sweep_alone(strip: Strip, most: tuple[int, int], control: Control) -> tuple[Front, int]:
    """The front with which one task ends, and the most bytes of any before it."""
    rule = _rule(strip)
    front = Front(strip, Stage(-1, rule.layers, rule.layers))
    if not (starts := _sweep.first_parcel(rule)):
        return front, 0
    (stage, summary, peak), parcels = _advance_rows(strip, front.stage, most, [starts], control)
    front.take_whole(stage, summary, lambda _: parcels)
    return front, peak


class Front(Unfinished[Rows]):
    """A strip in mid-sweep: parcels for one stage, and for the next once that has begun."""

    def __init__(self, strip: Strip, stage: Stage) -> None:
        self.strip, self.stage, self.following = strip, stage, stage
        self.waiting: list[list[tuple[Part, int]]] = [[]]  # by task, each parcel and its bytes
        self.sent: list[list[tuple[Part, int]]] = []  # likewise, for the following stage
        self.entries = self.entries_sent = 0
        self.tally: Tally = Counter()
        self.work = 0
        self._layout = (1, 1, 1)  # stages in a row, tasks in a stage, shards in a task
        self._tables: dict[tuple[int, ...], tuple[Part, int]] = {}
        self._largest = 0  # bytes of any front so far
        self._steady = True  # False while the fields above disagree

    @property
    def size(self) -> int:  # type: ignore[override]
        return sum(size for parcels in self.waiting + self.sent for _, size in parcels)

    def rows(self) -> Rows:
        return [[*key, count] for key, count in sorted(self.tally.items()) if count]

    def finish(self, crew: Crew) -> Rows:
        self._steady = False
        while self.sent or self.entries:
            if not self.sent:
                self._plan(crew)
            self._run_stage(crew)
            if self.stage[1:] == (0, _rule(self.strip).layers, 1, 1) and self.entries:
                self._run_rows(crew)
        return self.rows()

    def _plan(self, crew: Crew) -> None:
        """Choose the stage that follows."""
        layers, stage = _rule(self.strip).layers, self.stage
        if stage[1:] == (0, layers, 1, 1):  # one task had it all, so first deal it out
            self.stage = stage = stage._replace(end=0)
        row, first = stage.row + stage.end // layers, stage.end % layers
        if first == 0 or self._layout[0] == 1:
            layout = tuple(map(max, self._layout, _layout(self.entries, crew)))
            if stage.end == layers and self._is_waning(crew):
                layout = (1, 1, 1)
            if layout != self._layout:
                self._layout, self._tables = (layout[0], layout[1], layout[2]), {}
        stages, tasks, shards = self._layout
        ends = (layers * part // stages for part in range(1, stages + 1))
        self.following = Stage(row, first, next(end for end in ends if end > first), tasks, shards)
        self.sent = [[] for _ in range(tasks)]

    def _is_waning(self, crew: Crew) -> bool:
        """Whether the front is past its peak, and so small that one task should end it."""
        small = 8 * self.entries < min(SMALL, crew.memory // UNSHARDED)
        return small and 2 * self.size < self._largest

    def _run_stage(self, crew: Crew) -> None:
        stage, size = self.stage, self.size
        self._largest = max(self._largest, size)
        # The two fronts and the tasks' own memory come first, and tables get what is left.
        kept = sum(each for _, each in self._tables.values())
        room = max(0, crew.memory - crew.memory // 8 - RESERVE * self._largest) * crew.keeps
        numbers = [number for number, parcels in enumerate(self.waiting) if parcels]

        def task(number: int) -> Task[Any]:
            load = sum(each for _, each in self.waiting[number])
            tables, own = self._tables.get((*stage[1:], number), (None, 0))
            allowance = own + (room - kept) * load // size if room >= kept else own * room // kept
            arguments = (self.strip, stage, self.following, allowance * (stage.first < stage.end))
            inputs = [tables, *(parcel for parcel, _ in self.waiting[number])]
            return Task(_STAGE, arguments, load, memory=load, inputs=inputs)

        def keep(index: int, summary: Summary, pick: Picker) -> None:
            targets = [target for target, size in enumerate(summary.sizes) if size]
            *parcels, tables = pick([*targets, len(summary.sizes)])
            for target, parcel in zip(targets, parcels, strict=True):
                self.sent[target].append((parcel, summary.sizes[target]))
            self._tables[(*stage[1:], numbers[index])] = tables, summary.kept
            self.waiting[numbers[index]] = []
            self.entries_sent += summary.entries
            self.tally.update(summary.tally)
            self.work += summary.visits

        try:
            self._run(crew, list(map(task, numbers)), keep, size + size // 4 + room)
        except MemoryError:
            if not room:
                raise
            # The front grew faster than foreseen, so the tasks that are left get half that room.
            self._largest += room // (2 * RESERVE) + size
            return
        self.stage, self.waiting, self.sent = self.following, self.sent, []
        self.entries, self.entries_sent = self.entries_sent, 0

    def _run_rows(self, crew: Crew) -> None:
        inputs = [parcel for parcel, _ in self.waiting[0]]
        arguments = (self.strip, self.stage, (SMALL, LONGEST_TASK))
        task = Task(_ROWS, arguments, memory=self.size, inputs=inputs)
        self._run(
            crew, [task], lambda _, end, pick: self.take_whole(end[0], end[1], pick), self.size
        )

    def _run(self, crew: Crew, tasks: list[Task[Any]], keep: Keeper, held: int) -> None:
        def keep_whole(index: int, summary: Any, pick: Picker) -> None:
            self._steady = False
            keep(index, summary, pick)
            self._steady = True

        self._steady = True
        crew.run(tasks, keep_whole, held)
        self._steady = False

    def take_whole(self, stage: Stage, summary: Summary, pick: Picker) -> None:
        """Go on from what `_advance_rows` gave."""
        self.waiting = [[(pick([0])[0], summary.sizes[0])] if summary.entries else []]
        self.stage, self.entries = stage, summary.entries
        self.tally.update(summary.tally)
        self.work += summary.visits

    def stored(self) -> tuple[Any, list[Part]] | None:
        if not self._steady:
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


def _restore(strip: Strip, state: Mapping[str, Any], parcels: Sequence[bytes]) -> Front:
    front, rest = Front(strip, Stage(*state["stages"][0])), iter(parcels)
    front.following, front.work = Stage(*state["stages"][1]), state["work"]
    front.entries, front.entries_sent = state["entries"]
    front.waiting, front.sent = (
        [[(parcel := next(rest), len(parcel)) for _ in range(count)] for count in counts]
        for counts in state["parcels"]
    )
    front.tally.update({tuple(key): count for *key, count in state["rows"]})
    return front


def _layout(entries: int, crew: Crew) -> tuple[int, int, int]:
    """Stages in a row, tasks in a stage, and shards in a task.

    Each stage's end costs about as much as a layer. But the largest shard is 7% of a front with
    two stages and under 3% with three, which limits the threads that help and sets their memory.
    """
    tight = entries * UNSHARDED > crew.memory
    threads = crew.threads
    if crew.is_cluster:
        # A stage of t tasks takes 1/t of its work and t * t parcels; each task must fit a thread.
        quickest = round((entries / (2 * PARCEL)) ** (1 / 3))
        fewest = threads * entries * UNSHARDED // max(1, crew.memory)
        threads = min(threads, max(1, quickest // 2, fewest))
    stages = 2 + (tight or threads > 4) + (entries > LARGE or threads > 32)
    each = 2 if crew.is_cluster else 4 if threads > 1 or tight else 1
    most = TASK_ENTRIES * (ON_CLUSTER if crew.is_cluster else 1)
    tasks = min(1024, 1 << (max(each * threads, entries // most) - 1).bit_length())
    return stages, tasks, max(1, 4 ** (stages + 1) // tasks)


def _begin(strip: Strip, inputs: Sequence[int], control: Control) -> Rows | Front:
    """A strip's first task. Its one input is the most visits, which is no part of its name."""
    front, _ = sweep_alone(strip, (SMALL, inputs[0]), control)
    return front if front.entries else front.rows()


def _dealt(strip: Strip, *_: Any) -> str | None:
    return strip.dealt()


SWEEP: TaskKind[Any] = TaskKind("sweep", VERSION, _begin, _dealt, _restore)
_STAGE = TaskKind("sweep-stage", VERSION, _advance, _dealt)
_ROWS = TaskKind("sweep-rows", VERSION, _advance_rows, _dealt)
