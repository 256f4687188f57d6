"""Every operation can be certified, and the verifier's value for it is the right one."""

import math
import re
from fractions import Fraction
from pathlib import Path
from random import Random

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import lticheck
from lticheck import (
    PI,
    E,
    System,
    block,
    controllability_matrix,
    cos,
    det,
    eig_max,
    eig_min,
    exp,
    eye,
    gramian,
    inv,
    kl_divergence,
    log,
    matrix,
    maximum,
    minimum,
    norm,
    pinv,
    psd_leq,
    real,
    sigma_min,
    sin,
    spectral_radius,
    sqrt,
    staircase,
    trace,
    verifier,
    zeros,
)
from lticheck import distance_to_uncontrollability as distance
from lticheck.quantities.widening import widened

A = matrix([["1/2", 1, 0], ["1/7", "1/3", 2], [0, "-1/9", "1/5"]])
H = matrix([0, 0, 1])
WIDE = matrix([[1, 2, "1/3"], [0, -1, 5]])
TURN = matrix([["3/5", "4/5"], ["-4/5", "3/5"]])
JORDAN = inv(A) @ matrix([[1, 1, 0], [0, 1, 1], [0, 0, 1]]) @ A
STUCK = matrix([[1, 2, 0], [2, 1, 0], [1, -1, 3]]), matrix([1, 1, 0])

VALUES = {
    "constants": lambda: E * PI - abs(-E) / 3,
    "functions": lambda: exp(sin(100)) + log(cos(real("1/3"))) + sqrt(7) + PI**E + real(5) ** Fraction(-2, 3),
    "extremes": lambda: maximum(E, PI, 3) * minimum(-E, 2) ** -3,
    "sine of a huge number": lambda: sin(10**60),
    "huge": lambda: real(10) ** 1_000_000 * 3 / real(10**1_000_000 + 1),
    "long fraction": lambda: real(Fraction(3**10_000, 2**15_000 + 1)),
    "tiny": lambda: sigma_min(A * real("1e-300")),
    "cancelling": lambda: exp(real("1e-300")) - 1,
    "high power": lambda: norm(A**1_000_000),
    "high power of a Jordan block": lambda: sigma_min(JORDAN**1_000_000),
    "long Gramian": lambda: sigma_min(gramian(TURN, [1, 0], 10**9)),
    "empty Gramian": lambda: 1 + norm(gramian(A, H, 0)) + norm(controllability_matrix(A, H, 0)),
    "infinite Gramian": lambda: eig_min(gramian(A, H, math.inf)),
    "irrational infinite Gramian": lambda: trace(gramian(A / sqrt(2), H, math.inf)),
    "Krylov": lambda: sigma_min(controllability_matrix(A, WIDE.T, 4)),
    "blocks": lambda: norm(block([[A, H], [WIDE, 0]])[1:, [0, 3]] - WIDE.T[[0, 0, 1, 2], :]),
    "irrational spectra": lambda: norm(A * PI) + sigma_min(WIDE * E) + eig_max(A.T @ A * log(2)),
    "radius": lambda: spectral_radius(A) + spectral_radius(A * E) + spectral_radius([[E, 1], [0, -3]]),
    "inverse": lambda: inv(A)[2, 0] + det(A[[1, 0, 2], :] * PI) + (A**-3)[0, 1],
    "singular determinant": lambda: 1 + det(WIDE.T @ WIDE * PI),
    "pseudo-inverse": lambda: pinv(WIDE.T @ WIDE)[0, 2] + pinv(WIDE * E)[2, 1] + norm(pinv(zeros(2, 3))),
    "couplings": lambda: sum(staircase(A, H).couplings) + sum(staircase(A, WIDE.T).couplings),
    "staircase": lambda: staircase(A, WIDE.T).A[2, 1] + staircase(A, WIDE.T).basis[0, 2],
    "uncontrollable staircase": lambda: staircase(*STUCK).U[0, 1] + staircase(*STUCK).A[1, 2],
    "divergence": lambda: kl_divergence(System(A, eye(3)), System(A.T, 2 * eye(3)), 1000),
    "scalar distance": lambda: distance([[2]], [[1, 1]]),
}


