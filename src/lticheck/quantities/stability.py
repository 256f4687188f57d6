"""Stability in continuous time, and of the modes that inputs cannot reach or outputs cannot see."""

from collections.abc import Callable
from itertools import product
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat, fmpq_poly

from lticheck.control.krylov import is_controllable, krylov_pivots, krylov_rows
from lticheck.exact.comparison import Comparison
from lticheck.exact.matrix import Matrix
from lticheck.exact.matrix_operations import PSEUDO_INVERSE, identity, small_gram
from lticheck.exact.node import Operation
from lticheck.exact.outer_eigenvalue import real_part
from lticheck.exact.polynomials import characteristic_if_worthwhile, sign_of_radius_against
from lticheck.exact.precision import LAST, SECOND, working_precision
from lticheck.exact.real import Real
from lticheck.exact.spectral_values import outermost, sign_in_floats
from lticheck.quantities import estimates
from lticheck.quantities.complex import Complex, embedded
from lticheck.quantities.conditions import require, shaped, square, steering, timed
from lticheck.quantities.gramians import KRYLOV, controllability_matrix
from lticheck.quantities.linalg import spectral_radius
from lticheck.quantities.matrices import eye, matrix
from lticheck.quantities.operators import is_square, shape_of
from lticheck.quantities.records import quantity
from lticheck.quantities.state_space import accepts_system
from lticheck.quantities.system import is_pair, outputs

__all__ = ["detectable", "observability_matrix", "spectral_abscissa", "stabilizable", "unreachable"]


class _Abscissa(Real):
    __slots__ = ()

    def compute_ball(self, bits: int, *operands: Any) -> arb:
        return outermost(self.args[0], operands[0], bits, real_part)

    def compute_exact(self, limit: int) -> fmpq | None:
        """Twice the real part of an integer matrix's eigenvalue is an integer if it is rational at all."""
        if (exact := self.args[0].rational(limit)) is None:
            return None
        scale = 2 * exact.numer_denom()[1]
        with working_precision(bits := min(SECOND + 2 * scale.bit_length(), LAST)):
            whole = 0 if self.ball().contains(0) and self.sign_against(fmpq(0)) == 0 else None
            whole = (self.ball(bits) * scale).unique_fmpz() if whole is None else whole
        return fmpq(whole, scale) if whole is not None and self.sign_against(fmpq(whole, scale)) == 0 else None

    def sign_against(self, value: fmpq) -> int | None:
        if (exact := self.args[0].rational()) is None:
            return None
        if (sign := sign_in_floats(self.args[0], value, real_part)) is not None:
            return sign
        if (polynomial := characteristic_if_worthwhile(exact)) is None:
            return None
        # s = value + 1 - 2 / (z + 1) takes the unit disc to the half-plane left of the value.
        shifted = polynomial(fmpq_poly([value + 1, -2])).coeffs()
        return sign_of_radius_against(fmpq_poly(shifted[::-1])(fmpq_poly([1, 1])), fmpq(1)) if shifted[0] else 1


_ABSCISSA = Operation("spectral_abscissa")


@quantity("M", r"\alpha({0})", domain=is_square, on_floats=steering(estimates.abscissa))
def spectral_abscissa(A: Any) -> Real:
    """The largest real part of an eigenvalue."""
    if isinstance(A := matrix(A), Complex):
        return spectral_abscissa(embedded(A.real, A.imag))
    return _Abscissa(_ABSCISSA, square(A, "spectral_abscissa"))


def is_stable(A: Any, discrete: bool) -> Comparison:
    return spectral_radius(A) < 1 if discrete else spectral_abscissa(A) < 0


def require_stable(A: Matrix, discrete: bool, purpose: str) -> None:
    where = "inside the unit circle (in continuous time, pass discrete=False)" if discrete else "left of the axis"
    require(is_stable(A, discrete), f"{purpose} needs a stable A, with every eigenvalue strictly {where}")


def _ball_unreachable(A: arb_mat, B: arb_mat) -> arb_mat:
    small_gram(KRYLOV.on_balls(A, B, A.nrows())).inv()  # type: ignore[misc]  # Raises unless the rank is full.
    return A * 0


def _exact_unreachable(A: fmpq_mat, B: fmpq_mat) -> fmpq_mat:
    if is_controllable(A, B):
        return A * 0
    labels = [(k, j) for k, columns in enumerate(krylov_pivots(A, B)) for j in columns]
    if not labels:
        return identity(fmpq_mat, A.nrows())
    reached = fmpq_mat(krylov_rows(A.transpose(), B.transpose(), labels))
    echelon = reached.rref()[0].transpose()  # The same range, in far shorter numbers.
    return identity(fmpq_mat, A.nrows()) - echelon * PSEUDO_INVERSE.on_rationals(echelon)  # type: ignore[misc]


_UNREACHABLE = Operation("unreachable", _ball_unreachable, _exact_unreachable)


@accepts_system("AB")
@quantity("M", r"\Pi_\perp({0}, {1})", domain=is_pair, gives=shape_of,
          on_floats=steering(estimates.unreachable))  # fmt: skip
def unreachable(A: Any, B: Any) -> Matrix:
    """The orthogonal projector on the complement of what B reaches."""
    A = square(A, "A")
    (made := Matrix(A.shape, _UNREACHABLE, A, shaped(B, (len(A), None), "B"))).rational()
    return made


def _predicate(name: str, discrete: bool) -> Callable[[Any, Any], Comparison]:
    def holds(A: Any, X: Any) -> Comparison:
        A, X = (matrix(A), X) if name == "stabilizable" else (matrix(A).T, matrix(X).T)
        P = unreachable(A, X)
        return is_stable(P @ A if discrete else P @ A + P - eye(A.shape[0]), discrete)

    words = name if discrete else f"{name} in continuous time"
    declare = quantity("M", rf"({{0}}, {{1}}) \text{{{{ {words}}}}}", gives="formula", binding=(3,), definition=holds,
                       domain=lambda A, X: is_pair(A, X if name == "stabilizable" else X.T),
                       **timed(name, 2, discrete))  # fmt: skip
    return declare(holds)


_PREDICATES = {key: _predicate(*key) for key in product(("stabilizable", "detectable"), (True, False))}


@accepts_system("AB")
def stabilizable(A: Any, B: Any, *, discrete: bool = True) -> Comparison:
    """Whether some A - B K is stable."""
    return _PREDICATES["stabilizable", bool(discrete)](A, B)


@accepts_system("AC")
def detectable(A: Any, C: Any, *, discrete: bool = True) -> Comparison:
    """Whether some A - L C is stable."""
    return _PREDICATES["detectable", bool(discrete)](A, outputs(A, C))


@accepts_system("AC")
def observability_matrix(A: Any, C: Any, k: int | None = None) -> Matrix:
    """C, C A, ..., C A^(k-1), one above the other. The horizon k defaults to the number of states."""
    return controllability_matrix(matrix(A).T, outputs(A, C).T, k).T
