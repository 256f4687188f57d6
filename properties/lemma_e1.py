"""Lemma E.1: how little of the noise reaches the second state of system (9)."""

from fractions import Fraction

from lticheck.properties.families import WEAK, weak_chain

from lticheck import binomial, claim, gramian
from lticheck.proofs import tends, total
from lticheck.strategies import integers, reals


@claim(
    "lemma-E.1",
    where="Lemma E.1",
    latex=r"\Gamma_{k,22} \le \frac{(2\rho)^{2n-2}}{1 - 4\rho^2}",
    expect="proved",
    uses=["lemma-E.1:vanishing", "lemma-E.1:sum"],
    note="The printed proof drops the term s = n - 2, but the bound has a factor of 4 to spare. This proof follows "
    "the variances along the chain instead.",
    sharp=Fraction(1, 4),
    examples=250,
    n=integers(2, search_to=8),
    k=integers(0, search_to=60),
    rho=WEAK,
)
def gramian_entry_decays(n, k, rho):
    """For 0 < ρ < 1/2, the variance of the second state of system (9) is exponentially small in n."""
    S = weak_chain(n, rho)
    return gramian(S.A, S.H, k)[1, 1] <= (2 * rho) ** (2 * n - 2) / (1 - 4 * rho**2)


def added(n, rho):
    """What each step adds to that variance."""
    return lambda s: binomial(s, n - 2) ** 2 * rho ** (2 * s + 2)


def coefficient(n, rho):
    return lambda j: binomial(n - 2, j) ** 2 * rho ** (2 * j)


def steady_variance(n, rho):
    return rho ** (2 * n - 2) * total(coefficient(n, rho), 0, n - 2) / (1 - rho**2) ** (2 * n - 3)


@claim(
    "lemma-E.1:exact",
    where="Lemma E.1, made exact",
    expect="proved",
    note="At ρ = 1/4 the entry falls like 1/9 per state, where Lemma E.1 gives 1/4.",
    examples=80,
    n=integers(2, search_to=6),
    k=integers(0, search_to=20),
    rho=reals(0, 1, exclude_low=True, exclude_high=True),
)
def gramian_entry(n, k, rho):
    """For 0 < ρ < 1, the variance of the second state of system (9) has a closed form, a limit and a sharper bound."""
    S = weak_chain(n, rho)
    variance = gramian(S.A, S.H, k)[1, 1]
    return (
        variance == total(added(n, rho), 0, k - 1)
        and tends(lambda k: total(added(n, rho), 0, k - 1), steady_variance(n, rho))
        and variance <= (rho / (1 - rho)) ** (2 * n - 4) * rho**2 / (1 - rho**2)
    )
