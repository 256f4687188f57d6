"""One identification experiment: a system, its white-noise input, the ridge and the random numbers."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb_mat, fmpq_mat

from lticheck.errors import InputError
from lticheck.exact.matrix import Matrix
from lticheck.exact.precision import FOURTH
from lticheck.exact.rationals import dyadic, rational
from lticheck.quantities.system import System
from lticheck.simulation.options import finite, whole

LANES = 64
"""Trials in a block. A block has a random stream of its own, so results do not depend on who computes it."""
MOST_COLUMNS = 600
"""States, inputs and noises together. A block's sums then take 200 MB."""
LARGEST_ENTRY = 10**100


class BeyondReach(InputError):
    """The data are too ill-conditioned, over too long a run, for the precision and time allowed."""


@dataclass(frozen=True, eq=False)
class Experiment:
    """Plain data, unlike a System, so that it can be sent to a worker."""

    exact: np.ndarray
    """[A B H] in rationals, without B if the input is zero."""
    regressors: int
    """The length of (x, u)."""
    seed: int
    ridge: float
    input_std: float

    @classmethod
    def of(cls, system: System, seed: Any, ridge: Any, input_std: Any) -> "Experiment":
        if not isinstance(system, System):
            raise InputError(f"expected a System(A, H, B); got {type(system).__name__}")
        ridge, input_std = finite("ridge", ridge, zero=True), finite("input_std", input_std, zero=True)
        parts = [system.A, system.H] if system.B is None or not input_std else [system.A, system.B, system.H]
        if (columns := sum(part.shape[1] for part in parts)) > MOST_COLUMNS:
            raise InputError(f"simulation takes at most {MOST_COLUMNS} states, inputs and noises in all; got {columns}")
        exact = np.hstack([_rationals(part) for part in parts])
        if abs(exact).max() * rational(max(input_std, 1)) > LARGEST_ENTRY:
            raise InputError(f"simulation takes entries up to {LARGEST_ENTRY:.0e}, counting the input's size")
        return cls(exact, columns - system.r, whole("seed", seed, 0), ridge, input_std)

    @property
    def n(self) -> int:
        return len(self.exact)

    @property
    def width(self) -> int:
        """The length of (x, u, w)."""
        return self.exact.shape[1]

    @property
    def drives(self) -> int:
        """The length of (u, w)."""
        return self.width - self.n

    @cached_property
    def dynamics(self) -> np.ndarray:
        return self.exact.astype(float)

    @cached_property
    def scales(self) -> np.ndarray:
        """The factors that turn (x, standard normals) into (x, u, w)."""
        scales = np.ones(self.width)
        scales[self.n : self.regressors] = self.input_std
        return scales

    def generator(self, block: int) -> np.random.Generator:
        """The block's standard normals, to be drawn in the shape (steps, drives, LANES)."""
        return np.random.Generator(np.random.SFC64(np.random.SeedSequence(self.seed, spawn_key=(block,))))


def blocks(trials: int) -> list[tuple[int, int]]:
    """Each block's number, and how many of its trials are wanted."""
    return [(block, min(LANES, trials - block * LANES)) for block in range(math.ceil(trials / LANES))]


def _rationals(M: Matrix) -> np.ndarray:
    """An irrational matrix is rounded to the most bits that a simulation uses."""
    exact = M.rational()
    return entries(exact) if exact is not None else np.frompyfunc(dyadic, 1, 1)(entries(M.ball(FOURTH).mid()))


def entries(M: arb_mat | fmpq_mat) -> np.ndarray:
    return np.fromiter(M.entries(), dtype=object).reshape(M.nrows(), M.ncols())


def balls(array: np.ndarray) -> arb_mat:
    return arb_mat(*array.shape, array.ravel().tolist())


def floats(M: arb_mat) -> np.ndarray:
    return np.fromiter(M.entries(), dtype=float).reshape(M.nrows(), M.ncols())
