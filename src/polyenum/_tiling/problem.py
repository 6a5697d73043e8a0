"""A puzzle's layout and rules as exact-cover problems, and the choice of a method for them."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from fractions import Fraction
from operator import mul
from typing import Any

import numpy as np

from polyenum._caching import cached_property
from polyenum._lattices import CellType
from polyenum._lattices.symmetry import AnyKind, Kind
from polyenum._running import Control, Runner, Task, new_control
from polyenum._running.kinds import Digested, digest
from polyenum._tiling import explain
from polyenum._tiling.beam import search as beam
from polyenum._tiling.exact import classes, counting, solving
from polyenum._tiling.exact.cover import Cover
from polyenum._tiling.exact.limits import bounded, reserve
from polyenum._tiling.exact.search import Check
from polyenum._tiling.exact.solving import Forms, Placements, Race
from polyenum._tiling.explain import Objection
from polyenum._tiling.layout import BYTES_EACH, MOST_WORK, Layout, Placed
from polyenum._tiling.rules.base import Rule, Tours
from polyenum._tiling.symmetry import MOST_IMAGES, Symmetries

MANY_COPIES = 6  # from here on, sub-boards of a flat board come back often enough for a sweep
MOST_SUPPLIES = 10_000  # ways for the limited pieces to be partly used, in a sweep
MANY_TILINGS = 100_000  # as a limit: more than are worth visiting if a sweep can count them
SMALL = 4_000  # cells times orientations, in a puzzle that is worth a glance
BRIEF_ROUNDS = 3  # of a race, which `explain` spends
BRIEF_STEPS = 200_000_000  # and of a beam search
LEAD = 100  # steps of a beam search for each unit of the work of listing: less than that costs


class _Check(Digested):
    """Whether a solution keeps the rules that the search does not know, and with `distinct`,
    whether it is the one that stands for its class."""

    def __init__(self, problem: Problem, distinct: AnyKind | None = None) -> None:
        self._problem, self._distinct = problem, distinct

    def __call__(self, placements: Sequence[int], control: Control) -> bool:
        problem, kind = self._problem, self._distinct
        if kind and not problem.symmetries(kind).is_first(placements, control):
            return False
        return problem.tours(placements, control) is not None

    @property
    def digest(self) -> str:
        return self._problem.digest + (self._distinct or "")


class Problem:
    def __init__(self, layout: Layout, rules: Sequence[Rule]) -> None:
        self.layout, self.rules = layout, rules
        self._symmetries: dict[AnyKind, Symmetries] = {}
        self._solvable: bool | None = None  # once a search has told

    def __reduce__(self) -> tuple[Any, ...]:
        """A task takes it along for its check; the rest is quicker to make again."""
        return Problem, (self.layout, self.rules)

    @cached_property
    def digest(self) -> str:
        """Of all that decides the count."""
        layout = self.layout
        board = layout.lattice, layout.sites, sorted(layout.optional), layout.board.torus
        pieces = layout.orientations, layout.ranges, [piece.kind for piece in layout.pieces]
        colors = [layout.site_colors] * layout.is_colored
        return digest(board, pieces, sorted(layout.placed), repr(self.rules), *colors)

    @cached_property
    def _early_objection(self) -> Objection | None:
        return explain.of_orientations(self.layout)

    @cached_property
    def objection(self) -> Objection | None:
        if self.layout.work > MOST_WORK:
            return self._early_objection
        sentences = (rule._objection(self.layout, self.rules) for rule in self.rules)
        of_rules = map(Objection, filter(None, sentences))
        return explain.objection(self.layout) or next(of_rules, None)

    @cached_property
    def cover(self) -> Cover:
        cover = self.layout.cover(len(self.rules))
        for rule in self.rules:
            cover = rule._constrain(self.layout, cover)
        return cover

    @cached_property
    def _guided(self) -> Cover:
        cover = self.cover
        for rule in self.rules:
            cover = rule._guide(self.layout, cover, self.rules)
        return cover

    @cached_property
    def for_finding(self) -> Cover:
        cover = self._guided
        for rule in self.rules:
            cover = rule._guide_finding(self.layout, cover)
        return cover

    def symmetries(self, kind: AnyKind) -> Symmetries:
        """Those among the moves of a kind."""
        if kind not in self._symmetries:
            layout, rules = self.layout, self.rules
            self._symmetries[kind] = Symmetries(
                layout,
                self.cover,
                layout.lattice.kinds[kind],
                lambda pieces: all(rule._keeps(layout, pieces.tolist(), rules) for rule in rules),
                [rule._marks(layout) for rule in rules],
            )
        return self._symmetries[kind]

    def _reduced(self, cover: Cover) -> Cover:
        """With fewer solutions that stand for all, where that is cheap."""
        layout = self.layout
        most = len(layout.lattice.group) * (len(layout.sites) if layout.board.torus else 1)
        if (1, 1) not in layout.ranges or most * len(layout.placements) > MOST_IMAGES:
            return cover
        return self.symmetries(Kind.FREE).broken(cover)

    def tours(self, placements: Sequence[int], control: Control) -> Tours | None:
        tours: Tours = ()
        for rule in self.rules:
            if (more := rule._tours(self.layout, placements, control)) is None:
                return None
            tours += more
        return tours

    @property
    def check(self) -> Check | None:
        return _Check(self) if any(rule._filters for rule in self.rules) else None

    @cached_property
    def _may_sweep(self) -> bool:
        """Whether the same sub-boards may come back, with the same pieces left."""
        layout = self.layout
        of_rules = self.cover.bounds[len(layout.sites) + len(layout.pieces) :]
        if self.check or any(most > 1 for _, most in of_rules):
            return False
        tops = zip(layout.pieces, layout.ranges, strict=True)
        supplies = math.prod(top + 1 for piece, (_, top) in tops if piece._range[1])
        repeats = any(top > 1 for _, top in layout.ranges)
        return (repeats and supplies <= MOST_SUPPLIES) or self.cover.memory > solving.HUGE

    @property
    def _suits_sweep(self) -> bool:
        """Whether they come back so often that a long count is better swept than searched."""
        layout = self.layout
        flat = layout.lattice.cell_type is not CellType.SOLID
        many = flat and any(top >= MANY_COPIES for _, top in layout.ranges)
        return self._may_sweep and (many or any(p._range[1] is None for p in layout.pieces))

    def _swept(self, cover: Cover) -> Cover:
        """The pieces that must be used leave only so many cells empty."""
        layout = self.layout
        pieces = zip(layout.pieces, layout.ranges, strict=True)
        return cover.with_gaps(len(layout.sites) - sum(len(p.shape) * n for p, (n, _) in pieces))

    def _forms(self, cover: Cover, reduces: bool = True) -> Forms:
        swept = self._swept(self.cover) if self._may_sweep else None
        return Forms(cover, self._reduced(cover) if reduces else cover, swept, self.check)

    def _each_once(self, distinct: AnyKind | None) -> Forms:
        """Forms whose solutions are the tilings, or one from each class, and weigh 1."""
        if distinct is None:
            return self._forms(self._guided, reduces=False)
        symmetries = self.symmetries(distinct)
        cover = symmetries.broken(self._guided, weighed=False)
        swept = self._may_sweep and self._swept(symmetries.broken(self.cover, weighed=False))
        return Forms(cover, cover, swept or None, _Check(self, distinct))

    def _at_a_glance(self, runner: Runner) -> list[Placements] | None:
        """All the tilings, if a search lists them sooner than one could prepare a better search."""
        layout = self.layout
        size = len(layout.sites) * sum(map(len, layout.orientations))
        if self.rules or size > SMALL or not runner.is_plain:
            return None
        runner.check_time()
        found = [] if explain.of_areas(layout) else solving.at_a_glance(layout.arrays())
        if found is not None:
            self._solvable = bool(found)
        return found

    def _classes(self, tilings: list[Placements], distinct: AnyKind | None) -> int:
        """Of all the tilings."""
        if distinct is None or len(tilings) < 2 or self.layout.is_asymmetric:
            return len(tilings)
        cover, control = self.symmetries(distinct).broken(self.cover), new_control()
        check = _Check(self, distinct)
        return sum(cover.is_solved_by(each) and check(each, control) for each in tilings)

    def solutions(
        self, distinct: AnyKind | None, runner: Runner
    ) -> Generator[Placements, None, None]:
        if not self.objection:
            yield from solving.listing(self._each_once(distinct), runner)

    def solve(self, seed: int | None, runner: Runner) -> Placements | None:
        with bounded(runner):
            if (few := self._at_a_glance(runner)) == []:
                return None
            # A seed or a symmetry would put another of several tilings first.
            if few and (len(few) == 1 or (seed is None and self.layout.is_asymmetric)):
                return few[0]
            if not few and self.objection:
                return None
            found = Race(self._forms(self.for_finding, seed is None), seed).find(runner)
        self._solvable = found is not None
        return found.placements if found else None

    @cached_property
    def suits_beam(self) -> bool:
        return not self.rules and beam.suits(self.layout)

    def solve_large(self, seed: int | None, runner: Runner) -> list[Placed] | None:
        """A beam search has a lead, and then takes turns with the rest, if they can be set up."""
        layout, search = self.layout, beam.BeamSearch(self.layout, seed)
        if self._early_objection:
            return None
        if not search.run_alone(runner, LEAD * layout.work if layout.work <= MOST_WORK else None):
            with bounded(runner):
                if self.objection:
                    return None
                race = Race(self._forms(self.for_finding, seed is None), seed)
                if won := race.find(runner, guest=search.turn):
                    self._solvable = True
                    return [layout.placements[number] for number in won.placements]
        self._solvable = search.tiling is not None
        return search.tiling

    def is_solvable(self) -> bool | None:
        """None if a brief search cannot tell."""
        if self._solvable is None and self.suits_beam and not self._early_objection:
            search = beam.BeamSearch(self.layout, None)
            if search.run_alone(Runner(1, progress=False), BRIEF_STEPS):
                self._solvable = search.tiling is not None
        if self._solvable:
            return True
        if self._solvable is None and not self.objection and self.layout.work <= MOST_WORK:
            race = Race(self._forms(self.for_finding))
            found = race.find(Runner(1, progress=False), BRIEF_ROUNDS)
            self._solvable = True if found is not None else False if race.finished else None
        return False if self.objection else self._solvable

    def count(self, distinct: AnyKind | None, limit: int | None, runner: Runner) -> int:
        with bounded(runner):
            if (few := self._at_a_glance(runner)) is not None:
                return min(self._classes(few, distinct), limit or len(few))
            if self.objection:
                runner.gather([])  # which refuses another job's checkpoint
                return 0
            if limit is None:
                found = self._count_all(distinct, runner)
            elif limit > MANY_TILINGS and self._suits_sweep:
                found = min(limit, self._count_all(distinct, runner))
            else:
                forms = self._each_once(distinct) if distinct else self._forms(self._guided)
                found = Race(forms).count(limit, runner)
        self._solvable = found > 0
        return found

    def _count_all(self, distinct: AnyKind | None, runner: Runner) -> int:
        if (parts := self._parts(distinct) if distinct else [(self.cover, Fraction(1))]) is None:
            forms = self._each_once(distinct)
            return sum(runner.gather(counting.by_search(forms.whole, forms.check, runner)))
        total, tasks, weights = Fraction(), list[Task[int]](), list[Fraction]()
        for cover, weight in parts:
            searched = self._reduced(self._guided) if cover is self.cover else cover
            known, more = self._counting(cover, searched, runner)
            if more and cover is not self.cover:  # the tasks hold on to it
                reserve(2 * BYTES_EACH * len(cover.options))
            total += weight * known
            tasks += more
            weights += [weight] * len(more)
        total += sum(map(mul, weights, runner.gather(tasks)))
        if total.denominator != 1:
            raise ArithmeticError("the counts of symmetric tilings disagree")
        return int(total)

    def _parts(self, distinct: AnyKind) -> Iterable[tuple[Cover, Fraction]] | None:
        """Problems whose counts, weighed, add up to the classes; None if they are too many."""
        symmetries, same = self.symmetries(distinct), np.arange(len(self.layout.placements))
        partial = (g.tolist() for g in symmetries.maps() if not symmetries.is_total(g))
        terms = classes.terms(self.cover, sum(map(symmetries.is_total, symmetries.maps())), partial)
        still = sum(np.array_equal(g, same) for g in symmetries.maps())

        def parts(cover: Cover, weight: Fraction) -> Iterator[tuple[Cover, Fraction]]:
            yield cover, still * weight
            for g in symmetries.maps():
                if not np.array_equal(g, same) and symmetries.may_fix(g):
                    yield classes.fixed(cover, g.tolist()), weight

        if terms is None:
            return None
        return (part for term in terms.items() if term[1] for part in parts(*term))

    def _counting(
        self, plain: Cover, searched: Cover, runner: Runner
    ) -> tuple[int, list[Task[int]]]:
        """A count that came at once, or else tasks whose counts add up."""
        if self._may_sweep:
            swept = self._swept(plain)
            if (found := counting.at_once(searched, swept, runner)) is not None:
                return found, []
            if self._suits_sweep:
                return 0, counting.by_sweep(swept)
        return 0, counting.by_search(searched, self.check, runner)
