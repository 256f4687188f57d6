"""The solver against closed forms and independent oracles."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, fmpq, fmpq_mat
from scipy.optimize import minimize

from lticheck.control.distance import DistanceSolver
from lticheck.errors import InputError
from lticheck.exact.precision import working_precision

TEN = fmpq(10)


def exact(x):
    return fmpq(*Fraction(x).as_integer_ratio())


def from_floats(X):
    return fmpq_mat([[exact(x) for x in row] for row in X.tolist()])


def enclosure(A, H, rtol):
    lower, upper = DistanceSolver(A, H).enclose(rtol, work=4_000_000)
    assert upper - lower <= exact(rtol) * upper
    return lower, upper


def eigenvalues(A):
    """To 120 digits of the largest entry, by mpmath."""
    scale = max(map(abs, A.entries()))
    with mpmath.workdps(120):
        rows = [[mpmath.mpf(int(x.p)) / int(x.q) for x in row] for row in (A / scale).tolist()]
        values = mpmath.eig(mpmath.matrix(rows), right=False)
        return [[fmpq(int(part * 2**400), 2**400) * scale for part in (z.real, z.imag)] for z in values]


@pytest.mark.parametrize("rotated", [False, True])
@pytest.mark.parametrize(("n", "rtol"), [(1, 1e-10), (2, 1e-10), (3, 1e-10), (6, 1e-10), (13, 1e-8), (30, 1e-6)])
def test_the_integrator_whose_minimisers_fill_a_circle(pairs, n, rtol, rotated):
    A, H = pairs.integrator(n, fmpq(1, 3))
    A, H = pairs.rotate(A, H) if rotated else (A, H)
    lower, upper = DistanceSolver(A, H).enclose(rtol, work=10_000)
    assert upper - lower <= exact(rtol) * upper
    with working_precision(200):
        assert arb(lower) < arb.sin_pi_fmpq(fmpq(1, n + 1)) / 3 < arb(upper)


@pytest.mark.parametrize("rotated", [False, True])
@pytest.mark.parametrize("scale", [0, 300, -300, 5000])
@pytest.mark.parametrize("weakness", [1, 9, 17, 40, 400])
def test_the_weakest_of_separately_driven_modes_decides(pairs, weakness, scale, rotated):
    gains = [1, TEN**-weakness, 3 * TEN**-weakness]
    A = pairs.build(3, 3, lambda i, j: fmpq(i + 1, 3) * (i == j) * TEN**scale)
    H = pairs.build(3, 3, lambda i, j: gains[i] * (i == j) * TEN**scale)
    lower, upper = enclosure(*(pairs.rotate(A, H) if rotated else (A, H)), 1e-8)
    assert lower <= TEN ** (scale - weakness) <= upper


@pytest.mark.parametrize("weakness", [1, 12, 30, 600])
def test_a_weak_link_in_a_rotated_jordan_block(pairs, weakness):
    A, H = fmpq_mat([[1, 0], [TEN**-weakness, 1]]), fmpq_mat([[1], [0]])
    lower, upper = enclosure(*pairs.rotate(A, H), 1e-10)
    assert lower <= TEN**-weakness <= upper


def test_a_complex_minimiser_is_found():
    solver = DistanceSolver(fmpq_mat([[1, 2], [-2, 1]]), fmpq_mat([[1, 0], [0, 1]]) / 7)
    lower, upper = solver.enclose(1e-10)
    assert lower <= fmpq(1, 7) <= upper
    assert [float(part) for part in solver.minimiser] == pytest.approx([1, 2])


def test_dependent_and_zero_columns_count_as_they_are():
    lower, upper = enclosure(fmpq_mat([[7]]), fmpq_mat([[3, 0, 4]]), 1e-12)
    assert lower <= 5 <= upper


def test_more_digits_than_floats_have(pairs):
    A, H = pairs.rotate(fmpq_mat([[0, 0], [fmpq(1, 3), 0]]), fmpq_mat([[1], [0]]))
    lower, upper = enclosure(A, H, 1e-30)
    assert lower <= fmpq(1, 3) <= upper


def test_many_states_with_a_distance_below_rounding(pairs):
    A = pairs.build(26, 26, lambda i, j: i * (i == j))
    H = pairs.build(26, 26, lambda i, j: (i == j) * (TEN**-18 if i == 9 else 1))
    lower, upper = enclosure(*pairs.rotate(A, H), 1e-6)
    assert lower <= TEN**-18 <= upper


@pytest.mark.parametrize("n", [2, 5, 14])
def test_an_uncontrollable_pair_gives_exactly_zero(pairs, n):
    A = pairs.build(n, n, lambda i, j: fmpq(i + 1, 7) * (i == j) + (i == j + 1 < n - 1))
    solver = DistanceSolver(*pairs.rotate(A, pairs.build(n, 1, lambda i, j: int(i == 0))))
    assert solver.enclose(0.25, work=1) == (0, 0)
    assert solver.estimate() == 0
    assert [float(part) for part in solver.minimiser] == pytest.approx([n / 7, 0], abs=1e-6)


@pytest.mark.parametrize("H", [fmpq_mat(2, 1), fmpq_mat(2, 0)], ids=["zero", "empty"])
@pytest.mark.parametrize("A", [fmpq_mat(2, 2), fmpq_mat([[1, 2], [3, 4]])], ids=["zero", "dense"])
def test_no_input_gives_exactly_zero(A, H):
    assert DistanceSolver(A, H).enclose(1e-6) == (0, 0)


@pytest.mark.parametrize("seed", range(24))
def test_random_pairs_agree_with_nelder_mead(seed):
    rng = np.random.default_rng(seed)
    n = 2 + seed % 6
    A, H = rng.normal(size=(n, n)), rng.normal(size=(n, 1 + seed % 2))

    def sigma(point):
        return np.linalg.svd(np.hstack([A - complex(*point) * np.eye(n), H]), compute_uv=False)[-1]

    starts = [(z.real, z.imag + 0.1) for z in np.linalg.eigvals(A)] + rng.normal(size=(4, 2)).tolist()
    best = min(minimize(sigma, start, method="Nelder-Mead", tol=1e-7).fun for start in starts)
    solver = DistanceSolver(from_floats(A), from_floats(H))
    lower, upper = solver.enclose(1e-8)
    assert float(lower) <= best
    assert float(upper) == pytest.approx(best, rel=1e-8)
    assert float(solver.estimate()) == pytest.approx(best, rel=1e-9)


@pytest.mark.parametrize("seed", range(100))
def test_nasty_pairs_pass_the_exact_oracle(pairs, sigma_exceeds, seed):
    A, H = pairs.nasty(seed)
    solver, bounds = DistanceSolver(A, H), []
    for rtol in (0.25, 1e-3, 1e-9):
        lower, upper = solver.enclose(rtol, work=2000)
        assert not sigma_exceeds(A, H, *solver.minimiser, upper)
        bounds.append((lower, upper))
    lowers, uppers = map(list, zip(*bounds, strict=True))
    assert lowers == sorted(lowers)
    assert uppers == sorted(uppers, reverse=True)
    assert 0 < lowers[0] <= lower <= upper
    for point in [solver.minimiser, *eigenvalues(A)]:
        assert sigma_exceeds(A, H, *point, lower)


def test_nearly_all_nasty_pairs_are_settled_within_a_small_budget(pairs):
    bounds = [DistanceSolver(*pairs.nasty(seed)).enclose(1e-3, work=80_000) for seed in range(100, 200)]
    assert sum(upper - lower <= upper / 1000 for lower, upper in bounds) >= 95


@pytest.mark.parametrize("seed", range(0, 60, 3))
def test_the_estimate_has_nine_digits_however_small_it_is(pairs, sigma_exceeds, seed):
    A, H = pairs.nasty(seed)
    solver = DistanceSolver(A, H)
    solver.enclose(0.25, work=500)
    estimate = solver.estimate()
    assert sigma_exceeds(A, H, *solver.minimiser, estimate * (1 - TEN**-9))
    assert not sigma_exceeds(A, H, *solver.minimiser, estimate * (1 + TEN**-9))


def test_small_budgets_add_up_and_repeat(pairs):
    def run():
        solver = DistanceSolver(*pairs.nasty(4))
        return [solver.enclose(1e-6, work=20) for _ in range(400)]

    bounds = run()
    assert bounds == run()
    assert bounds[0][0] < bounds[0][1] / 2
    assert bounds[-1][1] - bounds[-1][0] <= bounds[-1][1] / 10**6


@pytest.mark.parametrize("budget", [{"work": 0}, {"seconds": 0}])
def test_with_no_budget_the_bounds_are_wide_but_true(pairs, budget):
    lower, upper = DistanceSolver(*pairs.integrator(5, fmpq(1))).enclose(1e-6, **budget)
    assert 0 < lower < fmpq(1, 4) < fmpq(1, 2) <= upper


@pytest.mark.parametrize("rtol", [0, -1, math.nan])
def test_a_tolerance_must_be_positive(pairs, rtol):
    with pytest.raises(InputError, match="rtol must be positive"):
        DistanceSolver(*pairs.integrator(2, fmpq(1))).enclose(rtol)
