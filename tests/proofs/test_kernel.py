"""Theorems come only from the rules, and each rule keeps its side conditions."""

import math
from fractions import Fraction

import pytest
import sympy

from lticheck import InputError
from lticheck.proofs import (
    Proof,
    Unproved,
    binomial,
    for_all,
    identity,
    integer_variables,
    kernel,
    number,
    real_variables,
    sqrt,
    total,
    unit,
)
from lticheck.terms.printing import Printer

x, y = real_variables("x y")
k, n = integer_variables("k n")


def test_only_a_theorem_is_a_reason_and_it_cannot_be_changed():
    theorem = Proof().have(x**2 >= 0)
    with pytest.raises(InputError):
        Proof().have(x < x, by=[x < x])
    with pytest.raises(AttributeError):
        theorem.statement = x < x
    with pytest.raises(AttributeError):
        theorem.statement.args = (x, x)


def test_a_supposition_does_not_leak():
    d = Proof()
    with d.suppose(x > 1):
        large = d.have(x**2 > 1)
    with pytest.raises(Unproved):
        d.have(x**2 > 1, by=large)
    with pytest.raises(Unproved):
        d.have(number(0) ** 2 > 1, by=large.at(x=0))
    with pytest.raises(Unproved):
        d.use(large)
    d.have((x <= 1) | (x**2 > 1), by=large)


def test_an_assumed_variable_is_not_arbitrary():
    with pytest.raises(Unproved):
        kernel.generalise(kernel.assume(x > 0), x)
    d = Proof()
    d.given(x > 0)
    with pytest.raises(Unproved):
        d.have(for_all(lambda x: x > 0), by=d.for_all(d.have(x > 0), x))


def test_an_integer_theorem_does_not_reach_the_reals():
    d = Proof()
    with d.suppose(n > 0):
        whole = d.have(n >= 1)
    for value in (x, Fraction(1, 2), n / 2, 2**-n):
        with pytest.raises(InputError, match="expected an integer"):
            whole.at(n=value)


def test_a_weight_of_unknown_sign_is_an_assumption():
    d = Proof()
    d.given(x <= 1)
    with pytest.raises(Unproved):
        d.have(y * x <= y, by=y * d.have(x <= 1))


def test_induction_refuses_cases_that_assume_something_of_its_variable():
    statement, start = k <= 0, number(0)
    base = kernel.deduce([], start <= 0, [])
    with pytest.raises(Unproved, match="not arbitrary"):
        kernel.induct(statement, k, start, base, kernel.deduce([k == -1], k + 1 <= 0, []))
    with pytest.raises(Unproved, match="do not belong"):
        kernel.induct(statement, k, start, base, kernel.assume(statement))
    with pytest.raises(InputError, match="expected an integer"):
        Proof().induction(x >= 0, on=x)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda: 0 < x < 1, "symbolic"),
        (lambda: max(x, y), "symbolic"),
        (lambda: x > 0 & x < 1, "parentheses"),
        (lambda: range(n), "symbolic"),
        (lambda: math.log(x), "symbolic"),
        (lambda: x + sympy.Symbol("x"), "lticheck's functions"),
        (lambda: Proof().have(x), "expected a comparison"),
        (lambda: total(lambda k: k, 0, x), "expected an integer"),
        (lambda: identity(2) @ unit(3, 1), "mismatched shapes"),
    ],
)
def test_slips_name_their_cause(write, cause):
    with pytest.raises(InputError, match=cause):
        write()


@pytest.mark.parametrize(
    ("item", "as_text", "as_latex"),
    [
        (x - (y - 1), "x - (y - 1)", r"x - \left(y - 1\right)"),
        ((-x) ** (n + 1), "(-x)**(n + 1)", r"{\left(-x\right)}^{n + 1}"),
        (x / (2 * y), "x / (2 * y)", r"\frac{x}{2 \, y}"),
        (2 * 3**n, "2 * 3**n", r"2 \cdot {3}^{n}"),
        (sqrt(real_variables("rho_1")), "sqrt(rho_1)", r"\sqrt{\rho_{1}}"),
        (
            total(lambda k, outer=k: binomial(outer, k), 7, n),
            "sum(binomial(k, k') for k' = 7..n)",
            r"\sum_{k'=7}^{n} \binom{k}{k'}",
        ),
    ],
    ids=str,
)
def test_printing_keeps_the_meaning(item, as_text, as_latex):
    assert tuple(Printer(latex=latex).show(item) for latex in (False, True)) == (as_text, as_latex)
