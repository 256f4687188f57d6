"""Real numbers: a Fraction while one is rational and short, and otherwise two decimals, rounded outward."""

import math
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

from .limits import MOST_DIGITS, budget, require

ZERO, ONE = Fraction(0), Fraction(1)


class Interval:
    """Holds one real number. If that is algebraic, `size` may give a bound on its Weil height in bits, and the
    (root, degree) pairs that generate its field."""

    def __init__(self, low: Decimal, high: Decimal, size: Any = None) -> None:
        budget.spend(budget.step)
        self.low, self.high = low, high
        self.size = size if size and size[0] < 4 * MOST_DIGITS and len(size[1]) < 15 else None

    def __add__(self, other: Any) -> Any:
        y = enclose(other)
        return Interval(budget.down.add(self.low, y.low), budget.up.add(self.high, y.high), joint_size(self, y, 1))

    def __mul__(self, other: Any) -> Any:
        if other == 0:
            return ZERO
        y, down, up = enclose(other), budget.down.multiply, budget.up.multiply
        a, b, c, d = self.low, self.high, y.low, y.high
        low, high = min(down(a, c), down(a, d), down(b, c), down(b, d)), max(up(a, c), up(a, d), up(b, c), up(b, d))
        return Interval(low, high, joint_size(self, y, 0))

    def __neg__(self) -> Any:
        return Interval(self.high.copy_negate(), self.low.copy_negate(), self.size)

    def __abs__(self) -> Any:
        return maximum(maximum(self, -self), ZERO)

    __radd__, __rmul__ = __add__, __mul__


def joint_size(x: Interval, y: Interval, carry: int) -> Any:
    return x.size and y.size and (x.size[0] + y.size[0] + carry, x.size[1] | y.size[1])


