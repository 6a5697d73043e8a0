"""The manual's new counts: each file starts as its command does, and as the published terms do."""

import json
import re
from pathlib import Path

import pytest

import polyenum as pe

from published import OEIS
from published_tilings import TILINGS

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "new-counts.md").read_text("utf-8")
ROWS = re.findall(r"^\| \[.*\]\((counts/\S+)\) .*`(count|tally) (\d+) (.*)`", PAGE, re.MULTILINE)
LOW = 7


def lines_of(name):
    lines = (DOCS / name).read_text("utf-8").splitlines()
    return [tuple(map(int, line.split())) for line in lines if not line.startswith("#")]


def test_the_page_links_every_file():
    stored = {f"counts/{path.name}" for path in (DOCS / "counts").iterdir()}
    assert set(re.findall(r"\((counts/\S+)\)", PAGE)) == stored
    assert len(ROWS) >= 12


@pytest.mark.parametrize(("name", "command", "order", "flags"), ROWS)
def test_a_file_is_what_its_command_gives(run, name, command, order, flags):
    stored = lines_of(name)
    assert {line[0] for line in stored} == set(range(1, int(order) + 1))
    if command == "count":
        printed = run(f"count {LOW + 3} {flags}").splitlines()
        assert [tuple(map(int, line.split())) for line in printed] == stored[: LOW + 3]
    else:
        printed = json.loads(run(f"tally {LOW} {flags} --json"))
        assert [(LOW, *row.values()) for row in printed] == [x for x in stored if x[0] == LOW]
    published = OEIS.get("A" + Path(name).stem[1:], {})
    assert set(published.items()) <= set(stored)


@pytest.mark.parametrize("name", ["by-holes", "b342243"])
def test_the_rows_of_a_triangle_add_up_to_the_published_counts(name):
    stored = lines_of(f"counts/{name}.txt")
    for order in {line[0] for line in stored}:
        assert sum(count for n, _, count in stored if n == order) == OEIS["A000105"][order]


@pytest.mark.parametrize(
    "row",
    re.findall(r"^\| `([\w-]+)` \|(.*)\|(.*)\|(.*)\| (\d+) \| \d+ \| \d+ \|$", PAGE, re.MULTILINE),
    ids=lambda row: row[0],
)
def test_the_files_of_a_tiling_start_as_published(row):
    family, *entries, order = row
    for kind, entry in zip(("free", "one-sided", "fixed"), entries, strict=True):
        for name in re.findall(r"\((counts/\S+)\)", entry):
            stored = dict(lines_of(name))
            assert max(stored) >= int(order)
            assert TILINGS[family, kind].items() <= stored.items()


@pytest.mark.parametrize(
    ("sequence", "n", "filters"),
    [
        ("A268311", 9, {"width": 9, "height": 9}),
        ("A057730", 17, {"perimeter": 34}),
        ("A366443", 16, {"site_perimeter": 16}),
    ],
)
def test_a_file_of_any_order_goes_on_from_the_published_terms(sequence, n, filters):
    stored = dict(lines_of(f"counts/b{sequence[1:]}.txt"))
    assert OEIS[sequence].items() <= stored.items()
    assert pe.count(None, **filters) == stored[n]
