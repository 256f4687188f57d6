"""Each function's enclosure is narrow and holds what mpmath and sympy find by another method."""

import math
from fractions import Fraction
from random import Random

import mpmath
import pytest
import sympy
from flint import arb
from mpmath import mp

import lticheck as lt
from lticheck import eye, matrix, strategies
from lticheck.control.peak_gain import wide_enclosure
from lticheck.exact.precision import working_precision
from lticheck.strategies.dice import Dice

DIGITS = 250


@pytest.fixture(autouse=True)
def _many_digits():
    with mp.workdps(DIGITS):
        yield


def to_mp(X):
    return mp.matrix([[mp.mpf(x.numerator) / x.denominator for x in row] for row in matrix(X).tolist()])


def assert_holds(value, truth, rtol=1e-12, scale=0):
    """A value far below `scale` need only be enclosed relative to that."""
    if isinstance(value, list | lt.Matrix):
        entries = value if isinstance(value, list) else [x for row in value for x in row]
        for x, true in zip(entries, truth, strict=True):
            assert_holds(x, true, rtol, max(map(abs, truth)))
        return
    for ball in rungs(value):
        assert abs(mp.mpf(ball.mid()) - truth) <= mp.mpf(ball.rad()) + max(scale, abs(truth)) * 1e-90 + 1e-200
    if abs(truth) > max(scale * mp.mpf(10) ** -60, mp.mpf(10) ** -110):
        low, high = (mp.mpf(x.numerator) / x.denominator for x in value.enclose(rtol))
        assert high - low <= rtol * abs(truth)
        assert low - abs(truth) * 1e-40 <= truth <= high + abs(truth) * 1e-40


def rungs(value):
    for bits in (96, 256):
        try:
            yield value.ball(bits)
        except lt.exact.node.TooWide:
            continue


def kron(X, Y):
    return mp.matrix([[x * y for x in upper for y in lower] for upper in X.tolist() for lower in Y.tolist()])


def lyapunov(A, Q, discrete):
    n, I = A.rows, mp.eye(A.rows)
    x = mp.lu_solve(mp.eye(n * n) - kron(A, A) if discrete else -kron(A, I) - kron(I, A), mp.matrix(list(Q)))
    return mp.matrix([[x[i * n + j] for j in range(n)] for i in range(n)])


def riccati(A, B, Q, R, X, discrete):
    """Kleinman's and Hewer's iteration. The start does not matter once the limit is seen to stabilise."""
    for _ in range(5):
        K = (R + B.T * X * B) ** -1 * B.T * X * A if discrete else R**-1 * B.T * X
        X = lyapunov((A - B * K).T, Q + K.T * R * K, discrete)
    assert min(mp.eigsy(lyapunov(A - B * K, mp.eye(A.rows), discrete), eigvals_only=True)) > 0
    return X


def roots(polynomial):
    coefficients = [mp.mpf(c.p) / c.q for c in polynomial.sqf_part().all_coeffs()]
    return mp.polyroots(coefficients, maxsteps=3000, extraprec=1500, cleanup=False) if len(coefficients) > 1 else []


def single_input_peak(A, B, C, D, discrete):
    """The gain squared is a rational function of the frequency, so look at its stationary points."""
    A, B, C, D = (sympy.Matrix(matrix(X).tolist()) for X in (A, B, C, D))
    s = sympy.Symbol("s")
    bottom = sympy.Poly(A.charpoly().all_coeffs(), s, domain="QQ")
    tops = [sympy.Poly((A - B * C[i, :]).charpoly().all_coeffs(), s) + bottom * (D[i] - 1) for i in range(C.rows)]

    def squared(p):
        if discrete:
            p = p.transform(sympy.Poly(1 + s), sympy.Poly(1 - s)) * sympy.Poly(1 - s) ** (A.rows - max(p.degree(), 0))
        even = (p * p.compose(sympy.Poly(-s))).all_coeffs()[::-2]
        return sympy.Poly([c * (-1) ** k for k, c in enumerate(even)][::-1], s, domain="QQ")

    top, bottom = sum(map(squared, tops[1:]), squared(tops[0])), squared(bottom)
    slope = top.diff() * bottom - top * bottom.diff()
    points = [0, mp.mpf(10) ** 200, *(max(mp.re(x), 0) for x in (roots(slope) if slope else []))]
    top, bottom = ([mp.mpf(c.p) / c.q for c in p.all_coeffs()] for p in (top, bottom))
    return mp.sqrt(max(mp.polyval(top, x) / mp.polyval(bottom, x) for x in points))


