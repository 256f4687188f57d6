"""Fresh integers and floats for Hypothesis's own strategies: small, at the bounds, and at every scale between."""

import math
from functools import lru_cache

from lticheck.exact.rationals import rational
from lticheck.strategies.dice import Dice
from lticheck.strategies.grids import approximately
from lticheck.strategies.real_space import RealSpace

LARGEST_WANTED = 12
"""The size that a search asks for when it wants a large example."""
_FEW = 12
_REACH = 10**6
"""How far a fresh draw strays where there is no bound. The climb may go further."""
_HUGE = 1e300


def simplest_integer(low: int | None, high: int | None) -> int:
    return low if low is not None and low > 0 else high if high is not None and high < 0 else 0


def fresh_integer(dice: Dice, low: int | None, high: int | None) -> int:
    origin = simplest_integer(low, high)
    bottom, top = origin - _REACH if low is None else low, origin + _REACH if high is None else high
    if (wanted := dice.wanted_size) and low is not None and high is not None and low > 0:
        if high - low < _FEW:  # Most likely a dimension.
            return high if wanted == LARGEST_WANTED else min(max(wanted, low), high)
        if wanted == LARGEST_WANTED and dice.chance(0.5):
            return high
    kind = dice.below(10)
    if top - bottom < _FEW or (kind < 2 and low is not None and high is not None):
        return bottom + dice.below(top - bottom + 1)
    if kind == 2:
        return top if dice.chance(0.7) else bottom
    downward = origin == top or (origin > bottom and dice.chance(0.5))
    room = origin - bottom if downward else top - origin
    step = (
        dice.below(min(room, 5) + 1) if kind < 6 else min(room, int(2 ** (dice.uniform() * min(math.log2(room), 500))))
    )
    return origin - step if downward else origin + step


def fresh_float(dice: Dice, low: float, high: float) -> float:
    return approximately(_reals_between(low, high).number(dice))


@lru_cache(maxsize=256)
def _reals_between(low: float, high: float) -> RealSpace:
    return RealSpace(rational(low) if low > -_HUGE else None, rational(high) if high < _HUGE else None, False, False)
