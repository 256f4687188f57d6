"""A limit on lticheck's own arithmetic in a search, so that one slow example does not cost the claim.

The limit is on one question: the sign of a comparison, an enclosure or an exact value. A body that never ends asks
many short ones, and is left to the watchdog. A call into FLINT cannot be interrupted, so a dear step states its work
before it starts. That count is the same on every machine. A clock stands behind it, for what the count misjudges.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

from lticheck import watchdog
from lticheck.errors import Undecided

MOST_WORK = 6.0
"""For one question. A unit of work is about a second."""
_SECONDS_FOR_A_UNIT = 4.0
"""Where the clock takes over from the count."""
_TRIFLE = 0.05
"""Work that a question may do even after another of the same example was refused."""


class TooSlow(Undecided):
    """The answer would take more work than a search gives to one question."""

    def __init__(self) -> None:
        super().__init__("the arithmetic was too slow")


def begin_example() -> None:
    """Switch the limit on until the check ends, and forget earlier refusals. `--time` can raise the limit."""
    if watch := watchdog.current.get():
        watch.meter.limit, watch.meter.refused = max(MOST_WORK, watch.budget / 4), False
        watchdog.step_ended()


def was_refused() -> bool:
    """Whether a question was refused since the example began."""
    return bool((watch := watchdog.current.get()) and watch.meter.refused)


@contextmanager
def unlimited() -> Iterator[None]:
    """For what a counterexample cannot do without."""
    meter = watch.meter if (watch := watchdog.current.get()) else watchdog.Meter()
    before, meter.exempt = meter.exempt, True
    try:
        yield
    finally:
        meter.exempt = before


class _Question:
    """All work inside the outermost `with question:` is added up."""

    __slots__ = ()

    def __enter__(self) -> None:
        if watch := watchdog.current.get():
            watch.meter.depth += 1

    def __exit__(self, *exception: object) -> None:
        if watch := watchdog.current.get():
            meter = watch.meter
            meter.depth -= 1
            if not meter.depth:
                meter.work, meter.began = 0.0, None


question = _Question()


def spend(work: float) -> None:
    """Call this before a dear step. Raises TooSlow if the question cannot afford it."""
    if not (watch := watchdog.current.get()):
        return
    meter, now = watch.meter, time.thread_time()
    total, seconds = meter.work + work, 0.0 if meter.began is None else now - meter.began
    if not meter.exempt and max(total, seconds / _SECONDS_FOR_A_UNIT) > (_TRIFLE if meter.refused else meter.limit):
        meter.refused, meter.work, meter.began = True, 0.0, None
        raise TooSlow
    if meter.depth:
        meter.work, meter.began = total, now - seconds
    if max(total, seconds) > watchdog.TICK:
        watchdog.in_long_arithmetic()


def is_worthwhile(work: float) -> bool:
    """For a step that has an alternative, as an exact value has in balls. It may take half of a question's work."""
    watch = watchdog.current.get()
    return not watch or watch.meter.exempt or work <= watch.meter.limit / 2


def multiplications(count: float, bits: float | None = None) -> float:
    """The work of so many multiplications inside FLINT, at these bits or else at the working precision."""
    length = (ctx.prec if bits is None else bits) / 1024
    return float(count * (1e-8 + 1.2e-7 * min(length**1.55, 8 * length**1.1)))


def spend_on_products(n: int, count: float = 1) -> None:
    """Call this before so many products of n by n matrices at the working precision."""
    spend(multiplications(count * n**3))
