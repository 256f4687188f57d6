"""The entries of an exact array, which are held in a NumPy array of objects.

By the kind of its dtype, an entry is a `Real` (f), a `Complex` (c), an `int` (i and u), or a comparison or a bool (b).
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from lticheck.errors import Undecided
from lticheck.exact import matrix_operations
from lticheck.exact.comparison import Comparison
from lticheck.exact.matrix import Matrix
from lticheck.exact.real import Real, real
from lticheck.quantities.complex import Complex
from lticheck.quantities.matrices import matrix

_TYPES: dict[str, Any] = {"f": Real, "c": Complex, "i": int, "u": int, "b": bool | Comparison}


class Held:
    """What an exact array holds."""

    __slots__ = ("dtype", "entries")
    dtype: np.dtype
    entries: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        return self.entries.shape


def boxed(value: Any) -> np.ndarray:
    """An array as it is, and one entry as an array of no dimensions."""
    if isinstance(value, np.ndarray):
        return value
    box = np.empty((), object)
    box[()] = value
    return box


def each(function: Callable[..., Any], *operands: Any) -> np.ndarray:
    """The function at each place, with NumPy's broadcasting."""
    return boxed(np.frompyfunc(function, len(operands), 1)(*map(boxed, operands)))


def truth(entry: Any) -> Any:
    return entry if isinstance(entry, bool | Comparison) else entry != 0


def number(entry: Any) -> Any:
    return int(bool(entry)) if isinstance(entry, bool | Comparison) else entry


def _complex(entry: Any) -> Complex:
    return Complex.of(entry if isinstance(entry, Complex | complex) else real(number(entry)))


def _integer(entry: Any) -> int:
    if not isinstance(entry := number(entry), int):
        raise TypeError("an entry of an integer array is not an integer")
    return entry


_CASTS: dict[str, Callable[[Any], Any]] = {"f": lambda entry: real(number(entry)), "c": _complex, "b": truth}


def cast(entries: Any, dtype: np.dtype) -> np.ndarray:
    """The same array if its entries are of the right kind already, so that a view stays one."""
    entries = boxed(entries).astype(object, copy=False)
    fits = all(isinstance(x, _TYPES[dtype.kind]) and (dtype.kind == "b" or type(x) is not bool) for x in entries.flat)
    entries = entries if fits else each(_CASTS.get(dtype.kind, _integer), entries)
    if dtype.kind in "iu" and not all(np.iinfo(dtype).min <= x <= np.iinfo(dtype).max for x in entries.flat):
        raise Undecided(f"an array of {dtype} overflows")
    return entries


def of_matrix(X: Any) -> np.ndarray:
    if isinstance(X, Complex):
        return each(Complex, of_matrix(X.real), of_matrix(X.imag))
    entries, known = np.empty(X.shape, object), X._exact
    for i, j in np.ndindex(entries.shape):
        entries[i, j] = Real(matrix_operations.ENTRY, X, i, j, exact=None if known is None else known[i, j])
    return entries


def to_matrix(entries: np.ndarray) -> Matrix:
    """A flat array is a column. Where the entries are those of one matrix, it is that matrix."""
    grid = entries.reshape(-1, 1) if entries.ndim < 2 else entries
    first = grid.flat[0] if grid.size and grid.ndim == 2 else None
    X = first.args[0] if getattr(first, "op", None) is matrix_operations.ENTRY else None  # type: ignore[union-attr]
    if X is not None and X.shape == grid.shape and all(_is_entry_of(X, *pair) for pair in np.ndenumerate(grid)):
        return X  # type: ignore[no-any-return]
    return matrix(each(number, grid).tolist())


def _is_entry_of(X: Matrix, place: tuple[int, ...], entry: Any) -> bool:
    return getattr(entry, "op", None) is matrix_operations.ENTRY and entry.args[0] is X and entry.args[1:] == place


def rounded(entries: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """As NumPy would hold them. Integers and truths lose nothing."""
    plain = {"f": float, "c": lambda z: complex(float(z.real), float(z.imag)), "b": bool}.get(dtype.kind, int)
    return each(plain, entries).astype(dtype)
