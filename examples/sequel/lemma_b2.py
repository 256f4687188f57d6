"""Lemma B.2: the Riccati solution is bounded by the cost of steering to 0 in κ steps."""

from notation import norm_bound

from lticheck import claim, controllability_index, dare, gramian, norm, sigma_min
from lticheck.strategies import definite_matrices, systems

PROBLEMS = {"S": systems(), "Q": lambda S: definite_matrices(S.n), "R": lambda S: definite_matrices(S.r)}


def costs(S, Q):
    """E, which bounds the energy of the steering input, and T, which weighs the states on the way."""
    M, kappa = norm_bound(S), controllability_index(S.A, S.H)
    growth = M ** (2 * kappa)
    return growth / sigma_min(gramian(S.A, S.H, kappa)), 2 * kappa**2 * norm(Q) * growth


@claim(
    "lemma-B.2:explicit",
    where="Lemma B.2, (B.3)",
    expect="refuted",
    finding="false step",
    repair=["lemma-B.2:explicit-corrected"],
    note="A small R makes the inputs cheap, but not the states. The lemma itself claims only some polynomial.",
    **PROBLEMS,
)
def explicit_bound(S, Q, R):
    """With E = M^(2κ)/σ_min(Γ_κ) and T = 2κ² ‖Q‖ M^(2κ), the Riccati solution has ‖P‖ ≤ E ‖R‖ (1 + T) + T."""
    E, T = costs(S, Q)
    return norm(dare(S.A, S.H, Q, R)) <= E * norm(R) * (1 + T) + T


@claim(
    "lemma-B.2:explicit-corrected",
    where="Lemma B.2, (B.3), repaired",
    uses=["lemma-B.2:explicit"],
    enough_for="Lemma B.2",
    **PROBLEMS,
)
def corrected_bound(S, Q, R):
    """With E = M^(2κ)/σ_min(Γ_κ) and T = 2κ² ‖Q‖ M^(2κ), the Riccati solution has ‖P‖ ≤ E (‖R‖ + T) + T."""
    E, T = costs(S, Q)
    return norm(dare(S.A, S.H, Q, R)) <= E * (norm(R) + T) + T
