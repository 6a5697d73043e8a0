"""Sweeps whose fronts wait on disk."""

import tempfile

import polyenum as pe

from .targets import benchmark

FIXED = {42: 275_265_412_856_343_074_274_146, 48: 1_085_035_285_182_087_705_685_323_738}


def check(order, max_memory, scratch=None):
    options = {"workers": 2, "progress": False, "max_memory": max_memory, "scratch": scratch}
    assert pe.count(order, "fixed", **options) == FIXED[order]


@benchmark(once=True)
def time_fixed_42_in_100_mb():
    check(42, "100MB")


@benchmark(at_most=1.5, of=time_fixed_42_in_100_mb, once=True)
def time_fixed_42_in_30_mb_and_on_disk():
    with tempfile.TemporaryDirectory() as folder:
        check(42, "30MB", folder)


@benchmark(once=True)
def time_long_fixed_48_in_100_mb_and_on_disk():
    with tempfile.TemporaryDirectory() as folder:
        check(48, "100MB", folder)
