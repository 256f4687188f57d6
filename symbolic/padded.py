"""What the proofs of Appendix G share: the ranges of its matrices, and right inverses of the couplings."""

from hypothesis import assume
from lticheck.properties.notation import least_coupling
from lticheck.properties.padded import C, D, P, Pi, Q, at, from_block
from lticheck.symbolic.consequences import for_pair
from lticheck.symbolic.staircase import (
    STEP,
    coupling_blocks,
    index_reaches_all,
    least_coupling_bounds,
    reachable_subspaces,
)

from lticheck import block, claim, controllability_index, controllability_matrix, gramian, norm, pinv, psd_leq
from lticheck.proofs import all_of, library
from lticheck.proofs.textbook.staircase import one_more_column, one_more_factor, reached, reached_states
from lticheck.quantities.staircase_form import coupling
from lticheck.strategies import systems

FACT = {"expect": "proved", "examples": 60}


def nested(d, S, k):
    """P_{k−1} and P_k are orthogonal projectors, and the second holds the first and its image under A."""
    before, after = P(S, k - 1), P(S, k)
    projectors = [X == Y for Y in (before, after) for X in (Y.T, Y @ Y)]
    inside = after @ before == before, after @ S.A @ before == S.A @ before
    return d.have(all_of(*projectors, *inside), by=reachable_subspaces(S.A, S.H, k - 1))


@claim("fact:controllability-range", **STEP)
def range_of_the_columns(A, r, H, i):
    """The controllability matrix spans what i steps reach, and one more step reaches its next block column."""
    X = controllability_matrix(A, H, i)
    return (X @ pinv(X) == reached(A, H, i)) & (reached(A, H, i + 1) @ A**i @ H == A**i @ H)


@range_of_the_columns.proof
def _by_the_gramian(d, A, H, i):
    X, column = controllability_matrix(A, H, i), reached(A, H, i + 1) @ A**i @ H == A**i @ H
    same = d.use(library.range_of_gram_matrix(X, gramian(A, H, i)))
    spans = d.have(X @ pinv(X) == reached(A, H, i), by=[same, reached_states(A, H, i)])
    onward = d.induction(column, on=i, base=reachable_subspaces(A, H, 0), step=reachable_subspaces(A, H, i + 1))
    return d.qed(by=[spans, onward])


def spans(d, S, k):
    return d.have(C(S, k) @ pinv(C(S, k)) == P(S, k), by=for_pair(range_of_the_columns, S.A, S.H, i=k))


def has_a_width(H, k):
    """The laws of blocks hold for sizes that are not negative. A step that multiplies out C_k needs this beside it."""
    return k * H.columns >= 0


def appended(d, A, H, k):
    """C_k = [C_{k−1}, A^(k−1) H]."""
    columns = block([controllability_matrix(A, H, k - 1), A ** (k - 1) @ H])
    return d.have((controllability_matrix(A, H, k) == columns) & has_a_width(H, k - 1), by=one_more_column(A, H, k - 1))


def last_column(d, S, k):
    """The last block column of C_k lies in the first k blocks."""
    column = S.A ** (k - 1) @ S.H
    return d.have(P(S, k) @ column == column, by=for_pair(range_of_the_columns, S.A, S.H, i=k - 1))


def inverted(d, S, k, K, by):
    """K maps onto block k, and is its coupling block up to padding. So it has a right inverse of norm at most 1/c."""
    A, H, c, own = S.A, S.H, d.let("c", least_coupling(S)), coupling(S.A, S.H, k - 1)
    positive, below = least_coupling_bounds(d, S, d.use(index_reaches_all(A, H, 0)))
    onto = d.have(psd_leq(own**2 * D(S, k), K @ K.T), by=[coupling_blocks(A, H, k - 1), *by])
    order = d.have(0 < c <= own, by=[positive, below.at(i=k - 1), *by])
    inverse = d.use(library.inverse_onto_range(D(S, k), K, own), by=[onto, order, *by])
    return [inverse, order, d.have(norm(pinv(K)) <= 1 / c, by=[inverse, order])]


@claim("fact:input-inverse", **FACT, S=systems())
def input_inverse(S):
    """H† is a right inverse on the first block, of norm at most 1/c."""
    c = least_coupling(S)
    return c > 0 and S.H @ pinv(S.H) == D(S, 1) and norm(pinv(S.H)) <= 1 / c


@input_inverse.proof
def _of_the_first_block(d, S):
    first = [reachable_subspaces(S.A, S.H, 0), d.use(index_reaches_all(S.A, S.H, 0))]
    return d.qed(by=[*inverted(d, S, 1, S.H, by=first), first[1]])


def dividing_by_c(d, S, *powers):
    """That c is positive, and that 1/c and these powers of c are defined. A search for each would be slow."""
    c = least_coupling(S)
    positive = d.have(c > 0, by=input_inverse.at(S=S))
    return [positive, *(d.have(x, by=positive) for x in (c != 0, *((c != 0) | (k >= 0) for k in powers)))]


@claim("fact:coupling-inverse", **FACT, **from_block(2))
def coupling_inverse(S, k):
    """A leads from earlier blocks to block k only by A_{k,k−1}, which has a right inverse of norm at most 1/c."""
    assume(k <= controllability_index(S.A, S.H))
    K, c = at(S, k, k - 1), least_coupling(S)
    return c > 0 and D(S, k) @ S.A @ P(S, k - 1) == K and K @ pinv(K) == D(S, k) and norm(pinv(K)) <= 1 / c


@coupling_inverse.proof
def _of_a_later_block(d, S, k):
    K, subspaces = d.let("K", at(S, k, k - 1)), nested(d, S, k)
    hessenberg = d.have(D(S, k) @ S.A @ P(S, k - 1) == K, by=[subspaces, nested(d, S, k - 1)])
    return d.qed(by=[hessenberg, *inverted(d, S, k, K, by=[subspaces, hessenberg])])


def product_of_couplings(d, S, k):
    """Q_k = A_{k,k−1} Q_{k−1}."""
    reasons = [nested(d, S, k), nested(d, S, k - 1), last_column(d, S, k - 1)]
    return d.have(Q(S, k) == at(S, k, k - 1) @ Q(S, k - 1), by=reasons)


def next_factor(d, S, k):
    return d.have(Pi(S, k) == Pi(S, k - 1) @ pinv(at(S, k, k - 1)), by=one_more_factor(S.A, S.H, k - 1))


@claim("fact:product-inverse", **FACT, **from_block(1))
def product_inverse(S, k):
    """Π_k is a right inverse of the product Q_k of the couplings."""
    assume(k <= controllability_index(S.A, S.H))
    return Q(S, k) @ Pi(S, k) == D(S, k)


@product_inverse.proof
def _factor_by_factor(d, S, k):
    def step(_):
        K = at(S, k + 1, k)
        inverse = d.have(K @ pinv(K) == D(S, k + 1), by=coupling_inverse.at(S=S, k=k + 1))
        within = d.have(K @ D(S, k) == K, by=nested(d, S, k))
        return [product_of_couplings(d, S, k + 1), next_factor(d, S, k + 1), within, inverse]

    first = [input_inverse.at(S=S), one_more_factor(S.A, S.H, 0), reachable_subspaces(S.A, S.H, 0)]
    return d.qed(by=d.induction(d.target, on=k, start=1, base=first, step=step))
