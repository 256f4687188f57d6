"""Singular values and eigenvalues as lazy reals."""

from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat, fmpq_poly, fmpz_poly

from lticheck.exact import float_spectra, outer_eigenvalue, precise_spectra
from lticheck.exact.matrix_operations import small_gram
from lticheck.exact.node import LazyValue, Operation, TooWide
from lticheck.exact.polynomials import (
    characteristic_if_worthwhile,
    mahler_bits,
    minimal_polynomial,
    sign_in_balls,
    sign_of_radius_against,
)
from lticheck.exact.precision import (
    CHEAP_BITS,
    FIRST,
    FOURTH,
    LARGEST_PRECISE,
    LAST,
    REFINED,
    SECOND,
    THIRD,
    working_precision,
)
from lticheck.exact.rationals import longest_entry
from lticheck.exact.real import Real
from lticheck.exact.roots import Measure
from lticheck.exact.work import spend_on_products

NORM, SIGMA_MIN, SPECTRAL_RADIUS = (Operation(x, nonnegative=True) for x in ("norm", "sigma_min", "spectral_radius"))
EIG_MIN = Operation("eig_min")
_LARGEST_ALGEBRAIC = 16
_FLOAT_ACCURACY = 40
_LARGEST_WITH_CHEAP_SIGN = 7
SQUARE = fmpq_poly([0, 0, 1])


class Root(Real):
    """A lazy real that is a root of a polynomial with rational coefficients, when its operands are rational."""

    __slots__ = ()

    def polynomial(self) -> fmpq_poly | None:
        """None where the operands are not rational, or too large to be cheap."""
        raise NotImplementedError

    def _minimal(self) -> fmpz_poly | None:
        polynomial = self.polynomial()
        if polynomial is not None:
            for bits in (SECOND, THIRD):
                with working_precision(bits):
                    if (minimal := minimal_polynomial(polynomial, self.ball(bits))) is not None:
                        return minimal
        return None

    def compute_exact(self, limit: int) -> fmpq | None:
        minimal = self._minimal()
        return fmpq(-minimal[0], minimal[1]) if minimal is not None and minimal.degree() == 1 else None

    def algebraic_size(self) -> tuple[int, float] | None:
        minimal = self._minimal()
        return None if minimal is None else (minimal.degree(), mahler_bits(minimal) / minimal.degree())


class MatrixRoot(Root):
    """An eigenvalue or a singular value. Of an integer matrix, it is an integer if it is rational at all."""

    __slots__ = ()

    def compute_exact(self, limit: int) -> fmpq | None:
        if self.args[0].rational(min(limit, LAST)) is None or (exact := cheap_exact(self.args[0])) is None:
            return None
        with working_precision(SECOND):
            scaled = self.ball(SECOND) * exact.numer_denom()[1]
        return super().compute_exact(limit) if scaled.rad() < 1 and scaled.contains_integer() else None


def cheap_exact(matrix: LazyValue) -> fmpq_mat | None:
    if min(matrix.shape) > _LARGEST_ALGEBRAIC:
        return None
    exact = matrix.rational(LAST)
    return exact if exact is not None and longest_entry(exact) * min(matrix.shape) <= LAST else None


def _floats_suffice(ball: arb_mat, bits: int) -> bool:
    return bits <= (THIRD if min(ball.nrows(), ball.ncols()) > LARGEST_PRECISE else REFINED)


def _root(square: arb) -> arb:
    return square.nonnegative_part().sqrt()


def ball_norm(ball: arb_mat, bits: int) -> arb:
    if min(ball.nrows(), ball.ncols()) <= 1:
        return _root(sum((entry * entry for entry in ball.entries()), arb(0)))
    if _floats_suffice(ball, bits):
        return float_spectra.singular_value(ball, 0)
    return _root(precise_spectra.largest_symmetric_eigenvalue(small_gram(ball), bits))


def ball_sigma_min(ball: arb_mat, bits: int) -> arb:
    if min(ball.nrows(), ball.ncols()) <= 1:
        return ball_norm(ball, bits)
    direct = float_spectra.singular_value(ball, -1) if _floats_suffice(ball, bits) else None
    if direct is not None and direct.rel_accuracy_bits() >= _FLOAT_ACCURACY:
        return direct
    try:
        # The norm of the inverse has full relative accuracy, whatever the condition number.
        square = ball.nrows() == ball.ncols()
        inverse_norm = ball_norm((ball if square else small_gram(ball)).inv(), bits)
        if inverse_norm.rel_accuracy_bits() > (1 if direct is None else max(1, direct.rel_accuracy_bits())):
            return 1 / inverse_norm if square else inverse_norm.rsqrt()
    except (ZeroDivisionError, TooWide):
        pass
    if direct is not None:
        return direct
    return _root(-precise_spectra.largest_symmetric_eigenvalue(-small_gram(ball), bits))


