"""Comparisons of lazy reals: true, false, a tie, undecided or doubtful."""

import operator
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np
from flint import arb
from hypothesis import assume, reject

from lticheck.errors import InputError, Undecided
from lticheck.exact.node import TooWide, Undefined, level
from lticheck.exact.precision import (
    CHEAP_BITS,
    FOURTH,
    LADDER,
    REFINED,
    SECOND,
    THIRD,
    working_precision,
)
from lticheck.exact.separation import separation_bits
from lticheck.exact.trace import current_trace, note_decision, note_float
from lticheck.exact.work import TooSlow, question

_LARGEST_EXACT_FIRST = 64
"""Up to this size, the exact test of a spectral radius is cheaper than its enclosure."""
_SHORT_BITS = 600
"""Exact values this short are cheaper than the second precision."""
_TINY = 1e-13
_ESTIMATE_NOISE = 1e-7
_AGREEING_BITS = 16
"""Overlapping sides are a tie, rather than undecided, if they share this many bits. Neither ever refutes."""


class Outcome(IntEnum):
    """Ordered so that a conjunction is the least of its parts and a disjunction the greatest."""

    FALSE = 0
    DOUBTFUL = 1
    """A side is undefined, or the sides of < or != tie."""
    UNDECIDED = 2
    """For want of budget."""
    TIE = 3
    TRUE = 4


def _as_bool(relate: Callable[[Any, Any], Any]) -> Any:
    return lambda self, other: relate(bool(self), bool(other) if isinstance(other, Comparison) else other)


class Comparison(ABC):
    """A statement about lazy reals. Combine with `&`, `|` and `~`. `bool` of it is rigorous, or raises Undecided."""

    __slots__ = ()
    __array_ufunc__ = None

    @abstractmethod
    def outcome(self, *, patient: bool = True) -> Outcome:
        """An impatient caller accepts a tie at 256 bits, where a tie is consistent with the statement."""

    @abstractmethod
    def __invert__(self) -> "Comparison": ...

    @abstractmethod
    def relations(self) -> list["Relation"]: ...

    def __and__(self, other: Any) -> "Comparison":
        return NotImplemented if level(other) else Junction("and", self, as_comparison(other))

    def __or__(self, other: Any) -> "Comparison":
        return NotImplemented if level(other) else Junction("or", self, as_comparison(other))

    def __rand__(self, other: Any) -> "Comparison":
        return Junction("and", as_comparison(other), self)

    def __ror__(self, other: Any) -> "Comparison":
        return Junction("or", as_comparison(other), self)

    # In a container, as a key or as an index, it is the bool that it stands for.
    __eq__, __ne__ = _as_bool(operator.eq), _as_bool(operator.ne)
    __lt__, __le__, __gt__, __ge__ = map(_as_bool, (operator.lt, operator.le, operator.gt, operator.ge))

    def __index__(self) -> int:
        return int(bool(self))

    def __neg__(self) -> int:
        return -int(bool(self))

    __hash__ = __pos__ = __abs__ = __index__

    def doubt(self) -> "Relation":
        """The relation that keeps an open comparison open."""
        raise NotImplementedError

    def __bool__(self) -> bool:
        role = "premise" if sys._getframe(1).f_code is assume.__code__ else "branch"
        if role == "premise" and (trace := current_trace.get()) and trace.unjudged:
            return note_decision(self, True, role)
        outcome = self.outcome()
        if outcome in (Outcome.TRUE, Outcome.FALSE):
            return note_decision(self, outcome is Outcome.TRUE, role)
        failure, trace = self.doubt().failure, current_trace.get()
        if trace and trace.in_body:
            if isinstance(failure, Undefined):
                raise Unanswerable(self) if role == "branch" else reject()
            trace.unsure = f"a {role} could not be decided"
            # Sides that tie are nearly always equal. The claim runs on as if so, and a failure is then shown.
            if outcome is Outcome.TIE or (outcome is Outcome.DOUBTFUL and role == "branch"):
                return note_decision(self, outcome is Outcome.TIE, role)
        if isinstance(failure, TooSlow):
            raise failure
        raise Undecided(str(failure or "the two sides could not be told apart at the last precision"))


