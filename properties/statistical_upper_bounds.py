"""The probabilistic steps of Appendix F, and the growth that Theorems 1 and 4 predict, held against simulation."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from lticheck.properties.experiments import EPSILON, driven_jordan
from lticheck.properties.families import W, jordan, unit

from lticheck import System, block, controllability_index, estimation_errors, eye, gramian, simulate
from lticheck.statistics import chance, mean, statistical
from lticheck.statistics.inequalities import BoundedMean, Finding

DRIVEN = {
    "shift": System(jordan(3, 0), unit(3, 3), unit(3, 3)),
    "integrator": System(jordan(3, 1), unit(3, 3), unit(3, 2)),
    "rotation": System([[0, -1], [1, 0]], unit(2, 1) / 10, unit(2, 2)),
}


def joint_gramian(S: System, k: int) -> np.ndarray:
    """diag(Γ_k, I), for y = (x, u)."""
    return np.asarray(block([[gramian(S.A, block([S.H, S.B]), k), 0], [0, eye(S.B.shape[1])]]))


def regressors(S: System, steps: int, trials: int, seed: int, start: np.ndarray | None = None) -> np.ndarray:
    run = simulate(S, steps, trials=trials, seed=seed, start=start)
    return np.concatenate([run.states[:, :-1], run.inputs], axis=2)


def small_ball_averages(name: str, start: float, seed: int) -> Iterator[BoundedMean]:
    """The left side of (F.1) along each axis and each eigenvector of Γ_sb, with x[j+1] known.

    The term t = 0 is known too, and is counted as 0, which can only lower the average.
    """
    S = DRIVEN[name]
    kappa = controllability_index(S.A, block([S.H, S.B]))
    floor, y = joint_gramian(S, kappa), regressors(S, 2 * kappa, 20_000, seed, np.full(S.n, start))
    for v in [*np.eye(len(floor)), *np.linalg.eigh(floor).eigenvectors.T]:
        yield mean((abs(y @ v) >= np.sqrt(v @ floor @ v)).mean(axis=1), 0, 1, f"{name}: the average")


def gram_is_dominated(name: str, N: int, factor: float, seed: int) -> BoundedMean:
    """The chance that Σ y y' ⪯ factor · N · diag(Γ_N, I)."""
    y = regressors(DRIVEN[name], N, 2000, seed)
    whitened = y @ np.linalg.inv(np.linalg.cholesky(joint_gramian(DRIVEN[name], N))).T
    return chance(np.linalg.eigvalsh(whitened.mT @ whitened)[:, -1] <= factor * N, f"{name}, N = {N}: P(⪯)")


def miss(S: System, epsilon: float, N: int, trials: int, seed: int) -> BoundedMean:
    return chance(estimation_errors(S, N, trials=trials, seed=seed) >= epsilon, f"n = {S.n}, N = {N:,}: P(miss)")


@statistical(
    "theorem-4:small-ball-simulated",
    where="(F.1)",
    latex=r"\frac{1}{2\kappa}\sum_{t=0}^{2\kappa}\mathbb{P}(|v'y_{t+j}| \ge \sqrt{v'\Gamma_{sb}v}) \ge \frac{3}{20}",
)
def small_ball(seed: int) -> Iterator[Finding]:
    """Simulated states and inputs leave the small ball in at least 3/20 of 2κ steps, from rest or not."""
    for name in DRIVEN:
        for start in 0, 1:
            yield from (average >= Fraction(3, 20) for average in small_ball_averages(name, start, seed))


@statistical(
    "theorem-4:markov-simulated",
    where="Appendix F",
    latex=r"\mathbb{P}(\sum_{t<N} y_t y_t' \preceq \frac{n+p}{\delta} N \mathrm{diag}(\Gamma_N, I)) \ge 1-\delta",
)
def markov_step(seed: int) -> Iterator[Finding]:
    """With probability 1 − δ, the Gram matrix of the data is at most (n + p) N diag(Γ_N, I)/δ."""
    for name, S in DRIVEN.items():
        for N, delta in (30, 0.1), (3, 0.9):
            yield gram_is_dominated(name, N, (S.n + S.B.shape[1]) / delta, seed) >= 1 - delta


@statistical(
    "theorem-1:growth",
    where="Theorem 1",
    latex=r"H = I,\ N = 6n/\epsilon^2 \implies \mathbb{P}(\|A-\hat A_N\| \ge \epsilon) \le 0.1",
    note="The constant 6 is ours. Finitely many dimensions cannot prove a rate.",
)
def direct_excitation(seed: int) -> Iterator[Finding]:
    """With unit noise on every state of the weak chain, 6n/ε² samples suffice (n = 2 to 32, ε = δ = 0.1)."""
    for n in 2, 4, 8, 16, 32:
        yield miss(System(jordan(n, 1) / 4, eye(n)), 0.1, 600 * n, 64, seed) <= 0.1


@statistical(
    "theorem-4:growth",
    where="Theorem 4",
    latex=r"N = 9^{n-2}/\epsilon^2 \implies \mathbb{P}_{W(n)}(\|A-\hat A_N\| \ge \epsilon) \ge 0.9",
    note="This is evidence against Theorem 4, which promises polynomial growth at index 1.",
)
def index_one_is_hard(seed: int) -> Iterator[Finding]:
    """On W(n), whose index is 1, least squares still fails after 9^(n−2)/ε² samples (n = 3 to 6, ε = 0.1)."""
    for n in 3, 4, 5, 6:
        yield miss(W(n), 0.1, 100 * 9 ** (n - 2), 64, seed) >= 0.9


@statistical(
    "open-problem:integrator",
    where="Section 6",
    latex=r"A = J_n(1),\ N = 12n \implies \mathbb{P}(\|A-\hat A_N\| \ge 0.005) \le 0.1",
    note="Evidence that the integrator is easy to learn, not a proof. The problem stays open.",
)
def integrator_is_easy(seed: int) -> Iterator[Finding]:
    """On Figure 2's integrator J_n(1), 12n samples suffice (n = 5 to 30, ε = 0.005, δ = 0.1)."""
    for n in 5, 10, 15, 20, 30:
        yield miss(driven_jordan(1, n), EPSILON, 12 * n, 64, seed) <= 0.1
