"""All that rewritten code calls. `callee` and `on_symbols` are the ways in."""

import functools
import sys
from collections.abc import Callable, Iterable, Mapping
from types import FunctionType
from typing import Any

import numpy as np

from lticheck.exact.comparison import Comparison
from lticheck.exact.node import LazyValue
from lticheck.exact.real import Real
from lticheck.exact.trace import current_trace
from lticheck.quantities.complex import Complex
from lticheck.quantities.system import System
from lticheck.reading import calls, source
from lticheck.reading.arrays import Array
from lticheck.reading.calls import callee
from lticheck.reading.logic import (
    chain,
    choose,
    compare,
    conditionally,
    connect,
    exclusive,
    inversion,
    negation,
    ready,
    refuse_symbols,
)
from lticheck.reading.numbers import (
    EXACT,
    Reading,
    arithmetic,
    checked,
    current_reading,
    in_place,
    literal,
    loading,
    storing,
)
from lticheck.reading.objects import as_key, handling, matched
from lticheck.terms.sequences import Sequence

__all__ = [
    "arithmetic",
    "chain",
    "checked",
    "choose",
    "compare",
    "connect",
    "exclusive",
    "handling",
    "in_place",
    "inversion",
    "literal",
    "matched",
    "negation",
    "ready",
    "storing",
]

calls.hooks = sys.modules[__name__]


def on_symbols(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    """Call a proof's code with terms. It may be any Python, since the checker goes over whatever steps it takes."""
    tokens = current_reading.set(current_reading.get() or Reading()), current_trace.set(None)
    try:
        return callee(function)(*arguments, **keywords)
    finally:
        current_reading.reset(tokens[0])
        current_trace.reset(tokens[1])


def named(name: str, value: Any) -> Any:
    """A variable's name becomes an abbreviation in the typeset formula."""
    if isinstance(value, System):
        for part, X in value.matrices().items():
            named(f"{name}.{part}", X)
    elif isinstance(value, LazyValue) and (trace := current_trace.get()) and trace.names is not None:
        trace.names.setdefault(id(value), (value, name))
    return value


def attribute(owner: Any, name: str) -> Any:
    if _may_be_numpy_scalar(owner) and not hasattr(owner, name) and hasattr(np.generic, name):
        return getattr(Array.of(owner), name)
    getter = _own_property(type(owner), name)  # type: ignore[arg-type]
    return getattr(owner, name) if getter is None else callee(getter)(owner)


def _may_be_numpy_scalar(value: Any) -> bool:
    """An entry of an array has an array's methods, as in (x @ y).item()."""
    return isinstance(value, Real | Comparison | int) or (type(value) is Complex and not value.shape)


@functools.lru_cache(maxsize=4096)
def _own_property(kind: type, name: str) -> FunctionType | None:
    found = getattr(kind, name, None)
    getter = found.fget if isinstance(found, property) else getattr(found, "func", None)
    return getter if isinstance(getter, FunctionType) and source.is_authored(getter.__code__.co_filename) else None


def each(function: Callable[[Any], Any], items: Iterable[Any], as_list: bool) -> Any:
    if isinstance(items, Sequence):
        return conditionally(items.map, function)
    return list(map(function, items)) if as_list else (function(item) for item in items)


class _Lookup:
    def __init__(self, table: Any) -> None:
        self._table = table

    def __getitem__(self, key: Any) -> Any:
        loading(self._table)
        return self._table[self._key(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._table[self._key(key)] = value

    def __delitem__(self, key: Any) -> None:
        del self._table[self._key(key)]

    def _key(self, key: Any) -> Any:
        if isinstance(self._table, np.ndarray):
            return matched(key, asks_for_type=False)  # A truth in an index is a mask, not a number.
        refuse_symbols([key], "a dictionary")
        return as_key(key, self._table)


def indexed(container: Any) -> Any:
    if _may_be_numpy_scalar(container):
        return Array.of(container)
    return (
        _Lookup(container)
        if type(container) not in EXACT and isinstance(container, Mapping | np.ndarray)
        else container
    )


def distinct(items: list[Any]) -> set[Any]:
    return callee(set)(items)  # type: ignore[no-any-return]


def text(value: str) -> str:
    if trace := current_trace.get():
        trace.wrote_text = True
    return value
