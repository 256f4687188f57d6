"""The semidefinite order, and what it says of norms and of the extreme eigenvalues."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import covariance, vanishes
from lticheck.proofs.textbook import norms as laws
from lticheck.quantities import eig_max, eig_min, eye, norm, psd_leq, sigma_min, sqrtm, trace


@lemma(
    "X: n x n, Y: n x n, T: n x p",
    "psd_leq(X, Y) => psd_leq(T' @ X @ T, T' @ Y @ T) and trace(T' @ X @ T) <= trace(T' @ Y @ T)",
    unasked=False,
)
def congruence_of_order(d):
    """The order survives a change of variables."""
    return d.qed()


@lemma("X: m x n", "psd_leq(zeros(n, n), X' @ X) and trace(X' @ X) >= 0", unasked=False)
def gram_is_semidefinite(d):
    """A Gram matrix is semidefinite."""
    return d.qed()


@lemma("X: m x n", "trace(X' @ X) <= 0 => X == zeros(m, n)", unasked=False)
def zero_by_trace(d, X):
    """Only the zero matrix has no energy."""
    below = d.use(laws.semidefinite_spectrum(X.T @ X))
    square = d.use(laws.least_bound(X, 1, trace(X.T @ X)), by=below)
    return d.qed(by=d.use(laws.norm_zero(X), by=d.have(norm(X) <= 0, by=square)))


@lemma(
    "X: n x n, Y: n x p",
    "X == X' and psd_leq(zeros(n, n), X) and trace(Y' @ X @ Y) <= 0 => X @ Y == zeros(n, p)",
    unasked=False,
)
def in_kernel_by_trace(d, X, Y):
    """Where the form of a semidefinite matrix vanishes, so does the matrix."""
    half = d.use(zero_by_trace(sqrtm(X) @ Y))
    return d.qed(by=d.have(vanishes(sqrtm(X) @ (sqrtm(X) @ Y)), by=half))


@lemma("X: m x n, Y: n x p", "X' @ X @ Y == zeros(n, p) => X @ Y == zeros(m, p)", unasked=False)
def kernel_of_gram(d, X, Y):
    """A Gram matrix has the kernel of its factor."""
    return d.qed(by=d.use(zero_by_trace(X @ Y)))


@lemma("X: n x n, Y: n x p", f"{covariance('X')} and Y' @ X @ Y == zeros(p, p) => X @ Y == zeros(n, p)", unasked=False)
def in_kernel_by_form(d, X, Y):
    """The same for any semidefinite matrix and its form."""
    return d.qed(by=d.use(in_kernel_by_trace(X, Y)))


@lemma("X: n x n, Y: n x n", "X - Y == (X - Y)' and psd_leq(X, Y) and psd_leq(Y, X) => X == Y")
def order_antisymmetric(d, X, Y, n):
    """Symmetric matrices that lie below each other are equal."""
    return d.qed(by=d.use(in_kernel_by_trace(Y - X, eye(n))))


@lemma("X: n x n", "eig_min(X) > 0 => det(X) != 0 and eig_min(X) <= sigma_min(X)")
def definite_is_invertible(d, X):
    """A definite matrix is invertible."""
    twice = d.use(laws.greatest_eigenvalue_bound(X + X.T, 2 * eig_min(X)))
    return d.qed(by=[twice, laws.definite_is_invertible(X)])


@lemma("X: n x n, Y: n x n", "psd_leq(X, Y) => eig_min(X) <= eig_min(Y)")
def eig_min_monotone(d, X, Y):
    """The least eigenvalue grows with the matrix."""
    return d.qed(by=d.use(laws.greatest_eigenvalue_bound(Y, eig_min(X))))


@lemma("X: n x n, b", "psd_leq(X, b * eye(n)) => eig_max(X) <= b")
def eig_max_least_bound(d, X, b):
    """The greatest eigenvalue is the least upper bound on the quadratic form."""
    return d.qed(by=d.use(laws.greatest_eigenvalue_bound(-X, -b)))


@lemma("X: n x n", "n * eig_min(X) <= trace(X) <= n * eig_max(X) and eig_min(X) <= eig_max(X) <= norm(X)")
def eigenvalue_range(d, X, n):
    """The mean of the diagonal lies between the extreme eigenvalues, and these lie below the norm."""
    mean = d.have((n * eig_min(X) <= trace(X)) & (trace(X) <= n * eig_max(X)))
    return d.qed(by=[mean, d.have(eig_min(X) <= eig_max(X), by=mean), d.use(eig_max_least_bound(X, norm(X)))])


@lemma("X: n x n", "X == X' and psd_leq(zeros(n, n), X) => norm(X) == eig_max(X)", sees="eig_max(X)")
def norm_of_semidefinite(d, X):
    """The norm of a semidefinite matrix is its greatest eigenvalue."""
    low = d.use(laws.greatest_eigenvalue_bound(X, 0))
    sign = d.have(eig_max(X) >= 0, by=[low, eigenvalue_range(X)])
    return d.qed(by=[d.use(laws.symmetric_bound(X, eig_max(X)), by=sign), eigenvalue_range(X)])


@lemma("X: n x n, Y: n x n", "X == X' and psd_leq(zeros(n, n), X) and psd_leq(X, Y) => norm(X) <= norm(Y)")
def norm_monotone(d, X, Y):
    """Among semidefinite matrices, the norm grows with the matrix."""
    return d.qed(by=d.use(laws.symmetric_bound(X, norm(Y))))


@lemma("X: m x n", "norm(X' @ X) == norm(X) ** 2 and norm(X @ X') == norm(X) ** 2")
def norm_of_gram(d, X):
    """The norm of a Gram matrix is the square of the norm."""
    below = [d.use(laws.symmetric_bound(G, norm(X) ** 2)) for G in (X.T @ X, X @ X.T)]
    above = [d.use(laws.least_bound(Y, 1, norm(Y.T @ Y))) for Y in (X, X.T)]
    return d.qed(by=[*below, *above, laws.homogeneous(1, X)])


@lemma("X: m x n", "sigma_min(X') == sigma_min(X)")
def sigma_min_of_transpose(d, X, m, n):
    """A matrix and its transpose have the same least singular value."""
    cases = []
    for shape in m <= n, n <= m:
        with d.suppose(shape):
            bounds = [d.use(laws.greatest_singular_bound(Y, sigma_min(Y.T) ** 2)) for Y in (X, X.T)]
            below = [d.have(sigma_min(Y) <= sigma_min(Z), by=bounds) for Y, Z in ((X, X.T), (X.T, X))]
            cases.append(d.qed(by=below))
    return d.qed(by=cases)


@lemma("X: m x n", "n <= m => eig_min(X' @ X) == sigma_min(X) ** 2")
def eig_min_of_gram(d, X):
    """The least eigenvalue of a tall matrix's Gram matrix is the square of its least singular value."""
    above = d.use(laws.greatest_eigenvalue_bound(X.T @ X, sigma_min(X) ** 2))
    return d.qed(by=[above, d.use(laws.greatest_singular_bound(X, eig_min(X.T @ X)))])


