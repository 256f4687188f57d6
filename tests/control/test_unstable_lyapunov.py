"""Large Lyapunov equations whose A is not stable. Each Q is made from a chosen X, so the answer is known exactly."""

from random import Random

import numpy as np
import pytest
from flint import arb_mat, fmpq, fmpq_mat

import lticheck as lt
from lticheck.control import lyapunov, separation
from lticheck.exact.float_balls import FloatBall
from lticheck.exact.matrix import from_exact
from lticheck.exact.node import TooWide
from lticheck.exact.precision import FIRST, SECOND, working_precision


def dense(random, n):
    return fmpq_mat(n, n, [fmpq(random.randint(-999, 999), 997) for _ in range(n * n)])


def defective(random, n):
    """Jordan blocks at 3 and at -1/2, reflected."""
    T, v = fmpq_mat(n, n), fmpq_mat(n, 1, [random.randint(1, 5) for _ in range(n)])
    for i in range(n):
        T[i, i] = 3 if i < n // 2 else fmpq(-1, 2)
        T[max(i - 1, 0), i] += fmpq(min(i, 1), 4)
    H = T**0 - v * v.transpose() * (2 / (v.transpose() * v)[0, 0])
    return H * T * H


@pytest.mark.parametrize("discrete", [True, False])
@pytest.mark.parametrize(("make", "n"), [(dense, 13), (dense, 100), (defective, 14), (defective, 60)])
def test_the_solution_is_enclosed_without_the_closed_form(monkeypatch, make, n, discrete):
    monkeypatch.delattr(lyapunov, "closed_form")
    random = Random(n)
    A, X = make(random, n), (M := dense(random, n)) + M.transpose()
    Q = -lyapunov.residual(A, X, X * 0, discrete)
    solution = (lt.dlyap if discrete else lt.lyap)(from_exact(A), from_exact(Q))
    for bits, digits in ((FIRST, 12), (SECOND, 55)):
        ball = solution.ball(bits)
        with working_precision(2000):
            assert ball.contains(arb_mat(X)) and ball[0, 0].rad() < 10.0**-digits


@pytest.mark.parametrize("power", [-200, 200])
def test_the_scale_of_a_continuous_equation_does_not_matter(monkeypatch, power):
    monkeypatch.delattr(lyapunov, "closed_form")
    A, X = dense(Random(1), 20) * fmpq(10) ** power, fmpq_mat(20, 20, [1] * 400)
    ball = lt.lyap(from_exact(A), from_exact(-lyapunov.residual(A, X, X * 0, False))).ball()
    assert ball.contains(arb_mat(X)) and ball[0, 0].rad() < 1e-12


@pytest.mark.parametrize("method", [separation._by_eigenvectors, separation._by_schur_form])
@pytest.mark.parametrize("discrete", [True, False])
@pytest.mark.parametrize("seed", range(25))
def test_the_amplification_bounds_that_of_a_member_of_the_ball(method, discrete, seed):
    random = np.random.default_rng(seed)
    I = np.eye(n := random.integers(1, 7))
    A = random.normal(size=(n, n))
    A = np.triu(A) if seed % 2 else A
    member = A + 1e-13 * np.linalg.qr(random.normal(size=(n, n)))[0]
    operator = np.kron(member, member) - np.kron(I, I) if discrete else np.kron(member, I) + np.kron(I, member)
    assert method(FloatBall(A, 1.1e-13), discrete) >= 1 / np.linalg.svdvals(operator)[-1]


@pytest.mark.parametrize(("diagonal", "discrete"), [([1, -1.001], False), ([2, 0.5001], True)])
def test_a_ball_with_a_singular_member_gets_no_bound(diagonal, discrete):
    assert separation.amplification(FloatBall(np.diag(diagonal)), discrete) > 999
    with pytest.raises(TooWide):
        separation.amplification(FloatBall(np.diag(diagonal), 1e-3), discrete)
