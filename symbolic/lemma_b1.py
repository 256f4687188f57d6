"""Lemma B.1: the integrator's distance to uncontrollability."""

from fractions import Fraction

from hypothesis import strategies as st
from lticheck.properties import families
from lticheck.symbolic.chains import chain, integrator_bounds, x, y
from lticheck.symbolic.quantities import distance, eig_min, pencil_square
from lticheck.symbolic.system_facts import distance_at_most

import lticheck as lt
from lticheck.proofs import PI, cos, derivation, implies, sin, sqrt, unit
from lticheck.strategies import reals

AGREEMENT = Fraction(1001, 1000)
"""Enclosures cannot show an equality, so the instances ask for three digits."""


@derivation(
    "lemma-B.1",
    where="Lemma B.1, (B.1) and (B.2)",
    latex=r"\frac{2\rho}{n+1} \le d(\rho J_n(1), \rho e_n) = \rho \sin\frac{\pi}{n+1} \le \frac{\pi\rho}{n+1}",
    expect="proved",
    uses=["lemma-B.1:formula", "lemma-B.1:toeplitz"],
    note="The minimisers s fill the circle |s - ρ| = ρ cos(π/(n+1)); the paper names one of its points.",
)
def integrator_distance(d, n: int, rho):
    """The n-th order integrator, scaled by ρ, is exactly ρ sin(π/(n+1)) away from uncontrollability."""
    A, G, angle = chain(d, rho), d.let("G", rho * unit(n, n)), PI / (n + 1)
    gap, exact = distance(A, G), rho * sin(angle)
    on_circle = (rho - x) ** 2 + y**2 == (rho * cos(angle)) ** 2
    attained = eig_min(*pencil_square(A, G, x, y)) == exact**2
    d.given(n >= 1, rho > 0)
    d.goal(gap == exact, 2 * rho / (n + 1) <= gap, gap <= PI * rho / (n + 1), implies(on_circle, attained))

    eigenvalue, sine, below = integrator_bounds(d)
    with d.suppose(on_circle):
        radius = d.have(rho**2 * cos(angle) >= 0, by=sine)
        modulus = d.have(sqrt((rho * (rho - x)) ** 2 + (rho * y) ** 2) == rho**2 * cos(angle), by=radius)
        circle = d.have(attained, by=[eigenvalue, modulus])
    point = {"x": rho + rho * cos(angle), "y": 0}
    squares = d.have(gap**2 <= exact**2, by=[circle.at(**point), distance_at_most(A, G, **point)])
    above = d.have(gap <= exact, by=[squares, d.have(exact > 0, by=sine)])
    return d.qed(by=[above, below, sine, circle])


@integrator_distance.instances(examples=80, n=st.integers(1, 5), rho=reals(Fraction(1, 100), 1))
def _against_the_certified_distance(n, rho):
    S = families.integrator(n, rho)
    distance, exact = lt.distance_to_uncontrollability(S.A, S.H), rho * lt.sin(lt.PI / (n + 1))
    return (exact <= distance * AGREEMENT) & (distance <= exact * AGREEMENT)
