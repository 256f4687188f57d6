"""Axioms that read a spectrum, a norm or a rank off a matrix's entries."""

from collections.abc import Callable
from fractions import Fraction

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom
from lticheck.proofs.matrices import SymbolicMatrix
from lticheck.proofs.textbook.norms import HORN_JOHNSON
from lticheck.quantities import Complex, det, diag, eig_min, matrix, norm, rank, spectral_radius, sqrt
from lticheck.strategies import matrices, reals
from lticheck.terms.language import all_of, every, every_entry, implies, indicator, total

EXAMPLES = 80
SIZES = st.integers(1, 4)


def is_diagonal(X, condition):
    """X is diagonal, and each entry of its diagonal meets the condition."""
    return every_entry(X, lambda i, j: implies(i != j, X[i, j] == 0) & implies(i == j, condition(X[i, j])))


def chain_balance(X, Y, w, i):
    """Row i of X + iY times w, with each entry off the diagonal replaced by minus its modulus."""

    def pull(j):
        return sqrt(X[i, j] ** 2 + Y[i, j] ** 2) * w(j)

    return X[i, i] * w(i) - indicator(i != 1) * pull(i - 1) - indicator(i != X.rows) * pull(i + 1)


def positive_eigenvector(X, Y, w, lam):
    return every(lambda i: (w(i) > 0) & (chain_balance(X, Y, w, i) == lam * w(i)), 1, X.rows)


@axiom("perron-tridiagonal", HORN_JOHNSON)
def perron_tridiagonal(X: SymbolicMatrix, Y: SymbolicMatrix, w: Callable, lam):
    """Phases do not change the spectrum of a Hermitian tridiagonal matrix T = X + iY, and once its entries off the
    diagonal are made negative, a positive eigenvector belongs to the least eigenvalue (Perron).
    """
    hermitian = every_entry(X, lambda i, j: (X[i, j] == X[j, i]) & (Y[i, j] == -Y[j, i]))
    tridiagonal = every_entry(X, lambda i, j: implies(j > i + 1, (X[i, j] == 0) & (Y[i, j] == 0)))
    return implies(all_of(hermitian, tridiagonal, positive_eigenvector(X, Y, w, lam)), eig_min(Complex(X, Y)) == lam)


@perron_tridiagonal.instances(
    examples=EXAMPLES,
    n=SIZES,
    draws=lambda n: matrices(n, 3),
    lam=reals(-3, 3),
    corners=st.sampled_from([(0, 0), (0, 0), (9, 9), (0, 9)]),
)
def _built_around_an_eigenvector(n, draws, lam, corners):
    """The entries (p + iq)² have the rational modulus p² + q², and the diagonal is what makes w an eigenvector."""
    rows = draws.tolist()
    w = [0, *(abs(height) + Fraction(1, 8) for *_, height in rows), 0]
    sizes = [0, *(p * p + q * q for p, q, _ in rows)]
    above = matrix([[int(j == i + 1) for j in range(n)] for i in range(n)])
    X, Y = (diag(part) @ above for part in zip(*((p * p - q * q, 2 * p * q) for p, q, _ in rows), strict=True))
    D = diag([lam + (sizes[i - 1] * w[i - 1] + sizes[i] * w[i + 1]) / w[i] for i in range(1, n + 1)])
    far = corners[0] * above**2 + corners[1] * above.T**2
    return perron_tridiagonal.holds_at(X=D + X + X.T + far, Y=Y - Y.T, w=w.__getitem__, lam=lam)


@axiom("diagonal-eigenvalue", HORN_JOHNSON)
def diagonal_eigenvalue(X: SymbolicMatrix, m, p: int):
    """The least eigenvalue of a diagonal matrix is its least entry."""
    premises = all_of(p >= 1, p <= X.rows, is_diagonal(X, lambda entry: entry >= m))
    return implies(premises, (m <= eig_min(X)) & (eig_min(X) <= X[p, p]))


