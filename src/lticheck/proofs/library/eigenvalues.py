"""The eigenvalues of a symmetric matrix, by index. They count from 0 and from the least on."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import covariance, is_projector, projector
from lticheck.proofs.library.order import (
    congruence_of_order,
    eig_max_least_bound,
    in_kernel_by_trace,
    norm_of_gram,
    norm_of_semidefinite,
)
from lticheck.proofs.library.ranks import (
    projector_bounds,
    projector_on_everything,
    projector_within,
    rank_of_a_projector,
    rank_of_product,
    rank_of_sum,
    rows_within_projector,
)
from lticheck.proofs.matrices import matrix_variable
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.textbook.linear_algebra import eigenprojector, spectral_theorem
from lticheck.quantities import eig_max, eig_min, eye, lyap, norm, pinv, psd_leq, rank, trace
from lticheck.quantities.spectra import eigenvalue


@lemma(
    "X: n x n, P: n x n, D: n x n, a, b",
    f"""{projector("P")} and psd_leq(a * P, P @ X @ P) and psd_leq(X, b * eye(n) + D) and rank(D) < trace(P)
    => a <= b""",
    unasked=False,
)
def by_dimensions(d, X, P, D, a, b, n):
    """A subspace meets the kernel of every matrix whose rank is below its dimension."""
    Z = matrix_variable("Z", n, n)
    with d.suppose(is_projector(Z), P @ Z == Z, D @ Z == 0 * Z, trace(Z) > 0):
        sides = [d.use(congruence_of_order(*pair, Z)) for pair in ((a * P, P @ X @ P), (X, b * eye(n) + D))]
        common = d.have(a <= b, by=d.have(a * trace(Z) <= b * trace(Z), by=sides))
    return d.qed(by=d.use(common.at(Z=P - pinv(D @ P) @ D @ P), by=d.use(rows_within_projector(P, D))))


@lemma(
    "X: n x n, k: integer, b, D: n x n",
    "X == X' and 0 <= k and rank(D) + k < n and psd_leq(X, b * eye(n) + D) => eigenvalue(X, k) <= b",
    unasked=False,
)
def eigenvalue_at_most(d, X, k, b, D, n):
    """Half of Courant and Fischer's theorem: a bound that holds up to a matrix of low rank bounds an eigenvalue."""
    inside = d.have(k < n)
    spectral = d.use(spectral_theorem(X, k), by=inside)
    return d.qed(
        by=d.use(by_dimensions(X, eye(n) - eigenprojector(X, k), D, eigenvalue(X, k), b), by=[spectral, inside])
    )


def excess(X, k):
    """The part of X above its eigenvalue k."""
    return (X - eigenvalue(X, k) * eye(X.rows)) @ (eye(X.rows) - eigenprojector(X, k + 1))


_EXCESS = "(X - eigenvalue(X, k) * eye(n)) @ (eye(n) - eigenprojector(X, k + 1))"


@lemma(
    "X: n x n, k: integer",
    f"X == X' and 0 <= k < n => rank({_EXCESS}) + k < n and psd_leq(X, eigenvalue(X, k) * eye(n) + {_EXCESS})",
    unasked=False,
)
def eigenvalue_attained(d, X, k, n):
    """The other half: each eigenvalue is such a bound."""
    spectral, rest = d.use(spectral_theorem(X, k + 1)), eye(n) - eigenprojector(X, k + 1)
    low = [rank_of_product(X - eigenvalue(X, k) * eye(n), rest), d.use(rank_of_a_projector(rest), by=spectral)]
    return d.qed(by=[spectral, *low])


@lemma(
    "X: n x n, Y: n x n, k: integer, c",
    "X == X' and Y == Y' and 0 <= k < n and psd_leq(X, Y + c * eye(n)) => eigenvalue(X, k) <= eigenvalue(Y, k) + c",
    unasked=False,
)
def eigenvalue_shifted(d, X, Y, k, c):
    """Each eigenvalue follows the order, up to a shift."""
    return d.qed(
        by=d.use(eigenvalue_at_most(X, k, eigenvalue(Y, k) + c, excess(Y, k)), by=d.use(eigenvalue_attained(Y, k)))
    )


