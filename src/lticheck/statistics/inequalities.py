"""Tests on independent trials, whose error probabilities hold for every number of trials."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lticheck.errors import InputError


@dataclass(frozen=True)
class Finding:
    """What the trials say about one statement."""

    text: str
    trials: int
    p_value: float
    """If the statement is true, the chance that this is at most p is at most p."""
    least_p_value: float
    """What the worst possible trials would have given."""

    def __or__(self, other: "Finding") -> "Finding":
        """One of the two holds. The trials must speak against both to refute that."""
        worst, least = max(self.p_value, other.p_value), max(self.least_p_value, other.least_p_value)
        return Finding(f"{self.text} or {other.text}", self.trials + other.trials, worst, least)

    def __bool__(self) -> bool:
        raise InputError("a statistical test has no truth value: yield it, and write `|` for 'or'")


@dataclass(frozen=True)
class BoundedMean:
    """The expectation of a variable in [low, high]. Compare it with `<=` or `>=`."""

    label: str
    observed: float
    trials: int
    low: float
    high: float

    def __le__(self, bound: Any) -> Finding:
        return self._test("≤", _number(bound), self.low, self.high)

    def __ge__(self, bound: Any) -> Finding:
        return self._test("≥", _number(bound), self.high, self.low)

    def _test(self, relation: str, bound: float, best: float, worst: float) -> Finding:
        seen, claimed = ((value - best) / (worst - best) for value in (self.observed, bound))
        text = f"{self.label} {relation} {bound:.4g} (seen {self.observed:.4g})"
        return Finding(text, self.trials, _hoeffding(seen, claimed, self.trials), _hoeffding(1, claimed, self.trials))


def _hoeffding(seen: float, claimed: float, trials: int) -> float:
    """Bounds the chance of an average as high as `seen`, for variables in [0, 1] with mean at most `claimed`."""
    if seen <= claimed or claimed >= 1:
        return 1.0
    if claimed <= 0:
        return 0.0
    divergence = sum(p * math.log(p / q) for p, q in ((seen, claimed), (1 - seen, 1 - claimed)) if p > 0)
    return min(1.0, math.exp(-trials * divergence))


def mean(values: Any, low: float, high: float, label: str = "mean") -> BoundedMean:
    """The expectation behind one value per independent trial. Every possible value must lie in [low, high]."""
    values, low, high = _per_trial(values), _number(low), _number(high)
    if not (low < high and low <= values.min() and values.max() <= high):
        raise InputError(f"the values span [{values.min():g}, {values.max():g}], not a range in [{low:g}, {high:g}]")
    return BoundedMean(label, float(values.mean()), len(values), low, high)


def chance(events: Any, label: str = "chance") -> BoundedMean:
    """The probability behind one boolean per independent trial."""
    if np.size(events) and np.asarray(events).dtype != bool:
        raise InputError("chance takes booleans, such as errors >= epsilon; for numbers use mean")
    return mean(events, 0, 1, label)


def quadratic_mean(values: Any, *, equals: Any, std: Any, label: str = "mean") -> Finding:
    """Test the expectation of a polynomial of degree two in Gaussians, such as a log-likelihood ratio.

    `std` must bound its standard deviation if the statement is true. Such a variable is sub-gamma with scale √2 std,
    so the average of T strays by std (√(2x/T) + √2 x/T) with probability at most 2 exp(−x).
    """
    values, equals, std = _per_trial(values), _number(equals), _number(std)
    if std <= 0:
        raise InputError(f"std must be positive; got {std:g}")
    distance = abs(values.mean() - equals) / std
    exponent = len(values) * ((math.sqrt(1 + math.sqrt(8) * distance) - 1) / 2) ** 2
    text = f"{label} = {equals:.4g} (seen {values.mean():.4g})"
    return Finding(text, len(values), min(1.0, 2 * math.exp(-exponent)), 0.0)


def _per_trial(values: Any) -> np.ndarray:
    values = np.asarray(values, dtype=float)
    if values.ndim != 1 or not len(values):
        raise InputError(f"expected one value for each independent trial; got shape {values.shape}")
    if not np.isfinite(values).all():
        raise InputError("a trial's value is not finite")
    return values


def _number(value: Any) -> float:
    if not math.isfinite(number := float(value)):
        raise InputError(f"expected a finite number; got {number}")
    return number
