"""Exact scalars."""

import math
from typing import Any

from flint import fmpq

from lticheck.errors import InputError
from lticheck.exact.real import Real, constant, real
from lticheck.strategies.dice import Dice
from lticheck.strategies.entries import FRACTIONS, any_scale, small_factor
from lticheck.strategies.grids import ONE, ZERO, Grids, approximately, exactly, grid, simplest_between
from lticheck.strategies.smooth import SmoothMap, Style, interval
from lticheck.strategies.space import Premises, Space, is_bound, meant, optional_bound

_OPEN_MARGIN = fmpq(1, 2**100)


def _inner_ends(low: Any, high: Any) -> tuple[fmpq | None, fmpq | None]:
    """Safely inside the bounds. Where a rounded float makes them cross, the bound that was not rounded."""
    least, greatest = optional_bound(low, upper=False), optional_bound(high, upper=True)
    if least is None or greatest is None or least <= greatest:
        return least, greatest
    ends = real(meant(low)), real(meant(high))
    if any(end.rational() is None for end in ends) or ends[0].rational() > ends[1].rational():
        return least, greatest
    point = (ends[1] if ends[0].has_float else ends[0]).rational()
    return point, point


class RealSpace(Space[Real]):
    name = "reals"

    def __init__(self, low: Any, high: Any, exclude_low: bool, exclude_high: bool) -> None:
        super().__init__()
        self.options = {"low": low, "high": high, "exclude_low": exclude_low, "exclude_high": exclude_high}
        if isinstance(low, float) and isinstance(high, float) and low == high and math.isfinite(low):
            low = high = meant(low).rational()
        self.low, self.high = low, high = _inner_ends(low, high)
        self._open = exclude_low, exclude_high
        if low is not None and high is not None and (low > high or (low == high and any(self._open))):
            raise InputError(f"no real number lies in {self!r}")
        margin = _OPEN_MARGIN * (1 if low is None or high is None else high - low)
        self._least = low + margin if exclude_low and low is not None else low
        self._greatest = high - margin if exclude_high and high is not None else high

    def clip(self, x: fmpq) -> fmpq:
        if self.low is not None and x <= self.low:
            return self._least
        return self._greatest if self.high is not None and x >= self.high else x

    def number(self, dice: Dice) -> fmpq:
        low, high, kind = self.low, self.high, dice.below(8)
        if kind == 0:
            return self._simplest()
        if kind <= 2:
            x = dice.pick(FRACTIONS) if kind == 1 else any_scale(dice) * (1 + exactly(dice.uniform()) * dice.below(2))
            x = -x if dice.chance(0.4) else x
            if self.clip(x) == x:
                return x
        if low is None or high is None:
            offset = any_scale(dice) * dice.below(4) if kind <= 4 else exactly(abs(dice.gauss()) * dice.pick([1, 5]))
            downward = high is not None or (low is None and dice.chance(0.5))
            return self.clip((high or ZERO) - offset if downward else (low or ZERO) + offset)
        if kind == 3:
            part = small_factor(dice) * dice.below(2)
            part = 1 - part if dice.chance(0.5) else part
        elif kind == 4 and 0 < 100 * low < high:
            return self.clip(low * exactly(math.exp(dice.uniform() * math.log(float(min(high / low, 10**100))))))
        else:
            part = fmpq(dice.below(13), 12) if kind == 5 else exactly(dice.uniform())
        return self.clip(low + (high - low) * part)

    def _simplest(self) -> fmpq:
        low = self._least if self._least is not None else min(ZERO, self._greatest or ZERO) - 1
        return simplest_between(low, self._greatest if self.high is not None else max(ZERO, low) + 1)

    def sample(self, dice: Dice) -> Real:
        return constant(self.number(dice))

    def grids(self, member: Real) -> Grids:
        return (grid([member.rational()], 1, 1),)

    def nearest(self, grids: Grids) -> Real | None:
        return constant(self.clip(grids[0][0, 0]))

    def smooth(self, grids: Grids, style: Style) -> SmoothMap:
        low = -math.inf if self.low is None else approximately(self.low)
        return interval(low, math.inf if self.high is None else approximately(self.high), style)

    def premises(self, member: Real) -> Premises:
        return number_premises(member, self.low, self.high, *self._open)

    def small_cases(self) -> list[Grids]:
        values = [self._simplest(), ZERO, ONE, -ONE, fmpq(1, 2), self.low, self.high]
        return [(grid([x], 1, 1),) for x in dict.fromkeys(self.clip(x) for x in values if x is not None)]


def number_premises(
    x: Any, low: Any = None, high: Any = None, exclude_low: bool = False, exclude_high: bool = False
) -> Premises:
    """Of a value or a symbol."""
    if is_bound(low):
        yield "its lower bound", x > meant(low) if exclude_low else x >= meant(low)
    if is_bound(high):
        yield "its upper bound", x < meant(high) if exclude_high else x <= meant(high)


def reals(low: Any = None, high: Any = None, *, exclude_low: bool = False, exclude_high: bool = False) -> RealSpace:
    """Exact rationals between two bounds. A bound may be a lazy real, or None for no bound."""
    return RealSpace(low, high, exclude_low, exclude_high)
