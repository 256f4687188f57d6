"""A wrong formula is a wrong verdict: quantities that follow a formula only in part, or only nearly."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from hypothesis import assume
from hypothesis import strategies as st

from lticheck import (
    Settings,
    closed_form,
    det,
    diag,
    eig_max,
    eig_min,
    eye,
    gramian,
    inv,
    matrix,
    maximum,
    minimum,
    norm,
    real,
    shift_matrix,
    spectral_radius,
    trace,
)
from lticheck.closed_forms.probing import Probes
from lticheck.closed_forms.surveying import Survey
from lticheck.strategies import integers, matrices, reals

n, k = sp.symbols("n k", integer=True)
a, b = sp.symbols("a b", real=True)
SIZES, UNIT = integers(1, search_to=12), reals(0, 1, exclude_low=True)
TINY = Fraction(1, 10**12)


def checked(body, **strategies):
    return closed_form("quantity", examples=40, **strategies)(body).check()


def path(n):
    return 2 * eye(n) - shift_matrix(n) - shift_matrix(n).T


def assert_has_values(result, body, points):
    """In sympy's own arithmetic."""
    assert result.verdict.holds, result.message
    for point in points:
        exact = {name: x if isinstance(x, int) else real(x) for name, x in point.items()}
        symbols = {x: sp.Rational(point[x.name]) for x in result.expression.free_symbols}
        assert sp.simplify(result.expression.subs(symbols).doit() - sp.sympify(real(body(**exact)))) == 0, point


@pytest.mark.thorough
@pytest.mark.parametrize(
    "body",
    [
        lambda n: trace(eye(n)) ** 2 if n <= 6 else 7 * n,
        lambda n: det(path(min(n, 6))) + maximum(n - 6, 0) ** 2,
        lambda n: n**2 if n <= 11 else n**2 + 1,
        lambda n: n if n != 9 else 0,
        lambda n: n if n < 50 else 2 * n,
        lambda n: trace(shift_matrix(n) ** 6 @ shift_matrix(n).T ** 6) + n,
        lambda n: n + math.comb(n, 9),
        lambda n: n // 3,
        lambda n: 5 if n <= 2 else n**3,
    ],
)
def test_a_formula_for_small_sizes_is_not_given_for_all(body):
    result = checked(body, n=SIZES)
    assert_has_values(result, body, [{"n": size} for size in (*range(1, 16), 49, 50, 51)])


@pytest.mark.thorough
def test_a_formula_that_gives_way_to_none_is_not_given():
    result = checked(lambda n: n if n <= 11 else eig_max(path(n) + diag([1 / (i + 1) for i in range(n)])), n=SIZES)
    assert (result.verdict, result.expression) == ("undecided", None)
    assert "n fits some values, but not that at n = 12" in result.message


@pytest.mark.thorough
def test_a_formula_that_holds_from_some_size_on_says_so():
    result = checked(
        lambda n: n**2 if n >= 7 else eig_max(path(n + 6) + diag([1 / (i + 1) for i in range(n + 6)])), n=SIZES
    )
    assert result.verdict == "passed" and result.expression == sp.Piecewise((n**2, n >= 7))
    assert "holds for n >= 7" in result.message and result.derived[0].maths == "n² for n ≥ 7"


@pytest.mark.parametrize(
    "body",
    [
        lambda a: norm(a * eye(2)),
        lambda a: spectral_radius(diag([a, Fraction(1, 3)])),
        lambda a: abs(a - Fraction(1999, 1000)),
        lambda a: maximum(a, Fraction(-1, 10**6)),
        lambda a: a if a < 2 else 0,
        lambda a: a if a != Fraction(3, 7) else 5,
        lambda a: a**2 + (1 if abs(a - Fraction(3, 10)) < Fraction(1, 10**6) else 0),
        lambda a: eig_min(matrix([[1, a], [a, 1]])),
    ],
)
def test_a_formula_for_part_of_a_range_is_not_given_for_all(body):
    values = ["-2", "-1", "-1/5", "-1/10000000", "0", "1/4", "3/10", "0.3000005", "3/7", "1", "1.9995", "2"]
    assert_has_values(checked(body, a=reals(-2, 2)), body, [{"a": Fraction(x)} for x in values])


@pytest.mark.thorough
def test_branches_in_two_parameters_and_in_two_sizes():
    def radius(a, b):
        return spectral_radius(diag([a, 2 * b]))

    def energy(n, k):
        return trace(gramian(shift_matrix(n), eye(n), k))

    points = [{"a": Fraction(x, 7), "b": Fraction(y, 9)} for x in (1, 4, 7) for y in (1, 3, 8)]
    assert_has_values(checked(radius, a=UNIT, b=UNIT), radius, points)
    points = [{"n": x, "k": y} for x in (1, 4, 9) for y in (1, 3, 4, 12)]
    assert_has_values(checked(energy, n=integers(1, search_to=6), k=SIZES), energy, points)


