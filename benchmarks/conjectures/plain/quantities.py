"""NumPy and SciPy under lticheck's names. `np.matrix` has the same powers and slices as an exact matrix."""

import math
from collections.abc import Iterable
from types import SimpleNamespace

import numpy as np
from scipy.linalg import solve_discrete_lyapunov
from scipy.optimize import minimize

E, PI = math.e, math.pi
sqrt, exp, log, sin, cos = math.sqrt, math.exp, math.log, math.sin, math.cos
real = float


class Comparison:
    """A truth value, with how near it is to false for `target` to climb."""

    def __init__(self, holds, excess):
        self.holds, self.excess = bool(holds), float(excess)

    @classmethod
    def of(cls, value):
        return value if isinstance(value, cls) else cls(np.all(value), -1)

    def __bool__(self):
        return self.holds

    def __and__(self, other):
        other = self.of(other)
        return Comparison(self.holds and other.holds, max(self.excess, other.excess))

    def __or__(self, other):
        other = self.of(other)
        return Comparison(self.holds or other.holds, min(self.excess, other.excess))

    __rand__, __ror__ = __and__, __or__


def ordered(left, right, strict=False):
    excess = left / right - 1 if right > 0 else left - right
    return Comparison(left < right if strict else left <= right, excess)


def array(X):
    X = np.asarray(X, dtype=float)
    return X if X.ndim == 2 else X.reshape(-1, 1)


def matrix(X):
    return array(X).view(np.matrix)


class System:
    def __init__(self, A, H, B=None):
        self.A, self.H, self.B = matrix(A), matrix(H), None if B is None else matrix(B)
        self.n, self.r = self.H.shape


def claim(id, **keywords):
    return lambda body: SimpleNamespace(claim_id=id, body=body, keywords=keywords)


def maximum(*values):
    return max(values[0] if isinstance(values[0], Iterable) else values)


def minimum(*values):
    return min(values[0] if isinstance(values[0], Iterable) else values)


def eye(n):
    return matrix(np.eye(n))


def zeros(rows, columns=None):
    return matrix(np.zeros((rows, rows if columns is None else columns)))


def diag(entries):
    return matrix(np.diag(list(entries)))


def block(rows):
    grid = rows if isinstance(rows[0], list | tuple) else [rows]

    def sized(parts):
        return next((array(part).shape for part in parts if not isinstance(part, int)), (1, 1))

    def filled(row, j):
        if isinstance(row[j], int) and row[j] == 0:
            return np.zeros((sized(row)[0], sized(other[j] for other in grid)[1]))
        return array(row[j])

    return matrix(np.block([[filled(row, j) for j in range(len(row))] for row in grid]))


def inv(X):
    return matrix(np.linalg.inv(array(X)))


def pinv(X):
    return matrix(np.linalg.pinv(array(X)))


def det(X):
    return np.linalg.det(array(X))


def trace(X):
    return array(X).trace()


def rank(X):
    return int(np.linalg.matrix_rank(array(X)))


def norm(X):
    return np.linalg.svd(array(X), compute_uv=False)[0]


def sigma_min(X):
    return np.linalg.svd(array(X), compute_uv=False)[-1]


def spectral_radius(X):
    return abs(np.linalg.eigvals(array(X))).max()


def eig_min(X):
    return np.linalg.eigvalsh(array(X))[0]


def eig_max(X):
    return np.linalg.eigvalsh(array(X))[-1]


def psd_leq(X, Y):
    return ordered(0, eig_min(Y - X))


def controllability_matrix(A, H, k=None):
    A, columns = array(A), [array(H)]
    for _ in range((len(A) if k is None else k) - 1):
        columns.append(A @ columns[-1])
    return matrix(np.hstack(columns))


def gramian(A, H, k):
    """By doubling, so that long horizons cost the baseline little."""
    A, H = array(A), array(H)
    if k == math.inf:
        return matrix(solve_discrete_lyapunov(A, H @ H.T))
    total, stretch = np.zeros_like(A), H @ H.T
    while k:
        if k % 2:
            total = stretch + A @ total @ A.T
        stretch, A, k = stretch + A @ stretch @ A.T, A @ A, k // 2
    return matrix(total)


def controllability_index(A, H):
    n = len(A)
    return [rank(controllability_matrix(A, H, k)) for k in range(1, n + 1)].index(n) + 1


def staircase(A, H):
    A, drive = array(A), array(H)
    blocks, couplings = [], []
    while len(A) and (size := rank(drive)):
        U, values, _ = np.linalg.svd(drive)
        blocks.append(size)
        couplings.append(values[size - 1])
        A = U.T @ A @ U
        A, drive = A[size:, size:], A[size:, :size]
    return SimpleNamespace(blocks=blocks, couplings=couplings)


def distance_to_uncontrollability(A, H):
    """Nelder-Mead from each eigenvalue, taking one of each conjugate pair."""
    both, shift = np.hstack([array(A), array(H)]), np.eye(len(A), len(A) + array(H).shape[1])

    def least(point):
        return np.linalg.svd(both - complex(*point) * shift, compute_uv=False)[-1]

    starts = [s for s in np.linalg.eigvals(array(A)) if s.imag >= 0]
    return min(minimize(least, [s.real, s.imag], method="Nelder-Mead").fun for s in starts)
