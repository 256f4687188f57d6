"""Many runs of BFGS side by side, so that one batch serves all their differences, and another all their line searches.

A margin is seldom smooth at its peak: eigenvalues meet there, or premises bind. BFGS follows such ridges all the same,
provided that each step ends a little beyond the crest (Lewis and Overton, 2013).
"""

from collections.abc import Callable

import numpy as np

_COARSE, _FINE = (-22, -14), 2.0**-28
"""A run's first difference is 2 to a power in this range, past rounding. Its last one fits between close ridges."""
TRIED_STEPS = 6
_USUAL_STEPS = np.log(1 / 40), np.log(2.5)
"""The logarithms of the shortest and the longest step that a line search begins with."""
_STEEP = 0.9
"""A step that gains more than this share of what the slope promised has stopped short of the crest."""
_FIRST_MOVE, _LONGEST_MOVE = 0.5, 3.0
_MOST_RETRIES = 3
_MOST_GROWTH = 4


class QuasiNewton:
    """An `Optimiser` that follows slopes."""

    def __init__(self, starts: np.ndarray, generator: np.random.Generator) -> None:
        (runs, size), self._generator = starts.shape, generator
        self.points, self._gradients, self._moves = np.zeros((3, runs, size))
        self.scores, self.stuck = np.zeros(runs), np.zeros(runs, bool)
        self._inverses = np.zeros((runs, size, size))
        self._brackets, self._retries = np.zeros((runs, 2)), np.zeros(runs, int)
        self._differences, self._offsets = np.zeros((runs, 1)), np.eye(size + 1, size, -1)
        self.window = 8 + size // 2
        self.microseconds = runs * (1 + 0.003 * size**2) + 150
        self.restart(np.arange(runs), starts)

    def restart(self, runs: np.ndarray, starts: np.ndarray) -> None:
        self.points[runs], self.scores[runs], self.stuck[runs] = starts, -np.inf, False
        self._moves[runs], self._retries[runs], self._brackets[runs] = 0, 0, _USUAL_STEPS
        self._differences[runs] = 2.0 ** self._generator.integers(*_COARSE, (len(runs), 1))

    def step(self, score: Callable[..., np.ndarray]) -> None:
        """`score` takes points. A second argument says that they come in groups of so many, very near the first."""
        if len(moved := np.flatnonzero(self._retries == 0)):
            near = self.points[moved, None] + self._differences[moved, None] * self._offsets
            scores = score(near.reshape(-1, near.shape[2]), near.shape[1]).reshape(len(moved), -1)
            slopes = (scores[:, 1:] - scores[:, :1]) / self._differences[moved]
            self._learn(moved, np.where(np.isfinite(slopes), slopes, 0.0))
            self.scores[moved] = scores[:, 0]
        self._search_lines(score)
        self._refine_differences()

    def _learn(self, moved: np.ndarray, gradients: np.ndarray) -> None:
        """The BFGS update of each inverse Hessian. A run that has not moved gets an update of zero."""
        fall = np.zeros_like(self._gradients)
        fall[moved], self._gradients[moved] = self._gradients[moved] - gradients, gradients
        curvature = (self._moves * fall).sum(axis=1, keepdims=True)
        unit = np.where(curvature > 0, self._moves / curvature, 0.0)
        image = (self._inverses @ fall[:, :, None])[:, :, 0]
        # BFGS soon shortens steps that are too long, but is slow to lengthen the others.
        growth = np.clip(
            np.where(curvature > 0, curvature / (image * fall).sum(axis=1, keepdims=True), 1), 1, _MOST_GROWTH
        )
        self._inverses *= growth[:, :, None]
        image *= growth
        pull = (self._moves + unit * (image * fall).sum(axis=1, keepdims=True)) / 2 - image
        self._inverses += np.stack([pull, unit], axis=2) @ np.stack([unit, pull], axis=1)
        if len(new := moved[self.scores[moved] == -np.inf]):
            lengths = np.linalg.norm(self._gradients[new], axis=1) + 1e-300
            moves = np.minimum(np.linalg.norm(self.points[new], axis=1) / 2 + 1e-3, _FIRST_MOVE)
            self._inverses[new] = np.eye(gradients.shape[1]) * (moves / lengths)[:, None, None]

    def _search_lines(self, score: Callable[[np.ndarray], np.ndarray]) -> None:
        """Tries a ladder of steps. A run that none suits stays where it is, and next time tries a narrower ladder."""
        directions = (self._inverses @ self._gradients[:, :, None])[:, :, 0]
        directions /= np.maximum(abs(directions).max(axis=1, keepdims=True) / _LONGEST_MOVE, 1)
        slopes = (directions * self._gradients).sum(axis=1, keepdims=True)
        spacing = (self._brackets[:, 1] - self._brackets[:, 0]) / (TRIED_STEPS - 1)
        steps = np.exp(ladder := self._brackets[:, :1] + spacing[:, None] * np.arange(TRIED_STEPS))
        tried = self.points[:, None] + steps[:, :, None] * directions[:, None]
        scores = score(tried.reshape(-1, tried.shape[2])).reshape(steps.shape)
        gains = scores - self.scores[:, None]
        rising = gains > 0
        suits = rising & (gains < _STEEP * steps * slopes)
        suits[:, -1] = rising[:, -1]
        suits |= rising & (self._retries > 0)[:, None] & ~suits.any(axis=1, keepdims=True)
        runs, moves = np.arange(len(steps)), suits.any(axis=1)
        chosen = runs, np.where(suits, gains, -np.inf).argmax(axis=1)
        self._moves = np.where(moves[:, None], steps[chosen][:, None] * directions, 0.0)
        self.points += self._moves
        self.scores = np.where(moves, scores[chosen], self.scores)
        self._retries = np.where(moves, 0, self._retries + 1)
        self.stuck = (self._retries > _MOST_RETRIES) | ~(slopes[:, 0] > 0)

        last_rise = ladder[runs, np.where(rising, gains, -np.inf).argmax(axis=1)]
        beyond = last_rise[:, None] + spacing[:, None] * [0, 1 - 1 / TRIED_STEPS]
        shorter = ladder[:, :1] + np.log([1e-3, 1 / 3])
        longer = moves & (chosen[1] == TRIED_STEPS - 1) & (gains[chosen] > _STEEP * steps[chosen] * slopes[:, 0])
        self._brackets = np.where(rising.any(axis=1, keepdims=True), beyond, shorter)
        self._brackets[moves] = _USUAL_STEPS
        self._brackets[longer, 1] = np.minimum(ladder[longer, -1] + 2, 14)

    def _refine_differences(self) -> None:
        """For the runs that have failed twice, or whose moves are no longer far longer than their differences."""
        differences, lengths = self._differences[:, 0], abs(self._moves).max(axis=1)
        runs = (differences > _FINE) & np.where(self._retries, self._retries > 1, lengths < 100 * differences)
        differences[runs] = np.maximum(differences[runs] / 256, _FINE)
        self._retries[runs], self.stuck[runs], self._brackets[runs] = 0, False, _USUAL_STEPS
