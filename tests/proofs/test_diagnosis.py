"""A step that is not shown says why."""

from collections.abc import Callable

import pytest

from lticheck import claim, derivation, exp, family, log, logdet, norm, psd_leq, trace
from lticheck.proofs import binomial, matrix_variable, real_variables, tends, textbook
from lticheck.proofs.textbook.elementary import exp_cubic
from lticheck.strategies import definite_matrices, integers, matrices, reals

SQUARES = {"n": integers(1, search_to=3), "A": lambda n: matrices(n), "B": lambda n: matrices(n)}


def cubic(x):
    """The library knows no bound on exp(x) by this, so a proof has to cite the axiom."""
    return 1 + x + x**2 / 2 + x**3 / 6


def message(steps, body=lambda x: x * x >= 0, **strategies):
    made = claim("test", examples=30, **(strategies or {"x": reals()}))(body)
    result = made.proof(steps).check()
    assert result.verdict == "undecided"
    return result.message


def test_a_false_step_gets_a_counterexample_within_the_claims_premises():
    said = message(lambda d, x: d.have(x * x >= x), x=reals(0.25, 4))
    assert "It is false at x = 1/2" in said


def test_a_false_step_about_matrices():
    said = message(lambda d, A, B: d.have(A @ B == B @ A), lambda n, A, B: norm(A @ B) >= 0, **SQUARES)
    assert "It is false at n = 2, A = " in said


def test_a_false_step_under_a_supposition_and_a_definite_premise():
    def steps(d, P):
        with d.suppose(norm(P) >= 5):
            d.have(psd_leq(P @ P, P))

    assert "It is false at P = " in message(steps, lambda P: trace(P) >= 0, P=definite_matrices())


def test_a_false_step_is_named_and_not_called_undefined():
    said = message(lambda d, P: d.have(logdet(P) >= 0), lambda P: trace(P) >= 0, P=definite_matrices())
    assert said.startswith("could not show logdet(P) >= 0") and "It is false at P = " in said
    assert "undefined" not in said


def test_a_step_that_fails_only_past_the_searched_integers():
    ranges = {"k": integers(1, search_to=3), "x": reals(0, 1)}
    assert "It is false at k = 5" in message(
        lambda d, k, x: d.have(x / (4 - k) >= 0), lambda k, x: k * x >= 0, **ranges
    )


def test_a_step_that_is_undefined_somewhere():
    assert "log(x) needs x > 0, which is false at x = 0" in message(lambda d, x: d.have(log(x) <= x))


def test_a_false_lemma_about_variables_of_its_own():
    def steps(d, A):
        X, t = matrix_variable("X", len(A), len(A)), real_variables("t")
        with d.lemma():
            d.have(norm(t * X) <= t * norm(X))

    said = message(steps, lambda A: norm(A) >= 0, A=matrices())
    assert "It is false at" in said and "t = -1" in said


def test_a_step_cited_outside_its_range():
    def steps(d, x):
        with d.suppose(x >= 1):
            cubic = d.have(6 * exp(x) >= x**3, by=exp_cubic(x))
        return d.qed(by=cubic)

    said = message(steps, lambda x: 6 * exp(x) >= x**3, x=reals(0))
    assert said.endswith("It would follow from step 1, but that needs x >= 1, which is false at x = 0.")


def test_a_limit_names_its_index_and_where_it_starts():
    @derivation("late-pole")
    def late_pole(d):
        d.goal(tends(lambda k: k / (k - 2000), 1))
        return d.limit(d.target)

    assert "the divisor k - 2000 may be zero, for some k from 1000 on" in late_pole.check().message


@pytest.mark.thorough
def test_a_reason_whose_premise_is_not_shown():
    @derivation("weighted")
    def weighted(d, x, t):
        weight = exp(t) - cubic(t)
        d.goal(weight * exp(x) >= weight * (1 + x))
        return d.qed(by=weight * textbook.exp_tangent(x))

    said = weighted.check().message
    assert "It would follow from fact:exp-tangent, but that needs exp(t) - " in said and "so show that first" in said


def test_an_earlier_step_that_was_not_cited():
    @derivation("forgotten")
    def forgotten(d, x, f: Callable):
        d.goal(exp(f(x)) >= cubic(f(x)) - 1)
        d.have(x * x >= 0)
        d.use(exp_cubic(f(x)))
        return d.qed()

    assert "It follows if by= also lists step 2." in forgotten.check().message


def test_a_side_condition():
    @derivation("quotient")
    def quotient(d, x, f: Callable):
        d.goal(x * x / f(x) >= 0)
        return d.qed()

    assert "It would follow from f(x) > 0" in quotient.check().message


def test_a_goal_that_is_undefined_somewhere():
    @derivation("pole")
    def pole(d, x):
        d.given(x != 1)
        d.goal(0 * (1 / (x - 1000)) == 0)
        return d.qed()

    assert "It is false at x = 1000" in pole.check().message


def test_the_nearest_lemmas():
    @derivation("tangent")
    def tangent(d, x, f: Callable):
        d.goal(exp(f(x)) >= cubic(f(x)))
        return d.qed()

    assert "textbook.elementary.exp_cubic(x): " in tangent.check().message


def test_a_family_whose_members_leave_the_class():
    @family("outside", k=integers(3, search_to=9))
    def outside(k, c):
        return k <= c

    outside.instances(k=lambda m: m)(lambda d, m, c: d.outgrows(m / c))
    assert "It is false at" in outside.check().message


@pytest.mark.thorough
def test_an_induction_may_start_below_a_premise():
    def steps(d, x, k):
        return d.qed(by=d.induction(d.target, on=k, step=lambda so_far: [(1 + x) * so_far, d.have(k * x**2 >= 0)]))

    made = claim("bernoulli", x=reals(-1), k=integers(1, search_to=5), examples=30)
    result = made(lambda x, k: 1 + k * x <= (1 + x) ** k).proof(steps).check()
    assert result.verdict == "proved" and all(step.checked for step in result.steps)


def test_an_induction_starts_at_an_integer():
    @derivation("halfway")
    def halfway(d, n: int):
        d.goal(n * n >= 0)
        return d.induction(d.target, on=n, start=1.5)

    assert "an induction starts at an integer" in halfway.check().message


def test_a_subdivision_takes_no_binomial():
    @derivation("cells")
    def cells(d, n: int):
        d.given(n >= 2, n <= 5)
        d.goal(binomial(n, 2) >= 0)
        return d.qed(by=d.subdivide(d.target, {n: (2, 5)}))

    assert "binomial takes only integers" in cells.check().message
