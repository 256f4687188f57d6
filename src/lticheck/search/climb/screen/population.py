"""Several runs of an evolution strategy side by side, so that one batch serves them all.

The method is Beyer and Sendhoff's MA-ES: it learns what CMA-ES does, and needs no eigendecomposition.
"""

import math
from collections.abc import Callable

import numpy as np

_LARGEST_ADAPTED = 150
"""In more dimensions, learning the shape would cost more than the claim, and take too long to pay."""


class Population:
    """An `Optimiser` that sees past small hills, and needs no slope."""

    def __init__(self, starts: np.ndarray, offspring: int, generator: np.random.Generator) -> None:
        runs, size = starts.shape
        self._generator, self._batch = generator, (runs, offspring, size)
        weights = math.log((offspring + 1) / 2) - np.log(np.arange(1, offspring // 2 + 1))
        self._weights = weights / weights.sum()
        self._parents = parents = 1 / (self._weights**2).sum()
        self._path_rate = (parents + 2) / (parents + size + 5)
        self._rank_one = 2 / ((size + 1.3) ** 2 + parents)
        self._rank_many = min(1 - self._rank_one, 3 * (parents - 2 + 1 / parents) / ((size + 2) ** 2 + parents))
        self._shapes = np.zeros((runs, size, size)) if size <= _LARGEST_ADAPTED else None
        self.points, self._means, self._paths = np.zeros((3, runs, size))
        self.scores, self._steps = np.zeros((2, runs))
        self.stuck = np.zeros(runs, bool)
        self.window = min(10 + 8 * size // offspring, 60)
        adapting = 0 if self._shapes is None else 3e-4 * size**2
        self.microseconds = runs * offspring * (0.03 * size + adapting) + 80
        self.restart(np.arange(runs), starts)

    def restart(self, runs: np.ndarray, starts: np.ndarray) -> None:
        self._means[runs], self._paths[runs], self.scores[runs] = starts, 0, -np.inf
        self._steps[runs] = np.sqrt((starts**2).mean(axis=1)) * 2 ** self._generator.uniform(-2, 0, len(runs))
        if self._shapes is not None:
            self._shapes[runs] = np.eye(self._batch[2])

    def step(self, score: Callable[[np.ndarray], np.ndarray]) -> None:
        normals = self._generator.standard_normal(self._batch)
        moves = normals if self._shapes is None else normals @ self._shapes
        tried = self._means[:, None] + self._steps[:, None, None] * moves
        scores = score(tried.reshape(-1, self._batch[2])).reshape(self._batch[:2])
        runs, order = np.arange(len(scores)), np.argsort(-scores, axis=1)[:, : len(self._weights)]
        better = scores[top := (runs, order[:, 0])] > self.scores
        self.scores[better], self.points[better] = scores[top][better], tried[top][better]
        self._learn(normals[runs[:, None], order], moves[runs[:, None], order])

    def _learn(self, normals: np.ndarray, moves: np.ndarray) -> None:
        """From the better half of the offspring, best first."""
        weights, rate = self._weights, self._path_rate
        self._means += self._steps[:, None] * (weights @ moves)
        self._paths = (1 - rate) * self._paths + math.sqrt(self._parents * rate * (2 - rate)) * (weights @ normals)
        if self._shapes is not None:
            path = self._paths[:, None]
            before = np.concatenate([self._rank_one / 2 * path, self._rank_many / 2 * weights[:, None] * normals], 1)
            after = np.concatenate([path @ self._shapes, moves], 1)
            self._shapes *= 1 - (self._rank_one + self._rank_many) / 2
            self._shapes += before.swapaxes(1, 2) @ after
        self._steps *= np.exp(np.minimum(rate / 2 * ((self._paths**2).mean(axis=1) - 1), 0.5))