def drawn(space, count, seed=0):
    dice = Dice(Random(seed))
    return [space.sample(dice) for _ in range(count)]


def jordan(n, value, link=1):
    return value * eye(n) + link * lt.shift_matrix(n)


TINY = Fraction(1, 10**30)
TURN = matrix([["3/5", "4/5"], ["-4/5", "3/5"]])
MIX = matrix([[1, 2, 0], [0, 1, 3], [1, 0, 1]])
HILBERT = matrix([[Fraction(1, i + j + 1) for j in range(9)] for i in range(9)])
STABLE = {
    "nilpotent": (jordan(3, 0, 1000), True),
    "slow Jordan block": (MIX @ jordan(3, 1 - Fraction(1, 10**8)) @ lt.inv(MIX), True),
    "sharp resonance": (TURN * (1 - TINY), True),
    "mode near -1": (matrix([[TINY - 1, 1], [0, "1/2"]]), True),
    "badly scaled": (matrix([["1/2", 10**20], [TINY, "-1/3"]]), True),
    "twin resonances": (lt.block([[TURN * 0.999, 0], [0, TURN * 0.999]]), True),
    "stiff": (matrix([[-(10**12), 1], [1, "-1e-6"]]), False),
    "light damping": (matrix([[0, 1], [-1, -TINY]]), False),
    "huge": (matrix([[-1, 3], [-2, -1]]) * 10**400, False),
    "tiny": (matrix([[-1, 3], [-2, -1]]) * TINY, False),
    "far from normal": (jordan(4, -1, 10**4), False),
}
SYSTEMS = {name: (A, matrix([1] * len(A)), matrix([range(1, len(A) + 1)]), d) for name, (A, d) in STABLE.items()}
for discrete in (True, False):
    for k, S in enumerate(drawn(strategies.plants((1, 3), 1, stable=True, discrete=discrete), 8)):
        SYSTEMS[f"drawn {k}, {discrete=}"] = S.A, S.B, S.C, discrete

REGULATORS = {
    "barely stabilisable": (lt.diag([2, "1/2"]), [TINY, 1], eye(2), 1, True),
    "barely detectable": (TURN, [0, 1], eye(2) * TINY, 1, True),
    "undetectable": (lt.diag([2, 3]), [1, 1], 0 * eye(2), 1, True),
    "free control": ([[2, -1], [1, 0]], [1, 0], lt.diag([0, 1]), 0, True),
    "dear control": (jordan(3, 1), [0, 0, 1], eye(3), 10**24, True),
    "singular A": (jordan(3, 0), [0, 0, 1], eye(3), 1, True),
    "close modes": (lt.diag([2, 2 + Fraction(1, 10**12)]), [1, 1], eye(2), 1, True),
    "hidden slow mode": (lt.diag([1 - TINY, 3]), [0, 1], eye(2), 1, True),
    "barely stabilisable flow": (lt.diag([1, -2]), [TINY, 0], [[1, 1], [1, 1]], 1, False),
    "cheap control": (jordan(3, 0), [0, 0, 1], eye(3), TINY, False),
    "oscillator": ([[0, 1], [-1, 0]], [0, 1], eye(2) * TINY, 1, False),
    "indefinite cost": ([[2, 1], [4, 1]], [1, 1], [[-7, -3], [-3, 0]], 1, False),
    "stiff flow": ([[-(10**10), 1], [0, "1e-10"]], [1, 1], eye(2), 1, False),
    "nearly parallel weights": (jordan(2, 1), eye(2), eye(2), [[1 + TINY, 1], [1, 1]], False),
}
for discrete in (True, False):
    for k, S in enumerate(drawn(strategies.plants((1, 3), discrete=discrete), 8)):
        REGULATORS[f"drawn {k}, {discrete=}"] = S.A, S.B, S.C.T @ S.C, eye(S.m), discrete

SQUARES = {name: A for name, (A, _) in STABLE.items() if name not in ("huge", "badly scaled", "stiff")}
SQUARES |= {"zero": 0 * eye(2), "rank one": MIX[:, 0] @ MIX[0, :], "Hilbert": HILBERT}
SQUARES |= {f"drawn {k}": X for k, X in enumerate(drawn(strategies.matrices((1, 4), max_norm=10**4), 10))}


