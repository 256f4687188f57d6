"""The energy that noise puts into each direction of the state: E Σ x[k] x[k]' over k < N, from x[0] = 0."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from lticheck.control.krylov import is_controllable
from lticheck.errors import InputError
from lticheck.exact.matrix import Matrix, matrix, stored_matrix
from lticheck.exact.matrix_operations import identity, within
from lticheck.exact.node import Operation
from lticheck.exact.precision import working_precision
from lticheck.exact.rationals import dyadic
from lticheck.exact.real import Real
from lticheck.quantities import estimates
from lticheck.quantities.conditions import steering
from lticheck.quantities.gramians import controllability_matrix
from lticheck.quantities.linalg import eig_min
from lticheck.quantities.operators import shape_of
from lticheck.quantities.records import quantity

MOST_STATES_DOUBLED = 80
MOST_STATES = 400
_MOST_STATES_ELIMINATED = 24
_PRECISIONS = (128, 256, 512, 1024)
_WORK = 5 * 10**7
"""States cubed times 64-bit words, summed over the runs tried at one precision: a second or two."""
_MOST_DOUBLINGS = 200
_MOST_STEPS = 10**300
_DIGITS = 24
"""The leading bits of the longest run that are worth finding."""


@dataclass(frozen=True)
class _Run:
    """N steps: A^N, the Gramian Γ_N, and the energy Σ Γ_k over k < N. In balls or in rationals."""

    steps: int
    power: Any
    gramian: Any
    energy: Any

    @classmethod
    def single(cls, A: Any, G: Any) -> "_Run":
        return cls(1, A, G * G.transpose(), A * 0)

    def then(self, other: "_Run") -> "_Run":
        P, transposed = self.power, self.power.transpose()
        energy = self.energy + self.gramian * other.steps + P * other.energy * transposed
        return _Run(self.steps + other.steps, P * other.power, self.gramian + P * other.gramian * transposed, energy)


def _energy(A: Any, G: Any, steps: int, limit: int | None = None) -> Any:
    run = single = _Run.single(A, G)
    for bit in bin(steps)[3:]:
        run = run.then(run).then(single) if bit == "1" else run.then(run)
        within(limit, run.energy)
        within(limit, run.power)
    return run.energy


_ENERGY = Operation("accumulated_gramian", _energy, _energy, grows=True)


@quantity("MMZ", r"\sum_{{k<{2}}} \Gamma_k({0}, {1})", gives=shape_of, binding=(4,),
          on_floats=steering(estimates.accumulated_gramian))  # fmt: skip
def accumulated_gramian(A: Matrix, G: Matrix, steps: int) -> Matrix:
    """The sum of the Gramians Γ_k(A, G) over k < steps."""
    return Matrix(A.shape, _ENERGY, A, G, steps)


def longest_quiet_run(A: Matrix, G: Matrix, allowance: Real) -> tuple[int | float, Matrix]:
    """A number of steps, as large as can be shown, and a direction whose energy is then certainly below `allowance`."""
    n = A.shape[0]
    if n > MOST_STATES:
        raise InputError(f"a two-point bound takes at most {MOST_STATES} states; got {n}")
    if n > MOST_STATES_DOUBLED:
        return _by_steady_state(A, G, allowance)
    if n <= _MOST_STATES_ELIMINATED and (v := _unreachable(A, G)) is not None:
        return math.inf, v
    found = []
    for bits in _PRECISIONS:
        with working_precision(bits):
            steps, direction, wants_bits = _by_doubling(A.ball(bits), G.ball(bits), allowance.ball(bits).lower())
        found.append((steps, matrix([dyadic(entry) for entry in direction.entries()])))
        if not wants_bits:
            break
    return max(found, key=lambda pair: pair[0])


def _unreachable(A: Matrix, G: Matrix) -> Matrix | None:
    if A.rational() is None or G.rational() is None or is_controllable(A.exact(), G.exact()):
        return None
    basis, _ = controllability_matrix(A, G).exact().transpose().numer_denom()[0].nullspace()
    return matrix(basis)[:, 0]


def _by_doubling(A: arb_mat, G: arb_mat, allowance: arb) -> tuple[int, arb_mat, bool]:
    """Double the run while some direction stays quiet, then bisect. Also says whether more bits would do better."""
    n, runs = A.nrows(), [_Run.single(A, G)]
    v, settled = arb_mat(n, 1, [1] * n), False
    for _ in range(min(_MOST_DOUBLINGS, _WORK // ((n + 10) ** 3 * ctx.prec // 64))):
        longer = runs[-1].then(runs[-1])
        if (quiet := _quiet_direction(longer.energy, allowance)) is None:
            break
        runs, v = [*runs[-_DIGITS:], longer], quiet
        if not settled and (steady := _extrapolated(longer, allowance)):
            settled = True
            if steady[0] >> _DIGITS > longer.steps:
                return steady
    else:
        return runs[-1].steps, v, False
    wants_bits, best = not all(entry.rad() * 2**32 < allowance for entry in longer.energy.entries()), runs.pop()
    for run in reversed(runs):
        longer = best.then(run)
        if (quiet := _quiet_direction(longer.energy, allowance)) is not None:
            best, v = longer, quiet
    return best.steps, v, wants_bits


def _extrapolated(run: _Run, allowance: arb) -> tuple[int, arb_mat, bool] | None:
    """Once P = A^N is negligible, no later Gramian exceeds Γ_N by more than 2 ‖P‖² ‖Γ_N‖."""
    negligible = arb(2) ** (32 - ctx.prec)
    if not sum(entry * entry for entry in run.power.entries()) < negligible:
        return None
    tail = (2 * negligible * run.gramian.trace()).upper()
    if (v := _least_direction(run.gramian, tail)) is None:
        return None
    each_step = (_rayleigh(run.gramian, v) + tail).upper()
    steps = (allowance / each_step).lower().floor().unique_fmpz()
    return (min(int(steps), _MOST_STEPS), v, not each_step > tail * 2**_DIGITS) if steps is not None else None


def _quiet_direction(energy: arb_mat, allowance: arb) -> arb_mat | None:
    v = _least_direction(energy, allowance / 1024)
    return v if v is not None and _rayleigh(energy, v) < allowance else None


def _least_direction(X: arb_mat, shift: arb) -> arb_mat | None:
    """An exact vector near the least eigenvector, by inverse iteration. Eigenvalues below `shift` count alike."""
    n, unit = X.nrows(), identity(arb_mat, X.nrows())
    try:
        inverse = (X / shift + unit).mid().solve(unit, algorithm="approx")
    except ZeroDivisionError:
        return None
    rounded = np.array((inverse / inverse.trace().mid()).entries(), dtype=float).reshape(n, n)
    if not np.isfinite(rounded).all():
        return None
    v = inverse * arb_mat(n, 1, np.linalg.eigh(rounded).eigenvectors[:, -1].tolist())
    return (v / inverse.trace().mid()).mid()


def _rayleigh(X: arb_mat, v: arb_mat) -> arb:
    return (v.transpose() * X * v)[0, 0] / (v.transpose() * v)[0, 0]


def _by_steady_state(A: Matrix, G: Matrix, allowance: Real) -> tuple[int, Matrix]:
    """If X ⪰ 0 and X ⪰ A X A' + G G', then X bounds every Gramian, and N steps hold at most (N − 1) X."""
    for guess in _steady_states(A.floats(), G.floats()):
        X = stored_matrix(guess)
        if eig_min(X).ball() > 0 and eig_min(X - A @ X @ A.T - G @ G.T).ball() > 0:
            v = stored_matrix(np.linalg.eigh(guess).eigenvectors[:, 0])
            steps = allowance * (v.T @ v)[0, 0] / (v.T @ (X @ v))[0, 0]
            return min(max(1, math.ceil(steps.enclose(1e-6)[0])), _MOST_STEPS), v
    raise InputError(f"above {MOST_STATES_DOUBLED} states, a two-point bound needs an A that is clearly stable")


def _steady_states(A: np.ndarray, G: np.ndarray) -> list[np.ndarray]:
    """Infinite Gramians in floats, with ever more noise added to every state to outweigh their rounding."""
    from scipy.linalg import solve_discrete_lyapunov

    with warnings.catch_warnings(action="ignore"):
        try:
            if not abs(np.linalg.eigvals(A)).max() < 1:
                return []
            X, padding = (solve_discrete_lyapunov(A, Q) for Q in (G @ G.T, np.eye(len(A))))
        except ValueError:
            return []
        guesses = [X + padding * np.linalg.norm(X) * share for share in (1e-12, 1e-9, 1e-6)]
    return [(guess + guess.T) / 2 for guess in guesses if np.isfinite(guess).all()]
