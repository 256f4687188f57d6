"""Lyapunov equations in balls and in rationals: A X A' - X + Q = 0, or in continuous time A X + X A' + Q = 0."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq_mat, fmpq_poly
from scipy.linalg import lapack

from lticheck.control import doubling, separation
from lticheck.control.approximation import positive_floor, size, symmetric_guess, symmetric_midpoint, with_error
from lticheck.exact import float_spectra
from lticheck.exact.float_balls import FloatBall, frobenius, in_floats, unit
from lticheck.exact.matrix_operations import identity, spend_on_exact
from lticheck.exact.node import TooLong, TooWide, Undefined
from lticheck.exact.polynomials import characteristic
from lticheck.exact.precision import REFINED, working_precision
from lticheck.exact.rationals import longest_entry
from lticheck.exact.work import multiplications, spend_on_products

_USEFUL_BITS, _FLOAT_BITS = 16, 56
_LARGEST_DIRECT = 6
"""Up to this size the closed form is cheaper than a verified guess."""


def residual(A: Any, X: Any, Q: Any, discrete: bool) -> Any:
    """For a symmetric X."""
    AX = A * X
    return Q + (AX * A.transpose() - X if discrete else AX + AX.transpose())


def closed_form(A: Any, Q: Any, discrete: bool) -> Any:
    """By Cayley and Hamilton. Raises ZeroDivisionError unless the solution is shown to be unique.

    In discrete time X - Aᵏ X A'ᵏ, and in continuous time X (-A')ᵏ - Aᵏ X, is a known sum. Weighting these by the
    coefficients of A's characteristic polynomial leaves X times a polynomial in A'.
    """
    if isinstance(A, arb_mat):
        spend_on_products(A.nrows(), 4 * A.nrows())
    I, B = identity(type(A), A.nrows()), A.transpose()
    first, *coefficients = A.charpoly().coeffs()
    known, total, divisor, power = Q * 0, Q * 0, I * first, I
    for c in coefficients:
        if discrete:
            known = Q + A * known * B
            total, divisor = total * B + known * c, divisor * B + I * c
        else:
            known, power = A * known + Q * power, -power * B
            total, divisor = total + known * c, divisor + power * c
    return divisor.transpose().solve(total.transpose())


def require_unique(p: fmpq_poly, discrete: bool) -> None:
    """Given A's characteristic polynomial."""
    if p.gcd(fmpq_poly(p.coeffs()[::-1]) if discrete else p(fmpq_poly([0, -1]))).degree() > 0:
        cause = "multiply to 1" if discrete else "add up to 0"
        raise Undefined(f"the Lyapunov equation has no unique solution: two eigenvalues of A, or one twice, {cause}")


def exact_solution(A: fmpq_mat, Q: fmpq_mat, limit: int, discrete: bool) -> fmpq_mat:
    require_unique(characteristic(A), discrete)
    if A.nrows() ** 3 * longest_entry(A) > 2 * limit:
        raise TooLong
    spend_on_exact(multiplications(A.nrows() ** 4, A.nrows() * longest_entry(A)))
    return closed_form(A, Q, discrete)


def ball_solution(A: arb_mat, Q: arb_mat, discrete: bool, examine: Callable[[], None] = lambda: None) -> arb_mat:
    """`examine` is called before the dear methods, which cannot tell that there is no solution."""
    if ctx.prec <= REFINED and A.nrows() > _LARGEST_DIRECT:
        with suppress(TooWide):
            return FloatEquation(in_floats(A), discrete).solution(in_floats(Q)).narrow(_USEFUL_BITS).ball()
    if is_large := A.nrows() > doubling.LARGEST_UNDOUBLED:
        with suppress(TooWide):
            return _refined(A, Q, discrete)
        examine()
    with working_precision(ctx.prec + 4 * A.nrows()):
        if is_large:
            with suppress(TooWide, ZeroDivisionError):
                return _by_doubling(A, Q, discrete)
        return closed_form(A, Q, discrete)


