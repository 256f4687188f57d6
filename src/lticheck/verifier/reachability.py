"""Gramians and the staircase form."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from .fields import field, matrix
from .limits import budget, require
from .matrices import Matrix, eye, hstack, select, squared_length, trace
from .reals import ZERO, between, divide, enclose, maximum, sign, sqrt
from .spectra import least_eigenvalue


def controllability_matrix(A: Matrix, H: Matrix, k: int) -> Matrix:
    budget.spend(k * (H.m + 1) * (H.n + 1))
    blocks = [H]
    while len(blocks) < k:
        blocks.append(A @ blocks[-1])
    return hstack(*blocks) if k else select(H, range(H.m), [])


def gramian(A: Matrix, H: Matrix, k: int, accumulated: bool = False) -> Matrix:
    """Γ_k, or the sum of Γ_j over j < k, by doubling m with P = A^m."""
    first, m, P, G, energy = H @ H.T, 0, eye(A.order()), eye(A.n, ZERO), eye(A.n, ZERO)
    for bit in bin(k)[2:]:
        energy = energy + G * m + P @ energy @ P.T if accumulated else energy
        m, P, G = 2 * m, P @ P, G + P @ G @ P.T
        if bit == "1":
            energy = energy + G if accumulated else energy
            m, P, G = m + 1, A @ P, first + A @ G @ A.T
    return energy if accumulated else G


def infinite_gramian(A: Matrix, H: Matrix, witness: Any) -> Matrix:
    """‖P‖² = s < 1/2 for a power P of A shows that A is stable, and that the tail's norm is below 2 s ‖Γ_m‖."""
    P, G = A * enclose(1), H @ H.T
    while (s := enclose(squared_length(P))).high > budget.up.scaleb(1, -2 * budget.digits):
        P, G = P @ P, G + P @ G @ P.T
    if witness is None:
        tail = 2 * s * trace(G) * between(-1, 1)
        return G + Matrix(A.order(), A.n, lambda i, j: tail)
    X = matrix(field(witness, "solution", list))
    require(not any(map(sign, (A @ X @ A.T + H @ H.T + X * -1).entries())), "the witness is not the Gramian")
    return X


def dual(Q: Matrix) -> Matrix:
    """(Q'Q)⁻¹ Q', for orthogonal columns."""
    squares = [squared_length(select(Q, range(Q.m), [j])) for j in range(Q.n)]
    return Matrix(Q.n, Q.m, lambda i, j: divide(Q[j, i], squares[i]))


@lru_cache(maxsize=8)
def staircase(A: Matrix, H: Matrix) -> tuple[list[Matrix], Matrix]:
    """Block Arnoldi without normalising: a basis of each block, and the projector on what cannot be reached."""
    blocks, rest, missing, candidates = [], eye(A.order()), A.n, H
    while missing:
        found = []
        for j in range(candidates.n):
            if missing and sign(squared_length(q := rest @ select(candidates, range(candidates.m), [j]))):
                found.append(q)
                rest, missing = rest + q @ (dual(q) * -1), missing - 1
        if not found:
            break
        blocks.append(hstack(*found))
        candidates = A @ blocks[-1]
    return blocks, rest


def block_sizes(A: Matrix, H: Matrix) -> list[int]:
    return [Q.n for Q in staircase(A, H)[0]]


def controllability_index(A: Matrix, H: Matrix) -> Fraction:
    require(sum(sizes := block_sizes(A, H)) == A.n, "the index of a pair that is not controllable")
    return Fraction(len(sizes))


def staircase_basis(A: Matrix, H: Matrix) -> Matrix:
    blocks, rest = staircase(A, H)
    for _ in range(A.n - sum(Q.n for Q in blocks)):
        j = next(j for j in range(A.n) if sign(rest[j, j] * 2 * A.n + -1) >= 0)
        blocks = [*blocks, q := select(rest, range(A.n), [j])]
        rest += q @ (dual(q) * -1)
    return hstack(*blocks)


def unit_columns(X: Matrix) -> Matrix:
    lengths = [sqrt(squared_length(select(X, range(X.m), [j]))) for j in range(X.n)]
    return Matrix(X.m, X.n, lambda i, j: divide(X[i, j], lengths[j]))


def coupling(A: Matrix, H: Matrix, i: int, witness: Any) -> Any:
    Q = staircase(A, H)[0]
    require(i < len(Q), "the staircase form has no such block")
    drive = A @ Q[i - 1] @ dual(Q[i - 1]) @ A.T if i else H @ H.T
    return sqrt(maximum(least_eigenvalue(dual(Q[i]) @ drive @ Q[i], witness), ZERO))
