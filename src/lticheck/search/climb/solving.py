"""From an example that meets a claim's equations in floats, to examples near it that may meet them exactly.

Unit vectors and orthonormal matrices have rational neighbours of their kind. Most other equations are linear in some of
the entries: a determinant in one row, a Lyapunov equation in its solution. Those entries are solved for.
"""

from collections.abc import Iterator
from random import Random

import numpy as np
from flint import fmpq

from lticheck.exact.comparison import Relation
from lticheck.quantities.linalg import pinv
from lticheck.search.certify.trials import Subject
from lticheck.search.draw.genes import Genome
from lticheck.search.draw.places import Place, free_indices, grid_at, places, with_entry, with_grid
from lticheck.search.draw.transforms import snapped
from lticheck.strategies.grids import ZERO, Grid, floats, grid, grid_of, orthogonal_near, to_matrix

_TOLERANCES = 1e-2, 1e-4, 1e-8
"""The coarsest rounding comes first, since it gives the shortest fractions."""
_NUDGE = fmpq(1, 10**9)
_MOST_ENTRIES = 80
Entry = tuple[Place, int]


class Solver:
    def __init__(self, subject: Subject, random: Random) -> None:
        self._subject, self._random = subject, random
        self.traced = 0
        """How often it ran the claim."""

    def candidates(self, genome: Genome) -> Iterator[Genome]:
        units = _with_exact_units(genome)
        kept = [place for place in places(genome) if (grid_at(units, place) != grid_at(genome, place)).any()]
        free = [place for place in places(genome) if place not in kept]
        for tolerance in _TOLERANCES:
            rounded = snapped(genome, tolerance)
            for place in kept:
                rounded = with_grid(rounded, place, grid_at(units, place))
            self._random.shuffle(free)
            entries = [(place, index) for place in free for index in free_indices(genome, place)]
            yield self._solved(rounded, entries[:_MOST_ENTRIES])

    def _solved(self, genome: Genome, entries: list[Entry]) -> Genome:
        """With the least change of those entries in which the equations are linear together."""
        if (errors := self._errors(genome)) is None or not errors.any():
            return genome
        slopes: dict[Entry, Grid] = {}
        all_nudged, all_errors = genome, errors
        for entry in entries:
            alone = self._errors(_moved(genome, entry, _NUDGE))
            if alone is None or alone.shape != errors.shape or (alone == errors).all():
                continue
            # A step back from where the others were nudged also shows whether the strategy clips this entry.
            nudged, expected = _moved(all_nudged, entry, -_NUDGE), all_errors - (alone - errors)
            if np.array_equal(self._errors(nudged), expected):  # type: ignore[arg-type]
                slopes[entry], all_nudged, all_errors = (alone - errors) / _NUDGE, nudged, expected
        if slopes:
            steps = grid_of(pinv(to_matrix(np.hstack(list(slopes.values())))) @ to_matrix(-errors))
            for entry, step in zip(slopes, steps.flat, strict=True):
                genome = _moved(genome, entry, step)
        return genome

    def _errors(self, genome: Genome) -> Grid | None:
        """A column of left - right, for each equation that the example should meet."""
        self.traced += 1
        trial = self._subject.run(genome, self._random, unjudged=True)
        if trial.conclusion is None:
            return None
        premises = (decision.comparison for decision in trial.trace.decisions if decision.role == "premise")
        equations = [relation for premise in premises for relation in premise.relations() if relation.symbol == "=="]
        if isinstance(trial.conclusion, Relation) and trial.conclusion.symbol == "!=":
            equations.append(trial.conclusion)
        errors = [error for equation in equations for error in _rational_errors(equation)]
        return grid(errors, len(errors), 1)


def _rational_errors(equation: Relation) -> list[fmpq]:
    """There are none if a side is irrational."""
    if equation.left.op.name == "norm" and equation.right.rational() == ZERO:
        difference = equation.left.args[0].rational()
        return [] if difference is None else difference.entries()
    left, right = equation.left.rational(), equation.right.rational()
    return [] if left is None or right is None else [left - right]


def _moved(genome: Genome, entry: Entry, step: fmpq) -> Genome:
    place, index = entry
    return with_entry(genome, place, index, grid_at(genome, place).flat[index] + step)


def _with_exact_units(genome: Genome) -> Genome:
    """A matrix that is nearly orthonormal becomes so. So does an argument whose squares nearly add up to 1."""
    for owner in dict.fromkeys(gene.owner for gene in genome):
        own = [place for place in places(genome) if genome[place[0]].owner == owner]
        entries = [(place, index) for place in own for index in range(grid_at(genome, place).size)]
        column = grid([grid_at(genome, place).flat[index] for place, index in entries], len(entries), 1)
        if _is_nearly_orthonormal(column):
            for (place, index), x in zip(entries, orthogonal_near(column).flat, strict=True):
                genome = with_entry(genome, place, index, x)
            continue
        for place in own:
            if _is_nearly_orthonormal(X := grid_at(genome, place)):
                genome = with_grid(genome, place, orthogonal_near(X))
    return genome


def _is_nearly_orthonormal(X: Grid) -> bool:
    return X.size > 1 and np.allclose(np.linalg.svd(floats(X), compute_uv=False), 1, rtol=0, atol=1e-7)