@diagonal_eigenvalue.instances(examples=EXAMPLES, n=SIZES, x=lambda n: matrices(n, 1), p=lambda n: st.integers(1, n))
def _diagonal_examples(n, x, p):
    entries = [entry for (entry,) in x.tolist()]
    return diagonal_eigenvalue.holds_at(X=diag(entries), m=min(entries), p=p)


def diagonal_above(X, least):
    return every_entry(X, lambda i, j: implies(i != j, X[i, j] == 0) & implies(i == j, X[i, j] >= least(i)))


@axiom("diagonal-determinant", HORN_JOHNSON)
def diagonal_determinant(X: SymbolicMatrix, b, w: Callable, s):
    """The determinant of a diagonal matrix is the product of its entries."""
    premises = all_of(b > 0, diagonal_above(X, lambda i: b ** w(i)), total(lambda i: w(i), 1, X.rows) == s)
    return implies(premises, det(X) >= b**s)


@diagonal_determinant.instances(
    examples=EXAMPLES,
    w=st.lists(st.integers(-3, 3), min_size=1, max_size=4),
    b=reals(Fraction(1, 8), 4),
    excess=reals(0, 1),
)
def _powers_on_the_diagonal(w, b, excess):
    X = diag([b**exponent + excess for exponent in w])
    return diagonal_determinant.holds_at(X=X, b=b, w=lambda i: w[i - 1], s=sum(w))


@axiom("schur-test", HORN_JOHNSON)
def schur_test(X: SymbolicMatrix, m):
    """The spectral norm is at most the largest absolute row sum or column sum."""
    rows = every(lambda i: total(lambda j: abs(X[i, j]), 1, X.columns) <= m, 1, X.rows)
    columns = every(lambda j: total(lambda i: abs(X[i, j]), 1, X.rows) <= m, 1, X.columns)
    return implies(rows & columns, norm(X) <= m)


@schur_test.instances(examples=EXAMPLES, n=SIZES, r=SIZES, X=lambda n, r: matrices(n, r))
def _schur_examples(n, r, X):
    return schur_test.holds_at(X=X, m=max(sum(map(abs, line)) for line in X.tolist() + X.T.tolist()))


@axiom("triangular-spectrum", HORN_JOHNSON)
def triangular_spectrum(X: SymbolicMatrix, m):
    """The eigenvalues of an upper triangular matrix are on its diagonal."""
    triangular = every_entry(X, lambda i, j: implies(j < i, X[i, j] == 0) & implies(i == j, abs(X[i, j]) <= m))
    return implies(triangular, spectral_radius(X) <= m)


@triangular_spectrum.instances(examples=EXAMPLES, n=SIZES, X=lambda n: matrices(n, n))
def _triangular_examples(n, X):
    rows = [[entry * (j >= i) for j, entry in enumerate(row)] for i, row in enumerate(X.tolist())]
    return triangular_spectrum.holds_at(X=rows, m=max(abs(rows[i][i]) for i in range(n)))


@axiom("rank-one-norm", HORN_JOHNSON)
def rank_one_norm(X: SymbolicMatrix, c, u: SymbolicMatrix, v: SymbolicMatrix):
    """The norm of an outer product of two columns is the product of their lengths."""
    return implies(
        u.columns == 1 and X == c * (u @ v.T),
        (norm(X) >= 0) & (norm(X) ** 2 == c**2 * (u.T @ u)[1, 1] * (v.T @ v)[1, 1]),
    )


@rank_one_norm.instances(
    examples=EXAMPLES, n=SIZES, c=reals(-3, 3), u=lambda n: matrices(n, (1, 2)), v=lambda u: matrices(*u.shape)
)
def _outer_products(n, c, u, v):
    return rank_one_norm.holds_at(X=c * u @ v.T, c=c, u=u, v=v)


@axiom("full-column-rank", HORN_JOHNSON, examples=EXAMPLES, X=matrices((1, 4), (1, 4)))
def full_column_rank(X: SymbolicMatrix):
    """Columns with a positive definite Gram matrix are independent."""
    return implies(eig_min(X.T @ X) > 0, rank(X) == X.columns)
