"""Exact facts about where a polynomial's roots lie."""

from functools import reduce
from itertools import pairwise
from typing import Any

from flint import acb, acb_poly, arb, arb_poly, ctx, fmpq, fmpq_poly, fmpz_poly

from lticheck.exact.precision import LAST, SECOND, THIRD, working_precision

_LARGEST_PLAIN_DEGREE = 12


def roots_above(real_rooted: Any, point: Any) -> int:
    """How many roots exceed the point. Descartes' rule is exact when all roots are real."""
    shifted = real_rooted(type(real_rooted)([point, 1]))
    signs = [coefficient > 0 for coefficient in shifted.coeffs() if coefficient]
    return sum(a != b for a, b in pairwise(signs))


def has_positive_root(p: fmpq_poly) -> bool:
    """By Sturm's theorem, whose cost does not grow as roots draw together."""
    p = p.right_shift(next(k for k, c in enumerate(p.coeffs()) if c))
    if not roots_above(p, 0):  # Descartes' count is an upper bound.
        return False
    chain = [p, p.derivative()]
    while not (rest := -(chain[-2] % chain[-1])).is_zero():
        chain.append(rest / abs(rest.leading_coefficient()))
    ends = [q[0] for q in chain], [q.leading_coefficient() for q in chain]
    return len({sum(a != b for a, b in pairwise(c > 0 for c in end if c)) for end in ends}) > 1


def sign_of_radius_against(polynomial: fmpq_poly, radius: fmpq) -> int:
    """The sign of (largest modulus of a root) - radius, for radius > 0, by the Schur-Cohn recursion."""
    p = polynomial if radius == 1 else polynomial(fmpq_poly([0, radius]))
    if (sign := sign_in_balls(p.coeffs(), SECOND)) is not None:
        return sign
    if p.degree() <= _LARGEST_PLAIN_DEGREE:
        return _exact_sign(p)
    # The fractions of a long recursion grow for minutes. Only a factor with a root on the circle needs them.
    factors = (fmpq_poly(factor) for factor, _ in p.numer().factor()[1])
    return max(sign_in_balls(f.coeffs(), THIRD) or sign_in_balls(f.coeffs(), LAST) or _exact_sign(f) for f in factors)


def _exact_sign(p: fmpq_poly) -> int:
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


def sign_in_balls(coefficients: list[Any], bits: int) -> int | None:
    """The same recursion without the growing fractions. It cannot settle a root on the circle."""
    with working_precision(bits):
        p = [arb(coefficient) for coefficient in coefficients]
        while len(p) > 1:
            reflection = p[0] / p[-1]
            if not abs(reflection) < 1:
                return 1 if abs(reflection) > 1 else None
            p = [a - reflection * b for a, b in zip(p[1:], p[-2::-1], strict=True)]
    return -1


def radius_from_guess(simple: fmpq_poly, guess: complex) -> arb | None:
    """The largest modulus of a root, if Newton's iteration from the guess finds it. Far cheaper than all the roots."""
    bits = ctx.prec
    guarded = 2 * bits + 32 * simple.degree()
    with working_precision(guarded):
        p, root = acb_poly(simple.coeffs()), acb(guess)
        slope = p.derivative()
        for _ in range(bits.bit_length() + 4):
            root = (root - p(root) / slope(root)).mid()
        if not (root.is_finite() and abs(root) > 0):
            return None
        low, high = (abs(root).mid() * (1 + side * arb(2) ** -bits) for side in (-1, 1))
        signs = [sign_in_balls([c * x**i for i, c in enumerate(simple.coeffs())], guarded) for x in (low, high)]
        return low.union(high) if signs == [1, -1] else None


def radius_by_squaring(simple: fmpq_poly) -> arb:
    """The same, if it is not 0, by Graeffe's squaring of the roots, which is not slowed much by a cluster.

    For a monic polynomial of degree n whose coefficients fall as 1, a₁, a₂, ..., let m be the largest |aₖ|^(1/k).
    The modulus lies between m / n and 2 m, and each squaring halves that gap's logarithm.
    """
    n, bits = simple.degree(), ctx.prec
    squarings, guarded, x = bits + n.bit_length(), 2 * bits + 8 * n, arb_poly([0, 1])
    while True:
        with working_precision(guarded):
            p = [arb(c) for c in (simple / simple.leading_coefficient()).coeffs()]
            for _ in range(squarings):
                even, odd = arb_poly(p[::2]), arb_poly(p[1::2])
                p = (even * even - x * odd * odd).coeffs()
            low, high = (
                reduce(arb.max, (end(c).log() / (n - k) for k, c in enumerate(p[:-1]) if end(c) > 0), arb("-inf"))
                for end in (arb.abs_lower, arb.abs_upper)
            )
            radius = ((low - arb(n).log()).union(high + 1) / 2**squarings).exp()
        if radius.rel_accuracy_bits() >= bits - 4:
            return radius
        guarded *= 2


def minimal_polynomial(polynomial: fmpq_poly, root: arb) -> fmpz_poly | None:
    """The irreducible factor that vanishes at a root of the polynomial, if the ball tells which."""
    factors = [factor for factor, _ in polynomial.numer().factor()[1] if arb_poly(factor)(root).contains(0)]
    return factors[0] if len(factors) == 1 else None


def mahler_bits(polynomial: fmpz_poly) -> int:
    """A bound on log2 of the Mahler measure, which is at most the Euclidean norm of the coefficients (Landau)."""
    return int(polynomial.height_bits()) + (polynomial.degree() + 1).bit_length()
