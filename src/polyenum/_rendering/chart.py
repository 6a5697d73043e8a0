"""A board or a tiling as every format sees it, and marks that tell touching pieces apart."""

from __future__ import annotations

import heapq
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from polyenum._board import Board
from polyenum._caching import cached_property
from polyenum._geometry.outline import joins_by_sides
from polyenum._lattices import Cell, CellType, Lattice, Site
from polyenum._rendering.names import CROWDED, LETTERS, SHORT, Alphabet, Look
from polyenum._rendering.painters import painter_of
from polyenum._rendering.palette import DISTINCT, PAPER, PIECES, corona_color, paled, piece_color
from polyenum._rendering.patch import Patch
from polyenum._shape import Polyform, Polyomino
from polyenum._tiling.coronas import Coronas
from polyenum._tiling.tiling import Tiling

_PLAIN_COLORS = len(DISTINCT) - 1  # its grey is too like an empty cell


@dataclass(frozen=True)
class Chart:
    """Pieces on a board. Short of a tiling, the cells still to be covered are one more piece."""

    board: Board
    pieces: Sequence[Sequence[Site]]
    looks: Sequence[Look]  # of the true pieces, which come first
    tiling: Tiling | None = None
    alphabet: Alphabet = field(default_factory=Alphabet)

    @classmethod
    def of(
        cls, thing: Board | Tiling, alphabet: Alphabet | None = None, unfinished: bool = False
    ) -> Chart:
        if isinstance(thing, Board):
            board, tiling = thing, None
            pieces = [list(sites) for _, sites in board._placed]
            looks = [Look(letter) for letter, _ in board._placed]
        else:
            board, tiling = thing.board, thing
            pieces = [
                [board._wrap(board._lattice.site_of(cell)) for cell in placement.cells]
                for placement in thing.placements
            ]
            looks = [Look.of(placement.piece) for placement in thing.placements]
        if tiling is None or unfinished:
            settled = board._optional.union(*pieces)
            rest = [site for site in board._sites if site not in settled]
            pieces += [rest] * bool(rest)
        alphabet = alphabet or Alphabet(look.name for look in looks if look.name)
        return cls(board, pieces, looks, tiling, alphabet)

    @property
    def lattice(self) -> Lattice:
        return self.board._lattice

    @property
    def tours(self) -> Sequence[Sequence[Cell]]:
        return () if self.tiling is None else self.tiling.tours

    @cached_property
    def owner(self) -> dict[Site, int]:
        return {site: i for i, sites in enumerate(self.pieces) for site in sites}

    @cached_property
    def empty(self) -> list[Site]:
        return [site for site in self.board._sites if site not in self.owner]

    def colors(self) -> list[str]:
        """A colour for each piece. Where pieces cross or are cut up, fewer of them repeat."""
        if isinstance(self.tiling, Coronas):
            return list(map(corona_color, self.tiling.numbers))
        flat = self.lattice.cell_type is CellType.TILE
        whole = flat and joins_by_sides(self.lattice) and not self.board.torus
        spread = _PLAIN_COLORS if whole else len(PIECES)
        given = {i: fill for i, look in enumerate(self.looks) if (fill := look.fill)}
        if (self.looks or self.tiling is not None) and len(self.pieces) > len(self.looks):
            given[len(self.looks)] = PAPER  # to be filled in
        # The rest share the colours that are left. Marks below 0 are none of those.
        marks = _marks(self._touching, spread, dict.fromkeys(given, -1))
        taken = set(given.values())
        left = (color for color in map(piece_color, itertools.count()) if color not in taken)
        palette = list(itertools.islice(left, max(marks, default=0) + 1))
        if not isinstance(self.tiling, Patch):
            return [given.get(i) or palette[mark] for i, mark in enumerate(marks)]
        # The period comes first, and so takes the strongest colours.
        strongest = dict(zip(dict.fromkeys(m for m in marks if m >= 0), palette, strict=False))
        colors = [given.get(i) or strongest[mark] for i, mark in enumerate(marks)]
        period = self.tiling.period
        return [*colors[:period], *map(paled, colors[period:])]

    def letters(self, rest: str | None = "#") -> dict[Site, str]:
        """The character of each cell of the board, with `rest` for those still to be covered."""
        letters = [*self.piece_letters, rest]
        own = {site: letter for site, i in self.owner.items() if (letter := letters[i])}
        return dict.fromkeys(self.empty, "?") | own

    @cached_property
    def named_letters(self) -> dict[int, str]:
        """The letters of the named pieces. Copies may add to the alphabet."""
        names = {i: look.name for i, look in enumerate(self.looks) if look.name}
        if self.tiling is None:  # they are the letters of the board's text
            return names
        letters: dict[int, str] = {}
        used: set[str] = set()
        for i, name in names.items():
            near = {letters[other] for other in self._touching[i] if other in letters}
            letters[i] = self.alphabet.for_copy(
                name, used, near, painter_of(self.lattice).hides_cells
            )
            used.add(letters[i])
        return letters

    @cached_property
    def piece_letters(self) -> list[str]:
        if self.tiling is None:
            return list(self.named_letters.values())
        if isinstance(self.tiling, Patch) and not self.named_letters:
            period = self.tiling.period
            return _cased_letters(self._touching, [i < period for i in range(len(self.pieces))])
        if isinstance(self.tiling, Coronas) and not self.named_letters:
            return _cased_letters(self._touching, [n % 2 == 0 for n in self.tiling.numbers])
        given = {i: LETTERS.index(letter) for i, letter in self.named_letters.items()}
        taken = set(self.alphabet.taken)
        for i, (piece, _) in enumerate(self.tiling.placements):
            name = None if i in given else _name(piece.shape)
            # A second copy takes the small letter; later ones take whatever is free.
            for letter in (name, name.lower()) if name else ():
                if letter in LETTERS and letter not in taken:
                    taken.add(letter)
                    given[i] = LETTERS.index(letter)
                    break
        count = len(self.looks)
        given |= dict.fromkeys(range(count, len(self.pieces)), -1)
        kept = map(LETTERS.index, self.alphabet.taken)
        marks = _marks(self._touching, len(LETTERS), given, kept)[:count]
        if max(marks, default=0) >= len(LETTERS):
            raise ValueError(CROWDED)
        return [LETTERS[mark] for mark in marks]

    def inscription(self, name: str) -> str:
        """What a flat piece bears in graphics, where outlines part its copies."""
        return name if len(name) <= SHORT else self.alphabet.letters[name][0]

    @cached_property
    def _touching(self) -> list[set[int]]:
        """For each piece, the others that it is joined to, lies beside or crosses."""
        touching: list[set[int]] = [set() for _ in self.pieces]
        beside = self.lattice.across_sides if self.lattice.steps else self.lattice.crossings
        if len(touching) > 1:
            for site, i in self.owner.items():
                x, y, z, cls = site
                crossing = (
                    self.board._wrap((x + dx, y + dy, z + dz, other))
                    for dx, dy, dz, other in beside[cls]
                )
                for other in itertools.chain(self.board._around(site), crossing):
                    if self.owner.get(other, i) != i:
                        touching[i].add(self.owner[other])
        return touching


