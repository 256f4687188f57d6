"""The semidefinite square root."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import covariance, definite, semidefinite
from lticheck.proofs.library.eigenvalues import least_eigenvector
from lticheck.proofs.library.inverses import between_two_roots, inverse_is_definite, norm_of_definite_inverse
from lticheck.proofs.library.numbers import (
    below_by_squares,
    cancelled,
    equal_by_squares,
    squares_in_order,
    twice_the_product,
)
from lticheck.proofs.library.order import (
    congruence_of_order,
    definite_is_invertible,
    eigenvalue_range,
    gram_is_semidefinite,
    in_kernel_by_trace,
    norm_of_gram,
    order_antisymmetric,
    order_by_eig_min,
    zero_by_trace,
)
from lticheck.proofs.library.traces import trace_below_frobenius, trace_of_semidefinite_product, trace_squared
from lticheck.proofs.matrices import matrix_variable
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.textbook.linear_algebra import eigenprojector
from lticheck.quantities import det, eig_max, eig_min, eye, inv, norm, psd_leq, sqrt, sqrtm, trace
from lticheck.quantities.spectra import frobenius_norm


@lemma(
    "X: n x n, Y: n x n, b, c",
    """X == X' and Y == Y' and psd_leq(Y @ Y - X @ X, c * eye(n)) and psd_leq(b * eye(n), X + Y) and eig_min(X - Y) <= 0
    => -eig_min(X - Y) * b <= c""",
    unasked=False,
)
def difference_by_squares(d, X, Y, b, c, n):
    """At an eigenvector of X − Y, the difference of the squares factors as it does for numbers."""
    P, low, vector = eigenprojector(X - Y, 1), eig_min(X - Y), d.use(least_eigenvector(X - Y))
    squares = d.have(
        -low * trace(P @ (X + Y)) <= c, by=[vector, d.use(congruence_of_order(Y @ Y - X @ X, c * eye(n), P))]
    )
    floor = d.have(b <= trace(P @ (X + Y)), by=[vector, d.use(congruence_of_order(b * eye(n), X + Y, P))])
    return d.qed(by=[squares, -low * floor])


@lemma("X: n x n, Y: n x n", f"X == X' and {covariance('Y')} and psd_leq(X @ X, Y @ Y) => psd_leq(X, Y)")
def order_by_squares(d, X, Y, n):
    """It is enough to compare the squares, if the larger side is semidefinite."""
    P, low, vector = eigenprojector(Y - X, 1), eig_min(Y - X), d.use(least_eigenvector(Y - X))
    squares = d.have(0 <= low * (2 * trace(P @ Y) - low), by=[vector, d.use(congruence_of_order(X @ X, Y @ Y, P))])
    sign = d.have(0 <= trace(P @ Y), by=[vector, d.use(congruence_of_order(0 * Y, Y, P))])
    return d.qed(by=d.have(low >= 0, by=[squares, sign]))


@lemma("X: n x n, S: n x n", f"{covariance('S')} and S @ S == X => sqrtm(X) == S")
def root_unique(d, X, S):
    """A matrix has only one semidefinite root."""
    known = d.have((X == X.T) & semidefinite(X), by=gram_is_semidefinite(S))
    orders = [d.use(order_by_squares(*pair), by=known) for pair in ((sqrtm(X), S), (S, sqrtm(X)))]
    return d.qed(by=d.use(order_antisymmetric(sqrtm(X), S), by=[*orders, known]))


@lemma("X: n x n, Y: n x n", f"{covariance('X')} and Y == Y' and psd_leq(X, Y) => psd_leq(sqrtm(X), sqrtm(Y))")
def root_monotone(d, X, Y):
    """The root respects the order (Löwner)."""
    return d.qed(by=d.use(order_by_squares(sqrtm(X), sqrtm(Y)), by=d.have(semidefinite(Y))))


@lemma("X: n x n, Y: n x n", f"{covariance('X')} and {covariance('Y')} => norm(X - Y) ** 2 <= norm(X @ X - Y @ Y)")
def difference_below_squares(d, X, Y, n):
    """Semidefinite matrices differ by at most the root of the difference of their squares."""
    c, orders = sqrt(norm(X @ X - Y @ Y)), []
    for U, V in (X, Y), (Y, X):
        room, above = c * d.have(semidefinite(V)), V + c * eye(n)
        near = d.have(psd_leq(U @ U - V @ V, c**2 * eye(n)))
        orders.append(d.use(order_by_squares(U, above), by=[room, near, d.have(semidefinite(c * eye(n)))]))
    return d.qed(by=d.use(laws.symmetric_bound(X - Y, c), by=orders))


@lemma(
    "X: n x n, Y: n x n", f"{covariance('X')} and {covariance('Y')} => norm(sqrtm(X) - sqrtm(Y)) ** 2 <= norm(X - Y)"
)
def root_difference(d, X, Y):
    """The root is Hölder continuous."""
    return d.qed(by=d.use(difference_below_squares(sqrtm(X), sqrtm(Y))))


@lemma("X: n x n, Y: n x n", "X == X' and Y == Y' => norm(X - Y) * eig_min(X + Y) <= norm(X @ X - Y @ Y)")
def difference_times_sum(d, X, Y, n):
    """The difference of two symmetric matrices is at most that of their squares, over the floor of their sum."""
    b, c = eig_min(X + Y), norm(X @ X - Y @ Y)
    with d.suppose(b > 0):
        orders = []
        for U, V in (X, Y), (Y, X):
            with d.suppose(eig_min(U - V) <= 0):
                negative = d.have(-c / b <= eig_min(U - V), by=1 / b * d.use(difference_by_squares(U, V, b, c)))
            with d.suppose(eig_min(U - V) >= 0):
                positive = d.have(-c / b <= eig_min(U - V))
            floor = d.have(-c / b <= eig_min(U - V), by=[negative, positive])
            orders.append(d.have(psd_leq(V - U, c / b * eye(n)), by=d.use(order_by_eig_min(U - V, -c / b), by=floor)))
        usual = d.qed(by=b * d.use(laws.symmetric_bound(X - Y, c / b), by=orders))
    with d.suppose(b <= 0):
        trivial = d.qed()
    return d.qed(by=[usual, trivial])


@lemma("X: n x n", f"{covariance('X')} => norm(sqrtm(X)) ** 2 == norm(X)")
def norm_of_root(d, X):
    """The norm of the root is the root of the norm."""
    return d.qed(by=norm_of_gram(sqrtm(X)))


@lemma("X: n x n", f"{covariance('X')} => eig_min(sqrtm(X)) >= 0 and eig_min(sqrtm(X)) ** 2 == eig_min(X)")
def eig_min_of_root(d, X, n):
    """So it is with the least eigenvalue."""
    S, low = sqrtm(X), eig_min(sqrtm(X))
    signs = [d.use(laws.greatest_eigenvalue_bound(Z, 0)) for Z in (X, S)]
    c = sqrt(eig_min(X))
    floor = d.use(laws.greatest_eigenvalue_bound(S, c), by=d.use(order_by_squares(c * eye(n), S), by=signs))
    above = d.have(eig_min(X) <= low**2, by=[floor, *signs])
    gap = S - low * eye(n)
    squares = [d.have(semidefinite(gap.T @ gap)), low * d.have(semidefinite(gap))]
    below = d.use(laws.greatest_eigenvalue_bound(X, low**2), by=[*squares, *signs])
    return d.qed(by=[above, below, *signs])


@lemma(
    "X: n x n, Y: n x n",
    f"""{covariance("X")} and {covariance("Y")}
    => norm(sqrtm(X) - sqrtm(Y)) * (sqrt(eig_min(X)) + sqrt(eig_min(Y))) <= norm(X - Y)""",
)
def root_lipschitz(d, X, Y):
    """Away from singular matrices, the root is Lipschitz (van Hemmen and Ando)."""
    S, T = sqrtm(X), sqrtm(Y)
    roots = []
    for Z in X, Y:
        known = d.use(eig_min_of_root(Z))
        roots.append(
            d.use(below_by_squares(sqrt(eig_min(Z)), eig_min(sqrtm(Z))), by=[known, d.have(eig_min(Z) >= 0, by=known)])
        )
    floor = d.use(laws.greatest_eigenvalue_bound(S + T, eig_min(S) + eig_min(T)))
    floor = d.have(sqrt(eig_min(X)) + sqrt(eig_min(Y)) <= eig_min(S + T), by=[floor, *roots])
    return d.qed(by=[norm(S - T) * floor, d.use(difference_times_sum(S, T))])


@lemma(
    "X: n x n",
    f"""{definite("X")} => psd_leq(zeros(n, n), X) and det(X) != 0 and det(sqrtm(X)) != 0 and eig_min(sqrtm(X)) > 0
    and inv(sqrtm(X)) @ inv(sqrtm(X)) == inv(X)""",
)
def root_of_definite(d, X):
    """The root of a definite matrix is definite."""
    sign, invertible = d.have(semidefinite(X)), d.have(det(X) != 0, by=d.use(definite_is_invertible(X)))
    positive = d.have(eig_min(sqrtm(X)) > 0, by=d.use(eig_min_of_root(X), by=sign))
    return d.qed(by=[sign, invertible, positive, d.use(definite_is_invertible(sqrtm(X)), by=positive)])


@lemma("X: n x n", f"{definite('X')} => sqrtm(inv(X)) == inv(sqrtm(X))")
def root_of_inverse(d, X):
    """The root commutes with inverting."""
    known = d.use(root_of_definite(X))
    return d.qed(
        by=d.use(root_unique(inv(X), inv(sqrtm(X))), by=[known, d.use(inverse_is_definite(sqrtm(X)), by=known)])
    )


@lemma("c, X: n x n", f"c >= 0 and {covariance('X')} => sqrtm(c * X) == sqrt(c) * sqrtm(X)")
def root_of_multiple(d, c, X):
    """The root of a multiple."""
    return d.qed(by=d.use(root_unique(c * X, sqrt(c) * sqrtm(X)), by=sqrt(c) * d.have(semidefinite(sqrtm(X)))))


@lemma(
    "X: n x n, Y: n x n, t",
    f"""{covariance("X")} and {covariance("Y")} and 0 <= t <= 1
    => psd_leq(t * sqrtm(X) + (1 - t) * sqrtm(Y), sqrtm(t * X + (1 - t) * Y))""",
)
def root_concave(d, X, Y, t):
    """The root is concave."""
    gap, mean = sqrtm(X) - sqrtm(Y), t * X + (1 - t) * Y
    sign = d.have(semidefinite(mean), by=[t * d.have(semidefinite(X)), (1 - t) * d.have(semidefinite(Y))])
    square = d.use(t * (1 - t) * d.have(semidefinite(gap.T @ gap)))
    return d.qed(by=d.use(order_by_squares(t * sqrtm(X) + (1 - t) * sqrtm(Y), sqrtm(mean)), by=[sign, square]))


@lemma("X: n x n, Y: n x n", f"{covariance('X')} and X @ Y == Y @ X => sqrtm(X) @ Y == Y @ sqrtm(X)")
def root_commutes(d, X, Y, n):
    """The root commutes with whatever its square commutes with."""
    S, Z = matrix_variable("S", n, n), matrix_variable("Z", n, n)
    with d.lemma(n >= 1, S == S.T, semidefinite(S), S @ Z + Z @ S == 0 * S):
        total = d.have(trace(Z.T @ (S @ Z + Z @ S)) == 0)
        signs = [d.use(congruence_of_order(0 * S, S, T)) for T in (Z, Z.T)]
        kernels = [d.use(in_kernel_by_trace(S, T), by=[total, *signs]) for T in (Z, Z.T)]
    root = sqrtm(X)
    gap = root @ Y - Y @ root
    kernels = [d.use(x.at(S=root, Z=gap)) for x in kernels]
    return d.qed(
        by=d.use(
            zero_by_trace(gap),
            by=[
                d.have(trace(gap.T @ root @ Y) == 0, by=kernels[0]),
                d.have(trace(root @ gap.T @ Y) == 0, by=kernels[1]),
            ],
        )
    )


@lemma(
    "X: n x n",
    f"{covariance('X')} => sqrt(trace(X)) <= trace(sqrtm(X)) and trace(sqrtm(X)) ** 2 <= n * trace(X)",
    sees="trace(sqrtm(X))",
)
def trace_of_root(d, X):
    """The trace of the root lies between the roots of the trace and of n times the trace."""
    S = sqrtm(X)
    reasons = [d.use(trace_of_semidefinite_product(S, S)), d.have(trace(X) >= 0), d.have(trace(S) >= 0)]
    return d.qed(by=[d.use(below_by_squares(sqrt(trace(X)), trace(S)), by=reasons), trace_squared(S)])


@lemma(
    "X: n x n, U: n x n, V: n x n",
    f"""{definite("X")} and psd_leq(inv(sqrtm(X)) @ U @ inv(sqrtm(X)), inv(sqrtm(X)) @ V @ inv(sqrtm(X)))
    => psd_leq(U, V)""",
)
def order_by_whitening(d, X, U, V):
    """The order may be read in the coordinates in which X is the identity."""
    T = inv(sqrtm(X))
    return d.qed(by=[d.use(congruence_of_order(T @ U @ T, T @ V @ T, sqrtm(X))), d.use(root_of_definite(X))])


@lemma(
    "X: n x n",
    f"{definite('X')} => norm(inv(sqrtm(X))) * sqrt(eig_min(X)) == 1",
    sees="inv(sqrtm(X)), eig_min(X); norm(inv(sqrtm(X)))",
)
def norm_of_inverse_root(d, X):
    """The norm of the inverse root."""
    known = d.use(root_of_definite(X))
    low = d.use(equal_by_squares(eig_min(sqrtm(X)), sqrt(eig_min(X))), by=[d.use(eig_min_of_root(X), by=known), known])
    return d.qed(by=[low, d.use(norm_of_definite_inverse(sqrtm(X)), by=known)])


@lemma(
    "X: n x n, Y: n x n",
    "X == X' and Y == Y' => frobenius_norm(X - Y) * eig_min(X + Y) <= frobenius_norm(X @ X - Y @ Y)",
)
def frobenius_difference_times_sum(d, X, Y, n):
    """The bound by the difference of the squares also holds in the Frobenius norm."""
    D, size, other = X - Y, frobenius_norm(X - Y), frobenius_norm(X @ X - Y @ Y)
    floor = d.use(congruence_of_order(eig_min(X + Y) * eye(n), X + Y, D))
    product = d.have(size**2 * eig_min(X + Y) <= size * other, by=[floor, trace_below_frobenius(D, X @ X - Y @ Y)])
    return d.qed(by=d.use(cancelled(size, eig_min(X + Y), other), by=product))


@lemma(
    "X: n x n, Y: n x n, a, b",
    """X == X' and Y == Y' and a >= 0 and b >= 0 and psd_leq(a * eye(n), X) and psd_leq(b * eye(n), Y)
    => norm(sqrtm(X) - sqrtm(Y)) * (sqrt(a) + sqrt(b)) <= norm(X - Y)
    and frobenius_norm(sqrtm(X) - sqrtm(Y)) * (sqrt(a) + sqrt(b)) <= frobenius_norm(X - Y)""",
)
def root_lipschitz_by_floors(d, X, Y, a, b, n):
    """So the root is Lipschitz in both norms, given any floors."""
    S, T, signs = (
        sqrtm(X),
        sqrtm(Y),
        [d.have(semidefinite(Z), by=d.have(semidefinite(c * eye(n)))) for Z, c in ((X, a), (Y, b))],
    )
    orders = [d.use(order_by_squares(sqrt(c) * eye(n), R), by=signs) for R, c in ((S, a), (T, b))]
    floor = d.use(laws.greatest_eigenvalue_bound(S + T, sqrt(a) + sqrt(b)), by=orders)
    laws_used = [d.use(law(S, T), by=signs) for law in (difference_times_sum, frobenius_difference_times_sum)]
    return d.qed(by=[norm(S - T) * floor, frobenius_norm(S - T) * floor, *laws_used, *signs])


@lemma(
    "X: n x n, T: n x p, a, b",
    """X == X' and 0 < a <= b and psd_leq(a * eye(n), X) and psd_leq(X, b * eye(n))
    => psd_leq(X + a * b * inv(X), (a + b) * eye(n))
    and 4 * a * b * trace(T' @ X @ T) * trace(T' @ inv(X) @ T) <= (a + b) ** 2 * trace(T' @ T) ** 2""",
    unasked=False,
)
def kantorovich_by_bounds(d, X, T, a, b, n):
    """Kantorovich's inequality."""
    known = d.use(root_of_definite(X), by=d.use(laws.greatest_eigenvalue_bound(X, a)))
    sides = X @ X + a * b * eye(n), (a + b) * X
    quadratic = psd_leq(*sides)
    with d.suppose(a < b):
        usual = d.use(between_two_roots(X, a, b))
    with d.suppose(a == b):
        scalar = d.have(quadratic, by=d.use(order_antisymmetric(X, a * eye(n))))
    turned = d.use(congruence_of_order(*sides, inv(sqrtm(X))), by=d.have(quadratic, by=[usual, scalar]))
    order = d.have(d.target.args[0], by=[turned, known])
    x, y = trace(T.T @ X @ T), a * b * trace(T.T @ inv(X) @ T)
    signs = [d.use(congruence_of_order(0 * X, Z, T), by=known) for Z in (X, inv(X))]
    bound = d.have(x + y <= (a + b) * trace(T.T @ T), by=d.use(congruence_of_order(*order.statement.args, T), by=order))
    squares = d.use(squares_in_order(x + y, (a + b) * trace(T.T @ T)), by=[bound, *signs, d.have(y >= 0, by=signs)])
    return d.qed(by=[order, squares, twice_the_product(x, y)])


@lemma(
    "X: n x n",
    f"""{definite("X")}
    => 4 * eig_min(X) * eig_max(X) * trace(X) * trace(inv(X)) <= (eig_min(X) + eig_max(X)) ** 2 * n ** 2""",
)
def kantorovich(d, X, n):
    """The same for the traces themselves."""
    return d.qed(by=d.use(kantorovich_by_bounds(X, eye(n), eig_min(X), eig_max(X)), by=eigenvalue_range(X)))
