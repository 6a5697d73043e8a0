"""The only calls from a value to the layers above it. Each imports its layer when it is called.

They serve notebooks, and the methods that read files and other programs' text.
"""

from __future__ import annotations

from types import ModuleType


def reading() -> ModuleType:
    """For `parse`, when it has options or a text that `str` did not print."""
    from polyenum._files import reading

    return reading


def puzzle_files() -> ModuleType:
    """For `Puzzle.load` and `Tiling.load`."""
    from polyenum._files import puzzles

    return puzzles


def rendering() -> ModuleType:
    """For notebooks, and for a tiling's `str`, which has the letters and key of its picture."""
    from polyenum import _rendering

    return _rendering
