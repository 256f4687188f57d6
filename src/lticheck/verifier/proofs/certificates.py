"""Checking the certificate of a proof: its terms, its steps, and that these reach its statement, which is defined."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .. import fields
from ..fields import field
from ..limits import MOST_EXACT_BITS, Refused, Unproved, budget, proof_budget, require
from .axioms import axiom
from .domains import obligations
from .printing import text
from .rules import Rules, Sequent
from .terms import NUMBERS, Term, conjuncts, instance, make, number, substitute, subterms

FORMAT = 3
_LABELS = {"number": (str,), "variable": (str, str), "bound": (int, str), "lambda": (str,), "call": (str,)}
"""The operands that are no terms. They come first."""
_CHECKED: dict[Any, Sequent] = {}
"""What each use of a rule gave. So a lemma that several certificates repeat is checked once."""
_MOST_REMEMBERED = 200_000


@dataclass(frozen=True)
class Checked:
    """For all values, the premises imply the conclusion. With constants: no positive values of those make that so."""

    premises: tuple[Term, ...]
    conclusion: Term
    constants: tuple[Term, ...] | None
    given: dict[str, Term]
    """What the proof takes to hold for all values of its variables, beyond the axioms."""
    axioms: tuple[str, ...]


def check(certificate: Any, *, wherever_defined: bool = False) -> Checked:
    """Raises Unproved if a step fails, and Refused if the certificate is malformed or beyond a limit."""
    require(
        field(certificate, "format", int) == FORMAT, f"this verifier reads proofs of formats 2 and {FORMAT}", Refused
    )
    with proof_budget.limited():
        proof = Replay(certificate)
        known, formulas = proof.refutation() if "family" in certificate else proof.theorem()
        if not wherever_defined:
            proof.require_defined(known, formulas)
        return proof.checked()


def read_term(entry: Any, terms: list[Term]) -> Term:
    require(type(entry) is list and entry and type(entry[0]) is str, "a term names no operation", Refused)
    if (op := entry[0]) not in _LABELS:
        return make(op, *_at(entry[1:], terms))
    kinds = _LABELS[op]
    labels, operands = entry[1 : 1 + len(kinds)], _at(entry[1 + len(kinds) :], terms)
    good = tuple(map(type, labels)) == kinds and not (operands and op in ("number", "bound"))
    if good and op in ("variable", "bound", "lambda"):
        good = labels[-1] in (*NUMBERS, "function") or (op, labels[-1]) == ("variable", "matrix")
    require(good and (op != "bound" or labels[0] >= 0), f"a bad {op}", Refused)
    if op != "number":
        return make(op, *labels, *operands)
    budget.start(20, MOST_EXACT_BITS)
    value = fields.number(labels[0])
    proof_budget.spend(budget.work)
    require(type(value) is Fraction, "a number is too long", Refused)
    return number(value)


def _at(places: Any, items: list[Any]) -> list[Any]:
    found = [items[i] for i in places if type(i) is int and 0 <= i < len(items)] if type(places) is list else None
    if found is None or len(found) < len(places):
        raise Refused("a bad reference")
    return found


def _require_distinct_names(*terms: Term) -> None:
    """Otherwise the statement could not be read from its print."""
    parts = list(subterms(*terms))
    names = Counter(x.args[0] for x in parts if x.op == "variable")
    names.update({x.args[0] for x in parts if x.op == "call"})
    for name, count in names.items():
        require(count == 1, f"two variables have one name, {fields.quoted(name)}", Refused)


class Replay:
    def __init__(self, certificate: Any) -> None:
        self._certificate, self._rules = certificate, Rules()
        self.terms: list[Term] = []
        self.steps: list[Sequent] = []
        self._axioms: dict[str, None] = {}
        self._constants: tuple[Term, ...] | None = None
        for entry in field(certificate, "terms", list):
            self.terms.append(read_term(entry, self.terms))
        given = field(certificate, "given", dict)
        self._given = dict(zip(given, self._closed(list(given.values()), "formula"), strict=True))
        places = [*field(certificate, "premises", list), field(certificate, "conclusion", int)]
        *self._premises, self._conclusion = self._closed(places, "formula")
        for place, step in enumerate(field(certificate, "proof", list)):
            try:
                self.steps.append(self._step(step))
            except Unproved as cause:
                raise Unproved(f"step {place}, {step[0]}: {cause}") from None

    def _closed(self, places: Any, sort: str = "") -> list[Term]:
        terms = _at(places, self.terms)
        require(all(not x.loose and sort in ("", x.sort) for x in terms), "a term has the wrong sort", Refused)
        return terms

    def _step(self, step: Any) -> Sequent:
        require(type(step) is list and len(step) > 1 and type(step[0]) is str, "a step names no rule", Refused)
        if step[0] not in ("axiom", "given"):
            require(len(step) == 3, "a step is a rule, earlier steps and terms", Refused)
            use = step[0], tuple(_at(step[1], self.steps)), tuple(_at(step[2], self.terms))
            if (found := _CHECKED.get(use)) is None:
                if len(_CHECKED) > _MOST_REMEMBERED:
                    _CHECKED.clear()
                found = _CHECKED[use] = self._rules.apply(*use)
            return found
        require(type(step[1]) is str and (step[0] == "axiom" or step[1] in self._given), "a bad name", Refused)
        if step[0] == "given":
            return Sequent(frozenset(), self._given[step[1]])
        self._axioms[step[1]] = None
        return Sequent(frozenset(), axiom(step[1]).statement)

    def _reached(self, record: Any, key: str, allowed: list[Term]) -> Term:
        (step,) = _at([field(record, key, int)], self.steps)
        require(step.assumptions.issubset(conjuncts(*allowed)), "the last step assumes more than the premises")
        return step.statement  # type: ignore[no-any-return]

    def theorem(self) -> tuple[list[Term], list[Term]]:
        """Returns what may be assumed, and the formulas that then have to be defined."""
        reached = self._reached(self._certificate, "reached", self._premises)
        require(reached is self._conclusion, "the steps do not reach the conclusion")
        return [], [*self._premises, self._conclusion]

    def refutation(self) -> tuple[list[Term], list[Term]]:
        """Whatever the constants c > 0, the members from some index m on meet the premises, the conclusion at a member
        implies g(m) <= 1, and g tends to infinity. So the conclusion fails at some member.
        """
        family = field(self._certificate, "family", dict)
        self._constants = constants = tuple(self._closed(family.get("constants"), "real"))
        m, start = self._closed([family.get("index"), family.get("start")], "integer")
        pairs, positive = self._closed(family.get("member")), [make("<", number(0), c) for c in constants]
        require(all(x.op == "variable" for x in (m, *constants)) and start.op == "number", "a bad family", Refused)
        require(len(pairs) % 2 == 0 and set(constants).isdisjoint(pairs[::2]), "a bad member", Refused)
        known = [make("<=", start, m), *positive]
        shown = conjuncts(self._reached(self._certificate, "reached", known))
        member = self._rules.assignment(pairs, shown)
        *inside, claimed = (substitute(x, member) for x in (*self._premises, self._conclusion))
        limit = self._reached(family, "diverges", positive)
        is_divergence = limit.op == "==" and limit.args[0].op == "diverges" and limit.args[1] is number(1)
        require(is_divergence and m not in limit.free, "no sequence is shown to diverge")
        bounded = make("implies", claimed, make("<=", instance(limit.args[0].args[0], m), number(1)))
        require(set(conjuncts(*inside, bounded)).issubset(shown), "the steps do not show that the members break it")
        return known, [*inside, claimed]

    def require_defined(self, known: list[Term], formulas: list[Term]) -> None:
        shown: dict[Term, list[frozenset[Term]]] = {}
        for step in _at(field(self._certificate, "defined", list), self.steps):
            shown.setdefault(step.statement, []).append(step.assumptions)
        for here, condition, term in obligations(known, formulas, self._rules.algebra):
            proof_budget.spend(len(shown.get(condition, ())))
            if not any(assumptions.issubset(here) for assumptions in shown.get(condition, ())):
                raise Unproved(f"{text(term)} may be undefined: no step shows {text(condition)}")

    def checked(self) -> Checked:
        _require_distinct_names(*self._premises, self._conclusion, *(self._constants or ()))
        for fact in self._given.values():
            _require_distinct_names(fact)
        return Checked(tuple(self._premises), self._conclusion, self._constants, self._given, tuple(self._axioms))
