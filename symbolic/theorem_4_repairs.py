"""Theorem 4 with a bound on the couplings, and the deterministic steps of Appendix F."""

from hypothesis import assume
from lticheck.properties.corollary_c1 import gramian_bound, gramian_grows_polynomially
from lticheck.properties.notation import least_coupling, norm_bound
from lticheck.properties.theorem_4 import strong_couplings_are_easy
from lticheck.properties.theorem_4_proof import (
    chance_outside,
    gaussian_tail,
    samples_with_strong_couplings,
    small_ball,
    variance,
)
from lticheck.properties.theorem_5 import staircase_steps
from lticheck.symbolic.consequences import PAIR, for_pair, log_tangent
from lticheck.symbolic.gramian_volumes import determinant_ratio
from lticheck.symbolic.gramians import definite_at_the_index, grows, k
from lticheck.symbolic.lemmas import inverse_bound, q, t, x, y
from lticheck.symbolic.theorem_4_samples import polynomially_many
from lticheck.symbolic.theorem_5_repairs import staircase_bound

from lticheck import (
    System,
    block,
    claim,
    controllability_index,
    controllable_dimension,
    det,
    eig_min,
    eye,
    gramian,
    log,
    norm,
    psd_leq,
    sigma_min,
    trace,
)
from lticheck.proofs import (
    every,
    function_variables,
    integer_variables,
    library,
    matrix_variable,
    real_variables,
    total,
)
from lticheck.proofs.textbook.staircase import least_horizon
from lticheck.quantities.gramian_bounds import coupled_bound
from lticheck.terms.binding import bind

STAIRCASE_BOUND = staircase_steps.body


@claim("theorem-5:any-pair", where="Theorem 5, repaired", **PAIR)
def staircase_of_any_pair(A, r, H):
    """theorem-5:staircase holds for every controllable pair, even if H has dependent columns, as [H B] may."""
    assume(controllable_dimension(A, H) == len(A))
    return STAIRCASE_BOUND(System(A, H))


@staircase_of_any_pair.proof
def _by_the_same_steps(d, A, H):
    return staircase_steps.steps(d, System(A, H))


@strong_couplings_are_easy.proof
def _by_the_staircase(d, n, p, r, A, B, H, M, mu, kappa):
    G, base = d.let("G", block([H, B])), d.let("b", 1 + (2 * M / mu) ** 2)
    c, index = d.let("c", least_coupling(System(A, G))), d.let("kappa_0", controllability_index(A, G))
    steps = d.use(for_pair(staircase_of_any_pair, A, G))
    with d.lemma(M >= 1, mu > 0, mu <= x, y >= 0, y <= M, t >= 1, t <= kappa):
        each = d.have(1 + ((1 + y) / x) ** 2 <= base, by=library.squares_in_order((1 + y) / x, 2 * M / mu))
        product = d.use(library.power_monotone(1 + ((1 + y) / x) ** 2, base, t - 1), by=each)
        longer = base**t * d.use(library.power_at_least_one(base, kappa - t))
        first = d.have(1 / x**2 <= base, by=each)
        cheaper = d.have(
            (1 + ((1 + y) / x) ** 2) ** (t - 1) / x**2 <= base**kappa,
            by=[1 / x**2 * product, base ** (t - 1) * first, longer],
        )
    signs = d.have(0 <= norm(A) <= M), d.have(index >= 1, by=steps)
    cost, cheaper = (1 + ((1 + norm(A)) / c) ** 2) ** (index - 1), d.use(cheaper.at(x=c, y=norm(A), t=index), by=signs)
    first, later = gramian(A, G, index), gramian(A, G, kappa)
    excited = rescaled(d, first, later, c, cost, base**kappa, by=[steps, cheaper, grows(A, G, index, kappa)])
    at_least_one = d.use(library.power_at_least_one(base, kappa))
    many = polynomially_many(d, A, B, H, M, base**kappa, kappa, by=[excited, at_least_one])
    with d.lemma(n >= 1, p >= 1, r >= 1, controllable_dimension(A, G) == n):
        defined = d.have(index >= 1, by=least_horizon(A, G, 0))
    return d.qed(by=[*many, defined])


def rescaled(d, first, later, c, cost, bound, by):
    """From c² I ⪯ cost × first ⪯ cost × later and cost/c² ≤ bound, that I ⪯ bound × later."""
    F, G = matrix_variable("F", q, q), matrix_variable("G", q, q)
    w, K = real_variables("w K")
    with d.lemma(x > 0, w > 0, w / x**2 <= K, psd_leq(x**2 * eye(q), w * F), psd_leq(F, G)):
        floor = d.have(psd_leq(x**2 / w * eye(q), G), by=1 / w * d.have(psd_leq(x**2 * eye(q), w * F)))
        weights = d.have(K >= 0 and K * x**2 / w >= 1)
        general = d.have(
            psd_leq(eye(q), K * G), by=[K * floor, (K * x**2 / w - 1) * d.have(psd_leq(0, eye(q))), weights]
        )
    return d.use(general.at(F=first, G=later, x=c, w=cost, K=bound, q=first.rows), by=by)


