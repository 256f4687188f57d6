"""Exact facts about where a polynomial's roots lie."""

from itertools import pairwise
from typing import Any

from flint import arb, arb_poly, fmpq, fmpq_mat, fmpq_poly, fmpz_mat, fmpz_poly

from lticheck.exact import work
from lticheck.exact.precision import LAST, SECOND, THIRD, working_precision

_LARGEST_PLAIN_DEGREE = 12
_LARGEST_FREE = 4


def characteristic(exact: fmpq_mat | fmpz_mat) -> Any:
    if exact.nrows() > _LARGEST_FREE:
        work.spend(_characteristic_work(exact))
    return exact.charpoly()


def characteristic_if_worthwhile(exact: fmpq_mat) -> fmpq_poly | None:
    """For an exact test that balls can stand in for."""
    is_dear = exact.nrows() > _LARGEST_FREE and not work.is_worthwhile(_characteristic_work(exact))
    return None if is_dear else characteristic(exact)


def _characteristic_work(exact: fmpq_mat | fmpz_mat) -> float:
    """FLINT works modulo a prime for each 60 bits of the coefficients."""
    n, integers = exact.nrows(), exact.numer_denom()[0] if isinstance(exact, fmpq_mat) else exact
    length = max(entry.bit_length() for entry in integers.entries())
    return float(n * length / 60 * (n**3 * 1.2e-9 + n**2 * length * 2e-11))


def _spend_on_fractions(p: fmpq_poly) -> None:
    """For one step of a recursion on p, which reduces fractions of its coefficients' length."""
    if p.degree() > _LARGEST_FREE:
        work.spend(work.multiplications(20 * p.degree(), p.numer().height_bits()))


def roots_above(real_rooted: Any, point: Any) -> int:
    """How many roots exceed the point. Descartes' rule is exact when all roots are real."""
    shifted = real_rooted(type(real_rooted)([point, 1]))
    signs = [coefficient > 0 for coefficient in shifted.coeffs() if coefficient]
    return sum(a != b for a, b in pairwise(signs))


def has_positive_root(p: fmpq_poly) -> bool:
    """By Sturm's theorem, whose cost does not grow as roots draw together."""
    p = p.right_shift(next(k for k, c in enumerate(p.coeffs()) if c))
    if not roots_above(p, 0):  # Descartes' count is an upper bound.
        return False
    chain = [p, p.derivative()]
    while not (rest := -(chain[-2] % chain[-1])).is_zero():
        _spend_on_fractions(rest)
        chain.append(rest / abs(rest.leading_coefficient()))
    ends = [q[0] for q in chain], [q.leading_coefficient() for q in chain]
    return len({sum(a != b for a, b in pairwise(c > 0 for c in end if c)) for end in ends}) > 1


def sign_of_radius_against(polynomial: fmpq_poly, radius: fmpq) -> int:
    """The sign of (largest modulus of a root) - radius, for radius > 0, by the Schur-Cohn recursion."""
    p = polynomial if radius == 1 else polynomial(fmpq_poly([0, radius]))
    if (sign := sign_in_balls(p.coeffs(), SECOND)) is not None:
        return sign
    if p.degree() <= _LARGEST_PLAIN_DEGREE:
        return _exact_sign(p)
    # The fractions of a long recursion grow for minutes. Only a factor with a root on the circle needs them.
    factors = (fmpq_poly(factor) for factor, _ in p.numer().factor()[1])
    return max(sign_in_balls(f.coeffs(), THIRD) or sign_in_balls(f.coeffs(), LAST) or _exact_sign(f) for f in factors)


def _exact_sign(p: fmpq_poly) -> int:
    sign = -1
    while p.degree() > 0:
        _spend_on_fractions(p)
        p /= p.leading_coefficient()
        reduced = (p - p[0] * fmpq_poly(p.coeffs()[::-1])).right_shift(1)
        if abs(p[0]) < 1:
            p = reduced
        elif reduced.is_zero():
            # Self-inversive: its roots are all on the circle exactly when its derivative has none outside (Cohn).
            p, sign = p.derivative(), 0
        else:
            return 1
    return sign


def sign_in_balls(coefficients: list[Any], bits: int) -> int | None:
    """The same recursion without the growing fractions. It cannot settle a root on the circle."""
    with working_precision(bits):
        p = [arb(coefficient) for coefficient in coefficients]
        while len(p) > 1:
            reflection = p[0] / p[-1]
            if not abs(reflection) < 1:
                return 1 if abs(reflection) > 1 else None
            p = [a - reflection * b for a, b in zip(p[1:], p[-2::-1], strict=True)]
    return -1


def minimal_polynomial(polynomial: fmpq_poly, root: arb) -> fmpz_poly | None:
    """The irreducible factor that vanishes at a root of the polynomial, if the ball tells which."""
    factors = [factor for factor, _ in polynomial.numer().factor()[1] if arb_poly(factor)(root).contains(0)]
    return factors[0] if len(factors) == 1 else None


def mahler_bits(polynomial: fmpz_poly) -> int:
    """A bound on log2 of the Mahler measure, which is at most the Euclidean norm of the coefficients (Landau)."""
    return int(polynomial.height_bits()) + (polynomial.degree() + 1).bit_length()
