"""The certified distance against Nelder-Mead from each eigenvalue, and on circles of minimisers."""

import argparse
import math
import resource
import time

import numpy as np
from flint import fmpq
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from lticheck import matrix
from lticheck.control.distance import DistanceSolver

RTOL = 1e-6
LARGEST_BASELINE = 30


def nelder_mead(A, H):
    """What a user would write. Conjugate eigenvalues are skipped, and the default tolerances are kept."""
    M, identity = np.hstack([A, H]), np.eye(len(A), len(A) + H.shape[1])

    def sigma(point):
        return np.linalg.svd(M - complex(*point) * identity, compute_uv=False)[-1]

    starts = [(z.real, z.imag) for z in np.linalg.eigvals(A) if z.imag >= 0]
    return min(minimize(sigma, start, method="Nelder-Mead").fun for start in starts)


def certified(A, H):
    lower, upper = DistanceSolver(A, H).enclose(RTOL, seconds=3600)
    return float(lower), float(upper)


def timed(function, pairs):
    """The results, and the mean CPU milliseconds."""
    started = time.process_time()
    results = [function(*pair) for pair in pairs]
    return np.array(results), 1000 * (time.process_time() - started) / len(pairs)


def random_row(n, inputs, count, rng):
    pairs = [(rng.normal(size=(n, n)) / n**0.5, rng.normal(size=(n, inputs))) for _ in range(count)]
    bounds, ours = timed(certified, [[matrix(X).exact() for X in pair] for pair in pairs])
    width = (1 - bounds[:, 0] / bounds[:, 1]).max()
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    baseline = "| | |"
    if n <= LARGEST_BASELINE:
        guesses, theirs = timed(nelder_mead, pairs)
        baseline = f"{theirs:,.1f} | {theirs / ours:.1f} | {(guesses > bounds[:, 1] * 1.001).sum()} |"
    return f"| {n} | {inputs} | {count} | {width:.1e} | {ours:,.2f} | {memory:.0f} | {baseline}"


def integrator_row(n, rng):
    A, H = (matrix(X).exact() * fmpq(1, 2) for X in (np.eye(n) + np.eye(n, k=1), np.eye(n)[:, -1:]))
    v = matrix(rng.integers(1, 9, n)).exact()
    U = matrix(np.eye(n)).exact() - v * v.transpose() * 2 / (v.transpose() * v)[0, 0]
    (plain, first), (rotated, second) = timed(certified, [(A, H)]), timed(certified, [(U * A * U, U * H)])
    truth = math.sin(math.pi / (n + 1)) / 2
    right = all(lower <= truth <= upper <= lower / (1 - RTOL) for lower, upper in (*plain, *rotated))
    return f"| {n} | {first:.1f} | {second:.1f} | {'yes' if right else 'NO'} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    counts = {4: 20, 10: 6, 30: 3} if arguments.quick else {4: 200, 10: 40, 30: 10, 100: 1, 200: 1}
    rows = [(n, inputs, count) for n, count in counts.items() for inputs in (1, 2)]
    integrator_row(4, rng)  # Compiles, or loads the compiled code.
    print("| States | Inputs | Systems | Width | Certified (ms) | Peak MB | Nelder-Mead (ms) | Speed-up | Its misses |")
    print("|---:" * 9 + "|")
    for row in rows if arguments.quick else [*rows, (300, 2, 1)]:
        print(random_row(*row, rng), flush=True)
    print("\n| Integrator's states | Plain (ms) | Rotated (ms) | Holds the closed form, to 1e-6 |")
    print("|---:|---:|---:|---|")
    for n in (4, 10, 20, 30):
        print(integrator_row(n, rng))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
