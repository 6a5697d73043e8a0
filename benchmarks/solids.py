"""The sublattice method. Terms past the published ones are those of docs/counts/."""

import polyenum as pe

from .targets import ONE_WORKER, benchmark

CUBES = {"family": "polycube", **ONE_WORKER}


@benchmark()
def time_fixed_15():
    assert pe.count(15, "fixed", **CUBES) == 188_625_900_446


@benchmark(at_most=2)
def time_fixed_19():
    assert pe.count(19, "fixed", **CUBES) == 651_459_315_795_897


@benchmark(at_most=0.6, of=time_fixed_19)
def time_fixed_19_two_workers():
    assert pe.count(19, "fixed", **CUBES | {"workers": 2}) == 651_459_315_795_897


@benchmark(at_most=30, once=True)
def time_fixed_21():
    assert pe.count(21, "fixed", **CUBES) == 39_269_513_463_794_006


@benchmark(at_most=6, once=True)
def time_free_19():
    assert pe.count(19, **CUBES) == 13_573_319_825_615


@benchmark(at_most=3)
def time_trees_19():
    assert pe.count(19, "fixed", is_tree=True, **CUBES) == 242_146_003_945_070


@benchmark(at_most=2)
def time_fixed_4d_17():
    assert pe.count(17, "fixed", family="4d-polycube", **ONE_WORKER) == 8_282_281_164_122_166


@benchmark(at_most=10, once=True)
def time_free_4d_15():
    assert pe.count(15, family="4d-polycube", **ONE_WORKER) == 154_120_590_262


@benchmark(at_most=6, once=True)
def time_fixed_5d_17():
    assert pe.count(17, "fixed", family="5d-polycube", **ONE_WORKER) == 997_838_348_899_663_080


@benchmark(at_most=6, once=True)
def time_fixed_sticks_17():
    assert pe.count(17, "fixed", family="3d-polystick", **ONE_WORKER) == 1_768_943_859_449_895


@benchmark(at_most=200)
def peakmem_the_largest_tables():
    time_free_4d_15()
    time_fixed_5d_17()
