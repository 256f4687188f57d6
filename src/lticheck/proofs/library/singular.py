"""Singular values, by index. They count from 0 and from the largest on."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import by_factors, covariance
from lticheck.proofs.library.eigenvalues import (
    eigenvalue_at_most,
    eigenvalue_monotone,
    first_eigenvalue,
    last_eigenvalue,
)
from lticheck.proofs.library.numbers import below_by_squares, equal_by_squares
from lticheck.proofs.library.order import (
    congruence_of_order,
    eig_min_of_gram,
    gram_is_semidefinite,
    norm_of_gram,
    norm_of_semidefinite,
    sigma_min_of_transpose,
)
from lticheck.proofs.library.pseudo_inverses import norm_of_left_inverse
from lticheck.proofs.library.ranks import (
    column_rank_by_sigma_min,
    independent_columns,
    rank_of_a_projector,
    rank_of_multiple,
    rank_of_product,
    rank_of_sum,
    rank_of_transpose,
)
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.textbook.linear_algebra import eigenprojector, singular_values_squared, spectral_theorem
from lticheck.quantities import eye, norm, pinv, psd_leq, rank, sigma_min
from lticheck.quantities.spectra import eigenvalue, singular_value


@lemma("X: m x n, Y: m x n, k: integer", "rank(Y) <= k and k < m and k < n => singular_value(X, k) <= norm(X - Y)")
def eckart_young(d, X, Y, k, n):
    """No matrix of rank k is nearer than singular value k (Eckart, Young and Mirsky)."""
    index, D = d.have(k >= 0), (2 * X - Y).T @ Y
    bound = d.use(eigenvalue_at_most(X.T @ X, n - 1 - k, norm(X - Y) ** 2, D), by=rank_of_product((2 * X - Y).T, Y))
    squared = d.use(singular_values_squared(X, k), by=index)
    return d.qed(by=d.use(below_by_squares(singular_value(X, k), norm(X - Y)), by=[bound, squared]))


def truncated(X, k):
    """The nearest matrix of rank k."""
    return X - X @ eigenprojector(X.T @ X, X.columns - k)


_TAIL = "X @ eigenprojector(X' @ X, n - k)"


@lemma(
    "X: m x n, k: integer",
    f"0 <= k < m and k < n => rank(X - {_TAIL}) <= k and norm({_TAIL}) <= singular_value(X, k)",
    unasked=False,
)
def best_approximation(d, X, k, n):
    """That distance is attained."""
    P, spectral, value = eigenprojector(X.T @ X, n - k), d.use(spectral_theorem(X.T @ X, n - k)), singular_value(X, k)
    low = d.have(
        rank(X - X @ P) <= k,
        by=[rank_of_product(X, eye(n) - P), d.use(rank_of_a_projector(eye(n) - P), by=spectral), spectral],
    )
    squared = d.use(singular_values_squared(X, k))
    inside = d.have(psd_leq((X @ P).T @ (X @ P), value**2 * P), by=[spectral, squared])
    whole = value**2 * d.have(psd_leq(P, eye(n)), by=spectral)
    bound = d.use(laws.least_bound(X @ P, 1, value**2), by=[inside, d.use(whole)])
    return d.qed(by=[low, d.use(below_by_squares(norm(X @ P), value), by=bound)])


@lemma(
    "X: m x n, Y: m x n, k: integer",
    """0 <= k < m and k < n
    => singular_value(X, k) <= singular_value(Y, k) + norm(X - Y) and singular_value(Y, k)
    <= singular_value(X, k) + norm(X - Y)""",
)
def singular_value_weyl(d, X, Y, k):
    """Each singular value moves by no more than the matrix does (Weyl)."""
    sides = []
    for U, V in (X, Y), (Y, X):
        best = d.use(best_approximation(V, k))
        reasons = [d.use(eckart_young(U, truncated(V, k), k), by=best), best, laws.triangle(U - V, V - truncated(V, k))]
        sides.append(d.have(singular_value(U, k) <= singular_value(V, k) + norm(U - V), by=reasons))
    return d.qed(by=[*sides, laws.homogeneous(-1, X - Y)])


@lemma(
    "X: m x n, Y: m x n, i: integer, j: integer, k: integer",
    """0 <= i and 0 <= j and i + j <= k < m and k < n
    => singular_value(X + Y, k) <= singular_value(X, i) + singular_value(Y, j)""",
)
def singular_value_of_sum(d, X, Y, i, j, k):
    """Weyl's inequality for the singular values of a sum."""
    U, V, best = truncated(X, i), truncated(Y, j), [d.use(best_approximation(X, i)), d.use(best_approximation(Y, j))]
    return d.qed(
        by=[d.use(eckart_young(X + Y, U + V, k), by=[*best, rank_of_sum(U, V)]), *best, laws.triangle(X - U, Y - V)]
    )


