"""Putting steps together into a certificate. The checker replays them all, so none of this is trusted."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ..limits import require
from .axioms import Axiom
from .certificates import FORMAT
from .printing import text
from .rules import Rules, Sequent, assumed_by
from .terms import Term, conjuncts

RULES = Rules()
_COSTLY = ("witness", "congruence", "unfold")


class Step:
    """A rule's use, and what it gives. The costly rules are taken at their word until the certificate is checked."""

    __slots__ = ("assumptions", "parents", "rule", "statement", "terms")

    def __init__(
        self, rule: str, parents: Sequence["Step"], terms: Sequence[Any], gives: Sequent | None = None
    ) -> None:
        self.rule, self.parents, self.terms = rule, tuple(parents), tuple(terms)
        earlier: Any = self.parents
        if gives is None:
            gives = Sequent(assumed_by(earlier), terms[0]) if rule in _COSTLY else getattr(RULES, rule)(earlier, *terms)
        self.assumptions: frozenset[Term] = gives.assumptions
        self.statement: Term = gives.statement

    def history(self) -> list["Step"]:
        """It and all that it rests on, each after its parents."""
        found: dict[Step, None] = {}
        waiting = [self]
        while waiting:
            if missing := [x for x in waiting[-1].parents if x not in found]:
                waiting += reversed(missing)
            else:
                found[waiting.pop()] = None
        return list(found)


@lru_cache(maxsize=65536)
def assume(formula: Term) -> Step:
    return Step("assume", [], [formula])


def cut(step: Step, *shown: Step) -> Step:
    needed = [
        x
        for x in dict.fromkeys(shown)
        if x.rule != "assume" and not step.assumptions.isdisjoint(conjuncts(x.statement))
    ]
    return Step("cut", [step, *needed], []) if needed else step


def from_parts(formula: Term, *shown: Step) -> Step:
    """A conjunction from its parts, or a part from a conjunction."""
    return next((x for x in shown if x.statement is formula), None) or cut(assume(formula), *shown)


def conclusion_of(implication: Step, *premises: Step) -> Step:
    return cut(Step("undischarge", [implication], []), *premises)


def instance_of(law: Axiom, values: Sequence[Term], *sizes: Step) -> Step:
    """The axiom at a value for each parameter. Further steps may show that the matrices' sizes fit."""
    pairs = dict(zip(law.parameters, values, strict=True))
    for name, value in list(pairs.items()):
        for size, actual in zip(name.shape, value.shape, strict=False):
            pairs.setdefault(size, actual)
    stated = Step("axiom", [], [law.name], Sequent(frozenset(), law.statement))
    return Step("instantiate", [stated, *sizes], [x for pair in pairs.items() for x in pair])


class Writer:
    """Numbers the terms and the steps. Equal steps are written once."""

    def __init__(self) -> None:
        self._terms: list[list[Any]] = []
        self._given: dict[str, int] = {}
        self._term_places: dict[Term, int] = {}
        self._step_places: dict[Step, int] = {}
        self._steps: dict[tuple[Any, ...], int] = {}

    def term(self, term: Term) -> int:
        if term not in self._term_places:
            if term.op == "number":
                operands = [text(term)]
            else:
                operands = [self.term(x) if type(x) is Term else x for x in term.args]  # type: ignore[misc]
            self._term_places[term] = len(self._terms)
            self._terms.append([term.op, *operands])
        return self._term_places[term]

    def step(self, last: Step) -> int:
        for step in () if last in self._step_places else last.history():
            if step not in self._step_places:
                self._step_places[step] = self._steps.setdefault(self._entry(step), len(self._steps))
        return self._step_places[last]

    def _entry(self, step: Step) -> tuple[Any, ...]:
        if step.rule == "given":
            place = self.term(step.statement)
            require(self._given.setdefault(step.terms[0], place) == place, f"two facts are called {step.terms[0]}")
        if step.rule in ("axiom", "given"):
            return step.rule, *step.terms
        return step.rule, tuple(self._step_places[x] for x in step.parents), tuple(map(self.term, step.terms))

    def certificate(
        self, premises: Sequence[Term], conclusion: Term, reached: Step, defined: Sequence[Step]
    ) -> dict[str, Any]:
        made = {"format": FORMAT, "premises": list(map(self.term, premises)), "conclusion": self.term(conclusion)}
        made |= {"reached": self.step(reached), "defined": sorted(set(map(self.step, defined)))}
        steps = [[list(x) if type(x) is tuple else x for x in entry] for entry in self._steps]
        return made | {"given": self._given, "terms": self._terms, "proof": steps}
