"""Coordinates around an example, for the continuous optimisers. The example is at the origin."""

import math
from random import Random
from typing import NamedTuple

import numpy as np

from lticheck.search.genes import Genome
from lticheck.search.matrix_moves import typical_size
from lticheck.search.places import Place, free_indices, grid_at, map_grids, places
from lticheck.search.table import Table
from lticheck.strategies.grids import approximately, exactly, floats

MOST_AXES = 26
_AXES = Table("axes", ("all entries", 4, "all"), ("non-zero entries", 3, "sparse"), ("logarithms", 3, "logarithmic"))


class Axis(NamedTuple):
    place: Place
    position: int
    value: float
    unit: float


class Chart:
    def __init__(self, genome: Genome, random: Random) -> None:
        self._genome = genome
        self._leaders = _leaders(genome)
        kind = _AXES.pick(random, lambda kind: kind != "logarithmic" or not self._leaders)
        self._logarithmic, sparse = kind == "logarithmic", kind != "all"
        self.axes: list[Axis] = []
        for place in places(genome):
            X = grid_at(genome, place)
            size = typical_size(X - grid_at(genome, self._leaders[place]) if place in self._leaders else X)
            for position in free_indices(genome, place):
                if (x := approximately(X.flat[position])) or not sparse:
                    self.axes.append(Axis(place, position, x, size))
        if len(self.axes) > MOST_AXES:
            self.axes = random.sample(self.axes, MOST_AXES)

    def genome_at(self, z: np.ndarray) -> Genome:
        edited = {place: grid_at(self._genome, place).copy() for place in places(self._genome)}
        for (place, position, x, unit), step in zip(self.axes, z.tolist(), strict=True):
            if step:
                moved = x * math.exp(min(step, 60.0)) if self._logarithmic else x + unit * step
                edited[place].flat[position] = exactly(moved)
        for follower, leader in self._leaders.items():
            edited[follower] += edited[leader] - grid_at(self._genome, leader)
        return map_grids(self._genome, lambda _, place: edited[place])


def _leaders(genome: Genome) -> dict[Place, Place]:
    """A matrix near an earlier one moves with it. Otherwise their small difference would be a narrow valley."""
    spots = places(genome)[:6]
    values = {place: floats(grid_at(genome, place)) for place in spots}
    return {
        follower: leader
        for i, follower in enumerate(spots)
        for leader in reversed(spots[:i])
        if values[follower].shape == values[leader].shape
        and 0 < abs(values[follower] - values[leader]).max() < 0.3 * abs(values[leader]).max()
    }
