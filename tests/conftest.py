import gc
import signal

import pytest
from hypothesis import HealthCheck, settings

# The same examples on every run. `--hypothesis-profile=thorough` tries many fresh ones.
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), derandomize=False, max_examples=1000
)
settings.load_profile("quick")

# A job in the background starts with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Modules and tests live to the end, so the garbage collector need never walk them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)  # the oracles make millions of tuples, and no cycles
        gc.enable()
