"""How much a Lyapunov equation can amplify its right side, whether or not A is stable.

Let V⁻¹ A V = T + E, where T is normal or triangular and ‖E‖ ≤ r. If the operator of T stretches every matrix by at
least s in Frobenius's norm, that of T + E does so by s - 2r, or in discrete time by s - 2 ‖T‖ r - r². Where that is
positive the solution is unique, and the change of basis costs the square of V's condition number.
"""

from contextlib import suppress

import numpy as np
import scipy.linalg

from lticheck.exact import float_spectra
from lticheck.exact.float_balls import EPSILON, FloatBall, joined
from lticheck.exact.node import TooWide

_OUTWARD = 1.001
"""Covers the rounding of sums and products of positive numbers."""


@np.errstate(all="ignore")
def amplification(A: FloatBall, discrete: bool) -> float:
    """A bound on ‖X‖ / ‖Q‖ in Frobenius's norm, for every member of A. Raises TooWide if none is found."""
    bounds = []
    for method in (_by_eigenvectors, _by_schur_form):
        with suppress(TooWide):
            bounds.append(method(A, discrete))
            if bounds[-1] < 1e10:
                break
    if not bounds:
        raise TooWide
    return min(bounds)


def _by_eigenvectors(A: FloatBall, discrete: bool) -> float:
    """The operator of a normal matrix is normal, so its eigenvalues say how it stretches."""
    centres, radius = float_spectra.discs(A)
    if not radius < np.inf:
        raise TooWide
    stretch = float(_gaps(centres, discrete).min())
    return _bound(stretch, float(abs(centres).max()), radius, float_spectra.eigenvectors(A), discrete)


def _by_schur_form(A: FloatBall, discrete: bool) -> float:
    """For a nearly defective A. Substitution with every term's modulus bounds the solution for any |Qᵢⱼ| ≤ 1."""
    try:
        T, U = scipy.linalg.schur(A.mid, output="complex")
    except np.linalg.LinAlgError:
        raise TooWide from None
    T, n, zero = np.triu(T), len(T), A * 0
    V, form = _embedded(U), _embedded(T)
    radius = (V.inv() * (joined([[A, zero], [zero, A]]) * V - V * form)).bound
    gaps, diagonal, above = _gaps(np.diag(T), discrete), abs(np.diag(T)), abs(np.triu(T, 1))
    if not gaps.min() > 0:
        raise TooWide
    Y = np.zeros((n, n))
    for _ in range(2 * n - 1):  # Each round settles one more antidiagonal.
        terms = above @ Y @ abs(T).T + diagonal[:, None] * (Y @ above.T) if discrete else above @ Y + Y @ above.T
        Y = (1 + terms) / gaps
    return _bound(1 / (n * float(Y.max())), form.measured().bound, radius, V, discrete)


def _embedded(Z: np.ndarray) -> FloatBall:
    return FloatBall(np.block([[Z.real, -Z.imag], [Z.imag, Z.real]]))


def _gaps(values: np.ndarray, discrete: bool) -> np.ndarray:
    """Lower bounds on the moduli of the operator's eigenvalues."""
    x, y = values[:, None], values.conj()
    if discrete:
        return abs(x * y - 1) - 8 * EPSILON * (abs(x) * abs(y) + 1)  # type: ignore[no-any-return]
    return abs(x + y) - 8 * EPSILON * (abs(x) + abs(y))  # type: ignore[no-any-return]


def _bound(stretch: float, norm: float, radius: float, V: FloatBall, discrete: bool) -> float:
    lost = radius * (2 * norm + radius if discrete else 2)
    if not lost < stretch / 2:
        raise TooWide
    return _OUTWARD**3 * (V.measured().bound * V.inv().measured().bound) ** 2 / (stretch - lost)
