"""The processor time that a search for a proof may take. Every loop that can run long looks at it."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_end: ContextVar[float] = ContextVar("lticheck_proof_deadline", default=math.inf)


class _OutOfTime(Exception):
    pass


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """The block is left once it has taken this long, or if anything in it fails. That costs only a proof."""
    token = _end.set(min(_end.get(), time.process_time() + seconds))
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic of the solver is no Exception.
        pass
    finally:
        _end.reset(token)


def check_time() -> None:
    if time.process_time() > _end.get():
        raise _OutOfTime
