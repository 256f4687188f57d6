"""Generated values meet their premises by an independent oracle, reach the thin sets, and shrink."""

from collections import Counter
from fractions import Fraction
from random import Random

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import HealthCheck, Phase, find, given, settings
from hypothesis import strategies as st
from sympy.polys.matrices import DomainMatrix

from lticheck import PI, InputError, System, controllability_index, matrix, norm, real, staircase
from lticheck.search.climb.edits import Editor
from lticheck.search.draw.genes import Gene
from lticheck.strategies import matrices, perturbations, reals, systems
from lticheck.strategies.dice import Dice
from lticheck.strategies.regions import regions

QUICK = settings(
    database=None, derandomize=True, deadline=None, max_examples=25, suppress_health_check=[HealthCheck.too_slow]
)
SHRINKING = settings(QUICK, max_examples=500, phases=[Phase.generate, Phase.shrink])


def members(space, count):
    """Fresh members, and members that a search's edits led to."""
    random = Random(0)
    for _ in range(count):
        yield (member := space.sample(Dice(random)))
        moved = Editor(random)((Gene("x", "member", space.grids(member), space, member),))
        if moved and (neighbour := space.nearest(moved[0].value)) is not None:
            yield neighbour


def exact(X):
    return DomainMatrix.from_Matrix(sympy.Matrix(X.tolist())).to_field()


def is_semidefinite(X):
    return all(c * (-1) ** k >= 0 for k, c in enumerate(X.charpoly()))


def norm_at_most(X, bound):
    gram = exact(X).transpose() * exact(X)
    return is_semidefinite(gram.eye(gram.shape[0], sympy.QQ) * sympy.QQ(*(bound**2).as_integer_ratio()) - gram)


def radius_minus_one(A):
    polynomial = sympy.Poly(exact(A).charpoly(), sympy.Symbol("x"), domain="QQ").sqf_part()
    with mpmath.workdps(150):
        coefficients = [mpmath.mpf(c.p) / c.q for c in polynomial.all_coeffs()]
        companion = mpmath.matrix(polynomial.degree())
        for i, c in enumerate(coefficients[1:]):
            companion[0, i] = -c / coefficients[0]
            if i:
                companion[i, i - 1] = 1
        return max(map(abs, mpmath.eig(companion)[0])) - 1


def krylov_ranks(S):
    A, block, columns, ranks = exact(S.A), exact(S.H), [], []
    for _ in range(S.n):
        columns.append(block)
        ranks.append(DomainMatrix.hstack(*columns).rank())
        block = A * block
    return ranks


def least_sigma_on_a_grid(S):
    A, H = np.asarray(S.A), np.asarray(S.H)
    points = [*np.linalg.eigvals(A), *(x + 1j * y for x in np.linspace(-1, 1, 13) for y in np.linspace(0, 1, 7))]
    return np.linalg.svd([np.hstack([A - s * np.eye(S.n), H]) for s in points], compute_uv=False).min()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"n": 4, "r": 2, "stable": True},
        {"n": (2, 5), "max_norm": Fraction(1, 2), "max_radius": Fraction(1, 4)},
        {"n": (2, 5), "max_norm": 1, "min_distance": Fraction(1, 5)},
        {"n": (2, 5), "min_distance": 3},
        {"n": (2, 5), "max_norm": 2, "min_coupling": 1},
        {"index": 3, "staircase": True},
    ],
)
def test_every_system_meets_its_premises(options):
    space = systems(**options)
    found = list(members(space, 30))
    assert len({repr(S) for S in found}) > 25
    for S in found:
        ranks = krylov_ranks(S)
        assert (ranks[0], ranks[-1]) == (S.r, S.n)
        assert space.contains(S)
        excess = radius_minus_one(S.A) + float(1 - options.get("max_radius", 1))
        assert excess < (0 if options.get("stable") else 1e-15 if "max_radius" in options else 1e-60)
        if "max_norm" in options:
            assert norm_at_most(S.A, options["max_norm"])
            assert norm_at_most(S.H, options["max_norm"])
        if "min_distance" in options:
            assert least_sigma_on_a_grid(S) >= float(options["min_distance"]) * (1 - 1e-9)
        if "min_coupling" in options:
            assert min(map(float, staircase(S.A, S.H).couplings)) >= options["min_coupling"]
        if "index" in options:
            assert ranks.index(S.n) + 1 == options["index"]
            assert not np.asarray(S.H)[S.r :].any()
            assert not np.asarray(S.A)[ranks[1] :, : ranks[0]].any()


