"""Certificates of claims as users write them."""

import pytest
from hypothesis import assume
from hypothesis import strategies as st

from lticheck import Real, claim, controllability_index, matrix, norm, real, sigma_min, trace, verifier
from lticheck.certificates import building
from lticheck.claims.model import Settings
from lticheck.exact.node import Operation
from lticheck.strategies import matrices, reals, systems


def verified(body, **strategies):
    result = claim("test", **strategies)(body).decide(Settings(fresh=True, certificates=True))
    status, lines = verifier.verify(result.certificate)
    return status, "\n".join(lines)


@pytest.fixture(autouse=True)
def no_shrinking(monkeypatch):
    monkeypatch.setattr("lticheck.search.shrink.shrinking.Shrinker.run", lambda self: self.best)


def test_premises_branches_and_counts_are_all_verified():
    def body(S, x):
        assume(norm(S.A) > x)
        return controllability_index(S.A, S.H) <= (x if norm(S.H) > 5 else x / 2)

    strategy = systems(n=3, r=2, max_norm=2, min_coupling=0.25, min_distance=0.125, index=2, staircase=True)
    status, text = verified(body, S=strategy, x=reals(0, 1))
    assert (status, text.splitlines()[-1]) == (0, "VERIFIED")
    for statement in ("spectral_radius(S.A) <= 1", "controllable_dimension(S.A, S.H) == S.A.shape[0]", "x < norm(S.A)"):
        assert statement in text
    for statement in ("1/8 <= distance(S.A, S.H)", "norm(S.H) <= 5", "controllability_index(S.A, S.H) == 2"):
        assert statement in text


@pytest.mark.parametrize("option", ["triangular", "symmetric", "semidefinite", "orthogonal", "full_rank"])
def test_the_premises_of_matrices_are_verified(option):
    status, text = verified(lambda X: trace(X) < 1, X=matrices(3, 3, max_norm=1, **{option: True}))
    assert status == 0
    assert text.count("'X: ") >= 2


def test_containers_give_named_inputs():
    status, text = verified(lambda pair: pair[0] * norm(pair[1]) < 1, pair=st.tuples(st.floats(1, 2), matrices(2, 2)))
    assert status == 0
    assert "pair[0] * norm(pair[1]) < 1" in text


def test_an_opaque_strategy_is_not_simply_verified():
    status, text = verified(lambda X: norm(X) <= 1, X=matrices(2, 2).map(lambda X: X @ X.T))
    assert status == 0
    assert "not checked: 'the premises of X" in text
    assert text.splitlines()[-1].startswith("VERIFIED IN PART")


def test_a_plain_bool_is_not_checked():
    status, text = verified(lambda S: str(controllability_index(S.A, S.H)) == "1", S=systems(n=2))
    assert status == 1
    assert "controllability_index(S.A, S.H) == 2" in text
    assert text.splitlines()[-1].startswith("INCOMPLETE")


def test_one_false_part_of_a_conjunction_suffices_but_not_of_a_disjunction(certify):
    x = real(2)
    assert len(certify((x > 0) & (x > 3) & (x > 4))["conclusion"]) == 1
    assert len(certify(((x > 0) & (x > 3)) | (x > 4))["conclusion"]) == 2
    assert certify((x > 3) | False)["gaps"] == ["a plain bool in the conclusion"]


def test_an_unknown_operation_leaves_the_rest_verified(certify):
    x = Real(Operation("gamma", lambda x: x.gamma()), real(5))
    status, lines = verifier.verify(certify(real(2) < 1, [x > 1]))
    assert status == 1
    assert any("not checked" in line and "gamma" in line for line in lines)
    assert "    left - right = 1" in lines


def test_a_statement_beyond_the_budget_is_marked(certify, monkeypatch):
    monkeypatch.setattr(verifier.limits.ArithmeticBudget, "most", 100_000)
    X = matrix([[(i * i + j) % 7 for j in range(20)] for i in range(20)])
    certificate = certify(norm(X[:2, :2]) < 0, [sigma_min(X**50) >= -1, X[0, 1] == 1], X=X)
    assert ["unchecked" in statement for statement in certificate["premises"]] == [True, False]
    assert verifier.verify(certificate)[1][-1] == "INCOMPLETE: 1 not checked"


def test_a_crash_does_not_lose_the_refutation(monkeypatch):
    monkeypatch.setattr(building, "Record", lambda example: 1 / 0)
    status, text = verified(lambda x: x < 1, x=reals(0, 2))
    assert status == 1
    assert "ZeroDivisionError" in text
