"""The screen computes what exact arithmetic does, stays inside the strategies, and decides nothing."""

import math
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import lticheck as lt
from lticheck import claim, matrix, norm, spectral_radius, trace
from lticheck.claims.model import Settings
from lticheck.quantities import batches
from lticheck.search.budget import Budget, Meter, Spent
from lticheck.search.certify.judging import Status
from lticheck.search.climb.margins import Gauge, failure
from lticheck.search.climb.screen.case import Case
from lticheck.search.climb.screen.coordinates import Coordinates
from lticheck.search.climb.screen.population import Population
from lticheck.search.climb.screen.quasi_newton import QuasiNewton
from lticheck.search.climb.screen.ratios import largest_ratios
from lticheck.search.climb.screen.sweep import sweep
from lticheck.search.draw.places import grid_at, places
from lticheck.search.sampled import SampledClaim
from lticheck.strategies import complex_matrices, definite_matrices, matrices, plants, reals, stable_matrices, systems
from lticheck.strategies.grids import floats
from lticheck.strategies.smooth import Style
from lticheck.terms.tree import RECORDS

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
STYLES = [Style(*choices) for choices in product((False, True), (False, True), (1.0, 0.5))]
FUNCTIONS = [
    lambda A, H, x: norm(A @ H) + lt.sigma_min(A) - norm(H.T) * lt.sigma_min(H) / norm(H[:, :1]),
    lambda A, H, x: spectral_radius(A**3) + lt.det(A - x * lt.eye(A.shape[0])) + trace(lt.inv(A) @ A.T),
    lambda A, H, x: lt.eig_min(A + A.T) - 2 * lt.eig_max(lt.gramian(A, H, 5)) + lt.pinv(H)[1, 0],
    lambda A, H, x: trace(lt.gramian(A / (1 + norm(A)), H, math.inf)) + norm(lt.controllability_matrix(A, H, 3)),
    lambda A, H, x: norm(lt.block([[A, H], [H.T, 0]]) * x) + lt.det(matrix([[x, 1], [A[0, 0], lt.PI]])),
    lambda A, H, x: lt.sqrt(x) + lt.exp(-x) * lt.log(x) - lt.sin(x) ** 2 + lt.cos(x) * lt.tanh(x) + x**x + 2**-x,
    lambda A, H, x: lt.maximum(x, A[0, 0], 1) - lt.minimum(abs(H[0, 1]), 0.5) + 0 * x + lt.E / 3,
]


def searched(tested):
    """With no attempt at a proof."""
    return SampledClaim.decide(tested, Settings())


def assert_agrees(tested):
    """At other examples than the one that it was compiled from."""
    case = Case(tested.subject, tested.subject.drawn(random := Random(1)), random)
    coordinates = Coordinates(case.genome, Style())
    z = np.random.default_rng(0).normal(0, 0.5, (4, coordinates.size))
    screened = case.values(coordinates.grids(z))(case.conclusion.args[0])
    exact = [float(tested.subject.run(coordinates.genome_at(row), random).conclusion.left) for row in z]
    assert len(set(exact)) > 1
    np.testing.assert_allclose(screened, exact, rtol=1e-7)


@pytest.mark.parametrize("n", [1, 2, 3, 5])
@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_compiled_formula_agrees_with_exact_arithmetic(function, n):
    sources = {"A": matrices(n), "H": matrices(n, 2), "x": reals(0.1, 3)}
    assert_agrees(claim("agrees", **sources)(lambda A, H, x: function(A, H, x) <= 7))


DIFFERENTIABLE = [
    lambda A, H, x: norm(A @ H) * lt.sigma_min(A) - lt.singular_values(H)[1] / norm(H, "fro") + abs(A[1, 0]) ** x,
    lambda A, H, x: (
        spectral_radius(A**3) + lt.det(A - x * lt.eye(3)) + trace(lt.inv(A) @ A.T) + lt.spectral_abscissa(A)
    ),
    lambda A, H, x: lt.eig_min(A + A.T) * lt.eigvalsh(A @ A.T)[1] + lt.logdet(H.T @ H) + lt.sqrtm(A @ A.T)[0, 1],
    lambda A, H, x: (
        norm(lt.block([[A, H], [H.T, 0]])[1:, :4]) + lt.det(matrix([[x, 1], [A[0, 0], 2]])) + lt.expm(A)[0, 2]
    ),
    lambda A, H, x: lt.maximum(lt.sqrt(x), lt.exp(-x)) * lt.log(x) - lt.minimum(A[0, 0], H[0, 0]),
    lambda A, H, x: lt.dlyap(A, H @ H.T)[0, 1] + lt.lyap(A, H @ H.T)[0, 2],
    lambda A, H, x: lt.dare(A, H, lt.eye(3) + A @ A.T, lt.eye(2) + H.T @ H, H / 9)[0, 1],
    lambda A, H, x: lt.care(A, H, lt.eye(3) + A @ A.T, lt.eye(2) + H.T @ H, H / 9)[0, 1],
]


