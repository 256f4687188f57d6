"""Declaring a function once, for numbers and symbols alike."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numpy as np
from flint import fmpq

from lticheck.exact.node import LazyValue, Operation
from lticheck.exact.real import UFUNCS, Real, TracedInt, real
from lticheck.exact.trace import current_trace, note_decision
from lticheck.terms.syntax import is_symbolic, node, of_sort
from lticheck.terms.tree import RECORDS, Record

Evaluate = TypeVar("Evaluate", bound=Callable[..., Any])
_SORTS = {"R": "real", "Z": "integer", "M": "matrix"}


def record(name: str, *fields: Any, **options: Any) -> None:
    RECORDS[name] = Record(name, *fields, **options)


def quantity(takes: str, latex: str = "", *, name: str = "", **options: Any) -> Callable[[Evaluate], Evaluate]:
    """Record a function of values, and let it build a term when an operand is symbolic. The options are a Record's."""

    def declare(evaluate: Evaluate) -> Evaluate:
        op = name or evaluate.__name__
        record(op, latex, evaluate, takes=takes, **options)

        @wraps(evaluate)
        def either(*operands: Any, **keywords: Any) -> Any:
            if not is_symbolic(operands) and not (keywords and is_symbolic(list(keywords.values()))):
                return evaluate(*operands, **keywords)
            operands = inspect.signature(evaluate).bind(*operands, **keywords).args
            return node(op, *(of_sort(x, _SORTS[takes[min(i, len(takes) - 1)]]) for i, x in enumerate(operands)))

        return either  # type: ignore[return-value]

    return declare


def elementary(operation: Operation, latex: str = "", **options: Any) -> Callable[[Any], Real]:
    """A function of one real. It also stands for its namesakes in `math` and NumPy."""

    def evaluate(x: Any) -> Real:
        return Real(operation, real(x))

    evaluate.__name__ = evaluate.__qualname__ = name = operation.name
    options.setdefault("on_floats", getattr(np, name, None))
    UFUNCS[name] = quantity("R", latex or rf"\{name}\left({{0}}\right)", **options)(evaluate)
    return UFUNCS[name]


def traced(op: Operation, value: int, *operands: LazyValue | int) -> int:
    """An integer that a certificate can recompute from its operands."""
    trace = current_trace.get()
    if trace is None or trace.names is None:
        return value
    return TracedInt(value, Real(op, *(real(x) if isinstance(x, int) else x for x in operands), exact=fmpq(value)))


def counted(op: Operation, count: int, *operands: LazyValue | int) -> int:
    """A rank or an index. It is put on record, since the claim may go on to loop over it."""
    if (trace := current_trace.get()) and trace.in_body:
        note_decision(Real(op, *operands, exact=fmpq(count)) == count, True, "count")
    return traced(op, count, *operands)
