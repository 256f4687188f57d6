"""Inverses: their algebra, their order, their norms and their perturbations."""

from lticheck.proofs import kernel
from lticheck.proofs.definitions import define
from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import definite, semidefinite
from lticheck.proofs.library.numbers import below_by_squares, mean_is_positive
from lticheck.proofs.library.order import (
    congruence_of_order,
    definite_is_invertible,
    eig_max_least_bound,
    eig_min_monotone,
    eigenvalue_range,
    gram_is_semidefinite,
    norm_of_product_below,
    norm_of_semidefinite,
)
from lticheck.proofs.library.traces import cauchy_schwarz, trace_by_eigenvalues
from lticheck.proofs.matrices import matrix_variable
from lticheck.proofs.textbook import norms as laws
from lticheck.quantities import det, eig_max, eig_min, eye, inv, norm, psd_leq, sigma_min, sqrtm, trace
from lticheck.terms.binding import substitute


@lemma("X: n x n, Y: n x n", "X @ Y == eye(n) => det(X) != 0 and inv(X) == Y")
def inverse_unique(d, X, Y):
    """A right inverse of a square matrix is its inverse."""
    return d.qed(by=d.use(laws.right_inverse(X, Y)))


@lemma("U: n x n", "U' @ U == eye(n) => U @ U' == eye(n)", sees="U' @ U")
def orthogonal_both_ways(d, U):
    """A square matrix with orthonormal columns has orthonormal rows."""
    return d.qed(by=d.use(inverse_unique(U.T, U)))


@lemma("X: n x n", "det(X) != 0 => det(inv(X)) != 0 and inv(inv(X)) == X")
def inverse_of_inverse(d, X):
    """Inverting twice gives the matrix back."""
    return d.qed(by=d.use(inverse_unique(inv(X), X)))


@lemma("X: n x n", "det(X) != 0 => trace(inv(X) @ X) == n", unasked=False)
def trace_of_inverse_product(d):
    """A matrix times its inverse has the trace n."""
    return d.qed()


@lemma("X: n x n", "det(X) != 0 => det(X') != 0 and inv(X') == inv(X)'")
def inverse_of_transpose(d, X):
    """Inverting commutes with transposing."""
    return d.qed(by=d.use(inverse_unique(X.T, inv(X).T)))


@lemma("X: n x n, Y: n x n", "det(X) != 0 and det(Y) != 0 => det(X @ Y) != 0 and inv(X @ Y) == inv(Y) @ inv(X)")
def inverse_of_product(d, X, Y):
    """The inverse of a product is the product of the inverses, reversed."""
    return d.qed(by=d.use(inverse_unique(X @ Y, inv(Y) @ inv(X))))


@lemma("c, X: n x n", "c != 0 and det(X) != 0 => det(c * X) != 0 and inv(c * X) == 1 / c * inv(X)")
def inverse_of_multiple(d, c, X):
    """The inverse of a multiple."""
    return d.qed(by=d.use(inverse_unique(c * X, 1 / c * inv(X))))


@lemma(
    "X: m x n, Y: n x m",
    """det(eye(m) + X @ Y) != 0
    => det(eye(n) + Y @ X) != 0 and inv(eye(n) + Y @ X) == eye(n) - Y @ inv(eye(m) + X @ Y) @ X""",
)
def push_through(d, X, Y, m, n):
    """I + YX is invertible together with I + XY."""
    return d.qed(by=d.use(inverse_unique(eye(n) + Y @ X, eye(n) - Y @ inv(eye(m) + X @ Y) @ X)))


@lemma(
    "A: n x n, U: n x m, C: m x m, V: m x n",
    """det(A) != 0 and det(C) != 0 and det(inv(C) + V @ inv(A) @ U) != 0 => det(A + U @ C @ V) != 0
    and inv(A + U @ C @ V) == inv(A) - inv(A) @ U @ inv(inv(C) + V @ inv(A) @ U) @ V @ inv(A)""",
)
def woodbury(d, A, U, C, V):
    """Woodbury's identity."""
    guess = inv(A) - inv(A) @ U @ inv(inv(C) + V @ inv(A) @ U) @ V @ inv(A)
    return d.qed(by=d.use(inverse_unique(A + U @ C @ V, guess)))


