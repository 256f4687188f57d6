import math
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing

import cloudpickle
import pytest

from lticheck import executors
from lticheck.errors import InputError
from lticheck.executors import WorkerLost, run_tasks
from lticheck.supervisor import Worker

cloudpickle.register_pickle_by_value(sys.modules[__name__])  # A worker cannot import this file.


@pytest.mark.parametrize("jobs", [1, 2, None])
def test_every_task_comes_back_with_its_result(jobs):
    assert dict(run_tasks(math.factorial, range(20), jobs=jobs)) == {k: math.factorial(k) for k in range(20)}
    assert list(run_tasks(abs, [], jobs=jobs)) == []


def test_one_job_or_one_task_runs_in_this_process():
    assert {pid for _, pid in run_tasks(lambda _: os.getpid(), range(3), jobs=1)} == {os.getpid()}
    assert list(run_tasks(lambda _: os.getpid(), [0], jobs=4)) == [(0, os.getpid())]


def test_results_arrive_as_tasks_finish_and_closing_kills_the_workers():
    before = set(multiprocessing.active_children())
    results = run_tasks(time.sleep, [600, 0, 600], jobs=2)
    assert next(results) == (0, None)
    results.close()
    assert set(multiprocessing.active_children()) == before


def die_on_three(task):
    return os._exit(7) if task == 3 else task


def test_a_task_that_kills_its_worker_loses_no_other():
    results = dict(run_tasks(die_on_three, range(8), jobs=2))
    assert "exit status 7" in results.pop(3).reason
    assert results == {k: k for k in range(8) if k != 3}


def die_once(marker):
    if not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return marker.name


@pytest.mark.thorough
def test_a_lost_task_is_tried_again(tmp_path):
    assert sorted(name for _, name in run_tasks(die_once, [tmp_path / name for name in "abc"], jobs=2)) == list("abc")


def test_an_exception_in_a_task_reaches_the_caller():
    with pytest.raises(ValueError, match="negative"):
        list(run_tasks(math.factorial, [1, -1], jobs=2))


def blas_threads(_):
    import scipy.linalg  # noqa: F401
    from threadpoolctl import threadpool_info

    return {library["num_threads"] for library in threadpool_info()}


def test_workers_use_one_blas_thread():
    assert [threads for _, threads in run_tasks(blas_threads, range(2), jobs=2)] == [{1}, {1}]


@pytest.mark.parametrize("jobs", [0, -1, 1.5])
def test_a_bad_job_count_is_refused(jobs):
    with pytest.raises(InputError, match="jobs"):
        run_tasks(abs, [1], jobs=jobs)


SCRIPT = """
import os, time
from lticheck.executors import run_tasks

def work(task):
    os.write(1, b"working\\n")
    time.sleep(600)

if __name__ == "__main__":
    try:
        list(run_tasks(work, range(4), jobs=2))
    except KeyboardInterrupt:
        pass
"""


@pytest.mark.thorough
@pytest.mark.parametrize(("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)])
def test_workers_end_quietly_with_their_parent(tmp_path, send, number):
    (tmp_path / "script.py").write_text(SCRIPT)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], start_new_session=True, **pipes) as parent:
        assert [parent.stdout.readline() for _ in range(2)] == [b"working\n"] * 2
        send(parent.pid, number)
        # The pipes close only once every worker has gone.
        output, errors = parent.communicate(timeout=30)
    # After SIGKILL, loky warns of the semaphores that it has had to remove.
    assert output == b"" and (b"Traceback" not in errors if number == signal.SIGKILL else errors == b"")


UNGUARDED = """
import math, multiprocessing
multiprocessing.set_start_method("{}")
from lticheck import System, estimation_errors
from lticheck.executors import run_tasks

def twice(k):
    return 2 * k

print("once")
assert dict(run_tasks(math.factorial, [3, 4], jobs=2)) == {{3: 6, 4: 24}}
assert dict(run_tasks(twice, [3, 4], jobs=2)) == {{3: 6, 4: 8}}
errors = [estimation_errors(System([[0.5]], [[1]]), 20, trials=200, jobs=jobs) for jobs in (1, 2)]
assert (errors[0] == errors[1]).all()
"""


@pytest.mark.thorough
@pytest.mark.parametrize(
    "method", sorted({"fork", "forkserver", "spawn"}.intersection(multiprocessing.get_all_start_methods()))
)
def test_a_script_needs_no_main_guard(tmp_path, method):
    (tmp_path / "script.py").write_text(UNGUARDED.format(method))
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, timeout=200)
    assert (done.returncode, done.stdout, done.stderr) == (0, "once\n", "")


def test_a_worker_is_a_new_interpreter_and_no_fork(monkeypatch):
    monkeypatch.setattr(math, "pi", 3)
    with closing(Worker(lambda _: math.pi)) as worker:
        assert worker.run(0) == math.tau / 2


def test_a_worker_that_dies_between_tasks_is_replaced():
    with closing(Worker(lambda _: os.getpid())) as worker:
        os.kill(first := worker.run(0), signal.SIGKILL)
        time.sleep(0.5)
        assert worker.run(0) not in (first, os.getpid()) and isinstance(worker.future.result(), int)


def hoard(megabytes, kept=[]):  # noqa: B006
    kept.append(b"x" * (megabytes << 20))
    time.sleep(1.1 if megabytes else 0)  # loky looks at a worker's memory once a second.
    return len(kept)


@pytest.mark.thorough
def test_a_worker_keeps_a_large_cache():
    with closing(Worker(hoard)) as worker:
        assert [worker.run(megabytes) for megabytes in (0, 400, 0)] == [1, 2, 3]


@pytest.fixture
def cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path), "silence_logs": 50}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0", "allowed_failures": 0}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **options) as cluster:
        yield cluster


@pytest.mark.thorough
def test_a_cluster_survives_a_task_that_kills_its_worker(cluster):
    tasks = [(abs, -k) for k in range(6)]  # Dask would call these tuples if it saw them.
    results = dict(run_tasks(lambda t: os._exit(1) if t[1] == -3 else t[1], tasks, scheduler=cluster.scheduler_address))
    assert isinstance(results.pop((abs, -3)), WorkerLost)
    assert results == {(abs, -k): -k for k in range(6) if k != 3}
    with pytest.raises(ValueError, match="negative"):
        list(run_tasks(math.factorial, [1, -1], scheduler=cluster.scheduler_address))


def test_an_unreachable_scheduler_is_an_input_error(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))  # Ours, and not listening.
        for address in (f"tcp://127.0.0.1:{reserved.getsockname()[1]}", "nonsense://", " "):
            with pytest.raises(InputError, match="scheduler"):
                list(run_tasks(abs, [1], scheduler=address))


def test_a_missing_dask_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"lticheck\[dask\]"):
        list(run_tasks(abs, [1], scheduler="unused"))
