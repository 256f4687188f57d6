"""Matrices of floats with a rigorous radius: the first rung for matrices too large for FLINT's balls to be cheap.

BLAS is trusted only to round to nearest. Higham's bound k u |x|'|y| on a dot product of length k then holds in any
order of summation, fused or not. Sizes stay below 1e70, so nothing overflows, and each size and radius carries 1e-150,
which exceeds all that can underflow, even if it is flushed to zero.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq_mat
from scipy.linalg import lapack

from lticheck.exact.node import TooWide

EPSILON = 2.0**-52
"""Twice the unit roundoff u."""
_LARGEST, _UNDERFLOW = 1e70, 1e-150
_OUTWARD = 1 + 2.0**-24
"""Covers the rounding of a bound itself."""
_LONGEST_PLAIN_SUM = 8


class FloatBall:
    """All matrices within `radius` of `mid` in the spectral norm. It has the operators of `arb_mat`.

    Whatever cannot be enclosed raises TooWide.
    """

    __slots__ = ("factors", "mid", "norm", "radius", "size")

    def __init__(self, mid: np.ndarray, radius: float = 0.0, roundings: float = 0) -> None:
        """Each entry of `mid` may be off by that many roundings too."""
        self.mid = mid
        self.norm = self.size = frobenius(mid)
        """Bounds on the midpoint's spectral and Frobenius norms."""
        self.radius = (radius + roundings * EPSILON / 2 * self.size) * _OUTWARD + _UNDERFLOW
        self.factors: dict[str, Any] = {}
        """Its decompositions, which several quantities share."""
        if not self.size + self.radius < _LARGEST:
            raise TooWide

    @property
    def bound(self) -> float:
        """On the norm of every member."""
        return self.norm + self.radius

    def measured(self) -> "FloatBall":
        """Itself, with a closer `norm`: the fourth root of the size of (X'X)². Each product is off by k u size²."""
        if self.norm == self.size and 1e-30 < self.size < 1e30:
            gram = self.mid.T @ self.mid
            rounding = 3 * sum(self.mid.shape) * EPSILON * self.size**4
            self.norm = (frobenius(gram @ gram) + rounding) ** 0.25 * _OUTWARD
        return self

    def nrows(self) -> int:
        return len(self.mid)

    def ncols(self) -> int:
        return self.mid.shape[1]  # type: ignore[no-any-return]

    def transpose(self) -> "FloatBall":
        made = FloatBall(self.mid.T, self.radius)
        made.norm = self.norm
        return made

    def __neg__(self) -> "FloatBall":
        return FloatBall(-self.mid, self.radius)

    def __add__(self, other: "FloatBall") -> "FloatBall":
        return FloatBall(self.mid + other.mid, self.radius + other.radius, 1)

    def __sub__(self, other: "FloatBall") -> "FloatBall":
        return FloatBall(self.mid - other.mid, self.radius + other.radius, 1)

    def __mul__(self, other: "FloatBall | arb | float") -> "FloatBall":
        if not isinstance(other, FloatBall):
            if not abs(factor := float(other)) < _LARGEST:
                raise TooWide
            spread = float(other.rad()) + abs(factor) * EPSILON + _UNDERFLOW if isinstance(other, arb) else 0
            return FloatBall(self.mid * factor, self.radius * abs(factor) + self.bound * spread, 1)
        X, Y, k = self.mid, other.mid, len(other.mid)
        radius = self.radius * other.bound + self.norm * other.radius
        rounding = k * EPSILON / 2 * self.size * other.size
        if k <= _LONGEST_PLAIN_SUM:
            return FloatBall(X @ Y, radius + rounding)
        # Ozaki's splitting. Every partial sum of the heads' product is a whole number of units below 2^53, so it is
        # exact. An entry of a tail is at most 2^-25 of the size, so the rest rounds that much less.
        head, top = _head(X, self.size), _head(Y, other.size)
        rounding *= 2.0**-23 * (math.sqrt(X.size) + math.sqrt(Y.size))
        return FloatBall(head @ top + (head @ (Y - top) + (X - head) @ Y), radius + rounding, 1)

    def widened(self, error: float) -> "FloatBall":
        return FloatBall(self.mid, self.radius + error)

    def inv(self) -> "FloatBall":
        """With E = I - W X, the inverse is W + (I - E)⁻¹ E W."""
        *_, guess, failed = lapack.dgesv(self.mid, unit(len(self.mid)).mid)
        W = FloatBall(guess)
        if failed or not (defect := (unit(len(guess)) - W * self).bound) < 0.5:
            raise TooWide
        return W.widened(W.size * defect / (1 - defect))

    def solve(self, right: "FloatBall") -> "FloatBall":
        """The residual keeps the error in proportion to the solution, not to the inverse."""
        inverse = self.inv().measured()
        X = FloatBall(inverse.mid @ right.mid).measured()
        return X + inverse * (right - self * X)

    def narrow(self, bits: int = 31) -> "FloatBall":
        """Itself, if it has so many bits of its largest entry. The default is nine digits."""
        if not self.radius < 2.0**-bits * abs(self.mid).max():
            raise TooWide
        return self

    def ball(self) -> arb_mat:
        ball = _Known(arb_mat(self.mid.tolist()) + ones(*self.mid.shape) * arb(0, self.radius))
        ball.floats = self
        return ball


class _Known(arb_mat):
    """A ball that remembers a FloatBall of the same value: a conversion costs more than most of what follows it."""

    __slots__ = ("floats",)


def exact_ball(exact: fmpq_mat) -> arb_mat:
    """Nobody may change it."""
    ball = _Known(exact)
    if ctx.prec >= 80:
        ball.floats = None  # Its radius is too small to be worth reading.
    return ball


def in_floats(ball: arb_mat) -> FloatBall:
    if known := getattr(ball, "floats", None):
        return known  # type: ignore[no-any-return]
    entries, exact = ball.entries(), hasattr(ball, "floats")
    mid = np.fromiter(map(float, entries), float, len(entries)).reshape(ball.nrows(), ball.ncols())
    radius = 0.0 if exact else math.hypot(*map(float, map(arb.rad, entries)))
    made = FloatBall(mid, radius, 1)
    if exact:
        ball.floats = made
    return made


def joined(rows: Sequence[Sequence[FloatBall]]) -> FloatBall:
    mid = np.concatenate([np.concatenate([X.mid for X in row], axis=1) for row in rows])
    return FloatBall(mid, math.hypot(*(X.radius for row in rows for X in row)))


def frobenius(X: np.ndarray) -> float:
    """An upper bound."""
    flat = X.ravel("K")
    return math.sqrt(np.vdot(flat, flat)) * _OUTWARD + _UNDERFLOW


@lru_cache(maxsize=32)
def unit(n: int) -> FloatBall:
    return FloatBall(np.eye(n))


@lru_cache(maxsize=32)
def ones(rows: int, columns: int) -> arb_mat:
    return arb_mat(rows, columns, [1] * (rows * columns))


def _head(X: np.ndarray, size: float) -> np.ndarray:
    """X rounded to multiples of 2^(e - 25), where 2^(e - 1) ≤ size < 2^e."""
    shift = math.ldexp(1.5, math.frexp(size)[1] + 27)
    return (X + shift) - shift