def length(x: Fraction | int) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def enclose(x: Any) -> Interval:
    if isinstance(x, Interval):
        return x
    p, q, bits = x.numerator, x.denominator, length(x)
    if bits <= 4 * budget.digits + 2000:
        budget.spend(bits**2 // 200_000)
        return Interval(budget.down.divide(p, q), budget.up.divide(p, q), (bits, frozenset()))
    budget.spend(bits // 1000)
    cuts = [(k, max(0, k.bit_length() - 4 * budget.digits)) for k in (p, q)]  # Decimal(k) takes quadratic time.
    top, bottom = (between(k >> cut, (k >> cut) + (cut > 0)) * integer_power(enclose(2), cut) for k, cut in cuts)
    return enclose(divide(top, bottom))


def between(low: Any, high: Any, size: Any = None) -> Interval:
    return Interval(enclose(low).low, enclose(high).high, size)


def ceiling(x: Any) -> int:
    require((high := enclose(x).high).adjusted() < MOST_DIGITS or not high, "a number is too large")
    return math.ceil(high)


def fit(x: Any) -> Any:
    """Every result passes through here, which counts its cost and keeps it short."""
    if isinstance(x, Interval):
        return x
    bits = length(x)
    budget.spend(4 + bits // 64 + bits**2 // 250_000)
    return x if bits <= budget.exact_bits else enclose(x)


def sign(x: Any) -> int:
    low, high = (x.low, x.high) if isinstance(x, Interval) else (x, x)
    if low > 0 or high < 0 or low == high:
        return int(low > 0) - int(high < 0)
    # Liouville: a non-zero algebraic number of degree D and height h has modulus at least 2^(-D h).
    zeros = -1 - max(low.copy_abs(), high).adjusted()
    vanishes = x.size and 3 * zeros >= x.size[0] * math.prod(degree for _, degree in x.size[1])
    require(vanishes, "an interval is too wide to tell its sign")
    return 0


def total(terms: Iterable[Any]) -> Any:
    return reduce(lambda x, y: fit(x + y), terms, ZERO)


def subtract(x: Any, y: Any) -> Any:
    return ZERO if x is y else fit(x + -y)


def divide(x: Any, y: Any) -> Any:
    require(sign(y), "a division by zero")
    if isinstance(y, Interval):
        return x * Interval(budget.down.divide(1, y.high), budget.up.divide(1, y.low), y.size)
    return fit(x * (ONE / y))


def maximum(x: Any, y: Any) -> Any:
    if x is y:
        return x
    if not isinstance(x, Interval) and not isinstance(y, Interval):
        return max(x, y)
    a, b = enclose(x), enclose(y)
    if a.low >= b.high or b.low >= a.high:
        return x if a.low >= b.high else y
    return Interval(max(a.low, b.low), max(a.high, b.high), joint_size(a, b, 0))


def minimum(x: Any, y: Any) -> Any:
    larger = maximum(x, y)
    return y if larger is x else x if larger is y else -maximum(-x, -y)


def by_squaring(x: Any, k: int, result: Any, times: Callable[[Any, Any], Any]) -> Any:
    for bit in bin(k)[2:]:
        result = times(times(result, result), x) if bit == "1" else times(result, result)
    return result


def integer_power(x: Any, k: int) -> Any:
    x = divide(ONE, x) if k < 0 else x
    return by_squaring(x if k % 2 else abs(x), abs(k), ONE, lambda a, b: fit(a * b))


def increasing(name: str, x: Any) -> Interval:
    """The decimal module rounds exp, ln and sqrt to the nearest decimal, so its neighbours are bounds."""
    budget.spend(budget.step * (8 if name == "sqrt" else 30 + budget.digits // 2))
    x, down, up = enclose(x), budget.down, budget.up
    return Interval(down.next_minus(getattr(down, name)(x.low)), up.next_plus(getattr(up, name)(x.high)))


def exp(x: Any) -> Any:
    return ONE if x == 0 else maximum(increasing("exp", x), ZERO)


def log(x: Any) -> Any:
    require(sign(x) > 0, "the logarithm of a number that is not positive")
    return ZERO if x == 1 else increasing("ln", x)


def power(x: Any, y: Any) -> Any:
    if isinstance(y, Fraction) and y.denominator == 1:
        return integer_power(x, y.numerator)
    if y == 0.5 and isinstance(x, Fraction) and x >= 0:
        root = fit(Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator)))
        if root * root == x:
            return root
    base = enclose(x)
    if base.low <= 0:
        require((base.low == 0 or sign(x) == 0) and sign(y) > 0, "a fractional power of a negative number")
        if base.low < 0 or base.high == 0:
            return ZERO
        value = between(0, power(Interval(base.high, base.high), y))
    else:
        value = increasing("sqrt", x) if y == 0.5 else exp(y * log(x))
    if isinstance(value, Interval) and base.size and isinstance(y, Fraction):
        value.size = math.ceil(base.size[0] * abs(y)), base.size[1] | {(x, y.denominator)}
    return value


def sqrt(x: Any) -> Any:
    return power(x, ONE / 2)


def pi() -> Any:
    """Σ 2 k! / (2k + 1)!!, in integers. Each term is at most 2 too small, and under half of the one before."""
    scale = 16**budget.digits
    term, found, k = 2 * scale, 0, 0
    while term:
        budget.spend(1 + budget.digits // 500)
        found, k, term = found + term, k + 1, term * (k + 1) // (2 * k + 3)
    return between(Fraction(found, scale), Fraction(found + 2 * k + 4, scale))


def sin(x: Any) -> Any:
    """Taylor's series at the lower end. The first term left out bounds the rest, and the slope is at most 1."""
    x, turn = enclose(x), 2 * pi()
    if x.low == x.high == 0 or x.low.copy_abs() > 10**budget.digits:
        return ZERO if x.low == 0 else between(-1, 1)
    t = Interval(x.low, x.low) + turn * -round(budget.up.divide(x.low, turn.low))
    value, term, k = ZERO, t, 1
    while abs(term).high > budget.down.scaleb(abs(t).high, -budget.digits):
        value, term, k = value + term, term * t * t * Fraction(-1, (k + 1) * (k + 2)), k + 2
    return value + (abs(term) + (x + -x)) * between(-1, 1)


def whole(x: Any, least: float = -math.inf) -> int:
    require(isinstance(x, Fraction) and x.denominator == 1 and x >= least and length(x) < 2000, "a bad integer")
    return int(x)


def floor(x: Any) -> Fraction:
    below = Fraction(math.floor(x) if isinstance(x, Fraction) else ceiling(x))
    below -= sign(subtract(x, below)) < 0
    require(sign(subtract(x, below)) >= 0, "an interval is too wide to tell its integer part")
    return below


def binomial(s: int, m: int) -> Any:
    budget.spend(max(0, min(m, s - m)))
    return reduce(lambda x, i: divide(x * (s - i), i + 1), range(min(m, s - m)), ONE) if 0 <= m <= s else ZERO


def widened_float(value: Any, ulp: Any) -> Any:
    """A long float stands for any number within four ulps of it."""
    return value + maximum(ulp, divide(abs(value), 2**53)) * between(-1, 1) * Fraction("4.00001")
