"""Count the tasks, visits and parcels of a fixed count in stages, as clusters would divide it.

The tasks run here on one thread, and only the last line of the output depends on the machine.
"""

import argparse
import dataclasses
import time
from unittest.mock import patch

import polyenum as pe
from polyenum._counting import strips
from polyenum._counting.transfer import SquareStrip
from polyenum._running import Runner, Task
from polyenum._running.session import Session

MEMORY = 10**9  # for each thread


def stages_of(order, threads):
    """For each stage, the summaries of its tasks."""
    stages, own_lend = [], Session.lend

    def cluster_workers(*arguments):
        workers = own_lend(*arguments)

        def run(tasks, keep, held):
            def note(index, summary, pick):
                stages[-1].append(summary if isinstance(summary, strips.Summary) else summary[1])
                keep(index, summary, pick)

            stages.append([])
            workers.run(tasks, note, 0)  # `held` is a share of the pretended memory

        memory = threads * MEMORY
        return dataclasses.replace(
            workers, threads=threads, memory=memory, is_cluster=True, run=run
        )

    with patch.object(Session, "lend", cluster_workers):
        pe.count(order, "fixed", workers=1, progress=False)
    return stages


def print_row(order, threads):
    stages = stages_of(order, threads)
    visits = [[task.visits for task in stage] for stage in stages]
    sizes = [size for stage in stages for task in stage for size in task.sizes if size]
    total, tasks = sum(map(sum, visits)), sum(map(len, stages))
    span = sum(max(*stage, sum(stage) / threads) for stage in visits)
    print(
        f"| {order} | {threads} | {tasks:,} | {total // tasks:,} | {len(sizes):,}"
        f" | {sum(sizes) / 1e9:.1f} GB | {total / span:.1f} |"
    )


def print_costs():
    """The scheduler of a `LocalCluster` runs in this process, and its workers do not."""
    from distributed import Client, LocalCluster

    def seconds(runner):
        task = Task(strips.SWEEP, (SquareStrip("fixed", 32, 19),), memory=1, inputs=[10**6])
        started = time.process_time()
        runner.gather([task])
        return time.process_time() - started

    with (
        LocalCluster(
            n_workers=2, threads_per_worker=4, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster) as client,
        patch.object(strips, "PARCEL", 1),  # many small parcels
        patch.object(client, "map", wraps=client.map) as picks,
    ):
        spent = seconds(Runner(executor=client.get_executor()))
        parts = sum(len(call.args[1]) for call in picks.call_args_list)
    print(f"Caller and scheduler: {1000 * spent / parts:.2f} ms a parcel")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, nargs="*", default=[36, 40, 42])
    parser.add_argument("--threads", type=int, nargs="+", default=[32])
    arguments = parser.parse_args()
    print("| Order | Threads | Tasks | Visits a task | Parcels | Bytes | Speed-up at most |")
    for order in arguments.orders:
        for threads in arguments.threads:
            print_row(order, threads)
    print_costs()
