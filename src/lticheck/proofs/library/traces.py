"""Traces and the Frobenius norm."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import semidefinite
from lticheck.proofs.library.numbers import below_by_squares, equal_by_squares
from lticheck.proofs.library.order import congruence_of_order, gram_is_semidefinite, sigma_min_of_transpose
from lticheck.proofs.textbook import norms as laws
from lticheck.quantities import eig_max, eig_min, eye, norm, sigma_min, sqrt, trace
from lticheck.quantities.spectra import frobenius_norm
from lticheck.terms.language import number


@lemma("X: m x n", "norm(X) <= frobenius_norm(X)")
def norm_below_frobenius(d, X):
    """The norm is at most the Frobenius norm."""
    below = d.use(laws.semidefinite_spectrum(X.T @ X))
    return d.qed(by=d.use(laws.least_bound(X, 1, trace(X.T @ X)), by=below))


@lemma("X: m x n", "frobenius_norm(X') == frobenius_norm(X)")
def frobenius_of_transpose(d, X):
    """A matrix and its transpose have the same Frobenius norm."""
    return d.qed(by=[d.have(frobenius_norm(Y) <= frobenius_norm(Y.T)) for Y in (X, X.T)])


@lemma("X: m x n", "frobenius_norm(X) ** 2 <= m * norm(X) ** 2 and frobenius_norm(X) ** 2 <= n * norm(X) ** 2")
def frobenius_below_norm(d):
    """The Frobenius norm is at most the norm times the root of either size."""
    return d.qed()


@lemma(
    "X: m x n, Y: n x p", "frobenius_norm(X @ Y) <= norm(X) * frobenius_norm(Y)", sees="frobenius_norm(X @ Y), norm(X)"
)
def frobenius_of_left_multiple(d, X, Y):
    """A left factor raises the Frobenius norm at most by its own norm."""
    return d.qed(by=d.have(trace(Y.T @ X.T @ X @ Y) <= norm(X) ** 2 * trace(Y.T @ Y)))


@lemma(
    "X: m x n, Y: n x p", "frobenius_norm(X @ Y) <= frobenius_norm(X) * norm(Y)", sees="frobenius_norm(X @ Y), norm(Y)"
)
def frobenius_of_right_multiple(d, X, Y):
    """So does a right factor."""
    return d.qed(by=d.have(trace(X @ Y @ Y.T @ X.T) <= norm(Y) ** 2 * trace(X @ X.T)))


@lemma("X: m x n, Y: n x p", "frobenius_norm(X @ Y) <= frobenius_norm(X) * frobenius_norm(Y)")
def frobenius_of_product(d, X, Y):
    """The Frobenius norm is submultiplicative."""
    return d.qed(by=[frobenius_of_left_multiple(X, Y), norm_below_frobenius(X)])


@lemma("X: m x n, Y: n x p", "n <= m => sigma_min(X) * frobenius_norm(Y) <= frobenius_norm(X @ Y)")
def frobenius_of_product_below(d, X, Y):
    """A tall factor shrinks the Frobenius norm by at most its least singular value."""
    return d.qed(by=d.have(sigma_min(X) ** 2 * trace(Y.T @ Y) <= trace(Y.T @ X.T @ X @ Y)))


@lemma("X: m x n, Y: m x n", "trace(X' @ Y) ** 2 <= trace(X' @ X) * trace(Y' @ Y)")
def cauchy_schwarz(d):
    """Cauchy and Schwarz's inequality, for the inner product of matrices."""
    return d.qed()


@lemma("X: m x n, Y: n x m", "abs(trace(X @ Y)) <= frobenius_norm(X) * frobenius_norm(Y)")
def trace_below_frobenius(d, X, Y):
    """The same, with Frobenius norms."""
    bound = frobenius_norm(X) * frobenius_norm(Y)
    squares = d.have(abs(trace(X @ Y)) ** 2 <= bound**2, by=cauchy_schwarz(X.T, Y))
    return d.qed(by=d.use(below_by_squares(abs(trace(X @ Y)), bound), by=squares))


