"""The paper's derivations reach their goals, need every step, and agree with the numerics as stated."""

import importlib
import pkgutil
import subprocess
import sys
from fractions import Fraction

import pytest
from lticheck.proofs.evaluation import evaluate, is_evaluable
from lticheck.proofs.language import all_of, is_limit
from lticheck.proofs.terms import conjuncts, node

from lticheck import InputError, symbolic
from lticheck.claims.model import Settings
from lticheck.exact.comparison import Outcome, as_comparison
from lticheck.proofs import Proof, Unproved, kernel
from lticheck.proofs.derivations import Derivation
from lticheck.proofs.examples import find_example
from lticheck.proofs.facts import Fact
from lticheck.search.trials import Status

MODULES = [
    importlib.import_module(f"lticheck.symbolic.{module.name}") for module in pkgutil.iter_modules(symbolic.__path__)
]
DECLARED = {
    value.id: value for module in MODULES for value in vars(module).values() if isinstance(value, Derivation | Fact)
}
DERIVATIONS = [claim for claim in DECLARED.values() if isinstance(claim, Derivation)]
each_derivation = pytest.mark.parametrize("derivation", DERIVATIONS, ids=lambda claim: claim.id)


class Tampered(Proof):
    """A proof in which `alter(statement, run)` takes the place of one step."""

    def __init__(self, place=None, alter=None):
        super().__init__()
        self.place, self.alter, self.steps = place, alter, []

    def _step(self, kind, statement, *arguments, **options):
        def run(claim):
            return Proof._step(self, kind, claim, *arguments, **options)

        self.steps.append((*self._scope, statement))
        return self.alter(statement, run) if len(self.steps) - 1 == self.place else run(statement)


def falsified(statement):
    """An equation off by a billionth, or an inequality turned round, in the last place that the statement asserts."""
    op, args = statement.op, statement.args
    if op == "forall":
        return node(op, node("lambda", args[0].args[0], falsified(args[0].args[1]), hint=args[0].hint))
    if op in ("and", "implies"):
        return node(op, args[0], falsified(args[1]))
    if is_limit(statement):
        function, sequence, *limit = args[0].args
        negated = node("lambda", "integer", -sequence.args[1], hint="k")
        return (function(sequence, limit[0] + 1) if limit else function(negated)) == 1
    return (
        args[0] + Fraction(1, 10**9) == args[1] if op == "==" else node("<" if op == "<=" else "<=", args[1], args[0])
    )


def steps_of(derivation):
    proof = Tampered()
    derivation.prove(proof)
    return proof.steps


def fails(derivation, proof):
    try:
        derivation.prove(proof)
    except (Unproved, InputError):
        return True
    return False


@each_derivation
def test_a_falsified_step_is_itself_rejected(derivation):
    for place, step in enumerate(steps_of(derivation)):
        proof = Tampered(place, lambda statement, run: run(falsified(statement)))
        assert fails(derivation, proof), step[-1]
        assert not proof.records[-1].checked
        assert len(proof.steps) == place + 1 or proof.records[-1].kind == "induction"


@each_derivation
def test_no_step_can_be_left_out(derivation):
    def truism(statement, run):
        return kernel.deduce([], all_of(*(name == name for name in statement.free if name.args[1] != "function")), [])

    idle = [
        step[-1] for place, step in enumerate(steps_of(derivation)) if not fails(derivation, Tampered(place, truism))
    ]
    assert not idle


@each_derivation
def test_the_goal_as_stated_holds_at_an_example(derivation):
    proof = Proof()
    derivation.prove(proof)
    names = derivation.variables_of(proof)
    sizes = {name: 4 for name in names if name.args[0] in ("n", "k") or name.args == ("N", "integer")}
    values = find_example(names, proof.assumptions, sizes)
    parts = [part for part in conjuncts(proof.target) if is_evaluable(part)]
    assert parts
    for part in parts:
        left, right = part.args
        claim = (left - right) ** 2 <= right**2 / 10**8 if part.op == "==" else part
        assert as_comparison(evaluate(claim, values)).outcome(patient=False) >= Outcome.TIE, part


def test_every_fact_is_cited():
    cited = {fact.id for derivation in DERIVATIONS for fact in derivation.prove(Proof()).facts}
    assert cited == {id for id in DECLARED if id.startswith("fact:")}


def test_importing_the_derivations_does_not_import_sympy():
    imports = "; ".join(f"import {module.__name__}" for module in MODULES)
    subprocess.run([sys.executable, "-c", f"{imports}; import sys; assert 'sympy' not in sys.modules"], check=True)


# These three quantify over infinitely many values, so their tests are written by hand and never read the statement.
NOT_EVALUATED = {"fact:distance-at-least", "fact:divergence-from-gain", "fact:hypergeometric-series"}


@pytest.mark.parametrize("id", sorted(id for id in DECLARED if id.startswith("fact:") and id not in NOT_EVALUATED))
def test_a_facts_test_reads_its_statement(id, monkeypatch):
    fact = DECLARED[id]
    search, body = fact.searchable, fact.body
    monkeypatch.setattr(fact, "body", lambda **arguments: falsified(body(**arguments)))
    monkeypatch.setattr(fact, "_generic", {})
    search.search(ledger := search.ledger(Settings()))
    assert ledger.counts[Status.VIOLATED]
