"""Axioms about norms and the semidefinite order. The automatic prover cites them unasked."""

from typing import Any

from hypothesis import strategies as st

from lticheck.proofs.facts import Function, axiom
from lticheck.proofs.matrices import SymbolicMatrix
from lticheck.quantities import (
    Complex,
    Matrix,
    block,
    det,
    diag,
    eig_min,
    eye,
    matrix,
    norm,
    pinv,
    psd_leq,
    sigma_min,
    trace,
)
from lticheck.strategies import matrices
from lticheck.terms.language import implies
from lticheck.terms.syntax import Term

HORN_JOHNSON = "Horn and Johnson, Matrix Analysis"


@axiom("norm-triangle", HORN_JOHNSON)
def triangle(X: SymbolicMatrix, Y: SymbolicMatrix) -> Any:
    """The triangle inequality."""
    return norm(X + Y) <= norm(X) + norm(Y)


@axiom("norm-product", HORN_JOHNSON)
def submultiplicative(X: SymbolicMatrix, Y: SymbolicMatrix) -> Any:
    """The norm is submultiplicative."""
    return norm(X @ Y) <= norm(X) * norm(Y)


@axiom("norm-scaled", HORN_JOHNSON)
def homogeneous(c: Term, X: SymbolicMatrix) -> Any:
    """The norm is homogeneous, and that of the transpose."""
    return (norm(c * X) == abs(c) * norm(X)) & (norm(X.T) == norm(X))


@axiom("norm-least", HORN_JOHNSON)
def least_bound(X: SymbolicMatrix, c: Term, b: Term) -> Any:
    """The square of the norm is the least bound on X′X."""
    return implies(psd_leq(c * (X.T @ X), b * eye(X.columns)), c * norm(X) ** 2 <= b)


@axiom("norm-symmetric", HORN_JOHNSON)
def symmetric_bound(X: SymbolicMatrix, b: Term) -> Any:
    """The norm of a symmetric matrix is the least bound on its quadratic form."""
    return implies((X == X.T) & psd_leq(X, b * eye(X.rows)) & psd_leq(-X, b * eye(X.rows)), norm(X) <= b)


@symmetric_bound.instances(x=st.lists(st.integers(-2, 2), min_size=1, max_size=3), b=st.integers(1, 2))
def _on_a_diagonal(x: list[int], b: int) -> Any:
    return symmetric_bound.holds_at(X=diag(x), b=b)


@axiom("eigenvalue-greatest", HORN_JOHNSON)
def greatest_eigenvalue_bound(X: SymbolicMatrix, b: Term) -> Any:
    """The least eigenvalue is the greatest lower bound on the quadratic form."""
    return implies(psd_leq(b * eye(X.rows), X), b <= eig_min(X))


@axiom("singular-value-greatest", HORN_JOHNSON)
def greatest_singular_bound(X: SymbolicMatrix, b: Term) -> Any:
    """The square of the least singular value is the greatest lower bound on XX′, and on X′X."""
    bounds = psd_leq(b * eye(X.rows), X @ X.T) | psd_leq(b * eye(X.columns), X.T @ X)
    return implies(bounds, b <= sigma_min(X) ** 2)


@axiom("singular-value-weyl", HORN_JOHNSON)
def singular_weyl(X: SymbolicMatrix, Y: SymbolicMatrix) -> Any:
    """The least singular value moves no faster than its matrix (Weyl)."""
    return sigma_min(X) <= sigma_min(Y) + norm(X - Y)


@axiom("definite-invertible", HORN_JOHNSON)
def definite_is_invertible(X: SymbolicMatrix) -> Any:
    """The least singular value bounds the quadratic form's least value, and is positive just if X is invertible."""
    return (eig_min(X + X.T) <= 2 * sigma_min(X)) & implies(sigma_min(X) > 0, det(X) != 0)


@axiom("semidefinite-spectrum", HORN_JOHNSON)
def semidefinite_spectrum(X: SymbolicMatrix) -> Any:
    """A semidefinite matrix lies below its trace, and is definite if it is invertible."""
    spectrum = psd_leq(X, trace(X) * eye(X.rows)) & implies(det(X) != 0, eig_min(X) > 0)
    return implies((X == X.T) & psd_leq(0, X), spectrum)


@semidefinite_spectrum.instances(L=matrices((1, 3), (1, 3), max_norm=1))
def _on_a_gram_matrix(L: Matrix) -> Any:
    return semidefinite_spectrum.holds_at(X=L @ L.T)


@axiom("trace-of-product", HORN_JOHNSON)
def trace_of_product(X: SymbolicMatrix, Y: SymbolicMatrix) -> Any:
    """The product of two semidefinite matrices has a non-negative trace."""
    return implies((X == X.T) & psd_leq(0, X) & psd_leq(0, Y), trace(X @ Y) >= 0)


@trace_of_product.instances(L=matrices(2, 3, max_norm=1))
def _with_a_skew_part(L: Matrix) -> Any:
    turn = L[0, 2] * matrix([[0, 4], [-4, 0]])
    return trace_of_product.holds_at(X=L[:, :1] @ L[:, :1].T, Y=L[:, 1:] @ L[:, 1:].T + turn)


@axiom("right-inverse", HORN_JOHNSON)
def right_inverse(X: SymbolicMatrix, Y: SymbolicMatrix) -> Any:
    """A square matrix with a right inverse is invertible."""
    return implies((X.rows == X.columns) & (X @ Y == eye(X.rows)), det(X) != 0)


@right_inverse.instances(X=matrices((1, 3), (1, 3)))
def _with_the_pseudo_inverse(X: Any) -> Any:
    return right_inverse.holds_at(X=X, Y=pinv(X))


@axiom("norm-of-row", HORN_JOHNSON)
def row_norm(v: SymbolicMatrix) -> Any:
    """The norm of a row is its length."""
    return implies(v.rows == 1, norm(v) ** 2 == trace(v @ v.T))


@axiom("norm-complex", HORN_JOHNSON)
def complex_norm(x: Term, y: Term, X: SymbolicMatrix, Y: SymbolicMatrix) -> Any:
    """The norm is homogeneous over the complex numbers, and that of a real matrix is the same there."""
    Z, z = Complex(X, Y), Complex(x, y)
    return (norm(z * Z) == abs(z) * norm(Z)) & (norm(Complex.of(X)) == norm(X))


def _weakest_row(X: Matrix) -> Matrix:
    """By completing squares, one pivot at a time."""
    X, n = (X + X.T) / 2, len(X)
    if n == 1 or X[0, 0] < 0:
        return eye(n)[:1, :]
    if X[0, 0] == 0 and norm(X[:1, :]) > 0:
        row = X[:1, :]
        return row - (1 + abs((row @ X @ row.T)[0, 0]) / (row @ row.T)[0, 0]) * eye(n)[:1, :]
    share = pinv(X[:1, :1]) @ X[:1, 1:]
    rest = _weakest_row(X[1:, 1:] - X[1:, :1] @ share)
    return block([-rest @ share.T, rest])


weakest_row = Function(
    "weakest_row",
    r"v_{{-}}({0})",
    _weakest_row,
    gives=lambda X: (1, X.rows),
    meaning="X: a row v with v X vᵀ < 0, if there is one",
)


@axiom("semidefinite-witness", HORN_JOHNSON)
def semidefinite_witness(X: SymbolicMatrix) -> Any:
    """Unless X is semidefinite, there is a row v with vXv′ < 0."""
    return implies(trace(weakest_row(X) @ X @ weakest_row(X).T) >= 0, psd_leq(0, X))
