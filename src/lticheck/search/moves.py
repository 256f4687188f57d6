"""The table of random edits of an example."""

from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np
from flint import fmpq

from lticheck.search import entry_moves, matrix_moves
from lticheck.search.entry_moves import any_factor
from lticheck.search.genes import Gene, Genome
from lticheck.search.places import (
    Place,
    finite_bounds,
    free_indices,
    grid_at,
    is_horizon,
    map_grids,
    places,
    with_entry,
    with_gene,
    with_grid,
)
from lticheck.search.primitives import fresh_integer
from lticheck.search.table import Table
from lticheck.search.transforms import following_horizon, rescaled_state, with_extra_state, without_state
from lticheck.strategies.dice import Dice
from lticheck.strategies.grids import Grid, approximately, tidy, tidy_grid

_EDITS_AT_ONCE = 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3
_MOST_DISCRETE = 0.35
"""The largest share of edits that go to integers and booleans, where there are also entries."""


class Site(NamedTuple):
    """Where an edit lands."""

    random: Random
    genome: Genome
    place: Place
    X: Grid
    other: Grid
    """Some grid of the same example."""


class Edit(NamedTuple):
    apply: Callable[[Site], Genome]
    fits: Callable[[Site], bool] = lambda site: True
    reshapes: bool = False


def _of_entry(move: Callable[[Random, fmpq, float, fmpq], fmpq]) -> Edit:
    def apply(site: Site) -> Genome:
        random, genome, place, X, other = site
        x = X.flat[index := random.choice(free_indices(genome, place))]
        size = random.choice([abs(approximately(x)), 0, 0]) or matrix_moves.typical_size(X)
        return with_entry(genome, place, index, tidy(move(random, x, size, other.flat[random.randrange(other.size)])))

    return Edit(apply)


def _of_matrix(move: Callable[[Random, Grid, Grid], Grid]) -> Edit:
    def apply(site: Site) -> Genome:
        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            return with_grid(site.genome, site.place, tidy_grid(move(site.random, site.X, site.other)))
        return site.genome

    return Edit(apply, lambda site: site.X.size > 1)


def _scaling(*powers: int) -> Edit:
    def apply(site: Site) -> Genome:
        factor = any_factor(site.random)
        return map_grids(site.genome, lambda X, _: tidy_grid(X * factor ** site.random.choice(powers)))

    return Edit(apply)


def _bounds(site: Site) -> list[fmpq]:
    return finite_bounds(site.genome[site.place[0]])


def _to_bound(site: Site) -> Genome:
    return with_entry(site.genome, site.place, 0, site.random.choice(_bounds(site)))


def _rescale_state(site: Site) -> Genome:
    return rescaled_state(site.genome, len(site.X), site.random.randrange(len(site.X)), any_factor(site.random))


def _drop_state(site: Site) -> Genome:
    return without_state(site.genome, len(site.X), site.random.randrange(len(site.X)))


def _has_states(site: Site) -> bool:
    return len(site.X) > 1


def _redrawn(genome: Genome, g: int) -> Genome:
    return (*genome[:g], *genome[g + 1 :])


