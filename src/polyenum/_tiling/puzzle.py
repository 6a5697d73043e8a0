"""A board, pieces and rules, and the questions that one can ask of them."""

from __future__ import annotations

import itertools
import os
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing, suppress
from typing import Any

from polyenum import _upward
from polyenum._board import Board
from polyenum._caching import cached_property
from polyenum._checks.advice import Message, Option
from polyenum._checks.arguments import one_of, spelled, truth, whole_number
from polyenum._checks.pickles import PICKLE_VERSION, check_version
from polyenum._lattices import Cell
from polyenum._lattices.regions import MOST_BOARD_CELLS
from polyenum._lattices.symmetry import AnyKind, Kind
from polyenum._running import Checkpoint, Runner, Task, run_stoppably
from polyenum._shape import Pictured, Polyform
from polyenum._tiling import explain
from polyenum._tiling.best import Optimizer
from polyenum._tiling.exact.cover import Cover
from polyenum._tiling.explain import Objection
from polyenum._tiling.layout import MOST_WORK, Layout, Sites, check_work, pooled, pools
from polyenum._tiling.piece import Copies, Piece, handed_out, read_copies, resolved
from polyenum._tiling.problem import Problem
from polyenum._tiling.rules.base import Rule
from polyenum._tiling.rules.clue import named_by_clues
from polyenum._tiling.tiling import Placement, Tiling


