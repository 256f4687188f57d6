"""What a proof and a search say together."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from lticheck import verifier
from lticheck.claims.model import Settings, describe_error
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.errors import InputError, Unproved
from lticheck.proofs import store
from lticheck.proofs.acceptance import Accepted
from lticheck.proofs.lines import NotShown
from lticheck.proofs.proof import Proof


@dataclass(frozen=True)
class Attempt:
    proof: Proof
    facts: list[Any]
    obstacle: str
    certificate: dict[str, Any] | None = None
    failed: NotShown | None = None

    @classmethod
    def of(cls, claim: Any, steps: Callable[..., Any], settings: Settings) -> "Attempt":
        """`claim.prove` runs the function `steps`."""
        proof = claim.new_proof()
        try:
            with store.in_use(settings):
                accepted = claim.prove(proof)
        except (Unproved, verifier.Unproved, verifier.Refused) as error:
            cause = InputError(str(error)).with_traceback(error.__traceback__)
            obstacle = describe_error(cause, steps.__code__.co_filename)
            return cls(proof, [], obstacle, failed=error if isinstance(error, NotShown) else None)
        return cls.from_accepted(proof, accepted, settings)

    @classmethod
    def from_accepted(cls, proof: Proof, accepted: Accepted, settings: Settings) -> "Attempt":
        facts = sorted(accepted.facts, key=lambda fact: fact.id)
        faults = (f"it rests on {fact.id}, but {fault}" for fact in facts if (fault := fact.fault(settings)))
        return cls(proof, facts, next(faults, ""), accepted.certificate)

    def explained(self, result: Result, claim: Any, settings: Settings) -> Result:
        """If a line that was not shown is what left the claim undecided, the message also says why."""
        if self.failed is None or result.verdict is not Verdict.UNDECIDED or result.message != self.obstacle:
            return result
        from lticheck.proofs.diagnosis import why

        return replace(result, message=f"{self.obstacle}. {why(self.failed, claim, settings)}".removesuffix(". "))

    @property
    def is_unconditional(self) -> bool:
        return all(fact.is_shipped for fact in self.facts)

    def recorded(self, result: Result) -> Result:
        facts, given = {fact.id: fact.statement for fact in self.facts}, (f.id for f in self.facts if f.is_given)
        return replace(result, steps=tuple(self.proof.records), facts=facts, given=tuple(given))

    def certified(self, result: Result, words: str, settings: Settings) -> Result:
        """With the proof's certificate, if the verdict rests on it. A counterexample's then goes inside."""
        rests_on_it = result.verdict in (Verdict.PROVED, Verdict.CONDITIONAL) or "family" in (self.certificate or {})
        if not settings.certificates or not self.certificate or not rests_on_it:
            return result
        instance = {"instance": result.certificate} if result.certificate and "family" in self.certificate else {}
        return replace(result, certificate={"claim": result.id, "statement": words, **self.certificate, **instance})

    def beside(self, searched: Result) -> Result:
        """The verdict of a claim that was both searched and argued for."""
        if searched.verdict is Verdict.REFUTED and not self.obstacle and self.is_unconditional:
            return self.contradicted(searched, "a certified counterexample")
        if searched.verdict in (Verdict.REFUTED, Verdict.ERROR) or (
            searched.verdict is Verdict.SUSPECT and self.obstacle
        ):
            return replace(self.recorded(searched), given=())
        result = replace(self.recorded(searched), evidence=Evidence.SYMBOLIC)
        if self.obstacle:
            return replace(result, verdict=Verdict.UNDECIDED, message=self.obstacle)
        if searched.message.startswith("the conclusion is undefined"):
            return result
        verdict = Verdict.PROVED if self.is_unconditional else Verdict.CONDITIONAL
        return replace(result, verdict=verdict, message="", counterexample=None)

    def contradicted(self, result: Result, by: str) -> Result:
        message = f"the proof holds, but {by} contradicts it; this is a fault in lticheck or in an axiom"
        return replace(self.recorded(result), verdict=Verdict.ERROR, message=message)
