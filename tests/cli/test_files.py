"""Files in and out, and checking a set."""

import csv
import io
import json
from pathlib import Path

import pytest

import polyenum as pe
from polyenum._lattices import FAMILIES

from support import run_python

TYPED = "Tetrominoes\n\n####\n\n##\n##\n\n##.\n.##\n\n#..\n###\n\n.##\n##.\n"


def column(printed, name):
    return [row[name] for row in json.loads(printed)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_and_stdin_give_the_same(run, encoding):
    data = TYPED.replace("\n", "\r\n").encode(encoding)
    Path("my pieces.TXT").write_bytes(data)
    printed = run("classify 'my pieces.TXT' --json")
    assert column(printed, "name") == list("IOZJS")
    assert run("classify --json", data) == run("classify - --json", data) == printed


def test_files_and_shapes_mix_and_csv_agrees_with_json(run):
    Path("x").write_text("##\n")  # a file wins over the shape of the same spelling
    assert column(run("classify x '###' ./x --json"), "order") == [2, 3, 2]
    pe.save(pe.generate(3, family="polyhex"), "hexes.npz")
    for words in ["x '#/#/#/#'", "hexes.npz"]:
        rows = list(csv.DictReader(io.StringIO(run(f"classify {words} --csv"))))
        for row, record in zip(rows, json.loads(run(f"classify {words} --json")), strict=True):
            spelt = {k: v if isinstance(v, str) else json.dumps(v) for k, v in record.items()}
            assert row == {key: word.replace("null", "") for key, word in spelt.items()}


def test_repeats_and_missing(run):
    rows = json.loads(run("classify --repeats --missing --json", TYPED))
    assert [(r["problem"], r["number"], r["same_as"], r["name"]) for r in rows] == [
        ("repeated", 5, 3, "S"),
        ("missing", None, None, "T"),
    ]
    assert run("classify --repeats --kind one-sided", TYPED) == "No shape is repeated.\n"
    assert run("classify --repeats --kind one-sided --json", TYPED) == "[]\n"
    lacking = run("classify --missing --kind one-sided --order 2,4 --json", TYPED)
    assert sorted(column(lacking, "name"), key=str) == ["L", None, "T"]
    hexes = run("list 4 --family polyhex")
    assert "No shape" in run("classify --family polyhex --kind free --repeats --missing", hexes)


def test_an_ambiguous_file_names_the_flag_that_settles_it(run):
    assert "--filled" in run("classify", "XO\nXX\n", status=2)
    assert column(run("classify --filled X --json", "XO\nXX\n"), "shape") == ["#./##"]
    assert "--input-format" in run("draw", "[[0, 1], [1, 1]]", status=2)
    assert run("draw --input-format matrix", "[[0, 1], [1, 1]]") == ".#\n##\n"
    assert column(
        run("classify --input-format coordinates --json", "[[0, 1], [1, 1]]"), "order"
    ) == [2]


def test_a_slip_that_parts_a_shape_is_refused(run):
    message = run("classify", "#\n\n##.\n..#\n", status=2)
    assert "line 3: squares that touch" in message
    assert "--input-format 'grid'" in message


def test_b_file(run):
    assert run("count 4 --b-file --kind fixed") == "1 1\n2 2\n3 6\n4 19\n"
    assert run("count 7 --b-file --holes 1").endswith("6 0\n7 1\n")


@pytest.mark.parametrize("suffix", ["txt", "json", "npz"])
@pytest.mark.parametrize("family", FAMILIES)
def test_list_to_a_file(run, family, suffix):
    assert run(f"list 3 --family {family} --output a.{suffix}") == ""
    assert pe.load(f"a.{suffix}") == pe.catalog(3, family=family)
    assert len(json.loads(run("classify --json", Path(f"a.{suffix}").read_bytes()))) == pe.count(
        3, family=family
    )
    run(f"list 3 --family {family} --symmetry-order 5 -o a.{suffix}")
    assert (len(pe.load(f"a.{suffix}")), pe.load(f"a.{suffix}").family) == (0, family)


@pytest.mark.parametrize("suffix", ["txt", "npz"])
def test_list_streams_to_a_file(tmp_path, suffix):
    script = f"""
        import tracemalloc
        from polyenum._cli import commands, main

        commands._BATCH = 1000
        for order in ("3", "10"):  # the first loads what is imported late
            tracemalloc.start()
            main(["list", order, "--kind", "fixed", "-o", {str(tmp_path / f"a.{suffix}")!r}])
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        print(peak)
    """
    assert int(run_python(script).stdout) < 2_000_000  # the shapes as objects take twice that
    assert len(pe.load(tmp_path / f"a.{suffix}")) == 36446


def test_pictures_to_files(run):
    run("draw 5 --labels name --group-by symmetry --overlay graph,symmetry -o a.svg")
    options = {"labels": "name", "group_by": "symmetry", "overlay": ["graph", "symmetry"]}
    assert Path("a.svg").read_text() == pe.render(pe.generate(5), "svg", **options) + "\n"
    run("draw 4 --cell-mm 10 --paper letter -o a.pdf")
    assert b"612 792" in Path("a.pdf").read_bytes()
    run("tile 5x3 LPV --cell-mm 10 -o cut.svg")
    assert Path("cut.svg").read_text().count("<path") == 3


def test_pieces_from_a_file(run):
    pe.save([pe.PENTOMINOES[letter] for letter in "LPV"], "pieces.txt")
    assert run("tile 5x3 pieces.txt --count") == run("tile 5x3 LPV --count") != "0\n"
    assert run("tile 5x3x1 pieces.txt --count") == run("tile 5x3x1 LPV --count") != "0\n"
    pe.save(pe.Board.rectangle(width=2, height=2, family="polyhex"), "board.txt")
    pe.save(pe.generate(2, family="polyhex"), "pieces.json")
    assert run("tile board.txt pieces.json --copies 2 --count") == "2\n"


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("classify ./x", 2, "neither a file nor a shape"),
        ("classify nothing.txt", 2, "neither a file nor a shape"),
        ("classify '##' --order 2", 2, "--missing"),
        ("classify '##' --csv --json", 2, "not allowed"),
        ("classify '##' --input-format csv", 2, "matrix"),
        ("count 5 --b-file --json", 2, "not allowed"),
        ("list 5 -o a.svg", 2, "use draw"),
        ("list 5 -o a.rle", 2, "exactly one"),
        ("list 5 -o nowhere/a.txt", 1, "a.txt: No such file"),
        ("draw 5 -o a.gif", 2, ".png"),
        ("draw 5 -o a.txt --labels name", 2, "for a picture"),
        ("draw 5 --paper a4", 2, ".pdf"),
        ("draw 5 --cell-mm nan -o a.svg", 2, "cell_mm"),
        ("tile 10x6 5 -o a.npz", 2, ".svg"),
        ("tile 10x6 5 --count -o a.svg", 2, "--output"),
    ],
)
def test_bad_requests_write_nothing(run, monkeypatch, command, status, message):
    monkeypatch.setattr("polyenum._cli._abandon_output", lambda: None)
    (line,) = run(command, status=status).splitlines()
    assert message in line
    assert list(Path().iterdir()) == []


