"""Random edits of an example."""

from random import Random

from lticheck.search.entry_moves import any_factor, moved_entry, moved_integer
from lticheck.search.genes import Gene, Genome
from lticheck.search.matrix_moves import moved_matrix, typical_size
from lticheck.search.places import (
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
from lticheck.search.transforms import following_horizon, rescaled_state, with_extra_state, without_state
from lticheck.strategies.grids import Grid, approximately, tidy_grid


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
            return map_grids(genome, lambda Y, spot: tidy_grid(Y * factor ** powers[spot]))
        if kind < 0.08:
            return self._redraw(genome, place[0])
        if kind < 0.12 and not self._keep_shape:
            return self._move_shape(genome, X)
        if kind < 0.16 and len(X) > 1:
            return rescaled_state(genome, len(X), random.randrange(len(X)), any_factor(random))
        if kind < 0.5 and X.size > 1:
            return with_grid(genome, place, tidy_grid(moved_matrix(random, X, other)))
        index = random.choice(free_indices(genome, place))
        if kind < 0.4 and (ends := finite_bounds(genome[place[0]])):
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
            return following_horizon(genome, gene.value / k)
        return genome
