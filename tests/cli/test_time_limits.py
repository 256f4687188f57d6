"""A claim that does not end gets the verdict `error`, with the cause and the example."""

import json
import operator
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import pytest
from hypothesis import strategies as st

from lticheck import Settings, best_constant, claim, watchdog
from lticheck.proofs import kernel

ENDLESS = {
    "loop": (
        """
        @claim("endless", S=systems(n=2))
        def endless(S):
            P = 2 * eye(2) + 0 * S.A
            while norm(P) > 1:
                P = P @ eye(2)
        """,
        "with S = System(A=matrix([[",
    ),
    "late example": (
        """
        count = iter(range(10**6))
        @claim("endless", x=reals(0, 9))
        def endless(x):
            return next(count) < 60 or time.sleep(999)
        """,
        "(claims.py, line 13), with x = real(",
    ),
    "swallows interrupts": (
        """
        @claim("endless", k=st.just(4))
        def endless(k):
            while True:
                try:
                    time.sleep(9)
                except BaseException:
                    pass
        """,
        "with k = 4",
    ),
    "one call into C": (
        """
        @claim("endless", k=small)
        def endless(k):
            return len([0] * k) != 17 or sum(range(10**15)) > 0
        """,
        "with k = 17",
    ),
    "strategy": (
        """
        @claim("endless", S=systems(n=200, min_distance=0.001))
        def endless(S):
            time.sleep(999)
        """,
        "S = ",
    ),
    "derivation": (
        """
        @derivation("endless")
        def endless(d, n: int):
            d.given(quantities.norm(SymbolicMatrix(n, n, lambda i, j: i)) > 0, n >= 5000)
            d.goal(n >= 0)
            return d.qed()
        """,
        "in the search for values that meet the assumptions, with n = ",
    ),
    "statistical": (
        """
        @statistical("endless")
        def endless(seed):
            while True: pass
        """,
        "(claims.py, line 12)",
    ),
}
IMPORTS = """\
        import time
        from lticheck.proofs import SymbolicMatrix
        from lticheck.strategies import systems
        from lticheck import quantities
"""
SOUND = """
        @claim("sound", k=small)
        def sound(k):
            return k <= 30
"""


def start(*arguments, limits="OVERTIME_SECONDS = 1.5"):
    """The file sets the limits, since it runs in the worker."""
    with open("claims.py", "a") as file:
        print(f"\nimport lticheck.watchdog as watchdog; watchdog.{limits}", file=file)
    command = [sys.executable, "-m", "lticheck", *arguments, "claims.py", "--json", "out.json", "--jobs", "1"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)


def finish(process):
    try:
        return process.wait(120), json.loads(Path("out.json").read_text())
    finally:
        process.kill()


@pytest.mark.thorough
@pytest.mark.parametrize("kind", ENDLESS)
def test_an_endless_claim_is_stopped_and_named(write_claims, kind):
    source, example = ENDLESS[kind]
    write_claims(IMPORTS + source + SOUND)
    status, report = finish(start("check", "--time", "0.5"))
    endless, sound = report["claims"]
    assert (status, endless["verdict"], sound["verdict"]) == (1, "error", "proved")
    assert "did not end in time" in endless["message"] and example in endless["message"]


@pytest.mark.thorough
@pytest.mark.parametrize("command", ["check", "constants", "audit"])
def test_each_command_has_a_limit_by_default(write_claims, command):
    write_claims(IMPORTS + ENDLESS["loop"][0])
    status, report = finish(start(command, limits="STEP_SECONDS = 1.5"))
    assert status == 1 and "did not end in time" in str(report)


@pytest.mark.thorough
def test_the_time_in_which_a_worker_cannot_run_does_not_count(write_claims):
    write_claims(
        """
        import os, time
        @claim("sound", k=st.just(1))
        def sound(k):
            with open("pid.part", "w") as file:
                print(os.getpid(), file=file)
            os.replace("pid.part", "pid")
            while not os.path.exists("resumed"):
                time.sleep(0.01)
            return k == 1
        """
    )
    process = start("check", limits="STEP_SECONDS = 2")
    while not Path("pid").exists() and process.poll() is None:
        time.sleep(0.01)
    both = [psutil.Process(process.pid), psutil.Process(int(Path("pid").read_text()))]
    for paused in both:
        paused.suspend()
    time.sleep(5)
    for paused in both:
        paused.resume()
    time.sleep(0.3)
    Path("resumed").touch()
    assert finish(process)[0] == 0


def test_a_share_of_a_busy_core_counts_as_that_share_and_sleep_counts_in_full():
    assert watchdog.charged(processor=0.02, wall=0.2) == 0.02
    assert watchdog.charged(processor=0.0, wall=0.2) == 0.2


def spin(k):
    while k > 1:
        pass


def in_a_thread(function):
    with ThreadPoolExecutor() as pool:
        return pool.submit(function).result()


@pytest.mark.parametrize(
    ("body", "call"), [(spin, operator.call), (spin, in_a_thread), (lambda k: time.sleep(999), operator.call)]
)
def test_check_in_python_ends_too(monkeypatch, body, call):
    monkeypatch.setattr(watchdog, "STEP_SECONDS", 0.5)
    result = call(claim("endless", k=st.just(3))(body).check)
    assert result.verdict == "error"
    assert "did not end in time" in result.message and result.message.endswith("with k = 3")


def test_check_in_python_ends_in_a_background_job_which_ignores_ctrl_c(monkeypatch, request):
    request.addfinalizer(partial(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN)))
    monkeypatch.setattr(watchdog, "STEP_SECONDS", 0.5)
    assert claim("endless", k=st.just(3))(lambda k: time.sleep(999)).check().verdict == "error"


def test_best_constant_in_python_ends_too(monkeypatch):
    monkeypatch.setattr(watchdog, "OVERTIME_SECONDS", 0.5)
    assert "with k = 3" in best_constant(claim("endless", k=st.just(3))(spin), Settings(seconds=0.1)).error


@pytest.mark.thorough
def test_many_short_examples_and_a_long_one_within_the_given_time_are_not_stopped(monkeypatch):
    monkeypatch.setattr(watchdog, "STEP_SECONDS", 1.0)
    monkeypatch.setattr(watchdog, "OVERTIME_SECONDS", 0.5)
    assert claim("many", k=st.integers(0, 30))(lambda k: not time.sleep(0.06)).check().verdict == "passed"
    assert claim("long", k=st.just(1))(lambda k: not time.sleep(1.5)).check(Settings(seconds=5)).verdict == "passed"


@pytest.mark.thorough
def test_a_slow_search_for_a_line_does_not_cost_the_proof(monkeypatch):
    deduce = kernel.deduce
    monkeypatch.setattr(watchdog, "STEP_SECONDS", 1.0)
    monkeypatch.setattr(kernel, "deduce", lambda *line: time.sleep(2) or deduce(*line))
    square = claim("square", k=st.integers(0, 3))(lambda k: k * k >= 0).proof(lambda d: d.qed())
    assert square.check(Settings(fresh=True)).verdict == "proved"
