"""Each axiom's test notices a dropped premise and a tightened constant, and each definition is true."""

import inspect
import math
from copy import copy
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import strategies as st

from lticheck import (
    PI,
    E,
    InputError,
    block,
    claim,
    controllability_matrix,
    det,
    eig_max,
    eig_min,
    eye,
    gramian,
    inv,
    matrix,
    maximum,
    minimum,
    norm,
    pinv,
    psd_leq,
    rank,
    sigma_min,
    spectral_radius,
    sqrt,
    trace,
)
from lticheck.claims.discovery import bundled
from lticheck.claims.model import Settings
from lticheck.proofs.definitions import DEFINITIONS, defining_property, property_of
from lticheck.proofs.facts import Fact, fact
from lticheck.proofs.instances import evaluable
from lticheck.proofs.sampling import sampled
from lticheck.reading.hooks import on_symbols
from lticheck.reading.statement import Statement, read
from lticheck.search.judging import Status
from lticheck.search.trials import Crash
from lticheck.strategies import matrices, reals
from lticheck.terms.language import all_of, implies, is_limit, tabulated, tends
from lticheck.terms.syntax import node
from lticheck.terms.tree import conjuncts, subtrees

# One that is `given` stands beside each verdict that rests on it.
AXIOMS = {x.id: x for entry in bundled().claims if isinstance(x := entry.claim, Fact) and not x.is_given}
STILL_TRUE = {"fact:cayley-hamilton": "without j < ", "fact:euler-transformation": "without x >= 0"}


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
    mutant = Fact(axiom.id, axiom.body, axiom.details, axiom._options)
    mutant._test, mutant.general = axiom._test, replace(axiom.general, premises=premises, conclusion=statement)
    mutant.is_shipped = True
    if mutant._gap:
        return True
    monkeypatch.setitem(vars(axiom), "_tested", mutant._tested)
    search = mutant.searchable
    search.examples *= 10
    try:
        search.search(ledger := search.ledger(Settings()))
    except Crash as crash:  # Without its premise, a function may be outside its domain.
        return isinstance(crash.__cause__, InputError)
    return bool(ledger.counts[Status.VIOLATED] or ledger.counts[Status.DOUBTFUL])


@pytest.mark.parametrize("id", AXIOMS)
def test_every_false_mutant_is_caught(id, monkeypatch):
    axiom = AXIOMS[id]
    whole = (
        implies(all_of(*axiom.general.premises), axiom.general.conclusion)
        if axiom.general.premises
        else axiom.general.conclusion
    )
    missed = [change for change, mutant in mutants(whole) if not is_caught(axiom, mutant, monkeypatch)]
    assert [change for change in missed if not change.startswith(STILL_TRUE.get(id, ()))] == []


@pytest.mark.parametrize("id", AXIOMS)
def test_an_axiom_is_tested_in_exact_arithmetic(id):
    search = copy(AXIOMS[id].searchable)
    search.examples = 10
    result = search.check()
    assert (result.verdict, result.evidence) == ("passed", "certified")


def square(n):
    return matrices(n)


K = st.integers(0, 4)
PAIR = {"A": square, "B": square}
DEFINED = {
    "quotient": (lambda x, y: x / y, {"x": reals(), "y": reals()}),
    "power": (lambda x, k: x**k, {"x": reals(-3, 3), "k": st.integers(-3, 4)}),
    "real power": (lambda x, y: x**y, {"x": reals(0, 3), "y": reals(-2, 2)}),
    "constants": (lambda x: (x * E, x * PI), {"x": reals()}),
    "of numbers": (lambda x, y: (sqrt(x), abs(x), maximum(x, y), minimum(x, y)), {"x": reals(), "y": reals()}),
    "sums": (lambda A, k: (sum(A**i for i in range(k)), sum(i * i for i in range(k))), {"A": square, "k": K}),
    "of a square": (lambda A: (inv(A), spectral_radius(A), eig_min(A + A.T), eig_max(A + A.T)), {"A": square}),
    "of any shape": (lambda A: (pinv(A), norm(A), sigma_min(A), rank(A)), {"A": matrices((1, 3), (1, 3))}),
    "Frobenius norm": (lambda A: norm(A, "fro"), {"A": matrices((1, 3), (1, 3))}),
    "identities": (lambda n, k: (trace(eye(k)), norm(eye(n))), {"k": K}),
    "of a pair": (lambda A, B, k: (A**k, gramian(A, B, k), controllability_matrix(A, B, k + 1)), PAIR | {"k": K}),
    "infinite Gramian": (lambda A, B: gramian(A / 64, B, math.inf), PAIR),
    "blocks": (lambda A, B: (block([A, B]), block([[A], [B]]), norm(A + 1j * B)), PAIR),
    "entries": (lambda A, x: (det(A), A.entry(2, 1), matrix([[x, 1], [2, 3]])), {"A": matrices(3), "x": reals()}),
}


def defined_terms(name):
    build, strategies = DEFINED[name]
    sources = {"n": st.integers(1, 3)} | strategies
    symbols = read(lambda **_: True, sources).symbols
    made = on_symbols(build, **{key: symbols[key] for key in inspect.signature(build).parameters})
    found = {part for term in (made if isinstance(made, tuple) else [made]) for part in subtrees(term)}
    found |= {
        part
        for x in found
        if not x.loose and property_of(x)
        for part in subtrees(defining_property(x))
        if part.op == "injection"
    }
    return symbols, sources, [x for x in found if not x.loose and property_of(x)]


@pytest.mark.parametrize("name", DEFINED)
def test_each_definition_is_true(name):
    symbols, sources, terms = defined_terms(name)
    statement = evaluable(Statement(symbols, [], [], all_of(*map(defining_property, terms))))
    owner = claim(name, **sources)(lambda **_: True)
    assert sampled(owner, statement, sources | {"examples": 40}).check().verdict == "passed"


def test_no_definition_goes_untested():
    assert {term.op for name in DEFINED for term in defined_terms(name)[2]} >= DEFINITIONS.keys()


def test_a_slow_limit_does_not_refute_a_users_fact():
    @fact("slow-limit")
    def slow_limit(x):
        return tends(lambda k: x / k, 0)

    assert "cannot be evaluated" in slow_limit.check().message
