"""Estimation errors in double precision, each kept only if rounding cannot have spoilt it.

With z = (x, u) and Θ = [A B], the estimate misses Θ by (H Σ w z' − ridge Θ)(Σ z z' + ridge I)⁻¹. Computing this
difference directly spares the cancellation in subtracting Θ from its estimate.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from lticheck.exact.precision import working_precision
from lticheck.simulation.experiment import LANES, Experiment, balls, floats

ROUNDING = 2.0**-49
"""The relative error assumed of a step, and of a sum of products."""
ACCURACY = 1e-3
"""The estimated relative error above which a result is discarded."""
STEPS_PER_CALL = 2048


@dataclass(frozen=True)
class Frame:
    """The experiment in coordinates T⁻¹(x, u), in which the drives are standard normal."""

    dynamics: np.ndarray
    inverse: np.ndarray
    """T⁻¹."""


def plain_frame(experiment: Experiment, horizon: int) -> Frame | None:
    """The system's own states, which keep it sparse."""
    return Frame(experiment.dynamics * experiment.scales, np.diag(1 / experiment.scales[: experiment.regressors]))


def whitened_frame(experiment: Experiment, horizon: int) -> Frame | None:
    """States whose expected Gram matrix at the horizon is near the identity. None if doubles cannot find them."""
    n, scaled = experiment.n, experiment.dynamics * experiment.scales
    root = _gramian_root(scaled[:, :n], scaled[:, n:], horizon)
    T = _triangle(root, np.sqrt(experiment.ridge / horizon) * np.eye(n)).T
    if not np.isfinite(T).all() or not np.diag(T).all() or np.linalg.cond(T) > 2.0**80:
        return None
    change, inverse = np.diag(experiment.scales), np.diag(1 / experiment.scales[: experiment.regressors])
    change[:n, :n] = T
    with working_precision(256):
        undo = balls(T).solve(balls(np.eye(n)), algorithm="approx")
        inverse[:n, :n] = floats(undo)
        return Frame(floats(undo * balls(experiment.exact) * balls(change)), inverse)


def _gramian_root(A: np.ndarray, G: np.ndarray, horizon: int) -> np.ndarray:
    """R such that R'R is the Gramian of (A, G) at the horizon."""
    root, doubled = np.zeros((0, len(A))), G.T
    for bit in reversed(f"{horizon:b}"):
        if bit == "1":
            root = _triangle(doubled, root @ A.T)
        doubled, A = _triangle(doubled, doubled @ A.T), A @ A
    return root


def _triangle(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.qr(np.vstack([top, bottom]), mode="r"))


def gram_matrices(experiment: Experiment, frame: Frame, block: int, samples: Sequence[int]) -> Iterator[np.ndarray]:
    """Σ z z' for each trial of the block, at each of the increasing sample counts. Here z also holds w."""
    from lticheck.simulation import kernel

    generator, rows, width = experiment.generator(block), kernel.packed(frame.dynamics), frame.dynamics.shape[1]
    state, sums = kernel.aligned_zeros(experiment.n, LANES), kernel.aligned_zeros(width, width, LANES)
    room, total, done = kernel.aligned_zeros(kernel.TILE + 1, width, LANES), np.zeros_like(sums), 0
    for count in samples:
        while done < count:
            # Short calls keep Ctrl-C prompt, and summing in two stages keeps rounding small.
            steps, sums[:] = min(STEPS_PER_CALL, count - done), 0
            kernel.advance(*rows, generator, steps, state, sums, room)
            total += sums
            done += steps
            if not np.isfinite(state).all():
                return
        lower = total.transpose(2, 0, 1)
        yield np.where(np.tri(width, dtype=bool), lower, lower.mT)


