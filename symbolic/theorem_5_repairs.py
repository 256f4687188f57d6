"""The repairs of Theorem 5: by the couplings at the horizon κ, and by the distance at the horizon n."""

from functools import partial

from lticheck.properties.notation import least_coupling, norm_bound
from lticheck.properties.theorem_5 import (
    bounded_by_couplings,
    bounded_by_distance,
    polynomial_to_the_index,
    staircase_steps,
)
from lticheck.symbolic.consequences import for_pair, lyapunov_recursion
from lticheck.symbolic.lemmas import i, inverse_bound, j, peeled, rows_bound, t, x
from lticheck.symbolic.staircase import coupling_blocks, index_reaches_all, least_coupling_bounds, reachable_subspaces

from lticheck import (
    binomial,
    controllability_index,
    controllability_matrix,
    distance_to_uncontrollability,
    eye,
    gramian,
    maximum,
    norm,
    psd_leq,
    sigma_min,
    sqrt,
    trace,
)
from lticheck.proofs import integer_variables, library, total
from lticheck.proofs.textbook.controllability import distance_positive
from lticheck.proofs.textbook.eigenvalues import cayley_hamilton, eigenvalue, newton_product
from lticheck.proofs.textbook.norms import complex_norm, semidefinite_witness, weakest_row
from lticheck.proofs.textbook.series import binomial_edges, pascal, vandermonde
from lticheck.proofs.textbook.staircase import reached
from lticheck.quantities.gramian_bounds import horizon_bound
from lticheck.quantities.staircase_form import coupling

k = integer_variables("k")


def named(d, S):
    c, M = d.let("c", least_coupling(S)), d.let("M", norm(S.A))
    return c, M, d.let("g", 1 + ((1 + M) / c) ** 2), d.let("kappa", controllability_index(S.A, S.H))


def one_block_more(d, S, below, so_far):
    """From c² P_i ⪯ G, for G = g^(i−1) Γ_(i+1), that the next block Q has c² Q ⪯ (g − 1) G."""
    A, H, (c, M, g, _) = S.A, S.H, named(d, S)
    P, G = d.let("P", reached(A, H, i)), d.let("G", g ** (i - 1) * gramian(A, H, i + 1))
    Q, subspaces = d.let("Q", reached(A, H, i + 1) - P), d.use(reachable_subspaces(A, H, i))
    K, blocks = d.let("K", Q @ A @ P), d.use(coupling_blocks(A, H, i))

    # Γ_(i+1) lies above both Γ_i and A Γ_i A′.
    weight = d.have(g ** (i - 1) > 0)
    stays = d.have(psd_leq(c**2 * P, G), by=[so_far, weight])
    moves = d.have(psd_leq(c**2 * A @ P @ A.T, G), by=[so_far, weight, for_pair(lyapunov_recursion, A, H, k=i)])

    # The coupling K is A P − P A P, and it covers the new block.
    nonzero = d.have(M > 0, by=[subspaces, blocks])
    inner = d.have(psd_leq(P @ A @ P @ A.T @ P, M**2 * P), by=subspaces)
    young = d.have(psd_leq(M * K @ K.T, (1 + M) * (M * A @ P @ A.T + P @ A @ P @ A.T @ P)), by=subspaces)
    split = d.have(psd_leq(K @ K.T, (1 + M) * (A @ P @ A.T + M * P)), by=[1 / M * young, (1 + M) / M * inner, nonzero])
    spare = (coupling(A, H, i) ** 2 - c**2) * d.have(psd_leq(0, Q), by=subspaces)
    covers = d.have(psd_leq(c**2 * Q, K @ K.T), by=[blocks, below, spare])

    reasons = [covers, split, (1 + M) / c**2 * moves, (1 + M) * M / c**2 * stays]
    return [d.have(psd_leq(c**2 * Q, (g - 1) * G), by=reasons), stays]


@staircase_steps.proof
def _one_block_at_a_time(d, S):
    A, H, (c, _, g, kappa) = S.A, S.H, named(d, S)
    index = d.use(index_reaches_all(A, H, 0))
    positive, below = least_coupling_bounds(d, S, index)
    with d.suppose(c > 0, kappa >= 1):
        first = [d.use(below.at(i=0)), coupling_blocks(A, H, 0), reachable_subspaces(A, H, 0)]
        start, small = d.have(psd_leq(c**2 * reached(A, H, 1), H @ H.T), by=first), d.have(c <= norm(H), by=first)
        with d.suppose(i >= 1, i <= kappa):
            bound = psd_leq(c**2 * reached(A, H, i), g ** (i - 1) * gramian(A, H, i))
            along = d.induction(bound, on=i, start=1, base=start, step=partial(one_block_more, d, S, below))
    return d.qed(by=[along.at(i=kappa), index, positive, small])


