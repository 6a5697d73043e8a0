"""The puzzle that the arguments of `tile` set."""

from __future__ import annotations

import os
import re
from argparse import Namespace
from collections.abc import Iterable
from typing import Any

import polyenum as pe
from polyenum._checks.advice import Message, Option
from polyenum._cli import reading
from polyenum._files.options import CUBE
from polyenum._files.puzzles import load_puzzle
from polyenum._lattices import SQUARE, CellType, FamilyLike, Lattice, lattice_of
from polyenum._lattices.symmetry import identity
from polyenum._text.characters import is_grid
from polyenum._tiling.piece import resolved
from polyenum._validation import other_name

_SIZE = re.compile(r"[0-9]+(x[0-9]+){1,2}")
_HEXAGON = re.compile(r"hexagon-([0-9]+)")
_TAKE_POLYOMINOES = (
    "solids",
    "checkers",
)  # the pictures of other boards that take them as they are


def read_board(arguments: Namespace) -> tuple[pe.Board, pe.Puzzle | None, list[str]]:
    """With the whole puzzle if its file holds one, and the words that give pieces."""
    first, *words = reading.expanded([arguments.board, *(arguments.pieces or ())])
    name, whole = first.lower(), None
    if name.endswith(".xmpuzzle") or (not words and (name.endswith(".json") or name == "-")):
        if not words and (arguments.kind is not None or "copies" in arguments):
            raise ValueError("--kind and --copies need PIECES; a puzzle's pieces have their own")
        with reading.opened(first, "a size such as 10x6") as file:
            whole = load_puzzle(file, arguments.problem)
        board = whole.board
        _check_family(board, arguments.family)
    elif arguments.problem is not None:
        raise ValueError("--problem needs an .xmpuzzle file as the BOARD")
    elif not (words or arguments.tray):
        raise ValueError("give PIECES after the board, as in: polyenum tile 10x6 pentominoes")
    else:
        # Polyominoes also serve in a box and among polykings, so they settle no family.
        sets = map(reading.family_of_set, words)
        implied = next((family for family in sets if family not in (None, SQUARE.family)), None)
        board = _board(first, implied if arguments.family is None else arguments.family, arguments)
    if arguments.remove:
        board -= arguments.remove
    return board, whole, words


def read_puzzle(arguments: Namespace) -> pe.Puzzle:
    board, whole, words = read_board(arguments)
    if whole and not words:
        pieces, rules, placed = whole.pieces, whole.rules, whole.placed
    else:
        kind = None if arguments.kind is None else board._lattice.kind(arguments.kind)
        every = (piece for word in words for piece in _pieces(word, board._lattice, arguments))
        pieces, rules, placed = resolved(every, kind, getattr(arguments, "copies", 1)), (), ()
        if not pieces:
            raise ValueError(f"there are no pieces in {' '.join(words)}")
    for look, given in {"name": arguments.names, "color": arguments.colors}.items():
        if given is not None:
            pieces = _dressed(pieces, look, given)
    clues = [pe.Clue(cell, _meant(word, pieces, board, arguments)) for cell, word in arguments.clue]
    return pe.Puzzle(board, pieces, rules=[*rules, *clues], placed=[*placed, *arguments.placed])


def _meant(
    word: str, pieces: Iterable[pe.Piece], board: pe.Board, arguments: Namespace
) -> pe.Polyform | str:
    """A clue's piece: a name, unless it is written as a shape and no piece is so called."""
    if not reading.is_shape(word) or any(piece.name == word for piece in pieces):
        return word
    shapes = [*_shapes(word, board._lattice, pe.Kind.FREE, arguments)]
    if len(shapes) != 1:
        raise ValueError(f"a clue has one piece, and {word} holds {len(shapes)}")
    return shapes[0]


def is_from_files(arguments: Namespace) -> bool:
    words = reading.expanded([arguments.board, *(arguments.pieces or ())])
    return any(word == "-" or os.path.exists(word) for word in words)


def describe(puzzle: pe.Puzzle) -> str:
    """What was read, in one line."""
    board, pieces, lattice = puzzle.board, puzzle.pieces, puzzle.board._lattice
    cells = _some(len(board), f"{lattice.family} cell")
    if lattice.has_box and lattice.periods == identity(lattice.dimension):  # sites fill a box
        axes = list(zip(*board._sites, strict=True))[: lattice.dimension]
        cells += " within " + "x".join(str(max(axis) - min(axis) + 1) for axis in axes)
    cells += " on a torus" * bool(board.torus)
    if board._optional:
        cells += f", {len(board._optional):,} of them optional"
    kinds = " or ".join(sorted({piece.kind for piece in pieces}))
    sizes = sorted({len(piece.shape) for piece in pieces})
    each = f"{sizes[0]:,} to " * (len(sizes) > 1) + _some(sizes[-1], "cell")
    flat = _is_solid(lattice) and all(map(_is_flat, pieces))
    what = f"{_some(len(pieces), kinds + ' flat' * flat + ' piece')} of {each}"
    least = sum(len(piece.shape) * piece._range[0] for piece in pieces)
    total = f"{least:,} in all" + " with their copies" * any(p.copies != 1 for p in pieces)
    if any(piece._range[0] != piece._range[1] for piece in pieces):
        total = "in varying numbers"
    more = {"placed piece": len(board._placed) + len(puzzle.placed), "rule": len(puzzle.rules)}
    rest = "".join(f"; {_some(number, noun)}" for noun, number in more.items() if number)
    return f"Read a board of {cells}, and {what}, {total}{rest}."


