"""Other families on one worker."""

import polyenum as pe

from .targets import ONE_WORKER, benchmark


@benchmark(at_most=1)
def time_count_13_polycubes():
    assert pe.count(13, "one-sided", family="polycube", **ONE_WORKER) == 138_462_649


@benchmark(at_most=1)
def time_catalog_13_polyhexes():
    assert len(pe.catalog(13, family="polyhex", **ONE_WORKER)) == 3_274_826


@benchmark(at_most=0.1)
def time_catalog_11_polykites():
    assert len(pe.catalog(11, family="polykite", **ONE_WORKER)) == 34_561
