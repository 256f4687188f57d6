"""Section 6's indices. A Jordan block reaches what the shift reaches, and the shift's Gramians are diagonal."""

from lticheck.properties.experiments import HALF, alternate_inputs, driven_jordan
from lticheck.properties.section_6 import indices_of_figure_3
from lticheck.symbolic.consequences import for_pair
from lticheck.symbolic.gramians import compared_gramians, definite_at_the_index, k, shift_gramian
from lticheck.symbolic.lemmas import i, j, q, x

from lticheck import block, controllability_index, controllable_dimension, eig_min, gramian, psd_leq
from lticheck.proofs import from_one, implies, integer_variables, library, matrix_variable, shift, total
from lticheck.proofs.textbook.controllability import index_from_gramian
from lticheck.proofs.textbook.elementary import integer_part
from lticheck.proofs.textbook.entries import diagonal_eigenvalue

h = integer_variables("h")


def pair_of(d, S):
    return d.let("A", from_one(S.A)), d.let("G", from_one(block([S.H, S.B])))


def index_of_jordan_block(d, A, G, kappa, on_diagonal, last_reached, noise=(), driven=()):
    """The index is κ, if the shift reaches every state in κ steps and `last_reached` in no fewer."""
    n, S, index = A.rows, d.let("S", shift(A.rows)), controllability_index(A, G)
    entries = shift_gramian(d, S, G, on_diagonal, noise)
    full = d.use(
        diagonal_eigenvalue(gramian(S, G, kappa), 1, 1),
        by=[d.for_all(entries.at(k=kappa), i, j), *(d.for_all(x, i) for x in driven)],
    )
    compared = d.use(compared_gramians(d, A, S, G, 1, -HALF, kappa))
    definite = still_definite(d, gramian(S, G, kappa), gramian(A, G, kappa), 3.5**kappa, by=[full, compared])
    at_most = d.use(index_from_gramian(A, G, kappa), by=definite)
    at_the_index = d.use(for_pair(definite_at_the_index, A, G), by=at_most)
    with d.suppose(k >= 1, k < kappa):
        spectrum = d.use(diagonal_eigenvalue(gramian(S, G, k), 0, last_reached), by=d.for_all(entries, i, j))
        singular = d.have(eig_min(gramian(S, G, k)) <= 0, by=[spectrum, entries.at(i=last_reached, j=last_reached)])
    with d.suppose(k >= 1, eig_min(gramian(A, G, k)) > 0):
        back = d.use(compared_gramians(d, S, A, G, 1, HALF, k))
        reached = still_definite(d, gramian(A, G, k), gramian(S, G, k), 3.5**k, by=back)
        late = d.have(k >= kappa, by=[reached, singular])
    at_least = d.use(late.at(k=index), by=at_the_index)
    return d.have(controllable_dimension(A, G) == n and index == kappa, by=[at_most, at_least])


def still_definite(d, X, Y, weight, by):
    low, high = matrix_variable("X", q, q), matrix_variable("Y", q, q)
    with d.lemma(q >= 1, x > 0, eig_min(low) > 0, psd_leq(low, x * high)):
        scaled = [library.eig_min_monotone(low, x * high), library.eig_min_of_multiple(x, high)]
        general = d.have(eig_min(high) > 0, by=scaled)
    return d.use(general.at(X=X, Y=Y, x=weight, q=X.rows), by=by)


def with_two_inputs(d, n):
    def variance(entry, k, i):
        reached = i + k > n or (i <= h and i + k > h)
        return entry >= 0 and implies(reached, entry >= 1) and implies(i + k <= h, entry == 0)

    with d.suppose(n <= 2 * h, 2 * h <= n + 1):
        A, G = pair_of(d, driven_jordan(HALF, n, [h]))
        index = index_of_jordan_block(d, A, G, h, variance, 1)
    return d.use(index.at(h=(n + 1) // 2), by=integer_part((n + 1) / 2))


def with_alternate_inputs(d, n):
    A, G = pair_of(d, alternate_inputs(n))
    noise, partial = d.let("Q", G @ G.T), total(lambda l: G[i, l] * G[j, l], 1, q)

    def of_the_noise(entry, columns):
        driven = i == j and i == n - 2 * h and h + 2 <= columns
        return (
            entry >= 0
            and implies(i != j, entry == 0)
            and implies(i == n - 1, entry == 0)
            and implies(driven, entry >= 1)
        )

    def variance(entry, k, i):
        reached = implies(k >= 1, entry >= noise[i, i]) and implies(k >= 2 and i < n, entry >= noise[i + 1, i + 1])
        return entry >= 0 and reached and implies(k <= 0, entry == 0) and implies(k <= 1 and i == n - 1, entry == 0)

    with d.suppose(i == n - 1):
        odd = d.have(i != n - 2 * (q - 1), by=d.have(q <= 1 or q >= 2))
    with d.suppose(h >= 0, q <= G.columns):
        columns = d.induction(
            of_the_noise(partial, q), on=q, step=[odd, d.have(h + 2 <= q or h + 1 == q or h >= q)]
        ).at(q=G.columns)
    half = integer_part((n + 1) / 2)
    known = d.have(
        noise[i, j] >= 0 and implies(i != j, noise[i, j] == 0) and implies(i == n - 1, noise[i, j] == 0),
        by=[columns.at(h=0), half],
    )
    with d.suppose(i >= 1, i <= n):
        with d.suppose(2 * h <= n - i, n - i <= 2 * h + 1, G.columns >= h + 2):
            either = d.have(
                noise[i, i] >= 1 or (i < n and noise[i + 1, i + 1] >= 1),
                by=[columns.at(j=i), columns.at(i=i + 1, j=i + 1), d.have(n - i == 2 * h or n - i == 2 * h + 1)],
            )
        driven = d.use(either.at(h=(n - i) // 2), by=[half, integer_part((n - i) / 2)])
    with d.suppose(G.columns >= 1):
        index = index_of_jordan_block(d, A, G, 2, variance, n - 1, [known], [driven])
    return d.use(index, by=half)


@indices_of_figure_3.proof
def _by_the_shift(d, n):
    return d.qed(by=[with_two_inputs(d, n), with_alternate_inputs(d, n), integer_part((n + 1) / 2)])
