"""Tasks that count the solutions of an exact-cover problem, by the search or by the sweep."""

from __future__ import annotations

from functools import lru_cache

from polyenum._kernels.constants import STOP, WORK
from polyenum._running import Control, Runner, Task, new_control
from polyenum._running.kinds import TaskKind, digest
from polyenum._running.shares import Share
from polyenum._tiling.exact.cover import Cover
from polyenum._tiling.exact.search import ENDLESS, Backtracker, Check
from polyenum._tiling.exact.solving import LARGE, PROBE, SLICE, WHOLE, shares_of
from polyenum._tiling.exact.sweep import sweeper

SHARES_EACH = 8  # for a worker, so that all end at about the same time
MOST_SHARES = 256  # each walks the top of the tree again
BRIEF_SWEEP = 4_000_000  # states: a few tenths of a second
BRIEF_SEARCH = 100_000  # nodes
SWEEP_MEMORY = 1 << 28  # bytes; how many states there will be is not known beforehand


def at_once(searched: Cover, swept: Cover, runner: Runner) -> int | None:
    """The count, if either method gives it in a moment."""
    if swept.is_hopeless:
        return 0

    def attempt(control: Control) -> int | None:
        try:
            found = sweeper(swept, control)[0].count(BRIEF_SWEEP, control)
            if found is None and searched.memory <= LARGE:
                search = Backtracker(searched)
                total = search.count(BRIEF_SEARCH, control)
                return total if search.finished else None
        except MemoryError:
            return None
        return found

    return runner.here().gather([Task(attempt, (), memory=SWEEP_MEMORY)])[0]


def by_sweep(cover: Cover) -> list[Task[int]]:
    return [Task(_SWEEP, (cover,), cover.swept, SWEEP_MEMORY)]


def by_search(cover: Cover, check: Check | None, runner: Runner) -> list[Task[int]]:
    """Tasks whose counts add up. Those of a checkpoint do not depend on the workers."""
    wanted = 1 if runner.workers == 1 else min(MOST_SHARES, SHARES_EACH * runner.workers)
    shares = shares_of(cover, MOST_SHARES if runner.checkpoint else wanted, runner)
    return [Task(_SHARE, (cover, check, s), WHOLE / len(shares), cover.memory) for s in shares]


def _sweep(cover: Cover, control: Control) -> int:
    return sweeper(cover, control)[0].count(ENDLESS, control) or 0  # None only if it is stopped


def _count(cover: Cover, check: Check | None, share: Share, control: Control) -> int:
    search, total = Backtracker(cover, share), 0
    while not (search.finished or control[STOP]):
        if check is None:
            total += search.count(SLICE, control, quickly=True)
        else:
            total += search.tally(check, ENDLESS, SLICE, control)
        control[WORK] = search.share_done * WHOLE / share.shares
    return total


def _share_digest(cover: Cover, _check: Check | None, share: Share) -> str | None:
    return _tree_digest(cover, share.depth) if share.shares > 1 else None


@lru_cache(maxsize=4)
def _tree_digest(cover: Cover, depth: int) -> str:
    """Of how far a short search of one share gets, which another tree would change."""
    search = Backtracker(cover, Share(depth, 1, 7))
    return digest(search.count(PROBE, new_control()), round(search.share_done * 2**40))


_SWEEP = TaskKind("cover-sweep", 1, _sweep)
_SHARE = TaskKind("cover-share", 1, _count, _share_digest)
