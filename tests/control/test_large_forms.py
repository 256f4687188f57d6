"""Couplings and Gramians of systems too large for plain ball arithmetic."""

import math
import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb_mat

from lticheck import diag, eye, gramian, inv, matrix, norm, rank, sigma_min, staircase
from lticheck.exact.precision import working_precision


def reflection(n):
    v = matrix([1 + i % 5 for i in range(n)])
    return matrix((eye(n) - v @ v.T * 2 / (v.T @ v)[0, 0]).exact())


def encloses(value, expected, rtol=1e-9):
    lower, upper = value.enclose(rtol)
    return lower <= expected <= upper and upper - lower <= Fraction(rtol) * expected


def test_the_couplings_of_a_rotated_hessenberg_matrix_are_its_subdiagonal():
    n, rng = 60, random.Random(0)
    weights = [Fraction(rng.randint(1, 9), 10 ** rng.choice([1, 1, 1, 12])) for _ in range(n)]
    A = [[weights[i] if j == i - 1 else Fraction(rng.randint(-9, 9) * (j >= i), 7) for j in range(n)] for i in range(n)]
    Q = reflection(n)
    form = staircase(Q @ A @ Q, Q[:, 0] * weights[0])
    assert all(encloses(coupling, weight) for coupling, weight in zip(form.couplings, weights, strict=True))
    assert (form.U - Q).ball().contains(arb_mat(n, n))


@pytest.mark.parametrize("seed", range(12))
def test_the_enclosed_basis_holds_the_exact_one(seed):
    rng = random.Random(seed)
    n, r = rng.randint(11, 16), rng.randint(1, 3)
    A, H = ([[rng.choice([0] * 10 + [1, -2]) for _ in range(m)] for _ in range(n)] for m in (n, r))
    Q = reflection(n) if seed % 2 else eye(n)
    form = staircase(Q @ A @ Q, Q @ H)
    U = form.U.ball()
    with working_precision(4000):
        columns = arb_mat(form.basis.exact()).transpose().tolist()
        unit = arb_mat([[x / sum(y * y for y in column).sqrt() for x in column] for column in columns]).transpose()
    assert U.overlaps(unit)
    assert max(float(entry.rad()) for entry in U.entries()) < 1e-20
    for i, coupling in enumerate(form.couplings):
        assert float(coupling) == pytest.approx(np.linalg.svd(np.asarray(form.coupling_block(i)), compute_uv=False)[-1])


@pytest.mark.parametrize("k", [70, 1000, math.inf])
def test_a_tiny_least_singular_value_keeps_its_digits(k):
    n, rho = 70 if k == 70 else 20, Fraction(1, 1000)
    Q, shift = reflection(n), matrix(np.eye(n, k=-1)) * rho
    assert encloses(sigma_min(gramian(Q @ shift @ Q, Q[:, 0], k)), rho ** (2 * n - 2))


@pytest.mark.parametrize(("r", "k"), [(1, 18), (2, 9), (2, 18), (3, 50)])
def test_the_gramian_and_its_inverse_hold_the_exact_ones(r, k):
    rng = np.random.default_rng(k)
    A, H = matrix(rng.integers(-9, 10, (18, 18)) / 64), matrix(rng.integers(-9, 10, (18, r)))
    exact = sum((A**i @ H @ H.T @ A.T**i for i in range(k)), 0).exact()
    assert gramian(A, H, k).exact() == exact
    with working_precision(2000), mpmath.workdps(200):
        assert gramian(A, H, k).ball().overlaps(arb_mat(exact))
        assert inv(gramian(A, H, k)).ball().overlaps(arb_mat(exact).inv())
        rows = [[mpmath.mpf(int(x.p)) / int(x.q) for x in row] for row in exact.tolist()]
        least = Fraction(mpmath.nstr(min(mpmath.eigsy(mpmath.matrix(rows), eigvals_only=True)), 60))
    assert encloses(sigma_min(gramian(A, H, k)), least)


def test_a_singular_gramian_is_exactly_singular():
    n = 45
    A, H = diag([Fraction(1, 2 + i % 44) for i in range(n)]), [1] * n
    assert sigma_min(gramian(A, H, n)).enclose() == (0, 0)
    assert [rank(gramian(A, H, k)) for k in (0, 7, n)] == [0, 7, 44]
    assert norm(gramian(A, H, 2)[:2, :2] - [["5/4", "7/6"], ["7/6", "10/9"]]) == 0
