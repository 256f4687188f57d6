"""Lazy values among Python's, NumPy's and sympy's own operations."""

import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy

from lticheck import (
    E,
    InputError,
    System,
    block,
    eig_min,
    exp,
    eye,
    matrix,
    maximum,
    norm,
    real,
    shift_matrix,
    spectral_radius,
    sqrt,
)
from lticheck.exact.rationals import endpoints, fraction

A = matrix([["1/3", 2], [3, 4]])


@pytest.mark.parametrize("value", [A, A[:0], A[1], A**400, norm([3, 4]), System(A, [0, 1], B=[1, 1])])
def test_rational_values_survive_pickling(value):
    assert pickle.loads(pickle.dumps(value)) == value


def test_an_irrational_value_says_why_it_cannot_be_pickled():
    with pytest.raises(TypeError, match="only rational"):
        pickle.dumps(E)


def test_rounding_to_integers_is_exact_at_any_size():
    assert math.ceil(real(10) ** 40 / 3) == 10**40 // 3 + 1
    assert math.floor(sqrt(2) * 10**60) == math.isqrt(2 * 10**120)
    assert math.floor(exp(100)) == sympy.floor(sympy.exp(100))
    assert (round(E), round(-E, 2), round(real("5/2")), E // 1, 9 // E) == (3, Fraction("-2.72"), 2, 2, 3)


def test_numpy_and_sympy_on_the_left_do_not_round():
    third = real("1/3")
    assert sympy.Rational(1, 3) * third == Fraction(1, 9)
    assert (sympy.eye(2) @ A).tolist() == A.tolist()
    assert (np.int64(1) - third, np.int64(1) / third, np.square(third)) == (Fraction(2, 3), 3, Fraction(1, 9))
    assert np.float64(0.3) < third < np.float64(0.4)
    assert (np.eye(2) * third).tolist() == (eye(2) / 3).tolist()
    with pytest.raises(InputError, match=r"np\.arctan has no exact version"):
        np.arctan(third)


def test_indexing_as_with_arrays():
    assert (A[1][0], list(A[1]), float(A[1:, 1:]), abs(-A[1:, 1:])) == (3, [3, 4], 4.0, 4)
    assert A[[False, True]].tolist() == [[3, 4]]
    assert A[..., 1].tolist() == [[2], [4]]


@pytest.mark.parametrize("call", [lambda: eye(2.5), lambda: eye(-1), lambda: eye(10**6), lambda: A[0, 0, 0]])
def test_bad_sizes_are_refused(call):
    with pytest.raises(InputError):
        call()


def test_infinity_is_neutral_in_a_maximum():
    assert maximum(-math.inf, 3) == 3


@pytest.mark.parametrize("radius", [1, Fraction(7, 3)])
def test_a_large_dense_spectral_radius_is_exact_and_narrow(radius):
    rng = np.random.default_rng(0)
    turn = matrix([[3, 4], [-4, 3]]) / 5
    T = matrix(rng.integers(-3, 4, (30, 30)))
    X = T @ block([[turn, 0], [0, rng.normal(size=(28, 28)) / 20]]) @ T**-1 * radius
    lower, upper = spectral_radius(X).enclose(Fraction(1, 10**100))
    assert lower <= radius <= upper
    assert spectral_radius(X) == radius
    assert spectral_radius(X) < radius + Fraction(1, 10**400)


def test_a_large_singular_gram_matrix_has_least_eigenvalue_exactly_zero():
    X = matrix(np.random.default_rng(0).integers(-9, 10, (20, 5)))
    assert eig_min(X @ X.T).rational() == 0
    assert eig_min(X @ X.T - eye(20) / 10**30).rational() != 0


@pytest.mark.parametrize("gap", [Fraction(1, 10**12), Fraction(1, 10**200)])
def test_the_spectral_radius_of_a_tight_cluster(gap):
    """The eigenvalues are 1 + gap w, for the fifth roots w of 32."""
    cycle = shift_matrix(5) + 32 * shift_matrix(5).T ** 4
    radius = spectral_radius(eye(5) + gap * cycle)
    for bits in (96, 256, 1024):
        low, high = (fraction(end) for end in endpoints(radius.ball(bits)))
        assert low <= 1 + 2 * gap <= high < low + Fraction(1, 2 ** (bits // 3))
