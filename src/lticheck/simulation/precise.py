"""Estimation errors in as many bits as the data need, from the same random numbers as in double precision."""

import math
from collections.abc import Sequence

import numpy as np
from flint import arb, arb_mat

from lticheck.exact.precision import working_precision
from lticheck.simulation.doubles import spectral_norms
from lticheck.simulation.experiment import LANES, BeyondReach, Experiment, balls, entries, floats

SPARE_BITS = 64
MOST_BITS = 4096
MOST_WORK = 10**8
"""Products of two 64-bit words in one trial's Gram matrix; a few seconds."""
LEAST_RIDGE = 2.0**-400
"""Stands in for a ridge of zero. The limit is the least-squares solution of least norm."""
ENTRIES_HELD = 2**17


def bits_needed(experiment: Experiment, horizon: int) -> int:
    """Enough to resolve the ridge beside the largest Gram matrix to be expected, whatever its conditioning."""
    with working_precision(256 + 8 * experiment.n):
        power = balls(experiment.exact[:, : experiment.n])
        growth = balls(np.eye(experiment.n))
        for _ in range((horizon - 1).bit_length()):
            growth, power = (growth + power * growth * power.transpose()).mid(), (power * power).mid()
        gain = 1 + arb(np.abs(experiment.dynamics * experiment.scales).sum() + experiment.input_std)
        spread = 1 + abs(growth.trace()) * gain * gain * horizon / min(experiment.ridge or LEAST_RIDGE, 1)
        return SPARE_BITS + math.ceil(min(float(spread.log()) / math.log(2), 1e9))


def block_errors(experiment: Experiment, block: int, samples: Sequence[int], wanted: np.ndarray) -> np.ndarray:
    """‖Â − A‖ for the (trial, sample count) pairs marked in `wanted`; NaN elsewhere."""
    bits, width = bits_needed(experiment, samples[-1]), experiment.width
    if bits > MOST_BITS or samples[-1] * width**2 * bits // 64 > MOST_WORK:
        raise BeyondReach(f"{samples[-1]:,} samples are too ill-conditioned to simulate: they need {bits:,} bits")
    errors, lanes = np.full(wanted.shape, np.nan), np.flatnonzero(wanted.any(axis=1))
    with working_precision(bits):
        # Trials go in groups, as a ball takes over ten times the memory of a double.
        for group in np.array_split(lanes, min(len(lanes), math.ceil(len(lanes) * width**2 / ENTRIES_HELD))):
            run = _Run(experiment, block, group)
            for column, count in enumerate(samples):
                run.advance_to(count)
                for position in np.flatnonzero(wanted[group, column]).tolist():
                    errors[group[position], column] = run.error(position)
    return errors


class _Run:
    """Some trials of one block. Balls serve as long floats: their radii are dropped."""

    def __init__(self, experiment: Experiment, block: int, lanes: np.ndarray) -> None:
        self.experiment, self.lanes, self.generator, self.done = experiment, lanes, experiment.generator(block), 0
        n, d, dynamics = experiment.n, experiment.regressors, experiment.exact
        ridge = arb(experiment.ridge or LEAST_RIDGE)
        self.transition, self.drive = balls(dynamics[:, :n].T).mid(), balls(dynamics[:, n:].T).mid()
        self.H, self.bias = balls(dynamics[:, d:].T).mid(), balls(dynamics[:, :d].T).mid() * ridge
        self.states = arb_mat(len(lanes), n)
        self.grams = [balls(np.eye(d)) * ridge] * len(lanes)
        self.crosses = [arb_mat(d, dynamics.shape[1] - d)] * len(lanes)

    def advance_to(self, count: int) -> None:
        stride = max(1, ENTRIES_HELD // (len(self.lanes) * self.experiment.width))
        while self.done < count:
            self._advance(min(stride, count - self.done))

    def _advance(self, steps: int) -> None:
        n, d = self.experiment.n, self.experiment.regressors
        normals = self.generator.standard_normal((steps, self.experiment.drives, LANES))
        drives = normals[:, :, self.lanes].mT * self.experiment.scales[n:]
        history = []
        for drive in drives:
            history.append(entries(self.states))
            self.states = (self.states * self.transition + balls(drive) * self.drive).mid()
        regressors = np.concatenate([history, drives[:, :, : d - n]], axis=2)
        for position in range(len(self.lanes)):
            Z = balls(regressors[:, position])
            transposed = Z.transpose()
            self.grams[position] += transposed * Z
            self.crosses[position] += transposed * balls(drives[:, position, d - n :])
        self.done += steps

    def error(self, position: int) -> float:
        miss = self.grams[position].solve(self.crosses[position] * self.H - self.bias, algorithm="approx")
        return spectral_norms(floats(miss)[None, : self.experiment.n])[0]
