"""Formulas as a person would write them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, count
from typing import Any

import sympy as sp

from lticheck.closed_forms.domains import Point
from lticheck.closed_forms.interpolation import Ratio
from lticheck.terms.to_sympy import symbol


def as_number(x: Any) -> Any:
    return sp.Rational(int(x.numerator), int(x.denominator))


def as_fraction(x: Any) -> Fraction:
    return Fraction(int(x.numerator), int(x.denominator))


def symbols_of(point: Point) -> dict[str, Any]:
    return {name: symbol(name, integer=isinstance(x, int)) for name, x in point.items()}


def at(expression: Any, point: Point) -> Any:
    return expression.xreplace({x: as_number(point[name]) for name, x in symbols_of(point).items()})


def divisors_in(expression: Any) -> list[Any]:
    return [power.base for power in expression.atoms(sp.Pow) if not power.exp.is_nonnegative]


def new_index(taken: Iterable[Any]) -> Any:
    names = set(map(str, taken))
    return symbol(
        next(name for k in count() for letter in "jil" if (name := letter + "_" * k) not in names), integer=True
    )


def monomial(symbols: Sequence[Any], exponents: Iterable[Any]) -> Any:
    return sp.Mul(*(x ** sp.sympify(k, strict=True) for x, k in zip(symbols, exponents, strict=True)))


def polynomial(value: Any, symbols: Sequence[Any]) -> Any:
    return sp.Add(*(as_number(c) * monomial(symbols, map(int, exponents)) for exponents, c in value.terms()))


def quotient(value: Ratio, symbols: Sequence[Any]) -> Any:
    return polynomial(value.top, symbols) / polynomial(value.bottom, symbols)


def product_of(powers: Iterable[tuple[Any, Any]]) -> Any:
    """Factors with one exponent are multiplied out where that is shorter: 1 - x², not (1 - x)(1 + x)."""
    groups = defaultdict(list)
    for base, exponent in powers:
        groups[exponent].append(base)
    for bases in groups.values():
        while merged := next(_shorter_products(bases), None):
            bases[:] = [base for base in bases if base not in merged[0]] + [merged[1]]
    for exponent in [x for x in groups if not sp.sympify(x, strict=True).is_Integer]:
        # Also sqrt(ab), and (a / b)^n.
        below = groups[-exponent] if -exponent in groups and not exponent.could_extract_minus_sign() else []
        if (exponent.is_Rational or below) and not any(base.is_number for base in groups[exponent] + below):
            groups[exponent], below[:] = [sp.Mul(*groups[exponent]) / sp.Mul(*below)], []
    return sp.Mul(*(base**exponent for exponent, bases in groups.items() for base in bases))


def _shorter_products(bases: list[Any]) -> Any:
    sums = [base for base in bases if base.is_Add]
    for parts in [*combinations(sums, 2), *([tuple(sums)] if len(sums) > 2 else [])]:
        if len(sp.Add.make_args(whole := sp.expand(sp.Mul(*parts)))) == 2:
            yield parts, whole


def factored(expression: Any, point: Point) -> Any:
    """Each factor is turned so that it is positive at the point, but one may take up a minus sign."""
    top, bottom = sp.fraction(sp.factor(sp.together(expression)))
    number, powers = sp.S.One, []
    for side, direction in ((top, 1), (bottom, -1)):
        for factor in sp.Mul.make_args(side):
            base, exponent = factor.as_base_exp()
            if base.is_Add and exponent.is_Integer and at(base, point).is_negative:
                base, number = -base, number * (-1) ** exponent
            if factor.is_Rational:
                number *= factor**direction
            else:
                powers.append((base, direction * exponent))
    if number < 0 and (odd := [k for k, (base, exponent) in enumerate(powers) if base.is_Add and exponent == 1]):
        number, powers[odd[0]] = -number, (-powers[odd[0]][0], 1)
    return times(number, product_of(powers))


def times(number: Any, expression: Any) -> Any:
    """sympy would multiply a sum out."""
    if expression.is_Add and number.is_Rational and abs(number) != 1:
        return sp.Mul(number, expression, evaluate=False)
    return number * expression


def with_number_in_front(expression: Any) -> Any:
    """2x(n - 2), not x(2n - 4)."""
    if not expression.is_Mul:
        return expression
    number, factors = sp.S.One, []
    for factor in expression.args:
        base, exponent = factor.as_base_exp()
        content, rest = base.primitive() if base.is_Add and exponent.is_Integer else (1, base)
        number *= factor if factor.is_Rational else sp.S.One if content == 1 else content**exponent
        factors += [] if factor.is_Rational else [factor if content == 1 else rest**exponent]
    return times(number, sp.Mul(*factors))


def square_root(expression: Any, point: Point) -> Any:
    """With the squares taken out, by the signs that they have at the point."""
    outside, inside = [], []
    for factor in sp.Mul.make_args(expression):
        base, exponent = factor.as_base_exp()
        if base.is_number and exponent.is_number:
            outside.append(sp.sqrt(abs(factor)))
            inside.append(sp.sign(factor))
        elif not at(base, point).is_positive:
            inside.append(factor)
        elif exponent.is_Integer:
            outside.append(base ** int(exponent / 2))
            inside.append(base ** (exponent - 2 * int(exponent / 2)))
        else:
            outside.append(base ** sp.expand(exponent / 2))
    top, bottom = sp.fraction(sp.Mul(*inside))
    return sp.Mul(*outside) * sp.sqrt(top) / sp.sqrt(bottom)


def with_half_angles(expression: Any) -> Any:
    """c - c cos x is 2c sin²(x/2), which shows how small it is, and likewise for c + c cos x."""

    def halved(total: Any) -> Any:
        for cosine in total.atoms(sp.cos):
            constant, varying = total.as_independent(cosine, as_Add=True)
            if constant != 0 and (sign := sp.cancel(varying / cosine / constant)) in (1, -1):
                top, bottom = sp.fraction(cosine.args[0] / 2)
                return 2 * constant * (sp.cos if sign == 1 else sp.sin)(top / sp.expand(bottom)) ** 2
        return total

    return expression.replace(lambda x: x.is_Add, halved)


def with_sums_closed(expression: Any, point: Point) -> Any:
    """Sums of polynomials times powers are done, as for a base other than 1."""

    def closed(whole: Any) -> Any:
        (index, first, last), entry = whole.limits[0], whole.function
        powers = [x for x in sp.Mul.make_args(entry) if x.is_Pow and x.exp.has(index) and not x.base.has(index)]
        weight = entry / sp.Mul(*powers)
        if (
            len(whole.limits) > 1
            or not weight.is_polynomial(index)
            or any(x.exp.diff(index).has(index) for x in powers)
        ):
            return whole
        # The sum telescopes: it is P(j) b^j between its ends, for a polynomial P of the weight's degree.
        base = sp.Mul(*(x.base ** x.exp.diff(index) for x in powers))
        if base == 1:
            return factored(sp.summation(entry, (index, first, last)), point)
        antidifference, difference = sp.S.Zero, weight
        for k in range(sp.degree(weight, index) + 1):
            antidifference += (-base) ** k * difference / (base - 1) ** (k + 1)
            difference = sp.expand(difference.subs(index, index + 1) - difference)
        ends = [(antidifference.subs(index, end), sp.Mul(*powers).subs(index, end)) for end in (last + 1, first)]
        return exponential_sum([ends[0], (-ends[1][0], ends[1][1])], point)

    return expression.replace(lambda x: isinstance(x, sp.Sum), closed)


def exponential_sum(parts: Sequence[tuple[Any, Any]], point: Point) -> Any:
    """The sum of weight × power, with what the weights share put in front."""
    weights = [sp.cancel(weight) for weight, _ in parts]
    tops, bottoms = zip(*map(sp.fraction, weights), strict=True)
    common = factored(sp.gcd_list(tops) / sp.lcm_list(bottoms), point)
    terms = [factored(weight / common, point) * power for weight, (_, power) in zip(weights, parts, strict=True)]
    total = sp.Add(*map(with_powers_joined, terms))
    sign = -1 if common.as_coeff_Mul()[0] < 0 else 1
    return (sign * common) * (sign * total)


def with_powers_joined(product: Any) -> Any:
    """sympy's `powsimp` would also turn (1 - x)^n into (-1)^n (x - 1)^n."""
    return sp.Mul(*(base ** sp.expand(exponent) for base, exponent in product.as_powers_dict().items()))


def with_whole_bases(expression: Any) -> Any:
    """(1/4)^(2j) becomes 4^(-2j), and powers of one base are joined."""
    whole = expression.replace(
        lambda x: x.is_Pow and x.base.is_Rational and abs(x.base.p) == 1 < x.base.q,
        lambda x: (1 / x.base) ** sp.expand(-x.exp),
    )
    return sp.powsimp(whole, combine="exp")
