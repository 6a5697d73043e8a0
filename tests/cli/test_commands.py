import io
import json
import os
import shlex
import signal
import subprocess
import sys

import pytest

import polyenum as pe
from polyenum._cli import main
from polyenum._lattices import FAMILIES, SQUARE
from polyenum._properties.table import properties_of

PROGRAM = [sys.executable, "-m", "polyenum"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.mark.parametrize(
    ("options", "number"),
    [
        ("14", 901971),
        ("5 --kind ONE_SIDED", 18),
        ("10 --kind fixed --method redelmeier --workers 2 --no-progress", 36446),
        ("24 --method transfer-matrix", 654999700403),
        ("7 --holes 0", 107),
        ("1-5", 21),
        ("any --width 4 --height 4", 1051),
        ("1-5 --symmetric diagonal-mirror", 9),
        ("5 --height 1-2", 6),
        ("5 --height 1,3-9", 7),
        ("5 --height 1 --height 3", 7),
        ("--is-cube-net true 6", 11),
        ("6 --is-cube-net False", 24),
        ("5 --symmetry full,half-turn", 2),
        ("5 --height 2 --is-tree true", 4),
        ("18 --symmetric axis-mirror", 27548 + 9910),
        ("5 --symmetric diagonal-mirror --kind fixed --method transfer-matrix", 5),
        ("8 --symmetric full --holes 1", 1),
    ],
)
def test_count(run, options, number):
    assert run(f"count {options}") == f"{number}\n"


@pytest.mark.parametrize("name", properties_of(SQUARE))
def test_each_row_of_a_tally_can_be_had_by_a_filter(run, name):
    header, *rows = (line.split() for line in run(f"tally 6 --by {name}").splitlines())
    assert header == [name, "count"]
    assert sum(int(number) for _, number in rows) == 35
    for value, number in rows:
        assert run(f"count 6 --{name.replace('_', '-')} {value}") == f"{number}\n"


def test_symmetric_counts_as_json_and_as_a_b_file(run):
    command = "count 5 --symmetric diagonal-mirror"
    assert json.loads(run(f"{command} --json")) == {"order": 5, "kind": "fixed", "count": 5}
    assert run(f"{command} --b-file").endswith("1 1\n2 0\n3 2\n4 1\n5 5\n")


def test_list_keeps_the_order_of_the_library(run):
    lines = run("list 6 --kind fixed").splitlines()
    assert list(map(pe.Polyomino.parse, lines)) == list(pe.generate(6, "fixed"))


def test_json(run):
    assert json.loads(run("count 5 --json")) == {"order": 5, "kind": "free", "count": 12}
    records = json.loads(run("list 5 --json"))
    assert [pe.Polyomino(record["cells"]) for record in records] == list(pe.generate(5))
    assert [record["shape"] for record in records] == run("list 5").split()
    assert json.loads(run("list 5 --holes 1 --json")) == []
    assert json.loads(run("tally 3 --by width,is-snake --by symmetry --json")) == [
        {"width": 2, "is_snake": True, "symmetry": "diagonal-mirror", "count": 1},
        {"width": 3, "is_snake": True, "symmetry": "both-axes", "count": 1},
    ]


def test_classify(run):
    f, ring = json.loads(run("classify .##/##./.#. ###/#.#/##. --json"))
    assert list(f) == ["shape", "name", "order", "code", *properties_of(SQUARE)]
    assert (f["name"], f["order"], f["code"], f["is_chiral"]) == ("F", 5, 182, True)
    assert (ring["name"], ring["holes"], ring["symmetry"]) == (None, 1, "diagonal-mirror")
    header, row = (line.split() for line in run("classify ###/#.#/##.").splitlines())
    table = dict(zip(header, row, strict=True))
    assert (table["name"], table["holes"], table["is_snake"]) == ("-", "1", "true")


def test_the_code_follows_the_kind(run):
    assert json.loads(run("classify #/# --json"))[0]["code"] == 3
    assert json.loads(run("classify #/# --kind fixed --json"))[0]["code"] == 5


def test_a_code_of_thousands_of_digits_is_printed(run):
    header, row = (line.split() for line in run("classify " + "#" * 200).splitlines())
    assert len(row[header.index("code")]) > sys.int_info.default_max_str_digits


@pytest.mark.parametrize(
    "stdin", ["###\n#./##\n", "###\n\n#.\n##", "\ufeff\r\n###\r\n \r\n\r\n#.\r\n##\r\n"]
)
def test_stdin(run, stdin):
    assert run("classify", stdin) == run("classify ### #./##")


@pytest.mark.parametrize("order", [1, 2, 5])
def test_list_feeds_draw(run, order):
    assert run("draw", run(f"list {order} --kind fixed")) == run(f"draw {order} --kind fixed")


@pytest.mark.parametrize("family", FAMILIES)
def test_every_command_takes_a_family(run, family):
    flag, shapes = f"--family {family}", pe.catalog(3, family=family)
    listed = run(f"list 3 {flag}")
    assert run(f"count 3 {flag}") == f"{len(shapes)}\n"
    tally = json.loads(run(f"tally 3 --by is-snake --json {flag}"))
    assert sum(row["count"] for row in tally) == len(shapes)
    assert run(f"draw {flag}", listed) == run(f"draw 3 {flag}") == pe.render(shapes) + "\n"
    names = properties_of(FAMILIES[family])
    records = json.loads(run(f"classify --json {flag}", listed))
    assert [record["shape"] for record in records] == listed.split()
    for record, shape in zip(records, shapes, strict=True):
        assert set(record) - {"shape", "name", "order", "code"} == set(names)
        assert all(record[name] == getattr(shape, name) for name in names)


def test_draw(run):
    assert run("draw #./## --format unicode") == "┌─┐\n│ └─┐\n└───┘\n"
    assert run("draw 4 --holes 1") == ""
    nets = pe.generate(6, is_cube_net=True)
    assert (
        run("draw 6 --is-cube-net true --format svg --color-by is-chiral --columns 4")
        == pe.render(nets, "svg", color_by="is_chiral", columns=4) + "\n"
    )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "count"),
        ("enumerate 5", "classify"),
        ("count", "ORDER"),
        ("count five", "five"),
        ("count -1", "order"),
        ("count 1000", "order"),
        ("list 1000 --json", "order"),
        ("count 5 --kind chiral", "one-sided"),
        ("count 5 --kind ''", "one-sided"),
        ("count 5 --method guess", "redelmeier"),
        ("count 5 --workers 0", "workers"),
        ("count 5 --hole 0", "--hole"),
        ("count 5 'a\nb'", "a b"),
        ("count 5 --holes some", "1-3"),
        ("count 5 --height 3-1", "backwards"),
        ("count 5 --height 1-999999999999", "limit"),
        ("count 5 --is-tree maybe", "true or false"),
        ("count 5 --symmetry round", "half-turn"),
        ("count 5 --symmetric round", "half-turn"),
        ("count 5 --symmetric full --kind free", "--kind"),
        ("count 5 --symmetric full --width 3", "width"),
        ("count 5 --symmetric half-turn --symmetry full", "--symmetry"),
        ("count 5 --family polyabolo", "polyhex"),
        ("count 5 --family polyhex --width 2", "it has perimeter"),
        ("tally 5 --family polyhex --by width", "it has perimeter"),
        ("draw 3 --family polycube --format svg --color-by is-convex", "it has width"),
        ("draw 3 --family polyhex --format unicode", "svg"),
        ("classify --family polyhex '##'", "hexagons have a space"),
        ("classify --family polystick '##'", "sticks run between"),
        ("classify --family polyhex []", "shape 1"),
        ("classify --family polyhex [1]", "shape 1"),
        ("classify --family polyhex [[0.5,0]]", "shape 1"),
        ("classify --family polyhex [[0,0],[5,5]]", "2 parts"),
        ("classify --family polyhex [[0,0]] --kind fixed", "no code"),
        ("tally 5", "--by"),
        ("tally 5 --by size", "perimeter"),
        ("classify ## #.# --json", "shape 2"),
        ("classify", "<stdin>, line 3"),
        ("draw --format png", "svg"),
        ("draw 5 ##", "one order"),
        ("draw ## --holes 0", "need an order"),
        ("draw 5 --color-by holes", "svg"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, command, message):
    [line] = run(command, "##\n\n#!#\n", status=2).splitlines()
    assert line.startswith("polyenum: error: ")
    assert message in line


