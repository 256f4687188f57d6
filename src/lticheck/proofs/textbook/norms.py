"""Axioms about norms and the semidefinite order. The automatic prover cites them unasked."""

from typing import Any

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom, theory_function
from lticheck.quantities import (
    Matrix,
    block,
    diag,
    eye,
    matrix,
    norm,
    pinv,
)
from lticheck.strategies import matrices

triangle = axiom("norm-triangle")
submultiplicative = axiom("norm-product")
homogeneous = axiom("norm-scaled")
least_bound = axiom("norm-least")
symmetric_bound = axiom("norm-symmetric")


@symmetric_bound.instances(x=st.lists(st.integers(-2, 2), min_size=1, max_size=3), b=st.integers(1, 2))
def _on_a_diagonal(x: list[int], b: int) -> Any:
    return symmetric_bound.holds_at(X=diag(x), b=b)


greatest_eigenvalue_bound = axiom("eigenvalue-greatest")
greatest_singular_bound = axiom("singular-value-greatest")
singular_weyl = axiom("singular-value-weyl")
definite_is_invertible = axiom("definite-invertible")
semidefinite_spectrum = axiom("semidefinite-spectrum")


@semidefinite_spectrum.instances(L=matrices((1, 3), (1, 3), max_norm=1))
def _on_a_gram_matrix(L: Matrix) -> Any:
    return semidefinite_spectrum.holds_at(X=L @ L.T)


trace_of_product = axiom("trace-of-product")


@trace_of_product.instances(L=matrices(2, 3, max_norm=1))
def _with_a_skew_part(L: Matrix) -> Any:
    turn = L[0, 2] * matrix([[0, 4], [-4, 0]])
    X = L[:, :1] @ L[:, :1].T
    return trace_of_product.holds_at(X=X + turn if L[1, 2] > 0 else X, Y=L[:, 1:] @ L[:, 1:].T + turn)


right_inverse = axiom("right-inverse")


@right_inverse.instances(X=matrices((1, 3)))
def _with_the_pseudo_inverse(X: Any) -> Any:
    return right_inverse.holds_at(X=X, Y=pinv(X))


full_row_rank = axiom("full-row-rank")


@full_row_rank.instances(X=matrices((1, 3), (1, 3)))
def _of_any_shape(X: Any) -> Any:
    return full_row_rank.holds_at(X=X, Y=pinv(X))


norm_zero = axiom("norm-zero")


@norm_zero.instances(X=matrices((1, 3), (1, 3)), scale=st.integers(0, 1))
def _often_zero(X: Any, scale: int) -> Any:
    return norm_zero.holds_at(X=scale * X)


row_norm = axiom("norm-of-row")
complex_norm = axiom("norm-complex")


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


weakest_row = theory_function(
    "weakest_row",
    r"v_{{-}}({0})",
    _weakest_row,
    gives=lambda X: (1, X.rows),
    meaning="X: a row v with v X vᵀ < 0, if there is one",
)


semidefinite_witness = axiom("semidefinite-witness")
