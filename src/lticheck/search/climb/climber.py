"""Improving one exact example: by random edits, by SLSQP, and by snapping to simple fractions."""

import math
from contextlib import suppress
from functools import lru_cache

import numpy as np

from lticheck.exact.precision import THIRD
from lticheck.search.certify.judging import Status
from lticheck.search.certify.trials import Trial
from lticheck.search.climb.chart import MOST_AXES, Chart
from lticheck.search.climb.edits import Editor
from lticheck.search.climb.steering import INFEASIBLE, LEVEL, WORST, Objective, has_slope, premise_rooms, structure
from lticheck.search.draw.genes import Genome
from lticheck.search.draw.places import grid_at, map_grids, shape_of
from lticheck.search.draw.transforms import snapped
from lticheck.search.ledger import Ledger
from lticheck.strategies.grids import floats, from_floats

_INSIDE = 2e-6
"""SLSQP nears a boundary from outside, so it is given one a little inside."""
_MOST_DEAR = 5
_DISTANCE_LEVEL = 1e-5
"""A distance nearer than this to equality is dear to decide."""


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
        keep_structure: bool = False,
        resolution: float = math.inf,
    ) -> None:
        self.ledger, self.objective, self.random = ledger, objective, ledger.random
        self.best, self.score = start, objective(start)
        self._shun_equality = self.random.random() < 0.7
        self._resolution, self._dear = resolution, 0
        self._structure = structure(start) if keep_structure and start.decided else None

    @property
    def level(self) -> bool:
        """Whether it stands on an equality, where there is no slope."""
        relations = [] if self.best.conclusion is None else self.best.conclusion.relations()
        has_distance = any(relation.left.has_distance or relation.right.has_distance for relation in relations)
        return abs(self.score) < (_DISTANCE_LEVEL if has_distance else 10 * LEVEL)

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

    def wander(self, editor: Editor, patience: int) -> None:
        """Random edits, until `patience` in a row gain little. A gain is followed further in its direction."""
        idle, mark = 0, self.score
        while idle < patience:
            before, score = self.best.genome, self.score
            self.offer(editor(before))
            while self.score > score + 0.01 * abs(score) and (further := _beyond(before, self.best.genome)):
                score = self.score
                self.offer(further)
            idle += 3 if self.level else 1
            if self.gained(mark):
                idle, mark = 0, self.score

    def snap(self) -> None:
        """Failures on sets of measure zero sit at simple fractions, which an optimiser only nears."""
        genome = self.best.genome
        for tolerance in (1e-9, 1e-6, 1e-4, 1e-2, 1e-1):
            self.offer(snapped(genome, tolerance))

    def optimise(self, steps: int) -> None:
        """By SLSQP, with each assumed inequality as a constraint."""
        from scipy.optimize import minimize

        chart, start, feasible = Chart(self.best.genome, self.random), self.score, self.score > INFEASIBLE
        if not (chart.size and start > WORST and has_slope(self.best)):
            return
        unit, count = max(min(abs(start), 1.0), 1e-7) if feasible else 1.0, len(premise_rooms(self.best)) * feasible

        @lru_cache(maxsize=2 * MOST_AXES)
        def measure(z: tuple[float, ...]) -> tuple[float, list[float]]:
            trial = self.ledger.attempt(chart.genome_at(np.array(z)), again=True, lenient=count > 0)
            score = self._consider(trial)
            if self.level or (not feasible and self.score > INFEASIBLE):
                raise _Converged
            score = self.objective.ignoring_premises(trial) if trial.trace.broke_premise else score
            rooms = (premise_rooms(trial) + [-1.0] * count)[:count]
            return (start - max(score, start - 20 * unit - 1)) / unit, [room - _INSIDE for room in rooms]

        with suppress(_Converged, np.linalg.LinAlgError):
            minimize(
                lambda z: measure(tuple(z))[0],
                np.zeros(chart.size),
                method="SLSQP",
                constraints=[{"type": "ineq", "fun": lambda z: measure(tuple(z))[1]}] if count else [],
                options={"maxiter": steps, "eps": self.random.choice([1e-7, -1e-7]), "ftol": 1e-9},
            )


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