@lemma("X: n x n", "n == 1 => X == trace(X) * eye(n) and det(X) == trace(X)", unasked=False)
def one_by_one(d, X, n):
    """A matrix with one entry is a number."""
    single = substitute(X, {n: 1})
    with d.lemma():
        case = d.have(
            substitute(d.target, {n: 1}), by=[define(single), define(det(single)), define(single.entry(1, 1))]
        )
    return d.qed(by=d.use(kernel.by_cases(d.target, n, 1, [case])))


@lemma(
    "A: n x n, u: n x p, v: p x n",
    """p == 1 and det(A) != 0 and 1 + trace(v @ inv(A) @ u) != 0 => det(A + u @ v) != 0
    and inv(A + u @ v) == inv(A) - 1 / (1 + trace(v @ inv(A) @ u)) * (inv(A) @ u @ v @ inv(A))""",
)
def sherman_morrison(d, A, u, v, n):
    """Sherman and Morrison's inverse of an update of rank one."""
    guess = inv(A) - 1 / (1 + trace(v @ inv(A) @ u)) * (inv(A) @ u @ v @ inv(A))
    number = d.use(one_by_one(v @ inv(A) @ u))
    return d.qed(by=d.use(inverse_unique(A + u @ v, guess), by=d.have((A + u @ v) @ guess == eye(n), by=number)))


@lemma(
    "X: n x n",
    "det(X) != 0 => sigma_min(X) > 0 and sigma_min(X) * norm(inv(X)) == 1",
    sees="norm(inv(X)); inv(X), sigma_min(X)",
)
def norm_of_inverse(d, X, n):
    """The norm of the inverse is the reciprocal of the least singular value."""
    positive = d.use(laws.full_row_rank(X, inv(X)))
    below = d.have(
        sigma_min(X) * norm(inv(X)) <= 1, by=[d.use(norm_of_product_below(X, inv(X))), d.have(norm(eye(n)) == 1)]
    )
    size = norm(inv(X))
    nonzero = d.have(size > 0, by=[laws.submultiplicative(X, inv(X)), d.have(norm(eye(n)) == 1)])
    floor = d.have(psd_leq(eye(n), size**2 * (X.T @ X)))
    floor = d.have(psd_leq(1 / size**2 * eye(n), X.T @ X), by=[1 / size**2 * floor, nonzero])
    above = size**2 * d.use(laws.greatest_singular_bound(X, 1 / size**2), by=floor)
    above = d.have(1 <= (sigma_min(X) * size) ** 2, by=[above, nonzero])
    return d.qed(by=[positive, below, d.use(below_by_squares(1, sigma_min(X) * size), by=above)])


@lemma("X: n x n", f"{definite('X')} => det(X) != 0 and {definite('inv(X)')}")
def inverse_is_definite(d, X):
    """The inverse of a definite matrix is definite."""
    invertible = d.use(definite_is_invertible(X))
    symmetric = d.have(inv(X) == inv(X).T, by=invertible)
    sign = d.have(semidefinite(inv(X)), by=[invertible, d.have(semidefinite(X))])
    again = d.use(inverse_of_inverse(X), by=invertible)
    return d.qed(by=[invertible, symmetric, d.use(laws.semidefinite_spectrum(inv(X)), by=[symmetric, sign]), again])


@lemma(
    "X: n x n, Y: n x n", f"{definite('X')} and Y == Y' and psd_leq(X, Y) => det(Y) != 0 and psd_leq(inv(Y), inv(X))"
)
def inverse_reverses_order(d, X, Y):
    """The larger of two definite matrices has the smaller inverse."""
    larger = d.have(eig_min(Y) > 0, by=eig_min_monotone(X, Y))
    invertible = [d.have(det(Z) != 0, by=d.use(definite_is_invertible(Z), by=larger)) for Z in (X, Y)]
    return d.qed(by=[*invertible, d.have(semidefinite(X))])


