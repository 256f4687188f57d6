"""Extra working precision for computations that lose many bits on the way, as all with Krylov vectors do."""

from collections.abc import Callable
from contextlib import suppress

from flint import arb, arb_mat

from lticheck.exact.node import TooWide
from lticheck.exact.precision import LAST, working_precision
from lticheck.exact.work import multiplications, spend

_MOST_BITS_IN_A_MATRIX = 2**31
_SLACK = 16
"""A result may fall this many bits short of the precision asked for, as a plain ball computation would."""


class Escalation:
    """Raises the precision until `compute(bits)` is accurate, and remembers how much that took.

    `compute` returns a ball and a bound on its relative error, or raises TooWide or ZeroDivisionError.
    """

    def __init__(self, compute: Callable[[int], tuple[arb_mat, arb]], entries: int) -> None:
        self._compute, self._entries = compute, entries
        self._most = min(2 * LAST, _MOST_BITS_IN_A_MATRIX // entries)
        self._lost = 32
        self._best: tuple[arb_mat, arb] | None = None

    def enclosure(self, bits: int) -> arb_mat:
        while self._best is None or not self._best[1] < arb(2) ** (_SLACK - bits):
            working = bits + self._lost
            if working > self._most:
                raise TooWide
            with working_precision(working), suppress(TooWide, ZeroDivisionError):
                spend(multiplications(4 * self._entries**1.5))
                self._best = _, error = self._compute(working)
                if error < arb(2) ** (_SLACK - bits):
                    break
                if 0 < error < 1:
                    self._lost = working + int(float(error.upper().log()) / 0.693) + 32
                    continue
            self._lost += working * 2 // 3
        return self._best[0]


def frobenius(X: arb_mat) -> arb:
    """An upper bound on the Frobenius norm."""
    sizes = arb_mat(1, X.nrows() * X.ncols(), [entry.abs_upper() for entry in X.entries()])
    return (sizes * sizes.transpose())[0, 0].sqrt().upper()
