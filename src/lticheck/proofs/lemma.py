"""A lemma of the library: its statement as text, its written proof, and the steps that this proof last gave."""

import json
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import Any

from lticheck.claims.model import Settings
from lticheck.errors import InputError, Unproved
from lticheck.proofs import kernel
from lticheck.proofs.facts import Stated
from lticheck.proofs.translation import from_checker
from lticheck.verifier.proofs.axioms import Axiom
from lticheck.verifier.proofs.certificates import read_term
from lticheck.verifier.proofs.terms import Term

PREFIX = "library:"
STEPS = Path(__file__).with_name("library") / "steps"
LEMMAS: dict[str, "Lemma"] = {}
"""By id, in the order of their statements. A proof may cite only earlier ones."""
being_proved: ContextVar["Lemma | None"] = ContextVar("lticheck_lemma_being_proved", default=None)


class Lemma(Stated):
    """A proof that cites it takes it as given, until `linking` puts the lemma's own steps in that place."""

    def __init__(self, proof: Callable[..., Any], entry: dict[str, Any]) -> None:
        self.name, self.topic = proof.__name__, proof.__module__.rpartition(".")[2]
        self.id, self.body, self.place = PREFIX + self.name, proof, len(LEMMAS)
        self.statement = " ".join((proof.__doc__ or "").split())
        self.law = Axiom(self.id, {"says": self.statement, **entry})
        self.path = STEPS / f"{self.name}.json"

    @cached_property
    def theorem(self) -> kernel.Theorem:
        return kernel.given(self.id, from_checker(self.law.statement))

    def fault(self, settings: Settings) -> str:
        return ""

    @cached_property
    def certificate(self) -> dict[str, Any]:
        """The kept one. It is only a hint: the checker replays it at each use."""
        if kept := self.kept():
            return kept
        raise Unproved(f"the steps of {self.id} are missing or out of date: run python -m lticheck.proofs.library")

    def kept(self) -> dict[str, Any] | None:
        with suppress(Exception):  # Missing, damaged or out of date.
            certificate: dict[str, Any] = json.loads(self.path.read_bytes())
            terms: list[Term] = []
            for entry in certificate["terms"]:
                terms.append(read_term(entry, terms))
            self.require_own(
                terms[certificate["conclusion"]], {name: terms[place] for name, place in certificate["given"].items()}
            )
            return certificate
        return None

    def require_own(self, conclusion: Term, given: dict[str, Term]) -> None:
        if conclusion is not self.law.statement:
            raise Unproved(f"the proof of {self.name} is of another statement")
        for name, statement in given.items():
            if not is_stated(name, statement) or LEMMAS[name].place >= self.place:
                raise Unproved(f"the proof of {self.name} cites {name}, which is not an earlier lemma")


def is_stated(name: str, statement: Term) -> bool:
    """Whether the library has a lemma of this id that says just this."""
    return name in LEMMAS and LEMMAS[name].law.statement is statement


def lemma(variables: str, holds: str, **fields: Any) -> Callable[[Callable[..., Any]], Lemma]:
    """State a lemma in the notation of `verifier/proofs/theory/README.md`, whose other fields it may have too.

    The decorated function names it, says it in words, and proves it. That takes a Proof and any of the variables.
    """

    def declare(proof: Callable[..., Any]) -> Lemma:
        made = Lemma(proof, {"for": variables, "holds": holds, **fields})
        if made.id in LEMMAS:
            raise InputError(f"the library has two lemmas called {made.name}")
        LEMMAS[made.id] = kernel.NAMED_AXIOMS[made.id] = made
        return made

    return declare
