"""What users' derivations, facts and families come out as."""

from collections.abc import Callable
from fractions import Fraction

import pytest

from lticheck import InputError, derivation, fact
from lticheck.claims.model import Settings
from lticheck.proofs import (
    Proof,
    SymbolicMatrix,
    Unproved,
    every,
    exp,
    implies,
    indicator,
    log,
    real_variables,
    shift,
    sin,
    sqrt,
    textbook,
    total,
    unit,
)
from lticheck.strategies import reals


def check(body, **settings):
    return derivation("mine")(body).check(Settings(**settings))


def geometric(d, n: int, x):
    d.given(n >= 0, x != 1)
    return d.induction(d.goal(total(lambda k: x**k, 0, n - 1) == (1 - x**n) / (1 - x)), on=n)


def test_a_proof_is_recorded_and_tried_on_examples():
    result = check(geometric)
    assert (result.verdict, result.evidence) == ("proved", "symbolic")
    assert [step.kind for step in result.steps] == [
        "given",
        "goal",
        "base case",
        "hypothesis",
        "induction step",
        "induction",
    ]
    assert all(step.checked and step.latex for step in result.steps)
    assert result.examples > 20
    assert "derivation of 3 steps" in str(result)


def test_a_recurrence_may_be_assumed():
    def decay(d, x: Callable, k: int, a):
        d.given(k >= 0, x(0) == 1, every(lambda j: x(j + 1) == a * x(j), 0))
        recurrence = d.have(d.assumptions[-1])
        return d.induction(d.goal(x(k) == a**k), on=k, step=recurrence(k))

    assert check(decay).verdict == "proved"


def unrelated_identities(d, x):
    d.goal(sin(x) <= abs(x))
    return d.have((x + 1) ** 2 == x**2 + 2 * x + 1)


