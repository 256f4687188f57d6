"""Checking the numbers that an experiment is given."""

import math
import operator
from typing import Any

from lticheck.errors import InputError

RIDGE = 0.001


def whole(name: str, value: Any, least: int) -> int:
    try:
        if not isinstance(value, bool) and (number := operator.index(value)) >= least:
            return number
    except TypeError:
        pass
    raise InputError(f"{name} must be a whole number of at least {least}; got {value!r}")


def finite(name: str, value: Any, *, zero: bool = False) -> float:
    """A positive float, or zero where that is allowed."""
    try:
        number = math.nan if isinstance(value, str) else float(value)
        if 0 < number < math.inf or (zero and number == 0):
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name} must be a finite number {'of at least' if zero else 'above'} 0; got {value!r}")
