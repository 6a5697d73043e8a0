"""What a new user meets first: the help, a notebook's bar, and the keywords in an editor."""

import inspect
import io
import re
import sys
import typing

import pytest

import polyenum as pe
from polyenum._cli import main
from polyenum._cli.parser import build_parser
from polyenum._properties import table as properties
from polyenum._running import progress

import released_data


def test_the_bare_command_prints_help_to_a_person(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with pytest.raises(SystemExit, match="0"):
        main([])
    assert capsys.readouterr().out == build_parser().format_help()


@pytest.mark.parametrize("command", released_data.flags(build_parser()))
def test_the_examples_in_the_help_run(run, capsys, tmp_path, command):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    examples = re.findall(rf"^  polyenum ({command} .*)", capsys.readouterr().out, re.MULTILINE)
    assert examples
    for example in examples:
        assert run(example) or (tmp_path / example.split()[-1]).stat().st_size


@pytest.mark.parametrize(("module", "shown"), [("ipykernel.iostream", True), ("io", False)])
def test_long_work_shows_its_bar_in_a_notebook(monkeypatch, module, shown):
    stream = type("OutStream", (io.StringIO,), {"__module__": module})()
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "DELAY", 0.0)
    pe.count(8, progress=False)
    assert stream.getvalue() == ""
    pe.count(8)
    assert ("100%" in stream.getvalue()) == shown


@pytest.mark.parametrize(
    "name",
    ["count", "counts", "symmetric_counts", "tally", "generate", "batches", "catalog", "missing"],
)
def test_the_typed_filters_are_the_table_of_properties(name):
    types = {int: properties.Numbers, bool: properties.Truths}
    table = {
        key: types.get(row.type, str | properties.Iterable[str])
        for key, row in properties.PROPERTIES.items()
        if name != "symmetric_counts" or key not in ("symmetry", "width", "height")
    }
    function = getattr(pe, name)
    for signature in typing.get_overloads(function) or [function]:
        (keywords,) = typing.get_args(typing.get_type_hints(signature)["filters"])
        assert typing.get_type_hints(keywords) == table
        assert not keywords.__required_keys__
    shown = inspect.signature(function).parameters
    assert {key for key in shown if shown[key].default is ...} == set(table)


def test_the_defaults_in_a_signature_filter_nothing():
    call = inspect.signature(pe.count).bind(7, holes=0)
    call.apply_defaults()
    assert pe.count(*call.args, **call.kwargs) == 107
