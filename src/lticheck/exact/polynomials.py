"""Exact facts about where a polynomial's roots lie."""

from itertools import pairwise
from typing import Any

from flint import arb, arb_poly, fmpq, fmpq_poly, fmpz_poly

from lticheck.exact.precision import SECOND, working_precision


def roots_above(real_rooted: Any, point: Any) -> int:
    """How many roots exceed the point. Descartes' rule is exact when all roots are real."""
    shifted = real_rooted(type(real_rooted)([point, 1]))
    signs = [coefficient > 0 for coefficient in shifted.coeffs() if coefficient]
    return sum(a != b for a, b in pairwise(signs))


def sign_of_radius_against(polynomial: fmpq_poly, radius: fmpq) -> int:
    """The sign of (largest modulus of a root) - radius, for radius > 0, by the Schur-Cohn recursion."""
    p = polynomial if radius == 1 else polynomial(fmpq_poly([0, radius]))
    if (sign := _sign_in_balls(p)) is not None:
        return sign
    sign = -1
    while p.degree() > 0:
        p /= p.leading_coefficient()
        reduced = (p - p[0] * fmpq_poly(p.coeffs()[::-1])).right_shift(1)
        if abs(p[0]) < 1:
            p = reduced
        elif reduced.is_zero():
            # Self-inversive: its roots are all on the circle exactly when its derivative has none outside (Cohn).
            p, sign = p.derivative(), 0
        else:
            return 1
    return sign


def _sign_in_balls(polynomial: fmpq_poly) -> int | None:
    """The same recursion without the growing fractions. It cannot settle a root on the circle."""
    with working_precision(SECOND):
        p = [arb(coefficient) for coefficient in polynomial.coeffs()]
        while len(p) > 1:
            reflection = p[0] / p[-1]
            if not abs(reflection) < 1:
                return 1 if abs(reflection) > 1 else None
            p = [a - reflection * b for a, b in zip(p[1:], p[-2::-1], strict=True)]
    return -1


def minimal_polynomial(polynomial: fmpq_poly, root: arb) -> fmpz_poly | None:
    """The irreducible factor that vanishes at a root of the polynomial, if the ball tells which."""
    factors = [factor for factor, _ in polynomial.numer().factor()[1] if arb_poly(factor)(root).contains(0)]
    return factors[0] if len(factors) == 1 else None


def mahler_bits(polynomial: fmpz_poly) -> int:
    """A bound on log2 of the Mahler measure, which is at most the Euclidean norm of the coefficients (Landau)."""
    return int(polynomial.height_bits()) + (polynomial.degree() + 1).bit_length()
