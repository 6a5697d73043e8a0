"""Each form of text, as people write it, gives the shapes that it shows."""

import io

import numpy as np
import pytest

import polyenum as pe

F, L, T, SQUARE = ".##/##./.#.", "#./#./##", "###/.#.", "##/##"
X, U = ".#./###/.#.", "#.#/###"


def shown(text, **options):
    return " ".join(str(s).replace("\n", "/") for s in pe.load(io.StringIO(text), **options))


ONE_F = [
    *(".##\n##.\n.#.".replace("#", cell) for cell in "#XxO*1oF\u2588\u25a0"),
    *(".##\n##.\n.#.".replace(".", gap) for gap in " 0-_\xb7\u2591\xa0"),
    ".##|##.|.#.",
    ".##/##./.#./",
    ".##/\n##./\n.#.",
    ".## / ##. / .#.",
    ".##/ ##./ .#.",
    "    .##/##./.#.",
    " ##/##/ #",
    "|.##|\n|##.|\n|.#.|",
    "| |#|#|\n|#|#| |\n| |#| |",
    "\t.##\n\t##.\n\t.#.",
    '".##"\n"##."\n".#."',
    "\u2026..\n..##.\n.##..\n..#..",
    ". # #\n# # .\n. # .",
    ".  #  #\n#  #  .\n.  #  .",
    ". # #/# # ./. # .",
    "  F F\nF F\n  F",
    "0 1 1\n1 1 0\n0 1 0",
    "0 1 1\n1 1\n0 1",
    "0  1 1\n1 1 0\n0 1 0",
    "  1 1\n1 1\n  1",
    "0 1 1/1 1 0/0 1 0",
    "0,1,1;1,1,0;0,1,0",
    "0, 1, 1\n1, 1, 0\n0, 1, 0",
    ",1,1\n1,1,\n,1,",
    ",,,\n,,x,x\n,x,x,\n,,x,\n,,,",
    "sep=;\n;1;1\n1;1;\n;1;",
    "\t1\t1\n1\t1\t\n\t1\t",
    '"0","1","1"\n"1","1","0"\n"0","1","0"',
    "A,B,C\n0,1,1\n1,1,0\n0,1,0",
    "FALSE,TRUE,TRUE\nTRUE,TRUE,FALSE\nFALSE,TRUE,FALSE",
    "0,00;1,00;1,00\n1,00;1,00;0,00\n0,00;1,00;0,00",
    "0,0;1,0;1,0\n1,0;1,0;0,0\n0,0;1,0;0,0",
    "0.0,1.0,1.0\n1.0,1.0,\n,1.0,",
    "[[0, 1, 1], [1, 1, 0], [0, 1, 0]]",
    "[0, 1, 1],\n[1, 1, 0],\n[0, 1, 0]",
    "[[0 1 1]\n [1 1 0]\n [0 1 0]]",
    "[[0. 1. 1.]\n [1. 1. 0.]\n [0. 1. 0.]]",
    "[[False  True  True]\n [ True  True False]\n [False  True False]]",
    "array([[0, 1, 1],\n       [1, 1, 0],\n       [0, 1, 0]], dtype=uint8)",
    "F = [  # Golomb's name\n    (0, 1, 1),\n    (1, 1, 0),\n    (0, 1, 0),\n]",
    '[".##", "##.", ".#."]',
    '[[".", "#", "#"], ["#", "#", "."], [".", "#", "."]]',
    '{"name": "F", "colour": [9, 9, 9], "cells": [[0, 1], [1, 0], [1, 1], [1, 2], [2, 2]]}',
    "Polyomino.parse('.##/##./.#.')",
    "[(0, 1), (1, 0), (1, 1), (1, 2), (2, 2)]",
    "((0, 1), (1, 0), (1, 1), (1, 2), (2, 2))",
    "{(-1, 0), (0, -1), (0, 0), (0, 1), (1, 1)}",
    "[[0.0, 1.0], [1.0, 0.0], [1.0, 1.0], [1.0, 2.0], [2.0, 2.0]]",
    "(0, 1) (1, 0) (1, 1) (1, 2) (2, 2)",
    "0,1 1,0 1,1 1,2 2,2",
    "0,1;1,0;1,1;1,2;2,2",
    "-1 0 0 -1 0 0 0 1 1 1",
    "\u22121 0 0 \u22121 0 0 0 1 1 1",
    "0 1 1 0 1 1 1 2 2 2  # the F",
    "F: 0 1 1 0 1 1 1 2 2 2",
    "0 1 1 0 1 1 1 2 2 2\nHc = 0 Hh = 1",
    "x,y\n0,1\n1,0\n1,1\n1,2\n2,2",
    "y,x\n1,0\n0,1\n1,1\n2,1\n2,2",
    "x;y\n0;1\n1;0\n;\n1;2\n1;1\n2;2",
    "O? 0 1 1 0 1 1 1 2 2 2",
    "!Name: R-pentomino\n!\n.OO\nOO\n! a remark\n.O",
    "#N R-pentomino\nx = 3, y = 3, rule = B3/S23\nb2o$2o$bo!",
    "x=1,y=99\nb2\no$2o\n$bo",
    "x = 3, y = 3\nb2o$2o$bo! the end\nand a remark",
    "b2o$2o$bo!",
    "x = 3, y = 3, rule = B3/S23\n.2A$2A$.A!",
]


