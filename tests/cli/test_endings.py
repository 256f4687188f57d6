"""However a file or a signal tries to end a run, the run says what happened and keeps what it has."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from lticheck import watchdog

LTICHECK = [sys.executable, "-m", "lticheck"]
RUN_PY = Path(__file__).parents[2] / "run.py"
SOUND = """
@claim("sound", k=small)
def sound(k):
    return k <= 30
"""
IMPORTS = "import atexit, os, signal, sys, threading, time\n"
EXITS = {
    "sys.exit(0)": "SystemExit: 0",
    "os._exit(0)": "exit status 0",
    "os._exit(3)": "exit status 3",
    "os.abort()": "Abort",
    "os.kill(os.getpid(), signal.SIGTERM); time.sleep(9)": "Terminated",
    "raise KeyboardInterrupt": "KeyboardInterrupt",
}
HANGS = ["while True: pass", "time.sleep(999)", "sum(range(10**15))", "import endless"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")


def saved():
    return json.loads(Path("out.json").read_text())


@pytest.mark.thorough
@posix_only
def test_each_file_that_exits_while_it_loads_is_named(write_claims, run_cli):
    files = [write_claims(f"{IMPORTS}{line}", f"bad{k}.py").name for k, line in enumerate(EXITS)]
    outcome = run_cli("check", write_claims(SOUND), *files, "--jobs", 1, "--json", "out.json")
    assert (outcome.exit_code, [claim["id"] for claim in saved()["claims"]]) == (2, ["sound"])
    for name, cause, problem in zip(files, EXITS.values(), saved()["problems"], strict=True):
        assert problem.startswith(name) and cause in problem and f"({name}, line 6)" in problem
        assert f"Error: {problem}" in outcome.stderr


@pytest.mark.thorough
def test_each_file_that_hangs_while_it_loads_is_named(write_claims, run_cli, monkeypatch):
    monkeypatch.setattr(watchdog, "STEP_SECONDS", 1.0)
    Path("endless.py").write_text("while True: pass")
    files = [write_claims(f"{IMPORTS}{line}", f"bad{k}.py").name for k, line in enumerate(HANGS)]
    outcome = run_cli("check", *files, write_claims(SOUND), "--jobs", 1, "--json", "out.json")
    assert (outcome.exit_code, [claim["id"] for claim in saved()["claims"]]) == (2, ["sound"])
    for name, problem in zip(files, saved()["problems"], strict=True):
        assert "did not end in time" in problem and f"({name}, line 6), while the file was loading" in problem


@pytest.mark.thorough
def test_the_limit_is_on_one_statement_and_the_given_time_lengthens_it(write_claims, run_cli, monkeypatch):
    monkeypatch.setattr(watchdog, "STEP_SECONDS", 1.0)
    write_claims(IMPORTS + "time.sleep(0.5)\n" * 4 + SOUND, "steady.py")
    write_claims(IMPORTS + "time.sleep(2)\n" + SOUND, "slow.py")
    assert run_cli("check", "--list", "steady.py").exit_code == 0
    assert run_cli("check", "--list", "slow.py", "--time", 60).exit_code == 0


@pytest.mark.thorough
@pytest.mark.parametrize("command", ["check", "check --list", "show sound", "constants", "audit"])
def test_every_command_names_the_file_and_goes_on(write_claims, run_cli, command):
    files = write_claims(IMPORTS + "os._exit(0)", "bad.py"), write_claims(SOUND)
    outcome = run_cli(*command.split(), *files, "--jobs", 2, "--time", 0.1)
    assert outcome.exit_code == 2 and "sound" in outcome.stdout
    assert "Error: bad.py: the worker process died" in outcome.stderr


@pytest.mark.thorough
def test_a_file_that_exits_only_in_a_later_worker_gives_an_error(write_claims, run_cli):
    once = "if os.path.exists('loaded'): os._exit(0)\nopen('loaded', 'w').close()\n"
    write_claims(IMPORTS + once + "fatal = claim('fatal', k=small)(lambda k: os._exit(1))")
    outcome = run_cli("check", "claims.py", "--json", "out.json")
    assert outcome.exit_code == 1 and "while the file was loading" in saved()["claims"][0]["message"]


@pytest.mark.thorough
def test_what_a_file_leaves_behind_cannot_change_the_status_or_the_report(write_claims):
    meddling = """
        atexit.register(os._exit, 0)
        threading.Thread(target=time.sleep, args=[999]).start()
        os.write(1, b"invented  proved\\n")
        print("loading")
        false = [claim(f"false-{j}", k=small)(lambda k: time.sleep(0.05) or k < 9) for j in range(4)]
        """
    write_claims(IMPORTS + meddling.replace("\n        ", "\n"))
    done = subprocess.run([*LTICHECK, "check", "claims.py", "--jobs", "2"], capture_output=True, text=True, timeout=200)
    assert done.returncode == 1 and "4 claims in" in done.stdout
    assert "invented" not in done.stdout and done.stderr.count("loading") == 1


@pytest.mark.thorough
def test_a_file_in_the_working_folder_hides_no_module_from_the_workers(write_claims):
    write_claims(SOUND)
    for name in ("random", "signal", "queue", "socket", "numpy"):
        Path(f"{name}.py").write_text("open('ran', 'w').close()")
    done = subprocess.run(
        [Path(sys.executable).with_name("lticheck"), "check", "sound", "claims.py"], capture_output=True
    )
    assert (done.returncode, done.stderr, Path("ran").exists()) == (0, b"", False)


def stopped(command, marker, number, send=os.kill, **options):
    """Send the signal once the marker file is there. Returns the exit status and both outputs."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes, **options) as process:
        while not Path(marker).exists() and process.poll() is None:
            time.sleep(0.02)
        time.sleep(0.2)
        send(process.pid, number)
        outputs = process.communicate(timeout=100)
    return process.returncode, *outputs


