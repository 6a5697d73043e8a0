"""Count, list, classify and draw polyominoes, exactly and fast.

>>> import polyenum as pe
>>> pe.count(5)
12
"""

import importlib as _importlib
import typing as _typing

from polyenum._board import Board
from polyenum._catalog import Catalog
from polyenum._checks.errors import ShapeError
from polyenum._counting import count, counts, symmetric_counts, tally
from polyenum._lattices import Family
from polyenum._lattices.symmetry import HexSymmetry, Kind, Symmetry
from polyenum._listing import batches, catalog, classify, generate, missing, repeats, sample
from polyenum._named import PENTOMINOES, SOMA, TETROMINOES
from polyenum._shape import Polyform, Polyomino
from polyenum._tiling import Piece, Placement, Puzzle, Tiling
from polyenum._tiling.rules import Apart, Chain, Clue, Colors, Degree, NoCrossing, Tour

if _typing.TYPE_CHECKING:
    from polyenum._files.heesch import HeeschRecord
    from polyenum._files.loading import load
    from polyenum._files.saving import save
    from polyenum._rendering import plot, render
    from polyenum._studies.heesch import coronas, heesch_number
    from polyenum._studies.multiples import common_multiple
    from polyenum._studies.plane import tile_plane
    from polyenum._studies.rectangles import rectangles
    from polyenum._studies.superforms import superforms
else:
    # These layers would add a third to the time of an import, so each loads on first use.
    _HOMES = {
        "HeeschRecord": "_files.heesch",
        "load": "_files.loading",
        "save": "_files.saving",
        "plot": "_rendering",
        "render": "_rendering",
        "common_multiple": "_studies",
        "coronas": "_studies",
        "heesch_number": "_studies",
        "rectangles": "_studies",
        "superforms": "_studies",
        "tile_plane": "_studies",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(_importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})


__all__ = [
    "PENTOMINOES",
    "SOMA",
    "TETROMINOES",
    "Apart",
    "Board",
    "Catalog",
    "Chain",
    "Clue",
    "Colors",
    "Degree",
    "Family",
    "HeeschRecord",
    "HexSymmetry",
    "Kind",
    "NoCrossing",
    "Piece",
    "Placement",
    "Polyform",
    "Polyomino",
    "Puzzle",
    "ShapeError",
    "Symmetry",
    "Tiling",
    "Tour",
    "batches",
    "catalog",
    "classify",
    "common_multiple",
    "coronas",
    "count",
    "counts",
    "generate",
    "heesch_number",
    "load",
    "missing",
    "plot",
    "rectangles",
    "render",
    "repeats",
    "sample",
    "save",
    "superforms",
    "symmetric_counts",
    "tally",
    "tile_plane",
]
