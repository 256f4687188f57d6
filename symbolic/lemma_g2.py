"""Lemma G.2, by the paper's own right inverse."""

from lticheck.properties.lemma_g2 import block_triangular, recursive_bound
from lticheck.properties.padded import C, P, Pi, Q, spill
from lticheck.symbolic.consequences import for_pair
from lticheck.symbolic.lemmas import j, t
from lticheck.symbolic.padded import (
    appended,
    has_a_width,
    last_column,
    product_inverse,
    product_of_couplings,
    range_of_the_columns,
    spans,
)
from lticheck.symbolic.staircase import reachable_subspaces

from lticheck import block, controllability_matrix, pinv
from lticheck.proofs import library


def triangular(d, S, k):
    """(G.7)."""
    column = P(S, k - 1) @ S.A ** (k - 1) @ S.H + Q(S, k)
    reasons = [appended(d, S.A, S.H, k), last_column(d, S, k)]
    return d.have((C(S, k) == block([C(S, k - 1), column])) & has_a_width(S.H, k - 1), by=reasons)


def right_inverse(d, S, k):
    """The two block rows of C̃♯, and that C̃_k C̃♯ is the identity on the first k blocks."""
    before = pinv(C(S, k - 1))
    rows = before - before @ spill(S, k - 1), Pi(S, k)
    projector = reachable_subspaces(S.A, S.H, k - 1)
    reasons = [triangular(d, S, k), spans(d, S, k - 1), d.use(product_inverse.at(S=S, k=k)), projector]
    return rows, d.have(C(S, k) @ block([[rows[0]], [rows[1]]]) == P(S, k), by=reasons)


def leading_blocks(d, S):
    """For t ≥ 1 blocks: Ã^t H̃ is the first t blocks of A^t H, and C̃_t is C_t."""
    A, H = S.A, S.H
    small_A, small_H = P(S, t) @ A @ P(S, t), P(S, t) @ H
    with d.suppose(j >= 0, t >= j + 1):
        start = for_pair(range_of_the_columns, A, H, i=j)
        inside = d.induction(
            P(S, t) @ A**j @ H == A**j @ H, on=t, start=j + 1, base=start, step=reachable_subspaces(A, H, t)
        )
    with d.suppose(t >= 1, j >= 0, j <= t):
        powers = d.induction(
            small_A**j @ small_H == P(S, t) @ A**j @ H, on=j, step=[reachable_subspaces(A, H, t), inside]
        )
        same = d.induction(
            controllability_matrix(small_A, small_H, j) == C(S, j),
            on=j,
            step=lambda _: [appended(d, small_A, small_H, j + 1), appended(d, A, H, j + 1), powers, inside],
        )
    return powers.at(j=t), same.at(j=t)


@block_triangular.proof
def _by_multiplying_out(d, S, k):
    (powers, same), (_, inverts) = leading_blocks(d, S), right_inverse(d, S, k)
    first = d.have(Q(S, 1) == S.H, by=reachable_subspaces(S.A, S.H, 0))
    zeros = d.have(P(S, k - 1) @ C(S, k - 1) == C(S, k - 1), by=spans(d, S, k - 1))
    leading = d.use(same.at(t=k)), d.use(powers.at(t=k - 1))
    return d.qed(by=[*leading, first, product_of_couplings(d, S, k), triangular(d, S, k), zeros, inverts])


@recursive_bound.proof
def _by_the_least_right_inverse(d, S, k):
    (upper, lower), inverts = right_inverse(d, S, k)
    sharp = d.let("R", block([[upper], [lower]]))
    least = d.use(library.least_inverse_on_range(C(S, k), sharp), by=[inverts, spans(d, S, k)])
    return d.qed(by=[least, library.norm_stacked(upper, lower)])
