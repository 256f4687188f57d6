"""The fast path: LAPACK's singular values and symmetric eigenvalues, with a rigorous bound on their error.

LAPACK is not trusted. If X = U diag(s) V + R, with U and V orthonormal to within a and b, then by Ostrowski's and
Weyl's theorems the values of X are s (1 ± (a + b)) ± ‖R‖. The residuals are measured in floats, and Higham's bound
k u |x|'|y| on a dot product of length k, in any order of summation, covers their own rounding.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from flint import arb, arb_mat

from lticheck.exact.node import TooWide

_EPSILON = 2.0**-52
_SAFE = 1e100


def singular_value(ball: arb_mat, index: int) -> arb:
    """The singular value at `index`, counted from the largest, of every matrix in the ball."""
    X, radius, scale = midpoint(ball)
    if not scale:
        return arb(0)
    try:
        U, s, V = np.linalg.svd(X, full_matrices=False)
    except np.linalg.LinAlgError:
        raise TooWide from None
    return _certify(X, radius, U, s, V, index) * scale


def symmetric_eigenvalue(ball: arb_mat, index: int) -> arb:
    """The eigenvalue at `index`, counted from the least, of every symmetric matrix in the ball."""
    X, radius, scale = midpoint(ball)
    if not scale:
        return arb(0)
    try:
        s, U = np.linalg.eigh(X)
    except np.linalg.LinAlgError:
        raise TooWide from None
    return _certify(X, radius, U, s, U.T, index) * scale


def spectrum(ball: arb_mat, *, symmetric: bool) -> list[arb]:
    """All eigenvalues, ascending, or all singular values, descending."""
    X, radius, scale = midpoint(ball)
    if not scale:
        return [arb(0)] * min(X.shape)
    try:
        U, s, V = (*(pair := np.linalg.eigh(X))[::-1], pair[1].T) if symmetric else np.linalg.svd(X, False)
    except np.linalg.LinAlgError:
        raise TooWide from None
    enclose = _enclosing(X, radius, U, s, V)
    return [enclose(value) * scale for value in sorted(s.tolist(), reverse=not symmetric)]


def midpoint(ball: arb_mat) -> tuple[np.ndarray, float, arb | int]:
    """(X, radius, scale) such that ball / scale lies within `radius` of X, far from overflow and underflow."""
    entries = ball.entries()
    values = [float(entry) for entry in entries]
    peak = max(map(abs, values))
    widest = max([float(entry.rad()) for entry in entries])
    scale: arb | int = 1
    if not (peak < _SAFE and widest < _SAFE and peak + widest > 1 / _SAFE):
        if not all(entry.is_finite() for entry in entries):
            raise TooWide
        mantissa, exponent = max(entry.abs_upper() for entry in entries).man_exp()
        if not mantissa:
            return np.zeros((ball.nrows(), ball.ncols())), 0.0, 0
        scale = arb((1, exponent + mantissa.bit_length()))
        X, radius, _ = midpoint(ball * (1 / scale))
        return X, radius, scale
    # The term in epsilon also covers whatever underflows, here and in the residuals.
    radius = (widest + (peak + widest) * _EPSILON) * math.sqrt(len(values))
    return np.array(values).reshape(ball.nrows(), ball.ncols()), radius, scale


def _certify(X: np.ndarray, radius: float, U: np.ndarray, s: np.ndarray, V: np.ndarray, index: int) -> arb:
    values = s.tolist()
    return _enclosing(X, radius, U, s, V)(sorted(values, reverse=values[0] > values[-1])[index])


def _enclosing(X: np.ndarray, radius: float, U: np.ndarray, s: np.ndarray, V: np.ndarray) -> Callable[[float], arb]:
    values = s.tolist()
    k = len(values)
    skew = _frobenius(U.T @ U - _identity(k)) + _frobenius(V @ V.T - _identity(k))
    skew += k * (sum(X.shape) + 4) * _EPSILON
    residual = _frobenius(X - (U * s) @ V) + (k + 2) * _EPSILON * sum(map(abs, values))
    if not (skew < 0.01 and math.isfinite(residual + radius)):
        raise TooWide
    # The factor covers the rounding of this bound itself.
    return lambda value: arb(value, 1.25 * (abs(value) * skew + residual + radius))


def _frobenius(X: np.ndarray) -> float:
    return math.sqrt(np.vdot(X, X))


@lru_cache(maxsize=32)
def _identity(n: int) -> np.ndarray:
    return np.eye(n)
