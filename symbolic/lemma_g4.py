"""Lemma G.4 and the two bounds before it, when μ bounds the couplings. The steps are the paper's."""

from lticheck.properties.lemma_g2 import recursive_bound
from lticheck.properties.lemma_g4 import (
    construction,
    growth_is_bounded_by_couplings,
    next_solution_is_bounded_by_couplings,
    product_is_bounded_by_couplings,
)
from lticheck.properties.notation import least_coupling
from lticheck.properties.padded import C, D, P, Pi, Q, any_Lambda, at, last_rows, next_Lambda, spill
from lticheck.symbolic.lemma_g2 import triangular
from lticheck.symbolic.padded import (
    appended,
    coupling_inverse,
    dividing_by_c,
    input_inverse,
    last_column,
    nested,
    next_factor,
    product_inverse,
    spans,
)
from lticheck.symbolic.staircase import reachable_subspaces

from lticheck import block, norm, pinv, zeros
from lticheck.proofs import library, matrix_variable
from lticheck.proofs.textbook.norms import submultiplicative, triangle
from lticheck.proofs.textbook.staircase import one_more_column, one_more_factor


def inverse_is_bounded(d, S, k):
    """‖A_{k,k−1}†‖ ≤ 1/c."""
    c = least_coupling(S)
    return d.have(c > 0 and norm(pinv(at(S, k, k - 1))) <= 1 / c, by=coupling_inverse.at(S=S, k=k))


@product_is_bounded_by_couplings.proof
def _factor_by_factor(d, S, k):
    c, first = d.let("c", least_coupling(S)), d.use(input_inverse.at(S=S))
    start = d.have(norm(Pi(S, 1)) <= 1 / c, by=[first, one_more_factor(S.A, S.H, 0)])

    def step(so_far):
        back = norm(pinv(at(S, k + 1, k)))
        product = d.have(norm(Pi(S, k + 1)) <= norm(Pi(S, k)) * back, by=next_factor(d, S, k + 1))
        return [product, back * so_far, inverse_is_bounded(d, S, k + 1)]

    positive = d.have(c > 0, by=first)
    return d.qed(by=[d.induction(d.target, on=k, start=1, base=[start, positive], step=step), positive])


def solves(d, S, k, Z):
    """C̃_k has full row rank, so each Z gives a Λ_k."""
    projector = reachable_subspaces(S.A, S.H, k)
    return d.have(C(S, k) @ any_Lambda(S, k, Z) == spill(S, k), by=[spans(d, S, k), projector])


@growth_is_bounded_by_couplings.proof
def _by_lemma_g2(d, S, k, Z):
    Lambda = any_Lambda(S, k - 1, Z)
    least = d.use(library.least_solution(C(S, k - 1), Lambda, spill(S, k - 1)), by=solves(d, S, k - 1, Z))
    bounds = [d.use(claim.at(S=S, k=k)) for claim in (recursive_bound, product_is_bounded_by_couplings)]
    return d.qed(by=[least, *bounds, *dividing_by_c(d, S, -k)])


def unknown_Lambda(S, k):
    return matrix_variable("Lambda", k * S.r, S.n)


def next_solves(d, S, k, Lambda):
    """Given that Λ is a Λ_{k−1}: (G.11), and that the next Λ is a Λ_k."""
    A, H, before, back = S.A, S.H, C(S, k - 1), pinv(at(S, k + 1, k))
    column, subspaces = A ** (k - 1) @ H, nested(d, S, k)
    steered = d.have(
        column @ Pi(S, k) == before @ Lambda + D(S, k), by=[d.use(product_inverse.at(S=S, k=k)), last_column(d, S, k)]
    )
    stays = d.have(P(S, k) @ A @ before == A @ before, by=[subspaces, spans(d, S, k - 1)])
    image = (A @ before @ Lambda + P(S, k) @ A @ D(S, k)) @ back
    g11 = d.have(spill(S, k) == image, by=[next_factor(d, S, k + 1), steered, stays])
    shifts = d.have(
        C(S, k) @ block([[zeros(S.r, S.n)], [Lambda]]) == A @ before @ Lambda, by=one_more_column(A, H, k - 1)
    )
    above, corner = P(S, k - 1) @ A @ D(S, k), at(S, k, k)
    rest = block([[pinv(before) @ above - Lambda @ corner], [Pi(S, k) @ corner]])
    reasons = [appended(d, A, H, k), spans(d, S, k - 1), subspaces, steered]
    remaining = d.have(C(S, k) @ rest == above + D(S, k) @ corner, by=reasons)
    block_row = d.have(D(S, k) @ corner == corner, by=subspaces)
    return g11, d.have(C(S, k) @ next_Lambda(S, k, Lambda) == spill(S, k), by=[g11, shifts, remaining, block_row])


