"""The paper's open problem for 0 < λ < 1: a Jordan block driven from its last state is exponentially hard."""

from hypothesis import assume
from lticheck.properties.families import jordan, unit
from lticheck.properties.learning import learnable_with_input

from lticheck import binomial, claim, log, matrix, norm, spectral_radius
from lticheck.proofs import implies
from lticheck.strategies import integers, reals

POSITIVE = reals(0, exclude_low=True)


def weight(lam, m, j):
    """The coefficient of w^j in ((1 - λ²) w - λ)^m."""
    return binomial(m, j) * (1 - lam**2) ** j * (-lam) ** (m - j)


def quiet_direction(n, lam):
    return matrix([weight(lam, n - 1, n - i) for i in range(1, n + 1)])


@claim(
    "open-problem:jordan",
    where="Sections 6 and 7, the open problem for 0 < λ < 1",
    expect="proved",
    uses=["lemma-2"],
    note="It covers x[k+1] = A x[k] + e_n (g u[k] + σ w[k]) from x[0] = 0, with Gaussian noise and any causal input "
    "with E u[k]² ≤ M, over any class that holds J_n(λ) and the stable matrices within 2ε of it. The condition "
    "on ε holds for every ε once n is large. It does not cover the class of Jordan blocks alone, where only λ is"
    " unknown, nor λ = 1.",
    examples=80,
    n=integers(1, search_to=5),
    N=integers(0, search_to=0),
    lam=reals(0, 1, exclude_low=True, exclude_high=True),
    epsilon=POSITIVE,
    delta=POSITIVE,
    g=reals(),
    sigma=POSITIVE,
    M=reals(0),
    kappa=POSITIVE,
)
def jordan_block_is_hard(n, N, lam, epsilon, delta, g, sigma, M, kappa):
    """Let 0 < λ < 1 and 2ε < (1 − λ)(1 + λ − λ²)^(n−1)/√n. Then some stable matrix 2ε away from J_n(λ) cannot be
    learned along with it from fewer than exponentially many samples, under any input of bounded energy.
    """
    A, v, growth = jordan(n, lam), quiet_direction(n, lam), (1 + lam - lam**2) ** (n - 1)
    assume(4 * epsilon**2 * n < ((1 - lam) * growth) ** 2)
    A2 = A + kappa * (unit(n, n) @ v.T)
    per_sample = 2 * epsilon**2 * n * (g**2 * M + sigma**2) / (sigma * (1 - lam) * growth) ** 2
    accurate = learnable_with_input(A, A2, g * unit(n, n), sigma * unit(n, n), M, N, epsilon, delta)
    apart = kappa**2 * (v.T @ v)[0, 0] == 4 * epsilon**2
    return (
        growth**2 / n <= (v.T @ v)[0, 0]
        and implies(kappa**2 * (v.T @ v)[0, 0] <= 4 * epsilon**2, spectral_radius(A2) < 1)
        and implies(apart, norm(A2 - A) == 2 * epsilon)
        and implies(apart and accurate, N >= log(1 / (3 * delta)) / per_sample)
    )
