"""Pseudo-inverses and least squares."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import by_factors, covariance, semidefinite
from lticheck.proofs.library.inverses import norm_of_definite_inverse
from lticheck.proofs.library.numbers import below_by_squares, minimum_by_cases, squares_in_order, twice_the_product
from lticheck.proofs.library.order import (
    congruence_of_order,
    eig_min_of_gram,
    norm_by_grams,
    norm_of_product_below,
    sigma_min_of_transpose,
)
from lticheck.proofs.library.ranks import (
    column_rank_by_sigma_min,
    distance_of_projectors,
    independent_columns,
    independent_rows,
    norm_by_halves,
    projector_bounds,
    rank_of_transpose,
    row_rank_by_sigma_min,
)
from lticheck.proofs.library.traces import frobenius_of_left_multiple, frobenius_of_product_below
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.textbook.linear_algebra import rank_of_projector
from lticheck.quantities import eye, maximum, norm, pinv, psd_leq, sigma_min, sqrt, trace
from lticheck.quantities.spectra import frobenius_norm
from lticheck.terms.language import number


@lemma(
    "X: m x n, Y: n x m",
    "X @ Y @ X == X and Y @ X @ Y == Y and (X @ Y)' == X @ Y and (Y @ X)' == Y @ X => pinv(X) == Y",
)
def pseudo_inverse_unique(d):
    """Penrose's four equations have one solution."""
    return d.qed()


@lemma("X: m x n", "pinv(X') == pinv(X)'")
def pseudo_inverse_of_transpose(d, X):
    """The pseudo-inverse commutes with transposing."""
    return d.qed(by=d.use(pseudo_inverse_unique(X.T, pinv(X).T)))


@lemma("X: m x n", "pinv(X' @ X) == pinv(X) @ pinv(X)'")
def pseudo_inverse_of_gram(d, X):
    """The pseudo-inverse of a Gram matrix."""
    return d.qed(by=d.use(pseudo_inverse_unique(X.T @ X, pinv(X) @ pinv(X).T)))


@lemma("X: n x n", "X == X' => pinv(X) == pinv(X)' and pinv(X) @ X == X @ pinv(X)")
def pseudo_inverse_of_symmetric(d, X):
    """The pseudo-inverse of a symmetric matrix is symmetric, and commutes with it."""
    return d.qed(by=d.use(pseudo_inverse_unique(X, pinv(X).T)))


@lemma("X: n x n", f"{covariance('X')} => psd_leq(zeros(n, n), pinv(X))")
def pseudo_inverse_is_semidefinite(d, X):
    """The pseudo-inverse of a semidefinite matrix is semidefinite."""
    return d.qed(by=[d.use(congruence_of_order(0 * X, X, pinv(X))), d.use(pseudo_inverse_of_symmetric(X))])


@lemma("X: n x n", "det(X) != 0 => pinv(X) == inv(X)")
def pseudo_inverse_of_invertible(d):
    """The pseudo-inverse extends the inverse."""
    return d.qed()


@lemma("X: m x n", "det(X' @ X) != 0 => pinv(X) == inv(X' @ X) @ X'")
def pseudo_inverse_of_tall(d):
    """With independent columns, the pseudo-inverse solves the normal equations."""
    return d.qed()


@lemma("X: m x n", "det(X @ X') != 0 => pinv(X) == X' @ inv(X @ X')")
def pseudo_inverse_of_wide(d):
    """With independent rows, it gives the solution of least norm."""
    return d.qed()


@lemma("X: m x n", "rank(X) >= n => sigma_min(X) * norm(pinv(X)) == 1", sees="norm(pinv(X))")
def norm_of_left_inverse(d, X, m, n):
    """With full column rank, the norm of the pseudo-inverse is the reciprocal of the least singular value."""
    full, size = d.use(independent_columns(X)), norm(pinv(X))
    left, unit = d.have(pinv(X) @ X == eye(n), by=full), d.have(norm(eye(n)) == 1)
    below = [d.use(norm_of_product_below(X, pinv(X))), d.use(projector_bounds(X @ pinv(X)))]
    below = d.have(sigma_min(X) * size <= 1, by=below)
    nonzero = d.have(size > 0, by=[laws.submultiplicative(pinv(X), X), left, unit])
    floor = d.have(
        psd_leq(eye(n), size**2 * (X.T @ X)),
        by=[d.use(congruence_of_order(pinv(X).T @ pinv(X), size**2 * eye(m), X)), left],
    )
    floor = d.have(psd_leq(1 / size**2 * eye(n), X.T @ X), by=[1 / size**2 * floor, nonzero])
    above = size**2 * d.use(laws.greatest_singular_bound(X, 1 / size**2), by=floor)
    above = d.have(1 <= (sigma_min(X) * size) ** 2, by=[above, nonzero])
    return d.qed(by=[below, d.use(below_by_squares(1, sigma_min(X) * size), by=above)])


