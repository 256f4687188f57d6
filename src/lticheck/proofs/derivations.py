"""Claims that are decided by a proof."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from lticheck import watchdog
from lticheck.claims.model import Claim, Details, Settings, describe_error
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.errors import InputError
from lticheck.proofs import kernel
from lticheck.proofs.evaluation import evaluate, is_evaluable
from lticheck.proofs.kernel import Theorem
from lticheck.proofs.language import DIVERGES, all_of, is_limit, parameter_sorts
from lticheck.proofs.proof import Proof
from lticheck.proofs.sampling import any_value, sampled, truth, with_parameters
from lticheck.proofs.terms import Formula, Term, Unproved, conjuncts, of_sort, sort_of, variable

Body = Callable[..., Any]


class Derivation(Claim):
    """`proved` when the steps reach the goal, the assumptions can hold, and no fact or instance fails its test."""

    evidence = Evidence.SYMBOLIC

    def __init__(self, id: str, body: Body, details: Details) -> None:
        super().__init__(id, body, details)
        self.variables = [variable(name, sort) for name, sort in parameter_sorts(body, skip=1).items()]
        self._instances: tuple[Body, dict[str, Any]] | None = None

    def instances(self, **options: Any) -> Callable[[Body], Body]:
        """Compare with the certified numerics. The keywords and the body are those of `claim`."""

        def attach(body: Body) -> Body:
            self._instances = body, options
            return body

        return attach

    @cached_property
    def searchable(self) -> Claim | None:
        return sampled(self, *self._instances) if self._instances else None

    def prove(self, proof: Proof) -> Theorem:
        """Run the steps. Raises Unproved unless they reach the goal from the assumptions."""
        from lticheck.proofs.domains import require_defined

        last = self.body(proof, *self.variables)
        if proof.target is None:
            raise InputError("a derivation states what it proves, with goal(...)")
        if not isinstance(last, Theorem):
            raise Unproved("no step was returned: end with `return d.qed(by=[...])`")
        if last.statement is not proof.target:
            raise Unproved(f"the last step shows {last.statement}, which is not the goal")
        require_defined([], all_of(*proof.assumptions, proof.target))
        self._require_example(proof, proof.target)
        try:
            return kernel.deduce(proof.assumptions, proof.target, [last])
        except Unproved:
            extra = all_of(*(assumption for assumption in last.assumptions if assumption not in proof.assumptions))
            raise Unproved(f"the goal was reached only under the further assumption {extra}") from None

    def variables_of(self, proof: Proof) -> list[Term]:
        """Those of the assumptions and the goal, the parameters first."""
        used = all_of(*proof.assumptions, *([] if proof.target is None else [proof.target])).free
        others = sorted(used.difference(self.variables), key=lambda name: name.args[:2])
        return [name for name in self.variables if name in used] + others

    def _require_example(self, proof: Proof, goal: Formula) -> None:
        from lticheck.proofs.entailment import FALSE, follows
        from lticheck.proofs.examples import find_example

        names = self.variables_of(proof)
        chosen = {name: _chosen(name, proof.example[name.args[0]]) for name in names if name.args[0] in proof.example}
        values = find_example(names, proof.assumptions, chosen)
        watchdog.step_ended()
        if values is None and follows(proof.assumptions, FALSE):
            raise Unproved("the assumptions contradict each other")
        if values is None:
            raise Unproved("no values were found that meet the assumptions; give some with goal(..., example={...})")
        for part in conjuncts(goal):
            if part.op == "implies" and follows([*proof.assumptions, part.args[0]], FALSE):
                raise Unproved(f"the premise {part.args[0]} never holds")

    def decide(self, settings: Settings) -> Result:
        proof, facts = Proof(), {}
        try:
            used = sorted(self.prove(proof).facts, key=lambda fact: fact.id)
            facts = {fact.id: fact.statement for fact in used}
            tests = (fact.tested(settings) for fact in used)
            obstacle = next(
                (f"it rests on {t.id}, whose test is {t.verdict}" for t in tests if not t.verdict.holds), ""
            )
        except Unproved as error:
            obstacle = describe_error(InputError(str(error)), self.body.__code__.co_filename)
        numerics = self._numerics(proof, settings)
        verdict, message = self._verdict(proof, obstacle, numerics)
        result = numerics or Result(id=self.id, verdict=verdict, evidence=self.evidence)
        evidence = result.evidence if verdict == Verdict.REFUTED and not isinstance(self, Family) else self.evidence
        return replace(
            result, verdict=verdict, evidence=evidence, message=message, steps=tuple(proof.records), facts=facts
        )

    def _numerics(self, proof: Proof, settings: Settings) -> Result | None:
        """The author's instances; without any, the goal itself is tried on examples where it can be."""
        if self.searchable:
            return self.searchable.decide(settings)
        if proof.target is None or not all(map(is_evaluable, proof.assumptions)):
            return None
        testable, names = (
            [part for part in conjuncts(proof.target) if is_evaluable(part)],
            self.variables_of(proof),
        )
        by_name = {name.args[0]: name for name in names if sort_of(name) != "function"}
        if not testable or not names or len(by_name) < len(names):
            return None

        def goal_at(values: dict[str, Any]) -> Any:
            return truth(proof.assumptions, all_of(*testable), {by_name[name]: value for name, value in values.items()})

        strategies = {label: any_value(name, [*proof.assumptions, proof.target]) for label, name in by_name.items()}
        return sampled(self, with_parameters(goal_at, list(by_name)), strategies).decide(settings)

    def _verdict(self, proof: Proof, obstacle: str, numerics: Result | None) -> tuple[Verdict, str]:
        if numerics and numerics.verdict in (Verdict.REFUTED, Verdict.ERROR):
            return numerics.verdict, numerics.message or obstacle
        if not obstacle and numerics and self.searchable and not numerics.verdict.holds:
            obstacle = f"the steps hold, but the instances are {numerics.verdict}: {numerics.message}"
        return Verdict.UNDECIDED if obstacle else Verdict.PROVED, obstacle


