"""One formula is searched, printed and certified, and no doubtful example is dropped."""

import math

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import lticheck
import lticheck.proofs
from lticheck import (
    claim,
    controllability_index,
    det,
    diag,
    exp,
    eye,
    gramian,
    inv,
    log,
    matrix,
    maximum,
    norm,
    psd_leq,
    sqrt,
    tanh,
    trace,
    verifier,
)
from lticheck.exact.comparison import Outcome, as_comparison
from lticheck.reading.statement import read
from lticheck.strategies import integers, matrices, perturbations, reals, systems
from lticheck.terms.evaluation import evaluate

K = st.integers(1, 6)


def lines_of(result):
    return {line.label: line.text for line in result.formula}


def test_the_two_languages_are_one():
    assert lticheck.sqrt is lticheck.proofs.sqrt and lticheck.PI is lticheck.proofs.PI


@pytest.mark.parametrize(
    ("body", "printed"),
    [
        (lambda A, k: norm(A**k) <= norm(A) ** k, "norm(A**k) <= norm(A)**k"),
        (lambda A, k: 0 < 1 / k <= 1.0, "1 / k > 0; 1 / k <= 1"),
        (lambda A, k: not norm(A) < 0 or k == 3, "norm(A) >= 0 or k == 3"),
        (lambda A, k: sum(0.5**i for i in range(k)) < 2, "sum((1/2)**i for i = 0..k - 1) < 2"),
        (
            lambda A, k: all(A[i, i] <= norm(A) for i in range(len(A))),
            "for all i = 0..A.shape[0] - 1: A[i, i] <= norm(A)",
        ),
        (lambda A, k: (k if k > 2 else 3) >= 3, "(k if k > 2 else 3) >= 3"),
        (lambda A, k: psd_leq(0, sum(A**i @ (A**i).T for i in range(k))), None),
        (lambda A, k: trace(diag([A[i, i] for i in range(len(A))])) == trace(A), None),
        (lambda A, k: norm(matrix([[A[j, i] for j in range(len(A))] for i in range(len(A))]) - A.T) == 0, None),
        (lambda A, k: maximum(abs(A[i, -1]) for i in range(len(A))) <= norm(A[:, -1]), None),
        (lambda A, k: norm(A + 1j * A.T) <= 2 * norm(A), None),
    ],
)
def test_a_body_has_one_general_formula(body, printed):
    made = claim("test", examples=60, A=matrices((1, 3)), k=K)(body)
    result = made.check()
    assert result.verdict.holds and made.subject.statement is not None, result.unread
    assert printed in (None, lines_of(result)["claim"])


def test_premises_and_the_authors_names_are_printed(check):
    def body(S, k):
        assume(k > S.n)
        M = maximum(norm(S.A), 1)
        return norm(S.A**k) <= M**k

    lines = lines_of(check(body, S=systems(n=(1, 3), max_norm=2), k=integers(1, search_to=9)))
    assert {"k >= 1", "S.n < k", "norm(S.A) <= 2", "S.n <= 3"} <= set(lines["with"].split("; "))
    assert "k <= 9" not in lines["with"]
    assert (lines["claim"], lines["where"]) == ("norm(S.A**k) <= M**k", "M = maximum(norm(S.A), 1)")


def test_a_body_that_loops_shows_the_formula_of_one_path(check):
    def body(A, k):
        P = A
        for _ in range(k):
            P = P @ A
        return norm(P) <= 7

    lines = lines_of(check(body, A=matrices(2), k=st.integers(2, 6)))
    assert (lines["in the case"], lines["claim"], lines["where"]) == (
        "k == 2",
        "norm(P) <= 7",
        "P_2 = A @ A; P = P_2 @ A",
    )


@pytest.mark.parametrize(
    "body",
    [
        lambda k: {3: False}.get(k, True),
        lambda k: not isinstance(k, int) or k < 3,
        lambda k: k not in {3},
        lambda k: len({k, 3}) == 2,
        lambda k: matrix([1, 2, 0])[k - 7, 0] > 0 if k > 3 else True,
    ],
)
def test_what_symbols_would_misread_is_run_as_written(body, check):
    assert check(body, k=K).verdict == "refuted"


def test_an_assume_under_a_condition_does_not_narrow_the_claim(check):
    assert check(lambda k: (assume(k > 4) and k > 0) if k > 3 else k > 2, k=K).verdict == "refuted"