@lemma("X: m x n", "rank(X) >= m => sigma_min(X) * norm(pinv(X)) == 1", sees="norm(pinv(X))")
def norm_of_right_inverse(d, X):
    """So it is with full row rank."""
    turned = d.use(norm_of_left_inverse(X.T), by=rank_of_transpose(X))
    return d.qed(by=[turned, pseudo_inverse_of_transpose(X), sigma_min_of_transpose(X), laws.homogeneous(1, pinv(X))])


@lemma(
    "X: m x n, Y: m x p, T: n x p",
    """frobenius_norm(Y - X @ pinv(X) @ Y) <= frobenius_norm(Y - X @ T) and norm(Y - X @ pinv(X) @ Y)
    <= norm(Y - X @ T)""",
)
def least_squares(d, X, Y, T):
    """No coefficients leave a smaller residual than the pseudo-inverse's."""
    best, other, excess = Y - X @ pinv(X) @ Y, Y - X @ T, X @ (T - pinv(X) @ Y)
    order = d.have(psd_leq(best.T @ best, other.T @ other), by=d.have(semidefinite(excess.T @ excess)))
    energies = d.have(trace(best.T @ best) <= trace(other.T @ other), by=order)
    lengths = d.use(below_by_squares(frobenius_norm(best), frobenius_norm(other)), by=energies)
    return d.qed(by=[lengths, d.use(norm_by_grams(best, other), by=order)])


@lemma(
    "X: m x n, Y: m x n",
    """norm(pinv(X) - pinv(Y))
    <= (norm(pinv(X)) ** 2 + norm(pinv(X)) * norm(pinv(Y)) + norm(pinv(Y)) ** 2) * norm(X - Y)""",
)
def pseudo_inverse_difference(d, X, Y, m, n):
    """Wedin's three terms bound the difference of two pseudo-inverses, whatever the ranks."""
    U, V, E = pinv(X), pinv(Y), X - Y
    left, right = eye(m) - Y @ V, eye(n) - U @ X
    parts = -U @ E @ V, U @ U.T @ E.T @ left, right @ E.T @ V.T @ V
    small = [d.have(norm(P) <= 1, by=d.use(projector_bounds(P))) for P in (left, right)]
    split = d.have(U - V == parts[0] + parts[1] + parts[2])
    sizes = norm(U) * norm(V), norm(U) ** 2, norm(V) ** 2
    bounds = [
        d.have(norm(parts[0]) <= sizes[0] * norm(E), by=[*by_factors(U, E, V), laws.homogeneous(-1, U @ E @ V)]),
        d.have(norm(parts[1]) <= sizes[1] * norm(E), by=[*by_factors(U, U.T, E.T, left), small[0]]),
        d.have(norm(parts[2]) <= sizes[2] * norm(E), by=[*by_factors(right, E.T, V.T, V), small[1]]),
    ]
    return d.qed(by=[split, *bounds, laws.triangle(parts[0], parts[1]), laws.triangle(parts[0] + parts[1], parts[2])])


@lemma("X: m x n, Y: m x n", "norm(X @ pinv(X) - Y @ pinv(Y) @ X @ pinv(X)) <= norm(X - Y) * norm(pinv(X))")
def angle_of_ranges(d, X, Y, m):
    """The range of a matrix leaves that of a neighbour by at most their relative distance."""
    rest = eye(m) - Y @ pinv(Y)
    small = d.have(norm(rest) <= 1, by=d.use(projector_bounds(rest)))
    return d.qed(by=[small, *by_factors(rest, X - Y, pinv(X))])


@lemma(
    "X: m x n, Y: m x n",
    """rank(X) == rank(Y) => norm(X @ pinv(X) - Y @ pinv(Y)) <= norm(X - Y) * norm(pinv(X))
    and norm(X @ pinv(X) - Y @ pinv(Y)) <= norm(X - Y) * norm(pinv(Y))""",
    sees="norm(X @ pinv(X) - Y @ pinv(Y))",
)
def projector_perturbation(d, X, Y):
    """For equal ranks, so do the projectors on the ranges differ (Stewart)."""
    P, Q, ranks = X @ pinv(X), Y @ pinv(Y), [rank_of_projector(X), rank_of_projector(Y)]
    distances = [d.use(distance_of_projectors(*pair), by=ranks) for pair in ((P, Q), (Q, P))]
    return d.qed(
        by=[
            *distances,
            angle_of_ranges(X, Y),
            angle_of_ranges(Y, X),
            laws.homogeneous(-1, X - Y),
            laws.homogeneous(-1, P - Q),
        ]
    )


