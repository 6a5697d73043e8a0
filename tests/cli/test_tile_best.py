"""`tile --minimize`, and what `tile` prints when its search for the best runs out of time."""

import itertools
import json

import pytest

from polyenum._cli import main
from polyenum._cli.guards import OutOfTime
from polyenum._tiling.exact.solving import Race


def tile(capsys, words):
    return main(["tile", *words.split()]), *capsys.readouterr()


@pytest.mark.parametrize(
    ("flags", "sizes"),
    [
        ("4x4 L P I --copies any --maximize --minimize", [5, 5, 5]),
        ("5x1 1 2 --copies any --minimize", [1, 2, 2]),
        ("5x1 1 2 3 --minimize pieces", [2, 3]),
    ],
)
def test_the_fewest_pieces(capsys, flags, sizes):
    status, out, _ = tile(capsys, f"{flags} --json")
    assert (status, sorted(len(each["cells"]) for each in json.loads(out)["placements"])) == (
        0,
        sizes,
    )


@pytest.mark.parametrize(
    ("flags", "fault"),
    [
        ("--minimize=cells", "pieces"),
        ("--minimize --count", "not allowed with --count"),
        ("--minimize --output a.xmpuzzle", "none of its tilings"),
    ],
)
def test_refusals(capsys, flags, fault):
    status, _, err = tile(capsys, f"5x1 1 2 {flags}")
    assert status == 2
    assert fault in err


def test_no_choice_of_pieces_will_do(capsys):
    status, out, err = tile(capsys, "7x1 1 2 3 --minimize")
    assert (status, out) == (1, "")
    assert "no tiling" in err


@pytest.mark.parametrize("error", [OutOfTime, TimeoutError])
@pytest.mark.parametrize("rounds", [0, 10])
def test_the_best_so_far_is_printed(capsys, monkeypatch, error, rounds):
    find, calls = Race.find, itertools.count()

    def limited(*arguments):
        if next(calls) == rounds:
            raise error("no answer")
        return find(*arguments)

    monkeypatch.setattr("polyenum._tiling.exact.solving.SLICE", 1)  # short rounds
    monkeypatch.setattr(Race, "find", limited)
    status, out, err = tile(capsys, "26x26 #### --copies any --maximize --timeout 9999 --json")
    assert status == 124
    if rounds:
        assert f"has {len(json.loads(out)['placements'])} pieces" in err
        assert "not proved best" in err
    else:
        assert (out, "no answer" in err) == ("", True)
