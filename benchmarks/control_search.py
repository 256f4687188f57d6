"""Examples a second in a search over the functions of control theory, against a plain loop over SciPy."""

import argparse
import time

import numpy as np
import scipy.linalg as sl
from threadpoolctl import threadpool_limits

from lticheck import Settings, claim, dare, dlyap, eye, norm
from lticheck.strategies import plants


def searched(n, seconds):
    @claim("control-helps", S=plants(n, 2, 2, stable=True))
    def control_helps(S):
        return norm(dare(S.A, S.B, eye(n), eye(2))) <= 2 * norm(dlyap(S.A.T, eye(n)))

    started = time.process_time()
    result = control_helps.check(Settings(seconds=seconds, fresh=True))
    return (result.examples + result.screened) / (time.process_time() - started)


def looped(n, seconds):
    rng, started, count = np.random.default_rng(0), time.process_time(), 0
    while time.process_time() - started < seconds:
        A, B = rng.normal(size=(n, n)), rng.normal(size=(n, 2))
        A *= 0.9 / max(abs(np.linalg.eigvals(A)))
        X, Y = sl.solve_discrete_are(A, B, np.eye(n), np.eye(2)), sl.solve_discrete_lyapunov(A.T, np.eye(n))
        count += np.linalg.norm(X, 2) <= 2 * np.linalg.norm(Y, 2)
    return count / seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    print("| n | Search | Loop | Ratio |\n|--:|--:|--:|--:|")
    with threadpool_limits(1):
        for n in (4,) if parser.parse_args().quick else (4, 10, 30):
            ours, theirs = searched(n, 6), looped(n, 1)
            print(f"| {n} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.2f} |", flush=True)
