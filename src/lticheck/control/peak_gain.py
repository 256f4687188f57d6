"""The H∞ norm of a stable system. One frequency bounds it below; a level that no gain crosses bounds it above."""

from itertools import pairwise
from typing import Any

from flint import arb, ctx, fmpq, fmpq_mat

from lticheck.control.approximation import blocks
from lticheck.control.riccati import hamiltonian, nonnegative_roots, on_the_axis
from lticheck.exact.matrix_operations import identity, small_gram
from lticheck.exact.node import TooWide
from lticheck.exact.polynomials import roots_above
from lticheck.exact.precision import REFINED, SECOND, working_precision
from lticheck.exact.rationals import dyadic
from lticheck.exact.spectral_values import ball_norm

_FLOAT_BITS = 34
_MOST_LEVELS = 60
Plant = tuple[Any, ...]
"""A, B, C and D in continuous time."""


def in_continuous_time(A: Any, B: Any, C: Any, D: Any) -> Plant:
    """z = (1 + s) / (1 - s) takes the axis to the circle, and keeps the norm."""
    I = identity(type(A), A.nrows())
    N = (A + I).inv()
    return I - N * 2, N * B * 2, C * N, D - C * N * B


def response(plant: Plant, frequency: Any) -> Any:
    """A real matrix with the singular values of G(iω). None stands for an infinite frequency."""
    A, B, C, D = plant
    if frequency is None:
        return D
    X = (A * A + identity(type(A), A.nrows()) * (frequency * frequency)).solve(B)
    real, imaginary = D - C * (A * X), C * X * -frequency
    return blocks([real, -imaginary], [imaginary, real])


def _crossings(plant: Plant, level: Any) -> list[Any]:
    """A polynomial in ω² that vanishes where a singular value equals the level, which has to exceed ‖D‖."""
    A, B, C, D = plant
    R = identity(type(A), B.ncols()) * (level * level) - D.transpose() * D
    return on_the_axis(hamiltonian((A, B, -C.transpose() * C, R, -C.transpose() * D), discrete=False))


def _between(roots: list[arb]) -> list[arb]:
    """A frequency in each gap between roots in ω², and one before them."""
    means = [(x * y).sqrt() if x > 0 else y / 2 for x, y in pairwise(roots)]
    return [arb(0), *(abs(x.mid()).sqrt().mid() for x in means)]


def enclosure(plant: Plant, start: arb) -> tuple[arb, arb | None]:
    """The norm, and a frequency that reaches its lower end. This is Boyd and Balakrishnan's iteration."""
    bits, n = ctx.prec, plant[0].nrows()
    digits = _FLOAT_BITS if bits <= REFINED else bits // 2

    def gain(frequency: arb | None) -> tuple[arb, arb | None]:
        try:
            return ball_norm(response(plant, frequency), bits).lower(), frequency
        except ZeroDivisionError:
            return arb(0), frequency

    def highest(*gains: tuple[arb, arb | None]) -> tuple[arb, arb | None]:
        return max(gains, key=lambda pair: pair[0])

    with working_precision(bits + 32 + 4 * n):
        at_infinity = ball_norm(plant[3], bits)
        low, best = highest(gain(start), (at_infinity.lower(), None))
        if not low > 0:  # A response that vanishes at n + 1 frequencies vanishes at all.
            low, best = highest(*(gain(arb(k)) for k in range(n + 1)))
        for _ in range(_MOST_LEVELS):
            if not (low > 0 and digits):
                break
            level = (low.max(at_infinity.upper()) * (1 + arb(2) ** -digits)).upper()
            coefficients = _crossings(plant, level)
            if not all(c.is_finite() for c in coefficients):
                break
            # For ω² ≥ 0, the coefficients' lower ends give a lower bound on the polynomial.
            lowest = [dyadic(c.lower()) for c in coefficients[:-1]] + [fmpq(1)]
            with working_precision(2 * digits):
                roots = nonnegative_roots(lowest)
            if not roots:
                return low.union(level), best
            low, best = highest((low, best), *map(gain, _between(roots)))
            digits = digits if low > level else digits * 3 // 4
    raise TooWide


def is_static(A: fmpq_mat, B: fmpq_mat, C: fmpq_mat) -> bool:
    """Whether the transfer function is its feedthrough alone."""
    for _ in range(A.nrows()):
        if any((C * B).entries()):
            return False
        B = A * B
    return True


def is_norm(plant: Plant, level: fmpq) -> bool:
    """Whether the norm of a rational plant is shown to be exactly this positive number."""
    A, B, C, D = plant

    def against(frequency: fmpq | None) -> int:
        p = small_gram(response(plant, frequency)).charpoly()
        return 1 if roots_above(p, level * level) else -int(p(level * level) != 0)

    if against(None) >= 0:  # Under s → 1 / s, a peak at infinity moves to zero.
        N = A.inv()
        return against(fmpq(0)) < 0 and is_norm((N, N * B, -C * N, D - C * N * B), level)
    with working_precision(SECOND):
        roots = nonnegative_roots(_crossings(plant, level))
        points = list(map(dyadic, _between(roots)))
        inside = all(x < arb(w * w) < y for w, (x, y) in zip(points[1:], pairwise(roots), strict=True))
    return bool(roots) and inside and all(against(w) <= 0 for w in points)
