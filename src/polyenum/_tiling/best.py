"""The tiling that covers the most cells, or has the fewest pieces.

Each value that might be reached is a *goal*: an exact-cover problem whose solutions are at least so
good. The goals are raced from the hardest down, so the first that is met is proved best. That finds
nothing until it ends, so a *climb* may take turns with it, from the easiest goal up.
"""

from __future__ import annotations

import itertools
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from polyenum._running import Runner
from polyenum._tiling import explain
from polyenum._tiling.exact.cover import Cover, Option
from polyenum._tiling.exact.limits import bounded, paced
from polyenum._tiling.exact.solving import Forms, Placements, Race
from polyenum._tiling.problem import Problem
from polyenum._tiling.rules.apart import Apart

CLIMB_EVERY = 4  # rounds of the proof to one of the climb, once that has had its first rounds
FIRST_CLIMBS = 2
PLAIN_ROUNDS = 1  # for a goal, before the cliques of `Apart` take over
LEAP_ROUNDS = 2  # for a goal that skips others, before a nearer one is tried


class Optimizer:
    """`best` is the best tiling so far, for a caller whose time runs out."""

    def __init__(self, problem: Problem, seed: int | None, runner: Runner) -> None:
        self._problem, self._seed, self._runner = problem, seed, runner
        self.best: Placements | None = None

    def fullest(self, climbs: bool) -> None:
        """Only a search that may be cut short gains by a climb."""
        problem, layout = self._problem, self._problem.layout
        with bounded(self._runner):
            if problem.objection:
                return
            areas = explain.areas(layout)
            # On a roomy or a small board, the cells settle it before cliques could be set up.
            while areas and _spacing(problem):
                brief = self._race(problem.cover.with_gaps(len(layout.sites) - areas[0]))
                if found := brief.find(self._runner.quiet(), PLAIN_ROUNDS):
                    self.best = found.placements
                    return
                if not brief.finished:
                    break
                del areas[0]
            goals, filling = [-area for area in areas], _filling(problem)
            self._reach(goals, lambda g: self._race(filling(-g)), lambda p: -self._area(p), climbs)

    def fewest(self) -> None:
        """If there is a best tiling already, among those that cover as many cells."""
        problem, layout = self._problem, self._problem.layout
        with bounded(self._runner):
            if problem.objection:
                return
            if self.best is None:
                counts = [site not in layout.optional for site in layout.sites]
                area, room = sum(counts), len(counts)
                whole, swept = problem.for_finding, problem._swept(problem.cover)
            else:
                counts = [True] * len(layout.sites)
                area = room = self._area(self.best)
                whole = swept = _filling(problem)(area)
            sizes = [sum(map(counts.__getitem__, cells)) for _, cells in paced(layout.placements)]

            goals = _numbers_of_pieces(problem, area, room)

            def race(goal: int) -> Race:
                cover = _with_pieces(whole, goal, sizes, area)
                if goal == goals[-1]:  # every tiling meets it, so a sweep need not count
                    return self._race(cover, swept)
                differs = problem._may_sweep and swept is not whole
                return self._race(
                    cover, _with_pieces(swept, goal, sizes, area) if differs else None
                )

            # Only the climb can show at one go that there is no tiling at all.
            self._reach(goals, race, len, climbs=True)

    def _race(self, cover: Cover, swept: Cover | None = None) -> Race:
        problem = self._problem
        reduced = problem._reduced(cover) if self._seed is None else cover
        swept = (swept or cover) if problem._may_sweep else None
        return Race(Forms(cover, reduced, swept, problem.check), self._seed)

    def _area(self, placements: Placements) -> int:
        return sum(len(self._problem.layout.placements[each][1]) for each in placements)

    def _reach(
        self,
        goals: Sequence[int],
        race: Callable[[int], Race],
        cost: Callable[[Placements], int],
        climbs: bool,
    ) -> None:
        """Find a tiling of the least cost. The goals are the costs that it may have, in order."""
        runner = self._runner.quiet()
        # The goals before `low` cannot be met, and those from `high` on have been.
        low, high = 0, len(goals) if self.best is None else bisect_left(goals, cost(self.best))
        races: dict[int, Race] = {}

        def run(index: int) -> None:
            """One round for a goal."""
            nonlocal low, high
            if index not in races:
                races[index] = race(goals[index])
            if found := races[index].find(runner, 1):
                self.best, high = found.placements, bisect_left(goals, cost(found.placements))
            elif races[index].finished:
                low = index + 1
            for settled in [each for each in races if not low <= each < high]:
                del races[settled]

        def climb() -> Iterator[None]:
            """To any tiling first, and then by leaps, which halve when they fail."""
            leap = 1
            while True:
                index, before = max(low, high - leap), high
                for _ in range(LEAP_ROUNDS) if leap > 1 else itertools.count():
                    if not low <= index < high:
                        break
                    run(index)
                    yield
                if index > low:
                    races.pop(index, None)
                if before == len(goals):
                    leap = high
                elif high == before:
                    leap //= 2
                leap = max(1, min(leap, (high - low) // 2))

        climber = climb()
        with self._runner.bar(1.0) as bar:
            for turn in itertools.count():
                if low >= high:
                    return
                run(low)
                due = 0 if not climbs or turn % CLIMB_EVERY else 1 if turn else FIRST_CLIMBS
                for _ in range(due):
                    if low < high:
                        next(climber)
                bar.show(1 - (high - low) / len(goals))


def _spacing(problem: Problem) -> Apart | None:
    """A rule that keeps all pieces apart."""
    layout, rules = problem.layout, (rule for rule in problem.rules if isinstance(rule, Apart))
    return next((rule for rule in rules if len(rule._chosen(layout)) == len(layout.pieces)), None)


def _filling(problem: Problem) -> Callable[[int], Cover]:
    """What makes the problem of covering at least an area."""
    layout = problem.layout
    if rule := _spacing(problem):
        others = Problem(layout, [other for other in problem.rules if not isinstance(other, Apart)])
        return _Spaced(problem, rule._on_cliques(layout, others.cover)).covering
    return lambda area: problem.cover.with_gaps(len(layout.sites) - area)


class _Spaced:
    """A problem in which a piece takes up more of the swept items than it has cells.

    At a rate of so many items a cell, an area accounts for most of them. The rest are a budget, for
    the items that stay unused and for what pieces take above the rate. A search that spends it
    sees at once that it has packed too loosely. Any rate is sound; the tightest is that of the
    last piece needed, if those that take the fewest items a cell go first.
    """

    def __init__(self, problem: Problem, cover: Cover) -> None:
        layout, self._plain, self._cover = problem.layout, problem.cover, cover
        self._options: list[tuple[Option, int, int]] = []  # each with its items and its cells
        rates: dict[int, Fraction] = {}
        kinds = set()
        for option in paced(cover.options):
            piece, cells = layout.placements[option.placements[0]]
            items = sum(item < cover.swept for item in option.uses)
            self._options.append((option, items, len(cells)))
            kinds.add((piece, items, len(cells)))
        for piece, items, size in kinds:
            rates[piece] = min(Fraction(items, size), rates.get(piece, Fraction(items)))
        self._supplies = sorted(  # each piece's least rate, and the area of all its copies
            (rate, len(layout.pieces[piece].shape) * layout.ranges[piece][1])
            for piece, rate in rates.items()
        )

    def covering(self, area: int) -> Cover:
        rate, left, needed = Fraction(0), area, Fraction(0)
        for rate, supply in self._supplies:
            needed += rate * min(supply, left)
            if (left := left - supply) <= 0:
                break
        cover, (per_cell, unit) = self._cover, rate.as_integer_ratio()
        if (budget := int(unit * (cover.swept - needed))) < 0:
            return Cover([(1, 1)], swept=1)
        if not _is_tighter(budget // unit, gaps := self._plain.swept - area):
            return self._plain.with_gaps(gaps)
        covered, waste = len(cover.bounds), len(cover.bounds) + 1
        options = []
        for option, items, size in paced(self._options):
            uses = {**option.uses, covered: size}
            if (excess := unit * items - per_cell * size) > 0:
                uses[waste] = excess
            options.append(option._replace(uses=uses))
        options += [Option({item: 1, waste: unit}, ()) for item in range(cover.swept)]
        most = sum(supply for _, supply in self._supplies)
        bounds = [(1, 1)] * cover.swept + cover.bounds[cover.swept :]
        bounds += [(area, max(area, most)), (0, budget)]
        return Cover(bounds, [], cover.loops, cover.swept).with_options(options)


def _is_tighter(unused_cliques: int, empty_cells: int) -> bool:
    """A search is the longer the more gaps it may place. In a small box, cells leave fewer."""
    return unused_cliques < empty_cells


def _numbers_of_pieces(problem: Problem, area: int, room: int) -> range:
    """Those that may cover at least an area, and fit in some room."""
    layout = problem.layout
    copies = list(zip((len(piece.shape) for piece in layout.pieces), layout.ranges, strict=True))
    number, used = sum(n for _, (n, _) in copies), sum(size * n for size, (n, _) in copies)
    fewest, most, short, free = number, number, area - used, room - used
    for size, (least, top) in sorted(copies, reverse=True):
        more = min(top - least, max(0, -(-short // size)))
        fewest, short = fewest + more, short - more * size
    for size, (least, top) in sorted(copies):
        more = min(top - least, max(0, free // size))
        most, free = most + more, free - more * size
    return range(fewest, most + 1)


def _with_pieces(cover: Cover, most: int, sizes: Sequence[int], area: int) -> Cover:
    """The problem with at most so many pieces, if the placements' sizes always add up to an area.

    What is limited is how far they fall short of the largest size, in all. That says the same, but
    a search feels it from its first small piece, and not only at its last.
    """
    largest, shortfall = max(1, max(sizes, default=0)), len(cover.bounds)
    if (budget := most * largest - area) < 0:
        return Cover([(1, 1)], swept=1)
    options = []
    for option in paced(cover.options):
        short = sum(largest - sizes[each] for each in option.placements)
        options.append(option._replace(uses={**option.uses, shortfall: short}) if short else option)
    options.sort(
        key=lambda o: (min(o.uses), o.uses.get(shortfall, 0))
    )  # large pieces are tried first
    return Cover([*cover.bounds, (0, budget)], [], cover.loops, cover.swept).with_options(options)