@lemma("X: m x n", "m <= n => eig_min(X @ X') == sigma_min(X) ** 2")
def eig_min_of_outer_gram(d, X):
    """The same for a wide matrix and XX′."""
    return d.qed(by=[d.use(eig_min_of_gram(X.T)), sigma_min_of_transpose(X)])


@lemma("X: m x n", "sigma_min(X) <= norm(X)")
def sigma_min_below_norm(d, X, m, n):
    """The least singular value is at most the norm."""
    cases = []
    for shape, size in (m <= n, m), (n <= m, n):
        with d.suppose(shape):
            squares = d.have(size * sigma_min(X) ** 2 <= trace(X.T @ X)), d.have(trace(X.T @ X) <= size * norm(X) ** 2)
            cases.append(d.qed(by=d.have(sigma_min(X) ** 2 <= norm(X) ** 2, by=squares)))
    return d.qed(by=cases)


@lemma("X: m x n, Y: n x p", "n <= m and p <= n => sigma_min(X) * sigma_min(Y) <= sigma_min(X @ Y)")
def sigma_min_of_product(d, X, Y, p):
    """For tall factors, the least singular value is supermultiplicative."""
    floor = sigma_min(X) * sigma_min(Y)
    inner = d.have(psd_leq(sigma_min(X) ** 2 * (Y.T @ Y), Y.T @ X.T @ X @ Y))
    outer = sigma_min(X) ** 2 * d.have(psd_leq(sigma_min(Y) ** 2 * eye(p), Y.T @ Y))
    both = d.have(psd_leq(floor**2 * eye(p), (X @ Y).T @ (X @ Y)), by=[inner, outer])
    return d.qed(by=d.use(laws.greatest_singular_bound(X @ Y, floor**2), by=both))


