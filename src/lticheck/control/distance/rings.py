"""A lower bound for the whole plane, ring by ring, for minimisers that fill a circle.

Squares must be tiny all along such a circle, but a few dozen rings about its centre cover everything. With A shifted
to that centre, any symmetric Y for which [[A A' + H H' + (t - level^2) I - t Y, -A], [-A', Y]] is positive definite
proves sigma > level on the circle |s|^2 = t. docs/distance.md extends this to the ring between two circles.
"""

import math

import numpy as np

from lticheck.control.distance.budget import SolverBudget
from lticheck.control.distance.compiled import TINY, UNIT
from lticheck.control.distance.dense import cholesky_of_each
from lticheck.control.distance.descent import BEST_X, BEST_Y, UPPER, descend
from lticheck.control.distance.kernel import HALF, X, Y

_MOST_CIRCLES = 400
_CIRCLE_WORK = 4
_DESCENTS = 5


def _fitted_centre(points: np.ndarray) -> float:
    """Of the circle through the points and their mirror images."""
    x = points.real - points.real.mean()
    return float(points.real.mean() + x @ (x * x + points.imag**2) / (2 * (x @ x) + TINY))


def centre_of_circle(M: np.ndarray, cells: np.ndarray, state: np.ndarray) -> float | None:
    """The centre of the circle along which the open cells lie, if they do. May lower the upper bound in `state`."""
    points, half = cells[:, X] + 1j * cells[:, Y], cells[:, HALF].max()
    radii = abs(points - _fitted_centre(points))
    if not radii.std() < min(16 * half, np.ptp(points.real) / 16):
        return None
    minima = []
    for start in np.sort(points)[np.linspace(0, len(points) - 1, _DESCENTS).astype(int)]:
        found = np.full_like(state, math.inf)
        descend(M, found, start, half)
        minima.append(complex(found[BEST_X], found[BEST_Y]))
        if found[UPPER] < state[UPPER]:
            state[: BEST_Y + 1] = found[: BEST_Y + 1]
    spread_out = np.ptp(np.real(minima)) > np.ptp(points.real) / 2
    return _fitted_centre(np.array(minima) if spread_out else points)


class Rings:
    def __init__(self, M: np.ndarray, centre: float, minimiser: complex) -> None:
        n = len(M)
        self._n, self._identity, self._offset = n, np.eye(n), minimiser - centre
        shifted = M - centre * np.eye(*M.shape)
        self._A, self._gram = shifted[:, :n], shifted @ shifted.T
        self._rounding = UNIT * (2 * n + M.shape[1] + 32)
        self._mass = float(np.sum((abs(M) + abs(centre) * np.eye(*M.shape)) ** 2)) + TINY
        self._outermost = float(np.sum(self._A**2)) * 1.01 + self._rounding * self._mass

    def finest_rtol(self, upper: float) -> float:
        """Roughly the tolerance below which rounding would spoil the proof."""
        return 16 * self._rounding * (self._mass + 4 * self._n) / (upper * upper)

    def proves(self, level: float, rtol: float, budget: SolverBudget) -> bool:
        """Whether the distance is at least `level`. A ring that fails is cut in two."""
        t = self._first_circles(level * math.sqrt(rtol))
        Y = self._multipliers(t, level)
        inner, outer, count = np.arange(len(t) - 1), np.arange(1, len(t)), len(t)
        while self._definite(t[-count:], Y[-count:], 0 * Y[-count:], level).all():
            budget.spend(_CIRCLE_WORK * count)
            bend = (t[outer] - t[inner])[:, None, None] * (Y[outer] - Y[inner]) / 4
            ends = np.maximum(self._size(t[outer], Y[inner], level), self._size(t[outer], Y[outer], level))
            proved = self._definite(t[inner], Y[inner], bend, level, ends)
            proved &= self._definite(t[outer], Y[outer], bend, level, ends)
            inner, outer, count = inner[~proved], outer[~proved], int((~proved).sum())
            if not count or len(t) + count > _MOST_CIRCLES or budget.is_late():
                return not count
            middle, new = (t[inner] + t[outer]) / 2, np.arange(len(t), len(t) + count)
            t, Y = np.concatenate([t, middle]), np.concatenate([Y, self._multipliers(middle, level)])
            inner, outer = np.concatenate([inner, new]), np.concatenate([new, outer])
        return False

    def _first_circles(self, width: float) -> np.ndarray:
        """Squared radii from 0 to beyond every minimiser, crowded towards the best point."""
        steps = width / 2 * 1.6 ** np.arange(100)
        t = np.maximum(abs(self._offset) + np.concatenate([-steps, [0], steps]), 0) ** 2
        return np.unique(np.concatenate([[0, self._outermost], t[t < self._outermost]]))

    def _multipliers(self, t: np.ndarray, level: float) -> np.ndarray:
        """A guess of Y for each circle, which keeps a share of the slack sigma^2 - level^2 in reserve."""
        A, identity, t = self._A, self._identity, t[:, None, None]
        s = np.sqrt(t) * np.exp(1j * np.angle(self._offset))
        Q = self._gram + (t - level * level) * identity
        reserve = np.linalg.eigvalsh(Q - s.conj() * A - s * A.T)[:, :1, None] / 4
        try:
            with np.errstate(all="ignore"):
                Y = A.T @ np.linalg.solve(_largest_solution(np.sqrt(t) * A, Q - 2 * reserve * identity), A)
                return (Y + Y.mT) / 2 + reserve / (t + abs(self._offset) ** 2 + level * level) * identity
        except np.linalg.LinAlgError:
            return np.full_like(Q, math.nan)

    def _size(self, t: np.ndarray, Y: np.ndarray, level: float) -> np.ndarray:
        """At least the trace of the block matrix, and the norm of the moduli of the terms that form it."""
        n = self._n
        multiplier = np.linalg.norm(Y, axis=(1, 2)) + abs(Y.diagonal(0, 1, 2)).sum(axis=1)
        return self._mass + 2 * math.sqrt(self._mass) + n * (t + level * level) + (1 + 2 * t) * multiplier

    def _definite(
        self, t: np.ndarray, Y: np.ndarray, bend: np.ndarray, level: float, size: np.ndarray | None = None
    ) -> np.ndarray:
        """Proves each block matrix positive definite, with `bend` added to its leading block."""
        n, N = self._n, np.zeros((len(t), 2 * self._n, 2 * self._n))
        margin = self._rounding * (self._size(t, Y, level) if size is None else size)
        t = t[:, None, None]
        N[:, :n, :n] = self._gram + (t - level * level) * self._identity - t * Y + bend
        N[:, n:, :n], N[:, n:, n:] = -self._A.T, Y
        proved = np.empty(len(N), bool)
        cholesky_of_each(N - margin[:, None, None] * np.eye(2 * n), proved)
        return proved


def _largest_solution(B: np.ndarray, Q: np.ndarray) -> np.ndarray:
    """Of X + B' X^-1 B = Q, for a stack of equations, by cyclic reduction."""
    solution = Q
    for _ in range(40):
        right, left = np.split(np.linalg.solve(Q, np.concatenate([B, B.mT], axis=2)), 2, axis=2)
        change = B.mT @ right
        solution, Q, B = solution - change, Q - change - B @ left, B @ right
        if not abs(change).max() > UNIT * abs(solution).min(initial=1, where=np.eye(Q.shape[1], dtype=bool)):
            break
    return solution
