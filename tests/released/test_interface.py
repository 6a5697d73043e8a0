"""A program written against a release keeps working. The stored answers are those of eaf0406."""

import json
import pickle
from pathlib import Path

import pytest

import polyenum as pe
from polyenum._cli.parser import build_parser

import released_data as released
from support import FORMATS

# Each has its upgrade step in CHANGELOG.md.
NEW_DEFAULTS = {
    "Piece": {"kind": "None", "copies": "Ellipsis"},
    "Puzzle": {"kind": "None"},
    "common_multiple": {"kind": "None"},
}


def stored(name):
    return json.loads(Path(__file__).with_name(f"{name}.json").read_text("utf-8"))


@pytest.mark.parametrize(("name", "old"), stored("signatures").items())
def test_every_released_call_still_binds_alike(name, old):
    new = released.signatures()[name]
    if old is None:
        assert new is None
        return
    changed = NEW_DEFAULTS.get(name, {})
    old = [[word, kind, changed.get(word, default)] for word, kind, default in old]
    positional = [parameter for parameter in old if "POSITIONAL" in parameter[1]]
    assert new[: len(positional)] == positional
    assert [parameter for parameter in old if parameter not in new] == []
    added = [parameter for parameter in new if parameter not in old]
    assert all(default is not None or kind.startswith("VAR") for _, kind, default in added)


def test_every_released_flag_is_still_there():
    flags = released.flags(build_parser())
    for command, old in stored("flags").items():
        assert set(old) <= set(flags[command])


def test_the_members_of_the_enums():
    kinds = "free one-sided parallel diagonal oriented-parallel oriented-diagonal polar-one-sided"
    classes = "none axis-mirror diagonal-mirror half-turn both-axes both-diagonals quarter-turn"
    for enum, values in [(pe.Kind, f"{kinds} fixed"), (pe.Symmetry, f"{classes} full")]:
        expected = [(value.upper().replace("-", "_"), value) for value in values.split()]
        assert [(member.name, member.value) for member in enum] == expected


@pytest.mark.parametrize(("name", "call"), released.listings().items())
def test_the_order_of_a_listing(name, call):
    assert released.listing_digest(call) == stored("orders")[name]


def test_stored_rules():
    found = pickle.loads((FORMATS / "rules-1.pickle").read_bytes())
    assert found["rules"] == released.rules()
    assert found["puzzle"].count() == released.ruled_puzzle().count() == 1
