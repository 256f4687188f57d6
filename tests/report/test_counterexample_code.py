"""A counterexample names its sides, and its Python and MATLAB compute the values that were certified."""

import math
import re
import shutil
import subprocess
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import assume
from hypothesis import strategies as st

import lticheck as lc
from lticheck import PI, System, claim, matrix, norm, real
from lticheck.claims.discovery import bundled
from lticheck.search.sampled import SampledClaim
from lticheck.strategies import matrices, plants, reals, systems

PAIR = System([["1/2", "1/3", 0], [0, "-1/4", 1], ["1/5", 0, 0]], [[1, 0], [0, 0], [1, 2]])
ONE, I = lc.eye(2), lc.eye(3)
QUANTITIES = {
    "scalars": lambda S, k: lc.sqrt(k) + lc.exp(-k) * lc.log(k) - lc.sin(PI / k) + lc.cos(k) / lc.tanh(k) + lc.E,
    "integers": lambda S, k: 8 / (k + 1) + 2**-k + k ** (k - 5) + (-k) ** 2 + lc.binomial(k + 2, 2) + math.floor(k / 2),
    "sums": lambda S, k: sum(1 / i + S.A[i - 1, 0] for i in range(1, k)) + norm(sum(S.A**i for i in range(k))),
    "extremes": lambda S, k: max(norm(S.A**i) for i in range(k)) - min(abs(S.A[1, 1]), 1 / 3) + (1 if k > 2 else 7),
    "entries": lambda S, k: norm(lc.diag([S.A[i, i] for i in range(S.n)]) - S.A.T**2) + norm((S.A @ S.H)[1:, :1]),
    "blocks": lambda S, k: lc.sigma_min(lc.block([[S.A, S.H], [S.H.T, ONE]])) + norm(matrix([[k, -1], [2, -k]])),
    "inverses": lambda S, k: lc.det(S.A) + lc.trace(lc.inv(S.A)) + norm(lc.pinv(S.H)) + lc.rank(S.H),
    "spectra": lambda S, k: lc.spectral_radius(S.A) + 2 * lc.spectral_abscissa(S.A) + lc.eig_max(S.A + S.A.T),
    "ordered": lambda S, k: lc.singular_values(S.A)[1] + lc.eigvalsh(S.A + S.A.T)[1] + lc.eig_min(S.A + S.A.T),
    "norms": lambda S, k: norm(S.A, "fro") + 2 * norm(S.A, "nuc") + 3 * norm(S.A, 1) + 5 * norm(S.A, math.inf),
    "functions": lambda S, k: norm(lc.kron(lc.expm(S.A), lc.sqrtm(I + S.A @ S.A.T))) + lc.logdet(I + S.H @ S.H.T),
    "complex": lambda S, k: norm(S.A - 1j * S.A.T) + norm(lc.shift_matrix(k) + lc.unit_vector(k, 2) @ I[:1, :]),
    "gramians": lambda S, k: norm(lc.gramian(S.A, S.H, k)) + norm(lc.gramian(S.A, S.H, math.inf)),
    "staircase": lambda S, k: lc.controllability_index(S.A, S.H) + lc.minimum(lc.staircase(S.A, S.H).couplings),
    "equations": lambda S, k: norm(lc.dlyap(S.A, I)) + norm(lc.lyap(S.A - I, I)) + norm(lc.dare(S.A, S.H, I, ONE)),
    "gains": lambda S, k: lc.hinf_norm(S.A, S.H, I) + lc.h2_norm(S.A, S.H, I) + lc.transient(S.A, 1),
    "continuous": lambda S, k: lc.h2_norm(S.A - I, S.H, I, discrete=False) + norm(lc.care(S.A, S.H, I, ONE)),
    "hankel": lambda S, k: lc.hankel_singular_values(S.A, S.H, I)[1],
}  # fmt: skip
SAMPLED = {id: e.item for id, e in bundled().entries.items() if isinstance(e.item, SampledClaim)}
LISTED = {id: item for id, item in SAMPLED.items() if item.known and item.details.expect == "refuted"}


@cache
def witness(name):
    if name in LISTED:
        return LISTED[name].check().counterexample
    quantity = QUANTITIES[name.removesuffix(" by its path")]
    drawn = systems(n=3, r=2) if name in QUANTITIES else st.just(PAIR)  # This one hides the general formula.
    false = claim(name, known=[{"S": PAIR, "k": 3}], S=drawn, k=st.integers(3, 3))(lambda S, k: quantity(S, k) <= -100)
    return false.check().counterexample


NAMES = [*LISTED, *QUANTITIES, *(f"{name} by its path" for name in QUANTITIES)]


def certified(found):
    return pytest.approx([float(found.left[0]), float(found.right[0])], rel=1e-5, abs=1e-9)


@pytest.mark.parametrize("name", NAMES)
def test_the_python_evaluates_both_sides_exactly(name):
    exec(witness(name).python, names := {"print": lambda *sides: names.update(sides=sides)})
    assert not any(isinstance(side, float) for side in names["sides"])
    assert list(map(float, names["sides"])) == certified(witness(name))


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("octave"), reason="Octave, with its control package, is not on PATH")
def test_the_matlab_evaluates_both_sides(tmp_path):
    script = "\n".join(["pkg load control", *(f"clear\n{witness(name).matlab}" for name in NAMES)])
    (tmp_path / "sides.m").write_text(script)
    done = subprocess.run(["octave", "--norc", "--quiet", "sides.m"], cwd=tmp_path, capture_output=True, text=True)
    values = [list(map(float, line.split())) for line in done.stdout.splitlines()]
    assert dict(zip(NAMES, values, strict=False)) == {name: certified(witness(name)) for name in NAMES}, done.stderr


