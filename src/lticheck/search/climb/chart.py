"""Coordinates around an exact example, for a continuous optimiser. The example is at the origin."""

import math
from random import Random

import numpy as np

from lticheck.search.climb.table import Table
from lticheck.search.draw.genes import Genome
from lticheck.search.draw.places import free_indices, grid_at, map_grids, places, typical_size
from lticheck.strategies.grids import approximately, exactly

MOST_AXES = 26
_AXES = Table("axes", ("all entries", 4, "all"), ("non-zero entries", 3, "sparse"), ("logarithms", 3, "logarithmic"))


class Chart:
    def __init__(self, genome: Genome, random: Random) -> None:
        self._genome, self._kind = genome, _AXES.pick(random)
        axes = [
            (place, index, x, typical_size(X))
            for place in places(genome)
            for X in [grid_at(genome, place)]
            for index in free_indices(genome, place)
            if (x := approximately(X.flat[index])) or self._kind == "all"
        ]
        self._axes = axes if len(axes) <= MOST_AXES else random.sample(axes, MOST_AXES)
        self.size = len(self._axes)

    def genome_at(self, z: np.ndarray) -> Genome:
        edited = {place: grid_at(self._genome, place).copy() for place in places(self._genome)}
        for (place, index, x, unit), step in zip(self._axes, z.tolist(), strict=True):
            if step:
                moved = x * math.exp(min(step, 60.0)) if self._kind == "logarithmic" else x + unit * step
                edited[place].flat[index] = exactly(moved)
        return map_grids(self._genome, lambda _, place: edited[place])
