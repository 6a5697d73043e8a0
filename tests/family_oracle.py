"""Slow, plain Python for the families other than polyominoes. It shares nothing with polyenum.

Cells are written as users write them. A shape's `form` forgets where it lies, so two shapes are
the same under a kind if their `key`s are equal.
"""

import itertools
from collections import Counter
from functools import cache

SQUARE_STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]
KING_STEPS = [*SQUARE_STEPS, (1, 1), (-1, 1), (-1, -1), (1, -1)]
HEX_STEPS = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]
CUBE_STEPS = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (-1, 0, 0), (0, -1, 0), (0, 0, -1)]
STEPS = {
    "polyking": KING_STEPS,
    "polyhex": HEX_STEPS,
    "polyiamond": None,
    "polycube": CUBE_STEPS,
    "polystick": SQUARE_STEPS,
    "triangular-polystick": HEX_STEPS,
    "hexagonal-polystick": HEX_STEPS,
    "polykingstick": KING_STEPS,
}
FAMILIES = list(STEPS)
HEX_BASED = ["polyhex", "polyiamond", "triangular-polystick", "hexagonal-polystick"]
SQUARE_BASED = ["polyking", "polystick", "polykingstick"]

# A move is the rows of its matrix.
ONE, HALF = ((1, 0), (0, 1)), ((-1, 0), (0, -1))
LEFT, RIGHT, SIXTH = ((0, -1), (1, 0)), ((0, 1), (-1, 0)), ((0, -1), (1, 1))
IN_Y, IN_X = ((-1, 0), (0, 1)), ((1, 0), (0, -1))
SWAP, ANTI = ((0, 1), (1, 0)), ((0, -1), (-1, 0))
SQUARE_KINDS = {
    "free": [ONE, HALF, LEFT, RIGHT, IN_Y, IN_X, SWAP, ANTI],
    "one-sided": [ONE, HALF, LEFT, RIGHT],
    "parallel": [ONE, HALF, IN_Y, IN_X],
    "diagonal": [ONE, HALF, SWAP, ANTI],
    "oriented-parallel": [ONE, IN_Y],
    "oriented-diagonal": [ONE, SWAP],
    "polar-one-sided": [ONE, HALF],
    "fixed": [ONE],
}


def add(a, b):
    return tuple(map(sum, zip(a, b, strict=True)))


@cache
def apply(move, point):
    return tuple(sum(a * b for a, b in zip(row, point, strict=True)) for row in move)


def determinant(move):
    if len(move) == 2:
        return move[0][0] * move[1][1] - move[0][1] * move[1][0]
    a, b, c = move
    return sum(a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2]) for i in range(3))


@cache
def kinds(family):
    if family in SQUARE_BASED:
        return SQUARE_KINDS
    steps = STEPS[family] or HEX_STEPS
    size = len(steps[0])
    matrices = (tuple(zip(*images, strict=True)) for images in itertools.permutations(steps, size))
    free = [move for move in matrices if {apply(move, step) for step in steps} == set(steps)]
    turns = [move for move in free if determinant(move) > 0]
    return {"free": free, "one-sided": turns, "fixed": [tuple(steps[:size])]}


def _times(first, second):
    return tuple(zip(*(apply(first, column) for column in zip(*second, strict=True)), strict=True))


@cache
def hex_kinds(family):
    """The moves of each of the ten kinds. Single mirrors lie level or upright in a picture."""
    level, upright = ((1, 1), (0, -1)), ((-1, -1), (0, 1))
    side, corner = {
        "polyhex": (level, upright),
        "polyiamond": (upright, level),
        "triangular-polystick": (upright, level),
        "hexagonal-polystick": (SWAP, ANTI),
    }[family]
    third = _times(SIXTH, SIXTH)
    thirds = [ONE, third, _times(third, third)]
    return {
        "none": [ONE],
        "half-turn": [ONE, HALF],
        "third-turn": thirds,
        "sixth-turn": kinds(family)["one-sided"],
        "side-mirror": [ONE, side],
        "corner-mirror": [ONE, corner],
        "two-mirrors": [ONE, HALF, side, corner],
        "three-side-mirrors": thirds + [_times(turn, side) for turn in thirds],
        "three-corner-mirrors": thirds + [_times(turn, corner) for turn in thirds],
        "full": kinds(family)["free"],
    }


def is_stick(family):
    return family.endswith("stick")


def sticks_at(family, point):
    ends = [add(point, step) for step in STEPS[family]]
    if family == "hexagonal-polystick":
        ends = [(a, b) for a, b in ends if (a - b) % 3]
    return [tuple(sorted([point, end])) for end in ends]


@cache
def around(family, cell):
    if is_stick(family):
        return [other for end in cell for other in sticks_at(family, end) if other != cell]
    if family == "polyiamond":
        x, y, down = cell
        step = 1 if down else -1
        return [(x, y, 1 - down), (x + step, y, 1 - down), (x, y + step, 1 - down)]
    return [add(cell, step) for step in STEPS[family]]


def points(family, cell):
    if family == "polyiamond":
        x, y, down = cell
        return (x + down, y + down), (x + 1, y), (x, y + 1)
    return cell if is_stick(family) else (cell,)


