"""Running independent tasks in local processes or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from lticheck.errors import InputError

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

ATTEMPTS = 2
CONNECT_SECONDS = 5.0
NO_WORKER_SECONDS = 60.0
_ONE_TASK_AT_A_TIME = threading.RLock()


@dataclass(frozen=True)
class WorkerLost:
    """Stands in for the result of a task whose worker died on every attempt."""

    reason: str

    def __str__(self) -> str:
        return self.reason


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run_tasks(
    function: Callable[[Task], Outcome], tasks: Iterable[Task], *, jobs: int | None = None, scheduler: str | None = None
) -> Generator[tuple[Task, Outcome | WorkerLost], None, None]:
    """Start the tasks in order, at most `jobs` at once, and yield `(task, function(task))` as each one finishes.

    The function, the tasks and the results must pickle. An exception in a task is raised here. Closing the iterator
    kills local workers; on a cluster it cancels the tasks that have not begun.
    """
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"jobs must be a whole number of at least 1; got {jobs!r}")
    tasks = list(tasks)
    if scheduler is not None:
        return _on_cluster(function, tasks, jobs, scheduler)
    jobs = min(jobs or usable_cores(), len(tasks))
    if jobs <= 1 or multiprocessing.current_process().daemon:  # A worker may not start processes of its own.
        return _in_this_process(function, tasks)
    return _in_processes(function, tasks, jobs)


def _in_this_process(function: Callable, tasks: list) -> Generator:
    with threadpool_limits(1):
        for task in tasks:
            yield task, function(task)


class _Worker:
    """A process with a pipe of its own, so that its death touches no other task."""

    def __init__(self, function: Callable) -> None:
        self.pipe, self._far_end = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(function, self._far_end), daemon=True)

    def start(self) -> None:
        with self._far_end:
            self.process.start()

    def begin(self, task: Any, attempt: int) -> None:
        self.task, self.attempt = task, attempt
        with suppress(ConnectionError):  # A dead worker is noticed when its answer is read.
            self.pipe.send(task)

    def answer(self) -> Any:
        try:
            result, error = self.pipe.recv()
        except (EOFError, OSError):
            self.process.join(1)
            code = self.process.exitcode or 0
            cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            return WorkerLost(f"the worker process died on each of {ATTEMPTS} attempts ({cause})")
        if error is not None:
            raise error
        return result

    def stop(self) -> None:
        if self.process.pid is not None:
            self.process.kill()
            self.process.join()
        self.pipe.close()


def _in_processes(function: Callable, tasks: list, jobs: int) -> Generator:
    waiting = deque((task, 1) for task in tasks)
    workers: dict[Any, _Worker] = {}

    def fill() -> None:
        while waiting and len(workers) < jobs:
            worker = _Worker(function)
            workers[worker.pipe] = worker
            worker.start()
            worker.begin(*waiting.popleft())

    try:
        fill()
        while workers:
            worker = workers[wait(list(workers))[0]]
            task, result = worker.task, worker.answer()
            lost = isinstance(result, WorkerLost)
            retry = lost and worker.attempt < ATTEMPTS
            if retry:
                waiting.appendleft((task, worker.attempt + 1))
            if waiting and not lost:
                worker.begin(*waiting.popleft())
            else:
                workers.pop(worker.pipe).stop()
                fill()
            if not retry:
                yield task, result
    finally:
        for worker in workers.values():
            worker.stop()


def _serve(function: Callable, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Inherited streams may be locked by a thread that a fork left behind, such as a progress bar's.
    sys.stdout, sys.stderr = (open(fd, "w", 1, errors="replace", closefd=False) for fd in (1, 2))  # noqa: SIM115
    # The variables reach the BLAS libraries that are loaded later.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", OMP_NUM_THREADS="1")
    with threadpool_limits(1), suppress(EOFError, ConnectionError):
        while True:
            task = pipe.recv()
            try:
                pipe.send((function(task), None))
            except Exception as error:
                error.add_note(f"In the worker:\n{traceback.format_exc()}")
                pipe.send((None, error))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _alone(function: Callable, task: Any) -> Any:
    """Run a task on a Dask worker, whose threads would otherwise share one working precision."""
    with _ONE_TASK_AT_A_TIME, threadpool_limits(1):
        return function(task)


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler address needs Dask: pip install 'lticheck[dask]'") from None
    if not scheduler.strip():
        raise InputError("the scheduler address is empty; give one such as tcp://127.0.0.1:8786")
    try:
        return Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {scheduler!r}: {error}") from None


def _await_workers(client: Any) -> int:
    deadline = time.monotonic() + NO_WORKER_SECONDS
    while not (count := len(client.nthreads())):
        if time.monotonic() > deadline:
            raise InputError(f"the Dask cluster has had no worker for {NO_WORKER_SECONDS:g} s")
        time.sleep(0.1)
    return count


def _on_cluster(function: Callable, tasks: list, jobs: int | None, scheduler: str) -> Generator:
    with _connect(scheduler) as client:
        killed = yield from _submit(client, function, tasks, jobs)
        # Dask blames every task that a dying worker held, so each gets another attempt by itself.
        for task in (yield from _submit(client, function, killed, 1)):
            yield task, WorkerLost("the Dask worker died on every attempt")


def _submit(client: Any, function: Callable, tasks: list, jobs: int | None) -> Generator[Any, None, list]:
    """Yield the tasks that finish, and return those that Dask gave up on."""
    import distributed

    waiting, killed = deque(tasks), []
    running: dict[Any, Any] = {}
    while waiting or running:
        workers = _await_workers(client)
        while waiting and len(running) < min(jobs or workers, workers):
            task = waiting.popleft()
            # The closure keeps Dask from reading a tuple or a string in the task as part of its graph.
            running[client.submit(lambda task=task: _alone(function, task), pure=False)] = task
        with client.as_current(), suppress(TimeoutError):
            distributed.wait(list(running), timeout=1, return_when="FIRST_COMPLETED")
        for future in [future for future in running if future.done()]:
            task = running.pop(future)
            try:
                yield task, future.result()
            except distributed.KilledWorker:
                killed.append(task)
    return killed
