"""Writing a file in the format that its suffix names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from polyenum._atomic import replacing
from polyenum._board import Board
from polyenum._catalog import in_catalogs
from polyenum._files import heesch, texts
from polyenum._files.copies import each_copy
from polyenum._files.heesch import HeeschRecord
from polyenum._files.packed import write_packed
from polyenum._files.puzzles import to_json
from polyenum._files.stl import write_stl
from polyenum._rendering import FILE_FORMATS, write_picture
from polyenum._shape import Polyform
from polyenum._tiling import Piece, Puzzle, Tiling

TEXTS = {".txt": texts.txt, ".json": texts.json_, ".rle": texts.rle}
DATA = (*TEXTS, ".npz", ".xmpuzzle", ".heesch")
PICTURES = tuple(f".{format}" for format in FILE_FORMATS)
SUFFIXES = (*DATA, *PICTURES, ".stl")


def save(
    thing: Polyform
    | Piece
    | Board
    | Tiling
    | Puzzle
    | HeeschRecord
    | Iterable[Any]
    | Mapping[Any, Any],
    path: str | os.PathLike[str],
    **options: Any,
) -> None:
    """Write shapes, a board, a puzzle or a tiling. If that fails, an old file stays whole.

    Args:
        thing: One of those, a piece, or any iterable of shapes, pieces or catalogs. Data is
            written as it comes, so `generate` and `batches` are saved in flat memory.
        path: Its suffix chooses the format: `.txt`, `.json`, `.rle` or `.npz` for data that
            `load` reads back; `.json` for a puzzle or a tiling, which `Puzzle.load` and
            `Tiling.load` read back whole; `.svg`, `.png` or `.pdf` for a picture; `.xmpuzzle` for
            shapes or a puzzle in BurrTools; `.heesch` for shapes, coronas or each `HeeschRecord`
            in heesch-sat; and `.stl` for pieces to print, or a board's tray.
        **options: For a picture, those of `render`; for a PDF also `paper`, `"a4"` or `"letter"`.
            For STL, `cell_mm`, the side of a cell, by default 10; and `clearance_mm`, by which
            every face moves in, by default 0.

    Examples:
        >>> import polyenum as pe
        >>> pe.save(pe.generate(5), "pentominoes.npz")
        >>> pe.load("pentominoes.npz") == pe.catalog(5)
        True
        >>> pe.save(pe.generate(5), "pentominoes.svg", labels="name")
        >>> pe.save(pe.SOMA, "soma.stl", cell_mm=15, clearance_mm=0.2)
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"save takes the thing first, then a path; not {type(path).__name__}")
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        valid = ", ".join(SUFFIXES)
        raise ValueError(f"the suffix must be one of {valid}; not that of {os.fspath(path)!r}")
    if options and suffix in DATA:
        raise TypeError(f"a {suffix} file is no picture, and takes no {', '.join(options)}")
    with replacing(Path(path), keep=True) as file:
        if suffix in PICTURES and not isinstance(thing, HeeschRecord):
            write_picture(thing, file, suffix[1:], **options)
        elif suffix == ".stl":
            write_stl(thing, file, **options)
        elif suffix == ".xmpuzzle" and not isinstance(thing, Board | Tiling):
            from polyenum._files.foreign.burrtools import write_xmpuzzle

            write_xmpuzzle(thing, file)
        elif suffix == ".heesch":
            file.writelines(map(str.encode, heesch.write(thing)))
        elif isinstance(thing, Board | Tiling | Puzzle):
            file.write(_text(thing, suffix).encode())
        else:
            parts = in_catalogs(shapes for _, shapes in each_copy(thing))
            if suffix == ".npz":
                write_packed(parts, file)
            else:
                first = next(parts)
                lines = TEXTS[suffix](first._lattice, chain(first, chain.from_iterable(parts)))
                file.writelines(map(str.encode, lines))


def _text(thing: Board | Tiling | Puzzle, suffix: str) -> str:
    if suffix == ".json" and not isinstance(thing, Board):
        return to_json(thing)
    if suffix == ".txt" and isinstance(thing, Tiling) and thing.cell_colors:
        raise ValueError("text cannot hold the colours of cells: save the tiling as .json")
    if suffix == ".txt" and not isinstance(thing, Puzzle):
        return texts.board_txt(thing) if isinstance(thing, Board) else texts.tiling_txt(thing)
    what = "puzzle is saved as .json, .xmpuzzle"
    if not isinstance(thing, Puzzle):
        what = (
            "board is saved as .txt"
            if isinstance(thing, Board)
            else "tiling is saved as .json, .txt"
        )
    raise ValueError(f"a {what} or a picture, not as {suffix}")
