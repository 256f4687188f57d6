"""One round of the screen on one case: a population that climbs, or a sweep of sparse whole-number examples."""

from collections.abc import Callable, Iterator
from functools import reduce
from random import Random
from typing import NamedTuple

import numpy as np

from lticheck.quantities.batches import Batch
from lticheck.search.genes import Genome
from lticheck.search.screen.case import Case, Coordinates
from lticheck.search.screen.margins import Gauge, failure, parts, separation
from lticheck.search.screen.population import Population
from lticheck.strategies.smooth import Style

LEAD = 1e-9
"""A climb's example is worth exact arithmetic if it fails by more than this."""
LEVEL = 1e-6
"""A climb this near zero has found an equality."""
WORST = -1e300
_INFEASIBLE = -1e4
_LARGEST_BATCH = 1024
_SWEEPS = 8
_NEARLY_LEVEL = 1e-4
_LONGEST_WINDOW = 60
_GAIN_TOWARDS_PREMISES = 0.08
_ALPHABETS = (1.0, -1.0), (1.0,), (1.0, -1.0, 2.0, -2.0, 0.5, -0.5)
_FAR_APART = 0.25
"""The share of sweeps in which some entries are smaller by one power of ten, up to the ninth."""


class Work(NamedTuple):
    examples: int
    microseconds: float


class Tactic(NamedTuple):
    """How a round sees its case."""

    style: Style
    gauge: Gauge
    focus: int | None
    """One part of a conjunction, so that a part that is always tight cannot hide the others."""
    premises_first: bool
    """Rank all examples that meet the premises above all others. Otherwise, climb the least of all margins."""
    offspring: int
    breadth: float = 3.0
    """A batch's arithmetic, as a multiple of Python's work on it. More is faster, but each round takes longer."""
    least_gain: float = 0.08
    """A run goes on while a window of generations gains this share of what is left to zero."""


