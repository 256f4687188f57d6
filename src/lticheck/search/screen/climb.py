"""Many runs that climb one case in floats."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple

import numpy as np

from lticheck.quantities.batches import Batch
from lticheck.search.genes import Genome
from lticheck.search.margins import RATIO, ROUNDING, Gauge, failure, jointly, room, separation
from lticheck.search.screen.case import Case
from lticheck.search.screen.coordinates import Coordinates
from lticheck.search.screen.population import Population
from lticheck.search.screen.quasi_newton import QuasiNewton
from lticheck.strategies.smooth import Style

LEAD = 1e-9
"""An example is worth exact arithmetic if it fails by more than this."""
LEVEL = 1e-4
PATIENT = 0.01
"""The least gain that is asked of any run."""
_OUTSIDE = -1e3
"""Scores below this only say how far an example is from the premises."""
_INSIDE = 1e-9
_MOST_ENDS = 20
_GLANCE = 4
"""Steps between looks at whether a run has arrived."""
_BOUNDLESS = 100.0
_LARGEST_BATCH = 2048
LARGEST_DIFFERENCED = 150
"""In more dimensions, one gradient costs as much as a population's whole window."""


class Tactic(NamedTuple):
    """How a climb sees its case."""

    style: Style = Style()
    gauge: Gauge = RATIO
    strictness: float = 1.0
    """The weight of the premises beside the conclusion. If infinite, only the premises count until they are met."""
    offspring: int = 0
    """In each generation of an evolution strategy. With none, the runs follow gradients."""
    breadth: float = 1.0
    """A batch's arithmetic, as a multiple of Python's work on it. More is faster, but each step takes longer."""
    least_gain: float = 0.05
    """A run goes on while a window of steps gains this share of what is left to zero."""
    level: float = LEVEL
    """A run that stays this near zero has found an equality."""
    spread: float = 1.0
    """Of the starts."""


class Peak(NamedTuple):
    score: float
    point: np.ndarray


class Work(NamedTuple):
    examples: int
    microseconds: float