def test_a_terminal_is_not_waited_for(capsys, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", terminal)
    assert main(["classify"]) == 2
    assert "give shapes" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["", "count", "list", "tally", "classify", "draw"])
def test_help(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    assert capsys.readouterr().out.startswith(f"usage: polyenum {command}")


def test_outlines_survive_an_ascii_locale():
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    command = [*PROGRAM, "draw", "#", "--format", "unicode"]
    assert subprocess.check_output(command, env=environment).decode().split() == ["┌─┐", "└─┘"]


@pytest.mark.parametrize("command", ["list 20", "list 20 --json", "count 5", "draw 5", "--help"])
def test_a_closed_pipe_ends_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = subprocess.run(
            [*PROGRAM, *command.split()], stdout=pipe, stderr=subprocess.PIPE, timeout=60
        )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_one_line_and_status_1():
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*PROGRAM, "list", "5"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_is_status_130_and_silent():
    # A background job inherits an ignored SIGINT, so the child restores Python's handler.
    script = (
        "import signal, sys; from polyenum._cli import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler); sys.exit(main(['list', '20']))"
    )
    with subprocess.Popen([sys.executable, "-c", script], **PIPES) as process:
        try:
            assert process.stdout.readline()
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, errors) == (130, b"")


def test_checkpoint(run, tmp_path):
    flag = f"--checkpoint {shlex.quote(str(tmp_path / 'job'))}"
    assert run(f"count 9 {flag}") == run(f"count 9 --workers 1 {flag}") == "1285\n"
    assert "another job" in run(f"tally 9 --by holes {flag}", status=2)


