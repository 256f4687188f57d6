"""Exact conversions between Python's numbers, FLINT's rationals and decimal text."""

import numbers
import re
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from typing import Any

from flint import arb, fmpq, fmpq_mat, fmpz

from lticheck.errors import InputError
from lticheck.exact.precision import MOST_BITS, SECOND, working_precision

LARGEST_DECIMAL_EXPONENT = 100_000
_TYPED_DIGITS = 12


def rational(value: Any) -> fmpq:
    """The rational that a number stores, or that a text such as "0.1" or "1/3" prints."""
    if isinstance(value, fmpq):
        return value
    if isinstance(value, int | fmpz):
        return fmpq(value)
    if isinstance(value, str | Decimal):
        return _parse(str(value))
    if isinstance(value, numbers.Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Complex) and not isinstance(value, numbers.Real):
        if value.imag:
            raise InputError(f"{value} is complex, where a real number is needed")
        value = value.real
    if not hasattr(value, "as_integer_ratio"):
        raise InputError(f"expected a real number, got {type(value).__name__}")
    try:
        return fmpq(*value.as_integer_ratio())
    except (ValueError, OverflowError):
        raise InputError(f"{'NaN' if value != value else 'infinity'} is not a real number") from None


def typed_decimal(value: Any) -> fmpq | None:
    """The decimal that was typed to get this float. None for a long one, which was computed or measured."""
    if type(value)(f"{value:.{_TYPED_DIGITS if isinstance(value, float) else _TYPED_DIGITS // 2}g}") != value:
        return None
    return stored if (stored := rational(value)).height_bits() < 12 else _parse(str(value))


def _parse(text: str) -> fmpq:
    exponent = re.search(r"[eE][-+]?([\d_]+)", text)
    try:
        if exponent and int(exponent[1]) > LARGEST_DECIMAL_EXPONENT:
            raise InputError(f"the exponent of {text[:40]!r} is beyond {LARGEST_DECIMAL_EXPONENT:,}")
        return rational(Fraction(text))
    except InputError:
        raise
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{text[:40]!r} is not a real number") from None


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def endpoints(ball: arb) -> tuple[fmpq, fmpq]:
    """The exact ends of a finite ball."""
    middle, radius = dyadic(ball.mid()), dyadic(ball.rad())
    return middle - radius, middle + radius


def dyadic(point: arb) -> fmpq:
    mantissa, exponent = point.man_exp()
    if abs(exponent) > MOST_BITS:
        raise InputError(f"a value near 2^{exponent} is too long to write as a fraction; enclose its log instead")
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def exact_root(value: fmpq, degree: int) -> fmpq | None:
    """The root of a non-negative rational, where that is rational."""
    if value in (0, 1):
        return value
    if degree > value.height_bits():
        return None
    root = fmpq(value.p.root(degree), value.q.root(degree))
    return root if root**degree == value else None


def longest_entry(matrix: fmpq_mat) -> int:
    return max((entry.height_bits() for entry in matrix.entries()), default=0)


def decimal_bounds(ball: arb, digits: int = 12) -> tuple[str, str]:
    """The ends of a finite ball as decimal text, rounded outward. Any exponent is fine."""
    with working_precision(max(SECOND, 4 * digits + 64)):
        return _decimal(ball.lower(), digits, ROUND_FLOOR), _decimal(ball.upper(), digits, ROUND_CEILING)


def _decimal(point: arb, digits: int, rounding: str) -> str:
    shift = 0
    if abs(point.man_exp()[1]) > 4000:
        shift = int((abs(point).log() / arb(10).log()).mid().floor().unique_fmpz())
        scaled = point / arb(10) ** shift
        point = scaled.lower() if rounding == ROUND_FLOOR else scaled.upper()
    value = dyadic(point)
    rounded = Context(prec=digits, rounding=rounding).divide(Decimal(int(value.p)), Decimal(int(value.q)))
    return f"{rounded:f}e{shift:+}" if shift else f"{rounded:g}"
