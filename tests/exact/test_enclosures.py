"""Enclosures hold the answer of an independent oracle, at random precisions, and narrow as precision grows."""

import math
import random
from fractions import Fraction

import mpmath as mp
import pytest
import sympy

import lticheck as lc
from lticheck.exact.node import TooWide
from lticheck.exact.precision import FIRST
from lticheck.exact.rationals import endpoints, fraction


@pytest.fixture(autouse=True)
def oracle_precision():
    with mp.workprec(3000):
        yield


def to_mp(x):
    return mp.mpf(x.numerator) / x.denominator


def random_matrix(rng, rows, columns):
    kind = rng.choice(["small", "float", "spread", "extreme", "repeated", "low rank"])
    scale = Fraction(2) ** rng.choice([-1100, 1100]) if kind == "extreme" else 1

    def entry(i, j):
        if kind == "small":
            return Fraction(rng.randint(-2, 2), rng.randint(1, 3))
        if kind == "repeated":
            return Fraction(int(i == j), 3)
        if kind == "low rank":
            return Fraction((i + 1) * (j + 2), 7) + Fraction(rng.randint(-1, 1), 10**30)
        return Fraction(rng.gauss(0, 1)) * scale * (Fraction(10) ** rng.randint(-12, 12) if kind == "spread" else 1)

    return [[entry(i, j) for j in range(columns)] for i in range(rows)]


def assert_encloses(value, truth, rng, scale=0):
    slack = (abs(truth) + scale) * mp.mpf(2) ** -900  # The oracle's own error.
    for bits in (FIRST, rng.randint(100, 700)):
        try:
            lower, upper = (to_mp(fraction(end)) for end in endpoints(value.ball(bits)))
        except TooWide:
            continue
        assert lower - slack <= truth <= upper + slack
    lower, upper = map(to_mp, value.enclose(rtol=1e-30))
    assert lower - slack <= truth <= upper + slack
    assert upper - lower <= abs(truth) * 1e-30 + slack


@pytest.mark.parametrize("seed", range(60))
def test_singular_values(seed):
    rng = random.Random(seed)
    X = random_matrix(rng, rng.randint(1, 5), rng.randint(1, 5))
    values = mp.svd_r(mp.matrix([[to_mp(x) for x in row] for row in X]), compute_uv=False)
    assert_encloses(lc.norm(X), max(values), rng)
    assert_encloses(lc.sigma_min(X), min(values), rng, scale=max(values))


@pytest.mark.parametrize("seed", range(40))
def test_eigenvalues(seed):
    rng = random.Random(seed)
    n = rng.randint(2, 4)
    X = random_matrix(rng, n, n)
    oracle = mp.matrix([[to_mp(x) for x in row] for row in X])
    size = mp.mnorm(oracle)
    radius = size * max(abs(x) for x in mp.eig(oracle / size, left=False, right=False))
    assert_encloses(lc.spectral_radius(X), radius, rng, scale=size * 2**200)
    symmetric = lc.matrix(X) + lc.matrix(X).T
    assert_encloses(lc.eig_min(symmetric), min(mp.eigsy(oracle + oracle.T, eigvals_only=True)), rng, scale=size)


@pytest.mark.parametrize("seed", range(20))
def test_spectra_of_irrational_matrices(seed):
    rng = random.Random(seed)
    X = rng.choice([[[1, 1], [0, 1]], [[rng.randint(-3, 3) or 1 for _ in range(2)] for _ in range(2)]])
    oracle = mp.matrix(X) * mp.pi
    assert_encloses(lc.norm(lc.matrix(X) * lc.PI), max(mp.svd_r(oracle, compute_uv=False)), rng)
    radius = max(abs(x) for x in mp.eig(oracle, left=False, right=False))
    lower, upper = (to_mp(fraction(end)) for end in endpoints(lc.spectral_radius(lc.matrix(X) * lc.PI).ball(256)))
    assert lower - 1e-200 <= radius <= upper + 1e-200 < lower + 1e-30


FORMULAS = [
    lambda f, x, y: f.sqrt(x) + f.exp(y) / 3,
    lambda f, x, y: f.log(x) * f.sin(y) - f.cos(x * y),
    lambda f, x, y: x**y + abs(y) ** 3,
    lambda f, x, y: (x - y) ** 2 / (x + 1) ** -3,
    lambda f, x, y: 2**x - f.exp(f.log(x)),
]


@pytest.mark.parametrize("seed", range(40))
def test_scalar_formulas(seed):
    rng = random.Random(seed)
    formula = FORMULAS[seed % len(FORMULAS)]
    x, y = Fraction(rng.randint(1, 999), rng.randint(1, 99)), Fraction(rng.randint(-99, 99), rng.randint(1, 99))
    assert_encloses(formula(lc, lc.real(x), lc.real(y)), formula(mp, to_mp(x), to_mp(y)), rng)


@pytest.mark.parametrize("seed", range(25))
def test_exact_matrix_functions_match_sympy(seed):
    rng = random.Random(seed)
    n, r, k = rng.randint(1, 4), rng.randint(1, 3), rng.randint(0, 9)
    A = sympy.Matrix(n, n, lambda *_: sympy.Rational(rng.randint(-1, 1), 5))
    H = sympy.Matrix(n, r, lambda *_: rng.randint(-1, 1))
    expected = sum((A**i * H * H.T * (A**i).T for i in range(k)), sympy.zeros(n))
    limit = lc.gramian(A, H, math.inf)
    for ours, theirs in [(lc.gramian(A, H, k), expected), (lc.pinv(H), H.pinv()), (lc.matrix(A) ** k, A**k)]:
        assert ours.ball().overlaps(lc.matrix(theirs).ball(500))
        assert sympy.Matrix(ours.tolist()) == theirs
    assert limit.ball().contains(lc.matrix(limit.exact()).ball(2000))
    assert limit == A @ sympy.Matrix(limit.tolist()) @ A.T + H * H.T
    assert (lc.rank(H), lc.det(A), lc.trace(A)) == (H.rank(), A.det(), A.trace())


def test_nothing_overflows():
    assert (lc.E * 10**6) ** 99 > 10**630
    assert lc.norm(lc.matrix([[2, 1], [0, 2]]) ** 10**6) > lc.real(2) ** 10**6
    lower, upper = lc.sigma_min([[1, 1], [1, 1 + Fraction(2, 10**300)]]).enclose(1e-9)
    assert float(lower) == pytest.approx(1e-300) == float(upper)


def test_long_chains_of_operations_do_not_overflow_the_stack():
    x = lc.matrix([1, 0])
    for _ in range(3000):
        x = lc.matrix([[1, 0], [1, 1]]) @ x
    assert x[1, 0] == 3000
    assert lc.norm(x) > 3000


@pytest.mark.thorough
def test_the_infinite_gramian_of_a_rotated_jordan_block_near_the_circle():
    n, v = 20, lc.matrix(list(range(1, 21)))
    J = lc.matrix([[1 - Fraction(1, 10**9) if i == j else int(j == i + 1) for j in range(n)] for i in range(n)])
    Q = lc.eye(n) - 2 * v @ v.T / (v.T @ v)
    rotated, plain = lc.gramian(Q @ J @ Q, Q[:, -1], math.inf), lc.gramian(J, lc.eye(n)[:, -1], math.inf)
    assert abs(lc.norm(rotated) / lc.norm(plain) - 1) < Fraction(1, 10**9)
