"""What an analysis found, as plain data. A field stays None if it does not apply, or if its part did not finish."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from lticheck.exact.rationals import decimal_bounds
from lticheck.exact.real import Real

RELATIVE_WIDTH = 1e-7
"""What is asked of every enclosure but the distance's. Most come out far narrower."""
Findings = Iterator[dict[str, Any]]
"""A part of an analysis yields fields of `Facts` as it finds them, so that one cut short keeps what it has."""


def rounded(value: Decimal, rounding: str, digits: int = 8) -> str:
    short = Context(prec=digits, rounding=rounding, Emin=MIN_EMIN, Emax=MAX_EMAX).normalize(value)
    return f"{short:f}" if -4 <= short.adjusted() < digits else f"{short:e}"


def shortened(items: list[str], most: int = 6) -> str:
    listed = ", ".join(item[:60] for item in items[:most])
    return f"{listed} and {len(items) - most} more" if len(items) > most else listed


class Bounds(NamedTuple):
    """An enclosure, rounded outward. Decimals reach exponents that floats do not."""

    lower: Decimal
    upper: Decimal

    @classmethod
    def of(cls, value: Real | arb) -> "Bounds":
        """Of a value that is not negative."""
        lower, upper = decimal_bounds(value.refined(RELATIVE_WIDTH) if isinstance(value, Real) else value)
        return cls(max(Decimal(0), Decimal(lower)), Decimal(upper))

    def at_most(self, other: "Bounds") -> bool | None:
        return True if self.upper <= other.lower else False if self.lower > other.upper else None

    def text(self, digits: int = 8) -> str:
        lower, upper = rounded(self.lower, ROUND_FLOOR, digits), rounded(self.upper, ROUND_CEILING, digits)
        return lower if lower == upper else f"[{lower}, {upper}]"


@dataclass(frozen=True)
class Nearest:
    """The uncontrollable pair [A G] - u u* [A - sI, G], with s the `mode` and u the unit `direction`."""

    mode: complex
    direction: np.ndarray
    size: Decimal
    """A certified upper bound on the norm of that change."""


@dataclass(frozen=True)
class Gramian:
    horizon: int
    sigma_min: Bounds
    hardest_direction: np.ndarray | None
    """The unit vector that the inputs excite least, in floats."""


@dataclass(frozen=True)
class Condition:
    name: str
    statement: str
    holds: bool | None
    detail: str = ""


@dataclass(frozen=True)
class Estimate:
    """An upper bound from the theory beside the true value."""

    name: str
    quantity: str
    true_value: Bounds | None
    bound: Bounds | None
    detail: str = ""


@dataclass(frozen=True)
class Samples:
    epsilon: float
    delta: float
    at_least: int | float | None = None
    """Certified: no algorithm does with fewer. `math.inf` if no number of samples is enough."""
    simulated: str | None = None
    """Statistical: what least squares needed."""


@dataclass(repr=False, eq=False)
class Facts:
    source: str
    n: int
    inputs: int
    """The columns of G = [H B]."""
    variables: dict[str, str]
    time: str
    """ "continuous", "discrete" or "sampled"."""
    sample_time: Fraction | None
    rtol: float
    assumed: list[str]
    A: np.ndarray | None = None
    G: np.ndarray | None = None
    """With A, the pair analysed, rounded to floats."""
    rank: int | None = None
    blocks: list[int] | None = None
    index: int | None = None
    stabilizable: bool | None = None
    observable_rank: int | None = None
    detectable: bool | None = None
    rounding_level: Bounds | None = None
    """The size of a rounding error in the largest entries: 2⁻⁵³ ‖[A G]‖."""
    couplings: list[Bounds] | None = None
    hidden_modes: list[complex] | None = None
    """The uncontrollable eigenvalues in floats, the least stable first."""
    distance: Bounds | None = None
    nearest: Nearest | None = None
    gramians: list[Gramian] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    estimates: list[Estimate] = field(default_factory=list)
    samples: Samples | None = None
    unfinished: dict[str, str] = field(default_factory=dict)
    """For each part that stopped early, why."""
    seconds: dict[str, float] = field(default_factory=dict)

    @property
    def controllable(self) -> bool | None:
        return None if self.rank is None else self.rank == self.n

    @property
    def least_coupling(self) -> Bounds | None:
        return Bounds(*map(min, zip(*self.couplings, strict=True))) if self.couplings else None

    @property
    def below_rounding_level(self) -> bool | None:
        return self.distance.at_most(self.rounding_level) if self.distance and self.rounding_level else None

    def nearest_system(self) -> tuple[np.ndarray, np.ndarray] | None:
        """The matrices of the nearest uncontrollable pair found, rounded to floats. Complex if its mode is."""
        if self.A is None or self.G is None or (self.nearest is None and self.controllable is not False):
            return None
        if self.nearest is None:
            return self.A, self.G
        u, s = self.nearest.direction[:, None], self.nearest.mode
        row = u.conj().T
        with np.errstate(all="ignore"):
            return self.A - u @ (row @ self.A - (s if s.imag else s.real) * row), self.G - u @ (row @ self.G)
