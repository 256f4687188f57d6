"""Theorem 3: robustly controllable systems can need exponentially many samples."""

from fractions import Fraction

from hypothesis import strategies as st
from lticheck.properties import families
from lticheck.symbolic.chains import (
    QUARTER,
    N,
    both_ends,
    chain,
    divergence_bound,
    epsilon,
    hard_pair,
    k,
    n,
    perturbed,
    powers_keep_order,
    show_hard_pair,
    weak_chain_variance,
)
from lticheck.symbolic.facts import log_tangent
from lticheck.symbolic.quantities import divergence, gramian, trajectory_divergence

import lticheck as lt
from lticheck.proofs import derivation, implies, log
from lticheck.strategies import reals

NINTH = Fraction(1, 9)
SETTING = (n >= 2, N >= 0, epsilon > 0, epsilon <= 1 / (16 * (n + 1)))
GIVEN_LEMMA_2 = (
    "The conclusion about every algorithm follows by Lemma 2, whose condition is the premise of the implication."
)


def the_pair(d):
    A = chain(d, QUARTER)
    return A, perturbed(d, A), both_ends(d, QUARTER)


def stated(delta):
    return 4 ** (n - 3) * log(1 / delta) / (3 * epsilon**2)


def appendix(delta):
    return 4 ** (n - 2) * log(1 / (3 * delta)) / (6 * epsilon**2)


def sharper(delta):
    return 15 * 9 ** (n - 2) * log(1 / (3 * delta)) / (2 * epsilon**2)


def show_sharper(d, A, A2, H, delta):
    with d.lemma(*SETTING):
        pair, ceiling = show_hard_pair(d, A, A2, H), 9 ** (2 - n) / 15
        with d.suppose(k >= 0):
            variance = d.have(gramian(A, H, k)[2, 2] <= ceiling, by=weak_chain_variance(d).at(rho=QUARTER))
        bound = divergence_bound(d, A, A2, H, variance, ceiling)
    with d.suppose(divergence(A, A2, H, N) >= log(1 / (3 * delta))):
        return pair, d.have(N >= sharper(delta), by=bound)


def show_small_delta(d, delta):
    with d.suppose(delta <= NINTH):
        confidence = d.have(log(9 * delta) <= 0, by=log_tangent(9 * delta))
        return d.have(stated(delta) <= appendix(delta), by=confidence)


@derivation(
    "theorem-3",
    where="Theorem 3 and Appendix E",
    latex=r"\mu = \frac{1}{8(n+1)},\ \epsilon \le \frac{1}{16(n+1)},\ \delta \le \frac19: \qquad N "
    r"\ge \frac{4^{n-3}}{3\epsilon^2} \log\frac{1}{\delta}",
    expect="proved",
    uses=["lemma-2", "lemma-B.2", "lemma-B.3", "lemma-E.1", "theorem-3:margin", "theorem-3:constant"],
    note=f"This is the theorem with its margin read as 1/(8(n+1)) and its δ named. {GIVEN_LEMMA_2}",
)
def exponentially_hard(d, n: int, N: int, epsilon, delta):
    """System (9) with ρ = 1/4 and its perturbation are both robustly controllable and 2ε apart, and for δ ≤ 1/9
    telling them apart takes the stated number of samples.
    """
    A, A2, H = the_pair(d)
    told_apart = divergence(A, A2, H, N) >= log(1 / (3 * delta))
    d.given(*SETTING, delta > 0, delta <= NINTH)
    d.goal(hard_pair(A, A2, H), implies(told_apart, N >= stated(delta)))

    pair, samples = show_sharper(d, A, A2, H, delta)
    positive = d.have(log(1 / (3 * delta)) > 0, by=log_tangent(3 * delta))
    bases = d.have(4 ** (n - 2) / 6 <= 15 * 9 ** (n - 2) / 2, by=powers_keep_order(d).at(x=4, y=9, k=n - 2))
    weaker = d.have(appendix(delta) <= sharper(delta), by=[positive, log(1 / (3 * delta)) / epsilon**2 * bases])
    with d.suppose(told_apart):
        enough = d.have(N >= stated(delta), by=[samples, weaker, show_small_delta(d, delta)])
    return d.qed(by=[pair, enough])


