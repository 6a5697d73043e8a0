"""Measures how fast the chain behind `sample` forgets, as a table for docs/algorithms.md.

    python -m benchmarks.autocorrelation --orders 30 100 --families polyomino polycube

One long chain gives the integrated autocorrelation time of three quantities. Short chains give the
cycles that bring the mean radius from a line's to within a standard deviation of its usual value.
"""

import argparse
import time

import numpy as np

from polyenum._lattices import lattice_of
from polyenum._lattices.families import FAMILIES
from polyenum._listing.sample import CYCLES, MarkovChain
from polyenum._running import new_control

WINDOW = 6  # Sokal's rule: add up the correlations as far as so many times their sum


def integrated_time(series):
    """A half for independent values."""
    spectrum = np.fft.rfft(series - series.mean(), 2 * len(series))
    covariance = np.fft.irfft(abs(spectrum) ** 2)[: len(series)]
    times = np.cumsum(covariance / covariance[0]) - 0.5
    return times[np.argmax(np.arange(len(times)) >= WINDOW * times)]


def spreads(lattice, shapes):
    """The variance of each shape's sites along each axis of a picture."""
    steps = shapes[..., : lattice.dimension]
    return (steps @ (np.array(lattice.periods) @ lattice.axes)).var(axis=1)


def contacts(lattice, sites):
    weights = np.array([1 << 34, 1 << 18, 4, 1])
    around = (sites[:, :3] @ weights[:3])[:, None] + (lattice.neighbours @ weights)[sites[:, 3]]
    keys = np.sort(sites @ weights)
    return (keys[np.searchsorted(keys, around) % len(keys)] == around).sum()


def measure(family, order, cycles, starts):
    lattice = lattice_of(family)
    chain = MarkovChain(lattice, order, lattice.moves("fixed"))
    began = time.process_time()
    shapes = chain.walk(0, 1, CYCLES + cycles, new_control())[CYCLES:]
    seconds = (time.process_time() - began) * CYCLES / (CYCLES + cycles)
    spread = spreads(lattice, shapes)
    radius = spread.sum(axis=1)
    touching = np.array([contacts(lattice, sites) for sites in shapes])
    times = map(integrated_time, (radius, spread[:, 0] - spread[:, 1], touching))
    early = (chain.walk(seed, 1, CYCLES // 3, new_control()) for seed in range(1, starts + 1))
    mean = np.mean([spreads(lattice, each).sum(axis=1) for each in early], axis=0)
    settled = np.flatnonzero(mean < radius.mean() + radius.std())
    figures = [*(f"{each:.1f}" for each in times), settled[0] + 1 if len(settled) else "more"]
    return [family, order, *figures, f"{seconds:.2g}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=list(FAMILIES))
    parser.add_argument("--orders", nargs="+", type=int, default=[100])
    parser.add_argument("--cycles", type=int, default=4000, help="of the long chain")
    parser.add_argument("--starts", type=int, default=4, help="the number of short chains")
    given = parser.parse_args()
    print("| Family | Order | Radius | Direction | Contacts | Settling | Seconds a shape |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for family in given.families:
        for order in given.orders:
            row = measure(family, order, given.cycles, given.starts)
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