def status(certificate):
    return verifier.verify(certificate)[0]


def pinned(certify, value, rtol):
    lower, upper = value.enclose(rtol / 10)
    margin = abs(lower) * Fraction(rtol)
    return certify((value < lower - margin) | (value > upper + margin))


@pytest.mark.parametrize("name", VALUES)
def test_the_verifier_agrees_to_twenty_digits(certify, name):
    value = VALUES[name]()
    if name == "high power":
        value = log(value)
    assert status(pinned(certify, value, 1e-20)) == 0


@pytest.mark.parametrize(
    ("pair", "rtol"),
    [
        ((A, H), 1e-4),
        ((A, WIDE.T), 1e-4),
        ((A * sqrt(2), H * 0.3), 1e-2),
        ((TURN, [1, 0]), 1e-4),
        ((A * real("1e-200"), H * real("1e-200")), 1e-2),
    ],
)
def test_distances_are_bounded_on_both_sides(certify, pair, rtol):
    assert status(pinned(certify, distance(*pair), rtol)) == 0


def test_a_circle_of_minimisers_is_covered(certify):
    chain = matrix([[int(j - i in (0, 1)) for j in range(5)] for i in range(5)])
    assert status(certify(distance(chain, eye(5)[:, 4]) <= Fraction(999, 2000))) == 0  # It is sin(π/6).


def test_a_distance_far_below_the_norm_is_shown_positive(certify):
    assert status(certify(distance(A, H * real("1e-9")) <= 0)) == 0


EQUALITIES = {
    "norm": lambda: (norm(TURN), 1),
    "radius on the circle": lambda: (spectral_radius(TURN), 1),
    "repeated radius": lambda: (spectral_radius(JORDAN), 1),
    "nilpotent": lambda: (spectral_radius(JORDAN - eye(3)), 0),
    "singular": lambda: (sigma_min(WIDE.T @ WIDE), 0),
    "semidefinite": lambda: (eig_min(WIDE.T @ WIDE), 0),
    "coupling": lambda: (staircase(A, H).couplings[1], 2),
    "roots": lambda: (sqrt(2) * sqrt(3), sqrt(6)),
    "cube root": lambda: (real(8) ** Fraction(1, 3), 2),
    "transpose": lambda: (norm(A), norm(A.T)),
    "square": lambda: (norm(A.T @ A), norm(A) ** 2),
    "golden ratio": lambda: (spectral_radius([[1, 1], [1, 0]]), (1 + sqrt(5)) / 2),
    "uncontrollable": lambda: (distance(*STUCK), 0),
    "Lyapunov": lambda: (norm((G := gramian(A, H, math.inf)) - A @ G @ A.T - H @ H.T), 0),
    "same expression": lambda: (x := E * norm(A), x),
}


@pytest.mark.parametrize("name", EQUALITIES)
def test_exact_equality_refutes_a_strict_claim(certify, name):
    left, right = EQUALITIES[name]()
    certificate = certify(left != right)
    assert status(certificate) == 0
    certificate["conclusion"][0]["relation"] = "<="
    assert status(certificate) == 1


@pytest.mark.parametrize("gap", [norm(A**60) - norm(A**59 @ A), minimum(E * norm(A), 100) - E * norm(A)])
def test_one_function_of_equal_operands_gives_equal_values(certify, gap):
    certificate = certify(gap == 7)
    certificate["nodes"][certificate["nodes"].index(["constant", "7"])] = ["constant", "0"]
    certificate["conclusion"][0]["relation"] = "!="
    assert status(certificate) == 0


