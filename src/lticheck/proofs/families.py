"""Asymptotic statements, which no single example refutes, and the families that do."""

import inspect
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import chain
from random import Random
from types import FunctionType
from typing import Any

from hypothesis import strategies as st

from lticheck.claims.model import Claim, Details, Settings, describe_error
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.errors import Unproved
from lticheck.exact.comparison import Outcome, as_comparison
from lticheck.proofs import kernel
from lticheck.proofs.acceptance import Accepted, accept
from lticheck.proofs.argument import Argument
from lticheck.proofs.domains import require_defined
from lticheck.proofs.proof import Proof, Reasons
from lticheck.proofs.translation import to_checker
from lticheck.proofs.verdicts import Attempt
from lticheck.quantities import matrix, real
from lticheck.quantities.system import parts_of
from lticheck.reading.calls import forget_callees
from lticheck.reading.hooks import on_symbols
from lticheck.reading.loops import Birthplace
from lticheck.reading.source import remember
from lticheck.reading.statement import Statement, needs, read
from lticheck.reading.typesetting import typeset
from lticheck.search.certify.counterexample import confirmed_example, violated_relation
from lticheck.search.certify.judging import Status
from lticheck.search.certify.trials import Subject
from lticheck.search.certify.witness import describe
from lticheck.search.sampled import certified
from lticheck.terms.binding import substitute
from lticheck.terms.evaluation import evaluate, is_evaluable
from lticheck.terms.language import all_of, implies, tends
from lticheck.terms.syntax import MatrixTerm, Term, matrix_term, of_sort, scalar, sort_of, variable
from lticheck.verifier.proofs.writing import Writer

Body = Callable[..., Any]
_USUAL_CONSTANT = 2
_BY_PROXY = "no example can evaluate the claim itself, so the instance breaks a bound that the proof derives from it"
_MOST_STATES = 16
_STEPS = (*range(64), *(2**k for k in range(6, 21)))


class FamilyProof(Proof):
    """Its goal is that each member meets the statement's premises. `claimed` is the conclusion at the member."""

    def __init__(self, statement: Statement, member: dict[Any, Any], index: Term, start: int) -> None:
        super().__init__()
        self.statement, self.member, self.index, self._start = statement, member, index, scalar(start)
        self._constants = [constant > 0 for constant in statement.constants]
        self._inside = [substitute(premise, member) for premise in statement.assumptions]
        self.claimed = substitute(statement.conclusion, member)
        inside = all_of(*kernel.shapes_to_agree(member), *self._inside)
        names = {substitute(item, member): name for item, name in statement.names.items() if item.free <= {*member}}
        self.state(
            [index >= start, *self._constants], inside, names | {value: x.args[0] for x, value in member.items()}
        )
        self.excess: Term | None = None
        self.refutation: Argument | None = None

    def outgrows(self, excess: Any, by: Reasons = (), limit: Reasons = ()) -> None:
        """The last step: the goal holds, and the claimed bound would keep `excess` at most 1. Yet that diverges."""
        self.excess = excess = scalar(excess)
        defined = require_defined(self.assumptions, [*self._inside, self.claimed], self._is_defined)
        bounded = self.have(all_of(self.target, implies(self.claimed, excess <= 1)), by)
        with self.lemma(*self._constants):
            diverges = self.limit(tends(lambda m: substitute(excess, {self.index: m}), math.inf), limit)

        def write() -> dict[str, Any]:
            writer, statement = Writer(), self.statement

            def places(items: Iterable[Any]) -> list[int]:
                return [writer.term(to_checker(x)) for x in items]

            family: dict[str, Any] = dict(zip(("index", "start"), places([self.index, self._start]), strict=True))
            family |= {"constants": places(statement.constants), "member": places(chain(*self.member.items()))}
            family["diverges"] = writer.step(diverges.step())
            refuted = list(map(to_checker, statement.assumptions)), to_checker(statement.conclusion)
            return writer.certificate(*refuted, bounded.step(), [shown() for shown in defined]) | {"family": family}

        self.refutation = Argument(write, bounded.facts.union(diverges.facts, *(x.facts for x in self._for_domains)))


