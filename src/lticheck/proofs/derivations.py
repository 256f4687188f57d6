"""A proof that states its own goal. It suits statements about arbitrary functions, which no strategy draws."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from lticheck import watchdog
from lticheck.claims.model import Claim, Details, Settings
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.errors import InputError, Unproved
from lticheck.proofs.acceptance import Accepted, accept
from lticheck.proofs.examples import find_example
from lticheck.proofs.kernel import follows
from lticheck.proofs.proof import Proof
from lticheck.proofs.sampling import any_value, sampled
from lticheck.proofs.verdicts import Attempt
from lticheck.reading.hooks import on_symbols
from lticheck.reading.source import remember
from lticheck.reading.statement import Statement
from lticheck.reading.typesetting import typeset
from lticheck.terms.binding import rewrite
from lticheck.terms.evaluation import evaluate
from lticheck.terms.language import all_of, parameter_sorts
from lticheck.terms.syntax import Term, formula, of_sort, sort_of, variable
from lticheck.terms.tree import conjuncts

Body = Callable[..., Any]


class Derivation(Claim):
    evidence = Evidence.SYMBOLIC

    def __init__(self, id: str, body: Body, details: Details) -> None:
        super().__init__(id, body, details)
        remember(body)
        self.variables = [variable(name, sort) for name, sort in parameter_sorts(body, skip=1).items()]
        self._instances: tuple[Body, dict[str, Any]] | None = None

    def instances(self, **options: Any) -> Callable[[Body], Body]:
        """A further test, with the keywords and the body of `claim`. It is not the goal, so it never refutes."""

        def attach(body: Body) -> Body:
            self._instances = body, options
            return body

        return attach

    @property
    def searchable(self) -> Claim | None:
        return sampled(self, *self._instances) if self._instances else None

    def new_proof(self) -> Proof:
        return Proof()

    def prove(self, proof: Proof) -> Accepted:
        """Run the steps. Raises Unproved unless they reach the goal from assumptions that can hold."""
        theorem = proof.reached(on_symbols(self.body, proof, *self.variables))
        argument = proof.argument(theorem)
        names = self._variables_of(proof)
        chosen = {name: _chosen(name, proof.example[name.args[0]]) for name in names if name.args[0] in proof.example}
        example = find_example(names, proof.assumptions, chosen)
        watchdog.step_ended()
        if example is None:
            if follows(proof.assumptions, formula(False)):
                raise Unproved("the assumptions contradict each other")
            raise Unproved("no values were found that meet the assumptions; give some with goal(..., example={...})")
        for part in conjuncts(theorem.statement):
            if part.op == "implies" and follows([*proof.assumptions, part.args[0]], formula(False)):
                raise Unproved(f"the premise {part.args[0]} never holds")
        return accept(argument, proof.assumptions, formula(proof.target))

    def _variables_of(self, proof: Proof) -> list[Term]:
        """Those of the assumptions and the goal, the parameters first."""
        used = all_of(*proof.assumptions, proof.target).free
        if "matrix" in map(sort_of, used):
            raise InputError("a goal about any matrix belongs to a claim that draws it, with @name.proof")
        others = sorted(used.difference(self.variables), key=lambda name: name.args[:2])
        return [name for name in self.variables if name in used] + others

    def decide(self, settings: Settings) -> Result:
        attempt = Attempt.of(self, self.body, settings)
        result = self._searched(attempt.proof, settings)
        if (instances := self.searchable) and result.verdict not in (Verdict.REFUTED, Verdict.ERROR):
            tested = instances.decide(replace(settings, certificates=False))
            if not tested.verdict.holds:
                message = f"its instances are {tested.verdict}: {tested.message}".removesuffix(": ")
                verdict = Verdict.ERROR if tested.verdict is Verdict.ERROR else Verdict.UNDECIDED
                return attempt.recorded(replace(tested, verdict=verdict, message=message, formula=result.formula))
            result = replace(tested, formula=result.formula)
        return attempt.certified(attempt.explained(attempt.beside(result), self, settings), self.statement, settings)

    def _searched(self, proof: Proof, settings: Settings) -> Result:
        """The goal itself, on examples, as far as it can be evaluated."""
        nothing = Result(id=self.id, verdict=Verdict.UNDECIDED, evidence=self.evidence)
        if proof.target is None:
            return nothing
        names = self._variables_of(proof)
        *premises, goal = map(_spelled_out, (*proof.assumptions, proof.target))
        statement = Statement({name.args[0]: name for name in names}, [], premises, goal)
        if not statement.testable or len(statement.symbols) < len(names) or "function" in map(sort_of, names):
            return replace(nothing, formula=typeset(statement))
        strategies = {
            label: any_value(name, [*proof.assumptions, proof.target]) for label, name in statement.symbols.items()
        }
        return sampled(self, statement, strategies).decide(settings)


def _spelled_out(statement: Any) -> Any:
    """A function that `let` named is defined among the steps, and the statement has to stand without those."""
    return rewrite(statement, lambda x, _: _spelled_out(x.args[2]) if x.op == "named" and len(x.args) > 3 else None)


def _chosen(name: Term, value: Any) -> Any:
    if sort_of(name) == "function":
        return value
    number = of_sort(value, sort_of(name))
    if number.op != "number":
        raise InputError(f"the example's {name} must be an integer or a Fraction")
    return number.args[0] if sort_of(name) == "real" else evaluate(number, {})


def derivation(id: str, **keywords: Any) -> Callable[[Body], Derivation]:
    """Declare a statement and its proof. The body takes a Proof and the variables, and returns the last step."""
    details = Details.take_from(keywords)
    if keywords:
        raise InputError(f"{id}: unknown option {min(keywords)}; strategies belong to a claim, with @name.proof")
    return lambda body: Derivation(id, body, details)
