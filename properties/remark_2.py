"""Remark 2: a shorter chain, padded with directly excited states, is more robust and still hard."""

from fractions import Fraction

from hypothesis import strategies as st
from lticheck.properties.families import WEAK, weak_chain

from lticheck import System, block, claim, distance_to_uncontrollability, eye, gramian

SHORT_CHAINS = {"n": st.integers(2, 8), "m": lambda n: st.integers(1, n // 2), "rho": WEAK}


def short_chain(n, m, rho):
    chain, rest = weak_chain(n // m, rho), n - n // m
    return System(*(block([[X, 0], [0, eye(rest)]]) for X in (chain.A, chain.H))) if rest else chain


@claim(
    "remark-2",
    where="Remark 2",
    latex=r"L = \lfloor n/m \rfloor \ge 2 \implies d(A,H) \ge \frac{2\rho}{L+1}",
    expect="passed",
    uses=["lemma-B.2"],
    note="The remark's constant 8 belongs in the denominator; see theorem-3:margin.",
    examples=500,
    **SHORT_CHAINS,
)
def shorter_is_more_robust(n, m, rho):
    """With a chain of length L = ⌊n/m⌋ ≥ 2, the distance to uncontrollability is at least 2ρ/(L + 1)."""
    S = short_chain(n, m, rho)
    return 2 * rho / (n // m + 1) <= distance_to_uncontrollability(S.A, S.H)


@claim(
    "remark-2:gramian",
    where="Remark 2, the last sentence",
    latex=r"\Gamma_{k,22} \le (2\rho)^{2L-2} / (1 - 4\rho^2), \quad L = \lfloor n/m \rfloor",
    expect="passed",
    uses=["lemma-E.1"],
    note="So Appendix E gives a sample complexity that is exponential in L.",
    sharp=Fraction(1, 4),
    examples=500,
    **SHORT_CHAINS,
    k=st.integers(1, 1000),
)
def shorter_is_still_hard(n, m, rho, k):
    """The variance of state 2 is exponentially small in the length of the chain."""
    S = short_chain(n, m, rho)
    return gramian(S.A, S.H, k)[1, 1] <= (2 * rho) ** (2 * (n // m) - 2) / (1 - 4 * rho**2)
