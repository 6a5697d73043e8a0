"""Input past each limit is refused, in little memory."""

import io
import os
import sys

import pytest

import polyenum as pe
from polyenum._files import limits

from support import run_python

capped = pytest.mark.skipif(
    sys.platform != "linux" or "asan" in os.environ.get("LD_PRELOAD", ""),
    reason="needs a limit on the address space, of which the sanitizer reserves terabytes",
)


def refusal(path):
    """The error from loading a file with 400 MB to spare."""
    return run_python(f"""
        import resource
        import polyenum as pe

        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 400_000_000,) * 2)
        try:
            pe.load({str(path)!r})
        except (pe.ShapeError, MemoryError) as error:
            print(type(error).__name__, error)
    """).stdout


@capped
def test_a_file_too_long_is_not_read(tmp_path):
    with (tmp_path / "long.txt").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    assert "at most 1,073,741,824 bytes" in refusal(tmp_path / "long.txt")


PAST = {
    "this is not JSON, and Python has at most 1,048,576": lambda: "[" * 5_000_000,
    "a run is 1 to 4096": lambda: "x = 1, y = 1\n99999999999999o!",
    "spans at most 4096 each way": lambda: "x = 1, y = 1\n" + "4096o$" * 1_000_000,
    "a shape spans at most 4096": lambda: "0 0 999999999 999999999",
    "67,108,864 places": lambda: "#" * 100_000 + "\n#" * 100_000,
    "4,194,304 lines": lambda: "#\n" * (limits.MOST_ROWS + 1),
    "33,554,432 numbers": lambda: "2 " * (limits.MOST_NUMBERS + 2),
    "MemoryError reading these lists": lambda: "[[" + "0," * limits.MOST_NUMBERS + "0]]",
    "not JSON or a plain Python value": lambda: "[[2, " + "9" * 100_000 + "]]",
    "MemoryError the catalog": lambda: "##\n\n" * 20_000 + "#" * 4000 + "\n#" * 3999,
}


@capped
@pytest.mark.parametrize("words", PAST)
def test_text_past_a_limit(words, tmp_path):
    (tmp_path / "past.txt").write_text(PAST[words]())
    assert words in refusal(tmp_path / "past.txt")


@pytest.mark.parametrize(
    ("limit", "most", "text"),
    [
        ("MOST_BYTES", 12, "##\n\n" * 3),
        ("MOST_SHAPES", 3, "##\n\n" * 3),
        ("MOST_SHAPES", 3, "#.#.#"),
        ("MOST_UNPACKED", 21, "2o!\n" * 3),
        ("MOST_NUMBERS", 6, "0 0 1 0 2 0\n" * 3),
    ],
)
def test_a_limit_is_exact(limit, most, text, monkeypatch):
    monkeypatch.setattr(limits, limit, most)
    assert len(pe.load(io.StringIO(text))) == 3
    monkeypatch.setattr(limits, limit, most - 1)
    with pytest.raises(pe.ShapeError, match=f"{most - 1} "):
        pe.load(io.StringIO(text))


@pytest.mark.parametrize(
    "words",
    ["It was the best of times, and the worst.\n", "it was the best\n\n", "one\nmore\n", "Words "],
)
def test_prose_is_refused_at_its_first_lines(words):
    with pytest.raises(pe.ShapeError, match=r"line [12]?\d: "):
        pe.load(io.StringIO(words * 100_000))


def test_a_list_of_one_shape_a_line_is_not_one_long_block(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 2)
    assert len(pe.load(io.StringIO("###\n#./##\n" * 5))) == 10


def test_the_longest_shape_reads_in_each_form():
    bar = pe.Polyomino((x, 0) for x in range(4096))
    for text in "#" * 4096, "4096o!", "1," * 4096, str(list(bar.cells)), "A" * 4096:
        assert pe.Polyomino.parse(text) == bar
