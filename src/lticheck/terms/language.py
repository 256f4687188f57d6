"""The words that only symbols need: variables, sums, quantifiers and limits."""

import inspect
import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from lticheck.errors import InputError
from lticheck.exact.matrix import Matrix
from lticheck.exact.node import RealValued
from lticheck.terms.binding import bind
from lticheck.terms.syntax import (
    Formula,
    MatrixTerm,
    Term,
    formula,
    fresh,
    matrix_term,
    node,
    of_sort,
    scalar,
    term,
    variable,
)
from lticheck.terms.tree import Node, Record

_SORTS = {"int": "integer", "_empty": "real", "Term": "real", "Callable": "function", "SymbolicMatrix": "matrix"}


class Uninterpreted(Record):
    """A real-valued function. Only the facts that mention it say more about it."""

    def __call__(self, *arguments: Any) -> Any:
        return node(
            "call",
            self,
            *(x if isinstance(x, Node) else matrix_term(x) if isinstance(x, Matrix) else term(x) for x in arguments),
        )


EVENTUALLY = 1000
"""The sequence of a limit needs to be defined from this index on."""
TENDS = Uninterpreted("tends", r"{0} \longrightarrow {1}", binding=(3,))
DIVERGES = Uninterpreted("diverges", r"{0} \longrightarrow \infty", binding=(3,))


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
    """A number as a term."""
    return scalar(value)


def indicator(condition: Any) -> Term:
    """1 where the condition holds, and 0 elsewhere."""
    return node("indicator", formula(condition))


def cases(condition: Any, then: Any, otherwise: Any) -> Any:
    """What `then if condition else otherwise` means on symbols."""
    if isinstance(then, Formula | bool) and isinstance(otherwise, Formula | bool):
        return implies(condition, then) & implies(~formula(condition), otherwise)
    return node("cases", formula(condition), scalar(then), scalar(otherwise))


def index_for(function: Callable[..., Any]) -> Term:
    """A new integer variable, named after the function's first parameter."""
    if not callable(function):
        raise InputError(f"expected a function of an index, such as lambda k: k**2; got {function!r}")
    if isinstance(function, Term) or hasattr(function, "index"):
        return fresh(function.index.args[0] if hasattr(function, "index") else "k", "integer")
    return fresh(next(iter(inspect.signature(function).parameters), "k"), "integer")


def sequence(entry: Callable[[Term], Any]) -> Term:
    k = index_for(entry)
    return bind(k, scalar(entry(k)))


def total(entry: Callable[[Term], Any], first: Any, last: Any) -> Any:
    """entry(first) + ... + entry(last), which is 0 if last < first. The entries may be matrices."""
    k, ends = index_for(entry), (of_sort(first, "integer"), of_sort(last, "integer"))
    if not isinstance(body := entry(k), MatrixTerm):
        return node("sum", bind(k, scalar(body)), *ends)
    if k in body.rows.free | body.columns.free:
        raise InputError("the matrices of a sum have one size")
    return node("matrix_sum", bind(k, body), *ends, body.rows, body.columns)


def tabulated(rows: Any, columns: Any, entry: Callable[[Term, Term], Any]) -> Any:
    """The matrix with these entries, whose rows and columns count from 1."""
    i, j = fresh("i", "integer"), fresh("j", "integer")
    return node("entries", of_sort(rows, "integer"), of_sort(columns, "integer"), bind(i, bind(j, scalar(entry(i, j)))))


def all_of(*statements: Any) -> Formula:
    return reduce(Formula.__and__, map(formula, statements)) if statements else formula(True)


def implies(premise: Any, conclusion: Any) -> Formula:
    return node("implies", formula(premise), formula(conclusion))


def quantify(names: Sequence[Term], statement: Any) -> Formula:
    for name in reversed(names):
        statement = node("forall", bind(name, formula(statement)))
    return formula(statement)


def for_all(statement: Callable[..., Any]) -> Formula:
    """As in for_all(lambda x, y: 2 * x * y <= x**2 + y**2)."""
    names = [fresh(name, sort) for name, sort in parameter_sorts(statement).items()]
    return quantify(names, statement(*names))


def every(statement: Callable[[Term], Any], first: Any, last: Any = None) -> Formula:
    """statement(k) for every integer k from first to last, or from first on."""
    k = index_for(statement)
    return quantify([k], implies(k >= first if last is None else (k >= first) & (k <= last), statement(k)))


def every_entry(X: MatrixTerm, statement: Callable[[Term, Term], Any]) -> Formula:
    """statement(i, j) for every row and column, counted from 1."""
    return every(lambda i: every(lambda j: statement(i, j), 1, X.columns), 1, X.rows)


def tends(entry: Callable[[Term], Any], limit: Any) -> Formula:
    """entry(k) has this limit as the integer k grows. The limit may be math.inf."""
    if isinstance(limit, float) and limit == math.inf:
        return DIVERGES(sequence(entry)) == 1
    return TENDS(sequence(entry), scalar(limit)) == 1


def is_limit(statement: Formula) -> bool:
    left = statement.args[0]
    return statement.op == "==" and left.op == "call" and left.args[0] in (TENDS, DIVERGES)


def _to_sympy(value: Any) -> Any:
    from lticheck.terms.to_sympy import to_sympy  # sympy is slow to load.

    return to_sympy(value)


RealValued.to_sympy = _to_sympy
