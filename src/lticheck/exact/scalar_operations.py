"""The operators of a real number, on balls and on rationals."""

import operator

from flint import arb, fmpq

from lticheck.exact.node import Operation, TooLong, TooWide, Undefined
from lticheck.exact.rationals import exact_root

ZERO = arb(0)
WIDENING_ULPS = 4


def _ball_integer_power(base: arb, exponent: int) -> arb:
    if exponent == 0:
        return arb(1)
    if exponent < 0 or base > 0 or base < 0:
        return base**exponent
    peak = base.abs_upper() ** exponent  # FLINT's own power is NaN around zero.
    return peak.union(-peak if exponent % 2 else ZERO)


def _exact_integer_power(base: fmpq, exponent: int, limit: int) -> fmpq:
    if base.height_bits() <= 1:
        exponent = exponent and (2 - exponent % 2) * (1 if exponent > 0 else -1)
    elif base.height_bits() * abs(exponent) > limit:
        raise TooLong
    return base**exponent if exponent >= 0 else 1 / base**-exponent


def _ball_power(base: arb, exponent: arb) -> arb:
    if base > 0:
        return base**exponent
    if exponent.is_integer():
        return _ball_integer_power(base, int(exponent.unique_fmpz()))
    if base < 0 and not exponent.contains_integer():
        raise Undefined("a negative number has no real fractional power")
    if base >= 0 and exponent > 0:
        return ZERO if base.is_zero() else (base.upper() ** exponent).union(ZERO).nonnegative_part()
    raise TooWide


def exact_power(base: fmpq, exponent: fmpq, limit: int) -> fmpq | None:
    if exponent.q == 1:
        return _exact_integer_power(base, int(exponent.p), limit)
    if base < 0:
        raise Undefined("a negative number has no real fractional power")
    root = exact_root(base, int(exponent.q))
    return None if root is None else _exact_integer_power(root, int(exponent.p), limit)


def _bounded_product(left: fmpq, right: fmpq, limit: int) -> fmpq:
    if left.height_bits() + right.height_bits() > limit:
        raise TooLong
    return left * right


CONSTANT = Operation("constant")
FLOAT = Operation("float", lambda value, ulp: arb(value) + arb(0, ulp) * WIDENING_ULPS)
"""A long float. With its exact value set it is used as stored, and without it is a ball a few ulps wide."""
ADD = Operation("add", operator.add, operator.add)
SUBTRACT = Operation("subtract", operator.sub, operator.sub)
MULTIPLY = Operation("multiply", operator.mul, _bounded_product, grows=True, monotone=True)
DIVIDE = Operation("divide", operator.truediv, operator.truediv, monotone=True)
NEGATE = Operation("negate", operator.neg, operator.neg)
ABS = Operation("abs", abs, abs, nonnegative=True)
INTEGER_POWER = Operation("integer_power", _ball_integer_power, _exact_integer_power, grows=True, monotone=True)
POWER = Operation("power", _ball_power, exact_power, grows=True, monotone=True)
MAXIMUM = Operation("maximum", arb.max, max, monotone=True)
MINIMUM = Operation("minimum", arb.min, min, monotone=True)
