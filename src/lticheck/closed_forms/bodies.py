"""A body as a quantity: its exact value at each point, and the numbers that it mentions."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from fractions import Fraction
from random import Random
from types import CodeType, FunctionType
from typing import Any

from lticheck import watchdog
from lticheck.closed_forms.domains import Point, exact_arguments
from lticheck.errors import InputError
from lticheck.exact.comparison import Comparison
from lticheck.exact.rationals import fraction
from lticheck.exact.real import Real, real
from lticheck.exact.trace import Trace, current_trace
from lticheck.hypothesis_internals import REJECTIONS
from lticheck.reading.calls import watching_floats
from lticheck.reading.hooks import callee
from lticheck.reading.statement import Statement
from lticheck.search.draw.genes import Drawing
from lticheck.terms.evaluation import evaluate
from lticheck.terms.syntax import Formula, is_symbolic, scalar
from lticheck.terms.tree import subtrees

_WATCHED = 3
"""So many runs are also watched for floats that no hook sees."""


class Inexact(Exception):
    """The quantity is computed in floats."""


def as_quantity(value: Any) -> Any:
    """What the body returned, as a lazy real or a term."""
    if value is None or isinstance(value, bool | Comparison | Formula):
        raise InputError("a closed form's body returns a quantity; for a comparison, use @claim")
    return scalar(value) if is_symbolic(value) else real(value)


def as_value(result: Any) -> Real:
    """On an example, a term has no variables left, and is evaluated."""
    value = as_quantity(result)
    return real(evaluate(value, {}) if is_symbolic(value) else value)


def drawn_point(arguments: Mapping[str, Any]) -> Point:
    return {name: int(x) if isinstance(x, int) else fraction(real(x).rational()) for name, x in arguments.items()}


class Values:
    """Runs the body itself, since it has the last word on what its formula means."""

    def __init__(self, body: Callable[..., Any]) -> None:
        self.body, self.runs = body, 0
        self.failure: BaseException | None = None
        """The first error. A guess may look outside the strategies, so an error there proves nothing."""

    def __call__(self, point: Point) -> Any:
        watchdog.note("with", point)
        trace, self.runs = Trace(in_body=True), self.runs + 1
        token = current_trace.set(trace)
        try:
            with (
                Drawing((), Random(0), self.body).context,
                watching_floats() if self.runs <= _WATCHED else nullcontext(),
            ):
                value = as_value(callee(self.body)(**exact_arguments(point)))
        except REJECTIONS:
            return None
        except Exception as error:
            self.failure = self.failure or error
            return None
        finally:
            current_trace.reset(token)
        if trace.numerical:
            raise Inexact(f"{trace.numerical} computes in floats, and a formula needs exact values")
        if value.has_float:
            raise Inexact(
                "it holds a float of over 12 digits, and a formula needs exact values, such as PI for math.pi"
            )
        return None if trace.unsure else value


def mentioned_numbers(body: Callable[..., Any], statement: Statement | str) -> set[Fraction]:
    """A branch is most likely to change at one of these."""
    if isinstance(statement, str):
        return {Fraction(str(x)) for x in _constants(body, set()) if type(x) in (int, float) and abs(x) < math.inf}
    parts = (part for whole in (statement.conclusion, *statement.premises) for part in subtrees(whole))
    return {part.args[0] for part in parts if part.op == "number"} | mentioned_numbers(body, "")


def _constants(value: Any, seen: set[int], names: Mapping[str, Any] | None = None) -> Iterator[Any]:
    """In a function, and in what it reaches by name within its own file."""
    if id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, FunctionType) and (names is None or value.__globals__ is names):
        for item in (value.__code__, *inspect.getclosurevars(value).nonlocals.values()):
            yield from _constants(item, seen, value.__globals__)
    elif isinstance(value, CodeType) and names is not None:
        for item in (*value.co_consts, *(names.get(name) for name in value.co_names)):
            yield from _constants(item, seen, names)
    else:
        yield value
