"""Edits of a whole matrix, given some other one, towards the structures at which inequalities are tight."""

from random import Random

import numpy as np

from lticheck.search.entry_moves import any_factor, snapped, step_size
from lticheck.strategies.grids import ONE, ZERO, Grid, blank, exactly, floats, from_floats, resized, unit_diagonal


def typical_size(X: Grid) -> float:
    return float(abs(floats(X)).max(initial=0)) or 1.0


def noise(random: Random, shape: tuple[int, ...]) -> np.ndarray:
    return np.array([random.gauss(0, 1) for _ in range(shape[0] * shape[1])]).reshape(shape)


def jitter(random: Random, X: Grid, other: Grid) -> Grid:
    F, shake = floats(X), noise(random, X.shape) * step_size(random) / 2
    return from_floats(random.choice([F * np.exp(shake), F + shake * typical_size(X)]))


def scale_part(random: Random, X: Grid, other: Grid) -> Grid:
    i, j = np.indices(X.shape)
    row, column = random.randrange(X.shape[0]), random.randrange(X.shape[1])
    part = random.choice([i == row, j == column, i == j, i != j, j > i, j < i, abs(i - j) > 1])
    return np.where(part, X * random.choice([*[any_factor(random)] * 6, ZERO, -ONE]), X)


def symmetry(random: Random, X: Grid, other: Grid) -> Grid:
    mirrored = resized(X.T, *X.shape)
    return random.choice([mirrored, (X + mirrored) / 2, (X - mirrored) / 2, abs(X), X[::-1, ::-1]])


def repeat_line(random: Random, X: Grid, other: Grid) -> Grid:
    X = X.copy()
    lines = random.choice([X, X.T])
    i, j = random.randrange(len(lines)), random.randrange(len(lines))
    lines[i] = lines[j] * random.choice([ONE, -ONE]) + lines[i] * random.choice([ZERO, exactly(step_size(random))])
    return X


def constant_band(random: Random, X: Grid, other: Grid) -> Grid:
    i, j = np.indices(X.shape)
    row, column = random.randrange(X.shape[0]), random.randrange(X.shape[1])
    column = random.choice([min(row, X.shape[1] - 1), column])
    return np.where(j - i == column - row, X[row, column], X)


def shift(random: Random, X: Grid, other: Grid) -> Grid:
    return X + unit_diagonal(*X.shape) * exactly(random.gauss(0, typical_size(X) * step_size(random)))


def snap(random: Random, X: Grid, other: Grid) -> Grid:
    return snapped_grid(X, step_size(random) / 3, relative=random.choice([False, True]))


def snapped_grid(X: Grid, tolerance: float, *, relative: bool) -> Grid:
    width = exactly(tolerance if relative else tolerance * typical_size(X))
    return np.frompyfunc(lambda x: snapped(x, width * abs(x) if relative else width), 1, 1)(X)


def reshape_spectrum(random: Random, X: Grid, other: Grid) -> Grid:
    U, s, V = np.linalg.svd(floats(X), full_matrices=False)
    kind = random.randrange(4)
    if kind == 0:
        s[1:] = 0
    elif kind == 1:
        s[:] = random.choice(list(s))
    else:
        s[-1 if kind == 2 else random.randrange(len(s))] *= float(any_factor(random))
    return from_floats((U * s) @ V)


def copy_other(random: Random, X: Grid, other: Grid) -> Grid:
    source = random.choice([other, other, other, other.T, from_floats(np.linalg.pinv(floats(other)))])
    return resized(source, *X.shape) * random.choice([ONE, -ONE]) * random.choice([ONE, any_factor(random)])


def approach_other(random: Random, X: Grid, other: Grid) -> Grid:
    target = resized(other, *X.shape)
    return target + (X - target) * any_factor(random) / random.choice([1, 2, 10])


def align(random: Random, X: Grid, other: Grid) -> Grid:
    """A rank-one matrix along the weakest or the strongest direction of another."""
    U, s, V = np.linalg.svd(floats(other), full_matrices=False)
    k = random.choice([0, -1])
    u, v, w = U[:, k], V[k], np.linalg.eig(floats(resized(other, len(other), len(other))))[1][:, k].real
    left, right = random.choice([(u, v), (u, v), (u, v), (u, u), (v, v), (w, w)])
    direction = np.outer(left, right if X.shape[1] > 1 else [1.0])
    size = random.choice([typical_size(X), s[k], s[k] * random.random()]) * random.choice([-1, 1])
    return resized(from_floats(direction * size), *X.shape)


def lone_entry(random: Random, X: Grid, other: Grid) -> Grid:
    result = blank(*X.shape)
    result.flat[random.randrange(X.size)] = exactly(typical_size(X))
    return result
