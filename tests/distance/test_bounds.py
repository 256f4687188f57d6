"""Each kind of lower bound on its own, where a good upper bound cannot hide a fault."""

import itertools
import math
import random

import numpy as np
import pytest
from flint import acb, arb, fmpq, fmpq_mat

from lticheck.control.distance import DistanceSolver, kernel
from lticheck.control.distance.balls import Pencil, RightInverse
from lticheck.control.distance.budget import SolverBudget
from lticheck.control.distance.crude import krylov_bound
from lticheck.control.distance.descent import UPPER
from lticheck.control.distance.rings import Rings
from lticheck.control.distance.scaling import scaled_pair
from lticheck.exact.precision import working_precision
from lticheck.exact.rationals import dyadic

NINE_POINTS = list(itertools.product([-1, 0, 1], repeat=2))


def exact(x):
    return fmpq(*x.as_integer_ratio())


def split(M):
    n = M.nrows()
    return fmpq_mat([row[:n] for row in M.tolist()]), fmpq_mat([row[n:] for row in M.tolist()])


def least_sigma(M, points):
    return np.linalg.svd(M - np.reshape(points, (-1, 1, 1)) * np.eye(*M.shape), compute_uv=False)[:, -1].min()


def searched_cells(M, rtol):
    cells, state = np.empty((20_000, 4)), np.zeros(8)
    state[UPPER] = 100
    kernel.search(M, cells, state, rtol, 1500.0)
    cells = cells[: int(state[kernel.COUNT])]
    return cells[(cells[:, kernel.BOUND] > 0) & (cells[:, kernel.BOUND] < math.inf)].tolist()


@pytest.mark.parametrize("seed", range(30))
def test_every_cell_bound_holds_across_its_cell(seed):
    rng = np.random.default_rng(seed)
    n = 2 + seed % 5
    M = rng.uniform(-1, 1, (n, n + 1))
    M[:, :n] = np.triu(M[:, :n]) + np.eye(n, k=-1) * 10.0 ** -(seed % 3)
    M[1:, n] = 0
    cells = searched_cells(M, 1e-4)
    assert cells
    for x, y, half, bound in cells:
        assert least_sigma(M, [complex(x + i * half, y + j * half) for i, j in NINE_POINTS]) >= bound - 1e-15


@pytest.mark.parametrize("seed", range(40))
def test_the_smallest_cells_allow_for_rounding(pairs, sigma_exceeds, seed):
    pair = scaled_pair(*pairs.nasty(seed))
    A, H = split(pair.exact())
    for cell in sorted(searched_cells(pair.floats, 1e-3), key=lambda cell: cell[kernel.HALF])[:6]:
        x, y, half, bound = map(exact, cell)
        assert all(sigma_exceeds(A, H, x + i * half, y + j * half, bound) for i, j in NINE_POINTS[::2])


@pytest.mark.parametrize("n", [2, 3, 5, 26])
def test_a_right_inverse_proves_no_more_than_is_true(pairs, n):
    dice, proved = random.Random(n), 0
    M = pairs.build(n, n + 1, lambda i, j: fmpq(dice.randint(-64, 64), 64))
    floats = np.array([[float(x) for x in row] for row in M.tolist()])
    with working_precision(256):
        for _ in range(12 if n < 26 else 3):
            s = complex(dice.uniform(-1, 1), dice.uniform(0, 1))
            inverse = RightInverse(Pencil(M, 36), acb(s))
            for half in (0.5, 0.2, 0.1, 0.03, 0.001):
                least = least_sigma(floats, [s + half * complex(i, j) for i, j in NINE_POINTS])
                assert not inverse.proves(arb(half), arb(least * (1 + 1e-9)))
                proved += inverse.proves(arb(half), arb(least * 0.9))
    assert proved >= 3


@pytest.mark.parametrize("n", [2, 3, 5, 26])
def test_the_tail_of_a_right_inverse_is_bounded(pairs, n):
    dice, bounded = random.Random(n), 0
    M = pairs.build(n, n + 1, lambda i, j: fmpq(dice.randint(-64, 64), 64))
    X = np.linalg.pinv(np.array([[float(x) for x in row] for row in M.tolist()]) - 0.25j * np.eye(n, n + 1))
    with working_precision(256):
        inverse = RightInverse(Pencil(M, 36), acb(0.25j))
        for half in np.geomspace(1e-3, 2, 40):
            if (tail := inverse.tail_below(arb(half), arb(10**6))) is not None:
                bounded += 1
                for z in half * 2**0.5 * np.exp(1j * np.arange(12) / 2):
                    rest = X @ np.linalg.inv(np.eye(n) - z * X[:n]) - X - z * X @ X[:n]
                    assert np.linalg.norm(rest, 2) <= float(tail)
    assert bounded >= 10


@pytest.mark.parametrize("n", [2, 4, 9])
@pytest.mark.parametrize(("centre", "radius"), [(1.0, None), (1.0, 0.3), (0.9, 0.5)])
def test_rings_prove_a_level_only_if_it_is_true(n, centre, radius):
    M, distance = np.eye(n, n + 1) + np.eye(n, n + 1, 1), math.sin(math.pi / (n + 1))
    rings = Rings(M, centre, centre + 1j * (radius or math.cos(math.pi / (n + 1))))
    assert rings.proves(distance * 0.99, 0.01, SolverBudget(1000, None)) or centre != 1
    for excess in (1e-2, 1e-4, 1e-7, 1e-13):
        assert not rings.proves(distance * (1 + excess), 0.01, SolverBudget(1000, None))


@pytest.mark.parametrize("seed", range(25))
def test_the_krylov_bound_is_positive_and_below_the_distance(pairs, seed):
    A, H = pairs.nasty(seed)
    assert 0 < krylov_bound(A, H) <= DistanceSolver(A, H).enclose(0.25, work=1000)[1]


@pytest.mark.parametrize("seed", range(10))
def test_scaling_is_exact(pairs, seed):
    A, H = pairs.nasty(seed)
    pair, n = scaled_pair(A, H), A.nrows()
    a, h = split(pair.exact() * pair.scale)
    assert (a + pairs.build(n, n, lambda i, j: pair.shift * (i == j)), h) == (A, H)
    assert abs(pair.floats).max() == 1


def test_a_sample_on_an_exactly_singular_pencil_is_an_upper_bound():
    with working_precision(128):
        sample = Pencil(fmpq_mat([[1, 0, 1], [0, 0, 0]]), 36).sample(acb(0))
    assert 0 <= dyadic(sample.upper) < fmpq(1, 10**30)