@pytest.mark.parametrize(
    ("body", "sentence"),
    [
        (lambda x: lc.sqrt(x) >= x, "x = 2 exceeds sqrt(x) ≈ 1.414"),
        (lambda x: 946.3 * x <= 9, "≈ 1893 exceeds 9"),
        (lambda x: x >= 3, "x = 2 is below 3"),
        (lambda x: x > 0 and x**2 < 4, "x² = 4 is not below 4"),
        (lambda x: x / 3 == x, "x/3 ≈ 0.6667 differs from x = 2"),
        (lambda x: x + real("1e-9") <= x, "= 2.000000001 exceeds x = 2"),
        (lambda x: lc.psd_leq(x * ONE, ONE), "= -1 is below 0"),
    ],
)
def test_the_sentence_names_each_side_with_just_enough_digits(body, sentence):
    assert claim("sentence", x=reals(2, 2))(body).check().counterexample.comparison.maths.endswith(sentence)


def test_lemma_g1_is_refuted_in_its_own_terms():
    assert witness("lemma-G.1:input").comparison.maths == "d(A, H) ≈ 0.927 exceeds σ_min(H) = 0.5"
    assert witness("lemma-G.1:coupling").comparison.maths == "d(A, H) ≈ 0.7265 exceeds σ_min(A₂₁) = 0.5"


def shown_at(x, strategy, body):
    return claim("long", known=[{"x": real(x)}], x=strategy)(body).check().counterexample


def test_long_numbers_are_rounded_on_screen_and_exact_in_the_code():
    found = shown_at("123456789/987654321", reals(0, 1), lambda x: x <= 0)
    assert found.values.maths == "x ≈ 0.125" and "13717421/109739369" in found.python and "13717421/" in found.matlab


def above_a_half(x):
    assume(x > 0.5)
    return x <= 0


def above_a_half_unread(x):
    print(end="")
    return above_a_half(x)


@pytest.mark.parametrize(
    ("x", "strategy", "body", "shown"),
    [
        ("0.99999871", reals(0, 1, exclude_high=True), lambda x: x <= 0, "x ≈ 0.9999"),
        ("0.500001234567", reals(0, 1), above_a_half, "x ≈ 0.50000123"),
        ("0.500001234567", reals(0, 1), above_a_half_unread, "x ≈ 0.50000123"),
        ("0.500001234567", reals(0, 1), lambda x: x <= 0.5, "x ≈ 0.50000123"),
        ("0.500000000001", reals(0, 1), above_a_half, "x = 500000000001/1000000000000"),
        (f"0.5{'0' * 30}1", reals(0, 1), above_a_half, "x as in the exact code"),
        ("0.1234567", st.just(real("0.1234567")), lambda x: x <= 0, "x = 1234567/10000000"),
    ],
)
def test_a_rounded_counterexample_is_still_one(x, strategy, body, shown):
    assert shown_at(x, strategy, body).values.maths == shown


def test_rounding_keeps_a_bound_that_depends_on_another_argument():
    known = [{"x": real("0.33334999"), "y": real("0.33334999") * 3}]
    found = claim("tied", known=known, x=reals(0, 1), y=lambda x: reals(3 * x, 9))(lambda x, y: y <= x).check()
    x, y = (Fraction(part.partition(" ≈ ")[2]) for part in found.counterexample.values.maths.split(", "))
    assert y >= 3 * x


def test_an_orthogonal_matrix_is_not_rounded():
    Q = matrix([[999_999, 2000], [-2000, 999_999]]) / 1_000_001
    found = claim("turn", known=[{"Q": Q}], Q=matrices(2, orthogonal=True))(lambda Q: Q[0, 1] <= 0).check()
    assert found.counterexample.values.maths.startswith("Q = [999999/1000001 ")


@pytest.mark.parametrize(
    ("body", "start"),
    [
        (lambda A: norm(A[1:, :2]) <= -1, "‖A_{2:3,1:2}‖"),
        (lambda A: norm(A[:1, :]) <= -1, "‖A_{1,:}‖"),
        (lambda A: norm(A[0:3, 0:3]) <= -1, "‖A‖"),
        (lambda A: norm(A[::2, 1:]) <= -1, "‖A_{[1,3],2:3}‖"),
        (lambda A: norm(sum([A, A.T])) <= -1, "‖A + Aᵀ‖"),
        (lambda A: norm(A + 1j * A.T) <= -1, "‖A + √(−1)·Aᵀ‖"),
    ],
)
def test_a_side_counts_from_one_and_adds_no_zero(body, start):
    assert claim("side", A=matrices(3))(body).check().counterexample.comparison.maths.startswith(f"{start} = ")


def test_only_the_matrices_that_the_claim_uses_are_shown():
    assert witness("lemma-1:k-zero").values.maths == "A = [0 1; 0 0]"
    lqr = claim("lqr", S=plants())(lambda S: norm(S.A @ S.B) <= 1).check().counterexample
    assert re.findall(r"(\w) = ", lqr.values.maths) == ["A", "B"]
    assert "H = " in claim("inputs", S=systems())(lambda S: S.r * norm(S.A) <= 1).check().counterexample.values.maths


def test_names_that_the_code_needs_are_not_taken_twice():
    clash = claim("clash", left=reals(2, 2), end=reals(1, 1), A=matrices(1, 1), S=systems(n=1))
    found = clash(lambda left, end, A, S: left + norm(A - S.A) <= end).check().counterexample
    assert found.values.maths.startswith("left = 2, end = 1, A = ")
    assigned = [line.partition(" = ")[0] for line in found.matlab.splitlines() if " = " in line]
    assert len(set(assigned)) == len(assigned) and "end" not in assigned and "left_ = left + " in found.python
