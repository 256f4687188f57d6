"""All that rewritten code calls. `callee` and `on_symbols` are the ways in."""

import functools
import math
import sys
from collections.abc import Callable, Iterable, Mapping
from contextvars import Context
from types import FunctionType
from typing import Any

from lticheck.errors import InputError
from lticheck.exact.node import Node
from lticheck.exact.real import Real, real
from lticheck.exact.trace import current_trace, is_numerical
from lticheck.quantities.complex import Complex
from lticheck.quantities.system import System
from lticheck.reading import calls, source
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
from lticheck.reading.numbers import EXACT, Reading, arithmetic, checked, current_reading, in_place, loading, storing
from lticheck.terms.sequences import Sequence
from lticheck.terms.syntax import Expression

__all__ = [
    "arithmetic",
    "chain",
    "checked",
    "choose",
    "compare",
    "connect",
    "exclusive",
    "in_place",
    "inversion",
    "negation",
    "ready",
    "storing",
]

calls.hooks = sys.modules[__name__]
_DEEPEST = 120
_typed = functools.cache(real)


def on_symbols(function: Callable[..., Any], /, *arguments: Any, _reading: Any = None, **keywords: Any) -> Any:
    """Call the user's function with terms, as a proof or as the given reading."""
    tokens = current_reading.set(_reading or current_reading.get() or Reading(of_claim=False)), current_trace.set(None)
    try:
        return callee(function)(*arguments, **keywords)
    finally:
        current_reading.reset(tokens[0])
        current_trace.reset(tokens[1])


def literal(typed: str, value: float | complex) -> Any:
    if is_numerical():
        return value
    return Complex(0, _typed(typed[:-1])) if isinstance(value, complex) else _typed(typed)


def outer(value: Any, definition: Callable[[], Any]) -> Any:
    """A module's constant, computed again exactly: Python's own 1 - 0.999 is hundreds of ulps from a thousandth."""
    if type(value) is not float or not math.isfinite(value) or is_numerical():
        return value
    try:
        # In a context of its own, so that a float in the definition only leaves the stored value in force.
        exact, near = Context().run(lambda: (x := definition(), isinstance(x, Real) and float(x)))
    except Exception:
        return value
    return exact if isinstance(exact, Real) and math.isclose(near, value, rel_tol=1e-6) else value


def named(name: str, value: Any) -> Any:
    """A variable's name becomes an abbreviation in the typeset formula."""
    if isinstance(value, System):
        for part, X in value.matrices().items():
            named(f"{name}.{part}", X)
    elif isinstance(value, Expression) and (reading := current_reading.get()) and reading.of_claim:
        if value.depth > _DEEPEST:
            raise InputError("the formula is nested too deeply")
        reading.names.setdefault(value, name)
    elif isinstance(value, Node) and (trace := current_trace.get()) and trace.names is not None:
        trace.names.setdefault(id(value), (value, name))
    return value


def attribute(owner: Any, name: str) -> Any:
    getter = _own_property(type(owner), name)  # type: ignore[arg-type]
    return getattr(owner, name) if getter is None else callee(getter)(owner)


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
    def __init__(self, table: Mapping[Any, Any]) -> None:
        self._table = table

    def __getitem__(self, key: Any) -> Any:
        refuse_symbols([key], "a dictionary")
        loading(self._table)
        return self._table[key]


def indexed(container: Any) -> Any:
    return _Lookup(container) if type(container) not in EXACT and isinstance(container, Mapping) else container


def distinct(items: list[Any]) -> set[Any]:
    return callee(set)(items)  # type: ignore[no-any-return]


def opaque(statement: str) -> None:
    if (reading := current_reading.get()) and reading.of_claim:
        raise InputError(f"a formula has no `{statement}`")


def text(value: str) -> str:
    opaque("f-string")
    if trace := current_trace.get():
        trace.wrote_text = True
    return value