@lemma("X: m x n, Y: m x n", "frobenius_norm(X + Y) <= frobenius_norm(X) + frobenius_norm(Y)")
def frobenius_triangle(d, X, Y):
    """The triangle inequality for the Frobenius norm."""
    bound = frobenius_norm(X) + frobenius_norm(Y)
    inner = d.have(
        trace(X.T @ Y) <= frobenius_norm(X) * frobenius_norm(Y),
        by=[trace_below_frobenius(X.T, Y), frobenius_of_transpose(X)],
    )
    return d.qed(by=d.use(below_by_squares(frobenius_norm(X + Y), bound), by=inner))


@lemma("c, X: m x n", "frobenius_norm(c * X) == abs(c) * frobenius_norm(X)")
def frobenius_homogeneous(d, c, X):
    """The Frobenius norm is homogeneous."""
    left, right = frobenius_norm(c * X), abs(c) * frobenius_norm(X)
    return d.qed(by=d.use(equal_by_squares(left, right), by=d.have(right >= 0)))


@lemma("X: n x n", "trace(X) ** 2 <= n * trace(X' @ X)")
def trace_squared(d, X, n):
    """The square of the trace is at most n times the energy."""
    return d.qed(by=cauchy_schwarz(eye(n), X))


@lemma("X: n x n", "X == X' and psd_leq(zeros(n, n), X) => norm(X) <= trace(X)")
def norm_below_trace(d, X):
    """The norm of a semidefinite matrix is at most its trace."""
    return d.qed(by=d.use(laws.symmetric_bound(X, trace(X)), by=d.use(laws.semidefinite_spectrum(X))))


@lemma(
    "X: n x n, Y: n x n",
    "Y == Y' and psd_leq(zeros(n, n), Y) => eig_min(X) * trace(Y) <= trace(X @ Y) <= eig_max(X) * trace(Y)",
)
def trace_by_eigenvalues(d, X, Y, n):
    """Against a semidefinite matrix, a matrix acts in a trace as a number between its extreme eigenvalues."""
    gaps = X - eig_min(X) * eye(n), eig_max(X) * eye(n) - X
    return d.qed(by=[d.use(laws.trace_of_product(Y, gap)) for gap in gaps])


@lemma("X: n x n, Y: n x n", "Y == Y' and psd_leq(zeros(n, n), Y) => abs(trace(X @ Y)) <= norm(X) * trace(Y)")
def trace_by_norm(d, X, Y, n):
    """That number is at most its norm in modulus."""
    return d.qed(by=[d.use(laws.trace_of_product(Y, norm(X) * eye(n) + Z)) for Z in (X, -X)])


@lemma(
    "X: n x n, Y: n x n",
    """X == X' and psd_leq(zeros(n, n), X) and Y == Y' and psd_leq(zeros(n, n), Y)
    => 0 <= trace(X @ Y) <= trace(X) * trace(Y)""",
)
def trace_of_semidefinite_product(d, X, Y, n):
    """The trace is submultiplicative on semidefinite matrices."""
    gap = d.use(laws.trace_of_product(Y, trace(X) * eye(n) - X), by=d.use(laws.semidefinite_spectrum(X)))
    return d.qed(by=[gap, d.use(laws.trace_of_product(X, Y))])


@lemma("X: n x n", "X == X' and psd_leq(zeros(n, n), X) => frobenius_norm(X) <= trace(X)")
def frobenius_below_trace(d, X):
    """The Frobenius norm of a semidefinite matrix is at most its trace."""
    return d.qed(
        by=d.use(
            below_by_squares(frobenius_norm(X), trace(X)),
            by=[trace_of_semidefinite_product(X, X), d.have(trace(X) >= 0)],
        )
    )


@lemma("X: m x n, Y: p x q", "trace(X' @ X) <= trace(Y' @ Y) => frobenius_norm(X) <= frobenius_norm(Y)", unasked=False)
def frobenius_by_grams(d, X, Y):
    """The matrix with the smaller energy has the smaller Frobenius norm."""
    return d.qed(by=d.use(below_by_squares(frobenius_norm(X), frobenius_norm(Y))))


