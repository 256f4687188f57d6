"""Edits of a whole example: of one part, of all scales together, of its basis or of its dimension."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random

import numpy as np
from flint import fmpq

from lticheck.search.entry_moves import any_factor, moved_entry, moved_integer
from lticheck.search.genes import Gene, Genome
from lticheck.search.matrix_moves import moved_matrix, noise, typical_size
from lticheck.strategies.grids import ONE, Grid, approximately, exactly, floats, from_floats, resized, tidy
from lticheck.strategies.real_space import RealSpace

Place = tuple[int, int]
"""A gene, and one of its grids."""
_tidy = np.frompyfunc(tidy, 1, 1)


def places(genome: Genome) -> list[Place]:
    return [(g, k) for g, gene in enumerate(genome) if gene.has_grids for k in range(len(gene.value))]


def grid_at(genome: Genome, place: Place) -> Grid:
    return genome[place[0]].value[place[1]]  # type: ignore[no-any-return]


def with_gene(genome: Genome, g: int, value: object) -> Genome:
    return (*genome[:g], genome[g].edited(value), *genome[g + 1 :])


def with_grid(genome: Genome, place: Place, X: Grid) -> Genome:
    g, k = place
    return with_gene(genome, g, (*genome[g].value[:k], X, *genome[g].value[k + 1 :]))


def with_entry(genome: Genome, place: Place, index: int | np.ndarray, x: object) -> Genome:
    X = grid_at(genome, place).copy()
    X.flat[index] = x
    return with_grid(genome, place, X)


def map_grids(genome: Genome, change: Callable[[Grid, Place], Grid]) -> Genome:
    return tuple(
        gene.edited(tuple(change(X, (g, k)) for k, X in enumerate(gene.value))) if gene.has_grids else gene
        for g, gene in enumerate(genome)
    )


def free_indices(genome: Genome, place: Place) -> list[int]:
    gene = genome[place[0]]
    if gene.kind == "float":
        return [0]
    return np.flatnonzero(gene.domain.free_entries(gene.value)[place[1]]).tolist()  # type: ignore[no-any-return]


def shape_of(genome: Genome) -> tuple[tuple[int, ...], ...]:
    return tuple(X.shape for gene in genome if gene.has_grids for X in gene.value)


def is_horizon(gene: Gene) -> bool:
    """An integer of wide range, which counts steps rather than states."""
    return gene.kind == "integer" and (None in gene.domain or gene.domain[1] - gene.domain[0] > 12)


def _is_input(place: Place) -> bool:
    """A system's H, whose columns are inputs even where there are as many as states."""
    return place[1] == 1


def _resize_integers(genome: Genome, size: int, change: int) -> Genome:
    """An integer that equals a dimension probably chose it."""
    chooser = next((g for g, gene in enumerate(genome) if gene.kind == "integer" and gene.value == size), None)
    drawn_first = chooser is not None and any(gene.has_grids for gene in genome[chooser:])
    return with_gene(genome, chooser, size + change) if chooser is not None and drawn_first else genome


def without_state(genome: Genome, size: int, i: int) -> Genome:
    def cut(X: Grid, place: Place) -> Grid:
        X = np.delete(X, i, 0) if X.shape[0] == size else X
        return np.delete(X, i, 1) if X.shape[1] == size and not _is_input(place) else X

    return _resize_integers(map_grids(genome, cut), size, -1)


def smaller_shapes(genome: Genome) -> Iterator[Genome]:
    """Every way to drop one state from all matrices, or one row or column from one."""
    for size in sorted({size for shape in shape_of(genome) for size in shape if size > 1}, reverse=True):
        for i in reversed(range(size)):
            smaller = without_state(genome, size, i)
            yield smaller
            for place in places(smaller):
                if _is_input(place) and grid_at(smaller, place).shape[1] > 1:
                    H = grid_at(smaller, place)
                    yield from (with_grid(smaller, place, np.delete(H, j, 1)) for j in range(H.shape[1]))
    for place in places(genome):
        X = grid_at(genome, place)
        for axis in (1,) if _is_input(place) else (0, 1) if len(genome[place[0]].value) == 1 else ():
            if X.shape[axis] > 1:
                yield from (with_grid(genome, place, np.delete(X, j, axis)) for j in range(X.shape[axis]))


def with_extra_state(random: Random, genome: Genome, size: int) -> Genome:
    """The new state continues the pattern of the last ones, or is weakly attached."""
    weight = random.choice([ONE, ONE, any_factor(random) / 10])

    def extend(X: Grid, place: Place) -> Grid:
        rows, columns = X.shape[0] == size, X.shape[1] == size and not _is_input(place)
        if genome[place[0]].kind == "float" or isinstance(genome[place[0]].domain, RealSpace):
            return X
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
        F = F @ basis if X.shape[1] == len(basis) and not _is_input(place) else F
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
        if X.shape[1] == size and not _is_input(place):
            X[:, i] = X[:, i] / factor
        return _tidy(X)  # type: ignore[no-any-return]

    return map_grids(genome, change)