def test_a_shape_of_another_order_is_extra(run):
    rows = json.loads(run("classify '###' '#/#' '##/#.' --missing --order 3 --json"))
    assert [(row["problem"], row["number"]) for row in rows] == [("extra", 2)]


def test_every_command_takes_sets_letters_and_rows(run):
    assert run("draw pentominoes") == run("draw 5")
    assert run("classify tetrominoes --kind one-sided --missing") == "No shape is missing.\n"
    assert column(run("classify FIL --json"), "name") == list("FIL")
    assert run("tile '###/###' '##/#.' --copies 2 --count") == "2\n"
    assert run("tile '##?' 2 --title Hello") == "Hello\n\nAA?\n"
    run("tile 5x3 LPV --cell-mm 10 --labels name -o cut.svg")
    assert Path("cut.svg").read_text().count("<text") == 3


def test_count_replaces_its_file_only_when_done(run):
    assert run("count 8 --holes 1- --b-file -o b.txt") == ""
    run("count 99 --b-file -o b.txt", status=2)
    assert Path("b.txt").read_bytes().endswith(b"6 0\n7 1\n8 6\n")
    assert run("tally 7 --by holes --csv") == "holes,count\n0,107\n1,1\n"


@pytest.mark.parametrize("command", ["count 4", "list 4", "draw 4", "tile 2x1 2"])
def test_output_expands_a_tilde_that_the_shell_left(run, monkeypatch, command):
    Path("home").mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(Path("home").resolve()))
    name = "a.txt" if command[0] in "cl" else "a.svg"
    run(f"{command} --output=~/{name}")
    assert [path.name for path in Path("home").iterdir()] == [name]


def test_a_count_keeps_no_draft_that_a_kill_would_leave(run, monkeypatch):
    monkeypatch.setattr("polyenum.count", lambda *_, **__: len(list(Path().iterdir())))
    run("count 4 -o files.txt")
    assert Path("files.txt").read_text() == "0\n"


@pytest.mark.parametrize(
    ("command", "work"), [("count 4", "count"), ("tile 2x1 2", "Puzzle.solve")]
)
def test_a_bad_output_is_found_before_the_work(run, monkeypatch, command, work):
    monkeypatch.setattr("polyenum._cli._abandon_output", lambda: None)
    monkeypatch.setattr(f"polyenum.{work}", lambda *_, **__: pytest.fail("the work began"))
    assert "nowhere" in run(f"{command} -o nowhere/a.svg", status=1)
