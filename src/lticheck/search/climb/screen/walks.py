"""Climbing over whole numbers, where there is no slope."""

from collections.abc import Callable

import numpy as np

from lticheck.quantities.batches import Batch
from lticheck.search.climb.screen.runs import LEAD, Climb, Optimiser, Peak
from lticheck.search.draw.genes import Genome

_NEIGHBOURS = 0.25, 0.5, 1, 2, 4
"""How many a walk looks at in a step, for each coordinate. With few it roams, and with many it climbs."""


class Walks:
    """An `Optimiser` whose runs move to the best of some neighbours, even downhill, and so leave small peaks."""

    def __init__(self, starts: np.ndarray, counts: np.ndarray, neighbours: int, generator: np.random.Generator) -> None:
        self._counts, self._neighbours, self._generator = counts, neighbours, generator
        self.points, self._places = starts.copy(), starts.copy()
        self.scores, self.stuck = np.full(len(starts), -np.inf), np.zeros(len(starts), bool)
        self.window = 20 + 2 * len(counts)
        self.microseconds = 0.02 * starts.size * neighbours + 80

    def restart(self, runs: np.ndarray, starts: np.ndarray) -> None:
        self._places[runs], self.scores[runs] = starts, -np.inf

    def step(self, score: Callable[..., np.ndarray]) -> None:
        tried = np.repeat(self._places, self._neighbours, axis=0)
        for share in (1, 0.4, 0.1):  # Some neighbours differ in two or three coordinates.
            self._change(tried, np.flatnonzero(self._generator.random(len(tried)) < share))
        scores = score(tried).reshape(-1, self._neighbours)
        best = np.arange(len(scores)) * self._neighbours + scores.argmax(axis=1)
        self._places, reached = tried[best], scores.ravel()[best]
        better = reached > self.scores
        self.points[better], self.scores[better] = self._places[better], reached[better]

    def _change(self, points: np.ndarray, rows: np.ndarray) -> None:
        """One coordinate of each row moves by one, or to any other value."""
        generator = self._generator
        counts = self._counts[axes := generator.integers(len(self._counts), size=len(rows))]
        by_one = generator.choice([-1, 1], len(rows))
        steps = np.where(generator.random(len(rows)) < 0.5, by_one, generator.integers(1, counts))
        points[rows, axes] = (points[rows, axes] + steps) % counts


class LatticeClimb(Climb):
    def _optimiser(self) -> Optimiser:
        neighbours = max(4, round(self.coordinates.size * self._generator.choice(_NEIGHBOURS)))
        runs = self._runs(neighbours, *self._work_of_group(1))
        return Walks(self._starts(runs), self.coordinates.counts, neighbours, self._generator)

    def _starts(self, count: int) -> Batch:
        return self._generator.integers(self.coordinates.counts, size=(count, self.coordinates.size)).astype(float)

    def _have_arrived(self, scores: Batch, recent: Batch) -> Batch:
        return scores > LEAD  # type: ignore[no-any-return]

    def _end(self, end: Peak, propose: Callable[[Genome], None]) -> None:
        super()._end(end, propose)
        if abs(end.score) <= LEAD:  # Whole numbers tie exactly, and that breaks a strict inequality.
            propose(self.coordinates.genome_at(end.point))
