"""Tasks with a time limit. A long call into FLINT or LAPACK cannot be interrupted, so they run in another process."""

import faulthandler
import math
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from lticheck.errors import InputError, Undecided

Task = Callable[[Any], Iterator[Any]]
_LONGEST_TIMER = 10**6


class Stopped(Exception):
    """A task did not finish. The message says why."""


class Worker:
    """Runs generator functions of one shared argument, which keeps what it has cached from one task to the next."""

    def __init__(self) -> None:
        self._process: Any = None
        self._sent: Any = None

    def run(self, task: Task, shared: Any, seconds: float) -> Iterator[Any]:
        """What the task yields before its time ends. With no limit, it runs in this process."""
        if seconds == math.inf:
            yield from task(shared)
            return
        self._process = self._process or _start()
        started = time.monotonic()
        try:
            pickle.dump((task, None if shared is self._sent else shared, seconds), self._process.stdin)
            self._process.stdin.flush()
            self._sent = shared
            while (message := pickle.load(self._process.stdout))[0] == "value":
                yield message[1]
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            late = time.monotonic() - started >= seconds
            raise Stopped("its time ran out" if late else "its process died, perhaps for lack of memory") from None
        if message[0] == "error":
            raise message[1]

    def close(self) -> None:
        if self._process is not None:
            with suppress(OSError), self._process:
                self._process.kill()
        self._process = self._sent = None


def _start() -> subprocess.Popen:
    # Unlike multiprocessing, this needs no guard in the user's script. -P keeps the working folder's modules out.
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    answers = os.dup(1)
    os.dup2(2, 1)  # A library's printing must not reach the answers.
    shared = None
    with suppress(EOFError, BrokenPipeError), open(answers, "wb") as pipe:
        while True:
            task, fresh, seconds = pickle.load(sys.stdin.buffer)
            shared = shared if fresh is None else fresh
            # This timer needs no interpreter lock, and ends the process even if the parent is gone.
            faulthandler.dump_traceback_later(min(seconds, _LONGEST_TIMER), exit=True)
            for message in _messages(task, shared):
                pickle.dump(message, pipe)
                pipe.flush()
            faulthandler.cancel_dump_traceback_later()


def _messages(task: Task, shared: Any) -> Iterator[tuple[str, Any]]:
    try:
        for value in task(shared):
            yield "value", value
    except InputError as error:
        yield "error", InputError(str(error))
    except Undecided as error:
        yield "error", Stopped(str(error))
    except Exception as error:
        yield "error", Stopped(f"it failed with {type(error).__name__}: {error}")
    else:
        yield "done", None