@pytest.mark.parametrize("function", DIFFERENTIABLE)
def test_adjoints_agree_with_differences(function):
    tested = claim("slope", A=matrices(3), H=matrices(3, 2), x=reals(0.1, 3))(lambda A, H, x: function(A, H, x) <= 7)
    case = Case(tested.subject, tested.subject.drawn(random := Random(1)), random)
    coordinates, left, generator = Coordinates(case.genome, Style()), case.conclusion.args[0], np.random.default_rng(0)
    z = np.repeat(generator.normal(0, 0.6, (6, coordinates.size)), 2, axis=0)
    inputs = case.inputs(coordinates.grids(z + generator.normal(0, 1e-7, z.shape)))
    linear = case.program.linearised(inputs, 2, {left: case.program.steps_back(left)})(left)
    np.testing.assert_allclose(np.diff(linear)[::2], np.diff(case.program(inputs)(left))[::2], rtol=1e-3)


@pytest.mark.parametrize(
    ("source", "measure"),
    [
        (st.lists(matrices(2), min_size=2, max_size=2), lambda v: norm(v[0] @ v[1])),
        (st.tuples(reals(), st.floats(-1, 1)), lambda v: v[0] - v[1]),
        (st.tuples(st.floats(0, 1), st.floats(0, 1)).map(sorted), lambda v: v[0] * v[1]),
        (matrices(2).map(lambda X: X + X.T), lt.eig_min),
        (arrays(float, (2, 2), elements=st.floats(-1, 1), fill=st.nothing()), lt.det),
        (systems(3, 2), lambda S: norm(S.A @ S.H)),
        (systems(2, 2), lambda S: lt.kl_divergence(S, lt.System(S.A / 2, S.H), 11)),
        (systems(3, 1), lambda S: lt.distance_to_uncontrollability(S.A, S.H)),
        (systems(5, 2), lambda S: lt.staircase(S.A, S.H).couplings[2] + lt.staircase(S.A, S.H).A[0, 4]),
        (systems(4, 2, index=3), lambda S: math.prod(lt.staircase(S.A, S.H).couplings)),
        (systems(3, 1, staircase=True), lambda S: norm(lt.observability_matrix(S.A, S.H.T))),
        (plants(3, 2, 2, stable=True), lambda S: lt.hinf_norm(S.A, S.B, S.C) / lt.h2_norm(S.A, S.B, S.C)),
        (plants(3, stable=True, discrete=False), lambda S: lt.hankel_singular_values(S.A, S.B, S.C, discrete=False)[0]),
        (complex_matrices(2), lambda Z: norm(lt.expm(Z) @ lt.inv(Z)) + abs(lt.det(Z)) + spectral_radius(Z)),
        (stable_matrices(3), lambda A: lt.transient(A, 1) + norm(lt.kron(A, A), "nuc") + norm(A, 1)),
        (definite_matrices(3), lambda P: norm(P @ lt.shift_matrix(3)) + lt.logdet(P)),
    ],
)
def test_strategies_are_followed_to_their_draws(source, measure):
    assert_agrees(claim("opaque", v=source)(lambda v: measure(v) <= 7))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "space",
    [
        *(reals(*ends) for ends in [(None, None), (2, None), (None, -1), (-1, 3), (-5, -2), (-1000, 1), (1, 1)]),
        matrices(3, 2, max_norm=2),
        matrices(3, triangular="lower", max_norm=0.5),
        matrices(3, symmetric=True, max_norm=1),
        matrices(3, semidefinite=True, max_norm=3),
        matrices(3, semidefinite=True, triangular=True),
        matrices(4, 2, orthogonal=True),
        systems(3, 1, stable=True),
        systems(4, 2, index=3, staircase=True),
        definite_matrices(3, min_eigenvalue=0.5, max_norm=2),
        stable_matrices(3, margin=0.25),
        stable_matrices(3, discrete=False),
        systems(3, 2, max_norm=2, max_radius=0.5),
    ],
    ids=repr,
)
def test_a_smooth_map_lands_within_rounding_of_its_strategy(space, style):
    subject = claim("any", v=space)(lambda v: True).subject
    coordinates = Coordinates(subject.drawn(Random(0)), style)
    for z in np.random.default_rng(0).normal(0, 0.7, (5, coordinates.size)):
        trial = subject.run(proposed := coordinates.genome_at(z), Random(0))
        assert space.contains(trial.arguments["v"])
        for place in places(proposed):
            np.testing.assert_allclose(
                floats(grid_at(trial.genome, place)), floats(grid_at(proposed, place)), atol=1e-7
            )


