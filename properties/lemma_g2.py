"""Lemma G.2: a right inverse of the controllability matrix, one block at a time."""

from lticheck.properties.notation import Blocks, up_to_index

from lticheck import block, claim, eye, norm, pinv
from lticheck.strategies import systems

STEPS = {"S": systems(index=(2, 6), staircase=True), "k": lambda S: up_to_index(S, 2)}


@claim(
    "lemma-G.2",
    where="Lemma G.2, (G.2)",
    latex=r"\|\tilde C_k^\dagger\|_2 \le \|\tilde C_{k-1}^\dagger\|_2 + \|\Pi_k\|_2 + "
    r"\|\tilde C_{k-1}^\dagger \tilde A_{k-1}^{k-1} \tilde H_{k-1} \Pi_k\|_2",
    expect="passed",
    uses=["proposition-A.1", "lemma-G.2:right-inverse", "lemma-G.3"],
    note="The pair that the lemma calls (A, K) is (A, H).",
    sharp=1,
    examples=300,
    **STEPS,
)
def recursive_bound(S, k):
    """In staircase form, one more block raises ‖C̃†‖ by at most ‖Π_k‖ and the cost of undoing its effect on the
    earlier blocks.
    """
    b = Blocks(S)
    before = pinv(b.C(k - 1))
    return norm(pinv(b.C(k))) <= norm(before) + norm(b.Pi(k)) + norm(before @ b.spill(k - 1))


@claim(
    "lemma-G.2:right-inverse",
    where="Lemma G.2, (G.7) and the display after it",
    latex=r"\tilde C_k = \begin{bmatrix} \tilde C_{k-1} & \tilde A_{k-1}^{k-1} \tilde H_{k-1} \\ 0 & Q_k "
    r"\end{bmatrix}, \quad \tilde C_k \tilde C_k^\sharp = I",
    expect="passed",
    note="In (G.4), the block before the bar has the exponent k − 2, where k − 1 is printed.",
    examples=350,
    **STEPS,
)
def block_triangular(S, k):
    """C̃_k is block upper triangular, with C̃_{k−1} and the product of the couplings on its diagonal, and the matrix
    C̃♯ that the proof builds is a right inverse of it.
    """
    b = Blocks(S)
    C, before = b.C(k), pinv(b.C(k - 1))
    triangular = block([[b.C(k - 1), b.A(k - 1) ** (k - 1) @ b.H(k - 1)], [0, b.Q(k)]])
    right_inverse = block([[before, -before @ b.spill(k - 1)], [0, b.Pi(k)]])
    return (C == triangular) & (C @ right_inverse == eye(len(C)))
