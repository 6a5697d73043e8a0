"""A sweep on a Dask cluster of this machine, against the same sweep on threads."""

from contextlib import ExitStack, contextmanager

import polyenum as pe

from .targets import benchmark

FIXED_40 = 17_498_111_172_838_312_982_542
RUNNING, EXECUTORS = ExitStack(), []


@contextmanager
def local_client(workers):
    """Workers of one thread each. The scheduler runs in this process."""
    from distributed import Client, LocalCluster

    places = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, **places) as cluster,
        Client(cluster) as client,
    ):
        yield client


@benchmark(once=True)
def time_fixed_40_two_threads():
    assert pe.count(40, "fixed", workers=2, progress=False) == FIXED_40


@benchmark(at_most=1.25, of=time_fixed_40_two_threads, once=True)
def time_fixed_40_two_dask_workers():
    assert pe.count(40, "fixed", executor=EXECUTORS[-1], progress=False) == FIXED_40


def start_cluster():
    EXECUTORS.append(RUNNING.enter_context(local_client(2)).get_executor())


time_fixed_40_two_dask_workers.setup = start_cluster
time_fixed_40_two_dask_workers.teardown = RUNNING.close
