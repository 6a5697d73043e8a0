"""The rule that a tour visits each piece in one run.

As exact cover: an option is a placement, a run through it, and the cell that comes next. Each cell
is entered exactly once, so the option enters all its own cells but the first, and the next one. It
links its first cell to the next, and the kernel counts the loops that links close. An open path is
a loop through one more point, the outside.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from polyenum._checks.arguments import one_of, whole_number
from polyenum._lattices import CellType
from polyenum._running import Control
from polyenum._tiling.exact.cover import Cover, Option
from polyenum._tiling.exact.limits import paced
from polyenum._tiling.exact.search import first_solution
from polyenum._tiling.layout import Layout
from polyenum._tiling.rules.base import Rule, Tours
from polyenum._tiling.rules.sides import has_sides, with_sides
from polyenum._tiling.rules.walks import MOST_CELLS, Run, Walks

_WALKS: WeakKeyDictionary[Layout, dict[str, Walks]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Tour(Rule):
    """A closed tour of the covered cells visits each piece in one run.

    A `"wazir"` steps across edges (faces, in a box); a `"king"` also across corners, and may cross
    its own track. The tour has exactly `loops` separate loops, each of three cells or more; 0 asks
    for one open path. A piece may have up to 16 cells. A tiling counts once however many tours it
    has, and one of them is in its `tours`.

    Examples:
        >>> import polyenum as pe
        >>> board = pe.Board.rectangle(width=4, height=2)
        >>> rules = [Tour("wazir", loops=2)]
        >>> puzzle = pe.Puzzle(board, [pe.TETROMINOES["O"]], copies=2, rules=rules)
        >>> [len(set(loop)) for loop in puzzle.solve().tours]
        [4, 4]
    """

    __module__ = "polyenum"

    step: str = "wazir"
    loops: int = 1

    _filters = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "step", one_of("step", self.step, ("wazir", "king")))
        object.__setattr__(self, "loops", whole_number("loops", self.loops, 0, 10**9))

    def _walks(self, layout: Layout) -> Walks:
        known = _WALKS.setdefault(layout, {})
        if self.step not in known:
            if layout.lattice.cell_type is CellType.STICK:
                raise ValueError("a Tour visits cells, not sticks; Chain joins sticks end to end")
            if any(len(piece.shape) > MOST_CELLS for piece in layout.pieces):
                raise ValueError(f"a Tour takes pieces of at most {MOST_CELLS} cells")
            known[self.step] = Walks(layout, self.step)
        return known[self.step]

    def _constrain(self, layout: Layout, cover: Cover) -> Cover:
        walks = self._walks(layout)
        return cover.with_options(
            [o for o in paced(cover.options, 16) if walks.runs(_cells(layout, o))]
        )

    def _guide_finding(self, layout: Layout, cover: Cover) -> Cover:
        # Links serve one rule only, and cannot keep a tour out of cells that stay empty.
        if cover.loops is not None or layout.optional:
            return cover
        routed, runs = self._routed(layout, cover)
        if self.loops == 1 and has_sides(layout, self._walks(layout)):
            return with_sides(layout, routed, runs)
        return _with_short_loops(layout, routed) if self.loops > 1 else routed

    def _tours(self, layout: Layout, placements: Sequence[int], control: Control) -> Tours | None:
        options = [Option({item: 1}, (number,)) for item, number in enumerate(placements)]
        cover, runs = self._routed(layout, Cover([(1, 1)] * len(options), options))
        chosen = first_solution(cover, control) if cover.options else None
        if chosen is None:
            return None
        links = {cover.options[i].link[0]: (runs[i], cover.options[i].link[1]) for i in chosen}
        tours = []
        while links:
            point = len(layout.sites) if self.loops == 0 else min(links)
            cells: list[int] = []
            while point in links:
                run, point = links.pop(point)
                cells += run
            if self.loops:
                cells.append(point)
            tours.append(tuple(layout.lattice.cell_of(layout.sites[cell]) for cell in cells))
        return tuple(tours)

    def _routed(self, layout: Layout, cover: Cover) -> tuple[Cover, list[Run]]:
        """The problem of placing pieces and touring them at once, and each option's run."""
        walks, outside = self._walks(layout), len(layout.sites)
        pieces = [_cells(layout, option) for option in paced(cover.options)]
        result = replace(cover.with_options(()), loops=max(1, self.loops))
        edges: dict[frozenset[int], int] = defaultdict(lambda: result.add_item(0, 1))
        runs: list[Run] = []
        # If all runs are even and steps change colour, some direction starts them all on one.
        colours = None if any(len(cells) % 2 for cells in pieces) else walks.colours()
        starts = {
            run[0]
            for cells in pieces
            for run in walks.runs(cells)
            if colours is None or colours[run[0]]
        }
        # A cell that starts no run is entered by whichever option covers it, and needs no item.
        covered = set().union(*pieces)
        entered = {c: result.add_item(1, 1) for c in sorted(covered) if not colours or colours[c]}
        exits = []
        if self.loops == 0:
            leaving = result.add_item(1, 1)
            for cell in sorted(starts):
                result.options.append(Option({leaving: 1, entered[cell]: 1}, (), (outside, cell)))
                runs.append(())
            entered[outside], exits = result.add_item(1, 1), [outside]
        for option, cells in zip(paced(cover.options, 16), pieces, strict=True):
            for run in walks.runs(cells):
                if run[0] not in starts:
                    continue
                inside = {
                    **option.uses,
                    **{entered[cell]: 1 for cell in run[1:] if cell in entered},
                }
                onward = [cell for cell in walks.steps[run[-1]] if cell in starts]
                for after in onward + exits:
                    if after in cells and (after != run[0] or len(run) < 3):
                        continue
                    uses = {**inside, entered[after]: 1}
                    if len(run) == 1:  # there and back between two single cells is no loop
                        uses[edges[frozenset((run[0], after))]] = 1
                    result.options.append(Option(uses, option.placements, (run[0], after)))
                    runs.append(run)
        return result, runs

    def _objection(self, layout: Layout, rules: Sequence[Rule]) -> str | None:
        walks = self._walks(layout)
        placed = {piece for piece, _ in paced(layout.placements)}
        toured = {piece for piece, cells in paced(layout.placements, 16) if walks.runs(cells)}
        for piece in sorted(placed - toured):
            if layout.ranges[piece][0]:
                return f"A {self.step} cannot visit {layout.pieces[piece].shape!r} in one run."
        cells = len(layout.sites)
        if self.loops and cells % 2 and not layout.optional and walks.colours():
            return (
                f"A {self.step} changes colour at each step, so it cannot close a tour of an odd "
                f"number of cells, and the board has {cells}."
            )
        return None