def last_block_row(d, S, k, Lambda):
    """A_{k+1,1:k} C̃_k Λ = Q_{k+1} Λ_{k,k}, since only the last block column of C̃_k reaches block k."""
    beside, subspaces = D(S, k + 1) @ S.A @ P(S, k), [nested(d, S, k), nested(d, S, k + 1)]
    reasons = [appended(d, S.A, S.H, k), *subspaces, spans(d, S, k - 1), last_column(d, S, k)]
    return d.have(beside @ C(S, k) @ Lambda == Q(S, k + 1) @ last_rows(S, k, Lambda), by=reasons)


@construction.proof
def _by_multiplying_out(d, S, k, Z):
    A, H, Lambda = S.A, S.H, unknown_Lambda(S, k - 2)
    early, middle, before, back = P(S, k - 2), D(S, k - 1), C(S, k - 2), pinv(at(S, k, k - 1))
    subspaces, column = nested(d, S, k - 1), early @ A ** (k - 2) @ H
    upper, lower = (X @ A @ early @ column + X @ A @ middle @ Q(S, k - 1) for X in (early, middle))
    rows = d.have(P(S, k - 1) @ A ** (k - 1) @ H == upper + lower, by=[last_column(d, S, k - 1), subspaces])
    g10 = d.have(C(S, k) == block([C(S, k - 1), upper + lower + Q(S, k)]), by=[triangular(d, S, k), rows])
    last = middle @ A @ early @ before @ Lambda + at(S, k - 1, k - 1)
    with d.suppose(before @ Lambda == spill(S, k - 2)):
        image, solution = next_solves(d, S, k - 1, Lambda)
        first = early @ A @ early @ before @ Lambda + early @ A @ middle
        g11 = d.have(spill(S, k - 1) == (first + last) @ back, by=[image, subspaces, spans(d, S, k - 2)])
    g12 = d.have(
        last @ back == Q(S, k - 1) @ (last_rows(S, k - 2, Lambda) + Pi(S, k - 1) @ at(S, k - 1, k - 1)) @ back,
        by=[
            last_block_row(d, S, k - 2, Lambda),
            d.use(product_inverse.at(S=S, k=k - 1)),
            d.have(middle @ middle == middle, by=subspaces),
        ],
    )
    chosen, solved = any_Lambda(S, k - 2, Z), solves(d, S, k - 2, Z)
    return d.qed(by=[g10, *(d.use(step.at(Lambda=chosen), by=solved) for step in (g11, g12, solution))])


def next_is_bounded(d, S, k, Lambda):
    """(G.9), for the Λ_k that is built from Λ."""
    c, M, size = d.let("c", least_coupling(S)), d.let("M", norm(S.A)), norm(Lambda)
    before, corner, above = pinv(C(S, k - 1)), at(S, k, k), P(S, k - 1) @ S.A @ D(S, k)
    shifted, upper, lower = block([[zeros(S.r, S.n)], [Lambda]]), before @ above - Lambda @ corner, Pi(S, k) @ corner
    whole, subspaces = shifted + block([[upper], [lower]]), nested(d, S, k)
    inverse, product = inverse_is_bounded(d, S, k + 1), d.use(product_is_bounded_by_couplings.at(S=S, k=k))
    blocks = [d.use(library.norm_between_projectors(X, S.A, D(S, k)), by=subspaces) for X in (P(S, k - 1), D(S, k))]
    rows = [
        d.have(norm(shifted) <= size, by=library.norm_stacked(zeros(S.r, S.n), Lambda)),
        d.have(norm(upper) <= M * norm(before) + M * size, by=blocks),
        d.have(norm(lower) <= M * c**-k, by=[submultiplicative(Pi(S, k), corner), blocks[1], product]),
    ]
    total = (1 + M) * size + M * norm(before) + M * c**-k
    summed = d.have(norm(whole) <= total, by=[triangle(*whole.args), library.norm_stacked(upper, lower), *rows])
    following = next_Lambda(S, k, Lambda)
    scaled = d.have(norm(following) <= norm(whole) / c, by=[submultiplicative(*following.args), inverse])
    bound = (2 + M) / c * size + M / c * norm(before) + c ** -(k + 1) * M
    return d.have(norm(following) <= bound, by=[scaled, 1 / c * summed, inverse])


@next_solution_is_bounded_by_couplings.proof
def _by_the_construction(d, S, k, Z):
    Lambda, chosen = unknown_Lambda(S, k - 2), any_Lambda(S, k - 2, Z)
    solution = construction.at(S=S, k=k, Z=Z)
    return d.qed(by=[solution, next_is_bounded(d, S, k - 1, Lambda).at(Lambda=chosen), *dividing_by_c(d, S, -k)])
