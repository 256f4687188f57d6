"""Functions of a matrix. Each takes anything that `matrix` takes."""

from typing import Any

import numpy as np

from lticheck.errors import InputError
from lticheck.exact import matrix_operations as ops
from lticheck.exact import spectral_values as spectra
from lticheck.exact.comparison import Comparison, Outcome
from lticheck.exact.matrix import Matrix, matrix
from lticheck.exact.node import Operation, TooWide
from lticheck.exact.real import Real, real
from lticheck.exact.trace import is_numerical, note_decision
from lticheck.quantities import batches
from lticheck.quantities.complex import Complex, embedded, through_embedding
from lticheck.quantities.matrices import ZEROS, zeros
from lticheck.quantities.matrices import matrix as any_matrix
from lticheck.quantities.operators import is_square, shape_of
from lticheck.quantities.records import counted, quantity, record
from lticheck.terms.tree import ATOM

__all__ = [
    "det",
    "eig_max",
    "eig_min",
    "inv",
    "pinv",
    "psd_leq",
    "rank",
    "sigma_min",
    "spectral_radius",
    "trace",
]

_RANK = Operation("rank")
_OPERAND = 8
"""In print, the operand of a power or of det is bracketed unless it is a name."""


@quantity("M", r"\det {0}", domain=is_square, binding=(7, _OPERAND), on_floats=np.linalg.det)
def det(X: Any) -> Real:
    if isinstance(X := any_matrix(X), Complex):
        return X.determinant()
    return Real(ops.DETERMINANT, matrix(X).require_square("det"))


@quantity("M", "{{{0}}}^{{-1}}", domain=lambda X: is_square(X) & (det(X) != 0), gives=shape_of, binding=(7, _OPERAND),
          on_floats=batches.inverse)  # fmt: skip
def inv(X: Any) -> Matrix:
    if isinstance(X := any_matrix(X), Complex):
        return through_embedding(inv, X)
    X = matrix(X).require_square("inv")
    return Matrix(X.shape, ops.INVERSE, X)


@quantity("M", r"{{{0}}}^\dagger", gives=lambda X: X.shape[::-1], binding=(7, _OPERAND),
          on_floats=batches.where_finite(np.linalg.pinv))  # fmt: skip
def pinv(X: Any) -> Matrix:
    """The Moore-Penrose pseudo-inverse, with the exact rank."""
    X = matrix(X)
    return Matrix(X.shape[::-1], ops.PSEUDO_INVERSE, X)


@quantity(
    "M",
    r"\operatorname{{tr}}({0})",
    domain=is_square,
    on_floats=lambda X: np.einsum("bii->b", X),
)
def trace(X: Any) -> Real:
    if isinstance(X := any_matrix(X), Complex):
        return Complex(trace(X.real), trace(X.imag))
    return Real(ops.TRACE, matrix(X).require_square("trace"))


@quantity("M", r"\operatorname{{rank}}({0})", gives="integer")
def rank(X: Any) -> int:
    X = unscaled(matrix(X))
    full = X.rational() is None and sigma_min(X).refined(0.5) > 0
    return counted(_RANK, min(X.shape) if full else int(X.exact().rank()), X)


def unscaled(X: Matrix) -> Matrix:
    """X without its irrational non-zero factors, which change no rank."""
    while X.op is ops.SCALE and X.rational() is None and (nonzero := X.args[1] != 0).outcome() is Outcome.TRUE:
        note_decision(nonzero, True, "count")
        X = X.args[0]
    return X


@quantity("M", r"\left\|{0}\right\|", on_floats=batches.norm)
def norm(X: Any) -> Real:
    """The spectral norm."""
    return norm(embedded(X.real, X.imag)) if isinstance(X, Complex) else spectra.SingularValue.largest(matrix(X))


