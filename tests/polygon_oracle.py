"""The shapes of any family, found slowly from its polygons or its steps alone."""

import itertools
from functools import cache

import numpy as np
import shapely

NEAR = 1e-6


class Oracle:
    """A cell is its steps and then its class. A subclass gives `around`, and `moves` as pairs of a
    function on cells and whether it mirrors."""

    def slid(self, cells):
        *corner, _ = map(min, zip(*cells, strict=True))
        return frozenset(tuple(map(int.__sub__, cell, (*corner, 0))) for cell in cells)

    def images(self, shape, kind):
        if kind == "fixed":
            return [self.slid(shape)]
        moves = [move for move, mirrors in self.moves if kind == "free" or not mirrors]
        return [self.slid(list(map(move, shape))) for move in moves]

    def orbit(self, shape, kind):
        return frozenset(self.images(shape, kind))

    def touching(self, shape):
        return {other for cell in shape for other in self.around(cell)} - shape

    def fixed(self, order):
        if order == 1:
            return {frozenset([cell]) for cell in self.first_cells}
        smaller = self.fixed(order - 1)
        return {self.slid(shape | {cell}) for shape in smaller for cell in self.touching(shape)}

    def cells(self, shape):
        """Of one of the library's shapes, which leaves out the class if there is only one."""
        return frozenset((*cell, 0)[: len(self.first_cells[0])] for cell in shape.cells)

    def properties(self, shape):
        near = {cell: shape.intersection(self.around(cell)) for cell in shape}

        def walks(cell, left):
            return not left or any(walks(other, left - {other}) for other in near[cell] & left)

        own = self.slid(shape)
        kept = [mirrors for move, mirrors in self.moves if self.slid(list(map(move, own))) == own]
        is_tree = sum(map(len, near.values())) == 2 * (len(shape) - 1)
        return {
            "symmetry_order": len(kept),
            "is_chiral": not any(kept),
            "is_tree": is_tree,
            "is_snake": is_tree and max(map(len, near.values())) <= 2,
            "is_traversable": any(walks(cell, shape - {cell}) for cell in shape),
            "site_perimeter": len(self.touching(shape)),
        }


class Steps(Oracle):
    def __init__(self, steps):
        self.steps = {(*(sign * n for n in step), 0) for step in steps for sign in (1, -1)}
        size = len(steps[0])
        self.first_cells, self.moves = [(0,) * (size + 1)], []
        for axes in itertools.permutations(range(size)):
            for signs in itertools.product((1, -1), repeat=size):

                def move(cell, axes=axes, signs=signs):
                    return (*(s * cell[a] for a, s in zip(axes, signs, strict=True)), 0)

                if set(map(move, self.steps)) == self.steps:
                    self.moves.append((move, np.linalg.det(np.eye(size)[list(axes)] * signs) < 0))

    def around(self, cell):
        return [tuple(map(int.__add__, cell, step)) for step in self.steps]


class Polygons(Oracle):
    """The periods must be the least ones, and no two tiles that touch over `span` of them apart."""

    def __init__(self, tiles, periods, span=2):
        self.tiles, self.periods = list(map(np.array, tiles)), np.array(periods)
        self.polygon = cache(lambda cell: shapely.Polygon(self.corners(cell)))
        self.first_cells = [(0, 0, cls) for cls in range(len(tiles))]
        steps = range(-span, span + 1)
        cells = list(itertools.product(steps, steps, range(len(tiles))))
        tree = shapely.STRtree(list(map(self.polygon, cells)))
        self.across = []  # for each edge of each class, the cell beyond it, or None
        for own in self.first_cells:
            near = [cells[n] for n in tree.query(self.polygon(own), "dwithin", NEAR)]
            self.across.append([self.beyond(own, point, near) for point in self.edges(own, near)])
        self.moves = list(self.isometries())

    def corners(self, cell):
        return self.tiles[cell[2]] + cell[:2] @ self.periods

    def edges(self, cell, near):
        """The middle of each stretch of a tile's outline between two corners of any tiles."""
        ring = self.polygon(cell).exterior
        points = shapely.points(np.concatenate(list(map(self.corners, near))))
        places = np.sort(ring.project(points[ring.distance(points) < NEAR]))
        ends = itertools.pairwise([0, *places, ring.length])
        return [ring.interpolate((a + b) / 2) for a, b in ends if b - a > NEAR]

    def beyond(self, own, point, near):
        return next((c for c in near if c != own and self.polygon(c).distance(point) < NEAR), None)

    def around(self, cell):
        x, y, cls = cell
        return [(x + dx, y + dy, other) for dx, dy, other in filter(None, self.across[cls])]

    def find(self, corners):
        """The cell with these corners, if there is one."""
        for cls, tile in enumerate(self.tiles):
            if len(tile) == len(corners):
                steps = np.rint((corners - tile).mean(axis=0) @ np.linalg.inv(self.periods))
                apart = abs(tile + steps @ self.periods - corners[:, None]).sum(axis=2)
                if (apart.min(axis=0) < NEAR).all():
                    return *map(int, steps), cls
        return None

    def isometries(self):
        """Each takes the first three corners of the first tile to three of some tile."""
        first = self.tiles[0][:3]
        for tile, way in itertools.product(self.tiles, (1, -1)):
            for start in range(len(tile)):
                image = np.roll(tile[::way], start, axis=0)[:3]
                matrix = np.linalg.solve(first[1:] - first[0], image[1:] - image[0])
                steps = self.periods @ matrix @ np.linalg.inv(self.periods)
                if np.allclose(matrix @ matrix.T, np.eye(2)) and np.allclose(steps, steps.round()):
                    found = [self.find((own - first[0]) @ matrix + image[0]) for own in self.tiles]
                    if all(found):
                        yield _move(steps.round().astype(int), found), np.linalg.det(matrix) < 0

    def properties(self, shape):
        beyond = [
            link and (x + link[0], y + link[1], link[2])
            for x, y, cls in shape
            for link in self.across[cls]
        ]
        # Swollen tiles close the corners at which they meet.
        swollen = shapely.buffer(list(map(self.polygon, shape)), 1e-4, join_style="mitre")
        (whole,) = shapely.get_parts(shapely.union_all(swollen))
        return {
            "perimeter": sum(cell not in shape for cell in beyond),
            "holes": len(whole.interiors),
            **super().properties(shape),
        }


def _move(steps, images):
    (a, b), (c, d) = steps.tolist()

    def move(cell):
        (x, y, _), (u, v, cls) = cell, images[cell[2]]
        return a * x + c * y + u, b * x + d * y + v, cls

    return move
