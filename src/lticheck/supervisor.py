"""Worker processes. Each is a pool of its own, so that stopping or losing one touches no other task."""

import gc
import math
import mmap
import multiprocessing
import os
import re
import shutil
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from ctypes import Structure, c_double, c_int, c_wchar, sizeof
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from loky import ProcessPoolExecutor, process_executor
from threadpoolctl import threadpool_limits

from lticheck import watchdog

ATTEMPTS = 2
_GRACE_SECONDS = 2.0
_OBJECTS_BETWEEN_COLLECTIONS = 30_000
"""Searches and proofs make many short-lived objects. At Python's default, collecting takes a tenth of their time."""
_function: Any = None


@dataclass(frozen=True)
class WorkerLost:
    """Stands in for the result of a task that was stopped, or whose worker died on every attempt."""

    reason: str
    seconds: float = 0.0


class _Board(Structure):
    """Shared memory, which can be read even if the worker is stuck or dead. `left` is in seconds."""

    _fields_ = ("pid", c_int), ("beats", c_int), ("retrying", c_int), ("left", c_double), ("doing", c_wchar * 8000)


class Worker:
    """Applies one function to task after task. `prepare` runs first in each new process, given a scratch folder."""

    def __init__(self, function: Callable, prepare: Callable = lambda _: None, *, one_thread: bool = True) -> None:
        self._setup = function, prepare, one_thread
        self._pool: Any = None

    def run(self, task: Any) -> Any:
        try:
            return next(supervise([self], [task]))[1]
        except BaseException:  # Such as Ctrl-C, which leaves the task running.
            self.close()
            raise

    def begin(self, task: Any, attempt: int = 1) -> None:
        if self._pool is None:
            self._start()
        self.task, self._attempt, self._began = task, attempt, time.monotonic()
        self._board.retrying, self._beats, self._silent, self._clocks = attempt > 1, -1, 0.0, (0.0, self._began)
        try:
            self.future = self._pool.submit(_call, task)
        except process_executor.TerminatedWorkerError as error:  # It died between two tasks.
            self.future = Future()
            self.future.set_exception(error)

    def _start(self) -> None:
        self._folder = TemporaryDirectory(prefix="lticheck-", ignore_cleanup_errors=True)
        Path(self._folder.name, "board").write_bytes(bytes(_Board(left=math.inf)))
        self._board = _open_board(self._folder.name)
        # A fork saves the imports, where it is the rule. loky's own start needs no guard in the user's script.
        method = multiprocessing.get_start_method(allow_none=True) or multiprocessing.get_all_start_methods()[0]
        fork = method == "fork" and multiprocessing.parent_process() is None
        # A daemon, as Dask's workers are, may start no process, lest it be orphaned. Ours end with their parent.
        multiprocessing.current_process().daemon = False
        self._pool = ProcessPoolExecutor(
            max_workers=1,
            context=multiprocessing.get_context("fork") if fork else None,
            initializer=_serve,
            initargs=(os.getpid(), self._folder.name, *self._setup),
            env={"PYTHONSAFEPATH": "1"},
        )

    def outcome(self) -> list[Any]:
        """The task's result, or nothing while it runs. Call this every tick."""
        seconds = time.monotonic() - self._began
        if not self.future.done():
            if not self._is_overdue():
                return []
            self.close()
            return [WorkerLost(watchdog.OVERRUN.format(seconds, self._board.doing), seconds)]
        if not isinstance(error := self.future.exception(), process_executor.TerminatedWorkerError):
            return [self.future.result()]
        self.close()
        if self._attempt < ATTEMPTS:
            self.begin(self.task, self._attempt + 1)
            return []
        codes = map(int, re.findall(r"\((-?\d+)\)}", str(error)))  # loky gives the code only in its message.
        cause = "".join(f" ({signal.strsignal(-code) if code < 0 else f'exit status {code}'})" for code in codes)
        return [
            WorkerLost(f"the worker process died on each of {ATTEMPTS} attempts{cause}{self._board.doing}", seconds)
        ]

    def _is_overdue(self) -> bool:
        """A long call into C keeps the worker's watchdog from running, so its count is carried on from here."""
        with suppress(psutil.Error):
            before, self._clocks = (
                self._clocks,
                (sum(psutil.Process(self._board.pid).cpu_times()[:2]), time.monotonic()),
            )
            self._silent += watchdog.charged(self._clocks[0] - before[0], self._clocks[1] - before[1])
        if self._beats != self._board.beats:
            self._beats, self._silent = self._board.beats, 0.0
        return bool(self._silent > self._board.left + _GRACE_SECONDS)

    def close(self) -> None:
        """Kill the process and all that it started. The next task gets a new one."""
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self._folder.cleanup()
        self._pool = None


def supervise(workers: Sequence[Worker], tasks: Iterable[Any]) -> Generator[tuple[Any, Any], None, None]:
    """Hand the tasks out in order, and yield each with its outcome as it ends."""
    waiting, busy = deque(tasks), set[Worker]()
    while waiting or busy:
        for worker in workers:
            if waiting and worker not in busy:
                worker.begin(waiting.popleft())
                busy.add(worker)
        wait([worker.future for worker in busy], watchdog.TICK, FIRST_COMPLETED)
        for worker in list(busy):
            for outcome in worker.outcome():
                busy.remove(worker)
                yield worker.task, outcome


def _open_board(folder: str) -> _Board:
    with open(Path(folder, "board"), "r+b") as file:
        return _Board.from_buffer(mmap.mmap(file.fileno(), sizeof(_Board)))


def _serve(parent: int, folder: str, function: Callable, prepare: Callable, one_thread: bool) -> None:
    global _function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_exit_with, args=(psutil.Process(parent), folder), daemon=True).start()
    # Inherited streams may be locked by a thread that a fork left behind, such as a progress bar's.
    sys.stdout, sys.stderr = (open(fd, "w", 1, errors="replace", closefd=False) for fd in (1, 2))  # noqa: SIM115
    os.environ.setdefault("PYTHONFAULTHANDLER", "")  # Or loky prints a traceback for each crash.
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf  # Or it takes a worker's caches for a leak, and replaces it.
    gc.freeze()  # A collection would copy all the memory that a fork shares.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _function, watchdog.board = function, _open_board(folder)
    watchdog.board.pid = os.getpid()
    watchdog.current.set(None)
    if one_thread:  # The variables reach the BLAS libraries that are loaded later.
        os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", OMP_NUM_THREADS="1")
        threadpool_limits(1)
    prepare(Path(folder))


def _call(task: Any) -> Any:
    return _function(task)


def _exit_with(parent: psutil.Process, folder: str) -> None:
    while psutil.Process().parent() == parent:
        time.sleep(watchdog.TICK)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)
