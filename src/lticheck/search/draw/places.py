"""Finding and replacing the numbers of a genome."""

import math
from collections.abc import Callable

import numpy as np
from flint import fmpq

from lticheck.search.draw.genes import Gene, Genome
from lticheck.strategies.grids import Grid, exactly, floats
from lticheck.strategies.real_space import RealSpace

Place = tuple[int, int]
"""A gene, and one of its grids."""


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


def typical_size(X: Grid) -> float:
    return float(abs(floats(X)).max(initial=0)) or 1.0


def free_indices(genome: Genome, place: Place) -> list[int]:
    gene = genome[place[0]]
    if gene.kind == "float":
        return [0]
    return np.flatnonzero(gene.domain.free_entries(gene.value)[place[1]]).tolist()  # type: ignore[no-any-return]


def shape_of(genome: Genome) -> tuple[tuple[int, ...], ...]:
    return tuple(X.shape for gene in genome if gene.has_grids for X in gene.value)


def entry_count(genome: Genome) -> int:
    return sum(math.prod(shape) for shape in shape_of(genome))


def is_horizon(gene: Gene) -> bool:
    """An integer of wide range, which counts steps rather than states."""
    return gene.kind == "integer" and (None in gene.domain or gene.domain[1] - gene.domain[0] > 12)


def is_input(place: Place) -> bool:
    """A system's H, whose columns are inputs even where there are as many as states."""
    return place[1] == 1


def finite_bounds(gene: Gene) -> list[fmpq]:
    if gene.kind == "float":
        return [exactly(end) for end in gene.domain if abs(end) < 1e100]
    return (
        [end for end in (gene.domain.low, gene.domain.high) if end is not None]
        if isinstance(gene.domain, RealSpace)
        else []
    )
