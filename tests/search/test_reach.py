"""Each kind of counterexample that chance does not reach is found by a default search."""

from fractions import Fraction
from itertools import combinations
from random import Random

import pytest
from hypothesis import assume
from hypothesis import strategies as st

import lticheck as lt
from lticheck import claim, det, eye, matrix, norm, spectral_radius, trace
from lticheck.claims.model import Settings
from lticheck.search.certify.judging import Status
from lticheck.search.climb.screen.case import Case
from lticheck.search.climb.solving import Solver
from lticheck.search.sampled import SampledClaim, genome_of
from lticheck.strategies import definite_matrices, matrices, reals, stable_matrices, systems

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def exactly(count, elements):
    return st.lists(elements, min_size=count, max_size=count)


def is_refuted(body, examples=8000, **strategies):
    tested = claim("reach", examples=examples, **strategies)(body)
    tested.search(ledger := tested.ledger(Settings()))
    return Status.VIOLATED in ledger.first


@pytest.mark.parametrize(
    ("body", "strategy"),
    [
        (lambda x: 1 if x == 0.371 else 0, reals(-1, 1)),
        (lambda x: 1 if x + 0.371 == 0 else 0, reals(-1, 1)),
        (lambda x: 1 if 3 * x == 2 else 0, reals()),
        (lambda x: 1 if lt.real(x) == 7919 else 0, st.integers()),
        (lambda x: 1 if x == 0.371 * eye(2) else 0, matrices(2)),
    ],
)
def test_simple_fractions_and_the_numbers_of_the_claim_are_tried(body, strategy):
    assert is_refuted(lambda x: body(x) == 0, 1500, x=strategy)


def test_a_determinant_among_the_premises_is_solved_for():
    def conditioned(A):
        assume(det(A) == 1)
        return norm(A) * norm(lt.inv(A)) <= 26

    assert is_refuted(conditioned, A=matrices(3, max_norm=3))


def test_a_matrix_equation_among_the_premises_is_solved_for():
    def slow(A, P):
        assume(A.T @ P @ A - P + eye(3) == lt.zeros(3, 3))
        assume(spectral_radius(A) >= 0.7)
        return norm(P) <= 20

    assert is_refuted(slow, A=stable_matrices(3), P=definite_matrices(3))


@pytest.mark.thorough
def test_a_true_claim_gets_examples_that_meet_its_equation():
    @claim("lyapunov", A=stable_matrices(3), P=definite_matrices(3))
    def lyapunov(A, P):
        assume(A.T @ P @ A - P + eye(3) == lt.zeros(3, 3))
        return norm(P) * (1 - spectral_radius(A) ** 2) >= 0.5

    assert SampledClaim.decide(lyapunov, Settings()).verdict == "passed"


@pytest.mark.parametrize("length", [norm, lambda x: trace(x.T @ x)])
def test_a_unit_vector_is_made_exact(length):
    def numerical_radius(x):
        assume(length(x) == 1)
        return trace(x.T @ lt.shift_matrix(4) @ x) <= 0.8

    assert is_refuted(numerical_radius, x=matrices(4, 1))


def test_a_conclusion_that_two_sides_differ_is_solved_as_an_equation():
    def no_pole(A):
        assume(abs(det(A)) > 0.2)
        assume(trace(A) < -0.5)
        return det(A - 0.37 * eye(3)) != 0

    assert is_refuted(no_pole, A=matrices(3, max_norm=1))


def test_solving_changes_no_entry_that_its_strategy_would_clip():
    @claim("weights", x=reals(0, 1), y=reals(0, 1), z=reals(0, 1))
    def weights(x, y, z):
        assume(x + 7 * y + 11 * z == Fraction(100, 17))
        return x <= 1

    near = weights.subject.run(genome_of({"x": 1.0, "y": 0.5, "z": 0.125668}), random := Random(0)).genome
    trials = [weights.subject.run(x, random) for x in Solver(weights.subject, random).candidates(near)]
    assert [(trial.decided, trial.arguments["x"].rational()) for trial in trials] == [(True, 1)] * 3


@pytest.mark.thorough
def test_equations_that_are_linear_in_no_entry_are_met_by_a_sparse_example():
    def chain(A, B):
        assume((A @ A == 0 * A) & (B @ B == 0 * A) & ((A @ B) ** 2 == 0 * A))
        return norm((A + B) ** 4) <= 0.5

    assert is_refuted(chain, 60_000, A=matrices(5), B=matrices(5))


def test_a_walk_over_whole_numbers_finds_the_largest_determinant():
    def bounded(a):
        return det(matrix([a[7 * i : 7 * i + 7] for i in range(7)])) <= 31

    assert is_refuted(bounded, a=exactly(49, st.integers(0, 1)))


@pytest.mark.thorough
def test_a_premise_on_a_count_of_booleans_steers_the_walk():
    def connectivity(edges):
        assume(sum(edges) <= 15)
        L = [[0] * 10 for _ in range(10)]
        for (i, j), edge in zip(combinations(range(10), 2), edges, strict=True):
            if edge:
                L[i][j] = L[j][i] = -1
                L[i][i], L[j][j] = L[i][i] + 1, L[j][j] + 1
        return lt.eigvalsh(matrix(L))[1] <= 1.99

    assert is_refuted(connectivity, 30_000, edges=exactly(45, st.booleans()))


@pytest.mark.thorough
def test_signs_and_weights_are_climbed_in_turn():
    def volume(signs, w):
        return det(matrix([[signs[5 * i + j] * w[5 * i + j] for j in range(5)] for i in range(5)])) <= 47

    assert is_refuted(volume, 30_000, signs=exactly(25, st.sampled_from([-1, 1])), w=exactly(25, reals(0.5, 1)))


@pytest.mark.thorough
def test_gradients_reach_hundreds_of_entries():
    def causal_part(A):
        return norm(matrix([[A[i, j] if j <= i else 0 for j in range(16)] for i in range(16)])) <= 1.6 * norm(A)

    assert is_refuted(causal_part, 30_000, A=matrices(16))


@pytest.mark.thorough
def test_a_loop_is_followed_to_more_turns():
    def settles(A):
        assume(spectral_radius(A) <= 0.5)
        steps, X = 0, eye(3)
        while norm(X) > 0.5:
            steps, X = steps + 1, X @ A
        return steps <= 5

    assert is_refuted(settles, 20_000, A=stable_matrices(3, max_norm=1))


@pytest.mark.parametrize(("n", "is_empty"), [(2, True), (3, False)])
def test_a_case_knows_when_its_sizes_break_a_premise(n, is_empty):
    @claim("long", S=systems(n, 1))
    def long(S):
        assume(lt.controllability_index(S.A, S.H) >= 3)
        return norm(S.A) <= 1

    assert Case(long.subject, long.subject.drawn(random := Random(0)), random).is_empty == is_empty
