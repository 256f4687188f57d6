"""Enclosures in floats, and of large ill-conditioned equations, hold values that are known by construction."""

from fractions import Fraction

import numpy as np
import pytest
from flint import arb, arb_mat, ctx

import lticheck as lt
from lticheck import diag, eye, inv
from lticheck.control import doubling, lyapunov, peak_gain
from lticheck.control.exponential import float_exponential
from lticheck.control.square_root import float_root
from lticheck.exact.comparison import Outcome
from lticheck.exact.float_balls import FloatBall, in_floats
from lticheck.exact.matrix import stored_matrix
from lticheck.exact.node import TooWide
from lticheck.exact.precision import FIRST, SECOND, THIRD, working_precision
from lticheck.exact.trace import Trace, current_trace

N = 13
WHOLE = stored_matrix(np.random.default_rng(0).integers(-2, 3, size=(N, N)).astype(float))
TURN = lt.matrix(((eye(N) - WHOLE + WHOLE.T) @ inv(eye(N) + WHOLE - WHOLE.T)).exact())
SCALES = [1, Fraction(1, 10**20), Fraction(1, 10**160), Fraction(1, 10**315), 10**60, 10**310]
SPECTRA = {
    "spread": [Fraction(k + 1, N + 2) for k in range(N)],
    "clustered": [Fraction(1, 2) + Fraction(k, 10**15) for k in range(N)],
    "nearly singular": [Fraction(1, 2 * 10**k) for k in range(N)],
    "slow": [1 - Fraction(k + 1, 10**7) for k in range(N)],
}


def turned(X):
    return lt.matrix((TURN @ X @ TURN.T).exact())


def assert_holds(value, truth, bits=FIRST, digits=0):
    pairs = zip(value, truth, strict=True) if isinstance(value, list) else [(value, truth)]
    for found, true in ((x.ball(bits), lt.matrix(y).ball(4 * THIRD)) for x, y in pairs):
        found = found if isinstance(found, arb_mat) else arb_mat([[found]])
        assert found.overlaps(true)
        if digits:
            assert max(x.rad() for x in found.entries()) * 10**digits < max(x.abs_upper() for x in true.entries())


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("name", SPECTRA)
def test_functions_of_a_symmetric_matrix(name, scale):
    values = [x * scale for x in SPECTRA[name]]
    X, digits = turned(diag(values)), 0 if name == "nearly singular" else 9
    assert_holds(lt.sqrtm(X @ X), X, digits=digits)
    assert_holds(lt.logdet(X / 2), sum(lt.log(x / 2) for x in values), digits=digits)
    assert_holds(lt.spectral_abscissa(-X), -min(values), digits=digits)
    if scale <= 1:
        assert_holds(lt.expm(X * 9), TURN @ diag([lt.exp(9 * x) for x in values]) @ TURN.T, digits=9)


def dynamics(name, link, discrete):
    return turned(diag(SPECTRA[name]) + link * lt.shift_matrix(N) - (not discrete) * eye(N))


@pytest.mark.parametrize("discrete", [True, False])
@pytest.mark.parametrize(("name", "link"), [("spread", 0.1), ("clustered", 1), ("slow", 0), ("slow", 1e-7)])
def test_lyapunov_solutions(name, link, discrete):
    A, X = dynamics(name, link, discrete), WHOLE + WHOLE.T
    Q = X - A @ X @ A.T if discrete else -A @ X - X @ A.T
    for scale in SCALES[::2]:
        assert_holds((lt.dlyap if discrete else lt.lyap)(A, Q * scale), X * scale, digits=4)
    assert_holds((lt.dlyap if discrete else lt.lyap)(A, Q), X, SECOND, digits=30)


@pytest.mark.parametrize("discrete", [True, False])
@pytest.mark.parametrize("growth", [0, Fraction(1, 10**17), Fraction(1, 10**6), 2])
def test_floats_never_take_an_unstable_matrix_for_a_stable_one(growth, discrete):
    A = turned(diag([*SPECTRA["spread"][1:], 1 + growth]) - (not discrete) * eye(N))
    with pytest.raises(TooWide):
        lyapunov.FloatEquation(in_floats(A.ball()), discrete)


def regulator(discrete):
    """A plant with a known solution X and loop F, in coordinates with a condition number of about 1e36."""
    F, B, S = dynamics("spread", 0, discrete) / 2, TURN[:, :2] / 4, TURN @ diag([1000**k for k in range(N)]) @ TURN
    K = B.T @ F if discrete else B.T
    Q = (eye(N) - F.T @ F if discrete else -F - F.T) - K.T @ K
    return [lt.matrix(X.exact()) for X in (inv(S) @ (F + B @ K) @ S, inv(S) @ B, S.T @ Q @ S, eye(2), S.T @ S)]