def _some(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _is_solid(lattice: Lattice) -> bool:
    return lattice.cell_type is CellType.SOLID


def _is_flat(piece: pe.Piece) -> bool:
    return not all(map(any, list(zip(*piece.shape._sites(), strict=True))[:3]))


def _dressed(pieces: tuple[pe.Piece, ...], look: str, given: list[Any]) -> tuple[pe.Piece, ...]:
    """The pieces with names or colours. An empty word leaves its piece as it is."""
    if len(given) != len(pieces):
        raise ValueError(f"--{look}s has {len(given):,} for {_some(len(pieces), 'piece')}")
    return tuple(
        piece._but(**{look: word or getattr(piece, look)})
        for piece, word in zip(pieces, given, strict=True)
    )


def _check_family(board: pe.Board, family: FamilyLike | None) -> None:
    if family is not None and (wanted := lattice_of(family)) is not (own := board._lattice):
        other = other_name(own, wanted)
        raise ValueError(f"the board holds {own.family} cells, not the family {other}")


def _board(word: str, family: FamilyLike | None, arguments: Namespace) -> pe.Board:
    lattice = lattice_of(SQUARE.family if family is None else family)
    if _SIZE.fullmatch(word.lower()):
        width, height, *depth = map(int, word.lower().split("x"))
        if not depth:
            return pe.Board.rectangle(width=width, height=height, family=lattice.public)
        if family is not None and lattice not in (SQUARE, CUBE):
            raise ValueError(
                f"a box holds polycubes or polyominoes, not the family {lattice.family}"
            )
        return pe.Board.box(width=width, height=height, depth=depth[0])
    if (hexagon := _HEXAGON.fullmatch(word.lower())) and not os.path.isfile(word):
        return pe.Board.hexagon(side=int(hexagon[1]), family=family or "polyhex")
    own = {"format": arguments.board_format, "filled": arguments.board_filled}
    given = {name: value for name, value in own.items() if value is not None}
    try:
        return reading.load_board(word, family, **reading.reading_options(arguments) | given)
    except pe.ShapeError as error:  # advice to give --filled would change the pieces too
        parts = (
            Option(f"board_{p.name}", p.value) if isinstance(p, Option) and p.name in own else p
            for p in Message(error.args[0]).parts
        )
        raise pe.ShapeError(Message(*parts)) from None


def _pieces(word: str, lattice: Lattice, arguments: Namespace) -> Iterable[pe.Polyform | pe.Piece]:
    """The pieces of one argument. Only Soma's have letters that their shapes do not give."""
    kind = lattice.physical_kind if arguments.kind is None else lattice.kind(arguments.kind)
    shapes = _shapes(word, lattice, kind, arguments)
    if word.lower() == "soma" and reading.family_of_set(word):
        return [pe.Piece(shape, name=name) for name, shape in zip(pe.SOMA, shapes, strict=True)]
    return shapes


def _shapes(word: str, lattice: Lattice, kind: str, arguments: Namespace) -> Iterable[pe.Polyform]:
    family = lattice.public
    if match := re.fullmatch(r"([0-9]+)(?:-([0-9]+))?", word):
        first, last = int(match[1]), int(match[2] or match[1])
        if first > last:
            raise ValueError(f"the range {word} runs backwards")
        orders = range(first, last + 1)
        return (s for n in orders for s in pe.generate(n, kind, family=family, progress=False))
    own = reading.family_of_set(word) or SQUARE.family
    if own not in (family, SQUARE.family):
        raise ValueError(
            f"{word} are of the family {own}, and the board of the family {lattice.family}"
        )
    # A turn in space flips a flat piece, so mirror images are one piece there.
    turns_over = _is_solid(lattice) and kind != pe.Kind.FIXED and own != family
    if named := reading.named_shapes(word, "free" if turns_over else kind):
        if own == family or lattice.picture in _TAKE_POLYOMINOES:
            return named
        if not is_grid(lattice):
            raise ValueError(
                f"{word} are squares: for a {lattice.family} give an order, a set or a shape"
            )
        return [pe.Polyform(shape.cells, family) for shape in named]
    if reading.is_shape(word):
        # A flat piece stays a polyomino in a box, and so keeps its letter.
        is_flat = lattice is CUBE and not {"|", "[", "("} & set(word)
        return reading.parse_shape(word, f"the piece {word}", family=None if is_flat else family)
    if word != "-" and not os.path.exists(word):
        raise ValueError(
            f"{word!r} is not an order, a set such as hexominoes, tetrahexes or soma, "
            f"letters among {''.join(pe.PENTOMINOES)}, a shape or a file"
        )
    options = reading.reading_options(arguments)
    stated = lattice if arguments.family is None else lattice_of(arguments.family)
    if stated is CUBE:
        return reading.load_for_box(word, **options)
    return reading.load_shapes(word, family=stated.public, **options)
