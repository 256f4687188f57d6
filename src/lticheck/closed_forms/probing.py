"""The points at which a guessed formula is most likely to be wrong.

A search for a counterexample has no slope to climb on an equation, so these are listed: every small size, sizes past
all that the guess saw, the ends of each range, both signs, and the numbers that the quantity itself mentions.
"""

import math
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from itertools import islice
from random import Random
from typing import Any

from lticheck.closed_forms.domains import Domain, Point, Range, generic

_EVERY_SIZE_UP_TO, _GROWTH = 40, 1.5
LARGEST_SIZE = 10**6
_NEAR = Fraction(1, 1000), Fraction(1, 10**9)
_USUAL = [sign * Fraction(x) for x in ("0", "1", "1/2", "2", "1/1000", "10", "1000") for sign in (1, -1)]
_MOST_CORNERS, _MOST_PAIRS = 64, 150


def size_of(point: Point) -> int:
    return max((abs(x) for x in point.values() if isinstance(x, int)), default=0)


class Probes:
    def __init__(self, domain: Domain, seen: Mapping[str, int], mentioned: Collection[Fraction]) -> None:
        """`seen` holds the largest value of each size that a guess has looked at."""
        self.domain, self.seen, self.mentioned = domain, seen, mentioned

    def points(self) -> list[Point]:
        """The smallest sizes come first."""
        grid = self.domain.grid(12, seed=-3)
        found = [*grid[:: 1 + len(grid) // _MOST_PAIRS], *self.corners()]
        for name in self.domain.names:
            for company in range(3):
                found += self._sweep(name, Random(f"{name} {company}") if company else None)
        return sorted({tuple(point.values()): point for point in found}.values(), key=size_of)

    def corners(self) -> list[Point]:
        return list(islice(self.domain.points(self._corner), _MOST_CORNERS))

    def ladders(self) -> list[Point]:
        """Along each size alone, the smallest first."""
        return sorted((point for name in self.domain.sizes for point in self._sweep(name, None)), key=size_of)

    def ends(self) -> list[Point]:
        """The corners of what a search draws."""

        def choices(name: str, allowed: Range, _: Point) -> Any:
            ends = allowed.low, allowed.high if allowed.searched_to is None else min(allowed.high, allowed.searched_to)
            return dict.fromkeys(x for x in ends if abs(x) < math.inf and x in allowed) or self._plain(name, allowed)

        return list(islice(self.domain.points(choices), _MOST_CORNERS))

    def _plain(self, name: str, allowed: Range) -> Any:
        return allowed.first(4)[-1:] if allowed.integer else generic(name, allowed, -4)

    def _corner(self, name: str, allowed: Range, earlier: Point) -> Any:
        if allowed.integer:
            return dict.fromkeys([*allowed.first(1), *self._plain(name, allowed)])
        values = self._parameters(allowed, earlier)
        return dict.fromkeys([min(values), max(values)] if values else [])

    def _sweep(self, swept: str, random: Random | None) -> Iterator[Point]:
        """Each notable value of one argument. The others are plain, or drawn from their own notable values."""

        def others(name: str, allowed: Range, earlier: Point) -> Any:
            if random is None:
                return self._plain(name, allowed)
            values = allowed.first(8) if allowed.integer else self._parameters(allowed, earlier)
            return [random.choice(values)] if values else []

        def choices(name: str, allowed: Range, earlier: Point) -> Any:
            if name != swept:
                return others(name, allowed, earlier)
            return self._sizes(name, allowed, random is None) if allowed.integer else self._parameters(allowed, earlier)

        return self.domain.points(choices)

    def _sizes(self, name: str, allowed: Range, thorough: bool) -> list[int]:
        seen, start = self.seen.get(name, 0), allowed.first(1)[0]
        mentioned = [math.floor(x) + k for x in self.mentioned if abs(x) <= LARGEST_SIZE for k in (-1, 0, 1, 2)]
        searched = max(allowed.searched_to or 0, seen + 2, start + 2)
        last = allowed.high if allowed.high < math.inf else max([2 * searched, *mentioned])
        sizes = [*range(start, min(last, searched, start + _EVERY_SIZE_UP_TO) + 1)]
        if thorough:
            sizes += [*mentioned, -1, -2, -7, last, last - 1]
            if allowed.low > -math.inf:
                sizes.append(allowed.low)
            size = max(2, min(searched, start + _EVERY_SIZE_UP_TO))
            while (size := math.ceil(_GROWTH * size)) < last:
                sizes.append(size)
        return [size for size in dict.fromkeys(sizes) if size in allowed]

    def _parameters(self, allowed: Range, earlier: Point) -> list[Fraction]:
        ends = [Fraction(x) for x in (allowed.low, allowed.high) if abs(x) < math.inf]
        width = ends[1] - ends[0] if len(ends) == 2 else 1
        values = [*ends, *_USUAL, *(end + sign * width * gap for end in ends for gap in _NEAR for sign in (1, -1))]
        values += [ends[0] + width * Fraction(k, 11) for k in range(1, 11)] if len(ends) == 2 else []
        values += [sign * x for x in allowed.fractions()[3:40:9] for sign in (1, -1)]
        values += [
            Fraction(x) * (sign + gap) for x in self.mentioned for sign in (1, -1) for gap in (0, _NEAR[1], -_NEAR[1])
        ]
        values += [y for x in earlier.values() if not isinstance(x, int) for y in (x, -x, 1 - x, x and 1 / x)]
        return [x for x in dict.fromkeys(values) if x in allowed]
