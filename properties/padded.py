"""Appendix G's matrices, padded with zeros so that they have one formula for all block sizes. Blocks count from 1.

In staircase form, P_k is the identity on the first k blocks and 0 elsewhere. So P_k A P_k is Ã_k with zeros around it,
blocks that the paper stacks are added, and no norm changes. In any other orthonormal basis the same formulas hold.
`notation.Blocks` has the matrices as the paper prints them, and a test compares the two.
"""

from lticheck import block, controllability_matrix, eye, pinv, zeros
from lticheck.proofs.textbook.staircase import inverse_couplings, reached
from lticheck.strategies import integers, matrices, systems

FORM = (
    "It is proved in any orthonormal basis, with each block padded by zeros: the projector P_k onto the first k blocks "
    "stands for taking their rows or columns."
)


def from_block(first):
    return {"S": systems(), "k": integers(first, search_to=first + 2)}


def with_any_Lambda(first, back):
    """Also a Z, to choose among the Λ_{k−back}."""
    return from_block(first) | {"Z": lambda S, k: matrices((k - back) * S.r, S.n)}


def P(S, k):
    """Projects onto the first k blocks."""
    return reached(S.A, S.H, k)


def D(S, k):
    """Projects onto block k."""
    return P(S, k) - P(S, k - 1)


def at(S, i, j):
    """A_ij."""
    return D(S, i) @ S.A @ D(S, j)


def C(S, k):
    """C̃_k of (G.1), as lemma-G.2:right-inverse shows."""
    return controllability_matrix(S.A, S.H, k)


def Q(S, k):
    """A_{k,k−1} ... A_21 H_1, as lemma-G.2:right-inverse shows."""
    return D(S, k) @ S.A ** (k - 1) @ S.H


def Pi(S, k):
    """H_1⁻¹ A_21† ... A_{k,k−1}†."""
    return inverse_couplings(S.A, S.H, k)


def spill(S, k):
    """Ã_k^k H̃_k Π_{k+1}: what steering block k + 1 does to the first k. A Λ_k solves C̃_k Λ_k = this."""
    return P(S, k) @ S.A**k @ S.H @ Pi(S, k + 1)


def any_Lambda(S, k, Z):
    """Every Λ_k has this form. Z = 0 gives the least."""
    return pinv(C(S, k)) @ spill(S, k) + (eye(k * S.r) - pinv(C(S, k)) @ C(S, k)) @ Z


def last_rows(S, k, Lambda):
    """Λ_{k,k}, the last r rows of a Λ_k."""
    return block([zeros(S.r, (k - 1) * S.r), eye(S.r)]) @ Lambda


def next_Lambda(S, k, previous):
    """The Λ_k that the proof of Lemma G.4 builds from a Λ_{k−1}."""
    shifted = block([[zeros(S.r, S.n)], [previous]])  # The paper's Λ^shift, above the last r rows of Λ.
    upper = pinv(C(S, k - 1)) @ (P(S, k - 1) @ S.A @ D(S, k)) - previous @ at(S, k, k)
    return (shifted + block([[upper], [Pi(S, k) @ at(S, k, k)]])) @ pinv(at(S, k + 1, k))
