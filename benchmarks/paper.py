"""The whole paper over many seeds: verdicts, time, refutation by search alone, certificates and sharp constants."""

import argparse
import json
import math
import os
import re
import statistics
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from processes import LTICHECK, timed

from lticheck import Settings, verifier
from lticheck.claims import discovery
from lticheck.runner import check_claim, map_claims

SHARP = {
    "lemma-1": {n: math.exp(1 - n) for n in range(1, 7)},
    "corollary-C.1": {n: math.exp(2 - 2 * n) for n in range(1, 7)},
    "lemma-1:strict-upper": {3: 2 / math.sqrt(3)},
    "lemma-B.2": {2: 1 / 3},
    "lemma-B.3": {None: 1},
    "lemma-2:constant": {None: 1},
    "lemma-E.1": {None: 1 / 4},
    "lemma-G.1:single-input": {None: 1},
    "lemma-G.2": {None: 1},
    "theorem-5:coupled": {None: 1},
    "theorem-5:horizon-n": {1: 1},
    "theorem-4:logarithm": {None: (1 + 1 / math.e) / 2},
}


def run(arguments: list[str], folder: Path, **environment: str):
    timing = timed([*LTICHECK, *arguments, "--json", "run.json"], folder, **environment)
    return timing, json.loads((folder / "run.json").read_text())["claims"]


def verdicts(seeds: range, folder: Path) -> list[str]:
    """Returns the ids that a single example refutes."""
    cold, _ = run(["check"], folder, NUMBA_CACHE_DIR=str(folder / "numba"))
    runs = [run(["check", "--seed", str(seed)], folder) for seed in seeds]
    surprises = [claim["id"] for _, claims in runs for claim in claims if not claim["as_expected"]]
    seconds = [timing.seconds for timing, _ in runs]
    print(f"| Unexpected verdicts, {len(runs[0][1])} claims on {len(seeds)} seeds | {surprises or 'none'} |")
    print(f"| `lticheck check`: median, slowest | {statistics.median(seconds):.1f} s, {max(seconds):.1f} s |")
    print(f"| The first run, with compilation | {cold.seconds:.1f} s |")
    for id in ("lemma-1:sharper", "lemma-1"):
        print(f"| `lticheck check {id}` | {run(['check', id], folder)[0].seconds:.1f} s |", flush=True)
    return [c["id"] for c in runs[0][1] if c["verdict"] == "refuted" and c["evidence"] == "certified"]


def search_alone(ids: list[str], seeds: range, folder: Path) -> None:
    """Only these claims, not their parts: `check` would select those too."""
    entries, refuted, slowest, small = (
        [e for e in discovery.select(ids).claims if e.id in ids],
        Counter(),
        (0.0, ""),
        [],
    )
    for seed in seeds:
        for done in map_claims(partial(check_claim, Settings(seed=seed, fresh=True, certificates=True)), entries):
            result = done.value
            refuted[result.id] += result.verdict == "refuted"
            slowest = max(slowest, (result.seconds, result.id))
            if result.certificate:
                (folder / f"{seed}-{ids.index(result.id)}.certificate").write_text(json.dumps(result.certificate))
            if result.id.startswith("lemma-G.1") and result.counterexample:
                denominators = map(int, re.findall(r"\}\{(\d+)\}", result.counterexample.latex))
                small.append((result.id, result.counterexample.n, max(denominators, default=1)))
    misses = " ".join(f"{id} {count}" for id, count in refuted.items() if count < len(seeds))
    print(f"| Refuted with `--fresh`, {len(ids)} claims | {refuted.total()} of {len(ids) * len(seeds)} {misses} |")
    print(f"| The slowest of those, with shrinking | {slowest[0]:.0f} s, {slowest[1]} |")
    for id in sorted({entry[0] for entry in small}):
        n, denominator = (max(entry[k] for entry in small if entry[0] == id) for k in (1, 2))
        print(f"| {id}: largest n and denominator after shrinking | {n}, {denominator} |")
    checks = [
        timed([sys.executable, "-I", "-S", *verifier.__path__, path], folder) for path in folder.glob("*.certificate")
    ]
    verified, longest = sum(check.status == 0 for check in checks), max(check.seconds for check in checks)
    print(
        f"| Certificates verified by `python -I -S`; the slowest | {verified} of {len(checks)}; {longest:.2f} s |",
        flush=True,
    )


def constants(folder: Path) -> None:
    found = {claim["id"]: claim for claim in run(["constants", *SHARP], folder)[1]}
    errors = [
        (abs((found[id]["ratio"] if n is None else found[id]["by_n"].get(str(n), 0)) / sharp - 1), id, n)
        for id, values in SHARP.items()
        for n, sharp in values.items()
    ]
    error, id, n = max(errors, key=lambda entry: entry[0])
    within = sum(entry[0] <= 0.01 for entry in errors)
    print(f"| Sharp constants reached within 1%; the worst | {within} of {len(errors)}; {error:.3%}, {id}, n = {n} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one seed, not ten")
    seeds = range(1 if parser.parse_args().quick else 10)
    print("| Measure | Result |\n|---|---|")
    with tempfile.TemporaryDirectory() as name:
        os.environ["LTICHECK_HOME"] = name
        search_alone(verdicts(seeds, Path(name)), seeds, Path(name))
        constants(Path(name))


if __name__ == "__main__":
    main()
