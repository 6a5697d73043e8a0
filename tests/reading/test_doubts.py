"""Text that could lose a part or break into scraps is read rightly, or refused with the cause."""

import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._checks.advice import Option

BENT, T, F = "##/#.", "###/.#.", ".##/##./.#."
TURNS = [[0, 1, 0, 1, 1, 1, 0, 0, 0], [0, 1, 0, 0, 1, 1, 0, 1, 0]]
TWISTED = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]]


def shown(text, **options):
    return " ".join(str(s).replace("\n", "/") for s in pe.load(io.StringIO(text), **options))


def refusal(text, **options):
    with pytest.raises(pe.ShapeError) as error:
        shown(text, **options)
    return error.value.args[0]


def options_in(message):
    return [part for part in getattr(message, "parts", ()) if isinstance(part, Option)]


@pytest.mark.parametrize(
    ("text", "shapes"),
    [
        # Columns, by their names
        ("part,x,y\n1,0,0\n1,1,0\n1,1,1\n2,0,0\n2,1,0\n2,2,0", ".#/## ###"),
        ("Y;X;Piece\n0;0;a\n0;5;b\n0;1;a\n1;5;b", "## #/#"),
        ("part,x,y\n1,0,0\n1.0,1,0", "##"),
        ("piece x y\nA 0 0\nA 1 0\nB 0 0", "## #"),
        ("Piece name,x,y\nbar,0,0\n,1,0\n,,\ndot,0,0", "## #"),
        ("shape,rotation,x,y\nI,0,0,0\nI,0,1,0\nI,1,0,0\nI,1,0,1", "## #/#"),
        ("id,x,y\n0,0,0\n1,1,0", "##"),
        ("id,x,y\n0,0,0\n0,1,0\n1,0,0", "## #"),
        (",x,y\n0,0,0\n1,1,0\n,x,y\n0,0,0\n1,0,1", "## #/#"),
        ("x,y,Remarks\n0,0,a b\n1,0,", "##"),
        ('My cells\n\nx,y,Note\n0,0,"a, b"\n1.0,0,"two\nlines"\n! the end', "##"),
        ("| piece | x | y |\n|---|---|---|\n| a | 0 | 0 |\n| a | 1 | 0 |", "##"),
        ("name,shape,order\n,##,2\n,#,1\nT,###/.#.,4", f"## # {T}"),
        ("shape  name  order\n#./##  -     3\n###    -     3", "#./## ###"),
        ("Shape one\n###\n###", "###/###"),
        ("Pieces as x y\n0 0 1 0 2 0", "###"),
        # Data frames
        (",0,1,2\n0,0,1,1\n1,1,1,0\n2,0,1,0", F),
        ("0,1,2\n0,1,1\n1,1,0\n0,1,0", F),
        (",a,b,c\n0,1,1,1\n1,0,1,0", T),
        ('"","V1","V2","V3"\n"1",1,1,1\n"2",0,1,0', T),
        ("   0  1  2\n0  1  1  1\n1  0  1  0", T),
        (",0,1,2\n0,A,A,B\n1,A,B,B", f"{BENT} .#/##"),
        (",A,B\nA,A,B", ".#/## #/#"),
        (",0.0,1.0,2.0\n0.0,1.0,1.0,1.0\n1.0,0.0,1.0,0.0", T),
        # A size above each picture
        ("1 2\n1 1", "#/#"),
        # Objects
        ('{"order": ["I", "L"], "pieces": {"I": [[1,1,1]], "L": ["##", "#."]}}', f"### {BENT}"),
        ('{"a": "#", "b": "##", "c": "xx/x.", "by": "me"}', f"# ## {BENT}"),
        ('[{"x": 0, "y": 0}, {"y": 0, "x": 1}]', "##"),
        ('[\n[{"x": 0, "y": 0}, {"x": 0, "y": 1}],\n[{"x": 0, "y": 0}]\n]', "#/# #"),
        # Comments and page breaks
        ("##\n\f\n##\n\f", "## ##"),
        ("x = 3, y = 1\n3o!\nboo", "###"),
        ("x = 3, y = 1\n3o!\nIt cost $5\nx = 2, y = 1\n2o!", "### ##"),
        ("3o!\n2o!\nboo", "### ##"),
        ("x = 3, y = 2, rule = B3/S23\n3O$BO!", T),
        ("A.B\nA.B", "#/# #/#"),
    ],
)
def test_nothing_is_lost_or_broken_up(text, shapes):
    assert shown(text) == shapes


