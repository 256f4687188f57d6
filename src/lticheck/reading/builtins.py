"""What Python's own functions mean inside a claim."""

import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import hypothesis

from lticheck.exact.arithmetic import divide
from lticheck.exact.matrix import Matrix
from lticheck.exact.rationals import fraction
from lticheck.exact.real import Real, TracedInt
from lticheck.exact.trace import current_trace
from lticheck.quantities.complex import Complex
from lticheck.quantities.elementary import binomial, maximum, minimum, real
from lticheck.reading import logic
from lticheck.reading.numbers import OPERATORS, arithmetic, doubt, exact, notice, noticed
from lticheck.reading.objects import is_instance, reading_text, type_of
from lticheck.terms.sequences import Sequence
from lticheck.terms.syntax import Formula, MatrixTerm, Term, is_symbolic, of_sort


def _fold(name: str, items: Iterable[Any], start: Any) -> Any:
    return reduce(partial(arithmetic, name), items, start)


def _sum(items: Iterable[Any], start: Any = 0) -> Any:
    if not isinstance(items, Sequence):
        return _fold("add", items, start)
    total = replace(items, item=exact(items.item)).sum()
    return total if isinstance(start, int) and start == 0 else start + total


def _extreme(native: Callable[..., Any], ours: Callable[..., Any], *values: Any, **options: Any) -> Any:
    items = values[0] if len(values) == 1 else values
    if isinstance(items, Sequence) and not options:
        return ours(items)
    numbers = list(items) if options else list(map(exact, items))
    if options or not any(isinstance(x, Real | Term) for x in numbers):
        return native(numbers, **options)
    if not any(isinstance(x, float) and math.isinf(x) for x in numbers):
        return ours(numbers)
    return native(numbers)


def _range(*ends: Any) -> Any:
    if not is_symbolic(ends):
        return range(*ends)
    return Sequence.between(0, *ends) if len(ends) == 1 else Sequence.between(*ends)


def _length(value: Any) -> Any:
    if type(value) is str:
        reading_text()
    return value.shape[0] if type(value) in (Matrix, MatrixTerm) else len(value)


def _integer(value: Any = 0, *base: Any) -> Any:
    value = exact(value)
    return of_sort(value, "integer") if is_symbolic(value) else value if type(value) is TracedInt else int(value, *base)


def _parsed(value: Any) -> Any:
    """A number that comes back from text may have been rounded on its way there."""
    if isinstance(value, str) and (trace := current_trace.get()) and trace.wrote_text:
        notice("a number read back from text")
    return exact(value, even_now=True)


def _set(kind: type, items: Iterable[Any] = ()) -> Any:
    logic.refuse_symbols(listed := list(map(exact, items)), "a set")
    if any(isinstance(x, Real) and x.rational() is None for x in listed):
        doubt("a set cannot tell whether irrational numbers are equal")
    return kind(listed)


def _fraction(*parts: Any) -> Any:
    numbers = list(map(_parsed, parts))
    if any(
        is_symbolic(x) or type(x) is TracedInt or (isinstance(x, Real) and x.op.name != "constant") for x in numbers
    ):
        return reduce(divide, numbers)
    return Fraction(*(fraction(x.rational()) if isinstance(x, Real) else x for x in numbers))


def _of_an_object(name: str, meaning: Callable[..., Any], *arguments: Any) -> Any:
    logic.refuse_symbols(arguments, name)
    return meaning(*arguments)


def _on_exact_operands(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: noticed(function(*map(exact, operands)), function.__name__)


MEANINGS: dict[Any, Callable[..., Any]] = {
    sum: _sum,
    math.fsum: _sum,
    math.prod: lambda items, *, start=1: _fold("mul", items, start),
    max: partial(_extreme, max, maximum),
    min: partial(_extreme, min, minimum),
    all: partial(logic.quantified, "and"),
    any: partial(logic.quantified, "or"),
    range: _range,
    len: _length,
    isinstance: partial(_of_an_object, "isinstance", is_instance),
    type: partial(_of_an_object, "type", type_of),
    int: _integer,
    bool: lambda value=False: value if isinstance(value, Formula) and value.free else bool(value),
    complex: lambda x=0, y=0: Complex.of(exact(x)) + Complex(0, 1) * exact(y),
    Fraction: _fraction,
    **dict.fromkeys((Decimal, real), lambda value: real(_parsed(value))),
    **{kind: partial(_set, kind) for kind in (set, frozenset)},
    pow: lambda x, y, *modulus: pow(x, y, *modulus) if modulus else arithmetic("pow", x, y),
    divmod: lambda x, y: (arithmetic("floordiv", x, y), arithmetic("mod", x, y)),
    math.comb: binomial,
    hypothesis.assume: logic.assume,
    operator.not_: logic.negation,
    **{function: _on_exact_operands(function) for function in (abs, round, math.trunc)},
    **{getattr(operator, name): partial(arithmetic, name) for name in OPERATORS},
    **{getattr(operator, f"i{name}"): partial(arithmetic, name) for name in OPERATORS},
    **{function: partial(logic.compare, name) for name, function in logic.ORDER.items()},
}
