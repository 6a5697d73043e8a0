"""Pictures of shapes, pieces, boards, puzzles and tilings.

`options` checks a request, and `contents` gives each thing its label, colour and group; `names`
does so for named pieces, and `clues` finds what a puzzle sets. Text is drawn straight from the
cells. Graphics go through a `Scene`, which knows no file format: `figure`, `board`, `marks`,
`overlay` and `cutting` draw one thing, `sheet` and `pages` lay them out, and `svg` or `plotting`
writes the result. Only `plotting` imports Matplotlib.
"""

from polyenum._rendering.api import FILE_FORMATS, notebook_svg, plot, render, write_picture
from polyenum._rendering.text import letter_grid

__all__ = ["FILE_FORMATS", "letter_grid", "notebook_svg", "plot", "render", "write_picture"]
