"""Single entries, unit vectors, and the norms that add up entries."""

from lticheck.proofs import kernel
from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import by_factors
from lticheck.proofs.library.numbers import sum_of_moduli
from lticheck.proofs.library.order import congruence_of_order
from lticheck.proofs.library.traces import trace_by_norm
from lticheck.proofs.textbook.elementary import greatest_value
from lticheck.proofs.textbook.entries import schur_test
from lticheck.quantities import eig_max, eig_min, eye, maximum, norm, shift_matrix, trace, unit_vector
from lticheck.terms.language import integer_variables, total
from lticheck.terms.syntax import node


@lemma(
    "n: integer, i: integer",
    "1 <= i <= n => unit_vector(n, i)' @ unit_vector(n, i) == eye(1)",
    sees="unit_vector(n, i)",
)
def unit_vector_is_unit(d):
    """A unit vector has the length 1."""
    return kernel.deduce(d.assumptions, d.target, [])


@lemma(
    "X: m x n, i: integer, j: integer",
    "1 <= i <= m and 1 <= j <= n => X[i, j] == trace(unit_vector(m, i)' @ X @ unit_vector(n, j))",
    unasked=False,
)
def entry_as_product(d):
    """An entry is a product with two unit vectors."""
    return kernel.deduce(d.assumptions, d.target, [])


@lemma("X: m x n, i: integer, j: integer", "1 <= i <= m and 1 <= j <= n => -norm(X) <= X[i, j] <= norm(X)")
def entry_below_norm(d, X, i, j, m, n):
    """No entry is larger than the norm."""
    u, v = unit_vector(m, i), unit_vector(n, j)
    Y, units = u.T @ X @ v, [d.use(unit_vector_is_unit(*place)) for place in ((m, i), (n, j))]
    small = d.have(norm(Y) <= norm(X), by=[*by_factors(u.T, X, v), *(d.have(norm(w) <= 1, by=units) for w in (u, v))])
    within = d.have((-norm(X) <= trace(Y)) & (trace(Y) <= norm(X)), by=[small, d.use(trace_by_norm(Y, eye(Y.rows)))])
    return d.qed(by=[within, d.use(entry_as_product(X, i, j))])


@lemma("X: n x n, i: integer", "1 <= i <= n => eig_min(X) <= X[i, i] <= eig_max(X)")
def diagonal_between_eigenvalues(d, X, i, n):
    """The diagonal lies between the extreme eigenvalues."""
    u, unit = unit_vector(n, i), d.use(unit_vector_is_unit(n, i))
    orders = [d.use(congruence_of_order(*pair, u)) for pair in ((eig_min(X) * eye(n), X), (X, eig_max(X) * eye(n)))]
    within = d.have((eig_min(X) <= trace(u.T @ X @ u)) & (trace(u.T @ X @ u) <= eig_max(X)), by=[unit, *orders])
    return d.qed(by=[within, d.use(entry_as_product(X, i, i))])


@lemma("n: integer", "n >= 1 => norm(shift_matrix(n)) <= 1")
def shift_is_a_contraction(d, n):
    """The shift lengthens no vector."""
    return d.qed(by=d.use(schur_test(shift_matrix(n), 1)))


def _column_sum(X):
    return lambda j: total(lambda i: abs(X.entry(i, j)), 1, X.rows)


@lemma("X: m x n, j: integer", "1 <= j <= n => sum(i -> abs(X[i, j]), 1, m) <= column_norm(X)", unasked=False)
def column_below_column_norm(d, X, j, n):
    """The 1-norm is at least each column's sum."""
    return kernel.deduce(d.assumptions, d.target, [greatest_value(_column_sum(X), 1, n, j, 0)])


@lemma(
    "X: m x n",
    "norm(X) <= maximum(column_norm(X), column_norm(X'))",
    sees="column_norm(X), norm(X); column_norm(X'), norm(X)",
)
def norm_by_row_and_column_sums(d, X, m, n):
    """The norm is at most the larger of the 1-norm and the ∞-norm."""
    k, sizes = integer_variables("k"), [node("column_norm", Y) for Y in (X, X.T)]
    bound, sums = maximum(*sizes), []
    for Y, size in (X, n), (X.T, m):
        with d.suppose(1 <= k, k <= size):
            column = d.use(column_below_column_norm(Y, k))
            sums.append(
                d.for_all(kernel.deduce([1 <= k, k <= size, *d.assumptions], _column_sum(Y)(k) <= bound, [column]), k)
            )
    return kernel.deduce(d.assumptions, d.target, [schur_test(X, bound), *sums])


@lemma("X: m x n", "column_norm(X) >= 0", sees="column_norm(X)")
def column_norm_sign(d, X, m):
    """The 1-norm is not negative."""
    reasons = [d.use(column_below_column_norm(X, 1)), d.use(sum_of_moduli(lambda i: X.entry(i, 1), m))]
    return kernel.deduce(d.assumptions, d.target, reasons)