@pytest.mark.parametrize("text", ONE_F)
def test_every_form_of_one_shape(text):
    assert shown(text) == F
    assert pe.Polyomino.parse(text) == pe.Polyomino.parse(F)


SAVED = {
    "crlf": lambda text: (text + "\n").replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    **{
        encoding: lambda text, encoding=encoding: (text + "\n").encode(encoding)
        for encoding in ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
    },
    "trailing spaces": lambda text: (text + "\n").replace("\n", "  \n").encode(),
    "indented": lambda text: ("\n" + text).replace("\n", "\n    ").encode(),
    "empty rows": lambda text: f"\n\n{text}\n\n \n".encode(),
    "title": lambda text: f"Pentominoes\n{text}".encode(),
    "long title": lambda text: f"My pieces (2nd try), 2024-01-02 10:30\n\n{text}".encode(),
    "comments": lambda text: f"# Pi\xe8ce n\xb0 1\n! by me\n// more\n{text}\n# The end".encode(),
    "fence": lambda text: f"```\n{text}\n```".encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_the_way_of_saving_changes_nothing(way):
    for text in ONE_F:
        if text[0] == "\t" and way == "indented":
            continue
        if (text[:3] == " ##" and "/" in text and way == "indented") or (
            text[0] == "!" and way in ("title", "long title", "comments", "fence")
        ):
            continue  # leading spaces count, and only a first line names a Life pattern
        if way[-2:] in ("le", "be") and not text[0].isascii():
            continue  # with no byte-order mark, the first character gives the encoding
        assert list(pe.load(io.BytesIO(SAVED[way](text)))) == [pe.Polyomino.parse(F)], text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Pi\xe8ce \u2013 F\n\xb7##\n##\xb7\n\xb7#\xb7", "cp1252"),
        ("Pi\xe8ce F\n \u2588\u2588\n\u2588\u2588\n \u2588", "cp437"),
        ("\xb7\u25a0\u25a0\r\n\u25a0\u25a0\xb7\r\n\xb7\u25a0\xb7", "cp437"),
        ("\u2591\u2588\u2588/\u2588\u2588\u2591/\u2591\u2588\u2591", "cp850"),
    ],
)
def test_a_code_page_may_spell_a_title_but_not_a_picture(text, encoding):
    with pytest.raises(pe.ShapeError, match="save the file as UTF-8"):
        pe.load(io.BytesIO(text.encode(encoding)))
    assert pe.load(io.BytesIO(f"Pi\xe8ce F\n{F}".encode(encoding)))[0].code() == 182


@pytest.mark.parametrize(
    "options", [{}, {"delimiter": ","}, {"fmt": "%4d"}, {"fmt": "%.1f", "delimiter": "\t"}]
)
@pytest.mark.parametrize("header", ["", "F", "the F\n3 3", "x y"])
def test_savetxt(options, header):
    shape = pe.Polyomino.parse(F)
    for array in np.asarray(shape), np.array(shape.cells) + 9, [np.ravel(shape.cells) - 1]:
        if header == "x y" and np.shape(array) == (3, 3):
            continue
        file = io.StringIO()
        np.savetxt(file, array, header=header, **options)
        assert shown(file.getvalue()) == F


