"""A number means what was typed, and any other float is noticed."""

import functools
import math
import operator
import random
import runpy
import subprocess
import sys
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lticheck import PI, Settings, controllability_index, eye, matrix, norm, psd_leq, rank, real, sin, sqrt, tanh
from lticheck.claims.model import Claim
from lticheck.strategies import matrices, reals

K = st.integers(1, 200)
TENTH, THIRD = 0.1, float(Fraction(1, 3))
RHO = 0.999
GAP = 1 - RHO
GAIN = 1 / GAP
GAPS = [1 - RHO]
STOCHASTIC = np.array([[0.9, 0.1], [0.1, 0.9]])
MEASURED = np.random.default_rng(0).normal(size=(3, 3))


def share(k, whole=1.0):
    return whole / k


@functools.cache
def harmonic(k):
    return 0 if k == 0 else harmonic(k - 1) + 1 / k


@dataclass
class Gain:
    k: int

    @property
    def inverse(self):
        return 1 / self.k


class Leak:
    def __init__(self, k):
        self.rate = 1 - 1 / k

    def left(self):
        return 1 - self.rate

    def __neg__(self):
        return 1 / 49 * 49


def inverse_or_zero(k):
    try:
        return 1 / real(k)
    except ZeroDivisionError:
        return 0


def accumulated(k):
    parts = [0.0]
    for _ in range(k):
        parts[0] += 1 / k
    return parts[0] == 1


EXACT = {
    "literals": lambda k: 0.1 * k + 0.2 * k == 0.3 * k,
    "more digits than a float holds": lambda k: k * 1.00000000000000000001 > k,
    "underflow": lambda k: 1e-400 * k > 0,
    "a negative power": lambda k: k**-1 * k == 1,
    "a fraction's root": lambda k: (Fraction(k, 7) ** 0.5) ** 2 == Fraction(k, 7),
    "a helper with a default": lambda k: share(k) * k == 1,
    "a cached helper": lambda k: harmonic(k) - harmonic(k - 1) == 1 / k,
    "a property": lambda k: Gain(k).inverse * k == 1,
    "a class": lambda k: Leak(k).left() * k == 1,
    "augmented assignment": accumulated,
    "an operator as a function": lambda k: functools.reduce(operator.truediv, [1, k]) * k == 1,
    "math through map": lambda k: sum(x**2 for x in map(math.sqrt, [k, 2])) == k + 2,
    "a logarithm's base": lambda k: math.log(10**k, 10) >= k,
    "NumPy on a number": lambda k: np.sqrt(k) ** 2 == k,
    "a short outer float": lambda k: TENTH * k * 10 == k,
    "a long outer float": lambda k: THIRD * 3 * k - k == 0,
    "a constant of the file": lambda k: sum(RHO**i for i in range(k)) == GAIN * (1 - RHO**k),
    "a difference in a list": lambda k: GAPS[0] * k * 1000 <= k,
    "an exception that is caught": lambda k: inverse_or_zero(k - 5) * (k - 5) == (k != 5),
    "exclusive or": lambda k: (k / 2 > 3) ^ (k <= 6),
    "math.pi": lambda k: sin(k * math.pi) == 0,
    "an outer array": lambda k: norm(matrix(STOCHASTIC) ** k) <= 1,
    "a remainder": lambda k: k * 0.1 % 0.1 == 0,
    "a Decimal": lambda k: Decimal(1) / k * k == 1,
    "counting comparisons": lambda k: sum(i / 10 <= 0.3 for i in range(10)) == 4,
    "comparing comparisons": lambda k: (1 / k <= 0.1) == (k >= 10),
    "an inverted bool": lambda k: ~(k > 200),
    "a whole float as an exponent": lambda k: (eye(2) * k) ** 2.0 == eye(2) * k * k,
    "complex numbers": lambda k: abs((0.6 + 0.8j) * k) == k and norm(1j * eye(2)) == 1,
    "tanh": lambda k: math.tanh(k / 100) == tanh(k / 100) < k / 100,
}


@pytest.mark.parametrize("name", EXACT)
def test_a_true_claim_holds_with_certified_evidence(name, check):
    result = check(EXACT[name], k=K)
    assert result.verdict.holds and result.evidence != "numerical", result.message


NUMERICAL = {
    "float()": lambda k: float(sqrt(k)) ** 2 >= k,
    "an array": lambda k: np.sum(np.ones(k) / k) <= 1,
    "a library's function": lambda k: math.gamma(k / 100 + 1) == k / 100 * math.gamma(k / 100),
    "a nearly symmetric result": lambda k: psd_leq(
        0, matrix(scipy.linalg.expm(np.array([[0.1, k / 50], [k / 50, 0]])))
    ),
    "an operator of the user's class": lambda k: -Leak(k) >= 1,
    "a power of a scaled array": lambda k: ((k / 2 * STOCHASTIC) ** 2)[0, 1] == (k / 20) ** 2,
    "a number through text": lambda k: Fraction(f"{k / 10:.20f}") == k / 10,
    "a callback": lambda k: scipy.integrate.quad(lambda t: 1 / k, 0, k)[0] <= 1,
}


