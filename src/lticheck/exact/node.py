"""A lazy value: a node of an expression, evaluated on demand as a ball or exactly."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, ClassVar, TypeVar

from lticheck.errors import Undecided
from lticheck.exact import work
from lticheck.exact.precision import CHEAP_BITS, FIRST, MOST_BITS, REFINED, Mode, working_precision

_DEEPEST_RECURSION = 60
Method = TypeVar("Method", bound=Callable[..., Any])
_MOST_FREE_ROWS = 20
_CUBIC = ("matmul", "inv", "pinv")


class Undefined(Undecided):
    """The value does not exist, as in a division by exactly zero."""

    def __init__(self, reason: str, needs: Any = None) -> None:
        super().__init__(reason)
        self.needs = needs
        """The comparison that would have made it exist, where the value is not a lazy node."""


class TooWide(Exception):
    """The operands' balls are too wide for this operation. More precision may help."""


class TooLong(Exception):
    """An exact value would have more bits than allowed."""


@dataclass(frozen=True, slots=True)
class Operation:
    """How to compute a node from its operands' values. A subclass of LazyValue may compute for itself instead."""

    name: str
    on_balls: Callable[..., Any] | None = None
    on_rationals: Callable[..., Any] | None = None
    """Returns None where the value is not rational."""
    grows: bool = False
    """Whether `on_rationals` takes a `limit` on the length of its result."""
    nonnegative: bool = False
    monotone: bool = False
    """In each operand, wherever none of them changes sign."""


def level(value: Any) -> int:
    """An operator yields to an operand of a higher level: values to terms, those to complex numbers, all to arrays."""
    return getattr(type(value), "operand_level", 0)


def yielding(method: Method) -> Method:
    """Leaves the operation to an operand of a higher level."""

    @wraps(method)
    def operate(self: Any, other: Any) -> Any:
        return NotImplemented if level(other) > level(self) else method(self, other)

    return operate  # type: ignore[return-value]


class RealValued:
    """So that code written for complex values takes real ones too."""

    __slots__ = ()
    to_sympy: ClassVar[Callable[..., Any]]
    """The language of terms sets it."""

    def _sympy_(self) -> Any:
        """For `sympify`, which would otherwise round. sympy's operators ask strictly: refused, they yield to ours."""
        from sympy import SympifyError

        if sys._getframe(1).f_locals.get("strict"):
            raise SympifyError("a value of lticheck; convert it with sympy.sympify")
        return self.to_sympy()

    def conj(self) -> Any:
        return self

    conjugate, real, imag = conj, property(conj), property(lambda self: 0 * self)


