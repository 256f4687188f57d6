"""Lyapunov equations in balls and in rationals: A X A' - X + Q = 0, or in continuous time A X + X A' + Q = 0."""

from contextlib import suppress
from typing import Any

import scipy.linalg
from flint import arb, arb_mat, ctx, fmpq_mat, fmpq_poly

from lticheck.control.approximation import positive_floor, size, symmetric_guess, symmetric_midpoint, with_error
from lticheck.exact.matrix_operations import identity
from lticheck.exact.node import TooLong, TooWide, Undefined
from lticheck.exact.precision import REFINED, working_precision
from lticheck.exact.rationals import longest_entry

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


def exact_solution(A: fmpq_mat, Q: fmpq_mat, limit: int, discrete: bool) -> fmpq_mat:
    p = A.charpoly()
    if p.gcd(fmpq_poly(p.coeffs()[::-1]) if discrete else p(fmpq_poly([0, -1]))).degree() > 0:
        cause = "multiply to 1" if discrete else "add up to 0"
        raise Undefined(f"the Lyapunov equation has no unique solution: two eigenvalues of A, or one twice, {cause}")
    if A.nrows() ** 3 * longest_entry(A) > 2 * limit:
        raise TooLong
    return closed_form(A, Q, discrete)


def ball_solution(A: arb_mat, Q: arb_mat, discrete: bool) -> arb_mat:
    if ctx.prec <= REFINED and A.nrows() > _LARGEST_DIRECT:
        with suppress(TooWide):
            X = float_guess(A, Q, discrete)
            return with_error(X, amplification(A, discrete) * size(residual(A, X, Q, discrete)))
    with working_precision(ctx.prec + 4 * A.nrows()):
        return closed_form(A, Q, discrete)


def float_guess(A: arb_mat, Q: arb_mat, discrete: bool) -> arb_mat:
    if discrete:
        return symmetric_guess(scipy.linalg.solve_discrete_lyapunov, A, Q)
    return symmetric_guess(lambda A, Q: scipy.linalg.solve_continuous_lyapunov(A, -Q), A, Q)


def amplification(A: arb_mat, discrete: bool) -> arb:
    """Shows that A is stable, and bounds ‖X‖ / ‖Q‖. Raises TooWide otherwise.

    A definite P that solves the equation for some W ⪰ w I does both: X lies between ±‖Q‖ P / w.
    """
    I = identity(arb_mat, A.nrows())

    def bound(P: arb_mat) -> arb:
        if not (w := 1 - size(residual(A, P, I, discrete))) > 0:
            raise TooWide
        positive_floor(P)
        return (size(P) / w).upper()

    try:
        return bound(float_guess(A, I, discrete))
    except TooWide:
        if ctx.prec <= REFINED:
            raise
        return bound(symmetric_midpoint(closed_form(A.mid(), I, discrete)))
