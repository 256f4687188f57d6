"""Certified answers against SciPy, python-control and mpmath, and the float evaluators against a loop over those."""

import argparse
import time

import control
import mpmath
import numpy as np
import scipy.linalg as sl
from threadpoolctl import threadpool_limits

import lticheck as lt
from lticheck.exact.matrix import stored_matrix
from lticheck.exact.precision import LADDER
from lticheck.terms.tree import RECORDS

BATCH = 64


def example(rng, n):
    """A has radius 0.9, F is Hurwitz, U is unstable, and Q is definite."""
    m = max(2, n // 5)
    X, B, C = rng.normal(size=(n, n)), rng.normal(size=(n, m)), rng.normal(size=(m, n))
    A = 0.9 * X / max(abs(np.linalg.eigvals(X)))
    Q = X @ X.T / n + np.eye(n)
    parts = {"A": A, "F": A - np.eye(n), "U": 1.2 * A, "B": B, "C": C, "Q": (Q + Q.T) / 2}
    return parts | {"R": np.eye(m), "S": 0 * B, "D": np.zeros((m, m))}


def hankel(A, B, C):
    return np.sqrt(
        abs(np.linalg.eigvals(sl.solve_discrete_lyapunov(A, B @ B.T) @ sl.solve_discrete_lyapunov(A.T, C.T @ C)))
    )


def transient(A):
    norms, P = [1], A
    while (value := np.linalg.norm(P, 2)) > 1:
        norms, P = [*norms, value], P @ A
    return max(norms)


# The operands; lticheck's call; the uncertified call; mpmath's; the record and its further operands, for a batch.
CASES = {
    "singular_values": ("A", lt.singular_values, sl.svdvals, lambda A: mpmath.svd_r(A, compute_uv=False),
        "singular_value", 1),
    "eigvalsh": ("Q", lt.eigvalsh, sl.eigvalsh, lambda Q: mpmath.eigsy(Q, eigvals_only=True), "eigenvalue", 1),
    "spectral_abscissa": ("F", lt.spectral_abscissa, lambda F: sl.eigvals(F).real.max(),
        lambda F: mpmath.eig(F, right=False), "spectral_abscissa"),
    "expm": ("A", lt.expm, sl.expm, mpmath.expm, "expm"),
    "sqrtm": ("Q", lt.sqrtm, sl.sqrtm, mpmath.sqrtm, "sqrtm"),
    "logdet": ("Q", lt.logdet, lambda Q: np.log(sl.det(Q)), lambda Q: mpmath.log(mpmath.det(Q)), "logdet"),
    "dlyap": ("AQ", lt.dlyap, sl.solve_discrete_lyapunov, None, "dlyap"),
    "lyap": ("FQ", lt.lyap, sl.solve_continuous_lyapunov, None, "lyap"),
    "dare": ("UBQRS", lt.dare, lambda *data: sl.solve_discrete_are(*data[:4]), None, "dare"),
    "care": ("ABQRS", lt.care, lambda *data: sl.solve_continuous_are(*data[:4]), None, "care"),
    "hinf_norm": ("FBCD", lambda *S: lt.hinf_norm(*S, discrete=False),
        lambda *S: control.norm(control.ss(*S), "inf", 1e-9), None, "continuous_hinf_norm"),
    "h2_norm": ("ABCD", lt.h2_norm, lambda *S: control.norm(control.ss(*S, True), 2, print_warning=False),
        None, "h2_norm"),
    "hankel_singular_values": ("ABC", lt.hankel_singular_values, hankel, None, "hankel_singular_value", 0),
    "transient": ("A", lambda A: lt.transient(A, 1), transient, None, "transient", np.ones(BATCH)),
}  # fmt: skip


def nine_digits(function, operands):
    """The CPU time to enclose a number, a list or a matrix that closely. Measuring the width is not counted."""
    started = time.process_time()
    value, spent = function(*operands), 0
    for bits in LADDER:
        try:
            balls = [x.ball(bits) for x in value] if isinstance(value, list) else [value.ball(bits)]
        except lt.exact.node.TooWide:
            continue
        spent += time.process_time() - started
        balls = balls[0].entries() if isinstance(value, lt.Matrix) else balls
        if max(float(x.rad()) for x in balls) < 5e-10 * max(abs(float(x)) for x in balls):
            return spent
        started = time.process_time()
    raise ArithmeticError("no precision gave nine digits")


def seconds(call, inputs, budget):
    """The median CPU time. Each input is used once, since a lazy value keeps what it has computed."""
    times = []
    for operands in inputs:
        started = time.process_time()
        call(*operands)
        times.append(time.process_time() - started)
        if sum(times) > budget:
            break
    return float(np.median(times))


def figures(name, n, budget):
    letters, ours, plain, precise, record, *more = CASES[name]
    rng = np.random.default_rng(n)
    inputs = [[drawn[letter] for letter in letters] for drawn in (example(rng, n) for _ in range(BATCH))]
    exact = [list(map(stored_matrix, operands)) for operands in inputs[:15]]
    # Taking turns, so that a busy machine slows both alike.
    turns = [(nine_digits(ours, x), seconds(plain, [y] * 3, budget)) for x, y in zip(exact, inputs, strict=False)]
    certified, rival = np.median(turns, axis=0)
    slow = precise and seconds(precise, ([mpmath.matrix(x[0].tolist())] for x in inputs[:5]), budget)
    batch = seconds(RECORDS[record].on_floats, [[*map(np.array, zip(*inputs, strict=True)), *more]] * 5, budget)
    return 1000 * certified, certified / rival, slow and slow / certified, rival * BATCH / batch


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(CASES))
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    print("| Function | Certified (ms) | Times the uncertified call | Speed-up over mpmath | Speed-up of a batch |")
    print("|---|--:|--:|--:|--:|")
    for name in arguments.names:
        columns = zip(*(figures(name, n, 0.3) for n in ((4,) if arguments.quick else (4, 10, 30))), strict=True)
        cells = (", ".join(f"{x:.{0 if x >= 10 else 1}f}" for x in column if x) for column in columns)
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
