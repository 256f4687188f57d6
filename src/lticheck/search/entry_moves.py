"""Edits of one number. Each takes its neighbours' typical size, and some other entry of the example."""

import math
from random import Random

from flint import fmpq

from lticheck.strategies.entries import FRACTIONS
from lticheck.strategies.grids import ONE, ZERO, approximately, exactly, simplest_between


def step_size(random: Random) -> float:
    return 10 ** -(random.random() ** 2 * 4)


def any_factor(random: Random) -> fmpq:
    """Mostly near 1; sometimes orders of magnitude from it."""
    if (base := random.choice([None, None, None, 2, 10])) is None:
        return exactly(math.exp(random.gauss(0, step_size(random))))
    return fmpq(base) ** (random.choice([-1, 1]) * random.choice([1, 1, 1, 2, 3, 5]))


def snapped(x: fmpq, tolerance: fmpq) -> fmpq:
    return simplest_between(x - tolerance, x + tolerance)


def towards_one(random: Random, x: fmpq, size: float, other: fmpq) -> fmpq:
    """Eigenvalues matter by their distance from the unit circle."""
    return (1 - (1 - abs(x) or fmpq(1, 1000)) * any_factor(random)) * (-1 if x < 0 else 1)


def nudged(random: Random, x: fmpq, size: float, other: fmpq) -> fmpq:
    return exactly(approximately(x) + random.gauss(0, size * step_size(random)))


def scaled(random: Random, x: fmpq, size: float, other: fmpq) -> fmpq:
    return (x or exactly(random.gauss(0, size))) * any_factor(random)


def toggled(random: Random, x: fmpq, size: float, other: fmpq) -> fmpq:
    return ZERO if x else exactly(random.gauss(0, size * 10 ** -random.uniform(0, 9)))


def simple(random: Random, x: fmpq, size: float, other: fmpq) -> fmpq:
    return random.choice([ONE, -ONE]) * random.choice([ONE, random.choice(FRACTIONS)])


def copied(random: Random, x: fmpq, size: float, other: fmpq) -> fmpq:
    return random.choice([other, other, -other, 1 / (other or ONE), other * other])


def rounded(random: Random, x: fmpq, size: float, other: fmpq) -> fmpq:
    return snapped(x, abs(x) * exactly(step_size(random) / 3))
