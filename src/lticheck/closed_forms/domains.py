"""Where a quantity's arguments range: integer sizes, and real parameters."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from hypothesis.errors import InvalidArgument
from hypothesis.strategies import SearchStrategy

from lticheck.errors import InputError
from lticheck.exact.rationals import fraction
from lticheck.exact.real import real
from lticheck.reading.hooks import callee
from lticheck.reading.statement import Source, needs
from lticheck.strategies.plain_numbers import number_range, search_limit
from lticheck.strategies.real_space import RealSpace, reals

Number = int | Fraction
Point = dict[str, Any]
"""An `int` for each size, and a `Fraction` for each parameter."""

_WIDEST_WINDOW = 2
_FRACTIONS = 600
_GENERIC = range(12, 60)
"""Places among the simplest fractions: past those at which accidents happen, and still short."""


@dataclass(frozen=True)
class Range:
    integer: bool
    low: Any = -math.inf
    high: Any = math.inf
    open_low: bool = False
    open_high: bool = False
    searched_to: int | None = None
    """Where a search stops, if the range itself does not."""

    def __contains__(self, x: Number) -> bool:
        above, below = x > self.low or (x == self.low and not self.open_low), x < self.high
        return bool(above and (below or (x == self.high and not self.open_high)))

    def within(self, other: "Range") -> "Range":
        low, open_low = max((self.low, self.open_low), (other.low, other.open_low))
        high, closed_high = min((self.high, not self.open_high), (other.high, not other.open_high))
        return replace(self, low=low, high=high, open_low=open_low, open_high=not closed_high)

    def first(self, count: int) -> range:
        """The least sizes, leaving out negative ones where there are enough others."""
        start = max(self.low, min(0, self.high - count + 1))
        return range(start, min(start + count, self.high + 1))

    def fractions(self) -> tuple[Fraction, ...]:
        """The simplest ones inside a short window, which is positive if it can be."""
        if self.low >= self.high:
            return (Fraction(self.low),) if self.low in self else ()
        if self.high <= 0:
            return _simplest_fractions(Fraction(max(self.low, self.high - _WIDEST_WINDOW)), Fraction(self.high))
        low = max(self.low, 0)
        return _simplest_fractions(Fraction(low), Fraction(min(self.high, low + _WIDEST_WINDOW)))


@lru_cache(maxsize=256)
def _simplest_fractions(low: Fraction, high: Fraction) -> tuple[Fraction, ...]:
    found: dict[Fraction, None] = {}
    bottom = max(1, math.floor(1 / (high - low)))
    while len(found) < _FRACTIONS:
        tops = range(math.floor(low * bottom) + 1, math.ceil(high * bottom))
        found |= dict.fromkeys(Fraction(top, bottom) for top in tops)
        bottom += 1
    return tuple(found)


def exact_arguments(point: Point) -> dict[str, Any]:
    """As a body receives them."""
    return {name: x if isinstance(x, int) else real(x) for name, x in point.items()}


def _range_of(name: str, strategy: SearchStrategy[Any]) -> Range:
    if not isinstance(strategy, RealSpace):
        if (found := number_range(strategy)) is None:
            raise InputError(
                f"a closed form takes integers(...), st.integers(...) or reals(...); {name} is none of them"
            )
        kind, bounds = found
        if kind == "integer":
            return Range(True, *_ends(bounds.get("low"), bounds.get("high"), int), searched_to=search_limit(strategy))
        strategy = reals(**bounds)
    options = strategy.options
    return Range(False, *_ends(strategy.low, strategy.high, fraction), options["exclude_low"], options["exclude_high"])


def _ends(low: Any, high: Any, convert: Callable[[Any], Number]) -> tuple[Any, Any]:
    return -math.inf if low is None else convert(low), math.inf if high is None else convert(high)


class Strategies:
    """The range that each strategy draws from, once the earlier arguments are known."""

    def __init__(self, sources: Mapping[str, Source]) -> None:
        self.sources = dict(sources)
        self.needs = {name: needs(source) for name, source in sources.items()}
        self._known: dict[tuple[Any, ...], Range | None] = {}

    def range(self, name: str, earlier: Point) -> Range | None:
        """None where the earlier arguments leave no value."""
        if (key := (name, *(earlier[need] for need in self.needs[name]))) not in self._known:
            self._known[key] = self._read(name, {need: earlier[need] for need in self.needs[name]})
        return self._known[key]

    def _read(self, name: str, earlier: Point) -> Range | None:
        if isinstance(source := self.sources[name], SearchStrategy):
            return _range_of(name, source)
        try:
            strategy = callee(source)(**exact_arguments(earlier))
            strategy.validate()
        except (InvalidArgument, InputError):
            return None
        return _range_of(name, strategy)


@dataclass(frozen=True, eq=False)
class Domain:
    """What the strategies draw, or a part of it."""

    strategies: Strategies
    limits: Mapping[str, Range] = field(default_factory=dict)
    replaced: Mapping[str, Range] = field(default_factory=dict)
    """Ranges that stand in for a strategy's. Only a guess may look at values outside the strategies."""
    gaps: tuple[tuple[str, str, int], ...] = ()
    """Each (x, y, c) asks for x - y >= c."""

    @property
    def names(self) -> list[str]:
        return list(self.strategies.sources)

    def range(self, name: str, earlier: Point) -> Range | None:
        whole = self.replaced.get(name) or self.strategies.range(name, earlier)
        if whole and name in self.limits:
            whole = whole.within(self.limits[name])
        for x, y, gap in self.gaps if whole else ():
            place = self.names.index
            if whole and name == x and place(y) < place(x):
                whole = whole.within(Range(True, low=earlier[y] + gap))
            if whole and name == y and place(x) < place(y):
                whole = whole.within(Range(True, high=earlier[x] - gap))
        return whole if whole and whole.low <= whole.high else None

    def __contains__(self, point: Point) -> bool:
        return all((allowed := self.range(name, point)) and point[name] in allowed for name in self.names)

    def narrowed(self, name: str, limit: Range) -> "Domain":
        return replace(self, limits={**self.limits, name: limit.within(self.limits.get(name, limit))})

    def fixed(self, point: Point) -> "Domain":
        domain = self
        for name, x in point.items():
            domain = domain.narrowed(name, Range(isinstance(x, int), x, x))
        return domain

    def with_gap(self, x: str, y: str, gap: int) -> "Domain":
        return replace(self, gaps=(*self.gaps, (x, y, gap)))

    def with_range(self, name: str, instead: Range) -> "Domain":
        limits = {other: limit for other, limit in self.limits.items() if other != name}
        return replace(self, limits=limits, replaced={**self.replaced, name: instead})

    def points(self, choices: Callable[[str, Range, Point], Any], earlier: Point | None = None) -> Iterator[Point]:
        """Every point whose arguments are among `choices(name, its range, the earlier arguments)`."""
        earlier = earlier or {}
        if len(earlier) == len(self.names):
            yield earlier
        elif allowed := self.range(name := self.names[len(earlier)], earlier):
            for x in choices(name, allowed, earlier):
                if x in allowed:
                    yield from self.points(choices, earlier | {name: x})

    def grid(self, count: int, seed: int = 0) -> list[Point]:
        """The first few values of each size, with parameters at which nothing special happens."""

        def choices(name: str, allowed: Range, _: Point) -> Any:
            return allowed.first(count) if allowed.integer else generic(name, allowed, seed)

        return list(self.points(choices))

    def moved(self, point: Point, names: list[str], random: Random) -> Point | None:
        """The point with other simple fractions for these parameters."""

        def choices(name: str, allowed: Range, _: Point) -> Any:
            return [random.choice(allowed.fractions() or [point[name]]) if name in names else point[name]]

        return next(self.points(choices), None)

    @cached_property
    def _ranges(self) -> dict[str, list[Range]]:
        points = self.grid(4)
        return {name: [allowed for p in points if (allowed := self.range(name, p))] for name in self.names}

    def _varies(self, name: str) -> bool:
        ranges = self._ranges[name]
        return any(allowed.low != allowed.high or allowed.low != ranges[0].low for allowed in ranges)

    @cached_property
    def sizes(self) -> list[str]:
        """The integer arguments that are not fixed."""
        return [name for name in self.names if self._varies(name) and self._ranges[name][0].integer]

    @cached_property
    def parameters(self) -> list[str]:
        """The real arguments that are not fixed."""
        return [name for name in self.names if self._varies(name) and not self._ranges[name][0].integer]

    def extent(self, name: str) -> Range:
        """The range of an argument at the least sizes."""
        return self._ranges[name][0]


def generic(name: str, allowed: Range, seed: int = 0) -> tuple[Fraction, ...]:
    """One value of a parameter, or none if the range is empty."""
    place = Random(f"{name} {seed}").choice(_GENERIC)
    return allowed.fractions()[place : place + 1] or allowed.fractions()
