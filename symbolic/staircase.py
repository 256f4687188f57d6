"""What the proofs need of the staircase form, from its definition."""

from hypothesis import assume
from lticheck.properties.notation import least_coupling
from lticheck.symbolic.consequences import PAIR, for_pair, lyapunov_recursion, sum_of_responses
from lticheck.symbolic.lemmas import p, q, t

from lticheck import (
    claim,
    controllability_index,
    controllable_dimension,
    eye,
    gramian,
    norm,
    pinv,
    psd_leq,
    sigma_min,
    sqrtm,
)
from lticheck.proofs import all_of, implies, integer_variables, library, matrix_variable
from lticheck.proofs.textbook.elementary import least_value
from lticheck.proofs.textbook.norms import full_row_rank, norm_zero, row_norm
from lticheck.proofs.textbook.staircase import least_horizon, new_states, reached, reached_states, staircase_form
from lticheck.quantities.staircase_form import coupling, coupling_block
from lticheck.strategies import integers, matrices

STEP = PAIR | {"i": integers(0, search_to=3)}
m, n = integer_variables("m n")


@claim("fact:reachable-subspaces", **STEP)
def nested_subspaces(A, r, H, i):
    """What i + 1 steps reach holds what i steps reach, its image under A, and the range of H."""
    P, onward = reached(A, H, i), reached(A, H, i + 1)
    projectors = all_of(P.T == P, P @ P == P, onward.T == onward, onward @ onward == onward)
    nested = all_of(onward @ P == P, onward @ A @ P == A @ P, onward @ H == H, implies(i >= 1, P @ H == H))
    return projectors & nested & (reached(A, H, 0) == 0 * A)


def reachable_subspaces(A, H, i):
    return for_pair(nested_subspaces, A, H, i=i)


def both_in_range(d, P, X, Y, by):
    """If a projector keeps X X′ + Y Y′, it keeps X and Y."""
    U, V = matrix_variable("X", n, p), matrix_variable("Y", n, q)
    with d.lemma(n >= 1, p >= 1):
        square = d.have(psd_leq(0, V @ V.T))
        with d.suppose(U @ U.T + V @ V.T == 0 * eye(n)):
            small = d.have(norm(U) ** 2 <= 0, by=square)
            zero = d.use(norm_zero(U), by=small)
    R = eye(P.rows) - P
    outside = d.have((R @ X) @ (R @ X).T + (R @ Y) @ (R @ Y).T == 0 * P, by=by)
    orders = (zero.at(X=R @ U, Y=R @ V, n=P.rows, p=U.columns, q=V.columns) for U, V in ((X, Y), (Y, X)))
    return d.have((P @ X == X) & (P @ Y == Y), by=[d.use(order, by=outside) for order in orders])


@nested_subspaces.proof
def _by_the_gramians(d, A, H, i):
    def projector(k):
        P, G = reached(A, H, k), gramian(A, H, k)
        return d.have(all_of(P.T == P, P @ P == P, P @ G == G), by=reached_states(A, H, k))

    P, onward, G = reached(A, H, i), reached(A, H, i + 1), gramian(A, H, i)
    root, before, after = sqrtm(G), projector(i), projector(i + 1)
    spanned = d.have(P == root @ root @ pinv(G), by=reached_states(A, H, i))
    stays = both_in_range(d, onward, root, A**i @ H, by=[for_pair(sum_of_responses, A, H, k=i), after])
    moves = both_in_range(d, onward, A @ root, H, by=[for_pair(lyapunov_recursion, A, H, k=i), after])
    nested = d.have((onward @ P == P) & (onward @ A @ P == A @ P), by=[spanned, stays, moves])
    driven = d.have(onward @ H == H, by=moves)
    return d.qed(by=[before, after, nested, driven, driven.at(i=i - 1), reached_states(A, H, 0)])


@claim("fact:index-reaches-all", n=integers(1, search_to=4), **STEP | {"A": lambda n: matrices(n)})
def whole_at_the_index(n, A, r, H, i):
    """The controllability index is the least number of steps that reach every state."""
    assume(controllable_dimension(A, H) == n)
    kappa, I = controllability_index(A, H), eye(n)
    return all_of(kappa >= 1, reached(A, H, kappa) == I, implies(i < kappa, norm(I - reached(A, H, i)) == 1))


def index_reaches_all(A, H, i):
    return for_pair(whole_at_the_index, A, H, n=A.rows, i=i)