def block_errors(experiment: Experiment, frame: Frame, block: int, samples: Sequence[int]) -> np.ndarray:
    """‖Â − A‖, NaN where doubles cannot be trusted, and its control variate; each by trial and sample count."""
    errors, controls = readings = np.zeros((2, LANES, len(samples)))
    errors[:] = np.nan
    for column, sums in enumerate(gram_matrices(experiment, frame, block, samples)):
        with suppress(np.linalg.LinAlgError):
            errors[:, column] = _errors(experiment, frame, sums, samples[column])
            if not np.isnan(errors[:, column]).any():
                controls[:, column] = _controls(experiment, frame, sums)
    return readings


def _errors(experiment: Experiment, frame: Frame, sums: np.ndarray, count: int) -> np.ndarray:
    n, d, ridge = experiment.n, experiment.regressors, experiment.ridge
    theta, H = experiment.dynamics[:, :d], experiment.dynamics[:, d:]
    gram = sums[:, :d, :d] + ridge * frame.inverse @ frame.inverse.T
    scale = np.sqrt(np.einsum("tii->ti", gram))
    inverse = np.linalg.inv(gram / scale[:, :, None] / scale[:, None, :])
    bias, back = ridge * theta @ frame.inverse.T, frame.inverse[:, :n] / scale[:, :, None]
    scaled_miss = (H @ sums[:, d:, :d] - bias) / scale[:, None, :] @ inverse
    errors = spectral_norms(scaled_miss @ back)

    # A first-order estimate of what rounding did, valid while `condition * slip` is small.
    condition = _sizes(inverse)
    slip = ROUNDING * (1 + _drift(frame.dynamics, np.append(scale.max(axis=0), [count**0.5] * H.shape[1]), count))
    inputs = _sizes(scaled_miss) + np.linalg.norm(H) * count**0.5 + _sizes(bias / scale[:, None, :])
    doubt = (ROUNDING * inputs + slip * _sizes(scaled_miss) / np.sqrt(condition)) * _sizes(inverse @ back)
    trusted = (ROUNDING * condition + slip * np.sqrt(condition) <= ACCURACY) & (doubt <= ACCURACY * errors)
    return np.where(trusted & np.isfinite(errors), errors, np.nan)


def _controls(experiment: Experiment, frame: Frame, sums: np.ndarray) -> np.ndarray:
    """A variable of mean zero that rises and falls with the error, so that subtracting it steadies an average.

    For a fixed W, ‖H Σ w z' W‖²_F has the mean of ‖H‖²_F tr(W' Σ z z' W), since each w is independent of its z. It is
    near the squared error when W inverts a typical Gram matrix, which each half of a block takes from the other.
    """
    d = experiment.regressors
    halves, H = sums.reshape(2, -1, *sums.shape[1:]), experiment.dynamics[:, d:]
    typical = halves[::-1, :, :d, :d].mean(axis=1, keepdims=True) + experiment.ridge * frame.inverse @ frame.inverse.T
    W = np.linalg.solve(typical, frame.inverse[:, : experiment.n])
    seen = np.square(H / np.linalg.norm(H) @ halves[..., d:, :d] @ W).sum(axis=(2, 3))
    expected = (halves[..., :d, :d] * (W @ W.mT)).sum(axis=(2, 3))
    controls = (seen - expected) / (typical * (W @ W.mT)).sum(axis=(2, 3))
    return np.nan_to_num(controls.ravel(), posinf=0, neginf=0)


def _drift(dynamics: np.ndarray, scale: np.ndarray, count: int) -> float:
    """How far the system amplifies the rounding of its own states, each measured against its typical size."""
    n = len(dynamics)
    relative = dynamics * scale / scale[:n, None]
    return float(np.linalg.norm(_gramian_root(relative[:, :n], np.diag(np.abs(relative).sum(axis=1)), count)))


def _sizes(stack: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("tij,tij->t", stack, stack))


def spectral_norms(stack: np.ndarray) -> np.ndarray:
    """NaN for a matrix that is not finite."""
    size = np.abs(stack).max(axis=(1, 2), initial=np.finfo(float).tiny)
    unit = np.nan_to_num(stack / size[:, None, None])
    return np.sqrt(np.linalg.eigvalsh(unit @ unit.mT)[:, -1]) * size
