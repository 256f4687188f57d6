"""Improving one example: by random edits, by continuous optimisers, and by snapping to simple fractions."""

import math
from contextlib import suppress
from functools import lru_cache

import numpy as np

from lticheck.exact.precision import THIRD
from lticheck.search.chart import MOST_AXES, Chart
from lticheck.search.evolution import Evolution
from lticheck.search.genes import Genome
from lticheck.search.judging import Status
from lticheck.search.ledger import Ledger
from lticheck.search.matrix_moves import snapped_grid
from lticheck.search.moves import Mover
from lticheck.search.places import grid_at, map_grids, places, shape_of, with_entry
from lticheck.search.steering import INFEASIBLE, LEVEL, WORST, Objective, has_slope, premise_slacks, structure
from lticheck.search.table import Table
from lticheck.search.transforms import in_schur_basis
from lticheck.search.trials import Trial
from lticheck.strategies.grids import ZERO, floats, from_floats

_INSIDE = 2e-6
"""SLSQP nears a boundary from outside, so it is given one a little inside."""
_MOST_DEAR = 5
_DISTANCE_LEVEL = 1e-5
"""A distance nearer than this to equality is dear to decide."""
_BASES = Table("basis", ("as it is", 3, False), ("Schur", 1, True))
_OPTIMISERS = Table("optimiser", ("evolution", 4, True), ("SLSQP", 5, False))


class _Converged(Exception):
    pass


class TooDear(Exception):
    """The climb has reached examples that take a hundred times the usual work to decide."""


def _was_dear(trial: Trial) -> bool:
    relations = [] if trial.conclusion is None else trial.conclusion.relations()
    if any(relation.left.has_distance or relation.right.has_distance for relation in relations):
        return trial.status in (Status.TIED, Status.UNDECIDED, Status.DOUBTFUL) or any(
            r.bits >= THIRD for r in relations
        )
    return any(relation.bits > THIRD for relation in relations)


