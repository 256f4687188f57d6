"""A quantity as the guessing sees it: values at points, and nothing of how they were computed."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from lticheck.closed_forms.domains import Domain, Point, exact_arguments
from lticheck.closed_forms.recognition import NO_VALUE
from lticheck.exact import work
from lticheck.exact.real import Real, real
from lticheck.quantities.uncontrollability import time_spent_compiling
from lticheck.terms.evaluation import evaluate
from lticheck.terms.syntax import Formula, Term

_GRACE_SECONDS = 3.0


class OutOfTime(Exception):
    """The derivation has had its time."""


class Clock:
    """Of processor time, apart from a first run's compilation."""

    def __init__(self, seconds: float) -> None:
        self.restart(seconds)

    def restart(self, seconds: float) -> None:
        self._end = self.now() + seconds
        self._last_end = self._end + _GRACE_SECONDS

    def grant_grace(self) -> None:
        """A formula that was guessed in time should not be lost for want of time to test it."""
        self._end = max(self._end, min(self.now() + _GRACE_SECONDS, self._last_end))

    @contextmanager
    def apart(self, seconds: float) -> Iterator[None]:
        """What happens inside has its own time."""
        left, last = self._end - self.now(), self._last_end - self.now()
        self.restart(seconds)
        try:
            yield
        finally:
            self._end, self._last_end = self.now() + left, self.now() + last

    @staticmethod
    def now() -> float:
        return time.process_time() - time_spent_compiling()

    def tick(self) -> None:
        work.begin_example()
        if self.now() > self._end:
            raise OutOfTime


def term_at(term: Term | Formula, point: Point) -> Any:
    arguments = exact_arguments(point)
    return evaluate(term, {name: arguments[name.args[0]] for name in term.free})


@dataclass(frozen=True, eq=False)
class Quantity:
    compute: Callable[[Point], Any]
    """Gives a number, or None where there is no value."""
    domain: Domain
    clock: Clock
    term: Term | None = None
    """The quantity as written, if its body has a general formula."""
    values: dict[Any, Real | None] = field(default_factory=dict)
    found: dict[Any, Any] = field(default_factory=dict)
    """What the methods have worked out. Like `values`, it is shared with each restriction of the quantity."""

    def at(self, point: Point) -> Real | None:
        if (key := tuple(point.values())) not in self.values:
            self.clock.tick()
            try:
                value = self.compute(point)
            except NO_VALUE:
                value = None
            self.values[key] = None if value is None else real(value)
        return self.values[key]

    def on(self, domain: Domain) -> "Quantity":
        return replace(self, domain=domain)

    def derived(self, compute: Callable[[Point], Any], domain: Domain | None = None) -> "Quantity":
        return Quantity(compute, domain or self.domain, self.clock)

    def mapped(self, change: Callable[[Real, Point], Any], domain: Domain | None = None) -> "Quantity":
        return self.derived(lambda point: None if (value := self.at(point)) is None else change(value, point), domain)

    def samples(self, count: int = 4) -> list[tuple[Point, Real]]:
        """Values at the first few sizes."""
        return [(point, value) for point in self.domain.grid(count) if (value := self.at(point)) is not None]


Guess = Callable[[Quantity], Any]
"""Gives a formula that fits a quantity, or None."""
