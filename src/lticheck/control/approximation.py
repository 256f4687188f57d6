"""What the matrix equations share: guesses, in floats or at any precision, and the bounds that then verify them."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from lticheck.exact import float_spectra, precise_spectra
from lticheck.exact.float_balls import FloatBall, joined, ones
from lticheck.exact.matrix_operations import identity, select, side_by_side, stack
from lticheck.exact.node import LazyValue, TooWide
from lticheck.exact.precision import CHEAP_BITS, FIRST, LAST, REFINED, SECOND, THIRD, working_precision
from lticheck.exact.rationals import dyadic, endpoints, fraction, rational
from lticheck.exact.work import spend_on_products

_MOST_SIGN_STEPS = 400
_BOUND_BITS = 64


def rounded(ball: arb_mat) -> np.ndarray:
    return np.array(list(map(float, ball.entries()))).reshape(ball.nrows(), ball.ncols())


def symmetric_guess(solve: Callable[..., np.ndarray], *operands: arb_mat) -> arb_mat:
    """A library's answer, which is trusted in nothing. Raises TooWide if it has none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            X = solve(*map(rounded, operands))
            X = (X + X.T) / 2
    except ValueError:  # LinAlgError is one.
        raise TooWide from None
    if not np.isfinite(X).all():
        raise TooWide
    return arb_mat(X.tolist())


def symmetric_midpoint(X: arb_mat) -> arb_mat:
    return ((X + X.transpose()) / 2).mid()


def size(X: arb_mat) -> arb:
    """An exact upper bound on the Frobenius norm."""
    row = arb_mat(1, X.nrows() * X.ncols(), X.entries())
    with working_precision(_BOUND_BITS):
        return (row * row.transpose())[0, 0].abs_upper().sqrt().upper()


def with_error(X: arb_mat, error: arb) -> arb_mat:
    """Holds every matrix within this distance of X in norm."""
    if not error.is_finite():
        raise TooWide
    return X + ones(X.nrows(), X.ncols()) * arb(0, error.abs_upper())


def positive_floor(X: arb_mat) -> arb:
    """A positive lower bound on the eigenvalues of a symmetric X. Raises TooWide if none is found."""
    least = float_spectra.symmetric_eigenvalue(X, 0)
    if least.contains(0) and ctx.prec > REFINED:
        least = -precise_spectra.largest_symmetric_eigenvalue(-X, ctx.prec)
    if not least > 0:
        raise TooWide
    return least.lower()


def blocks(*rows: list[Any]) -> Any:
    return joined(rows) if isinstance(rows[0][0], FloatBall) else stack(*(side_by_side(*row) for row in rows))


def half_columns(X: arb_mat, which: int) -> arb_mat:
    n = X.ncols() // 2
    return select(X, range(X.nrows()), range(which * n, which * n + n))


def matrix_sign(Z: arb_mat, *, polar: bool = False) -> arb_mat:
    """A guess at the sign, or at the orthogonal polar factor, by Newton's iteration with scaling."""
    Z, I, change = Z.mid(), identity(arb_mat, Z.nrows()), arb(1)
    for _ in range(min(ctx.prec // 2, _MOST_SIGN_STEPS)):
        spend_on_products(Z.nrows(), 2)
        inverse = (Z.transpose() if polar else Z).solve(I, algorithm="approx").mid()
        scale = (size(inverse) / size(Z)).sqrt().mid() if change > 0.01 else arb(1)
        Z, before = ((Z * scale + inverse / scale) / 2).mid(), Z
        if change < arb(2) ** (-ctx.prec // 3):  # That was one step past convergence, which squares the error.
            return Z
        change = size(Z - before) / size(Z)
    raise TooWide


def rational_guess(node: LazyValue, limit: int) -> Any:
    """The short fractions in a value's enclosure, for an exact test to confirm. A higher limit looks closer."""
    ball = node.ball(FIRST if limit <= LAST else SECOND if limit <= CHEAP_BITS else THIRD)
    found: list[fmpq] = []
    for entry in ball.entries() if node.shape else [ball]:
        if not entry.is_finite() or max(abs(x.man_exp()[1]) for x in (entry.mid(), entry.rad())) > LAST:
            return None
        low, high = endpoints(entry)
        longest = 1 << max(0, int(1 / (high - low)).bit_length() // 2 - 6) if low < high else int(low.q)
        found.append(rational(fraction(dyadic(entry.mid())).limit_denominator(longest)))
        if not low <= found[-1] <= high:
            return None
    return fmpq_mat(*node.shape, found) if node.shape else found[0]
