"""Lemmas B.1 and B.2: how far the integrator, and system (9), are from uncontrollability."""

from lticheck.properties.families import integrator, weak_chain

from lticheck import PI, claim, cos, distance_to_uncontrollability, eig_min, sin
from lticheck.proofs import implies
from lticheck.proofs.textbook.controllability import pencil_square
from lticheck.strategies import integers, reals

WEIGHTS = reals(0, exclude_low=True)


@claim(
    "lemma-B.1",
    where="Lemma B.1, (B.1) and (B.2)",
    latex=r"\frac{2\rho}{n+1} \le d(\rho J_n(1), \rho e_n) = \rho \sin\frac{\pi}{n+1} \le \frac{\pi\rho}{n+1}",
    expect="proved",
    uses=["lemma-B.1:formula", "lemma-B.1:toeplitz"],
    note="The paper names one point of the circle of minimisers.",
    examples=24,
    n=integers(1, search_to=3),
    rho=WEIGHTS,
    x=reals(),
    y=reals(),
)
def integrator_distance(n, rho, x, y):
    """The n-th order integrator, scaled by ρ, is exactly ρ sin(π/(n+1)) away from uncontrollability. Every s = x + iy
    on the circle |s − ρ| = ρ cos(π/(n+1)) attains this in (B.3).
    """
    S, angle = integrator(n, rho), PI / (n + 1)
    d = distance_to_uncontrollability(S.A, S.H)
    on_circle = (rho - x) ** 2 + y**2 == (rho * cos(angle)) ** 2
    attained = eig_min(pencil_square(S.A, S.H, x, y)) == (rho * sin(angle)) ** 2
    return 2 * rho / (n + 1) <= d == rho * sin(angle) <= PI * rho / (n + 1) and implies(on_circle, attained)


@claim(
    "lemma-B.2",
    where="Lemma B.2",
    latex=r"d(A, H) \ge \frac{\rho}{n+1}",
    expect="proved",
    uses=["lemma-B.1"],
    note="lemma-B.2:constant says how much room the bound has.",
    examples=80,
    n=integers(2, search_to=6),
    rho=reals(0, 1, exclude_low=True),
)
def weak_chain_distance(n, rho):
    """System (9), a chain with noise at both ends, is at least ρ/(n+1) away from uncontrollability."""
    S = weak_chain(n, rho)
    return rho / (n + 1) <= distance_to_uncontrollability(S.A, S.H)
