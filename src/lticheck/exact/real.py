"""Lazy real numbers."""

import itertools
import math
import numbers
import operator
import warnings
from collections.abc import Callable
from contextvars import Context
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpz

from lticheck.errors import InputError, Undecided
from lticheck.exact import latex
from lticheck.exact import scalar_operations as ops
from lticheck.exact.comparison import Comparison, Relation
from lticheck.exact.node import LazyValue, Operation, TooWide, level
from lticheck.exact.precision import FIRST, LADDER, LARGEST_PRECISE, MOST_BITS, THIRD
from lticheck.exact.rationals import decimal_bounds, endpoints, fraction, rational, typed_decimal
from lticheck.exact.trace import note_float
from lticheck.exact.work import TooSlow

UFUNCS: dict[str, Callable[..., Any]] = {}
"""What stands for NumPy's function of each name when an operand is a lazy real. `quantities` fills it."""
_SHORT_MANTISSA = 20
_KEEPS_SIGN = {"add", "multiply", "divide", "minimum", "maximum"}


def lifted(value: complex) -> Any:
    """Python's complex number as a `Complex`."""
    return UFUNCS["complex"](real(value.real), real(value.imag))


def _arithmetic(op: Operation, *, reflected: bool = False) -> Callable[["Real", Any], "Real"]:
    def method(self: "Real", other: Any) -> "Real":
        if op is ops.MULTIPLY and isinstance(other, LazyValue) and not isinstance(other, Real):
            return NotImplemented  # type: ignore[no-any-return]  # A multiple of a matrix is a matrix, even a 1x1 one.
        if isinstance(other, complex) and other.imag:
            return UFUNCS[op.name](*((lifted(other), self) if reflected else (self, lifted(other))))  # type: ignore[no-any-return]
        operand = other if isinstance(other, Real) else scalar_or_none(other)
        if operand is None:
            return NotImplemented  # type: ignore[no-any-return]
        return Real(op, operand, self) if reflected else Real(op, self, operand)

    return method


def _relation(symbol: str, *, reflected: bool = False) -> Callable[["Real", Any], Comparison]:
    def method(self: "Real", other: Any) -> Comparison:
        if isinstance(other, float) and math.isinf(other):
            return _against_infinity(self, symbol, (other > 0) != reflected)
        operand = other if isinstance(other, Real) else scalar_or_none(other)
        if operand is None:
            return NotImplemented  # type: ignore[no-any-return]
        return Relation(operand, symbol, self) if reflected else Relation(self, symbol, operand)

    return method


def _against_infinity(value: "Real", symbol: str, ordered: bool) -> Comparison:
    holds = symbol == "!=" or (symbol != "==" and ordered)
    return Relation(0 * value, "<", real(1 if holds else -1))


