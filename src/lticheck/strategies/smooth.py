"""Smooth maps from free numbers onto a strategy's set, in floats, so that a population can move without walls.

Each map sends 0 and ±1 to simple members. It only proposes: the exact membership test has the last word.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lticheck.quantities import batches
from lticheck.quantities.batches import Batch

_PAST_ROUNDING = 1 + 1e-10
_WIDE = 50
"""In a longer interval, orders of magnitude matter more than its far ends."""


class Style(NamedTuple):
    """A choice among the maps onto one set. Each makes another thin part of it wide."""

    stretched: bool = False
    """Numbers many orders of magnitude apart."""
    triangular: bool = False
    """A square matrix in its Schur form, so that its eigenvalues are entries."""
    rank: float = 1.0
    """Of a semidefinite matrix, as a share of its size."""
    nearness: float = 0.0
    """If positive, a matrix differs from the first one of its kind by about this much."""


class SmoothMap(NamedTuple):
    size: int
    grids: Callable[[Batch], tuple[Batch, ...]]
    """From free numbers of shape (batch, size) to the member's grids, each of shape (batch, rows, columns)."""


def unbounded(z: Batch, style: Style) -> Batch:
    return np.sinh(2 * z) if style.stretched else z


def interval(low: float, high: float, style: Style) -> SmoothMap:
    """Either end may be infinite."""
    return SmoothMap(1, lambda z: (between(low, high, z, style)[:, :, None],))


def between(low: float, high: float, z: Batch, style: Style) -> Batch:
    width = high - low
    if low < 0 < high:
        if width > _WIDE:
            return np.clip(unbounded(z, style), low, high)
        return low + width / 2 * (1 + np.sin(math.pi / 2 * z + math.asin(-(high + low) / width)))
    if low < 0:
        return -between(-high, -low, z, style)
    if math.isinf(width):
        return low + (np.exp(2 * z) if style.stretched else z * z)
    logarithmic = style.stretched and width > _WIDE
    return low + width * (1 / (1 + np.exp(-3 * z)) if logarithmic else np.sin(math.pi / 2 * z) ** 2)


def filled(free: np.ndarray, entries: Batch) -> Batch:
    """Matrices with these entries where the mask is true, and zeros elsewhere."""
    if free.all():
        return entries.reshape(-1, *free.shape)
    X = np.zeros((len(entries), *free.shape))
    X[:, free] = entries
    return X


def within(X: Batch, size: Batch, bound: float) -> Batch:
    """X, scaled so that its size folds back at the bound. The bound is then a smooth maximum, not a wall."""
    folded = abs(np.sin(math.pi / 2 * size))
    return batches.scaled(X, np.where(size > 0, bound * folded / size, 0.0))


def scaled_to_norm(X: Batch, bound: float) -> Batch:
    """Keeps zeros, symmetry and signs."""
    size = batches.norm(X)
    return batches.scaled(X, bound / np.where(size > 1, size * _PAST_ROUNDING, 1))


@batches.where_finite
def contraction(X: Batch) -> Batch:
    """Each singular value folded into [0, 1], so that many can be 1 at once."""
    squares, V = np.linalg.eigh(batches.transposed(X) @ X)
    gains = abs(np.sinc(np.sqrt(abs(squares)) / 2)) * (math.pi / 2)
    return X @ (V * gains[:, None, :]) @ batches.transposed(V)  # type: ignore[no-any-return]


@batches.where_finite
def orthonormal(X: Batch) -> Batch:
    U, _, V = np.linalg.svd(X, full_matrices=False)
    return U @ V  # type: ignore[no-any-return]
