"""Proposition A.1 from the definition of the reachable subspaces, and what an orthogonal change of basis keeps."""

from lticheck.properties.notation import pencil
from lticheck.properties.proposition_a1 import rotation_keeps_the_distance, rotation_keeps_the_spectrum, staircase_form
from lticheck.symbolic.consequences import for_pair
from lticheck.symbolic.lemmas import as_real, t
from lticheck.symbolic.padded import range_of_the_columns
from lticheck.symbolic.staircase import reachable_subspaces, right_inverses, sizes_fall

from lticheck import (
    controllability_index,
    controllability_matrix,
    distance_to_uncontrollability,
    eye,
    gramian,
    norm,
    psd_leq,
    rank,
    trace,
)
from lticheck.proofs import implies, library, total
from lticheck.proofs.textbook import staircase as definitions
from lticheck.proofs.textbook.controllability import distance_at_most, pencil_square
from lticheck.proofs.textbook.linear_algebra import rank_of_projector
from lticheck.proofs.textbook.norms import greatest_singular_bound
from lticheck.proofs.textbook.staircase import least_horizon, new_states, reached


def basis(d, A, H, i):
    """All that is used of U_i: its columns are an orthonormal basis of the states that step i + 1 adds."""
    U, added = new_states(A, H, i), reached(A, H, i + 1) - reached(A, H, i)
    return d.have(
        (U.T @ U == eye(U.columns)) & (U @ U.T == added) & (U.columns >= 0), by=definitions.staircase_form(A, H, i)
    )


def hessenberg(d, A, H, i, j):
    """U_i is orthogonal to what i steps reach. That holds H, each earlier U_j, and A U_j for j < i − 1."""
    U, V = new_states(A, H, i), new_states(A, H, j)
    subspaces, onward = reachable_subspaces(A, H, i), reachable_subspaces(A, H, t)
    new = d.have(U.T @ reached(A, H, i) == 0 * U.T, by=[basis(d, A, H, i), subspaces])
    start = [basis(d, A, H, j), reachable_subspaces(A, H, j)]
    with d.suppose(t >= j + 1):
        stays = d.induction(reached(A, H, t) @ V == V, on=t, start=j + 1, base=start, step=onward)
        moves = d.have(reached(A, H, t + 1) @ A @ V == A @ V, by=[stays, onward])
    return [
        d.have(implies(i > j, norm(U.T @ V) == 0), by=[new, stays.at(t=i)]),
        d.have(implies(i >= 1, norm(U.T @ H) == 0), by=[new, subspaces]),
        d.have(implies(i > j + 1, norm(U.T @ A @ V) == 0), by=[new, moves.at(t=i - 1)]),
    ]


def complete(d, A, H):
    """U U′ = I, as the sum telescopes."""
    kappa = controllability_index(A, H)

    def so_far(t):
        return total(lambda k: new_states(A, H, k) @ new_states(A, H, k).T, 0, t - 1)

    with d.suppose(t >= 0, t <= kappa):
        telescoped = d.induction(
            so_far(t) == reached(A, H, t), on=t, base=reachable_subspaces(A, H, 0), step=lambda _: basis(d, A, H, t)
        )
    return d.have(so_far(kappa) == eye(A.rows), by=[telescoped.at(t=kappa), least_horizon(A, H, 0)])


def block_sizes(d, A, H, i):
    """A rank is the trace of a projector, so r_i is the increase in rank, and the first is the rank of H."""
    U = new_states(A, H, i)
    C, P = controllability_matrix(A, H, t), reached(A, H, t)
    with d.suppose(t == 0):
        empty = d.have(rank(C) == trace(P), by=definitions.reached_states(A, H, t))
    with d.suppose(t >= 1):
        spanned = d.have(rank(C) == trace(P), by=[rank_of_projector(C), for_pair(range_of_the_columns, A, H, i=t)])
    with d.suppose(t >= 0):
        dimension = d.have(rank(C) == trace(P), by=[empty, spanned])
    columns, ranks = [controllability_matrix(A, H, k) for k in (i, i + 1)], [dimension.at(t=k) for k in (i, i + 1)]
    count = d.have(U.columns == trace(U.T @ U), by=basis(d, A, H, i))
    added = d.have(trace(U @ U.T) == trace(reached(A, H, i + 1)) - trace(reached(A, H, i)), by=basis(d, A, H, i))
    increment = d.have(U.columns == rank(columns[1]) - rank(columns[0]), by=[count, added, *ranks])
    with d.suppose(i == 0):
        spans = d.use(library.range_of_gram_matrix(H, gramian(A, H, i + 1)))
        start = [definitions.reached_states(A, H, k) for k in (i, i + 1)]
        first = d.have(U.columns == H.columns, by=[count, added, spans, *start, rank_of_projector(H)])
    return increment, first


@staircase_form.proof
def _from_the_reachable_subspaces(d, A, H, i, j):
    U, V = new_states(A, H, i), new_states(A, H, j)
    (_, first), (_, later), empty = right_inverses(d, A, H.columns, H)
    nonempty, _ = sizes_fall(d, A, H.columns, H, i, first, later, empty)
    with d.suppose(i == j + 1):
        wide = d.use(later.at(t=i), by=nonempty)
        falls = d.have(U.columns <= V.columns, by=wide)
        full = d.have(
            rank(U.T @ A @ V) == U.columns, by=[d.use(library.row_rank_by_sigma_min(U.T @ A @ V), by=[wide, nonempty])]
        )
    sizes = [*block_sizes(d, A, H, i), nonempty, falls, full]
    return d.qed(by=[basis(d, A, H, i), complete(d, A, H), *hessenberg(d, A, H, i, j), *sizes])


def both_ways(d, U):
    return d.have(U @ U.T == eye(U.rows), by=d.use(library.inverse_unique(U.T, U)))


@rotation_keeps_the_spectrum.proof
def _term_by_term(d, S, U, k, j):
    A, H, orthogonal = S.A, S.H, both_ways(d, U)
    step = [library.power_in_other_basis(A, U, t), orthogonal]
    similar = d.induction(gramian(U.T @ A @ U, U.T @ H, t) == U.T @ gramian(A, H, t) @ U, on=t, step=step)
    return d.qed(by=[similar.at(t=k), library.power_in_other_basis(gramian(A, H, k), U, j), orthogonal])


@rotation_keeps_the_distance.proof
def _by_the_pencil(d, S, U, x, y):
    A, H, orthogonal = U.T @ S.A @ U, U.T @ S.H, both_ways(d, U)
    gap, turned = d.let("d", distance_to_uncontrollability(A, H)), as_real(pencil_square(A, H, x, y))
    X, V = d.let("X", as_real(pencil(S.A, S.H, x, y))), d.let("V", as_real(U))
    square = as_real(pencil_square(S.A, S.H, x, y))
    below = d.have(psd_leq(gap**2 * eye(2 * S.n), turned), by=distance_at_most(A, H, x, y))
    similar = d.have((turned == V.T @ square @ V) & (V @ V.T == eye(2 * S.n)), by=orthogonal)
    back = d.use(library.bound_in_other_basis(square, V, turned, gap**2), by=[below, similar])
    least = d.use(greatest_singular_bound(X, gap**2), by=[back, d.have(X @ X.T == square)])
    return d.qed(by=least)
