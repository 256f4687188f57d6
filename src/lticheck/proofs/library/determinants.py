"""The algebra of determinants."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import BLOCKS, PARTS
from lticheck.proofs.library.inverses import one_by_one
from lticheck.proofs.textbook.linear_algebra import determinant_product, determinant_triangular
from lticheck.quantities import block, det, eye, inv, zeros
from lticheck.terms.language import number


@lemma("X: n x n, Y: n x n", "det(X @ Y) == det(X) * det(Y)")
def det_of_product(d, X, Y):
    """The determinant is multiplicative."""
    return d.qed(by=determinant_product(X, Y, 1))


@lemma("X: n x n", "det(X') == det(X)")
def det_of_transpose(d, X):
    """A matrix and its transpose have the same determinant."""
    return d.qed(by=determinant_product(X, X, 1))


@lemma("n: integer", "n >= 1 => det(eye(n)) == 1", sees="det(eye(n))")
def det_of_identity(d, n):
    """The identity has the determinant 1."""
    return d.qed(by=[determinant_product(eye(n), eye(n), 1), d.have(number(1) ** n == 1)])


@lemma("c, X: n x n", "det(c * X) == c ** n * det(X)")
def det_of_multiple(d, c, X, n):
    """The determinant is homogeneous of degree n."""
    return d.qed(by=determinant_product(c * eye(n), X, c))


@lemma("X: n x n", "det(X) != 0 => det(inv(X)) * det(X) == 1")
def det_of_inverse(d, X, n):
    """The determinant of the inverse is the reciprocal."""
    return d.qed(by=[det_of_product(inv(X), X), det_of_identity(n)])


@lemma("X: n x n, k: integer", "k >= 0 => det(X ** k) == det(X) ** k")
def det_of_power(d, X, k, n):
    """The determinant of a power."""
    return d.qed(
        by=d.induction(d.target, on=k, base=det_of_identity(n), step=lambda so_far: [so_far, det_of_product(X, X**k)])
    )


@lemma("A: m x m, B: m x n, D: n x n", "det(vstack(hstack(A, B), hstack(zeros(n, m), D))) == det(A) * det(D)")
def det_of_upper_blocks(d, A, B, D):
    """The determinant of a block triangular matrix is the product of its diagonal blocks' determinants."""
    return d.qed(by=determinant_triangular(A, B, D))


@lemma("A: m x m, C: n x m, D: n x n", "det(vstack(hstack(A, zeros(m, n)), hstack(C, D))) == det(A) * det(D)")
def det_of_lower_blocks(d, A, C, D, m, n):
    """So it is for the lower triangle."""
    Z = block([[A, zeros(m, n)], [C, D]])
    return d.qed(by=[determinant_triangular(A.T, C.T, D.T), *map(det_of_transpose, (A, D, Z))])


@lemma(PARTS, f"det(A) != 0 => det({BLOCKS}) == det(A) * det(D - C @ inv(A) @ B)")
def det_by_schur(d, A, B, C, D, m, n):
    """Schur's formula."""
    T, S = C @ inv(A), D - C @ inv(A) @ B
    lower, upper = block([[eye(m), zeros(m, n)], [T, eye(n)]]), block([[A, B], [zeros(n, m), S]])
    unit = d.have(det(lower) == 1, by=[det_of_lower_blocks(eye(m), T, eye(n)), det_of_identity(m), det_of_identity(n)])
    return d.qed(by=[det_of_product(lower, upper), unit, det_of_upper_blocks(A, B, S)])


@lemma(PARTS, f"det(D) != 0 => det({BLOCKS}) == det(D) * det(A - B @ inv(D) @ C)")
def det_by_schur_of_last(d, A, B, C, D, m, n):
    """The same through the last block."""
    T, S = B @ inv(D), A - B @ inv(D) @ C
    upper, lower = block([[eye(m), T], [zeros(n, m), eye(n)]]), block([[S, zeros(m, n)], [C, D]])
    unit = d.have(det(upper) == 1, by=[det_of_upper_blocks(eye(m), T, eye(n)), det_of_identity(m), det_of_identity(n)])
    return d.qed(by=[det_of_product(upper, lower), unit, det_of_lower_blocks(S, C, D)])


@lemma(
    "A: n x n, U: n x m, V: m x n",
    "det(A) != 0 => det(A + U @ V) == det(A) * det(eye(m) + V @ inv(A) @ U)",
)
def det_of_update(d, A, U, V, m):
    """The matrix determinant lemma."""
    unit = det_of_identity(m)
    first = d.use(det_by_schur(A, -U, V, eye(m)))
    return d.qed(by=[first, d.use(det_by_schur_of_last(A, -U, V, eye(m)), by=unit), unit])


@lemma("X: m x n, Y: n x m", "det(eye(m) + X @ Y) == det(eye(n) + Y @ X)")
def sylvester_determinant(d, X, Y, m):
    """Sylvester's identity."""
    unit = det_of_identity(m)
    return d.qed(by=[d.use(det_of_update(eye(m), X, Y), by=unit), unit])


@lemma(
    "A: n x n, u: n x p, v: p x n",
    "p == 1 and det(A) != 0 => det(A + u @ v) == det(A) * (1 + trace(v @ inv(A) @ u))",
)
def det_of_rank_one_update(d, A, u, v, p):
    """An update of rank one multiplies the determinant by a number."""
    return d.qed(by=[d.use(det_of_update(A, u, v)), d.use(one_by_one(eye(p) + v @ inv(A) @ u))])


@lemma("u: n x p, v: p x n", "p == 1 => det(eye(n) + u @ v) == 1 + trace(v @ u)", unasked=False)
def det_near_identity(d, u, v, p):
    """The same at the identity."""
    return d.qed(by=[sylvester_determinant(u, v), d.use(one_by_one(eye(p) + v @ u))])
