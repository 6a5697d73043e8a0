import runpy
from pathlib import Path
from xml.etree import ElementTree

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def no_glance():
    """Small puzzles take the ways that large ones do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("polyenum._tiling.problem.SMALL", 0)
        yield


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run an example, which must save a picture. Give its variables and what it printed."""

    def run(name):
        monkeypatch.chdir(tmp_path)
        names = runpy.run_path(str(EXAMPLES / f"{name}.py"))
        assert len(ElementTree.parse(tmp_path / f"{name}.svg").getroot()) > 5
        return names, capsys.readouterr().out

    return run
