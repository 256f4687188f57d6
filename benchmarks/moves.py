"""What each move of the search earns: how much longer a refutation takes when the move is left out.

Each run leaves out a random fifth of the moves. A regression on which were left out, with a level for each claim,
then gives every move hundreds of runs with it and without.
"""

import argparse
import math
import time
from dataclasses import replace
from random import Random
from unittest.mock import patch

import numpy as np
from conjectures import claims_in
from threadpoolctl import threadpool_limits

from lticheck.claims.model import Settings
from lticheck.search.certify.judging import Status
from lticheck.search.climb.table import TABLES

LEFT_OUT = 0.2
NEVER = 1e-9
"""The weight of a move that is left out. It is still taken where no other fits."""
PLAIN = 150
"""A claim that falls within so many attempts has met no move yet."""


def effort(claim, seed, screened):
    """Attempts until a refutation, or twice the budget without one. The screen's work counts as attempts."""
    ledger = claim.ledger(Settings(seed=seed))
    ledger.budget = replace(ledger.budget, attempts=(attempts := 6000 if screened else 1200))
    if screened:
        claim.search(ledger)
    else:
        with patch("lticheck.search.sampled.Screen", lambda *_: ()):
            claim.search(ledger)
    return ledger.spent if Status.VIOLATED in ledger.first else 2 * attempts


def measure(claims, moves, seconds, screened):
    random, rows, efforts, ends = Random(0), [], [], time.process_time() + seconds
    spent = dict.fromkeys(claims, 0.0)
    while time.process_time() < ends:
        claim, started = min(spent, key=spent.get), time.process_time()
        out = [random.random() < LEFT_OUT for _ in moves]
        weights = {move: TABLES[move[0]].weights[move[1]] for move in moves}
        for (table, row), left in zip(moves, out, strict=True):
            TABLES[table].weights[row] = NEVER if left else weights[table, row]
        efforts.append(math.log(effort(claim, len(rows), screened)))
        for (table, row), weight in weights.items():
            TABLES[table].weights[row] = weight
        rows.append([*out, *(claim is other for other in claims)])
        spent[claim] += max(time.process_time() - started, 0.1)
    X, y = np.array(rows, float), np.array(efforts)
    effects = np.linalg.lstsq(X, y, rcond=None)[0]
    variance = ((y - X @ effects) ** 2).sum() / max(1, len(y) - X.shape[1])
    return effects, np.sqrt(variance * np.linalg.pinv(X.T @ X).diagonal()), len(y)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=float, default=300, help="seconds of CPU (default: 300)")
    parser.add_argument("--screen", action="store_true", help="the screen's tables, and not the exact search's")
    parser.add_argument("--quick", action="store_true", help="five seconds")
    options = parser.parse_args()
    threadpool_limits(1)
    modules = ["tuning_false", "held_out_false", *["hard"] * options.screen]
    claims = [claim for module in modules for claim in claims_in(module).values()]
    if options.quick:
        claims = claims[:3]
    claims = [claim for claim in claims if effort(claim, -1, options.screen) > PLAIN]
    tables = {name: table for name, table in TABLES.items() if name.startswith("screen") == options.screen}
    moves = [(name, row) for name, table in tables.items() for row in table.weights]
    effects, errors, runs = measure(claims, moves, 5 if options.quick else options.time, options.screen)
    print(f"{runs} runs on {len(claims)} claims.\n")
    print("| Table | Move | Effort without it | Standard error |\n|---|---|--:|--:|")
    for i in np.argsort(-effects[: len(moves)]):
        print(f"| {moves[i][0]} | {moves[i][1]} | {math.expm1(effects[i]):+.0%} | {errors[i]:.0%} |")


if __name__ == "__main__":
    main()
