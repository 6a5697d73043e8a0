"""Whether one record fits inside another, tried at all places at once on Python's long integers."""

import re

from polyenum._packing.records import BOX

_RUN = re.compile("1+")


def fits_inside(small: bytes, big: bytes, classes: int) -> bool:
    """Whether some translation takes every cell of `small` to a cell of `big`."""
    (w, h, d), (width, height, depth) = BOX.unpack_from(small), BOX.unpack_from(big)
    if w > width or h > height or d > depth:
        return False
    # A bit for each place of the small box's first site that keeps that box within the big one.
    row = ("1".zfill(classes) * (width - w + 1)).zfill(width * classes)
    layer = (row * (height - h + 1)).zfill(height * len(row))
    places = int(layer * (depth - d + 1), 2)
    cells = int.from_bytes(big[BOX.size :], "little")
    digits = f"{int.from_bytes(small[BOX.size :], 'little'):b}"[::-1]
    for line in range(h * d):
        start = line // h * len(layer) + line % h * len(row)
        for run in _RUN.finditer(digits[line * w * classes : (line + 1) * w * classes]):
            places &= _run_starts(cells >> start + run.start(), len(run[0]))
            if not places:
                return False
    return True


def _run_starts(bits: int, length: int) -> int:
    """The bits at which so many ones in a row begin."""
    while length > 1:
        bits &= bits >> length // 2
        length -= length // 2
    return bits
