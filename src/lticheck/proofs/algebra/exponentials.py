"""The laws of powers and logarithms, from writing each positive number as a power of e."""

from typing import NamedTuple

from lticheck.proofs.algebra.steps import NIL, UNITY, by_sign, law, rewritten
from lticheck.proofs.algebra.values import Reading, as_it_is, combined, identity
from lticheck.verifier.proofs.terms import Term, make
from lticheck.verifier.proofs.writing import Step

E = make("E")


class Exponential(NamedTuple):
    """The step shows that term = e ** exponent."""

    term: Term
    exponent: Reading
    step: Step

    @classmethod
    def of(cls, term: Term, positive: Step) -> "Exponential":
        return cls(term, as_it_is(make("log", term)), law("exponential-of-log", [term], positive))

    @classmethod
    def plain(cls, term: Term) -> "Exponential":
        """Of e or of 1."""
        exponent = UNITY if term is E else NIL
        return cls(term, as_it_is(exponent), by_sign(make("==", term, make("**", E, exponent))))

    def times(self, other: "Exponential") -> "Exponential":
        product = law("exponential-product", [self.exponent.term, other.exponent.term])
        return self._made(
            make("*", self.term, other.term), combined("+", self.exponent, other.exponent), product, other
        )

    def to_the(self, power: Reading) -> "Exponential":
        raised = law("exponential-power", [self.exponent.term, power.term])
        return self._made(make("**", self.term, power.term), combined("*", self.exponent, power), raised)

    def _made(self, term: Term, exponent: Reading, axiom: Step, *others: "Exponential") -> "Exponential":
        goal = make("==", term, make("**", E, exponent.term))
        return Exponential(term, exponent, rewritten(axiom, goal, [x.step for x in (self, *others)]))

    def renamed(self, term: Term, equation: Step) -> "Exponential":
        return Exponential(
            term, self.exponent, rewritten(self.step, make("==", term, self.step.statement.args[1]), [equation])
        )

    def positive(self) -> Step:
        return rewritten(law("exponential-positive", [self.exponent.term]), make("<", NIL, self.term), [self.step])

    def logarithm(self) -> Step:
        goal = make("==", make("log", self.term), self.exponent.term)
        return rewritten(law("log-of-exponential", [self.exponent.term]), goal, [self.step])

    def equals(self, other: "Exponential") -> Step:
        """The exponents have to multiply out alike."""
        goal = make("==", self.term, other.step.statement.args[1])
        alike = rewritten(self.step, goal, [identity(self.exponent, other.exponent)])
        return rewritten(alike, make("==", self.term, other.term), [other.step])
