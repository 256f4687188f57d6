"""The words that statements are written in."""

import inspect
import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from lticheck.errors import InputError
from lticheck.proofs.terms import (
    RELATIONS,
    Formula,
    Function,
    Term,
    bind,
    formula,
    fresh,
    node,
    of_sort,
    scalar,
    term,
    variable,
)


def choose(s: Any, m: Any) -> int:
    return math.comb(int(s), int(m)) if m >= 0 else 0


PI: Term = node("pi")
E: Term = node("e")
BINOMIAL = Function("binomial", r"\binom{{{0}}}{{{1}}}", choose, lambda s, m: s >= 0)
TENDS = Function("tends", r"{0} \longrightarrow {1}")
DIVERGES = Function("diverges", r"{0} \longrightarrow \infty")
_SORTS = {"int": "integer", "_empty": "real", "Term": "real", "Callable": "function", "SymbolicMatrix": "matrix"}


def parameter_sorts(body: Callable[..., Any], skip: int = 0) -> dict[str, str]:
    """An `int` annotation marks an integer, `Callable` a function, and no annotation a real."""
    sorts = {}
    for name, parameter in list(inspect.signature(body).parameters.items())[skip:]:
        annotation = getattr(parameter.annotation, "__name__", parameter.annotation)
        if annotation not in _SORTS or parameter.default is not parameter.empty:
            raise InputError(f"{name} takes no default, and is annotated `int`, `Callable`, or not at all for a real")
        sorts[name] = _SORTS[annotation]
    return sorts


def _variables(names: str, sort: str) -> Any:
    made = [variable(name, sort) for name in names.replace(",", " ").split()]
    return made[0] if len(made) == 1 else made


def integer_variables(names: str) -> Any:
    """One variable, or a list of them for "i j"."""
    return _variables(names, "integer")


def real_variables(names: str) -> Any:
    return _variables(names, "real")


def function_variables(names: str) -> Any:
    """Arbitrary real-valued functions, such as a sequence x(k)."""
    return _variables(names, "function")


def number(value: Any) -> Term:
    """An integer or a Fraction as a term, as in number(Fraction(1, 2)) ** n."""
    return scalar(value)


def sqrt(x: Any) -> Term:
    return node("sqrt", scalar(x))


def exp(x: Any) -> Term:
    return E ** scalar(x)


def log(x: Any) -> Term:
    return node("log", scalar(x))


def sin(x: Any) -> Term:
    return node("sin", scalar(x))


def cos(x: Any) -> Term:
    return node("cos", scalar(x))


def binomial(s: Any, m: Any) -> Term:
    """For integers with s >= 0. It is zero unless 0 <= m <= s."""
    return BINOMIAL(of_sort(s, "integer"), of_sort(m, "integer"))


def indicator(condition: Formula) -> Term:
    """1 where a comparison holds, and 0 elsewhere."""
    if formula(condition).op not in RELATIONS:
        raise InputError("indicator() takes one comparison; multiply indicators for `and`")
    return node("indicator", condition)


def maximum(x: Any, y: Any) -> Term:
    x, y = scalar(x), scalar(y)
    return node("named", "max({0}, {1})", r"\max({0}, {1})", x + (y - x) * indicator(x < y), x, y)


def minimum(x: Any, y: Any) -> Term:
    x, y = scalar(x), scalar(y)
    return node("named", "min({0}, {1})", r"\min({0}, {1})", x + (y - x) * indicator(y < x), x, y)


def index_for(function: Callable[..., Any]) -> Term:
    """A new integer variable, named after the function's first parameter."""
    if not callable(function):
        raise InputError(f"expected a function of an index, such as lambda k: k**2; got {function!r}")
    return fresh(
        "k" if isinstance(function, Term) else next(iter(inspect.signature(function).parameters), "k"), "integer"
    )


def sequence(entry: Callable[[Term], Any]) -> Term:
    k = index_for(entry)
    return bind(k, scalar(entry(k)))


def total(entry: Callable[[Term], Any], first: Any, last: Any) -> Term:
    """entry(first) + ... + entry(last), which is 0 if last < first."""
    return node("sum", sequence(entry), of_sort(first, "integer"), of_sort(last, "integer"))


def all_of(*statements: Formula) -> Formula:
    return reduce(Formula.__and__, map(formula, statements)) if statements else term(0) == 0


def implies(premise: Formula, conclusion: Formula) -> Formula:
    return node("implies", formula(premise), formula(conclusion))


def quantify(names: Sequence[Term], statement: Formula) -> Formula:
    for name in reversed(names):
        statement = node("forall", bind(name, formula(statement)))
    return statement


def for_all(statement: Callable[..., Formula]) -> Formula:
    """As in for_all(lambda x, y: 2 * x * y <= x**2 + y**2)."""
    names = [fresh(name, sort) for name, sort in parameter_sorts(statement).items()]
    return quantify(names, statement(*names))


def every(statement: Callable[[Term], Formula], first: Any, last: Any = None) -> Formula:
    """statement(k) for every integer k from first to last, or from first on."""
    k = index_for(statement)
    return quantify([k], implies(k >= first if last is None else (k >= first) & (k <= last), statement(k)))


def tends(entry: Callable[[Term], Any], limit: Any) -> Formula:
    """entry(k) has this limit as the integer k grows. The limit may be math.inf."""
    if isinstance(limit, float) and limit == math.inf:
        return DIVERGES(sequence(entry)) == 1
    return TENDS(sequence(entry), scalar(limit)) == 1


def is_limit(statement: Formula) -> bool:
    left = statement.args[0]
    return statement.op == "==" and left.op == "call" and left.args[0] in (TENDS, DIVERGES)
