"""Tasks with a time limit. A long call into FLINT or LAPACK cannot be interrupted, so they run in another process."""

import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from itertools import islice
from typing import Any

from lticheck import supervisor
from lticheck.errors import InputError, Undecided

Task = Callable[[Any], Iterator[Any]]


class Stopped(Exception):
    """A task did not finish. The message says why."""


class Worker:
    """Runs generator functions of one shared argument, which keeps what it has cached from one task to the next."""

    def __init__(self) -> None:
        self._worker = supervisor.Worker(_Stepper(), _silence, one_thread=False)
        self._sent: Any = None

    def run(self, task: Task, shared: Any, seconds: float) -> Iterator[Any]:
        """What the task yields before its time ends. With no limit, it runs in this process."""
        if seconds == math.inf:
            yield from task(shared)
            return
        try:
            self._ask((task, None if shared is self._sent else shared), math.inf)
            self._sent, deadline = shared, time.monotonic() + seconds
            while values := self._ask(None, deadline):
                yield from values
        except (TimeoutError, BrokenExecutor) as error:
            self.close()
            late = isinstance(error, TimeoutError)
            raise Stopped("its time ran out" if late else "its process died, perhaps for lack of memory") from None

    def _ask(self, request: Any, deadline: float) -> Any:
        self._worker.begin(request)
        return self._worker.future.result(min(deadline - time.monotonic(), threading.TIMEOUT_MAX))

    def close(self) -> None:
        self._worker.close()
        self._sent = None


def _silence(_: Any) -> None:
    for stream in (1, 2):  # What a library prints is no part of the report.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)


class _Stepper:
    """In the worker: takes up a task, and then answers each request with a list of its next value."""

    shared: Any = None

    def __call__(self, request: tuple[Task, Any] | None) -> list[Any]:
        if request is None:
            return list(islice(self.values, 1))
        self.shared = self.shared if request[1] is None else request[1]
        self.values: Iterator[Any] = _values(request[0], self.shared)
        return []


def _values(task: Task, shared: Any) -> Iterator[Any]:
    try:
        yield from task(shared)
    except InputError as error:
        raise InputError(str(error)) from None
    except Undecided as error:
        raise Stopped(str(error)) from None
    except Exception as error:
        raise Stopped(f"it failed with {type(error).__name__}: {error}") from None
