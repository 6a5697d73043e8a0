"""How much the reader takes. `docs/reading.md` states the same numbers."""

from polyenum._packing.records import MOST_SITES

MOST_BYTES = 2**30  # of a file, or characters of a text
MOST_SHAPES = 20_000_000
MOST_UNPACKED = 2**30  # bytes of records from a text or a compressed array, which may be short
MOST_AREA = 2**26  # rows times columns of one grid
MOST_ROWS = 2**22  # lines with no blank one among them
MOST_MARKS = 2**22  # in one picture of layers, hexagons, triangles or sticks
MOST_NUMBERS = 2 * MOST_SITES  # in one list of cells: enough for the largest polyomino
MOST_PYTHON = 2**20  # characters of a list that is not JSON, as its syntax tree is large
MOST_DEPTH = 32  # of brackets
MOST_RUN = 4096  # of a count in Life RLE
MOST_CELLS = 250_000  # of a shape in a binary file, unless it is a polyomino's matrix
MOST_INFLATED = 2**26  # bytes in an .xmpuzzle or a .pcube, once any gzip is undone
