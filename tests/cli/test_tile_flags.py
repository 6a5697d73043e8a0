"""What a puzzle's designer asks of `tile`: solids, sets, clues, packings and files to print."""

import json
import shlex
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

import polyenum as pe
from polyenum._cli import main

from support import Counting

SOLID = "--family polycube --kind one-sided"
TWIST = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]]
FILES = {
    "cells.json": "[[[0,0,0],[1,0,0],[2,0,0],[0,1,0]],[[0,0,0],[0,0,1]]]",
    "twists.json": json.dumps([TWIST, TWIST]),
    "blank.txt": "k k\n. k\n\n. .\n. k\n-----\nm m\n. m\n\n. .\n. m\n",
    "slash.txt": "## / ..\n.# / .#\n\n## / ..\n.# / .#\n",
    "cube.txt": "xx\nxx\n\nxx\nxx\n",
    "dots.txt": "...*\n....\n",
    "started.txt": "PP##\nP###\n",
    "bars.txt": "####\n\n###\n",
    "bent.txt": "##\n#.\n\n###\n",
    "pairs.json": "[[[0,0],[1,0],[2,0]],[[0,0],[1,0],[2,0]]]",
    "tee.txt": "1 1 1\n0 1 0\n",
}


@pytest.fixture
def tile(capsys, monkeypatch, tmp_path):
    """Run `tile` among the files above, check its status, and return stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)

    def tile(options, status=0):
        found, printed = main(["tile", *shlex.split(options)]), capsys.readouterr()
        assert found == status, printed.err
        return printed

    return tile


@pytest.mark.parametrize(
    ("options", "number"),
    [
        (f"3x2x1 cells.json {SOLID}", 4),
        ("3x2x1 cells.json", 4),
        (f"2x2x2 twists.json {SOLID}", 6),
        (f"2x2x2 blank.txt {SOLID} --input-format layers", 6),
        (f"2x2x2 slash.txt {SOLID} --input-format layers", 6),
        ("cube.txt '##' --copies 4 --input-format layers", 9),
        ("cube.txt cells.json --copies 2 --board-format layers", 0),
        ("'##|##/##|##' '##' --copies 4 --family polycube", 9),
        ("3x2x1 pairs.json --family polyomino", 1),
        ("'##./#../###' bent.txt --family polycube", 1),
        ("'###/.#.' tee.txt --family polycube --input-format matrix", 1),
        ("dots.txt '####' '###' --filled .", 1),
        ("dots.txt bars.txt --board-filled .", 1),
        ("'.PP#/.P##' '##/#.' --copies 2", 1),
        ("started.txt '##/#.' '##/##' '#'", 1),
        ("4x2 '##/#.' '##/##' '#' --placed '0,0 0,1 1,1'", 1),
        ("4x2 domino --copies 4 --placed '[[0,0],[0,1]]' --placed '3, 0  3, 1'", 2),
        ("3x3 domino --copies 4 --remove 1,1", 2),
        ("20x3 5 --clue 0,0=U", 4),
        ("3x1 1 2 --names Dot,Bar --clue 0,0=Dot --clue '1,0=##'", 1),
        ("2x2 1-2 --family polystick --copies any --clue '[[0,0],[1,0]]=[[[0,0],[1,0]]]'", 3),
        ("3x3x3 soma --distinct", 240),
        ("3x3x3 SOMA --distinct one-sided", 480),
        ("hexagon-1 diamonds --copies 3", 2),
        ("hexagon-2 2 --family polyiamond --copies 12 --limit 5", 5),
        ("hexagon-2 dihexes --copies 3 --remove 1,1", 2),
        ("2x2 disticks --copies any", 2),
        ("2x2 dikings --copies any", 3),
        ("2x2x2 dicubes --copies 4", 9),
        ("4x4 2 --copies any --limit 2", 2),
        ("4x4 2 --copies any --timeout 60 --max-memory 1GB", 36),
    ],
)
def test_count(tile, options, number):
    out, err = tile(f"{options} --count")
    assert out == f"{number}\n"
    assert err.startswith("Read a board of ") == (".txt" in options or ".json" in options)
    assert err.count("\n") <= 1 + (number == 0)


@pytest.mark.parametrize(
    ("options", "number"),
    [("2x2x2 blank.txt", 6), ("2x2x2 slash.txt", 6), ("cube.txt '##' --copies 4", 9)],
)
def test_layers_are_never_taken_for_flat_pieces(tile, capsys, options, number):
    status = main(["tile", *shlex.split(f"{options} {SOLID} --count")])
    out, err = capsys.readouterr()
    assert (status, out) == (0, f"{number}\n") or (status == 2 and "-format 'layers'" in err)


def test_a_doubt_about_the_board_names_the_flag_that_spares_the_pieces(tile):
    assert "--board-filled '.'" in tile("dots.txt bars.txt", status=2).err


def test_a_file_that_holds_no_solids_is_not_read_again_as_flat(tile):
    Path("slip.txt").write_text("1,0,0\n1,1,0\n1,1,7\n")
    assert "slip.txt" in tile("2x2x2 slip.txt --count", status=2).err


@pytest.mark.parametrize("suffix", ["txt", "json", "npz", "rle"])
def test_saved_polyominoes_are_flat_pieces_in_a_box(tile, suffix):
    pe.save(pe.generate(2), f"domino.{suffix}")
    assert tile(f"2x2x2 domino.{suffix} --copies 4 --count").out == "9\n"


@pytest.mark.parametrize("flag", ["", "--json"])
@pytest.mark.parametrize(
    ("family", "board"), [("polycube", "3x2x2"), ("polyhex", "3x2"), ("polyiamond", "3x2")]
)
def test_the_output_of_list_is_read(tile, run, family, board, flag):
    Path("listed").write_text(run(f"list 3 --family {family} {flag}"))
    flags = f"--copies any --count --family {family}"
    assert tile(f"{board} listed {flags}").out == tile(f"{board} 3 {flags}").out


@pytest.mark.parametrize(
    ("word", "family", "number"),
    [
        ("tetrahexes", "polyhex", 7),
        ("hexiamonds", "polyiamond", 12),
        ("moniamond", "polyiamond", 1),
        ("pentacubes", "polycube", 29),
        ("tetrasticks", "polystick", 16),
        ("soma", "polycube", 7),
    ],
)
def test_other_commands_take_the_sets(run, word, family, number):
    run(f"draw {word} -o set.txt")
    assert (pe.load("set.txt").family, len(pe.load("set.txt"))) == (family, number)


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ("5x3 LPV", "15 polyomino cells within 5x3, and 3 free pieces of 5 cells, 15 in all."),
        ("'##?' 1 --copies 2", "1 of them optional, and 1 free piece of 1 cell, 2 in all with"),
        ("2x2x2 1-2 --copies any", "2 one-sided flat pieces of 1 to 2 cells, in varying numbers."),
        ("5x5x6 pentacubes", "29 one-sided pieces of 5 cells, 145 in all."),
        ("hexagon-3 tetrahexes", "a board of 19 polyhex cells, and 7 free pieces"),
        ("4x5 tetrominoes", "A chessboard colouring rules it out"),
        ("2x2 2 --copies 2 --placed '0,0 0,1'", "4 in all with their copies; 1 placed piece."),
    ],
)
def test_a_person_is_told_what_was_read(tile, monkeypatch, options, sentence):
    quiet = tile(f"{options} --count")
    told = tile(f"{options} --count --verbose")
    assert (told.out, quiet.err) == (quiet.out, "")
    assert sentence in told.err
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert tile(f"{options} --count --no-progress") == told
    assert tile(f"{options} --count --no-progress --no-verbose") == quiet


@pytest.mark.parametrize("flags", ["", "--count", "--all --no-verbose", "--unsolved", "-o a.svg"])
def test_what_was_read_from_a_file_is_always_said(tile, flags):
    said = (
        "Read a board of 7 polyomino cells within 7x1, and 2 free pieces of 3 to 4 cells, 7 in all."
    )
    assert tile(f"7x1 bars.txt {flags}").err == said + "\n"


def test_a_zero_from_a_file_is_always_explained(tile):
    out, err = tile("4x2 bars.txt --count")
    assert out == "0\n"
    assert "have 7 cells, and the board has 8 cells" in err


def test_solids_are_mirrored_only_on_request(tile):
    assert tile("2x2x2 twists.json --count").out == "6\n"
    assert tile("2x2x2 twists.json --count --kind free").out == "12\n"


@pytest.mark.parametrize("words", ["tetracubes", "4 --family polycube"])
def test_draw_has_the_pieces_that_tile_uses(tile, run, words):
    run(f"draw {words} -o drawn.stl")
    tile(f"2x4x4 {words} --unsolved -o set.stl")
    pe.save(pe.generate(4, "one-sided", family="polycube"), "eight.stl")
    assert len({Path(f"{name}.stl").read_bytes() for name in ("drawn", "set", "eight")}) == 1


def test_a_puzzle_without_pieces_says_so(tile):
    pe.save(pe.Catalog(), "none.json")
    assert "no pieces in none.json" in tile("2x2 none.json", status=2).err


@pytest.mark.parametrize("word", ["l.txt", "'####/#...'"])
def test_a_flat_piece_keeps_its_letter_in_a_box(tile, word):
    Path("l.txt").write_text("####\n#...\n")
    assert "LLLL" in tile(f"4x2x1 {word} '###'").out


def test_limit_cuts_a_listing_short(tile):
    listed = json.loads(tile("4x4 2 --copies any --all --json").out)
    assert json.loads(tile("4x4 2 --copies any --all --json --limit 3").out) == listed[:3]


@pytest.mark.parametrize("flag", ["--maximize", "--maximize cells"])
def test_the_fullest_cover(tile, flag):
    assert tile(f"6x6 X {flag} --copies any").out.count("?") == 6 * 6 - 4 * 5


def test_a_count_resumes_from_its_checkpoint(tile):
    assert [tile("5x3 LPV --count --checkpoint job").out for _ in range(2)] == ["4\n"] * 2
    assert "another job" in tile("5x3 LNU --count --checkpoint job", status=2).err


def test_the_scheduler_gets_the_count(tile, monkeypatch):
    with Counting(2) as pool:
        monkeypatch.setattr("polyenum._cli.cluster.connected", lambda _: nullcontext(pool))
        assert tile("5x3 LPV --count --scheduler stand-in").out == "4\n"
    assert pool.tasks


def test_names_colours_and_labels(tile):
    flags = "3x1 1 2 --placed 0,0 --names Dot,Bar --colors 'teal,#ffd700'"
    picture = tile(f"{flags} --cell-label 2,0=Oct --format svg").out
    assert all(word in picture for word in ("Dot", "Bar", "#008080", "#ffd700", "Oct"))
    placements = json.loads(tile(f"{flags} --json").out)["placements"]
    assert [(each["name"], each["color"]) for each in placements] == [
        ("Dot", "teal"),
        ("Bar", "#ffd700"),
    ]


def test_a_puzzle_is_drawn_unsolved(tile):
    board, placed = pe.Board.rectangle(width=5, height=3), [(0, 0), (1, 0), (2, 0), (3, 0), (0, 1)]
    puzzle = pe.Puzzle(board, [pe.PENTOMINOES[letter] for letter in "LPV"], placed=[placed])
    flags = "5x3 LPV --placed '0,0 1,0 2,0 3,0 0,1' --unsolved"
    assert tile(flags).out == pe.render(puzzle) + "\n"
    tile(f"{flags} -o clue.svg")
    assert Path("clue.svg").read_text() == pe.render(puzzle, "svg") + "\n"


def test_pieces_for_a_printer(tile, run):
    run("draw soma -o drawn.stl --cell-mm 12 --clearance-mm 0.3")
    pe.save(pe.SOMA, "saved.stl", cell_mm=12, clearance_mm=0.3)
    assert Path("drawn.stl").read_bytes() == Path("saved.stl").read_bytes()
    tile("2x2x2 2 --copies 4 -o tiled.stl --cell-mm 12 --clearance-mm 0.3")
    box = pe.Board.box(width=2, height=2, depth=2)
    tiling = pe.Puzzle(box, pe.generate(2, family="polycube"), copies=4).solve()
    pe.save(tiling, "saved.stl", cell_mm=12, clearance_mm=0.3)
    assert Path("tiled.stl").read_bytes() == Path("saved.stl").read_bytes()


def test_a_puzzle_and_its_answer_go_to_json(tile):
    tile("4x2 '##/#.' '##/##' '#' --placed '0,0 0,1 1,1' --names a,b,c --unsolved -o level.json")
    tile("level.json -o answer.json")
    assert pe.Tiling.load("answer.json") == pe.Puzzle.load("level.json").solve()
    assert tile("level.json --count").out == "1\n"
    assert "no saved puzzle" in tile("answer.json", status=2).err


def test_a_saved_puzzle_keeps_its_rules(tile):
    row = pe.Board.parse("???")
    pe.save(pe.Puzzle(row, pe.generate(1), copies=2, rules=[pe.Apart()]), "apart.json")
    out, err = tile("apart.json --count --colors teal")
    assert (out, err.endswith("; 1 rule.\n")) == ("1\n", True)


def test_a_burrtools_problem_brings_its_pieces(tile):
    tile(f"2x2x2 twists.json {SOLID} -o pair.xmpuzzle")
    assert (
        tile("pair.xmpuzzle --count").out == tile("pair.xmpuzzle --problem 1 --count").out == "6\n"
    )
    assert tile("pair.xmpuzzle dicubes --copies 4 --count").out == "9\n"
    assert "need PIECES" in tile("pair.xmpuzzle --copies 1", status=2).err
    assert "polycube" in tile("pair.xmpuzzle --family polyhex", status=2).err
    assert "problem" in tile("pair.xmpuzzle --problem 2", status=2).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("5x3 LPV --limit 2", "--count or --all"),
        ("5x3 LPV --count --limit 0", "--limit"),
        ("5x3 LPV --count --distinct=round", "one-sided"),
        ("5x3 LPV --count --maximize", "not allowed with --count"),
        ("5x3 LPV --maximize=pieces", "cells"),
        ("5x3 LPV --all -o a.json", "one tiling"),
        ("5x3 LPV --timeout nan", "timeout"),
        ("5x3 LPV --max-memory 1GB", "needs --count"),
        ("5x3 LPV --checkpoint job", "needs --count"),
        ("5x3 LPV --unsolved --json", "not allowed"),
        ("5x3 LPV --problem 1", ".xmpuzzle"),
        ("5x3 LPV --remove 1", "expected cells"),
        ("5x3 LPV --remove '[1,2]'", "expected cells"),
        ("5x3 LPV --remove '[[1.5,2]]'", "expected cells"),
        ("5x3 LPV --remove 1,2,3", "cell"),
        ("5x3 LPV --remove 9,9", "(9, 9)"),
        ("5x3 LPV --placed 0,0", "piece"),
        ("5x3 LPV --cell-label Oct", "3,4=Oct"),
        ("5x3 LPV --names a,b", "2 for 3 pieces"),
        ("5x3 LPV --colors red,green,greenish", "greenish"),
        ("5x3 LPV --clearance-mm 1 -o a.svg", ".stl"),
        ("5x3 LPV --title Hello -o a.stl", "for a picture"),
        ("9x9 5 --cell-mm 1 --clearance-mm 1 -o a.stl", "clearance"),
        ("5x3 LPV --all -o a.stl", "one tiling"),
        ("5x3 LPV --seed 0 -o a.xmpuzzle", "none of its tilings"),
        ("5x3 tetrahexes --family polyomino", "family polyhex"),
        ("5x3 tetrahexes hexiamonds", "family polyiamond"),
        ("3x3x3 tetrahexes", "a box holds"),
        ("hexagon-0 3", "side"),
        ("hexagon-3 pentominoes", "squares"),
    ],
)
def test_bad_input_writes_nothing(tile, options, message):
    out, err = tile(options, status=2)
    assert message in err
    assert (out, err.count("\n")) == ("", 1)
    assert sorted(path.name for path in Path().iterdir()) == sorted(FILES)