@pytest.mark.parametrize("name", REGULATORS)
def test_riccati_solutions(name):
    *data, discrete = REGULATORS[name]
    X = (lt.dare if discrete else lt.care)(*data)
    start = mp.matrix([[mp.mpf(x.mid()) for x in row] for row in X.ball(1024).tolist()])
    assert_holds(X, list(riccati(*map(to_mp, data), start, discrete)))


@pytest.mark.parametrize("name", SYSTEMS)
def test_lyapunov_solutions_and_what_is_made_of_them(name):
    A, B, C, discrete = SYSTEMS[name]
    a, b, c = map(to_mp, (A, B, C))
    reach, sight = lyapunov(a, b * b.T, discrete), lyapunov(a.T, c.T * c, discrete)
    assert_holds((lt.dlyap if discrete else lt.lyap)(A, B @ B.T), list(reach))
    assert_holds(lt.h2_norm(A, B, C, discrete=discrete), mp.sqrt(abs((b.T * sight * b)[0])))
    squares = mp.eig(reach * sight, right=False) if len(A) > 1 else reach * sight
    values = sorted((mp.sqrt(abs(x)) for x in squares), reverse=True)
    assert_holds(lt.hankel_singular_values(A, B, C, discrete=discrete), values)


@pytest.mark.parametrize("discrete", [True, False])
def test_lyapunov_equations_of_unstable_and_larger_matrices(discrete):
    solve = lt.dlyap if discrete else lt.lyap
    assert_holds(solve(MIX, eye(3)), list(lyapunov(to_mp(MIX), mp.eye(3), discrete)))
    A = HILBERT[:8, 1:] / 2 - (0 if discrete else 2) * eye(8)
    ball, exact = solve(A, eye(8)).ball(), solve(A, eye(8)).exact()
    assert all(x.contains(y) and x.rad() < 1e-12 for x, y in zip(ball.entries(), exact.entries(), strict=True))
    X = matrix(exact)
    assert (A @ X @ A.T - X if discrete else A @ X + X @ A.T) == -eye(8)


@pytest.mark.parametrize("feedthrough", [0, -3])
@pytest.mark.parametrize("name", SYSTEMS)
def test_hinf_norms(name, feedthrough):
    A, B, C, discrete = SYSTEMS[name]
    D = [feedthrough] * len(C)
    with mp.workdps(1200 if name == "huge" else DIGITS):
        truth = single_input_peak(A / 10**400, B / 10**400, C, D, False) if name == "huge" else None
    truth = truth or single_input_peak(A, B, C, D, discrete)
    assert_holds(lt.hinf_norm(A, B, C, D, discrete=discrete), truth)


@pytest.mark.parametrize("name", [name for name in SYSTEMS if name != "huge"])
def test_the_wide_enclosure_holds_the_hinf_norm(name):
    A, B, C, discrete = SYSTEMS[name]
    truth = lt.hinf_norm(A, B, C, [-3] * len(C), discrete=discrete)
    with working_precision(1024):
        plant = truth._plant(*(X.ball(1024) for X in truth.args))
        assert wide_enclosure(plant, arb(1)).overlaps(truth.ball(1024))


@pytest.mark.parametrize("gain", [1, 1 + TINY, 3])
def test_hinf_norm_with_two_inputs_and_nearly_equal_channels(gain):
    A, B, C = TURN * 0.9, matrix([1, 0]), matrix([[1, 2]])
    twice = lt.block([[A, 0], [0, A]]), lt.block([[B, 0], [0, B * gain]]) @ TURN, TURN @ lt.block([[C, 0], [0, C]])
    assert_holds(lt.hinf_norm(*twice), single_input_peak(A, B * gain, C, [0], True), 1e-35)


