"""Exponential against polynomial growth. A fit describes the dimensions measured, and proves nothing beyond them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

LEAST_POINTS = 4
CLEARLY_BETTER = 2
"""The factor by which one model's residual must be smaller for it to be preferred."""


@dataclass(frozen=True)
class Growth:
    """The least-squares fits of log N by c · base^n and by c · n^degree. Residuals are root mean squares of log N."""

    base: float
    exponential_residual: float
    degree: float
    polynomial_residual: float

    @property
    def better(self) -> str:
        if np.isclose(self.base, 1) or np.isclose(self.degree, 0):
            return "unclear"
        if CLEARLY_BETTER * self.exponential_residual < self.polynomial_residual:
            return "exponential"
        return "polynomial" if CLEARLY_BETTER * self.polynomial_residual < self.exponential_residual else "unclear"


def fit_growth(samples: Mapping[int, float]) -> Growth | None:
    """Fit N by n. None if there are too few dimensions to tell the models apart."""
    if len(samples) < LEAST_POINTS:
        return None
    n, logs = np.array(list(samples), dtype=float), np.log(list(samples.values()))

    def line(x: np.ndarray) -> tuple[float, float]:
        coefficients = np.polyfit(x, logs, 1)
        return float(coefficients[0]), float(np.std(logs - np.polyval(coefficients, x)))

    rate, residual = line(n)
    return Growth(float(np.exp(rate)), residual, *line(np.log(n)))