EDITS = Table(
    "edit",
    ("nudge an entry", 16, _of_entry(entry_moves.nudged)),
    ("scale an entry", 16, _of_entry(entry_moves.scaled)),
    ("zero or unzero an entry", 8, _of_entry(entry_moves.toggled)),
    ("negate an entry", 4, _of_entry(lambda random, x, size, other: -x)),
    ("a simple entry", 4, _of_entry(entry_moves.simple)),
    ("copy an entry", 4, _of_entry(entry_moves.copied)),
    ("an entry near another", 2, _of_entry(lambda random, x, size, other: other * any_factor(random))),
    ("round an entry", 2, _of_entry(entry_moves.rounded)),
    ("an entry towards 1", 2, _of_entry(entry_moves.towards_one)),
    ("a number to its bound", 20, Edit(_to_bound, lambda site: bool(_bounds(site)))),
    ("jitter a matrix", 8, _of_matrix(matrix_moves.jitter)),
    ("scale a matrix", 6, _of_matrix(lambda random, X, other: X * any_factor(random))),
    ("scale part of a matrix", 8, _of_matrix(matrix_moves.scale_part)),
    ("a symmetry", 2, _of_matrix(matrix_moves.symmetry)),
    ("repeat a line", 1, _of_matrix(matrix_moves.repeat_line)),
    ("a constant band", 2, _of_matrix(matrix_moves.constant_band)),
    ("shift the diagonal", 2, _of_matrix(matrix_moves.shift)),
    ("round a matrix", 2, _of_matrix(matrix_moves.snap)),
    ("reshape the spectrum", 3, _of_matrix(matrix_moves.reshape_spectrum)),
    ("copy a matrix", 2, _of_matrix(matrix_moves.copy_other)),
    ("approach a matrix", 2, _of_matrix(matrix_moves.approach_other)),
    ("align with a matrix", 2, _of_matrix(matrix_moves.align)),
    ("a lone entry", 1, _of_matrix(matrix_moves.lone_entry)),
    ("scale everything", 3, _scaling(1)),
    ("scale against each other", 3, _scaling(1, 1, 1, 0, -1)),
    ("rescale a state", 5, Edit(_rescale_state, _has_states)),
    ("draw again", 2, Edit(lambda site: _redrawn(site.genome, site.place[0]), reshapes=True)),
    ("add a state", 2, Edit(lambda site: with_extra_state(site.random, site.genome, len(site.X)), reshapes=True)),
    ("drop a state", 2, Edit(_drop_state, _has_states, reshapes=True)),
)


def _scaled_integer(random: Random, genome: Genome, g: int) -> Genome:
    k = genome[g].value
    scaled = int((k * any_factor(random)).round()) if abs(k) < 2**62 else 0
    return with_gene(genome, g, scaled if scaled != k else k + random.choice([-2, 2]))


def _scaled_horizon(random: Random, genome: Genome, g: int) -> Genome:
    moved = _scaled_integer(random, genome, g)
    old, new = genome[g].value, moved[g].value
    return following_horizon(moved, old / new) if min(old, new) > 3 else moved


def _copied_integer(random: Random, genome: Genome, g: int) -> Genome:
    other = random.choice([gene.value for gene in genome if gene.kind == "integer"])
    return with_gene(genome, g, random.choice([other, -genome[g].value, 0]))


INTEGER_EDITS: Table[Callable[[Random, Genome, int], Genome]] = Table(
    "integer",
    ("step", 3, lambda random, genome, g: with_gene(genome, g, genome[g].value + random.choice([-1, 1]))),
    ("scale", 2, _scaled_integer),
    ("scale, and the eigenvalues with it", 2, _scaled_horizon),
    ("copy", 1, _copied_integer),
    ("draw again", 2, lambda random, genome, g: with_gene(genome, g, fresh_integer(Dice(random), *genome[g].domain))),
)


def moved_choice(random: Random, genome: Genome, g: int) -> Genome:
    if genome[g].kind == "integer":
        return INTEGER_EDITS.pick(random)(random, genome, g)
    return with_gene(genome, g, not genome[g].value) if genome[g].kind == "boolean" else _redrawn(genome, g)


class Mover:
    """Draws random edits. With `keep_shape`, dimensions and discrete choices stay as they are."""

    def __init__(self, random: Random, *, keep_shape: bool = False, keep_horizons: bool = False) -> None:
        self.random = random
        self._keep_shape, self._keep_horizons = keep_shape, keep_horizons

    def __call__(self, genome: Genome) -> Genome:
        for _ in range(self.random.choice(_EDITS_AT_ONCE)):
            genome = self._move(genome)
        return genome

    def _move(self, genome: Genome) -> Genome:
        random, spots = self.random, places(genome)
        discrete = [g for g, gene in enumerate(genome) if not gene.has_grids and self._may_change(gene)]
        if discrete and (not spots or random.random() < min(_MOST_DISCRETE, 1 / (1 + 5 * len(spots) / len(discrete)))):
            return moved_choice(random, genome, random.choice(discrete))
        if not spots:
            return genome
        place = random.choices(spots, [grid_at(genome, spot).size ** 0.5 for spot in spots])[0]
        site = Site(random, genome, place, grid_at(genome, place), grid_at(genome, random.choice(spots)))
        return EDITS.pick(random, lambda edit: not (edit.reshapes and self._keep_shape) and edit.fits(site)).apply(site)

    def _may_change(self, gene: Gene) -> bool:
        if is_horizon(gene):
            return not self._keep_horizons and (not self._keep_shape or abs(gene.value) > 4)
        return not self._keep_shape
