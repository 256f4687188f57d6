"""Rewriting a stored proof of format 2 as steps of today's rules. Those are then checked, so this is not trusted.

Such a proof lists laws, definitions and witnesses, and each law takes effect once its premises are known.
"""

from functools import partial, reduce
from typing import Any

from ..fields import field
from ..limits import Refused, proof_budget, require
from .axioms import axiom
from .certificates import read_term
from .matching import Instance, definitions, partition
from .polynomials import Algebra, add, constant, minus
from .terms import Term, conjuncts, make, number
from .witnesses import GAP_SIGNS, is_witness
from .writing import Step, Writer, assume, conclusion_of, from_parts, instance_of


def upgraded(certificate: Any) -> dict[str, Any]:
    old = _OldProof(field(certificate, "terms", list))
    *premises, goal = old.at([*field(certificate, "premises", list), field(certificate, "conclusion", int)])
    for premise in premises:
        old.learn(assume(premise))
    for step in field(certificate, "proof", list):
        require(type(step) is list and len(step) > 1 and type(step[0]) is str, "a step names no rule", Refused)
        old.take(step[0], old.at(step[1:]))
    reached = old.shown(goal)
    require(reached, "the steps do not reach the conclusion")
    return Writer().certificate(premises, goal, reached, [])  # type: ignore[arg-type]


class _OldProof:
    def __init__(self, entries: list[Any]) -> None:
        self._algebra, self._terms = Algebra(), list[Term]()
        self._partitions: dict[Term, list[Term]] = {}
        self._known: dict[Term, Step] = {}
        self._by_gap: dict[Any, list[Step]] = {}
        self._waiting: list[Step] = []
        for entry in entries:
            self._terms.append(self._term(entry))

    def at(self, places: list[Any]) -> list[Term]:
        require(all(type(i) is int and 0 <= i < len(self._terms) for i in places), "a bad reference", Refused)
        return [self._terms[i] for i in places]

    def _term(self, entry: Any) -> Term:
        if type(entry) is not list or len(entry) < 3 or entry[0] not in ("hstack", "vstack", "injection"):
            return read_term(entry, self._terms)
        if entry[0] != "injection":
            return reduce(partial(make, entry[0]), self.at(entry[1:]))
        block, *sizes = self.at(entry[1:])
        require((k := constant(self._algebra.expand(block))) in range(len(sizes)), "no such block", Refused)
        whole, before = (reduce(partial(make, "+"), part, number(0)) for part in (sizes, sizes[: int(k)]))
        self._partitions[made := make("injection", whole, sizes[int(k)], before)] = sizes
        return made

    def take(self, rule: str, terms: list[Term]) -> None:
        proof_budget.spend(len(self._known) + len(self._waiting) ** 2 // 16)
        if rule == "witness":
            require(len(terms) == 2, "a witness has bad operands", Refused)
            self.learn(Step("witness", list(self._known.values()), terms))
        elif rule == "congruence":
            require(len(terms) == 2 and len(terms[0].args) == len(terms[1].args), "a bad congruence", Refused)
            pairs = [pair for pair in zip(*(x.args for x in terms), strict=True) if pair[0] is not pair[1]]
            require(all(type(x) is type(y) is Term for x, y in pairs), "a bad congruence", Refused)
            equations = [_equation(x, y) for x, y in pairs]
            equal = Step("congruence", list(map(assume, equations)), [_equation(*terms)])
            self.learn(reduce(lambda step, x: Step("discharge", [step], [x]), equations, equal))
        else:
            for law, values in self._instances(rule, terms):
                require(len(values) == len(law.parameters), f"{rule} has bad operands", Refused)
                self.learn(instance_of(law, values))
        while ready := [(x, premise) for x in self._waiting if (premise := self.shown(x.statement.args[0]))]:
            for implication, premise in ready:
                self._waiting.remove(implication)
                self.learn(conclusion_of(implication, premise))

    def _instances(self, rule: str, terms: list[Term]) -> list[Instance]:
        if rule != "definition":
            return [(axiom(rule), terms)]
        return [*definitions(terms[0], self._algebra), *partition(self._partitions.get(terms[0], []))]

    def learn(self, step: Step) -> None:
        for part in conjuncts(step.statement):
            if part.op == "implies":
                self._waiting.append(from_parts(part, step))
            elif part not in self._known:
                self._known[part] = from_parts(part, step)
                self._by_gap.setdefault(self._gap(part), []).append(self._known[part])

    def _gap(self, comparison: Term) -> Any:
        """Up to its sign."""
        if comparison.op not in GAP_SIGNS:
            return None
        gap = add(self._algebra.expand(comparison.args[1]), minus(self._algebra.expand(comparison.args[0])))
        return frozenset([frozenset(gap.items()), frozenset(minus(gap).items())])

    def shown(self, goal: Term) -> Step | None:
        if goal in self._known or goal.op not in (*GAP_SIGNS, "and", "or"):
            return self._known.get(goal)
        if goal.op in ("and", "or"):
            parts = [step for part in goal.args if (step := self.shown(part))]
            if goal.op == "or":
                return Step("either", parts[:1], [goal]) if parts else None
            return from_parts(goal, *parts) if len(parts) == 2 else None
        facts = self._by_gap.get(self._gap(goal), [])
        gap = make("matrix_subtract" if goal.args[0].shape else "-", goal.args[1], goal.args[0])
        holds = is_witness(self._algebra, gap, goal, [x.statement for x in facts])
        return Step("witness", facts, [goal, gap]) if holds else None


def _equation(x: Term, y: Term) -> Term:
    return make("matrix_equal" if x.shape else "==", x, y)
