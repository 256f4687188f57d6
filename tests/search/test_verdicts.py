"""The engine's verdicts on claims whose truth is known."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lticheck import (
    claim,
    det,
    diag,
    exp,
    gramian,
    inv,
    log,
    norm,
    psd_leq,
    rank,
    real,
    sigma_min,
    spectral_radius,
    sqrt,
)
from lticheck.claims.model import Details, Settings
from lticheck.search.sampled import SampledClaim
from lticheck.strategies import matrices, reals, systems


def check(body, examples=300, **strategies):
    return claim("test", examples=examples, **strategies)(body).check(Settings(fresh=True))


def search(body, examples=300, **strategies):
    """The search alone, for a true claim that the prover would settle first."""
    return SampledClaim("test", body, Details(), strategies, examples=examples).check(Settings(fresh=True))


@st.composite
def ordered_pairs(draw):
    x = draw(reals(0, 1))
    return x, draw(reals(x, 1))


@dataclass(frozen=True)
class Gains:
    a: float
    b: float


TRUE = {
    "floats in a dataclass": (lambda g: g.a + g.b - g.b == g.a, {"g": st.builds(Gains, st.floats(), st.floats())}),
    "a stack of arrays": (lambda X: X[0] + X[1] - X[1] == X[0], {"X": arrays(float, (2, 1, 1))}),
    "a factor rounded to 1": (lambda k: norm(diag([1]) * (1 - 0.5**k)) < 1, {"k": st.integers(1, 80)}),
    "the floor of any size": (lambda x: math.floor(exp(x)) >= 0, {"x": st.floats()}),
    "NumPy's functions": (lambda x: np.sqrt(x) ** 2 == np.abs(x), {"x": st.floats(0, 9)}),
    "an infinite horizon": (
        lambda S, k: psd_leq(S.H @ S.H.T, gramian(S.A, S.H, k)),
        {"S": systems(2, stable=True), "k": st.sampled_from([5, math.inf])},
    ),
    "an irrational multiple": (lambda A: rank(A * sqrt(2)) == rank(A), {"A": matrices((1, 3), max_norm=math.inf)}),
    "symmetric powers": (
        lambda A, k: norm(A**k) <= norm(A) ** k,
        {"A": matrices((1, 4), symmetric=True), "k": st.integers(1, 60)},
    ),
    "condition number 1e40": (
        lambda Q, k: sigma_min(gramian(Q @ diag(["1/2", 0]) @ Q.T, Q @ diag([1, "1e-20"]), k)) >= Fraction(1, 10**40),
        {"Q": matrices(2, orthogonal=True), "k": st.integers(1, 50)},
    ),
    "float constant": (lambda x: x / 3 <= (1 / 3) * x, {"x": reals(0, 10)}),
    "float rounded many times": (lambda k: real(3) ** -k <= (1 / 3) ** k, {"k": st.integers(1, 900)}),
    "float exponent": (lambda x: x**0.5 <= sqrt(x), {"x": reals(0, 10**6)}),
    "float bound": (lambda x: 10 * x <= 1, {"x": reals(0, 0.1)}),
    "drawn floats": (lambda x, y: x + y - y == x, {"x": st.floats(), "y": st.floats()}),
    "drawn arrays": (lambda A: (A @ A) @ A == A @ (A @ A), {"A": arrays(float, (2, 2), elements=st.floats(-9, 9))}),
    "map": (lambda G: psd_leq(0, G), {"G": matrices((1, 3)).map(lambda X: X @ X.T)}),
    "filter": (lambda A: norm(A @ A) <= 1, {"A": matrices((1, 3)).filter(lambda X: norm(X) <= 1)}),
    "composite": (lambda pair: pair[0] ** 2 <= pair[1], {"pair": ordered_pairs()}),
    "strategy premise": (lambda S: spectral_radius(S.A) <= 1, {"S": systems(n=(1, 4))}),
    "guarded by or": (lambda A: det(A) == 0 or norm(inv(A)) * norm(A) >= 1, {"A": matrices((1, 3))}),
    "few examples": (lambda k: k * k < 10, {"k": st.integers(1, 3)}),
    "no arguments": (lambda: sqrt(2) < 2, {}),
}


@pytest.mark.thorough
@pytest.mark.parametrize("name", TRUE)
def test_true_claims_pass(name):
    body, strategies = TRUE[name]
    result = search(body, **strategies)
    assert (result.verdict, result.message) == ("passed", "")
    assert check(body, **strategies).verdict.holds


FALSE = {
    "math on a drawn float": (lambda x: math.isfinite(x) and math.sqrt(x) <= x, {"x": st.floats(0, 2)}),
    "a printed value": (lambda A: bool(f"{norm(A) / 3:.2f}") and norm(A) <= 7, {"A": matrices(2)}),
    "tiny against a float zero": (lambda x: x / 10**30 <= 0.0, {"x": reals(0, 1)}),
    "only at infinity": (lambda k: gramian("1/2", 1, k) < real("4/3"), {"k": st.sampled_from([5, math.inf])}),
    "constant wrong by 0.01%": (
        lambda D: norm(D - diag([D[i, i] for i in range(3)])) <= Fraction(11545, 10000) * norm(D),
        {"D": matrices(3, triangular=True)},
    ),
    "large k": (lambda k: log(k) ** 3 <= 30 * real(k) ** Fraction(1, 4), {"k": st.integers(1, 10**9)}),
    "measure zero": (lambda x: abs(91 * x - 37) > 0, {"x": reals(0, 1)}),
    "scales 1e9 apart": (
        lambda x, y: x <= 10**9 * y + x * x,
        {"x": reals(0, 1, exclude_low=True), "y": reals("1e-12", 1)},
    ),
    "strict at equality": (lambda A: sigma_min(A) < norm(A), {"A": matrices(2, full_rank=True)}),
    "bool from integers": (lambda A: rank(A @ A) == rank(A), {"A": matrices((1, 4))}),
    "all of several": (lambda A: all(abs(A[i, i]) <= 1000 for i in range(2)), {"A": matrices(2)}),
}


@pytest.mark.parametrize("name", FALSE)
def test_false_claims_are_refuted_and_the_printed_witness_rebuilds(name):
    body, strategies = FALSE[name]
    result = check(body, 30_000, **strategies)
    assert result.verdict == "refuted"
    rebuilt = {}
    exec(result.counterexample.python, rebuilt)
    assert not body(**{name: rebuilt[name] for name in strategies})


def test_the_search_finds_a_narrow_premise():
    def body(x, y):
        assume(abs(x - real("0.3137")) < real("1e-5"))
        return y <= x

    assert check(body, 5000, x=reals(0, 1), y=reals(0, 1)).verdict == "refuted"


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("premise", "verdict"),
    [
        (lambda A: norm(A) < 0, "undecided"),
        (lambda A: norm(A) == 0, "proved"),  # It has one example: too few to pass on, but not none.
        (lambda A: exp(log(3)) <= 3, "undecided"),
    ],
)
def test_a_vacuous_claim_is_undecided(premise, verdict):
    def body(A):
        assume(premise(A))
        return norm(A) <= 1

    assert search(body, A=matrices(3)).verdict == "undecided"
    assert check(body, A=matrices(3)).verdict == verdict


def test_ties_are_counted_and_never_prove_strictness():
    weak, strict = (search(body, 60, x=reals(2, 3)) for body in (lambda x: exp(log(x)) <= x, lambda x: exp(log(x)) < x))
    assert (weak.verdict, weak.ties, strict.verdict) == ("passed", weak.examples, "undecided")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (lambda A, k: None, "returned nothing"),
        (lambda A, k: [][k], "IndexError"),
        (lambda A, k: norm(A), "expected a comparison"),
        (lambda A, k: norm(A @ A) <= 1, "mismatched shapes"),
        (lambda A, k: norm(A) <= math.nan, "NaN"),
        (lambda A: norm(A) <= 1, "do not match"),
    ],
)
def test_a_broken_claim_is_an_error_that_names_the_cause(body, cause):
    result = check(body, 600, A=matrices(2, 3), k=st.integers(1, 200))
    assert result.verdict == "error"
    assert cause in result.message


def root_squared(k):
    return math.sqrt(k) ** 2


UNIT, COUNT = st.floats(-1, 1), st.integers(1, 200)
ROUNDING = {
    "cancellation": (lambda x: math.exp(x) - 1 >= x, UNIT),
    "cancellation from integers": (lambda x: 1 - (1 - 1 / x) <= real(1) / x, st.integers(10**5, 10**6)),
    "a premise in math": (lambda x: assume(math.sqrt(x) <= 1) and x <= 1, st.floats(0, 1 + 2**-52)),
    "a premise in NumPy": (lambda x: assume(np.hypot.reduce(x) <= 1) and norm(x) <= 1, st.just(np.array([1, 1e-9]))),
    "a product in NumPy": (lambda x: norm(np.asarray(x) @ np.asarray(x)) <= norm(x) ** 2, matrices(1)),
    "a rounded rotation": (lambda x: norm([math.cos(x), math.sin(x)]) - 1 <= 0, UNIT),
    "complex numbers": (lambda x: abs(x) * abs(x) == x.real * x.real + x.imag * x.imag, st.just(1 + 1j)),
    "a helper": (lambda x: root_squared(x) <= x, COUNT),
    "a negative power": (lambda x: x**-1 * x >= 1, COUNT),
}


@pytest.mark.parametrize("name", ROUNDING)
def test_the_claims_own_rounding_never_refutes_it(name):
    body, strategy = ROUNDING[name]
    result = search(body, x=strategy)
    assert result.verdict == "passed" and check(body, x=strategy).verdict.holds
    assert (result.evidence == "numerical") == ("NumPy" in name)


def test_expect_never_feeds_the_verdict():
    assert check(lambda x: x <= 1, x=reals(0, 1), expect="refuted").verdict == "proved"


def test_a_seed_reproduces_a_run():
    first, second = (search(lambda A: norm(A @ A) <= 2 * norm(A) ** 2, A=matrices()) for _ in range(2))
    assert (first.examples, first.tightness) == (second.examples, second.tightness)


def test_a_short_search_goes_on_until_enough_examples_meet_the_premises():
    def body(x):
        assume(x > real("0.8"))
        return x * x <= 1

    assert search(body, 10, x=reals(0, 1)).verdict == "passed"