@pytest.mark.parametrize("name", NUMERICAL)
def test_a_true_claim_in_floats_passes_as_numerical(name, check):
    result = check(NUMERICAL[name], k=K)
    assert (result.verdict, result.evidence) == ("passed", "numerical"), result.message


@pytest.mark.parametrize(
    "body",
    [
        lambda k: int(np.log(np.array(k))) < 3,
        lambda k: np.linalg.matrix_rank([[1, 0], [0, 10**18 * k]]) == 2,
        lambda k: bool(np.all(np.arange(k) < 5)),
        lambda k: float(k) < 7,
        lambda k: float(k) != 7,
        lambda k: np.linalg.norm(STOCHASTIC * 0.5**90) <= 0.1**90 * k,
    ],
)
def test_a_failure_through_floats_is_only_suspect(body, check):
    result = check(body, k=K, certificates=True)
    assert (result.verdict, result.evidence, result.certificate) == ("suspect", "numerical", None)
    assert "k = " in result.counterexample.python


def test_a_float_kept_from_an_earlier_example_is_still_noticed(check):
    kept = {}

    def body(k, j):
        if k not in kept:
            kept[k] = int(np.linalg.matrix_rank([[1, 0], [0, 10**18 * k]]))
        return kept[k] == 2 or j < 150

    assert [check(body, k=st.integers(1, 2), j=K).verdict for _ in range(2)] == ["suspect"] * 2


@pytest.mark.thorough
def test_a_librarys_exception_discards_the_example_and_can_be_caught(check):
    def guarded(A):
        try:
            np.linalg.cholesky(A)
        except np.linalg.LinAlgError:
            return True
        return A[0, 0] > 0

    result = check(lambda A: np.linalg.cholesky(A)[0, 0] >= 0, 400, A=matrices(1))
    assert (result.verdict, result.library_errors > 20) == ("passed", True)
    assert check(guarded, A=matrices(2)).library_errors == 0
    assert "TypeError" in check(lambda A: np.linalg.det(A, A) >= 0, A=matrices(2)).message


@pytest.mark.parametrize(
    ("strategy", "bound"),
    [
        (reals(0, 0.1), "1/10"),
        (reals(0, 5 / 6), "5/6"),
        (st.floats(0, 0.1), "1/10"),
        (st.floats(0, 0.3), "3/10"),
        (st.sampled_from([0.1, 0.2]), "1/5"),
        (arrays(float, (1, 1), elements=st.floats(0, 0.1)), "1/10"),
        (lambda k: reals(0, 1 - 0.999**k / 0.999 ** (k - 1)), "1/1000"),
    ],
)
def test_a_strategys_bound_is_reached_and_not_passed(strategy, bound, check):
    assert check(lambda k, x: real(x) <= real(bound), k=K, x=strategy).verdict.holds
    assert check(lambda k, x: real(x) < real(bound), 2000, k=K, x=strategy).verdict == "refuted"


@st.composite
def shares(draw):
    a, b = draw(st.floats(0, 1)), draw(st.floats(0, 1))
    assume(a + b <= 1)
    return a, b


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("body", "strategies"),
    [
        (lambda a, b: a + b <= 1, {"a": st.floats(0, 1), "b": lambda a: st.floats(0, 1 - a)}),
        (
            lambda a, b: a * b[0] <= 1,
            {"a": st.floats(0.1, 1), "b": lambda a: st.lists(st.floats(0, 1 / a), min_size=1)},
        ),
        (lambda x: x <= 0.1, {"x": st.floats(0, 1).map(lambda x: min(x, 0.1))}),
        (lambda p: p[0] ** 2 + p[1] ** 2 <= 1, {"p": st.floats(0, 7).map(lambda t: (math.cos(t), math.sin(t)))}),
        (
            lambda Q: norm(Q) <= 1,
            {"Q": arrays(float, (3, 3), elements=st.floats(-2, 2)).map(lambda S: scipy.linalg.expm(S - S.T))},
        ),
        (lambda p: sum(p) <= 1, {"p": shares()}),
        (lambda z: abs(z) <= 1, {"z": st.complex_numbers(max_magnitude=1)}),
    ],
)
def test_rounding_inside_a_strategy_does_not_refute(body, strategies, check):
    assert check(body, 1500, **strategies).verdict.holds


