"""Worker processes. Each is a pool of its own, so that stopping or losing one touches no other task."""

import gc
import math
import mmap
import multiprocessing
import os
import re
import shutil
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from ctypes import Structure, c_double, c_int, c_wchar, sizeof
from dataclasses import dataclass
from functools import partial
from multiprocessing import resource_tracker as multiprocessing_tracker
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from loky import ProcessPoolExecutor
from loky.backend import resource_tracker as loky_tracker
from loky.process_executor import TerminatedWorkerError

from lticheck import watchdog

ATTEMPTS = 2
_GRACE_SECONDS = 2.0
_OBJECTS_BETWEEN_COLLECTIONS = 30_000
"""Searches and proofs make many short-lived objects. At Python's default, collecting takes a tenth of their time."""
_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"}
"""Or loky takes a worker's caches for a leak, and replaces it."""
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "MKL", "BLIS", "OMP")}
_LAUNCH_LOCK = threading.Lock()
_function: Any = None


@dataclass(frozen=True)
class WorkerLost:
    """Stands in for the result of a task that was stopped, or whose worker died on every attempt."""

    reason: str
    seconds: float = 0.0


class _Board(Structure):
    """Shared memory, which can be read even if the worker is stuck or dead. `left` is in seconds."""

    _fields_ = (
        ("pid", c_int),
        ("beats", c_int),
        ("retrying", c_int),
        ("left", c_double),
        ("doing", c_wchar * 8000),
        ("loading", c_wchar * 1000),
    )


class Worker:
    """Applies one function to task after task. `prepare` runs first in each new process, given a scratch folder.

    `seconds` lengthens the time that one statement of a file may take to load.
    """

    def __init__(
        self,
        function: Callable,
        prepare: Callable = lambda _: None,
        *,
        one_thread: bool = True,
        seconds: float | None = None,
    ) -> None:
        self._setup, self._one_thread = (function, prepare), one_thread
        self._seconds_to_load = max(watchdog.STEP_SECONDS, seconds or 0)
        self._pool: Any = None

    def run(self, task: Any) -> Any:
        try:
            return next(supervise([self], [task]))[1]
        except BaseException:  # Such as Ctrl-C, which leaves the task running.
            self.close()
            raise

    def begin(self, task: Any, attempt: int = 1) -> None:
        self.start()
        self.task, self._attempt, self._began = task, attempt, time.monotonic()
        self._board.retrying, self._beats, self._silent, self._clocks = attempt > 1, -1, 0.0, (0.0, self._began)
        self._statement, self._statement_seconds = "", 0.0
        try:
            self.future = self._pool.submit(_call, task)
        except TerminatedWorkerError as error:  # It died between two tasks.
            self.future = Future()
            self.future.set_exception(error)

    def start(self) -> None:
        """Launch the process, unless it runs, and do not wait for it. `future` is done once it can take a task."""
        if self._pool is not None:
            return
        self._folder = TemporaryDirectory(prefix="lticheck-", ignore_cleanup_errors=True)
        Path(self._folder.name, "board").write_bytes(bytes(_Board(left=math.inf)))
        self._board = _open_board(self._folder.name)
        # A daemon, as Dask's workers are, may start no process, lest it be orphaned. Ours end with their parent.
        multiprocessing.current_process().daemon = False
        # loky's own way to start is a new interpreter that does not run the user's script, so that needs no guard.
        with _launching():
            self._pool = ProcessPoolExecutor(
                max_workers=1,
                initializer=_serve,
                initargs=(os.getpid(), self._folder.name, *self._setup),
                env=_ENVIRONMENT | (_ONE_THREAD if self._one_thread else {}),
            )
            self.future = self._pool.submit(os.getpid)

    def outcome(self) -> list[Any]:
        """The task's result, or nothing while it runs. Call this every tick."""
        seconds = time.monotonic() - self._began
        if not self.future.done():
            if not self._is_overdue():
                return []
            self.close()
            return [WorkerLost(watchdog.OVERRUN.format(seconds, self._activity), seconds)]
        if not isinstance(error := self.future.exception(), TerminatedWorkerError):
            return [self.future.result()]
        self.close()
        if self._attempt < ATTEMPTS:
            self.begin(self.task, self._attempt + 1)
            return []
        codes = map(int, re.findall(r"\((-?\d+)\)}", str(error)))  # loky gives the code only in its message.
        cause = "".join(f" ({signal.strsignal(-code) if code < 0 else f'exit status {code}'})" for code in codes)
        return [WorkerLost(f"the worker process died on each of {ATTEMPTS} attempts{cause}{self._activity}", seconds)]

    @property
    def _activity(self) -> str:
        return str(self._board.loading or self._board.doing)

    def _is_overdue(self) -> bool:
        """A long call into C keeps the worker's watchdog from running, so its count is carried on from here."""
        with suppress(psutil.Error):
            before, self._clocks = (
                self._clocks,
                (sum(psutil.Process(self._board.pid).cpu_times()[:2]), time.monotonic()),
            )
            charged = watchdog.charged(self._clocks[0] - before[0], self._clocks[1] - before[1])
            self._silent += charged
            self._statement_seconds += charged
        if self._beats != self._board.beats:
            self._beats, self._silent = self._board.beats, 0.0
        if not self._statement or self._statement != self._board.loading:
            self._statement, self._statement_seconds = self._board.loading, 0.0
        return self._silent > self._board.left + _GRACE_SECONDS or self._statement_seconds > self._seconds_to_load

    def close(self) -> None:
        """Kill the process and all that it started. The next task gets a new one."""
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self._folder.cleanup()
        self._pool = None


