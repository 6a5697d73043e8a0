"""Figures for a laser cutter: one closed hairline for each outline and hole, and nothing else."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from polyenum._board import Board
from polyenum._geometry.outline import joins_by_sides, regions, split_edges, trace
from polyenum._lattices import CellType, Site
from polyenum._rendering.figure import boxed, path_of
from polyenum._rendering.inscribing import on_cell, on_longest_row
from polyenum._rendering.names import Look
from polyenum._rendering.painters import painter_of
from polyenum._rendering.palette import CUT, ENGRAVE
from polyenum._rendering.scene import Item, Polygon, Scene
from polyenum._rendering.subjects import CellLabels, Subject, cells_of
from polyenum._shape import Polyform
from polyenum._tiling import Puzzle, Tiling

HAIRLINE_MM = 0.025  # under a thousandth of an inch


def parts_to_cut(subjects: Iterable[Subject]) -> Iterator[Subject]:
    """Take tilings apart, and refuse what cannot be cut from a sheet."""
    for subject in (part for whole in subjects for part in _taken_apart(whole)):
        part, lattice = cells_of(subject.drawn), subject.lattice
        if lattice.cell_type is not CellType.TILE:
            raise ValueError(
                f"an SVG with cell_mm is for cutting flat tiles, and a {lattice.family} has no"
                " outline to cut: use pdf to print at true scale"
            )
        if isinstance(part, Polyform) and not joins_by_sides(lattice) and len(_regions(part)) > 1:
            raise ValueError(
                f"a {lattice.family} not joined by whole sides would fall apart if cut:"
                " use pdf to print at true scale"
            )
        yield subject


def _regions(part: Polyform | Board) -> list[list[Site]]:
    """The parts that hold together by whole sides."""
    return regions(part._lattice, part._sites if isinstance(part, Board) else part._sites())


def _taken_apart(whole: Subject) -> Iterator[Subject]:
    if isinstance(whole.given, Puzzle | Board):
        board = cells_of(whole.given)
        if getattr(whole.given, "placed", ()) or getattr(board, "_placed", ()):
            raise ValueError(
                "an SVG with cell_mm holds only lines to cut, and would lose the placed pieces:"
                " use pdf to print at true scale"
            )
        yield whole._replace(drawn=board) if isinstance(whole.given, Puzzle) else whole
    elif not isinstance(whole.drawn, Tiling):
        yield whole
    elif whole.drawn.board.torus:  # its seams cut through pieces
        if whole.cell_labels:
            raise ValueError("cell_labels cannot follow the pieces that are cut from a torus")
        for piece, _ in whole.drawn.placements:
            yield Subject(piece.shape, piece.shape, Look.of(piece))
    else:
        for piece, cells in whole.drawn.placements:
            shape = Polyform(cells, piece.shape.family)
            # A translation keeps the order of sites.
            before = sorted(map(shape._lattice.site_of, cells))
            pairs = zip(before, sorted(shape._sites()), strict=True)
            labels = {new: text for old, new in pairs if (text := whole.cell_labels.get(old))}
            yield Subject(shape, shape, Look.of(piece), labels)


def cut_figure(
    part: Polyform | Board, label: str, cell_labels: CellLabels, cell_mm: float
) -> Scene:
    """A label is engraved on its piece. Holes come first, while the sheet still holds the piece."""
    lattice = part._lattice
    parts = _regions(part)
    drawn: list[Item] = []
    for sites in parts:
        boundary, _ = split_edges(map(lattice.vertices, sites))
        for loop in reversed(trace(boundary, lattice.position)):
            drawn.append(Polygon((path_of(lattice, loop),), "none", CUT, HAIRLINE_MM / cell_mm))
    # The inside of a tray is waste.
    if isinstance(part, Polyform) and (dark := [*filter(lattice.is_dark, part._sites())]):
        drawn.append(
            Polygon(painter_of(lattice).insets(dark), "none", ENGRAVE, HAIRLINE_MM / cell_mm)
        )
    if label:
        bare = [site for site in parts[0] if site not in cell_labels]
        if not bare:
            raise ValueError(f"cell_labels leave no cell of a piece for its label {label!r}")
        drawn += on_longest_row(lattice, bare, label, ENGRAVE)
    for site, text in cell_labels.items():
        drawn += on_cell(lattice, site, text, ENGRAVE)
    return boxed(drawn)
