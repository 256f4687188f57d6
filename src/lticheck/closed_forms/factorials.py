"""A hypergeometric term from its ratios, written with binomials wherever it can be."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, product
from typing import Any

import sympy as sp

from lticheck.closed_forms.interpolation import Ratio
from lticheck.closed_forms.tidying import polynomial, product_of

Slopes = tuple[int, ...]
Linear = tuple[Slopes, int]
"""The slope in each index, and the offset."""
Place = tuple[int, ...]

_SHIFTS = sorted(range(-3, 4), key=abs)


def _value(form: Linear, place: Place) -> int:
    return sum(map(math.prod, zip(form[0], place, strict=True))) + form[1]


def _primitive(form: Linear) -> Linear:
    slopes, offset = form
    divisor = math.gcd(*slopes, offset) * (1 if next(filter(None, slopes)) > 0 else -1)
    return tuple(slope // divisor for slope in slopes), offset // divisor


def _factorial_ratio(slopes: Slopes, top: int, bottom: int, exponent: int) -> Counter[Linear]:
    """The factors of ((slopes + top)! / (slopes + bottom)!)^exponent, up to a constant."""
    factors: Counter[Linear] = Counter()
    for offset in range(min(top, bottom) + 1, max(top, bottom) + 1):
        factors[_primitive((slopes, offset))] += exponent if top > bottom else -exponent
    return factors


class Factorials:
    """A product of factorials and polynomials, up to a constant and to powers such as 2^n."""

    def __init__(self, symbols: Sequence[Any], support: Sequence[Place], places: Sequence[Place]) -> None:
        self.symbols, self.support, self.places = symbols, support, places
        self.factorials: Counter[Linear] = Counter()
        self.polynomials: dict[Any, int] = {}
        """Those of a higher degree than 1."""

    def explain(self, axis: int, ratio: Ratio) -> bool:
        """Add what gives this ratio from one value of an index to the next."""
        linear, others = self._factors(ratio)
        for (slopes, offset), exponent in self.factorials.items():
            linear.update(_factorial_ratio(slopes, offset + slopes[axis], offset, -exponent))
        while left := [form for form, exponent in linear.items() if exponent]:
            form = max(left, key=lambda form: abs(form[0][axis]))
            if not form[0][axis] or any(form[0][:axis]):
                return False
            sign = 1 if sum(_value(form, place) for place in self.support) > 0 else -1
            slopes, offset = tuple(sign * slope for slope in form[0]), sign * form[1]
            step = slopes[axis]
            offset, exponent = (offset - 1, linear[form]) if step > 0 else (offset, -linear[form])
            self.factorials[slopes, offset] += exponent
            linear.update(_factorial_ratio(slopes, offset + step, offset, -exponent))
            if len(self.factorials) > 30:
                return False
        index = self.symbols[axis]
        for factor, exponent in others.items():
            if others.get(sp.expand(factor.subs(index, index + 1))) == -exponent:
                self.polynomials[factor] = -exponent
        return True

    def _factors(self, ratio: Ratio) -> tuple[Counter[Linear], dict[Any, int]]:
        linear: Counter[Linear] = Counter()
        others, count = {}, len(self.symbols)
        for side, direction in ((ratio.top, 1), (ratio.bottom, -1)):
            for factor, exponent in side.factor()[1]:
                if factor.total_degree() > 1:
                    others[polynomial(factor, self.symbols)] = direction * exponent
                    continue
                scale = math.lcm(*(int(c.q) for c in factor.coeffs()))
                slopes = tuple(int(scale * factor[tuple(int(i == k) for i in range(count))]) for k in range(count))
                linear[_primitive((slopes, int(scale * factor[(0,) * count])))] += direction * exponent
        return linear, others

    def expression(self) -> Any:
        classes: Counter[Slopes] = Counter()
        linear: Counter[Linear] = Counter()
        for (slopes, offset), exponent in self.factorials.items():
            classes[slopes] += exponent
            linear.update(_factorial_ratio(slopes, offset, self._least(slopes), exponent))
        powers = list(self.polynomials.items())
        while choices := list(self._binomials(classes, linear)):
            _, top, bottom, exponent, linear = min(choices, key=lambda choice: choice[0])
            rest = tuple(x - y for x, y in zip(top[0], bottom[0], strict=True))
            for slopes, direction in ((top[0], 1), (bottom[0], -1), (rest, -1)):
                classes[slopes] -= direction * exponent
            powers.append((sp.binomial(self._written(top), self._written(bottom)), exponent))
        for slopes, exponent in classes.items():
            if exponent:
                offsets = [self._least(slopes) + shift for shift in _SHIFTS if shift >= 0]
                lefts = [(offset, self._without(linear, [((slopes, offset), exponent)])) for offset in offsets]
                offset, linear = min(lefts, key=lambda pair: self._cost(pair[1]))
                powers.append((sp.factorial(self._written((slopes, offset))), exponent))
        for form, exponent in linear.items():
            sign = 1 if sum(_value(form, place) for place in self.support) > 0 else -1
            powers.append((sign * self._written(form), exponent))
        return product_of(powers)

    def _binomials(self, classes: Counter[Slopes], linear: Counter[Linear]) -> Iterator[tuple[Any, ...]]:
        """Each way to take out a power of one binomial, with its cost and the linear factors that remain."""
        for top, (bottom, rest) in product(classes, combinations_with_replacement(classes, 2)):
            direction = 1 if classes[top] > 0 else -1
            below = [-direction * classes[x] // (2 if bottom == rest else 1) for x in (bottom, rest)]
            times = min(abs(classes[top]), *below)
            if times <= 0 or top != tuple(map(sum, zip(bottom, rest, strict=True))):
                continue
            bottom, rest = sorted((bottom, rest), key=lambda slopes: (sum(map(abs, slopes)), slopes))
            for low, other in product([shift for shift in _SHIFTS if shift >= 0], repeat=2):
                first, second = (bottom, self._least(bottom) + low), (rest, self._least(rest) + other)
                whole, exponent = (top, first[1] + second[1]), direction * times
                left = self._without(linear, [(whole, exponent), (first, -exponent), (second, -exponent)])
                undefined = any(_value(whole, place) < 0 for place in self.places)
                offsets = abs(first[1] - second[1]) * (bottom == rest), abs(whole[1]) + abs(first[1])
                yield (undefined, -times, self._cost(left), offsets), whole, first, exponent, left

    def _least(self, slopes: Slopes) -> int:
        """The offset at which a factorial's least argument is 0."""
        return -min(_value((slopes, 0), place) for place in self.support)

    def _without(self, linear: Counter[Linear], taken: list[tuple[Linear, int]]) -> Counter[Linear]:
        left = linear.copy()
        for (slopes, offset), exponent in taken:
            left.update(_factorial_ratio(slopes, self._least(slopes), offset, exponent))
        return left

    def _cost(self, linear: Counter[Linear]) -> tuple[bool, int]:
        """Worst is a factor that vanishes below the line."""
        below = [form for form, exponent in linear.items() if exponent < 0]
        vanishes = any(_value(form, place) == 0 for form in below for place in self.places)
        return vanishes, sum(map(abs, linear.values()))

    def _written(self, form: Linear) -> Any:
        return sum((slope * x for slope, x in zip(form[0], self.symbols, strict=True)), sp.Integer(form[1]))
