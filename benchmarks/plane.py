"""Counts by the general rule of the transfer matrix, on one worker; free unless named."""

import polyenum as pe

from .targets import ONE_WORKER, benchmark

within_10_y = benchmark(at_most=10, once=True)


@within_10_y
def time_polyhexes_28():
    assert pe.count(28, family="polyhex", **ONE_WORKER) == 81_227_147_768_301_723


@within_10_y
def time_polykings_24():
    assert pe.count(24, family="polyking", **ONE_WORKER) == 274_333_350_132_318_510


@within_10_y
def time_polyiamonds_38():
    assert pe.count(38, family="polyiamond", **ONE_WORKER) == 3_710_155_826_313_807


@within_10_y
def time_polysticks_33():
    assert pe.count(33, family="polystick", **ONE_WORKER) == 856_120_658_591_267_214_613


@within_10_y
def time_triangular_polysticks_23():
    assert pe.count(23, family="triangular-polystick", **ONE_WORKER) == 5_455_296_225_536_794_477


@within_10_y
def time_hexagonal_polysticks_37():
    assert pe.count(37, family="hexagonal-polystick", **ONE_WORKER) == 87_554_959_207_265_858


@within_10_y
def time_polykingsticks_18():
    assert pe.count(18, family="polykingstick", **ONE_WORKER) == 191_039_252_522_658_246


@within_10_y
def time_no_holes_32():
    assert pe.count(32, holes=0, **ONE_WORKER) == 22_344_021_354_061_354


@within_10_y
def time_trees_35():
    assert pe.count(35, is_tree=True, **ONE_WORKER) == 247_178_475_974_802_705


@within_10_y
def time_snakes_34():
    assert pe.count(34, is_snake=True, **ONE_WORKER) == 269_046_285_809


@within_10_y
def time_by_holes_30():
    found = pe.tally(30, by="holes", **ONE_WORKER)
    assert (found.total(), found[0]) == (2_368_347_037_571_252, 1_507_357_334_268_796)


@within_10_y
def time_by_perimeter_31():
    assert pe.tally(31, by="perimeter", **ONE_WORKER).total() == 9_317_706_529_987_950


@within_10_y
def time_fixed_by_box_31():
    found = pe.tally(31, "fixed", by=("width", "height"), **ONE_WORKER)
    assert found.total() == 74_541_651_404_935_148


@within_10_y
def time_box_10_by_10():
    assert pe.count(None, width=10, height=10, **ONE_WORKER) == 35_277_507_729_911_933_475_753_298


@within_10_y
def time_perimeter_36():
    assert pe.count(None, perimeter=36, **ONE_WORKER) == 15_501_434_939


@benchmark(at_most=5, once=True)
def time_polykings_with_no_hole_18():
    assert pe.count(18, family="polyking", holes=0, **ONE_WORKER) == 2_062_954_007_537