def staircase_bound(d, S):
    """The last claim's parts: the bound on the Gramian, and then the signs."""
    (c, _, g, kappa), shown = named(d, S), d.use(staircase_steps.at(S=S))
    whole = d.have(psd_leq(c**2 * eye(S.n), g ** (kappa - 1) * gramian(S.A, S.H, kappa)), by=shown)
    return c, g, kappa, [whole, d.have(0 < c <= norm(S.H) and kappa >= 1, by=shown)]


def least_singular_value(d, S):
    """The bound on 1/σ_min(C_κ), and then that all of its parts are positive."""
    c, g, kappa, (whole, *signs) = staircase_bound(d, S)
    least, weight = sigma_min(controllability_matrix(S.A, S.H, kappa)), g ** (kappa - 1)
    positive = d.have(weight > 0, by=signs)
    square = d.have(c**2 / weight <= least**2, by=[1 / weight * whole, positive, *signs])
    root = d.have(
        c <= least * sqrt(weight),
        by=[weight * square, d.have(least * sqrt(weight) >= 0, by=positive), positive, *signs],
    )
    nonzero = d.have(least > 0, by=[root, positive, *signs])
    return 1 / (c * least) * root, [nonzero, positive, *signs]


@bounded_by_couplings.proof
def _by_the_staircase(d, S):
    bound, signs = least_singular_value(d, S)
    return d.qed(by=[bound, *signs])


@polynomial_to_the_index.proof
def _by_a_larger_base(d, S):
    c, g, kappa, (whole, *signs) = staircase_bound(d, S)
    M, G = d.let("B", maximum(norm_bound(S), 1)), gramian(S.A, S.H, kappa)
    with d.suppose(c > 0, kappa >= 1):
        positive = d.have(g ** (kappa - 1) > 0)
        least = inverse_bound(d, G, g ** (kappa - 1) / c**2, by=[1 / g ** (kappa - 1) * whole, positive])
        base = d.have(g <= 5 * (M / c) ** 2, by=1 / c**2 * d.have(c**2 + (1 + norm(S.A)) ** 2 <= 5 * M**2, by=signs))
        power = d.use(library.power_monotone(g, 5 * (M / c) ** 2, kappa - 1), by=base)
        larger = d.have(g ** (kappa - 1) / c**2 <= 5 ** (kappa - 1) * (M / c) ** (2 * kappa), by=1 / c**2 * power)
        nonzero = d.have(sigma_min(G) > 0, by=[least, positive])
        reciprocal = d.have(1 / sigma_min(G) <= g ** (kappa - 1) / c**2, by=[least, positive, nonzero])
    return d.qed(by=[reciprocal, larger, nonzero, *signs])


def peeling(d, A, H, v, h, T):
    """Peeling eigenvalues gives Pascal's recursion, so u is at most a binomial sum T of the impulse response h."""
    n, u = A.rows, d.let("u", lambda j, k: norm(v @ newton_product(A, j) @ A**k @ H))
    with d.suppose(j >= 0, t >= 0):
        edges = [binomial_edges(j, 0), binomial_edges(j + 1, 0)]
        rule = d.induction(T(j + 1, k, t) == T(j, k, t) + T(j, k + 1, t - 1), on=t, base=edges, step=pascal(j, t + 1))
    with d.suppose(j >= 0, j < n, k >= 0):
        Z = v @ newton_product(A, j) @ A**k @ H
        shift = d.have(norm(eigenvalue(A, j) * Z) <= u(j, k), by=peeled(A, j, Z))
        peel = d.have(u(j + 1, k) <= u(j, k + 1) + u(j, k), by=[shift, cayley_hamilton(A, j)])
        start = d.have(u(0, k) == h(k), by=[cayley_hamilton(A, 0), complex_norm(0, 0, v @ A**k @ H, v @ H)])

        def step(so_far):
            return [peel, rule.at(t=j + 1), binomial_edges(j, j + 1), so_far(k), so_far(k + 1)]

        base = [start, binomial_edges(0, 0)]
        return u, d.induction(u(j, k) <= T(j, k, j), on=j, generalizing=[k], base=base, step=step)


