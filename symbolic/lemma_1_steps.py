"""The steps of Appendix C that hold, or hold once repaired."""

from collections.abc import Callable
from functools import reduce
from operator import matmul

from hypothesis import strategies as st
from lticheck.properties.lemma_1_proof import (
    binomial_sum_for_large_k,
    clearing_the_diagonal_at_most_doubles,
    diagonal_part,
    weighted_binomial_sum,
)
from lticheck.symbolic.lemmas import i, j, t, x

from lticheck import E, binomial, derivation, exp, norm
from lticheck.proofs import every, implies, indicator, integer_variables, library, total
from lticheck.proofs.textbook.elementary import exp_tangent
from lticheck.proofs.textbook.entries import schur_test
from lticheck.proofs.textbook.series import binomial_edges, binomial_ratios, pascal
from lticheck.strategies import matrices

k, m = integer_variables("k m")


@clearing_the_diagonal_at_most_doubles.proof
def _by_the_entries(d, D):
    Lambda = d.let("Lambda", diagonal_part(D))
    with d.suppose(i >= 1, i <= D.rows, j >= 1, j <= D.rows):
        entries = d.have(abs(D.entry(i, j)) <= norm(D), by=library.entry_below_norm(D, i, j))
    diagonal = d.use(schur_test(Lambda, norm(D)), by=d.for_all(entries.at(j=i), i))
    doubled = d.have(norm(D - Lambda) <= 2 * norm(D), by=diagonal)
    with d.suppose(D.rows == 1):
        scalar = d.use(schur_test(D - Lambda, norm(D)), by=d.have(norm(D) >= 0))
    with d.suppose(D.rows == 2):
        triangular = d.have(d.assumptions[-1])(2, 1)
        single = d.use(schur_test(D - Lambda, norm(D)), by=[entries.at(i=1, j=2), triangular])
    return d.qed(by=[doubled, scalar, single])


@binomial_sum_for_large_k.proof
def _by_a_generating_function(d, n):
    T = d.let("T", lambda k, m: total(lambda t: binomial(k, t), 0, m))
    with d.lemma(m >= 0, k >= 0):
        edges = [binomial_edges(k, 0), binomial_edges(k + 1, 0)]
        rule = d.induction(T(k + 1, m) == T(k, m) + T(k, m - 1), on=m, base=edges, step=pascal(k, m + 1))
    with d.lemma(m >= 0):
        top = d.induction(T(0, m) == 1, on=m, step=binomial_edges(0, m + 1))
    with d.lemma(x > 0, x <= 1, m >= 0, k >= 0):
        start = [top, library.power_at_most_one(x, m)]
        weighted = d.induction(
            x**m * T(k, m) <= (1 + x) ** k,
            on=k,
            generalizing=[m],
            base=start,
            step=lambda so_far: [rule, so_far(m), x * so_far(m - 1)],
        )
    with d.lemma(m >= 1, k >= m):
        share = m / k
        growth = d.use(library.power_monotone(1 + share, exp(share), k), by=exp_tangent(share))
        general = d.have(T(k, m) <= (E * k / m) ** m, by=[(k / m) ** m * weighted.at(x=share), (k / m) ** m * growth])
    return d.qed(by=general.at(m=n - 1))


def binomials_are_not_negative(d):
    with d.lemma(k >= 0):
        return d.induction(
            binomial(k, t) >= 0,
            on=k,
            generalizing=[t],
            base=binomial_edges(0, t),
            step=lambda so_far: [pascal(k, t), so_far(t), so_far(t - 1)],
        )


@weighted_binomial_sum.proof
def _term_by_term(d, n):
    natural = binomials_are_not_negative(d)
    first = [binomial_edges(k, 0), binomial_ratios(k, 0), binomial_ratios(k, 1)]
    values = d.have(binomial(k, 0) == 1 and binomial(k, 1) == k and 2 * binomial(k, 2) == k * (k - 1), by=first)
    large = d.have(E >= 2.7)
    with d.suppose(t >= 2):
        ratio = d.have(
            2 * binomial(k, t + 1) <= k * binomial(k, t), by=[binomial_ratios(k, t), natural, natural.at(t=t + 1)]
        )
        term = d.induction(
            binomial(k, t) * 2**t <= 2 * k**t,
            on=t,
            start=2,
            base=values,
            step=lambda so_far: [2**t * ratio, k * so_far],
        )
        larger = k**t * (E * k - 1) * library.power_at_least_one(E, t - 2)
        room = d.have(2 * k ** (t + 1) + (E * k) ** t <= (E * k) ** (t + 1), by=[large, larger])
        bound = total(lambda i: binomial(k, i) * 2**i, 0, t) <= (E * k) ** t
        summed = d.induction(bound, on=t, start=2, base=[values, k**2 * large], step=[term.at(t=t + 1), room])
    with d.suppose(n >= 3):
        many = d.have(d.target, by=[summed.at(t=n - 1)])
    with d.suppose(n == 2):
        two = d.have(d.target, by=[values, large])
    with d.suppose(n == 1):
        one = d.have(d.target, by=values)
    return d.qed(by=[one, two, many])


@derivation(
    "lemma-1:nilpotent",
    where="Appendix C, the second display",
    latex=r"\Lambda^{t_0} (D-\Lambda) \Lambda^{t_1} \cdots (D-\Lambda) \Lambda^{t_n} = 0",
    expect="proved",
    note="P(k, i, j) is an entry of the product with k factors D − Λ, and w(k, j) one of the last diagonal factor.",
)
def long_products_vanish(d, n: int, D: Callable, w: Callable, P: Callable):
    """For a triangular D with diagonal part Λ, a product with n factors D − Λ is zero, whatever powers of Λ, or other
    diagonal matrices, lie between them.
    """

    def everywhere(statement):
        return every(lambda i: every(lambda j: statement(i, j), 1, n), 1, n)

    def next_entry(k, i, j, terms):
        return total(lambda l: P(k, i, l) * (D(l, j) - indicator(l == j) * D(j, j)), 1, terms)

    triangular = everywhere(lambda i, j: implies(j < i, D(i, j) == 0))
    start = everywhere(lambda i, j: P(0, i, j) == indicator(i == j) * w(0, j))
    onward = every(lambda k: everywhere(lambda i, j: P(k + 1, i, j) == next_entry(k, i, j, n) * w(k + 1, j)), 0)
    d.given(n >= 1, triangular, start, onward)
    d.goal(everywhere(lambda i, j: P(n, i, j) == 0))

    def step(so_far):
        with d.suppose(t <= n):
            terms = d.induction(
                next_entry(k, i, j, t) == 0, on=t, step=[so_far(i, t + 1), d.have(triangular)(t + 1, j)]
            )
        return [terms.at(t=n), d.have(onward)(k, i, j)]

    with d.suppose(k >= 0, i >= 1, i <= n, j >= 1, j <= n, j < i + k):
        banded = d.induction(P(k, i, j) == 0, on=k, generalizing=[i, j], base=d.have(start)(i, j), step=step)
    return d.qed(by=d.for_all(banded.at(k=n), i, j))


@long_products_vanish.instances(
    examples=150, D=matrices(triangular=True), t=lambda D: st.lists(st.integers(0, 3), min_size=len(D), max_size=len(D))
)
def _with_powers_between(D, t):
    Lambda = diagonal_part(D)
    return reduce(matmul, ((D - Lambda) @ Lambda**power for power in t)) == 0 * D
