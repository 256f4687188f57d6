"""The work that a search for a proof may take. It is counted, not timed, so that all machines find the same proofs.

A unit is about a microsecond of a laptop's time. Every loop that can run long spends some, and looks at what is left.
"""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Meter(threading.local):
    spent = 0.0
    end = math.inf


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
    outer = _meter.spent, _meter.end
    _meter.spent, _meter.end = 0, work
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic of the solver is no Exception.
        pass
    finally:
        _meter.spent, _meter.end = outer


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
