"""Each operation on FloatBalls holds the exact result for members on the rim, however the entries are scaled."""

import operator
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, arb_mat, fmpq_mat
from scipy.linalg import hilbert, lapack

from lticheck.exact import float_spectra
from lticheck.exact.float_balls import FloatBall, exact_ball, in_floats, joined
from lticheck.exact.matrix import stored_matrix
from lticheck.exact.matrix_operations import stack
from lticheck.exact.node import TooWide
from lticheck.exact.precision import FIRST, working_precision


@pytest.fixture(autouse=True)
def _many_bits():
    with working_precision(4000):
        yield


def balls(X):
    return arb_mat(X.tolist())


def assert_holds(found: FloatBall, truth: arb_mat):
    """In the spectral norm. The error is scaled before it is rounded, so that it cannot underflow."""
    error = (truth - balls(found.mid)) / found.radius
    assert np.linalg.norm(np.array(error.tolist(), float), 2) <= 1


def samples(n):
    rng = np.random.default_rng(n)
    X, grades = rng.normal(size=(n, n)), np.logspace(-12, 12, n)
    alike = np.full((n, n), 0.1)  # Its roundings all lean one way.
    return [X, np.linalg.inv(X), X * 1e-170, X * 1e-320, X * 1e30, X * grades, hilbert(n), alike, 0 * X, np.eye(n) + 1]


def rim(X, relative):
    """A ball about X, and a member that is far out along X's leading direction."""
    U, s, V = np.linalg.svd(X)
    step = np.outer(U[:, 0], V[0]) * (s[0] * relative)
    return FloatBall(X, s[0] * relative), balls(X) + balls(step)


@pytest.mark.parametrize("relative", [0, 1e-3])
@pytest.mark.parametrize("n", [1, 3, 8, 9])
@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul])
def test_arithmetic(operation, n, relative):
    pairs = [rim(X, relative) for X in samples(n)]
    for X, x in pairs:
        for Y, y in pairs:
            assert_holds(operation(X.measured(), Y.transpose()), operation(x, y.transpose()))


@pytest.mark.parametrize("n", [8, 20])
def test_a_product_that_cancels(n):
    X, Y = samples(n)[:2]
    product = FloatBall(X) * FloatBall(Y) - FloatBall(np.eye(n))
    assert_holds(product, balls(X) * balls(Y) - balls(np.eye(n)))
    rng = np.random.default_rng(0)
    row, column = rng.normal(size=(1, n)), rng.normal(size=(n, 1))
    column[-1] = -(row[:, :-1] @ column[:-1]) / row[0, -1]
    assert_holds(FloatBall(row) * FloatBall(column), balls(row) * balls(column))


@pytest.mark.parametrize("relative", [0, 1e-9])
@pytest.mark.parametrize("n", [1, 4, 10])
def test_scaling_joining_and_solving(n, relative):
    solved, (B, b) = 0, rim(samples(n)[0], relative)
    for X, x in (rim(X, relative) for X in samples(n)):
        assert_holds(X * 0.1, x * arb(0.1))
        assert_holds(X * (arb(1) / 3), x / 3)
        assert_holds(X * arb(1, 0.5), x * 1.5)
        assert_holds(joined([[X], [X]]), stack(x, x))
        try:
            inverse, solution = X.inv(), X.solve(B)
        except TooWide:
            continue
        assert_holds(inverse, x.inv())
        assert_holds(solution, x.solve(b))
        solved += 1
    assert solved >= 4


def test_what_cannot_be_enclosed_is_refused():
    for entry in (1e200, np.inf, np.nan):
        with pytest.raises(TooWide):
            FloatBall(np.array([[1, entry]]))
    for singular in (FloatBall(np.ones((2, 2))), FloatBall(np.eye(2), 1.0), FloatBall(hilbert(14))):
        with pytest.raises(TooWide):
            singular.inv()


@pytest.mark.parametrize("entry", [Fraction(1, 3), 1 - Fraction(1, 2**60), Fraction(1, 10**320), Fraction(-1, 10**400)])
def test_conversions(entry):
    exact = fmpq_mat(stored_matrix(np.ones((3, 3))).exact() * entry.numerator / entry.denominator)
    with working_precision(FIRST):
        near = in_floats(exact_ball(exact))
        back, wide = near.ball(), in_floats(arb_mat(exact) + arb_mat(3, 3, [arb(0, 1)] * 9))
    assert_holds(near, arb_mat(exact))
    assert_holds(wide, arb_mat(exact) + arb_mat(3, 3, [1] * 9))
    assert back.contains(arb_mat(exact))


@pytest.mark.parametrize("measure", [abs, lambda z: z.real])
@pytest.mark.parametrize("scale", [1, Fraction(1, 10**330), 10**330])
@pytest.mark.parametrize("gap", [1, 1e-3, 1e-9, 0])
def test_the_outermost_eigenvalue_of_a_cluster(gap, scale, measure):
    triangle = np.diag(1 + gap * np.arange(5)) + np.eye(5, k=1) * (gap > 0) * 1e-3
    mix = stored_matrix(np.random.default_rng(1).normal(size=(5, 5)))
    X = mix @ stored_matrix(triangle) @ mix**-1 * scale
    with working_precision(FIRST):
        found = float_spectra.outermost(X.ball(), measure)
    assert found.contains(arb(triangle[-1, -1]) * scale.numerator / scale.denominator)
    assert gap not in (1, 0) or found.rel_accuracy_bits() > 35


def test_a_wrong_answer_from_lapack_only_widens_the_result(monkeypatch):
    def spoiled(name, index):
        honest = getattr(lapack, name)
        monkeypatch.setattr(
            lapack, name, lambda *a, **k: [x * 1.001 if i == index else x for i, x in enumerate(honest(*a, **k))]
        )

    for name, index in ("dgeev", 0), ("dsyevd", 0), ("dgesdd", 1), ("dgesv", 2):
        spoiled(name, index)
    X = arb_mat([[2, 1], [1, 2]])
    assert float_spectra.outermost(X, abs).contains(3)
    assert float_spectra.symmetric_eigenvalue(X, 1).contains(3)
    assert float_spectra.singular_value(X, 0).contains(3)
    assert_holds(in_floats(X).inv(), X.inv())


def test_a_spectrum_allows_for_the_radius_and_for_skewed_vectors(monkeypatch):
    assert float_spectra.decomposed(FloatBall(np.eye(2), 0.25), symmetric=True).at(0).contains(0.75)
    monkeypatch.setattr(lapack, "dsyevd", lambda X, lower: (np.ones(2) / 1.001**2, np.eye(2) * 1.001, 0))
    assert float_spectra.decomposed(FloatBall(np.eye(2)), symmetric=True).at(0).contains(1)