@lemma("X: n x n", f"{definite('X')} => eig_min(X) * eig_max(inv(X)) == 1 and eig_max(X) * eig_min(inv(X)) == 1")
def eigenvalues_of_inverse(d, X, n):
    """The extreme eigenvalues of the inverse are the reciprocals."""
    Y = matrix_variable("Y", n, n)
    with d.lemma(n >= 1, Y == Y.T, eig_min(Y) > 0):
        known, low, high = d.use(inverse_is_definite(Y)), eig_min(Y), eig_max(inv(Y))
        invertible, signs = d.have(det(Y) != 0, by=known), [d.have(semidefinite(Z), by=known) for Z in (Y, inv(Y))]
        positive = d.have(high > 0, by=[known, eigenvalue_range(inv(Y))])
        above = d.have(psd_leq(low * inv(Y), eye(n)), by=[invertible, *signs])
        above = d.use(eig_max_least_bound(inv(Y), 1 / low), by=1 / low * above)
        square = d.use(congruence_of_order(0 * Y, inv(Y), high * Y - eye(n)), by=signs)
        below = d.have(psd_leq(high * eye(n), high**2 * Y), by=[invertible, square])
        below = d.use(laws.greatest_eigenvalue_bound(Y, 1 / high), by=[1 / high**2 * below, positive])
        product = d.have(low * high == 1, by=[low * above, high * below, positive])
    known = d.use(inverse_is_definite(X))
    twice = d.use(inverse_of_inverse(X), by=known)
    return d.qed(by=[d.use(product.at(Y=X)), d.use(product.at(Y=inv(X)), by=known), twice])


@lemma(
    "X: n x n", f"{definite('X')} => eig_min(X) * norm(inv(X)) == 1 and sigma_min(X) == eig_min(X)", sees="norm(inv(X))"
)
def norm_of_definite_inverse(d, X):
    """For a definite matrix, the least singular value is the least eigenvalue."""
    known = d.use(inverse_is_definite(X))
    greatest = d.use(norm_of_semidefinite(inv(X)), by=known)
    product = d.have(eig_min(X) * norm(inv(X)) == 1, by=[greatest, d.use(eigenvalues_of_inverse(X))])
    return d.qed(by=[product, d.use(norm_of_inverse(X), by=known)])


@lemma(
    "X: n x n, U: n x p, V: n x p",
    f"{definite('X')} => trace(U' @ V) ** 2 <= trace(U' @ X @ U) * trace(V' @ inv(X) @ V)",
    unasked=False,
)
def weighted_cauchy_schwarz(d, X, U, V):
    """Cauchy and Schwarz's inequality, with a weight and its inverse."""
    invertible = d.have(det(X) != 0, by=d.use(definite_is_invertible(X)))
    return d.qed(by=[cauchy_schwarz(sqrtm(X) @ U, sqrtm(X) @ inv(X) @ V), invertible, d.have(semidefinite(X))])


@lemma("X: n x n", f"{definite('X')} => n ** 2 <= trace(X) * trace(inv(X))")
def trace_times_inverse(d, X, n):
    """The harmonic mean of the eigenvalues is at most their arithmetic mean."""
    return d.qed(by=d.use(weighted_cauchy_schwarz(X, eye(n), eye(n))))


@lemma(
    "X: n x n, Y: n x n",
    "det(X) != 0 and det(Y) != 0 => norm(inv(X) - inv(Y)) <= norm(inv(X)) * norm(inv(Y)) * norm(X - Y)",
)
def inverse_difference(d):
    """The difference of two inverses is X⁻¹(Y − X)Y⁻¹."""
    return d.qed()


