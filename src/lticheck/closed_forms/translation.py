"""A sympy formula as a term, so that it is evaluated, proved and typeset like any claim."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy as sp

from lticheck.errors import InputError
from lticheck.exact.node import Undefined
from lticheck.exact.real import UFUNCS, real
from lticheck.quantities import cos, sin
from lticheck.terms.binding import bind
from lticheck.terms.evaluation import indices
from lticheck.terms.language import Uninterpreted, all_of, cases
from lticheck.terms.syntax import Formula, Term, formula, fresh, node, of_sort, term, variable
from lticheck.terms.tree import ATOM


def _factorial(n: int) -> int:
    if n < 0:
        raise Undefined("the factorial of a negative number")
    return math.factorial(n)


def _product(entry: Callable[[int], Any], first: int, last: int) -> Any:
    return math.prod(map(entry, indices(first, last)), start=real(1))


def _last_index(first: int, last: int) -> int:
    if last < first - 1:
        raise Undefined("a sum or a product of a negative length")
    return last


class _LastIndex(sp.Function):  # type: ignore[misc]
    is_integer = True


def as_in_sympy(expression: Any) -> Any:
    """To lticheck a sum of a negative length is empty, and to sympy it is not. In the result, it has no value."""

    def guarded(whole: Any) -> Any:
        return whole.func(whole.function, *((j, first, _LastIndex(first, last)) for j, first, last in whole.limits))

    return expression.replace(lambda x: isinstance(x, sp.Sum | sp.Product), guarded)


_LAST_INDEX = Uninterpreted("last_index", "", _last_index, gives="integer")
FACTORIAL = Uninterpreted("factorial", "{0}!", _factorial, text="{0}!", binding=(6, ATOM), gives="integer")
PRODUCT = Uninterpreted("finite_product", "", _product)
_FUNCTIONS = {sp.Abs: "abs", sp.exp: "exp", sp.log: "log", sp.sin: "sin", sp.cos: "cos", sp.tanh: "tanh"}
_FUNCTIONS |= {sp.floor: "floor", sp.Max: "maximum", sp.Min: "minimum"}
_WRITTEN_OUT: dict[Any, Callable[[Any], Any]] = {kind: UFUNCS[kind.__name__] for kind in (sp.tan, sp.sinh, sp.cosh)} | {
    sp.cot: lambda x: cos(x) / sin(x)
}
_RELATIONS = {sp.Le: operator.le, sp.Lt: operator.lt, sp.Ge: operator.ge, sp.Gt: operator.gt}
_RELATIONS |= {sp.Eq: operator.eq, sp.Ne: operator.ne}


def to_term(expression: Any, bound: dict[Any, Term] | None = None) -> Term:
    """Raises InputError for what the language lacks. A Piecewise has its last formula wherever no condition holds."""
    bound, args, kind = bound or {}, expression.args, type(expression)

    def part(x: Any) -> Term:
        return to_term(x, bound)

    if expression.is_Rational:
        return term(Fraction(expression.p, expression.q))
    if expression.is_Symbol:
        sort = "integer" if expression.is_integer else "real"
        return bound[expression] if expression in bound else variable(expression.name, sort)  # type: ignore[no-any-return]
    if expression in (sp.pi, sp.E):
        return node("PI" if expression is sp.pi else "E")  # type: ignore[no-any-return]
    if expression.is_Add:
        return _sum(expression, part)
    if expression.is_Mul or expression.is_Pow:
        return _quotient(expression, part)
    if kind in _FUNCTIONS:
        name, operands = _FUNCTIONS[kind], list(map(part, args))
        return reduce(lambda x, y: node(name, x, y), operands) if len(args) > 1 else node(name, *operands)  # type: ignore[no-any-return]
    if kind in _WRITTEN_OUT:
        return _WRITTEN_OUT[kind](part(args[0]))  # type: ignore[no-any-return]
    if kind is sp.Mod:
        return part(args[0]) - part(args[1]) * node("floor", part(args[0]) / part(args[1]))  # type: ignore[no-any-return]
    if kind in (sp.binomial, sp.factorial):
        whole = [of_sort(part(x), "integer") for x in args]
        return node("binomial", *whole) if kind is sp.binomial else FACTORIAL(*whole)  # type: ignore[no-any-return]
    if kind is _LastIndex:
        return _LAST_INDEX(*(of_sort(part(x), "integer") for x in args))  # type: ignore[no-any-return]
    if kind in (sp.Sum, sp.Product):
        return _over_a_range(expression, bound)
    if kind is sp.Piecewise:
        result = part(args[-1].expr)
        for value, condition in reversed(args[:-1]):
            result = cases(to_formula(condition, bound), part(value), result)
        return result
    raise InputError(f"{expression} has no meaning in lticheck's language")


def to_formula(condition: Any, bound: dict[Any, Term] | None = None) -> Formula:
    if condition in (sp.true, sp.false):
        return formula(bool(condition))
    if type(condition) in _RELATIONS:
        return _RELATIONS[type(condition)](*(to_term(side, bound) for side in condition.args))  # type: ignore[no-any-return]
    if not isinstance(condition, sp.And | sp.Or):
        raise InputError(f"{condition} has no meaning in lticheck's language")
    parts = [to_formula(part, bound) for part in condition.args]
    return all_of(*parts) if isinstance(condition, sp.And) else reduce(operator.or_, parts)


def _over_a_range(expression: Any, bound: dict[Any, Term]) -> Term:
    *inner, (index, first, last) = expression.limits
    body = expression.func(expression.function, *inner) if inner else expression.function

    name = fresh(index.name, "integer")
    entry = bind(name, to_term(body, bound | {index: name}))
    ends = [of_sort(to_term(end, bound), "integer") for end in (first, last)]
    return node("sum", entry, *ends) if isinstance(expression, sp.Sum) else PRODUCT(entry, *ends)  # type: ignore[no-any-return]


def _is_negative(x: Any) -> bool:
    """As it is written: an exponent such as 3 - 2n counts, since it falls as the sizes grow."""
    varying = x.as_coeff_Add()[1]
    return all(part.as_coeff_Mul()[0].is_negative for part in sp.Add.make_args(varying if varying != 0 else x))


def _sum(expression: Any, part: Callable[[Any], Term]) -> Term:
    """A positive term leads, as in 1 - x."""
    terms = expression.as_ordered_terms()
    result = part(leading := next((x for x in terms if not _is_negative(x)), terms[0]))
    for x in terms:
        if x is not leading:
            result = result - part(-x) if _is_negative(x) else result + part(x)
    return result


def _place_in_a_product(factor: Any) -> int:
    return 2 if isinstance(factor, sp.Sum | sp.Product) else 0 if factor.has(sp.binomial, sp.factorial) else 1


def _quotient(expression: Any, part: Callable[[Any], Term]) -> Term:
    number, rest = expression.as_coeff_Mul(rational=True)
    top, bottom = ([] if abs(x) == 1 else [term(abs(x))] for x in (number.p, number.q))
    for factor in sorted(rest.as_ordered_factors(), key=_place_in_a_product):
        base, exponent = factor.args if factor.is_Pow else (factor, sp.S.One)
        side, exponent = (bottom, -exponent) if _is_negative(exponent) else (top, exponent)
        if exponent in (1, sp.S.Half):
            side.append(part(base) if exponent == 1 else node("sqrt", part(base)))
        else:
            side.append(part(base) ** part(exponent))
    result = reduce(operator.mul, top or [term(1)])
    result = result / reduce(operator.mul, bottom) if bottom else result
    return -result if number < 0 else result  # type: ignore[no-any-return]