@lemma(
    "X: m x n, Y: m x n, i: integer, j: integer",
    "0 <= j and j + rank(X - Y) <= i < m and i < n => singular_value(X, i) <= singular_value(Y, j)",
)
def singular_value_interlacing(d, X, Y, i, j):
    """A change of rank r moves each singular value by at most r places."""
    V, best = truncated(Y, j), d.use(best_approximation(Y, j))
    return d.qed(by=[d.use(eckart_young(X, V + (X - Y), i), by=[best, rank_of_sum(V, X - Y)]), best])


@lemma("X: m x n, i: integer, j: integer", "0 <= j <= i < m and i < n => singular_value(X, i) <= singular_value(X, j)")
def singular_values_descend(d, X, i, j):
    """The singular values are in descending order."""
    best = d.use(best_approximation(X, j))
    return d.qed(by=[d.use(eckart_young(X, truncated(X, j), i), by=best), best])


@lemma("X: m x n, k: integer", "0 <= k < m and k < n => singular_value(X', k) == singular_value(X, k)")
def singular_value_of_transpose(d, X, k):
    """A matrix and its transpose have the same singular values."""
    sides = []
    for U in X, X.T:
        V, best = truncated(U, k), d.use(best_approximation(U, k))
        nearest = d.use(eckart_young(U.T, V.T, k), by=[best, rank_of_transpose(V)])
        sides.append(
            d.have(singular_value(U.T, k) <= singular_value(U, k), by=[nearest, best, laws.homogeneous(1, U - V)])
        )
    return d.qed(by=sides)


@lemma(
    "X: m x n, Y: n x p, k: integer",
    "0 <= k < m and k < n and k < p => singular_value(X @ Y, k) <= norm(X) * singular_value(Y, k)",
)
def singular_value_of_left_multiple(d, X, Y, k):
    """A left factor raises each singular value at most by its norm."""
    V, best = truncated(Y, k), d.use(best_approximation(Y, k))
    return d.qed(
        by=[d.use(eckart_young(X @ Y, X @ V, k), by=[best, rank_of_product(X, V)]), best, *by_factors(X, Y - V)]
    )


@lemma(
    "X: m x n, Y: n x p, k: integer",
    "0 <= k < m and k < n and k < p => singular_value(X @ Y, k) <= singular_value(X, k) * norm(Y)",
)
def singular_value_of_right_multiple(d, X, Y, k):
    """So does a right factor."""
    U, best = truncated(X, k), d.use(best_approximation(X, k))
    return d.qed(
        by=[d.use(eckart_young(X @ Y, U @ Y, k), by=[best, rank_of_product(U, Y)]), best, *by_factors(X - U, Y)]
    )


