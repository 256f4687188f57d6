"""A rate holds over the whole range, or says where it holds, or is not given."""

import math

import pytest
import sympy as sp

from lticheck import closed_form, eye, gramian, shift_matrix, unit_vector
from lticheck.closed_forms.domains import Domain, Strategies
from lticheck.closed_forms.growth import growth
from lticheck.strategies import integers, reals

n, j = sp.symbols("n j", integer=True)
a, b = sp.symbols("a b", real=True)
HALF, SIZES = sp.S.Half, integers(1, search_to=5)


def rate_of(formula, low, high):
    ranges = {x.name: reals(low, high) for x in (a, b) if formula.has(x)}
    found = growth(formula, Domain(Strategies({"n": SIZES, **ranges})))
    return found and (found.rate, found.condition, found.power)


@pytest.mark.parametrize(
    ("formula", "low", "high", "rate", "condition"),
    [
        (a**n + b**n, 0, 1, sp.Max(a, b), True),
        (a**n - b**n, 0, 1, sp.Max(a, b), sp.Ne(a - b, 0)),
        (a**n + 2**n, 0, 3, sp.Max(2, a), True),
        (a**n + 2**n, 0, 2, 2, True),
        (a**n + 2**n, -2, 2, 2, sp.Ne(abs(a), 2)),
        (a**n + HALF**n, 0, 1, sp.Max(HALF, a), True),
        (a**n + 1, 0, "1.05", sp.Max(1, a), True),
        (sp.Sum(a ** (2 * j), (j, 0, n - 1)), 0, "1.05", sp.Max(1, a**2), True),
        ((a - 1) * 3**n + 2**n, 0, 2, 3, sp.Ne(a, 1)),
        ((a - 1) * 3**n + 2**n, 2, 3, 3, True),
        (b * a**n, 0, 1, a, sp.Ne(b, 0)),
        (sp.binomial(2 * n, n) * a**n, 0, 1, 4 * a, True),
        (sp.Sum(sp.binomial(n, j) ** 2 * a ** (2 * j), (j, 0, n)), -1, 1, (1 + abs(a)) ** 2, True),
    ],
)
def test_the_rate_covers_the_whole_range(formula, low, high, rate, condition):
    assert rate_of(formula, low, high)[:2] == (rate, condition)


@pytest.mark.parametrize(
    "formula",
    [
        sp.Sum(a**j, (j, 0, n)),
        sp.cos(n * a) * 2**n,
        2**n + (-2) ** n,
        sp.Piecewise((2**n, sp.Eq(sp.Mod(n, 2), 0)), (3**n, True)),
        (1 - a**2 / 4) ** -(n**2),
    ],
)
def test_no_rate_is_given_where_there_may_be_no_limit(formula):
    assert rate_of(formula, -1, 1) is None


def test_an_order_needs_its_leading_coefficient():
    assert rate_of(a * n**2 + n, 0, 1) == (1, sp.Ne(a, 0), 2)
    assert rate_of(sp.binomial(2 * n, n) / 4**n, 0, 1) == (1, True, -0.5)
    assert rate_of(1 - sp.cos(sp.pi / (n + 1)), 0, 1) == (1, True, -2)


@pytest.mark.thorough
@pytest.mark.parametrize(("low", "rate", "line"), [("1/10", a, "1/(1 − a)²"), ("-1/2", abs(a), "1/(1 − |a|)²")])
def test_the_rate_of_a_derived_formula_is_reported(low, rate, line):
    def far_variance(n, a):
        return gramian(a * eye(n) + shift_matrix(n), unit_vector(n, n), math.inf)[0, 0]

    result = closed_form("rate", examples=24, n=SIZES, a=reals(low, "1/2"))(far_variance).check()
    assert result.rate == 1 / (1 - rate) ** 2 and result.derived[1].maths == line


def test_a_condition_is_shown_and_is_a_premise_of_a_consequence():
    claim = closed_form("rate", examples=24, n=SIZES, a=reals(0, 2))(lambda n, a: (a - 1) * 3**n + 2**n)
    result = claim.check()
    assert result.rate == sp.Piecewise((3, sp.Ne(a, 1))) and result.derived[1].maths == "3 for a ≠ 1"
    assert claim.consequence("off-one")(lambda n, a, rate: rate * (a - 1) ** 2 > 0).check().verdict.holds
