"""The distance to uncontrollability as a lazy real."""

import time
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat

from lticheck.control.krylov import is_controllable
from lticheck.exact.matrix import Matrix
from lticheck.exact.node import Operation, TooWide
from lticheck.exact.precision import FIRST, REFINED, SECOND, Mode, working_precision
from lticheck.exact.rationals import dyadic
from lticheck.exact.real import Real
from lticheck.quantities.batches import Batch
from lticheck.quantities.linalg import norm
from lticheck.quantities.records import quantity
from lticheck.quantities.system import is_pair, pair

if TYPE_CHECKING:
    from lticheck.control.distance import DistanceSolver

__all__ = ["distance_to_uncontrollability"]

DISTANCE = Operation("distance", nonnegative=True)
_EFFORT = {FIRST: (0.25, 300), REFINED: (1e-3, 2000), SECOND: (1e-6, 4000)}
"""For each precision, the relative width asked for and the cells that may be spent on it."""
_MOST_EFFORT = 1e-10, 80_000
_SECONDS_IN_AN_ENCLOSURE = 30.0


_compiling = 0.0


@cache
def solver_class() -> type["DistanceSolver"]:
    """Loads Numba and the kernels, and on a first run compiles them, only when a distance is first wanted."""
    global _compiling
    started = time.process_time()
    from lticheck.control.distance import DistanceSolver

    solver = DistanceSolver(fmpq_mat([[0, 1], [0, 0]]), fmpq_mat([[0], [1]]))
    solver.enclose(1e-3)
    solver.estimate()
    _compiling = time.process_time() - started
    return DistanceSolver


def time_spent_compiling() -> float:
    return _compiling


class Distance(Real):
    __slots__ = ("_slack", "_solver")

    def __init__(self, A: Matrix, H: Matrix) -> None:
        super().__init__(DISTANCE, A, H)
        self.has_distance = True
        self._solver: DistanceSolver | None = None
        self._slack = arb(0)

    @property
    def solver(self) -> "DistanceSolver":
        """For a pair that is not rational, the solver of a pair within `_slack` of it: d is 1-Lipschitz."""
        if self._solver is None:
            self._solver = solver_class()(*map(self._rational_near, self.args))
        return self._solver

    def _rational_near(self, X: Matrix) -> fmpq_mat:
        if (exact := X.rational()) is not None:
            return exact
        ball: arb_mat = X.ball(SECOND)
        if not all(entry.is_finite() for entry in ball.entries()):
            raise TooWide
        self._slack += sum((entry.rad() for entry in ball.entries()), arb(0))
        return fmpq_mat(*X.shape, [dyadic(entry.mid()) for entry in ball.entries()])

    def _between(self, lower: fmpq, upper: fmpq) -> arb:
        return (arb(lower).union(arb(upper)) + arb(0, self._slack.upper())).nonnegative_part()

    def compute_ball(self, bits: int, *operands: Any) -> arb:
        if self.args[0].shape[0] == 1:
            return norm(self.args[1]).enclosure(bits)
        if bits == Mode.ESTIMATE:
            self.enclosure(FIRST)
            return arb(self.solver.estimate())
        rtol, cells = _EFFORT.get(bits, _MOST_EFFORT)
        return self._between(*self.solver.enclose(rtol, work=cells))

    def refined(self, rtol: Any) -> arb:
        if self.args[0].shape[0] == 1:
            return norm(self.args[1]).refined(rtol)
        bounds = self.solver.enclose(float(rtol) / 2, seconds=_SECONDS_IN_AN_ENCLOSURE)
        with working_precision(SECOND):
            return self._between(*bounds)

    def compute_exact(self, limit: int) -> fmpq | None:
        if self.args[0].shape[0] == 1:
            return norm(self.args[1]).rational(limit)
        if not self.ball().contains(0):
            return None
        A, H = (X.rational(limit) for X in self.args)
        return None if A is None or H is None or is_controllable(A, H) else fmpq(0)

    def algebraic_size(self) -> tuple[int, float] | None:
        return norm(self.args[1]).algebraic_size() if self.args[0].shape[0] == 1 else None

    def sign_against(self, value: fmpq) -> int | None:
        if value > 0 or any(X.rational() is None for X in self.args):
            return None
        return 1 if value < 0 else int(is_controllable(*(X.exact() for X in self.args)))


def _float_distance(A: Batch, H: Batch) -> Batch:
    return np.array([solver_class().estimate_in_floats(M) for M in np.concatenate([A, H], axis=2)])


@quantity("M", "d({0}, {1})", name=DISTANCE.name, text="distance_to_uncontrollability({0}, {1})", domain=is_pair,
          on_floats=_float_distance)  # fmt: skip
def distance_to_uncontrollability(A: Any, H: Any) -> Real:
    """The least norm of a complex perturbation of [A H] that makes the pair uncontrollable."""
    return Distance(*pair(A, H))
