"""Print each benchmark beside its target, with times as ratios to a yardstick from this run."""

import argparse
import functools
import importlib
import multiprocessing
import operator
import pkgutil
import re
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from . import yardstick

SHORT = "^(?!.*_long_)"  # the others take minutes each


def find_benchmarks():
    """The functions of this package that are benchmarks, by their asv names."""
    found = {}
    for info in pkgutil.iter_modules([str(Path(__file__).parent)]):
        module = importlib.import_module(f"{__package__}.{info.name}")
        for name, function in vars(module).items():
            if name.startswith(("time_", "peakmem_", "track_")) and module is not yardstick:
                found[f"{info.name}.{name}"] = function
    return found


def set_up(function):
    """Do what asv does before it measures."""
    getattr(function, "setup", lambda: None)()


def wall_seconds(function):
    set_up(function)
    start = time.perf_counter()
    function()
    seconds = time.perf_counter() - start
    getattr(function, "teardown", lambda: None)()
    return seconds


def megabytes_so_far():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def peak_megabytes(function):
    set_up(function)
    function()
    return megabytes_so_far()


def in_new_process(measure, function):
    """Measure where no earlier run has warmed a cache or raised the peak of memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, function).result()


def measure_row(function, best_seconds, y):
    """The figure to set against the target, and its unit."""
    if function.__name__.startswith("peakmem_"):
        return in_new_process(peak_megabytes, function), "MB"
    if function.__name__.startswith("track_"):
        return in_new_process(operator.call, function), function.unit
    if function.target and function.target.of:
        share = best_seconds(function) / best_seconds(function.target.of)
        return share ** (1 / function.target.orders), "x"
    return best_seconds(function) / y, "Y"


def main():
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("pattern", nargs="?", default=SHORT, help="regular expression on the names")
    parser.add_argument("--repeat", type=int, default=3, help="take the best of so many runs")
    options = parser.parse_args()
    if options.repeat < 1:
        parser.error("--repeat must be at least 1")
    try:
        pattern = re.compile(options.pattern)
    except re.error as error:
        parser.error(f"bad pattern: {error}")
    benchmarks = find_benchmarks()
    chosen = {name: function for name, function in benchmarks.items() if pattern.search(name)}
    if not chosen:
        parser.error(f"the pattern matches none of {', '.join(benchmarks)}")

    @functools.cache
    def best_seconds(function):
        runs = 1 if function.repeat == 1 else options.repeat
        return min(in_new_process(wall_seconds, function) for _ in range(runs))

    y = min(yardstick.track_yardstick() for _ in range(options.repeat))
    print(f"Y = {y:.2f} s; times are the best of {options.repeat}, but long work runs once\n")
    width = max(map(len, chosen))
    print(f"{'benchmark':{width}} {'seconds':>8} {'measured':>11} {'at most':>11}", flush=True)
    for name, function in chosen.items():
        value, unit = measure_row(function, best_seconds, y)
        seconds = f"{best_seconds(function):.3f}" if ".time_" in name else ""
        digits = 0 if unit == "MB" else 3
        row = f"{name:{width}} {seconds:>8} {value:8.{digits}f} {unit:2}"
        if function.target:
            at_most = function.target.at_most
            row += f" {at_most:8g} {unit:2}  {'met' if value <= at_most else 'MISSED'}"
        print(row, flush=True)


if __name__ == "__main__":
    main()
