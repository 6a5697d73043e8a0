"""Order, memory, stopping and progress, with tasks that only report what they were given."""

import os
import signal
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyenum as pe
from polyenum._kernels.constants import MEMORY, STOP, WORK
from polyenum._running import Runner, Task, progress, schedule, session

from support import run_python


def needing(size, control):
    if control[MEMORY] < size:
        raise MemoryError
    return int(control[MEMORY])


def test_heavy_tasks_start_first_and_results_keep_their_order():
    started = []
    tasks = [Task(lambda n, _: started.append(n) or n, (n,), n) for n in (2, 9, 1, 5)]
    assert Runner(1).gather(tasks) == [2, 9, 1, 5]
    assert started == [9, 5, 2, 1]


@given(st.lists(st.integers(0, 150), max_size=30), st.integers(1, 6), st.randoms())
def test_shares_stay_within_the_budget(wishes, slots, rng):
    tasks = {n: Task(needing, (), rng.random(), wish) for n, wish in enumerate(wishes)}
    plan, finished = schedule.Schedule(tasks, slots, 100, shared=True), []
    while plan:
        plan.start()
        assert 1 <= len(plan.running) <= slots
        assert sum(attempt.limit for attempt in plan.running.values()) <= 100
        index = rng.choice(list(plan.running))
        assert plan.running[index].limit >= min(wishes[index], 100)
        if plan.running[index].limit < 100 and rng.random() < 0.3:
            plan.retry(index)
        else:
            plan.finish(index)
            finished.append(index)
    assert sorted(finished) == list(tasks)


@pytest.mark.parametrize(("wish", "at_once"), [(20, 4), (40, 2), (60, 1), (500, 1)])
def test_fewer_tasks_run_when_wishes_do_not_fit(wish, at_once):
    tasks = dict.fromkeys(range(8), Task(needing, (), memory=wish))
    assert len(schedule.Schedule(tasks, 4, 100, shared=True).start()) == at_once


def test_a_task_out_of_memory_is_retried_with_all_of_it():
    tasks = [Task(needing, (size,), memory=10) for size in (90, 10, 80, 10)]
    assert Runner(2, max_memory=100).gather(tasks)[::2] == [100, 100]


def test_memory_errors_say_what_to_do(monkeypatch):
    tasks = [Task(needing, (2000,), memory=10)] * 2
    with pytest.raises(MemoryError, match="limit of 1 kB; allow more with max_memory"):
        Runner(2, max_memory=1000).gather(tasks)
    monkeypatch.setattr(schedule, "spare_memory", lambda: 1000)
    monkeypatch.setattr(session, "spare_memory", lambda: 1000)
    with pytest.raises(MemoryError, match="1 kB that can be spared; free some"):
        Runner(2).gather(tasks)
    with ThreadPoolExecutor(2) as pool, pytest.raises(MemoryError, match="free some"):
        Runner(executor=pool).gather(tasks)


def test_on_an_executor_each_task_has_the_whole_limit():
    with ThreadPoolExecutor(2) as pool:
        runner = Runner(executor=pool, max_memory=100)
        assert runner.gather([Task(needing, (90,), memory=10)] * 3) == [100] * 3


@pytest.mark.parametrize("own", [True, False])
def test_ctrl_c_stops_threads_and_leaves_an_executor_open(own):
    stopped = []

    def endless(control):
        if first.acquire(blocking=False):
            signal.raise_signal(signal.SIGINT)
        deadline = time.monotonic() + 20
        while not control[STOP] and time.monotonic() < deadline:
            time.sleep(0.005)
        stopped.append(control[STOP])

    first = threading.Lock()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        with pytest.raises(KeyboardInterrupt):
            Runner(1, executor=None if own else pool).gather([Task(endless, ())] * 5)
        assert pool.submit(int, "7").result() == 7
    assert set(stopped) == {1}
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(
    ("owner", "step"),
    [(ThreadPoolExecutor, "submit"), (Future, "add_done_callback"), (session, "_drain")],
)
def test_ctrl_c_does_not_land_where_an_executor_takes_locks(monkeypatch, owner, step):
    usual, steps = getattr(owner, step), []

    def press(*arguments):
        signal.raise_signal(signal.SIGINT)
        steps.append(step)
        return usual(*arguments)

    monkeypatch.setattr(owner, step, press)
    with ThreadPoolExecutor(1) as pool, pytest.raises(KeyboardInterrupt):
        Runner(executor=pool).gather([Task(bool, ())] * 3)
    assert steps == [step]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
