"""Our own files need no guessing, and read the same as they do by the rules for anyone's."""

import io
import random

import pytest

import polyenum as pe
from polyenum._files import reading, texts
from polyenum._files.options import ReadOptions
from polyenum._lattices import FAMILIES

from support import run_python

FILES = [(family, suffix) for family in FAMILIES for suffix in ("txt", "json")]
FILES += [("polyomino", "rle"), ("polyking", "rle")]


def saved(family, suffix, folder):
    shapes = list(pe.generate(4, "fixed", family=family))
    shapes = random.Random(1).sample(shapes, 1 if suffix == "rle" else 9)
    pe.save(shapes, folder / f"a.{suffix}")
    return shapes, (folder / f"a.{suffix}").read_text()


def outcome(text):
    try:
        return list(pe.load(io.StringIO(text)))
    except pe.ShapeError as error:
        return str(error)


@pytest.mark.parametrize(("family", "suffix"), FILES)
@pytest.mark.parametrize("step", [20, 10_000])
def test_the_strict_reader_takes_what_save_writes(family, suffix, step, tmp_path, monkeypatch):
    monkeypatch.setattr(texts, "_STEP", step)
    shapes, text = saved(family, suffix, tmp_path)
    assert texts.read_ours(text, ReadOptions("shapes"))
    assert outcome(text) == outcome(text.replace("\n", " \r\n")) == shapes


@pytest.mark.parametrize(("family", "suffix"), FILES)
def test_an_edited_file_reads_as_if_there_were_no_strict_reader(
    family, suffix, tmp_path, monkeypatch
):
    _, text = saved(family, suffix, tmp_path)
    rng, edited = random.Random(family), []
    for _ in range(40):
        at = rng.randrange(text.index("\n"), len(text))
        edited.append(text[:at] + rng.choice(["", *text[-20:]]) + text[at + rng.randrange(2) :])
    found = list(map(outcome, edited))
    monkeypatch.setattr(reading, "read_ours", lambda *_: None)
    assert found == list(map(outcome, edited))


def test_saved_boards_and_tilings_are_read_strictly(tmp_path, monkeypatch):
    tray = pe.Board.rectangle(width=9, height=4)
    things = [pe.Board.parse("#.?/##."), pe.Board([(5, 7), (-9, 7)]), tray.sticks()]
    things += [pe.Puzzle(tray, pe.generate(order), copies=None).solve() for order in (1, 2, 3, 4)]
    for thing in things:
        pe.save(thing, tmp_path / "a.txt")
        text = (tmp_path / "a.txt").read_text()
        goal, read = (
            ("board", pe.Board.parse) if isinstance(thing, pe.Board) else ("shapes", outcome)
        )
        assert texts.read_ours(text, ReadOptions(goal))
        strictly = read(text)
        with monkeypatch.context() as patch:
            patch.setattr(reading, "read_ours", lambda *_: None)
            assert read(text) == strictly


def test_the_reader_of_other_forms_is_imported_only_when_used(tmp_path):
    done = run_python(f"""
        import sys
        import polyenum as pe
        from polyenum._cli.parser import build_parser

        build_parser()
        for suffix in "txt", "json", "rle", "npz":
            path = {str(tmp_path / "a.")!r} + suffix
            pe.save(pe.PENTOMINOES["F"], path)
            pe.load(path)
        print("polyenum._files.foreign" in sys.modules)
        pe.Polyomino.parse("XX")
        print("polyenum._files.foreign" in sys.modules)
    """)
    assert done.stdout.split() == ["False", "True"]
