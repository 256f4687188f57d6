"""The work that a search for a proof may take. It is counted, not timed, so that all machines find the same proofs.

A unit is about half a microsecond of processor time. Every loop that can run long spends some, and looks at what is
left.
"""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Meter(threading.local):
    spent = 0.0
    end = math.inf
    ceiling = math.inf
    """Unlike the end, it also binds the allowances inside this one."""


class OutOfWork(Exception):
    pass


_meter = _Meter()


def spend(work: float) -> None:
    _meter.spent += work


def work_left() -> float:
    return _meter.end - _meter.spent


def check_work(ahead: float = 0) -> None:
    if _meter.spent + ahead > _meter.end:
        raise OutOfWork


@contextmanager
def allowance(work: float) -> Iterator[None]:
    """A budget of its own. The block is left once that is spent, or if anything fails. That costs only a proof."""
    spent, end = _meter.spent, _meter.end
    _meter.spent, _meter.ceiling = 0, _meter.ceiling - spent
    _meter.end = min(work, _meter.ceiling)
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic of the solver is no Exception.
        pass
    finally:
        _meter.ceiling += spent - _meter.spent
        _meter.spent, _meter.end = spent, min(end, _meter.ceiling)


@contextmanager
def in_all(work: float) -> Iterator[None]:
    """The allowances inside this block share this much work."""
    outer, end = _meter.ceiling, _meter.end
    _meter.ceiling = own = min(outer, _meter.spent + work)
    try:
        yield
    finally:
        _meter.ceiling = outer - (own - _meter.ceiling)
        _meter.end = min(end, _meter.ceiling)


@contextmanager
def share(fraction: float, most: float = math.inf) -> Iterator[None]:
    """The block is left once it has spent this part of what is left, or the most that it may."""
    outer = _meter.end
    _meter.end = min(outer, _meter.spent + min(most, fraction * work_left()))
    try:
        yield
    except OutOfWork:
        pass
    finally:
        _meter.end = outer