@pytest.mark.parametrize("name", SQUARES)
def test_functions_of_a_matrix(name):
    X = SQUARES[name]
    x, gram = to_mp(X), X @ X.T
    values = sorted(mp.svd_r(x, compute_uv=False), reverse=True)
    assert_holds(lt.singular_values(X), values)
    assert_holds(lt.eigvalsh(X + X.T), sorted(mp.eigsy(x + x.T, eigvals_only=True)))
    for kind, truth in {
        "nuc": sum(values),
        "fro": mp.mnorm(x, "f"),
        1: mp.mnorm(x, 1),
        math.inf: mp.mnorm(x, "inf"),
    }.items():
        assert_holds(lt.norm(X, kind), truth)
    assert_holds(lt.spectral_abscissa(X), max(map(mp.re, roots(sympy.Matrix(X.tolist()).charpoly()))))
    assert_holds(lt.expm(X), list(mp.expm(x)))
    U, s, _ = mp.svd_r(x)
    assert_holds(lt.sqrtm(gram), list(U * mp.diag(s) * U.T))
    assert_holds(lt.logdet(gram + TINY * eye(len(X))), sum(mp.log(v * v + mp.mpf(10) ** -30) for v in values))
    assert_holds(lt.kron(X[:2, :], TURN), list(kron(to_mp(X[:2, :]), to_mp(TURN))))


@pytest.mark.parametrize(
    ("A", "rho"),
    [(jordan(3, 0, 1000), TINY), (jordan(3, 0.99), 1), (TURN, 1), (jordan(2, 0.5, 10**9), 0.51), (MIX, 3.5)],
)
def test_transients(A, rho):
    M, P, norms = to_mp(A / rho), mp.eye(len(A)), []
    for _ in range(260):
        norms.append(max(mp.svd_r(P, compute_uv=False)))
        P = P * M
    assert_holds(lt.transient(A, rho), max(norms))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_transient_too_long_to_scan_is_still_narrow(sign):
    def norm_of_power(k):
        link = k * mode ** (k - 1)
        return (link + mp.sqrt(link**2 + 4 * mode ** (2 * k))) / 2

    mode, A = 1 - mp.mpf(10) ** -9, TURN @ jordan(2, sign - Fraction(sign, 10**9)) @ TURN.T
    truth = max(norm_of_power(10**9 + k) for k in range(-5, 5))
    low, high = (mp.mpf(x.numerator) / x.denominator for x in lt.transient(A, 1).enclose(1e-12))
    assert low <= truth <= high <= low * (1 + 1e-12)


@pytest.mark.thorough
def test_a_long_transient_that_oscillates_is_still_enclosed():
    with pytest.warns(UserWarning, match="wider"):
        low, high = lt.transient(lt.kron(jordan(2, 1 - Fraction(1, 10**9)), TURN), 1).enclose()
    assert 10**8 < low <= 10**9 / math.e * 1.001 and 10**9 / math.e * 0.999 <= high


def test_irrational_operands_at_a_hundred_digits():
    a, A = to_mp(TURN) / mp.sqrt(2), TURN / lt.sqrt(2)
    X = lt.dare(A, [0, 1], eye(2), 1)
    truth = riccati(a, to_mp([0, 1]), mp.eye(2), mp.eye(1), mp.matrix(X.floats().tolist()), True)
    assert_holds(X, list(truth), 1e-100)
    assert_holds(lt.sqrtm(X), list(mp.sqrtm(truth)), 1e-100)
    assert_holds(lt.hinf_norm(A, eye(2), eye(2)), 1 / (1 - 1 / mp.sqrt(2)), 1e-100)
    assert_holds(lt.spectral_abscissa(A), mp.mpf(3) / 5 / mp.sqrt(2), 1e-100)


def test_complex_matrices():
    Z, z = MIX + 1j * MIX.T / 3, to_mp(MIX) + mpmath.j * to_mp(MIX).T / 3
    values = sorted(mp.svd_c(z, compute_uv=False), reverse=True)
    assert_holds(lt.singular_values(Z), values)
    assert_holds(lt.eigvalsh(Z + Z.conj().T), sorted(mp.eighe(z + z.H, eigvals_only=True)))
    for kind, truth in {"nuc": sum(values), "fro": mp.mnorm(z, "f"), 1: mp.mnorm(z, 1), 2: values[0]}.items():
        assert_holds(lt.norm(Z, kind), truth)
    assert_holds(lt.spectral_abscissa(Z), max(map(mp.re, mp.eig(z, right=False))))
    assert_holds(lt.logdet(Z @ Z.conj().T), 2 * mp.log(abs(mp.det(z))))
    pairs = (lt.expm(Z), mp.expm(z)), (lt.inv(Z), z**-1), (lt.kron(Z, Z), kron(z, z))
    for ours, truth in (*pairs, (lt.sqrtm(Z @ Z.conj().T), mp.sqrtm(z * z.H))):
        assert_holds(ours.real, list(map(mp.re, truth)))
        assert_holds(ours.imag, list(map(mp.im, truth)))
