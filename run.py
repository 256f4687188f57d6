"""Run lticheck from a checkout, with nothing but Python 3.11 or later.

    python3 run.py check     any lticheck command, with its options
    python3 run.py test      the test suite, with any pytest options; `-m thorough` runs its second tier

Everything is installed into .venv beside this file, on first use and whenever pyproject.toml changes.
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    stamp, wanted = ENVIRONMENT / f"installed{extras}", bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing lticheck into {ENVIRONMENT} ...", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    options = ["--quiet", "--prefer-binary", "--editable"]  # An older wheel beats a newer version to compile.
    if subprocess.call([PYTHON, "-m", "pip", "install", *options, f"{ROOT}{extras}"], stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("lticheck needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    install("[test]" if testing else "")
    workers = str((os.cpu_count() or 1) + 1)  # Some tests only wait.
    pytest = ["pytest", "-n", workers, "--dist", "worksteal", "-m", "not thorough"]  # A later -m replaces this one.
    command = [*pytest, *arguments[1:]] if testing else ["lticheck", *arguments]
    if testing:  # Many tests start Python, and each would compile lticheck and Hypothesis again.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.chdir(ROOT)
    command = [str(PYTHON), "-P", "-m", *command]
    if os.name == "posix":  # The command takes over this process, and so gets every signal that is sent to it.
        os.execv(PYTHON, command)
    with subprocess.Popen(command) as process:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for lticheck, which reports what has finished.
        return process.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
