"""How long a search goes on, and how the screen and the exact search share that."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from lticheck.quantities.uncontrollability import time_spent_compiling

_MICROSECONDS_AN_ATTEMPT = 400.0
"""The screen's work that is charged as one attempt."""
_BEFORE_SCREENING = 6
"""Attempts, or in a timed search fiftieths of a second. A plainly false claim fails early, with a simple example."""
_GAIN = 0.3
"""The share of what was left to equality that an example has to close, to count as a gain."""
_NO_MORE_TO_GAIN = 1e-3


@dataclass(frozen=True)
class Budget:
    attempts: float = math.inf
    seconds: float = math.inf
    clock: Callable[[], float] = time.perf_counter
    while_gaining: float = 0
    """The attempts that it may grow to. After a gain, a search goes on for as long again as it has run."""


class Spent(Exception):
    """The budget has ended."""


class Meter:
    """A search with a limit on attempts counts work, so that a seed reproduces it. Its seconds are a safeguard."""

    def __init__(self, budget: Budget, screened_share: float) -> None:
        self.budget, self._share = budget, screened_share
        self.attempt_work = 1.0
        """What an attempt is charged in a budget that can grow. The screen raises it for a dear formula."""
        self._limit, self._attempts = budget.attempts, 0
        self._exact_work = self._screen_work = self._screen_seconds = 0.0
        self._nearest = -math.inf
        self._began, self._deadline, self._next_look = time.perf_counter(), self._clock() + budget.seconds, 0.0

    @property
    def spent(self) -> float:
        """Attempts, with the screen's work."""
        return self._exact_work + self._screen_work

    def _clock(self) -> float:
        """A first run's compilation is not search time."""
        return self.budget.clock() - time_spent_compiling()

    def _is_late(self) -> bool:
        """Reading the CPU's clock is dear, and a search's CPU time passes no faster than the wall's."""
        if time.perf_counter() < self._next_look:
            return False
        left = self._deadline - self._clock()
        self._next_look = time.perf_counter() + left
        return left < 0

    def stop_if_spent(self) -> None:
        if self.spent >= self._limit or (self._attempts and self._is_late()):
            raise Spent

    def charge_attempt(self, *, in_full: bool = True) -> None:
        """Not in full for an example that stopped short of the conclusion."""
        self._attempts += 1
        self._exact_work += self.attempt_work if in_full and self.budget.while_gaining else 1

    def charge_screen(self, microseconds: float, seconds: float) -> None:
        """Its estimated work, and the time that it took."""
        self._screen_work += microseconds / _MICROSECONDS_AN_ATTEMPT
        self._screen_seconds += seconds

    def screen_is_behind(self) -> bool:
        if self._limit < math.inf:
            return self._attempts >= _BEFORE_SCREENING and self._screen_work < self._share * self.spent
        elapsed = time.perf_counter() - self._began
        return max(self._attempts, 50 * elapsed) >= _BEFORE_SCREENING and self._screen_seconds < self._share * elapsed

    def note_peak(self, margin: float) -> None:
        """Where a climb ended. An equality is no gain, since most true claims have some."""
        if (1 - _GAIN) * self._nearest < margin < -_NO_MORE_TO_GAIN:
            self._nearest = margin
            self._limit = max(self._limit, min(2 * self.spent, self.budget.while_gaining))

    def excuse(self, seconds: float) -> None:
        self._deadline += seconds

    def extend(self, attempts: int, seconds: float) -> None:
        """Allow so many attempts in all, and at least so much time from now."""
        self._screen_work, self._exact_work, self.attempt_work = 0.0, self._attempts, 1.0
        self._limit, self._deadline = max(self._limit, attempts), max(self._deadline, self._clock() + seconds)
