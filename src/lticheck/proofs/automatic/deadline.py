"""The processor time that a search for a proof may take. Every loop that can run long looks at it."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

_end: ContextVar[float] = ContextVar("lticheck_proof_deadline", default=math.inf)


class _OutOfTime(Exception):
    pass


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """The block is left once it has taken this long."""
    token = _end.set(min(_end.get(), time.process_time() + seconds))
    try:
        with suppress(_OutOfTime):
            yield
    finally:
        _end.reset(token)


def check_time() -> None:
    if time.process_time() > _end.get():
        raise _OutOfTime
