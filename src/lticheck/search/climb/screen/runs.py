"""Many runs that climb one case in floats."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple, Protocol

import numpy as np

from lticheck.quantities.batches import Batch
from lticheck.search.climb.margins import RATIO, ROUNDING, Gauge, Values, failure, jointly, room, separation
from lticheck.search.climb.screen.case import Case
from lticheck.search.climb.screen.population import Population
from lticheck.search.climb.screen.program import Step
from lticheck.search.climb.screen.quasi_newton import TRIED_STEPS, QuasiNewton
from lticheck.search.draw.genes import Genome
from lticheck.strategies.smooth import Style

LEAD = 1e-9
"""An example is worth exact arithmetic if it fails by more than this."""
LEVEL = 1e-4
"""A run that stays this near zero has found an equality."""
_HASTY_GAIN, _PATIENT_GAIN = 0.08, 0.01
"""A run goes on while a window of steps gains this share of what is left to zero."""
_OUTSIDE = -1e3
"""Scores below this only say how far an example is from the premises."""
_INSIDE = 1e-9
_MOST_ENDS = 20
_GLANCE = 4
"""Steps between looks at whether a run has arrived."""
_BOUNDLESS = 100.0
_LARGEST_BATCH = 3000
_BACKWARDS = 2.0
"""An adjoint's work, as a multiple of its function's."""
_FEW_RUNS = 12
_LARGEST_DIFFERENCED = 150
"""In more dimensions, one gradient by differences costs as much as a population's whole window."""
_LARGEST_BY_ADJOINTS = 450


class Tactic(NamedTuple):
    """How a climb sees its case."""

    style: Style = Style()
    gauge: Gauge = RATIO
    strictness: float = 1.0
    """The weight of the premises beside the conclusion. If infinite, only the premises count until they are met."""
    evolves: bool = False
    """By an evolution strategy, and not by gradients."""
    breadth: float = 1.0
    """A batch's arithmetic, as a multiple of Python's work on it. More is faster, but each step takes longer."""
    patient: bool = False
    """Whether runs go on when they gain slowly, or seem to have reached an equality."""


class Peak(NamedTuple):
    score: float
    point: np.ndarray


class Work(NamedTuple):
    examples: int
    microseconds: float


class Optimiser(Protocol):
    """Runs that maximise a score side by side."""

    points: np.ndarray
    scores: np.ndarray
    """Each run's best."""
    stuck: np.ndarray
    """Marks the runs that can go no further."""
    window: int
    """The steps within which a run that is going anywhere shows it."""
    microseconds: float
    """An estimate of a step's own work."""

    def restart(self, runs: np.ndarray, starts: np.ndarray) -> None: ...

    def step(self, score: Callable[..., np.ndarray]) -> None: ...