@pytest.mark.parametrize(
    ("text", "cause", "readings"),
    [
        (json.dumps({"tee": {"size": 3, "turns": TURNS}}), "the key 'size' is not understood", {}),
        ("[[1, 1, 0, 0, 1, 1], [1, 0, 0, 1, 1, 1]]", "the cells form 2 parts: row 1", {}),
        ('[{"grid": [true, false, false, true, true, false]}]', "this is not a list of cells", {}),
        (
            "\xb7P\xb7P\xb7Q\xb7\n\xb7P\xb7Q\xb7Q\xb7",
            "these letters could be pieces or words",
            {"letters": "#/# # #/# #"},
        ),
        ("A-A-B\nC-C-B", "the marks between these letters could be", {"letters": "# # #/# # #"}),
        (",0,1\n0,1,1\n1,1,0", "these could be cells or the labels", {"matrix": "##/#."}),
        ("[transpose([(0, 0), (1, 0), (2, 0)])]", "this is not JSON or a plain", {}),
        ("np.rot90([[1, 1, 1]])", "this is not JSON or a plain", {}),
        ("Mirror([(0, 0), (1, 0)])", "this is not JSON or a plain", {}),
        ("array([[1, 1, 1]]).transposed", "this is not JSON or a plain", {}),
        ("##\n\f##", "form feed", {}),
        ("##\n\ufeff##", "a form feed or a byte-order mark", {}),
        ("x = 3, y = 1\n3o!\n2o$o!", "comment after", {}),
        ("x = 3, y = 2, rule = LifeSuper\n3O$2BO!", "'O' is not b, o, '.', A", {}),
        ("x = 3, y = 1, rule = 345/2/4\n3B!", "'B' is not b, o, '.', A", {}),
        ("x,y,colour\n0,0,red\n1,0,red\n2,0,blue", "'colour' could tell pieces apart", {}),
        ("x,y,note\n0,0,a\n\n1,0,b", "empty rows", {}),
        ("part,x,y\n1,0,0\n1,,0", "a number is missing", {}),
        ("part,x,y\n1,0,0\n1,1,0,7", "more entries", {}),
        ("part,x,y\nNaN,0,0\n1,1,0", "this cell has no piece", {}),
        ("x,y,note\nn/a,0,a\n1,0,b", "'n/a' is not a whole number", {}),
        ("piece,row,col\n1,0,0\n1,0,1", "x, then y", {}),
        ("x,y,z\n0,0,0\n1,0,0\n1,0,1\n2,0,1", "the columns x, y, z are not", {"polycube": None}),
        (json.dumps([TWISTED]), "solid", {"matrix": "#../##./###", "polycube": None}),
        ("[[0, 0, 0], [1, 0, 0], [2, 0, 0]]", "this could be a matrix or the", {"polycube": None}),
        ("0 0 0\n1 0 0\n2 0 0", "this could be a matrix or the", {"polycube": None}),
        # An option that would fail or give scraps is not named.
        ("#.#/#..\n##/##", "2 parts", {}),
        ("2 2\n P\nPP\n3 3\nQQQ", "'P' is not a whole number", {}),
        ("#.#.#\nHello there\n#", "title", {}),
    ],
)
def test_a_refusal_names_its_cause_and_only_options_that_work(text, cause, readings):
    message = refusal(text)
    assert cause in message
    assert [option.value for option in options_in(message)] == list(readings)
    for option in options_in(message):
        shapes = shown(text, **{option.name: option.value})
        assert readings[option.value] in (shapes, None)


def test_two_options_may_be_given_together():
    assert shown("@ @\n@ @", filled="@", format="matrix") == "##/##"


def test_filled_names_digits_unless_it_is_an_entry():
    anchored = "[[[1, 2, 1], [0, 1, 0]], [[2, 2]]]"
    assert "not a cell" in refusal(anchored)
    assert shown(anchored, filled="12") == f"{T} ##"
    assert shown("[[[12, 12, 1]], [[2, 12]]]", filled="12") == "## #"


def test_letters_in_a_list_are_a_tiling_when_asked():
    assert shown('["AAB", "ABB"]', format="letters") == f"{BENT} .#/##"


def test_the_cells_of_solids_are_read_as_such():
    solids = [TWISTED, [[0, 0, 0], [0, 0, 1]], [[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 1, 0]]]
    table = [f"{z},{n},{x},{y}" for n, cells in enumerate(solids) for x, y, z in cells]
    for text in [
        json.dumps(solids),
        json.dumps([{"shape": json.dumps(cells), "cells": cells} for cells in solids]),
        "\n".join(["z,piece,x,y", *table]),
        "\n".join(["order,shape", *(f'{len(cells)},"{cells}"' for cells in solids)]),
    ]:
        found = pe.load(io.StringIO(text), family="polycube")
        assert list(found) == [pe.Polyform(cells, "polycube") for cells in solids]
        assert refusal(text)


BITS = [*"##..XO@AB012 ,,|/\n\n\n\f", "x,y,part\n", ",0,1\n", "2 2\n", "[[", "]]", "# a note\n"]


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(BITS), max_size=14).map("".join))
def test_any_option_that_is_named_reads_the_text(text):
    try:
        shown(text)
    except pe.ShapeError as error:
        for option in options_in(error.args[0]):
            assert option.value is None or shown(text, **{option.name: option.value})


def test_a_form_feed_joins_no_polycubes():
    with pytest.raises(pe.ShapeError, match="form feed"):
        pe.load(io.StringIO("##\f##"), family="polycube")
