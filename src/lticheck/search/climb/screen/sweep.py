"""Sparse examples of small whole numbers. An equation among the premises, or a failure that is a tie, has no slope."""

from collections.abc import Callable, Iterator
from random import Random

import numpy as np

from lticheck.search.climb.margins import Gauge
from lticheck.search.climb.screen.case import Case
from lticheck.search.climb.screen.runs import Climb, Tactic, Work
from lticheck.search.draw.genes import Genome

_BATCHES = 8
_ALPHABETS = (1.0, -1.0), (1.0,), (1.0, -1.0, 2.0, -2.0, 0.5, -0.5)
_FAR_APART = 0.25
"""The share of batches in which some entries are smaller by one power of ten, up to the ninth."""


def sweep(case: Case, random: Random, propose: Callable[[Genome], None]) -> Iterator[Work]:
    climb, generator = Climb(case, case.conclusion, Tactic(), random), np.random.default_rng(random.getrandbits(64))
    size, batch = climb.coordinates.size, int(np.clip(2000 / (case.program.microseconds + 1), 16, 1024))
    for _ in range(_BATCHES):
        density = size ** generator.uniform(0.2, 1, (batch, 1)) / size
        letters = generator.choice(_ALPHABETS[generator.integers(len(_ALPHABETS))], (batch, size))
        if generator.random() < _FAR_APART:
            letters *= np.where(generator.random((batch, size)) < 0.3, 0.1 ** generator.integers(1, 10, (batch, 1)), 1)
        z = np.where(generator.random((batch, size)) < density, letters, 0.0)
        score, inside = climb.margins(z, Gauge())
        yield climb.work()
        if len(failing := np.flatnonzero((score > 0) & (inside > 0))):
            propose(climb.coordinates.genome_at(z[generator.choice(failing)]))
