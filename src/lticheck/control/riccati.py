"""The stabilising solution of an algebraic Riccati equation: a guess, and a proof that the solution lies near it."""

from typing import Any

import scipy.linalg
from flint import arb, arb_mat, ctx, fmpq_poly

from lticheck.control.approximation import (
    blocks,
    half_columns,
    matrix_sign,
    size,
    symmetric_guess,
    symmetric_midpoint,
    with_error,
)
from lticheck.control.lyapunov import amplification
from lticheck.exact.matrix_operations import identity
from lticheck.exact.node import TooWide
from lticheck.exact.precision import REFINED, working_precision


def around(X: Any, A: Any, B: Any, Q: Any, R: Any, S: Any, discrete: bool) -> tuple[Any, Any, Any]:
    """The closed loop F, the weight G and the residual at a symmetric X.

    X + E solves the equation if E = residual + F' E (I + G E)⁻¹ F, or F' E + E F - E G E + residual = 0.
    """
    XA, Bt = X * A, B.transpose()
    if discrete:
        weight, cross, free = R + Bt * X * B, Bt * XA + S.transpose(), A.transpose() * XA - X
    else:
        weight, cross, free = R, Bt * X + S.transpose(), XA + XA.transpose()
    gain = (inverse := weight.inv()) * cross
    return A - B * gain, B * inverse * Bt, Q + free - cross.transpose() * gain


def hamiltonian(A: Any, B: Any, Q: Any, R: Any, S: Any, discrete: bool) -> Any:
    """Its stable subspace is the graph of X. In discrete time it is that of X - I, so that R may be singular."""
    I = identity(type(A), A.nrows())
    F, G, rest = around(I * int(discrete), A, B, Q, R, S, discrete)
    if not discrete:
        return blocks([F, -G], [-rest, -F.transpose()])
    # The Cayley transform of the symplectic pencil.
    return blocks([F + I, G], [-rest, I + F.transpose()]).solve(blocks([F - I, -G], [-rest, I - F.transpose()]))


def on_the_axis(Z: Any) -> list[Any]:
    """The coefficients of ±det(iω - Z) in ω², for Z whose eigenvalues pair up as ±λ. The last is 1."""
    even = Z.charpoly().coeffs()[::2]
    return [c if (len(even) - k) % 2 else -c for k, c in enumerate(even)]


def nonnegative_roots(coefficients: list[Any]) -> list[arb]:
    """Of a rational polynomial, in order. None is missed."""
    roots = fmpq_poly(coefficients).complex_roots()
    return sorted((z.real for z, _ in roots if z.imag.is_zero() and not z.real < 0), key=arb.mid)


def enclosure(*data: arb_mat, discrete: bool) -> arb_mat:
    """Raises TooWide or ZeroDivisionError unless the stabilising solution is shown to exist.

    With κ from `amplification`, solving the linear part maps ‖E‖ ≤ 2 κ ‖residual‖ into itself once the test below
    holds, so Brouwer's theorem gives a solution there. The same test keeps its closed loop stable.
    """
    with working_precision(ctx.prec if ctx.prec <= REFINED else ctx.prec * 3 // 2):
        X = _guess(data, discrete)
        F, G, residual = around(X, *data, discrete=discrete)  # type: ignore[misc]
        kappa = amplification(F.transpose(), discrete)
        error = 2 * kappa * size(residual)
        drift = 4 * size(G) * error
        if not (drift * kappa * (size(F) * size(F) + 1 if discrete else 1) < 1 and (drift < 1 or not discrete)):
            raise TooWide
        return with_error(X, error)


def _guess(data: tuple[arb_mat, ...], discrete: bool) -> arb_mat:
    if ctx.prec <= REFINED:
        solve = scipy.linalg.solve_discrete_are if discrete else scipy.linalg.solve_continuous_are
        return symmetric_guess(lambda A, B, Q, R, S: solve(A, B, Q, R, s=S if S.any() else None), *data)
    n = data[0].nrows()
    W = matrix_sign(hamiltonian(*(X.mid() for X in data), discrete=discrete)) + identity(arb_mat, 2 * n)  # type: ignore[misc]
    left, right = half_columns(W, 0), half_columns(W, 1)
    X = (right.transpose() * right).solve(-right.transpose() * left, algorithm="approx")
    return symmetric_midpoint(X + identity(arb_mat, n) * int(discrete))
