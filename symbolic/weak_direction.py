"""System (3) is J_n(1/2) with its states rescaled, so the all-pass chain finds a quiet direction in it too."""

from lticheck.properties.experiments import HALF, system_3
from lticheck.properties.families import jordan
from lticheck.properties.jordan_block import weight
from lticheck.properties.section_6 import figure_1_has_a_weak_direction
from lticheck.symbolic.chains import i, k
from lticheck.symbolic.consequences import first_response, for_pair, next_response
from lticheck.symbolic.jordan_block import I, all_pass_chain, f, long_vector, x
from lticheck.symbolic.lemmas import q

from lticheck import gramian, sigma_min, trace
from lticheck.proofs import SymbolicMatrix, every, from_one, indicator, library, matrix_variable, total, unit
from lticheck.proofs.textbook.feedback import at_rest, energy, moves
from lticheck.terms.binding import bind


def variance_along(d, A, B, v):
    """v′Γ_k v adds up the squares of v′AˢB, and is at least σ_min(Γ_k) v′v."""
    X, b, u = matrix_variable("X", q, q), matrix_variable("b", q, 1), matrix_variable("u", q, 1)
    z = matrix_variable("z", 1, 1)
    with d.lemma(q >= 1, k >= 0):
        G, square = gramian(X, b, k), d.have(trace(z @ z.T) == z.entry(1, 1) ** 2)
        onward = d.have(
            trace(u.T @ gramian(X, b, k + 1) @ u)
            == trace(u.T @ G @ u) + trace((u.T @ (X**k @ b)) @ (u.T @ (X**k @ b)).T)
        )
        start = d.have(trace(u.T @ gramian(X, b, 0) @ u) == 0)
        least = d.use(library.semidefinite_above_least_singular_value(G))
        form = d.have(sigma_min(G) * trace(u.T @ u) <= trace(u.T @ G @ u), by=least)
    steps = start, onward, form
    return [square.at(z=v.T @ (A**k @ B)), *(step.at(X=A, b=B, u=v, q=A.rows) for step in steps)]


@figure_1_has_a_weak_direction.proof
def _by_an_all_pass_chain(d, n):
    A, B = d.let("A", from_one(system_3(n).A)), d.let("B", from_one(system_3(n).B))
    J, c = d.let("J", from_one(jordan(n, HALF))), d.let("c", lambda m, j: weight(HALF, m, j))
    v = d.let("v", SymbolicMatrix(n, 1, lambda i, j: c(n - 1, n - i) * 2 ** (n - i)))
    h = d.let("h", lambda k, i: (A**k @ B)[i, 1])
    square, start, onward, form = variance_along(d, A, B, v)
    first, later = for_pair(first_response, A, B)(i, 1), for_pair(next_response, A, B, k=k)(i, 1)

    def output(k, last):
        return total(lambda i: c(n - 1, n - i) * x(k, i), 1, last)

    with d.lemma(n >= 1):
        long = long_vector(d, n, v, 3 * HALF, HALF)
    with d.lemma(n >= 1, at_rest(x, n), moves(J, unit(n, n), x, f)):
        passed = all_pass_chain(d, n, HALF, J, c)
    response = every(lambda k: every(lambda i: x(k + 1, i) == 2 ** (n - i) * h(k, i), 1, n), 0)
    with d.lemma(n >= 1, at_rest(x, n), response):
        rest, scaled = d.have(at_rest(x, n)), d.have(response)
        with d.suppose(k >= 0, i >= 1, i <= n):
            with d.suppose(k >= 1):
                free = [scaled(k, i), scaled(k - 1, i), scaled(k - 1, i + 1), later.at(k=k - 1)]
                moved = d.have(x(k + 1, i) == total(lambda j: J[i, j] * x(k, j), 1, n), by=free)
            with d.suppose(k == 0):
                kicked = d.have(
                    x(k + 1, i) == total(lambda j: J[i, j] * x(k, j), 1, n) + indicator(i == n),
                    by=[scaled(k, i), first, rest(i), rest(i + 1)],
                )
            dynamics = d.have(
                x(k + 1, i) == total(lambda j: J[i, j] * x(k, j), 1, n) + unit(n, n)[i, 1] * indicator(k == 0),
                by=[moved, kicked],
            )
        with d.suppose(k >= 0):
            with d.suppose(I <= n):
                same = d.induction(
                    output(k + 1, I) == total(lambda i: v[i, 1] * h(k, i), 1, I), on=I, step=scaled(k, I + 1)
                )
            last = d.induction(h(k, n) == 2**-k, on=k, base=first.at(i=n), step=later.at(i=n))
            small = d.induction(
                energy(lambda k: x(k, n), k + 1) == 4 * (1 - 4**-k) / 3, on=k, base=rest(n), step=[scaled(k, n), last]
            )
            variance = d.induction(
                trace(v.T @ gramian(A, B, k) @ v) <= energy(lambda k: output(k, n), k + 1),
                on=k,
                base=[start, d.have(output(0, n) ** 2 >= 0)],
                step=[onward, square, same.at(I=n)],
            )
            impulse = passed.at(f=bind(k, indicator(k == 0)), T=k + 1)
            bounded = d.use(impulse, by=d.for_all(dynamics, k, i))
            quiet = d.have(trace(v.T @ gramian(A, B, k) @ v) <= 4 / 3, by=[variance, bounded, small])
    quiet = d.use(quiet.at(x=bind(k, bind(i, indicator(k >= 1) * 2 ** (n - i) * h(k - 1, i)))))
    least = sigma_min(gramian(A, B, k))
    product = d.have(least * 4 ** (n - 1) / n <= 4 / 3, by=[least * long, d.have(least >= 0), form, quiet])
    return d.qed(by=n * 4 ** (1 - n) * product)