@pytest.mark.parametrize(
    ("options", "holds"),
    [
        ({"columns": (1, 4), "max_norm": 0.1}, lambda X: norm_at_most(X, Fraction(1, 10))),
        ({"symmetric": True}, lambda X: X.tolist() == X.T.tolist()),
        ({"semidefinite": True}, lambda X: X.tolist() == X.T.tolist() and is_semidefinite(exact(X))),
        ({"orthogonal": True}, lambda X: (exact(X) * exact(X.T)).to_Matrix() == sympy.eye(len(X))),
        ({"triangular": True}, lambda X: exact(X).is_upper),
        ({"triangular": "lower", "full_rank": True}, lambda X: exact(X).is_lower and exact(X).rank() == len(X)),
    ],
)
def test_every_matrix_meets_its_premises(options, holds):
    space = matrices((1, 4), **options)
    assert all(holds(X) and space.contains(X) for X in members(space, 100))


def test_reals_stay_on_the_safe_side_of_rounded_and_irrational_bounds():
    assert all(0 < x <= real("0.1") for x in members(reals(0, 0.1, exclude_low=True), 300))
    assert all(3 <= x < PI for x in members(reals(3, PI), 300))
    assert {"0", "1", "1/2"} <= {str(x) for x in members(reals(0, 1), 300)}


@pytest.mark.thorough
def test_each_thin_set_is_reached():
    dice, space = Dice(Random(1)), systems()
    reached = Counter(region for _ in range(1200) for region in regions([space.sample(dice)]))
    assert len(reached) == 12
    assert min(reached.values()) >= 10, reached


def test_regions_name_only_what_is_there():
    assert regions([System([["1/2", "1/2"], ["1/4", "1/2"]], [1, 0])]) == {"norm below 1", "single input"}
    assert "repeated eigenvalue on the unit circle" in regions([matrix([[1, 1], [0, 1]])])


def test_perturbations_align_with_the_weakest_direction():
    S = System([[0, 0], ["1/100", 0]], [1, 0])
    assert any(norm(D + S.A) < Fraction(1, 10**4) for D in members(perturbations(S), 40))


@QUICK
@given(systems(n=(2, 4), max_norm=1, min_distance=0.125), st.data())
def test_the_strategies_work_in_a_plain_hypothesis_test(S, data):
    D = data.draw(matrices(S.n, S.n, max_norm=2))
    assert norm(S.A + D) <= 3


@settings(QUICK, max_examples=3)
@given(systems(n=30, r=2))
def test_large_systems_fit_in_hypothesis(S):
    assert controllability_index(S.A, S.H) >= 15


def test_shrinking_ends_small_and_sparse():
    assert find(systems(), lambda S: True, settings=SHRINKING) == System([[0]], [1])
    assert find(systems(), lambda S: S.n > 2, settings=SHRINKING) == System(np.eye(3, k=-1), [1, 0, 0])
    assert np.count_nonzero(find(matrices((1, 4)), lambda X: len(X) > 1 and norm(X) > 0, settings=SHRINKING)) == 1


@pytest.mark.parametrize(
    "build",
    [
        lambda: systems(n=2, r=3),
        lambda: systems(n=0),
        lambda: systems(n=(3, 2)),
        lambda: systems(n=4, r=1, index=2),
        lambda: systems(max_norm=1, min_distance=2),
        lambda: systems(n=6, r=1, max_norm=1, min_distance=0.9),
        lambda: systems(max_norm=1, min_coupling=2),
        lambda: systems(max_norm=0),
        lambda: matrices(2, 3, symmetric=True),
        lambda: matrices(2, orthogonal=True, max_norm=0.5),
        lambda: matrices(10**6),
        lambda: reals(1, 0),
        lambda: reals(0, float("nan")),
    ],
)
def test_impossible_options_raise_at_once(build):
    with pytest.raises(InputError):
        build()
