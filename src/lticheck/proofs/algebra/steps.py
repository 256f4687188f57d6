"""Small moves that the algebra makes again and again, each as steps for the checker."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any, Generic, TypeVar

from lticheck.verifier.proofs.axioms import AXIOMS
from lticheck.verifier.proofs.terms import Term, conjuncts, make, number, variable
from lticheck.verifier.proofs.writing import Step, conclusion_of, from_parts, instance_of

Made = TypeVar("Made")
NIL, UNITY = number(0), number(1)
_serial = count(1)


class Later(Generic[Made]):
    """Made once, and only if it is needed. Most of what a search shows never enters a proof."""

    __slots__ = ("_build", "_made")

    def __init__(self, build: Callable[[], Made]) -> None:
        self._build: Any = build

    def __call__(self) -> Made:
        if self._build:
            self._made: Made = self._build()
            self._build = None
        return self._made


Shown = Callable[[], Step]
"""The proof of something that a search has shown. It must not search again, since more is known by then."""


def unique(name: str) -> str:
    return f"{name}#{next(_serial)}"


def fresh(sort: str) -> Term:
    return variable(unique("x"), sort)


def joined(op: str, terms: Sequence[Term]) -> Term:
    """A sum or a product. It is balanced, so that a long one is not nested deeply."""
    if len(terms) <= 1:
        return terms[0] if terms else NIL if op == "+" else UNITY
    return make(op, joined(op, terms[: len(terms) // 2]), joined(op, terms[len(terms) // 2 :]))


def by_sign(goal: Term, facts: Iterable[Step] = (), visible: Term | None = None, scale: Term = UNITY) -> Step:
    """A comparison, since its right side less its left, times a positive scale, multiplies out to a visible term.

    Without that term, the two sides multiply out alike, or a fact has the same difference of sides.
    """
    facts = list(dict.fromkeys(facts))
    if found := next((fact for fact in facts if fact.statement is goal), None):
        return found
    denied = make("-", *goal.args)
    denied = denied if scale is UNITY else make("*", scale, denied)
    return Step("witness", facts, [goal, make("+", visible, denied) if visible else denied])


def rewritten(step: Step, goal: Term, equations: Iterable[Step]) -> Step:
    """The goal, which differs from what the step shows by the equations."""
    return step if step.statement is goal else Step("congruence", [step, *equations], [goal])


def equal(left: Term, right: Term, equations: Iterable[Step]) -> Step:
    """Two terms that differ by the equations."""
    return Step("congruence", list(equations), [make("==", left, right)])


def law(name: str, values: Sequence[Term], *reasons: Step, part: int | None = None) -> Step:
    """The conclusion of an axiom or of one part of it. Each premise is among the reasons, up to multiplying out."""
    step = instance_of(AXIOMS[name], values)
    if part is not None:
        step = from_parts(conjuncts(step.statement)[part], step)
    if step.statement.op != "implies":
        return step
    return conclusion_of(step, *(by_sign(premise, reasons) for premise in conjuncts(step.statement.args[0])))


def by_cases(choice: Step, prove: Callable[[int], Step]) -> Step:
    """From "P or Q". A case that does not use its alternative settles both."""
    cases = []
    for place, alternative in enumerate(choice.statement.args):
        cases.append(prove(place))
        if cases[-1].assumptions.isdisjoint(conjuncts(alternative)):
            return cases[-1]
    return Step("cases", [choice, *cases], [])


def either_way(formula: Term, if_true: Shown, if_false: Shown) -> Step:
    return by_cases(Step("excluded_middle", [], [formula]), lambda place: (if_true, if_false)[place]())


def indicator_value(comparison: Term, holds: bool, reason: Step) -> Step:
    name = {"<=": "at-most", "<": "below", "==": "equal", "!=": "unequal"}[comparison.op]
    return law(f"indicator-{name}", comparison.args, reason, part=0 if holds else 1)
