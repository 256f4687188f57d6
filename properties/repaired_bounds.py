"""The two bounds that repair Theorem 5."""

from math import comb
from typing import Any

from lticheck import Real, real, sqrt


def coupled_bound(M: Any, c: Any, kappa: int) -> Real:
    """Bounds ‖C_κ†‖, for ‖A‖ ≤ M, least coupling c and controllability index κ."""
    M, c = real(M), real(c)
    return sqrt((1 + ((1 + M) / c) ** 2) ** (kappa - 1)) / c


def horizon_bound(d: Any, n: int) -> Real:
    """Bounds 1/σ_min(Γ_n), for spectral radius at most 1 and distance to uncontrollability d."""
    d = real(d)
    return sum((comb(2 * j, j) * d ** (-2 * j - 2) for j in range(1, n)), d**-2)
