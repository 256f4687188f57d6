"""What each group of moves earns: how many false claims a default search refutes without it, and with how much work.

Single moves cannot be told apart from noise, since others stand in for them.
"""

import argparse
from contextlib import ExitStack
from statistics import geometric_mean
from unittest.mock import patch

from conjectures import claims_in
from threadpoolctl import threadpool_limits

from lticheck.claims.model import Settings
from lticheck.search.certify.judging import Status
from lticheck.search.climb.climber import Climber
from lticheck.search.climb.table import TABLES


def without(table, *rows):
    """A row that is left out is still taken where no other fits."""
    return patch.dict(TABLES[table].weights, dict.fromkeys(rows, 1e-9))


NO_SCREEN = patch("lticheck.search.sampled.Screen", lambda *_: ())
NO_SLSQP = patch.object(Climber, "optimise", lambda *_, **__: None)
GROUPS = {
    "nothing": [],
    "BFGS": [without("screen: optimiser", "BFGS")],
    "the evolution strategy": [without("screen: optimiser", "evolution")],
    "all maps but the plain one": [
        without("screen: scales", "stretched"),
        without("screen: basis", "triangular"),
        without("screen: rank", "lower", "low"),
        without("screen: matrices", "near"),
    ],
    "all gauges but the ratio": [without("screen: gauge", "all terms", "one term", "apart")],
    "exact edits": [patch.object(Climber, "wander", lambda *_, **__: None)],
    "SLSQP": [NO_SLSQP],
    "the screen": [NO_SCREEN],
    "the screen and SLSQP": [NO_SCREEN, NO_SLSQP],
}


def searched(claim, seed):
    """Whether the claim was refuted, and the work in attempts."""
    claim.search(ledger := claim.ledger(Settings(seed=seed)))
    return Status.VIOLATED in ledger.first, ledger.meter.spent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="runs of each claim (default: 3)")
    parser.add_argument("--without", nargs="+", choices=GROUPS, default=list(GROUPS), help="these groups only")
    parser.add_argument("--quick", action="store_true", help="one claim and one seed")
    options = parser.parse_args()
    threadpool_limits(1)
    claims = [claim for module in ("tuning_false", "held_out_false", "hard") for claim in claims_in(module).values()]
    claims, seeds = (claims[:1], 1) if options.quick else (claims, options.seeds)
    print("| Without | Refuted | Typical work |\n|---|--:|--:|")
    for name in options.without:
        with ExitStack() as patches:
            for change in GROUPS[name]:
                patches.enter_context(change)
            found, work = zip(*(searched(claim, seed) for claim in claims for seed in range(seeds)), strict=True)
        print(f"| {name} | {sum(found)} of {len(found)} | {geometric_mean(work):.0f} |", flush=True)


if __name__ == "__main__":
    main()