class SingularValue(MatrixRoot):
    __slots__ = ()

    @classmethod
    def largest(cls, matrix: LazyValue) -> "SingularValue":
        return cls(NORM, matrix)

    def compute_ball(self, bits: int, *operands: Any) -> arb:
        value = (ball_norm if self.op is NORM else ball_sigma_min)(operands[0], bits)
        if not value.is_finite():
            raise TooWide
        return value

    def polynomial(self) -> fmpq_poly | None:
        exact = cheap_exact(self.args[0])
        return None if exact is None else small_gram(exact).charpoly()(SQUARE)

    def compute_exact(self, limit: int) -> fmpq | None:
        if not self.ball().contains(0):
            return super().compute_exact(limit)
        exact = self.args[0].rational(limit)
        if exact is None:
            return None
        vanishes = not any(exact.entries()) if self.op is NORM else exact.rank() < min(self.args[0].shape)
        return fmpq(0) if vanishes else super().compute_exact(limit)


class LeastEigenvalue(MatrixRoot):
    """Of a matrix that the caller knows to be symmetric."""

    __slots__ = ()

    def compute_ball(self, bits: int, *operands: Any) -> arb:
        (ball,) = operands
        if _floats_suffice(ball, bits) and ball.nrows() > 1:
            return float_spectra.symmetric_eigenvalue(ball, 0)
        return -precise_spectra.largest_symmetric_eigenvalue(-ball, bits)

    def polynomial(self) -> fmpq_poly | None:
        exact = cheap_exact(self.args[0])
        return None if exact is None else exact.charpoly()

    def compute_exact(self, limit: int) -> fmpq | None:
        singular = self.ball().contains(0) and self.args[0].rational(limit) is not None
        return fmpq(0) if singular and self.sign_against(fmpq(0)) == 0 else super().compute_exact(limit)

    def sign_against(self, value: fmpq) -> int | None:
        exact = self.args[0].rational()
        if exact is None or (polynomial := characteristic_if_worthwhile(exact)) is None:
            return None
        # The roots of the shifted polynomial are all positive exactly when its coefficients alternate in sign.
        mirrored = polynomial(fmpq_poly([value, -1])).coeffs()
        if any(coefficient * mirrored[-1] < 0 for coefficient in mirrored):
            return -1
        return 1 if mirrored[0] else 0


def outermost(matrix: LazyValue, ball: arb_mat, bits: int, measure: Measure) -> arb:
    """The largest modulus or real part of an eigenvalue."""
    if bits <= SECOND:
        found = outer_eigenvalue.in_floats(ball, measure)
        if outer_eigenvalue.floats_suffice(found, ball.nrows(), bits):
            return found
    is_rough = bits <= REFINED and ball.nrows() > LARGEST_PRECISE
    exact = None if is_rough else matrix.rational(min(CHEAP_BITS, max(LAST, 32 * bits)))
    return outer_eigenvalue.outermost(ball, exact, bits, measure)


def sign_in_floats(matrix: LazyValue, value: fmpq, measure: Measure) -> int | None:
    """Against a rational matrix's outermost eigenvalue, if the matrix is large and floats can tell."""
    if matrix.shape[0] <= _LARGEST_WITH_CHEAP_SIGN:
        return None
    with working_precision(FIRST):
        gap = outer_eigenvalue.in_floats(matrix.ball(), measure) - value
        if gap.contains(0):
            gap = outer_eigenvalue.by_powers(matrix.ball(), measure) - value
    return 1 if gap > 0 else -1 if gap < 0 else None


class SpectralRadius(Real):
    __slots__ = ()

    def compute_ball(self, bits: int, *operands: Any) -> arb:
        return outermost(self.args[0], operands[0], bits, abs)

    def compute_exact(self, limit: int) -> fmpq | None:
        exact = self.args[0].rational(limit)
        if exact is None:
            return None
        if (diagonal := _radius_if_triangular(exact)) is not None:
            return diagonal
        return next((fmpq(x) for x in (0, 1) if self.ball().contains(x) and self.sign_against(fmpq(x)) == 0), None)

    def sign_against(self, value: fmpq) -> int | None:
        exact = self.args[0].rational()
        if exact is None:
            return None
        if (diagonal := _radius_if_triangular(exact)) is not None:
            return int(diagonal > value) - int(diagonal < value)
        if (sign := sign_in_floats(self.args[0], value, abs)) is not None:
            return sign
        if value < 0:
            return 1
        if value and exact.nrows() * exact.numer_denom()[1].bit_length() > FOURTH:
            # Many different denominators make the exact polynomial enormous.
            with working_precision(2 * SECOND):
                spend_on_products(exact.nrows(), exact.nrows() / 4)
                if (sign := sign_in_balls(arb_mat(exact / value).charpoly().coeffs(), 2 * SECOND)) is not None:
                    return sign
        if (polynomial := characteristic_if_worthwhile(exact)) is None:
            return None
        return sign_of_radius_against(polynomial, value) if value else int(any(polynomial.coeffs()[:-1]))

    def algebraic_size(self) -> tuple[int, float] | None:
        exact = cheap_exact(self.args[0])
        if exact is None:
            return None
        # The radius is the square root of an eigenvalue times its conjugate.
        factors = [factor for factor, _ in exact.charpoly().numer().factor()[1]]
        degree = max(factor.degree() for factor in factors)
        return max(1, degree, degree * (degree - 1)), max(mahler_bits(f) / f.degree() for f in factors)


def _radius_if_triangular(exact: fmpq_mat) -> fmpq | None:
    rows = exact.tolist()
    if any(any(row[:i]) for i, row in enumerate(rows)) and any(any(row[i + 1 :]) for i, row in enumerate(rows)):
        return None
    return max(abs(row[i]) for i, row in enumerate(rows))
