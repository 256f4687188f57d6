"""What is true of Lemma G.1: no whole block of the staircase form is small."""

from lticheck.properties.lemma_g1 import couplings_are_not_small, single_input
from lticheck.symbolic.lemmas import i, j, rows_bound
from lticheck.symbolic.staircase import coupling_blocks, index_reaches_all, reachable_subspaces

from lticheck import controllability_index, eye, norm
from lticheck import distance_to_uncontrollability as distance
from lticheck.proofs.textbook.eigenvalues import cayley_hamilton, eigenvalue, newton_product
from lticheck.proofs.textbook.elementary import least_value
from lticheck.proofs.textbook.norms import complex_norm
from lticheck.proofs.textbook.staircase import reached
from lticheck.quantities.staircase_form import coupling, coupling_block


def block_bound(d, S):
    """d ≤ ‖block i‖. Else no factor of Cayley–Hamilton for A R, on the states R not yet reached, could take R to 0."""
    A, H, n, gap = S.A, S.H, S.n, d.let("d", distance(S.A, S.H))
    size, P = d.let("b", norm(coupling_block(A, H, i))), d.let("P", reached(A, H, i))
    R, K = d.let("R", eye(n) - P), d.let("K", (reached(A, H, i + 1) - P) @ A @ P)
    subspaces, blocks = d.use(reachable_subspaces(A, H, i)), d.use(coupling_blocks(A, H, i))
    factors, s = cayley_hamilton(A @ R, j), eigenvalue(A @ R, j)
    W, w = R @ newton_product(A @ R, j), d.let("w", lambda j: norm(R @ newton_product(A @ R, j)))
    with d.suppose(gap > size, j >= 0, j <= n):
        inside = d.induction(
            W @ P == 0 * A, on=j, base=[cayley_hamilton(A @ R, 0), subspaces], step=[factors, subspaces]
        )
        with d.suppose(j < n, w(j) > 0, w(j + 1) == 0):
            rows = rows_bound(d, A, H, s, W)
            with d.suppose(i == 0):
                still = d.have(norm(W @ A - s * W) == w(j + 1), by=[factors, subspaces])
                driven = d.have(norm(W @ H) <= w(j) * size, by=[blocks, complex_norm(0, 0, H, H)])
                first = d.have(gap**2 * w(j) ** 2 <= size**2 * w(j) ** 2, by=[rows, still, driven])
            with d.suppose(i >= 1):
                hidden = d.have(norm(W @ H) == 0, by=[inside, subspaces])
                split = d.have(norm(W @ A - s * W) <= w(j + 1) + norm(W @ K), by=[inside, factors, subspaces])
                leaks = d.have(norm(W @ K) <= w(j) * size, by=[blocks, complex_norm(0, 0, K, K)])
                later = d.have(gap**2 * w(j) ** 2 <= size**2 * w(j) ** 2, by=[rows, hidden, split, leaks])
            absurd = d.have(gap <= size, by=[first, later, d.have(size**2 * w(j) ** 2 < gap**2 * w(j) ** 2)])
        start = d.have(w(0) == 1, by=[cayley_hamilton(A @ R, 0), index_reaches_all(A, H, i), complex_norm(0, 0, R, R)])
        alive = d.induction(w(j) > 0, on=j, base=start, step=absurd)
    return d.have(gap <= size, by=[alive.at(j=n), d.have(w(n) == 0, by=cayley_hamilton(A @ R, 0))])


def below_the_least(d, S, part, bound):
    last = controllability_index(S.A, S.H) - 1
    least = least_value(part, last, 0, distance(S.A, S.H))
    return d.qed(
        by=[d.use(least, by=index_reaches_all(S.A, S.H, 0)), d.for_all(bound, i), index_reaches_all(S.A, S.H, 0)]
    )


@couplings_are_not_small.proof
def _block_by_block(d, S):
    with d.suppose(i >= 0, i < controllability_index(S.A, S.H)):
        bound = block_bound(d, S)
    return below_the_least(d, S, lambda i: norm(coupling_block(S.A, S.H, i)), bound)


@single_input.proof
def _as_each_block_is_a_number(d, S):
    with d.suppose(i >= 0, i < controllability_index(S.A, S.H)):
        least = least_value(lambda i: norm(coupling_block(S.A, S.H, i)), controllability_index(S.A, S.H) - 1, i, 0)
        reasons = [d.use(couplings_are_not_small.at(S=S)), least, coupling_blocks(S.A, S.H, i)]
        bound = d.have(distance(S.A, S.H) <= coupling(S.A, S.H, i), by=reasons)
    return below_the_least(d, S, lambda i: coupling(S.A, S.H, i), bound)
