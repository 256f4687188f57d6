import math
from fractions import Fraction

import pytest
from hypothesis import strategies as st

from lticheck import claim, log, norm, real, trace
from lticheck.claims.model import Settings
from lticheck.search.audit import power_audit
from lticheck.search.closed_forms import closed_form, trend
from lticheck.search.constants import best_constant
from lticheck.strategies import matrices, reals

BRIEF = Settings(seconds=1.5)


def test_the_ratio_is_a_lower_bound_that_reaches_the_supremum_for_each_n():
    found = best_constant(claim("trace", A=matrices((1, 3)))(lambda A: trace(A) <= norm(A)), BRIEF)
    assert all(0.99 * n <= ratio <= n for n, ratio in found.tightness.by_n.items())
    assert (list(found.tightness.by_n), found.guess, found.trend) == ([1, 2, 3], "3", "like n^1")


def test_a_conjunction_takes_its_tightest_part_and_a_disjunction_its_loosest():
    both = claim("both", x=reals(0, 1))(lambda x: (x <= 2) & (x <= 4))
    either = claim("either", x=reals(0, 1))(lambda x: (x <= 2) | (x <= 4))
    assert [best_constant(c, Settings(seconds=0.3)).guess for c in (both, either)] == ["1/2", "1/4"]


def test_the_gap_is_reported_where_the_right_side_is_not_positive():
    found = best_constant(claim("log", x=reals("1/4", "1/2"))(lambda x: log(x) <= 0), Settings(seconds=0.3)).tightness
    assert (found.ratio, found.gap) == (None, pytest.approx(-math.log(2)))


@pytest.mark.parametrize(
    ("value", "formula"),
    [(2 / 3**0.5, "sqrt(4/3)"), ((1 + 1 / math.e) / 2, "(1 + 1/e)/2"), (math.exp(-5), "e^(-5)"), (2.382451, "")],
)
def test_closed_forms(value, formula):
    assert closed_form(value) == formula


def test_a_geometric_trend_names_its_base():
    assert trend({n: math.exp(1 - n) for n in range(1, 6)}) == "geometric in n: times 1/e a state"


def test_the_audit_tells_a_tightening_that_is_noticed_from_one_that_is_not():
    sharp = {"constant": Fraction(1, 2), "exponent": lambda k: real(k) ** Fraction(-1, 9), "still true": Fraction(3, 4)}
    linear = claim("linear", x=reals(0, 1), k=st.integers(1, 10**4), sharp=sharp, examples=400)(
        lambda x, k: x * k <= 2 * k
    )
    assert [probe.refuted for probe in power_audit(linear).probes] == [True, True, False]
