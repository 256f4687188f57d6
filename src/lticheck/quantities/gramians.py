"""Controllability matrices and Gramians."""

import math
from collections.abc import Callable
from itertools import accumulate, product
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq_mat

from lticheck.control.escalation import Escalation, frobenius
from lticheck.control.krylov import krylov_pivots
from lticheck.control.orthonormal import inverse_gram, krylov_ball
from lticheck.errors import InputError
from lticheck.exact.matrix import MOST_ENTRIES, Matrix
from lticheck.exact.matrix_operations import side_by_side, within
from lticheck.exact.node import Operation, TooLong, TooWide
from lticheck.exact.rationals import longest_entry
from lticheck.exact.real import integer_or_none
from lticheck.quantities.batches import Batch, transposed
from lticheck.quantities.batches import frobenius as float_size
from lticheck.quantities.conditions import require
from lticheck.quantities.linalg import spectral_radius
from lticheck.quantities.matrices import matrix
from lticheck.quantities.operators import shape_of
from lticheck.quantities.records import quantity
from lticheck.quantities.state_space import accepts_system
from lticheck.quantities.system import is_pair, pair

__all__ = ["controllability_matrix", "gramian"]

_LARGEST_AUTOREGRESSION = 64
_LARGEST_PLAIN = 16
_MOST_DOUBLINGS = 30
_WIDEST_FACTOR = 6
"""Γ is built as C C' while C has at most this many columns for each state."""


def _krylov(A: Any, H: Any, k: int, limit: int | None = None) -> Any:
    blocks = [H]
    for _ in range(k - 1):
        blocks.append(within(limit, A * blocks[-1]))
    return side_by_side(*blocks) if k else type(H)(H.nrows(), 0)


def _finite_gramian(A: Any, H: Any, k: int, limit: int | None = None) -> Any:
    """By doubling: Γ_2m = Γ_m + A^m Γ_m A^m'."""
    first = H * H.transpose()
    total, power = (first if k else first * 0), A
    for bit in bin(k)[3:]:
        total, power = total + power * total * power.transpose(), power * power
        if bit == "1":
            total, power = first + A * total * A.transpose(), A * power
        within(limit, total)
        within(limit, power)
    return total


def _ball_infinite_gramian(A: arb_mat, H: arb_mat) -> arb_mat:
    """Doubles until P = A^m is negligible. The tail is P Γ P', of norm at most ‖P‖² ‖Γ_m‖ / (1 - ‖P‖²)."""
    n, total, power = A.nrows(), H * H.transpose(), A
    negligible = arb(2) ** (-2 * ctx.prec)
    for _ in range(ctx.prec):
        size = sum((entry * entry for entry in power.entries()), arb(0))
        if size < negligible:
            return total + arb_mat(n, n, [arb(0, (2 * size * total.trace()).abs_upper())] * (n * n))
        if not (size.rad() < 1 / 4 or size.rel_accuracy_bits() > 8):
            break  # Far from normal, each squaring loses more bits than any precision supplies.
        total, power = total + power * total * power.transpose(), power * power
    if n > _LARGEST_AUTOREGRESSION:
        raise TooWide
    return _by_autoregression(A, H)


def _by_autoregression(A: Any, H: Any) -> Any:
    """With a(z) = det(I - zA), (I - zA)⁻¹ H is a polynomial Σ V_i zⁱ over a(z).

    So Γ = Σ r_|i-j| V_i V_j', where r is the autocorrelation of 1 / a(z), from the Yule-Walker equations.
    """
    n, kind, a = A.nrows(), type(A), A.charpoly().coeffs()[::-1]
    equations = kind(n + 1, n + 1)
    for k, i in product(range(n + 1), repeat=2):
        equations[k, abs(k - i)] += a[i]
    r = equations.solve(kind(n + 1, 1, [1] + [0] * n)).entries()
    V = [H]
    for coefficient in a[1:n]:
        V.append(A * V[-1] + H * coefficient)
    mixed = [sum((V[j] * r[abs(i - j)] for j in range(1, n)), V[0] * r[i]) for i in range(n)]
    return side_by_side(*V) * side_by_side(*mixed).transpose()


