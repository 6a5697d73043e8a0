"""The commands, their help, and which flags each one takes."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import NoReturn

from polyenum._cli import classifying, commands, flags, heesch, studies, tiling, values
from polyenum._counting import METHODS
from polyenum._lattices import ONLY_COUNTED

_EXAMPLES = {
    "count": [
        "14",
        "7 --kind fixed --holes 0",
        "8 --family polyhex --b-file",
        "any --perimeter 16",
    ],
    "list": ["5", "6 --is-cube-net true --output nets.json"],
    "tally": ["8 --by symmetry", "1-9 --by order,holes --csv"],
    "classify": ["'.##/##./.#.'", "FILNPTUVXZ --missing"],
    "draw": ["4 --format unicode", "pentominoes --labels name --output pentominoes.svg"],
    "tile": [
        "10x6 pentominoes",
        "3x3x3 soma --count --distinct",
        "8x8 pentominoes --remove '3,3 3,4 4,3 4,4' --output board.svg",
    ],
    "contains": ["'###/###' U"],
    "superforms": ["pentominoes", "tetrahexes --output superforms.svg"],
    "multiple": ["L T", "'###' '##/##' --most-copies 6"],
    "tile-plane": ["F", "'#..#/####' --timeout 60 --output patch.svg"],
    "heesch": [
        "8 --holes 0 --timeout 60",
        "heptahexes --output heptahexes.heesch",
        "'#..#/####' --coronas 2 --output coronas.svg",
    ],
    "sample": ["30 --size 5 --seed 1", "100 --family polyhex --output random.svg"],
    "rectangles": ["Y --most-side 10"],
}


class _Formatter(argparse.HelpFormatter):
    """Wraps a description as usual, unless it has lines of its own, as examples do."""

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return text if "\n" in text else super()._fill_text(text, width, indent)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # One line from `main`, in place of argparse's screen of usage.
        raise ValueError(message)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slow to import

        print("polyenum", version("polyenum"))
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    """Return a parser whose result has `run`, the function that carries out the command."""
    # An abbreviation would break scripts as soon as a new flag began the same way.
    parser = _Parser(
        prog="polyenum",
        description="Count, list, classify, draw and tile with polyominoes and other polyforms.",
        epilog="Each command has its own help, with examples: polyenum COMMAND --help",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    subparsers = parser.add_subparsers(title="commands", required=True)

    def command(
        name: str, run: Callable[[argparse.Namespace], None], usage: str, summary: str
    ) -> argparse.ArgumentParser:
        sub = subparsers.add_parser(
            name,
            prog=f"polyenum {name}",
            usage=f"%(prog)s {usage} [options]",
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.\n\nexamples:"
            + "".join(f"\n  polyenum {name} {example}" for example in _EXAMPLES[name]),
            formatter_class=_Formatter,
            allow_abbrev=False,
        )
        sub.set_defaults(run=run)
        return sub

    count = command("count", commands.count, "ORDER", "print the number of shapes of an order")
    listing = command("list", commands.list_, "ORDER", "print the shapes of an order, one a line")
    tally = command("tally", commands.tally, "ORDER --by PROPERTY", "count shapes by property")
    classify = command(
        "classify", classifying.classify, "[FILE | SHAPE ...]", "describe or check some shapes"
    )
    draw = command("draw", commands.draw, "[ORDER | FILE | SHAPE ...]", "draw shapes")
    flags.add_tile_flags(
        command("tile", tiling.tile, "(BOARD PIECES ... | PUZZLE)", "fill a board with pieces")
    )
    contains = command(
        "contains", studies.contains, "BIG SMALL", "say if one shape fits in another"
    )
    superforms = command(
        "superforms", studies.superforms, "SHAPE ...", "draw the smallest shapes that contain each"
    )
    multiple = command(
        "multiple", studies.multiple, "SHAPE SHAPE", "draw a smallest figure that both shapes tile"
    )
    rectangles = command(
        "rectangles", studies.rectangles, "SHAPE", "list the rectangles that a shape's copies tile"
    )
    plane = command(
        "tile-plane", studies.plane, "SHAPE", "tile the plane with a shape, or prove that it cannot"
    )
    rings = command(
        "heesch",
        heesch.heesch,
        "[ORDER | FILE | SHAPE ...]",
        "print Heesch numbers, or draw one shape's coronas",
    )
    flags.add_heesch_flags(rings)
    sample = command("sample", commands.sample, "ORDER", "print random shapes, one a line")
    flags.add_sample_flags(sample)
    asking = contains, superforms, multiple, rectangles, plane
    for sub in asking:
        flags.add_study_flags(sub, sub is not contains, sub in (superforms, multiple, plane))
    multiple.add_argument(
        "--most-copies", type=int, default=4, metavar="N", help="of either shape (default: 4)"
    )
    rectangles.add_argument(
        "--most-side", type=int, default=16, metavar="N", help="the longest to try (default: 16)"
    )

    tally.add_argument(
        "--by",
        required=True,
        action="extend",
        type=values.words,
        metavar="PROPERTY",
        help="a property or order, or several parted by commas",
    )
    flags.add_classify_flags(classify)
    flags.add_draw_flags(draw)

    sample.add_argument("order", type=int, metavar="ORDER", help="the number of cells")
    for sub in (count, listing, tally):
        sub.add_argument(
            "order",
            type=values.orders,
            metavar="ORDER",
            help="the number of cells, a range as in 1-20, or any that the filters allow",
        )
    for sub in (count, listing, tally, classify, draw, sample, rings, *asking):
        more = f"; also {', '.join(ONLY_COUNTED)}" * (sub in (count, tally))
        sub.add_argument("--family", help=f"{flags.FAMILIES_HELP}{more} (default: polyomino)")
        usual = "free, or one-sided for solids" if sub is draw else "free"
        meaning = "how the copies may move" if sub is rings else "which shapes are the same"
        sub.add_argument("--kind", help=f"{meaning}: {flags.KINDS_HELP} (default: {usual})")
    for sub in (count, tally):
        sub.add_argument("--method", default="auto", help=f"{', '.join(METHODS)} (default: auto)")
        flags.add_long_run_flags(sub)
        sub.add_argument(
            "--scratch", metavar="FOLDER", help="keep there the fronts that do not fit in memory"
        )
    flags.output_flags(tally).add_argument("--csv", action="store_true", help="print CSV")
    count.add_argument(
        "--symmetric",
        metavar="CLASS",
        help="count the fixed shapes that one group of this symmetry class leaves unchanged",
    )
    count.add_argument("-o", "--output", metavar="FILE", help="write there, once all is counted")
    flags.output_flags(count).add_argument(
        "--b-file", action="store_true", help="print each order, from 1, as an OEIS b-file"
    )
    flags.output_flags(listing).add_argument(
        "-o", "--output", metavar="FILE", help="write a .txt, .json or .npz file"
    )
    for sub in (count, listing, tally, draw, rings):
        flags.add_search_flags(sub)
    return parser
