"""Drives the search: floats wherever they can prove something, ball arithmetic elsewhere."""

import math

import numpy as np
from flint import acb, arb, fmpq, fmpq_mat

from lticheck.control.distance import kernel
from lticheck.control.distance.budget import SolverBudget
from lticheck.control.distance.compiled import SMALLEST, TINY, UNIT
from lticheck.control.distance.crude import krylov_bound
from lticheck.control.distance.descent import BEST_X, BEST_Y, ESTIMATE, UPPER, descend
from lticheck.control.distance.kernel import BOUND, COUNT, CURSOR, LOWER, WORK
from lticheck.control.distance.precise import Cell, PreciseSearch
from lticheck.control.distance.rings import Rings, centre_of_circle
from lticheck.control.distance.scaling import scaled_pair
from lticheck.control.krylov import is_controllable
from lticheck.errors import InputError
from lticheck.exact.rationals import dyadic

_STAGES = (0.25, 1e-3, 1e-6, 1e-9)
"""Passed on the way to a finer tolerance, so that a budget that ends early still leaves a lower bound."""
_MOST_CELLS = 1 << 22
_LARGEST_SMALL = 10
_CROWD = 512
_NOISE = 1e-14
_ESTIMATE_RTOL = 1e-8
"""A proved error of this size goes with an actual error near 1e-10."""
_ZERO = fmpq(0)


def _exact(x: float) -> fmpq:
    return fmpq(*x.as_integer_ratio())


