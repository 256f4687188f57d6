"""The signs that an expression can take over the arguments' whole ranges, shown by algebra and not by samples."""

import math
from collections.abc import Mapping
from itertools import pairwise, product
from typing import Any

import sympy as sp

from lticheck.closed_forms.domains import Range
from lticheck.closed_forms.tidying import as_number

ANY_SIGN = frozenset({-1, 0, 1})
_MOST_CASES = 200


class Signs:
    """A range is cut at 0 into points and open intervals, and each interval is written in a new positive variable.

    A polynomial in such variables has a sign if its coefficients all have it.
    """

    def __init__(self, ranges: Mapping[Any, Range]) -> None:
        self._cases = {x: _cases(allowed) for x, allowed in ranges.items()}
        self._known: dict[Any, frozenset[int]] = {}

    def of(self, expression: Any) -> frozenset[int]:
        """It may hold signs that do not occur. A point at which the expression is undefined does not count."""
        if expression not in self._known:
            symbols = list(sp.ordered(expression.free_symbols))
            cases = [self._cases.get(x, [x]) for x in symbols]
            found = ANY_SIGN
            if math.prod(map(len, cases)) <= _MOST_CASES:
                values = (expression.xreplace(dict(zip(symbols, case, strict=True))) for case in product(*cases))
                found = frozenset().union(*map(_signs, values))
            self._known[expression] = found
        return self._known[expression]

    def is_nonnegative(self, expression: Any) -> bool:
        return self.of(expression) <= {0, 1}

    def is_nonpositive(self, expression: Any) -> bool:
        return self.of(expression) <= {-1, 0}

    def is_positive(self, expression: Any) -> bool:
        return self.of(expression) <= {1}


def _cases(allowed: Range) -> list[Any]:
    ends = [allowed.low, 0, allowed.high] if allowed.low < 0 < allowed.high else [allowed.low, allowed.high]
    cases = [as_number(x) for x in dict.fromkeys(ends) if abs(x) < math.inf and x in allowed]
    t = sp.Dummy(positive=True)
    for low, high in pairwise(ends):
        if low == -math.inf or high == math.inf:
            cases.append(as_number(high) - t if low == -math.inf else as_number(low) + t)
        elif low < high:
            cases.append((as_number(low) + as_number(high) * t) / (1 + t))
    return cases


def _signs(value: Any) -> frozenset[int]:
    if value.has(sp.nan, sp.zoo):
        return frozenset()
    value = value.replace(sp.Abs, lambda x: sp.Abs(sp.factor(x)))
    value = value if value.is_number else sp.factor(value)
    impossible = {-1: value.is_nonnegative, 0: value.is_nonzero, 1: value.is_nonpositive}
    return frozenset(sign for sign in ANY_SIGN if not impossible[sign])
