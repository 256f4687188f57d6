"""The fast path: LAPACK's singular values and eigenvalues, with a rigorous bound on their error.

LAPACK is not trusted. If X = U diag(s) V + R, with U and V orthonormal to within a and b, then by Ostrowski's and
Weyl's theorems the values of X are s (1 ± (a + b)) ± ‖R‖. The residuals are measured in floats, and Higham's bound
k u |x|'|y| on a dot product of length k, in any order of summation, covers their own rounding.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from flint import arb, arb_mat
from scipy.linalg import lapack

from lticheck.exact.float_balls import EPSILON, FloatBall, frobenius, in_floats, unit
from lticheck.exact.node import TooWide

_MODERATE = 1e30


class Spectrum(NamedTuple):
    """Eigenvalues ascend, and singular values descend."""

    values: list[float]
    vectors: np.ndarray
    relative: float
    absolute: float

    def at(self, index: int) -> arb:
        return arb(value := self.values[index], abs(value) * self.relative + self.absolute)


def singular_value(ball: arb_mat, index: int) -> arb:
    """The singular value at `index`, counted from the largest, of every matrix in the ball."""
    X, scale = scaled(ball)
    return decomposed(X, symmetric=False).at(index) * scale


def symmetric_eigenvalue(ball: arb_mat, index: int) -> arb:
    """The eigenvalue at `index`, counted from the least, of every symmetric matrix in the ball."""
    X, scale = scaled(ball)
    return decomposed(X, symmetric=True).at(index) * scale


def spectrum(ball: arb_mat, *, symmetric: bool) -> list[arb]:
    """All eigenvalues, ascending, or all singular values, descending."""
    X, scale = scaled(ball)
    found = decomposed(X, symmetric=symmetric)
    values = list(map(found.at, range(len(found.values))))
    return values if scale == 1 else [value * scale for value in values]


def scaled(ball: arb_mat) -> tuple[FloatBall, arb | int]:
    """ball / scale, far from overflow and underflow, and the scale. That is 0 for a zero matrix."""
    with suppress(TooWide):
        if 1 / _MODERATE < (X := in_floats(ball)).bound < _MODERATE:
            return X, 1
    entries = ball.entries()
    if not all(entry.is_finite() for entry in entries):
        raise TooWide
    mantissa, exponent = max(entry.abs_upper() for entry in entries).man_exp()
    if not mantissa:
        return in_floats(ball), 0
    scale = arb((1, exponent + mantissa.bit_length()))
    return in_floats(ball * (1 / scale)), scale


def midpoint(ball: arb_mat) -> tuple[np.ndarray, float, arb | int]:
    """(X, radius, scale) such that ball / scale lies within `radius` of X. The caller must not change X."""
    X, scale = scaled(ball)
    return X.mid, X.radius if scale else 0.0, scale


def decomposed(X: FloatBall, *, symmetric: bool) -> Spectrum:
    if (kind := "eigh" if symmetric else "svd") not in X.factors:
        if symmetric:
            s, U, failed = lapack.dsyevd(X.mid, lower=True)
            V = U.T
        else:
            U, s, V, failed = lapack.dgesdd(X.mid, full_matrices=False)
        values, k = s.tolist(), len(s)
        if failed or not (total := sum(map(abs, values))) < np.inf:
            raise TooWide
        skew = frobenius(U.T @ U - unit(k).mid)
        skew += (skew if symmetric else frobenius(V @ V.T - unit(k).mid)) + k * (sum(X.mid.shape) + 4) * EPSILON
        residual = frobenius(X.mid - (U * s) @ V) + (k + 2) * EPSILON * total
        if not skew < 0.01:
            raise TooWide
        # The factor covers the rounding of this bound itself.
        X.factors[kind] = Spectrum(sorted(values, reverse=not symmetric), U, 1.25 * skew, 1.25 * (residual + X.radius))
    return X.factors[kind]  # type: ignore[no-any-return]


def discs(X: FloatBall) -> tuple[np.ndarray, float]:
    """Centres and a radius, which may be infinite. Each chain of k discs holds k eigenvalues of every member.

    In a basis V of approximate eigenvectors, X is a normal matrix N plus V⁻¹ (X V - V N). Bauer and Fike's theorem
    bounds the eigenvalues' distance by the norm of that, and continuity counts them.
    """
    if "eig" not in X.factors:
        real, imaginary, _, vectors, failed = lapack.dgeev(X.mid, compute_vl=False)
        if failed:
            raise TooWide
        N, first = np.diag(real), np.flatnonzero(imaginary[:-1] > 0)
        N[first, first + 1], N[first + 1, first] = imaginary[first], imaginary[first + 1]
        V, radius = FloatBall(vectors), np.inf
        # N has these eigenvalues, and is normal, exactly if it is its diagonal plus disjoint conjugate pairs.
        centres = real + 1j * imaginary
        if np.count_nonzero(imaginary) == 2 * len(first) and (centres[first] == centres[first + 1].conj()).all():
            with suppress(TooWide):
                radius = (V.inv() * (X * V - V * FloatBall(N))).bound
        X.factors["eig"], X.factors["eigenvectors"] = (centres, radius), V
    return X.factors["eig"]  # type: ignore[no-any-return]


def eigenvectors(X: FloatBall) -> FloatBall:
    """The basis V of `discs`."""
    discs(X)
    return X.factors["eigenvectors"]  # type: ignore[no-any-return]


def outermost(ball: arb_mat, measure: Callable[[np.ndarray], np.ndarray]) -> arb:
    """The largest modulus or real part of an eigenvalue. Narrow unless the matrix is nearly defective."""
    X, scale = scaled(ball)
    centres, radius = discs(X)
    if not radius < np.inf:
        raise TooWide
    top = float((measured := measure(centres)).max())
    radius += 4 * EPSILON * abs(top)
    # The outermost disc's chain holds an eigenvalue, and is no longer than the sum of its diameters.
    chain = np.count_nonzero(measured >= top - 3 * len(centres) * radius)
    return arb(top, 2 * chain * radius) * scale
