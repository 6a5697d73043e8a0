"""A kept table of states stays sound when its growth fails halfway.

A table has blocks of keys, edges and bounds. If the keys grow and the bounds cannot, the shard is
run again in the memory of another. It may then ask for slightly more than before, which the keys
can hold and the bounds cannot. The bounds then grow past the keys, and a table that looks only at
its bounds overflows as it fills. Random allowances seldom find this, so the test aims at it.
"""

from types import SimpleNamespace

import numpy as np
import pytest

from polyenum._kernels.constants import MEMORY
from polyenum._kernels.sweep import _square, _sweep

PLENTY = 1 << 30
WIDTH, CELL, PARCELS = 28, 12, 64


def stage(first, end, row=0, tasks=1, shards=1):
    return SimpleNamespace(row=row, first=first, end=end, tasks=tasks, shards=shards)


def advance(automaton, own, following, parcels, tables, allowance):
    control = np.zeros(16, np.int64)
    control[MEMORY] = PLENTY
    return _sweep.advance(automaton, own, following, parcels, tables, allowance, control)


@pytest.mark.parametrize("second", [15, 16, 17])
def test_a_table_whose_growth_failed_can_be_filled(second):
    # In the first row each state has two new successors, which is more than a table expects.
    automaton = _square.Fixed(100, WIDTH)
    before, step = stage(0, CELL), stage(CELL, CELL + 1, tasks=PARCELS, shards=2)
    after = stage(CELL + 1, WIDTH // 2)
    starts = stage(WIDTH // 2, WIDTH // 2, row=-1)
    front, *_ = advance(
        automaton, starts, before, [_sweep.first_parcel(automaton)], _sweep.KeptTables(), 0
    )
    parcels, *_ = advance(automaton, before, step, front, _sweep.KeptTables(), 0)

    # The first load sizes the table, the second outgrows it midway, and the rest fill it slowly.
    loads = [parcels[:20], parcels[20 : 20 + second], *([each] for each in parcels[20 + second :])]
    whole = _sweep.KeptTables()
    expected = [advance(automaton, step, after, load, whole, PLENTY) for load in loads]
    kept = []
    for percent in range(100, 150, 2):
        tables, found = _sweep.KeptTables(), []
        for load in loads:
            allowance = tables.__sizeof__() * percent // 100 if load is loads[1] else PLENTY
            found.append(advance(automaton, step, after, load, tables, allowance))
        assert found == expected, percent
        kept.append(tables.__sizeof__())
    # One shard must have lost its tables while the other kept its own, or nothing was tested.
    assert any(0 < size < 0.7 * whole.__sizeof__() for size in kept)
