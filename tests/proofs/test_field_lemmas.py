"""Lemmas of control papers are proved with no help, and a version without a premise or with a wrong constant is not."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from lticheck import verifier
from lticheck.claims.loading import load_file
from lticheck.proofs import unaided
from lticheck.proofs.automatic import budget
from lticheck.proofs.automatic.probes import Probes
from lticheck.proofs.unaided import AutomaticProof
from lticheck.terms.syntax import node
from lticheck.terms.tree import conjuncts

from .checking import tiered

FOLDER = Path(__file__).parents[2] / "benchmarks" / "conjectures"
LEMMAS = {
    "lyapunov": {
        "above-weight": "psd_leq(zeros(n, n), Q)",
        "weight-perturbation": "spectral_radius(A) < 1",
        "stability-certificate": "psd_leq(A.T @ P @ A + Q, P)",
        "robust-solution": "norm(D)",
        "flow-dissipative": "psd_leq(A + A.T",
    },
    "riccati": {
        "subsolution": "psd_leq(X, ",
        "excess-cost-bound": "spectral_radius(",
        "kleinman": "spectral_abscissa(",
    },
    "horizons": {"summable-powers": "spectral_radius(A) < rho", "series-below-solution": "psd_leq(zeros(n, n), Q)"},
    "sums": {
        "convolution-bound": "norm(A) <= r",
        "sum-from-one": "norm(A) <= ",
        "geometric-closed-form": "norm(A) < 1",
    },
    "unseen_2": {"solution-by-strong-stability": "norm(L) <= ", "riccati-norm-floor": "psd_leq(eye(S.m), R)"},
}
"""By file, each with the beginning of a premise without which it is false or undefined."""
CASES = {id: (file, premise) for file, lemmas in LEMMAS.items() for id, premise in lemmas.items()}
QUICK = {"weight-perturbation", "convolution-bound"}
WITH_SLACK = {"robust-solution", "solution-by-strong-stability", "riccati-norm-floor", "kleinman"}
SHARP = [id for id in CASES if id not in WITH_SLACK]


def statement_of(id):
    claims = load_file(FOLDER / f"provable_{CASES[id][0]}.py").items
    return next(claim.reading for claim in claims if claim.id == id)


@pytest.mark.parametrize("id", CASES)
def test_it_is_proved_and_its_certificate_verifies(id):
    accepted = AutomaticProof(statement_of(id)).find()
    status, lines = verifier.verify(json.loads(json.dumps({"claim": id, "statement": "", **accepted.certificate})))
    assert (status, lines[-1]) == (0, "VERIFIED (a proof)")


@pytest.mark.parametrize("id", tiered(CASES, first=QUICK.__contains__))
def test_without_a_premise_it_is_not_proved(id):
    statement = statement_of(id)

    def without(premises):
        return [x for whole in premises for x in conjuncts(whole) if not str(x).startswith(CASES[id][1])]

    weaker = replace(statement, ranges=without(statement.ranges), premises=without(statement.premises))
    assert set(weaker.assumptions) < {x for whole in statement.assumptions for x in conjuncts(whole)}
    assert AutomaticProof(weaker).find() is None


@pytest.mark.thorough
@pytest.mark.parametrize("id", SHARP)
def test_with_a_wrong_constant_it_is_not_proved(id, monkeypatch):
    monkeypatch.setattr(Probes, "refute", lambda *_: False)  # Or the search would not even begin.
    statement = statement_of(id)
    left, right = statement.conclusion.args
    tighter = node(statement.conclusion.op, left, right * Fraction(99, 100))
    assert AutomaticProof(replace(statement, conclusion=tighter)).find() is None


@pytest.mark.parametrize("id", ["weight-perturbation", "series-below-solution"])
def test_a_failed_attempt_keeps_to_its_work(id, monkeypatch):
    spent, statement = [], statement_of(id)
    attempt = AutomaticProof._try

    def recorded(*arguments):
        try:
            return attempt(*arguments)
        finally:
            spent.append(budget._meter.spent)

    monkeypatch.setattr(unaided, "WORK", 30_000)
    monkeypatch.setattr(AutomaticProof, "_try", recorded)
    assert AutomaticProof(statement).find() is None
    assert 0 < max(spent) < 2 * 30_000


def test_allowances_share_the_work_that_they_have_in_all():
    left = []
    with budget.in_all(100):
        for _ in range(3):
            with budget.allowance(60):
                left.append(budget.work_left())
                budget.spend(budget.work_left())
    with budget.allowance(60):
        left.append(budget.work_left())
    assert left == [60, 40, 0, 60]
