"""Lemma G.2: a right inverse of the controllability matrix, one block at a time."""

from hypothesis import assume
from lticheck.properties import padded

from lticheck import block, claim, controllability_index, controllability_matrix, norm, pinv


@claim(
    "lemma-G.2",
    where="Lemma G.2, (G.2)",
    latex=r"\|\tilde C_k^\dagger\|_2 \le \|\tilde C_{k-1}^\dagger\|_2 + \|\Pi_k\|_2 + "
    r"\|\tilde C_{k-1}^\dagger \tilde A_{k-1}^{k-1} \tilde H_{k-1} \Pi_k\|_2",
    expect="proved",
    uses=["proposition-A.1", "lemma-G.2:right-inverse", "lemma-G.3"],
    note=f"The pair that the lemma calls (A, K) is (A, H). {padded.FORM}",
    sharp=1,
    examples=1500,
    **padded.from_block(2),
)
def recursive_bound(S, k):
    """In staircase form, one more block raises ‖C̃†‖ by at most ‖Π_k‖ and the cost of undoing its effect on the
    earlier blocks.
    """
    assume(k <= controllability_index(S.A, S.H))
    before = pinv(padded.C(S, k - 1))
    return norm(pinv(padded.C(S, k))) <= norm(before) + norm(padded.Pi(S, k)) + norm(before @ padded.spill(S, k - 1))


@claim(
    "lemma-G.2:right-inverse",
    where="Lemma G.2, (G.7) and the display after it",
    latex=r"\tilde C_k = \begin{bmatrix} \tilde C_{k-1} & \tilde A_{k-1}^{k-1} \tilde H_{k-1} \\ 0 & Q_k "
    r"\end{bmatrix}, \quad \tilde C_k \tilde C_k^\sharp = I",
    expect="proved",
    note=f"In (G.4), the block before the bar has the exponent k − 2, where k − 1 is printed. {padded.FORM}",
    examples=350,
    **padded.from_block(2),
)
def block_triangular(S, k):
    """C̃_k is block upper triangular, with C̃_{k−1} and the product of the couplings on its diagonal, and the matrix
    C̃♯ that the proof builds is a right inverse of it.
    """
    assume(k <= controllability_index(S.A, S.H))
    P, onward, C, Q = padded.P(S, k - 1), padded.P(S, k), padded.C(S, k), padded.Q(S, k)
    earlier, column = padded.C(S, k - 1), P @ S.A ** (k - 1) @ S.H
    right_inverse = block([[pinv(earlier) - pinv(earlier) @ padded.spill(S, k - 1)], [padded.Pi(S, k)]])

    leading = controllability_matrix(onward @ S.A @ onward, onward @ S.H, k) == C
    above = (P @ S.A @ P) ** (k - 1) @ (P @ S.H) == column
    product = (padded.Q(S, 1) == S.H) & (Q == padded.at(S, k, k - 1) @ padded.Q(S, k - 1))
    triangular = (C == block([earlier, column + Q])) & (P @ earlier == earlier)
    return all([leading, above, product, triangular, C @ right_inverse == onward])
