"""Time and memory of `lticheck analyze`, on random plants or on a folder of plant files."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from decimal import Decimal
from pathlib import Path

import numpy as np

REFERENCE_DIGITS = Decimal("1e-7")


def generated(folder, sizes):
    rng = np.random.default_rng(0)
    for n in sizes:
        path = folder / f"random-{n}.npz"
        np.savez(path, A=0.8 * rng.normal(size=(n, n)) / n**0.5, H=rng.normal(size=(n, 2)), dt=1)
        yield path


def run(path, output):
    """The result or None, the seconds, and the peak megabytes of the larger of the command's two processes."""
    command = [sys.executable, "-c", "from lticheck.cli import main; main()", "analyze", path, "--json", output]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    return None if status else json.loads(output.read_text()), time.perf_counter() - started, usage.ru_maxrss / 1024


def agrees(result, expected):
    if any(key in expected and expected[key] != result[key] for key in ("n", "blocks")):
        return False
    if expected.get("rank_modulo_a_prime", result["rank"]) != result["rank"]:
        return False
    lower, upper = map(Decimal, result["distance"])
    d = Decimal(expected.get("distance", lower))
    return lower * (1 - REFERENCE_DIGITS) <= d <= upper * (1 + REFERENCE_DIGITS)


def describe(result, expected):
    lower, upper = map(Decimal, result["distance"])
    width = f"{(upper - lower) / upper:.1e}" if upper else "exact"
    verdict = "" if expected is None else "yes" if agrees(result, expected) else "NO"
    return result["n"], result["rank"], f"{upper:.8g}", width, verdict, ", ".join(result["unfinished"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--reference", type=Path, help='JSON: by relative path, "n", "blocks" and "distance"')
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    reference = json.loads(arguments.reference.read_text()) if arguments.reference else {}
    print("| Plant | n | Rank | d at most | Relative width | Agrees | Not finished | Seconds | MB |")
    print("|---|--:|--:|--:|--:|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        files = sorted(path for path in folder.rglob("*") if path.suffix in (".json", ".mat", ".npz"))
        paths = files if arguments.folder else list(generated(folder, [4, 30, 100, 300]))
        for path in paths[: 2 if arguments.quick else None]:
            result, seconds, megabytes = run(path, Path(scratch, "result"))
            name = path.relative_to(folder).as_posix()
            cells = describe(result, reference.get(name)) if result else ("", "", "refused", "", "", "")
            print(f"| {name} | {' | '.join(map(str, cells))} | {seconds:.1f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
