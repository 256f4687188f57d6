"""Each scalar operation, on balls and on rationals."""

import operator

from flint import arb, ctx, fmpq

from lticheck.exact.node import Operation, TooLong, TooWide, Undefined
from lticheck.exact.precision import CANCELLED, COMPUTED, WARY
from lticheck.exact.rationals import exact_root

ZERO = arb(0)
STAND_IN_ULPS = 4
_WARY_ULPS = 4096


def _ball_stand_in(value: float, ulp: float) -> arb:
    bits = ctx.prec
    if bits == COMPUTED or (bits == CANCELLED and value and (value * 2**54).is_integer()):
        ulp = max(ulp, 2.0**-52)
    return arb(value) + arb(0, ulp) * (_WARY_ULPS if WARY <= bits <= COMPUTED else STAND_IN_ULPS)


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


def _exact_power(base: fmpq, exponent: fmpq, limit: int) -> fmpq | None:
    if exponent.q == 1:
        return _exact_integer_power(base, int(exponent.p), limit)
    if base < 0:
        raise Undefined("a negative number has no real fractional power")
    root = exact_root(base, int(exponent.q))
    return None if root is None else _exact_integer_power(root, int(exponent.p), limit)


def _ball_sqrt(value: arb) -> arb:
    if value < 0:
        raise Undefined("the square root of a negative number")
    return value.sqrt()


def _ball_log(value: arb) -> arb:
    if value <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    return value.log()


def _exact_log(value: fmpq) -> fmpq | None:
    if value <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    return fmpq(0) if value == 1 else None


def _bounded_product(left: fmpq, right: fmpq, limit: int) -> fmpq:
    if left.height_bits() + right.height_bits() > limit:
        raise TooLong
    return left * right


CONSTANT = Operation("constant")
FLOAT = Operation("float", _ball_stand_in)
EULER = Operation("E", arb.const_e)
PI = Operation("PI", arb.pi)
ADD = Operation("add", operator.add, operator.add)
SUBTRACT = Operation("subtract", operator.sub, operator.sub)
MULTIPLY = Operation("multiply", operator.mul, _bounded_product, grows=True)
DIVIDE = Operation("divide", operator.truediv, operator.truediv)
NEGATE = Operation("negate", operator.neg, operator.neg)
ABS = Operation("abs", abs, abs)
INTEGER_POWER = Operation("integer_power", _ball_integer_power, _exact_integer_power, grows=True)
POWER = Operation("power", _ball_power, _exact_power, grows=True)
SQRT = Operation("sqrt", _ball_sqrt, lambda value, limit: _exact_power(value, fmpq(1, 2), limit), grows=True)
EXP = Operation("exp", arb.exp, lambda value: None if value else fmpq(1))
LOG = Operation("log", _ball_log, _exact_log)
SIN = Operation("sin", arb.sin, lambda value: None if value else fmpq(0))
COS = Operation("cos", arb.cos, lambda value: None if value else fmpq(1))
MAXIMUM = Operation("maximum", arb.max, max)
MINIMUM = Operation("minimum", arb.min, min)
