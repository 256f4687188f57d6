"""Asymptotic statements, which no single example refutes, and the families that do."""

import inspect
import math
from collections.abc import Callable
from dataclasses import replace
from random import Random
from types import FunctionType
from typing import Any

from hypothesis import strategies as st

from lticheck.claims.model import Claim, Details, Settings, describe_error
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.errors import InputError, Unproved
from lticheck.exact.comparison import Outcome, as_comparison
from lticheck.proofs import kernel
from lticheck.proofs.domains import require_defined
from lticheck.proofs.proof import Proof, Reasons
from lticheck.proofs.verdicts import Attempt
from lticheck.quantities.elementary import real
from lticheck.quantities.system import System
from lticheck.reading.hooks import on_symbols
from lticheck.reading.source import remember
from lticheck.reading.statement import Statement, read
from lticheck.reading.typesetting import typeset
from lticheck.search.counterexample import confirmed_example, violated_relation
from lticheck.search.judging import Status
from lticheck.search.sampled import certified
from lticheck.search.trials import Subject
from lticheck.search.witness import describe
from lticheck.terms.binding import substitute
from lticheck.terms.evaluation import evaluate, is_evaluable
from lticheck.terms.language import all_of, implies, tends
from lticheck.terms.syntax import Formula, Term, of_sort, scalar, sort_of, variable

Body = Callable[..., Any]
_USUAL_CONSTANT = 2
_MOST_STATES = 16
_FURTHEST = 10**6


class FamilyProof(Proof):
    """Its goal is that each member meets the statement's premises. `claimed` is the conclusion at the member."""

    def __init__(self, statement: Statement, member: dict[Any, Any], index: Term, start: int) -> None:
        super().__init__()
        self._facts = statement.assumptions, statement.conclusion, statement.constants, member, index, scalar(start)
        self._index, self._constants = index, [constant > 0 for constant in statement.constants]
        inside, self.claimed = kernel.at_member(statement.assumptions, statement.conclusion, member)
        names = {substitute(item, member): name for item, name in statement.names.items() if item.free <= {*member}}
        self.state(
            [index >= start, *self._constants], inside, names | {value: x.args[0] for x, value in member.items()}
        )
        self.excess: Term | None = None
        self.rests_on: frozenset[Any] | None = None

    def outgrows(self, excess: Any, by: Reasons = (), limit: Reasons = ()) -> None:
        """The last step. By `by`, the goal holds, and the claimed bound would keep `excess` at most 1. Yet it diverges."""
        self.excess = excess = scalar(excess)
        require_defined(self.assumptions, all_of(self.target, self.claimed, excess <= 1))
        bounded = self.have(all_of(self.target, implies(self.claimed, excess <= 1)), by)
        with self.lemma(*self._constants):
            diverges = self.limit(tends(lambda m: substitute(excess, {self._index: m}), math.inf), limit)
        self.rests_on = kernel.refute(*self._facts, bounded, diverges)


