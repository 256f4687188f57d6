"""Theorems 2 and 3, held against simulation."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from lticheck.properties.families import rival, three_states, weak_chain

from lticheck import System, estimation_errors, gramian, simulate
from lticheck.statistics import chance, quadratic_mean, statistical
from lticheck.statistics.inequalities import Finding

QUARTER = Fraction(1, 4)
FAILS_ON_ONE = r" \implies \max_i \mathbb{P}_{S_i}(\|A_i-\hat A_N\| \ge \epsilon) \ge \delta"


def divergence_is(value: float, S: System, epsilon: Fraction | int, N: int, seed: int) -> Finding:
    """Tests `value` against the log-likelihood ratio of S to its rival, on trajectories of S."""
    x = simulate(S, N, trials=40_000, seed=seed).states

    def log_likelihood(model: System) -> np.ndarray:
        noise = (x[:, 1:] - x[:, :-1] @ np.asarray(model.A).T) @ np.linalg.pinv(model.H).T
        return -np.square(noise).sum(axis=(1, 2)) / 2

    # The ratio is a semidefinite form with mean KL, so variance at most 2 KL², plus a martingale with variance 2 KL.
    std = math.sqrt(2) * value + math.sqrt(2 * value)
    ratios = log_likelihood(S) - log_likelihood(rival(S, epsilon))
    return quadratic_mean(ratios, equals=value, std=std, label=f"n = {S.n}, N = {N}: KL")


def fails_on_one(S: System, epsilon: Fraction, delta: float, N: int, seed: int) -> Finding:
    """Tests that least squares misses by epsilon, with probability at least delta, on S or on its rival."""
    first, second = (
        chance(estimation_errors(model, N, trials=192, seed=seed) >= float(epsilon), label) >= delta
        for model, label in ((S, f"n = {S.n}, N = {N:,}: P₁(miss)"), (rival(S, epsilon), "P₂(miss)"))
    )
    return first | second


@statistical(
    "theorem-2:kl-simulated",
    where="Appendix D",
    latex=r"\mathbb{E}_{S_1} L_N = 2\epsilon^2\beta^2 (N-2)",
)
def three_state_divergence(seed: int) -> Iterator[Finding]:
    """The simulated log-likelihood ratio of the two 3-state systems has mean 2ε²β²(N − 2)."""
    for epsilon, beta, N in (2, QUARTER, 3), (1, Fraction(1, 2), 8):
        yield divergence_is(float(2 * epsilon**2 * beta**2 * (N - 2)), three_states(beta), epsilon, N, seed)


@statistical(
    "theorem-3:kl-simulated",
    where="Appendix E",
    latex=r"\mathbb{E}_{S_1} L_N = 2\epsilon^2 \sum_{k<N} \Gamma_{k,22}",
)
def chain_divergence(seed: int) -> Iterator[Finding]:
    """The simulated log-likelihood ratio of system (9) to its perturbation has mean 2ε² Σ Γ_{k,22}, over k < N."""
    # The formula holds for every ε. A large one lifts the mean above the noise of a short run.
    for n, epsilon, N in (3, 8, 6), (5, 64, 9):
        S = weak_chain(n, QUARTER)
        exact = 2 * epsilon**2 * sum(gramian(S.A, S.H, k)[1, 1] for k in range(N))
        yield divergence_is(float(exact), S, epsilon, N, seed)


@statistical(
    "theorem-2:least-squares",
    where="Appendix D",
    latex=r"N < \frac{\log(1/(3\delta))}{2\epsilon^2\beta^2}" + FAILS_ON_ONE,
)
def three_state_bound(seed: int) -> Iterator[Finding]:
    """Just below log(1/(3δ))/(2ε²β²) samples, least squares fails on one of the two systems (ε = δ = 0.1)."""
    epsilon, delta = Fraction(1, 10), 0.1
    for beta in Fraction(1, 2), Fraction(1, 10):
        bound = math.log(1 / (3 * delta)) / (2 * epsilon**2 * beta**2)
        yield fails_on_one(three_states(beta), epsilon, delta, math.ceil(bound) - 1, seed)


@statistical(
    "theorem-3:least-squares",
    where="Theorem 3",
    latex=r"N < \frac{15 \cdot 9^{n-2}}{2\epsilon^2}\log\frac{1}{3\delta}" + FAILS_ON_ONE,
)
def chain_bound(seed: int) -> Iterator[Finding]:
    """Just below the printed lower bound, and below the sharper one of base 9, least squares fails on system (9) or
    on its perturbation (n = 3 and 4, ε = δ = 0.1)."""
    epsilon, delta = Fraction(1, 10), 0.1
    for n in 3, 4:
        printed = 4 ** (n - 3) * math.log(1 / delta) / (3 * epsilon**2)
        sharper = 15 * 9 ** (n - 2) * math.log(1 / (3 * delta)) / (2 * epsilon**2)
        for bound in printed, sharper:
            yield fails_on_one(weak_chain(n, QUARTER), epsilon, delta, math.ceil(bound) - 1, seed)