@lemma(
    "X: m x n, Y: m x n",
    "rank(X) >= n and rank(Y) >= n => norm(pinv(X) - pinv(Y)) <= sqrt(2) * norm(pinv(X)) * norm(pinv(Y)) * norm(X - Y)",
    sees="norm(pinv(X) - pinv(Y))",
)
def wedin(d, X, Y, m):
    """Wedin's bound for matrices of full column rank."""
    U, V, E, P, Q = pinv(X), pinv(Y), X - Y, X @ pinv(X), Y @ pinv(Y)
    c, left = norm(U) * norm(V) * norm(E), d.have(U @ X == eye(X.columns), by=d.use(independent_columns(X)))
    inside = d.have(
        norm((U - V) @ Q) <= c,
        by=[d.have((U - V) @ Q == -U @ E @ V, by=left), laws.homogeneous(-1, U @ E @ V), *by_factors(U, E, V)],
    )
    angle = d.have(norm(P - Q) <= norm(E) * norm(V), by=d.use(projector_perturbation(X, Y)))
    rest, small = eye(m) - Q, d.have(norm(eye(m) - Q) <= 1, by=d.use(projector_bounds(eye(m) - Q)))
    outside = d.have(
        norm((U - V) @ rest) <= norm(U) * norm(P - Q),
        by=[d.have((U - V) @ rest == U @ (P - Q) @ rest), small, *by_factors(U, P - Q, rest)],
    )
    outside = d.have(norm((U - V) @ rest) <= c, by=[outside, norm(U) * angle])
    return d.qed(by=d.use(norm_by_halves(U - V, Q, c), by=[inside, outside]))


@lemma(
    "X: m x n, Y: m x n",
    "rank(X) >= m and rank(Y) >= m => norm(pinv(X) - pinv(Y)) <= sqrt(2) * norm(pinv(X)) * norm(pinv(Y)) * norm(X - Y)",
    sees="norm(pinv(X) - pinv(Y))",
)
def wedin_for_rows(d, X, Y):
    """The same for full row rank."""
    turned = d.use(wedin(X.T, Y.T), by=[rank_of_transpose(X), rank_of_transpose(Y)])
    norms = [laws.homogeneous(1, Z) for Z in (pinv(X), pinv(Y), X - Y, pinv(X) - pinv(Y))]
    return d.qed(by=[turned, *norms, pseudo_inverse_of_transpose(X), pseudo_inverse_of_transpose(Y)])


@lemma(
    "X: m x n",
    "sigma_min(X) > 0 => sigma_min(X) * norm(pinv(X)) == 1 and rank(X) == minimum(m, n)",
    sees="norm(pinv(X)); pinv(X), sigma_min(X)",
)
def norm_of_pseudo_inverse(d, X, m, n):
    """Whatever the shape, a positive least singular value is the reciprocal of the pseudo-inverse's norm."""
    cases = []
    for shape, full, law in (
        (n <= m, column_rank_by_sigma_min, norm_of_left_inverse),
        (m <= n, row_rank_by_sigma_min, norm_of_right_inverse),
    ):
        with d.suppose(shape):
            cases.append(d.qed(by=[d.use(law(X), by=d.use(full(X))), d.use(full(X)), minimum_by_cases(m, n)]))
    return d.qed(by=cases)


@lemma(
    "X: m x n",
    "rank(X) >= n => det(X' @ X) != 0 and pinv(X) == inv(X' @ X) @ X' and eig_min(X' @ X) * norm(inv(X' @ X)) == 1",
    sees="pinv(X), eig_min(X' @ X); inv(X' @ X), eig_min(X' @ X); inv(X' @ X), sigma_min(X)",
)
def normal_equations(d, X):
    """Least squares with independent columns."""
    full = d.use(independent_columns(X))
    return d.qed(
        by=[full, d.use(pseudo_inverse_of_tall(X), by=full), d.use(norm_of_definite_inverse(X.T @ X), by=full)]
    )


@lemma(
    "X: m x n",
    "rank(X) >= m => det(X @ X') != 0 and pinv(X) == X' @ inv(X @ X') and eig_min(X @ X') * norm(inv(X @ X')) == 1",
    sees="pinv(X), eig_min(X @ X'); inv(X @ X'), eig_min(X @ X'); inv(X @ X'), sigma_min(X)",
)
def normal_equations_for_rows(d, X):
    """The same with independent rows."""
    full = d.use(independent_rows(X))
    return d.qed(
        by=[full, d.use(pseudo_inverse_of_wide(X), by=full), d.use(norm_of_definite_inverse(X @ X.T), by=full)]
    )


