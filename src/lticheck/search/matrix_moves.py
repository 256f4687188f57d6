"""Edits of a whole matrix, towards the structures at which inequalities are tight."""

from collections.abc import Callable
from random import Random

import numpy as np

from lticheck.search.entry_moves import any_factor, snapped, step_size
from lticheck.strategies.grids import ONE, ZERO, Grid, blank, exactly, floats, from_floats, resized, unit_diagonal

_MatrixMove = Callable[[Random, Grid, Grid], Grid]


def typical_size(X: Grid) -> float:
    return float(abs(floats(X)).max(initial=0)) or 1.0


def noise(random: Random, shape: tuple[int, ...]) -> np.ndarray:
    return np.array([random.gauss(0, 1) for _ in range(shape[0] * shape[1])]).reshape(shape)


def _jitter(random: Random, X: Grid, other: Grid) -> Grid:
    F, shake = floats(X), noise(random, X.shape) * step_size(random) / 2
    return from_floats(F * np.exp(shake) if random.random() < 0.6 else F + shake * typical_size(X))


def _scale_part(random: Random, X: Grid, other: Grid) -> Grid:
    i, j = np.indices(X.shape)
    row, column = random.randrange(X.shape[0]), random.randrange(X.shape[1])
    part = random.choice([i == row, j == column, i == j, i != j, j > i, j < i, abs(i - j) > 1])
    return np.where(part, X * (any_factor(random) if random.random() < 0.75 else random.choice([ZERO, -ONE])), X)


def _symmetry(random: Random, X: Grid, other: Grid) -> Grid:
    mirrored = resized(X.T, *X.shape)
    return random.choice([mirrored, (X + mirrored) / 2, (X - mirrored) / 2, abs(X), X[::-1, ::-1]])


def _repeat_line(random: Random, X: Grid, other: Grid) -> Grid:
    X = X.copy()
    lines = X if random.random() < 0.5 else X.T
    i, j = random.randrange(len(lines)), random.randrange(len(lines))
    lines[i] = lines[j] * random.choice([ONE, -ONE]) + lines[i] * random.choice([ZERO, exactly(step_size(random))])
    return X


def _constant_band(random: Random, X: Grid, other: Grid) -> Grid:
    i, j = np.indices(X.shape)
    row, column = random.randrange(X.shape[0]), random.randrange(X.shape[1])
    column = min(row, X.shape[1] - 1) if random.random() < 0.5 else column
    return np.where(j - i == column - row, X[row, column], X)


def _shift(random: Random, X: Grid, other: Grid) -> Grid:
    return X + unit_diagonal(*X.shape) * exactly(random.gauss(0, typical_size(X) * step_size(random)))


def _snap(random: Random, X: Grid, other: Grid) -> Grid:
    return snapped_grid(X, step_size(random) / 3, relative=random.random() < 0.5)


def snapped_grid(X: Grid, tolerance: float, *, relative: bool) -> Grid:
    width = exactly(tolerance if relative else tolerance * typical_size(X))
    return np.frompyfunc(lambda x: snapped(x, width * abs(x) if relative else width), 1, 1)(X)


def _reshape_spectrum(random: Random, X: Grid, other: Grid) -> Grid:
    U, s, V = np.linalg.svd(floats(X), full_matrices=False)
    kind = random.randrange(4)
    if kind == 0:
        s[1:] = 0
    elif kind == 1:
        s[:] = random.choice(list(s))
    else:
        s[-1 if kind == 2 else random.randrange(len(s))] *= float(any_factor(random))
    return from_floats((U * s) @ V)


def _copy_other(random: Random, X: Grid, other: Grid) -> Grid:
    source = other.T if random.random() < 0.3 else other
    if random.random() < 0.15:
        source = from_floats(np.linalg.pinv(floats(source)))
    return resized(source, *X.shape) * random.choice([ONE, -ONE]) * random.choice([ONE, any_factor(random)])


def _approach_other(random: Random, X: Grid, other: Grid) -> Grid:
    target = resized(other, *X.shape)
    return target + (X - target) * any_factor(random) / random.choice([1, 2, 10])


def _align(random: Random, X: Grid, other: Grid) -> Grid:
    """A rank-one matrix along the weakest or the strongest direction of another."""
    U, s, V = np.linalg.svd(floats(other), full_matrices=False)
    k = random.choice([0, -1])
    left, right = (U[:, k], V[k]) if random.random() < 0.6 else (random.choice([U[:, k], V[k]]),) * 2
    if random.random() < 0.2:
        left = right = np.linalg.eig(floats(resized(other, len(other), len(other))))[1][:, k].real
    direction = np.outer(left, right if X.shape[1] > 1 else [1.0])
    size = random.choice([typical_size(X), s[k], s[k] * random.random()]) * random.choice([-1, 1])
    return resized(from_floats(direction * size), *X.shape)


def _lone_entry(random: Random, X: Grid, other: Grid) -> Grid:
    result = blank(*X.shape)
    result.flat[random.randrange(X.size)] = exactly(typical_size(X))
    return result


_MATRIX_MOVES: list[tuple[int, _MatrixMove]] = [
    (8, _jitter),
    (6, lambda random, X, other: X * any_factor(random)),
    (8, _scale_part),
    (2, _symmetry),
    (1, _repeat_line),
    (2, _constant_band),
    (2, _shift),
    (2, _snap),
    (3, _reshape_spectrum),
    (2, _copy_other),
    (2, _approach_other),
    (2, _align),
    (1, _lone_entry),
]
_MATRIX_TABLE = [move for weight, move in _MATRIX_MOVES for _ in range(weight)]


def moved_matrix(random: Random, X: Grid, other: Grid) -> Grid:
    """`other` is some matrix of the same example."""
    try:
        with np.errstate(all="ignore"):
            return random.choice(_MATRIX_TABLE)(random, X, other)
    except np.linalg.LinAlgError:
        return X