def supervise(workers: Sequence[Worker], tasks: Iterable[Any]) -> Generator[tuple[Any, Any], None, None]:
    """Hand the tasks out in order, and yield each with its outcome as it ends. None waits for a worker to start."""
    waiting, busy = deque(tasks), set[Worker]()
    while waiting or busy:
        starting = []
        for worker in workers:
            if waiting and worker not in busy:
                worker.start()
                if worker.future.done():
                    worker.begin(waiting.popleft())
                    busy.add(worker)
                else:
                    starting.append(worker)
        wait([worker.future for worker in (*busy, *starting)], watchdog.TICK, FIRST_COMPLETED)
        for worker in list(busy):
            for outcome in worker.outcome():
                busy.remove(worker)
                yield worker.task, outcome


@contextmanager
def loading_statement(filename: str, line: int) -> Iterator[None]:
    """In a worker, have the supervisor time one statement of a file, and name it if it hangs or kills the process."""
    board = watchdog.board or _Board()
    board.loading = f" ({os.path.basename(filename)}, line {line}), while the file was loading"
    try:
        yield
    finally:
        board.loading = ""


@contextmanager
def _launching() -> Iterator[None]:
    """Processes that start here, loky's helpers too, import nothing from the working folder and ignore the terminal."""
    with _LAUNCH_LOCK, ExitStack() as undo:
        if not os.environ.get("PYTHONSAFEPATH"):
            os.environ["PYTHONSAFEPATH"] = "1"
            undo.callback(os.environ.pop, "PYTHONSAFEPATH")
        if os.name == "posix":
            block = partial(signal.pthread_sigmask, signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, block())
            for tracker in (multiprocessing_tracker, loky_tracker):
                tracker.ensure_running()
                block()  # Launching a tracker unblocks SIGINT.
        yield


def _open_board(folder: str) -> _Board:
    with open(Path(folder, "board"), "r+b") as file:
        return _Board.from_buffer(mmap.mmap(file.fileno(), sizeof(_Board)))


def _serve(parent: int, folder: str, function: Callable, prepare: Callable) -> None:
    global _function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_exit_with, args=(psutil.Process(parent), folder), daemon=True).start()
    os.environ.setdefault("PYTHONFAULTHANDLER", "")  # Or loky prints a traceback for each crash.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _function, watchdog.board = function, _open_board(folder)
    watchdog.board.pid = os.getpid()
    prepare(Path(folder))
    gc.freeze()  # What has been imported stays, so no collection need visit it.


def _call(task: Any) -> Any:
    return _function(task)


def _exit_with(parent: psutil.Process, folder: str) -> None:
    while psutil.Process().parent() == parent:
        time.sleep(watchdog.TICK)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)