def driven_part(d, A, H, v, h, energy):
    """‖v_j H‖² ≤ C(2j, j) times the energy of the impulse response, by Cauchy–Schwarz and Vandermonde."""
    T = d.let("T", lambda j, k, t: total(lambda i: binomial(j, i) * h(k + i), 0, t))
    u, summed = peeling(d, A, H, v, h, T)

    def square(i):
        return d.have((x * binomial(j, i) - h(i)) ** 2 >= 0)

    with d.suppose(j >= 0, t >= 0):
        weights = total(lambda i: binomial(j, i) ** 2, 0, t)
        young = d.induction(2 * x * T(j, 0, t) <= x**2 * weights + energy(t), on=t, base=square(0), step=square(t + 1))
    with d.suppose(j >= 0, t >= j):
        grows = d.induction(energy(j) <= energy(t), on=t, start=j)
    with d.suppose(j >= 0, j < A.rows):
        central, count, last = binomial(2 * j, j), d.use(vandermonde(j)), A.rows - 1
        best = central * young.at(x=T(j, 0, j) / central, t=j)
        cauchy = d.have(T(j, 0, j) ** 2 <= central * energy(j), by=[best, count])
        reasons = [summed.at(k=0), cauchy, central * grows.at(t=last), count]
        return d.have(u(j, 0) ** 2 <= central * energy(last), by=reasons)


@bounded_by_distance.proof
def _by_telescoping(d, S):
    """With v_j = v (A − λ_1 I) ⋯ (A − λ_j I), formula (B.3) gives d² ‖v_j‖² ≤ ‖v_(j+1)‖² + ‖v_j H‖², and v_n = 0."""
    A, H, n, G = S.A, S.H, S.n, gramian(S.A, S.H, S.n)
    gap, apart = d.let("d", distance_to_uncontrollability(A, H)), d.use(distance_positive(A, H))
    K = d.let("K", horizon_bound(gap, n))
    v = d.let("v", weakest_row(K * G - eye(n)))
    h, w = d.let("h", lambda k: norm(v @ A**k @ H)), d.let("w", lambda j: norm(v @ newton_product(A, j)))
    energy = d.let("E", lambda t: total(lambda i: h(i) ** 2, 0, t))
    driven = driven_part(d, A, H, v, h, energy)
    with d.suppose(j >= 0, j < n, gap > 0):
        reasons = [rows_bound(d, A, H, eigenvalue(A, j), v @ newton_product(A, j)), driven, cayley_hamilton(A, j)]
        onward = d.have(gap**2 * w(j) ** 2 <= w(j + 1) ** 2 + binomial(2 * j, j) * energy(n - 1), by=reasons)
    with d.suppose(j >= 0, j <= n, gap > 0):
        bound = w(0) ** 2 <= w(j) ** 2 / gap ** (2 * j) + horizon_bound(gap, j) * energy(n - 1)
        telescoped = d.induction(bound, on=j, step=gap ** (-2 * j - 2) * onward)
    ends = d.have(w(0) == norm(v) and w(n) == 0, by=[cayley_hamilton(A, 0), complex_norm(0, 0, v, v)])
    length = d.have(norm(v) ** 2 <= K * energy(n - 1), by=[telescoped.at(j=n), ends, apart])

    # The energy is the Gramian's quadratic form, so I ⪯ K Γ_n.
    with d.suppose(t >= 0):
        form = d.induction(energy(t - 1) == trace(v @ gramian(A, H, t) @ v.T), on=t)
    no_witness = d.have(trace(v @ (K * G - eye(n)) @ v.T) >= 0, by=[length, form.at(t=n)])
    whole = d.use(semidefinite_witness(K * G - eye(n)), by=no_witness)
    with d.suppose(j >= 1, gap > 0):
        sign = d.induction(horizon_bound(gap, j) > 0, on=j, start=1, base=vandermonde(0), step=vandermonde(j))
    positive = d.use(sign.at(j=n), by=apart)
    least = inverse_bound(d, G, K, by=[1 / K * whole, positive])
    return d.qed(by=[least, positive, d.have(sigma_min(G) > 0, by=[least, positive]), apart])
