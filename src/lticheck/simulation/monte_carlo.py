"""Trajectories of x[k+1] = A x[k] + B u[k] + H w[k], and the errors of least squares on them."""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lticheck.errors import InputError
from lticheck.executors import WorkerLost, run_tasks
from lticheck.quantities.system import System
from lticheck.simulation import doubles, precise
from lticheck.simulation.experiment import LANES, BeyondReach, Experiment, blocks
from lticheck.simulation.options import RIDGE, whole

MOST_ENTRIES = 10**8


@dataclass(frozen=True)
class Trajectories:
    """Arrays indexed by trial, time and component. There is one more state than there are inputs and noises."""

    states: np.ndarray
    inputs: np.ndarray
    noises: np.ndarray


def simulate(
    system: System, samples: int, *, trials: int = 1, seed: int = 0, input_std: float = 1, start: Any = None
) -> Trajectories:
    """Whole trajectories in double precision, from the random numbers that `estimation_errors` uses."""
    experiment = Experiment.of(system, seed, 0, input_std)
    samples, trials, n = whole("samples", samples, 0), whole("trials", trials, 1), system.n
    if (samples + 1) * trials * experiment.width > MOST_ENTRIES:
        raise InputError(f"these trajectories hold over {MOST_ENTRIES:,} numbers; estimation_errors stores none")
    drives = np.concatenate([_normals(experiment, *block, samples) for block in blocks(trials)]) * experiment.scales[n:]
    states = np.zeros((trials, samples + 1, n))
    if start is not None:
        if np.size(start) != n or not np.isfinite(np.asarray(start, dtype=float)).all():
            raise InputError(f"start must be {n} finite numbers")
        states[:, 0] = np.ravel(start)
    states[:, 1:] = drives @ experiment.dynamics[:, n:].T
    with np.errstate(all="ignore"):
        for k in range(samples):
            states[:, k + 1] += states[:, k] @ experiment.dynamics[:, :n].T
    if not np.isfinite(states).all():
        raise BeyondReach(f"the states overflow double precision within {samples:,} steps")
    return Trajectories(states, *np.split(drives, [experiment.regressors - n], axis=2))


def _normals(experiment: Experiment, block: int, lanes: int, samples: int) -> np.ndarray:
    generator, normals = experiment.generator(block), np.empty((lanes, samples, experiment.drives))
    for part in np.split(normals, range(1024, samples, 1024), axis=1):
        part[:] = generator.standard_normal((*part.shape[1:], LANES)).transpose(2, 0, 1)[:lanes]
    return normals


def estimation_errors(
    system: System,
    samples: int | Iterable[int],
    *,
    trials: int = 1000,
    seed: int = 0,
    ridge: float = RIDGE,
    input_std: float = 1,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> np.ndarray:
    """‖Â − A‖ of ridge least squares in each trial. Given several sample counts, each gets a column."""
    experiment = Experiment.of(system, seed, ridge, input_std)
    counts = [whole("samples", count, 1) for count in (samples if isinstance(samples, Iterable) else [samples])]
    if not counts:
        raise InputError("samples is empty")
    increasing, columns = np.unique(counts, return_inverse=True)
    errors = measure(experiment, increasing.tolist(), whole("trials", trials, 1), jobs, scheduler)[0][:, columns]
    return errors if isinstance(samples, Iterable) else errors[:, 0]


def measure(
    experiment: Experiment, samples: Sequence[int], trials: int, jobs: int | None, scheduler: str | None
) -> np.ndarray:
    """The errors and their control variates, each by trial and by increasing sample count."""
    found = {}
    work = partial(_block_errors, experiment, samples)
    with closing(run_tasks(work, blocks(trials), jobs=jobs, scheduler=scheduler)) as results:
        for block, errors in results:
            if isinstance(errors, WorkerLost):
                raise ChildProcessError(errors.reason)
            found[block] = errors
    return np.concatenate([found[block] for block in blocks(trials)], axis=1)


def _block_errors(experiment: Experiment, samples: Sequence[int], task: tuple[int, int]) -> np.ndarray:
    """Try the methods from the fastest to the surest, each on what the earlier ones left."""
    block, lanes = task
    errors, controls = readings = np.zeros((2, lanes, len(samples)))
    errors[:] = np.nan

    def gaps() -> tuple[np.ndarray, list[int]]:
        columns = np.flatnonzero(np.isnan(errors).any(axis=0))
        return columns, [samples[column] for column in columns.tolist()]

    def fill(columns: np.ndarray, found: np.ndarray) -> None:
        errors[:, columns] = np.where(np.isnan(errors[:, columns]), found, errors[:, columns])

    for choose_frame in (doubles.plain_frame, doubles.whitened_frame):
        columns, counts = gaps()
        with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            if counts and (frame := choose_frame(experiment, counts[-1])):
                found, controls[:, columns] = doubles.block_errors(experiment, frame, block, counts)[:, :lanes]
                fill(columns, found)
    columns, counts = gaps()
    if counts:
        fill(columns, precise.block_errors(experiment, block, counts, np.isnan(errors[:, columns])))
    if np.isnan(errors).any():
        raise BeyondReach("the estimation errors are too large for double precision")
    return readings
