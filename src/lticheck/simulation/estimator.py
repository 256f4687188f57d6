"""Ridge least squares on one recorded trajectory."""

from typing import Any, NamedTuple

import numpy as np
from flint import arb_mat

from lticheck.errors import InputError
from lticheck.exact.precision import working_precision
from lticheck.simulation.experiment import balls, entries, floats
from lticheck.simulation.options import RIDGE, finite

ACCURACY = 1e-9
PRECISIONS = (128, 512, 2048, 8192)
ROWS_HELD = 4096


class Estimate(NamedTuple):
    A: np.ndarray
    B: np.ndarray | None


def least_squares(states: Any, inputs: Any = None, *, ridge: float = RIDGE) -> Estimate:
    """The A and B that minimise Σ ‖x[k+1] − A x[k] − B u[k]‖² + ridge ‖[A B]‖²_F, however ill-conditioned the data.

    Rows are times. There may be as many inputs as states, or one fewer.
    """
    ridge, x = finite("ridge", ridge, zero=True), _series("states", states)
    samples, n = len(x) - 1, x.shape[1]
    if samples < 1 or n < 1:
        raise InputError(f"states needs a row for each of at least two times; got shape {x.shape}")
    u = np.empty((samples, 0)) if inputs is None else _series("inputs", inputs)
    if len(u) not in (samples, samples + 1):
        raise InputError(f"{len(x)} rows of states need {samples} or {len(x)} rows of inputs; got {len(u)}")
    Z, Y = np.hstack([x[:-1], u[:samples]]), x[1:]
    if Z.shape[1] > max(samples, 500):
        raise InputError(f"got {Z.shape[1]} states and inputs at only {len(x)} times; rows must be times")
    with np.errstate(all="ignore"):
        solution = _in_doubles(Z, Y, ridge)
    theta = (_in_balls(Z, Y, ridge) if solution is None else solution).T
    return Estimate(theta[:, :n], theta[:, n:] if theta.shape[1] > n else None)


def _series(name: str, values: Any) -> np.ndarray:
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO" or np.ma.is_masked(values):
            raise TypeError
        array = array.astype(float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be a full rectangular array of real numbers") from None
    if array.ndim not in (1, 2):
        raise InputError(f"{name} must have a row for each time; got shape {array.shape}")
    if not np.isfinite(array).all():
        raise InputError(f"{name} is not finite in row {np.argwhere(~np.isfinite(array))[0, 0]}")
    return array[:, None] if array.ndim == 1 else array


def _in_doubles(Z: np.ndarray, Y: np.ndarray, ridge: float) -> np.ndarray | None:
    """The solution by orthogonal factors, unless the usual estimate of its rounding error is too large."""
    d = Z.shape[1]
    Z, Y = np.vstack([Z, np.sqrt(ridge) * np.eye(d)]), np.pad(Y, ((0, d), (0, 0)))
    scale = np.linalg.norm(Z, axis=0)
    if not (np.isfinite(scale).all() and scale.all()):
        return None
    scaled, residuals, rank, singular = np.linalg.lstsq(Z / scale, Y)
    if rank < d:
        return None
    solution, least = scaled / scale[:, None], singular[-1]
    spread = np.linalg.norm(Y) + singular[0] * (np.linalg.norm(scaled) + np.sqrt(residuals.sum()) / least)
    doubt = np.finfo(float).eps * spread / least / scale.min()
    return solution if doubt < ACCURACY * np.abs(solution).max() else None


def _in_balls(Z: np.ndarray, Y: np.ndarray, ridge: float) -> np.ndarray:
    """The normal equations, in more bits each time, until the enclosure of the solution is narrow."""
    for bits in PRECISIONS:
        with working_precision(bits):
            gram, cross = balls(ridge * np.eye(Z.shape[1])), arb_mat(Z.shape[1], Y.shape[1])
            for start in range(0, len(Z), ROWS_HELD):
                rows = balls(Z[start : start + ROWS_HELD])
                gram += rows.transpose() * rows
                cross += rows.transpose() * balls(Y[start : start + ROWS_HELD])
            enclosure = gram.solve(cross, nonstop=True)
            solution, radius = floats(enclosure), max(float(ball.rad()) for ball in entries(enclosure).flat)
        if np.isfinite(solution).all() and radius <= np.finfo(float).eps * np.abs(solution).max():
            return solution
    raise InputError("the trajectory does not determine the system: its columns are dependent; use a ridge above 0")
