"""Short ways to write what many of the library's proofs say."""

from itertools import accumulate
from operator import matmul
from typing import Any

from lticheck.proofs.kernel import Theorem
from lticheck.proofs.textbook import norms as laws
from lticheck.terms.syntax import Formula, node

PARTS, BLOCKS = "A: m x m, B: m x n, C: n x m, D: n x n", "vstack(hstack(A, B), hstack(C, D))"
"""For a statement: four blocks, and the matrix that they make."""


def semidefinite(X: Any) -> Formula:
    return node("psd_leq", node("zeros", X.rows, X.rows), X)  # type: ignore[no-any-return]


def vanishes(X: Any) -> Formula:
    return X == node("zeros", X.rows, X.columns)  # type: ignore[no-any-return]


def is_projector(P: Any) -> Formula:
    return (P == P.T) & (P @ P == P)  # type: ignore[no-any-return]


def definite(name: str) -> str:
    """For a statement: the matrix of this name is symmetric and positive definite."""
    return f"{name} == {name}' and eig_min({name}) > 0"


def covariance(name: str, size: str = "n") -> str:
    """For a statement: the matrix of this name is symmetric and positive semidefinite."""
    return f"{name} == {name}' and psd_leq(zeros({size}, {size}), {name})"


def projector(name: str) -> str:
    """For a statement: the matrix of this name is an orthogonal projector."""
    return f"{name} == {name}' and {name} @ {name} == {name}"


def by_factors(*factors: Any) -> list[Theorem]:
    """The reasons why the norm of a product is at most the product of the norms."""
    steps = map(laws.submultiplicative, accumulate(factors, matmul), factors[1:])
    return [*steps, *(laws.homogeneous(1, X.args[0]) for X in factors if X.op == "transpose")]
