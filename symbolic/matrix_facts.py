"""Textbook facts about matrices that the derivations cite."""

from hypothesis import strategies as st
from lticheck.symbolic.quantities import eig_min, norm, spectral_radius

import lticheck
from lticheck.proofs import PI, SymbolicMatrix, all_of, cos, every, fact, identity, implies, shift, sqrt, total
from lticheck.strategies import matrices, reals

EXAMPLES = 80
SIZES = st.integers(1, 4)


def is_diagonal(X, condition):
    """X is diagonal, and each entry of its diagonal meets the condition."""
    return X.every_entry(lambda i, j: implies(i != j, X[i, j] == 0) & implies(i == j, condition(X[i, j])))


@fact(
    "toeplitz-eigenvalue", latex=r"\lambda_{\min}(\operatorname{tridiag}(\bar z, a, z)) = a - 2|z|\cos\frac{\pi}{n+1}"
)
def toeplitz_eigenvalue(X: SymbolicMatrix, Y: SymbolicMatrix, a, b, c):
    """The least eigenvalue of a Hermitian tridiagonal Toeplitz matrix, with a on its diagonal and b + ic above it."""
    n = X.rows
    S = shift(n)
    toeplitz = X.equals(a * identity(n) + b * (S + S.T)) & Y.equals(c * (S - S.T))
    return implies(toeplitz, eig_min(X, Y) == a - 2 * sqrt(b**2 + c**2) * cos(PI / (n + 1)))


@toeplitz_eigenvalue.instances(examples=EXAMPLES, n=st.integers(1, 5), a=reals(-3, 3), b=reals(-3, 3), c=reals(-3, 3))
def _toeplitz_examples(n, a, b, c):
    S = lticheck.matrix([[int(j == i + 1) for j in range(n)] for i in range(n)])
    return toeplitz_eigenvalue.holds_at(X=a * lticheck.eye(n) + b * (S + S.T), Y=c * (S - S.T), a=a, b=b, c=c)


@fact("diagonal-eigenvalue", latex=r"m \le \lambda_{\min}(\operatorname{diag}(x)) \le x_p \text{ if all } x_i \ge m")
def diagonal_eigenvalue(X: SymbolicMatrix, m, p: int):
    """The least eigenvalue of a diagonal matrix is its least entry."""
    premises = all_of(p >= 1, p <= X.rows, is_diagonal(X, lambda entry: entry >= m))
    return implies(premises, (m <= eig_min(X)) & (eig_min(X) <= X[p, p]))


@diagonal_eigenvalue.instances(examples=EXAMPLES, n=SIZES, x=lambda n: matrices(n, 1), p=lambda n: st.integers(1, n))
def _diagonal_examples(n, x, p):
    entries = [entry for (entry,) in x.tolist()]
    return diagonal_eigenvalue.holds_at(X=lticheck.diag(entries), m=min(entries), p=p)


@fact("schur-test", latex=r"\|X\|_2 \le \max(\|X\|_1, \|X\|_\infty)")
def schur_test(X: SymbolicMatrix, m):
    """The spectral norm is at most the largest absolute row sum or column sum."""
    rows = every(lambda i: total(lambda j: abs(X[i, j]), 1, X.columns) <= m, 1, X.rows)
    columns = every(lambda j: total(lambda i: abs(X[i, j]), 1, X.rows) <= m, 1, X.columns)
    return implies(rows & columns, norm(X) <= m)


@schur_test.instances(examples=EXAMPLES, n=SIZES, r=SIZES, X=lambda n, r: matrices(n, r))
def _schur_examples(n, r, X):
    return schur_test.holds_at(X=X, m=max(sum(map(abs, line)) for line in X.tolist() + X.T.tolist()))


@fact("triangular-spectrum", latex=r"\varrho(X) \le \max_i |X_{ii}| \text{ for triangular } X")
def triangular_spectrum(X: SymbolicMatrix, m):
    """The eigenvalues of an upper triangular matrix are on its diagonal."""
    triangular = X.every_entry(lambda i, j: implies(j < i, X[i, j] == 0) & implies(i == j, abs(X[i, j]) <= m))
    return implies(triangular, spectral_radius(X) <= m)


@triangular_spectrum.instances(examples=EXAMPLES, n=SIZES, X=lambda n: matrices(n, n))
def _triangular_examples(n, X):
    rows = [[entry * (j >= i) for j, entry in enumerate(row)] for i, row in enumerate(X.tolist())]
    return triangular_spectrum.holds_at(X=rows, m=max(abs(rows[i][i]) for i in range(n)))


@fact("radius-below-norm", examples=EXAMPLES, X=SIZES.flatmap(lambda n: matrices(n, n)), latex=r"\varrho(X) \le \|X\|")
def radius_below_norm(X: SymbolicMatrix):
    """No eigenvalue exceeds the norm."""
    return spectral_radius(X) <= norm(X)


@fact("rank-one-norm", latex=r"\|c\, u v^\top\| = |c|\, \|u\|\, \|v\|")
def rank_one_norm(X: SymbolicMatrix, c, u: SymbolicMatrix, v: SymbolicMatrix):
    """The norm of an outer product of two columns is the product of their lengths."""
    u.require_shape(X.rows, 1)
    return implies(X.equals(c * (u @ v.T)), (norm(X) >= 0) & (norm(X) ** 2 == c**2 * (u.T @ u)[1, 1] * (v.T @ v)[1, 1]))


@rank_one_norm.instances(
    examples=EXAMPLES, n=SIZES, c=reals(-3, 3), u=lambda n: matrices(n, 1), v=lambda n: matrices(n, 1)
)
def _outer_products(n, c, u, v):
    return rank_one_norm.holds_at(X=c * u @ v.T, c=c, u=u, v=v)
