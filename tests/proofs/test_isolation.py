"""A proof's verdict depends on neither an axiom's test, a failure of the prover, nor an earlier check."""

import pytest

from lticheck import Settings, claim, exp, eye, fact, norm, psd_leq
from lticheck.claims.discovery import select
from lticheck.proofs.textbook import exp_tangent
from lticheck.strategies import integers, matrices, reals

SLOPE = 1


class Panic(BaseException):
    pass


def test_a_run_does_not_test_the_shipped_axioms(monkeypatch):
    tangent = claim("tangent", x=reals(-1, 1))(lambda x: 1 + x <= exp(x))
    tangent.proof(lambda d, x: d.qed(by=exp_tangent(x)))
    monkeypatch.setattr(type(exp_tangent), "decide", lambda *_: 1 / 0)
    assert tangent.check().verdict == "proved"
    assert exp_tangent.id not in select([]).entries and exp_tangent.id in select([exp_tangent.id]).entries


@pytest.mark.parametrize("failure", [OverflowError, RecursionError, MemoryError, Panic])
def test_a_failure_of_the_prover_costs_only_the_proof(failure, monkeypatch):
    def fail(*_):
        raise failure

    monkeypatch.setattr("lticheck.proofs.automatic.prover.Prover.prove", fail)
    square = claim("square", A=matrices(2), examples=60)(lambda A: norm(A @ A) <= norm(A) ** 2)
    assert square.check().verdict == "passed"
    assert square.proof(lambda d: d.qed()).check().verdict == "undecided"


def test_numbers_beyond_floats_do_not_stop_a_claim():
    @claim("large", A=matrices(max_norm=10**200), examples=30)
    def large(A):
        return psd_leq(A.T @ A.T @ A @ A + A.T @ A, 3 * 10**800 * eye(len(A)))

    assert large.check().verdict.holds


def test_a_cited_claim_is_read_again(monkeypatch):
    lemma = claim("lemma", k=integers(0, search_to=5))(lambda k: SLOPE * k <= k).proof(lambda d: d.qed())
    assert str(lemma.at(k=3).statement) == "1 * 3 <= 3"
    monkeypatch.setitem(globals(), "SLOPE", 2)
    citing = claim("citing", k=integers(0, search_to=5))(lambda k: k <= k + 1)
    assert citing.proof(lambda d, k: d.qed(by=lemma.at(k=k))).check().verdict == "undecided"


@pytest.mark.thorough
def test_a_users_fact_is_read_and_tested_again(monkeypatch):
    @fact("line")
    def line(x):
        return 1 + SLOPE * x <= exp(x)

    at_zero = claim("at-zero", x=reals(0, 1))(lambda x: x <= exp(0)).proof(lambda d: d.qed(by=line(0)))
    assert at_zero.check(Settings()).verdict == "conditional"
    monkeypatch.setitem(globals(), "SLOPE", 2)
    assert (at_zero.check(Settings()).verdict, line.check(Settings()).verdict) == ("undecided", "refuted")