class Round:
    """`propose` replays an example exactly. Each method yields after each batch."""

    def __init__(self, case: Case, tactic: Tactic, random: Random, propose: Callable[[Genome], None]) -> None:
        self._case, self._tactic, self._propose = case, tactic, propose
        self._coordinates = Coordinates(case.genome, tactic.style)
        self._generator = np.random.default_rng(random.getrandbits(64))
        conjuncts = parts(case.conclusion, "and")
        self._goal = case.conclusion if tactic.focus is None else conjuncts[tactic.focus % len(conjuncts)]
        self._each = case.program.microseconds + 0.05 * self._coordinates.size + 0.1
        self._overhead = case.program.overhead + 25 * len(case.premises) + 8 * len(case.genome) + 120
        self._batch = int(min(_LARGEST_BATCH, tactic.breadth * self._overhead / self._each))
        self.merit = WORST
        """The best score by ratio at which a run ended, equalities aside."""
        self.ended = self.levelled = 0
        """Runs, and those of them that ended at an equality."""

    def _measure(self, z: Batch, gauge: Gauge) -> tuple[Batch, list[Batch]]:
        """By how much the conclusion fails, and each premise."""
        value = self._case.values(self._coordinates.grids(z))
        shortfalls = [failure(premise, value, Gauge(by_ratio=True)) for premise in self._case.premises]
        score = np.broadcast_to(failure(self._goal, value, gauge), len(z))
        if gauge.apart and self._case.twins:
            unit = np.sqrt(separation(self._case.twins, value)) + LEVEL
            return score / unit, [shortfall / unit for shortfall in shortfalls]
        return score, shortfalls

    def _scores(self, z: Batch, gauge: Gauge) -> Batch:
        score, shortfalls = self._measure(z, gauge)
        if shortfalls and self._tactic.premises_first:
            total = sum(np.maximum(shortfall, 0) for shortfall in shortfalls)
            score = np.where(total == 0, score, _INFEASIBLE - total)
        elif shortfalls:
            score = np.minimum(score, -reduce(np.maximum, shortfalls))
        return np.where(np.isfinite(score), score, WORST)

    def sweep(self) -> Iterator[Work]:
        """An equation among the premises, or a failure that is a tie, leaves no slope. Small integers often meet it."""
        generator, size, batch = self._generator, self._coordinates.size, min(_LARGEST_BATCH, max(16, 2 * self._batch))
        for _ in range(_SWEEPS):
            density = size ** generator.uniform(0.2, 1, (batch, 1)) / size
            letters = generator.choice(_ALPHABETS[generator.integers(len(_ALPHABETS))], (batch, size))
            if generator.random() < _FAR_APART:
                letters *= np.where(
                    generator.random((batch, size)) < 0.3, 10.0 ** -generator.integers(1, 10, (batch, 1)), 1
                )
            z = np.where(generator.random((batch, size)) < density, letters, 0.0)
            score, shortfalls = self._measure(z, Gauge())
            score = np.where(reduce(np.maximum, shortfalls, score * 0) <= 0, score, WORST)
            yield Work(batch, batch * self._each + self._overhead)
            if score.max() > 0:
                self._propose(self._coordinates.genome_at(z[generator.choice(np.flatnonzero(score > 0))]))

    def climb(self, *, past_failure: bool, hungry: Callable[[], bool]) -> Iterator[Work]:
        """A run that ends starts again. The round lasts until as many have ended as began, and none is ahead."""
        size = self._coordinates.size
        offspring = min(self._tactic.offspring, max(16, 3 * size))
        runs = max(1, round(self._batch / offspring))
        population = Population(size, runs, offspring, self._generator)
        work = Work(runs * offspring, runs * offspring * (self._each + population.microseconds) + self._overhead)
        best, points = np.full(runs, WORST), np.zeros((runs, size))
        record, champion = WORST, None
        while self._goes_on(runs, best.max(), record, past_failure):
            marks = best.copy()
            for _ in range(min(10 + 8 * size // offspring, _LONGEST_WINDOW)):
                z = population.ask()
                scores = self._scores(z.reshape(-1, size), self._tactic.gauge).reshape(runs, offspring)
                population.tell(scores)
                top = np.arange(runs), scores.argmax(axis=1)
                better = scores[top] > best
                best[better], points[better] = scores[top][better], z[top][better]
                yield work
            if hungry() and self._case.premises:
                self._propose_inside(z.reshape(-1, size))
            for run in np.flatnonzero(_have_ended(best, marks, self._tactic.least_gain, past_failure)):
                if best[run] > LEAD and not past_failure:
                    self._propose(self._coordinates.genome_at(points[run]))
                elif best[run] > record and (past_failure or best[run] < -10 * LEVEL):
                    record, champion = best[run], points[run].copy()
                self.ended, self.levelled = self.ended + 1, self.levelled + (best[run] > -_NEARLY_LEVEL)
                population.restart(int(run))
                best[run] = WORST
        if champion is not None and record > _INFEASIBLE:
            self.merit = float(self._scores(champion[None], Gauge(by_ratio=True))[0])
            self._propose(self._coordinates.genome_at(champion))

    def _propose_inside(self, z: Batch) -> None:
        """Where premises are seldom met by chance, a claim needs these examples to be decided at all."""
        inside = np.flatnonzero(reduce(np.maximum, self._measure(z, Gauge())[1]) < -LEVEL)
        for i in self._generator.permutation(inside)[:2]:
            self._propose(self._coordinates.genome_at(z[i]))

    def _goes_on(self, runs: int, leader: float, record: float, past_failure: bool) -> bool:
        if leader > LEAD and not past_failure:
            return self.ended < 5 * runs
        if not past_failure and self.levelled > max(2, runs / 4):
            return False
        # Once runs have ended at an equality, the leader is most likely on its way there too.
        return self.ended < (3 * runs if leader > record and (past_failure or not self.levelled) else runs)


def _have_ended(best: Batch, marks: Batch, least_gain: float, past_failure: bool) -> Batch:
    """From each run's best score, now and a window ago."""
    inside = 1e-5 if past_failure else least_gain * abs(best)  # A best constant needs its digits.
    stalled = best - marks <= np.where(best < _INFEASIBLE, _GAIN_TOWARDS_PREMISES * (_INFEASIBLE - best), inside)
    # A lead climbs on for one more window: with room to spare, it survives rounding to simple fractions.
    return stalled if past_failure else stalled | (marks > LEAD) | ((best > -LEVEL) & (best <= LEAD))  # type: ignore
