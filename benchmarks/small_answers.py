"""Questions with small answers, or narrow shapes, that must not cost a search of the whole tree."""

import polyenum as pe

from .targets import ONE_WORKER, benchmark

CUBE = {"family": "polycube", "width": 3, "height": 3, "depth": 3}


@benchmark(at_most=1)
def time_nothing_passes():
    for filters in {"holes": []}, {"is_cube_net": True}, {"perimeter": 31}, {"width": 4}:
        assert pe.count(24, **filters, **ONE_WORKER) == 0
        assert len(pe.catalog(24, **filters, **ONE_WORKER)) == 0


@benchmark(at_most=1)
def time_25_cubes_in_a_box():
    assert pe.count(25, **CUBE, **ONE_WORKER) == len(pe.catalog(25, **CUBE, **ONE_WORKER)) == 20


@benchmark(at_most=1)
def time_33_squares_in_a_box():
    assert pe.count(33, width=6, height=6, **ONE_WORKER) == 897
    assert len(pe.catalog(33, width=6, height=6, **ONE_WORKER)) == 897


@benchmark(at_most=1)
def time_count_24_convex():
    assert pe.count(24, "fixed", is_convex=True, **ONE_WORKER) == 1_542_254_655


@benchmark(at_most=1)
def time_count_20_perimeter_18():
    assert pe.count(20, perimeter=18, **ONE_WORKER) == 1


@benchmark(at_most=1)
def time_catalog_20_perimeter_18():
    assert len(pe.catalog(20, perimeter=18, **ONE_WORKER)) == 1


@benchmark(at_most=1)
def time_count_40_height_3():
    assert pe.count(40, "fixed", height=3, **ONE_WORKER) == 1_371_983_778_919_997


@benchmark(at_most=0.5)
def time_count_30_perimeter_24():
    assert pe.count(30, perimeter=24, **ONE_WORKER) == 140


@benchmark(at_most=0.5)
def time_count_31_perimeter_24():
    assert pe.count(31, perimeter=24, **ONE_WORKER) == 65


@benchmark(at_most=0.5)
def time_count_13_stick_trees():
    assert pe.count(13, family="polystick", is_tree=True, **ONE_WORKER) == 8_843_896


@benchmark(at_most=0.5)
def time_count_40_height_3_free():
    assert pe.count(40, height=3, **ONE_WORKER) == 342_995_970_472_254


@benchmark(at_most=0.5)
def time_counts_in_6x6():
    assert sum(pe.counts(36, width=6, height=6, **ONE_WORKER).values()) == 195_284_973


@benchmark(at_most=0.5)
def time_counts_fixed_in_8x8():
    assert (
        sum(pe.counts(64, "fixed", width=8, height=8, **ONE_WORKER).values())
        == 49_605_487_608_825_311
    )