class DistanceSolver:
    """Encloses min over complex s of sigma_min([A - sI, H]), more tightly with each call."""

    def __init__(self, A: fmpq_mat, H: fmpq_mat) -> None:
        self._A, self._H = A, H
        self._pair = scaled_pair(A, H)
        self._cells = np.empty((512, 4))
        self._state = np.zeros(8)
        self._state[UPPER] = self._state[ESTIMATE] = 2.0 * self._pair.floats.size  # Above the norm at s = 0.
        self._precise: PreciseSearch | None = None
        self._controllable: bool | None = None
        self._reached = math.inf
        self._lower = _ZERO
        self._floor = 0.0  # Proved by rings for the whole plane, whatever the cells say.
        self._rings_tried: set[tuple[float, int]] = set()

    def enclose(self, rtol: float, *, work: int | None = None, seconds: float | None = None) -> tuple[fmpq, fmpq]:
        """Proved bounds, at most `rtol * upper` apart unless the budget ends first.

        `work` counts cells, so that a result can be reproduced. With no budget given, a call stops after a minute.
        """
        if not rtol > 0:
            raise InputError(f"rtol must be positive, got {rtol}")
        budget = SolverBudget(work, seconds)
        if self._A.nrows() > _LARGEST_SMALL and not self._is_controllable():
            return _ZERO, _ZERO
        if not self._state[COUNT]:
            self._start()
        for stage in [*(stage for stage in _STAGES if stage > 10 * rtol), min(rtol, 0.5)]:
            if self._controllable is False or (
                stage < self._reached and not self._refine(0.99 * stage, 0.98 * rtol, budget)
            ):
                break
            self._reached = min(self._reached, stage)
        lower, upper = self._bounds()
        if lower == 0 and not self._is_controllable():
            return _ZERO, _ZERO
        self._lower = max(self._lower, lower * self._pair.scale)
        if self._lower == 0 and self._A.nrows() <= _LARGEST_SMALL:
            self._lower = krylov_bound(self._A, self._H)
        return self._lower, upper * self._pair.scale

    def estimate(self) -> fmpq:
        """The least local minimum found so far, to about ten digits unless the pair is large. It is no bound."""
        if not self._state[COUNT]:
            self._start()
        upper, estimate = self._state[:2].tolist()
        if self._precise is None and self._controllable is not False and abs(upper - estimate) < _ESTIMATE_RTOL * upper:
            return _exact(estimate) * self._pair.scale
        if not self._is_controllable():
            return _ZERO
        if self._A.nrows() <= _LARGEST_SMALL:  # On a larger pair, it would take most of a search's time.
            self._in_balls().polish(_ESTIMATE_RTOL, SolverBudget(math.inf, None))
        return self._bounds()[1] * self._pair.scale

    @staticmethod
    def estimate_in_floats(M: np.ndarray) -> float:
        """For M = [A, H]: the least local minimum that a coarse search finds. It is no bound."""
        if not 0 < (scale := abs(M).max()) < math.inf:
            return math.nan
        state = np.zeros(8)
        state[UPPER] = state[ESTIMATE] = 2.0 * M.size
        kernel.search(np.ascontiguousarray(M) / scale, np.empty((512, 4)), state, 0.05, 40.0)
        return float(state[ESTIMATE] * scale)

    @property
    def minimiser(self) -> tuple[fmpq, fmpq]:
        """The point that gives the upper bound; for an uncontrollable pair, a point near an uncontrollable mode."""
        if not self._state[COUNT]:
            self._start()
        if self._controllable is False:
            self._try_weak_modes(self._A.nrows())
        if self._precise is None:
            x, y = map(_exact, self._state[BEST_X : BEST_Y + 1].tolist())
        else:
            s = self._in_balls().best.s
            x, y = dyadic(s.real), dyadic(s.imag)
        return x * self._pair.scale + self._pair.shift, abs(y) * self._pair.scale

    def _start(self) -> None:
        M = self._pair.floats
        kernel.search(M, self._cells, self._state, 1.0, 0.0)
        if len(M) > _LARGEST_SMALL:
            self._try_weak_modes(3)

    def _try_weak_modes(self, most: int) -> None:
        """Descends from the eigenvalues that the inputs reach least."""
        M = self._pair.floats
        values, vectors = np.linalg.eig(M[:, : len(M)].T)
        reach = np.linalg.norm(vectors.T @ M[:, len(M) :], axis=1)
        for i in [i for i in np.argsort(reach) if values[i].imag >= 0][:most]:
            if self._state[ESTIMATE] > _NOISE:
                descend(M, self._state, complex(values[i]), 1.0)

    def _is_controllable(self) -> bool:
        if self._controllable is None:
            self._controllable = is_controllable(self._A, self._H)
        return self._controllable

    def _refine(self, rtol: float, final_rtol: float, budget: SolverBudget) -> bool:
        """Whether the whole plane was proved within the budget."""
        state, M = self._state, self._pair.floats
        state[CURSOR] = 0
        if self._precise is not None:
            self._precise.reopen(rtol)
        between_looks_at_the_clock = 1 + 3e8 / (len(M) + 6) ** 3
        while self._floor < state.item(UPPER) * (1 - rtol):
            if budget.is_spent():
                return False
            if self._precise is not None and self._precise.open:
                self._settle_in_balls(rtol, budget)
                continue
            state[WORK] = 0
            status = kernel.search(M, self._cells, state, rtol, min(budget.work, between_looks_at_the_clock))
            budget.spend(state.item(WORK))
            if status == kernel.FINISHED:
                return True
            if status == kernel.FULL:
                if not self._make_room():
                    return False
                self._try_rings(final_rtol, budget)
            if status == kernel.STUCK:
                if not self._is_controllable():
                    return False
                self._hand_over()
        return True

    def _try_rings(self, rtol: float, budget: SolverBudget) -> None:
        """Tried once for each eightfold growth of the open cells."""
        M, state = self._pair.floats, self._state
        cells = self._cells[int(state[CURSOR]) : int(state[COUNT])]
        attempt = rtol, len(cells).bit_length() // 3
        if len(cells) < _CROWD or attempt in self._rings_tried or state[UPPER] < 1e-7:
            return
        if (centre := centre_of_circle(M, cells, state)) is None:
            return
        self._rings_tried.add(attempt)
        upper, _, x, y = state[:4].tolist()
        rings = Rings(M, centre, complex(x, y))
        rtol = min(0.5, max(rtol, rings.finest_rtol(upper)))
        if self._floor < upper * (1 - 2 * rtol) and rings.proves(level := upper * (1 - rtol), rtol, budget):
            self._floor = level

    def _make_room(self) -> bool:
        cells = self._cells[: int(self._state[COUNT])]
        alive = cells[:, BOUND] < math.inf
        count = int(alive.sum())
        self._cells = np.empty((max(2048, 2 * count), 4))
        self._cells[:count] = cells[alive]
        self._state[CURSOR], self._state[COUNT] = alive[: int(self._state[CURSOR])].sum(), count
        return count < _MOST_CELLS

    def _in_balls(self) -> PreciseSearch:
        if self._precise is None:
            self._precise = PreciseSearch(self._pair.exact())
        upper, _, x, y = self._state[:4].tolist()
        self._precise.offer(complex(x, y), upper)
        return self._precise

    def _hand_over(self) -> None:
        row = self._cells[int(self._state[CURSOR])]
        x, y, half, bound = row.tolist()
        self._in_balls().admit(Cell(acb(x, y), arb(half), arb(bound)))
        row[BOUND] = math.inf

    def _hand_back(self, cell: Cell) -> bool:
        s, half = complex(cell.s), float(cell.half)
        if half <= max(SMALLEST, 2.0**-48 * abs(s)):
            return False
        if self._state[COUNT] == len(self._cells):
            self._make_room()
        bound = float(cell.bound) * (1 - 4 * UNIT) if cell.bound > SMALLEST else 0.0
        self._cells[int(self._state[COUNT])] = s.real, s.imag, half, bound
        self._state[COUNT] += 1
        self._state[LOWER] = min(self._state[LOWER], bound)
        return True

    def _settle_in_balls(self, rtol: float, budget: SolverBudget) -> None:
        precise = self._in_balls()
        precise.polish(rtol, budget)
        precise.settle_next(rtol, budget, self._hand_back)
        self._state[UPPER] = min(self._state[UPPER], float(precise.best.upper) * (1 + 8 * UNIT) + TINY)

    def _bounds(self) -> tuple[fmpq, fmpq]:
        lower, upper = self._state.item(LOWER), self._state.item(UPPER)
        if self._precise is None:
            return _exact(max(lower, self._floor)), _exact(upper)
        precise = self._in_balls()
        return dyadic(max(min(precise.lower(), arb(lower)), arb(self._floor))), dyadic(precise.best.upper)
