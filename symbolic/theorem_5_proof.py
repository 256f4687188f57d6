"""The first and last steps of Appendix G, mended, and why Theorem 5 needs M ≥ 1."""

from lticheck.properties.lemma_g4 import growth_is_bounded_by_couplings, next_solution_is_bounded_by_couplings
from lticheck.properties.notation import least_coupling, norm_bound
from lticheck.properties.theorem_5 import shrinking_the_system
from lticheck.properties.theorem_5_proof import (
    Xi,
    corrected_norm,
    corrected_recursion,
    explicit_with_couplings,
    first_alpha,
)
from lticheck.symbolic import lemma_g4  # noqa: F401  (attaches the proofs that are cited here)
from lticheck.symbolic.consequences import for_pair, lyapunov_recursion
from lticheck.symbolic.lemmas import c, inverse_bound, t, x, y
from lticheck.symbolic.padded import dividing_by_c
from lticheck.symbolic.theorem_5_repairs import least_singular_value, staircase_bound

from lticheck import (
    controllability_index,
    controllability_matrix,
    gramian,
    matrix,
    norm,
    psd_leq,
    sigma_min,
    sqrt,
    trace,
)
from lticheck.proofs import all_of, library, matrix_variable, real_variables
from lticheck.proofs.textbook.staircase import least_horizon

M = real_variables("M")


def gramian_is_invertible(d, S):
    c, g, kappa, (whole, signs) = staircase_bound(d, S)
    G, weight = gramian(S.A, S.H, kappa), g ** (kappa - 1)
    positive = d.have(weight > 0, by=signs)
    least = inverse_bound(d, G, weight / c**2, by=[1 / weight * whole, positive, signs])
    return d.have(sigma_min(G) > 0 and kappa >= 1, by=[least, positive, signs])


@corrected_norm.proof
def _by_the_gramian(d, S):
    kappa, invertible = controllability_index(S.A, S.H), gramian_is_invertible(d, S)
    general = library.inverse_of_full_row_rank(controllability_matrix(S.A, S.H, kappa), gramian(S.A, S.H, kappa))
    with d.lemma(x > 0):
        root = d.have(sqrt(x) != 0)
    divisor = d.use(root.at(x=sigma_min(gramian(S.A, S.H, kappa))), by=invertible)
    return d.qed(by=[d.use(general, by=invertible), invertible, divisor])


@shrinking_the_system.proof
def _term_by_term(d, S, s):
    A, H, kappa = S.A, S.H, controllability_index(S.A, S.H)

    def step(so_far):
        G = gramian(A, H, t)
        moved = d.have(psd_leq(A @ gramian(s * A, s * H, t) @ A.T, s**2 * A @ G @ A.T), by=so_far)
        shrinks = (1 - s**2) * s**2 * d.have(psd_leq(0, A @ G @ A.T))
        return [s**2 * moved, shrinks, *(for_pair(lyapunov_recursion, *pair, k=t) for pair in ((A, H), (s * A, s * H)))]

    with d.suppose(t >= 0):
        below = d.induction(psd_leq(gramian(s * A, s * H, t), s**2 * gramian(A, H, t)), on=t, step=step)
    index = d.have(kappa >= 1, by=least_horizon(A, H, 0))
    order = library.least_singular_value_increases(gramian(s * A, s * H, kappa), gramian(A, H, kappa), s**2)
    return d.qed(by=[d.use(order, by=[below.at(t=kappa), index]), index])


@corrected_recursion.proof
def _row_by_row(d, S, k, Z):
    first = d.use(growth_is_bounded_by_couplings.at(S=S, k=k, Z=Z))
    second = d.use(next_solution_is_bounded_by_couplings.at(S=S, k=k + 1, Z=Z))
    return d.qed(by=[first, second, *dividing_by_c(d, S, -(k - 1), -k)])


def growth_of_the_powers(d):
    """‖Ξ^t‖ ≥ (1 + u)^t for u = (1 + M)/c, since Ξ stretches each entry of v = (1, u, 0) by 1 + u or more."""
    factor, u, w = d.let("Xi", Xi(M, c)), (1 + M) / c, matrix_variable("w", 3, 1)
    v, power = d.let("v", matrix([1, u, 0])), d.let("X", factor**t)

    def at_least(w, size):
        return all_of(w[0, 0] >= size, w[1, 0] >= size * u, w[2, 0] == 0)

    def entries(equation):
        return [equation(row, 1) for row in (1, 2, 3)]

    with d.lemma(c > 0, c <= M):
        with d.suppose(x >= 0, at_least(w, x)):
            once = d.have(at_least(factor @ w, x * (1 + u)))
        with d.suppose(t >= 0):
            start, onward = d.have(factor**0 @ v == v), d.have(factor ** (t + 1) @ v == factor @ (power @ v))
            step = [once.at(w=power @ v, x=(1 + u) ** t), *entries(onward)]
            stretched = d.induction(at_least(power @ v, (1 + u) ** t), on=t, base=entries(start), step=step)
            image = power @ v
            form = d.have(
                (v.T @ image)[0, 0] <= norm(power) * (v.T @ v)[0, 0],
                by=d.have(trace(v.T @ image) <= norm(power) * trace(v.T @ v)),
            )
            length = d.have((1 + u) ** t * (1 + u**2) <= norm(power) * (1 + u**2), by=[form, stretched])
            return d.have((1 + u) ** t <= norm(power), by=1 / (1 + u**2) * length)


def root_of_the_cost(d):
    """Each step of theorem-5:coupled costs at most that factor, if ‖A‖ = x ≤ M."""
    cost, base = 1 + ((1 + x) / c) ** 2, 1 + (1 + M) / c
    with d.lemma(c > 0, x >= 0, x <= M, t >= 0):
        squares = d.use(library.power_monotone(cost, base**2, t))
        return d.use(library.below_by_squares(sqrt(cost**t), base**t), by=squares)


def last_entry_below_norm(d):
    column = matrix([x, y, c])
    with d.lemma():
        return d.have(c <= norm(column), by=library.entry_below_norm(column, 3, 1))


@explicit_with_couplings.proof
def _by_the_sharper_bound(d, S):
    least, largest, steps = least_coupling(S), d.let("M", norm_bound(S)), controllability_index(S.A, S.H) - 1
    coupled, signs = least_singular_value(d, S)
    g = 1 + ((1 + norm(S.A)) / least) ** 2
    factor, start = Xi(largest, least) ** steps, first_alpha(S, least)
    order = d.have(0 < least <= largest and 0 <= norm(S.A) <= largest and steps >= 0, by=signs)
    powers = d.use(growth_of_the_powers(d).at(c=least, M=largest, t=steps), by=order)
    root = d.use(root_of_the_cost(d).at(c=least, M=largest, x=norm(S.A), t=steps), by=order)
    first = last_entry_below_norm(d).at(**dict(zip("xyc", start, strict=True)))
    product = d.have(sqrt(g**steps) / least <= norm(factor) * norm(matrix(start)), by=[root, powers, first, order])
    positive = [*signs, d.use(library.independent_columns(S.H))]
    divisors = least, sigma_min(S.H), sigma_min(controllability_matrix(S.A, S.H, controllability_index(S.A, S.H)))
    defined = [d.have(x, by=positive) for x in (steps >= 0, *(x != 0 for x in divisors))]
    return d.qed(by=[coupled, product, *signs, *defined])