@pytest.mark.thorough
def test_a_quotient_that_vanishes_inside_the_range_is_not_divided_by():
    def energy(k, a):
        return gramian(a * eye(1), eye(1), k)[0, 0]

    result = checked(energy, k=SIZES, a=reals(0, 1))
    assert_has_values(result, energy, [{"k": 4, "a": Fraction(x)} for x in ("0", "1/3", "1")])


@pytest.mark.thorough
@pytest.mark.parametrize("offset", [TINY, TINY**10])
def test_a_formula_that_is_only_close_is_not_given(offset):
    def corner(n):
        return eig_min(path(n) + diag([offset if i == 0 else 0 for i in range(n)]))

    assert checked(corner, n=integers(2, search_to=6)).expression is None
    assert checked(lambda n: 1 / n + offset, n=SIZES).expression.subs(n, 1) == 1 + sp.Rational(offset)


def test_the_search_has_the_last_word(monkeypatch):
    """Even with no probes past the sizes that the guess saw."""
    monkeypatch.setattr(Probes, "_sweep", lambda *_: [])
    monkeypatch.setattr(Probes, "ends", lambda _: [])
    monkeypatch.setattr(Survey, "run", lambda _: None)
    result = closed_form("late", n=st.integers(1, 60))(lambda n: minimum(n, 30)).check(Settings(fresh=True))
    assert result.verdict.holds and [result.expression.subs(n, size) for size in (29, 45)] == [29, 30]


@pytest.mark.parametrize(
    "body", [lambda n: float(trace(eye(n))), lambda n: np.linalg.det(np.asarray(path(n))), lambda n: n * math.pi]
)
def test_floats_get_no_formula(body):
    result = checked(body, n=SIZES)
    assert (result.verdict, result.expression) == ("undecided", None) and "exact values" in result.message


@pytest.mark.thorough
def test_a_body_with_a_loop_gets_a_formula_but_no_proof():
    def cost(k, a):
        costs = [0]
        for _ in range(k):
            costs.append(1 + a * costs[-1])
        return costs[-1]

    result = checked(cost, k=SIZES, a=reals(0, "1/2"))
    assert (result.verdict, result.evidence) == ("passed", "certified") and "test_guards.py, line" in result.unread
    assert sp.simplify(result.expression - (1 - a**k) / (1 - a)) == 0


def test_no_formula_comes_with_the_exact_values():
    result = checked(
        lambda n: det(eye(n) + matrix([[1 / (1 + i * i + j) for j in range(n)] for i in range(n)])), n=SIZES
    )
    assert (result.verdict, result.expression) == ("undecided", None)
    assert "2 at n = 1; 29/12 at n = 2" in result.message


@pytest.mark.thorough
def test_a_quantity_that_is_undefined_somewhere_does_not_pass():
    result = checked(lambda a: inv(diag([a, 1]))[0, 0], a=reals(0, 1))
    assert result.verdict == "undecided" and "undefined" in result.message


@pytest.mark.thorough
def test_premises_and_dependent_ranges_are_kept():
    def gap(a, b):
        assume(a > b)
        return norm(diag([a, b])) - b

    assert checked(gap, a=UNIT, b=UNIT).expression == a - b
    assert checked(lambda n, a: abs(1 - n * a), n=SIZES, a=lambda n: reals(0, 1 / n)).expression == 1 - a * n
    assert checked(lambda a: abs(a), a=reals(None, -5)).expression == -a
    assert checked(lambda n: det(path(n)), n=st.integers(2, 3)).expression == n + 1
    assert checked(lambda: eig_max(path(2) / 7)).expression == sp.Rational(3, 7)


@pytest.mark.parametrize(
    ("body", "strategies", "cause"),
    [
        (lambda n: n <= 3, {"n": SIZES}, "use @claim"),
        (lambda n: path(n + 1), {"n": SIZES}, "one number, not a matrix"),
        (lambda n: eye(n), {"n": SIZES}, "one number, not a matrix"),
        (lambda A: norm(A), {"A": matrices()}, "A is none of them"),
        (lambda n: n, {"m": SIZES}, "do not match"),
        (lambda n: [][n], {"n": SIZES}, "IndexError"),
    ],
)
def test_bad_input_is_named(body, strategies, cause):
    result = checked(body, **strategies)
    assert result.verdict == "error" and cause in result.message


def test_a_changed_quantity_is_derived_again():
    settings = {"weight": 2}
    claim = closed_form("weighted", examples=30, n=SIZES)(lambda n: settings["weight"] * trace(eye(n)))
    assert claim.check().expression == 2 * n
    settings["weight"] = 3
    assert claim.check().expression == 3 * n
