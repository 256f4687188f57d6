"""Appendix F from end to end: the samples that least squares needs, once some Gramian Γ_κ is bounded from below."""

from hypothesis import assume
from hypothesis import strategies as st
from lticheck.properties.least_squares import (
    constant,
    excitation,
    miss,
    overshoot,
    small_ball_average,
    whitened_energy,
)

from lticheck import claim, eig_min, eye, log, norm, psd_leq, spectral_radius
from lticheck.proofs import implies
from lticheck.strategies import integers, matrices, reals

POSITIVE, CHANCES = reals(0, exclude_low=True), reals(0, 1, exclude_low=True, exclude_high=True)
TRIPLES = {
    "n": integers(1, search_to=3),
    "p": lambda n: st.integers(1, n),
    "r": integers(1, search_to=3),
    "A": lambda n: matrices(n),
    "B": lambda n, p: matrices(n, p),
    "H": lambda n, r: matrices(n, r),
}
ACCURACY = {"C": reals(1), "c": reals(1), "N": integers(1, search_to=1), "epsilon": POSITIVE, "delta": CHANCES}


def bounded(A, B, H, M):
    """Assumption 1, without its conditions on ranks."""
    return spectral_radius(A) <= 1 and norm(A) <= M and norm(B) <= M and norm(H) <= M


def learns(A, B, H, rate, C, c, N, epsilon, delta):
    """For c ≥ rate, least squares is ε-accurate but for a chance δ once N ≥ 2c log 2c, which is at most 4c². The rate
    has a factor C, which stands for the universal constant of [9].
    """
    enough = constant(3 / 20) <= C and rate <= c and 2 * c * log(2 * c) <= N
    return 2 * c * log(2 * c) <= 4 * c**2 and implies(enough, miss(A, B, H, N, epsilon) <= delta)


def sharp_rate(C, n, M, sigma, K, kappa, epsilon, delta):
    return 34 * C * n**2 * (kappa + sigma**2 * K / epsilon**2) * (1 + log(n * M * K / delta))


def polynomial(C, n, M, K, kappa, epsilon, delta):
    """It is at least `sharp_rate`."""
    return 34 * C * n**3 * M**3 * K**2 * kappa * (1 + 1 / epsilon**2) * (1 + log(1 / delta))


@claim(
    "theorem-4:excitation",
    where="Appendix F, (F.1)",
    expect="proved",
    uses=["theorem-4:gaussian-tail"],
    examples=40,
    **TRIPLES,
    kappa=integers(1, search_to=4),
)
def leaves_the_small_ball(n, p, r, A, B, H, kappa):
    """The last κ of 2κ steps have at least the covariance Γ_sb, so (F.1) holds whatever the past."""
    F = excitation(A, B, H, kappa)
    return psd_leq(F, excitation(A, B, H, 2 * kappa - 1)) and 3 / 20 <= small_ball_average(A, B, H, F, 2 * kappa)


@claim(
    "theorem-4:markov",
    where="Appendix F, after (F.2)",
    latex=r"\mathbb{P}(\sum_{t<N} y_t y_t' \preceq \frac{n+p}{\delta} N \mathrm{diag}(\Gamma_N, I)) \ge 1-\delta",
    expect="proved",
    uses=["theorem-4:markov-inequality"],
    note="Γ_N has to be invertible, as it is from the controllability index on.",
    examples=40,
    **TRIPLES,
    N=integers(1, search_to=6),
    delta=CHANCES,
)
def markov_step(n, p, r, A, B, H, N, delta):
    """With probability 1 − δ, the Gram matrix of the data is at most (n + p) N diag(Γ_N, I)/δ."""
    G = excitation(A, B, H, N)
    assume(eig_min(G) > 0)
    return whitened_energy(A, B, H, N, G) <= (n + p) * N and overshoot(A, B, H, N, G, (n + p) * N / delta) <= delta


@claim(
    "theorem-4:samples",
    where="Appendix F, with explicit constants",
    expect="proved",
    uses=[
        "theorem-4:least-squares",
        "theorem-4:excitation",
        "theorem-4:markov",
        "theorem-4:logarithm",
        "corollary-C.1",
    ],
    note="This is all of Appendix F but its use of Theorem 5.",
    examples=150,
    **TRIPLES,
    M=reals(1),
    K=reals(1),
    kappa=integers(1, search_to=4),
    **ACCURACY,
)
def samples_from_the_gramian(n, p, r, A, B, H, M, K, kappa, C, c, N, epsilon, delta):
    """Under Assumption 1, let Γ_κ ⪰ I/K. Then 2c log 2c samples suffice for least squares, if c is at least a constant
    times n² (κ + ‖H‖² K/ε²) (1 + log(nMK/δ)).
    """
    assume(bounded(A, B, H, M) and psd_leq(eye(n), K * excitation(A, B, H, kappa)))
    return learns(A, B, H, sharp_rate(C, n, M, norm(H), K, kappa, epsilon, delta), C, c, N, epsilon, delta)
