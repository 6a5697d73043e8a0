"""Polyominoes by the transfer matrix."""

import time
from concurrent.futures import ThreadPoolExecutor

import polyenum as pe

from .targets import benchmark

TRANSFER = {"method": "transfer-matrix", "progress": False}
FREE_40 = 2_187_263_896_664_830_239_467
GB = 10**9


@benchmark(at_most=0.9)
def time_count_32_fixed():
    assert pe.count(32, "fixed", workers=1, **TRANSFER) == 293_560_133_910_477_776


@benchmark(at_most=2.1)
def time_count_32_free():
    assert pe.count(32, workers=1, **TRANSFER) == 36_695_016_991_712_879


@benchmark(at_most=12, once=True)
def time_count_40_two_workers():
    assert pe.count(40, workers=2, **TRANSFER) == FREE_40


@benchmark(at_most=1500, once=True)
def peakmem_count_40_two_workers():
    time_count_40_two_workers()


@benchmark(at_most=22, once=True)
def time_count_40_in_100_mb():
    assert pe.count(40, workers=2, max_memory=GB // 10, **TRANSFER) == FREE_40


@benchmark(at_most=1.52, of=time_count_32_free, orders=8, once=True)
def time_count_40_one_worker():
    assert pe.count(40, workers=1, **TRANSFER) == FREE_40


@benchmark(at_most=2, once=True)
def track_largest_task_of_38():
    seconds = []

    def timed(function, *arguments):
        start = time.thread_time()
        result = function(*arguments)
        seconds.append(time.thread_time() - start)
        return result

    class Timing(ThreadPoolExecutor):
        def submit(self, *call):
            return super().submit(timed, *call)

    with Timing(2) as executor:
        assert pe.count(38, executor=executor, **TRANSFER) == 139_377_733_711_832_678_648
    return 100 * max(seconds) / sum(seconds)


track_largest_task_of_38.unit = "%"


@benchmark(at_most=40, once=True)
def time_axis_mirror_60():
    found = pe.symmetric_counts(60, "axis-mirror", workers=1, **TRANSFER)
    assert found[60] == 101_712_719_287_387_608


@benchmark(at_most=12, once=True)
def time_diagonal_mirror_60():
    found = pe.symmetric_counts(60, "diagonal-mirror", workers=1, **TRANSFER)
    assert found[60] == 19_334_605_766_172_446


@benchmark(at_most=500, once=True)
def time_long_count_46():
    assert (
        pe.count(46, workers=2, max_memory=2 * GB, **TRANSFER) == 8_569_720_333_296_834_568_434_605
    )


@benchmark(at_most=400, once=True)
def time_long_mirrors_70():
    options = {"workers": 2, "max_memory": 2 * GB, **TRANSFER}
    assert pe.symmetric_counts(70, "axis-mirror", **options)[60] == 101_712_719_287_387_608
    assert pe.symmetric_counts(70, "diagonal-mirror", **options)[66] == 1_190_910_519_195_326_830