@whole_at_the_index.proof
def _as_the_rest_is_a_projector(d, A, H, i):
    R, index = d.let("R", eye(A.rows) - reached(A, H, i)), d.use(least_horizon(A, H, i))
    subspaces = reachable_subspaces(A, H, i)
    short = d.have(norm(R) <= 1, by=subspaces)
    idempotent = d.have(norm(R) == norm(R) ** 2, by=[library.norm_of_gram(R), subspaces])
    with d.suppose(i < controllability_index(A, H)):
        whole = d.have(norm(R) == 1, by=[index, short, idempotent])
    return d.qed(by=[index, whole])


@claim("fact:coupling-blocks", **STEP)
def blocks_have_full_rank(A, r, H, i):
    """Block i has the singular values of H, or of A from the earlier states to the new, and full row rank."""
    assume(controllable_dimension(A, H) == len(A) and i < controllability_index(A, H))
    c, size, P = coupling(A, H, i), norm(coupling_block(A, H, i)), reached(A, H, i)
    Q = reached(A, H, i + 1) - P

    def has_values_of(K):
        return (size == norm(K)) & psd_leq(c**2 * Q, K @ K.T)

    values = implies(i == 0, has_values_of(H)) & implies(i >= 1, has_values_of(Q @ A @ P))
    return values & all_of(c > 0, c <= size, implies(r == 1, c == size))


def coupling_blocks(A, H, i):
    return for_pair(blocks_have_full_rank, A, H, i=i)


def least_coupling_bounds(d, S, index):
    """The least coupling is positive, and at most coupling i. `index` says that there is a block."""
    A, H, c, i = S.A, S.H, d.let("c", least_coupling(S)), integer_variables("i")
    kappa = d.let("kappa", controllability_index(A, H))
    with d.suppose(i >= 0, i < kappa):
        each = d.have(coupling(A, H, i) > 0, by=coupling_blocks(A, H, i))
        least = d.use(least_value(lambda i: coupling(A, H, i), kappa - 1, i, 0), by=index)
        below = d.have(c <= coupling(A, H, i), by=least)
    return d.have(c > 0, by=[least.at(i=0), d.for_all(each, i), index]), below


def in_other_bases(d, U, B, V, K, by):
    """K = U B V′ has the singular values of B, if U and V have orthonormal columns and B is not tall."""
    left, X, right = matrix_variable("U", m, p), matrix_variable("X", p, q), matrix_variable("V", n, q)
    Y, least = matrix_variable("K", m, n), sigma_min(X)
    orthonormal = left.T @ left == eye(p), right.T @ right == eye(q)
    with d.lemma(*orthonormal, Y == left @ X @ right.T, m >= 1, n >= 1, p >= 1, p <= q):
        short = [d.have(norm(Z) <= 1) for Z in (left, right)]
        same = [d.have(norm(Y) <= norm(X), by=short), d.have(norm(X) <= norm(Y), by=short)]
        general = d.have((norm(X) == norm(Y)) & psd_leq(least**2 * (left @ left.T), Y @ Y.T), by=same)
    return d.use(general.at(U=U, X=B, V=V, K=K, m=U.rows, n=V.rows, p=B.rows, q=B.columns), by=by)


def extreme_singular_values(d, B, by):
    """The least is at most the norm, and for a row it is the norm."""
    row = matrix_variable("v", 1, q)
    with d.lemma(q >= 1):
        number = d.use(library.one_by_one(row @ row.T))
        single = d.have(norm(row) <= sigma_min(row), by=[number, row_norm(row)])
    return [d.use(library.sigma_min_below_norm(B), by=by), single.at(v=B, q=B.columns)]