@lemma(
    "X: n x n, Y: n x n, k: integer",
    "X == X' and Y == Y' and 0 <= k < n and psd_leq(X, Y) => eigenvalue(X, k) <= eigenvalue(Y, k)",
)
def eigenvalue_monotone(d, X, Y, k):
    """Each eigenvalue grows with the matrix."""
    return d.qed(by=d.use(eigenvalue_shifted(X, Y, k, 0)))


@lemma(
    "X: n x n, Y: n x n, k: integer",
    """X == X' and Y == Y' and 0 <= k < n
    => eig_min(X - Y) <= eigenvalue(X, k) - eigenvalue(Y, k) <= eig_max(X - Y)
    and eigenvalue(X, k) - eigenvalue(Y, k) <= norm(X - Y) and eigenvalue(Y, k) - eigenvalue(X, k) <= norm(X - Y)""",
)
def eigenvalue_weyl(d, X, Y, k):
    """Each eigenvalue moves by no more than the matrix does (Weyl)."""
    shifts = (X, Y, eig_max(X - Y)), (Y, X, -eig_min(X - Y)), (X, Y, norm(X - Y)), (Y, X, norm(X - Y))
    return d.qed(by=[d.use(eigenvalue_shifted(U, V, k, c)) for U, V, c in shifts])


@lemma(
    "X: n x n, Y: n x n, i: integer, j: integer",
    "X == X' and Y == Y' and 0 <= i and i + rank(X - Y) <= j < n => eigenvalue(X, i) <= eigenvalue(Y, j)",
)
def eigenvalue_interlacing(d, X, Y, i, j):
    """A change of rank r moves each eigenvalue by at most r places."""
    known = [d.use(eigenvalue_attained(Y, j)), rank_of_sum(excess(Y, j), X - Y)]
    return d.qed(by=d.use(eigenvalue_at_most(X, i, eigenvalue(Y, j), excess(Y, j) + (X - Y)), by=known))


@lemma("X: n x n, i: integer, j: integer", "X == X' and 0 <= i <= j < n => eigenvalue(X, i) <= eigenvalue(X, j)")
def eigenvalues_ascend(d, X, i, j):
    """The eigenvalues are in ascending order."""
    return d.qed(
        by=d.use(eigenvalue_at_most(X, i, eigenvalue(X, j), excess(X, j)), by=d.use(eigenvalue_attained(X, j)))
    )


@lemma(
    "X: n x n, Y: n x n, i: integer, j: integer, k: integer",
    """X == X' and Y == Y' and 0 <= i < n and 0 <= j < n and 0 <= k and k + n - 1 <= i + j
    => eigenvalue(X + Y, k) <= eigenvalue(X, i) + eigenvalue(Y, j)""",
)
def eigenvalue_of_sum(d, X, Y, i, j, k):
    """Weyl's inequality for the eigenvalues of a sum."""
    known = [
        d.use(eigenvalue_attained(X, i)),
        d.use(eigenvalue_attained(Y, j)),
        rank_of_sum(excess(X, i), excess(Y, j)),
    ]
    bound = eigenvalue(X, i) + eigenvalue(Y, j)
    return d.qed(by=d.use(eigenvalue_at_most(X + Y, k, bound, excess(X, i) + excess(Y, j)), by=known))


@lemma(
    "X: n x n, U: n x p, i: integer, j: integer",
    """X == X' and U' @ U == eye(p) and 0 <= i and i + n - p <= j < n and 0 <= j
    => eigenvalue(U' @ X @ U, i) <= eigenvalue(X, j)""",
)
def eigenvalue_of_compression(d, X, U, i, j, n):
    """Cauchy's interlacing, from above."""
    D, attained = excess(X, j), d.use(eigenvalue_attained(X, j))
    known = [d.use(congruence_of_order(X, eigenvalue(X, j) * eye(n) + D, U), by=attained), attained]
    known += [rank_of_product(U.T, D), rank_of_product(U.T @ D, U)]
    return d.qed(by=d.use(eigenvalue_at_most(U.T @ X @ U, i, eigenvalue(X, j), U.T @ D @ U), by=known))


