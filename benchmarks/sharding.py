"""Simulate `count(order, "fixed")` on Dask clusters that are not at hand.

Each strip is really swept, on one thread here, in the tasks that the cluster would have, and their
times and parcels are recorded. The simulation plays them back on the runner's own `Seating`. A
round that goes through Dask first pays the caller with the scheduler, the wait for messages, the
links and its workers' interpreters. A round within a leg pays only the interpreter. All but the
links are measured on a local cluster. Threads are taken not to slow each other, and memory to be
ample.
"""

import argparse
import functools
import heapq
import itertools
import time
from collections import Counter, defaultdict
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

import polyenum as pe
from polyenum._counting import strips, transfer
from polyenum._running import Runner, Task, new_control
from polyenum._running.legs import LEG
from polyenum._running.seating import Machine, Seating
from polyenum._running.session import Session
from polyenum._running.stages import Unfinished, Workers

from .cluster import local_client

LINK = 1e9  # bytes a second, into and out of each machine
MEMORY = 8 * 10**9  # of a strip while it is recorded
AMPLE = 10**12
LIMITS = ("SMALL", "LARGE", "LONGEST_TASK", "TASK_ENTRIES", "THREAD_ENTRIES")  # in strips.py


def timed(task):
    started = time.thread_time()
    return task(new_control(MEMORY)), time.thread_time() - started


def record(task, threads, scale=1):
    """A strip's rounds, which have each task's seat, seconds and parcels' sizes."""
    front, recorded = timed(task)[0], []
    for round in front.rounds(Workers(threads, MEMORY, keeps=True)):
        recorded.append([])
        for index in sorted(range(len(round.tasks)), key=lambda i: -round.tasks[i].weight):
            (summary, parts), seconds = timed(round.tasks[index])
            round.end(index, (summary, parts))
            sizes = [scale * len(part) for part in parts if isinstance(part, bytes)]
            recorded[-1].append((round.tasks[index].seat, scale * seconds, sizes))
    return recorded


class Recording:
    """A `lower` order may stand in. Its tasks are then laid out, and their times and bytes scaled,
    as if its fronts were as large as the order's."""

    def __init__(self, order, lower):
        started = time.thread_time()
        wanted = transfer._strips("fixed", order)
        self.planning = time.thread_time() - started
        self.tasks = transfer._strips("fixed", lower)
        scale = sum(task.weight for task in wanted) / sum(task.weight for task in self.tasks)
        self.more_rounds = (order / lower) ** 2  # of more strips, with more rows
        for name in LIMITS:
            setattr(strips, name, int(getattr(strips, name) / scale))
        for task in self.tasks:
            task.inputs[0] = int(wanted[0].inputs[0] / scale)
        firsts = list(map(timed, self.tasks))
        self.firsts = [scale * seconds for _, seconds in firsts]
        self.staged = {
            i: self.tasks[i] for i, (end, _) in enumerate(firsts) if isinstance(end, Unfinished)
        }
        self.rounds = functools.cache(lambda i, threads: record(self.tasks[i], threads, scale))

    def on_one_thread(self):
        rounds = (round for index in self.staged for round in self.rounds(index, 1))
        return self.planning + sum(self.firsts) + sum(t[1] for round in rounds for t in round)


def amounts(tasks, bundles):
    """What costs go by: bundles, tasks and parcels."""
    return np.array([bundles, len(tasks), sum(len(sizes) for *_, sizes in tasks)])


class Costs(NamedTuple):
    """Seconds for each of the `amounts`, and the wait in a round through Dask."""

    caller: np.ndarray
    worker: np.ndarray
    in_leg: np.ndarray
    wait: float


def clocks(client):
    workers = sum(client.run(time.process_time).values())
    return np.array([time.process_time(), workers, time.perf_counter()])


