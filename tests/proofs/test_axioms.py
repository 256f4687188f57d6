"""Each axiom's test notices a dropped premise and a tightened constant."""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from fractions import Fraction

import pytest

from lticheck import (
    InputError,
    eye,
    psd_leq,
)
from lticheck.claims.discovery import bundled
from lticheck.claims.model import Settings
from lticheck.proofs.facts import Axiom, Fact, fact
from lticheck.search.budget import Spent
from lticheck.search.certify.judging import Status
from lticheck.search.certify.trials import Crash
from lticheck.search.ledger import Found
from lticheck.terms.language import all_of, implies, is_limit, tabulated, tends
from lticheck.terms.syntax import node
from lticheck.terms.tree import conjuncts
from lticheck.verifier.proofs.axioms import AXIOMS as THEORY

from .checking import tiered

# One that is `given` stands beside each verdict that rests on it.
AXIOMS = {x.id: x for entry in bundled().claims if isinstance(x := entry.claim, Fact) and not x.is_given}
STILL_TRUE = {"fact:cayley-hamilton": "without j < ", "fact:euler-transformation": "without x >= 0"}
STILL_TRUE |= {"fact:staircase-form": "tighter block_size", "fact:controllability-index": "tighter norm"}
STILL_TRUE |= {"fact:singular-value-sum": "without S == S.T"}
QUICKLY_MUTATED = {"fact:exp-tangent", "fact:norm-product", "fact:least-value"}


def mutants(statement):
    op, args = statement.op, statement.args
    if op == "and":
        yield from ((f"{change}", x & args[1]) for change, x in mutants(args[0]))
        yield from ((f"{change}", args[0] & x) for change, x in mutants(args[1]))
    elif op == "implies":
        premises = list(conjuncts(args[0]))
        for premise in premises:
            yield f"without {premise}", implies(all_of(*(x for x in premises if x is not premise)), args[1])
        yield from ((change, implies(args[0], x)) for change, x in mutants(args[1]))
    else:
        yield f"tighter {statement}", tighter(statement)


def tighter(comparison):
    op, (left, right) = comparison.op, comparison.args
    if op.endswith("stabilizable"):
        return node(op, left, 0 * right)
    if is_limit(comparison):
        function, sequence, limit = left.args
        return function(sequence, limit + Fraction(1, 100)) == 1
    if op in ("psd_leq", "matrix_equal"):
        ones = tabulated(left.rows, left.columns, lambda i, j: Fraction(1, 100))
        return psd_leq(left + eye(left.rows) / 20, right) if op == "psd_leq" else left == right + ones
    if op == "!=":
        return abs(left - right) > 1
    return node(op, left + (Fraction(1, 1000) if op == "==" else (1 + abs(right)) / 16), right)


def is_caught(axiom, statement, monkeypatch):
    premises = []
    while statement.op == "implies":
        premises, statement = [*premises, statement.args[0]], statement.args[1]
    mutant = Axiom(axiom.law.name, axiom._options)
    mutant._test, mutant.general = axiom._test, replace(axiom.general, premises=premises, conclusion=statement)
    if mutant._gap:
        return True
    monkeypatch.setitem(vars(axiom), "_tested", mutant._tested)
    search = mutant.searchable
    search.examples *= 10
    try:
        search.search(ledger := search.ledger(Settings()))
        with suppress(Found, Spent):  # Compiling a long formula may have taken the whole budget.
            ledger.screen = None
            ledger.meter.extend(search.examples, seconds=10)
            while not ledger.counts[Status.VIOLATED]:
                ledger.attempt()
    except Crash as crash:  # Without its premise, a function may be outside its domain.
        return isinstance(crash.__cause__, InputError)
    return bool(ledger.counts[Status.VIOLATED] or ledger.counts[Status.DOUBTFUL])


@pytest.mark.parametrize("id", tiered(AXIOMS, first=QUICKLY_MUTATED.__contains__))
def test_every_false_mutant_is_caught(id, monkeypatch):
    axiom = AXIOMS[id]
    whole = (
        implies(all_of(*axiom.general.premises), axiom.general.conclusion)
        if axiom.general.premises
        else axiom.general.conclusion
    )
    missed = [change for change, mutant in mutants(whole) if not is_caught(axiom, mutant, monkeypatch)]
    assert [change for change in missed if not change.startswith(STILL_TRUE.get(id, ()))] == []


@pytest.mark.parametrize("id", tiered(AXIOMS, first=lambda id: not id.startswith("fact:distance")))
def test_an_axiom_is_tested_in_exact_arithmetic(id):
    search = copy(AXIOMS[id].searchable)
    search.examples = 10
    result = search.check()
    assert (result.verdict, result.evidence) == ("passed", "certified")


def test_every_axiom_of_the_textbook_is_tested_here():
    assert {axiom.law.name for axiom in AXIOMS.values()} == {name for name, x in THEORY.items() if "says" in x.entry}


def test_a_slow_limit_does_not_refute_a_users_fact():
    @fact("slow-limit")
    def slow_limit(x):
        return tends(lambda k: x / k, 0)

    assert "cannot be evaluated" in slow_limit.check().message
