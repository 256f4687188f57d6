import math
import random
from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from lticheck import (
    PI,
    E,
    InputError,
    System,
    Undecided,
    block,
    eig_min,
    exp,
    eye,
    gramian,
    inv,
    log,
    matrix,
    maximum,
    norm,
    psd_leq,
    rank,
    real,
    sigma_min,
    spectral_radius,
    sqrt,
)
from lticheck.exact.comparison import Outcome
from lticheck.quantities.widening import widened

ROTATION = matrix([["3/5", "-4/5"], ["4/5", "3/5"]])
TINY = Fraction(1, 10**200)


def test_rational_and_algebraic_equalities_are_decided():
    assert sqrt(2) * sqrt(3) == sqrt(6)
    assert not sqrt(2) + sqrt(3) < sqrt(5 + 2 * sqrt(6))
    assert norm([[1, 1], [0, 1]]) == (1 + sqrt(5)) / 2
    assert norm(ROTATION) == sigma_min(ROTATION) == 1
    assert sigma_min([[1, 2], [2, 4]]) == 0
    assert maximum(norm([[Fraction(1, 3), Fraction(1, 5)]]), 1) * E**0 == 1
    assert real(8) ** Fraction(2, 3) == 4
    assert spectral_radius([[1, 1], [1, 0]]) == (1 + sqrt(5)) / 2


def test_tiny_differences_are_not_ties():
    assert sqrt(2) < sqrt(2 + TINY)
    assert exp(TINY) > 1
    assert norm([[1, TINY], [0, 1]]) > 1
    assert not psd_leq([[1, 1], [1, 1 + TINY]], [[1, 1], [1, 1]])


def test_a_tie_is_consistent_with_equality_and_undecided_for_strictness():
    left, right = exp(log(3)), real(3)
    assert [c.outcome() for c in (left <= right, left == right)] == [Outcome.TIE] * 2
    assert [c.outcome() for c in (left < right, left != right)] == [Outcome.DOUBTFUL] * 2
    with pytest.raises(Undecided, match="told apart"):
        bool(left <= right)


@pytest.mark.parametrize(
    ("exact", "rounded"),
    [(real("1/3"), 1 / 3), (PI, math.pi), (real("1/3"), np.float32(1 / 3)), (E**700, math.exp(700))],
)
def test_a_long_float_is_used_as_stored_and_widens_to_hold_what_it_rounds(exact, rounded):
    assert real(rounded) == Fraction(float(rounded)) != exact
    for placeholder in (real(rounded), matrix([[rounded, 1]])[0, 0], matrix(np.array([rounded]))[0, 0]):
        sides = (exact <= placeholder, exact >= placeholder, exact == placeholder)
        assert Outcome.FALSE not in {widened(comparison).outcome() for comparison in sides}


def test_a_short_float_is_its_decimal():
    assert matrix([[0.1]])[0, 0] == real(0.1) == real(np.float32(0.1)) == Fraction(1, 10)
    assert real(1.23456789012e-30) == real("1.23456789012e-30")
    assert real(1.234567890123) != real("1.234567890123")
    assert rank(0.9 * matrix([[0.1, 0.2], [0.3, 0.6]])) == 1


@pytest.mark.parametrize("value", [1 / real(0), log(0), sqrt(-TINY), sqrt(1 - exp(TINY)), norm(inv([[1, 2], [2, 4]]))])
def test_an_undefined_value_decides_nothing(value):
    assert {(value <= 0).outcome(), (value > 0).outcome(), (0 * value == 1).outcome()} == {Outcome.DOUBTFUL}


def test_junctions_follow_three_valued_logic():
    true, false, tie = real(0) < 1, real(1) < 0, exp(log(3)) <= 3
    assert [(tie & false).outcome(), (tie & true).outcome()] == [Outcome.FALSE, Outcome.TIE]
    assert [(tie | false).outcome(), (tie | true).outcome()] == [Outcome.TIE, Outcome.TRUE]
    assert ~(true & false)
    assert not (False & true)


@pytest.mark.parametrize("n", [2, 3, 6, 10])
def test_spectral_radius_is_exact_on_the_unit_circle(n):
    rng = random.Random(n)
    T = matrix([[rng.randint(-3, 3) + 20 * (i == j) for j in range(2 * n)] for i in range(2 * n)])
    chain = block([[ROTATION if i == j else eye(2) * int(j == i + 1) for j in range(n)] for i in range(n)])
    A = T @ chain @ inv(T)
    assert spectral_radius(A) <= 1
    assert not spectral_radius(A) < 1
    assert spectral_radius(A * (1 + TINY)) > 1
    assert spectral_radius(A * (1 - TINY)) < 1


def test_reciprocal_eigenvalues_are_not_mistaken_for_the_circle():
    assert spectral_radius([[0, -1], [1, "5/2"]]) > 1
    assert spectral_radius([[0, -1], [1, "5/2"]]) == 2


def test_a_tie_discards_a_hypothesis_example():
    decided = []

    @settings(database=None, derandomize=True)
    @given(st.integers(0, 3))
    def test(k):
        assert exp(log(3)) <= 3 + k
        decided.append(k)

    test()
    assert set(decided) == {1, 2, 3}


def test_every_kind_of_matrix_is_accepted():
    rows = [[1, 2], [3, 100]]
    forms = [np.array(rows, dtype=np.int8), scipy.sparse.csr_array(rows), sympy.Matrix(rows), np.array(rows, float)]
    assert all(matrix(form) @ form == [[7, 202], [303, 10006]] for form in forms)
    assert np.array(rows) @ matrix(rows) == matrix(rows) ** 2
    assert np.eye(2) * real("1/3") - eye(2) / 3 == 0
    assert (real(2) * eye(1)).shape == (1, 1)
    assert np.float64(2) * matrix(rows) == 2 * matrix(rows)
    assert np.asarray(matrix(rows)).tolist() == rows
    assert matrix([1, 2]).shape == (2, 1)
    assert float(norm(sympy.Matrix([[sympy.sqrt(2), sympy.Rational(1, 2)]]))) == 1.5


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: matrix([[math.nan]]), "NaN"),
        (lambda: real(1) + math.nan, "NaN"),
        (lambda: real(1j), "complex"),
        (lambda: matrix([[1, 2], [3]]), "equally long"),
        (lambda: eye(2) @ eye(3), "2x2 by 3x3"),
        (lambda: eye(2) + eye(3), "mismatched shapes"),
        (lambda: eye(2) <= eye(2), "psd_leq"),
        (lambda: eye(2) * eye(2), "write @"),
        (lambda: eig_min([[0, 1], [0, 0]]), "symmetric"),
        (lambda: System(eye(2), [1, 2, 3]), "needs 2 rows"),
        (lambda: gramian(eye(2), eye(2), math.inf), "stable"),
        (lambda: real("1e999999999"), "exponent"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake()


def test_the_radius_of_a_matrix_with_many_denominators():
    rng = random.Random(0)
    rows = [[Fraction(1, rng.randint(10**5, 10**6)) for _ in range(20)] for _ in range(20)]
    stochastic = matrix([[entry / sum(row) for entry in row] for row in rows])
    assert 1 - Fraction(1, 10**30) < spectral_radius(stochastic) <= 1 + Fraction(1, 10**30)
    assert not spectral_radius(stochastic) <= 1 - Fraction(1, 10**30)
