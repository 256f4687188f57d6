"""Lemma B.2: system (9) is robustly controllable."""

from fractions import Fraction

from hypothesis import strategies as st
from lticheck.properties import families
from lticheck.symbolic.chains import both_ends, chain, margin
from lticheck.symbolic.quantities import distance

import lticheck as lt
from lticheck.proofs import derivation
from lticheck.strategies import reals


@derivation(
    "lemma-B.2",
    where="Lemma B.2",
    latex=r"d(A, H) \ge \frac{\rho}{n+1}",
    expect="proved",
    uses=["lemma-B.1"],
    note="The proof gives twice the stated bound.",
)
def weak_chain_distance(d, n: int, rho):
    """System (9), a chain with noise at both ends, is at least ρ/(n+1) away from uncontrollability."""
    A, H = chain(d, rho), both_ends(d, rho)
    d.given(n >= 2, rho > 0)
    d.goal(distance(A, H) >= rho / (n + 1))
    return d.qed(by=margin(d, A, H, rho))


@weak_chain_distance.instances(examples=80, n=st.integers(2, 6), rho=reals(Fraction(1, 100), Fraction(1, 2)))
def _against_the_certified_distance(n, rho):
    S = families.weak_chain(n, rho)
    return rho / (n + 1) <= lt.distance_to_uncontrollability(S.A, S.H)
