"""The search on hard claims and its speed, beside batched NumPy under the `cma` package. All on one core."""

import argparse
import json
import math
import os
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

import cma
import numpy as np
from conjectures import claims_in
from conjectures.hard_by_hand import RECODED, norm, squares
from threadpoolctl import threadpool_limits

import lticheck
from lticheck.claims.model import Claim, Settings
from lticheck.search.sampled import SampledClaim
from lticheck.strategies import matrices

POPULATION = 64
LARGEST_FULL_COVARIANCE = 200


def with_cma(size, score, seed, seconds):
    """Restarted CMA-ES. Returns the seconds until a failure in floats, and the examples a second."""
    generator, started, tried = np.random.default_rng(seed), time.process_time(), 0
    options = {"popsize": POPULATION, "verbose": -9, "tolfun": 1e-8, "CMA_diagonal": size > LARGEST_FULL_COVARIANCE}
    found, strategy = False, None
    while not found and time.process_time() - started < seconds:
        if strategy is None or strategy.stop():
            restart = {"seed": int(generator.integers(1, 2**31))}
            strategy = cma.CMAEvolutionStrategy(generator.standard_normal(size), 0.5, options | restart)
        scores = np.nan_to_num(score(np.array(points := strategy.ask())), nan=-1e9)
        strategy.tell(points, (-scores).tolist())
        found, tried = scores.max() > 1e-9, tried + POPULATION
    elapsed = time.process_time() - started
    return elapsed if found else math.inf, tried / elapsed


def with_lticheck(claim, seed, seconds, folder):
    """Seconds to find the counterexample and to shrink it, if its certificate verifies."""
    shrink, marks = SampledClaim._simplest, [time.process_time()]

    def timed(*arguments):
        marks.append(time.process_time())
        return shrink(*arguments)

    with patch.object(SampledClaim, "_simplest", timed):
        result = SampledClaim.decide(claim, Settings(seed=seed, seconds=seconds, fresh=True, certificates=True))
    if result.verdict != "refuted":
        return math.inf, math.inf
    times = marks[1] - marks[0], time.process_time() - marks[1]
    (path := Path(folder, "certificate.json")).write_text(json.dumps(result.certificate))
    verifier = Path(lticheck.__file__).with_name("verifier")
    verified = subprocess.run([sys.executable, "-I", "-S", verifier, path], capture_output=True).returncode == 0
    return times if verified else (math.inf, math.inf)


def cells(times):
    """A miss takes for ever."""
    return f"{sum(map(math.isfinite, times))} of {len(times)} | {median(times):.2f}" if times else " | "


def print_refutations(claims, options, folder):
    print("| Claim | Refuted and verified | Seconds to find | To shrink | NumPy and `cma` | Seconds |")
    print("|---" + "|--:" * 5 + "|")
    seeds, ours, theirs = range(options.first_seed, options.first_seed + options.seeds), [], []
    for claim in claims:
        finding, shrinking = zip(*(with_lticheck(claim, seed, options.time, folder) for seed in seeds), strict=True)
        is_recoded = claim.id in RECODED and not options.file
        rival = [with_cma(*RECODED[claim.id], seed, options.time)[0] for seed in seeds] if is_recoded else []
        print(f"| `{claim.id}` | {cells(finding)} | {median(shrinking):.1f} | {cells(rival)} |", flush=True)
        ours, theirs = [*ours, *finding], [*theirs, *rival]
    print(f"| **All** | {cells(ours)} | | {cells(theirs)} |")
    if theirs:
        print(f"\nThe median time to a counterexample is {median(ours) / median(theirs):.2f} of the rival's.")


def bare_rate(score, size, seconds):
    z, started, batches = np.random.default_rng(0).standard_normal((512, size)), time.process_time(), 0
    while time.process_time() - started < seconds:
        score(z)
        batches += 1
    return batches * len(z) / (time.process_time() - started)


def print_rates(seconds):
    print("| n | lticheck | Of them exact | NumPy and `cma` | Ratio | Bare NumPy | Ratio |\n|--:" + "|--:" * 6 + "|")
    for n in (2, 4, 8, 30):

        def score(z, n=n):
            A, B = squares(z, n)
            return norm(A @ B) / (norm(A) * norm(B)) - 1

        @lticheck.claim("norm-product", A=matrices(n), B=matrices(n))
        def product(A, B):
            return lticheck.norm(A @ B) <= lticheck.norm(A) * lticheck.norm(B)

        started, result = time.process_time(), SampledClaim.decide(product, Settings(seconds=seconds))
        assert result.verdict.holds, result
        cpu = time.process_time() - started
        ours, exact = (result.screened + result.examples) / cpu, result.examples / cpu
        rivals = with_cma(2 * n * n, score, 1, seconds / 2)[1], bare_rate(score, 2 * n * n, seconds / 4)
        columns = (f"{rate:,.0f} | {ours / rate:.2f}" for rate in rivals)
        print(f"| {n} | {ours:,.0f} | {exact:,.0f} | {' | '.join(columns)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", help="false claims to refute (default: conjectures/hard.py)")
    parser.add_argument("--part", choices=["speed", "refutations"], help="run this part only")
    parser.add_argument("--time", type=float, help="seconds for each run (default: 2, or 10 with a file)")
    parser.add_argument("--seeds", type=int, default=5, help="runs of each claim (default: 5)")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--quick", action="store_true", help="one seed and two seconds")
    options = parser.parse_args()
    if options.time is None:
        options.time = 10 if options.file else 2
    if options.quick:
        options.time, options.seeds = 2, 1
    threadpool_limits(1)
    # Both sides get CPU time, whatever else the machine is doing.
    time.perf_counter = time.process_time
    values = runpy.run_path(options.file) if options.file else claims_in("hard")
    with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        os.environ["LTICHECK_HOME"] = folder
        if options.part != "refutations":
            print_rates(options.time)
        if options.part != "speed":
            print_refutations([value for value in values.values() if isinstance(value, Claim)], options, folder)


if __name__ == "__main__":
    main()
