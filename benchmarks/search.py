"""How often the search refutes subtly false conjectures and spares true ones, beside plain Hypothesis in floats."""

import argparse
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import chain
from statistics import median

import numpy as np
from conjectures import SETS, claims_in, modules_of, violates
from conjectures.plain import quantities
from conjectures.plain.runner import attack, float_claims_in
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import UnsatisfiedAssumption
from threadpoolctl import threadpool_limits

from lticheck import InputError, System, Undecided, distance_to_uncontrollability, matrix
from lticheck.claims.model import Settings

LEGEND = """\
Seconds are medians over the refuted runs; lticheck's include shrinking, and Hypothesis does not shrink.
"Real" counts the failing float examples whose conclusion is also false in exact arithmetic.
Rates are per second of CPU, over runs that used their whole time, as Hypothesis does on every true claim.
"Judged" examples met the premises in floats; "tried" ones include those that `assume` discarded."""


@dataclass(frozen=True)
class Run:
    refuted: bool
    seconds: float | None
    decided: int
    cpu: float
    whole: bool
    tried: int = 0
    real: bool | None = None
    trouble: str = ""


def prepare(home):
    """Keep stored examples out of the user's folders, and imports out of the timings."""
    os.environ["LTICHECK_HOME"] = home
    set_hypothesis_home_dir(home)
    threadpool_limits(1)
    distance_to_uncontrollability([[0, 0], [1, 0]], [1, 0]).enclose(rtol=1e-3)


def is_false(claim):
    return claim.details.expect == "refuted"


def with_lticheck(module, id, seed, seconds):
    claim, started = claims_in(module)[id], time.process_time()
    result = claim.check(Settings(seed=seed, seconds=seconds, fresh=True))
    trouble = (
        "" if result.verdict in ("refuted", "passed") else f"{id}, seed {seed}: {result.verdict}: {result.message}"
    )
    cpu, refuted = time.process_time() - started, result.verdict == "refuted"
    return Run(refuted, result.seconds, result.examples, cpu, whole=not refuted, trouble=trouble)


def with_hypothesis(module, id, seed, seconds):
    claim, twin, started = claims_in(module)[id], float_claims_in(module)[id], time.process_time()
    attempt = attack(twin, seed, seconds, stop_on_failure=is_false(claim))
    cpu, failed = time.process_time() - started, attempt.failure is not None
    stopped = failed and is_false(claim)
    real = is_real(claim, attempt.failure) if stopped else None
    return Run(failed, attempt.seconds_to_failure, attempt.judged, cpu, not stopped, attempt.tried, real)


def is_real(claim, arguments):
    def exact(value):
        if isinstance(value, quantities.System):
            return System(np.asarray(value.A), np.asarray(value.H))
        return matrix(np.asarray(value)) if isinstance(value, np.ndarray) else value

    try:
        return violates(claim, {name: exact(value) for name, value in arguments.items()})
    except (UnsatisfiedAssumption, Undecided, InputError, ArithmeticError):
        return False


def rate(runs, count="decided"):
    """Per second of CPU, over the runs that used their whole time. Zero if there is none."""
    whole = [run for run in runs if run.whole]
    return sum(getattr(run, count) for run in whole) / sum(run.cpu for run in whole) if whole else 0


def speedup(ours, theirs, count):
    return rate(ours) / rate(theirs, count) if rate(theirs, count) else 0


def cells(runs):
    times = [run.seconds for run in runs if run.refuted]
    return [f"{len(times)}/{len(runs)}" if runs else "-", f"{median(times):.2f}" if times else "-"]


def print_row(label, ours, theirs):
    rates = [f"{value:,.0f}" if value else "-" for value in (rate(ours), rate(theirs), rate(theirs, "tried"))]
    checked = [run.real for run in theirs if run.real is not None]
    real = str(sum(checked)) if checked else "-"
    print("|", " | ".join([label, *cells(ours), rates[0], *cells(theirs), real, *rates[1:]]), "|", flush=True)