class Puzzle(Pictured):
    """Pieces to be placed on a board without overlap, covering every cell that is not optional.

    Puzzles are equal if they have the same board, rules and placed pieces, and as many of each
    piece. As for pieces, `name` and `color` make no difference.

    Args:
        board: A board, or a shape to use as one.
        pieces: Shapes or pieces. Equal pieces are interchangeable. The keys of a mapping name them.
        kind: The kind of those that state none. By default each moves as a real piece can: a flat
            one may be flipped, and a solid is never mirrored.
        copies: The copies of those that state none, as for `Piece`.
        rules: Further conditions, such as `Apart` or `Tour`.
        placed: The cells of each piece that already lies on the board, beside any that the board's
            text marks with letters.

    Examples:
        >>> from polyenum import Board, Puzzle, generate
        >>> puzzle = Puzzle(Board.rectangle(width=20, height=3), generate(5))
        >>> puzzle.count(), puzzle.count(distinct=True)
        (8, 2)
    """

    __module__ = "polyenum"

    def __init__(
        self,
        board: Board | Polyform,
        pieces: Iterable[Polyform | Piece] | Mapping[Any, Polyform | Piece],
        kind: str | None = None,
        copies: Copies = 1,
        *,
        rules: Iterable[Rule] = (),
        placed: Iterable[Iterable[Cell] | Placement] = (),
    ) -> None:
        if isinstance(board, Polyform):
            if len(board) > MOST_BOARD_CELLS:
                raise ValueError(f"a board has at most {MOST_BOARD_CELLS:,} cells")
            board = Board._of(board._lattice, board._sites())
        if not isinstance(board, Board):
            raise TypeError(
                f"board must be a Board, not {type(board).__name__}; Board.parse reads one from"
                " text, as in Board.parse(Path(name).read_text())"
            )
        kind = None if kind is None else board._lattice.kind(kind)
        if not (given := resolved(pieces, kind, read_copies(copies))):
            raise ValueError("the puzzle has no pieces; a generator gives its shapes only once")
        rules = (rules,) if isinstance(rules, Rule) else tuple(rules)
        for rule in rules:
            if not isinstance(rule, Rule):
                raise TypeError(f"a rule is one such as Apart() or Tour(), not {rule!r}")
        rules = tuple(rule._resolved(kind)._within(board, given) for rule in rules)
        self._lay_out(board, given, rules, placed)

    def _lay_out(
        self, board: Board, pieces: tuple[Piece, ...], rules: tuple[Rule, ...], placed: Any
    ) -> None:
        check_work(len(board) * max((len(piece.shape) for piece in pieces), default=0))
        self._given, self._rules = pieces, rules
        self._layout = layout = Layout(
            board, pooled(pieces, board._lattice), _read_placed(board, placed)
        )
        self._problem = Problem(layout, self._rules)
        if layout.work > MOST_WORK and not self._problem.suits_beam:
            check_work(layout.work)
        for cells, fitting in layout.fitting_placed.items():
            if not fitting:
                raise ValueError(
                    f"none of the pieces can lie on the placed cells {[*self._cells(cells)]};"
                    " a placed piece must be among the puzzle's"
                )
        for rule in rules:
            rule._constrain(layout, Cover())  # one that cannot apply says so now
        self._written: dict[tuple[int, ...], tuple[Cell, ...]] = {}  # cells that tilings have used

    @staticmethod
    def load(path: str | os.PathLike[str], *, problem: int | None = None) -> Puzzle:
        """Read a puzzle that `save` wrote as JSON, or a problem of a BurrTools file.

        Args:
            path: The file.
            problem: The number of the problem, from 1, if the file holds several.

        Examples:
            >>> import polyenum as pe
            >>> puzzle = pe.Puzzle(pe.Board.box(width=3, height=3, depth=3), pe.SOMA)
            >>> _ = pe.save(puzzle, "soma.json")
            >>> pe.Puzzle.load("soma.json") == puzzle
            True
        """
        puzzle: Puzzle = _upward.puzzle_files().load_puzzle(path, problem)
        return puzzle

    @property
    def board(self) -> Board:
        """The board.

        Examples:
            >>> from polyenum import Board, Puzzle, generate
            >>> len(Puzzle(Board.parse("##/##"), generate(2)).board)
            4
        """
        return self._layout.board

    @property
    def pieces(self) -> tuple[Piece, ...]:
        """The pieces in the order given, each with its kind, its copies and any name.

        Examples:
            >>> from polyenum import SOMA, Board, Puzzle
            >>> piece = Puzzle(Board.box(width=3, height=3, depth=3), SOMA).pieces[0]
            >>> piece.name, str(piece.kind), piece.copies
            ('V', 'one-sided', 1)
        """
        return self._given

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The rules.

        Examples:
            >>> from polyenum import Apart, Board, Puzzle, generate
            >>> Puzzle(Board.parse("???"), generate(2), rules=[Apart()]).rules
            (Apart(pieces=None),)
        """
        return self._rules

    @property
    def placed(self) -> tuple[tuple[Cell, ...], ...]:
        """The sorted cells of each piece given as `placed`. The board holds its own letters.

        Examples:
            >>> from polyenum import Board, Puzzle, generate
            >>> Puzzle(Board.parse("???"), generate(2), placed=[[(1, 0), (0, 0)]]).placed
            (((0, 0), (1, 0)),)
        """
        lying, cell_of = self._layout.lying[len(self.board._placed) :], self.board._lattice.cell_of
        return tuple(tuple(sorted(map(cell_of, sites))) for sites in lying)

    def count(
        self,
        distinct: bool | str = False,
        *,
        limit: int | None = None,
        timeout: float | None = None,
        workers: int | None = None,
        progress: bool | None = None,
        executor: Executor | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        max_memory: int | str | None = None,
    ) -> int:
        """The number of tilings.

        Args:
            distinct: Count two as one if a symmetry of the board maps one to the other. A kind
                allows only its own moves, so `"one-sided"` keeps mirror images apart.
            limit: Stop at so many. A solution is unique if `count(distinct=True, limit=2)` is 1.
            timeout: The seconds after which to raise `TimeoutError`.
            workers: The number of threads; by default, one for each CPU that the process may use.
            progress: Whether to show a bar; by default, for long work on a terminal or notebook.
            executor: Runs the tasks in place of polyenum's own threads. It is left open.
            checkpoint: A file that records finished work. The same call resumes from it.
            max_memory: The most memory, in bytes or as in `"2GB"`, for the placements and all
                running tasks, or for each task on an executor; by default, most of what is free.

        Examples:
            >>> from polyenum import Board, Puzzle, generate
            >>> dominoes = Puzzle(Board.rectangle(width=12, height=12), generate(2), copies=None)
            >>> dominoes.count(), dominoes.count(limit=2)
            (53060477521960000, 2)
        """
        kind = self._distinct(distinct)
        runner = Runner(workers, progress, executor, max_memory, timeout=timeout)
        if limit is not None:
            limit = whole_number("limit", limit, 1)
            if executor is not None or checkpoint is not None:
                raise ValueError(
                    Message(
                        "a count with ",
                        Option("limit"),
                        " runs on this machine's threads and keeps no checkpoint",
                    )
                )
        if checkpoint is not None:
            runner.checkpoint = self._checkpoint(checkpoint, kind)
        return self._problem.count(kind, limit, runner)

    def solutions(
        self,
        distinct: bool | str = False,
        *,
        workers: int | None = None,
        progress: bool | None = None,
    ) -> Generator[Tiling, None, None]:
        """Yield the tilings that `count` counts, lazily, in one order whatever the workers.

        Examples:
            >>> from polyenum import Board, Puzzle, generate
            >>> puzzle = Puzzle(Board.rectangle(width=4, height=4), generate(2), copies=None)
            >>> sum(1 for _ in puzzle.solutions(distinct=True))
            9
        """
        found = self._problem.solutions(self._distinct(distinct), Runner(workers, progress))

        def tilings() -> Generator[Tiling, None, None]:
            with closing(found):
                yield from (self._tiling(self._problem, each) for each in found)

        return tilings()

    def solve(
        self,
        seed: int | None = None,
        *,
        maximize: str | None = None,
        minimize: str | None = None,
        timeout: float | None = None,
        workers: int | None = None,
        progress: bool | None = None,
    ) -> Tiling | None:
        """One tiling, or None if there is none.

        Args:
            seed: Each gives its own tiling, the same every time.
            maximize: `"cells"` for a tiling that is proved to cover the most. If the board has no
                optional cell, any may stay empty; and if every piece has an exact number of
                copies, any may be left out.
            minimize: `"pieces"` for a tiling that is proved to have the fewest. Pieces may be left
                out as for `maximize`. With both, the cells come first.
            timeout: The seconds after which to raise `TimeoutError`. With `maximize` or `minimize`,
                the error's `tiling` is the best that was found, or None.
            workers: As for `count`.
            progress: As for `count`.

        Examples:
            >>> from polyenum import PENTOMINOES, Board, Puzzle, generate
            >>> tiling = Puzzle(Board.rectangle(width=10, height=6), PENTOMINOES).solve(seed=1)
            >>> len(tiling.placements)
            12
            >>> crosses = Puzzle(Board.rectangle(width=9, height=9), PENTOMINOES["X"], copies=None)
            >>> len(crosses.solve(maximize="cells").placements)
            10
            >>> bars = Puzzle(Board.parse("#####"), [*generate(1), *generate(2)], copies=None)
            >>> len(bars.solve(minimize="pieces").placements)
            3
        """
        seed = None if seed is None else whole_number("seed", seed, 0)
        runner, problem = Runner(workers, progress, timeout=timeout), self._problem
        if maximize is None and minimize is None:
            if problem.suits_beam:
                laid = problem.solve_large(seed, runner)
                return None if laid is None else Tiling(self.board, self._laid(laid))
            found = problem.solve(seed, runner)
            return None if found is None else self._tiling(problem, found)
        for name, value, word in ("maximize", maximize, "cells"), ("minimize", minimize, "pieces"):
            if value is not None:
                one_of(name, value, [word])
        own, loose = self._layout, ("cells", "pieces") if maximize else ("pieces",)
        problem = Problem(Layout(own.board, own.pieces, own.lying, loose), self._rules)
        optimizer = Optimizer(problem, seed, runner)

        def best() -> Tiling | None:
            return None if optimizer.best is None else self._tiling(problem, optimizer.best)

        try:
            if maximize:
                optimizer.fullest(climbs=timeout is not None)
            if minimize and (optimizer.best or not maximize):
                optimizer.fewest()
        except (TimeoutError, KeyboardInterrupt) as error:  # the command's timeout is the second
            vars(error)["tiling"] = best()
            raise
        return best()

    def explain(self) -> str:
        """A sentence that says why the puzzle cannot be solved, where quick checks can tell.

        Examples:
            >>> from polyenum import Board, Puzzle, generate
            >>> Puzzle(Board.rectangle(width=8, height=8), generate(5)).explain()
            'The areas differ: the pieces have 60 cells, and the board has 64 cells to cover.'
        """
        solvable = self._problem.is_solvable()
        if solvable:
            return "The puzzle has a solution."
        if solvable is None:
            return "No quick check rules the puzzle out; only a longer search can tell."
        sentence, is_whole = self._problem.objection or Objection("")
        free = None if is_whole or self._rules else explain.with_flips(self._layout)
        if free is not None and Problem(free, ()).is_solvable():
            cause = f"It has no solution because {explain.forbidden_moves(self._layout)}"
            return f"{sentence} {cause}: free pieces solve it.".strip()
        return sentence or "There is no tiling: a full search found none."

    def __repr__(self) -> str:
        layout = self._layout
        return f"<Puzzle of {len(layout.pieces)} different pieces on {len(layout.sites)} cells>"

    def _value(self) -> tuple[object, ...]:
        return self.board, *map(frozenset, (self._layout.pieces, self.rules, self.placed))

    def __eq__(self, other: object) -> bool:
        return self._value() == other._value() if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._value())

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (PICKLE_VERSION, self.board, self.pieces, self.rules, self.placed)

    def _checkpoint(self, path: str | os.PathLike[str], distinct: AnyKind | None) -> Checkpoint:
        def of(problem: Problem) -> Checkpoint:
            job = {"call": "Puzzle.count", "distinct": distinct, "puzzle": problem.digest}
            return Checkpoint(path, job)

        if self.board._lattice.physical_kind != Kind.FREE:
            # In stored files, solids of no stated kind are free. To take one is safe, as a result
            # serves only a task with the very same problem.
            freed = (piece._but(kind=Kind.FREE) for piece in self.pieces)
            free = pooled(freed, self.board._lattice)
            with suppress(ValueError):
                stored = of(Problem(Layout(self.board, free, self._layout.lying), self.rules))
                if os.path.exists(path):
                    stored.load([])
                    return stored
        return of(self._problem)

    def _distinct(self, distinct: bool | str) -> AnyKind | None:
        lattice = self._layout.lattice
        if isinstance(distinct, str) and spelled(distinct) in lattice.kind_names:
            return lattice.kind(distinct)
        name = 'distinct, unless it is a kind such as "one-sided",'
        return Kind.FREE if truth(name, distinct) else None

    @cached_property
    def _named(self) -> dict[int, list[Piece]]:
        """For each pool of equal pieces in which some have a name or a colour, those given."""
        alike = pools(self._given, self.board._lattice)
        return {i: own for i, own in enumerate(alike) if any(p._looks for p in own)}

    def _cells(self, numbers: tuple[int, ...]) -> tuple[Cell, ...]:
        layout = self._layout
        return tuple(sorted(layout.lattice.cell_of(layout.sites[cell]) for cell in numbers))

    def _laid(self, placements: Iterable[tuple[int, tuple[int, ...]]]) -> tuple[Placement, ...]:
        """Pieces that were already placed get their names first, so that they keep them."""
        layout, laid = self._layout, []
        names = {index: handed_out(own) for index, own in self._named.items()}
        for piece, cells in sorted(
            placements, key=lambda each: (each[1] not in layout.placed, each)
        ):
            if cells not in self._written:
                self._written[cells] = self._cells(cells)
            own = layout.pieces[piece]
            laid.append(
                Placement(next(names[piece], own) if piece in names else own, self._written[cells])
            )
        return named_by_clues(sorted(laid, key=lambda placement: placement.cells), self._rules)

    def _tiling(self, problem: Problem, numbers: Sequence[int]) -> Tiling:
        placements = self._laid(map(problem.layout.placements.__getitem__, numbers))
        tours = run_stoppably(Task(problem.tours, (numbers,))) if problem.check else None
        return Tiling(
            self._layout.board,
            placements,
            tours or (),
            cell_colors=problem.layout.cell_colors(numbers),
        )

    def _clues(self) -> Tiling:
        """The pieces that are already placed."""
        placed = ((pieces[0], cells) for cells, pieces in self._layout.fitting_placed.items())
        return Tiling(self._layout.board, self._laid(placed))


def has_tiling(puzzle: Puzzle, runner: Runner) -> bool:
    """For a job that tries many puzzles within one time limit."""
    return puzzle._problem.solve(None, runner) is not None


def _read_placed(board: Board, placed: Iterable[Iterable[Cell] | Placement]) -> list[Sites]:
    lattice, lying = board._lattice, [sites for _, sites in board._placed]
    taken = set(itertools.chain(*lying))
    for cells in placed:
        cells = cells.cells if isinstance(cells, Placement) else cells
        if isinstance(cells, str | Polyform) or not isinstance(cells, Iterable):
            raise TypeError(
                f"a placed piece is given by its cells on the board, not as {type(cells).__name__}"
            )
        lying.append(tuple(board._wrap(lattice.site_of(cell)) for cell in cells))
        for site in lying[-1]:
            if site in taken or site not in board._members:
                fault = "is covered twice" if site in taken else "is not on the board"
                raise ValueError(f"the placed cell {lattice.cell_of(site)} {fault}")
            taken.add(site)
    return lying


def restore(
    version: int, board: Board, pieces: list[Piece], rules: Any, placed: Any = ()
) -> Puzzle:
    """Stored pickles call this function by name, so it must stay here."""
    check_version(version)
    puzzle = object.__new__(Puzzle)  # a stored one may have no pieces
    puzzle._lay_out(board, tuple(pieces), tuple(rules), placed)
    return puzzle