@lemma("X: m x n, Y: n x p", "m <= n and n <= p => sigma_min(X) * sigma_min(Y) <= sigma_min(X @ Y)")
def sigma_min_of_wide_product(d, X, Y):
    """The same for wide factors."""
    return d.qed(by=[d.use(sigma_min_of_product(Y.T, X.T)), *map(sigma_min_of_transpose, (X, Y, X @ Y))])


@lemma("X: m x n, Y: n x p", "n <= m => sigma_min(X) * norm(Y) <= norm(X @ Y)")
def norm_of_product_below(d, X, Y):
    """A tall factor shrinks a norm by at most its least singular value."""
    inner = d.have(psd_leq(sigma_min(X) ** 2 * (Y.T @ Y), Y.T @ X.T @ X @ Y))
    return d.qed(by=d.use(laws.least_bound(Y, sigma_min(X) ** 2, norm(X @ Y) ** 2), by=inner))


@lemma("X: m x n, Y: n x p", "n <= p => norm(X) * sigma_min(Y) <= norm(X @ Y)")
def norm_of_product_below_right(d, X, Y):
    """The same for a wide factor on the right."""
    turned = d.use(norm_of_product_below(Y.T, X.T))
    return d.qed(by=[turned, sigma_min_of_transpose(Y), laws.homogeneous(1, X), laws.homogeneous(1, X @ Y)])


@lemma("X: m x n, Y: p x n", "psd_leq(X' @ X, Y' @ Y) => norm(X) <= norm(Y)")
def norm_by_grams(d, X, Y):
    """The matrix with the smaller Gram matrix has the smaller norm."""
    return d.qed(by=d.use(laws.least_bound(X, 1, norm(Y) ** 2)))


@lemma("X: n x n, b", "b <= eig_min(X) => psd_leq(b * eye(n), X)", unasked=False)
def order_by_eig_min(d):
    """Whatever lies below the least eigenvalue bounds the quadratic form."""
    return d.qed()


@lemma(
    "X: m x n, c",
    "norm(X) <= c => psd_leq(X' @ X, c ** 2 * eye(n)) and psd_leq(X @ X', c ** 2 * eye(m))",
    unasked=False,
)
def gram_by_norm(d, X, c):
    """A bound on the norm bounds both Gram matrices."""
    return d.qed(by=d.have(norm(X) ** 2 <= c**2))


@lemma("c, X: n x n", "c >= 0 => eig_min(c * X) == c * eig_min(X)", sees="eig_min(c * X)")
def eig_min_of_multiple(d, c, X, n):
    """The least eigenvalue is positively homogeneous."""
    above = d.use(laws.greatest_eigenvalue_bound(c * X, c * eig_min(X)), by=c * d.have(psd_leq(eig_min(X) * eye(n), X)))
    with d.suppose(c > 0):
        floor = 1 / c * d.have(psd_leq(eig_min(c * X) * eye(n), c * X))
        usual = d.qed(by=[above, c * d.use(laws.greatest_eigenvalue_bound(X, eig_min(c * X) / c), by=floor)])
    with d.suppose(c == 0):
        zero = d.qed(by=[above, eigenvalue_range(c * X)])
    return d.qed(by=[usual, zero])


@lemma("X: n x n, Y: n x n", "eig_min(X) + eig_min(Y) <= eig_min(X + Y) <= eig_min(X) + eig_max(Y)")
def eig_min_of_sum(d, X, Y):
    """Weyl's inequalities for the least eigenvalue."""
    above = d.use(laws.greatest_eigenvalue_bound(X + Y, eig_min(X) + eig_min(Y)))
    return d.qed(by=[above, d.use(laws.greatest_eigenvalue_bound(X, eig_min(X + Y) - eig_max(Y)))])


@lemma("X: n x n, c", "eig_min(X + c * eye(n)) == eig_min(X) + c", sees="eig_min(X + c * eye(n))")
def eig_min_of_shift(d, X, c, n):
    """A shift of the matrix is a shift of its least eigenvalue."""
    Y = X + c * eye(n)
    return d.qed(
        by=[d.use(laws.greatest_eigenvalue_bound(*pair)) for pair in ((Y, eig_min(X) + c), (X, eig_min(Y) - c))]
    )