@lemma(
    "X: n x n, Y: n x n",
    """det(X) != 0 and norm(inv(X)) * norm(Y - X) < 1
    => det(Y) != 0 and norm(inv(Y)) * (1 - norm(inv(X)) * norm(Y - X)) <= norm(inv(X))""",
)
def inverse_nearby(d, X, Y):
    """A matrix near an invertible one is invertible, with a bounded inverse (Banach)."""
    gap = d.have(norm(Y - X) < sigma_min(X), by=d.use(norm_of_inverse(X)))
    near = [laws.singular_weyl(X, Y), laws.homogeneous(-1, Y - X)]
    invertible = d.have(det(Y) != 0, by=[d.have(sigma_min(Y) > 0, by=[gap, *near]), laws.definite_is_invertible(Y)])
    step = d.use(inverse_difference(Y, X), by=invertible)
    return d.qed(by=[invertible, step, laws.triangle(inv(Y) - inv(X), inv(X))])


@lemma(
    "X: n x n, b",
    """b > 0 and psd_leq(eye(n), b * X)
    => det(X) != 0 and norm(inv(X)) <= b and psd_leq(inv(X), b * eye(n)) and trace(inv(X)) <= n * b""",
)
def inverse_by_floor(d, X, b, n):
    """A floor under the quadratic form bounds the inverse."""
    floor = d.use(laws.greatest_eigenvalue_bound(X, 1 / b), by=1 / b * d.have(psd_leq(eye(n), b * X)))
    known = d.use(definite_is_invertible(X), by=[floor, d.have(1 / b > 0)])
    large = d.have(1 <= b * sigma_min(X), by=b * d.have(1 / b <= sigma_min(X), by=[floor, known]))
    small = d.have(norm(inv(X)) <= b, by=[norm(inv(X)) * large, d.use(norm_of_inverse(X), by=known)])
    order = d.have(psd_leq(inv(X), b * eye(n)), by=small)
    return d.qed(by=[known, small, order])


@lemma("X: n x n", f"{definite('X')} => eig_min(X) * trace(inv(X)) <= n and n <= eig_max(X) * trace(inv(X))")
def trace_of_inverse(d, X):
    """The trace of the inverse lies between n over the extreme eigenvalues."""
    known = d.use(inverse_is_definite(X))
    return d.qed(
        by=[d.use(trace_by_eigenvalues(X, inv(X)), by=known), d.use(trace_of_inverse_product(X), by=known), known]
    )


@lemma(
    "W: n x n, X: n x p",
    f"""{definite("W")} and psd_leq(X @ X', W) => psd_leq(X' @ inv(W) @ X, eye(p)) and trace(X' @ inv(W) @ X) <= p""",
)
def leverage_below_one(d, W, X, p):
    """Data that a design already holds have a leverage of at most 1."""
    known, L = d.use(inverse_is_definite(W)), X.T @ inv(W) @ X
    square = d.use(congruence_of_order(X @ X.T, W, inv(W) @ X))
    order = d.have(psd_leq(L, eye(p)), by=[known, square, gram_is_semidefinite(eye(p) - L)])
    return d.qed(by=order)


@lemma(
    "X: n x n, Y: n x n, t", f"{definite('X')} and {definite('Y')} and 0 <= t <= 1 => eig_min(t * X + (1 - t) * Y) > 0"
)
def mean_is_definite(d, X, Y, t, n):
    """The definite matrices form a convex set."""
    floors = [d.use(w * d.have(psd_leq(eig_min(Z) * eye(n), Z))) for w, Z in ((t, X), (1 - t, Y))]
    floor = t * eig_min(X) + (1 - t) * eig_min(Y)
    return d.qed(
        by=[
            d.use(laws.greatest_eigenvalue_bound(t * X + (1 - t) * Y, floor), by=floors),
            d.use(mean_is_positive(eig_min(X), eig_min(Y), t)),
        ]
    )


@lemma("X: n x n, T: n x n", f"{definite('X')} => psd_leq(T + T' - T' @ X @ T, inv(X))", unasked=False)
def inverse_above_tangent(d, X, T):
    """The inverse lies above each of its tangents."""
    return d.qed(by=[d.use(congruence_of_order(0 * X, X, T - inv(X))), d.use(inverse_is_definite(X))])


