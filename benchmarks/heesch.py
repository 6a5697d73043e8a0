"""Heesch numbers, on one worker."""

import math
from collections import Counter

import polyenum as pe

from .targets import ONE_WORKER, benchmark

FOUR = [(0, 2), (0, 4), (1, 2), (1, 4), (2, 1), (2, 3), (3, 0), (3, 1), (3, 2), (3, 3), (4, 0)]


def tally(order, family):
    shapes = pe.generate(order, family=family, holes=0)
    return Counter(pe.heesch_number(shape, **ONE_WORKER) for shape in shapes)


@benchmark(at_most=20, once=True)
def time_polyominoes_of_order_10():
    assert tally(10, "polyomino") == {0: 747, 1: 642, 2: 1, math.inf: 3070}


@benchmark(at_most=30, once=True)
def time_polyhexes_of_order_8():
    numbers = tally(8, "polyhex")
    assert (numbers.total(), numbers[math.inf]) == (1435, 1435 - 381)


@benchmark(at_most=60, once=True)
def time_polyhex_with_four_coronas():
    assert pe.heesch_number(pe.Polyform(FOUR, "polyhex"), **ONE_WORKER) == 4


@benchmark(at_most=500, once=True)
def peakmem_all_three():
    time_polyominoes_of_order_10()
    time_polyhexes_of_order_8()
    time_polyhex_with_four_coronas()
