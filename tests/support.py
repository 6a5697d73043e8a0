"""Shapes, Hypothesis strategies and small helpers for the tests."""

import random
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import strategies as st

from polyenum import Kind

import oracle

FORMATS = Path(__file__).parent / "formats"

every_kind = pytest.mark.parametrize("kind", oracle.KINDS)
every_property = pytest.mark.parametrize("name", oracle.PROPERTIES)


class Counting(ThreadPoolExecutor):
    """An executor that counts what it is given."""

    tasks = 0

    def submit(self, *arguments):
        self.tasks += 1
        return super().submit(*arguments)


class Watching(ThreadPoolExecutor):
    """An executor that notes the kind and the arguments of each task, and shows them to `watch`."""

    def __init__(self, threads, watch=lambda tasks: None):
        super().__init__(threads)
        self.tasks, self.watch = [], watch

    def submit(self, call, attempt, *inputs):
        kind, _, _, arguments = attempt.task.arguments
        self.tasks.append((kind, *arguments))
        self.watch(self.tasks)
        return super().submit(call, attempt, *inputs)


def force_stages(monkeypatch, visits=300, entries=100):
    """Make low orders go in stages, as high ones do. Only the caller reads these two limits."""
    monkeypatch.setattr("polyenum._counting.forecast.LONGEST_TASK", visits)
    monkeypatch.setattr("polyenum._counting.strips.SMALL", entries)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def cells_of(shapes):
    return [frozenset(shape.cells) for shape in shapes]


def quick_kinds(lattice):
    """All of a square's kinds, and four of a hexagon's ten."""
    return [kind for kind in lattice.kinds if kind in {*Kind, "side-mirror"}]


def rectangle(width, height, left=0, bottom=0):
    return frozenset((left + x, bottom + y) for x in range(width) for y in range(height))


def random_cells(order, seed):
    """A blob or a sprawl, as the seed decides."""
    rng = random.Random(seed)
    reach = rng.choice([2, 6, order])
    cells = [(0, 0)]
    while len(cells) < order:
        parents = cells[-reach:] if rng.random() < 0.9 else cells
        cell = rng.choice(oracle.around(rng.choice(parents)))
        if cell not in cells:
            cells.append(cell)
    return oracle.normalise(cells)


def cell_sets(least=1, most=14):
    return st.builds(random_cells, st.integers(least, most), st.integers(0, 2**32))


kinds = st.sampled_from(list(oracle.KINDS))


def _one_or_many(values):
    return st.sampled_from(values) | st.lists(st.sampled_from(values), min_size=1, unique=True)


_VALUES = {
    "site_perimeter": range(8, 17),
    "width": range(1, 9),
    "height": range(1, 6),
    "perimeter": range(10, 20, 2),
    "holes": (0, 1),
    "symmetry": ("none", "axis-mirror", "diagonal-mirror", "half-turn", "both-axes", "full"),
    "symmetry_order": (1, 2, 4, 8),
}


@st.composite
def filters(draw):
    names = draw(st.sets(st.sampled_from(list(oracle.PROPERTIES)), min_size=1, max_size=3))
    return {name: draw(_one_or_many(_VALUES.get(name, (True, False)))) for name in sorted(names)}


def run_python(source, timeout=120):
    """Run a script in a fresh interpreter, which must succeed."""
    command = [sys.executable, "-c", textwrap.dedent(source)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=timeout)
    assert done.returncode == 0, done.stderr
    return done


@st.composite
def damaged(draw, data, words):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        new = draw(st.sampled_from(words) | st.binary(max_size=2))
        data = data[:start] + new + data[start + draw(st.sampled_from([0, 1, len(new)])) :]
    return data
