"""The last test of a derived formula: at every size for as long as that is cheap, at far sizes, and at poles."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import sympy as sp

from lticheck.claims.wording import listed
from lticheck.closed_forms.comparing import Candidate
from lticheck.closed_forms.costs import cost_of_formula, cost_of_value
from lticheck.closed_forms.domains import Point, Range, generic
from lticheck.closed_forms.poles import poles
from lticheck.closed_forms.probing import Probes, size_of
from lticheck.closed_forms.quantities import OutOfTime, term_at
from lticheck.closed_forms.testing import Tester, is_affordable
from lticheck.closed_forms.tidying import symbols_of
from lticheck.closed_forms.translation import to_formula

_WORK_WITH_AN_END, _WORK_WITH_NO_END, _WORK_FOR_ONE_SIZE = 4.0, 0.8, 0.15
_MOST_SIZES_WITH_NO_END = 256
_FAR = 10_000
_MOST_FAILURES = 12
_SEEDS = range(-6, -30, -1)


class Survey:
    def __init__(self, tester: Tester, formula: Any, condition: Any, left_out: Collection[Any]) -> None:
        """`left_out` grows to hold the points that the body's premises reject."""
        self._left_out, self._seed = left_out, _SEEDS[0]
        self._tester, self._domain = tester, tester.quantity.domain
        self._candidate, self._condition, self._premise = Candidate(formula), condition, to_formula(condition)
        self._outcomes: dict[Any, bool | None] = {}
        self._complete: list[Point] = []
        """The largest box of sizes in which none was left out."""
        self._is_exhaustive = False
        self.failures: list[Point] = []
        self.irrational_poles: list[Point] = []

    def run(self) -> None:
        """Running out of time only shortens what `summary` says was tried."""
        domain, tester = self._domain, self._tester
        with suppress(OutOfTime):
            self._try([*tester.probes(domain), *Probes(domain, dict.fromkeys(domain.sizes, _FAR // 2), ()).ladders()])
            for point in poles(tester.quantity, self._candidate.expression):
                if not any(isinstance(x, sp.Basic) for x in point.values()):
                    self._try([point])
                elif self._condition.xreplace({x: sp.S(point[name]) for name, x in symbols_of(point).items()}):
                    self.irrational_poles.append(point)
            with_values = (seed for seed in _SEEDS if any(map(self._has_value, domain.grid(2, seed))))
            self._seed = next(with_values, self._seed)
            self._every_size()
            for name in domain.sizes if len(domain.sizes) > 1 and not self._is_exhaustive else ():
                self._try(self._box(_MOST_SIZES_WITH_NO_END, only=name), _WORK_FOR_ONE_SIZE)
            self._try(list(self._echoes()))

    def covers(self, point: Point) -> bool:
        return self._condition == sp.true or bool(term_at(self._premise, point))

    def _every_size(self) -> None:
        has_end = all(-math.inf < x.low <= x.high < math.inf for x in map(self._domain.extent, self._domain.sizes))
        work, count = _WORK_WITH_AN_END if has_end else _WORK_WITH_NO_END, 1
        while self._domain.sizes and (has_end or count <= _MOST_SIZES_WITH_NO_END):
            self._tester.quantity.clock.tick()
            box = self._box(count)
            if (work := self._try(box, work)) < 0:
                return
            if all(self._is_settled(point) for point in box):
                self._complete = box
            count += 1 + count // 8
            if has_end and box and self._has_every_end(box):
                self._is_exhaustive = self._complete is box
                return

    def _has_every_end(self, box: list[Point]) -> bool:
        """Whether no size can take one more step from the box."""
        domain, keys = self._domain, {tuple(point[name] for name in self._domain.sizes) for point in box}
        steps = (point | {name: point[name] + k} for point in box for name in domain.sizes for k in (-1, 1))
        return all(tuple(point[name] for name in domain.sizes) in keys or point not in domain for point in steps)

    def _is_settled(self, point: Point) -> bool:
        """With parameters, a size that the premises reject here may have values elsewhere."""
        key = tuple(point.values())
        is_outside = key in self._left_out or not self.covers(point)
        return not self._domain.parameters if is_outside else bool(self._outcomes.get(key))

    def _has_value(self, point: Point) -> bool:
        return self.covers(point) and self._tester.quantity.at(point) is not None

    def _box(self, count: int, only: str | None = None) -> list[Point]:
        """The first `count` values of each size, or of `only` one. Negative values count apart."""

        def choices(name: str, allowed: Range, _: Point) -> Any:
            if not allowed.integer:
                return generic(name, allowed, self._seed)
            if only not in (None, name):
                return allowed.first(3)[-1:]
            first = allowed.first(count)
            return range(max(allowed.low, first.start - count), first.stop)

        return sorted(self._domain.points(choices), key=size_of)

    def _try(self, points: list[Point], work: float = math.inf) -> float:
        """Returns the work that is left, which is negative if some point was not tried."""
        tester, formula, is_whole = self._tester, self._candidate.expression, True
        for point in points:
            if (key := tuple(point.values())) in self._outcomes:
                continue
            if work < 0 or (len(self.failures) >= _MOST_FAILURES and work < math.inf):
                return -1
            if not self.covers(point):
                self._outcomes[key] = True
            elif tester.is_within_reach(point) and is_affordable(formula, point):
                self._outcomes[key] = tester.compared(self._candidate, point)
                self.failures += [point] if self._outcomes[key] is False else []
                work -= cost_of_value(tester.quantity.at(point)) + cost_of_formula(formula, size_of(point))
            else:
                is_whole = False
        return max(work, 0) if is_whole else -1

    def _echoes(self) -> Iterator[Point]:
        """What singled out one size may recur. If it does, a list of exceptions would never be complete."""
        periods = [int(x) for x in self._tester.mentioned if x.denominator == 1 and 1 < x <= _FAR]
        known = [*self._tester.counterexamples.values(), *self.failures]
        for name in self._domain.sizes if known else ():
            *earlier, last = sorted({point[name] for point in known})
            point = max(known, key=lambda point: point[name])
            for step in (last, last + 1, *(last - x for x in earlier[-3:]), *periods) if last <= _FAR else ():
                if (echo := point | {name: last + step}) in self._domain:
                    yield echo

    def summary(self) -> str:
        """What was tried, for a reader."""
        domain = self._domain
        if not domain.sizes:
            return ""
        points = (dict(zip(domain.names, key, strict=True)) for key, held in self._outcomes.items() if held)
        held = [point for point in points if self.covers(point)]
        every = [point for point in self._complete if self.covers(point)]
        parts = [f"every {listed(_span(name, every) for name in domain.sizes)}"] if every else []
        if held and not self._is_exhaustive:
            parts.append(f"some up to {listed(f'{x} = {max(point[x] for point in held)}' for x in domain.sizes)}")
        sampled = f", with sampled values of {listed(domain.parameters)}" if domain.parameters else ""
        return f"the formula was confirmed at {', and at '.join(parts)}{sampled}" if parts else ""


def _span(name: str, points: list[Point]) -> str:
    return f"{name} from {min(point[name] for point in points)} to {max(point[name] for point in points)}"
