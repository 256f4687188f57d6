"""Remark 2: the padding is directly excited and never reaches the chain, so the chain's own bounds carry over."""

from lticheck.properties import families
from lticheck.properties.learning import learnable
from lticheck.properties.notation import admissible
from lticheck.properties.remark_2 import (
    any_constant_will_do,
    short_chain,
    shorter_is_more_robust,
    shorter_is_still_hard,
)
from lticheck.properties.theorem_3 import sharper
from lticheck.symbolic.chains import (
    QUARTER,
    both_ends,
    chain,
    chain_variance,
    divergence_bound,
    k,
    margin,
    n,
    perturbed,
    rho,
    show_apart,
    told_apart,
    why_admissible,
)
from lticheck.symbolic.lemmas import as_real, on_both_sides, p, q, r, x, y

from lticheck import distance_to_uncontrollability as distance
from lticheck import eig_min, eye, gramian, psd_leq
from lticheck.proofs import (
    SymbolicMatrix,
    from_one,
    indicator,
    integer_variables,
    library,
    matrix_variable,
    real_variables,
)
from lticheck.proofs.textbook.controllability import distance_at_least, distance_at_most, pencil_square
from lticheck.proofs.textbook.elementary import integer_part
from lticheck.proofs.textbook.entries import diagonal_eigenvalue, full_column_rank

L, s = integer_variables("L s")
mu = real_variables("mu")


def padded(d, length, weight):
    S = short_chain(n, length, weight)
    return d.let("A", from_one(S.A)), d.let("H", from_one(S.H))


def length_of_chain(d, m):
    with d.lemma(m >= 1, m <= n // 2):
        twice = d.have(n >= 2 * m, by=integer_part(n / 2))
        return d.have(2 <= n // m <= n and m * (n // m) <= n, by=[twice, integer_part(n / m)])


def padding_keeps_the_distance(d):
    """A pair (F, G) on the range of U, with the identity for A and for HH′ on the other states."""
    F, G, U = matrix_variable("F", p, p), matrix_variable("G", p, s), matrix_variable("U", q, p)
    A, H, rest = matrix_variable("X", q, q), matrix_variable("Y", q, r), eye(q) - U @ U.T
    blocks = U.T @ U == eye(p), A == U @ F @ U.T + rest, H @ H.T == U @ G @ G.T @ U.T + rest
    with d.lemma(p >= 1, q >= 1, r >= 1, s >= 1, *blocks, mu >= 0, mu <= 1, mu <= distance(F, G)):
        square, V = as_real(pencil_square(F, G, x, y)), as_real(U)
        below = d.have(psd_leq(mu**2 * eye(2 * p), square), by=distance_at_most(F, G, x, y))
        inside = on_both_sides(d, V, mu**2 * eye(2 * p), square, by=below)
        outside = ((1 - x) ** 2 + y**2 + 1 - mu**2) * d.have(psd_leq(0, as_real(rest)))
        whole = d.have(psd_leq(mu**2 * eye(2 * q), as_real(pencil_square(A, H, x, y))), by=[inside, outside])
        everywhere = d.have(mu**2 <= eig_min(pencil_square(A, H, x, y)), by=whole)
        return d.use(distance_at_least(A, H, mu), by=d.for_all(everywhere, x, y))


@shorter_is_more_robust.proof
def _by_the_chain_alone(d, m):
    with d.lemma(n >= 2, rho > 0):
        of_the_chain = margin(d, chain(d, rho), both_ends(d, rho), rho)
    with d.lemma(L >= 2, L <= n, rho > 0, rho < 1):
        (A, H), S = padded(d, L, rho), families.weak_chain(L, rho)
        U = d.let("U", SymbolicMatrix(n, L, lambda i, j: indicator(i == j)))
        shapes = {"p": L, "q": n, "r": H.columns, "s": 2}
        carried = padding_keeps_the_distance(d).at(F=S.A, G=S.H, U=U, X=A, Y=H, mu=2 * rho / (L + 1), **shapes)
        robust = d.use(carried, by=of_the_chain.at(n=L))
    length = length_of_chain(d, m)
    return d.qed(by=[d.use(robust.at(L=n // m), by=length), length])


def short_variance(d):
    with d.lemma(L >= 2, L <= n, rho > 0, rho < 1):
        return chain_variance(d, *padded(d, L, rho), L)


@shorter_is_still_hard.proof
def _along_the_chain(d, m):
    length = length_of_chain(d, m)
    cruder = d.use(library.power_monotone(rho / (1 - rho), 2 * rho, 2 * (n // m) - 4), by=length)
    return d.qed(by=[d.use(short_variance(d).at(L=n // m), by=length), rho**2 / (1 - rho**2) * cruder])


@any_constant_will_do.proof
def _as_for_theorem_3(d, m, N, epsilon, delta):
    with d.lemma(L >= 2, L <= n, N >= 0, epsilon > 0, epsilon <= 1 / (16 * (L + 1)), delta > 0, delta < 1):
        (A, H), ceiling = padded(d, L, QUARTER), 9 ** (2 - L) / 15
        A2 = perturbed(d, A)
        apart = show_apart(d, A, A2)
        independent = d.use(full_column_rank(H), by=d.use(diagonal_eigenvalue(H.T @ H, QUARTER**2, 1)))
        with d.suppose(1 / (2 * (L + 1)) <= distance(A, H), mu <= 3 / (8 * (L + 1))):
            in_class = d.have(
                admissible(A, H, 1, mu) and admissible(A2, H, 1, mu), by=[apart, *why_admissible(d, A, A2, H)]
            )
        with d.suppose(k >= 0):
            variance = d.have(gramian(A, H, k)[2, 2] <= ceiling, by=short_variance(d).at(rho=QUARTER))
        bound, lemma = divergence_bound(d, A, A2, H, variance, ceiling), told_apart(d, A, A2, H, delta, apart)
        with d.suppose(learnable(A, A2, H, N, epsilon, delta)):
            samples = d.have(N >= sharper(L, epsilon, delta), by=[bound, lemma])
    length, robust = length_of_chain(d, m), shorter_is_more_robust.at(n=n, m=m, rho=QUARTER)
    margins = d.have(m / (4 * (n + 1)) <= 3 / (8 * (n // m + 1)), by=[length, integer_part(n / 2)])
    in_class = d.use(in_class.at(L=n // m, mu=m / (4 * (n + 1))), by=[length, robust, margins])
    return d.qed(by=[in_class, length, *(step.at(L=n // m) for step in (apart, independent, samples))])