@pytest.mark.parametrize(
    ("text", "shapes"),
    [
        ("##\n##\n\n\n###\n.#.\n\n##\n##", f"{SQUARE} {T} {SQUARE}"),
        # Sheets go band by band, and from left to right however tall the shapes are.
        ("..  #.\n##  #.\n##  ##\n......\n###\n.#.", f"{SQUARE} {L} {T}"),
        ("#  #\n#  #", "#/# #/#"),
        ("# #\n###", U),
        ("1 1\n111", U),
        ("## / ##", SQUARE),
        ("1E+00,1E+00,1E+00\n0E+00,1E+00,0E+00", T),
        ("I = [(0, 0), (1, 0)]\nT = [[1, 1, 1], [0, 1, 0]]", f"## {T}"),
        ("# .#\n# ##", "#/# .#/##"),
        ("10 10 11 10\n10 10 11 11", "#/# #/# ##/## #./##"),
        ("011 11\n110 11\n010", f"{F} {SQUARE}"),
        ("1,1,,1\n1,1,,1\n,,,\n1,1,1,\n,1,,", f"{SQUARE} #/# {T}"),
        ("1 1\n1 1", SQUARE),
        ("10\n10\n11", L),
        ("10 10 11 10", "##"),
        ("0 0 1 0 0 1", "#./##"),
        ("[(0, 1), (1, 1)]", "##"),
        ("x y\n0 1\n1 1", "##"),
        ("0 0\nHc = 0 Hh = 0\n0 0 1 0\nHc = 1 Hh = 1", "# ##"),
        ("0 0\n0 0 1 0\n0 0 1 0 2 0", "# ## ###"),
        ("5 5\n5 6\n\n2 2\n3 2", "#/# ##"),
        ("0,0,1,0,,\n0,0,1,0,2,0", "## ###"),
        ("####\n##/##\n###/.#.", f"#### {SQUARE} {T}"),
        ("  ##/##\n  ###/ #", f"{SQUARE} {T}"),
        ("O: ##/##\nI: ####\nT = ###/.#.", f"{SQUARE} #### {T}"),
        ("##/##  # square\n####  # bar", f"{SQUARE} ####"),
        ("O\n##\n##\n\nX\n.#.\n###\n.#.", f"{SQUARE} {X}"),
        ("X\nX\nXX", L),
        ("O\n11\n11\n\nI\n1111", f"{SQUARE} ####"),
        ("1.\n##\n##\n\n2.\n###\n.#.", f"{SQUARE} {T}"),
        ("# 1\n##\n##\n\n# X\n.#.\n###\n.#.", f"{SQUARE} {X}"),
        ("Piece 1\n##\n##\nPiece 2\n###\n.#.", f"{SQUARE} {T}"),
        ("n = 4\nO:\n##\n##\n-----\nT:\n###\n.#.", f"{SQUARE} {T}"),
        ("O   T\n##  ###\n##   #", f"{SQUARE} {T}"),
        ("# L piece\n#\n#\n##", L),
        ("# 0 0 1 0\n0 0 1 0 2 0", "###"),
        ("AAB\nAAB\nCCB", f"{SQUARE} #/#/# ##"),
        ("A A B\nA A B\nC ? B", f"{SQUARE} #/#/# #"),
        ("AABAA\n..B..", "## #/# ##"),
        ("Solution 1\naabb\nccdd", "## ## ## ##"),
        ("Pentominoes\nAAAAABBBBBC", "##### ##### #"),
        ("ABCD\nABCD", "#/# #/# #/# #/#"),
        ('{"O": "##/##", "O": ["###", ".#."], "note": "two"}', f"{SQUARE} {T}"),
        ("O = [[1, 1], [1, 1]]\nT = [[1, 1, 1], [0, 1, 0]]", f"{SQUARE} {T}"),
        ("{'I': {(0, 0), (1, 0)}, 2: [(0, 0)],}", "## #"),
        ("[[[0, 0], [1, 0]], [[0, 0], [1, 0], [2, 0]]]", "## ###"),
        ('["##/##", "####"]', f"{SQUARE} ####"),
        ("x = 2, y = 2\n2o$2o!\n#N T\nx = 3, y = 2\n3o$bo!", f"{SQUARE} {T}"),
    ],
)
def test_several_shapes_and_the_lines_among_them(text, shapes):
    assert shown(text) == shapes


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("XOO\nOOX", {"filled='O'": ".##/##.", "filled='X'": "# #"}),
        ("X,O\nX,X", {"filled='O'": "#", "filled='X'": "#./##"}),
        ("[[0, 1], [1, 1]]", {"format='matrix'": ".#/##", "format='coordinates'": "##"}),
        ("0 1\n1 1", {"format='matrix'": ".#/##", "format='coordinates'": "##"}),
        ("0 0 1 0", {"format='matrix'": "#", "format='coordinates'": "##"}),
        ("# #\n# #", {"format='matrix'": SQUARE, "format='grid'": "#/# #/#"}),
        ("#|#\n#|.", {"format='matrix'": "##/#."}),
        ("X\n.X.\nXXX\n.X.", {"format='grid'": f"# {X}"}),
        ("A\nBB", {"format='letters'": "# ##"}),
        ("abcd\neeee", {"format='letters'": "# # # # ####"}),
        ("# Pieces\n#\n\n##", {"format='grid'": "# ##"}),
        (".#\n\n##", {"format='grid'": "# ##"}),
        ("1122\n1332", {"format='letters'": "##/#. ##/.# ##"}),
    ],
)
def test_a_doubt_is_refused_and_its_option_settles_it(text, readings):
    with pytest.raises(pe.ShapeError, match=r"line \d") as error:
        shown(text)
    for option, shapes in readings.items():
        assert option in str(error.value)
        name, value = option.split("=")
        assert shown(text, **{name: value.strip("'")}) == shapes


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("Title\n~@@\n@@~\n~@~", "@"),
        ("#--\n--#\n#-#", "-"),
        ("#..\n..#\n#.#", "."),
        ("cab\nbac\ncac", "ab"),
        ("100\n001\n101", "0"),
        ("1 2 2\n2 2 0\n7 2 0", "2"),
        ("1 12 12\n12 12 2\n1 12 0", "12"),
        ("no,yes,yes\nyes,yes,no\nno,yes,no", "yes"),
        ("[[1, 2, 2], [2, 2.0, 0], [1, 2, 1]]", "2"),
        ("X O O\nO O X\nX O X", "O"),
    ],
)
def test_filled_names_the_cells(text, filled):
    assert shown(text, filled=filled) == F


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("##\n#%", 2, "'%' at row 2, column 2 is"),
        ("##a#\n####", 1, "'a'"),
        ("##\n##\nX", 3, "'X' at row 3, column 1 could"),
        ("#\nH\n#", 2, "'H' at row 2, column 1 is"),
        ("##\n! why\n##", 2, "a comment between two rows could part"),
        (".##  the F\n##.\n.#.", 1, "'t'"),
        ("##  square\n##", 1, "'s'"),
        ("L: ###\n   #..", 2, "this is not a whole shape"),
        ("0,1,1,the F\n1,1,0\n0,1,0", 1, "the F"),
        ("##/##\n.##\n##.", 2, "blank line"),
        ("##/##\n#.#/#..", 2, "2 parts"),
        ("\t#\n###", 2, "the entry '###' is neither a cell"),
        ("A A\n B B", 1, "uneven"),
        ("0 1 1\n1 2 0", 1, "'0 1 1' is not a whole"),
        ("0 0.5 1\n1 1 0", 1, "whole number"),
        ("0 0 1 0 2 0\n0 0 1 0 2", 2, "'0 0 1 0 2' is not"),
        ("0 0 1 0 2 0\n\n0 0 2 0", 3, "2 parts"),
        ("10 10 11 11", 1, "2 parts"),
        ("0 0 2 0 1 0 2 0", 1, "twice"),
        ("0,0,,1,0,2,0", 1, "missing"),
        ("5 5\n5 6\n5 7 5 8", 1, "'5 5' is not a whole shape"),
        ("x,y\n0,1\n\n1,0\n1,1", 3, "empty rows"),
        ("#DIV/0!,1,1\n1,1,0\n0,1,0", 1, "the entry '#DIV' is neither a cell"),
        ("x,y\n#N/A,1\n1,0\n1,1", 2, "#N/A"),
        ("n/a,x,x\nx,x,x", 1, "these letters could be pieces or words"),
        ("x,y\ntwo,2\n1,0\n1,1", 2, "'two' is not a whole number"),
        ("zero 0 1 0\n0 0 1 0 2 0", 1, "'zero 0 1 0' is neither a"),
        ('["foo", "bar"]', 1, "letters"),
        ("##/## #./##", 1, "2 parts"),
        ("##|#.\n#.|..", 1, "these bars could part layers or entries"),
        ("011\n23", 2, "'2'"),
        ("row,col\n0,0\n0,1\n0,2", 1, "x, then y"),
        ("[(0, 0), (1, 1)]", 1, "2 parts"),
        ("[\n[[0, 0], [2, 0], [1, 0]],\n[[0, 0], [2, 0.5]]\n]", 1, "'0.5' is not a whole number"),
        ("[\n[[0, 0], [2, 0], [1, 0]],\n[]\n]", 1, "a shape needs at least one cell"),
        ("[[0, 0],\n [2, 0", 2, "this is not JSON or a plain"),
        ("[[1, 1, 1], [1]]", 1, "differ in length"),
        ("[[2, 2], [2, true]]", 1, "'True' is not a whole number"),
        ("[[0, 2], [1, 2]]\n.##", 2, "this is not JSON or a plain"),
        ("H? 0 0 1 0\nO? 0 0 1 0", 2, "the family here is polyomino, not polyhex"),
        ("I? 0 0 1 0", 1, "1 0 is no cell"),
        ("x = 3, y = 3\nbo$2bo$3o!", 1, "polyking"),
        ("x = 3, y = 3\n2o$2!", 2, "count"),
        ("!Name: two\nOO\n\nOO", 2, "2 parts"),
        ("#Life 1.06\n0 0\n0 1\n0 2", 1, "RLE"),
        ("\n...\n...", 1, "there are no cells here"),
        ("##\n#\0", 2, "not text"),
    ],
)
def test_a_fault_gives_the_file_and_the_line(text, line, words, tmp_path):
    (tmp_path / "bad.txt").write_text(text)
    with pytest.raises(pe.ShapeError, match=rf"bad\.txt, line {line}: ") as error:
        pe.load(tmp_path / "bad.txt")
    assert words in str(error.value)


