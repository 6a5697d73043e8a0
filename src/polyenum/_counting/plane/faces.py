"""Counting the faces that a shape touches, which give its holes and its site perimeter.

A *face* is a set of cells: those round one corner, or one cell and its neighbours. A shape touches
a face if it has any of those cells. A face is *open* from when the sweep decides its first cell
until it decides its last. Meanwhile one bit of the state says whether it has been touched, so that
it is counted only once. For example, four squares share a corner:

    c d        Deciding a opens the face. The first of the four to be filled counts the corner and
    a b        sets the bit. Deciding d closes the face, and frees the bit for another.

The three hexagons round a corner need no bit, since all are on the frontier until the last is
decided.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from polyenum._counting.plane.grids import Face, Grid, Vertex
from polyenum._counting.plane.row import PhaseRow, Struct, as_bits, moment
from polyenum._kernels.sweep._plane import MOST_FACES

Faces = Callable[[Grid, Vertex], list[Face]]  # gives the faces that hold a cell
TALLEST_FACE = 4  # in rows


class OpenFaces:
    """The faces of one kind, as one row meets them."""

    def __init__(self, row: PhaseRow, faces: Faces) -> None:
        self._row, self._faces = row, faces
        self.falls = False  # whether a cell may add fewer faces than cells, as `mark` finds
        before = range(row.row - TALLEST_FACE + 1, row.row)
        begun = self._holding(cell for each in before for cell in row.region.row(each))
        self._open = sorted(face for face, (_, last) in begun.items() if last[0] >= row.row)
        self._open = [face for face in self._open if len(face) > 3]
        self._bits = {self._seen_from(row.row, face): bit for bit, face in enumerate(self._open)}

    def _seen_from(self, row: int, face: Face) -> Face:
        left = self._row.region.columns(row).start
        return tuple(sorted([(c - left, r - row, n) for c, r, n in face]))

    def _holding(self, cells: Iterable[Vertex]) -> dict[Face, tuple[int, Vertex]]:
        """The faces that hold any of the cells, taking one of a face and its image. Each has the
        number of faces that it stands for, and the `moment` of its last cell."""
        region, found = self._row.region, {}
        faces = {tuple(sorted(face)) for cell in cells for face in self._faces(region.grid, cell)}
        for face in faces:
            orbit = {face, tuple(sorted(map(region.image, face))) if region.image else face}
            places = [region.places(cell) for cell in face]
            last = max(min(moment(place) for place, _ in each) for each in places if each)
            found[max(orbit, key=lambda own: sorted(map(moment, own)))] = len(orbit), last
        return found

    def mark(
        self, steps: list[Struct], kind: int, following: OpenFaces, shift: int
    ) -> tuple[bytes, int]:
        """Write into the row's steps which faces they touch and close. Return, for each bit, the
        bit that its face has in the following row; and the number of bits that a state needs."""
        bits = {face: bit for bit, face in enumerate(self._open)}
        most = len(bits)
        for step, element in zip(steps, self._row.elements, strict=False):
            touched = sorted(self._holding(element.ends).items())
            for i, (face, (weight, _)) in enumerate(each for each in touched if len(each[0]) == 3):
                step["triangles"][i] = self._row.earlier_slots(element, face, shift)
                step["triangle_weights"][i] = weight
            touched = [each for each in touched if len(each[0]) > 3]
            self.falls |= sum(own[0] for face, own in touched if face not in bits) < element.weight
            closed = [face for face, (_, last) in touched if last == moment(element.ends[0])]
            for face, (weight, _) in touched:
                if face not in bits:  # one that closes at once takes no bit of the state
                    free = set(range(MOST_FACES)).difference(bits.values())
                    bits[face] = max(free) if face in closed else min(free)
                step["touches"][kind] |= 1 << bits[face]
                step["doubles"][kind] |= (weight - 1) << bits[face]
            step["closes"][kind] = as_bits(bits.pop(face) for face in closed)
            most = max([most, *(bit + 1 for bit in bits.values())])
        moves = bytearray(MOST_FACES)
        for face, bit in bits.items():
            moves[bit] = following._bits[self._seen_from(self._row.row + 1, face)]
        return bytes(moves), most

    def reflections(self, image: OpenFaces) -> bytes:
        """The bit that each open face has in the row's mirror image."""
        last = len(self._row.region.columns(self._row.row)) - 1
        faces = (tuple(sorted((last - c, r, n) for c, r, n in face)) for face in self._bits)
        return bytes(image._bits[face] for face in faces).ljust(MOST_FACES, b"\0")
