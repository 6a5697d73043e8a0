"""Free counts on the uniform tilings and their duals, and of knights, on one worker."""

import polyenum as pe

from .targets import ONE_WORKER, benchmark

within_10_y = benchmark(at_most=10, once=True)


def free(family, order):
    return pe.count(order, family=family, **ONE_WORKER)


@within_10_y
def time_polykite_26():
    assert free("polykite", 26) == 7_399_610_192_996


@within_10_y
def time_cairo_25():
    assert free("cairo", 25) == 139_903_011_792_498


@within_10_y
def time_floret_pentagonal_25():
    assert free("floret-pentagonal", 25) == 54_825_628_344_711


@within_10_y
def time_prismatic_pentagonal_27():
    assert free("prismatic-pentagonal", 27) == 3_425_534_413_954_709


@within_10_y
def time_kisrhombille_33():
    assert free("kisrhombille", 33) == 2_317_599_756_692


@within_10_y
def time_tetrakis_square_36():
    assert free("tetrakis-square", 36) == 62_375_481_628_297


@within_10_y
def time_triakis_triangular_38():
    assert free("triakis-triangular", 38) == 89_705_840_537


@within_10_y
def time_snub_square_28():
    assert free("snub-square", 28) == 17_931_108_866_562


@within_10_y
def time_elongated_triangular_29():
    assert free("elongated-triangular", 29) == 232_997_582_666_181


@within_10_y
def time_trihexagonal_24():
    assert free("trihexagonal", 24) == 13_565_802_439_353


@within_10_y
def time_truncated_square_22():
    assert free("truncated-square", 22) == 344_451_839_132_347


@within_10_y
def time_truncated_hexagonal_16():
    assert free("truncated-hexagonal", 16) == 586_800_322_888


@within_10_y
def time_truncated_trihexagonal_16():
    assert free("truncated-trihexagonal", 16) == 143_527_242_317


@within_10_y
def time_rhombitrihexagonal_18():
    assert free("rhombitrihexagonal", 18) == 11_319_321_354


@within_10_y
def time_snub_trihexagonal_20():
    assert free("snub-trihexagonal", 20) == 16_326_297_768


@within_10_y
def time_polyknight_15():
    assert pe.count(15, "fixed", family="polyknight", **ONE_WORKER) == 31_238_942_381_104


@within_10_y
def time_rhombille_30():
    assert free("rhombille", 30) == 21_957_696_869_202


@benchmark(at_most=1000, once=True)
def peakmem_truncated_trihexagonal_16():
    """It takes the most memory of these."""
    time_truncated_trihexagonal_16()
