"""A claim, and the proof that may be attached to it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from lticheck.claims.model import Details, Settings
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.errors import InputError, Unproved
from lticheck.proofs import kernel, store
from lticheck.proofs.acceptance import Accepted, accept
from lticheck.proofs.proof import Proof
from lticheck.proofs.unaided import AutomaticProof, is_within_reach
from lticheck.proofs.verdicts import Attempt
from lticheck.reading.hooks import on_symbols
from lticheck.reading.source import remember
from lticheck.reading.statement import Statement
from lticheck.search.sampled import DEFAULT_EXAMPLES, DEFAULT_SECONDS, SampledClaim
from lticheck.terms.language import all_of

Steps = Callable[..., Any]
BRIEF_EXAMPLES, BRIEF_SECONDS = 150, 2.0
"""The time is for a claim with no written proof, which a full search may follow."""
GUARD_EXAMPLES = 75
"""Beside a written proof that rests on no fact of the user's."""


class Proposition(SampledClaim):
    """Always searched. Also proved, if it has a proof or one can be found."""

    prover_effort = 1.0
    """The part of its usual work that the automatic prover gets."""
    _proved: tuple[Proof, kernel.Theorem] | None = None
    """The last proof. It serves again only for the same formula, and if it cites no fact that may have changed."""

    def proof(self, steps: Steps) -> "Proposition":
        """Attach a derivation. It takes a Proof, then any of the claim's arguments as symbols."""
        if unknown := set(list(inspect.signature(steps).parameters)[1:]) - self.sources.keys():
            raise InputError(f"the proof of {self.id} takes {min(unknown)}, which is not an argument of the claim")
        remember(steps)
        self.steps, self.evidence, self._proved = steps, Evidence.SYMBOLIC, None
        return self

    def at(self, **arguments: Any) -> kernel.Theorem:
        """The proved claim at these terms, for another proof to cite."""
        if arguments.keys() != self.sources.keys():
            raise InputError(f"{self.id} takes {', '.join(self.sources)}")
        self.forget()  # A global that the body reads may have changed.
        statement = self._general()
        theorem = kernel.labelled(self._reached(self.new_proof(), statement)[1], self.id)
        return kernel.instantiate(theorem, statement.values(arguments))

    def _general(self) -> Statement:
        if isinstance(self.reading, str):
            raise Unproved(f"a proof needs one formula for all arguments, but {self.reading}")
        return self.reading

    def new_proof(self) -> Proof:
        return Proof()

    def prove(self, proof: Proof) -> Accepted:
        """Run the steps. Raises Unproved unless the checker accepts them as a proof of this claim's own formula."""
        statement = self._general()
        finished, theorem = self._reached(proof, statement)
        return accept(finished.argument(theorem), statement.assumptions, statement.conclusion)

    def _reached(self, proof: Proof, statement: Statement) -> tuple[Proof, kernel.Theorem]:
        if self.steps is None:
            raise Unproved(f"{self.id} has no proof")
        if self._proved is None or not _still_proves(*self._proved, statement):
            proof.state(statement.assumptions, statement.conclusion, statement.names)
            wanted = list(inspect.signature(self.steps).parameters)[1:]
            last = on_symbols(self.steps, proof, **{name: statement.symbols[name] for name in wanted})
            self._proved = proof, proof.reached(last)
        proof.transcript = self._proved[0].transcript
        return self._proved

    def decide(self, settings: Settings) -> Result:
        if self.steps is None:
            return self._without_help(settings)
        attempt = Attempt.of(self, self.steps, settings)
        examples = GUARD_EXAMPLES if attempt.is_unconditional else BRIEF_EXAMPLES
        searched = super().decide(settings) if attempt.obstacle else self._searched_briefly(settings, examples)
        result = attempt.explained(self._beside(attempt, searched), self, settings)
        return attempt.certified(result, self.statement, settings)

    def without_proof(self) -> SampledClaim:
        """Enough to tell whether a claim that has a proof is at fault."""
        examples = min(self.examples, BRIEF_EXAMPLES)
        return SampledClaim(self.id, self.body, self.details, self.sources, examples=examples, known=self.known)

    def _without_help(self, settings: Settings) -> Result:
        """A proof is looked for once a short search has found no counterexample."""
        if isinstance(self.reading, str) or not is_within_reach(self.reading):
            return super().decide(settings)
        searched = self._searched_briefly(replace(settings, seconds=None), BRIEF_EXAMPLES, BRIEF_SECONDS)
        if searched.verdict in (Verdict.REFUTED, Verdict.SUSPECT, Verdict.ERROR):
            return searched
        proof = AutomaticProof(self.reading) if self.subject.statement and searched.examples else None
        with store.in_use(settings):
            accepted = proof.find(self.prover_effort) if proof else None
        if not proof or not accepted:
            return super().decide(settings)
        attempt = Attempt.from_accepted(proof, accepted, settings)
        result = self._beside(attempt, searched if settings.seconds is None else super().decide(settings))
        if result.verdict is not Verdict.PROVED:
            return result
        return attempt.certified(replace(result, message=proof.summary()), self.statement, settings)

    def _searched_briefly(self, settings: Settings, examples: int, seconds: float = DEFAULT_SECONDS) -> Result:
        """Beside a proof, a search only guards against a fault in lticheck."""
        self.subject, brief = self.subject, copy(self)
        brief.examples, brief.least_seconds = min(self.examples, examples), seconds
        return SampledClaim.decide(brief, settings)

    def _beside(self, attempt: Attempt, searched: Result) -> Result:
        if not attempt.obstacle and self.subject.statement is None and searched.verdict is not Verdict.ERROR:
            attempt = replace(attempt, obstacle="on an example, the body does not do what it does on symbols")
        if not attempt.obstacle and not searched.examples:
            attempt = replace(attempt, obstacle=f"the steps hold, but perhaps of nothing: {searched.message}")
        return attempt.beside(searched)


def _still_proves(proof: Proof, theorem: kernel.Theorem, statement: Statement) -> bool:
    same = all_of(*proof.assumptions, proof.target) is all_of(*statement.assumptions, statement.conclusion)
    return same and all(fact.is_shipped for fact in theorem.facts)


def claim(
    id: str,
    *,
    examples: int = DEFAULT_EXAMPLES,
    known: Sequence[Mapping[str, Any]] = (),
    sharp: Any = None,
    **keywords: Any,
) -> Callable[[Callable[..., Any]], Proposition]:
    """Declare that the decorated function's comparison holds for all arguments that the strategies can draw.

    `examples` is the size of a default search, `known` lists arguments to try first, and `sharp` is the known supremum
    of left / right, for the power audit. Keywords that name a field of `Details` describe the claim; the others are
    strategies, or functions of earlier arguments that return one.
    """
    if callable(id):
        raise InputError('a claim needs an id, as in @claim("my-bound", ...)')
    details = Details.take_from(keywords)
    return lambda body: Proposition(id, body, details, keywords, examples=examples, known=known, sharp=sharp)
