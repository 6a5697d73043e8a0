"""The commands that ask a question about a shape."""

import json

import polyenum as pe


def test_contains(run):
    assert run("contains '###/###' U") == "true\n"
    assert run("contains '###/###' '#/#/#' --kind fixed") == "false\n"
    assert "two shapes, not 3" in run("contains FIL", status=2)


def test_superforms(run):
    found = json.loads(run("superforms pentominoes --json"))
    assert [len(each["cells"]) for each in found] == [9, 9]
    run("superforms tetrominoes --output found.txt")
    assert pe.load("found.txt") == pe.Catalog(pe.superforms(pe.generate(4)))


def test_multiple(run):
    first, second = json.loads(run("multiple '##' '###' --json"))
    assert (len(first["placements"]), len(second["placements"])) == (3, 2)
    assert run("multiple L T").lower().count("t") == 10
    assert "at most 3 copies" in run("multiple T X --most-copies 3", status=1)


def test_rectangles(run):
    assert run("rectangles L --most-side 5") == "5x2\n5x4\n"
    assert json.loads(run("rectangles '##' --most-side 2 --json"))[0] == {"width": 2, "height": 1}


def test_tile_plane(run):
    found = json.loads(run("tile-plane X --json"))
    assert (found["torus"][0] * found["torus"][1], len(found["placements"])) == (5, 1)
    assert "1 ring cannot be laid" in run("tile-plane '###/#.#/###'", status=1)
    assert "flat shapes" in run("tile-plane --family polycube '##|#.'", status=2)


def test_sample(run):
    expected = pe.sample(20, "fixed", size=3, seed=4)
    lines = run("sample 20 --kind fixed --size 3 --seed 4").split()
    assert list(map(pe.Polyomino.parse, lines)) == list(expected)
    run("sample 20 --kind fixed --size 3 --seed 4 --output some.npz")
    assert pe.load("some.npz") == expected
    assert "2,000" in run("sample 2001", status=2).replace("2000", "2,000")