@pytest.mark.parametrize(
    "strategy",
    [
        matrices((1, 3), (2, 4), orthogonal=True),
        matrices(triangular="lower", max_norm=0.1),
        matrices(semidefinite=True, full_rank=True),
        systems(n=(2, 4), r=(1, 2), stable=True, index=(1, 3), max_norm=3, min_coupling=0.01),
        reals(1 / 3, lticheck.PI, exclude_low=True),
    ],
    ids=repr,
)
def test_what_a_formula_promises_of_a_strategy_holds_of_its_draws(strategy):
    statement = read(lambda x: True, {"x": strategy})

    @settings(max_examples=15, derandomize=True, database=None, deadline=None)
    @given(strategy)
    def run(x):
        values = statement.values({"x": x})
        assert {as_comparison(evaluate(promise, values)).outcome() for promise in statement.ranges} == {Outcome.TRUE}

    assert statement.ranges
    run()


def test_a_dependent_strategy_is_read_on_symbols(check):
    result = check(
        lambda S, D, k: norm(D) >= 0, S=systems(n=2), D=lambda S: perturbations(S), k=lambda D: st.integers(len(D), 9)
    )
    assert "k >= 2" in lines_of(result)["with"]


@pytest.mark.parametrize(
    ("body", "mend"),
    [
        (lambda A, x: norm(inv(A)) >= 0, "assume(det(A) != 0)"),
        (lambda A, x: log(x) <= x, "assume(x > 0)"),
        (lambda A, x: controllability_index(A, [1, 0]) <= 2, "assume(controllable_dimension(A, "),
        (lambda A, x: norm(gramian(A, eye(2), math.inf)) >= 1, "assume(spectral_radius(A) < 1)"),
        (lambda A, x: (1 if sqrt(x) > 2 else 0) == 0, "assume(x >= 0)"),
        (lambda A, x: abs(1 / (exp(x) - exp(x / 2) ** 2 + (x - 1 / 2))) >= 0, "assume(exp(x) - "),
        (lambda A, x: exp(x / 2) ** 2 < exp(x) + (x - 1) ** 2, "write <="),
    ],
)
def test_a_doubtful_example_is_shown_with_its_mend(body, mend, check):
    result = check(body, 600, A=matrices(2), x=reals(-1, 1))
    assert (result.verdict, mend in result.message) == ("undecided", True), result.message
    assert "x = " in result.counterexample.python


def test_a_counterexample_outranks_a_doubt(check):
    assert check(lambda x: sqrt(x) <= x, x=reals(-1, 1)).verdict == "refuted"


def test_a_failure_past_a_tied_premise_is_doubtful(check):
    def body(x):
        assume(exp(log(x)) <= x)
        return x < 2

    result = check(body, x=reals(1, 3, exclude_low=True))
    assert (result.verdict, "a premise could not be decided" in result.message) == ("undecided", True)


@pytest.mark.thorough
def test_too_many_examples_beyond_the_budget_are_no_pass(check):
    def body(x):
        assume(x < 0.8 or exp(log(x)) != x)
        return tanh(x) >= 0

    assert "could not be decided" in check(body, x=reals(0, 1)).message


def verified(result):
    status, lines = verifier.verify(result.certificate)
    return status, [line.strip() for line in lines]


@pytest.mark.parametrize("loops", [False, True])
def test_a_certificate_has_integer_arguments_and_their_premises(loops, check):
    def body(A, n, k):
        assume(k > n and k % 2 == 0)
        for _ in range(n if loops else 0):
            A = A.T
        return norm(A**k) <= math.comb(k, n) + tanh(len(A))

    status, lines = verified(check(body, 2000, True, A=matrices(2), n=K, k=K))
    assert (status, lines[-1]) == (0, "VERIFIED")
    assert {"n = 1", "k = 2", "n < k    'assumed'", "k - (2 * floor(k / 2)) == 0    'assumed'"} <= set(lines)
    assert any("** k) <= binomial(k, n) + tanh(" in line for line in lines)
    assert any(line.startswith("Quoted formula: 'claim: norm(A**k)") for line in lines) != loops


def test_altering_an_integer_input_is_noticed(check):
    result = check(lambda A, k: norm(A**k) <= 2 * norm(A), 2000, True, A=matrices(2), k=K)
    for k in ("1", "3/2", "-2"):
        result.certificate["inputs"]["k"] = k
        assert verified(result)[0] == 1


def test_names_that_look_alike_are_told_apart(check):
    result = check(lambda A, А: det(A) <= det(А), 500, True, A=matrices(1), А=matrices(1))
    assert r"det(A) <= det(\u0410)" in verified(result)[1]
    assert lines_of(result)["claim"] == r"det(A) <= det(\u0410)"
    assert "0410" in result.formula[-1].latex