def right_inverses(d, A, r, H):
    """For the first block and for a later one, t: what it stands for, and that it has full row rank if it has a row.

    Since P_(t+1) = Γ_(t+1) Γ_(t+1)⁺, each has a right inverse. The last result is that an empty block adds no state.
    """
    kappa = d.let("kappa", controllability_index(A, H))
    P, U = d.let("P", reached(A, H, t)), d.let("U", new_states(A, H, t))
    Q, V = d.let("Q", reached(A, H, t + 1) - P), new_states(A, H, t - 1)
    G, onward, size = gramian(A, H, t), pinv(gramian(A, H, t + 1)), U.columns
    with d.lemma(A.rows >= 1, r >= 1, controllable_dimension(A, H) == A.rows, t >= 0, t < kappa):
        form, subspaces = d.use(staircase_form(A, H, t)), d.use(reachable_subspaces(A, H, t))
        new = d.have((U.T @ P == 0 * U.T) & (U.T @ reached(A, H, t + 1) == U.T), by=[form, subspaces])
        spans = d.have(
            U.T @ (A @ G @ A.T + H @ H.T) @ onward == U.T,
            by=[new, reached_states(A, H, t + 1), for_pair(lyapunov_recursion, A, H, k=t)],
        )
        with d.suppose(t == 0):
            first_block = d.have(H == U @ (U.T @ H) @ eye(r).T, by=[form, subspaces])
            inverse = d.have(U.T @ H @ (H.T @ onward @ U) == eye(size), by=[spans, form])
            with d.suppose(size >= 1):
                first = d.use(full_row_rank(U.T @ H, H.T @ onward @ U), by=inverse)
        with d.suppose(t >= 1):
            before, earlier = d.use(staircase_form(A, H, t - 1)), d.use(reachable_subspaces(A, H, t - 1))
            hidden = d.have(
                (U.T @ H == 0 * (U.T @ H)) & (U.T @ A @ V @ V.T == U.T @ A @ P), by=[new, subspaces, before, earlier]
            )
            later_block = d.have(Q @ A @ P == U @ (U.T @ A @ V) @ V.T, by=[form, hidden])
            back = V.T @ G @ A.T @ onward @ U
            inverse = d.have(
                U.T @ A @ V @ back == eye(size),
                by=[spans, form, hidden, reached_states(A, H, t)],
            )
            with d.suppose(size >= 1):
                later = d.use(full_row_rank(U.T @ A @ V, back), by=inverse)
        with d.suppose(size < 1):
            empty = d.have(Q == 0 * A, by=form)
    return (first_block, first), (later_block, later), empty


def sizes_fall(d, A, r, H, i, first, later, empty):
    """Block i has at least one row and at most r, since the sizes fall from r and the last is not 0."""
    kappa, index = d.let("kappa", controllability_index(A, H)), d.use(least_horizon(A, H, 0))

    def size(k):
        return new_states(A, H, k).columns

    with d.suppose(size(kappa - 1) < 1):
        stops = d.have(
            norm(eye(A.rows) - reached(A, H, kappa - 1)) == 0, by=[d.use(empty.at(t=kappa - 1), by=index), index]
        )
    last = d.have(size(kappa - 1) >= 1, by=[stops, least_horizon(A, H, kappa - 1), index])
    with d.suppose(t >= i, t < kappa):
        falls = d.induction(implies(size(t) >= 1, size(i) >= 1), on=t, start=i, step=later.at(t=t + 1))
    nonempty = d.have(size(i) >= 1, by=[falls.at(t=kappa - 1), last])
    with d.suppose(t >= 0, t < kappa):
        narrow = d.induction(size(t) <= r, on=t, base=first.at(t=0), step=later.at(t=t + 1))
    return nonempty, narrow.at(t=i)


@blocks_have_full_rank.proof
def _by_a_right_inverse(d, A, r, H, i):
    (first_block, first), (later_block, later), empty = right_inverses(d, A, r, H)
    nonempty, narrow = sizes_fall(d, A, r, H, i, first, later, empty)
    U, V, Q = new_states(A, H, i), new_states(A, H, i - 1), reached(A, H, i + 1) - reached(A, H, i)
    form, c, length = d.use(staircase_form(A, H, i)), coupling(A, H, i), norm(coupling_block(A, H, i))

    def case(B, right, K, rank, reasons):
        rank = d.use(rank.at(t=i), by=nonempty)
        values = in_other_bases(d, U, B, right, K, by=[form, nonempty, rank, *reasons])
        extremes = extreme_singular_values(d, B, by=[nonempty, rank])
        with d.suppose(r == 1):
            single = d.have(c == length, by=[form, *extremes, nonempty, narrow, rank])
        shown = all_of(length == norm(K), psd_leq(c**2 * Q, K @ K.T), c > 0, c <= length)
        return [d.have(shown, by=[form, values, rank, extremes[0]]), single]

    with d.suppose(i == 0):
        at_first = case(U.T @ H, eye(r), H, first, [d.use(first_block.at(t=i))])
    with d.suppose(i >= 1):
        reasons = [d.use(later_block.at(t=i)), d.use(staircase_form(A, H, i - 1))]
        afterwards = case(U.T @ A @ V, V, Q @ A @ reached(A, H, i), later, reasons)
    return d.qed(by=[*at_first, *afterwards, form])
