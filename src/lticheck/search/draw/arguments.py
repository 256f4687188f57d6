"""What a claim receives for what its strategies drew."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq
from hypothesis.strategies import DataObject

from lticheck.errors import InputError
from lticheck.exact.matrix import Matrix, matrix
from lticheck.exact.node import LazyValue, Operation
from lticheck.exact.rationals import rational
from lticheck.exact.real import Real, TracedInt, constant, long_float, real
from lticheck.exact.scalar_operations import CONSTANT
from lticheck.quantities.complex import Complex
from lticheck.quantities.system import System, parts_of
from lticheck.reading.arrays.drawn import Drawn
from lticheck.search.draw.genes import Gene
from lticheck.strategies.space import meant

_INPUT = Operation("constant")
"""Unlike a typed 2.0, a drawn one must not turn into the integer 2, or its name would be lost."""
_ROUNDINGS = 1024
"""Allowed to a strategy's own code, which may be as long as a matrix exponential."""
_SIZES = Operation("rows"), Operation("columns")


def leaves(values: Iterable[Any]) -> Iterable[Any]:
    for value in values:
        if isinstance(value, list | tuple | dict):
            yield from leaves(value.values() if isinstance(value, dict) else value)
        else:
            yield value


def named_leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, System | Complex | dict):
        for key, item in (value if isinstance(value, dict) else parts_of(value)).items():
            yield from named_leaves(f"{name}.{''.join(c if c.isalnum() else '_' for c in str(key)[:20]) or '_'}", item)
    elif isinstance(value, list | tuple):
        for i, item in enumerate(value):
            yield from named_leaves(f"{name}[{i}]", item)
    else:
        yield name, value


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """A copy of nested containers, with each thing in them changed."""
    if isinstance(value, list | tuple | set | frozenset):
        items = [mapped(item, change) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)  # type: ignore[arg-type]
    if type(value) is dict:
        return {key: mapped(item, change) for key, item in value.items()}
    if isinstance(value, LazyValue | System | int | type) or _is_complex_array(value) or not is_dataclass(value):
        return change(value)
    value = copy.copy(value)
    for part in fields(value):
        object.__setattr__(value, part.name, mapped(getattr(value, part.name, None), change))
    return value


def _is_complex_array(value: Any) -> bool:
    return isinstance(value, Complex) and isinstance(value.real, Drawn)


def made_exact(drawn: Any, genes: Iterable[Gene], *, computed: bool) -> Any:
    """A drawn float is the rational that it stores, and a bound or a listed float means what was typed.

    Where the strategy's own code may have `computed` with floats, a refutation has to survive their widening.
    """
    numbers: dict[Any, Any] = {}
    for gene in (gene for gene in genes if gene.kind == "float"):
        x = float(stored := gene.value[0][0, 0])
        at_a_bound = any(abs(x - end) <= 4 * math.ulp(x) for end in gene.domain)
        numbers[x] = meant(x) if x in gene.domain else real(x) if at_a_bound else constant(stored)

    def change(value: Any) -> Any:
        if isinstance(value, DataObject):
            raise InputError("st.data() hides draws from the search; write a dependent strategy, as in D=lambda S: ...")
        if type(value) is np.ndarray and _holds_numbers(value):
            if value.dtype.kind == "c":
                return Complex(change(value.real), change(value.imag))
            rows = value.reshape(-1, value.shape[-1] if value.ndim > 1 else 1).tolist()
            dtype = np.dtype(float) if value.dtype == object else value.dtype
            return Drawn(matrix(mapped(mapped(rows, change), _plain)), value.shape, dtype)
        if isinstance(value, float | np.floating) and math.isfinite(value):
            exact = numbers[value] if value in numbers else meant(value) if isinstance(value, float) else real(value)
            return long_float(value, exact.rational(), _ROUNDINGS) if computed and value else exact
        if isinstance(value, complex):
            return Complex(change(value.real), change(value.imag))
        if isinstance(value, Fraction | Decimal):
            return constant(rational(value))
        return int(value) if isinstance(value, np.integer) else value

    return mapped(drawn, change)


def _holds_numbers(array: np.ndarray) -> bool:
    if array.dtype == object:
        return bool(array.size) and all(isinstance(x, Real | Fraction | int) for x in array.flat)
    return bool(array.size and array.dtype.kind in "biufc" and np.isfinite(array).all())


def _plain(entry: Any) -> Any:
    return entry.rational() if isinstance(entry, Real) and not entry.has_float else entry


def as_traced_integer(value: Any) -> Any:
    """Booleans too. They then no longer act quite as in Python, so this may only steer."""
    return traced(int(value)) if isinstance(value, int) else value


def traced(value: Any) -> Any:
    """The same argument, whose integers and sizes leave their names in whatever is computed from them."""
    if type(value) is int:
        return TracedInt(value, constant(fmpq(value)))
    if isinstance(value, System | Complex):
        return type(value)(**{name: traced(X) for name, X in parts_of(value).items()})
    if not isinstance(value, Matrix):
        return Real(_INPUT, exact=value.rational()) if isinstance(value, Real) and value.op is CONSTANT else value
    twin = Matrix(value.shape, value.op, *value.args, exact=value.rational())
    twin.has_float = value.has_float
    twin = Drawn(twin, value.array_shape, value.dtype) if isinstance(value, Drawn) else twin
    twin.shape = tuple(TracedInt(n, Real(op, twin, exact=fmpq(n))) for n, op in zip(value.shape, _SIZES, strict=True))
    return twin