def test_the_exact_tests_agree_with_sympy_on_degenerate_matrices():
    random, signs = Random(0), set()
    for _ in range(150):
        n, x = random.randint(2, 4), Fraction(random.choice([0, 1, 2, 2, 2, 4]), 2)
        X = sympy.Matrix([[random.choice([0, 0, 1, -1]) for _ in range(n)] for _ in range(n)])
        verifier.limits.budget.start(40, 4000)
        ours = verifier.fields.matrix([list(map(str, row)) for row in X.tolist()])
        radius, least = max(map(abs, distinct_eigenvalues(X))), min(distinct_eigenvalues(X + X.T).real)
        found = verifier.spectra.radius_against(verifier.matrices.characteristic_polynomial(ours), x)
        assert found == np.sign(round(radius - x, 9))
        assert verifier.spectra.least_eigenvalue_against(ours + ours.T, -x) == np.sign(round(least + x, 9))
        assert verifier.matrices.det(ours) == int(X.det())
        assert len(verifier.matrices.eliminate(ours, n)[1]) == X.rank()
        signs.add(found)
    assert signs == {-1, 0, 1}


def distinct_eigenvalues(X):
    return np.roots(np.array(X.charpoly().sqf_part().all_coeffs(), float))


def test_near_equality_is_not_equality(certify):
    certificate = certify(sqrt(10**80 + 1) <= 10**40)
    certificate["conclusion"][0]["relation"] = "!="
    for digits in (20, 40, 80, 160):
        assert status(certificate | {"digits": digits}) == 1


def test_a_distance_may_stand_inside_a_matrix(certify):
    assert status(certify(psd_leq(gramian(A, H, 3), distance(A, H) ** 2 * eye(3)))) == 0
    assert status(certify(~psd_leq(distance(A, H) ** 2 * eye(3) / 100, gramian(A, H, 3)))) == 0


@pytest.mark.parametrize("value", [0.1 + 0.2, -1 / 3, 1 + 2**-52, 2.0**-1070 * 12345678901234.5, 2.0**1023])
def test_a_float_is_never_narrower_than_in_the_search(certify, value):
    certificate = certify(widened(real(value)) > abs(Fraction(value)) * 2 + 1)
    graph = verifier.counterexamples.Graph(certificate)
    graph.truth(statement := certificate["conclusion"][0])
    found = graph.values[statement["right"]]
    with pytest.warns(UserWarning, match="wider"):
        lower, upper = widened(real(value)).enclose(1e-30)
    assert found.low <= lower < upper <= found.high


def test_the_verifier_knows_every_operation_that_a_claim_can_use():
    package = Path(lticheck.__file__).parent
    sources = [
        path.read_text() for part in ("exact", "quantities", "search") for path in (package / part).rglob("*.py")
    ]
    names = {name for text in sources for name in re.findall(r'(?:Operation|_both)\(\s*"(\w+)"', text)}
    assert len(names) > 40
    assert names - {"floats"} <= verifier.operations.OPERATIONS.keys()


FUNCTIONS = {
    name: (verifier.operations.OPERATIONS[name][1], getattr(mpmath, name))
    for name in ("exp", "log", "sin", "cos", "sqrt")
}
FUNCTIONS["power"] = (lambda x: verifier.reals.power(x, -x * verifier.reals.pi()), lambda x: x ** (-x * mpmath.pi))


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.sampled_from(sorted(FUNCTIONS)), st.fractions(0, 1000), st.integers(-30, 5), st.integers(20, 70))
def test_intervals_hold_the_true_value_and_are_narrow(name, x, shift, digits):
    x = (x + Fraction(1, 7)) * Fraction(10) ** shift
    verifier.limits.budget.start(digits, 4000)
    ours, theirs = FUNCTIONS[name]
    found = verifier.reals.enclose(ours(x))
    with mpmath.workdps(200):
        low, high, true = mpmath.mpf(str(found.low)), mpmath.mpf(str(found.high)), theirs(mpmath.mpf(1) * x)
        slack = abs(true) * mpmath.mpf(10) ** -190
        assert low - slack <= true <= high + slack
        assert high - low <= max(1, abs(true)) * mpmath.mpf(10) ** (12 - digits)


def test_a_tight_bound_through_a_matrix_of_distances(certify):
    assert status(pinned(certify, norm(matrix([[1, 1 / distance(A, H)], [distance(A, H), 2]]) ** 3), 1e-5)) == 0
