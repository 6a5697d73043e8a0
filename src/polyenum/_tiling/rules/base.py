"""What a puzzle asks of a rule."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from polyenum._board import Board
from polyenum._checks.pickles import PICKLE_VERSION, check_version
from polyenum._lattices import Cell
from polyenum._running import Control
from polyenum._tiling.exact.cover import Cover
from polyenum._tiling.layout import Layout
from polyenum._tiling.piece import Piece

# Routes to draw over a tiling: cells, or for sticks vertices. A closed one ends as it starts.
Tours = tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True, eq=False)
class Rule:
    """A condition on tilings. The library's rules derive from this; its methods are private."""

    # Each rule is a frozen dataclass whose fields are its arguments. They alone are compared,
    # pickled and written as JSON.

    # Whether `_tours` may turn down a tiling that `_constrain` lets through.
    _filters = False

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = (getattr(self, field.name) for field in fields(self))
        return restore, (PICKLE_VERSION, type(self), *arguments)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Pickles without a version hold a rule's fields, and name the module of its class."""
        type(self).__init__(self, **state)

    def _resolved(self, kind: str | None) -> Rule:
        """The rule as a puzzle of this kind holds it."""
        return self

    def _within(self, board: Board, pieces: Sequence[Piece]) -> Rule:
        """The rule with the cells and names in it looked up."""
        return self

    def _constrain(self, layout: Layout, cover: Cover) -> Cover:
        """The problem with this rule's items added. Raises ValueError if the rule cannot apply.

        Each option keeps standing for one placement.
        """
        return cover

    def _guide(self, layout: Layout, cover: Cover, rules: Sequence[Rule]) -> Cover:
        """A problem that prunes better, once every rule has constrained it.

        It must have the same tilings after `_tours`, each once, and one option for each placement.
        """
        return cover

    def _guide_finding(self, layout: Layout, cover: Cover) -> Cover:
        """A problem in which to look for one solution. It may hold a tiling many times."""
        return cover

    def _tours(self, layout: Layout, placements: Sequence[int], control: Control) -> Tours | None:
        """None if the tiling breaks the rule; else the routes that show that it keeps it.

        A tiling and its image under a symmetry of the board must fare alike.
        """
        return ()

    def _keeps(self, layout: Layout, images: Sequence[int], rules: Sequence[Rule]) -> bool:
        """Whether this rule becomes one of the rules when each piece turns into its image."""
        return True

    def _marks(self, layout: Layout) -> dict[int, str]:
        """Marks on cells, by their numbers, that any symmetry of the board must keep."""
        return {}

    def _objection(self, layout: Layout, rules: Sequence[Rule]) -> str | None:
        """A sentence that says why no tiling can keep the rules, if a quick check finds one."""
        return None


def restore(version: int, rule: type[Rule], *arguments: Any) -> Rule:
    """Stored pickles call this function by name, so it must stay here."""
    check_version(version)
    return rule(*arguments)
