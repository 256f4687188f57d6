"""Two bounds on the least eigenvalue of a Gramian. Each takes numbers and symbols alike."""

from typing import Any

from lticheck.quantities.elementary import binomial, real, sqrt
from lticheck.terms.language import total


def coupled_bound(M: Any, c: Any, kappa: Any) -> Any:
    """Bounds ‖C_κ†‖, for ‖A‖ ≤ M, least coupling c and controllability index κ."""
    return sqrt((1 + ((1 + real(M)) / c) ** 2) ** (kappa - 1)) / c


def horizon_bound(d: Any, n: Any) -> Any:
    """Bounds 1/σ_min(Γ_n), for spectral radius at most 1 and distance to uncontrollability d."""

    def part(j: Any) -> Any:
        return binomial(2 * j, j) * real(d) ** (-2 * j - 2)

    return sum(map(part, range(n))) if isinstance(n, int) else total(part, 0, n - 1)
