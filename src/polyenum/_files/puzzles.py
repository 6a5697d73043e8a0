"""Puzzles and tilings as JSON, whole: the writer, and a reader that refuses what it does not know.

`docs/saving.md` gives the keys. The constructors check the values.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import fields
from itertools import zip_longest
from typing import Any, TypeVar

from polyenum._board import Board, checked_board
from polyenum._checks.advice import printable
from polyenum._checks.arguments import truth, whole_number
from polyenum._checks.errors import ShapeError
from polyenum._files import families
from polyenum._files.decoding import read_all
from polyenum._files.loading import Source, called, opened
from polyenum._lattices import Cell, CellType, Site
from polyenum._shape import Polyform
from polyenum._tiling import Piece, Placement, Puzzle, Tiling, rules
from polyenum._tiling.coloring import NEUTRAL, read_cell_colors
from polyenum._tiling.coronas import Coronas
from polyenum._tiling.layout import ways_of
from polyenum._tiling.periodic import PlaneTiling

VERSION = 1
RULES = {name: getattr(rules, name) for name in rules.__all__ if name != "Rule"}

Value = TypeVar("Value")


def to_json(thing: Puzzle | Tiling) -> str:
    """A line for each key, and for each piece, rule and placement."""
    body = _puzzle_data(thing) if isinstance(thing, Puzzle) else _tiling_data(thing)
    what = "puzzle" if isinstance(thing, Puzzle) else "tiling"
    line = json.JSONEncoder(separators=(",", ":"), default=_data).encode
    lines = [f'{{"format":"polyenum-{what}","version":{VERSION}']
    for key, value in _present({"board": thing.board, **body}).items():
        is_list = isinstance(value, list)
        text = "[\n" + ",\n".join(map(line, value)) + "\n]" if is_list else line(value)
        lines.append(f'"{key}":{text}')
    return ",\n".join(lines) + "}\n"


def _present(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if value}


def _puzzle_data(puzzle: Puzzle) -> dict[str, Any]:
    return {"pieces": [*puzzle.pieces], "rules": [*puzzle.rules], "placed": [*puzzle.placed]}


def _tiling_data(tiling: Tiling) -> dict[str, Any]:
    # Equal pieces may differ in their names, their colours and the way that their shapes lie.
    keys = [
        (p.shape, p.kind, p.copies, p.name, p.color, p.cell_colors) for p, _ in tiling.placements
    ]
    pieces = {key: piece for key, (piece, _) in zip(keys, tiling.placements, strict=True)}
    numbers = {key: number for number, key in enumerate(pieces)}
    laid = zip(keys, tiling.placements, strict=True)
    return {
        "pieces": [*pieces.values()],
        "placements": [{"piece": numbers[key], "cells": cells} for key, (_, cells) in laid],
        "empty": _empty_cells(tiling),
        "tours": [*tiling.tours],
        "cell_colors": [*tiling.cell_colors],
        "periodic": isinstance(tiling, PlaneTiling),
        "center": tiling.center if isinstance(tiling, Coronas) else None,
    }


def _data(thing: Board | Piece | Polyform | rules.Rule) -> dict[str, Any]:
    if isinstance(thing, Piece):
        return {"shape": thing.shape, "kind": thing.kind, "copies": thing.copies, **thing._extras}
    if isinstance(thing, rules.Rule):
        arguments = {field.name: getattr(thing, field.name) for field in fields(thing)}
        return {"rule": type(thing).__name__, **arguments}
    data = {"family": families.as_data(thing._lattice), "cells": thing.cells}
    if isinstance(thing, Board):
        letters: dict[str, list[Cell]] = {}
        for letter, sites in thing._placed:
            letters.setdefault(letter, []).extend(map(thing._lattice.cell_of, sites))
        data |= _present({"optional": thing.optional, "torus": thing.torus, "letters": letters})
    return data


def load_puzzle(path: Source, problem: int | None = None) -> Puzzle:
    with opened(path) as (file, name):
        data = read_all(file, printable(name))
    with called(printable(name)):
        if name.lower().endswith(".json") or _text(data[:1024]).lstrip().startswith(("{", "[")):
            whole_number("problem", 1 if problem is None else problem, 1, 1)
            return read_puzzle(data)
        from polyenum._files.foreign.burrtools import read_problem

        return read_problem(data, problem)


def read_puzzle(data: bytes | str) -> Puzzle:
    return _read(data, "puzzle", _puzzle)


def load_tiling(path: Source) -> Tiling:
    with opened(path) as (file, name):
        data = read_all(file, printable(name))
    with called(printable(name)):
        return _read(data, "tiling", _tiling)


def _text(data: bytes | str, errors: str = "replace") -> str:
    return data if isinstance(data, str) else data.decode(json.detect_encoding(data), errors)


def _read(data: bytes | str, what: str, build: Callable[[dict[str, Any]], Value]) -> Value:
    try:
        text = _text(data, "strict").lstrip("\ufeff")
        found = json.loads(text, object_pairs_hook=families.once_each)
        if not isinstance(found, dict) or found.pop("format", None) != f"polyenum-{what}":
            raise ValueError(f'it is no saved {what}, whose "format" is "polyenum-{what}"')
        if (version := found.pop("version", None)) != VERSION:
            raise ValueError(f"it has version {version!r}, and this release reads {VERSION}")
        return build(found)
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise ShapeError(f"it is not JSON: {error}") from None
    except (TypeError, ValueError) as error:
        raise ShapeError(*error.args) from None


def _keys(data: Any, what: str, needed: Sequence[str], others: Sequence[str] = ()) -> Any:
    if not isinstance(data, dict):
        raise TypeError(f"a {what} is an object with {' and '.join(needed)}")
    for key in data:
        if key not in (known := (*needed, *others)):
            raise ValueError(f"a {what} has no key {key[:40]!r}; it has {', '.join(known)}")
    for key in needed:
        if key not in data:
            raise ValueError(f"a {what} needs the key {key!r}")
    return data


def _each(data: dict[str, Any], key: str, read: Callable[[Any], Value]) -> list[Value]:
    """The items of the list under a key, if any. An error says which item it is in."""
    if not isinstance(items := data.get(key, []), list):
        raise TypeError(f"{key} must be a list")
    found: list[Value] = []
    try:
        found.extend(map(read, items))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{key}[{len(found)}]: {error}") from None
    return found


def _board(data: Any) -> Board:
    _keys(data, "board", ["family", "cells"], ["optional", "torus", "letters"])
    lattice, runs = families.from_data(data["family"]), data.get("letters", {})
    if not isinstance(runs, dict):
        raise TypeError("letters must be an object with the cells of each letter")
    sites, optional = (_each(data, key, lattice.site_of) for key in ("cells", "optional"))
    placed = [(letter, _each(runs, letter, lattice.site_of)) for letter in runs]
    return checked_board(lattice, sites, optional, data.get("torus"), placed)


def _shape(data: Any) -> Polyform:
    _keys(data, "shape", ["family", "cells"])
    return Polyform(data["cells"], families.from_data(data["family"]).public)


def _piece(data: Any) -> Piece:
    _keys(data, "piece", ["shape"], ["kind", "copies", "name", "color", "cell_colors"])
    return Piece(**data | {"shape": _shape(data["shape"])})


def _rule(data: Any) -> Any:
    if not (isinstance(data, dict) and (rule := RULES.get(str(data.get("rule"))))):
        raise ValueError(f'a rule is an object whose "rule" is one of {", ".join(RULES)}')
    _keys(data, "rule", ["rule"], [field.name for field in fields(rule)])
    return rule(**{key: _argument(value) for key, value in data.items() if key != "rule"})


def _argument(value: Any) -> Any:
    if isinstance(value, dict):
        return _piece(value) if "shape" in value else _shape(value)
    return tuple(map(_argument, value)) if isinstance(value, list) else value


def _puzzle(data: dict[str, Any]) -> Puzzle:
    _keys(data, "puzzle", ["board", "pieces"], ["rules", "placed"])
    board, pieces = _board(data["board"]), _each(data, "pieces", _piece)
    return Puzzle(
        board, pieces, rules=_each(data, "rules", _rule), placed=_each(data, "placed", tuple)
    )


def _tiling(data: dict[str, Any]) -> Tiling:
    others = ["pieces", "placements", "empty", "tours", "cell_colors", "periodic", "center"]
    _keys(data, "tiling", ["board"], others)
    board, pieces = _board(data["board"]), _each(data, "pieces", _piece)
    lattice = board._lattice
    stops = set(board.cells)
    if lattice.cell_type is CellType.STICK:
        stops = {board._wrap_vertex(end) for site in board._sites for end in lattice.vertices(site)}

    def cell(given: Any) -> Cell:
        return lattice.cell_of(lattice.site_of(given))

    def placement(item: Any) -> Placement:
        _keys(item, "placement", ["piece", "cells"])
        piece = pieces[whole_number("piece", item["piece"], 0, len(pieces) - 1)]
        return Placement(piece, tuple(sorted(_each(item, "cells", cell))))

    def tour(item: Any) -> tuple[Cell, ...]:
        route = _argument(item)
        if not (isinstance(route, tuple) and route and stops.issuperset(route)):
            raise ValueError("a tour is a list of the board's cells, or for sticks its vertices")
        return route

    periodic = truth("periodic", data.get("periodic", False))
    laid = sorted(_each(data, "placements", placement), key=lambda each: each.cells)
    tours, colors = (
        _each(data, "tours", tour),
        read_cell_colors(data.get("cell_colors", ()), lattice),
    )
    if colors and (periodic or "center" in data):
        raise ValueError("only a puzzle's tiling has coloured cells")
    tiling = (PlaneTiling if periodic else Tiling)(board, (*laid,), (*tours,), cell_colors=colors)
    empty = _empty_cells(tiling)
    if odd := set(empty).symmetric_difference(_each(data, "empty", cell)):
        raise ValueError(f"the cell {min(odd)} must be either covered or listed as empty")
    if periodic and (empty or not board.torus):
        raise ValueError("a periodic tiling fills a torus")
    return Coronas._checked(tiling, data["center"]) if "center" in data else tiling


def _empty_cells(tiling: Tiling) -> tuple[Cell, ...]:
    """Raises ValueError unless the pieces lie on the board, apart, and as their kinds allow."""
    board, lattice = tiling.board, tiling.board._lattice
    free = set(board._sites)
    colors = {lattice.site_of(cell): color for cell, color in tiling.cell_colors}
    for piece, cells in tiling.placements:
        sites = [lattice.site_of(cell) for cell in cells]
        for site in sites:
            if site not in free:
                fault = "is covered twice" if site in board._members else "is not on the board"
                raise ValueError(f"the cell {lattice.cell_of(site)} {fault}")
            free.remove(site)
        if not _can_lie(piece, board, {site: colors.pop(site, NEUTRAL) for site in sites}):
            raise ValueError(f"the cells {list(cells)} are no way to lay their {piece.kind} piece")
    if colors:
        raise ValueError(f"no piece lies on the coloured cell {lattice.cell_of(min(colors))}")
    return tuple(sorted(map(lattice.cell_of, free)))


def _can_lie(piece: Piece, board: Board, sites: dict[Site, str]) -> bool:
    """On these sites, with these colours."""
    if len(sites) != len(piece.shape):
        return False
    for way, colors in zip(*ways_of(piece, board._lattice), strict=True):
        # Across a seam, any of the sites may be the first.
        for first in sites if board._torus else [min(sites)]:
            dx, dy, dz = (first[axis] - way[0][axis] for axis in range(3))
            laid = (board._wrap((x + dx, y + dy, z + dz, cls)) for x, y, z, cls in way)
            if dict(zip_longest(laid, colors, fillvalue=NEUTRAL)) == sites:
                return True
    return False