@pytest.mark.parametrize("text", ["##\n\n##", "##.##", "AAB", "##/##\n###", "0 0 1 0 2 0\n" * 2])
def test_parse_holds_one_shape(text):
    assert len(shown(text).split()) == 2
    with pytest.raises(pe.ShapeError, match=r"second shape|2 parts"):
        pe.Polyomino.parse(text)


def test_families_that_a_text_names_or_allows():
    glider = "x = 3, y = 3\nbo$2bo$3o!"
    assert [len(s) for s in pe.load(io.StringIO(glider), family="polyking")] == [5]
    assert [len(s) for s in pe.load(io.StringIO("#.#..#\n.#...#"), family="polyking")] == [3, 2]
    hexagons = "H? -1 1 0 0 1 0"
    assert list(pe.load(io.StringIO(hexagons))) == [
        pe.Polyform([(-1, 1), (0, 0), (1, 0)], "polyhex")
    ]
    with pytest.raises(pe.ShapeError, match="polyhex, not polyomino"):
        pe.Polyomino.parse(hexagons)
    with pytest.raises(pe.ShapeError, match="a space between them"):
        shown("##", family="polyhex")


@pytest.mark.parametrize("name", ["two.cells", "TWO.CELLS"])
def test_the_suffix_of_a_life_pattern_makes_it_one_shape(name, tmp_path):
    (tmp_path / name).write_text("OO.OO\n")
    with pytest.raises(pe.ShapeError, match="2 parts"):
        pe.load(tmp_path / name)
    assert len(pe.load(tmp_path / name, format="grid")) == 2


@pytest.mark.parametrize("text", ["", "\n", "x,y\n", "My pieces\n"])
def test_a_file_with_no_shapes_is_a_failed_export(text, tmp_path):
    (tmp_path / "none.csv").write_text(text)
    with pytest.raises(pe.ShapeError, match=r"empty|no cells"):
        pe.load(tmp_path / "none.csv")


def test_an_empty_file_is_refused_by_way_of_a_tilde_too(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "none.csv").touch()
    with pytest.raises(pe.ShapeError, match="empty"):
        pe.load("~/none.csv")


def test_arguments(tmp_path):
    with pytest.raises(FileNotFoundError):
        pe.load(tmp_path / "none.txt")
    with pytest.raises(TypeError):
        pe.load(0)
    with pytest.raises(TypeError, match="filled"):
        shown("11", filled=1)
    with pytest.raises(ValueError, match="grid, matrix"):
        shown("##", format="csv")
    for options in [{"filled": ""}, {"filled": "/"}, {"filled": "o", "format": "rle"}]:
        with pytest.raises(ValueError, match="filled"):
            shown("##", **options)
