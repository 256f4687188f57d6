"""Noticing that a claim does not end, and knowing what it was doing."""

import ctypes
import gc
import math
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import Context, ContextVar
from dataclasses import dataclass
from traceback import walk_stack
from types import FrameType
from typing import Any

from lticheck.errors import InputError

TICK = 0.2
STEP_SECONDS, OVERTIME_SECONDS = 30.0, 5.0
"""What one example or one proof may take: by default, and once a given time is over."""
OVERRUN = "it did not end in time, and was stopped after {:.0f} s{}"
_SLOW_BY_NATURE = (
    "numba.",
    "importlib.",
    "bdb",
    "lticheck.certificates.",
    "lticheck.proofs.routine",
    "lticheck.simulation.",
    "lticheck.control.doubling",
)
_SLACK = 10
"""The clock goes so much slower there, and in a long stretch of lticheck's own arithmetic."""
_FIRST_NOTES = 20

board: Any = None
"""In a worker, the memory that it shares with its supervisor."""
current: ContextVar["_Watch | None"] = ContextVar("lticheck_watch", default=None)


def charged(processor: float, wall: float) -> float:
    """The seconds that a tick counts for. Waiting for a core is free; sleeping is not."""
    return min(processor, wall) if processor > wall / 25 else min(wall, TICK)


@dataclass(slots=True)
class Meter:
    """What `exact.work` keeps of the question that is being answered."""

    limit: float = math.inf
    exempt: bool = False
    refused: bool = False
    depth: int = 0
    work: float = 0.0
    began: float | None = None
    is_long: bool = False
    """Stays set until the tick after the question's end, since a call into C can hold that tick back."""


class _Watch(threading.Thread):
    def __init__(self, seconds: float | None, filename: str) -> None:
        super().__init__(daemon=True)
        self.watched, self.filename, self.began = threading.get_ident(), filename, time.monotonic()
        self.callers = {frame for frame, _ in walk_stack(sys._getframe())}
        self.budget, self.patience = (0.0, STEP_SECONDS) if seconds is None else (seconds, OVERTIME_SECONDS)
        self.used, self.notes, self.done = 0.0, 0, threading.Event()
        self.note: tuple[str, Mapping[Any, Any]] = "", {}
        self.overran: tuple | None = None
        self.meter = Meter()
        # A signal also ends a sleep, but only the main thread handles one.
        self.by_signal = os.name == "posix" and self.watched == threading.main_thread().ident

    def run(self) -> None:
        processor, wall = time.process_time(), time.monotonic()
        while not self.done.wait(TICK):
            noted, (place, slack) = self.note, self._look()
            self.used += charged(time.process_time() - processor, time.monotonic() - wall) / slack
            processor, wall = time.process_time(), time.monotonic()
            left = max((self.patience - self.used) * slack, self.began + self.budget - wall)
            if board:
                if self.used > 1 and (doing := _describe(place, *noted)) and noted is self.note:
                    board.doing = doing
                board.left, board.beats = left if left > 0 else -math.inf, board.beats + 1
            elif left <= 0:
                self.overran = self.overran or (place, *noted)
                self._interrupt()

    def _interrupt(self) -> None:
        if self.by_signal:
            signal.pthread_kill(self.watched, signal.SIGVTALRM)
        else:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self.watched), ctypes.py_object(KeyboardInterrupt)
            )

    def _look(self) -> tuple[str, int]:
        """The line of the author's file that is running, and how much slower the clock goes there."""
        stack = [pair for pair in _stack_of(self.watched) if pair[0] not in self.callers]
        line = next((line for frame, line in stack if frame.f_code.co_filename == self.filename), None)
        slow = any(frame.f_globals.get("__name__", "").startswith(_SLOW_BY_NATURE) for frame, _ in stack)
        if self.meter.is_long:
            slow, self.meter.is_long = True, self.meter.began is not None
        return f" ({os.path.basename(self.filename)}, line {line})" if line else "", _SLACK if slow else 1


def _stack_of(thread: int) -> list[tuple[FrameType, int]]:
    """In Python 3.11, a collection in the middle of this can let the thread run on, and free the frame being read."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return list(walk_stack(sys._current_frames()[thread]))
    finally:
        if collecting:
            gc.enable()


def _describe(place: str, activity: str, values: Mapping[Any, Any]) -> str:
    shown = ""
    with suppress(Exception):  # A context of its own keeps what printing computes out of the example's trace.
        texts = [f"{name} = {Context().run(repr, value)}" for name, value in list(values.items())]
        shown = " " + "; ".join(" ".join(text[:600].split()) + (" ..." if len(text) > 600 else "") for text in texts)
    return f"{place}{activity and ', '}{activity}{shown}".rstrip()[:3000]


@contextmanager
def watching(seconds: float | None, filename: str) -> Iterator[None]:
    """End the block if a step of it overruns: by an InputError, or in a worker by its supervisor."""
    if current.get():
        yield
        return
    token = current.set(watch := _Watch(seconds, filename))
    handler = watch.by_signal and signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    if board:
        board.left, board.doing = max(watch.budget, watch.patience), ""
    try:
        try:
            watch.start()
            yield
        finally:
            watch.done.set()
            watch.join()
    except BaseException:
        if not watch.overran:
            raise
    finally:
        watch.done.set()  # Again, since an interrupt may have landed above.
        current.reset(token)
        if watch.by_signal:
            signal.signal(signal.SIGVTALRM, handler or signal.SIG_DFL)
        if board:
            board.left, board.doing = math.inf, ""
    if watch.overran:
        raise InputError(OVERRUN.format(time.monotonic() - watch.began, _describe(*watch.overran)))


def note(activity: str, values: Mapping[Any, Any]) -> None:
    """Say what is tried now. Printing every example would slow the search, so most are posted only if they last."""
    if watch := current.get():
        watch.note, watch.notes = (activity, values), watch.notes + 1
        if board:
            cheap = watch.notes <= _FIRST_NOTES or all(type(value) is int for value in values.values())
            board.doing = _describe("", activity, values) if cheap or board.retrying else ""


def in_long_arithmetic() -> None:
    """Slow the clock, at once: no tick runs during a call into C. `exact.work` ends such a stretch sooner."""
    if watch := current.get():
        watch.meter.is_long = True
        if board and board.left > 0:
            board.left = max(board.left, (watch.patience - watch.used) * _SLACK)


def step_ended() -> None:
    """Restart the clock. A step that was slow but ended shows that the next may be slow too."""
    if watch := current.get():
        watch.patience, watch.used, watch.note = max(watch.patience, 2 * watch.used), 0.0, ("", {})
        if board:
            board.doing = ""
