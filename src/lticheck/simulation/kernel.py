"""The compiled loop. Trials run along the last axis, so each statement becomes vector instructions."""

import math

import numpy as np
from numba import njit

from lticheck.files import cached
from lticheck.simulation.experiment import LANES

TILE = 8
"""Steps whose products are summed in registers before the sums in memory are touched."""
GROUP = 4
"""Entries of a row of the dynamics that are applied together."""


def aligned_zeros(*shape: int) -> np.ndarray:
    """Zeros that start on a cache line. Vectors that straddle two lines slow the kernel by half."""
    room = np.zeros(math.prod(shape) + 8)
    return room[-room.ctypes.data % 64 // 8 :][: math.prod(shape)].reshape(shape)


def packed(dynamics: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's non-zero entries, moved to its front: their count, columns and values."""
    padded = np.pad(dynamics, ((0, 0), (0, GROUP)))
    columns = np.argsort(padded == 0, axis=1, kind="stable")
    values = np.ascontiguousarray(np.take_along_axis(padded, columns, axis=1))
    return np.count_nonzero(padded, axis=1), np.ascontiguousarray(columns % dynamics.shape[1], dtype=np.uint64), values


@cached
@njit(nogil=True, fastmath={"contract"})
def advance(
    counts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    generator: np.random.Generator,
    steps: int,
    state: np.ndarray,
    sums: np.ndarray,
    z: np.ndarray,
) -> None:
    """Move `state` on by `steps`, adding z z' to the lower triangle of `sums`, where z is the state and its drives.

    The argument `z` is room for TILE + 1 steps of them.
    """
    n, width = len(state), len(sums)
    for start in range(0, steps, TILE):
        length = min(TILE, steps - start)
        for i in range(n):
            for lane in range(LANES):
                z[0, i, lane] = state[i, lane]
        for t in range(length):
            for i in range(n, width):
                for lane in range(LANES):
                    z[t, i, lane] = generator.standard_normal()
            now, following = z[t], z[t + 1]
            for i in range(n):
                for lane in range(LANES):
                    following[i, lane] = 0.0
                for k in range(0, counts[i], GROUP):
                    a, b, c, d = values[i, k], values[i, k + 1], values[i, k + 2], values[i, k + 3]
                    p, q, r, s = columns[i, k], columns[i, k + 1], columns[i, k + 2], columns[i, k + 3]
                    for lane in range(LANES):
                        following[i, lane] += a * now[p, lane] + b * now[q, lane] + c * now[r, lane] + d * now[s, lane]
        for i in range(n):
            for lane in range(LANES):
                state[i, lane] = z[length, i, lane]
        z[length:TILE] = 0.0
        for i in range(width):
            for j in range(i + 1):
                for lane in range(LANES):
                    total = sums[i, j, lane]
                    for t in range(TILE):
                        total += z[t, i, lane] * z[t, j, lane]
                    sums[i, j, lane] = total