def test_a_refutation_survives_the_widening_of_measured_data(check):
    assert check(lambda k: norm(MEASURED) * k <= 100, k=K).verdict == "refuted"
    assert check(lambda k: controllability_index(MEASURED, [1, 0, 0]) < k, k=K).verdict == "refuted"
    assert check(lambda k: rank(matrix([[THIRD, 1], [1, 3]])) == 1, k=K).verdict != "refuted"
    assert check(lambda k: math.pi < PI, k=K).verdict == "passed"


SPELLINGS = [
    "{p} / {q}",
    "{p} * (1 / {q})",
    "{p} * {q}**-1",
    "{p}.0 / {q}",
    "1 - ({q} - {p}) / {q}",
    "math.sqrt({p}**2) / {q}",
    "math.exp(math.log({p}) - math.log({q}))",
    "sum([1 / {q}] * {p})",
    "sum(1 / {q} for _ in range({p}))",
    "math.fsum([0.1] * 10) * {p} / {q}",
    "divided({p}, {q})",
    "{p} * 0.1 / ({q} * 0.1)",
    "OUTER * 3 * {p} / {q}",
    "float({p}) / {q}",
    "np.float64({p}) / {q}",
    "np.mean([{p} / {q}] * 7)",
    "np.array([{p}])[0] / {q}",
    "round({p} / {q} * {q}) / {q}",
    "math.hypot(0.6 * {p}, 0.8 * {p}) / {q}",
    "norm(matrix([[0.6, 0.8]])) * Fraction({p}, {q})",
]


@pytest.mark.thorough
@pytest.mark.parametrize("with_source", [True, False])
def test_no_spelling_of_a_true_claim_is_refuted(with_source, tmp_path):
    rng = random.Random(with_source)
    lines = ["import math, numpy as np", "from fractions import Fraction", "from hypothesis import strategies as st"]
    lines += ["from lticheck import *", "OUTER = 1 / 3", "def divided(x, y): return x / y"]
    for number in range(60):
        p, q = rng.sample(["j", "k", "7", "49"], 2)
        p, q = ("k", q) if p.isdigit() and q.isdigit() else (p, q)
        left, right = (rng.choice(SPELLINGS).replace("{p}.0", "1.0 * {p}").format(p=p, q=q) for _ in range(2))
        lines += [f"@claim('c{number}', examples=40, j=st.integers(1, 60), k=st.integers(1, 99))"]
        lines += [f"def c{number}(j, k): return ({left}) {rng.choice(['==', '<=', '>='])} ({right})"]
    (path := tmp_path / "spelled.py").write_text("\n".join(lines))
    names = runpy.run_path(str(path)) if with_source else {}
    if not with_source:
        exec(path.read_text(), names)
    results = [claim.check(Settings(fresh=True)) for claim in names.values() if isinstance(claim, Claim)]
    if with_source:
        assert [(result.id, result.message) for result in results if not result.verdict.holds] == []
        assert 15 < sum(result.evidence != "numerical" for result in results) < 60
    else:  # Python has rounded the constants, so a failure shows nothing.
        assert {result.verdict for result in results} == {"passed", "undecided"}
        assert all("source" in result.unread for result in results)


SESSION = """\
from hypothesis import strategies as st
from lticheck import E, claim
@claim("euler", examples=100, k=st.integers(1, 10**9))
def euler(k):
    return (1 + 1 / k) ** k <= E

@claim("loop", examples=100, k=st.integers(1, 50))
def loop(k):
    return sum(0.1 for i in range(k)) < 3.0

results = euler.check(), loop.check()
print(*((r.verdict, r.evidence, r.counterexample and r.counterexample.values.text) for r in results))
"""


def output_of(*arguments):
    return subprocess.run([sys.executable, *arguments], input=SESSION, capture_output=True, text=True).stdout


@pytest.mark.thorough
def test_a_claim_on_the_command_line_needs_no_file():
    output = output_of("-c", SESSION)
    assert all(part in output for part in ("'passed'", "'refuted'", "'k = 30'")) and "numerical" not in output


@pytest.mark.thorough
def test_piped_code_has_no_source_and_is_only_numerical():
    output = output_of("-")
    assert "'passed'" in output and "'undecided'" in output and "certified" not in output


def test_a_file_that_changed_after_it_ran_is_not_mistaken_for_the_function(tmp_path, check):
    (path := tmp_path / "edited.py").write_text("def body(k):\n    return 1 / k <= 1\n")
    body = runpy.run_path(str(path))["body"]
    path.write_text("def body(k):\n    return 1 / k >  1\n")
    assert check(body, k=K).verdict not in ("refuted", "suspect")


def test_a_premise_with_a_typed_bound_keeps_its_boundary(check):
    def body(A):
        assume(norm(A) <= 1.0)
        return A[0, 0] < 1

    assert check(body, 2000, A=matrices(2)).verdict == "refuted"
