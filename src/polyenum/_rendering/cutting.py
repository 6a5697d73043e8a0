"""Figures for a laser cutter: one closed hairline for each outline and hole, and nothing else."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from polyenum._board import Board
from polyenum._geometry.outline import area, joins_by_sides, regions, split_edges, trace
from polyenum._lattices import CellType, Site
from polyenum._rendering.figure import boxed, path_of
from polyenum._rendering.inscribing import on_cell, on_longest_row
from polyenum._rendering.names import Look
from polyenum._rendering.painters import painter_of
from polyenum._rendering.palette import CUT, ENGRAVE
from polyenum._rendering.scene import Item, Path, Polygon, Scene
from polyenum._rendering.subjects import CellLabels, Subject, cells_of
from polyenum._shape import Polyform
from polyenum._tiling import Puzzle, Tiling

HAIRLINE_MM = 0.025  # under a thousandth of an inch
_RIM = 1.0  # of a tray, in sides of a cell
_APART_MM = 5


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
    return regions(part._lattice, _sites(part))


def _sites(part: Polyform | Board) -> Sequence[Site]:
    return part._sites if isinstance(part, Board) else part._sites()


def _taken_apart(whole: Subject) -> Iterator[Subject]:
    asked = whole.cell_labels
    whole = whole._replace(cell_labels={**whole.cell_colors, **asked})  # to be painted
    if isinstance(whole.given, Puzzle | Board):
        # What is drawn has a cell at each labelled gap, where a calendar shows its date.
        board = cells_of(whole.drawn)
        assert isinstance(board, Board)
        check_tray(board, bool(whole.clues or getattr(whole.given, "placed", ())))
        yield whole._replace(drawn=board)
    elif not isinstance(whole.drawn, Tiling):
        yield whole
    elif whole.drawn.board.torus:  # its seams cut through pieces
        if asked:
            raise ValueError("cell_labels cannot follow the pieces that are cut from a torus")
        for piece, _ in whole.drawn.placements:
            colors = {piece.shape._lattice.site_of(cell): c for cell, c in piece.cell_colors}
            yield Subject(piece.shape, piece.shape, Look.of(piece), colors)
    else:
        for piece, cells in whole.drawn.placements:
            shape = Polyform(cells, piece.shape.family)
            # A translation keeps the order of sites.
            before = sorted(map(shape._lattice.site_of, cells))
            pairs = zip(before, sorted(shape._sites()), strict=True)
            labels = {new: text for old, new in pairs if (text := whole.cell_labels.get(old))}
            yield Subject(shape, shape, Look.of(piece), labels)


def check_tray(board: Board, has_clues: bool = False) -> None:
    if board.torus:
        raise ValueError("a torus has no tray, since pieces cross its edges")
    if has_clues or board._placed:
        raise ValueError(
            "a tray would lose the placed pieces and clues: save a bare board, or use pdf to print"
            " at true scale"
        )


def piece_figure(shape: Polyform, label: str, cell_labels: CellLabels, cell_mm: float) -> Scene:
    """A label is engraved on its piece."""
    drawn = _hairlines(_loops(shape), CUT, cell_mm) + _engraved(shape, cell_labels, cell_mm)
    if label:
        bare = [site for site in _regions(shape)[0] if site not in cell_labels]
        if not bare:
            raise ValueError(f"cell_labels leave no cell of a piece for its label {label!r}")
        drawn += on_longest_row(shape._lattice, bare, label, ENGRAVE)
    return boxed(drawn)


def tray_figure(board: Board, cell_labels: CellLabels, cell_mm: float) -> Scene:
    """A frame beside its base. The board's outline on the base shows where to glue any islands."""
    loops = _loops(board)
    xs, ys = zip(*(point for loop in loops for point in loop), strict=True)
    left, bottom, right, top = min(xs) - _RIM, min(ys) - _RIM, max(xs) + _RIM, max(ys) + _RIM
    edge = _hairlines([((left, bottom), (right, bottom), (right, top), (left, top))], CUT, cell_mm)
    base = _hairlines(loops, ENGRAVE, cell_mm) + _engraved(board, cell_labels, cell_mm) + edge
    step = right - left + _APART_MM / cell_mm
    return boxed([*_hairlines(loops, CUT, cell_mm), *edge, *(item.moved(step, 0) for item in base)])


def _loops(part: Polyform | Board) -> list[Path]:
    """Inner ones come first, to be cut while the sheet still holds what lies round them."""
    lattice = part._lattice
    boundaries = (split_edges(map(lattice.vertices, sites))[0] for sites in _regions(part))
    loops = (path_of(lattice, loop) for own in boundaries for loop in trace(own, lattice.position))
    return sorted(loops, key=lambda loop: round(abs(area(loop)), 6))


def _hairlines(loops: Iterable[Path], ink: str, cell_mm: float) -> list[Item]:
    return [Polygon((loop,), "none", ink, HAIRLINE_MM / cell_mm) for loop in loops]


def _engraved(part: Polyform | Board, cell_labels: CellLabels, cell_mm: float) -> list[Item]:
    lattice = part._lattice
    drawn: list[Item] = []
    if dark := [*filter(lattice.is_dark, _sites(part))]:
        insets = painter_of(lattice).insets(dark)
        drawn.append(Polygon(insets, "none", ENGRAVE, HAIRLINE_MM / cell_mm))
    for site, text in cell_labels.items():
        drawn += on_cell(lattice, site, text, ENGRAVE)
    return drawn
