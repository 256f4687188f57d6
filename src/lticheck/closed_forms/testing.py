"""Comparing guesses with a quantity as far as that is affordable, and remembering what each comparison showed."""

import math
from collections.abc import Collection
from fractions import Fraction
from typing import Any

from lticheck.closed_forms.comparing import Candidate
from lticheck.closed_forms.costs import cost_of_formula, cost_of_value
from lticheck.closed_forms.domains import Domain, Point
from lticheck.closed_forms.probing import Probes, size_of
from lticheck.closed_forms.quantities import Clock, Quantity

_DEAR_VALUE, _DEAR_FORMULA = 0.15, 0.25
_SLOW_SECONDS = 1.0
"""The clock stands behind the count, for work that it cannot see, such as a loop over Python's integers."""
_NEVER_SKIPPED = 2000
"""Up to here, a size that the body mentions must be tried if the quantity allows it."""


class Tester:
    def __init__(self, quantity: Quantity, mentioned: Collection[Fraction]) -> None:
        self.quantity, self.mentioned = quantity, mentioned
        self.counterexamples: dict[Any, Point] = {}
        """Every point that has refuted a guess. Each later guess is tried on them first."""
        self.undecided: dict[Any, Point] = {}
        """Where the quantity had no value, or none that was sharp enough."""
        self._probed: set[Any] = set()
        self._reach: dict[str, int] = {}
        """For each size, the first value at which the quantity was dear."""
        self._seen: dict[str, int] = {}

    def refuted_at(self, *points: Point) -> None:
        self.counterexamples |= {tuple(point.values()): point for point in points}

    def probes(self, domain: Domain) -> list[Point]:
        keys, whole = self.quantity.values.keys() - self._probed, self.quantity.domain
        self._seen = {name: max((key[whole.names.index(name)] for key in keys), default=0) for name in whole.sizes}
        listed = sorted((point for point in self.counterexamples.values() if point in domain), key=size_of)
        others = Probes(domain, self._seen, self.mentioned).points()
        return listed + [point for point in others if tuple(point.values()) not in self.counterexamples]

    def tested(self, formula: Any, domain: Domain) -> tuple[list[Point], list[Point]]:
        """The probes at which the formula holds, and those at which it fails.

        A formula that is too long to evaluate at a telling point holds nowhere: it may be a refuted one in disguise.
        """
        candidate = Candidate(formula)
        self.quantity.clock.grant_grace()
        probes = self.probes(domain)
        for point in probes:
            if self._is_telling(point) and self.is_within_reach(point) and not is_affordable(formula, point):
                return [], [point]
        outcomes: dict[bool | None, list[Point]] = {True: [], False: [], None: []}
        for point in probes:
            if self.is_within_reach(point) and is_affordable(formula, point):
                outcomes[self.compared(candidate, point)].append(point)
        self.refuted_at(*outcomes[False])
        return sorted(outcomes[True], key=size_of), sorted(outcomes[False], key=size_of)

    def mends_some(self, formula: Any, failures: list[Point]) -> bool:
        candidate = Candidate(formula)
        return all(is_affordable(formula, point) for point in failures) and any(
            self.compared(candidate, point) for point in failures
        )

    def _is_telling(self, point: Point) -> bool:
        size = size_of(point)
        is_mentioned = size <= _NEVER_SKIPPED and any(abs(size - abs(x)) <= 1 for x in self.mentioned)
        return is_mentioned or tuple(point.values()) in self.counterexamples

    def is_within_reach(self, point: Point) -> bool:
        is_near = all(abs(point[name]) <= reach for name, reach in self._reach.items())
        return is_near or tuple(point.values()) in self.counterexamples

    def compared(self, candidate: Candidate, point: Point) -> bool | None:
        key, started = tuple(point.values()), Clock.now()
        if key not in self.quantity.values:
            self._probed.add(key)
        if (outcome := candidate.agrees(self.quantity, point)) is None:
            self.undecided[key] = point
        unseen = [name for name, seen in self._seen.items() if abs(point[name]) > seen]
        if unseen and (Clock.now() - started > _SLOW_SECONDS or cost_of_value(self.quantity.at(point)) > _DEAR_VALUE):
            name = max(unseen, key=lambda name: abs(point[name]))
            self._reach[name] = int(min(abs(point[name]), self._reach.get(name, math.inf)))
        return outcome


def is_affordable(formula: Any, point: Point) -> bool:
    return cost_of_formula(formula, size_of(point)) <= _DEAR_FORMULA