def test_a_worker_that_is_forked_for_a_job_hears_ctrl_c():
    script = """
        import multiprocessing, signal, polyenum as pe
        from concurrent.futures import ProcessPoolExecutor

        signal.signal(signal.SIGINT, signal.default_int_handler)
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            pe.count(5, executor=pool)
            print(repr(pool.submit(signal.raise_signal, signal.SIGINT).exception()))
    """
    assert run_python(script).stdout == "KeyboardInterrupt()\n"


@pytest.mark.parametrize(("work", "shown"), [(40, " 40%"), (700, " 99%")])
def test_the_bar_follows_a_running_task(capsys, work, shown):
    def slow(control):
        control[WORK] = work
        while shown not in capsys.readouterr().err:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return "shown"

    deadline = time.monotonic() + 100
    assert Runner(1, progress=True).gather([Task(slow, (), 100)]) == ["shown"]


@pytest.mark.parametrize(
    ("earlier", "done", "longest", "left"),
    [(0, 20, 0, "00:40"), (60, 20, 0, "00:10"), (0, 20, 4000, "1:06:40"), (0, 1e-6, 0, "32 years")],
)
def test_time_left_comes_from_the_pace_of_this_run(
    capsys, monkeypatch, earlier, done, longest, left
):
    with monkeypatch.context() as clock:
        clock.setattr(time, "monotonic", lambda: 0.0)
        bar = progress.Progress(True, 100, earlier)
        clock.setattr(time, "monotonic", lambda: 10.001)
        bar.show(done, longest)
    bar.close(finished=False)
    assert f"00:10 gone, {left} left" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("option", "value", "error"),
    [
        ("max_memory", 0, ValueError),
        ("max_memory", "2 gigs", ValueError),
        ("max_memory", 2e9, TypeError),
        ("executor", 4, TypeError),
        ("checkpoint", True, TypeError),
        ("checkpoint", "", ValueError),
    ],
)
def test_bad_options(option, value, error):
    with pytest.raises(error, match=option):
        pe.count(5, **{option: value})


def test_a_count_keeps_to_its_memory():
    assert pe.count(24, "fixed", method="transfer-matrix", max_memory=10**8) == 5239988770268
    assert pe.count(5, max_memory=10**30) == 12
    with pytest.raises(MemoryError, match="max_memory"):
        pe.count(36, "fixed", method="transfer-matrix", max_memory=1000)


@pytest.mark.parametrize(
    ("workers", "brief", "here"), [(1, True, True), (1, False, False), (2, True, False)]
)
def test_only_a_lone_workers_brief_tasks_run_in_the_calling_thread(workers, brief, here):
    def thread(number, _control):
        return number, threading.current_thread() is caller

    caller = threading.current_thread()
    tasks = (Task(thread, (number,), brief=brief) for number in range(10))
    assert list(Runner(workers).stream(tasks, 10)) == [(number, here) for number in range(10)]


@pytest.mark.parametrize(
    ("size", "expected"), [("1GB", 10**9), (" 1.5 gib", 3 << 29), ("500M", 5 * 10**8), ("77", 77)]
)
def test_memory_may_be_given_with_a_unit(size, expected):
    assert Runner(max_memory=size).max_memory == expected


def test_the_workers_of_a_pool_divide_what_is_free(monkeypatch):
    def needing(size, control):
        if control[MEMORY] < size:
            raise MemoryError
        return int(control[MEMORY])

    monkeypatch.setattr("polyenum._running.schedule.spare_memory", lambda: 1000)
    with ThreadPoolExecutor(4) as pool:
        tasks = [Task(needing, (size,), memory=size) for size in (100, 600)]
        assert Runner(executor=pool).gather(tasks) == [250, 1000]
