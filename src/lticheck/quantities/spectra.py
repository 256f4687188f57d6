"""All singular values or eigenvalues of a matrix, in NumPy's order, and the norms other than the spectral one."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import add
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat, fmpq_poly

from lticheck.errors import InputError
from lticheck.exact import float_spectra, precise_spectra
from lticheck.exact.matrix import Matrix
from lticheck.exact.matrix_operations import small_gram
from lticheck.exact.node import Operation, TooWide
from lticheck.exact.outer_eigenvalue import floats_suffice
from lticheck.exact.polynomials import characteristic_if_worthwhile, roots_above
from lticheck.exact.precision import LARGEST_PRECISE, LAST, REFINED, SECOND
from lticheck.exact.rationals import longest_entry
from lticheck.exact.real import Real, integer_or_none
from lticheck.exact.spectral_values import SQUARE, Root
from lticheck.quantities import batches, estimates, linalg
from lticheck.quantities.complex import Complex
from lticheck.quantities.conditions import require, shaped, steering, symmetric
from lticheck.quantities.elementary import maximum, minimum, real, sqrt
from lticheck.quantities.matrices import matrix
from lticheck.quantities.operators import is_square
from lticheck.quantities.records import quantity
from lticheck.terms.language import tabulated
from lticheck.terms.sequences import Sequence
from lticheck.terms.syntax import is_symbolic, simplified

__all__ = ["eigvalsh", "norm", "singular_values"]

_LARGEST_ALGEBRAIC = 16


class OrderedRoot(Root):
    """The operands are matrices and then an index. Singular values descend, and eigenvalues ascend."""

    __slots__ = ("shared",)

    def __init__(self, op: Operation, *args: Any) -> None:
        super().__init__(op, *args)
        self.shared: dict[int, list[arb]] = {}
        """The whole spectrum at each precision, which the members of one list compute once."""

    def spectrum(self, bits: int, *balls: arb_mat) -> list[arb]:
        if not self.op.nonnegative:
            return ball_eigenvalues(balls[0], bits)
        if bits <= REFINED:
            return float_spectra.spectrum(balls[0], symmetric=False)
        return [x.nonnegative_part().sqrt() for x in ball_eigenvalues(small_gram(balls[0]), bits)[::-1]]

    def exact_matrix(self, limit: int) -> fmpq_mat | None:
        """Its eigenvalues are these values, or for singular values their squares."""
        exact = self.args[0].rational(limit)
        return small_gram(exact) if exact is not None and self.op.nonnegative else exact

    def compute_ball(self, bits: int, *operands: Any) -> arb:
        if REFINED < bits <= SECOND and floats_suffice(first := self._first_if_large(), len(self.args[0]), bits):
            return first
        if bits not in self.shared:
            self.shared[bits] = self.spectrum(bits, *operands[:-1])
        if not (value := self.shared[bits][operands[-1]]).is_finite():
            raise TooWide
        return value

    def _first_if_large(self) -> arb:
        with suppress(TooWide):
            if min(self.args[0].shape) > LARGEST_PRECISE:
                return self.ball()
        return arb("nan")

    def polynomial(self) -> fmpq_poly | None:
        exact = self.exact_matrix(LAST) if min(self.args[0].shape) <= _LARGEST_ALGEBRAIC else None
        if exact is None or longest_entry(exact) * exact.nrows() > LAST:
            return None
        return exact.charpoly()(SQUARE) if self.op.nonnegative else exact.charpoly()

    def compute_exact(self, limit: int) -> fmpq | None:
        if self.ball().contains(0) and self._against(fmpq(0), limit) == 0:
            return fmpq(0)
        return super().compute_exact(limit) if limit >= LAST else None

    def sign_against(self, value: fmpq) -> int | None:
        return self._against(value, 16 * LAST)

    def _against(self, value: fmpq, limit: int) -> int | None:
        if (exact := self.exact_matrix(limit)) is None or (p := characteristic_if_worthwhile(exact)) is None:
            return None
        index = self.args[-1]
        x, larger = (value * abs(value), index) if self.op.nonnegative else (value, p.degree() - 1 - index)
        return 1 if roots_above(p, x) > larger else -int(roots_above(p(fmpq_poly([0, -1])), -x) >= p.degree() - larger)


def ball_eigenvalues(X: arb_mat, bits: int) -> list[arb]:
    return (
        float_spectra.spectrum(X, symmetric=True) if bits <= REFINED else precise_spectra.symmetric_eigenvalues(X, bits)
    )


@dataclass(frozen=True, eq=False)
class _Spectrum(Sequence):
    """A list of symbolic length that can be indexed."""

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return super().__getitem__(key)
        return self(simplified(self.last + 1 + key if isinstance(key, int) and key < 0 else key))


def listed(member: Callable[[Any], Any], count: Any) -> list[Real]:
    """member(0), ..., member(count - 1), of values or of symbols."""
    if is_symbolic(count):
        indices = Sequence.between(0, count)
        return _Spectrum(indices.index, member(indices.index), indices.first, indices.last)  # type: ignore[return-value]
    members = list(map(member, range(count)))
    for value in () if is_symbolic(members) else members:
        value.shared = members[0].shared
    return members


def position(i: Any, count: int) -> int:
    if (index := integer_or_none(i)) is None:
        raise InputError(f"an index is an integer, not {i!r}")
    if not 0 <= index < count:
        require((real(index) >= 0) & (real(index) < count), f"there is no value at index {index} among {count}")
    return index


def column_of(estimate: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """The `on_floats` of one member of a list."""

    def member(*operands: Any) -> Any:
        values, i = estimate(*operands[:-1], **options), operands[-1]
        return values[:, i] if 0 <= i < values.shape[1] else np.full(len(values), np.nan)

    return steering(member)


def _shorter_side(X: Any) -> Any:
    rows, columns = X.shape
    return rows if rows is columns else minimum(rows, columns) if is_symbolic([rows, columns]) else min(rows, columns)


_SINGULAR_VALUE, _EIGENVALUE = Operation("singular_value", nonnegative=True), Operation("eigenvalue")


@quantity("MZ", r"\sigma_{{{1} + 1}}({0})", text="singular_values({0})[{1}]",
          domain=lambda X, i: (i >= 0) & (i < X.rows) & (i < X.columns),
          on_floats=column_of(estimates.singular_values))  # fmt: skip
def singular_value(X: Any, i: Any) -> Real:
    return OrderedRoot(_SINGULAR_VALUE, X, position(i, min(X.shape)))


@quantity("MZ", r"\lambda^\uparrow_{{{1} + 1}}({0})", text="eigvalsh({0})[{1}]",
          domain=lambda X, i: is_square(X) & (X == X.T) & (i >= 0) & (i < X.rows),
          on_floats=column_of(estimates.eigenvalues))  # fmt: skip
def eigenvalue(X: Any, i: Any) -> Real:
    return OrderedRoot(_EIGENVALUE, symmetric(X, None, "eigvalsh"), position(i, len(X)))


def _as_real(X: Any) -> tuple[Any, int]:
    """A real matrix with X's spectrum, and how often it has each value."""
    return (X.embedded, 2) if isinstance(X, Complex) else (X, 1)


