"""Whether a formula has a quantity's values."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import sympy as sp

from lticheck.closed_forms.domains import Point
from lticheck.closed_forms.quantities import Quantity, term_at
from lticheck.closed_forms.recognition import NO_VALUE, enclosure, known_rational
from lticheck.closed_forms.translation import to_term
from lticheck.exact.precision import SECOND, THIRD
from lticheck.exact.real import Real, real
from lticheck.terms.syntax import Term

_SMALL = 8
"""Up to this size, irrational values are compared to 1,024 bits, and beyond it to 256."""
_AGREEING_BITS = 16


def _is_arithmetic(value: Real) -> bool:
    """Anything else, such as a Riccati solution, is dear to recognise as rational, and is compared by enclosures."""
    return all(part.op.on_rationals or not part.args for part in value.descendants())


class Candidate:
    def __init__(self, expression: Any) -> None:
        self.expression = expression

    @cached_property
    def _term(self) -> Term | None:
        try:
            return to_term(self.expression)
        except NO_VALUE:
            return None

    @cached_property
    def _lengths(self) -> list[Term]:
        """Of its sums. lticheck takes one of a negative length to be empty, and sympy does not."""
        limits = [limit for part in self.expression.atoms(sp.Sum, sp.Product) for limit in part.limits]
        lengths = [last - first + 1 for _, first, last in limits]
        return [to_term(x) for x in lengths if x.free_symbols <= self.expression.free_symbols]

    def agrees(self, quantity: Quantity, point: Point) -> bool | None:
        """None where the quantity has no value, or none that is known well enough to say."""
        bits = THIRD if all(abs(x) <= _SMALL for x in point.values() if isinstance(x, int)) else SECOND
        if (value := quantity.at(point)) is None:
            return None
        exact = known_rational(value) if _is_arithmetic(value) else None
        if exact is None and enclosure(value, bits) is None:
            return None
        try:
            if self._term is None or any(term_at(length, point) < 0 for length in self._lengths):
                return False
            mine = real(term_at(self._term, point))
        except NO_VALUE:
            return False
        if exact is not None and (also := known_rational(mine)) is not None:
            return exact == also
        ball, other = enclosure(value, bits), enclosure(mine, bits)
        other = enclosure(mine, THIRD) if other is None else other
        if ball is None or other is None or not ball.overlaps(other):
            return False
        sharp = all(x.rel_accuracy_bits() >= _AGREEING_BITS or x.rad() < 2.0 ** (-bits // 4) for x in (ball, other))
        return True if sharp else None

    def fits(self, quantity: Quantity, points: Iterable[Point]) -> bool:
        """It agrees at some of the points, and differs at none."""
        agreed = False
        for point in points:
            if (outcome := self.agrees(quantity, point)) is False:
                return False
            agreed = agreed or bool(outcome)
        return agreed
