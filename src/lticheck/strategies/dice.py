"""The choices that a generator makes. The first option is always the simplest, so that shrinking simplifies."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any, TypeVar

T = TypeVar("T")


class Dice:
    wanted_size: int | None = None
    """If set, each size is the one nearest to this that its strategy allows."""

    def __init__(self, random: Random) -> None:
        self.uniform = random.random

    def below(self, limit: int) -> int:
        return int(self.uniform() * limit)

    def chance(self, probability: float) -> bool:
        return self.uniform() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def gauss(self) -> float:
        return math.sqrt(-2 * math.log(1 - self.uniform())) * math.cos(math.tau * self.uniform())

    def for_entries(self, count: int) -> "Dice":
        """The dice to fill this many entries with."""
        return self


class HypothesisDice(Dice):
    """Each roll is one of Hypothesis's own choices, which it can shrink and replay."""

    _MOST_ENTRIES = 80

    def __init__(self, data: Any) -> None:
        self._data = data
        self.uniform = lambda: (self.below(128) + self.below(128) / 128) / 128

    def below(self, limit: int) -> int:
        return int(self._data.draw_integer(0, limit - 1)) if limit > 1 else 0

    def chance(self, probability: float) -> bool:
        return bool(self._data.draw_boolean(probability))

    def for_entries(self, count: int) -> Dice:
        if count <= self._MOST_ENTRIES:
            return self
        seed = self.below(2**64)  # One choice for each entry would overrun Hypothesis's buffer.
        return Dice(Random(seed)) if seed else SimplestDice()


class SimplestDice(Dice):
    def __init__(self) -> None:
        self.uniform = lambda: 0.0

    def chance(self, probability: float) -> bool:
        return False
