"""Random edits of an exact example."""

import math
from collections.abc import Callable
from random import Random
from typing import NamedTuple

import numpy as np
from flint import fmpq

from lticheck.search.climb.table import Table
from lticheck.search.draw.genes import Gene, Genome
from lticheck.search.draw.places import (
    Place,
    finite_bounds,
    free_indices,
    grid_at,
    is_horizon,
    places,
    typical_size,
    with_entry,
    with_gene,
    with_grid,
)
from lticheck.search.draw.primitives import fresh_integer
from lticheck.search.draw.transforms import following_horizon, with_extra_state, without_state
from lticheck.strategies.dice import Dice
from lticheck.strategies.entries import FRACTIONS
from lticheck.strategies.grids import ONE, ZERO, Grid, approximately, exactly, tidy, tidy_grid

_EDITS_AT_ONCE = 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3
_MOST_DISCRETE = 0.35
"""The largest share of edits that go to integers and booleans, where there are also entries."""


class Site(NamedTuple):
    """Where an edit lands."""

    random: Random
    genome: Genome
    place: Place
    X: Grid


class Edit(NamedTuple):
    apply: Callable[[Site], Genome]
    fits: Callable[[Site], bool] = lambda site: True
    reshapes: bool = False


def _step(random: Random) -> float:
    return random.gauss(0, 10 ** -(random.random() ** 2 * 4))


def _factor(random: Random) -> fmpq:
    """Mostly near 1; sometimes orders of magnitude from it."""
    if (base := random.choice([None, None, None, 2, 10])) is None:
        return exactly(math.exp(_step(random)))
    return fmpq(base) ** (random.choice([-1, 1]) * random.choice([1, 1, 1, 2, 3, 5]))


def _of_entry(change: Callable[[Site, fmpq], fmpq]) -> Edit:
    def apply(site: Site) -> Genome:
        index = site.random.choice(free_indices(site.genome, site.place))
        return with_entry(site.genome, site.place, index, tidy(change(site, site.X.flat[index])))

    return Edit(apply)


def _nudged(site: Site, x: fmpq) -> fmpq:
    return exactly(approximately(x) + typical_size(site.X) * _step(site.random))


def _toggled(site: Site, x: fmpq) -> fmpq:
    return ZERO if x else exactly(site.random.gauss(0, typical_size(site.X) * 10 ** -site.random.uniform(0, 9)))


def _simple(site: Site, x: fmpq) -> fmpq:
    """A simple fraction, a bound, or another entry of the example."""
    random = site.random
    other = random.choice(list(grid_at(site.genome, random.choice(places(site.genome))).flat))
    signed = random.choice([ONE, -ONE]) * random.choice([ONE, random.choice(FRACTIONS), other, other])
    return random.choice([signed, *finite_bounds(site.genome[site.place[0]])])


def _part_scaled(site: Site) -> Genome:
    (i, j), random = np.indices(site.X.shape), site.random
    row, column = map(random.randrange, site.X.shape)
    part = random.choice([i >= 0, i >= 0, i == row, j == column, i == j, i != j, j > i, j < i])
    return with_grid(site.genome, site.place, tidy_grid(np.where(part, site.X * _factor(random), site.X)))


def _resized(site: Site) -> Genome:
    if (size := len(site.X)) > 1 and site.random.random() < 0.5:
        return without_state(site.genome, size, site.random.randrange(size))
    return with_extra_state(site.random, site.genome, size)


_EDITS = Table(
    "edit",
    ("nudge an entry", 4, _of_entry(_nudged)),
    ("scale an entry", 4, _of_entry(lambda site, x: (x or _toggled(site, x)) * _factor(site.random))),
    ("zero or unzero an entry", 2, _of_entry(_toggled)),
    ("a simple entry", 3, _of_entry(_simple)),
    ("scale part of a matrix", 4, Edit(_part_scaled, lambda site: site.X.size > 1)),
    ("add or drop a state", 1, Edit(_resized, reshapes=True)),
)


def _edited_choice(random: Random, genome: Genome, g: int) -> Genome:
    gene = genome[g]
    if gene.kind != "integer":  # What is left out is drawn again.
        return with_gene(genome, g, not gene.value) if gene.kind == "boolean" else (*genome[:g], *genome[g + 1 :])
    scaled = int((gene.value * _factor(random)).round()) if abs(gene.value) < 2**62 else 0
    k = random.choice([gene.value + random.choice([-1, 1]), scaled, fresh_integer(Dice(random), *gene.domain)])
    edited = with_gene(genome, g, k)
    return (
        following_horizon(edited, gene.value / k) if k == scaled > 3 < gene.value and random.random() < 0.5 else edited
    )


class Editor:
    """With `keep_shape`, dimensions and discrete choices stay as they are."""

    def __init__(self, random: Random, *, keep_shape: bool = False, keep_horizons: bool = False) -> None:
        self.random = random
        self._keep_shape, self._keep_horizons = keep_shape, keep_horizons

    def __call__(self, genome: Genome) -> Genome:
        for _ in range(self.random.choice(_EDITS_AT_ONCE)):
            genome = self._edited(genome)
        return genome

    def _edited(self, genome: Genome) -> Genome:
        random, spots = self.random, places(genome)
        discrete = [g for g, gene in enumerate(genome) if not gene.has_grids and self._may_change(gene)]
        if discrete and (not spots or random.random() < min(_MOST_DISCRETE, 1 / (1 + 5 * len(spots) / len(discrete)))):
            return _edited_choice(random, genome, random.choice(discrete))
        if not spots:
            return genome
        place = random.choices(spots, [grid_at(genome, spot).size ** 0.5 for spot in spots])[0]
        site = Site(random, genome, place, grid_at(genome, place))
        return _EDITS.pick(random, lambda edit: not (edit.reshapes and self._keep_shape) and edit.fits(site)).apply(
            site
        )

    def _may_change(self, gene: Gene) -> bool:
        if is_horizon(gene):
            return not self._keep_horizons and (not self._keep_shape or abs(gene.value) > 4)
        return not self._keep_shape