def print_table(title, outcome, pending):
    """`pending` holds, by claim, the futures of lticheck's runs and of the baseline's."""
    print(f"\n### {title}\n")
    print(f"| Claim | lticheck: {outcome} | Seconds | Decided/s ", end="")
    print(f"| Hypothesis: {outcome} | Seconds | Real | Judged/s | Tried/s |\n|---{'|--:' * 8}|")
    rows = []
    for id, futures in pending.items():
        rows.append([[future.result() for future in side] for side in futures])
        print_row(id, *rows[-1])
    ours, theirs = (list(chain.from_iterable(side)) for side in zip(*rows, strict=True))
    print_row(f"**All {len(rows)}**", ours, theirs)
    for count, name in (("decided", "judged"), ("tried", "tried")):
        if ratios := [ratio for row in rows if (ratio := speedup(*row, count))]:
            print(
                f"\nDecided over {name}, on {len(ratios)} claims: median {median(ratios):.2f}, least {min(ratios):.2f}."
            )
    for run in ours:
        if run.trouble:
            print(f"\n- {run.trouble}")


def chosen_claims(options):
    return [
        (set_name, module, claim)
        for set_name in ([options.set] if options.set else SETS)
        for module in modules_of(set_name)
        for claim in claims_in(module).values()
        if not options.only or claim.id in options.only
    ]


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=float, default=10, help="seconds for each run (default: 10)")
    parser.add_argument("--seeds", type=int, default=5, help="runs of each claim (default: 5)")
    parser.add_argument("--baseline-time", type=float, help="the same for Hypothesis (default: --time)")
    parser.add_argument("--baseline-seeds", type=int, help="the same for Hypothesis, or 0 for none (default: --seeds)")
    parser.add_argument("--jobs", type=int, default=1, help="runs at once, each on one core (default: 1)")
    parser.add_argument("--only", action="extend", nargs="+", metavar="ID", help="run these claims only")
    parser.add_argument("--set", choices=SETS, help="run this set only")
    parser.add_argument("--quick", action="store_true", help="one seed and half a second")
    options = parser.parse_args()
    if options.quick:
        options.time, options.seeds = 0.5, 1
    if options.baseline_time is None:
        options.baseline_time = options.time
    if options.baseline_seeds is None:
        options.baseline_seeds = options.seeds
    if min(options.time, options.baseline_time, options.seeds, options.jobs) <= 0 or options.baseline_seeds < 0:
        parser.error("times, --seeds and --jobs must be positive, and --baseline-seeds at least 0")
    return options


def main():
    options = parse_options()
    chosen = chosen_claims(options)
    if unknown := set(options.only or ()) - {claim.id for *_, claim in chosen}:
        sys.exit(f"no such claim: {', '.join(sorted(unknown))}")
    if not chosen:
        sys.exit(f"the set {options.set} has no claims")
    sides = [
        (with_lticheck, options.seeds, options.time),
        (with_hypothesis, options.baseline_seeds, options.baseline_time),
    ]
    print(f"lticheck: {options.seeds} x {options.time:g} s a claim.", end=" ")
    print(f"Plain Hypothesis: {options.baseline_seeds} x {options.baseline_time:g} s. Jobs: {options.jobs}.\n{LEGEND}")
    with tempfile.TemporaryDirectory() as home:
        pool, tables = ProcessPoolExecutor(options.jobs, initializer=prepare, initargs=(home,)), {}
        try:
            for set_name, module, claim in chosen:
                tables.setdefault((set_name, is_false(claim)), {})[claim.id] = [
                    [pool.submit(run, module, claim.id, seed, seconds) for seed in range(1, seeds + 1)]
                    for run, seeds, seconds in sides
                ]
            for (set_name, false), pending in tables.items():
                kind, outcome = ("false", "refuted") if false else ("true", "false alarms")
                print_table(f"{set_name.replace('_', '-').capitalize()} set, {kind} claims", outcome, pending)
        finally:
            pool.shutdown(cancel_futures=True)


if __name__ == "__main__":
    main()
