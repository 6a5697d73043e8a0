"""`tile --tray`."""

from pathlib import Path

import pytest

import polyenum as pe
from polyenum._cli import main


@pytest.fixture(autouse=True)
def _empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("suffix", [".svg", ".stl"])
@pytest.mark.parametrize("words", ["3x3 --remove 1,1", "started.txt dominoes", "level.json"])
def test_the_tray_is_that_of_the_library(run, words, suffix):
    board = pe.Board.parse("###/#.#/###")
    Path("started.txt").write_text("AA#\n#.#\n###\n")
    pe.save(pe.Puzzle(board, pe.generate(2), copies=4), "level.json")
    run(f"tile {words} --tray -o tray{suffix} --cell-mm 12")
    pe.save(board, f"saved{suffix}", cell_mm=12)
    assert Path(f"tray{suffix}").read_bytes() == Path(f"saved{suffix}").read_bytes()


@pytest.mark.parametrize("flags", ["", "-o a.svg", "-o a.pdf --cell-mm 9"])
def test_a_tray_needs_a_file_for_a_machine(capsys, flags):
    assert main(["tile", "3x3", "--tray", *flags.split()]) == 2
    assert "--tray needs --output" in capsys.readouterr().err


@pytest.mark.parametrize(
    "board", [pe.Board.parse("AA/##"), pe.Board(pe.TETROMINOES["O"].cells, torus=(2, 2))]
)
def test_a_tiling_is_cut_though_its_board_has_no_tray(run, board):
    pe.save(pe.Puzzle(board, pe.generate(2), copies=2), "level.json")
    run("tile level.json -o pieces.svg --cell-mm 9")
    assert Path("pieces.svg").read_text().count("<path") == 2
