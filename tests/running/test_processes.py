from support import run_python

# The thread that feeds the workers ends last, and is caught halfway if it frees a semaphore.
LATE_FEEDER = """
    import threading
    import loky.backend.queues as queues, loky.backend.synchronize as synchronize
    from polyenum._running.processes import processes

    feed, unlink = queues.Queue._feed, synchronize.sem_unlink
    closed, settled = threading.Event(), threading.Event()

    def feed_late(*arguments):
        feed(*arguments)
        closed.wait()

    def unlink_for_ever(name):
        unlink(name)
        if threading.current_thread().daemon:
            settled.set()
            threading.Event().wait()

    queues.Queue._feed, synchronize.sem_unlink = staticmethod(feed_late), unlink_for_ever
    with processes(1) as pool:
        print(pool.submit(abs, -1).result())
    (feeder,) = (each for each in threading.enumerate() if each.name == "QueueFeederThread")
    closed.set()
    while feeder.is_alive() and not settled.wait(0.01):
        pass
"""


def test_a_pool_leaves_no_warning_at_exit():
    ended = run_python(LATE_FEEDER)
    assert (ended.stdout, ended.stderr) == ("1\n", "")
