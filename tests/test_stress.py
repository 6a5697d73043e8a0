"""Ctrl-C, dropped iterators, threads, forks, progress bars and the cost of importing."""

import gc
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

import polyenum as pe

import published
from support import rectangle, run_python

FREE = published.KINDS["free"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, fork or a terminal")

# Three rooms, each behind its own corridor, rule out a walk. No count of colours or dead ends
# shows it, so the search tries the paths through the hall.
HALL = rectangle(14, 14).union(
    *(rectangle(1, 2, x, 14) | rectangle(2, 2, x, 16) for x in (1, 5, 9))
)

INTERRUPTED = """
import collections, os, signal, threading
import polyenum as pe

signal.signal(signal.SIGINT, signal.default_int_handler)
hall = pe.Polyomino({hall})
timer = threading.Timer(0.25, os.kill, (os.getpid(), signal.SIGINT))
timer.start()
try:
    {call}
except KeyboardInterrupt:
    print("stopped")
else:
    raise SystemExit("the call ended before the signal")
timer.join()
assert threading.active_count() == 1, threading.enumerate()
assert pe.count(10) == {expected}
"""


# Each call would take minutes at least. How soon it stops is a benchmark.
@posix_only
@pytest.mark.parametrize(
    "call",
    [
        "pe.count(28, method='redelmeier')",
        "pe.count(32, 'fixed', method='redelmeier', workers=1)",
        "pe.count(46)",
        "pe.count(25, 'fixed', family='polycube')",
        "pe.count(46, 'fixed', method='transfer-matrix', workers=1)",
        "pe.counts(64, symmetry='half-turn', method='transfer-matrix', workers=3)",
        "pe.counts(40, holes=0, workers=3)",
        "pe.tally(38, by='perimeter')",
        "pe.count(24, is_traversable=True)",
        "pe.catalog(24, holes=6)",
        "collections.deque(pe.generate(30, symmetry='half-turn', holes=9), maxlen=0)",
        "collections.deque(pe.generate(24), maxlen=0)",
        "next(pe.generate(28, holes=8, workers=1))",
        "collections.deque(pe.batches(24, size=100_000), maxlen=0)",
        "collections.deque(pe.batches(24, size=100_000, workers=1), maxlen=0)",
        "hall.is_traversable",
        "pe.Catalog([hall]).is_traversable",
    ],
)
def test_ctrl_c_stops_the_call_and_its_threads(call):
    script = INTERRUPTED.format(call=call, hall=sorted(HALL), expected=FREE[10])
    assert run_python(script).stdout == "stopped\n"


def test_ctrl_c_is_heard_after_a_signal_whose_handler_outlasts_a_wait():
    script = """
        import os, signal, time
        from polyenum._running import Task, run_stoppably
        from polyenum._kernels.constants import STOP

        def work(control):
            for number in (signal.SIGUSR1, signal.SIGINT):
                time.sleep(0.33)
                os.kill(os.getpid(), number)
            while not control[STOP]:
                time.sleep(0.01)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGUSR1, lambda *_: time.sleep(0.1))
        try:
            run_stoppably(Task(work, ()))
        except KeyboardInterrupt:
            print("stopped")
    """
    assert run_python(script).stdout == "stopped\n"


def test_finished_calls_leave_no_thread():
    before = set(threading.enumerate())
    pe.count(15, workers=3, method="redelmeier")
    pe.count(22, workers=3, method="transfer-matrix")
    pe.tally(12, by="holes", workers=3)
    pe.catalog(12, workers=3)
    list(pe.batches(12, size=1000, workers=3))
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize("taken", [0, 1, 50])
@pytest.mark.parametrize(
    "start", [lambda: pe.generate(24, workers=3), lambda: pe.batches(24, size=100, workers=3)]
)
def test_a_dropped_iterator_leaves_no_thread(start, taken):
    before = set(threading.enumerate())
    gc.disable()  # dropping the last reference has to be enough
    try:
        iterator = start()
        assert len(list(islice(iterator, taken))) == taken
        del iterator
        assert set(threading.enumerate()) <= before
    finally:
        gc.enable()


def test_a_paused_iterator_stops_working():
    iterator = pe.generate(24, workers=2)
    next(iterator)
    for _ in range(100):
        used = time.process_time()
        time.sleep(0.1)
        if time.process_time() - used < 0.005:
            return
    pytest.fail("the workers run ahead without bound")


def test_python_exits_with_an_iterator_half_used():
    script = "import polyenum as pe; shapes = pe.generate(26, workers=2); print(len(next(shapes)))"
    done = run_python(script)
    assert (done.stdout.strip(), done.stderr) == ("26", "")


def test_calls_from_several_threads():
    shared = pe.catalog(10)

    def work(kind):
        return (
            pe.count(20, kind, workers=2, method="transfer-matrix"),
            pe.count(14, kind, workers=2, method="redelmeier"),
            pe.tally(11, kind, by="holes").total(),
            len(set(pe.generate(9, kind, workers=2))),
            int((shared.holes == 0).sum()),
        )

    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(work, published.KINDS))
    whole = published.OEIS["A000104"][10]
    assert found == [
        (terms[20], terms[14], terms[11], terms[9], whole) for terms in published.KINDS.values()
    ]


