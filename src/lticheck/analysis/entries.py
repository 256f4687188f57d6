"""A variable's entries, checked and kept exact: as a NumPy array of floats, integers, decimal texts or fractions."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from lticheck.analysis.variables import decoding
from lticheck.errors import InputError
from lticheck.exact.matrix import Matrix
from lticheck.exact.rationals import fraction, rational

_LONGEST_TEXT = 1000
_SMALLEST = fmpq(1, 10**400)


def checked_entries(value: Any, name: str) -> np.ndarray:
    """A two-dimensional array of finite real numbers. A flat list is a column."""
    if hasattr(value, "toarray"):
        with decoding("a valid sparse matrix"):
            value = value.tocsc()
            value.check_format(full_check=True)  # SciPy trusts the indices, and crashes on bad ones.
            value = value.toarray()
    if isinstance(value, Matrix):
        value = np.array(value, dtype=object)
    array = np.asarray(value) if isinstance(value, np.ndarray) else _from_lists(value, name)
    if array.ndim > 2:
        raise InputError(f"{name} has {array.ndim} dimensions, not 2; save one matrix")
    array = array if array.ndim == 2 else array.reshape(-1, 1)
    if array.dtype.kind == "O":
        return _checked_objects(array, name)
    if array.dtype.kind not in "biufc":
        raise InputError(f"{name} does not hold numbers; save it as a numeric matrix")
    if not np.isfinite(array).all():
        i, j = np.argwhere(~np.isfinite(array))[0]
        raise _bad_entry(name, i, j, "NaN" if np.isnan(array[i, j]) else "infinite")
    if np.iscomplexobj(array) and array.imag.any():
        raise InputError(f"{name} is complex; give a real model, such as [[Re, -Im], [Im, Re]] of twice the size")
    return array.real


def _from_lists(value: Any, name: str) -> np.ndarray:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict):
        raise InputError(f"{name} is not a numeric matrix; give it as a list of rows, or a plain array")
    rows = value if isinstance(value, list | tuple) else [value]
    rows = [row if isinstance(row, list | tuple | np.ndarray) else [row] for row in rows]
    array = np.empty((len(rows), len(rows[0])), dtype=object)
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"row {i + 1} of {name} has {len(row)} entries, but row 1 has {len(rows[0])}; fill it in")
        array[i] = np.fromiter(row, dtype=object)
    return array


def _checked_objects(array: np.ndarray, name: str) -> np.ndarray:
    entries = array.ravel().tolist()
    for place, entry in enumerate(entries):
        try:
            entries[place] = _checked_entry(entry)
        except (InputError, OverflowError) as error:
            shown = "null" if entry is None else "a list" if isinstance(entry, list | np.ndarray) else repr(entry)[:40]
            what = "beyond the range of floats" if isinstance(error, OverflowError) else shown.replace("nan", "NaN")
            raise _bad_entry(name, place // array.shape[1], place % array.shape[1], what) from None
    return np.array(entries, dtype=object).reshape(array.shape)


def _checked_entry(entry: Any) -> int | str | Fraction:
    if isinstance(entry, str) and len(entry) < _LONGEST_TEXT:
        try:
            if entry == "0.0" or 0 < abs(float(entry)) < math.inf:
                return entry
        except ValueError:
            pass  # Perhaps a fraction.
    exact = rational(entry)
    if not math.isfinite(float(fraction(exact))) or 0 < abs(exact) < _SMALLEST:
        raise OverflowError
    return int(exact) if exact.q == 1 else fraction(exact)


def _bad_entry(name: str, i: int, j: int, what: str) -> InputError:
    return InputError(f"{name} in row {i + 1}, column {j + 1} is {what}; replace it with a finite real number")


def exact_matrix(array: np.ndarray) -> fmpq_mat:
    """Of an array that `checked_entries` returned."""
    exact = fmpq_mat(*array.shape)
    for i, row in enumerate(array):
        for j, entry in enumerate(row.tolist()):
            if entry:
                exact[i, j] = fmpq(*(Decimal(entry) if isinstance(entry, str) else entry).as_integer_ratio())
    return exact
