"""Climbing where the premises hold an equation, which no random example meets."""

from collections.abc import Callable, Generator, Iterator
from typing import Any

import numpy as np

from lticheck.quantities.batches import Batch
from lticheck.search.climb.margins import Values, failure
from lticheck.search.climb.screen.runs import Climb, Work
from lticheck.search.draw.genes import Genome

_DIFFERENCE = 2.0**-24
_DAMPINGS = np.array([1e-10, 1e-6, 1e-4, 1e-3, 1e-2, 1e-1, 1.0, 10.0])
_LONGEST_MOVE = 1.0
_MOST_STEPS = 60
_SOLVED = 1e-9
"""How far an example may be from meeting everything, in its coordinates."""


class EquationClimb(Climb):
    """Levenberg-Marquardt steps towards the equations, some room in the other premises, and a failure of the goal."""

    def run(self, propose: Callable[[Genome], None]) -> Iterator[Work]:
        """Proposes an example that meets them all in floats, and then a sparse one, which is easier to make exact."""
        size = self.coordinates.size
        starts = self._starts(self._runs(size + 1 + len(_DAMPINGS), *self._work_of_group(1)))
        wanted_room = 10 ** self._generator.uniform(-5, -2)
        point = yield from self._solution(starts, wanted_room, _MOST_STEPS)
        if point is None:
            return
        propose(self.coordinates.genome_at(point))
        for k in self._generator.permutation(size):
            start = np.where(np.arange(size) == k, 0.0, point)
            sparser = yield from self._solution(start[None], wanted_room, _MOST_STEPS // 4)
            point = point if sparser is None else sparser
        propose(self.coordinates.genome_at(point))

    def meet_premises(self, propose: Callable[[Genome], None]) -> Iterator[Work]:
        """Without regard to the goal. A true claim needs such examples to be decided at all."""
        self.goal = None
        point = yield from self._solution(self._starts(2), 1e-2, _MOST_STEPS)
        if point is not None:
            propose(self.coordinates.genome_at(point))

    def _solution(self, z: Batch, wanted_room: float, steps: int) -> Generator[Work, None, np.ndarray | None]:
        """From the first of the runs that arrives. A coordinate that starts at zero stays there."""
        for _ in range(steps):
            moved, before, after = self._step(z, wanted_room)
            yield self.work(300 + z.size * z.shape[1] / 5)
            if after.min() < _SOLVED:
                return moved[after.argmin()]  # type: ignore[no-any-return]
            if not len(z := moved[after < 0.999 * before]):
                break
        return None

    def _step(self, z: Batch, wanted_room: float) -> tuple[Batch, Batch, Batch]:
        """Where each run moves, and about how far it was and is from meeting everything."""
        runs, size = z.shape
        near = self._lacks(z[:, None] + _DIFFERENCE * np.eye(size + 1, size, -1), wanted_room)
        slopes = np.nan_to_num((near[:, 1:] - near[:, :1]) / _DIFFERENCE, posinf=0, neginf=0)
        is_free = z != 0
        slopes[~is_free] = 0
        # Each lack is divided by its slope, so that its units do not matter. One that is met has none.
        steepness = np.linalg.norm(slopes, axis=1, keepdims=True)
        weights = 1 / np.where(steepness > 0, steepness + 1e-6, 1)
        lacks = np.nan_to_num(near[:, :1] * weights, posinf=0, neginf=0)
        U, gains, V = np.linalg.svd(slopes * weights, full_matrices=False)
        damped = gains[:, None] / (gains[:, None] ** 2 + _DAMPINGS[:, None])
        moves = -(damped * (lacks @ V.swapaxes(1, 2))) @ U.swapaxes(1, 2) * is_free[:, None]
        tried = z[:, None] + moves / np.maximum(abs(moves).max(axis=2, keepdims=True) / _LONGEST_MOVE, 1)
        distances = np.nan_to_num(np.linalg.norm(self._lacks(tried, wanted_room) * weights, axis=2), nan=np.inf)
        best = np.arange(runs), distances.argmin(axis=1)
        return tried[best], np.linalg.norm(lacks[:, 0], axis=1), distances[best]

    def _lacks(self, z: Batch, wanted_room: float) -> Batch:
        """For each point, along the last axis: what each equation and each inequality is short of."""
        points = z.reshape(-1, z.shape[2])
        value, gauge, equations = self._values(points, 1), self.tactic.gauge, self.case.equations
        rooms = list(self._rooms([x for x in self.case.premises if x not in equations], value, len(points), gauge))
        if self.goal is not None and self.goal not in equations:
            rooms.append(failure(self.goal, value, gauge))
        columns = [np.minimum(room - wanted_room, 0) for room in rooms]
        columns += [_difference(equation, value) for equation in equations]
        return np.hstack([column.reshape(len(points), -1) for column in columns]).reshape(*z.shape[:2], -1)


def _difference(equation: Any, value: Values) -> Batch:
    """Two matrices are equal if their difference has a norm of zero, but only its entries have slopes there."""
    left, right = equation.args
    if left.op == "norm" and right.op == "number" and not right.args[0]:
        return value(left.args[0])  # type: ignore[no-any-return]
    return value(left) - value(right)  # type: ignore[no-any-return]
