"""Theorem 5: a family whose Gramian degenerates while n, the index, M and the distance stay put."""

import math
from fractions import Fraction

from hypothesis import assume
from lticheck.properties import families
from lticheck.symbolic.chains import admissible, directly_excited, toeplitz_eigenvalue, x, y
from lticheck.symbolic.instances import Only
from lticheck.symbolic.matrix_facts import radius_below_norm, schur_test
from lticheck.symbolic.quantities import controllability_index, eig_min, gramian, pencil_square
from lticheck.symbolic.system_facts import distance_at_least, distance_monotone

import lticheck as lt
from lticheck.proofs import diagonal, family, indicator, shift, sqrt, tends, unit
from lticheck.strategies import reals


@family(
    "theorem-5",
    where="Theorem 5 and Appendix G",
    latex=r"\sigma_{\min}^{-1}(\Gamma_\kappa) \le \mathrm{poly}^\kappa(M/\mu)",
    expect="refuted",
    finding="false statement",
    repair=["theorem-5:coupled", "theorem-5:horizon-n"],
    uses=[
        "lemma-G.1:input",
        "lemma-G.1:coupling",
        "lemma-G.2",
        "lemma-G.4",
        "theorem-5:recursion",
        "theorem-5:explicit",
        "theorem-5:pseudo-inverse",
    ],
    note="The family is X2(t): A = E21 and H = diag(1, t). The second input fades while the path through the first "
    "keeps the pair robustly controllable. The theorem is right for one input, and for any number if μ bounds "
    "the couplings and M ≥ 1.",
)
def gramian_bound(d, t):
    """At the controllability index κ, the inverse Gramian is bounded by a polynomial in M/μ to the power κ."""
    A, H = d.let("A", shift(2).T), d.let("H", diagonal(2, lambda i: t + (1 - t) * indicator(i == 1)))
    mu, least = sqrt(3) / 2, eig_min(gramian(A, H, 1).called("Gamma_1"))
    unbounded = tends(lambda m: 1 / (1 / m) ** 2, math.inf)
    d.given(t > 0, t <= 1)
    d.goal(admissible(A, H, mu), controllability_index(A, H) == 1, least == t**2, unbounded)

    G = d.let("G", unit(2, 1))
    P, Q = pencil_square(A, G, x, y)
    eigenvalue = toeplitz_eigenvalue(d, P, Q, x**2 + y**2 + 1, sqrt(x**2 + y**2))
    everywhere = d.have(mu**2 <= eig_min(P, Q), by=[eigenvalue, d.have((sqrt(x**2 + y**2) - Fraction(1, 2)) ** 2 >= 0)])
    robust = [d.use(distance_at_least(A, G, mu), by=d.for_all(everywhere, x, y)), d.use(distance_monotone(A, H, G))]
    norms = [d.use(schur_test(X, 1)) for X in (A, H)]
    index, spectrum, entries = directly_excited(d, A, H, t**2, 2)
    faint = d.have(least == t**2, by=[spectrum, entries.at(i=2, j=2)])
    return d.qed(by=[*robust, *norms, radius_below_norm(A), index, faint, d.limit(unbounded)])


@gramian_bound.instances(
    examples=80, known=[{"t": Fraction(1, 64)}], t=reals(Fraction(1, 10**6), 1), S=lambda t: Only(families.X2(t))
)
def _no_tenth_power_will_do(t, S):
    """With M = 1 and μ = 1/2, the polynomial (M/μ)^10 fails once t is small."""
    M, mu = 1, Fraction(1, 2)
    assume((lt.norm(S.A) <= M) & (lt.norm(S.H) <= M) & (lt.spectral_radius(S.A) <= 1))
    assume(lt.distance_to_uncontrollability(S.A, S.H) >= mu)
    kappa = lt.controllability_index(S.A, S.H)
    return 1 / lt.sigma_min(lt.gramian(S.A, S.H, kappa)) <= (M / mu) ** (10 * kappa)
