"""The stabilising solution of an algebraic Riccati equation: a guess, and a proof that the solution lies near it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import scipy.linalg
from flint import arb, arb_mat, ctx, fmpq_poly

from lticheck.control import doubling, lyapunov
from lticheck.control.approximation import (
    blocks,
    half_columns,
    matrix_sign,
    size,
    symmetric_guess,
    symmetric_midpoint,
    with_error,
)
from lticheck.exact.float_spectra import symmetric_eigenvalue
from lticheck.exact.matrix_operations import identity
from lticheck.exact.node import TooWide
from lticheck.exact.polynomials import characteristic, has_positive_root
from lticheck.exact.precision import REFINED, SECOND, THIRD, working_precision

_FLOAT_BITS = 56
Data = Sequence[Any]
"""A, B, Q, R and S, as balls or as rationals."""


def around(X: Any, data: Data, discrete: bool) -> tuple[Any, Any, Any]:
    """The closed loop F, the weight G and the residual at a symmetric X.

    X + E solves the equation if E = residual + F' E (I + G E)⁻¹ F, or F' E + E F - E G E + residual = 0.
    """
    A, B, Q, R, S = data
    XA, Bt = X * A, B.transpose()
    if discrete:
        weight, cross, free = R + Bt * X * B, Bt * XA + S.transpose(), A.transpose() * XA - X
    else:
        weight, cross, free = R, Bt * X + S.transpose(), XA + XA.transpose()
    gain = (inverse := weight.inv()) * cross
    return A - B * gain, B * inverse * Bt, Q + free - cross.transpose() * gain


def hamiltonian(data: Data, discrete: bool) -> Any:
    """Its stable subspace is the graph of X. In discrete time it is that of X - I, so that R may be singular."""
    I = identity(type(data[0]), data[0].nrows())
    F, G, rest = around(I * int(discrete), data, discrete)
    if not discrete:
        return blocks([F, -G], [-rest, -F.transpose()])
    # The Cayley transform of the symplectic pencil.
    return blocks([F + I, G], [-rest, I + F.transpose()]).solve(blocks([F - I, -G], [-rest, I - F.transpose()]))


def on_the_axis(Z: Any) -> list[Any]:
    """The coefficients of ±det(iω - Z) in ω², for Z whose eigenvalues pair up as ±λ. The last is 1."""
    even = (Z.charpoly() if isinstance(Z, arb_mat) else characteristic(Z)).coeffs()[::2]
    return [c if (len(even) - k) % 2 else -c for k, c in enumerate(even)]


def reaches_the_axis(coefficients: list[Any]) -> bool:
    """Whether a rational polynomial in ω² vanishes at some real ω."""
    return not coefficients[0] or has_positive_root(fmpq_poly(coefficients))


def enclosure(data: Data, discrete: bool) -> arb_mat:
    """Raises TooWide or ZeroDivisionError unless the stabilising solution is shown to exist."""
    if (bits := ctx.prec) <= SECOND:
        with suppress(TooWide, ZeroDivisionError):
            return _polished(data, discrete, _FLOAT_BITS if bits <= REFINED else bits * 3 // 4)
    if bits <= REFINED:
        raise TooWide
    with working_precision(bits * 3 // 2):
        if data[0].nrows() > doubling.LARGEST_UNDOUBLED:
            try:
                return _by_doubling(data, discrete)
            except (TooWide, ZeroDivisionError):
                definite = all(symmetric_eigenvalue(weight, 0) > 0 for weight in data[2:4])
                if bits <= THIRD and definite and size(data[4]).is_zero():
                    raise  # Doubling suits this equation, and at the next precision costs less than the sign at this.
        X = _by_sign(data, discrete)
        F, G, residual = around(X, data, discrete)
        return _verified(X, F, G, size(residual), discrete)


def _verified(X: arb_mat, F: arb_mat, G: arb_mat, residual: arb, discrete: bool) -> arb_mat:
    """With κ from `amplification`, solving the linear part maps ‖E‖ ≤ 2 κ ‖residual‖ into itself once the test below
    holds, so Brouwer's theorem gives a solution there. The same test keeps its closed loop stable."""
    kappa = lyapunov.amplification(F.transpose(), discrete)
    error = 2 * kappa * residual
    drift = 4 * size(G) * error
    if not (drift * kappa * (size(F) * size(F) + 1 if discrete else 1) < 1 and (drift < 1 or not discrete)):
        raise TooWide
    return with_error(X, error)


def _by_doubling(data: Data, discrete: bool) -> arb_mat:
    """In the coordinates that make X the identity, the loop is a contraction, however ill-conditioned the plant is."""
    F, G, cost = (part.mid() for part in around(data[0] * 0, data, discrete))
    X = doubling.riccati(F, G, cost, discrete)
    (F, G, residual), (T, N) = around(X, data, discrete), doubling.coordinates(X)
    error = _verified(X * 0, T * F * N, T * G * T.transpose(), size(N.transpose() * residual * N), discrete)
    return X + T.transpose() * error * T


def _polished(data: Data, discrete: bool, bits: int) -> arb_mat:
    """SciPy's answer, after Newton steps whose residuals are precise and whose corrections are floats."""
    solve = scipy.linalg.solve_discrete_are if discrete else scipy.linalg.solve_continuous_are
    X = symmetric_guess(lambda A, B, Q, R, S: solve(A, B, Q, R, s=S if S.any() else None), *data)
    goal, before = size(X) * arb(2) ** -bits, arb("inf")
    while True:
        F, G, residual = around(X, data, discrete)
        if (left := size(residual)) <= goal or size(residual.mid()) < left / 4:  # The rest is the operands' width.
            return _verified(X, F, G, left, discrete)
        if not left < before / 1000:
            raise TooWide
        X, before = (X + lyapunov.float_guess(F.transpose(), residual, discrete)).mid(), left


def _by_sign(data: Data, discrete: bool) -> arb_mat:
    n = data[0].nrows()
    W = matrix_sign(hamiltonian([X.mid() for X in data], discrete)) + identity(arb_mat, 2 * n)
    left, right = half_columns(W, 0), half_columns(W, 1)
    X = (right.transpose() * right).solve(-right.transpose() * left, algorithm="approx")
    return symmetric_midpoint(X + identity(arb_mat, n) * int(discrete))
