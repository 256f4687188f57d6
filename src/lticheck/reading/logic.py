"""What comparisons, `and`, `or`, `not`, `all` and `a if p else b` mean inside a claim: they build formulas."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import hypothesis
import numpy as np

from lticheck.errors import InputError
from lticheck.exact.comparison import Comparison
from lticheck.exact.real import TracedInt, real
from lticheck.reading.arrays import Array
from lticheck.reading.numbers import EXACT, current_reading, exact, is_array, is_ours, notice, rounded
from lticheck.reading.objects import as_key, reading_text
from lticheck.terms.evaluation import evaluate, joined, settles
from lticheck.terms.language import cases
from lticheck.terms.sequences import Sequence
from lticheck.terms.syntax import Formula, formula, is_symbolic

ORDER = {"Eq": operator.eq, "NotEq": operator.ne, "Lt": operator.lt, "LtE": operator.le}
ORDER |= {"Gt": operator.gt, "GtE": operator.ge}
_TRUTHS = bool | np.bool_ | Comparison | Formula


def concrete(value: Any) -> Any:
    """In a run on an example, a formula has no variables left, and is evaluated."""
    if type(value) is Array:
        return value.as_condition()
    return evaluate(value, {}) if isinstance(value, Formula) and not value.free and not current_reading.get() else value


def refuse_symbols(values: Any, use: str) -> None:
    if current_reading.get() and is_symbolic(values):
        raise InputError(f"{use} cannot tell what a symbol equals; write `a if i == 1 else b`, or use indicator")


def compare(relation: str, left: Any, right: Any) -> Any:
    if type(left) is str:
        reading_text()
    if relation in ("In", "NotIn"):
        refuse_symbols([left, list(right) if isinstance(right, Mapping | set) else []], "`in`")
        return (as_key(exact(left), right) in right) == (relation == "In")
    if (type(left) is Array or type(right) is Array) and relation in ORDER:
        return ORDER[relation](left, right)
    if isinstance(left, _TRUTHS) and isinstance(right, _TRUTHS) and relation in ("Eq", "NotEq", "Is", "IsNot"):
        same = connect("or", connect("and", left, lambda: right), lambda: negation(connect("or", left, lambda: right)))
        return same if relation in ("Eq", "Is") else negation(same)
    if relation in ("Is", "IsNot"):
        refuse_symbols([left, right] if left is not None and right is not None else [], "`is`")
        return (left is right) == (relation == "Is")
    if type(left) not in EXACT or type(right) not in EXACT:
        if any(isinstance(x, float | np.floating) and math.isnan(x) for x in (left, right)):
            raise FloatingPointError("a comparison with NaN")
        left, right = exact(left, even_now=True), exact(right, even_now=True)
        if any(is_array(x) and type(y).__name__ != "Matrix" for x, y in ((left, right), (right, left))):
            notice("NumPy")
            left, right = rounded(left), rounded(right)
        elif not all(is_ours(x) or is_array(x) or isinstance(x, float) for x in (left, right)):
            notice("another library")
    if TracedInt in (type(left), type(right)) and isinstance(left, int) and isinstance(right, int):
        left = real(left)
    return ORDER[relation](left, right)


def chain(relations: tuple[str, ...], left: Any, right: Any, *rest: Callable[[], Any], relate: Any = compare) -> Any:
    first = relate(relations[0], left, right)
    if not rest:
        return first
    return connect("and", first, lambda: chain(relations[1:], right, rest[0](), *rest[1:], relate=relate))


def conditionally(part: Callable[..., Any], *arguments: Any) -> Any:
    """Read a part that Python might not run. A premise in it would narrow the whole claim."""
    reading = current_reading.get()
    premises = reading.premises if reading and reading.premises is not None else []
    before, result = len(premises), part(*arguments)
    if len(premises) > before:
        raise InputError("an assume under a condition cannot be read on symbols")
    return result


def connect(kind: str, first: Any, *rest: Callable[[], Any]) -> Any:
    for following in rest:
        first = concrete(first)
        if isinstance(first, Formula):
            second = formula(conditionally(following))
            first = first & second if kind == "and" else first | second
        elif settles(kind, first) if isinstance(first, Comparison) else bool(first) == (kind == "or"):
            return first
        elif not isinstance(first, Comparison):
            first = following()
        elif isinstance(second := concrete(following()), Formula):
            first = first & second if kind == "and" else first | second
        elif isinstance(second, _TRUTHS):
            first = joined(kind, (first, second))
        else:
            first = (first and second) if kind == "and" else (first or second)
    return first


def quantified(kind: str, items: Iterable[Any]) -> Any:
    """`all` and `any`."""
    if isinstance(items, Sequence) and kind == "and":
        return items.all()
    parts: list[Any] = []
    remaining, symbolic = iter(items), False
    while (item := conditionally(next, remaining, parts) if symbolic else next(remaining, parts)) is not parts:
        parts.append(item if isinstance(item := concrete(item), Comparison | Formula) else bool(item))
        symbolic = symbolic or isinstance(item, Formula)
        if not symbolic and settles(kind, parts[-1]):
            break
    return connect(kind, parts[0], *map(ready, parts[1:])) if symbolic else joined(kind, parts)


def ready(value: Any) -> Callable[[], Any]:
    return lambda: value


def negation(value: Any) -> Any:
    return ~value if isinstance(value := concrete(value), Comparison | Formula) else not value


def inversion(value: Any) -> Any:
    """`~(k > 3)` negates, though Python's own `~True` is -2."""
    return negation(value) if isinstance(value, _TRUTHS) else ~value


def exclusive(left: Any, right: Any) -> Any:
    return compare("NotEq", left, right) if isinstance(left, _TRUTHS) and isinstance(right, _TRUTHS) else left ^ right


def choose(condition: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    if isinstance(condition := concrete(condition), Formula):
        return cases(condition, conditionally(then), conditionally(otherwise))
    return then() if condition else otherwise()


def assume(condition: Any) -> bool:
    if reading := current_reading.get():
        if reading.premises is None:
            raise InputError("a proof cannot add a premise; use `with d.suppose(...)`")
        reading.premises.append(
            condition.first <= condition.last if isinstance(condition, Sequence) else formula(condition)
        )
        return True
    return hypothesis.assume(concrete(condition))
