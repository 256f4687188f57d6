"""The exponential, the square root, the logarithm of the determinant and the Kronecker product."""

import math
from contextlib import suppress
from typing import Any

from flint import arb, arb_mat, ctx, fmpq_mat

from lticheck.control.approximation import rational_guess, size
from lticheck.control.exponential import float_exponential
from lticheck.control.square_root import ball_root
from lticheck.errors import InputError
from lticheck.exact import float_spectra
from lticheck.exact.comparison import Outcome
from lticheck.exact.float_balls import in_floats
from lticheck.exact.matrix import MOST_ENTRIES, Matrix, from_exact
from lticheck.exact.matrix_operations import DETERMINANT, identity, spend_on_exact, within
from lticheck.exact.node import Operation, TooWide
from lticheck.exact.polynomials import characteristic
from lticheck.exact.precision import REFINED, working_precision
from lticheck.exact.rationals import longest_entry
from lticheck.exact.real import Real
from lticheck.exact.work import multiplications, spend, spend_on_products
from lticheck.quantities import estimates
from lticheck.quantities.complex import Complex, through_embedding
from lticheck.quantities.conditions import require, square, steering, symmetric
from lticheck.quantities.elementary import log
from lticheck.quantities.linalg import eig_min, psd_leq
from lticheck.quantities.matrices import matrix
from lticheck.quantities.operators import is_square, shape_of
from lticheck.quantities.records import quantity

__all__ = ["expm", "kron", "logdet", "sqrtm"]

_LARGEST_IN_BALLS = 4
_WORK_FOR_AN_ENTRY = 1e-6


def _ball_exponential(X: arb_mat) -> arb_mat:
    if ctx.prec <= REFINED and X.nrows() > _LARGEST_IN_BALLS:
        with suppress(TooWide):
            return float_exponential(in_floats(X)).narrow().ball()
    if not (reach := size(X)) < arb(2) ** 1000:
        raise TooWide
    spend_on_products(X.nrows(), 2 * math.sqrt(ctx.prec) + math.log2(1 + float(reach)))
    if not size(result := X.exp()).is_finite():
        raise TooWide
    return result


def _exact_exponential(X: fmpq_mat, limit: int) -> fmpq_mat | None:
    """Only a nilpotent matrix has a rational one."""
    if sum(X[i, i] for i in range(X.nrows())) or any(characteristic(X).coeffs()[:-1]):
        return None
    spend_on_exact(multiplications(X.nrows() ** 4, X.nrows() * longest_entry(X) / 2))
    total = term = identity(fmpq_mat, X.nrows())
    for k in range(1, X.nrows()):
        total = total + (term := within(limit, term * X / k))
    return total


_EXPONENTIAL = Operation("expm", _ball_exponential, _exact_exponential, grows=True)


@quantity("M", r"\exp\left({0}\right)", domain=is_square, gives=shape_of,
          on_floats=steering(estimates.expm))  # fmt: skip
def expm(X: Any) -> Matrix:
    if isinstance(X := matrix(X), Complex):
        return through_embedding(expm, X)
    return Matrix(X.shape, _EXPONENTIAL, square(X, "expm"))


class SquareRoot(Matrix):
    __slots__ = ()

    def compute_ball(self, bits: int, *operands: Any) -> arb_mat:
        root = ball_root(operands[0])
        if bits <= REFINED or root[0, 0].rad() < size(root) * arb(2) ** (-bits * 3 // 4) or self.args[0].has_distance:
            return root
        with working_precision(2 * bits):  # The root of a singular matrix has half its operand's digits.
            return ball_root(self.args[0].ball(2 * bits))

    def compute_exact(self, limit: int) -> fmpq_mat | None:
        if (X := self.args[0].rational(limit)) is None or (S := rational_guess(self, limit)) is None:
            return None
        is_root = S == S.transpose() and S * S == X and psd_leq(0, from_exact(S)).outcome() is Outcome.TRUE
        return S if is_root else None


_ROOT = Operation("sqrtm")


@quantity("M", r"{{{0}}}^{{1/2}}", binding=(7, 8), gives=shape_of, on_floats=steering(estimates.sqrtm),
          domain=lambda X: is_square(X) & (X == X.T) & psd_leq(0, X))  # fmt: skip
def sqrtm(X: Any) -> Matrix:
    """The semidefinite root of a semidefinite matrix."""
    if isinstance(X := matrix(X), Complex):
        return through_embedding(sqrtm, X)
    require(psd_leq(0, X := symmetric(X, None, "sqrtm")), "sqrtm needs a positive semidefinite matrix")
    return SquareRoot(X.shape, _ROOT, X)


class _SymmetricDeterminant(Real):
    __slots__ = ()

    def compute_ball(self, bits: int, *operands: Any) -> arb:
        if bits <= REFINED and operands[0].nrows() > 3 * _LARGEST_IN_BALLS:  # The test of definiteness found these.
            product = math.prod(float_spectra.spectrum(operands[0], symmetric=True), start=arb(1))
            if product.rel_accuracy_bits() >= 32:
                return product
        return super().compute_ball(bits, *operands)


@quantity("M", r"\log\det {0}", binding=(6, 8),
          domain=lambda X: is_square(X) & (X == X.T) & (eig_min(X) > 0),
          on_floats=steering(estimates.logdet))  # fmt: skip
def logdet(X: Any) -> Real:
    """Of a positive definite matrix."""
    if isinstance(X := matrix(X), Complex):
        return logdet(X.embedded) / 2
    require(eig_min(X := symmetric(X, None, "logdet")) > 0, "logdet needs a positive definite matrix")
    return log(_SymmetricDeterminant(DETERMINANT, X))


def _kronecker(X: Any, Y: Any) -> Any:
    spend(X.nrows() * X.ncols() * Y.nrows() * Y.ncols() * _WORK_FOR_AN_ENTRY)
    entries = [x * y for upper in X.tolist() for lower in Y.tolist() for x in upper for y in lower]
    return type(X)(X.nrows() * Y.nrows(), X.ncols() * Y.ncols(), entries)


_KRONECKER = Operation("kron", _kronecker, _kronecker)


@quantity("M", r"{0} \otimes {1}", name="kron", binding=(4, 6, 6), on_floats=steering(estimates.kron),
          gives=lambda X, Y: (X.shape[0] * Y.shape[0], X.shape[1] * Y.shape[1]))  # fmt: skip
def _kron(X: Matrix, Y: Matrix) -> Matrix:
    rows, columns = X.shape[0] * Y.shape[0], X.shape[1] * Y.shape[1]
    if rows * columns > MOST_ENTRIES:
        raise InputError(f"a {rows}x{columns} Kronecker product is beyond the limit of {MOST_ENTRIES:,} entries")
    return Matrix((rows, columns), _KRONECKER, X, Y)


def kron(X: Any, Y: Any) -> Matrix:
    X, Y = matrix(X), matrix(Y)
    if not isinstance(X, Complex) and not isinstance(Y, Complex):
        return _kron(X, Y)
    X, Y = Complex.of(X), Complex.of(Y)
    return _kron(X.real, Y.real) - _kron(X.imag, Y.imag) + 1j * (_kron(X.real, Y.imag) + _kron(X.imag, Y.real))