@quantity("M", r"\sigma_{{\min}}({0})", on_floats=batches.sigma_min)
def sigma_min(X: Any) -> Real:
    """The least of the min(rows, columns) singular values."""
    if isinstance(X := any_matrix(X), Complex):
        return sigma_min(embedded(X.real, X.imag))
    return spectra.SingularValue(spectra.SIGMA_MIN, _not_empty(matrix(X), "sigma_min"))


@quantity("M", r"\varrho({0})", domain=is_square, on_floats=batches.spectral_radius)
def spectral_radius(X: Any) -> Real:
    if isinstance(X := any_matrix(X), Complex):
        return spectral_radius(embedded(X.real, X.imag))
    X = _not_empty(matrix(X).require_square("spectral_radius"), "spectral_radius")
    return spectra.SpectralRadius(spectra.SPECTRAL_RADIUS, X)


@quantity("M", r"\lambda_{{\min}}({0})", domain=is_square, on_floats=lambda X: batches.symmetric_eigenvalues(X)[:, 0])
def eig_min(X: Any) -> Real:
    """The least eigenvalue of a symmetric or Hermitian matrix."""
    if isinstance(X := any_matrix(X), Complex):
        return eig_min(embedded(X.real, X.imag))
    return spectra.LeastEigenvalue(spectra.EIG_MIN, _symmetric(matrix(X), "eig_min"))


@quantity("M", r"\lambda_{{\max}}({0})", domain=is_square)
def eig_max(X: Any) -> Real:
    """The largest eigenvalue of a symmetric or Hermitian matrix."""
    if isinstance(X := any_matrix(X), Complex):
        return -eig_min(-X)
    return -spectra.LeastEigenvalue(spectra.EIG_MIN, _symmetric(-matrix(X), "eig_max"))


@quantity(
    "M",
    r"{0} \preceq {1}",
    name="psd_leq",
    gives="formula",
    binding=(3, 4, 4),
    definition=lambda X, Y: 0 <= eig_min(Y - X),
)
def _below(X: Any, Y: Any) -> Comparison:
    difference = matrix(Y) if getattr(X, "op", None) is ZEROS and X.shape == matrix(Y).shape else matrix(Y) - X
    return real(0) <= spectra.LeastEigenvalue(spectra.EIG_MIN, _symmetric(difference, "psd_leq"))


def psd_leq(X: Any, Y: Any) -> Comparison:
    """Whether Y - X is positive semidefinite. Either side may be 0."""
    if isinstance(X, Complex) or isinstance(Y, Complex):
        return 0 <= eig_min(Y - X)
    if isinstance(Y, int) and Y == 0:
        return psd_leq(0, -any_matrix(X))
    return _below(zeros(*any_matrix(Y).shape) if isinstance(X, int) and X == 0 else any_matrix(X), Y)


def _not_empty(X: Matrix, purpose: str) -> Matrix:
    if 0 in X.shape:
        raise InputError(f"{purpose} is not defined for an empty ({X.size_text}) matrix")
    return X


def _symmetric(X: Matrix, purpose: str) -> Matrix:
    """The symmetric part of X, which is X unless the asymmetry is rounding, or too small for an enclosure to show."""
    _not_empty(X.require_square(purpose), purpose)
    if X._exact is not None and X._exact == X._exact.transpose():
        return X
    if not is_numerical() and (X._exact is not None or _visibly_asymmetric(X)):
        raise InputError(f"{purpose} needs a symmetric matrix; if you mean its symmetric part, write (X + X.T) / 2")
    return Matrix(X.shape, ops.SYMMETRIC_PART, X)


def _visibly_asymmetric(X: Matrix) -> bool:
    try:
        ball = X.ball()
    except TooWide:
        return False
    return not ball.overlaps(ball.transpose())


record("symmetric_part", "{0}", lambda X: Matrix(X.shape, ops.SYMMETRIC_PART, X), text="{0}", binding=(ATOM, ATOM),
       gives=shape_of, on_floats=lambda X: (X + X.swapaxes(1, 2)) / 2)  # fmt: skip