def test_an_iterator_may_move_to_another_thread():
    iterator = pe.generate(12, workers=2)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(next, iterator).result()
    assert [first, *iterator] == list(pe.catalog(12))


FORKED = """
import os, signal, threading
import polyenum as pe

{before}
child = os.fork()
if child == 0:
    signal.alarm(60)  # a child that hangs must not outlive the test
    print({after}, flush=True)
    os._exit(0)
assert os.waitpid(child, 0)[1] == 0
print({after})
"""


@posix_only
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("pe.count(15, workers=2, method='redelmeier')", "pe.count(13, workers=2)"),
        ("pe.count(22, workers=2)", "pe.count(13, workers=2, method='transfer-matrix')"),
        (
            "threading.Thread(target=lambda: pe.count(17, workers=2, method='redelmeier')).start()",
            "len(pe.catalog(13, workers=2))",
        ),
        ("shapes = pe.generate(13, workers=2); next(shapes)", "1 + len(set(shapes))"),
        ("parts = pe.batches(13, size=9, workers=2); next(parts)", "9 + sum(map(len, parts))"),
    ],
)
def test_parent_and_child_are_both_right_after_a_fork(before, after):
    done = run_python(FORKED.format(before=before, after=after))
    assert done.stdout.split() == [str(FREE[13])] * 2


@pytest.mark.parametrize(
    "call",
    [
        lambda **options: pe.count(14, **options),
        lambda **options: pe.counts(14, **options),
        lambda **options: pe.count(20, method="transfer-matrix", **options),
        lambda **options: pe.tally(11, by="holes", **options),
        lambda **options: list(pe.generate(11, **options)),
        lambda **options: [list(batch) for batch in pe.batches(11, size=5000, **options)],
        lambda **options: list(pe.catalog(11, **options)),
    ],
)
def test_progress_goes_to_stderr_and_only_on_request(call, capsys):
    expected = call()
    assert call(progress=False) == expected
    assert capsys.readouterr() == ("", "")
    assert call(progress=True) == expected
    out, err = capsys.readouterr()
    assert out == ""
    assert "%" in err


ON_A_TERMINAL = r"""
import os, pty, re, sys, termios, threading
import polyenum as pe
from polyenum._running import progress

screen, terminal = pty.openpty()
termios.tcsetwinsize(terminal, (24, 80))
sys.stderr = open(terminal, "w")
progress.DELAY = 1e9
pe.count(8)
print("end", file=sys.stderr, flush=True)
assert os.read(screen, 999).startswith(b"end"), "short work shows no bar"
progress.DELAY = 0.01
endless = {"method": "redelmeier", "holes": 0, "workers": 1}
threading.Thread(target=pe.count, args=(30,), kwargs=endless, daemon=True).start()
shown = b""
while not re.search(rb"%.* left", shown):
    shown += os.read(screen, 999)
print("time left", flush=True)
os._exit(0)
"""


@posix_only
def test_long_work_on_a_terminal_shows_the_time_left():
    assert run_python(ON_A_TERMINAL).stdout == "time left\n"


def test_importing_loads_nothing_heavier_than_numpy():
    script = """
        import sys, numpy
        before = set(sys.modules)
        from polyenum import *
        loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
        print(*loaded - sys.stdlib_module_names)
    """
    loaded = {name for name in run_python(script).stdout.split() if "cython" not in name}
    assert loaded - {"numpy"} == {"polyenum"}


def test_files_pictures_and_studies_load_on_first_use():
    script = """
        import sys, polyenum as pe
        layers = {"polyenum._files", "polyenum._rendering", "polyenum._studies"}
        print(len(layers & set(sys.modules)), set(pe.__all__) <= set(dir(pe)), hasattr(pe, "lode"))
        print(pe.load.__name__, pe.render.__name__, pe.coronas.__name__)
    """
    assert run_python(script).stdout == "0 True False\nload render coronas\n"


def test_a_bar_leaves_the_start_method_open():
    script = """
        import multiprocessing, polyenum as pe
        pe.count(8, progress=True)
        print(multiprocessing.get_start_method(allow_none=True))
    """
    assert run_python(script).stdout == "None\n"
