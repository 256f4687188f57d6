"""A term's value as a ratio, together with the equations by which the checker can see that."""

from collections.abc import Callable
from typing import NamedTuple

from lticheck.proofs.algebra.ratios import Ratio
from lticheck.proofs.algebra.signs import Signs
from lticheck.proofs.algebra.steps import UNITY, Later, Shown, by_sign, rewritten
from lticheck.verifier.proofs.terms import Term, make
from lticheck.verifier.proofs.writing import Step

KINDS = {"<=": ">=", "<": ">", "==": "==", "!=": "!="}


class Reading(NamedTuple):
    """By the equations, `term` is `plain`. That multiplies out to the ratio, given that the divisors are not zero."""

    term: Term
    plain: Term
    equations: tuple[Step, ...] = ()
    divisors: tuple[Step, ...] = ()


class Value(NamedTuple):
    ratio: Ratio
    read: Callable[[], Reading]


def as_it_is(term: Term, *divisors: Step) -> Reading:
    return Reading(term, term, (), divisors)


def combined(op: str, *parts: Reading) -> Reading:
    equations = tuple(dict.fromkeys(x for part in parts for x in part.equations))
    divisors = tuple(dict.fromkeys(x for part in parts for x in part.divisors))
    return Reading(make(op, *(x.term for x in parts)), make(op, *(x.plain for x in parts)), equations, divisors)


def computed(ratio: Ratio, op: str, *parts: Value) -> Value:
    return Value(ratio, Later(lambda: combined(op, *(part.read() for part in parts))))


def by_law(term: Term, law: Shown, value: Value) -> Value:
    """The law says that the term equals the value's own."""

    def read() -> Reading:
        _, plain, equations, divisors = value.read()
        if plain is term:
            return as_it_is(term, *divisors)
        return Reading(term, plain, (rewritten(law(), make("==", term, plain), equations),), divisors)

    return Value(value.ratio, Later(read))


def identity(left: Reading, right: Reading) -> Step:
    """Two terms that multiply out alike."""
    both = combined("==", left, right)
    return rewritten(by_sign(both.plain, both.divisors), both.term, both.equations)


class Values:
    """Between comparisons of terms, and signs of polynomials."""

    def __init__(self) -> None:
        self.signs = Signs()

    def term(self, ratio: Ratio) -> Term:
        term = self.signs.term(ratio.top)
        for factor in ratio.bottom.elements():
            term = make("/", term, self.signs.term(factor))
        return term

    def of(self, ratio: Ratio) -> Value:
        """The ratio, written out."""
        return Value(
            ratio, Later(lambda: as_it_is(self.term(ratio), *(self.signs.positive[x]() for x in ratio.bottom)))
        )

    def learn(self, relation: str, left: Value, right: Value, fact: Shown) -> None:
        gap = right.ratio - left.ratio
        self.signs.add(gap, KINDS[relation], Later(lambda: self.of_top(relation, left, right, fact())))

    def of_top(self, relation: str, left: Value, right: Value, fact: Step) -> Step:
        """From a comparison of two values to that of the top of their difference."""
        gap, both = right.ratio - left.ratio, combined(relation, left.read(), right.read())
        fact = rewritten(fact, both.plain, both.equations) if both.equations else fact
        if not both.divisors and not gap.bottom:
            return fact
        bottom, positive = self.signs.visible([self.signs.positives(gap.bottom)])
        visible = make("*", bottom, make("-", *reversed(both.plain.args)))
        return by_sign(self.signs.comparison(gap.top, KINDS[relation]), [fact, *both.divisors, *positive], visible)

    def concluded(self, relation: str, left: Value, right: Value, of_top: Shown | None) -> Shown | None:
        """The other way round. None stays None."""

        def build() -> Step:
            assert of_top
            gap, both = right.ratio - left.ratio, combined(relation, left.read(), right.read())
            bottom, positive = self.signs.visible([self.signs.positives(gap.bottom)])
            facts = [*both.divisors, *positive, *([of_top()] if gap.top or relation not in ("<=", "==") else [])]
            is_direct = not both.divisors and bottom is UNITY
            step = by_sign(both.plain, facts, None if is_direct else self.signs.term(gap.top), bottom)
            return rewritten(step, both.term, both.equations)

        return of_top and Later(build)

    def shows(self, relation: str, left: Value, right: Value, quick: bool = False) -> Shown | None:
        return self.concluded(relation, left, right, self.signs.shows(right.ratio - left.ratio, KINDS[relation], quick))
