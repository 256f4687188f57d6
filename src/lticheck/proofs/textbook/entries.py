"""Axioms that read a spectrum, a norm or a rank off a matrix's entries."""

from fractions import Fraction

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom
from lticheck.quantities import diag, matrix
from lticheck.strategies import matrices, reals
from lticheck.terms.language import every_entry, implies

EXAMPLES = 80
SIZES = st.integers(1, 4)


def is_diagonal(X, condition):
    """X is diagonal, and each entry of its diagonal meets the condition."""
    return every_entry(X, lambda i, j: implies(i != j, X[i, j] == 0) & implies(i == j, condition(X[i, j])))


tridiagonal_phases = axiom("tridiagonal-phases")


@tridiagonal_phases.instances(
    examples=EXAMPLES,
    n=SIZES,
    draws=lambda n: matrices(n, 3),
    slip=st.sampled_from(["", "", "", "corner", "skew", "no moduli"]),
)
def _with_rational_moduli(n, draws, slip):
    """The entries (p + iq)² have the modulus p² + q². Each slip breaks one premise."""
    rows = draws.tolist()
    above = matrix([[int(j == i + 1) for j in range(n)] for i in range(n)])
    parts = zip(*((p * p - q * q, 2 * p * q, p * p + q * q) for p, q, _ in rows), strict=True)
    (X, Y, size), D = (diag(part) @ above for part in parts), diag([x for *_, x in rows])
    far, lower = (9 if slip == "corner" else 0) * above**2, (-1 if slip == "skew" else 1) * X.T
    Z = D - (size + size.T + far + far.T) * (0 if slip == "no moduli" else 1)
    return tridiagonal_phases.holds_at(X=D + X + lower + far + far.T, Y=Y - Y.T, Z=Z)


perron_vector = axiom("perron-vector")


@perron_vector.instances(
    examples=EXAMPLES,
    n=SIZES,
    X=lambda n: matrices(n, n + 1),
    lam=reals(-3, 3),
    sign=st.sampled_from([-1, -1, -1, 1]),
)
def _built_around_an_eigenvector(n, X, lam, sign):
    """The diagonal is what makes w an eigenvector."""
    rows = X.tolist()
    w = [abs(row[-1]) + Fraction(1, 8) for row in rows]
    pulls = [[sign * abs(rows[i][j] + rows[j][i]) * (i != j) for j in range(n)] for i in range(n)]
    D = diag([lam - sum(pulls[i][j] * w[j] for j in range(n)) / w[i] for i in range(n)])
    return perron_vector.holds_at(Z=D + matrix(pulls), w=lambda i: w[i - 1], lam=lam)


diagonal_eigenvalue = axiom("diagonal-eigenvalue")


@diagonal_eigenvalue.instances(examples=EXAMPLES, n=SIZES, x=lambda n: matrices(n, 1), p=lambda n: st.integers(1, n))
def _diagonal_examples(n, x, p):
    entries = [entry for (entry,) in x.tolist()]
    return diagonal_eigenvalue.holds_at(X=diag(entries), m=min(entries), p=p)


def diagonal_above(X, least):
    return every_entry(X, lambda i, j: implies(i != j, X[i, j] == 0) & implies(i == j, X[i, j] >= least(i)))


diagonal_determinant = axiom("diagonal-determinant")


@diagonal_determinant.instances(
    examples=EXAMPLES,
    w=st.lists(st.integers(-3, 3), min_size=1, max_size=4),
    b=reals(Fraction(1, 8), 4),
    excess=reals(0, 1),
)
def _powers_on_the_diagonal(w, b, excess):
    X = diag([b**exponent + excess for exponent in w])
    return diagonal_determinant.holds_at(X=X, b=b, w=lambda i: w[i - 1], s=sum(w))


schur_test = axiom("schur-test")


@schur_test.instances(
    examples=EXAMPLES, n=SIZES, r=SIZES, X=lambda n, r: matrices(n, r), choice=st.sampled_from([max, max, min])
)
def _schur_examples(n, r, X, choice):
    """The smaller of the two largest sums meets only one of the premises."""
    largest_sums = [max(sum(map(abs, row)) for row in Y.tolist()) for Y in (X, X.T)]
    return schur_test.holds_at(X=X, m=choice(largest_sums))


triangular_spectrum = axiom("triangular-spectrum")


@triangular_spectrum.instances(examples=EXAMPLES, n=SIZES, X=lambda n: matrices(n, n))
def _triangular_examples(n, X):
    rows = [[entry * (j >= i) for j, entry in enumerate(row)] for i, row in enumerate(X.tolist())]
    return triangular_spectrum.holds_at(X=rows, m=max(abs(rows[i][i]) for i in range(n)))


rank_one_norm = axiom("rank-one-norm")


@rank_one_norm.instances(
    examples=EXAMPLES, n=SIZES, c=reals(-3, 3), u=lambda n: matrices(n, (1, 2)), v=lambda u: matrices(*u.shape)
)
def _outer_products(n, c, u, v):
    return rank_one_norm.holds_at(X=c * u @ v.T, c=c, u=u, v=v)


full_column_rank = axiom("full-column-rank", examples=EXAMPLES, X=matrices((1, 4), (1, 4)))
