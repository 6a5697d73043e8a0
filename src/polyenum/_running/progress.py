"""The progress bar."""

from __future__ import annotations

import sys
import time
from contextlib import AbstractContextManager, nullcontext
from typing import Any

DELAY = 1.0  # seconds before work counts as long
DAY = 86400
YEAR = 365.25 * DAY


def is_watched() -> bool:
    """Whether stderr is a terminal or a notebook's cell, whose stream denies being a terminal."""
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel.")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


class Progress:
    """Shows the share of work done and the time left, on stderr.

    `earlier` is work that a previous run did, which says nothing of the pace.
    """

    def __init__(self, wanted: bool | None, total: float, earlier: float = 0.0) -> None:
        self._total, self._earlier = total or 1.0, earlier
        self._started = time.monotonic()
        self._bar: Any = None
        self._delay = 0.0 if wanted else DELAY if wanted is None and is_watched() else float("inf")
        self.show(0.0)

    def show(self, done: float, longest: float = 0.0) -> None:
        """`done` is the work of this run; `longest` is the seconds that the slowest task needs."""
        gone = time.monotonic() - self._started
        if gone < self._delay:
            return
        # A total may be an estimate, so the bar stays short of its end until the work is over.
        share = min((self._earlier + done) / self._total, 0.999)
        left = max(gone * (1 - share) * self._total / done, longest) if done > 0 else None
        if self._bar is None:
            self._bar = _open_bar(share, _times(gone, left))
        self._bar.desc = _times(gone, left)
        self._bar.update(share - self._bar.n)

    def aside(self) -> AbstractContextManager[None]:
        """Takes the bar off the terminal while something is printed."""
        return nullcontext() if self._bar is None else self._bar.external_write_mode()

    def close(self, finished: bool) -> None:
        if self._bar is not None:
            if finished:
                self._bar.n = 1
                self._bar.desc = _times(time.monotonic() - self._started, 0.0)
            self._bar.close()


def in_words(seconds: float) -> str:
    if seconds >= 2 * YEAR:
        return f"{seconds / YEAR:,.0f} years"
    if seconds >= 2 * DAY:
        return f"{seconds / DAY:.0f} days"
    minutes, seconds = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return (f"{hours}:" if hours else "") + f"{minutes:02}:{seconds:02}"


def _times(gone: float, left: float | None) -> str:
    return f"{in_words(gone)} gone, {'?' if left is None else in_words(left)} left"


def _open_bar(share: float, times: str) -> Any:
    from tqdm.std import TqdmDefaultWriteLock, tqdm  # type: ignore[attr-defined]

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # tqdm's monitor is a thread that would outlive the call

    # The whole default lock has a part from multiprocessing, and making it fixes the start method.
    Bar.set_lock(TqdmDefaultWriteLock.th_lock)
    layout = "{percentage:3.0f}%|{bar}| {desc}"
    return Bar(total=1, initial=share, desc=times, bar_format=layout, miniters=0, file=sys.stderr)