def measure_costs():
    """From a narrow strip in many tasks, whose own work is slight. All the CPU time of a worker is
    charged, that work too."""
    task = Task(strips.SWEEP, (transfer.SquareStrip("fixed", 40, 10),), memory=1, inputs=[0])
    rows, spent = [], []
    with local_client(1) as client, patch.object(strips, "SMALL", 0):

        def run():
            before = clocks(client)
            Runner(executor=client.get_executor(), progress=False).gather([task])
            return clocks(client) - before

        for tasks in (1, 1, 4, 16, 32):  # the first run only warms up
            layout = (3, tasks, 64 // tasks)
            client.run(fix_layout, layout)
            with patch.object(strips, "_layout", return_value=layout):
                rows.append(sum(amounts(round, 1) for round in record(task, 1)))
                in_leg = run()[1]
                with patch.object(Session, "may_go_in_legs", return_value=False):
                    caller, worker, wall = run()
            spent.append([caller, worker, in_leg, wall - caller - worker])
    fits = np.linalg.lstsq(np.array(rows[1:]), np.array(spent[1:]))[0].clip(0).T
    return Costs(*fits[:3], max(0, spent[1][3] / rows[1][0]))


def fix_layout(layout):
    strips.SMALL, strips._layout = 0, lambda *_: layout


class Simulation:
    """A strip is a generator, which yields the time at which it next needs something."""

    def __init__(self, recording, costs, machines, threads):
        self.recording, self.costs = recording, costs
        machines = [Machine(threads, AMPLE, str(number)) for number in range(machines)]
        self.seating = Seating(recording.staged, machines)
        self.left = {index: task.weight for index, task in recording.staged.items()}
        self.pools = {machine.address: [0.0] * threads for machine in machines}
        self.free_at, self.busy = defaultdict(float), Counter()

    def use(self, server, now, seconds):
        """When a server that takes one thing at a time will have done this."""
        self.free_at[server] = max(now, self.free_at[server]) + seconds
        self.busy[server] += seconds
        return self.free_at[server]

    def run(self, pool, now, seconds):
        heapq.heapreplace(pool, end := max(now, pool[0]) + seconds)
        return end

    def strip(self, index, now):
        seats, sent = self.seating.seats(index), Counter()
        rounds = self.recording.rounds(index, self.seating.share(index).threads)
        pace = self.left[index] / sum(task[1] for round in rounds for task in round)
        each = (
            3 + len(set(seats))
        ) / 4  # a bundle is three of Dask's tasks, and one for each crate
        leg_end = 0.0
        for round in rounds:
            bundles = defaultdict(list)
            for task in round:
                bundles[seats[task[0] % len(seats)]].append(task)
            worker = self.costs.in_leg * self.recording.more_rounds
            if now >= leg_end:
                cost = self.costs.caller @ amounts(round, each * len(bundles))
                yield (now := self.use("caller", now, cost) + self.costs.wait)
                worker, leg_end = self.costs.worker, now + LEG * (len(set(seats)) == 1)
            ready = dict.fromkeys(bundles, now)
            for (source, target), size in sent.items():
                ends = [
                    self.use(way, now, size / LINK) for way in (("out", source), ("in", target))
                ]
                ready[target] = max(ready.get(target, now), *ends)
            sent, ends = Counter(), []
            for address in sorted(bundles, key=ready.get):
                yield ready[address]
                cost = worker @ amounts(bundles[address], each)
                start = self.use(("interpreter", address), ready[address], cost)
                for _, seconds, sizes in bundles[address]:
                    ends.append(self.run(self.pools[address], start, seconds))
                    self.left[index] -= pace * seconds
                    for target, size in zip(itertools.cycle(seats), sizes):
                        if size and target != address:
                            sent[address, target] += size
            yield (now := max(ends))

    def seconds(self):
        now, tasks = self.recording.planning, self.recording.tasks
        pool = [now] * sum(map(len, self.pools.values()))
        for index in sorted(range(len(tasks)), key=lambda index: -tasks[index].weight):
            start = self.use("caller", now, self.costs.caller[0]) + self.costs.wait
            self.run(pool, start, self.recording.firsts[index])
        now, events = max(pool), []
        while self.left:
            for index in self.seating.admit(self.left):
                heapq.heappush(events, (now, index, self.strip(index, now)))
            while True:
                now, index, strip = heapq.heappop(events)
                if (then := next(strip, None)) is None:
                    break
                heapq.heappush(events, (then, index, strip))
            del self.left[index], self.seating.seated[index]
        return now


def check(recording, costs, order):
    simulation = Simulation(recording, costs, 2, 1)
    # On two cores, the caller and the interpreters take their time from the workers' threads.
    expected = simulation.seconds() + sum(simulation.busy.values()) / 2
    with local_client(2) as client:
        before = clocks(client)
        pe.count(order, "fixed", executor=client.get_executor(), progress=False)
        caller, workers, wall = clocks(client) - before
    print(
        f"Two workers on two cores: {expected:.1f} s simulated, {wall:.1f} s measured,"
        f" with {(caller + workers) / 2:.1f} s of CPU time for each core"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--order", type=int, default=46)
    parser.add_argument(
        "--clusters", nargs="*", default=["4x8", "1x32"], metavar="MACHINESxTHREADS"
    )
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--record", type=int, metavar="ORDER", help="a lower one, and scale it")
    how.add_argument("--check", action="store_true", help="against a run on two local workers")
    arguments = parser.parse_args()
    costs = measure_costs()
    for name, each in zip(
        ("Caller and scheduler:", "Worker:", "In a leg:"), costs[:3], strict=True
    ):
        print(name, "{:.2f} ms a round, {:.3f} a task, {:.4f} a parcel".format(*1000 * each))
    print(f"Wait: {1000 * costs.wait:.1f} ms a round")
    recording = Recording(arguments.order, arguments.record or arguments.order)
    print(f"One thread: {(alone := recording.on_one_thread()):.1f} s")
    for cluster in arguments.clusters:
        seconds = Simulation(recording, costs, *map(int, cluster.split("x"))).seconds()
        print(f"{cluster}: {seconds:.1f} s, {alone / seconds:.1f} times as fast")
    if arguments.check:
        check(recording, costs, arguments.order)


if __name__ == "__main__":
    main()
