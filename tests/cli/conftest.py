import io
import shlex
import sys

import pytest

from polyenum._cli import main


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run a command in an empty directory, check its status and return its output or its error.

    Afterwards `run.err` is what it wrote on stderr.
    """
    monkeypatch.chdir(tmp_path)

    def run(command, stdin="", status=0):
        data = io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode())
        data.name = "<stdin>"
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(data))
        assert main(shlex.split(command)) == status
        out, run.err = capsys.readouterr()
        assert not (status and out)
        return run.err if status else out

    return run
