import math
from fractions import Fraction

import numpy as np
import pytest

from lticheck import InputError, System, kl_divergence, log, matrix, norm, two_point_bound
from lticheck.quantities import excitation

EPSILON, DELTA = Fraction(1, 20), Fraction(1, 10)
NEEDED = (1 - 2 * DELTA) * log((1 - DELTA) / DELTA)


def joint_covariance(S, N, std):
    """Of (x[1], ..., x[N], u[0], ..., u[N-1]), from the map that takes all the noise to all the data."""
    A, H, B = (np.asarray(M) for M in (S.A, S.H, S.B))

    def response(G):
        return np.block([[np.linalg.matrix_power(A, max(k - j, 0)) @ G * (j <= k) for j in range(N)] for k in range(N)])

    inputs = N * B.shape[1]
    root = np.block([[response(H), response(B * std)], [np.zeros((inputs, N * S.r)), std * np.eye(inputs)]])
    return root @ root.T


@pytest.mark.parametrize("r", [1, 2, 3])
@pytest.mark.parametrize("N", [1, 2, 5])
def test_the_divergence_is_that_of_the_whole_gaussian_vectors(r, N):
    rng = np.random.default_rng(r)

    def draw(*shape):
        return rng.integers(-8, 9, shape) / 8

    A, H, B = draw(3, 3), draw(3, r), draw(3, 2)
    S1, S2 = System(A, H, B), System(A + H @ draw(r, 3), H @ (draw(r, r) + 2 * np.eye(r)), B + H @ draw(r, 2))
    C1, C2 = joint_covariance(S1, N, 1.5), joint_covariance(S2, N, 1.5)
    basis = np.linalg.eigh(C1).eigenvectors[:, -N * (r + 2) :]
    ratio = np.linalg.solve(basis.T @ C2 @ basis, basis.T @ C1 @ basis)
    expected = (np.trace(ratio) - len(ratio) - np.linalg.slogdet(ratio).logabsdet) / 2
    assert float(kl_divergence(S1, S2, N, input_std=1.5)) == pytest.approx(expected, rel=1e-7)


def test_a_rational_divergence_is_exact():
    beta, H = Fraction(1, 3), [[1, 0], [0, 0], [0, 1]]
    S1, S2 = (System([[0, a, 0], [0, 0, beta], [0, 0, 0]], H) for a in (0, 2 * EPSILON))
    assert kl_divergence(S1, S2, 10**9) == 2 * EPSILON**2 * beta**2 * (10**9 - 2)
    assert kl_divergence(S1, S1, 7) == 0


def test_the_divergence_is_infinite_once_the_supports_differ():
    shift, H = np.eye(3, k=-1), [1, 0, 0]
    S1, S2 = System(shift, H), System(shift + np.diag([0, 0, 1e-300]), H)
    assert kl_divergence(S1, S2, 3) == 0  # x[3] is the first with a third component, and x[4] the first to show it.
    assert kl_divergence(S1, S2, 4) == math.inf
    for other in (System(shift, [1, 1e-300, 0]), System(shift, np.eye(3)), System(shift, H, [0, 1, 0])):
        assert kl_divergence(S1, other, 1) == kl_divergence(other, S1, 1) == math.inf
        assert kl_divergence(S1, other, 0) == 0
    assert kl_divergence(S1, System(shift, H, [0, 1, 0]), 5, input_std=0) == 0


def test_only_the_covariance_of_the_noise_matters():
    assert kl_divergence(System(np.eye(2), [[3, 4], [0, 0]]), System(np.eye(2), [-5, 0]), 9) == 0


def chain(n, rho=Fraction(1, 4)):
    A = matrix(np.eye(n) + np.eye(n, k=1)) * rho
    return System(A, [[int(i == 0), rho * (i == n - 1)] for i in range(n)])


def dense(n, radius, r=2):
    rng = np.random.default_rng(n)
    A = rng.normal(size=(n, n))
    return System(A * radius / abs(np.linalg.eigvals(A)).max(), rng.normal(size=(n, r)))


SYSTEMS = {
    "scalar": System([[0.5]], [[2]]),
    "chain": chain(12),
    "integrator": System(np.eye(5) + np.eye(5, k=1), np.eye(5)[:, -1], np.ones(5)),
    "explosive": System([[2, 0], [0, 0.5]], [1, 0.01]),
    "dense": dense(8, 0.95),
    "repeated noise": System([[0.5, 0.1], [0, 0.5]], [[0, 0], [1, 1]]),
}


@pytest.mark.parametrize("name", SYSTEMS)
def test_the_bound_is_where_its_pair_can_first_be_told_apart(name):
    S = SYSTEMS[name]
    bound = two_point_bound(S, EPSILON, DELTA)
    assert norm(bound.alternative.A - S.A) >= 2 * EPSILON
    assert kl_divergence(S, bound.alternative, bound.samples - 1) < NEEDED
    assert kl_divergence(S, bound.alternative, bound.samples + bound.samples // 10**6) >= NEEDED


def test_the_bound_grows_ninefold_along_the_chain():
    shorter, longer = (two_point_bound(chain(n), 0.05, 0.1).samples for n in (30, 31))
    assert shorter > 15 * 9**28 * math.log(1 / 0.3) / (2 * 0.05**2)
    assert longer > 9 * shorter


def test_an_unreachable_direction_is_never_learnt():
    S = System([[0.5, 1], [1, 0.5]], [1, 1])
    bound = two_point_bound(S, EPSILON, DELTA)
    assert bound.samples == math.inf
    assert norm(bound.alternative.A - S.A) >= 2 * EPSILON
    assert kl_divergence(S, bound.alternative, 20) == 0


def test_the_method_for_large_systems_is_valid_and_nearly_as_strong(monkeypatch):
    S = dense(8, 0.9, r=1)
    best = two_point_bound(S, EPSILON, DELTA).samples
    monkeypatch.setattr(excitation, "MOST_STATES_DOUBLED", 2)
    bound = two_point_bound(S, EPSILON, DELTA)
    assert 0.9 * best < bound.samples <= best
    assert kl_divergence(S, bound.alternative, bound.samples - 1) < NEEDED
    with pytest.raises(InputError, match="clearly stable"):
        two_point_bound(SYSTEMS["integrator"], EPSILON, DELTA)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: two_point_bound(chain(2), 0, 0.1), "epsilon"),
        (lambda: two_point_bound(chain(2), 0.1, 0.5), "delta"),
        (lambda: two_point_bound(System([[1]], [[0]]), 0.1, 0.1), "needs noise"),
        (lambda: kl_divergence(chain(2), chain(3), 1), "states"),
        (lambda: kl_divergence(chain(2), chain(2), -1), "samples"),
        (lambda: kl_divergence(chain(2), chain(2), 1, input_std=-1), "input_std"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