@lemma(
    "X: m x n, W: m x p",
    """rank(X) >= n => sigma_min(X) * frobenius_norm(pinv(X) @ W) <= frobenius_norm(W)
    and eig_min(X' @ X) * trace(W' @ pinv(X)' @ pinv(X) @ W) <= trace(W' @ W)""",
    sees="frobenius_norm(pinv(X) @ W); frobenius_norm(inv(X' @ X) @ X' @ W)",
)
def least_squares_noise(d, X, W):
    """What the noise adds to the estimate."""
    error, P = pinv(X) @ W, X @ pinv(X)
    kept = d.have(
        frobenius_norm(P @ W) <= frobenius_norm(W), by=[frobenius_of_left_multiple(P, W), d.use(projector_bounds(P))]
    )
    tall = d.have(X.columns <= X.rows)
    length = d.have(d.target.args[0], by=[d.use(frobenius_of_product_below(X, error), by=tall), kept])
    squares = d.use(squares_in_order(sigma_min(X) * frobenius_norm(error), frobenius_norm(W)), by=length)
    return d.qed(by=[length, squares, d.use(eig_min_of_gram(X), by=tall)])


@lemma(
    "X: m x n, Y: m x n",
    """sigma_min(X) > 0 and norm(pinv(X)) * norm(Y - X) < 1
    => sigma_min(Y) > 0 and norm(pinv(Y)) * (1 - norm(pinv(X)) * norm(Y - X)) <= norm(pinv(X))""",
    sees="norm(pinv(X)), norm(pinv(Y))",
)
def pseudo_inverse_nearby(d, X, Y):
    """A matrix near one of full rank has full rank, and a bounded pseudo-inverse."""
    own, size = d.have(sigma_min(X) * norm(pinv(X)) == 1, by=d.use(norm_of_pseudo_inverse(X))), norm(pinv(X))
    near = d.have(
        sigma_min(X) - norm(Y - X) <= sigma_min(Y), by=[laws.singular_weyl(X, Y), laws.homogeneous(-1, Y - X)]
    )
    floor = d.have(1 - size * norm(Y - X) <= size * sigma_min(Y), by=[size * near, own])
    positive = d.have(sigma_min(Y) > 0, by=floor)
    return d.qed(by=[positive, norm(pinv(Y)) * floor, d.use(norm_of_pseudo_inverse(Y), by=positive)])


@lemma(
    "X: m x n, Y: m x n",
    """2 * norm(Y - X) <= sigma_min(X) and sigma_min(X) > 0 => norm(pinv(Y)) * sigma_min(X) <= 2
    and norm(pinv(Y) - pinv(X)) * sigma_min(X) ** 2 <= 2 * sqrt(2) * norm(Y - X)""",
    sees="pinv(Y), sigma_min(X)",
)
def pseudo_inverse_within_half(d, X, Y, m, n):
    """Within half the least singular value, the pseudo-inverse at most doubles."""
    low, root = sigma_min(X), sqrt(number(2))
    near = d.have(low <= 2 * sigma_min(Y), by=[laws.singular_weyl(X, Y), laws.homogeneous(-1, Y - X)])
    full = [d.use(norm_of_pseudo_inverse(Z), by=near) for Z in (X, Y)]
    size = d.have(norm(pinv(Y)) * low <= 2, by=[norm(pinv(Y)) * near, full[1]])
    step, cases = norm(pinv(Y) - pinv(X)) <= root * norm(pinv(Y)) * norm(pinv(X)) * norm(Y - X), []
    for shape, law in (n <= m, wedin), (m <= n, wedin_for_rows):
        with d.suppose(shape):
            cases.append(d.have(step, by=d.use(law(Y, X), by=[*full, minimum_by_cases(m, n)])))
    return d.qed(by=[size, d.use(low**2 * d.have(step, by=cases)), d.use(root * norm(Y - X) * size), full[0]])


@lemma(
    "X: m x n, Y: m x n",
    """rank(X) == rank(Y) and rank(X) == minimum(m, n)
    => norm(pinv(X) - pinv(Y)) <= sqrt(2) * maximum(norm(pinv(X)) ** 2, norm(pinv(Y)) ** 2) * norm(X - Y)""",
)
def wedin_by_larger(d, X, Y, m, n):
    """Wedin's bound, with the larger of the two norms."""
    x, y, weight, cases = norm(pinv(X)), norm(pinv(Y)), sqrt(number(2)) * norm(X - Y), []
    larger = d.use(weight * d.have(x * y <= maximum(x**2, y**2), by=twice_the_product(x, y)))
    for shape, law in (n <= m, wedin), (m <= n, wedin_for_rows):
        with d.suppose(shape):
            cases.append(d.qed(by=[d.use(law(X, Y), by=minimum_by_cases(m, n)), larger]))
    return d.qed(by=cases)
