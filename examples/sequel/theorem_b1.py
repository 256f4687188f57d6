"""Theorem B.1: the first paper's Gramian bound. It survives here, because μ now bounds the couplings themselves."""

from lticheck.symbolic.theorem_5_repairs import staircase_steps
from notation import norm_bound

from lticheck import claim, controllability_index, eye, gramian, matrix, minimum, norm, psd_leq, sigma_min, staircase
from lticheck.proofs.textbook import power_increases
from lticheck.strategies import reals, systems

BOUNDS = {"M": reals(1), "mu": lambda M: reals(0, M, exclude_low=True)}


def least_coupling(S):
    return minimum(staircase(S.A, S.H).couplings)


@claim(
    "theorem-B.1",
    where="Theorem B.1",
    expect="proved",
    uses=["theorem-B.1:xi"],
    note="Theorem 5 of the first paper is false because its μ bounds the distance to uncontrollability. This "
    "statement is true with the constant as printed, by another proof.",
    S=systems(),
)
def gramian_bound(S):
    """If μ is the least coupling and κ the controllability index, then 1/σ_min(Γ_κ) ≤ (3M/μ)^(2κ) / μ²."""
    M, mu, kappa = norm_bound(S), least_coupling(S), controllability_index(S.A, S.H)
    return 1 / sigma_min(gramian(S.A, S.H, kappa)) <= (3 * M / mu) ** (2 * kappa) / mu**2


@gramian_bound.proof
def by_the_staircase(d, S):
    M, mu = d.let("M", norm_bound(S)), d.let("mu", least_coupling(S))
    kappa, g = d.let("kappa", controllability_index(S.A, S.H)), d.let("g", 1 + ((1 + norm(S.A)) / mu) ** 2)
    G, weight, base = gramian(S.A, S.H, kappa), g ** (kappa - 1), (3 * M / mu) ** 2
    steps = d.use(staircase_steps.at(S=S))
    signs = d.have(0 < mu <= M and kappa >= 1, by=steps)
    whole = d.have(psd_leq(mu**2 * eye(S.n), weight * G), by=steps)
    with d.suppose(mu > 0, kappa >= 1):
        positive = d.have(weight > 0)
        least = d.have(mu**2 / weight <= sigma_min(G), by=[1 / weight * whole, positive])
        nonzero = d.have(sigma_min(G) > 0, by=[least, positive])
        reciprocal = d.have(1 / sigma_min(G) <= weight / mu**2, by=[least, positive, nonzero])
        each = d.have(g < base, by=1 / mu**2 * d.have(mu**2 + (1 + norm(S.A)) ** 2 < 9 * M**2, by=signs))
        power = d.use(power_increases(g, base, kappa), by=each)
        one_more = d.have(weight <= g**kappa, by=weight * d.have(g >= 1))
        larger = d.have(weight <= (3 * M / mu) ** (2 * kappa), by=[one_more, power, each])
        bound = d.have(d.target, by=[reciprocal, 1 / mu**2 * larger, nonzero])
    return d.qed(by=[bound, nonzero, signs])


def recursion_matrix(M, mu):
    """Ξ, whose powers bound the terms of the printed proof."""
    return matrix([[1, 1, 1 / mu], [M / mu, (2 + M) / mu, M / mu], [0, 0, 1 / mu]])


@claim(
    "theorem-B.1:xi",
    where="Theorem B.1, the proof",
    expect="refuted",
    finding="false step",
    repair=["theorem-B.1:xi-corrected"],
    note="The theorem does not need this step.",
    **BOUNDS,
)
def recursion_norm(M, mu):
    """For M ≥ 1 and 0 < μ ≤ M, the matrix Ξ of the recursion has ‖Ξ‖ ≤ 3M/μ."""
    return norm(recursion_matrix(M, mu)) <= 3 * M / mu


@claim(
    "theorem-B.1:xi-corrected",
    where="Theorem B.1, the proof, repaired",
    examples=300,
    **BOUNDS,
)
def corrected_recursion_norm(M, mu):
    """For M ≥ 1 and 0 < μ ≤ M, the matrix Ξ of the recursion has ‖Ξ‖ ≤ 4M/μ."""
    return norm(recursion_matrix(M, mu)) <= 4 * M / mu
