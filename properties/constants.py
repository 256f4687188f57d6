"""The best constants. Those of Lemmas 1 and 2 and of Corollary C.1 are in those results' own files."""

from fractions import Fraction

from lticheck.properties.families import WEAK, weak_chain
from lticheck.properties.notation import least_coupling

from lticheck import (
    System,
    controllability_index,
    controllability_matrix,
    distance_to_uncontrollability,
    gramian,
    norm,
    sharp_constant,
    sigma_min,
)
from lticheck.quantities.gramian_bounds import coupled_bound
from lticheck.strategies import integers, perturbations, reals, systems


@sharp_constant(
    "lemma-B.2:constant",
    where="Lemma B.2",
    expect="proved",
    printed=1,
    fails_with=3.001,
    example={"n": 2, "rho": 1},
    examples=30,
    n=integers(2, search_to=6),
    rho=reals(0, 1, exclude_low=True),
)
def margin_factor(n, rho, c=3):
    """System (9) is at least 3ρ/(n+1) away from uncontrollability."""
    S = weak_chain(n, rho)
    return c * rho / (n + 1) <= distance_to_uncontrollability(S.A, S.H)


@sharp_constant(
    "lemma-B.3:constant",
    where="Lemma B.3",
    expect="proved",
    printed=1,
    fails_with=0.999,
    example={"S": System([[0, 0], ["1/100", 0]], [1, 0]), "D": [[0, 0], ["-1/100", 0]]},
    examples=24,
    S=systems(),
    D=lambda S: perturbations(S),
)
def lipschitz_constant(S, D, c=1):
    """Adding D to A lowers the distance to uncontrollability by at most ‖D‖, and by no smaller multiple of it."""
    return distance_to_uncontrollability(S.A, S.H) <= distance_to_uncontrollability(S.A + D, S.H) + c * norm(D)


@sharp_constant(
    "lemma-E.1:constant",
    where="Lemma E.1",
    expect="proved",
    printed=1,
    fails_with=0.2499,
    example={"n": 2, "k": 1, "rho": "1/1000"},
    examples=40,
    n=integers(2, search_to=8),
    k=integers(0, search_to=60),
    rho=WEAK,
)
def variance_factor(n, k, rho, c=Fraction(1, 4)):
    """The variance of the second state of system (9) is at most a quarter of the bound in Lemma E.1."""
    S = weak_chain(n, rho)
    return gramian(S.A, S.H, k)[1, 1] <= c * (2 * rho) ** (2 * n - 2) / (1 - 4 * rho**2)


@sharp_constant(
    "theorem-3:base",
    where="Theorem 3",
    expect="proved",
    note="Appendix E divides by this variance, so the samples that its two systems need grow like cⁿ: see "
    "theorem-3:sharper. Another pair of systems may need more.",
    printed=4,
    fails_with=9.5,
    example={"n": 48, "N": 96},
    examples=40,
    n=integers(2, search_to=8),
    N=integers(0, search_to=60),
)
def base_of_the_variance(n, N, c=9):
    """The base of Theorem 3's exponential is 9: at ρ = 1/4, each state divides the variance of state 2 by that."""
    S = weak_chain(n, 1 / 4)
    return gramian(S.A, S.H, N)[1, 1] <= c ** (2 - n) / 15


@sharp_constant(
    "theorem-5:constant",
    where="Theorem 5, repaired",
    expect="proved",
    fails_with=0.999,
    example={"S": System([[0, 0, 0], ["1/10000", 0, 0], [0, "1/10000", 0]], ["1/10000", 0, 0])},
    examples=40,
    S=systems(),
)
def coupling_factor(S, c=1):
    """The repaired bound on ‖C_κ†‖, in terms of the least coupling μ, has no factor to spare."""
    kappa, mu = controllability_index(S.A, S.H), least_coupling(S)
    return 1 / sigma_min(controllability_matrix(S.A, S.H, kappa)) <= c * coupled_bound(norm(S.A), mu, kappa)