class Real(LazyValue):
    """A real number, known as precisely as a comparison needs. Build one with `real`."""

    __slots__ = ()
    as_ball = staticmethod(arb)

    __add__, __radd__ = _arithmetic(ops.ADD), _arithmetic(ops.ADD, reflected=True)
    __sub__, __rsub__ = _arithmetic(ops.SUBTRACT), _arithmetic(ops.SUBTRACT, reflected=True)
    __mul__, __rmul__ = _arithmetic(ops.MULTIPLY), _arithmetic(ops.MULTIPLY, reflected=True)
    __truediv__, __rtruediv__ = _arithmetic(ops.DIVIDE), _arithmetic(ops.DIVIDE, reflected=True)
    __rpow__ = _arithmetic(ops.POWER, reflected=True)
    __le__, __ge__ = _relation("<="), _relation("<=", reflected=True)
    __lt__, __gt__ = _relation("<"), _relation("<", reflected=True)
    __eq__, __ne__ = _relation("=="), _relation("!=")  # type: ignore[assignment]

    def __pow__(self, exponent: Any) -> "Real":
        if (whole := integer_or_none(exponent)) is not None:
            return Real(ops.INTEGER_POWER, self, whole)
        return NotImplemented if level(exponent) else Real(ops.POWER, self, real(exponent))

    def __neg__(self) -> "Real":
        return Real(ops.NEGATE, self)

    def __pos__(self) -> "Real":
        return self

    def __abs__(self) -> "Real":
        return Real(ops.ABS, self)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __hash__(self) -> int:
        exact = self.rational()
        return hash(type(self) if exact is None else fraction(exact))

    def __reduce__(self) -> tuple[Any, ...]:
        return real, (fraction(self.portable()),)

    def __floor__(self) -> int:
        ball = self.refined(1e-3 if self.has_distance else 1e-20)
        if ball.abs_upper() > arb(2) ** MOST_BITS:
            raise Undecided("the integer part is too long to find")
        low, high = endpoints(arb(0) if abs(ball) < 1 else ball)
        if high - low > 1:
            exact = self.rational()
            low = exact if exact is not None else endpoints(self.refined(1 / (4 * fraction(abs(low) + abs(high)))))[0]
        nearest = int(low.floor())
        for floor in (nearest, nearest - 1, nearest + 1):
            if (floor <= self) & (self < floor + 1):
                return floor
        raise Undecided("the integer part is too long to find")

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __round__(self, digits: int | None = None) -> Any:
        """Exact: an `int`, or with `digits` a `Fraction`."""
        if (exact := self.rational()) is not None:
            return round(fraction(exact), digits)
        scale = 1 if digits is None else Fraction(10) ** digits
        nearest = math.floor(self * scale + Fraction(1, 2))
        return nearest if digits is None else nearest / scale

    def __floordiv__(self, other: Any) -> int:
        return math.floor(self / other)

    def __rfloordiv__(self, other: Any) -> int:
        return math.floor(other / self)

    def __mod__(self, other: Any) -> "Real":
        return self - other * (self // other)

    def __rmod__(self, other: Any) -> "Real":
        return other - self * (other // self)

    def is_integer(self) -> bool:
        return bool(self == math.floor(self))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        if method != "__call__" or options or any(level(x) > 2 for x in operands):
            return NotImplemented
        if ufunc.__name__ not in UFUNCS:
            raise InputError(f"np.{ufunc.__name__} has no exact version; write it with lticheck's own functions")
        # Plain numbers, so that NumPy does not hand the operation back.
        return UFUNCS[ufunc.__name__](*(x.item() if getattr(x, "ndim", None) == 0 else x for x in operands))

    def __int__(self) -> int:
        return math.floor(self) if self >= 0 else math.ceil(self)

    __trunc__ = __int__

    def __float__(self) -> float:
        ball = self.refined(1e-6 if self.has_distance else 1e-9 if self._is_large() else 1e-17)
        note_float("float()")
        return float(self.estimate() if self.has_distance else ball)

    def _is_large(self) -> bool:
        """Past this size, the last digits of a singular value cost a hundred times the first nine."""
        return any(min(node.shape, default=0) > LARGEST_PRECISE for node in self.descendants())

    def __format__(self, spec: str) -> str:
        return format(Context().run(float, self), spec) if spec else str(self)  # Printing makes nothing numerical.

    def __repr__(self) -> str:
        if self._exact is not None and self._exact.height_bits() <= 2000:
            return f"real({self._exact})" if self._exact.q == 1 else f'real("{self._exact}")'
        return f"<real {self}>"

    def __str__(self) -> str:
        try:
            ball = self.refined(1e-6 if self.has_distance else 1e-12)
            exact = self.rational(64)
        except Undecided as reason:
            return f"undecided: {reason}"
        if exact is not None and exact.height_bits() <= 64:
            return str(exact)
        return "[{}, {}]".format(*decimal_bounds(ball, 8 if self.has_distance else 12))

    def _repr_latex_(self) -> str | None:
        return latex.enclosure(str(self))

    def enclose(self, rtol: float = 1e-9) -> tuple[Fraction, Fraction]:
        """Rigorous bounds, at most `rtol` apart relative to the value. Warns if the budget ends first."""
        if not rtol > 0:
            raise InputError(f"rtol must be positive, not {rtol}")
        lower, upper = (self._exact, self._exact) if self._exact is not None else endpoints(self.refined(rtol))
        if lower < 0 and self.never_negative():
            lower = fmpq(0)
        if upper - lower > rational(rtol) * min(abs(lower), abs(upper)):
            warnings.warn(f"the enclosure is wider than rtol={rtol}: the budget ended first", stacklevel=2)
        return fraction(lower), fraction(upper)

    def refined(self, rtol: Any) -> arb:
        """The first ball on the ladder that is narrow enough, or else the last."""
        ball, rtol = None, rtol if isinstance(rtol, float) else rational(rtol)
        for bits in LADDER:
            if self.has_distance and bits > THIRD and ball is not None:
                break
            try:
                ball = self.ball(bits)
            except TooWide:
                continue
            except TooSlow:
                if ball is None:
                    raise
                break
            if 4 * ball.rad() <= ball.abs_lower() * rtol:
                break
            if bits == FIRST and ball.contains(0) and not self.has_distance:
                self.rational()
        if ball is None:
            raise Undecided("no precision gave this value an enclosure")
        return arb(0) if ball.contains(0) and Relation(self, "==", real(0)).sign() == 0 else ball

    def never_negative(self, reach: int = 8) -> bool:
        """Whether the expression's form alone shows that it is not negative."""
        name = self.op.name
        if self._exact is not None:
            return bool(self._exact >= 0)
        if self.op.nonnegative or (name == "integer_power" and self.args[1] % 2 == 0):
            return True
        if name == "float":
            return bool(self.args[0] > 0)
        operands = self.args[:1] if name in ("power", "integer_power") else self.args if name in _KEEPS_SIGN else ()
        return bool(reach and operands) and all(operand.never_negative(reach - 1) for operand in operands)

    def compute_ball(self, bits: int, *operands: Any) -> arb:
        on_balls = self.op.on_balls
        assert on_balls
        if self.op.name in ("sqrt", "power") and not operands[0] >= 0 and self.args[0].never_negative():
            operands = (operands[0].nonnegative_part(), *operands[1:])
        ball = on_balls(*operands)
        if self.has_distance and self.op.monotone and all(_away_from_zero(operand) for operand in operands):
            # A midpoint and a radius overestimate a wide interval; a monotone function is extreme at the corners.
            corners = [on_balls(*corner) for corner in itertools.product(*map(_ends, operands))]
            ball = corners[0]
            for corner in corners[1:]:
                ball = ball.union(corner)
        if not ball.is_finite():
            raise TooWide
        return ball

    def compute_exact(self, limit: int) -> fmpq | None:
        first = self._balls.get(FIRST)
        if first is not None and first.is_exact() and abs(first.man_exp()[1]) < limit:
            return endpoints(first)[0]
        if self.op in (ops.MAXIMUM, ops.MINIMUM) and first is not None:
            left, right = (arg.ball() for arg in self.args)
            if not left.overlaps(right):
                smaller, larger = self.args if left < right else reversed(self.args)
                return (larger if self.op is ops.MAXIMUM else smaller).rational(limit)
        return super().compute_exact(limit)


def _away_from_zero(operand: arb | int) -> bool:
    return isinstance(operand, int) or operand > 0 or operand < 0


def _ends(operand: arb | int) -> tuple[arb | int, ...]:
    if isinstance(operand, int) or operand.rel_accuracy_bits() > 30:
        return (operand,)
    return operand.lower(), operand.upper()


def constant(value: fmpq) -> Real:
    return Real(ops.CONSTANT, exact=value)


def _traced(function: Callable[[Any, Any], Any]) -> Callable[["TracedInt", Any], Any]:
    def method(self: "TracedInt", other: Any) -> Any:
        if not isinstance(other, int):
            return NotImplemented
        return TracedInt(function(int(self), int(other)), function(self.node, other))

    return method


class TracedInt(int):
    """An integer that knows how it was computed, so that a certificate can show `k > n` and not just its truth."""

    node: Real

    def __new__(cls, value: int, node: Real) -> "TracedInt":
        made = super().__new__(cls, value)
        made.node = node
        return made

    __add__, __radd__ = _traced(operator.add), _traced(lambda x, y: y + x)
    __sub__, __rsub__ = _traced(operator.sub), _traced(lambda x, y: y - x)
    __mul__, __rmul__ = _traced(operator.mul), _traced(lambda x, y: y * x)

    def __neg__(self) -> int:
        return TracedInt(-int(self), -self.node)

    def __reduce__(self) -> tuple[Any, ...]:
        return int, (int(self),)


def integer_or_none(value: Any) -> int | None:
    """A whole number in any spelling: 2.0 is 2."""
    if isinstance(value, numbers.Integral):
        return value if type(value) is TracedInt else int(value)
    if isinstance(value, float) and math.isfinite(value):
        value = real(value)
    whole = isinstance(value, Real) and value.op is ops.CONSTANT and value._exact.q == 1
    return int(value._exact.p) if whole else None


def long_float(value: Any, meant: fmpq | None = None, roundings: int = 1) -> Real:
    """A float as stored, marked so that a refutation has to survive its widening, once for each rounding."""
    exact = rational(value) if meant is None else meant
    ulp = math.ulp(value) if isinstance(value, float) else max(math.ulp(value), float(np.spacing(abs(value))))
    if (mantissa := abs(float(value).as_integer_ratio()[0])).bit_length() > _SHORT_MANTISSA and mantissa % 2:
        ulp = max(ulp, abs(float(value)) / mantissa)  # A difference such as 1 - 0.999 ends in zeros where it lost bits.
    node = Real(ops.FLOAT, float(value), ulp * roundings, exact=exact)
    node.has_float = True
    return node


def real(value: Any) -> Real:
    """A lazy real. A float of up to 12 digits means its decimal, and a longer one the rational that it stores."""
    result = constant(rational(value)) if isinstance(value, str) else scalar_or_none(value)
    if result is None:
        shape = getattr(value, "shape", None)
        raise InputError(f"expected a real number, got {f'a matrix of shape {shape}' if shape else repr(value)[:60]}")
    return result


def scalar_or_none(value: Any) -> Real | None:
    if isinstance(value, int):
        return value.node if type(value) is TracedInt else constant(fmpq(value))
    if isinstance(value, LazyValue):
        return value if isinstance(value, Real) else value[0, 0] if value.shape == (1, 1) else None  # type: ignore
    if isinstance(value, float | np.floating):
        return long_float(value) if (typed := typed_decimal(value)) is None else constant(typed)
    if isinstance(value, numbers.Rational | fmpq | fmpz | Decimal | complex):
        return constant(rational(value))
    if type(value).__module__.startswith("sympy.") and not value.is_Matrix:
        return _from_sympy(value)
    return None


def _from_sympy(expression: Any) -> Real:
    if expression.is_Rational:
        return real(expression)
    if expression.is_Float:
        return real(float(expression))
    name = type(expression).__name__
    name = {"Add": "add", "Mul": "multiply", "Pow": "power", "Pi": "PI", "Exp1": "E", "Abs": "abs"}.get(name, name)
    if name not in UFUNCS:
        raise InputError(f"the sympy expression {expression} is not a real number that lticheck can evaluate")
    operands = [_from_sympy(arg) for arg in expression.args]
    return reduce(UFUNCS[name], operands) if len(operands) > 2 else UFUNCS[name](*operands)  # type: ignore