@pytest.mark.parametrize("n", [2, 3, 4])
def test_the_radius_by_formula_is_accurate_at_close_roots_too(n):
    generator = np.random.default_rng(n)
    Q = np.linalg.qr(generator.normal(size=(300, n, n)))[0]
    spectra = generator.choice([-1, 0, 1], (300, 1, n)) + 10.0 ** generator.uniform(-14, 0, (300, 1, n))
    X = np.concatenate([(Q * spectra) @ Q.swapaxes(1, 2), Q, generator.normal(size=Q.shape), 0 * Q])
    np.testing.assert_allclose(batches.spectral_radius(X), abs(np.linalg.eigvals(X)).max(axis=1), rtol=1e-9, atol=1e-14)


@pytest.mark.parametrize("name", ["norm", "sigma_min", "spectral_radius", "eig_min", "inv", "pinv"])
def test_one_undefined_member_does_not_spoil_its_batch(name):
    values = RECORDS[name].on_floats(np.array([np.eye(3), np.full((3, 3), np.nan), np.zeros((3, 3))]))
    assert (values[0].max(), np.isnan(values[1]).all()) == (pytest.approx(1), True)


@pytest.mark.parametrize("gauge", [Gauge(), Gauge(by_ratio=True), Gauge(term=0.5)])
@pytest.mark.parametrize(
    "body",
    [
        lambda A, B: trace(A @ B) <= norm(A) - norm(B),
        lambda A, B: (lt.det(A) > 0) | (B[0, 1] < 0),
        lambda A, B: lt.psd_leq(A.T @ A, 4 * B.T @ B),
    ],
)
def test_a_margin_has_the_sign_of_the_verdict_and_is_free_of_scale(body, gauge):
    subject = claim("margin", A=matrices(2), B=matrices(2))(body).subject
    case = Case(subject, subject.drawn(random := Random(0)), random)
    coordinates, z = Coordinates(case.genome, Style()), np.random.default_rng(0).normal(size=(30, 8))
    margins, tiny = (failure(case.conclusion, case.values(coordinates.grids(x)), gauge) for x in (z, z * 1e-9))
    assert list(margins > 0) == [subject.run(coordinates.genome_at(x), random).status.name == "VIOLATED" for x in z]
    assert np.median(abs(tiny)) > 1e-3


def test_the_population_learns_a_narrow_valley():
    generator, widths = np.random.default_rng(0), np.logspace(0, 3, 6)
    population = Population(generator.normal(size=(3, 6)), 16, generator)
    for _ in range(250):
        population.step(lambda z: -(((z - 1) * widths) ** 2).sum(axis=1))
    assert population.scores.min() > -1e-12


def test_bfgs_follows_a_curved_ridge_that_has_no_gradient():
    runs = QuasiNewton((generator := np.random.default_rng(0)).normal(size=(8, 2)), generator)
    for _ in range(100):
        runs.step(lambda z, *_: -8 * abs(z[:, 0] ** 2 - z[:, 1]) - (1 - z[:, 0]) ** 2)
    assert np.median(runs.scores) > -1e-3


def test_the_largest_ratio_is_found_on_the_boundary_of_a_premise():
    @claim("kantorovich", P=matrices(3, semidefinite=True), x=matrices(3, 1))
    def kantorovich(P, x):
        assume(lt.eig_max(P) <= 4 * lt.eig_min(P))
        return trace(x.T @ P @ x) * trace(x.T @ lt.inv(P) @ x) <= norm(x) ** 4

    case = Case(kantorovich.subject, kantorovich.subject.drawn(random := Random(0)), random)
    relation = kantorovich.subject.run(largest_ratios(case, case.conclusion, random, 0.2)[0][1], random).conclusion
    assert float(relation.left / relation.right) == pytest.approx(25 / 16, rel=1e-5)