def _refined(A: arb_mat, Q: arb_mat, discrete: bool) -> arb_mat:
    """For any A that floats show to give one solution. Residuals are precise, and corrections are floats."""
    near, scale = (in_floats(A), 1) if discrete else float_spectra.scaled(A)
    kappa = separation.amplification(near, discrete) / arb(scale)
    correction = (_through_cayley if discrete else _bartels_stewart)(near.mid)
    X, left, before = arb_mat(A.nrows(), A.nrows()), Q, arb("inf")
    goal = arb(2) ** -(_FLOAT_BITS if ctx.prec <= REFINED else ctx.prec)
    # Once the residual's midpoint is small, the rest is the operands' width.
    while kappa * (missed := size(left)) > goal * size(X) and size(left.mid()) > missed / 2:
        if not missed < before / 100:
            raise TooWide
        spend_on_products(A.nrows(), 4)
        step = symmetric_guess(correction, left / missed) * (missed / scale)
        X, before = symmetric_midpoint(X + step), missed
        left = residual(A, X, Q, discrete)
    if not kappa * missed <= size(X) * 2.0**-_USEFUL_BITS:
        raise TooWide
    return with_error(X, kappa * missed)


def _by_doubling(A: arb_mat, Q: arb_mat, discrete: bool) -> arb_mat:
    """For a stable A. In the coordinates that make the solution for I the identity, even floats can bound the error."""
    I = identity(arb_mat, A.nrows())
    guesses = doubling.lyapunov(A.mid(), [I] if Q == I else [I, Q.mid()], discrete)
    (T, N), X = doubling.coordinates(guesses[0]), guesses[-1]
    kappa = FloatEquation(in_floats(N.transpose() * A * T.transpose()), discrete).amplification
    error = kappa * size(N.transpose() * residual(A, X, Q, discrete) * N)
    return X + T.transpose() * with_error(I * 0, error) * T


class FloatEquation:
    """The equation of a stable A, for any Q. Raises TooWide unless A is shown to be stable.

    A semidefinite P that solves it for some W ⪰ w I, with w > 0, shows that, and X then lies between ±‖Q‖ P / w.
    """

    @np.errstate(all="ignore")
    def __init__(self, A: FloatBall, discrete: bool) -> None:
        self._A, self._discrete, I = A.measured(), discrete, unit(A.nrows())
        self._guess = (_series if discrete else _bartels_stewart)(A.mid)
        factor = FloatBall(lapack.dpotrf(self._guess(I.mid))[0])
        P = factor.transpose() * factor
        if not (missed := residual(A, P, I, discrete).bound) < 0.5:
            raise TooWide
        self.amplification = P.measured().bound / (1 - missed) * (1 + 1e-15)
        """A bound on ‖X‖ / ‖Q‖."""

    @np.errstate(all="ignore")
    def solution(self, Q: FloatBall) -> FloatBall:
        X = self._guess(Q.mid)
        near = FloatBall((X + X.T) / 2).measured()
        return near.widened(self.amplification * residual(self._A, near, Q, self._discrete).bound)


def _series(A: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    squarings = [A]
    while 1e-5 < frobenius(squarings[-1]) < 1e50 and len(squarings) < doubling.MOST_DOUBLINGS:
        squarings.append(squarings[-1] @ squarings[-1])

    def solve(X: np.ndarray) -> np.ndarray:
        for P in squarings:
            X = X + P @ X @ P.T
        return X

    return solve


def _bartels_stewart(A: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    T, *_, U, _, _ = lapack.dgees(lambda *_: None, A)
    return lambda Q: U @ lapack.dtrsyl(T, T, U.T @ -Q @ U, tranb="T")[0] @ U.T


def _through_cayley(A: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """In discrete time, for an A that need not be stable."""
    I = unit(len(A)).mid
    N = lapack.dgesv(A + I, I)[2]
    solve = _bartels_stewart(I - 2 * N)
    return lambda Q: solve(2 * N @ Q @ N.T)


def amplification(A: arb_mat, discrete: bool) -> arb:
    """As in FloatEquation, at any precision."""
    try:
        return arb(FloatEquation(in_floats(A), discrete).amplification)
    except TooWide:
        if ctx.prec <= REFINED:
            raise
    I = identity(arb_mat, A.nrows())
    P = symmetric_midpoint(ball_solution(A.mid(), I, discrete))
    if not (w := 1 - size(residual(A, P, I, discrete))) > 0:
        raise TooWide
    positive_floor(P)
    return (size(P) / w).upper()


def float_guess(A: arb_mat, Q: arb_mat, discrete: bool) -> arb_mat:
    solve = _series if discrete else _bartels_stewart
    return symmetric_guess(lambda A, Q: solve(A)(Q), A, Q)
