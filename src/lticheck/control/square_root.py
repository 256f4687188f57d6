"""Square roots of a semidefinite matrix, in balls."""

import numpy as np
from flint import arb, arb_mat, ctx

from lticheck.control.approximation import (
    matrix_sign,
    positive_floor,
    size,
    symmetric_guess,
    symmetric_midpoint,
    with_error,
)
from lticheck.exact.precision import REFINED, working_precision


def ball_root(X: arb_mat) -> arb_mat:
    """For a definite S and r = ‖X - S²‖, the root is within √r of S, and within r / λ_min(S)."""
    if size(X).is_zero():
        return X
    bits = ctx.prec
    with working_precision(bits if bits <= REFINED else 2 * bits):
        if bits <= REFINED:
            S = symmetric_guess(_in_floats, X)
        else:
            L = cholesky(X, bits)
            S = symmetric_midpoint(L * matrix_sign(L, polar=True).transpose())
        r = size(X - S * S)
        return with_error(S, r.sqrt().min(r / positive_floor(S)))


def cholesky(X: arb_mat, bits: int) -> arb_mat:
    """A guess at L with L L' = X. It is invertible even if X is singular, at the cost of digits past these bits."""
    rows, n = X.mid().tolist(), X.nrows()
    lift, L = (size(X - X.mid()) + size(X) * n * arb(2) ** -bits).upper(), arb_mat(n, n)
    for j in range(n) if lift > 0 else ():
        L[j, j] = pivot = (abs(rows[j][j]) + lift).sqrt().mid()
        column = [(row[j] / pivot).mid() for row in rows]
        for i in range(j + 1, n):
            L[i, j] = column[i]
            for k in range(j + 1, i + 1):
                rows[i][k] -= column[i] * column[k]
    return L


def _in_floats(X: np.ndarray) -> np.ndarray:
    values, U = np.linalg.eigh(X)
    return (U * np.sqrt(np.maximum(values, 1e-20 * values[-1]))) @ U.T  # type: ignore[no-any-return]