@lemma(
    "X: m x n, Y: n x p, k: integer",
    "0 <= k < n and n <= m and k < p => sigma_min(X) * singular_value(Y, k) <= singular_value(X @ Y, k)",
)
def singular_value_of_product_below(d, X, Y, k):
    """A tall factor shrinks each singular value by at most its own least one."""
    low, value, product = sigma_min(X), singular_value(Y, k), singular_value(X @ Y, k)
    with d.suppose(low > 0):
        full = d.use(column_rank_by_sigma_min(X))
        back = d.have(
            value <= norm(pinv(X)) * product,
            by=[d.use(singular_value_of_left_multiple(pinv(X), X @ Y, k)), d.use(independent_columns(X), by=full)],
        )
        usual = d.qed(by=[low * back, d.use(norm_of_left_inverse(X), by=full)])
    with d.suppose(low <= 0):
        trivial = d.qed(by=d.have(low == 0))
    return d.qed(by=[usual, trivial])


@lemma(
    "X: m x n, Y: n x p, k: integer",
    "0 <= k < n and n <= p and k < m => singular_value(X, k) * sigma_min(Y) <= singular_value(X @ Y, k)",
)
def singular_value_of_product_below_right(d, X, Y, k):
    """The same for a wide factor on the right."""
    turned = [d.use(singular_value_of_transpose(Z, k)) for Z in (X, X @ Y)]
    return d.qed(by=[d.use(singular_value_of_product_below(Y.T, X.T, k)), *turned, sigma_min_of_transpose(Y)])


@lemma("X: m x n, k: integer", "k == 0 => singular_value(X, k) == norm(X)")
def first_singular_value(d, X, k, n):
    """The first singular value is the norm."""
    known = [d.use(singular_values_squared(X, k)), d.use(last_eigenvalue(X.T @ X, n - 1 - k))]
    known += [d.use(norm_of_semidefinite(X.T @ X)), norm_of_gram(X)]
    return d.qed(by=d.use(equal_by_squares(singular_value(X, k), norm(X)), by=known))


@lemma("X: m x n, k: integer", "k == n - 1 and n <= m => singular_value(X, k) == sigma_min(X)")
def last_singular_value(d, X, k, n):
    """The last is the least."""
    known = [
        d.use(singular_values_squared(X, k)),
        d.use(first_eigenvalue(X.T @ X, n - 1 - k)),
        d.use(eig_min_of_gram(X)),
    ]
    return d.qed(by=d.use(equal_by_squares(singular_value(X, k), sigma_min(X)), by=known))


@lemma("X: m x n, k: integer", "k == m - 1 and m <= n => singular_value(X, k) == sigma_min(X)")
def last_singular_value_of_wide(d, X, k):
    """So it is for a wide matrix."""
    return d.qed(
        by=[d.use(last_singular_value(X.T, k)), d.use(singular_value_of_transpose(X, k)), sigma_min_of_transpose(X)]
    )


@lemma("X: m x n, k: integer", "rank(X) <= k and k < m and k < n => singular_value(X, k) == 0")
def singular_value_beyond_rank(d, X, k):
    """Beyond the rank, the singular values are 0."""
    return d.qed(by=[d.use(eckart_young(X, X, k)), d.have(k >= 0)])


@lemma(
    "X: m x n, Y: p x n, k: integer",
    "0 <= k < n and k < m and k < p and psd_leq(X' @ X, Y' @ Y) => singular_value(X, k) <= singular_value(Y, k)",
)
def singular_value_by_grams(d, X, Y, k, n):
    """The matrix with the smaller Gram matrix has the smaller singular values."""
    known = [d.use(singular_values_squared(Z, k)) for Z in (X, Y)] + [
        d.use(eigenvalue_monotone(X.T @ X, Y.T @ Y, n - 1 - k))
    ]
    return d.qed(by=d.use(below_by_squares(singular_value(X, k), singular_value(Y, k)), by=known))


@lemma(
    "X: m x n, Y: m x n, k: integer",
    "rank(X) <= k and k < m and k < n => singular_value(X + Y, k) <= norm(Y)",
    sees="singular_value(X + Y, k), norm(Y)",
)
def singular_value_near_low_rank(d, X, Y, k):
    """Beyond its rank, a perturbed matrix has no singular value above the perturbation."""
    return d.qed(by=d.use(eckart_young(X + Y, X, k)))