class Family(Claim):
    """For some positive constants, the comparison holds over a class. `refuted` if a proved family breaks them all."""

    evidence = Evidence.SYMBOLIC

    def __init__(self, id: str, body: Body, details: Details, sources: dict[str, Any]) -> None:
        super().__init__(id, body, details)
        remember(body)
        self.sources, self.steps = sources, None
        self._birthplace = Birthplace([body, *sources.values()])

    def instances(
        self, *, start: int = 1, example: dict[str, Any] | None = None, **member: Any
    ) -> Callable[[Body], "Family"]:
        """Give each argument as a value or as a function of an index from `start` on, and attach the proof.

        The proof takes a Proof, the index and the constants. `example` sets constants for the certified instance.
        """

        def attach(steps: Any) -> "Family":
            remember(steps)
            self.steps, self._member, self._start, self._example = steps, member, start, example or {}
            return self

        return attach

    @cached_property
    def reading(self) -> Statement | str:
        constants = [name for name in needs(self.body) if name not in self.sources]
        if not self.sources:
            return "it names no class; give it strategies, and return a comparison with free constants"
        try:
            return read(self.body, self.sources, tuple(variable(name, "real") for name in constants))
        except Exception as error:
            return describe_error(error, self.body.__code__.co_filename)

    def new_proof(self) -> FamilyProof:
        assert isinstance(self.reading, Statement) and self.steps
        index = variable(list(inspect.signature(self.steps).parameters)[1], "integer")
        arguments = {key: on_symbols(x, index) if isinstance(x, FunctionType) else x for key, x in self._member.items()}
        for name, symbol in self.reading.symbols.items():
            if isinstance(symbol, MatrixTerm):
                arguments[name] = matrix_term(arguments[name])
        member = {name: of_sort(value, sort_of(name)) for name, value in self.reading.values(arguments).items()}
        return FamilyProof(self.reading, member, index, self._start)

    def prove(self, proof: FamilyProof) -> Accepted:
        statement = self.reading
        assert self.steps and isinstance(statement, Statement)
        wanted = inspect.signature(self.steps).parameters
        constants = {x.args[0]: x for x in proof.statement.constants if x.args[0] in wanted}
        on_symbols(self.steps, proof, proof.index, **constants)
        if proof.refutation is None:
            raise Unproved("the proof of a family ends with d.outgrows(excess, by=[...])")
        return accept(proof.refutation, statement.assumptions, statement.conclusion, statement.constants)

    def decide(self, settings: Settings) -> Result:
        forget_callees()
        vars(self).pop("reading", None)  # A global that the body reads may have changed.
        result = Result(id=self.id, verdict=Verdict.UNDECIDED, evidence=self.evidence)
        if cause := self._birthplace.late_binding():
            return replace(result, message=cause)
        if isinstance(self.reading, str):
            return replace(result, message=f"a family refutes a formula, and this is not one: {self.reading}")
        result = replace(result, formula=typeset(self.reading))
        if self.steps is None or self._member.keys() != self.sources.keys():
            return replace(result, message=f"it needs a family: @name.instances({'=..., '.join(self.sources)}=...)")
        attempt = Attempt.of(self, self.steps, settings)
        if attempt.obstacle:
            return attempt.explained(replace(attempt.recorded(result), message=attempt.obstacle), self, settings)
        if not attempt.is_unconditional:
            message = "a family breaks it, given premises that are not proved here"
            return replace(attempt.recorded(result), verdict=Verdict.SUSPECT, message=message)
        result = self._with_instance(replace(attempt.recorded(result), verdict=Verdict.REFUTED), attempt, settings)
        return attempt.certified(result, self.statement, settings) if result.verdict is Verdict.REFUTED else result

    def _with_instance(self, result: Result, attempt: Attempt, settings: Settings) -> Result:
        assert isinstance(self.reading, Statement)
        if (subject := self._instance(attempt.proof)) is None:
            return result
        trial = subject.shown(subject.run((), Random(0)))
        if trial.status in (Status.HELD, Status.DISCARDED):
            return attempt.contradicted(result, "a member of the family")
        if trial.status is not Status.VIOLATED:
            return result
        result = replace(result, examples=1, counterexample=describe(trial, violated_relation(trial), subject))
        if not is_evaluable(self.reading.conclusion):
            result = replace(result, message=_BY_PROXY)
        return certified(result, replace(confirmed_example(self.id, self.statement, trial), of_family=True), settings)

    def _instance(self, proof: Any) -> Subject | None:
        """The first member at which the proof says that concrete constants fail, if it is within reach."""
        statement, index, fails = proof.statement, proof.index, proof.excess > 1
        if not all(map(is_evaluable, [fails, *statement.assumptions])):
            return None
        values = {c: real(self._example.get(c.args[0], _USUAL_CONSTANT)) for c in statement.constants}
        places = (values | {index: self._start + step} for step in _STEPS)
        values = next((at for at in places if as_comparison(evaluate(fails, at)).outcome() is Outcome.TRUE), {})
        sizes = (X.rows for X in proof.member.values() if sort_of(X) == "matrix")
        if not values or any(evaluate(size, values) > _MOST_STATES for size in sizes):
            return None
        symbols, conclusion = {c.args[0]: c for c in statement.constants} | statement.symbols, statement.conclusion
        if not is_evaluable(conclusion):  # The proof shows that the conclusion would imply this.
            name = "member" if index.args[0] in symbols else index.args[0]
            symbols[name] = place = variable(name, "integer")
            values[place], conclusion = values[index], substitute(proof.excess <= 1, {index: place})
        values |= {name: evaluate(value, values) for name, value in proof.member.items()}
        sources = {name: st.just(_value(symbol, values)) for name, symbol in symbols.items()}
        return Subject(None, sources, Statement(symbols, [], statement.assumptions, conclusion, statement.names))


def _value(symbol: Any, values: dict[Any, Any]) -> Any:
    """As a plain constant where it is rational, so that a certificate lists it as an input."""
    if parts := parts_of(symbol):
        return type(symbol)(**{name: _value(part, values) for name, part in parts.items()})
    if sort_of(symbol) == "integer":
        return values[symbol]
    kind = matrix if sort_of(symbol) == "matrix" else real
    value = kind(evaluate(symbol, values))
    return value if (exact := value.rational()) is None else kind(exact)


def family(id: str, **keywords: Any) -> Callable[[Body], Family]:
    """Declare an asymptotic statement. Strategies give its class, and each other required parameter is a constant."""
    keywords = {"expect": "refuted", **keywords}
    details = Details.take_from(keywords)
    return lambda body: Family(id, body, details, keywords)
