"""Square roots of a semidefinite matrix, in balls."""

import math

import numpy as np
from flint import arb, arb_mat, ctx

from lticheck.control.approximation import matrix_sign, positive_floor, size, symmetric_midpoint, with_error
from lticheck.exact import float_spectra
from lticheck.exact.float_balls import FloatBall
from lticheck.exact.precision import REFINED, working_precision


def ball_root(X: arb_mat) -> arb_mat:
    """For a definite S and r = ‖X - S²‖, the root is within √r of S, and within r / λ_min(S)."""
    bits = ctx.prec
    if bits <= REFINED:
        near, scale = float_spectra.scaled(X)
        root = float_root(near).ball()
        return root if scale == 1 else root * arb(scale).sqrt()
    if size(X).is_zero():
        return X
    with working_precision(2 * bits):
        L = cholesky(X, bits)
        S = symmetric_midpoint(L * matrix_sign(L, polar=True).transpose())
        r = size(X - S * S)
        return with_error(S, r.sqrt().min(r / positive_floor(S)))


def float_root(X: FloatBall) -> FloatBall:
    """The same bounds with the two roots' roles exchanged, since W W' is semidefinite whatever W is."""
    spectrum = float_spectra.decomposed(X, symmetric=True)
    W = FloatBall(spectrum.vectors * np.maximum(spectrum.values, 0) ** 0.25)
    S = W * W.transpose()
    r, least = (X - S * S).bound, float(spectrum.at(0).lower())
    return S.widened(r / math.sqrt(max(r, least)))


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
