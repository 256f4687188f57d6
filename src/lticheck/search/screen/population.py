"""Several runs of an evolution strategy side by side, so that one batch serves them all.

The method is Beyer and Sendhoff's MA-ES: it learns what CMA-ES does, and needs no eigendecomposition.
"""

import math

import numpy as np

_LARGEST_ADAPTED = 150
"""In more dimensions, learning the shape would cost more than the claim, and take too long to pay."""


class Population:
    """Maximises. Call `ask` for points of shape (runs, offspring, dimension), then `tell` their scores."""

    def __init__(self, dimension: int, runs: int, offspring: int, generator: np.random.Generator) -> None:
        self._generator, self._batch = generator, (runs, offspring, dimension)
        weights = math.log((offspring + 1) / 2) - np.log(np.arange(1, offspring // 2 + 1))
        self._weights = weights / weights.sum()
        self._parents = parents = 1 / (self._weights**2).sum()
        self._path_rate = (parents + 2) / (parents + dimension + 5)
        self._rank_one = 2 / ((dimension + 1.3) ** 2 + parents)
        self._rank_many = min(1 - self._rank_one, 3 * (parents - 2 + 1 / parents) / ((dimension + 2) ** 2 + parents))
        self._shapes = np.zeros((runs, dimension, dimension)) if dimension <= _LARGEST_ADAPTED else None
        self._means, self._paths = np.zeros((2, runs, dimension))
        self._steps = np.zeros(runs)
        self.microseconds = 0.03 * dimension + (self._shapes is not None) * 3e-4 * dimension**2
        """An estimate of the work for each point."""
        for run in range(runs):
            self.restart(run)

    def restart(self, run: int) -> None:
        dimension, spread = self._batch[2], 2 ** self._generator.uniform(-2, 0.5)
        self._means[run] = spread * self._generator.standard_normal(dimension)
        self._paths[run], self._steps[run] = 0, spread * 2 ** self._generator.uniform(-2, 0)
        if self._shapes is not None:
            self._shapes[run] = np.eye(dimension)

    def ask(self) -> np.ndarray:
        self._normals = self._generator.standard_normal(self._batch)
        self._moves = self._normals if self._shapes is None else self._normals @ self._shapes
        return self._means[:, None] + self._steps[:, None, None] * self._moves

    def tell(self, scores: np.ndarray) -> None:
        (runs, _, dimension), weights, rate = self._batch, self._weights, self._path_rate
        best = np.arange(runs)[:, None], np.argsort(-scores, axis=1)[:, : len(weights)]
        normals, moves = self._normals[best], self._moves[best]
        self._means += self._steps[:, None] * (weights @ moves)
        self._paths = (1 - rate) * self._paths + math.sqrt(self._parents * rate * (2 - rate)) * (weights @ normals)
        if self._shapes is not None:
            path = self._paths[:, None]
            before = np.concatenate([self._rank_one / 2 * path, self._rank_many / 2 * weights[:, None] * normals], 1)
            after = np.concatenate([path @ self._shapes, moves], 1)
            self._shapes *= 1 - (self._rank_one + self._rank_many) / 2
            self._shapes += before.swapaxes(1, 2) @ after
        self._steps *= np.exp(np.minimum(rate / 2 * ((self._paths**2).sum(axis=1) / dimension - 1), 0.5))
