"""The named values of a source, and what all readers share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from lticheck.errors import InputError

Variables = dict[str, Any]
"""By dotted name. A value that cannot be read is an InputError, raised only if the plant needs that value."""
DEEPEST_NESTING = 4
LONGEST_SIDE = 2000


def unloaded(shape: tuple[int, ...]) -> np.ndarray | None:
    """For an array past the size limit, a stand-in of its shape that takes no memory."""
    too_large = max(shape, default=0) > LONGEST_SIDE or np.prod(shape, dtype=float) > LONGEST_SIDE**2
    return np.broadcast_to(np.nan, shape) if too_large else None


@contextmanager
def decoding(kind: str) -> Iterator[None]:
    """The libraries raise errors of a dozen types on a damaged file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error)[:200] or type(error).__name__
        raise InputError(f"it is cut short, damaged or not {kind} ({cause}); correct it, or save it again") from None


def nested_variables(values: Mapping[Any, Any], scope: str = "") -> Variables:
    found = {f"{scope}{key}": value for key, value in values.items()}
    for name, value in list(found.items()):
        if isinstance(value, Mapping) and scope.count(".") < DEEPEST_NESTING:
            found |= nested_variables(value, f"{name}.")
    return found


def object_variables(system: Any) -> Variables:
    """Of a System, or a state-space object of python-control or SciPy."""
    if not hasattr(system, "A"):
        raise InputError(
            f"cannot analyse a {type(system).__name__}; give a file, a state-space object (convert a transfer function "
            "with control.ss or .to_ss), a System, or matrices as in {'A': A, 'B': B}"
        )
    values = {name: getattr(system, name) for name in (*"ABCHE", "dt") if hasattr(system, name)}
    if values.get("dt", 0) is None and type(system).__module__.startswith("scipy."):
        values["dt"] = 0  # To python-control, None means "either".
    return values | {"dt": True} if type(system).__module__.startswith("lticheck.") else values