@samples_with_strong_couplings.proof
def _by_the_two_bounds_on_the_gramian(d, S, p, N, delta):
    n, (c, g, kappa, (whole, signs)) = S.n, staircase_bound(d, S)
    first, last = gramian(S.A, S.H, kappa), gramian(S.A, S.H, N)
    K, ceiling = d.let("K", coupled_bound(norm(S.A), c, kappa) ** 2), gramian_bound(n, N, norm_bound(S))
    weight = d.have(g ** (kappa - 1) > 0, by=signs)
    value = d.have(K == g ** (kappa - 1) / c**2 and K > 0, by=[weight, signs])
    excited = rescaled(d, first, first, c, g ** (kappa - 1), K, by=[whole, value, weight, signs])
    floor = d.have(psd_leq(1 / K * eye(n), first), by=[1 / K * excited, value])
    above = d.use(gramian_grows_polynomially.at(S=S, k=N), by=signs)
    volumes = determinant_ratio(d, first, last, K, ceiling, by=[floor, value, signs, grows(S.A, S.H, kappa, N), above])
    least = inverse_bound(d, first, K, by=[floor, value])
    markov, ratio = (n + p) * log((n + p) * N / delta), log(det(last) / det(first))
    samples = d.have((n + p) * N >= 1, by=signs)
    positive = d.have(log((n + p) * N / delta) >= 0, by=[log_tangent(delta / ((n + p) * N)), samples, signs])
    u, v, w, z = real_variables("u v w z")
    with d.lemma(u >= 0, u <= v, w > 0, 1 / w <= z):
        nonzero = d.have(z > 0)
        quotient = d.have(u / z <= w * v, by=[nonzero, w / z * v * d.have(1 / w <= z), 1 / z * d.have(u <= v)])
    at = {"u": markov + ratio, "v": markov + n * log(K * ceiling), "w": K, "z": sigma_min(first)}
    reasons = [volumes, (n + p) * positive, value, least, signs]
    return d.qed(
        by=[*(d.use(step.at(**at), by=reasons) for step in (quotient, nonzero)), volumes, value, weight, signs]
    )


def last_half_is_likely(d):
    """For any variances V that are at least V(κ) > 0 from κ on."""
    V, kappa = function_variables("V"), integer_variables("kappa")
    chances = total(lambda k: chance_outside(V(kappa), V(k)), 0, t - 1)
    likely = d.subdivide(gaussian_tail(x) >= 0.3, {x: (0, 1)})
    with d.lemma(x > 0):
        with d.suppose(y > 0):
            possible = d.have(chance_outside(x, y) >= 0)
        possible = d.have(chance_outside(x, y) >= 0, by=possible)
        with d.suppose(y >= x):
            outside = d.have(chance_outside(x, y) >= 0.3, by=likely.at(x=x / y))
    wider = every(lambda k: V(kappa) <= V(k), kappa)
    with d.lemma(kappa >= 1, V(kappa) > 0, wider):
        each = {"x": V(kappa), "y": V(t)}
        early = d.induction(chances >= 0, on=t, step=possible.at(**each))
        step = [outside.at(**each), d.have(wider)(t)]
        late = d.induction(chances >= 0.3 * (t - kappa), on=t, start=kappa, base=early.at(t=kappa), step=step)
        return d.have(
            3 / 20 <= total(lambda k: chance_outside(V(kappa), V(k)), 0, 2 * kappa - 1) / (2 * kappa),
            by=late.at(t=2 * kappa),
        )


@small_ball.proof
def _by_the_last_half(d, S, v, v_u):
    kappa, index = d.let("kappa", controllability_index(S.A, S.H)), d.use(for_pair(definite_at_the_index, S.A, S.H))
    V, G = d.let("V", lambda k: variance(S, v, v_u, k)), gramian(S.A, S.H, kappa)
    independent = d.use(library.independent_columns(v))
    length = d.have(trace(v.T @ v) > 0, by=[independent, library.eigenvalue_range(v.T @ v)])
    excited = d.use(library.congruence_of_order(eig_min(G) * eye(S.n), G, v), by=index)
    ball = d.have(V(kappa) > 0, by=[excited, length, index])
    with d.suppose(t >= kappa):
        later = d.use(grows(S.A, S.H, kappa, t), by=index)
        wider = d.have(V(kappa) <= V(t), by=d.use(library.congruence_of_order(G, gramian(S.A, S.H, t), v), by=later))
    average = last_half_is_likely(d).at(V=bind(k, V(k)), kappa=kappa)
    return d.qed(by=[d.use(average, by=[index, ball, d.for_all(wider, t)]), index, ball])