def generic(random: Random, genome: Genome, triangular: bool) -> Genome:
    """The same shapes with Gaussian entries. A matrix may lie near an earlier one of its shape."""
    earlier: dict[tuple[int, ...], np.ndarray] = {}

    def draw(X: Grid, place: Place) -> Grid:
        if len(ends := _finite_bounds(genome[place[0]])) == 2:
            return X * 0 + ends[0] + (ends[1] - ends[0]) * exactly(random.random())
        F = noise(random, X.shape) / math.sqrt(max(X.shape))
        if X.shape in earlier and random.random() < 0.3:
            F = earlier[X.shape] + 0.3 * F
        elif triangular and not earlier and X.shape[0] == X.shape[1]:
            F = np.triu(F, 1) * 2 + np.diag(F.diagonal() / 2)
        earlier[X.shape] = F
        return from_floats(F)

    return map_grids(genome, draw)


class Mover:
    """Draws random edits. With `keep_shape`, dimensions and discrete choices stay as they are."""

    def __init__(self, random: Random, *, keep_shape: bool = False, keep_horizons: bool = False) -> None:
        self.random = random
        self._keep_shape, self._keep_horizons = keep_shape, keep_horizons

    def __call__(self, genome: Genome) -> Genome:
        genome = self._move(genome)
        while self.random.random() < 0.25:
            genome = self._move(genome)
        return genome

    def _move(self, genome: Genome) -> Genome:
        random, spots = self.random, places(genome)
        discrete = [g for g, gene in enumerate(genome) if not gene.has_grids and self._may_change(gene)]
        if discrete and random.random() < (min(0.35, len(discrete) / (len(discrete) + 5 * len(spots))) if spots else 1):
            return self._move_discrete(genome, random.choice(discrete))
        if not spots:
            return genome
        place = random.choices(spots, [grid_at(genome, spot).size ** 0.5 for spot in spots])[0]
        X, other, kind = grid_at(genome, place), grid_at(genome, random.choice(spots)), random.random()
        if kind < 0.06:
            factor = any_factor(random)
            powers = {spot: random.choice([1, 1, 1, 0, -1]) if kind < 0.03 else 1 for spot in spots}
            return map_grids(genome, lambda Y, spot: _tidy(Y * factor ** powers[spot]))
        if kind < 0.08:
            return self._redraw(genome, place[0])
        if kind < 0.12 and not self._keep_shape:
            return self._move_shape(genome, X)
        if kind < 0.16 and len(X) > 1:
            return rescaled_state(genome, len(X), random.randrange(len(X)), any_factor(random))
        if kind < 0.5 and X.size > 1:
            return with_grid(genome, place, _tidy(moved_matrix(random, X, other)))
        index = random.choice(free_indices(genome, place))
        if kind < 0.4 and (ends := _finite_bounds(genome[place[0]])):
            return with_entry(genome, place, index, random.choice(ends))
        size = abs(approximately(X.flat[index])) if random.random() < 0.3 else 0.0
        x = moved_entry(random, X.flat[index], size or typical_size(X), other.flat[random.randrange(other.size)])
        return with_entry(genome, place, index, x)

    def _may_change(self, gene: Gene) -> bool:
        if is_horizon(gene):
            return not self._keep_horizons and (not self._keep_shape or abs(gene.value) > 4)
        return not self._keep_shape

    def _redraw(self, genome: Genome, g: int) -> Genome:
        return genome if self._keep_shape and len(places(genome)) < 3 else (*genome[:g], *genome[g + 1 :])

    def _move_shape(self, genome: Genome, X: Grid) -> Genome:
        if self.random.random() < 0.5:
            return with_extra_state(self.random, genome, len(X))
        return without_state(genome, len(X), self.random.randrange(len(X))) if len(X) > 1 else genome

    def _move_discrete(self, genome: Genome, g: int) -> Genome:
        random, gene = self.random, genome[g]
        if gene.kind == "boolean":
            return with_gene(genome, g, not gene.value)
        if gene.kind != "integer":
            return (*genome[:g], *genome[g + 1 :])
        other = random.choice([peer.value for peer in genome if peer.kind == "integer"])
        k = moved_integer(random, gene.value, gene.domain[0], gene.domain[1], other)
        genome = with_gene(genome, g, k)
        if k > 3 and gene.value > 3 and random.random() < 0.3:
            return _follow_horizon(genome, gene.value / k)
        return genome


def _finite_bounds(gene: Gene) -> list[fmpq]:
    if gene.kind == "float":
        return [exactly(end) for end in gene.domain if abs(end) < 1e100]
    return (
        [end for end in (gene.domain.low, gene.domain.high) if end is not None]
        if isinstance(gene.domain, RealSpace)
        else []
    )


def _follow_horizon(genome: Genome, ratio: float) -> Genome:
    """A longer horizon matters only if the diagonal moves nearer the unit circle with it."""

    def change(X: Grid, place: Place) -> Grid:
        X = X.copy()
        for i in range(len(X) if X.shape[0] == X.shape[1] and not _is_input(place) else 0):
            if 0 < abs(x := approximately(X[i, i])) < 1:
                X[i, i] = exactly(math.copysign(abs(x) ** ratio, x))
        return X

    return map_grids(genome, change)