@lemma(
    "X: n x n",
    "X == X' => eigenprojector(X, n) == eye(n) and trace(X) == sum(i -> eigenvalue(X, i), 0, n - 1)",
    unasked=False,
)
def trace_as_sum(d, X, n):
    """The trace is the sum of the eigenvalues."""
    spectral = d.use(spectral_theorem(X, n))
    whole = d.use(projector_on_everything(eigenprojector(X, n)), by=spectral)
    return d.qed(by=[spectral, whole])


@lemma("X: n x n, k: integer", "X == X' and k == n - 1 => eigenvalue(X, k) == eig_max(X)")
def last_eigenvalue(d, X, k, n):
    """The last eigenvalue is the greatest."""
    known = [d.use(spectral_theorem(X, n)), d.use(trace_as_sum(X))]
    return d.qed(by=d.use(eig_max_least_bound(X, eigenvalue(X, k)), by=known))


@lemma("X: n x n, k: integer", "X == X' and k == 0 => eigenvalue(X, k) == eig_min(X)")
def first_eigenvalue(d, X, k, n):
    """The first is the least."""
    spectral = d.use(spectral_theorem(X, 0))
    nothing = d.have(
        eigenprojector(X, 0) == 0 * X, by=[spectral, d.use(projector_within(eigenprojector(X, 0), 0 * X), by=spectral)]
    )
    return d.qed(by=d.use(laws.greatest_eigenvalue_bound(X, eigenvalue(X, k)), by=[spectral, nothing]))


@lemma(
    "X: n x n",
    f"""X == X' => {projector("eigenprojector(X, 1)")} and trace(eigenprojector(X, 1)) == 1
    and X @ eigenprojector(X, 1) == eig_min(X) * eigenprojector(X, 1)""",
    unasked=False,
)
def least_eigenvector(d, X, n):
    """The least eigenvalue has an eigenvector, given here by the projector on it."""
    P, spectral = eigenprojector(X, 1), d.use(spectral_theorem(X, 1))
    form = d.have(trace(X @ P) <= eig_min(X), by=[spectral, d.use(first_eigenvalue(X, 0))])
    return d.qed(by=[spectral, d.use(in_kernel_by_trace(X - eig_min(X) * eye(n), P), by=[form, spectral])])


@lemma(
    "X: n x n, A: n x n", f"{covariance('X')} => eig_min(-(A @ X + X @ A')) <= 2 * norm(A) * eig_min(X)", unasked=False
)
def least_eigenvalue_of_flow(d, X, A, n):
    """At its least eigenvector, the form of X changes along x′ = A′x no faster than the norm of A allows."""
    P, vector, Q = eigenprojector(X, 1), d.use(least_eigenvector(X)), -(A @ X + X @ A.T)
    floor = d.have(
        eig_min(Q) <= -2 * eig_min(X) * trace(A @ P), by=[vector, d.use(congruence_of_order(eig_min(Q) * eye(n), Q, P))]
    )
    drift = d.have(-trace(A @ P) <= norm(A), by=[vector, d.use(congruence_of_order(-A, norm(A) * eye(n), P))])
    return d.qed(by=[floor, eig_min(X) * drift, d.use(laws.greatest_eigenvalue_bound(X, 0))])


@lemma(
    "A: n x n, Q: n x n",
    f"""spectral_abscissa(A) < 0 and {covariance("Q")} => eig_min(Q) <= 2 * norm(A) * eig_min(lyap(A, Q))""",
    sees="eig_min(lyap(A, Q))",
)
def lyap_least_eigenvalue(d, A, Q):
    """So the solution of Lyapunov's equation has a floor."""
    return d.qed(by=d.use(least_eigenvalue_of_flow(lyap(A, Q), A)))


@lemma(
    "X: n x n, Y: n x n, k: integer", "X == X' and Y == Y' and rank(X - Y) <= k < n => eig_min(X) <= eigenvalue(Y, k)"
)
def eig_min_interlacing(d, X, Y, k):
    """A change of rank k leaves the least eigenvalue below eigenvalue k."""
    return d.qed(by=[d.use(eigenvalue_interlacing(X, Y, 0, k)), d.use(first_eigenvalue(X, 0))])