class Climb:
    """Seeks an example that meets the case's premises and fails `goal`, which is its conclusion or a part of that."""

    def __init__(self, case: Case, goal: Any, tactic: Tactic, random: Random, peak: Peak | None = None) -> None:
        self.case, self.goal, self.tactic = case, goal, tactic
        self.coordinates = case.coordinates(tactic.style)
        self.peak = peak
        """The highest end of a run, equalities aside. Some runs start near it."""
        self.ended = self.levelled = 0
        """Runs, and those of them that ended at an equality."""
        self._generator = np.random.default_rng(random.getrandbits(64))
        self._each = 0.03 * self.coordinates.size + 0.1 * (1 + len(case.premises))
        self._overhead = self.coordinates.overhead + 25 * len(case.premises) + 60
        """Microseconds for each example and for each call, besides the program's."""
        self._routes: dict[Any, list[Step]] = {}
        """If gradients come from the program's adjoints: the steps back from each term that the margins read."""
        self._work, self._ends = Work(0, 0.0), list[np.ndarray]()

    def _values(self, z: Batch, group: int) -> Values:
        program, inputs = self.case.program, self.case.inputs(self.coordinates.grids(z))
        each, overhead = self._work_of_group(group)
        self._work = Work(self._work.examples + len(z), self._work.microseconds + len(z) // group * each + overhead)
        return program.linearised(inputs, group, self._routes) if group > 1 and self._routes else program(inputs)

    def _work_of_group(self, group: int) -> tuple[float, float]:
        """Microseconds for each group of near examples, and for each call."""
        program, steps = self.case.program, [step for route in self._routes.values() if group > 1 for step in route]
        each = program.microseconds * (1 if steps else group) + _BACKWARDS * sum(step.microseconds for step in steps)
        overhead = program.overhead + _BACKWARDS * sum(step.overhead for step in steps)
        return each + group * self._each, overhead + self._overhead

    def _choose_gradients(self, group: int) -> None:
        """Adjoints, if every term that the margins read has them, and if they take far less work than differences."""
        read: dict[Any, Any] = {}
        value = self._values(self._starts(1), 1)
        self._margins(lambda term: read.setdefault(term, value(term)), 1, self.tactic.gauge)
        routes = {term: self.case.program.steps_back(term) for term in read} if len(read) < group else {}
        each, overhead = self._work_of_group(group)
        self._routes = routes if None not in routes.values() else {}  # type: ignore[assignment]
        by_adjoints = self._work_of_group(group)
        if 2 * (_FEW_RUNS * by_adjoints[0] + by_adjoints[1]) > _FEW_RUNS * each + overhead:
            self._routes = {}

    def margins(self, z: Batch, gauge: Gauge, group: int = 1) -> tuple[Batch, Batch]:
        """By how much the goal fails, and by how much the premises hold."""
        return self._margins(self._values(z, group), len(z), gauge)

    def _margins(self, value: Values, size: int, gauge: Gauge) -> tuple[Batch, Batch]:
        score = np.broadcast_to(failure(self.goal, value, gauge), size)
        rooms = self._rooms(self.case.premises, value, size, gauge)
        inside = jointly(rooms) if len(rooms) else np.full(size, np.inf)
        if gauge.apart and self.case.twins:
            unit = np.sqrt(separation(self.case.twins, value)) + 1e-6
            return score / unit, inside / unit
        return score, inside

    def _rooms(self, premises: list[Any], value: Values, size: int, gauge: Gauge) -> Batch:
        """A premise that is undefined counts as broken, and one that holds with equality has all the room it needs."""
        rooms = np.array([room(premise, value, gauge) for premise in premises]).reshape(-1, size)
        return np.where(rooms == ROUNDING, 1.0, np.where(np.isnan(rooms), -1.0, rooms))

    def scores(self, z: Batch, group: int = 1) -> Batch:
        score, inside = self.margins(z, self.tactic.gauge, group)
        if self.case.premises:
            score = np.where(inside < 0, np.fmax(self._weighed(score, inside), _OUTSIDE + inside), score)
        return np.where(np.isfinite(score), score, -np.inf)

    def _weighed(self, score: Batch, inside: Batch) -> Batch:
        """Outside the premises."""
        return -np.hypot(np.minimum(score, 0), self.tactic.strictness * inside) + score * 0  # type: ignore[no-any-return]

    def work(self, microseconds: float = 0.0) -> Work:
        """Since it was last asked for."""
        done, self._work = self._work, Work(0, 0.0)
        return Work(done.examples, done.microseconds + microseconds)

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

    def _optimiser(self) -> Optimiser:
        size = self.coordinates.size
        if not self.tactic.evolves and size <= _LARGEST_BY_ADJOINTS:
            self._choose_gradients(size + 1)
        if self.tactic.evolves or (size > _LARGEST_DIFFERENCED and not self._routes):
            offspring = min(64, max(16, 3 * size))
            return Population(self._starts(self._runs(offspring, *self._work_of_group(1))), offspring, self._generator)
        (gradient, first), (each, second) = self._work_of_group(size + 1), self._work_of_group(1)
        runs = self._runs(size + 1, (gradient + TRIED_STEPS * each) / (size + 1), first + second)
        return QuasiNewton(self._starts(runs), self._generator)

    def _runs(self, examples: int, each: float, overhead: float) -> int:
        """How many go side by side, if each has so many examples in a step."""
        return max(1, round(min(_LARGEST_BATCH, self.tactic.breadth * (overhead + 120) / each) / examples))

    def _starts(self, count: int) -> Batch:
        """At random, or at the peak with some coordinates drawn again: better peaks are often near good ones."""
        generator, shape = self._generator, (count, self.coordinates.size)
        spreads = 2 ** (0.8 - generator.gamma(2, 0.8, (count, 1)))  # Mostly from 1/4 to 1, and now and then far less.
        starts = spreads * generator.standard_normal(shape)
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
        return ~(scores - marks > np.where(is_ahead | self.tactic.patient, _PATIENT_GAIN, _HASTY_GAIN) * left)  # type: ignore[no-any-return]

    def _have_arrived(self, scores: Batch, recent: Batch) -> Batch:
        """At an equality, or at a failure. That has climbed on for a few steps, to survive rounding to fractions."""
        return (scores > LEAD) | (recent > -(LEAD if self.tactic.patient else LEVEL))  # type: ignore[no-any-return]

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

    def scores(self, z: Batch, group: int = 1) -> Batch:
        score, inside = self.margins(z, RATIO, group)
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
        return ~(scores - marks > 1e-7 + _HASTY_GAIN * behind)  # type: ignore[no-any-return]

    def _have_arrived(self, scores: Batch, recent: Batch) -> Batch:
        return scores > _BOUNDLESS  # type: ignore[no-any-return]

    def _end(self, end: Peak, propose: Callable[[Genome], None]) -> None:
        self.ended += 1
        if end.score > (_OUTSIDE if self.peak is None else self.peak.score):
            self.peak = end
