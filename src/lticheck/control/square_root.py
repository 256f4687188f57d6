"""The semidefinite square root of a semidefinite matrix, in balls."""

import numpy as np
from flint import arb, arb_mat, ctx

from lticheck.control.approximation import (
    blocks,
    matrix_sign,
    positive_floor,
    size,
    symmetric_guess,
    symmetric_midpoint,
    with_error,
)
from lticheck.exact.matrix_operations import identity, select
from lticheck.exact.precision import REFINED, working_precision


def ball_root(X: arb_mat) -> arb_mat:
    """For a definite S and r = ‖X - S²‖, the root is within √r of S, and within r / λ_min(S)."""
    if (scale := size(X)).is_zero():
        return X
    n, bits = X.nrows(), ctx.prec
    with working_precision(bits if bits <= REFINED else 2 * bits):
        if bits <= REFINED:
            S = symmetric_guess(_in_floats, X)
        else:
            I = identity(arb_mat, n)
            definite = (X / scale).mid() + I * (size(X - X.mid()) / scale + arb(2) ** -bits).upper()
            sign = matrix_sign(blocks([I * 0, definite], [I, I * 0]))
            S = symmetric_midpoint(select(sign, range(n), range(n, 2 * n)) * scale.sqrt())
        r = size(X - S * S)
        return with_error(S, r.sqrt().min(r / positive_floor(S)))


def _in_floats(X: np.ndarray) -> np.ndarray:
    values, U = np.linalg.eigh(X)
    return (U * np.sqrt(np.maximum(values, 1e-20 * values[-1]))) @ U.T  # type: ignore[no-any-return]