class LazyValue(RealValued):
    """`args` holds other nodes and plain parameters, such as an exponent. Nodes never change."""

    __slots__ = ("_balls", "_exact", "_tried", "args", "depth", "has_distance", "has_float", "op")
    _op_priority = 100.0  # sympy then leaves its operators to ours, which do not round.
    shape: Any = ()

    def __init__(self, op: Operation, *args: Any, exact: Any = None) -> None:
        self.op = op
        self.args = args
        self._exact = exact
        self._tried = 0
        self._balls: dict[int, Any] = {}
        depth, has_distance, has_float = 0, False, False
        for arg in args:
            if isinstance(arg, LazyValue):
                depth = arg.depth if arg.depth > depth else depth
                has_distance = has_distance or arg.has_distance
                has_float = has_float or arg.has_float
        self.depth: int = depth + 1
        self.has_distance: bool = has_distance
        """Whether it holds a distance, whose enclosures are wide and dear."""
        self.has_float: bool = has_float
        """Whether it holds a long float, which may be the rounding of the number that was meant."""

    def ball(self, bits: int = FIRST) -> Any:
        """An `arb` or `arb_mat` that holds the value. Raises TooWide if this precision gives none."""
        if (known := self._balls.get(bits)) is not None:
            return known
        with working_precision(bits), work.question:
            if self.depth > _DEEPEST_RECURSION:
                for node in self.descendants():
                    node.enclosure(bits)
            return self.enclosure(bits)

    def estimate(self) -> Any:
        """As `ball`, but with each distance at its best estimate. It may steer, and never decide."""
        return self.ball(Mode.ESTIMATE)

    def rational(self, limit: int = CHEAP_BITS) -> Any:
        """The value as an `fmpq` or `fmpq_mat`, or None if it is not known to be rational within `limit` bits."""
        if self._exact is None and self._tried < limit:
            with work.question:
                for node in self.descendants() if self.depth > _DEEPEST_RECURSION else (self,):
                    node._find_exact(limit)
        return self._exact

    def enclosure(self, bits: int) -> Any:
        """As `ball`, for callers that have set the precision."""
        if bits <= REFINED and not self.has_distance:
            bits = FIRST
        ball = self._balls.get(bits)
        if ball is None:
            ball = self._balls[bits] = self._enclose(bits) if self._exact is None else self.as_ball(self._exact)
        return ball

    def descendants(self) -> list["LazyValue"]:
        """This node and all below it, each once, operands first."""
        found: dict[int, LazyValue] = {}
        stack = [self]
        while stack:
            node = stack.pop()
            if id(node) not in found:
                found[id(node)] = node
                stack.extend(arg for arg in node.args if isinstance(arg, LazyValue))
        return sorted(found.values(), key=lambda node: node.depth)

    def _enclose(self, bits: int) -> Any:
        operands = [arg.enclosure(bits) if isinstance(arg, LazyValue) else arg for arg in self.args]
        if bits > REFINED or (self.shape and self.shape[0] > _MOST_FREE_ROWS):
            inner = self.args[0].shape[1] if self.op.name in _CUBIC else 1
            work.spend(work.multiplications(math.prod(self.shape) * inner))
        try:
            return self.compute_ball(bits, *operands)
        except (TooWide, ZeroDivisionError):
            # Balls cannot tell a singular operand from a nearly singular one.
            # An exact value much longer than the precision would cost more than the next precision does.
            if self.rational(min(CHEAP_BITS, 32 * bits)) is None:
                raise TooWide from None
            return self.as_ball(self._exact)

    def _find_exact(self, limit: int) -> None:
        if self._exact is None and self._tried < limit:
            self._tried = limit  # Set first: the search for an exact value may ask for a ball, and that for this.
            try:
                self._exact = self.compute_exact(limit)
            except (TooLong, TooWide):
                pass
            except (ZeroDivisionError, Undefined) as error:
                self._tried = 0
                reason = error if isinstance(error, Undefined) else "a division by zero or a singular matrix"
                raise Undefined(str(reason)) from None

    @staticmethod
    def as_ball(exact: Any) -> Any:
        raise NotImplementedError

    def compute_ball(self, bits: int, *operands: Any) -> Any:
        assert self.op.on_balls
        return self.op.on_balls(*operands)

    def compute_exact(self, limit: int) -> Any:
        if self.op.on_rationals is None:
            return None
        operands = []
        for arg in self.args:
            if isinstance(arg, LazyValue):
                arg._find_exact(limit)
                if arg._exact is None:
                    return None
                arg = arg._exact
            operands.append(arg)
        return self.op.on_rationals(*operands, limit=limit) if self.op.grows else self.op.on_rationals(*operands)

    def sign_against(self, value: Any) -> int | None:
        """The sign of `self - value` for a rational value, in the quantities that have an exact test of it."""
        return None

    def algebraic_size(self) -> tuple[int, float] | None:
        """For a root of a polynomial, bounds on its degree and on its Weil height in bits."""
        return None

    def portable(self) -> Any:
        """The exact value, for pickling."""
        if (exact := self.rational(MOST_BITS)) is None:
            raise TypeError("only rational values can be pickled; send the inputs, or the bounds from .enclose()")
        return exact

    def __copy__(self) -> "LazyValue":
        return self

    def __deepcopy__(self, memo: object) -> "LazyValue":
        return self
