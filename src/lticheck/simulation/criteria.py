"""When the errors of many trials count as small. Each criterion is a statistic that must fall below epsilon."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy.special import bdtr, stdtrit

LEAST_TO_REGRESS = 64
LEAST_CORRELATION = 0.7
"""A weaker control gains little, and tends to have heavy tails."""


@dataclass(frozen=True)
class MeanError:
    def band(self, errors: np.ndarray, controls: np.ndarray, tail: float) -> np.ndarray:
        """The statistic between its confidence limits (Student's), each of which fails with probability `tail`."""
        unit = errors.max() or 1.0
        values = _steadied(errors / unit, controls)
        margin = stdtrit(len(values) - 1, 1 - tail) * values.std(ddof=1) / math.sqrt(len(values))
        return unit * np.maximum(values.mean() + np.array([-margin, 0, margin]), 0)

    def least_trials(self, tail: float) -> int:
        return 2


def _steadied(errors: np.ndarray, controls: np.ndarray) -> np.ndarray:
    """The errors less the part that the controls explain, which has mean zero."""
    if len(errors) < LEAST_TO_REGRESS or not (errors.std() and controls.std()):
        return errors
    correlation = np.corrcoef(errors, controls)[0, 1]
    if correlation < LEAST_CORRELATION:
        return errors
    return errors - correlation * errors.std() / controls.std() * controls


@dataclass(frozen=True)
class FailureRate:
    """The error is at least epsilon in at most a share `delta` of the trials."""

    delta: float

    def band(self, errors: np.ndarray, controls: np.ndarray, tail: float) -> np.ndarray:
        """The (1 − delta)-quantile between the order statistics that bound it, whatever the distribution."""
        trials = len(errors)
        at_most = bdtr(np.arange(trials), trials, self.delta)
        allowed = math.floor(Fraction(str(self.delta)) * trials)
        failures = [np.searchsorted(at_most, 1 - tail), allowed, np.searchsorted(at_most, tail, side="right") - 1]
        return np.sort(errors)[::-1][np.clip(np.array(failures), 0, trials - 1)]

    def least_trials(self, tail: float) -> int:
        """With fewer, even the extreme errors are no confidence limits."""
        return math.ceil(math.log(tail) / max(math.log1p(-self.delta), math.log(self.delta)))
