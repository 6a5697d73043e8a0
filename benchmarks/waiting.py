"""How long a user waits for a refusal, or for Ctrl-C to be heard."""

import contextlib
import signal
import threading
import time

import polyenum as pe

from .targets import ONE_WORKER, benchmark


@benchmark(at_most=1)
def time_slowest_forecast():
    with contextlib.suppress(MemoryError):
        pe.count(50, family="hexagonal-polystick", max_memory=1, **ONE_WORKER)


@benchmark(at_most=0.2)
def track_ctrl_c():
    def press():
        pressed.append(time.monotonic())
        signal.raise_signal(signal.SIGINT)

    pressed, waits = [], []
    for call in (
        lambda: pe.count(28, method="redelmeier"),
        lambda: pe.count(46),
        lambda: pe.counts(40, holes=0),
        lambda: pe.catalog(24, holes=6),
    ):
        threading.Timer(1.5, press).start()
        with contextlib.suppress(KeyboardInterrupt):
            call()
        waits.append(time.monotonic() - pressed[-1])
    return max(waits)


track_ctrl_c.unit = "s"