class Climber:
    """Holds the best example so far by one objective."""

    def __init__(
        self,
        ledger: Ledger,
        objective: Objective,
        start: Trial,
        *,
        shun_equality: bool = False,
        keep_structure: bool = False,
        resolution: float = math.inf,
    ) -> None:
        self.ledger, self.objective, self.random = ledger, objective, ledger.random
        self.best, self.score = start, objective(start)
        self._shun_equality = shun_equality
        self._resolution, self._dear = resolution, 0
        self._structure = structure(start) if keep_structure and start.decided else None

    @property
    def level(self) -> bool:
        """Whether it stands on an equality, where there is no slope."""
        relations = [] if self.best.conclusion is None else self.best.conclusion.relations()
        has_distance = any(relation.left.has_distance or relation.right.has_distance for relation in relations)
        return abs(self.score) < (_DISTANCE_LEVEL if has_distance else 10 * LEVEL)

    @property
    def size(self) -> int:
        return sum(math.prod(shape) for shape in shape_of(self.best.genome)) + len(self.best.genome)

    def offer(self, genome: Genome) -> float:
        return self._consider(self.ledger.attempt(genome))

    def _consider(self, trial: Trial) -> float:
        score = self.objective(trial)
        self._dear += _was_dear(trial)
        if self._dear > _MOST_DEAR:
            raise TooDear
        # Most claims have trivial equalities (k = 1, A = 0). A leap onto one would end the climb.
        if self._shun_equality and abs(score) < LEVEL and self.score < -1e-5:
            return WORST
        if score >= self.score and score > WORST and self._structure in (None, structure(trial)):
            self.best, self.score = trial, score
        return score

    def gained(self, mark: float, share: float = 0.02) -> bool:
        """Whether the score rose by a share of what was left to equality, or of the resolution if that is less."""
        slack = min(abs(mark), self._resolution) if mark > INFEASIBLE else abs(mark) % 10
        return self.score - mark > share * slack + LEVEL / 10

    def wander(self, mover: Mover, patience: int) -> None:
        """Random edits, until `patience` in a row gain little. A gain is followed further in its direction."""
        idle, mark = 0, self.score
        while idle < patience:
            before, score = self.best.genome, self.score
            self.offer(mover(before))
            while self.score > score + 0.01 * abs(score) and (further := _beyond(before, self.best.genome)):
                score = self.score
                self.offer(further)
            idle += 3 if self.level else 1
            if self.gained(mark):
                idle, mark = 0, self.score

    def strip(self) -> None:
        """Zero entries while the premises last, whatever the score: the sparsest examples are often extreme."""
        spots = [
            (place, i) for place in places(self.best.genome) for i in np.flatnonzero(grid_at(self.best.genome, place))
        ]
        shape = shape_of(self.best.genome)
        for place, i in self.random.sample(spots, min(len(spots), 60)):
            trial = self.ledger.attempt(with_entry(self.best.genome, place, int(i), ZERO), again=True)
            if trial.decided and shape_of(trial.genome) == shape and places(trial.genome) == places(self.best.genome):
                self.best, self.score = trial, self.objective(trial)

    def snap(self) -> None:
        """Failures on sets of measure zero sit at simple fractions, which an optimiser only nears."""
        genome = self.best.genome
        for tolerance in (1e-9, 1e-6, 1e-4, 1e-2, 1e-1):
            self.offer(map_grids(genome, lambda X, _, t=tolerance: snapped_grid(X, t, relative=False)))  # type: ignore

    def optimise(self, effort: int) -> None:
        """Continuous steps over the entries, by their logarithms or as they are."""
        if _BASES.pick(self.random):
            self._turn()
        chart = Chart(self.best.genome, self.random)
        if chart.axes and self.score > WORST and has_slope(self.best):
            method = self._evolve if _OPTIMISERS.pick(self.random) else self._quasi_newton
            with suppress(_Converged, np.linalg.LinAlgError), np.errstate(all="ignore"):
                method(chart, effort)

    def _turn(self) -> None:
        """In a Schur basis the eigenvalues are entries, so that a bound on them is no longer a cusp."""
        trial = self.ledger.attempt(in_schur_basis(self.best.genome))
        if (score := self.objective(trial)) > self.score - 1e-3 * abs(self.score):
            self.best, self.score = trial, score

    def _try(self, genome: Genome, *, lenient: bool = False) -> tuple[Trial, float]:
        infeasible = self.score <= INFEASIBLE
        score = self._consider(trial := self.ledger.attempt(genome, again=True, lenient=lenient))
        if self.level or (infeasible and self.score > INFEASIBLE):
            raise _Converged
        return trial, score

    def _quasi_newton(self, chart: Chart, effort: int) -> None:
        """SLSQP, with each assumed inequality as a constraint."""
        from scipy.optimize import minimize

        start, feasible = self.score, self.score > INFEASIBLE
        unit, count = max(min(abs(start), 1.0), 1e-7) if feasible else 1.0, len(premise_slacks(self.best)) * feasible

        @lru_cache(maxsize=2 * MOST_AXES)
        def measure(z: tuple[float, ...]) -> tuple[float, list[float]]:
            trial, score = self._try(chart.genome_at(np.array(z)), lenient=count > 0)
            score = self.objective.ignoring_premises(trial) if trial.trace.broke_premise else score
            slacks = (premise_slacks(trial) + [-1.0] * count)[:count]
            return (start - max(score, start - 20 * unit - 1)) / unit, [slack - _INSIDE for slack in slacks]

        minimize(
            lambda z: measure(tuple(z))[0],
            np.zeros(len(chart.axes)),
            method="SLSQP",
            constraints=[{"type": "ineq", "fun": lambda z: measure(tuple(z))[1]}] if count else [],
            options={"maxiter": effort, "eps": self.random.choice([1e-7, -1e-7]), "ftol": 1e-9},
        )

    def _evolve(self, chart: Chart, effort: int) -> None:
        size, start = len(chart.axes), self.score
        step = min(0.3, math.sqrt(abs(start))) * self.random.choice([1, 0.3])
        evolution = Evolution(size, step, self.random.getrandbits(32))
        idle, mark = 0.0, start
        while idle < effort + (4 + effort // 4) * size:
            score = self._try(chart.genome_at(evolution.propose()))[1]
            if score <= INFEASIBLE < start:
                evolution.reject()
                idle += 0.4
            else:
                evolution.tell(start - score)
                idle += 1
            if self.gained(mark):
                idle, mark = 0, self.score


def _beyond(before: Genome, after: Genome) -> Genome | None:
    """Twice the step from one example to the other: geometric where the sign stayed, otherwise linear."""
    if shape_of(before) != shape_of(after) or [gene.kind for gene in before] != [gene.kind for gene in after]:
        return None

    def double(X: np.ndarray, place: tuple[int, int]) -> np.ndarray:
        old, new = floats(grid_at(before, place)), floats(X)
        with np.errstate(all="ignore"):
            further = np.where(old * new > 0, new * (new / old), np.where(new == 0, 0.0, 2 * new - old))
        return np.where(old == new, X, from_floats(further))

    return tuple(
        new.edited(new.value**2 // old.value) if new.kind == "integer" and 0 < old.value != new.value < 2**31 else new
        for old, new in zip(before, map_grids(after, double), strict=True)
    )
