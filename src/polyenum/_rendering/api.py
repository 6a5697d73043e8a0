"""The entry points of drawing: check the arguments and pick a back end."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO

from polyenum._catalog import Catalog
from polyenum._checks.arguments import one_of
from polyenum._rendering import raster
from polyenum._rendering.contents import Contents, Things, cells_in, things_in
from polyenum._rendering.options import Highlight, Key, Options
from polyenum._rendering.pages import pages
from polyenum._rendering.sheet import UNIT_MM, sheet
from polyenum._rendering.subjects import Thing
from polyenum._rendering.svg import to_svg
from polyenum._rendering.text import text_sheet
from polyenum._shape import Polyform

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("text", "unicode", "svg")
FILE_FORMATS = ("svg", "png", "pdf")
NOTEBOOK_SHAPES = 120
NOTEBOOK_CELLS = 20_000


def render(
    thing: Things,
    format: str = "text",
    *,
    color_by: Key | None = None,
    columns: int | None = None,
    labels: Key | Iterable[str] | None = None,
    group_by: Key | None = None,
    overlay: str | Iterable[str] = (),
    cell_mm: float | None = None,
    title: str | None = None,
    cell_labels: Mapping[Any, object] | None = None,
    text_as_paths: bool = False,
    marks: bool | str = False,
    highlight: Highlight = (),
) -> str:
    """Draw a shape, a board, a tiling or a sheet of up to 100,000, and return it as a string.

    Args:
        thing: A shape, piece, board, puzzle or tiling, or an iterable or mapping of them. A sheet
            keeps their order. A piece with a name or a colour keeps it in every picture.
        format: `"text"` for rows of ASCII characters, `"unicode"` for sticks and the outlines of
            squares in box-drawing characters, or `"svg"` for an SVG document.
        color_by: The name of a property, `"order"`, `"name"` or `"code"`, or a function of a shape.
            Each value gets a colour and an entry in a legend. For shapes in SVG only.
        columns: Shapes in each row of a sheet. By default text fits 80 characters and an SVG is
            a little wider than it is high.
        labels: As `color_by`, or `"index"` to number from 1, or one string for each thing.
        group_by: As `color_by`. Each value gets a heading, in the order of the values.
        overlay: `"graph"` for the adjacency graph, `"symmetry"` for the mirror lines and the
            centre of rotation, or both in a list. For flat shapes in SVG only.
        cell_mm: The side of a cell in millimetres. It makes an SVG for a laser cutter, with one
            closed hairline for each outline and hole. A tiling gives its pieces, a piece its
            copies, a board its tray, and a puzzle its tray and its pieces.
        title: Text above the picture.
        cell_labels: Text for some cells, as `{(3, 4): "Oct"}`, in the coordinates of `cells`.
        text_as_paths: Write letters as outlines, since many cutters ignore an SVG's text. It needs
            Matplotlib.
        marks: Put on each cell of a flat piece a mark with just the symmetry of its kind, which
            for `"free"` is no mark. True takes the kind of each piece, or of a catalog; the name
            of a kind also serves bare shapes. For SVG only.
        highlight: Cells to pick out, in the coordinates of `cells`, or a function that gives them
            for each thing. For SVG only.

    Examples:
        >>> import polyenum as pe
        >>> print(pe.render(pe.Polyomino.parse("#../###"), "unicode"))
        ┌─┐
        │ └───┐
        └─────┘
        >>> print(pe.render(pe.generate(3), labels="symmetry"))
        diagonal-mirror  both-axes
        #.               ###
        ##
        >>> pe.render(pe.PENTOMINOES, "svg", labels="name", cell_mm=10).count("<path")
        12
    """
    options = _options(
        thing,
        one_of("format", format, FORMATS),
        color_by=color_by,
        columns=columns,
        labels=labels,
        group_by=group_by,
        overlay=overlay,
        cell_mm=cell_mm,
        title=title,
        cell_labels=cell_labels,
        text_as_paths=text_as_paths,
        marks=marks,
        highlight=highlight,
    )
    if options.format == "svg":
        return _svg(things_in(thing), options)
    return text_sheet(Contents.of(things_in(thing), options), options)


def plot(
    thing: Things,
    ax: Axes | None = None,
    *,
    color_by: Key | None = None,
    columns: int | None = None,
    labels: Key | Iterable[str] | None = None,
    group_by: Key | None = None,
    overlay: str | Iterable[str] = (),
    title: str | None = None,
    cell_labels: Mapping[Any, object] | None = None,
    marks: bool | str = False,
    highlight: Highlight = (),
) -> Axes:
    """Draw with Matplotlib what `render` draws as SVG, and return the axes.

    Lines and letters keep their proportion to the cells at any size of the axes.

    A cell's side is one unit, and y runs up. A single thing has the lower left corner of its
    bounding box at (0.5, 0.5), so square (x, y) has its centre at (x + 1, y + 1), counting from
    the least x and y of the cells. `labels`, a piece's name, `color_by` and the symmetry overlay
    move it, to make room.

    Args:
        thing: As for `render`.
        ax: The axes to fill. By default, those of a new pyplot figure.
        color_by: As for `render`.
        columns: As for `render`.
        labels: As for `render`.
        group_by: As for `render`.
        overlay: As for `render`.
        title: As for `render`.
        cell_labels: As for `render`.
        marks: As for `render`.
        highlight: As for `render`.

    Examples:
        >>> import polyenum as pe
        >>> from matplotlib.figure import Figure
        >>> ax = pe.plot(pe.TETROMINOES, Figure().subplots(), labels="name")
        >>> "".join(text.get_text() for text in ax.texts)
        'IJLOSTZ'
    """
    options = _options(
        thing,
        "plot",
        color_by=color_by,
        columns=columns,
        labels=labels,
        group_by=group_by,
        overlay=overlay,
        title=title,
        cell_labels=cell_labels,
        marks=marks,
        highlight=highlight,
    )
    from polyenum._rendering import plotting

    plotting.check_axes(ax)
    return plotting.on_axes(sheet(Contents.of(things_in(thing), options), options), ax)


def write_picture(thing: Things, file: BinaryIO, format: str, **given: Any) -> None:
    """Write an SVG, PNG or PDF file. The options are those of `render`, and `paper` for PDF."""
    options = _options(thing, one_of("format", format, FILE_FORMATS), **given)
    if options.format == "svg":
        file.write(_svg(things_in(thing), options).encode() + b"\n")
        return
    from polyenum._rendering import plotting

    things = things_in(thing)
    if options.format == "pdf":
        plotting.write_pdf(pages(Contents.of(things, options), options), file)
    else:
        raster.check_things(things)
        scene = sheet(Contents.of(things, options), options)
        plotting.write_png(scene, file, raster.cell_pixels(scene))


def notebook_svg(thing: Thing | Sequence[Polyform]) -> str:
    """Draw what a notebook shows unasked: one thing, or the start of a sequence and its length."""
    shown: list[Thing] = []
    cells = 0
    for each in [thing] if isinstance(thing, Thing) else thing[:NOTEBOOK_SHAPES]:
        cells += cells_in(each)
        if cells > NOTEBOOK_CELLS:
            break
        shown.append(each)
    caption = ""
    if not isinstance(thing, Thing):
        caption = f"{len(thing):,} shape{'' if len(thing) == 1 else 's'}"
        if 0 < len(shown) < len(thing):
            caption = f"The first {len(shown)} of {caption}"
    if cells and not shown:
        caption = f"{caption or f'{cells:,} cells'}, too large to show here: use render or save"
    options = Options("svg")
    return to_svg(sheet(Contents.of(shown, options, NOTEBOOK_SHAPES), options, caption))


def _options(thing: Things, format: str, /, **given: Any) -> Options:
    options = Options.checked(format, **given)
    if options.marks is True and isinstance(thing, Catalog):
        return replace(options, marks=thing.kind)
    return options


def _svg(things: Sequence[Thing], options: Options) -> str:
    scene = sheet(Contents.of(things, options), options)
    if options.text_as_paths:
        from polyenum._rendering import plotting

        scene = plotting.text_as_paths(scene)
    return to_svg(scene, UNIT_MM if options.cuts else None)