class Unanswerable(Undefined):
    """A claim branched on a comparison with an undefined side."""

    def __init__(self, comparison: Comparison) -> None:
        super().__init__(str(comparison.doubt().failure))
        self.comparison = comparison


class Truth(Comparison):
    """A plain bool among comparisons."""

    __slots__ = ("value",)

    def __init__(self, value: bool) -> None:
        self.value = value

    def outcome(self, *, patient: bool = True) -> Outcome:
        return Outcome.TRUE if self.value else Outcome.FALSE

    def __invert__(self) -> Comparison:
        return Truth(not self.value)

    def relations(self) -> list["Relation"]:
        return []

    def __repr__(self) -> str:
        return repr(self.value)


def as_comparison(value: Any) -> Comparison:
    if isinstance(value, Comparison):
        return value
    if isinstance(value, bool):
        return Truth(value)
    if isinstance(value, np.bool_):
        note_float("NumPy")
        return Truth(bool(value))
    raise InputError(f"expected a comparison such as left <= right, got {type(value).__name__}")


class Junction(Comparison):
    __slots__ = ("kind", "parts")

    def __init__(self, kind: str, *parts: Comparison) -> None:
        self.kind = kind
        self.parts: list[Comparison] = []
        for part in parts:
            self.parts += part.parts if isinstance(part, Junction) and part.kind == kind else [part]

    def outcome(self, *, patient: bool = True) -> Outcome:
        combine, result, decisive = (
            (min, Outcome.TRUE, Outcome.FALSE) if self.kind == "and" else (max, Outcome.FALSE, Outcome.TRUE)
        )
        for part in self.parts:
            result = combine(result, part.outcome(patient=patient))
            if result is decisive:
                break
        return result

    def doubt(self) -> "Relation":
        outcome = self.outcome(patient=False)
        return next(part for part in self.parts if part.outcome(patient=False) is outcome).doubt()

    def __invert__(self) -> Comparison:
        return Junction("or" if self.kind == "and" else "and", *(~part for part in self.parts))

    def relations(self) -> list["Relation"]:
        return [relation for part in self.parts for relation in part.relations()]

    def __repr__(self) -> str:
        return (" & " if self.kind == "and" else " | ").join(f"({part!r})" for part in self.parts)