@derivation(
    "theorem-3:small-delta",
    where="Theorem 3, against the last display of Appendix E",
    latex=r"\frac{4^{n-3}}{3\epsilon^2} \log\frac{1}{\delta} \le \frac{4^{n-2}}{6\epsilon^2} "
    r"\log\frac{1}{3\delta} \iff \delta \le \frac19",
    expect="proved",
    note="The theorem only asks for some δ, so it survives.",
)
def small_delta(d, n: int, epsilon, delta):
    """The last bound of Appendix E implies the bound that Theorem 3 states exactly when δ ≤ 1/9."""
    d.given(n >= 2, epsilon > 0, delta > 0)
    d.goal(
        implies(delta <= NINTH, stated(delta) <= appendix(delta)),
        implies(delta > NINTH, stated(delta) > appendix(delta)),
    )
    with d.suppose(delta > NINTH):
        confidence = d.have(log(9 * delta) > 0, by=log_tangent(1 / (9 * delta)))
        fails = d.have(stated(delta) > appendix(delta), by=confidence)
    return d.qed(by=[show_small_delta(d, delta), fails])


@derivation(
    "theorem-3:sharper",
    where="Theorem 3, sharpened",
    latex=r"N \ge \frac{15 \cdot 9^{n-2}}{2\epsilon^2} \log\frac{1}{3\delta}",
    expect="proved",
    uses=["lemma-2", "lemma-B.2", "lemma-B.3", "lemma-E.1:exact"],
    note=GIVEN_LEMMA_2,
)
def base_nine(d, n: int, N: int, epsilon, delta):
    """For ε ≤ 1/(16(n+1)), the same two systems need a number of samples that grows like 9^n, not 4^n."""
    A, A2, H = the_pair(d)
    d.given(*SETTING, delta > 0)
    d.goal(hard_pair(A, A2, H), implies(divergence(A, A2, H, N) >= log(1 / (3 * delta)), N >= sharper(delta)))
    return d.qed(by=show_sharper(d, A, A2, H, delta))


_PAIRS = {"n": st.integers(2, 5), "N": st.integers(1, 8), "share": reals(Fraction(1, 100), 1)}


def _measured(n, N, share):
    """For ε = share/(16(n+1)): ε, and the divergence computed from the whole trajectory."""
    S, epsilon = families.weak_chain(n, QUARTER), share / (16 * (n + 1))
    return epsilon, trajectory_divergence(S.A, S.A + 2 * epsilon * families.matrix_unit(n, 1, 2), S.H, N)


@exponentially_hard.instances(examples=80, **_PAIRS, delta=reals(Fraction(1, 10**6), NINTH))
def _stated_bound_at_the_measured_rate(n, N, share, delta):
    """The stated number of samples, at the divergence per sample seen over N, gathers no more than Lemma 2 asks for."""
    epsilon, kl = _measured(n, N, share)
    return lt.real(4) ** (n - 3) * lt.log(1 / delta) / (3 * epsilon**2) * kl / N <= lt.log(1 / (3 * delta))


@small_delta.instances(
    examples=80,
    sharp=1,
    n=st.integers(2, 30),
    epsilon=reals(Fraction(1, 1000), 1),
    delta=reals(Fraction(1, 10**6), NINTH),
)
def _both_bounds(n, epsilon, delta):
    left = lt.real(4) ** (n - 3) * lt.log(1 / delta) / (3 * epsilon**2)
    return left <= 4 ** (n - 2) * lt.log(1 / (3 * delta)) / (6 * epsilon**2)


@base_nine.instances(examples=80, **_PAIRS)
def _divergence_per_sample(n, N, share):
    epsilon, kl = _measured(n, N, share)
    return kl / N <= 2 * epsilon**2 / (15 * 9 ** (n - 2))
