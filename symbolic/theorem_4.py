"""Theorem 4: a family with index 1 that is exponentially hard, and the last step of the printed proof."""

import math
from fractions import Fraction

from hypothesis import assume
from hypothesis import strategies as st
from lticheck.properties import families
from lticheck.symbolic.chains import (
    QUARTER,
    chain,
    directly_excited,
    divergence_bound,
    hard_pair,
    k,
    perturbed,
    powers_keep_order,
    show_hard_pair,
    variance_bound,
)
from lticheck.symbolic.facts import log_tangent
from lticheck.symbolic.instances import Only
from lticheck.symbolic.quantities import controllability_index, divergence, gramian

import lticheck as lt
from lticheck.proofs import E, derivation, diagonal, family, implies, indicator, log, tends
from lticheck.strategies import reals


@family(
    "theorem-4",
    where="Theorem 4 and Appendix F",
    latex=r"N \ge \mathrm{poly}^\kappa(n, M)\, \mathrm{poly}(\epsilon^{-1}, \log 1/\delta) \text{ suffices}",
    expect="refuted",
    finding="false statement",
    repair=["theorem-4:coupled"],
    uses=[
        "theorem-5",
        "lemma-1",
        "corollary-C.1",
        "lemma-F.1",
        "theorem-4:small-ball",
        "theorem-4:markov",
        "theorem-4:logarithm",
    ],
    note="The family is W(n): A = J_n(1)/4 and H = diag(1, t, ..., t, 1/4) with t = 4^-n. A trace of noise on every "
    "state makes the index 1 and leaves the chain of Theorem 3 as hard as it was, so by Lemma 2 any algorithm "
    "needs 9^(n-1) log(3)/(2ε²) samples at δ = 1/9. The theorem is right if the least coupling, not the "
    "distance, is at least 1/poly(n).",
)
def small_index_is_easy(d, n: int, N: int, epsilon, p):
    """Robustly controllable systems with a bounded controllability index can be learned from polynomially many
    samples.
    """
    A, t = chain(d, QUARTER), d.let("t", 4**-n)
    H = d.let("H", diagonal(n, lambda i: t + (1 - t) * indicator(i == 1) + (QUARTER - t) * indicator(i == n)))
    A2 = perturbed(d, A)

    def needed(n, epsilon):
        return 9 ** (n - 1) * log(3) / (2 * epsilon**2)

    told_apart = divergence(A, A2, H, N) >= log(3)
    beats_every_power = tends(lambda m: needed(m, 1 / (16 * (m + 1))) / m**p, math.inf)
    d.given(n >= 2, N >= 0, epsilon > 0, epsilon <= 1 / (16 * (n + 1)))
    d.goal(
        hard_pair(A, A2, H),
        controllability_index(A, H) == 1,
        controllability_index(A2, H) == 1,
        implies(told_apart, N >= needed(n, epsilon)),
        beats_every_power,
    )

    ordered = powers_keep_order(d)
    faint = d.have(t <= QUARTER, by=ordered.at(x=1, y=4, k=n - 1))
    pair = show_hard_pair(d, A, A2, H, by=[faint])
    indices = [directly_excited(d, X, H, t**2, 1, by=[faint])[0] for X in (A, A2)]
    along = variance_bound(d, A, H, QUARTER, d.let("b", lambda i: 9 ** (i - n) / 15 + 3 * t**2 / 2))
    fainter = d.have(t**2 <= 9**-n, by=ordered.at(x=9, y=16, k=n))
    with d.suppose(k >= 0):
        variance = d.have(gramian(A, H, k)[2, 2] <= 9 ** (1 - n), by=[along, fainter])

    bound = divergence_bound(d, A, A2, H, variance, 9 ** (1 - n))
    with d.suppose(told_apart):
        samples = d.have(N >= needed(n, epsilon), by=bound)
    return d.qed(by=[pair, *indices, samples, d.limit(beats_every_power)])


@derivation(
    "theorem-4:logarithm",
    where="Appendix F, the last display",
    latex=r"N \ge 2c \log 2c \implies c \log N \le \frac{1 + 1/e}{2}\, N \le N",
    expect="proved",
)
def logarithm_step(d, N, c):
    """For positive c and N, N ≥ 2c log 2c implies N ≥ c log N."""
    d.given(N > 0, c > 0, N >= 2 * c * log(2 * c))
    d.goal(c * log(N) <= (1 + 1 / E) / 2 * N, c * log(N) <= N)
    tangent = d.use(log_tangent(N / (2 * c * E)))
    sharp = d.have(c * log(N) <= (1 + 1 / E) / 2 * N, by=c * tangent)
    return d.qed(by=sharp)


@small_index_is_easy.instances(examples=80, known=[{"n": 4}], n=st.integers(2, 6), S=lambda n: Only(families.W(n)))
def _no_quartic_will_do(n, S):
    """By Lemma 2 the samples needed are at least a multiple of 1/Γ[2, 2], which a quartic in n fails to bound."""
    assume(lt.controllability_index(S.A, S.H) == 1)
    assume((lt.norm(S.A) <= 1) & (lt.norm(S.H) <= 1))
    assume(lt.distance_to_uncontrollability(S.A, S.H) >= Fraction(1, 2 * (n + 1)))
    return 1 / lt.gramian(S.A, S.H, math.inf)[1, 1] <= (n + 1) ** 4


@logarithm_step.instances(examples=400, sharp=(1 + 1 / math.e) / 2, c=reals(Fraction(1, 100), 50), excess=reals(0, 50))
def _above_the_threshold(c, excess):
    N = lt.maximum(2 * c * lt.log(2 * c), Fraction(1, 1000)) + excess
    return c * lt.log(N) <= N