def test_screened_examples_are_counted_apart_and_a_seed_reproduces_them():
    true = claim("product", A=matrices(3), B=matrices(3), examples=300)(lambda A, B: norm(A @ B) <= norm(A) * norm(B))
    first, second = searched(true), searched(true)
    assert (first.verdict, first.examples <= 300 < first.screened) == ("passed", True)
    assert (first.examples, first.screened) == (second.examples, second.screened)


def test_no_verdict_rests_on_a_wrong_evaluator(monkeypatch):
    monkeypatch.setitem(RECORDS, "trace", replace(RECORDS["trace"], on_floats=lambda X: 1e9 + X[:, 0, 0]))
    result = searched(claim("trace", A=matrices(2), examples=300)(lambda A: trace(A) <= 3 * norm(A)))
    assert (result.verdict, result.screened > 0) == ("passed", True)


@pytest.mark.parametrize("on_floats", [None, lambda X: [][0]], ids=["missing", "raising"])
def test_a_claim_that_cannot_be_compiled_is_still_searched(monkeypatch, on_floats):
    monkeypatch.setitem(RECORDS, "trace", replace(RECORDS["trace"], on_floats=on_floats))
    result = searched(claim("trace", A=matrices(2), examples=300)(lambda A: trace(A) <= 3 * norm(A)))
    assert (result.verdict, result.screened, result.examples > 100) == ("passed", 0, True)


@pytest.mark.thorough
def test_a_climb_refutes_a_claim_of_many_entries_within_its_premises():
    @claim("product", x=st.lists(reals(0, 1), min_size=12, max_size=12), examples=8000)
    def weighted(x):
        assume(sum((i + 1) * y for i, y in enumerate(x)) <= 6)
        return math.prod(x) * math.factorial(12) * 2**12 <= 0.999

    result = weighted.check(Settings(fresh=True))
    assert (result.verdict, result.screened > 0) == ("refuted", True)


def test_a_bound_that_moves_with_an_earlier_argument_is_a_premise():
    @claim("ordered", x=reals(0, 1), y=lambda x: reals(x, 1), D=lambda x: matrices(2, max_norm=x))
    def ordered(x, y, D):
        return (y - x) * (1 - y) * trace(D) <= 1

    case = Case(ordered.subject, ordered.subject.drawn(random := Random(0)), random)
    relation = ordered.subject.run(largest_ratios(case, case.conclusion, random, 0.3)[0][1], random).conclusion
    assert float(relation.left) == pytest.approx(2 / 27, rel=1e-3)


def test_a_body_that_is_undefined_outside_its_premises_is_compiled():
    @claim("shifted", A=matrices(2))
    def shifted(A):
        assume(spectral_radius(A - 5 * lt.eye(2)) < 1)
        return norm(lt.gramian(A - 5 * lt.eye(2), lt.eye(2), math.inf)) >= 1

    assert len(Case(shifted.subject, shifted.subject.drawn(random := Random(0)), random).premises) == 1


def test_a_search_goes_on_only_while_it_gains():
    def attempts(margins):
        meter = Meter(Budget(100, while_gaining=500), 0.8)
        with pytest.raises(Spent):
            for k in range(1000):
                meter.stop_if_spent()
                meter.charge_attempt()
                meter.note_peak(margins(k))
        return meter.spent

    assert [attempts(margins) for margins in (lambda k: -0.5, lambda k: 0.0, lambda k: -(0.99**k))] == [100, 100, 500]


def test_a_sweep_meets_equations_among_the_premises():
    @claim("nilpotent-product", A=matrices(3), B=matrices(3))
    def nilpotent(A, B):
        assume((A @ A == 0 * A) & (B @ B @ B == 0 * A) & (A @ B @ A == 0 * A))
        return norm(A @ B @ B @ A) <= 0.5

    result = nilpotent.check(Settings(fresh=True))
    assert (result.verdict, result.screened > 0) == ("refuted", True)


def test_a_sweep_tries_entries_on_two_scales():
    @claim("covariance-root", P=matrices(2, semidefinite=True), Q=matrices(2, semidefinite=True))
    def well_conditioned(P, Q):
        return norm(P - Q) * (norm(P) + norm(Q)) <= 10**9 * norm(P @ P - Q @ Q)

    random, proposed = Random(0), []
    case = Case(well_conditioned.subject, well_conditioned.subject.run((), random).genome, random)
    for _ in range(20):
        list(sweep(case, random, proposed.append))
    assert any(well_conditioned.subject.run(genome, random).status is Status.VIOLATED for genome in proposed)
