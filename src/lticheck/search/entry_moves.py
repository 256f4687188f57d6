"""Edits of one number."""

import math
from collections.abc import Callable
from random import Random

from flint import fmpq

from lticheck.search.primitives import fresh_integer
from lticheck.strategies.dice import Dice
from lticheck.strategies.entries import FRACTIONS
from lticheck.strategies.grids import ONE, ZERO, approximately, exactly, simplest_between, tidy


def step_size(random: Random) -> float:
    return 10 ** -(random.random() ** 2 * 4)


def any_factor(random: Random) -> fmpq:
    """Mostly near 1; sometimes orders of magnitude from it."""
    kind = random.random()
    if kind < 0.6:
        return exactly(math.exp(random.gauss(0, step_size(random))))
    return fmpq(2 if kind < 0.8 else 10) ** (random.choice([-1, 1]) * random.choice([1, 1, 1, 2, 3, 5]))


def snapped(x: fmpq, tolerance: fmpq) -> fmpq:
    return simplest_between(x - tolerance, x + tolerance)


def _towards_one(random: Random, x: fmpq, size: float, other: fmpq) -> fmpq:
    """Eigenvalues matter by their distance from the unit circle."""
    return (1 - (1 - abs(x) or fmpq(1, 1000)) * any_factor(random)) * (-1 if x < 0 else 1)


_EntryMove = Callable[[Random, fmpq, float, fmpq], fmpq]
_ENTRY_MOVES: list[tuple[int, _EntryMove]] = [
    (8, lambda random, x, size, other: exactly(approximately(x) + random.gauss(0, size * step_size(random)))),
    (8, lambda random, x, size, other: (x or exactly(random.gauss(0, size))) * any_factor(random)),
    (4, lambda random, x, size, other: ZERO if x else exactly(random.gauss(0, size * 10 ** -random.uniform(0, 9)))),
    (2, lambda random, x, size, other: -x),
    (2, lambda random, x, size, other: random.choice([ONE, -ONE]) * random.choice([ONE, random.choice(FRACTIONS)])),
    (2, lambda random, x, size, other: random.choice([other, other, -other, 1 / (other or ONE), other * other])),
    (1, lambda random, x, size, other: other * any_factor(random)),
    (1, lambda random, x, size, other: snapped(x, abs(x) * exactly(step_size(random) / 3))),
    (1, _towards_one),
]
_ENTRY_TABLE = [move for weight, move in _ENTRY_MOVES for _ in range(weight)]


def moved_entry(random: Random, x: fmpq, size: float, other: fmpq) -> fmpq:
    """`size` is typical of the entry's neighbours, and `other` is some other entry of the example."""
    return tidy(random.choice(_ENTRY_TABLE)(random, x, size, other))


def moved_integer(random: Random, k: int, low: int | None, high: int | None, other: int) -> int:
    kind = random.randrange(10)
    if kind < 3:
        return k + random.choice([-1, 1])
    if kind < 7 and abs(k) < 2**62:
        scaled = int((k * any_factor(random)).round())
        return scaled if scaled != k else k + random.choice([-2, 2])
    if kind == 7:
        return random.choice([other, -k, 0])
    return fresh_integer(Dice(random), low, high)