def _exact_infinite_gramian(A: fmpq_mat, H: fmpq_mat, limit: int) -> fmpq_mat:
    if A.nrows() ** 3 * longest_entry(A) > 2 * limit:
        raise TooLong
    return _by_autoregression(A, H)


def _float_krylov(A: Batch, H: Batch, k: int) -> Batch:
    return np.concatenate(list(accumulate(range(k - 1), lambda X, _: A @ X, initial=H)), 2) if k else H[:, :, :0]


def _float_gramian(A: Batch, H: Batch, k: int) -> Batch:
    first = H @ transposed(H)
    total, power = (first if k else first * 0), A
    for bit in bin(k)[3:]:
        total, power = total + power @ total @ transposed(power), power @ power
        if bit == "1":
            total, power = first + A @ total @ transposed(A), A @ power
    return total  # type: ignore[no-any-return]


def _float_infinite_gramian(A: Batch, H: Batch) -> Batch:
    """By doubling, for each member until its power of A is negligible."""
    result, waiting = np.full(A.shape, np.nan), np.arange(len(A))
    total, power = H @ transposed(H), A
    for _ in range(_MOST_DOUBLINGS // 3):
        for _ in range(3):
            total, power = total + power @ total @ transposed(power), power @ power
        size = float_size(power)
        result[waiting[size <= 1e-8]] = total[size <= 1e-8]
        if not (going := size > 1e-8).any():
            break
        waiting, total, power = waiting[going], total[going], power[going]
    return result


KRYLOV = Operation("controllability_matrix", _krylov, _krylov, grows=True)
GRAMIAN = Operation("gramian", _finite_gramian, _finite_gramian, grows=True)
INFINITE_GRAMIAN = Operation("infinite_gramian", _ball_infinite_gramian, _exact_infinite_gramian, grows=True)


class _GramianBall(arb_mat):
    """A Gramian's entries say little about its inverse, so `inv`, and with it `sigma_min`, goes back to the pair."""

    inverse: Callable[[], arb_mat] | None = None

    def inv(self) -> arb_mat:
        return self.inverse() if self.inverse else super().inv()


class _ExactGramian(fmpq_mat):
    """Knows its rank, which elimination on entries this long would take minutes to find."""

    known_rank: int | None = None

    def rank(self) -> int:
        return super().rank() if self.known_rank is None else self.known_rank


class _LargeGramian(Matrix):
    __slots__ = ("_inverse", "_labels", "_rank")

    def __init__(self, op: Operation, A: Matrix, H: Matrix, *k: int) -> None:
        super().__init__(A.shape, op, A, H, *k)
        n, r = H.shape
        narrow = k and k[0] * r <= _WIDEST_FACTOR * n
        self._labels = [(i, j) for i in range(k[0]) for j in range(r)] if narrow else []
        self._inverse = Escalation(self._invert, n * max(n, len(self._labels)))
        self._rank: int | None = None

    def as_ball(self, value: fmpq_mat | arb_mat) -> arb_mat:  # type: ignore[override]
        ball = _GramianBall(value)
        ball.inverse = self._enclose_inverse
        return ball

    def compute_ball(self, bits: int, *operands: Any) -> arb_mat:
        if not self._labels:
            return self.as_ball(super().compute_ball(bits, *operands))
        rows = self._factor(bits) * 1  # Rounds off the guard bits.
        return self.as_ball(rows.transpose() * rows)

    def compute_exact(self, limit: int) -> fmpq_mat | None:
        if self._labels:
            C = controllability_matrix(*self.args).rational(limit)
            value = None if C is None else within(limit, C * C.transpose())
        else:
            value = super().compute_exact(limit)
        if value is None:
            return None
        exact = _ExactGramian(value)
        exact.known_rank = self._exact_rank()
        return exact

    def _factor(self, bits: int) -> arb_mat:
        return krylov_ball(self.args[0], self.args[1], self._labels, bits)

    def _exact_rank(self) -> int | None:
        A, H, *k = self.args
        if self._rank is None and A.rational() is not None and H.rational() is not None:
            self._rank = sum(map(len, krylov_pivots(A.exact(), H.exact())[: k[0] if k else None]))
        return self._rank

    def _enclose_inverse(self) -> arb_mat:
        n = self.shape[0]
        if 0 < len(self._labels) < n or self._exact_rank() not in (None, n):
            raise ZeroDivisionError
        return self._inverse.enclosure(ctx.prec)

    def _invert(self, bits: int) -> tuple[arb_mat, arb]:
        if self._labels:
            return inverse_gram(self._factor(bits).transpose())
        inverse = arb_mat(self.enclosure(bits)).inv()
        return inverse, frobenius(inverse - inverse.mid()) / frobenius(inverse.mid())


def _gramian(op: Operation, A: Matrix, H: Matrix, *k: int) -> Matrix:
    # More precision does not narrow a distance or a float's ball.
    if A.shape[0] <= _LARGEST_PLAIN or any(X.has_distance or (X.has_float and X.rational() is None) for X in (A, H)):
        return Matrix(A.shape, op, A, H, *k)
    return _LargeGramian(op, A, H, *k)


def _has_horizon(A: Any, H: Any, k: Any) -> Any:
    return is_pair(A, H) & (k >= 0)


@accepts_system("AB")
def controllability_matrix(A: Any, H: Any, k: int | None = None) -> Matrix:
    """[H, A H, ..., A^(k-1) H]. The horizon k defaults to the number of states."""
    return _controllability_matrix(A, H, matrix(A).shape[0] if k is None else k)


@quantity(
    "MMZ",
    "C_{{{2}}}({0}, {1})",
    name=KRYLOV.name,
    domain=_has_horizon,
    gives=lambda A, H, k: (A.rows, k * H.columns),
    on_floats=_float_krylov,
)
def _controllability_matrix(A: Any, H: Any, k: int) -> Matrix:
    A, H = pair(A, H)
    (n, r), k = H.shape, _horizon(k)
    if n * r * k > MOST_ENTRIES:
        raise InputError(f"a {n}x{r * k} controllability matrix is beyond the limit of {MOST_ENTRIES:,} entries")
    return Matrix((n, r * k), KRYLOV, A, H, k)


@accepts_system("AB", only_discrete=True)
def gramian(A: Any, H: Any, k: float) -> Matrix:
    """The sum of A^i H H' A'^i over 0 <= i < k. For a stable A, k may be `math.inf`."""
    return infinite_gramian(A, H) if isinstance(k, float) and k == math.inf else _gramian_at(A, H, k)


@quantity(
    "MMZ", r"\Gamma_{{{2}}}({0}, {1})", name=GRAMIAN.name, domain=_has_horizon, gives=shape_of, on_floats=_float_gramian
)
def _gramian_at(A: Any, H: Any, k: Any) -> Matrix:
    return _gramian(GRAMIAN, *pair(A, H), _horizon(k))


@quantity("M", r"\Gamma_\infty({0}, {1})", text='gramian({0}, {1}, float("inf"))', gives=shape_of,
          domain=lambda A, H: is_pair(A, H) & (spectral_radius(A) < 1), on_floats=_float_infinite_gramian)  # fmt: skip
def infinite_gramian(A: Any, H: Any) -> Matrix:
    A, H = pair(A, H)
    require(spectral_radius(A) < 1, "the infinite Gramian needs a stable A, with spectral radius below 1")
    return _gramian(INFINITE_GRAMIAN, A, H)


def _horizon(k: Any) -> int:
    if (horizon := integer_or_none(k)) is None or horizon < 0:
        raise InputError(f"the horizon k must be an integer of at least 0, not {k!r}")
    return horizon
