"""Division and powers that stay exact where Python's own would round."""

from fractions import Fraction
from typing import Any

from flint import fmpq

from lticheck.exact.node import Undefined
from lticheck.exact.real import TracedInt, constant, real

_LONGEST_EAGER_BITS = 1_000_000


class DivisionByZero(Undefined, ZeroDivisionError):
    """A claim may still catch it under Python's name."""


def divide(top: Any, bottom: Any) -> Any:
    if type(bottom) in (int, Fraction) and isinstance(top, int | Fraction) and not bottom:
        raise DivisionByZero("a division by zero")
    if type(top) is type(bottom) is int:
        return constant(fmpq(top, bottom))
    return real(top) / bottom if isinstance(top, int) and isinstance(bottom, int) else top / bottom


def power(base: Any, exponent: Any) -> Any:
    if not isinstance(base, int | Fraction):
        return base**exponent
    bits = max(base.numerator.bit_length(), base.denominator.bit_length()) - 1
    if not isinstance(exponent, int) or exponent < 0 or bits * int(exponent) > _LONGEST_EAGER_BITS:
        return real(base) ** exponent
    if TracedInt not in (type(base), type(exponent)):
        return base**exponent
    traced = real(base) ** exponent
    return TracedInt(int(base) ** int(exponent), traced) if isinstance(base, int) else traced