def singular_values(X: Any) -> list[Real]:
    """From the largest to the least."""
    Y, step = _as_real(X := matrix(X))
    member = singular_value if is_symbolic(Y) else partial(OrderedRoot, _SINGULAR_VALUE)
    return listed(lambda i: member(Y, i if step == 1 else 2 * i), _shorter_side(X))


def eigvalsh(X: Any) -> list[Real]:
    """The eigenvalues of a symmetric or Hermitian matrix, from the least to the largest."""
    Y, step = _as_real(X := matrix(X))
    if is_symbolic(Y):
        return listed(lambda i: eigenvalue(Y, i if step == 1 else 2 * i), X.shape[0])
    Y = symmetric(Y, None, "eigvalsh")
    return listed(lambda i: OrderedRoot(_EIGENVALUE, Y, step * i), X.shape[0])


@quantity("M", r"\left\|{0}\right\|_F", text='norm({0}, "fro")', on_floats=steering(batches.frobenius))
def frobenius_norm(X: Matrix) -> Real:
    return sqrt(abs(linalg.trace(X.T @ X)))


@quantity("M", r"\left\|{0}\right\|_*", text='norm({0}, "nuc")',
          on_floats=steering(lambda X: estimates.singular_values(X).sum(axis=1)))  # fmt: skip
def nuclear_norm(X: Matrix) -> Real:
    first, *rest = singular_values(X)
    return sum(rest, first)


@quantity("M", r"\left\|{0}\right\|_1", text="norm({0}, 1)",
          on_floats=steering(lambda X: abs(X).sum(1).max(1)))  # fmt: skip
def column_norm(X: Matrix) -> Real:
    rows, columns = shaped(X, (None, None), "norm").shape
    return _by_halves(maximum, [_by_halves(add, [abs(X[i, j]) for i in range(rows)]) for j in range(columns)])


def _by_halves(combine: Callable[[Real, Real], Real], values: list[Real]) -> Real:
    """A shallow expression is evaluated by plain recursion, which is much the quicker."""
    if (half := (len(values) + 1) // 2) == len(values):
        return values[0]
    return combine(_by_halves(combine, values[:half]), _by_halves(combine, values[half:]))


def _moduli(X: Complex) -> Any:
    def modulus(i: Any, j: Any) -> Any:
        return abs(Complex(X.real.entry(i, j), X.imag.entry(i, j)))

    rows, columns = X.shape
    if is_symbolic([X.real, X.imag]):
        return tabulated(rows, columns, modulus)
    return matrix([[modulus(i + 1, j + 1) for j in range(columns)] for i in range(rows)])


def norm(X: Any, ord: Any = 2) -> Real:
    """The spectral norm, or with "fro", "nuc", 1 or `math.inf` the norm that NumPy means by that."""
    X, kind = matrix(X), ord if isinstance(ord, str) or ord is None else integer_or_none(ord)
    if ord is None or kind == 2:
        return linalg.norm(X)
    Y, repeats = _as_real(X)
    if kind == "fro":
        return frobenius_norm(Y) if repeats == 1 else sqrt(frobenius_norm(X.real) ** 2 + frobenius_norm(X.imag) ** 2)
    if kind == "nuc":
        return nuclear_norm(Y) if repeats == 1 else nuclear_norm(Y) / 2
    if kind != 1 and not (isinstance(ord, float) and ord == math.inf):
        raise InputError(f'a norm is 2, "fro", "nuc", 1 or math.inf, not {ord!r}')
    X = _moduli(X) if isinstance(X, Complex) else X
    return column_norm(X if kind == 1 else X.T)