def as_timeout_does(pid, number):
    os.kill(pid, number)
    os.killpg(pid, number)


@pytest.fixture
def two_endless(write_claims):
    endless = "@claim('{0}', k=small)\ndef endless(k):\n    open('{0}', 'w').close(); time.sleep(60)\n"
    write_claims(IMPORTS + SOUND + endless.format("a") + endless.format("b"))


@pytest.mark.thorough
@posix_only
@pytest.mark.usefixtures("two_endless")
@pytest.mark.parametrize(
    ("name", "send", "jobs"),
    [
        ("SIGINT", "group", "1"),
        ("SIGINT", "group", "2"),
        ("SIGTERM", "process", "1"),
        ("SIGTERM", "both", "2"),
        ("SIGHUP", "group", "1"),
    ],
)
def test_a_signal_keeps_what_has_finished(name, send, jobs):
    number, send = getattr(signal, name), {"process": os.kill, "group": os.killpg, "both": as_timeout_does}[send]
    command = [*LTICHECK, "check", "claims.py", "--json", "out.json", "--jobs", jobs]
    status, output, errors = stopped(command, "a" if jobs == "1" else "b", number, send)
    assert (status, errors) == (128 + number, "Interrupted before the end of a, b\n")
    assert "2 claims did not finish: a, b" in output and output.count("The run did not reach it") == 2
    assert ([claim["id"] for claim in saved()["claims"]], saved()["unfinished"]) == (["sound"], ["a", "b"])


@pytest.mark.thorough
@posix_only
@pytest.mark.usefixtures("two_endless")
@pytest.mark.parametrize("command", ["constants", "audit"])
def test_sigterm_keeps_the_results_of_other_commands(command):
    options = ["--json", "out.json", "--jobs", "1", "--time", "0.1"]
    assert stopped([*LTICHECK, command, "claims.py", *options], "a", signal.SIGTERM)[0] == 143
    assert [claim["id"] for claim in saved()["claims"]] == ["sound"]


@pytest.mark.thorough
@posix_only
@pytest.mark.usefixtures("two_endless")
def test_sigterm_reaches_the_command_through_run_py():
    in_this_environment = (
        f"import runpy, sys; main = runpy.run_path({str(RUN_PY)!r})['main']; "
        "main.__globals__.update(PYTHON=sys.executable, install=print); sys.exit(main(sys.argv[1:]))"
    )
    command = [sys.executable, "-c", in_this_environment, "check", "claims.py", "--json", "out.json", "--jobs", "1"]
    assert stopped(command, "a", signal.SIGTERM)[0] == 143
    assert saved()["unfinished"] == ["a", "b"]


@pytest.mark.thorough
@posix_only
def test_sigterm_ends_a_run_whose_file_is_loading(write_claims):
    write_claims(IMPORTS + "open('a', 'w').close(); time.sleep(999)")
    assert stopped([*LTICHECK, "check", "claims.py"], "a", signal.SIGTERM) == (143, "", "Interrupted.\n")


@pytest.mark.thorough
@posix_only
def test_a_signal_waits_while_the_results_are_written(write_claims, run_cli, monkeypatch):
    def markdown(run):
        signal.raise_signal(signal.SIGTERM)
        return "whole"

    monkeypatch.setattr("lticheck.report.findings.findings_markdown", markdown)
    outcome = run_cli("check", write_claims(SOUND), "--markdown", "out.md", "--json", "out.json")
    assert (outcome.exit_code, Path("out.md").read_text(), saved()["unfinished"]) == (0, "whole", [])


@pytest.mark.thorough
@posix_only
def test_pytest_names_a_file_that_exits_while_it_loads(write_claims):
    for name, line in {"test_a.py": "os._exit(0)", "test_b.py": "sys.exit(0)", "test_c.py": ""}.items():
        write_claims(f"{IMPORTS}{line}\n{SOUND}", name)
    write_claims(f"import pytest\npytest.importorskip('not_installed')\n{SOUND}", "test_d.py")
    command = [sys.executable, "-m", "pytest", "-q", "--continue-on-collection-errors"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "1 passed, 1 skipped, 2 errors" in done.stdout
    assert "(exit status 0) (test_a.py, line 6)" in done.stdout and "SystemExit: 0 (test_b.py, line 6)" in done.stdout


@posix_only
def test_ctrl_c_is_quiet_while_a_worker_starts(write_claims):
    """Python imports this file as each process starts, before the process has set any handler of its own."""
    Path(folder := write_claims(SOUND).with_name("site")).mkdir()
    (folder / "sitecustomize.py").write_text(
        "import sys, time\nif '--process-name' in sys.orig_argv: open('a', 'w').close(); time.sleep(60)"
    )
    environment = os.environ | {"PYTHONPATH": str(folder)}
    outcome = stopped([*LTICHECK, "check", "claims.py"], "a", signal.SIGINT, os.killpg, env=environment)
    assert outcome == (130, "", "Interrupted.\n")
