"""The least number of samples with which least squares reaches a given accuracy."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from lticheck.errors import InputError
from lticheck.quantities.system import System
from lticheck.simulation.criteria import FailureRate, MeanError
from lticheck.simulation.experiment import LANES, BeyondReach, Experiment
from lticheck.simulation.monte_carlo import measure
from lticheck.simulation.options import RIDGE, finite, whole

LIMIT = 1_000_000
TAIL = 0.025
"""The chance that each end of the reported interval is wrong."""
RESOLUTION = 1.02
"""Sample counts this close together are interpolated between."""
PILOT_TAIL, PILOT_RESOLUTION = 0.001, 1.06
LOWER, ESTIMATE, UPPER = range(3)


@dataclass(frozen=True)
class SampleComplexity:
    samples: int | None
    """None if the target was not reached."""
    interval: tuple[int, float]
    """A 95% confidence interval. Its upper end is `math.inf` if it lies past the samples tried."""
    trials: int
    """The trials behind the answer. A target that is clearly out of reach is given up after the first 64."""
    reason: str = ""
    """Why the target was not reached."""

    @property
    def reached(self) -> bool:
        return self.samples is not None

    def __str__(self) -> str:
        if not self.reached:
            return self.reason
        low, high = self.interval
        return f"{self.samples:,} samples (95% interval {low:,} to {high:,}, {self.trials:,} trials)"


def sample_complexity(
    system: System,
    epsilon: float,
    *,
    trials: int = 1000,
    seed: int = 0,
    ridge: float = RIDGE,
    input_std: float = 1,
    delta: float | None = None,
    limit: int = LIMIT,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> SampleComplexity:
    """The least N, up to `limit`, from which ridge least squares on one trajectory has mean ‖Â − A‖ below epsilon.

    With `delta`, the criterion is instead that ‖Â − A‖ ≥ epsilon has probability at most delta. The input is white
    noise. The result depends on the seed, and not on `jobs` or `scheduler`.
    """
    experiment = Experiment.of(system, seed, ridge, input_std)
    epsilon, limit = finite("epsilon", epsilon), whole("limit", limit, 1)
    if delta is not None and finite("delta", delta) >= 1:
        raise InputError(f"delta must lie between 0 and 1; got {delta!r}")
    criterion = MeanError() if delta is None else FailureRate(float(delta))
    trials = whole("trials" if delta is None else f"with delta={delta}, trials", trials, criterion.least_trials(TAIL))
    return search(experiment, epsilon, criterion, trials, limit, jobs, scheduler)


def search(
    experiment: Experiment,
    epsilon: float,
    criterion: MeanError | FailureRate,
    trials: int,
    limit: int = LIMIT,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> SampleComplexity:
    """`sample_complexity`, once its arguments are checked."""

    def bands(trials: int, tail: float, samples: list[int]) -> list[np.ndarray]:
        errors, controls = measure(experiment, samples, trials, jobs, scheduler)
        return [criterion.band(*column, tail) for column in zip(errors.T, controls.T, strict=True)]

    first = sorted({1, min(2 * experiment.regressors, limit)})
    if trials > LANES:  # One block finds where to look.
        pilot = _Curve(partial(bands, LANES, PILOT_TAIL), epsilon, limit, PILOT_RESOLUTION)
        pilot.trace(first, (LOWER, UPPER))
        low, high = pilot.crossing(LOWER), pilot.crossing(UPPER)
        if low is None:
            return pilot.result(LANES)
        first = _spread(max(low - 1, 1), high or pilot.limit, RESOLUTION)
    curve = _Curve(partial(bands, trials, TAIL), epsilon, limit, RESOLUTION)
    curve.trace(first, (LOWER, ESTIMATE, UPPER))
    return curve.result(trials)


class _Curve:
    """A criterion's statistic and confidence limits, measured at ever more sample counts around their crossings."""

    def __init__(self, bands: Callable[[list[int]], list], epsilon: float, limit: int, resolution: float) -> None:
        self.bands, self.epsilon, self.limit, self.resolution = bands, epsilon, limit, resolution
        self.known: dict[int, np.ndarray] = {}
        self.obstacle = ""

    def trace(self, samples: list[int], lines: tuple[int, ...]) -> None:
        while samples:
            try:
                self.known.update(zip(samples, self.bands(samples), strict=True))
            except BeyondReach as error:
                if samples[-1] <= max(self.known, default=1):
                    raise
                self.obstacle = f"; {error}"
                self.limit = max(samples[-1] // 2, *self.known, 1)
                samples = sorted({min(count, self.limit) for count in samples} - set(self.known))
                if samples:
                    continue
            samples = sorted({count for line in lines for count in self._wanted(line)} - set(self.known))

    def _bracket(self, line: int) -> tuple[int, int | None]:
        """The last measured count that misses epsilon, or 0, and the next measured count, if any."""
        before = max((count for count, band in self.known.items() if band[line] >= self.epsilon), default=0)
        return before, min((count for count in self.known if count > before), default=None)

    def _rising(self) -> bool:
        latest = [self.known[count][ESTIMATE] for count in sorted(self.known)[-2:]]
        return latest[-1] > latest[0]

    def _wanted(self, line: int) -> list[int]:
        before, after = self._bracket(line)
        if after is None:
            return self._further(before, self.known[before][line] / self.epsilon)
        if after == 1 and self._rising():
            # With next to no data the estimate is near 0, which is right for a small A until noise takes over.
            return [min(2 * max(self.known), self.limit)]
        if not before:
            return _spread(max(1, after * 3 // 4), after, self.resolution)
        return [] if after <= before * self.resolution + 1 else _spread(before, after, self.resolution)

    def _further(self, last: int, excess: float) -> list[int]:
        """Errors fall like 1/√N or faster, which says how far to go. Short runs may need many bits, so they double."""
        expected = math.ceil(last * 1.2 * min(excess, 10) ** 2)
        end = min(expected, last * (2 if last < 500 else 8), self.limit)
        return _spread(min(max(last, expected // 3), end), end, self.resolution, least=2)

    def crossing(self, line: int) -> int | None:
        before, after = self._bracket(line)
        if after is None or after == before + 1:
            return after
        above, below = self.known[before][line], self.known[after][line]
        return min(after, before + 1 + math.floor((after - before) * (above - self.epsilon) / (above - below)))

    def result(self, trials: int) -> SampleComplexity:
        low, samples, high = map(self.crossing, (LOWER, ESTIMATE, UPPER))
        last = max(self.known)
        reason = f"not reached within {last:,} samples, where the error is {self.known[last][ESTIMATE]:.3g}"
        interval = low or last + 1, high or math.inf
        return SampleComplexity(samples, interval, trials, "" if samples else reason + self.obstacle)


def _spread(low: int, high: int, resolution: float, least: int = 5) -> list[int]:
    """Sample counts from low to high. Reading an error costs hundreds of steps, so a short run gets few."""
    useful = math.ceil(math.log(high / low) / math.log(resolution * 0.999)) + 1
    points = max(2, min(useful, max(least, high // 2000)))
    return sorted({round(count) for count in np.geomspace(low, high, points).tolist()})