@lemma("X: n x n, Y: n x p", "eig_min(X) * norm(Y) <= norm(X @ Y)")
def form_below_norm(d, X, Y):
    """A factor shrinks a norm by at most the floor of its quadratic form."""
    twice = d.use(laws.greatest_eigenvalue_bound(X + X.T, 2 * eig_min(X)))
    floor = d.have(eig_min(X) <= sigma_min(X), by=[twice, laws.definite_is_invertible(X)])
    return d.qed(by=[norm(Y) * floor, d.use(norm_of_product_below(X, Y))])


@lemma("A: m x m, B: n x n, X: m x n", "B == B' => (eig_min(A) - eig_max(B)) * norm(X) <= norm(A @ X - X @ B)")
def separation(d, A, B, X, m, n):
    """A gap between two spectra bounds the solution of Sylvester's equation, as in Davis and Kahan's theorem."""
    U, V = A - eig_min(B) * eye(m), B - eig_min(B) * eye(n)
    width = d.use(laws.symmetric_bound(V, eig_max(B) - eig_min(B)), by=eigenvalue_range(B))
    floor = d.use(laws.greatest_eigenvalue_bound(U, eig_min(A) - eig_min(B)))
    products = [form_below_norm(U, X), laws.submultiplicative(X, V), laws.triangle(A @ X - X @ B, X @ V)]
    return d.qed(by=[norm(X) * width, norm(X) * floor, *products])


@lemma(
    "T: n x n, P: n x n, c",
    "c >= 0 and eig_min(P) >= 0 and psd_leq(T' @ P @ T, c * P) => eig_min(P) * norm(T) ** 2 <= c * eig_max(P)",
)
def norm_by_weighted_order(d, T, P, c, n):
    """A bound in a weighted norm gives one in the norm, up to the weight's condition number."""
    inner = d.use(congruence_of_order(eig_min(P) * eye(n), P, T))
    outer = d.use(c * d.have(psd_leq(P, eig_max(P) * eye(n))))
    return d.qed(by=d.use(laws.least_bound(T, eig_min(P), c * eig_max(P)), by=[inner, outer]))


@lemma("c, X: m x n", "c >= 0 => norm(c * X) == c * norm(X)", sees="norm(c * X)")
def norm_of_multiple(d, c, X):
    """The norm is positively homogeneous."""
    return d.qed(by=laws.homogeneous(c, X))


@lemma("X: n x n", f"{covariance('X')} and det(X) != 0 => eig_min(X) > 0", unasked=False)
def definite_if_invertible(d, X):
    """An invertible semidefinite matrix is definite."""
    return d.qed(by=d.use(laws.semidefinite_spectrum(X)))


@lemma("n: integer", "n >= 1 => eig_min(eye(n)) > 0", unasked=False)
def identity_is_definite(d, n):
    """So is the identity."""
    return d.qed(by=d.use(laws.greatest_eigenvalue_bound(eye(n), 1)))


@lemma("c, X: n x n", "c > 0 and eig_min(X) > 0 => eig_min(c * X) > 0", unasked=False)
def multiple_is_definite(d, c, X):
    """So is a positive multiple of a definite matrix."""
    return d.qed(by=d.use(eig_min_of_multiple(c, X)))


@lemma("X: n x n, Y: n x n", "eig_min(X) > 0 and psd_leq(X, Y) => eig_min(Y) > 0", unasked=False)
def definite_above(d, X, Y):
    """So is whatever lies above one."""
    return d.qed(by=d.use(eig_min_monotone(X, Y)))


@lemma("X: n x n, b", "psd_leq(b * eye(n), X) => b <= eig_min(X)", sees="eig_min(X)")
def eig_min_above_floor(d, X, b):
    """A floor under the quadratic form is one under the least eigenvalue."""
    return d.qed(by=d.use(laws.greatest_eigenvalue_bound(X, b)))


@lemma("X: m x m, T: m x n", "n <= m and eig_min(X) >= 0 => sigma_min(T) ** 2 * eig_min(X) <= eig_min(T' @ X @ T)")
def eig_min_of_congruence(d, X, T, m, n):
    """A tall change of variables lowers the least eigenvalue by at most the square of its least singular value."""
    inner = d.use(congruence_of_order(eig_min(X) * eye(m), X, T))
    outer = eig_min(X) * d.have(psd_leq(sigma_min(T) ** 2 * eye(n), T.T @ T))
    return d.qed(
        by=d.use(laws.greatest_eigenvalue_bound(T.T @ X @ T, sigma_min(T) ** 2 * eig_min(X)), by=[inner, outer])
    )
