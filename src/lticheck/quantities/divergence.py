"""How far apart the data of two systems are, and the lower bound on samples that follows.

The data are x[0] = 0, ..., x[N] and the white-noise inputs that drove them.
"""

import math
import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np

from lticheck.errors import InputError
from lticheck.exact.matrix import Matrix, stored_matrix
from lticheck.exact.real import Real, real
from lticheck.quantities.elementary import log, sqrt
from lticheck.quantities.excitation import accumulated_gramian, longest_quiet_run
from lticheck.quantities.gramians import controllability_matrix
from lticheck.quantities.linalg import det, inv, pinv, rank, trace
from lticheck.quantities.matrices import block, eye, zeros
from lticheck.quantities.system import System

__all__ = ["kl_divergence", "two_point_bound"]

_ROUNDING_ROOM = 10**-10


def kl_divergence(S1: System, S2: System, samples: int, *, input_std: Any = 1) -> Real | float:
    """KL(P₁ ‖ P₂) of N = `samples` steps. It is `math.inf` if S1 can make data that S2 cannot, or the reverse."""
    if not isinstance(samples, numbers.Integral) or samples < 0:
        raise InputError(f"samples must be a whole number of at least 0; got {samples!r}")
    N, std = int(samples), _input_std(input_std)
    gap_A, gap_B = _gaps(S1, S2, std)
    if N == 0:
        return real(0)
    if not _same_support(S1, S2, gap_A, gap_B, N, std):
        return math.inf
    # Off their common range, both noise covariances are completed by the identity.
    complement = eye(S1.n) - S2.H @ pinv(S2.H)
    Q1, Q2 = (S.H @ S.H.T + complement for S in (S1, S2))
    weight = inv(Q2)
    noise = trace(weight @ Q1) - S1.n + log(det(Q2) / det(Q1))
    inputs = std * std * trace(gap_B.T @ weight @ gap_B)
    states = trace(gap_A.T @ weight @ gap_A @ accumulated_gramian(S1.A, _drive(S1, std), N))
    return (N * (noise + inputs) + states) / 2


def _input_std(value: Any) -> Real:
    std = real(value)
    if std < 0:
        raise InputError(f"input_std must be at least 0; got {value}")
    return std


def _drive(S: System, std: Real) -> Matrix:
    return S.H if S.B is None or std == 0 else block([S.H, S.B * std])


def _gaps(S1: System, S2: System, std: Real) -> tuple[Matrix, Matrix]:
    if S1.n != S2.n:
        raise InputError(f"the systems have {S1.n} and {S2.n} states")
    widths = {S.B.shape[1] for S in (S1, S2) if S.B is not None} or {1}
    if len(widths) > 1:
        raise InputError("the systems have different numbers of inputs")
    B1, B2 = (zeros(S.n, *widths) if S.B is None or std == 0 else S.B for S in (S1, S2))
    return S1.A - S2.A, B1 - B2


def _same_support(S1: System, S2: System, gap_A: Matrix, gap_B: Matrix, N: int, std: Real) -> bool:
    """Whether the noises span one space, which also holds every difference in the predicted next state."""
    r = rank(S2.H)

    def spanned(X: Matrix) -> bool:
        return r == S2.n or rank(block([S2.H, X])) == r

    if rank(S1.H) != r or not spanned(S1.H) or not spanned(gap_B):
        return False
    if N == 1 or spanned(gap_A):
        return True
    directions = _drive(S1, real(0 if std == 0 else 1))
    return spanned(gap_A @ controllability_matrix(S1.A, directions, min(N - 1, S1.n)))


@dataclass(frozen=True)
class TwoPointBound:
    """No algorithm with fewer samples is within ε, with probability 1 − δ, on both the system and the alternative."""

    samples: int | float
    """`math.inf` if no number of samples tells the two apart."""
    alternative: System
    """Its A is at least 2ε from the system's, and need not be stable. Its H and B are the system's."""


def two_point_bound(system: System, epsilon: Any, delta: Any, *, input_std: Any = 1) -> TwoPointBound:
    """A certified lower bound on the samples that any algorithm needs to find A, under white-noise input.

    An algorithm that succeeds on two systems 2ε apart tells them apart, so their KL divergence is at least that of
    two coins with biases δ and 1 − δ. The alternative adds H g v' to A, for the loudest noise H g and the least
    excited direction v. The divergence is then at most ‖g‖²/2 times the expected Σ (v'x[k])².
    """
    epsilon, delta, H = real(epsilon), real(delta), system.H
    if not epsilon.ball() > 0 or not 0 < 2 * delta.ball() < 1:
        raise InputError("a two-point bound needs epsilon > 0 and 0 < delta < 1/2")
    g = _loudest(H)
    gain = _length(H @ g)
    needed = (1 - 2 * delta) * log((1 - delta) / delta)
    allowance = 2 * needed * (gain / _length(g) / (2 * epsilon)) ** 2 / (1 + real(_ROUNDING_ROOM))
    steps, v = longest_quiet_run(system.A, _drive(system, _input_std(input_std)), allowance)
    _, scale = (2 * epsilon / gain / _length(v)).enclose(rtol=_ROUNDING_ROOM / 100)
    return TwoPointBound(steps + 1, System(system.A + H @ g @ v.T * scale, H, system.B))


def _loudest(H: Matrix) -> Matrix:
    rounded = H.floats()
    if not rounded.any() or not np.isfinite(rounded).all():
        raise InputError("a two-point bound needs noise: H is zero, or beyond the range of floats")
    return stored_matrix(np.linalg.svd(rounded, full_matrices=False).Vh[0])


def _length(v: Matrix) -> Real:
    return sqrt((v.T @ v)[0, 0])
