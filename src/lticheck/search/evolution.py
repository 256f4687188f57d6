"""The (1+1) CMA evolution strategy with Arnold and Hansen's active constraint handling.

It suits this search where library optimisers do not: past a false premise the claim has no value at all, and the
strategy learns the boundary from such failures alone.
"""

import math

import numpy as np

_TARGET_SUCCESS = 2 / 11
_ANCESTORS = 5


class Evolution:
    """Minimises from the origin. Call `propose`, then `tell` its loss or `reject` it as infeasible."""

    def __init__(self, dimension: int, step: float, seed: int) -> None:
        self.step = step
        self._n = dimension
        self._random = np.random.default_rng(seed)
        self._point, self._path, self._normal, self._direction = np.zeros((4, dimension))
        self._shape = np.eye(dimension)
        self._losses = [0.0]
        self._success = _TARGET_SUCCESS

    def propose(self) -> np.ndarray:
        self._direction = self._shape @ self._random.standard_normal(self._n)
        return self._point + self.step * self._direction  # type: ignore[no-any-return]

    def reject(self) -> None:
        """Narrow the steps across the boundary, and leave those along it."""
        rate = 1 / (self._n + 2)
        self._normal = (1 - rate) * self._normal + rate * self._direction
        w = np.linalg.solve(self._shape, self._normal)
        self._shape -= 0.2 * rate * np.outer(self._normal, w) / (w @ w)

    def tell(self, loss: float) -> None:
        n, improved = self._n, loss <= self._losses[-1]
        if improved:
            self._point = self._point + self.step * self._direction
            self._losses = [*self._losses, loss][-_ANCESTORS:]
            rate = 2 / (n + 2)
            self._path = (1 - rate) * self._path + math.sqrt(rate * (2 - rate)) * self._direction
            self._stretch(self._path, 2 / (n * n + 6))
        elif len(self._losses) == _ANCESTORS and loss > self._losses[0]:
            self._stretch(self._direction, -0.4 / (n**1.6 + 1))
        self._success += (improved - self._success) / 12
        growth = (self._success - _TARGET_SUCCESS) / (1 - _TARGET_SUCCESS) / (1 + n / 2)
        self.step = min(self.step * math.exp(growth), 1e3)

    def _stretch(self, v: np.ndarray, rate: float) -> None:
        """The covariance C becomes (1 - rate) C + rate v v', by a rank-one update of its factor."""
        w = np.linalg.solve(self._shape, v)
        square = w @ w
        rate = max(rate, -1 / (2 * square - 1)) if square > 1 else rate
        gain = (math.sqrt(1 + rate * square / (1 - rate)) - 1) / square
        self._shape = math.sqrt(1 - rate) * (self._shape + gain * np.outer(v, w))
