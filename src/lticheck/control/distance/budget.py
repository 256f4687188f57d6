"""How much one call may spend."""

import math
import time

_SECONDS_BY_DEFAULT = 60.0


class SolverBudget:
    """Work is counted in cells and is deterministic; time is not."""

    __slots__ = ("_deadline", "work")

    def __init__(self, work: float | None, seconds: float | None) -> None:
        if seconds is None:
            seconds = _SECONDS_BY_DEFAULT if work is None else math.inf
        self.work = math.inf if work is None else float(work)
        self._deadline = time.monotonic() + seconds

    def spend(self, work: float) -> None:
        self.work -= work

    def is_late(self) -> bool:
        return time.monotonic() >= self._deadline

    def is_spent(self) -> bool:
        return self.work <= 0 or self.is_late()
