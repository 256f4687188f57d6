"""How the double-precision code is compiled, and the constants of its error analysis.

There, `M` is [A, H] scaled to entries of at most 1, each within one rounding of its exact value. Every deciding
comparison is false for NaN, so overflow proves nothing. Loops are written out because they compile far faster.
"""

import zlib
from pathlib import Path
from typing import Any

from numba import njit

from lticheck.files import cached

UNIT = 2.0**-53
TINY = 2.0**-400
"""Added to norms, it outweighs all underflow."""
SMALLEST = 2.0**-200
"""Levels and cells below this are left to ball arithmetic."""

_SOURCES = ("compiled.py", "dense.py", "descent.py", "cell_bounds.py", "kernel.py")
_VERSION = zlib.crc32(b"".join(Path(__file__).with_name(name).read_bytes() for name in _SOURCES))
# Left unsaid, fastmath would be inherited from whichever caller is compiled first.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": False, "no_cfunc_wrapper": True}
_INNER: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
_STEERING: dict[str, Any] = _INNER | {"fastmath": {"reassoc", "contract"}}


def entry(function: Any) -> Any:
    """For a function that Python calls. Numba watches only its own file, so its cached name stands for the rest."""
    function.__qualname__ += f"_{_VERSION:08x}"
    return cached(njit(nogil=True, **_OPTIONS)(function))


def inner(function: Any) -> Any:
    """For a function that only compiled code may call."""
    return njit(**_INNER)(function)


def steering(function: Any) -> Any:
    """As `inner`, but free to reorder sums: nothing that it returns is trusted."""
    return njit(**_STEERING)(function)