@pytest.mark.parametrize("spoiled", [1, 1 + 2.0**-40])
@pytest.mark.parametrize("discrete", [True, False])
def test_large_ill_conditioned_equations_survive_a_poor_guess(discrete, spoiled, monkeypatch):
    riccati, summed = doubling.riccati, doubling.lyapunov
    monkeypatch.setattr(doubling, "riccati", lambda *given: (riccati(*given) * spoiled).mid())
    monkeypatch.setattr(doubling, "lyapunov", lambda *given: [(X * spoiled).mid() for X in summed(*given)])
    monkeypatch.setattr(lyapunov, "closed_form", lambda *_: (_ for _ in ()).throw(TooWide))
    monkeypatch.setattr("lticheck.control.riccati._by_sign", None)
    A, B, Q, R, X = regulator(discrete)
    assert_holds((lt.dare if discrete else lt.care)(A, B, Q, R), X, THIRD, digits=6)
    F = A - B @ (inv(R + B.T @ X @ B) @ B.T @ X @ A if discrete else B.T @ X)
    W = X - F.T @ X @ F if discrete else -F.T @ X - X @ F
    assert_holds((lt.dlyap if discrete else lt.lyap)(F.T, W), X, THIRD, digits=6)


@pytest.mark.parametrize("scale", [1, Fraction(1, 10**20), 10**200])
@pytest.mark.parametrize("name", SPECTRA)
def test_norms_of_a_system_whose_channels_are_apart(name, scale):
    modes = SPECTRA[name]
    A, B, C, digits = turned(diag(modes)), TURN * scale, TURN.T, 9 * (name != "slow")
    values = sorted((scale / (1 - x * x) for x in modes), reverse=True)
    assert_holds(lt.hankel_singular_values(A, B, C), values, digits=digits)
    peak = lt.hinf_norm(A, B[:, -2:], C[-2:, :])
    assert_holds(peak, scale / (1 - max(modes[-2:])), FIRST if digits else SECOND)


def resonators(*dampings):
    """Channel k peaks at 1 / damping, at the frequency k + 1."""
    cells = [lt.matrix([[-d, k + 1], [-k - 1, -d]]) for k, d in enumerate(dampings)]
    A = lt.block([[cell if j == k else 0 for j in range(len(cells))] for k, cell in enumerate(cells)])
    return tuple(in_floats(X.ball()) for X in (A, eye(len(A)), eye(len(A)), 0 * eye(len(A))))


@pytest.mark.parametrize("rival", [Fraction(1, 10), Fraction(1, 100) + Fraction(1, 10**10)])
def test_a_peak_in_floats_is_never_the_lower_of_two(rival, monkeypatch):
    with working_precision(FIRST):
        plant = resonators(rival, Fraction(1, 100))
        found = peak_gain.float_enclosure(plant)[0]
        assert found.contains(100) and found.rad() < 1e-7
        monkeypatch.setattr(peak_gain, "_summit", lambda *_: 2 + 1e-7)
        assert peak_gain.float_enclosure(plant)[0].contains(100)
        monkeypatch.setattr(peak_gain, "_summit", lambda *_: 1.0)
        with pytest.raises(TooWide):
            peak_gain.float_enclosure(plant)


@pytest.mark.parametrize("n", [1, 9])
def test_an_operand_s_radius_reaches_the_result(n):
    def holds(found, truth):
        return found.ball().contains(arb_mat(eye(n).exact()) * truth)

    def ball(centre, radius):
        return FloatBall(np.eye(n) * centre, radius)

    with working_precision(SECOND):
        for centre, radius in (0.3, 0), (0.875, 2.0**-10), (20, 2.0**-10):
            assert holds(float_exponential(ball(centre, radius)), (arb(centre) + radius).exp())
        assert holds(float_root(ball(2.0**-10, 2.0**-12)), arb(3 * 2.0**-12).sqrt())
        assert holds(float_root(ball(0, 2.0**-12)), arb(2.0**-6))
        equation = lyapunov.FloatEquation(ball(0.875, 2.0**-10), discrete=True)
        assert holds(equation.solution(ball(1, 0)), 1 / (1 - arb(0.875 + 2.0**-10) ** 2))


@pytest.mark.parametrize("link", [0.3, 1, 3])
def test_transients(link):
    J = eye(N) / 4 + link * lt.shift_matrix(N)
    norms = [lt.norm(J**k).ball() for k in range(60)]
    assert lt.transient(turned(J), 1).ball().overlaps(max(norms, key=float)) and norms[-1] < 1


def test_a_search_leaves_an_equation_that_would_take_minutes(monkeypatch):
    tried = []

    def hopeless(*_, **__):
        tried.append(ctx.prec)
        raise TooWide

    monkeypatch.setattr("lticheck.control.riccati.enclosure", hopeless)
    token = current_trace.set(Trace())
    try:
        comparison = lt.norm(X := lt.dare(eye(N) / 2, eye(N), eye(N), eye(N))) < 2
    finally:
        current_trace.reset(token)
    assert comparison.outcome() is (lt.norm(X) < 3).outcome() is Outcome.UNDECIDED
    assert "ill-conditioned" in str(comparison.failure) and tried == [FIRST, SECOND, THIRD]
