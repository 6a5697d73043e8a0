"""The rule that keeps pieces from touching."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

from polyenum._lattices import Lattice, Site
from polyenum._shape import Polyform
from polyenum._tiling.exact.cover import Cover
from polyenum._tiling.exact.limits import paced
from polyenum._tiling.layout import Layout
from polyenum._tiling.piece import Piece, resolved
from polyenum._tiling.rules.base import Rule


@dataclass(frozen=True, init=False)
class Apart(Rule):
    """No two of these pieces touch, nor two copies of one. The default is all pieces.

    Pieces touch where their cells would be joined in one shape: for polyominoes, along an edge.

    Examples:
        >>> import polyenum as pe
        >>> board = pe.Board.rectangle(width=5, height=1, optional=True)
        >>> dominoes = [pe.Piece(pe.Polyomino.parse("##"), copies=2)]
        >>> pe.Puzzle(board, dominoes).count(), pe.Puzzle(board, dominoes, rules=[Apart()]).count()
        (3, 1)
    """

    __module__ = "polyenum"

    pieces: tuple[Piece | Polyform, ...] | None

    def __init__(self, pieces: Iterable[Piece | Polyform] | Piece | Polyform | None = None) -> None:
        if isinstance(pieces, Piece | Polyform):
            pieces = [pieces]
        if not (pieces is None or isinstance(pieces, Iterable)):
            raise TypeError(f"pieces must be shapes or Pieces, not {type(pieces).__name__}")
        listed = None if pieces is None else tuple(pieces)
        for piece in listed or ():
            if not isinstance(piece, Piece | Polyform):
                raise TypeError(f"pieces must be shapes or Pieces, not {type(piece).__name__}")
        object.__setattr__(self, "pieces", listed)

    def _resolved(self, kind: str | None) -> Apart:
        if self.pieces is None:
            return self
        return Apart(resolved(p, kind)[0] if isinstance(p, Piece) else p for p in self.pieces)

    def _chosen(self, layout: Layout) -> set[int]:
        if self.pieces is None:
            return set(range(len(layout.pieces)))
        return {index for piece in self.pieces for index in layout.matching(piece)}

    def _constrain(self, layout: Layout, cover: Cover) -> Cover:
        # Each border between two cells is an item, which only one of its sides may claim.
        chosen = self._chosen(layout)
        around = [
            [layout.number[s] for s in layout.board._around(site)] for site in paced(layout.sites)
        ]
        result = cover.with_options(())
        borders: dict[tuple[int, int], int] = defaultdict(lambda: result.add_item(0, 1))
        for option in paced(cover.options):
            piece, cells = layout.placements[option.placements[0]]
            if piece in chosen:
                claims = {
                    borders[min(cell, other), max(cell, other)]: 1
                    for cell in cells
                    for other in around[cell]
                    if other not in cells
                }
                result.options.append(option._replace(uses={**option.uses, **claims}))
            else:
                result.options.append(option)
        return result

    def _on_cliques(self, layout: Layout, cover: Cover) -> Cover:
        """The problem with all pieces apart, in which cliques are swept in place of cells.

        A *clique* is a set of cells that all touch, such as two squares or three hexagons, so only
        one piece can meet it. Those that reach off the board count too, so that a piece takes up
        as many at the rim as anywhere.
        """
        board, classes = layout.board, range(layout.lattice.classes)
        shapes = [_cliques(layout.lattice, (0, 0, 0, cls)) for cls in classes]
        numbers: dict[frozenset[Site], int] = {}
        items = []  # that stand for each of the problem's
        for x, y, z, cls in paced(layout.sites):
            cliques = (
                frozenset(board._wrap((x + a, y + b, z + c, k)) for a, b, c, k in shape)
                for shape in shapes[cls]
            )
            items.append([numbers.setdefault(clique, len(numbers)) for clique in cliques])
        items += [[] for _ in cover.bounds[cover.swept :]]
        bounds = [(0, 1)] * len(numbers)
        for item, (least, most) in enumerate(cover.bounds):
            if least or item >= cover.swept:  # cliques keep pieces from sharing a cell
                items[item].append(len(bounds))
                bounds.append((least, most))
        options = [
            option._replace(uses={new: n for old, n in option.uses.items() for new in items[old]})
            for option in paced(cover.options)
        ]
        return replace(cover, bounds=bounds, options=options, swept=len(numbers))

    def _keeps(self, layout: Layout, images: Sequence[int], rules: Sequence[Rule]) -> bool:
        moved = {images[piece] for piece in self._chosen(layout)}
        return any(isinstance(rule, Apart) and rule._chosen(layout) == moved for rule in rules)


def _cliques(lattice: Lattice, site: Site) -> list[list[Site]]:
    """Cliques that hold a site, and between them all its neighbours. None can be made larger."""
    around = {other: set(lattice.around(other)) for other in lattice.around(site)}
    found = set()
    for pair in combinations_with_replacement(around, 2):
        clique: set[Site] = set()
        for other in (*pair, *around):
            if clique <= around[other]:
                clique.add(other)
        found.add(frozenset({site, *clique}))
    return sorted(map(sorted, found)) or [[site]]