def _cased_letters(touching: Sequence[set[int]], capital: Sequence[bool]) -> list[str]:
    """Capitals for some of the pieces, and small letters for the rest."""
    letters: dict[int, str] = {}
    for wanted, case in ((True, str.isupper), (False, str.islower)):
        alphabet = list(filter(case, LETTERS))
        own = {i: n for n, i in enumerate(i for i, each in enumerate(capital) if each == wanted)}
        among = [{own[other] for other in touching[i] if other in own} for i in own]
        marks = _marks(among, len(alphabet), {})
        if max(marks, default=0) >= len(alphabet):
            raise ValueError(CROWDED)
        letters |= {i: alphabet[mark] for i, mark in zip(own, marks, strict=True)}
    return [letters[i] for i in range(len(capital))]


def _name(shape: Polyform) -> str | None:
    """The customary letter of a polyomino, or of a polycube that is one laid flat."""
    if len(shape) > 5:
        return None
    if shape._lattice.picture == "solids":
        axes = [axis for axis in zip(*shape.cells, strict=True) if any(axis)]
        if len(axes) == 3:
            return None
        zeros = (0,) * len(shape)
        return Polyomino(zip(*[*axes, zeros, zeros][:2], strict=True)).name
    return shape.name if isinstance(shape, Polyomino) else None


def _marks(
    touching: Sequence[set[int]], spread: int, given: dict[int, int], kept: Iterable[int] = ()
) -> list[int]:
    """Colour a graph with the least used of `spread` marks, and more only when those run out.

    Marks that are `kept` for others are the last to be chosen.
    """
    marks = dict(given)
    uses = Counter(given.values()) + Counter(dict.fromkeys(kept, len(touching)))
    # With a mark for each, the order of the pieces reads best.
    order = range(len(touching)) if len(touching) <= spread else _smallest_last(touching)
    for i in order:
        if i not in marks:
            near = {marks[other] for other in touching[i] if other in marks}
            free = [mark for mark in range(spread) if mark not in near]
            spare = (mark for mark in itertools.count(spread) if mark not in near)
            marks[i] = min(free, key=uses.__getitem__) if free else next(spare)
            uses[marks[i]] += 1
    return [marks[i] for i in range(len(touching))]


def _smallest_last(touching: Sequence[set[int]]) -> Iterable[int]:
    """Matula and Beck's order, in which a plane map never needs more than six colours."""
    degrees = {i: len(others) for i, others in enumerate(touching)}
    heap = sorted((degree, i) for i, degree in degrees.items())
    removed = []
    while heap:
        _, i = heapq.heappop(heap)
        if degrees.pop(i, None) is not None:
            removed.append(i)
            for other in touching[i]:
                if other in degrees:
                    degrees[other] -= 1
                    heapq.heappush(heap, (degrees[other], other))
    return reversed(removed)
