"""Statistical evidence: claims tested by simulation, and sweeps of sample complexity over the dimension."""

from lticheck.statistics.claim import FALSE_ALARM, statistical
from lticheck.statistics.inequalities import chance, mean, quadratic_mean

__all__ = ["FALSE_ALARM", "chance", "mean", "quadratic_mean", "statistical"]
