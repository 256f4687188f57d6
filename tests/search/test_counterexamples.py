"""Counterexamples are shrunk, written out, kept, and never trusted."""

import re

import pytest
from hypothesis import strategies as st

from lticheck import PI, System, claim, eye, norm, real, spectral_radius
from lticheck.claims.model import Settings
from lticheck.search import store
from lticheck.strategies import matrices, reals, systems


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("LTICHECK_HOME", str(tmp_path))


def test_a_counterexample_is_least_sparse_and_written_three_ways():
    found = claim("radius", A=matrices((1, 6)))(lambda A: norm(A) <= 2 * spectral_radius(A)).check().counterexample
    assert found.matlab.splitlines()[0] in ("A = [0, 1; 0, 0];", "A = [0, 0; 1, 0];")
    assert found.latex.startswith(r"A = \begin{bmatrix} 0 & ")
    assert float(found.left[0]) <= 1 <= float(found.left[1]) < 1.001
    assert (found.relation, found.right) == ("<=", ("0", "0"))


def test_dependent_dimensions_and_integers_shrink_together():
    powers = claim("powers", n=st.integers(1, 6), A=lambda n: matrices(n, n), k=st.integers(1, 500))
    found = powers(lambda n, A, k: norm(A) ** k <= 2 * norm(A**k)).check().counterexample
    assert (found.n, found.matlab.splitlines()[2]) == (2, "k = 2;")


def test_an_irrational_argument_is_printed_as_the_expression_that_rebuilds_it():
    found = claim("angle", x=reals(0, 1).map(lambda t: PI * t))(lambda x: x <= 3).check().counterexample
    rebuilt = {}
    exec(found.python, rebuilt)
    assert 3 < rebuilt["x"] < 4


def needle(high):
    return claim("needle", x=reals(0, high))(lambda x: abs(91 * x - 37) > 0)


@pytest.mark.thorough
def test_a_found_counterexample_is_tried_first_next_time_unless_fresh():
    assert needle(1).check().examples > 1
    assert needle(1).check(Settings(seed=5)).examples == 1
    assert needle(1).check(Settings(seed=5, fresh=True)).examples > 1


@pytest.mark.thorough
def test_a_stored_example_outside_the_changed_premises_does_not_count():
    assert needle(1).check().verdict == "refuted"
    assert needle(real("1/4")).check().verdict == "proved"  # The search comes first, and would have refuted it.


@pytest.mark.thorough
def test_a_listed_example_outside_the_premises_does_not_count():
    explosive = [{"S": System([[2]], [1])}]
    listed = claim("listed", S=systems(n=1), known=explosive, examples=99)(lambda S: norm(S.A) <= 1)
    assert listed.check().verdict == "proved"


@pytest.mark.thorough
@pytest.mark.parametrize(
    "damage", ["", "[]", '{"format": 1, "choices": [{"argument": "x", "kind": "member", "value": [[]]}]}']
)
def test_a_damaged_store_costs_only_a_new_search(damage):
    needle(1).check()
    (path,) = store.home().rglob("*.json")
    path.write_text(damage)
    assert needle(1).check().verdict == "refuted"


@pytest.mark.thorough
def test_format_1_opens():
    needle(1).check()
    (path,) = store.home().rglob("*.json")
    path.write_text(
        '{"format": 1, "claim": "", "choices": [{"argument": "x", "kind": "member", "value": [[["25/5b"]]]}]}'
    )
    assert needle(1).check().examples == 1


def test_the_sentence_keeps_an_arguments_name_for_the_argument():
    @claim("rebound", A=matrices(2, 2))
    def rebound(A):
        A = A + 5 * eye(2)
        return norm(A) <= 1

    assert rebound.check().counterexample.comparison.text.startswith("‖A + 5·I‖")


def test_one_alternative_is_not_given_as_the_whole_claim():
    witness = claim("either", x=reals(1, 2))(lambda x: x <= 0 or x >= 5).check().counterexample
    assert witness.comparison.text.endswith("the alternatives fail too") and "One alternative" in witness.python


def test_the_code_runs_with_arguments_named_after_constructors():
    made = claim("shadow", matrix=matrices(2, 2), B=matrices(1), x=reals(1, 2))(lambda matrix, B, x: norm(matrix) >= x)
    exec(made.check().counterexample.python, names := {})
    assert not names["left"] <= names["right"]


def test_two_arguments_that_would_print_alike_keep_the_labels_of_the_statement():
    result = claim("clash", S=systems(n=2), A=matrices(2))(lambda S, A: norm(S.A) <= norm(A) + 1).check()
    assert result.formula[-1].maths == "‖A‖ ≤ ‖A₂‖ + 1"
    assert re.fullmatch(r"A = \[.*\], A₂ = \[.*\]", result.counterexample.values.maths)
    assert re.match(r"‖A‖ .* exceeds ‖A₂‖ \+ 1", result.counterexample.comparison.maths)