class Family(Claim):
    """For some positive constants, the comparison holds over a class. `refuted` if a proved family breaks them all."""

    evidence = Evidence.SYMBOLIC

    def __init__(self, id: str, body: Body, details: Details, sources: dict[str, Any]) -> None:
        super().__init__(id, body, details)
        remember(body)
        self.sources, self.steps = sources, None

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

    def _general(self) -> Statement:
        constants = [name for name in inspect.signature(self.body).parameters if name not in self.sources]
        try:
            if not self.sources:
                raise InputError("it names no class; give it strategies, and return a comparison with free constants")
            return read(self.body, self.sources, tuple(variable(name, "real") for name in constants))
        except Exception as error:
            cause = describe_error(error, self.body.__code__.co_filename)
            raise Unproved(f"a family refutes a formula, and this is not one: {cause}") from None

    def decide(self, settings: Settings) -> Result:
        result = Result(id=self.id, verdict=Verdict.UNDECIDED, evidence=self.evidence)
        try:
            result = replace(result, formula=typeset(statement := self._general()))
        except Unproved as error:
            return replace(result, message=str(error))
        if self.steps is None or self._member.keys() != self.sources.keys():
            return replace(result, message=f"it needs a family: @name.instances({'=..., '.join(self.sources)}=...)")
        index = variable(list(inspect.signature(self.steps).parameters)[1], "integer")
        arguments = {key: on_symbols(x, index) if isinstance(x, FunctionType) else x for key, x in self._member.items()}
        member = {name: of_sort(value, sort_of(name)) for name, value in statement.values(arguments).items()}
        proof = FamilyProof(statement, member, index, self._start)
        attempt = Attempt.of(proof, lambda: self._prove(proof, index, statement), self.steps, settings)
        if attempt.obstacle:
            return replace(attempt.recorded(result), message=attempt.obstacle)
        if not attempt.is_unconditional:
            return replace(
                attempt.recorded(result),
                verdict=Verdict.SUSPECT,
                message="a family breaks it, given facts that are only tested",
            )
        confirmed = self._instance(
            replace(result, verdict=Verdict.REFUTED), statement, member, index, proof.excess, settings
        )
        return attempt.recorded(confirmed) if confirmed else attempt.contradicted(result, "a member of the family")

    def _prove(self, proof: FamilyProof, index: Term, statement: Statement) -> frozenset[Any]:
        constants = {constant.args[0]: constant for constant in statement.constants}
        wanted = list(inspect.signature(self.steps).parameters)[2:]
        on_symbols(self.steps, proof, index, **{name: constants[name] for name in wanted if name in constants})
        if proof.rests_on is None:
            raise Unproved("the proof of a family ends with d.outgrows(excess, by=[...])")
        return proof.rests_on

    def _instance(
        self, result: Result, statement: Statement, member: dict[Any, Any], index: Term, excess: Any, settings: Settings
    ) -> Result | None:
        """The first member that breaks the statement with concrete constants. None if it does not, against the proof."""
        values = {c: real(self._example.get(c.args[0], _USUAL_CONSTANT)) for c in statement.constants}
        places = (self._start + (k if k < 64 else 2 ** (k - 58)) for k in range(58 + _FURTHEST.bit_length()))
        broken = (
            m for m in places if as_comparison(evaluate(excess > 1, values | {index: m})).outcome() is Outcome.TRUE
        )
        if (
            not is_evaluable(excess)
            or (m := next(broken, None)) is None
            or not all(map(is_evaluable, statement.assumptions))
        ):
            return result
        values[index] = m
        if any(evaluate(X.rows, values) > _MOST_STATES for X in member.values() if sort_of(X) == "matrix"):
            return result
        symbols = {x.args[0]: x for x in statement.constants} | statement.symbols
        conclusion: Formula = statement.conclusion
        if not is_evaluable(conclusion):  # The proof shows that the conclusion would imply this.
            conclusion, symbols = (
                substitute(excess <= 1, {index: (place := variable("member", "integer"))}),
                symbols | {"member": place},
            )
            values[place] = m
        values |= {name: evaluate(value, values) for name, value in member.items()}
        arguments = {name: _value(symbol, values) for name, symbol in symbols.items()}
        instance = Statement(symbols, [], statement.assumptions, conclusion)
        subject = Subject(None, {name: st.just(value) for name, value in arguments.items()}, instance)
        trial = subject.shown(subject.run((), Random(0)))
        if trial.status is not Status.VIOLATED:
            return None if trial.status in (Status.HELD, Status.DISCARDED) else result
        result = replace(result, examples=1, counterexample=describe(trial, violated_relation(trial)))
        return certified(result, replace(confirmed_example(self.id, self.statement, trial), of_family=True), settings)


def _value(symbol: Any, values: dict[Any, Any]) -> Any:
    if isinstance(symbol, System):
        return System(_value(symbol.A, values), _value(symbol.H, values))
    value = real(values[symbol]) if sort_of(symbol) == "real" else values[symbol]
    if sort_of(symbol) != "integer":
        value.rational()
    return value


def family(id: str, **keywords: Any) -> Callable[[Body], Family]:
    """Declare an asymptotic statement. Strategies give its class; any other parameter is a constant that it may choose."""
    keywords = {"expect": "refuted", **keywords}
    details = Details.take_from(keywords)
    return lambda body: Family(id, body, details, keywords)
