"""Lemma B.3: the distance to uncontrollability moves no faster than A."""

from lticheck import block, claim, distance_to_uncontrollability, norm
from lticheck.strategies import integers, matrices, perturbations, systems


def like_A(A):
    return matrices(*A.shape)


@claim(
    "lemma-B.3",
    where="Lemma B.3, (B.5)",
    latex=r"d(A,H) \le d(\hat A,H) + \|\hat A - A\|_2",
    expect="proved",
    uses=["lemma-B.3:perturbation"],
    note="The premise ε < d(A, H) is not needed. H is n × r, where the lemma prints r × n.",
    sharp=1,
    examples=300,
    S=systems(),
    D=lambda S: perturbations(S),
)
def triangle_inequality(S, D):
    """Adding D to A lowers the distance to uncontrollability by at most ‖D‖."""
    return distance_to_uncontrollability(S.A, S.H) <= distance_to_uncontrollability(S.A + D, S.H) + norm(D)


@claim(
    "lemma-B.3:any-pair",
    where="Lemma B.3, (B.5)",
    expect="proved",
    examples=60,
    A=matrices(),
    A_hat=like_A,
    r=integers(1, search_to=3),
    H=lambda A, r: matrices(len(A), r),
)
def triangle_inequality_for_any_pair(A, A_hat, r, H):
    """(B.5) holds for every pair, even if A is explosive or H has dependent columns."""
    return distance_to_uncontrollability(A, H) - norm(A_hat - A) <= distance_to_uncontrollability(A_hat, H)


@claim(
    "lemma-B.3:perturbation",
    where="Lemma B.3, the proof",
    quote=r"$\Delta A=A-\hat{A}+\Delta\hat{A}$",
    latex=r"\Delta A = A - \hat A + \Delta\hat A \implies A + \Delta A = \hat A + \Delta\hat A",
    expect="refuted",
    finding="misprint",
    repair=["lemma-B.3:perturbation-corrected"],
    note="A sign slip: the perturbation should be Â − A + ΔÂ. Its norm has the same bound, so nothing else changes.",
    known=[{"A": [[0]], "A_hat": [[1]], "dA_hat": [[0]]}],
    A=matrices(),
    A_hat=like_A,
    dA_hat=like_A,
)
def printed_perturbation(A, A_hat, dA_hat):
    """The perturbation A − Â + ΔÂ takes A to the uncontrollable Â + ΔÂ."""
    dA = A - A_hat + dA_hat
    return A + dA == A_hat + dA_hat


@claim(
    "lemma-B.3:perturbation-corrected",
    where="Lemma B.3, the proof",
    latex=r"\Delta A = \hat A - A + \Delta\hat A \implies A + \Delta A = \hat A + \Delta\hat A,\quad "
    r"\|[\Delta A\ \Delta H]\|_2 \le \|[\Delta\hat A\ \Delta H]\|_2 + \|\hat A - A\|_2",
    expect="proved",
    examples=250,
    A=matrices(),
    A_hat=like_A,
    dA_hat=like_A,
    r=integers(1, search_to=5),
    dH=lambda A, r: matrices(len(A), r),
)
def corrected_perturbation(A, A_hat, dA_hat, r, dH):
    """The perturbation Â − A + ΔÂ takes A to Â + ΔÂ, and adds at most ‖Â − A‖ to the norm."""
    dA = A_hat - A + dA_hat
    return (A + dA == A_hat + dA_hat) & (norm(block([dA, dH])) <= norm(block([dA_hat, dH])) + norm(A_hat - A))
