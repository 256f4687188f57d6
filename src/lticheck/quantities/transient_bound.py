"""How far the powers of a matrix overshoot a geometric decay."""

import heapq
from contextlib import suppress
from functools import cache, reduce
from typing import Any

from flint import arb, arb_mat, ctx, fmpq

from lticheck.control import lyapunov
from lticheck.control.approximation import size
from lticheck.exact.comparison import Outcome
from lticheck.exact.float_balls import FloatBall, in_floats
from lticheck.exact.float_spectra import decomposed
from lticheck.exact.matrix_operations import identity
from lticheck.exact.node import Operation, TooWide
from lticheck.exact.precision import FIRST, REFINED, SECOND
from lticheck.exact.real import Real, real
from lticheck.exact.spectral_values import ball_norm
from lticheck.quantities import estimates
from lticheck.quantities.conditions import require, square, steering
from lticheck.quantities.linalg import norm, spectral_radius
from lticheck.quantities.operators import is_square
from lticheck.quantities.records import quantity

__all__ = ["transient"]

_MOST_POWERS = {FIRST: 200, REFINED: 200, SECOND: 2000}
"""A wide enclosure settles most comparisons, so a slow mode is followed far only at the later precisions."""
_LONGEST_SCAN = 60_000
"""Powers times states."""
_TRANSIENT = Operation("transient", nonnegative=True)