class Family(Derivation):
    """`refuted` when a quantity is proved to diverge along a family, and an instance breaks a concrete bound."""

    def prove(self, proof: Proof) -> Theorem:
        theorem = super().prove(proof)
        if not any(is_limit(part) and part.args[0].args[0] is DIVERGES for part in conjuncts(theorem.statement)):
            raise Unproved("a family's goal must say what diverges, with tends(..., math.inf)")
        return theorem

    def _numerics(self, proof: Proof, settings: Settings) -> Result | None:
        return self.searchable.decide(settings) if self.searchable else None

    def _verdict(self, proof: Proof, obstacle: str, numerics: Result | None) -> tuple[Verdict, str]:
        if numerics and numerics.verdict == Verdict.ERROR:
            return numerics.verdict, numerics.message
        if not obstacle and not (numerics and numerics.verdict == Verdict.REFUTED):
            obstacle = "the steps hold, but no certified instance confirms them; see @family.instances(...)"
        return Verdict.UNDECIDED if obstacle else Verdict.REFUTED, obstacle

    def decide(self, settings: Settings) -> Result:
        result = super().decide(settings)
        return result if result.verdict == Verdict.REFUTED else replace(result, counterexample=None, certificate=None)


def _chosen(name: Term, value: Any) -> Any:
    if sort_of(name) == "function":
        return value
    number = of_sort(value, sort_of(name))
    if number.op != "number":
        raise InputError(f"the example's {name} must be an integer or a Fraction")
    return evaluate(number, {})


def _declare(kind: type[Derivation], id: str, keywords: dict[str, Any]) -> Callable[[Body], Derivation]:
    details = Details.take_from(keywords)
    if keywords:
        raise InputError(f"{id}: unknown option {min(keywords)}; strategies belong in @name.instances(...)")
    return lambda body: kind(id, body, details)


def derivation(id: str, **details: Any) -> Callable[[Body], Derivation]:
    """Declare a statement and its proof. The body takes a Proof and the variables, and returns the last step."""
    return _declare(Derivation, id, details)


def family(id: str, **details: Any) -> Callable[[Body], Derivation]:
    """Declare an asymptotic statement, and a proof that a family of examples breaks it."""
    return _declare(Family, id, {"expect": "refuted", **details})