class Climb:
    """Seeks an example that meets the case's premises and fails `goal`, which is its conclusion or a part of that."""

    def __init__(self, case: Case, goal: Any, tactic: Tactic, random: Random, peak: Peak | None = None) -> None:
        self.case, self.goal, self.tactic = case, goal, tactic
        self.coordinates = Coordinates(case.genome, tactic.style)
        self.peak = peak
        """The highest end of a run, equalities aside. Some runs start near it."""
        self.ended = self.levelled = 0
        """Runs, and those of them that ended at an equality."""
        self._generator = np.random.default_rng(random.getrandbits(64))
        self._each = case.program.microseconds + 0.03 * self.coordinates.size + 0.1 * (1 + len(case.premises))
        self._overhead = case.program.overhead + self.coordinates.overhead + 25 * len(case.premises) + 60
        self._examples = self._calls = 0
        self._ends: list[np.ndarray] = []

    def margins(self, z: Batch, gauge: Gauge) -> tuple[Batch, Batch]:
        """By how much the goal fails, and by how much the premises hold."""
        self._examples, self._calls = self._examples + len(z), self._calls + 1
        value = self.case.values(self.coordinates.grids(z))
        score = np.broadcast_to(failure(self.goal, value, gauge), len(z))
        rooms = np.array([room(premise, value, gauge) for premise in self.case.premises]).reshape(-1, len(z))
        # A premise that is undefined counts as broken, and one that holds with equality has all the room it needs.
        rooms = np.where(rooms == ROUNDING, 1.0, np.where(np.isnan(rooms), -1.0, rooms))
        inside = jointly(rooms) if len(rooms) else np.full(len(z), np.inf)
        if gauge.apart and self.case.twins:
            unit = np.sqrt(separation(self.case.twins, value)) + 1e-6
            return score / unit, inside / unit
        return score, inside

    def scores(self, z: Batch) -> Batch:
        score, inside = self.margins(z, self.tactic.gauge)
        if self.case.premises:
            score = np.where(inside < 0, np.fmax(self._weighed(score, inside), _OUTSIDE + inside), score)
        return np.where(np.isfinite(score), score, -np.inf)

    def _weighed(self, score: Batch, inside: Batch) -> Batch:
        """Outside the premises."""
        return -np.hypot(np.minimum(score, 0), self.tactic.strictness * inside) + score * 0  # type: ignore[no-any-return]

    def work(self, microseconds: float = 0.0) -> Work:
        """Since it was last asked for."""
        done = Work(self._examples, microseconds + self._examples * self._each + self._calls * self._overhead)
        self._examples = self._calls = 0
        return done

    def run(self, propose: Callable[[Genome], None]) -> Iterator[Work]:
        """Yields after each step. A run that ends starts again, until as many have ended as began and none is ahead."""
        runs = self._optimiser()
        count = len(runs.scores)
        marks, ages, recent = np.full(count, -np.inf), np.zeros(count, int), runs.scores.copy()
        while self.ended < count or (self.ended < 4 * count and self._is_ahead(runs.scores)):
            runs.step(self.scores)
            yield self.work(runs.microseconds)
            ages += 1
            due = ages % runs.window == 0
            ended = runs.stuck | (due & self._have_stalled(runs.scores, marks))
            marks = np.where(due | (ages == 1), runs.scores, marks)
            if (due := ages % _GLANCE == 0).any():
                ended |= due & self._have_arrived(runs.scores, recent)
                recent = np.where(due, runs.scores, recent)
            if len(ended := np.flatnonzero(ended)):
                for run in ended:
                    self._end(Peak(float(runs.scores[run]), runs.points[run].copy()), propose)
                runs.restart(ended, self._starts(len(ended)))
                marks[ended], recent[ended], ages[ended] = -np.inf, -np.inf, 0

    def inside(self) -> list[Genome]:
        """Where premises are seldom met by chance, a claim needs these examples to be decided at all."""
        ends = np.array(self._ends[:_MOST_ENDS])
        z = np.concatenate(
            [ends + noise * self._generator.standard_normal(ends.shape) for noise in (0.1, 0.01, 1e-3, 0)]
        )
        return [self.coordinates.genome_at(point) for point in z[self.margins(z, RATIO)[1] > LEAD][:_MOST_ENDS]]

    def _optimiser(self) -> QuasiNewton | Population:
        size, offspring = self.coordinates.size, self.tactic.offspring
        batch = min(_LARGEST_BATCH, self.tactic.breadth * (self._overhead + 80) / self._each)
        if not offspring and size <= LARGEST_DIFFERENCED:
            return QuasiNewton(self._starts(max(1, round(2 * batch / (size + 7)))), self._generator)
        offspring = min(offspring or 64, max(16, 3 * size))
        return Population(self._starts(max(1, round(batch / offspring))), offspring, self._generator)

    def _starts(self, count: int) -> Batch:
        """At random, or at the peak with some coordinates drawn again: better peaks are often near good ones."""
        generator, shape = self._generator, (count, self.coordinates.size)
        starts = self.tactic.spread * 2 ** generator.uniform(-1, 0.5, (count, 1)) * generator.standard_normal(shape)
        if self.peak is None:
            return starts
        kept = generator.random(shape) > generator.uniform(0, 0.4, (count, 1))
        near = np.where(kept, self.peak.point + 0.1 * starts, starts)
        return np.where(generator.random((count, 1)) < 0.4, near, starts)

    def _is_ahead(self, scores: Batch) -> bool:
        # Once runs have ended at an equality, the leader is most likely on its way there too.
        return scores.max() > (LEAD if self.levelled or self.peak is None else self.peak.score)  # type: ignore[no-any-return]

    def _have_stalled(self, scores: Batch, marks: Batch) -> Batch:
        """From each run's score, now and a window ago."""
        left = np.where(scores < _OUTSIDE, _OUTSIDE - scores, -scores)
        is_ahead = scores > (np.inf if self.peak is None or self.levelled else self.peak.score)
        return ~(scores - marks > np.where(is_ahead, PATIENT, self.tactic.least_gain) * left)  # type: ignore[no-any-return]

    def _have_arrived(self, scores: Batch, recent: Batch) -> Batch:
        """At an equality, or at a failure. That has climbed on for a few steps, to survive rounding to fractions."""
        return (scores > LEAD) | (recent > -self.tactic.level)  # type: ignore[no-any-return]

    def _end(self, end: Peak, propose: Callable[[Genome], None]) -> None:
        self.ended, self.levelled = self.ended + 1, self.levelled + (end.score > -LEVEL)
        self._ends.append(end.point)
        if end.score > LEAD:
            propose(self.coordinates.genome_at(end.point))
        elif (_OUTSIDE if self.peak is None else self.peak.score) < end.score < -LEVEL:
            self.peak = end


class RatioClimb(Climb):
    """Goes on past a failure, to the largest ratio of the goal's sides. Its score is the ratio's logarithm."""

    best: Peak | None = None
    """The highest of all the points tried that meet the premises."""

    def scores(self, z: Batch) -> Batch:
        score, inside = self.margins(z, RATIO)
        met = np.where((inside > _INSIDE / 2) & np.isfinite(score), score, -np.inf)
        if met.max() > (-np.inf if self.best is None else self.best.score):
            self.best = Peak(float(met.max()), z[met.argmax()].copy())
        lack = np.minimum(inside - _INSIDE, 0)
        score = np.where(lack < 0, np.fmax(score + self.tactic.strictness * lack, _OUTSIDE + lack), score)
        return np.where(np.isfinite(score), score, -np.inf)

    def _is_ahead(self, scores: Batch) -> bool:
        return self.peak is None or bool(scores.max() > self.peak.score)

    def _have_stalled(self, scores: Batch, marks: Batch) -> Batch:
        """A run near the top needs its digits. One far below has to be catching up."""
        behind = 0.0 if self.peak is None else np.maximum(self.peak.score - scores, 0)
        return ~(scores - marks > 1e-7 + self.tactic.least_gain * behind)  # type: ignore[no-any-return]

    def _have_arrived(self, scores: Batch, recent: Batch) -> Batch:
        return scores > _BOUNDLESS  # type: ignore[no-any-return]

    def _end(self, end: Peak, propose: Callable[[Genome], None]) -> None:
        self.ended += 1
        if end.score > (_OUTSIDE if self.peak is None else self.peak.score):
            self.peak = end
