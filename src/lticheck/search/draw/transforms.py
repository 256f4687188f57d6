"""A whole example in another dimension, basis or scale."""

import math
from collections.abc import Iterator
from contextlib import suppress
from random import Random

import numpy as np

from lticheck.search.draw.genes import Genome
from lticheck.search.draw.places import (
    Place,
    finite_bounds,
    grid_at,
    is_input,
    map_grids,
    places,
    shape_of,
    typical_size,
    with_gene,
    with_grid,
)
from lticheck.strategies.grids import (
    ONE,
    Grid,
    approximately,
    exactly,
    floats,
    from_floats,
    resized,
    simplest_between,
    tidy_grid,
)
from lticheck.strategies.real_space import RealSpace


def _resize_integers(genome: Genome, size: int, change: int) -> Genome:
    """An integer that equals a dimension probably chose it."""
    chooser = next((g for g, gene in enumerate(genome) if gene.kind == "integer" and gene.value == size), None)
    drawn_first = chooser is not None and any(gene.has_grids for gene in genome[chooser:])
    return with_gene(genome, chooser, size + change) if chooser is not None and drawn_first else genome


def without_state(genome: Genome, size: int, i: int) -> Genome:
    def cut(X: Grid, place: Place) -> Grid:
        X = np.delete(X, i, 0) if X.shape[0] == size else X
        return np.delete(X, i, 1) if X.shape[1] == size and not is_input(place) else X

    return _resize_integers(map_grids(genome, cut), size, -1)


def smaller_shapes(genome: Genome) -> Iterator[Genome]:
    """Every way to drop one state from all matrices, or one row or column from one."""
    for size in sorted({size for shape in shape_of(genome) for size in shape if size > 1}, reverse=True):
        for i in reversed(range(size)):
            smaller = without_state(genome, size, i)
            yield smaller
            for place in places(smaller):
                if is_input(place) and grid_at(smaller, place).shape[1] > 1:
                    H = grid_at(smaller, place)
                    yield from (with_grid(smaller, place, np.delete(H, j, 1)) for j in range(H.shape[1]))
    for place in places(genome):
        X = grid_at(genome, place)
        for axis in (1,) if is_input(place) else (0, 1) if len(genome[place[0]].value) == 1 else ():
            if X.shape[axis] > 1:
                yield from (with_grid(genome, place, np.delete(X, j, axis)) for j in range(X.shape[axis]))


def with_extra_state(random: Random, genome: Genome, size: int) -> Genome:
    """The new state continues the pattern of the last ones, or is weakly attached."""
    weight = random.choice([ONE, ONE, ONE / 10])

    def extend(X: Grid, place: Place) -> Grid:
        rows, columns = X.shape[0] == size, X.shape[1] == size and not is_input(place)
        if genome[place[0]].kind == "float" or isinstance(genome[place[0]].domain, RealSpace):
            return X
        if is_input(place) and X.shape == (size, size) and random.choice([False, True]):  # Its own input too.
            Y = resized(X, size + 1, size + 1)
            Y[-1, -1] = abs(X).max()
            return Y
        Y = resized(X, X.shape[0] + rows, X.shape[1] + columns).copy()
        if rows and columns:
            Y[-1, 1:], Y[1:, -1] = X[-1] * weight, X[:, -1] * weight
            Y[-1, -2] = Y[-1, -2] or weight * random.choice([0, 1])
            Y[-2, -1] = Y[-2, -1] or weight * random.choice([0, 1])
        elif rows:
            Y[-1] = X[-1] * weight
        return Y

    return _resize_integers(map_grids(genome, extend), size, 1)


def in_basis(genome: Genome, inverse: np.ndarray, basis: np.ndarray) -> Genome:
    """The example in another basis, to the accuracy of floats."""

    def change(X: Grid, place: Place) -> Grid:
        if len(basis) not in X.shape:
            return X
        F = inverse @ floats(X) if X.shape[0] == len(basis) else floats(X)
        F = F @ basis if X.shape[1] == len(basis) and not is_input(place) else F
        return from_floats(np.where(abs(F) < 1e-14 * abs(F).max(), 0.0, F))

    return map_grids(genome, change)


def in_schur_basis(genome: Genome) -> Genome:
    """The first square matrix becomes triangular, but for its pairs of complex eigenvalues."""
    from scipy.linalg import schur

    squares = [X for place in places(genome) if 1 < len(X := grid_at(genome, place)) == X.shape[1]]
    if not squares:
        return genome
    with suppress(np.linalg.LinAlgError):
        U = schur(floats(squares[0]))[1]
        return in_basis(genome, U.T, U)
    return genome


def rescaled_state(genome: Genome, size: int, i: int, factor: object) -> Genome:
    """A diagonal similarity: it keeps eigenvalues and ranks, and moves norms."""

    def change(X: Grid, place: Place) -> Grid:
        X = X.copy()
        if X.shape[0] == size:
            X[i] = X[i] * factor
        if X.shape[1] == size and not is_input(place):
            X[:, i] = X[:, i] / factor
        return tidy_grid(X)

    return map_grids(genome, change)


def snapped(genome: Genome, tolerance: float, *, relative: bool = False) -> Genome:
    """Each entry as the simplest fraction nearby: within a share of itself, or else of its matrix's size."""

    def snap(X: Grid, _: Place) -> Grid:
        widths = exactly(tolerance) * abs(X) if relative else exactly(tolerance * typical_size(X))
        return np.frompyfunc(simplest_between, 2, 1)(X - widths, X + widths)

    return map_grids(genome, snap)


def generic(random: Random, genome: Genome) -> Genome:
    """The same shapes with Gaussian entries."""

    def draw(X: Grid, place: Place) -> Grid:
        if len(ends := finite_bounds(genome[place[0]])) == 2:
            return X * 0 + ends[0] + (ends[1] - ends[0]) * exactly(random.random())
        return from_floats(np.reshape([random.gauss(0, max(X.shape) ** -0.5) for _ in range(X.size)], X.shape))

    return map_grids(genome, draw)


def following_horizon(genome: Genome, ratio: float) -> Genome:
    """A longer horizon matters only if the diagonal moves nearer the unit circle with it."""

    def change(X: Grid, place: Place) -> Grid:
        X = X.copy()
        for i in range(len(X) if X.shape[0] == X.shape[1] and not is_input(place) else 0):
            if 0 < abs(x := approximately(X[i, i])) < 1:
                X[i, i] = exactly(math.copysign(abs(x) ** ratio, x))
        return X

    return map_grids(genome, change)
