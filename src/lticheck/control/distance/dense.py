"""Compiled operations on small complex matrices."""

import math

import numpy as np

from lticheck.control.distance.compiled import TINY, UNIT, entry, inner, steering

Factors = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""The pencil [A - sI, H] = L Q, then L, Q* and the inverse of L. The last three are approximate."""


@inner
def rounding_of(M: np.ndarray) -> float:
    """Bounds the relative error of a complex inner product over a row and a column of M, with room to spare."""
    return 4 * UNIT * (M.shape[0] + M.shape[1] + 16)


@inner
def squared(z: complex) -> float:
    return z.real * z.real + z.imag * z.imag


@inner
def frobenius(Z: np.ndarray) -> float:
    """At least the Frobenius norm."""
    total = 0.0
    for i in range(Z.shape[0]):
        for j in range(Z.shape[1]):
            total += squared(Z[i, j])
    return math.sqrt(total) * (1 + UNIT * (Z.size + 8)) + TINY


@inner
def zeros(rows: int, columns: int) -> np.ndarray:
    Z = np.empty((rows, columns), np.complex128)
    for i in range(rows):
        for j in range(columns):
            Z[i, j] = 0
    return Z


@inner
def identity(n: int) -> np.ndarray:
    result = zeros(n, n)
    for i in range(n):
        result[i, i] = 1
    return result


@inner
def adjoint(Z: np.ndarray) -> np.ndarray:
    result = zeros(Z.shape[1], Z.shape[0])
    for i in range(Z.shape[0]):
        for j in range(Z.shape[1]):
            result[j, i] = Z[i, j].conjugate()
    return result


@inner
def product(P: np.ndarray, Q: np.ndarray) -> np.ndarray:
    return np.dot(P, Q)


@inner
def shifted(M: np.ndarray, s: complex) -> np.ndarray:
    result = zeros(M.shape[0], M.shape[1])
    for i in range(M.shape[0]):
        for j in range(M.shape[1]):
            result[i, j] = M[i, j]
        result[i, i] -= s
    return result


@inner
def cholesky_succeeds(re: np.ndarray, im: np.ndarray) -> bool:
    """Overwrites the lower triangle of the Hermitian matrix re + i im. Both arrays have one spare row."""
    n = re.shape[1]
    for k in range(n - 1, -1, -1):
        if not 0 < re[k, k] < math.inf:
            return False
        scale = 1 / math.sqrt(re[k, k])
        for j in range(k):
            re[n, j], im[n, j] = re[k, j] * scale, im[k, j] * scale
        for i in range(k):
            a, b = re[n, i], im[n, i]
            if a != 0 or b != 0:
                for j in range(i + 1):
                    c, d = re[n, j], im[n, j]
                    re[i, j] -= a * c + b * d
                    im[i, j] -= a * d - b * c
    return True


@entry
def cholesky_of_each(stack: np.ndarray, succeeded: np.ndarray) -> None:
    """Runs Cholesky's method on the lower triangle of each real matrix."""
    n = stack.shape[1]
    re, im = np.empty((n + 1, n)), np.empty((n + 1, n))
    for k in range(stack.shape[0]):
        for i in range(n):
            for j in range(i + 1):
                re[i, j], im[i, j] = stack[k, i, j], 0.0
        succeeded[k] = cholesky_succeeds(re, im)


@steering
def _gram_schmidt(pencil: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """L and Q* with pencil = L Q, by Gram-Schmidt run twice."""
    n, m = pencil.shape
    L, Q = zeros(n, n), zeros(n, m)
    for i in range(n):
        for j in range(m):
            Q[i, j] = pencil[i, j]
        for _ in range(2):
            for k in range(i):
                overlap = 0j
                for j in range(m):
                    overlap += Q[i, j] * Q[k, j].conjugate()
                L[i, k] += overlap
                for j in range(m):
                    Q[i, j] -= overlap * Q[k, j]
        total = TINY * TINY
        for j in range(m):
            total += squared(Q[i, j])
        L[i, i] = length = math.sqrt(total)
        for j in range(m):
            Q[i, j] *= 1 / length
    return L, adjoint(Q)


@steering
def substitute(L: np.ndarray, right: np.ndarray, scale: float) -> np.ndarray:
    """The inverse of L, times the top rows of `right`, times `scale`."""
    n, columns = L.shape[0], right.shape[1]
    result = zeros(n, columns)
    for i in range(n):
        for j in range(columns):
            result[i, j] = right[i, j] * scale
        for k in range(i):
            factor = L[i, k]
            for j in range(columns):
                result[i, j] -= factor * result[k, j]
        reciprocal = 1 / L[i, i].real
        for j in range(columns):
            result[i, j] *= reciprocal
    return result


@inner
def factorise(M: np.ndarray, s: complex) -> Factors:
    pencil = shifted(M, s)
    L, Q = _gram_schmidt(pencil)
    return pencil, L, Q, substitute(L, identity(len(M)), 1.0)
