"""How far the powers of a matrix overshoot a geometric decay."""

from functools import reduce
from typing import Any

from flint import arb, arb_mat, ctx, fmpq

from lticheck.control import estimates, lyapunov
from lticheck.control.approximation import size
from lticheck.exact.comparison import Outcome
from lticheck.exact.matrix_operations import identity
from lticheck.exact.node import Operation, TooWide
from lticheck.exact.precision import FIRST
from lticheck.exact.real import Real, real
from lticheck.exact.spectral_values import ball_norm
from lticheck.quantities.conditions import require, square, steering
from lticheck.quantities.linalg import norm, spectral_radius
from lticheck.quantities.operators import is_square
from lticheck.quantities.records import quantity
from lticheck.terms.language import every

__all__ = ["transient"]

_MOST_POWERS = 20_000
_TRANSIENT = Operation("transient", nonnegative=True)


class _Transient(Real):
    """With M = A / ρ: once ‖Mᵏ‖ ≤ 1 for some k ≥ 1, no later power is larger than all before it."""

    __slots__ = ("_peaks", "_wide")
    _peaks: list[int]
    _wide: arb

    def compute_ball(self, bits: int, *operands: Any) -> arb:
        if hasattr(self, "_wide"):
            return self._wide
        M = operands[0] / operands[1]
        if not hasattr(self, "_peaks"):
            if (norm(self.args[0]) <= self.args[1]).outcome() is Outcome.TRUE:
                self._peaks = [0]
            elif (wide := self._scan(M)) is not None:
                self._wide = wide
                return wide
        return reduce(arb.max, (ball_norm(M**k, bits) if k else arb(1) for k in self._peaks))

    def _scan(self, M: arb_mat) -> arb | None:
        """Notes the exponents that may give the supremum. If there are too many to try, returns a wide enclosure."""
        powers, norms = [identity(arb_mat, M.nrows()), M], [arb(1), ball_norm(M, FIRST)]
        while not norms[-1] <= 1 and (k := len(norms)) * M.nrows() < 4 * _MOST_POWERS and k < _MOST_POWERS:
            if norms[-1].rel_accuracy_bits() < 20:
                raise TooWide
            powers.append(powers[k // 2] * powers[k - k // 2])  # A chain of k products would widen the balls.
            norms.append(ball_norm(powers[-1], FIRST))
        highest = reduce(arb.max, norms)
        if norms[-1] <= 1:
            self._peaks = [k for k, value in enumerate(norms) if value.overlaps(highest)]
            return None
        low, P = highest.lower(), powers[-1]
        for _ in range(ctx.prec):
            if (value := ball_norm(P, FIRST)) <= 1:  # No term of the sum of all Mᵏ M'ᵏ exceeds it.
                return low.union(size(lyapunov.closed_form(M, powers[0], discrete=True)).sqrt())
            low, P = low.max(value.lower()), P * P
        raise TooWide

    def compute_exact(self, limit: int) -> fmpq | None:
        self.ball()
        if len(getattr(self, "_peaks", ())) not in range(1, 9):
            return None
        values = [norm((self.args[0] / self.args[1]) ** k).rational(limit) if k else fmpq(1) for k in self._peaks]
        return None if any(value is None for value in values) else max(values)


@quantity("MR", r"\tau({0}, {1})", on_floats=steering(estimates.transient),
          domain=lambda A, rho: is_square(A) & (rho > 0) & ((spectral_radius(A) < rho) | (norm(A) <= rho)),
          satisfies=lambda tau, A, rho: (tau >= 1) & every(lambda k: norm(A**k) <= tau * rho**k, 0))  # fmt: skip
def transient(A: Any, rho: Any) -> Real:
    """The supremum of ‖Aᵏ‖ / ρᵏ over all k ≥ 0, for ρ above the spectral radius or at least the norm."""
    A, rho = square(A, "transient"), real(rho)
    require(rho > 0, "transient needs a positive rho")
    require((spectral_radius(A) < rho) | (norm(A) <= rho), "transient needs rho above the spectral radius of A")
    return _Transient(_TRANSIENT, A, rho)