def test_an_unwritable_checkpoint(tmp_path):
    done = subprocess.run([*PROGRAM, "count", "9", "--checkpoint", tmp_path / "a" / "b"], **PIPES)
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.startswith(b"polyenum: error: cannot write the checkpoint")


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("4096", 4096),
        ("2GB", 2 * 10**9),
        ("1.5GiB", 3 << 29),
        ("'500 mb'", 5 * 10**8),
        ("3k", 3000),
    ],
)
def test_max_memory(run, monkeypatch, text, size):
    monkeypatch.setattr(pe, "count", lambda *_, max_memory, **__: max_memory)
    assert run(f"count 5 --max-memory {text}") == f"{size}\n"


@pytest.mark.parametrize("text", ["lots", "2XB", "-1", "0", "''"])
def test_bad_max_memory(run, text):
    assert "memory" in run(f"count 5 --max-memory={text}", status=2)


@pytest.mark.parametrize("command", ["count", "count --b-file", "count --symmetric full", "tally"])
def test_scratch_reaches_the_runner(run, monkeypatch, command):
    def runner(*options, scratch):
        raise ValueError(f"given {scratch}")

    monkeypatch.setattr("polyenum._counting.api.Runner", runner)
    by = "--by holes" * (command == "tally")
    assert "given fronts" in run(f"{command} 5 {by} --scratch fronts", status=2)


def test_several_orders(run):
    assert run("count 4-5 --b-file") == "4 5\n5 12\n"
    assert json.loads(run("count 4-5 --json")) == {"order": [4, 5], "kind": "free", "count": 17}
    assert json.loads(run("count ANY --width 2 --json"))["order"] is None
    assert run("tally 1-2 --by order --csv") == "order,count\n1,1\n2,1\n"
    assert run("list any --perimeter 4-6") == "#\n##\n"
    assert "no known end" in run("count any", status=2)
    assert "backwards" in run("count 5-4", status=2)
    assert "a range like" in run("count 4-", status=2)


def test_scheduler_without_dask(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "dask[distributed]" in run("count 5 --scheduler unused", status=2)