def _scan(M: arb_mat, most: int) -> tuple[list[arb_mat], list[arb]]:
    """The powers and their norms, up to the first contraction."""
    powers, norms = [identity(arb_mat, M.nrows()), M], [arb(1), ball_norm(M, FIRST)]
    while not norms[-1] <= 1 and (k := len(norms)) < most:
        if norms[-1].rel_accuracy_bits() < 20:
            raise TooWide
        powers.append(powers[k // 2] * powers[k - k // 2])  # A chain of k products would widen the balls.
        norms.append(ball_norm(powers[-1], FIRST))
    return powers, norms


def _float_scan(M: FloatBall) -> tuple[arb, list[int]]:
    """The largest norm and the exponents that may give it. A power that is plainly lower needs no decomposition."""
    powers, norms, highest = [M, M], {0: arb(1)}, arb(1)
    for k in range(1, _MOST_POWERS[FIRST]):
        if k > 1:
            powers.append(powers[k // 2] * powers[k - k // 2])
        bound = powers[k].measured().bound
        if not bound < highest:
            norms[k] = decomposed(powers[k].narrow(32), symmetric=False).at(0)
            bound, highest = norms[k], highest.max(norms[k])
        if bound <= 1:
            return highest, [k for k, value in norms.items() if value.overlaps(highest)]
    raise TooWide


def _beyond(M: arb_mat, P: arb_mat, highest: arb) -> arb:
    """A wide enclosure, from the last power scanned. Any later one is a scanned one times some of its squarings."""
    low, high = highest.lower(), highest.upper()
    for _ in range(ctx.prec):
        if (value := ball_norm(P, FIRST)) <= 1:
            with suppress(ZeroDivisionError):  # No term of the sum of all Mᵏ M'ᵏ exceeds that sum.
                high = min(high, size(lyapunov.closed_form(M, M**0, discrete=True)).sqrt().upper())
            return low.union(high)
        low, high, P = max(low, value.lower()), (high * value.upper()).upper(), P * P
    raise TooWide


def _bisected(M: arb_mat, wide: arb) -> arb:
    """Narrows that by branch and bound over the exponents, where the slow modes lie near 1 or -1.

    With D = M² - I, the h + 1 powers Mᵃ, Mᵃ⁺², ... stay within h² / 8 max ‖Mᵃ⁺²ʲ D²‖ of the chord between their
    ends, and the norm is convex along the chord. The binomial series of M²ʲ = (I + D)ʲ bounds that maximum.
    """
    D, order, low = M * M - M**0, M.nrows() + 6, wide.lower()

    @cache
    def power(k: int) -> arb_mat:
        return M**k if k < 2 else power(lowest := k & -k if k & (k - 1) else k // 2) * power(k - lowest)

    @cache
    def value(k: int) -> arb:
        return ball_norm(power(k), FIRST)

    def stretch(first: int, steps: int) -> tuple[arb, int, int]:
        bend, term = arb(0), power(first) * D * D
        for m in range(order + 1) if steps > 1 else ():
            bend += size(term) * (wide.upper() if m == order else 1)
            term = term * D * (arb(steps) / (m + 1))
        return -(value(first).max(value(first + 2 * steps)) + bend * steps**2 / 8).upper(), first, steps

    steps = next((2**k for k in range(ctx.prec) if value(2 << k) <= 1), 0)
    if not steps:
        return wide
    stretches = sorted([stretch(0, steps), stretch(1, steps)])
    for _ in range(_LONGEST_SCAN // 20 // max(4, M.nrows())):
        if stretches[0][2] == 1 or -stretches[0][0] < low * (1 + 2.0**-42):
            break
        _, first, steps = heapq.heappop(stretches)
        low = max(low, value(first + steps).lower())
        for start in (first, first + steps):
            heapq.heappush(stretches, stretch(start, steps // 2))
    return low.union(min(wide.upper(), -stretches[0][0]))


class _Transient(Real):
    """With M = A / ρ: once ‖Mᵏ‖ ≤ 1 for some k ≥ 1, no later power is larger than all before it."""

    __slots__ = ("_peaks", "_wide")
    _peaks: list[int]
    """The exponents that may give the supremum."""
    _wide: arb

    def compute_ball(self, bits: int, *operands: Any) -> arb:
        if not hasattr(self, "_peaks") and (norm(self.args[0]) <= self.args[1]).outcome() is Outcome.TRUE:
            self._peaks = [0]
        if not hasattr(self, "_peaks") and bits <= REFINED:
            with suppress(TooWide):
                highest, self._peaks = _float_scan(in_floats(operands[0]) * (1 / operands[1]))
                return highest
        M = operands[0] / operands[1]
        if not hasattr(self, "_peaks"):
            if hasattr(self, "_wide"):
                return self._wide
            most = _MOST_POWERS.get(max(bits, FIRST), _LONGEST_SCAN // max(4, M.nrows()))
            powers, norms = _scan(M, most)
            highest = reduce(arb.max, norms)
            if not norms[-1] <= 1:
                wide = _beyond(M, powers[-1], highest)
                if bits > SECOND:
                    wide = self._wide = _bisected(M, wide)
                return wide
            self._peaks = [k for k, value in enumerate(norms) if value.overlaps(highest)]
        return reduce(arb.max, (ball_norm(M**k, bits) if k else arb(1) for k in self._peaks))

    def compute_exact(self, limit: int) -> fmpq | None:
        self.ball()
        if len(getattr(self, "_peaks", ())) not in range(1, 9):
            return None
        values = [norm((self.args[0] / self.args[1]) ** k).rational(limit) if k else fmpq(1) for k in self._peaks]
        return None if any(value is None for value in values) else max(values)


@quantity("MR", r"\tau({0}, {1})", on_floats=steering(estimates.transient),
          domain=lambda A, rho: is_square(A) & (rho > 0) & ((spectral_radius(A) < rho) | (norm(A) <= rho)))  # fmt: skip
def transient(A: Any, rho: Any) -> Real:
    """The supremum of ‖Aᵏ‖ / ρᵏ over all k ≥ 0, for ρ above the spectral radius or at least the norm."""
    A, rho = square(A, "transient"), real(rho)
    require(rho > 0, "transient needs a positive rho")
    require((spectral_radius(A) < rho) | (norm(A) <= rho), "transient needs rho above the spectral radius of A")
    return _Transient(_TRANSIENT, A, rho)