@lemma(
    "X: m x n, Y: m x n",
    """frobenius_norm(X - Y) <= frobenius_norm(X) + frobenius_norm(Y)
    and frobenius_norm(X) - frobenius_norm(Y) <= frobenius_norm(X - Y) and frobenius_norm(Y) - frobenius_norm(X)
    <= frobenius_norm(X - Y)""",
)
def frobenius_of_difference(d, X, Y):
    """The triangle inequality for a difference, both ways."""
    triangles = [frobenius_triangle(X, -Y), frobenius_triangle(X - Y, Y), frobenius_triangle(Y - X, X)]
    return d.qed(by=[*triangles, frobenius_homogeneous(-1, Y), frobenius_homogeneous(-1, X - Y)])


@lemma("X: m x n, Y: n x p", "n <= p => frobenius_norm(X) * sigma_min(Y) <= frobenius_norm(X @ Y)")
def frobenius_of_product_below_right(d, X, Y):
    """A wide factor on the right shrinks the Frobenius norm by at most its least singular value."""
    turned = [frobenius_of_transpose(X), frobenius_of_transpose(X @ Y), sigma_min_of_transpose(Y)]
    return d.qed(by=[d.use(frobenius_of_product_below(Y.T, X.T)), *turned])


@lemma(
    "U: m x n, X: m x n",
    """n <= m and U' @ X == X' @ U and psd_leq(zeros(n, n), X' @ U)
    => 2 * (sqrt(2) - 1) * sigma_min(X) ** 2 * frobenius_norm(U - X) ** 2 <= frobenius_norm(U @ U' - X @ X') ** 2""",
    sees="frobenius_norm(U @ U' - X @ X'), sigma_min(X); frobenius_norm(X @ X' - U @ U'), sigma_min(X)",
)
def aligned_factors(d, U, X, n):
    """Aligned factors are no farther apart than their products allow (after Tu, Boczar and others)."""
    D, root = U - X, sqrt(number(2))
    G = D.T @ D
    weights = [d.have(root >= 1), d.have(root <= 2)]
    aligned = d.use(
        (2 - root) * d.have(0 <= trace(G @ X.T @ U), by=d.use(laws.trace_of_product(G, X.T @ U))), by=weights
    )
    floor = d.use(laws.trace_of_product(G, X.T @ X - sigma_min(X) ** 2 * eye(n)))
    square = gram_is_semidefinite(G + root * (X.T @ D))
    return d.qed(by=[aligned, d.use((root - 1) * floor, by=weights), square])


@lemma(
    "G: m x n, H: m x m, S: n x n, b",
    """H == H' and S == S' and psd_leq(zeros(n, n), S) and b >= 0 and psd_leq(b * eye(m), H)
    => eig_min(S) * b * frobenius_norm(G) ** 2 <= trace(G' @ H @ G @ S)
    <= norm(S) * norm(H) * frobenius_norm(G) ** 2""",
    unasked=False,
)
def weighted_energy(d, G, H, S, b, m):
    """Weights on both sides change a matrix's energy by no more than their extreme eigenvalues do."""
    Y = G.T @ H @ G
    sign, floor = d.have(semidefinite(Y)), d.use(laws.greatest_eigenvalue_bound(S, 0))
    low = d.use(congruence_of_order(b * eye(m), H, G))
    high = d.use(congruence_of_order(H, norm(H) * eye(m), G))
    sides = [d.have(b * trace(G.T @ G) <= trace(Y), by=low), d.have(trace(Y) <= norm(H) * trace(G.T @ G), by=high)]
    both = [d.use(trace_by_eigenvalues(S, Y), by=sign), d.use(trace_by_norm(S, Y), by=sign)]
    return d.qed(by=[*both, d.use(eig_min(S) * sides[0], by=floor), norm(S) * sides[1]])


@lemma(
    "X: n x n, W: n x n",
    "X == X' and psd_leq(zeros(n, n), X) and eig_min(W) >= 0 => eig_min(W) * norm(X) <= trace(X @ W)",
)
def norm_by_weighted_trace(d, X, W):
    """A weighted trace bounds the norm of a semidefinite matrix."""
    return d.qed(by=[d.use(trace_by_eigenvalues(W, X)), d.use(eig_min(W) * d.use(norm_below_trace(X)))])
