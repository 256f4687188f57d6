"""The numbers that the notes quote, and the helpers that the claims are written with, against values derived apart."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from lticheck.properties import corollary_c1, lemma_1, lemma_1_proof, theorem_4_proof, theorem_5_proof
from lticheck.properties.families import X2, X4, X5, W, jordan, unit, weak_chain
from lticheck.properties.notation import Blocks, least_coupling

from lticheck import (
    System,
    controllability_index,
    diag,
    distance_to_uncontrollability,
    gramian,
    matrix,
    norm,
    real,
    staircase,
)
from lticheck.reading.hooks import callee

T = Fraction(1, 1000)


def ratio(claim, **arguments):
    relation = claim.body(**arguments)
    return float(relation.left / relation.right)


def distance(S):
    return distance_to_uncontrollability(S.A, S.H)


def test_x2_keeps_its_distance_while_its_gramian_fades():
    S = X2(T)
    assert distance(S) >= Fraction(866, 1000)
    assert gramian(S.A, S.H, controllability_index(S.A, S.H)) == diag([1, T**2])


def test_x4_keeps_its_distance_while_its_coupling_fades():
    S = X4(T)
    assert float(distance(S)) == pytest.approx(1 / math.sqrt(2), abs=1e-3)
    assert least_coupling(S) == T
    assert gramian(S.A, S.H, controllability_index(S.A, S.H)) == diag([1, 1, 1, T**2])


def test_x5_has_three_blocks():
    assert staircase(X5(T).A, X5(T).H).blocks == [2, 2, 1]


@pytest.mark.parametrize("n", [2, 3, 5])
def test_w_has_index_one_and_a_faint_second_state(n):
    S = W(n)
    assert controllability_index(S.A, S.H) == 1
    assert distance(S) >= Fraction(1, 2 * (n + 1))
    assert gramian(S.A, S.H, math.inf)[1, 1] <= Fraction(16, 12 * 4**n) + Fraction(4, 3 * 16**n)


@pytest.mark.parametrize(("n", "limit"), [(2, Fraction(1, 15)), (3, Fraction(17, 3375))])
def test_the_stationary_variance_of_system_9(n, limit):
    S = weak_chain(n, Fraction(1, 4))
    assert gramian(S.A, S.H, math.inf)[1, 1] == limit


@pytest.mark.parametrize("n", [1, 2, 5])
def test_the_shift_attains_the_constants_of_lemma_1_and_its_corollary(n):
    S = System(jordan(n, 0) if n > 1 else [[1]], unit(n, n))
    assert ratio(lemma_1.powers_grow_polynomially, S=S, k=1) == pytest.approx(math.exp(1 - n))
    assert ratio(corollary_c1.gramian_grows_polynomially, S=S, k=1) == pytest.approx(math.exp(2 - 2 * n))


def test_clearing_the_diagonal_raises_the_norm_of_the_listed_matrix():
    golden = (1 + math.sqrt(5)) / 2
    D = matrix(lemma_1_proof.clearing_the_diagonal.known[0]["D"])
    assert float(norm(D - lemma_1_proof.diagonal_part(D)) / norm(D)) == pytest.approx(golden / math.sqrt(2))


def test_the_printed_recursion_fails_with_one_input_by_48_to_32():
    claim = theorem_5_proof.printed_recursion
    second_row = callee(claim.body)(**claim.known[0]).relations()[1]
    assert (second_row.left == 48) & (second_row.right == 32)


def test_the_explicit_bound_agrees_with_its_formula_in_the_staircase_basis():
    A = matrix([[1, 2, 0, 1, 0], [0, 1, 3, 0, 1], [2, 0, 1, 1, 0], [1, 1, 0, 2, 1], [0, 3, 1, 0, 1]]) / 7
    H = matrix([[1, 0], [2, 1], [0, 1], [1, 1], [0, 3]]) / 5
    form, mu = staircase(A, H), 0.125
    H1, A11, A21 = map(np.asarray, (form.coupling_block(0), form.block(0, 0), form.block(1, 0)))
    M = max(np.linalg.norm(X, 2) for X in (A, H))
    Xi = np.array([[1, 1, 1 / mu], [M / mu, (2 + M) / mu, M / mu], [0, 0, 1 / mu]])
    Lambda = np.linalg.solve(H1, A11) @ np.linalg.pinv(A21)
    alpha = [np.linalg.norm(np.linalg.inv(H1), 2), np.linalg.norm(Lambda, 2), 1 / mu]

    relation = theorem_5_proof.explicit_bound(System(A, H), real("1/8"))
    assert form.blocks == [2, 2, 1]
    assert float(relation.right) == pytest.approx(np.linalg.norm(Xi @ Xi, 2) * np.linalg.norm(alpha))


def test_with_one_input_the_proof_builds_the_only_lambda():
    b = Blocks(System([[1, 2, 3, 4], [5, 6, 7, 8], [0, 9, 1, 2], [0, 0, 3, 4]], [2, 0, 0, 0]))
    assert b.Pi(3) == matrix([[Fraction(1, 2 * 5 * 9)]])
    assert all(b.Lambda(k) == b.least_Lambda(k) for k in (2, 3))


@pytest.mark.parametrize("square", ["0", "1/100", "1/2", "1", "2", "4", "9", "25", "1000"])
def test_the_gaussian_tail_is_a_lower_bound_and_sharp_up_to_one(square):
    with mpmath.workdps(60):
        value = Fraction(square)
        tail = Fraction(str(mpmath.erfc(mpmath.sqrt(mpmath.mpf(value.numerator) / value.denominator / 2))))
    bound = theorem_4_proof.gaussian_tail(real(square))
    assert bound <= tail
    assert value > 1 or tail - bound <= Fraction(1, 10**9)