def _cells(layout: Layout, option: Option) -> tuple[int, ...]:
    return layout.placements[option.placements[0]][1]


def _with_short_loops(layout: Layout, routed: Cover) -> Cover:
    """Where loops are so many that some must be short, make each short one a single option.

    The kernel learns only at the end that it has too few loops. A budget for the pieces in loops
    of three or more tells it early: each such loop has at least a third of its pieces past two.
    """
    assert routed.loops is not None
    singles = [o for o in routed.options if o.link[0] == o.link[1]]
    closing = {layout.placements[o.placements[0]][0] for o in singles}
    pieces = sum(most for _, most in layout.ranges)
    budget = 3 * (pieces - 2 * routed.loops + sum(layout.ranges[piece][1] for piece in closing))
    if budget >= pieces:
        return routed
    by_link = defaultdict(list)
    for index, option in enumerate(routed.options):
        by_link[option.link].append((index, set(_cells(layout, option))))
    pairs = {
        routed.placements((one, other)): (one, other)
        for (start, after), group in by_link.items()
        if start < after
        for one, cells in group
        for other, others in by_link.get((after, start), ())
        if cells.isdisjoint(others)
    }
    closed = [
        o._replace(link=(_cells(layout, o)[0],) * 2)
        for o in routed.merged([*pairs.values()]).options
    ]
    spent = routed.add_item(0, max(0, budget))
    loose = [
        o._replace(uses={**o.uses, spent: 1}) for o in routed.options if o.link[0] != o.link[1]
    ]
    return routed.with_options([*{o.placements: o for o in singles}.values(), *closed, *loose])