def first_ten_cases(d, n: int):
    d.given(n >= 1)
    d.goal(total(lambda k: k, 1, n) == n * (n + 1) / 2)
    return d.qed(by=[d.have(total(lambda k: k, 1, m) == m * (m + 1) // 2) for m in range(1, 11)])


def nothing_returned(d, x):
    d.have(d.goal(x**2 >= 0))


def contradiction(d, x):
    d.given(x > 1, x < 0)
    d.goal(x == 5)
    return d.qed()


def hidden_contradiction(d, x):
    d.given(x > 0, log(x) > x)
    d.goal(x >= 0)
    return d.qed()


def vacuous_implication(d, n: int):
    d.goal(implies((n > 0) & (n < 1), n == 5))
    return d.qed()


def undefined_goal(d, x):
    d.goal(0 * (1 / x) == 0)
    return d.qed()


def undefined_summand(d, n: int):
    d.goal(total(lambda k: 1 / k, 0, n) == total(lambda k: 1 / k, 0, n))
    return d.qed()


def extra_assumption(d, x):
    d.goal(x != Fraction(1234567, 7654321) * sin(1))
    with d.suppose(x > 1):
        return d.qed()


def one_bad_point(d, x):
    d.goal((x * x - 2) / (x * x - 2) == 1)
    return d.qed()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (unrelated_identities, "not the goal"),
        (first_ten_cases, "could not show"),
        (nothing_returned, "no step was returned"),
        (contradiction, "contradict"),
        (hidden_contradiction, "no values were found"),
        (vacuous_implication, "never holds"),
        (undefined_goal, "may be undefined"),
        (undefined_summand, "may be undefined"),
        (extra_assumption, "further assumption"),
        (one_bad_point, "may be zero"),
    ],
)
def test_what_is_not_a_proof_is_undecided(body, cause):
    result = check(body)
    assert result.verdict == "undecided"
    assert cause in result.message


def test_a_false_goal_is_refuted_by_an_example():
    def square(d, x):
        d.given(x > 0)
        d.goal(x <= x**2)
        return d.qed()

    result = check(square, certificates=True)
    assert (result.verdict, result.evidence) == ("refuted", "certified")
    assert result.counterexample
    assert result.certificate
    assert not result.steps[-1].checked


def test_a_number_in_a_derivation_means_what_was_typed():
    def thirds(d, x):
        d.goal(3 * (x * (1 / 3)) == x, 0.1 * x + 0.2 * x == 0.3 * x)
        return d.qed()

    def rounded(d, x):
        d.goal(x * float(sqrt(2)) == x * sqrt(2))

    assert check(thirds).verdict == "proved"
    assert check(rounded).verdict == "error"
    assert "test_verdicts.py, line" in check(rounded).message


@pytest.mark.thorough
def test_a_proof_names_its_facts_and_falls_with_them():
    @fact("sine")
    def sine(x):
        """The sine is below its tangent."""
        return implies(x >= 0, sin(x) <= x)

    @fact("overreach", x=reals(0, 1))
    def overreach(x):
        return sin(x) <= x

    def citing(cited):
        def body(d, x):
            d.given(x >= 0)
            d.goal(sin(x) <= 2 * x)
            return d.qed(by=cited(x))

        return check(body)

    assert (citing(sine).verdict, citing(sine).given) == ("conditional", ("fact:sine",))
    assert citing(sine).facts == {"fact:sine": "The sine is below its tangent."}
    assert overreach.check().verdict == "refuted"
    assert citing(overreach).verdict == "undecided"
    assert "fact:overreach" in citing(overreach).message


@pytest.mark.parametrize(
    ("cited", "premise", "statement"),
    [
        (lambda x, y: textbook.exp_tangent(x), lambda x, y: x >= 0, lambda x, y: exp(-x) <= 1),
        (textbook.log_increases, lambda x, y: (x > 0) & (x <= y), lambda x, y: log(x) <= log(y)),
        (
            lambda x, y: textbook.power_increases(x, 1, y),
            lambda x, y: (x > 0) & (x < 1) & (y > 0),
            lambda x, y: x**y < 1,
        ),
        (textbook.am_gm, lambda x, y: (x >= 0) & (y >= 0), lambda x, y: 2 * sqrt(x * y) <= x + y),
    ],
)
def test_the_textbook_facts_pass_and_can_be_cited(cited, premise, statement):
    def body(d, x, y):
        d.given(premise(x, y))
        d.goal(statement(x, y))
        return d.qed(by=cited(x, y))

    result = check(body)
    assert (result.verdict, len(result.facts)) == ("proved", 1), result.message


def test_a_fact_about_integers_is_not_cited_at_a_real():
    @fact("squares")
    def squares(n: int):
        return n <= n**2

    with pytest.raises(InputError, match="expected an integer"):
        squares(Fraction(1, 2))


def test_a_failing_instance_undoes_the_proof_but_refutes_nothing():
    claim = derivation("mine")(geometric)
    claim.instances(x=reals(0, 1))(lambda x: x <= x**2)
    assert claim.check().verdict == "undecided"
    assert claim.searchable.id == "mine"


@pytest.mark.parametrize("sign", [-1, 1])
def test_a_power_keeps_the_sign_of_a_quotient_in_its_exponent(sign):
    d, x = Proof(), real_variables("x")
    d.given(sign * x > 0)
    d.have(2 ** ((x + 1) / x) == 2 * 2 ** (1 / x))
    with pytest.raises(Unproved):
        d.have(2 ** ((x + 1) / x) == 2 ** (1 / x) / 2)


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        (lambda n: unit(n, 1)[0, 0] == 0, "undecided"),
        (lambda n: shift(n)[n, n + 1] == 1, "undecided"),
        (lambda n: every(lambda i: shift(n)[i, i + 1] == 1, 1, n), "undecided"),
        (lambda n: SymbolicMatrix(n, 1, lambda i, j: shift(n)[i, i + 1])[n, 1] == 1, "undecided"),
        (lambda n: every(lambda i: shift(n)[i, i + 1] == 1, 1, n - 1), "proved"),
        (lambda n: every(lambda i: indicator(i < n) * shift(n)[i, i + 1] <= 1, 1, n), "proved"),
    ],
)
def test_a_goal_cannot_speak_of_an_entry_outside_its_matrix(statement, verdict):
    def body(d, n: int):
        d.given(n >= 2)
        d.goal(statement(n))
        return d.qed()

    result = check(body)
    assert (result.verdict, "indices start at 1" in result.message) == (verdict, verdict != "proved"), result.message