@lemma("c, X: m x n, k: integer", "0 <= k < m and k < n => singular_value(c * X, k) <= abs(c) * singular_value(X, k)")
def singular_value_of_multiple(d, c, X, k):
    """The singular values of a multiple."""
    V, best = truncated(X, k), d.use(best_approximation(X, k))
    nearest = d.use(eckart_young(c * X, c * V, k), by=[best, rank_of_multiple(c, V)])
    return d.qed(
        by=[nearest, laws.homogeneous(c, X - V), abs(c) * d.have(norm(X - V) <= singular_value(X, k), by=best)]
    )


@lemma(
    "X: m x n, k: integer",
    "0 <= k < m and k < n => (k + 1) * singular_value(X, k) ** 2 <= frobenius_norm(X) ** 2",
    sees="singular_value(X, k), frobenius_norm(X)",
)
def singular_value_by_frobenius(d, X, k, n):
    """The first k + 1 singular values fit into the Frobenius norm."""
    G, j = X.T @ X, n - 1 - k
    P, spectral = eigenprojector(G, j), d.use(spectral_theorem(G, j))
    top = d.use(congruence_of_order(eigenvalue(G, j) * (eye(n) - P), G @ (eye(n) - P), eye(n)), by=spectral)
    return d.qed(by=[top, spectral, gram_is_semidefinite(X @ P), d.use(singular_values_squared(X, k))])


@lemma(
    "X: n x n, i: integer, j: integer",
    f"{covariance('X')} and 0 <= i < n and i + j == n - 1 => singular_value(X, i) <= eigenvalue(X, j)",
)
def singular_value_of_semidefinite(d, X, i, j, n):
    """The singular values of a semidefinite matrix are at most its eigenvalues, taken from the top."""
    P, spectral, value = eigenprojector(X, j + 1), d.use(spectral_theorem(X, j + 1)), eigenvalue(X, j)
    low = d.have(
        rank(X - X @ P) <= i,
        by=[rank_of_product(X, eye(n) - P), d.use(rank_of_a_projector(eye(n) - P), by=spectral), spectral],
    )
    sign, part = (
        d.have(value >= 0, by=[d.have(j < n), d.have(j >= 0), d.use(laws.greatest_eigenvalue_bound(X, 0))]),
        d.use(congruence_of_order(0 * X, X, P)),
    )
    whole = d.use(value * d.have(psd_leq(P, eye(n)), by=spectral), by=sign)
    return d.qed(
        by=[
            d.use(eckart_young(X, X - X @ P, i), by=low),
            d.use(laws.symmetric_bound(X @ P, value), by=[spectral, whole, part, sign]),
        ]
    )


@lemma("X: m x m, Y: m x n", "sigma_min(X @ Y) <= norm(X) * sigma_min(Y)")
def sigma_min_of_left_multiple(d, X, Y, m, n):
    """A square factor raises the least singular value by at most its norm."""
    cases = []
    for shape, last, k in ((n <= m, last_singular_value, n - 1), (m < n, last_singular_value_of_wide, m - 1)):
        with d.suppose(shape):
            known = [d.use(last(X @ Y, k)), d.use(last(Y, k)), d.use(singular_value_of_left_multiple(X, Y, k))]
            cases.append(d.qed(by=known))
    return d.qed(by=cases)


@lemma("X: m x n, Y: n x n", "sigma_min(X @ Y) <= sigma_min(X) * norm(Y)")
def sigma_min_of_right_multiple(d, X, Y):
    """The same, with the square factor on the right."""
    turned = [sigma_min_of_transpose(X @ Y), sigma_min_of_transpose(X), laws.homogeneous(1, Y)]
    return d.qed(by=[sigma_min_of_left_multiple(Y.T, X.T), *turned])
