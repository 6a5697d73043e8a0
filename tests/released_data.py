"""What a release is asked, so that its answers can be stored and later releases held to them."""

import argparse
import hashlib
import inspect

import polyenum as pe

FAMILIES = {
    "polyomino": 10,
    "polyking": 6,
    "polyhex": 7,
    "polyiamond": 10,
    "polycube": 6,
    "polystick": 6,
    "triangular-polystick": 5,
    "hexagonal-polystick": 9,
    "polykingstick": 4,
}

# Each file tests/formats/checkpoint-1.<name> holds every other task of this call of `count`.
CHECKPOINTS = {
    "fixed": {"order": 17, "kind": "fixed", "method": "redelmeier"},
    "symmetric": {"order": 22, "method": "redelmeier", "symmetry": "half-turn"},
    "filtered": {"order": 15, "method": "redelmeier", "holes": 0},
    "transfer": {"order": 18, "method": "transfer-matrix"},
    "hex": {"order": 13, "kind": "fixed", "family": "polyhex"},
    "cube": {"order": 12, "family": "polycube"},
    "stick": {"order": 13, "family": "polystick"},
    "filtered-hex": {"order": 13, "family": "polyhex", "holes": range(1, 10**6)},
    "open-range": {"order": 15, "holes": range(1, 10**6), "width": range(4, 10**6)},
}


def parameters(function):
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def signatures():
    """The parameters of every public function, class and method; None for other public names."""
    found = {}
    for name in pe.__all__:
        value = getattr(pe, name)
        is_class = inspect.isclass(value)
        plain = not (is_class and issubclass(value, str | Exception))
        found[name] = parameters(value) if callable(value) and plain else None
        for member in dir(value) if is_class and plain else ():
            if not member.startswith("_"):
                method = getattr(value, member)
                found[f"{name}.{member}"] = parameters(method) if callable(method) else None
    return found


def flags(parser):
    (commands,) = (a for a in parser._actions if isinstance(a, argparse._SubParsersAction))
    return {
        name: sorted(flag for action in command._actions for flag in action.option_strings)
        for name, command in commands.choices.items()
    }


def listings():
    """Calls of `catalog`, by name."""
    calls = [{"order": 13}, {"order": 16, "is_snake": True}, {"order": 12, "holes": 1}]
    calls += [{"order": 14, "height": 3}, {"order": 11, "is_convex": True, "kind": "fixed"}]
    calls += [{"order": 9, "kind": str(kind)} for kind in pe.Kind]
    for family, order in FAMILIES.items():
        for kind in ("free", "one-sided", "fixed"):
            calls.append({"order": order, "kind": kind, "family": family})
    return {" ".join(f"{key}={value}" for key, value in call.items()): call for call in calls}


def digest(things):
    return hashlib.sha256(repr(list(things)).encode()).hexdigest()[:16]


def listing_digest(call):
    return digest(shape.cells for shape in pe.catalog(**call))


def rules():
    domino = pe.Polyomino.parse("##")
    return [
        pe.Apart(),
        pe.Apart([domino, pe.Piece(pe.PENTOMINOES["X"], copies=2)]),
        pe.Chain(),
        pe.Degree(2),
        pe.NoCrossing(),
        pe.Tour("wazir", loops=2),
    ]


def ruled_puzzle():
    board = pe.Board.rectangle(width=4, height=2)
    return pe.Puzzle(board, [pe.TETROMINOES["O"]], copies=2, rules=[pe.Tour("wazir", loops=2)])
