"""Lemma E.1: how little of the noise reaches the second state of system (9)."""

from lticheck.properties import lemma_e1
from lticheck.properties.families import weak_chain
from lticheck.properties.lemma_e1_proof import corrected_sum, noise_arrives
from lticheck.symbolic.chains import both_ends, chain, i, j, k, n, rho, weak_chain_variance
from lticheck.symbolic.consequences import first_response, for_pair, gramian_start, next_response, sum_of_responses
from lticheck.symbolic.lemmas import length_of

from lticheck import binomial, gramian
from lticheck.proofs import indicator, library, total, unit
from lticheck.proofs.textbook.series import (
    binomial_edges,
    binomial_ratios,
    euler_transformation,
    hypergeometric,
    hypergeometric_polynomial,
    hypergeometric_series,
    pascal,
)


def along_the_chain(d, n, rho):
    cruder = d.use(library.power_monotone(rho / (1 - rho), 2 * rho, 2 * n - 4))
    return d.qed(by=[weak_chain_variance(d), rho**2 / (1 - rho**2) * cruder])


lemma_e1.gramian_entry_decays.proof(along_the_chain)
corrected_sum.proof(along_the_chain)


def impulse_response(d, A, H):
    """From state 2 on, the rows of AᵏH hold binomial coefficients."""

    def one_more_power(so_far):
        onward = [*row(next_response, k=k), so_far(i)]
        with d.suppose(i < n):
            inner = d.have(powers(k + 1), by=[*onward, so_far(i + 1), pascal(k, n - i)])
        with d.suppose(i == n):
            last = d.have(powers(k + 1), by=[*onward, binomial_edges(k, 0), binomial_edges(k + 1, 0)])
        return [inner, last]

    def powers(s):
        return ((A**s @ H)[i, 1] == 0) & ((A**s @ H)[i, 2] == binomial(s, n - i) * rho ** (s + 1))

    def row(equation, **horizon):
        return [for_pair(equation, A, H, **horizon)(i, column) for column in (1, 2)]

    with d.suppose(i >= 2, i <= n):
        start = [*row(first_response), binomial_edges(0, n - i)]
        return d.induction(powers(k), on=k, generalizing=[i], base=start, step=one_more_power)


@noise_arrives.proof
def _by_the_binomial_coefficients(d, s):
    A, H = chain(d, rho), both_ends(d, rho)
    with d.lemma(n >= 2, rho > 0):
        impulse = impulse_response(d, A, H)
    S = weak_chain(n, rho)
    row = (S.A**s @ S.H)[1, :]
    weight = rho ** (n - 1) * indicator(s == n - 2)
    with d.suppose(i == 1, j >= 1, j <= 2):
        reasons = [impulse.at(i=2, k=s), binomial_edges(s, n - 2)]
        entries = d.have(row.entry(i, j) == weight * indicator(j == 2), by=reasons)
    return d.qed(by=length_of(d, row, weight, unit(1, 1), unit(2, 2), by=d.for_all(entries, i, j)))


@lemma_e1.gramian_entry.proof
def _by_the_impulse_response(d, n, k, rho):
    A, H, m = chain(d, rho), both_ends(d, rho), n - 2
    added, coefficient = d.let("f", lemma_e1.added(n, rho)), d.let("g", lemma_e1.coefficient(n, rho))
    limit, closed_form = lemma_e1.steady_variance(n, rho), gramian(A, H, k)[2, 2] == total(added, 0, k - 1)
    one_more_term = [for_pair(sum_of_responses, A, H, k=k)(2, 2), impulse_response(d, A, H).at(i=2)]
    sums = d.induction(closed_form, on=k, base=gramian_start(A, H, 2, 2), step=one_more_term)

    with d.suppose(j >= 0):
        ratios = d.use(binomial_ratios(m, j))
        edges, downward = d.use(binomial_edges(j, m)), d.use(binomial_ratios(j, m))
    finite = d.use(
        hypergeometric_polynomial(coefficient, m, -m, 1, rho**2), by=[binomial_edges(m, 0), d.for_all(ratios, j)]
    )
    euler = d.use(euler_transformation(m + 1, m + 1, 1, rho**2))
    value = d.have(
        limit == added(m) * hypergeometric(m + 1, m + 1, 1, rho**2), by=[finite, euler, binomial_edges(m, m)]
    )
    series = hypergeometric_series(added, m, m + 1, m + 1, 1, rho**2, limit)
    converges = d.use(series, by=[value, d.for_all(edges, j), d.for_all(downward, j)])
    return d.qed(by=[sums, converges, weak_chain_variance(d)])
