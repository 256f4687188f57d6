"""How Gramians compare: over time, with the identity, and when a multiple of the identity is added to A."""

from hypothesis import assume
from lticheck.symbolic.consequences import (
    HORIZONS,
    PAIR,
    for_pair,
    gramian_recursion,
    gramian_start,
    lyapunov_recursion,
)
from lticheck.symbolic.lemmas import i, j, on_both_sides, q, r, t, x, y
from lticheck.symbolic.staircase import index_reaches_all

from lticheck import claim, controllability_index, controllable_dimension, eig_min, eye, gramian, pinv, psd_leq
from lticheck.proofs import implies, integer_variables, library, matrix_variable
from lticheck.proofs.textbook.norms import right_inverse, semidefinite_spectrum
from lticheck.proofs.textbook.staircase import reached_states
from lticheck.strategies import integers, reals

k = integer_variables("k")


@claim("fact:gramian-monotone", **PAIR, j=HORIZONS, k=lambda j: integers(j, search_to=8))
def gramians_grow(A, r, H, j, k):
    """The Gramian grows with the horizon."""
    return psd_leq(gramian(A, H, j), gramian(A, H, k))


@gramians_grow.proof
def _by_the_library(d, A, H, j, k):
    return d.qed(by=library.gramian_monotone(A, H, j, k))


def grows(A, H, j, k):
    return for_pair(gramians_grow, A, H, j=j, k=k)


@claim("fact:gramian-definite", **PAIR)
def definite_at_the_index(A, r, H):
    """The Gramian of a controllable pair is definite at its index."""
    assume(controllable_dimension(A, H) == len(A))
    kappa = controllability_index(A, H)
    return kappa >= 1 and eig_min(gramian(A, H, kappa)) > 0


@definite_at_the_index.proof
def _by_a_right_inverse(d, A, H):
    kappa, index = controllability_index(A, H), d.use(index_reaches_all(A, H, 0))
    G, positive = gramian(A, H, kappa), d.have(kappa >= 1, by=index)
    invertible = d.use(right_inverse(G, pinv(G)), by=[index, reached_states(A, H, kappa)])
    return d.qed(by=[positive, invertible, d.use(semidefinite_spectrum(G), by=positive)])


@claim("fact:gramian-shifted", **PAIR, a=reals(), b=reals(), k=HORIZONS)
def shifted_gramian(A, r, H, a, b, k):
    """A combination of A and the identity excites no direction exponentially more than A does."""
    return psd_leq(gramian(a * A + b * eye(len(A)), H, k), (1 + 2 * a**2 + 2 * b**2) ** k * gramian(A, H, k))


@shifted_gramian.proof
def _by_lyapunovs_recursion(d, A, H, a, b, k):
    S, w = d.let("S", a * A + b * eye(len(A))), d.let("w", 1 + 2 * a**2 + 2 * b**2)
    G, onward = gramian(A, H, k), gramian(A, H, k + 1)
    lyapunov = for_pair(lyapunov_recursion, A, H, k=k)

    def step(so_far):
        moved = on_both_sides(d, S, gramian(S, H, k), w**k * G, by=so_far)
        young = d.have(psd_leq(S @ G @ S.T, 2 * a**2 * A @ G @ A.T + 2 * b**2 * G))
        parts = [2 * a**2 * d.have(psd_leq(A @ G @ A.T, onward), by=lyapunov), 2 * b**2 * d.have(psd_leq(G, onward))]
        spread = d.have(psd_leq(S @ G @ S.T, (w - 1) * onward), by=[young, *parts])
        noise = d.have(psd_leq(H @ H.T, onward), by=lyapunov)
        larger = (w**k - 1) * d.have(psd_leq(0, onward))
        at_least_one = library.power_at_least_one(w, k)
        return [for_pair(lyapunov_recursion, S, H, k=k), moved, w**k * spread, noise, larger, at_least_one]

    return d.qed(by=d.induction(d.target, on=k, step=step))


def shift_gramian(d, S, G, on_diagonal, noise=()):
    """For the shift S and a diagonal GG′, Γ_k is diagonal, and each step moves its entries up by one state.

    `on_diagonal(entry, k, i)` is what is to be shown of the entry at (i, i), and `noise` what is known of GG′.
    """

    def holds(k):
        entry = gramian(S, G, k)[i, j]
        return implies(i != j, entry == 0) & implies(i == j, on_diagonal(entry, k, i))

    def step(so_far):
        recursion = gramian_recursion(S, G, k, i, j)
        with d.suppose(i < S.rows, j < S.rows):
            inner = d.have(holds(k + 1), by=[recursion, *noise, so_far(i + 1, j + 1)])
        return [inner, recursion, *noise]

    with d.suppose(k >= 0, i >= 1, i <= S.rows, j >= 1, j <= S.rows):
        return d.induction(holds(k), on=k, generalizing=[i, j], base=gramian_start(S, G, i, j), step=step)


def compared_gramians(d, A, S, G, a, b, k):
    """Γ_k(S, G) ⪯ (1 + 2a² + 2b²)^k Γ_k(A, G), where S = aA + bI."""
    first, second, inputs = matrix_variable("X", q, q), matrix_variable("Y", q, q), matrix_variable("G", q, r)
    with d.lemma(q >= 1, r >= 1, t >= 0, second == x * first + y * eye(q)):
        bound = psd_leq(gramian(second, inputs, t), (1 + 2 * x**2 + 2 * y**2) ** t * gramian(first, inputs, t))
        general = d.have(bound, by=for_pair(shifted_gramian, first, inputs, a=x, b=y, k=t))
    return general.at(X=A, Y=S, G=G, x=a, y=b, t=k, q=A.rows, r=G.columns)
