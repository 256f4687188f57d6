"""Steps that reduce the discrete Riccati equation of one state and one input to a quadratic, and choose its root.

`d` is a Proof. It is not annotated as one, since lticheck's functions are annotated for values and here take terms.
"""

from typing import Any

from lticheck.proofs import Theorem, matrix_variable, real_variables
from lticheck.proofs.definitions import define
from lticheck.proofs.textbook.norms import greatest_eigenvalue_bound
from lticheck.quantities import (
    controllability_matrix,
    det,
    eig_min,
    eye,
    gramian,
    inv,
    pinv,
    psd_leq,
    spectral_radius,
    sqrt,
    stabilizable,
    zeros,
)
from lticheck.terms.syntax import MatrixTerm, Term


def has_solution(d: Any, X: MatrixTerm, reasons: list[Theorem]) -> list[Theorem]:
    """The textbook's conditions, for positive weights and an input that is not 0."""
    A, B, Q, R, _ = X.args
    W, w = matrix_variable("W", 1, 1), real_variables("weight")
    with d.lemma(W == w * eye(1), w > 0):
        positive = d.have((eig_min(W) > 0) & psd_leq(zeros(1, 1), W), by=d.use(greatest_eigenvalue_bound(W, w)))
    definite = [d.use(positive.at(W=M, weight=M.entry(1, 1)), by=reasons) for M in (Q, R)]
    Y, Z = matrix_variable("Y", 1, 1), matrix_variable("Z", 1, 1)
    C, G = controllability_matrix(Y, Z, 1), gramian(Y, Z, 1)
    unreached = eye(1) - C @ pinv(C)
    with d.lemma():
        first_step = d.have(G == Z @ Z.T)
    with d.lemma(det(G) != 0):
        on_gramian = d.have(unreached @ G == 0 * G, by=[d.have(unreached @ C == 0 * C), d.have(C @ C.T == G)])
        undone = d.have(unreached @ G @ inv(G) == 0 * G, by=on_gramian)
        nothing = d.have(unreached == 0 * G, by=[undone, d.have(G @ inv(G) == eye(1))])
        steerable = d.have(stabilizable(Y, Z), by=d.have(spectral_radius(unreached @ Y) < 1, by=nothing))
    volume = det(gramian(A, B, 1))
    controllable = d.have(volume != 0, by=[first_step.at(Y=A, Z=B)(1, 1), d.use(define(volume)), *reasons])
    return [*definite, d.use(steerable.at(Y=A, Z=B), by=controllable)]


def solved(d: Any, X: MatrixTerm, middle: Term, scale: Term, square: Term, reasons: list[Theorem]) -> Theorem:
    """That the one entry of X is middle + scale * sqrt(square). The reasons include those of `has_solution`."""
    A, B, Q, R, S = X.args
    (a, b, q, r, x), W = (M.entry(1, 1) for M in (A, B, Q, R, X)), R + B.T @ X @ B
    definition, gain = d.use(define(X), by=reasons), B.T @ X @ A + S.T
    equation = d.have(A.T @ X @ A - X - gain.T @ (inv(W) @ gain) + Q == zeros(1, 1), by=definition)
    nonnegative = d.have(x >= 0, by=d.have(psd_leq(0, X), by=definition))
    inverse = d.use(define(inv(W)), by=d.have(det(W) != 0, by=definition))
    undoes = d.have(inv(W) @ W == eye(1), by=inverse)
    slope = r - a**2 * r - q * b**2
    weighted = [(r + b**2 * x) * equation(1, 1), (a * b * x) ** 2 * undoes(1, 1)]
    quadratic = d.have(b**2 * x**2 + slope * x == q * r, by=[*weighted, *reasons])

    u, v, w, y = real_variables("leading linear constant root")
    with d.lemma(u > 0, w > 0, y >= 0, u * y**2 + v * y == w):
        positive = d.have(y > 0, by=d.have(y != 0))
        larger_root = d.have(2 * u * y + v > 0, by=d.have(u * y + v > 0, by=[positive, d.have(y * (u * y + v) > 0)]))
    with d.lemma(y >= 0, y**2 == w):
        root = d.have(y == sqrt(w))
    larger = d.use(
        larger_root.at(leading=b**2, linear=slope, constant=q * r, root=x), [quadratic, nonnegative, *reasons]
    )
    offset = (x - middle) / scale
    facts = [d.have(offset >= 0, by=[larger, *reasons]), d.have(offset**2 == square, by=[quadratic, *reasons])]
    return d.have(x == middle + scale * sqrt(square), by=d.use(root.at(root=offset, constant=square), by=facts))
