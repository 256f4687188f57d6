"""How far a formula is followed: far sizes, every size of a bounded range, and points with no value."""

import math

import pytest
import sympy as sp
from hypothesis import assume
from hypothesis import strategies as st

from lticheck import closed_form, eye, gramian, inv, matrix, rank, real
from lticheck.closed_forms.comparing import Candidate
from lticheck.closed_forms.domains import Domain, Strategies
from lticheck.closed_forms.quantities import Clock, Quantity
from lticheck.strategies import integers, reals

n, i, j = sp.symbols("n i j", integer=True)
SIZES = integers(1, search_to=8)


def checked(body, **strategies):
    return closed_form("quantity", examples=24, **strategies)(body).check()


def assert_has_values(result, body, sizes):
    assert result.verdict.holds, result.message
    assert [result.expression.subs(n, size).doit() for size in sizes] == [sp.sympify(real(body(x))) for x in sizes]


def test_an_inner_sum_of_a_negative_length_fits_nothing():
    quantity = Quantity(lambda point: 2 ** point["n"], Domain(Strategies({"n": SIZES})), Clock(60))
    assert Candidate(sp.Sum(sp.Sum(2**j, (j, 1, i - 1)) + 2, (i, 0, n - 1))).agrees(quantity, {"n": 4}) is False
    assert Candidate(sp.Sum(sp.Sum(2**j, (j, 0, i - 1)) + 1, (i, 0, n - 1)) + 1).agrees(quantity, {"n": 4})


@pytest.mark.parametrize(
    "body",
    [
        lambda n: real(2) ** n if n <= 1000 else real(2) ** 1000,
        lambda n: real(n) if n <= 1000 else real(1000),
        lambda n: real(n * n) if n <= 50_000 else real(n),
    ],
)
def test_a_far_branch_is_found(body):
    assert_has_values(checked(body, n=SIZES), body, [1, 2, 3, 999, 1000, 1001, 1500, 50_000, 50_001])


@pytest.mark.parametrize(
    "body",
    [
        lambda n: real(n + (n == 11 * 13)),
        lambda n: math.gcd(n, 101),
        lambda n: rank(matrix([[n, 7], [12, 1]])),
        lambda n: n + int(n % 19 == 5 and n % 11 == 3),
    ],
)
def test_every_size_of_a_bounded_range_is_tried(body):
    result = checked(body, n=st.integers(1, 200))
    assert_has_values(result, body, range(1, 201))
    assert result.verdict == "proved" or result.message.endswith("confirmed at every n from 1 to 200")


def test_every_pair_of_two_bounded_sizes_is_tried():
    result = checked(lambda n, k: rank(matrix([[n * n + k, 7], [41, 1]])), n=st.integers(1, 20), k=st.integers(1, 32))
    assert result.expression is None or result.expression.subs({n: 16, sp.Symbol("k", integer=True): 31}) != 2


@pytest.mark.thorough
def test_a_range_that_is_too_long_is_not_said_to_be_exhausted():
    message = checked(lambda n: math.gcd(n, 2 * n), n=st.integers(1, 10**6)).message
    assert "at every n from 1 to" in message and "and at some up to" in message and "from 1 to 1000000" not in message


@pytest.mark.thorough
def test_an_exception_that_recurs_is_not_listed_as_the_only_one(monkeypatch):
    monkeypatch.setattr("lticheck.closed_forms.findings.SECONDS", 2)
    assert checked(lambda n: math.gcd(n, 199), n=SIZES).expression is None


def with_a_loop(a):
    values = []
    values.append((9 * a * a - 49) / (3 * a - 7))
    return values[0]


@pytest.mark.parametrize(
    ("body", "strategies", "place"),
    [
        (lambda n: real(n * n - 8100) / (n - 90), {"n": st.integers(1, 100)}, "90"),
        (lambda n: real(9 * n * n - 9000**2) / (3 * n - 9000), {"n": SIZES}, "n = 3000"),
        (lambda n: gramian(real(n) / 100 * eye(1), eye(1), math.inf)[0, 0], {"n": SIZES}, "n = 100"),
        (lambda a: (a * a - 1) / (a - 1), {"a": reals(0, 3)}, "1"),
        (lambda a: (9 * a * a - 49) / (3 * a - 7), {"a": reals(0, 3)}, "7/3"),
        (with_a_loop, {"a": reals(0, 3)}, "7/3"),
        (lambda a: 1 / (a * a - 2), {"a": reals(0, 3)}, "a = sqrt(2)"),
        (lambda a: inv(matrix([[13 * a - 17, 0], [0, a + 1]]))[1, 1], {"a": reals(0, 3)}, "17/13"),
    ],
)
def test_a_point_with_no_value_is_named(body, strategies, place):
    result = checked(body, **strategies)
    assert result.verdict == "undecided" and "undefined" in result.message and place in result.message


def test_a_pole_that_a_premise_leaves_out_is_no_fault():
    def quotient(a):
        assume(a * a != 2)
        assume(3 * a != 7)
        return (9 * a * a - 49) / (3 * a - 7) / (a * a - 2)

    assert checked(quotient, a=reals(0, 3)).verdict.holds
