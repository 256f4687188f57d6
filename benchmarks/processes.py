"""Timing a command in a process of its own."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

LTICHECK = [sys.executable, "-m", "lticheck"]


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    status: int
    output: str


def timed(command: list, folder: os.PathLike | str, **environment: str) -> Timing:
    """Runs in the folder, which also takes the stored counterexamples."""
    environment = os.environ | {"LTICHECK_HOME": os.fspath(folder)} | environment
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Timing(seconds, usage.ru_maxrss / 1024, process.returncode, output.read())