@lemma(
    "X: n x n, Y: n x n, k: integer",
    "X == X' and Y == Y' and 0 <= k and k + rank(X - Y) < n => eigenvalue(X, k) <= eig_max(Y)",
)
def eig_max_interlacing(d, X, Y, k, n):
    """The same at the other end."""
    return d.qed(by=[d.use(eigenvalue_interlacing(X, Y, k, n - 1)), d.use(last_eigenvalue(Y, n - 1))])


@lemma(
    "X: n x n, i: integer, j: integer",
    "X == X' and 0 <= i < n and i + j == n - 1 => eigenvalue(-X, i) == -eigenvalue(X, j)",
)
def eigenvalue_of_negative(d, X, i, j, n):
    """Negating a matrix reverses its eigenvalues."""
    spectral, P, value = d.use(spectral_theorem(X, j)), eigenprojector(X, j), eigenvalue(X, j)
    D = (value * eye(n) - X) @ P
    low = d.have(
        rank(D) <= j, by=[rank_of_product(value * eye(n) - X, P), d.use(rank_of_a_projector(P), by=spectral), spectral]
    )
    below = d.use(eigenvalue_at_most(-X, i, -value, D), by=[low, spectral, d.have(j < n)])
    zero = [d.use(first_eigenvalue(-X + X, 0)), d.use(laws.greatest_eigenvalue_bound(-X + X, 0))]
    return d.qed(by=[below, d.use(eigenvalue_of_sum(-X, X, i, j, 0)), *zero])


@lemma(
    "X: n x n, U: n x p, i: integer, j: integer",
    "X == X' and U' @ U == eye(p) and 0 <= i <= j < p and p <= n => eigenvalue(X, i) <= eigenvalue(U' @ X @ U, j)",
)
def eigenvalue_of_compression_below(d, X, U, i, j, n, p):
    """Cauchy's interlacing, from below."""
    mirrored = [
        d.use(eigenvalue_of_negative(X, n - 1 - i, i)),
        d.use(eigenvalue_of_negative(U.T @ X @ U, p - 1 - j, j)),
    ]
    return d.qed(by=[d.use(eigenvalue_of_compression(-X, U, p - 1 - j, n - 1 - i)), *mirrored])


_TOP = "eigenprojector(-(X' @ X), 1)"


@lemma(
    "X: m x n",
    f"{covariance(_TOP)} and trace({_TOP}) == 1 and trace(X' @ X @ {_TOP}) == norm(X) ** 2",
    unasked=False,
)
def norm_attained(d, X):
    """The norm is attained at a unit vector, given here by the projector on it."""
    P, vector = eigenprojector(-(X.T @ X), 1), d.use(least_eigenvector(-(X.T @ X)))
    top = d.have(eig_max(X.T @ X) == norm(X) ** 2, by=[d.use(norm_of_semidefinite(X.T @ X)), norm_of_gram(X)])
    return d.qed(by=[vector, top, d.use(projector_bounds(P), by=vector)])


@lemma(
    "X: n x n, U: n x k",
    "X == X' and U' @ U == eye(k) and k <= n => sum(i -> eigenvalue(X, i), 0, k - 1) <= trace(U' @ X @ U)",
)
def ky_fan(d, X, U, k, n):
    """No k orthonormal columns make the trace smaller than the k least eigenvalues do (Ky Fan)."""
    P, spectral, value, Q = eigenprojector(X, k), d.use(spectral_theorem(X, k)), eigenvalue(X, k - 1), U @ U.T
    inside = d.use(congruence_of_order(X @ P, value * P, eye(n) - Q), by=spectral)
    with d.suppose(k < n):
        higher = d.use(
            (eigenvalue(X, k) - value) * d.have(psd_leq(P, eye(n)), by=spectral),
            by=d.use(eigenvalues_ascend(X, k - 1, k)),
        )
        usual = d.have(psd_leq(value * (eye(n) - P), X @ (eye(n) - P)), by=[spectral, higher])
    with d.suppose(k >= n):
        whole = d.have(usual.statement, by=d.use(projector_on_everything(P), by=spectral))
    outside = d.use(
        congruence_of_order(value * (eye(n) - P), X @ (eye(n) - P), U), by=d.have(usual.statement, by=[usual, whole])
    )
    return d.qed(by=[inside, outside, spectral])
