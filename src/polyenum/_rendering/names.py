"""The letters and colours that named pieces keep from picture to picture."""

from __future__ import annotations

import re
import string
import zlib
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from polyenum._checks.colors import hex_color
from polyenum._rendering.lettering import wording
from polyenum._rendering.palette import piece_color
from polyenum._tiling.piece import Piece

# Without `o`, which is the end point of a stick.
LETTERS = string.ascii_uppercase + string.ascii_lowercase.replace("o", "") + string.digits
CROWDED = "too many pieces touch for letters to tell them apart"
SHORT = 3  # characters in a name that fits a drawn cell

# The pentominoes, the Soma pieces and the tetrominoes come first, for the clearest colours.
_BY_COLOR = "FILNPTUVWXYZABJOSCDEGHKMQR"


class Look(NamedTuple):
    """What the user said of a piece's picture."""

    name: str | None = None
    color: str | None = None

    @classmethod
    def of(cls, piece: Piece) -> Look:
        return cls(wording(piece.name).replace("\n", " ").strip() or None, piece.color)

    @property
    def fill(self) -> str | None:
        if self.color is not None:
            return hex_color(self.color)
        return None if self.name is None else _color_of(self.name)


class Alphabet:
    """The letters of the names on one sheet. They follow from the set of names, not from places."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        ordered = sorted(set(names), key=in_reading_order)
        self.letters = {name: [name] for name in ordered if len(name) == 1 and name in LETTERS}
        self.taken = set(self.letters)
        wishes = {
            name: [c.upper() for c in name if c.isascii() and c.isalnum()]
            for name in ordered
            if name not in self.letters
        }
        initials = Counter(own[0] for own in wishes.values() if own)
        # Those with an initial to themselves choose first.
        for i, name in enumerate(sorted(wishes, key=lambda n: initials["".join(wishes[n][:1])])):
            own = wishes[name]
            if own and initials[own[0]] > 1 and own[-1].isdigit():
                own = [own[-1], *own]
            self.letters[name] = []
            self._claim(name, self._free([*own, *LETTERS]) or LETTERS[i % len(LETTERS)])

    def for_copy(self, name: str, used: Collection[str], near: Collection[str], solid: bool) -> str:
        """The letter of one more copy of a piece, given those in its tiling and those beside it.

        The second copy takes the other case. In a solid, only a letter ties a copy's layers
        together, so letters repeat there only when all are taken.
        """
        own = [letter for letter in self.letters[name] if letter not in near]
        choices = (
            *(letter for letter in own if letter not in used),
            self._free(self.letters[name][0].swapcase()),
            *(() if solid else own),
            self._free(LETTERS),
            *own,
            next((letter for letter in LETTERS if letter not in near), None),
        )
        for letter in filter(None, choices):
            return self._claim(name, letter)
        raise ValueError(CROWDED)

    def explained(self, name: str) -> str:
        """The name, after its letters unless they speak for themselves."""
        letters = self.letters[name]
        return name if set(letters) <= {name, name.swapcase()} else f"{', '.join(letters)}: {name}"

    def _free(self, letters: Iterable[str]) -> str | None:
        return next((c for c in letters if c in LETTERS and c not in self.taken), None)

    def _claim(self, name: str, letter: str) -> str:
        self.taken.add(letter)
        if letter not in self.letters[name]:
            self.letters[name].append(letter)
        return letter


def in_reading_order(name: str) -> tuple[str, int, str]:
    """Sorts `P2` before `P10`."""
    stem = name.rstrip(string.digits)
    return stem, int(name[len(stem) :] or 0), name


def _color_of(name: str) -> str:
    if re.fullmatch("[A-Za-z]", name):
        return piece_color(_BY_COLOR.index(name.upper()))
    # A numbered series takes colours in a row, which lie far apart.
    stem, number, _ = in_reading_order(name)
    return piece_color((zlib.crc32(stem.encode()) + number) % 997)
