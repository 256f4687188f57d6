"""The best ratio of a claim's sides for each value of some of its integers."""

import copy
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from lticheck.search.certify.trials import Subject, Trial
from lticheck.search.draw.genes import Gene, Genome
from lticheck.search.tightness import certified_ratio

DIMENSION = "n"
"""Unless an argument has this name, it stands for the dimension."""
_DRAWS = 40
_FARTHEST = 10**6


class Cell(NamedTuple):
    at: tuple[int, ...]
    ratio: float
    """A certified lower bound on the supremum there."""


class Slack:
    """Holds each integer argument at the rungs of a ladder in turn. The dimension needs none: a search covers it."""

    def __init__(self, subject: Subject, names: Sequence[str], random: Random) -> None:
        drawn = [subject.run((), random, admit=lambda _: False) for _ in range(_DRAWS)]
        self._subject, self._best = subject, dict[tuple[int, ...], float]()
        self.names = tuple(name for name in names if any(_value(trial, name) is not None for trial in drawn))
        ranges = {name: found for name in self.names if (found := _range(drawn, name))}
        self.rungs: list[Genome] = list(
            product(*([Gene(name, "integer", k) for k in _ladder(*ends, len(ranges))] for name, ends in ranges.items()))
        )

    def subjects(self) -> Iterator[Subject]:
        for rung in self.rungs if self.rungs != [()] else ():
            (subject := copy.copy(self._subject)).pinned = rung
            yield subject

    def enter(self, trial: Trial) -> None:
        """Under the values that the claim received, which a strategy may have moved into its range."""
        at = tuple(value for name in self.names if (value := _value(trial, name)) is not None)
        if at and len(at) == len(self.names) and (ratio := certified_ratio(trial)) > self._best.get(at, 0):
            self._best[at] = ratio

    @property
    def cells(self) -> list[Cell]:
        return [Cell(*item) for item in sorted(self._best.items())]


def _value(trial: Trial, name: str) -> int | None:
    value = trial.arguments.get(name, trial.n if name == DIMENSION else None)
    return value if type(value) is int else None


def _range(drawn: list[Trial], name: str) -> tuple[int, int] | None:
    """Of the first integer that the argument's strategy draws."""
    firsts = (next((g for g in trial.genome if g.owner == name and g.kind == "integer"), None) for trial in drawn)
    if not (ends := [gene.domain for gene in firsts if gene]):
        return None
    low = min(min(0, high or 0) if low is None else low for low, high in ends)
    return low, max(low + _FARTHEST if high is None else high for _, high in ends)


def _ladder(low: int, high: int, ladders: int) -> list[int]:
    """Every value of a short range, and of a long one a geometric few."""
    steps = 6 if ladders == 1 else 3
    if high - low <= steps + 1:
        return list(range(low, high + 1))
    return sorted({low - 1 + round(min(high - low + 1, 10**18) ** (step / steps)) for step in range(steps + 1)})


def curves(cells: list[Cell], axis: int) -> dict[tuple[int, ...], dict[int, float]]:
    """The ratio along one of the integers, for each value of the others."""
    found: dict[tuple[int, ...], dict[int, float]] = {}
    for at, ratio in cells:
        found.setdefault((*at[:axis], *at[axis + 1 :]), {})[at[axis]] = ratio
    return dict(sorted(found.items()))
