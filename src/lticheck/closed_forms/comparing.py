"""Whether a formula has a quantity's values."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from lticheck.closed_forms.domains import Point
from lticheck.closed_forms.probing import size_of
from lticheck.closed_forms.quantities import Quantity, term_at
from lticheck.closed_forms.recognition import NO_VALUE, enclosure, is_arithmetic, known_rational, why_undefined
from lticheck.closed_forms.translation import as_in_sympy, to_term
from lticheck.exact.precision import SECOND, THIRD
from lticheck.exact.real import real
from lticheck.terms.syntax import Term

_SMALL = 8
"""Up to this size, irrational values are compared to 1,024 bits, and beyond it to 256."""
_AGREEING_BITS = 16
_FAR = 64
"""Beyond this size, a formula may cancel too much to be enclosed, and still be right."""


class Candidate:
    def __init__(self, expression: Any) -> None:
        self.expression = expression

    @cached_property
    def _term(self) -> Term | None:
        try:
            return to_term(as_in_sympy(self.expression))
        except NO_VALUE:
            return None

    def agrees(self, quantity: Quantity, point: Point) -> bool | None:
        """None where the quantity has no value, or none that is known well enough to say."""
        bits = THIRD if size_of(point) <= _SMALL else SECOND
        if (value := quantity.at(point)) is None:
            return None
        exact = known_rational(value) if is_arithmetic(value) else None
        if exact is None and enclosure(value, bits) is None:
            return None
        try:
            if self._term is None:
                return False
            mine = real(term_at(self._term, point))
        except NO_VALUE:
            return False
        if exact is not None and (also := known_rational(mine)) is not None:
            return exact == also
        ball, other = enclosure(value, bits), enclosure(mine, bits)
        other = enclosure(mine, THIRD) if other is None else other
        if other is None and size_of(point) > _FAR and not why_undefined(mine):
            return None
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