def form(family, cells, move=None):
    move = move or kinds(family)["fixed"][0]
    moved = sorted(sorted(apply(move, point) for point in points(family, cell)) for cell in cells)
    corner = moved[0][0]
    return tuple(a - b for cell in moved for p in cell for a, b in zip(p, corner, strict=True))


def key(family, cells, kind):
    moves = kinds(family).get(kind) or hex_kinds(family)[kind]
    return min(form(family, cells, move) for move in moves)


def neighbors(family, cells):
    return {other for cell in cells for other in around(family, cell)}.difference(cells)


def grown(family, cells):
    return [(*cells, gap) for gap in neighbors(family, cells)]


@cache
def fixed(family, order):
    if order > 1:
        found = [big for cells in fixed(family, order - 1) for big in grown(family, cells)]
    elif is_stick(family):
        found = [(stick,) for stick in sticks_at(family, (1, 0))]
    else:
        first = (0, 0, 0) if family in ("polyiamond", "polycube") else (0, 0)
        found = [(first,), (around(family, first)[0],)]
    return list({form(family, cells): cells for cells in found}.values())


def keys(family, order, kind):
    return sorted({key(family, cells, kind) for cells in fixed(family, order)})


def edges(family, cells):
    return sorted((a, b) for a in cells for b in around(family, a) if b in cells and a < b)


def _sides(family, cell):
    return around(family, cell)[:4] if family == "polyking" else around(family, cell)


def _holes(family, cells):
    """Flood the gaps in a box with a margin; one region is the outside."""
    ranges = [range(min(axis) - 2, max(axis) + 3) for axis in zip(*cells, strict=True)]
    if family == "polyiamond":
        ranges[2] = range(2)
    gaps, regions = set(itertools.product(*ranges)).difference(cells), 0
    while gaps:
        regions += 1
        region = [gaps.pop()]
        for gap in region:
            region += (joined := gaps.intersection(_sides(family, gap)))
            gaps -= joined
    return regions - 1


def _walks(family, cell, left):
    return not left or any(_walks(family, c, left - {c}) for c in around(family, cell) if c in left)


def symmetry_class(own):
    if len(own) in (1, 8):
        return "none" if len(own) == 1 else "full"
    if IN_X in own or IN_Y in own:
        return "both-axes" if HALF in own else "axis-mirror"
    if SWAP in own or ANTI in own:
        return "both-diagonals" if HALF in own else "diagonal-mirror"
    return "quarter-turn" if LEFT in own else "half-turn"


def _hex_symmetry(family, own):
    turns = sum(determinant(move) > 0 for move in own)
    if turns == len(own):
        return {1: "none", 2: "half-turn", 3: "third-turn", 6: "sixth-turn"}[turns]
    if turns % 2 == 0:
        return "two-mirrors" if turns == 2 else "full"
    line = "side" if set(own) <= set(hex_kinds(family)["three-side-mirrors"]) else "corner"
    return f"{line}-mirror" if turns == 1 else f"three-{line}-mirrors"


def properties(family, cells):
    """Every property that the family should have."""
    sticks, cells = is_stick(family), frozenset(cells)
    same = form(family, cells)
    own = [move for move in kinds(family)["free"] if form(family, cells, move) == same]
    links = cells if sticks else edges(family, cells)
    degrees = Counter(end for link in links for end in link)
    cycles = len(links) - len(degrees if sticks else cells) + 1
    found = {
        "symmetry_order": len(own),
        "is_chiral": all(determinant(move) > 0 for move in own),
        "is_tree": cycles == 0,
        "is_snake": cycles == 0 and max(degrees.values(), default=0) <= 2,
        "site_perimeter": len(neighbors(family, cells)),
    }
    if family in [*SQUARE_BASED, "polycube"]:
        axes = zip(*(degrees if sticks else cells), strict=True)
        for name, axis in zip(("width", "height", "depth"), axes, strict=False):
            found[name] = max(axis) - min(axis) + (not sticks)
    if family in SQUARE_BASED:
        found["symmetry"] = symmetry_class(own)
    if family in HEX_BASED:
        found["symmetry"] = _hex_symmetry(family, own)
    if not sticks:
        found["is_traversable"] = any(_walks(family, cell, cells - {cell}) for cell in cells)
    if family in ("polyking", "polyhex", "polyiamond", "polycube"):
        found["perimeter"] = sum(c not in cells for cell in cells for c in _sides(family, cell))
        found["holes"] = _holes(family, cells)
    if family == "polyking":
        lines = [[c[1 - i] for c in cells if c[i] == cell[i]] for cell in cells for i in (0, 1)]
        found["is_convex"] = all(max(line) - min(line) + 1 == len(line) for line in lines)
    if family == "polykingstick":
        middles = [add(a, b) for a, b in cells if a[0] != b[0] and a[1] != b[1]]
        found["is_proper"] = 0 < len(middles) < len(cells)
        found["is_self_crossing"] = len(set(middles)) < len(middles)
    elif sticks:
        found["holes"] = cycles
    return found
