"""Lemma E.1: how little of the noise reaches the second state of system (9)."""

import math
from fractions import Fraction

from hypothesis import strategies as st
from lticheck.properties import families
from lticheck.symbolic.chains import both_ends, chain, i, j, powers_keep_order, weak_chain_variance
from lticheck.symbolic.facts import (
    binomial_edges,
    binomial_ratios,
    euler_transformation,
    hypergeometric_polynomial,
    hypergeometric_series,
    pascal,
)
from lticheck.symbolic.quantities import gramian, hypergeometric, response
from lticheck.symbolic.system_facts import gramian_start, gramian_sum, matrix_power

import lticheck as lt
from lticheck.proofs import binomial, derivation, tends, total
from lticheck.strategies import reals


@derivation(
    "lemma-E.1",
    where="Lemma E.1",
    latex=r"\Gamma_{k,22} \le \frac{(2\rho)^{2n-2}}{1 - 4\rho^2}",
    expect="proved",
    uses=["lemma-E.1:vanishing"],
    note="The printed proof drops the term s = n - 2, but the bound has a factor of 4 to spare. This proof follows "
    "the variances along the chain instead.",
)
def gramian_entry_decays(d, n: int, k: int, rho):
    """For 0 < ρ < 1/2, the variance of the second state of system (9) is exponentially small in n."""
    entry = gramian(chain(d, rho), both_ends(d, rho), k)[2, 2]
    d.given(n >= 2, k >= 0, rho > 0, rho < Fraction(1, 2))
    printed = (2 * rho) ** (2 * n - 2) / (1 - 4 * rho**2)
    d.goal(entry <= printed / 4, entry <= printed)

    cruder = d.use(powers_keep_order(d).at(x=rho / (1 - rho), y=2 * rho, k=2 * n - 4))
    return d.qed(by=[weak_chain_variance(d), rho**2 / (1 - rho**2) * cruder])


@derivation(
    "lemma-E.1:exact",
    where="Lemma E.1, made exact",
    latex=r"\Gamma_{k,22} = \sum_{s<k} \binom{s}{n-2}^2 \rho^{2s+2} \longrightarrow "
    r"\frac{\rho^{2n-2}}{(1-\rho^2)^{2n-3}} \sum_{j=0}^{n-2} \binom{n-2}{j}^2 \rho^{2j}, \qquad "
    r"\Gamma_{k,22} \le \left(\frac{\rho}{1-\rho}\right)^{2n-4} \frac{\rho^2}{1-\rho^2}",
    expect="proved",
    note="At ρ = 1/4 the entry falls like 1/9 per state, where Lemma E.1 gives 1/4.",
)
def gramian_entry(d, n: int, k: int, rho):
    """For 0 < ρ < 1, the variance of the second state of system (9) has a closed form, a limit and a sharper bound."""
    A, H, m = chain(d, rho), both_ends(d, rho), n - 2
    added = d.let("f", lambda s: binomial(s, m) ** 2 * rho ** (2 * s + 2))
    coefficient = d.let("g", lambda j: binomial(m, j) ** 2 * rho ** (2 * j))
    limit = rho ** (2 * n - 2) * total(coefficient, 0, m) / (1 - rho**2) ** (2 * n - 3)
    entry = gramian(A, H, k)[2, 2]
    closed_form = entry == total(added, 0, k - 1)
    d.given(n >= 2, k >= 0, rho > 0, rho < 1)
    d.goal(
        closed_form,
        tends(lambda k: total(added, 0, k - 1), limit),
        entry <= (rho / (1 - rho)) ** (2 * n - 4) * rho**2 / (1 - rho**2),
    )

    def one_more_power(so_far):
        with d.suppose(i < n):
            inner = d.have(powers(k + 1), by=[*definition(k), so_far(i), so_far(i + 1), pascal(k, n - i)])
        with d.suppose(i == n):
            last = d.have(powers(k + 1), by=[*definition(k), so_far(i), binomial_edges(k, 0), binomial_edges(k + 1, 0)])
        return [inner, last]

    def powers(s):
        return (response(A, H, s)[i, 1] == 0) & (response(A, H, s)[i, 2] == binomial(s, n - i) * rho ** (s + 1))

    def definition(s):
        return [matrix_power(A, H, s, i, column) for column in (1, 2)]

    with d.suppose(i >= 2, i <= n):
        impulse = d.induction(
            powers(k), on=k, generalizing=[i], base=[*definition(0), binomial_edges(0, n - i)], step=one_more_power
        )
    sums = d.induction(
        closed_form, on=k, base=gramian_start(A, H, 2, 2), step=[gramian_sum(A, H, k, 2, 2), impulse.at(i=2)]
    )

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


@gramian_entry_decays.instances(
    examples=250,
    sharp=Fraction(1, 4),
    n=st.integers(2, 8),
    k=st.integers(1, 60),
    rho=reals(Fraction(1, 1000), Fraction(499, 1000)),
)
def _against_the_gramian(n, k, rho):
    S = families.weak_chain(n, rho)
    return lt.gramian(S.A, S.H, k)[1, 1] <= (2 * rho) ** (2 * n - 2) / (1 - 4 * rho**2)


@gramian_entry.instances(
    examples=80, n=st.integers(2, 6), k=st.integers(1, 20), rho=reals(Fraction(1, 100), Fraction(9, 10))
)
def _against_both_gramians(n, k, rho):
    S, m = families.weak_chain(n, rho), n - 2
    entry, limit = lt.gramian(S.A, S.H, k)[1, 1], lt.gramian(S.A, S.H, math.inf)[1, 1]
    polynomial = sum(math.comb(m, j) ** 2 * rho ** (2 * j) for j in range(m + 1))
    return (
        (entry == sum(math.comb(s, m) ** 2 * rho ** (2 * s + 2) for s in range(k)))
        & (limit == rho ** (2 * n - 2) * polynomial / (1 - rho**2) ** (2 * n - 3))
        & (entry <= (rho / (1 - rho)) ** (2 * n - 4) * rho**2 / (1 - rho**2))
    )