@lemma(
    "X: n x n, Y: n x n, t",
    f"""{definite("X")} and {definite("Y")} and 0 <= t <= 1
    => psd_leq(inv(t * X + (1 - t) * Y), t * inv(X) + (1 - t) * inv(Y))""",
)
def inverse_convex(d, X, Y, t):
    """The inverse is convex."""
    Z, low = t * X + (1 - t) * Y, d.use(mean_is_definite(X, Y, t))
    tangents = [d.use(w * d.use(inverse_above_tangent(U, inv(Z)))) for w, U in ((t, X), (1 - t, Y))]
    return d.qed(by=[*tangents, d.use(inverse_is_definite(Z), by=low)])


@lemma(
    "X: n x n, Y: n x n",
    """2 * norm(Y - X) <= sigma_min(X) and sigma_min(X) > 0 => det(Y) != 0 and norm(inv(Y)) * sigma_min(X) <= 2
    and norm(inv(Y) - inv(X)) * sigma_min(X) ** 2 <= 2 * norm(Y - X)""",
    sees="inv(Y), sigma_min(X)",
)
def inverse_within_half(d, X, Y):
    """Within half the least singular value, the inverse at most doubles."""
    low, invertible = sigma_min(X), d.have(det(X) != 0, by=laws.definite_is_invertible(X))
    near = d.have(low <= 2 * sigma_min(Y), by=[laws.singular_weyl(X, Y), laws.homogeneous(-1, Y - X)])
    other = d.have(det(Y) != 0, by=[near, laws.definite_is_invertible(Y)])
    size = d.have(norm(inv(Y)) * low <= 2, by=[norm(inv(Y)) * near, d.use(norm_of_inverse(Y), by=other)])
    step = d.use(low**2 * d.use(inverse_difference(Y, X), by=[invertible, other]))
    return d.qed(by=[other, size, step, norm(Y - X) * size, d.use(norm_of_inverse(X), by=invertible)])


@lemma(
    "X: n x n, Y: n x n",
    """det(X) != 0 and norm(inv(X)) * norm(Y - X) < 1
    => norm(inv(Y) - inv(X)) * (1 - norm(inv(X)) * norm(Y - X)) <= norm(inv(X)) ** 2 * norm(Y - X)""",
    sees="norm(inv(Y) - inv(X))",
)
def inverse_perturbation(d, X, Y):
    """The change in the inverse, in terms of the unperturbed matrix alone."""
    near, share = d.use(inverse_nearby(X, Y)), norm(inv(X)) * norm(Y - X)
    size = d.have(norm(inv(Y)) * (1 - share) <= norm(inv(X)), by=near)
    return d.qed(by=[d.use((1 - share) * d.use(inverse_difference(Y, X), by=near)), d.use(share * size)])


@lemma(
    "X: n x n, a, b",
    """X == X' and 0 < a < b and psd_leq(a * eye(n), X) and psd_leq(X, b * eye(n))
    => psd_leq(X @ X + a * b * eye(n), (a + b) * X)""",
    unasked=False,
)
def between_two_roots(d, X, a, b, n):
    """A matrix between a and b makes (X − a)(b − X) semidefinite."""
    low, high = X - a * eye(n), b * eye(n) - X
    squares = [d.use(congruence_of_order(0 * X, U, V)) for U, V in ((low, high), (high, low))]
    whole = d.have(semidefinite((b - a) * (low @ high)), by=squares)
    return d.qed(by=d.use(1 / (b - a) * whole))


@lemma(
    "X: n x n, Y: n x n",
    """X == X' and eig_min(X) > 0 and Y == Y' and eig_min(Y) > 0
    => psd_leq(inv(X) - inv(X) @ (Y - X) @ inv(X), inv(Y))
    and trace(inv(X)) - trace(inv(X) @ (Y - X) @ inv(X)) <= trace(inv(Y))""",
)
def inverse_first_order(d, X, Y):
    """The inverse lies above its first-order expansion."""
    above = d.have(
        psd_leq(inv(X) - inv(X) @ (Y - X) @ inv(X), inv(Y)),
        by=[d.use(inverse_above_tangent(Y, inv(X))), d.use(inverse_is_definite(X))],
    )
    return d.qed(by=above)
