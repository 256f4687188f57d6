"""The ladder of working precisions that a comparison climbs."""

import threading
from enum import IntEnum

from flint import ctx

FIRST = 96
"""Balls of this many bits, with spectra from LAPACK under a rigorous bound on its error."""


class Mode(IntEnum):
    """Other ways to treat a distance at the first precision. Their bits differ so that no cache can mix them up."""

    ESTIMATE = 95
    """A distance is its best estimate, so the ball is no enclosure. Only `Node.estimate` asks for it."""
    REFINED = 97
    """A distance is enclosed to three digits."""


REFINED = Mode.REFINED
SECOND = 256
THIRD = 1024
FOURTH = 4096
LAST = 16384
LADDER = (FIRST, REFINED, SECOND, THIRD, FOURTH, LAST)

LARGEST_PRECISE = 40
"""Larger matrices keep the floating-point spectra up to the third precision."""

CHEAP_BITS = 200_000
"""The longest exact entry that a comparison computes unasked."""
MOST_BITS = 20_000_000
"""The longest exact entry computed at all."""

_lock = threading.RLock()


class working_precision:
    """Sets FLINT's precision, which all threads share, and restores it."""

    __slots__ = ("bits", "previous")

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def __enter__(self) -> None:
        _lock.acquire()
        self.previous = ctx.prec
        ctx.prec = self.bits

    def __exit__(self, *exception: object) -> None:
        ctx.prec = self.previous
        _lock.release()