class Relation(Comparison):
    """`left symbol right`, where the symbol is one of <=, <, == and !=."""

    __slots__ = ("_settled", "_sign", "_tied", "bits", "failure", "left", "right", "symbol")
    _TRUE_FOR = {"<=": (-1, 0), "<": (-1,), "==": (0,), "!=": (-1, 1)}  # noqa: RUF012

    def __init__(self, left: Any, symbol: str, right: Any) -> None:
        self.left = left
        self.symbol = symbol
        self.right = right
        self.bits = 0
        """The highest precision that gave both sides an enclosure."""
        self.failure: Undecided | None = None
        self._sign: int | None = None
        self._tied = self._settled = False

    def outcome(self, *, patient: bool = True) -> Outcome:
        admits_equality = self.symbol in ("<=", "==")
        sign = self.sign(patient=patient or not admits_equality)
        if sign is None and self._tied:
            return Outcome.TIE if admits_equality else Outcome.DOUBTFUL
        if sign is None:
            return Outcome.DOUBTFUL if isinstance(self.failure, Undefined) else Outcome.UNDECIDED
        return Outcome.TRUE if sign in self._TRUE_FOR[self.symbol] else Outcome.FALSE

    def sign(self, *, patient: bool = True) -> int | None:
        """The sign of left - right, or None if it was not found."""
        if not self._settled:
            try:
                with question:
                    self._sign = self._find_sign(patient)
            except TooSlow as reason:
                # A tie that an impatient caller would have accepted stands.
                self._tied = self._tied and self.bits >= SECOND and self.symbol in ("<=", "==")
                self.failure, self._settled = None if self._tied else reason, True
                return None
            except Undecided as reason:
                self.failure, self._tied = reason, False
            self._settled = patient or self._sign is not None
        return self._sign

    def doubt(self) -> "Relation":
        return self

    def _find_sign(self, patient: bool) -> int | None:
        left, right = self.left, self.right
        if (sign := self._known_sign()) is not None:
            return sign
        has_distance = left.has_distance or right.has_distance
        separation = width = None
        tried_exactly = False
        for bits in LADDER:
            if bits == REFINED and not has_distance:
                continue
            if bits == SECOND and (sign := self._rational_sign(_SHORT_BITS)) is not None:
                return sign
            # Exact arithmetic is for sides that agree. Balls that are merely wide need more bits, which cost less.
            if bits >= THIRD and not tried_exactly and (self._tied or has_distance or bits > FOURTH):
                tried_exactly = True
                if (sign := self._exact_sign()) is not None:
                    return sign
                separation = separation_bits(left, right) if self.bits else None
            try:
                low, high = left.ball(bits), right.ball(bits)
            except TooWide:
                continue
            self.bits = bits
            if not low.overlaps(high):
                return -1 if low < high else 1
            with working_precision(bits):
                spread = (low - high).abs_upper()
                if spread.is_zero() or (separation and spread < arb(2) ** -separation):
                    return 0
                stalled = width is not None and 4 * spread > width
                vanishing = width is not None and spread < min(width, 1) * arb(2) ** (-bits // 2)
                self._tied = (
                    vanishing
                    or spread < low.abs_upper() / 2**_AGREEING_BITS
                    or (stalled and spread < _TINY and not has_distance)
                )
                width = spread
            if bits >= SECOND and not patient and (self._tied or (has_distance and self._seems_to_hold())):
                break
            if bits >= THIRD and (has_distance or stalled or (bits >= FOURTH and self._tied and not separation)):
                break
        return None if tried_exactly or not patient else self._exact_sign()

    def _seems_to_hold(self) -> bool:
        """By the distances' estimates. Certifying this is dear, and an impatient caller is after violations."""
        try:
            low, high = self.left.estimate(), self.right.estimate()
            return self.symbol == "<=" and not low - high > abs(high) * _ESTIMATE_NOISE
        except TooWide:
            return False

    def _known_sign(self) -> int | None:
        """Where the exact answer costs less than an enclosure."""
        low, high = self.left._exact, self.right._exact
        if high is None:
            return None
        if low is not None:
            return int(low > high) - int(low < high)
        of_spectrum = self.left.op.name in ("spectral_radius", "spectral_abscissa")
        small_radius = of_spectrum and self.left.args[0].shape[0] <= _LARGEST_EXACT_FIRST
        return self.left.sign_against(high) if small_radius else None

    def _rational_sign(self, limit: int) -> int | None:
        for side in (self.left, self.right):
            side.rational(limit)
        return self._known_sign()

    def _exact_sign(self) -> int | None:
        left, right = self.left, self.right
        if (sign := self._rational_sign(CHEAP_BITS)) is not None:
            return sign
        if right._exact is not None and (sign := left.sign_against(right._exact)) is not None:
            return sign
        if left._exact is not None and (sign := right.sign_against(left._exact)) is not None:
            return -sign
        return 0 if left is right and self.bits else None

    def __invert__(self) -> Comparison:
        opposite = {"<=": "<", "<": "<=", "==": "!=", "!=": "=="}[self.symbol]
        return Relation(self.right, opposite, self.left)

    def relations(self) -> list["Relation"]:
        return [self]

    def __repr__(self) -> str:
        return f"{self.left} {self.symbol} {self.right}"
