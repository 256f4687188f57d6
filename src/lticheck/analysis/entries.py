"""A variable's entries, checked and kept exact: as a NumPy array of floats, integers, decimal texts or fractions."""

import math
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from lticheck.analysis.variables import LONGEST_SIDE, decoding, unloaded
from lticheck.errors import InputError
from lticheck.exact.rationals import fraction, rational

_LONGEST_TEXT = 1000
_SMALLEST = fmpq(1, 10**400)


def shape_of(value: Any) -> tuple[int, ...]:
    if isinstance(value, list | tuple):
        return (
            (len(value), len(value[0])) if value and isinstance(value[0], list | tuple | np.ndarray) else (len(value),)
        )
    return tuple(getattr(value, "shape", ()))


def checked_entries(value: Any, name: str) -> np.ndarray:
    """A two-dimensional array of finite real numbers. A flat list is a column."""
    if isinstance(value, InputError):
        raise value
    if len(shape := shape_of(value)) > 2:
        raise InputError(f"{name} has {len(shape)} dimensions, not 2; save one matrix")
    if unloaded(shape) is not None:
        raise InputError(f"{name} has {max(shape):,} rows or columns, past the limit of {LONGEST_SIDE:,}")
    if hasattr(value, "toarray"):
        with decoding("a valid sparse matrix"):
            value = value.tocsc()
            value.check_format(full_check=True)  # SciPy trusts the indices, and crashes on bad ones.
            value = value.toarray()
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufc" and np.isfinite(value).all():
        if value.imag.any():
            raise InputError(f"{name} is complex; give a real model, such as [[Re, -Im], [Im, Re]] of twice the size")
        return np.asarray(value.real).reshape(*(*shape, 1, 1)[:2])
    value = value.tolist() if hasattr(value, "tolist") else value
    rows = value if isinstance(value, list | tuple) else [value]
    rows = [row if isinstance(row, list | tuple | np.ndarray) else [row] for row in rows]
    for i, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {i} of {name} has {len(row)} entries, but row 1 has {len(rows[0])}; fill it in")
    return np.array([[_checked(x, name, i, j) for j, x in enumerate(row, 1)] for i, row in enumerate(rows, 1)], object)


def _checked(entry: Any, name: str, i: int, j: int) -> int | str | Fraction:
    if isinstance(entry, str) and len(entry) < _LONGEST_TEXT:
        try:
            if entry == "0.0" or 0 < abs(float(entry)) < math.inf:
                return entry
        except ValueError:
            pass  # Perhaps a fraction.
    with suppress(InputError, OverflowError):
        exact = rational(entry)
        if math.isfinite(float(fraction(exact))) and not 0 < abs(exact) < _SMALLEST:
            return int(exact) if exact.q == 1 else fraction(exact)
    shown = "null" if entry is None else "a list" if isinstance(entry, list | np.ndarray) else repr(entry)[:40]
    fix = "replace it with a real number in the range of floats, such as -1.5e3"
    raise InputError(f"{name} in row {i}, column {j} is {shown.replace('nan', 'NaN')}; {fix}")


def is_zero(entries: np.ndarray) -> bool:
    """Of a row or a column of an array that `checked_entries` returned."""
    return not any(float(entry) if isinstance(entry, str) else entry for entry in entries)


def exact_matrix(array: np.ndarray) -> fmpq_mat:
    """Of an array that `checked_entries` returned."""
    exact = fmpq_mat(*array.shape)
    for i, row in enumerate(array):
        for j, entry in enumerate(row.tolist()):
            if entry:
                exact[i, j] = fmpq(*(Decimal(entry) if isinstance(entry, str) else entry).as_integer_ratio())
    return exact
