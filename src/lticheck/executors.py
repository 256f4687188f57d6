"""Running independent tasks in local processes or on a Dask cluster."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import Any, TypeVar

from loky import cpu_count
from threadpoolctl import threadpool_limits

from lticheck import watchdog
from lticheck.errors import InputError
from lticheck.supervisor import Worker, WorkerLost, supervise

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

CONNECT_SECONDS = 5.0
NO_WORKER_SECONDS = 60.0
_residents: dict[str, dict[int, Worker]] = {}
"""On a Dask worker: for each run, the process that serves each thread. None serves two runs, so none has old code."""


def run_tasks(
    function: Callable[[Task], Outcome], tasks: Iterable[Task], *, jobs: int | None = None, scheduler: str | None = None
) -> Generator[tuple[Task, Outcome | WorkerLost], None, None]:
    """Start the tasks in order, at most `jobs` at once, and yield `(task, function(task))` as each one finishes.

    The function, the tasks and the results must pickle. An exception in a task is raised here. Closing the iterator
    kills the workers.
    """
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"jobs must be a whole number of at least 1; got {jobs!r}")
    tasks = list(tasks)
    if scheduler is not None:
        return on_cluster(partial(Worker, function), tasks, jobs, scheduler)
    alone = jobs == 1 or len(tasks) <= 1 or watchdog.board  # In a worker, the other cores are taken.
    return _in_this_process(function, tasks) if alone else in_processes(function, tasks, jobs)


def _in_this_process(function: Callable, tasks: list) -> Generator:
    with threadpool_limits(1):
        for task in tasks:
            yield task, function(task)


def in_processes(function: Callable, tasks: list, jobs: int | None) -> Generator:
    with ExitStack() as stack:
        workers = [stack.enter_context(closing(Worker(function))) for _ in tasks[: jobs or cpu_count()]]
        yield from supervise(workers, tasks)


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


def on_cluster(new_worker: Callable[[], Worker], tasks: list, jobs: int | None, scheduler: str) -> Generator:
    with _connect(scheduler) as client, client.as_current(), ExitStack() as stack:
        from distributed import KilledWorker, wait

        stack.callback(client.run, _dismiss, client.id, on_error="ignore")
        # A closure keeps Dask from reading a tuple or a string as part of its graph.
        run, shared = client.id, client.submit(lambda: new_worker, pure=False)
        waiting, running = deque(tasks), dict[Any, Any]()
        while waiting or running:
            try:
                client.wait_for_workers(1, timeout=NO_WORKER_SECONDS)
            except TimeoutError:
                raise InputError(f"the Dask cluster has had no worker for {NO_WORKER_SECONDS:g} s") from None
            while waiting and len(running) < min(jobs or len(tasks), sum(client.nthreads().values())):
                task = waiting.popleft()
                running[client.submit(lambda new, task=task: _on_resident(run, new, task), shared, pure=False)] = task
            with suppress(TimeoutError):
                wait(list(running), timeout=1, return_when="FIRST_COMPLETED")
            for future in [future for future in running if future.done()]:
                lost = isinstance(future.exception(), KilledWorker)
                yield (
                    running.pop(future),
                    WorkerLost("the Dask worker died on every attempt") if lost else future.result(),
                )


def _on_resident(run: str, new_worker: Callable[[], Worker], task: Any) -> Any:
    return _residents.setdefault(run, {}).setdefault(threading.get_ident(), new_worker()).run(task)


def _dismiss(run: str) -> None:
    for worker in _residents.pop(run, {}).values():
        worker.close()
