import tracemalloc
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from lticheck import InputError, System, estimation_errors, eye, least_squares, matrix, simulate, sqrt
from lticheck.simulation import doubles, precise
from lticheck.simulation.experiment import Experiment
from lticheck.simulation.monte_carlo import measure


def jordan(n, eigenvalue):
    last = np.eye(n)[:, -1]
    return System(eigenvalue * np.eye(n) + np.eye(n, k=1), 0.1 * last, 5 * last)


def rotated(S):
    v = matrix(list(range(1, S.n + 1)))
    Q = eye(S.n) - v @ v.T * (2 / (v.T @ v)[0, 0])
    return System(Q @ S.A @ Q, Q @ S.H, None if S.B is None else Q @ S.B)


def oracle(S, samples, trials, *, ridge=0.001, input_std=1, digits=200):
    """Simulate, estimate and subtract in mpmath, sharing only the random numbers with the code under test."""
    drives = simulate(System(S.A * 0, S.H, S.B), samples, trials=trials, input_std=input_std)
    with mpmath.workdps(digits):
        number = np.frompyfunc(lambda q: mpmath.mpf(q.numerator) / q.denominator, 1, 1)
        A, H = number(S.A.tolist()), number(S.H.tolist())
        B = np.empty((S.n, 0)) if S.B is None else number(S.B.tolist())
        for u, w in zip(drives.inputs, drives.noises, strict=True):
            x = [np.full(S.n, mpmath.mpf(0))]
            for k in range(samples):
                x.append(A @ x[-1] + B @ u[k] + H @ w[k])
            Z = mpmath.matrix(np.hstack([x[:-1], u]).tolist())
            theta = (Z.T * Z + ridge * mpmath.eye(Z.cols)) ** -1 * (Z.T * mpmath.matrix(np.array(x[1:]).tolist()))
            yield np.linalg.norm((np.array(theta.T.tolist())[:, : S.n] - A).astype(float), 2)


HIDDEN_GROWTH = rotated(System([[Fraction(1, 2), 1], [0, Fraction(6, 5)]], [1, 0]))
CASES = {
    "integrator of order 15": (jordan(15, 1), 82, {}),
    "stable": (jordan(5, 0.5), 61, {"input_std": 3, "ridge": 2.0}),
    "no ridge": (jordan(3, 0.5), 20, {"ridge": 0}),
    "fewer samples than states": (jordan(6, 0.5), 3, {}),
    "dense integrator": (rotated(jordan(5, 1)), 400, {}),
    "explosive": (System([[1.5, 1], [0, 0.5]], [0, 1]), 300, {}),
    "growth that only rounding would excite": (HIDDEN_GROWTH, 250, {}),
    "badly scaled": (System([[0.5, 1e12], [0, 0.5]], [[1e-6, 0], [0, 1]]), 50, {}),
    "cancelling states": (System([[0, 1e18, -1e18], [0, 0.3, 0], [0, 0.1, 0.2]], [0, 1, 1]), 50, {}),
}


@pytest.mark.parametrize("case", CASES)
def test_errors_agree_with_a_high_precision_oracle(case):
    S, samples, options = CASES[case]
    found = estimation_errors(S, samples, trials=3, **options)
    assert found == pytest.approx(list(oracle(S, samples, 3, **options)), rel=1e-3, abs=0)


def test_the_normal_equations_in_doubles_would_be_wrong_for_the_integrator():
    S, run = jordan(15, 1), simulate(jordan(15, 1), 82)
    Z = np.hstack([run.states[0, :-1], run.inputs[0]])
    naive = np.linalg.solve(Z.T @ Z + 0.001 * np.eye(16), Z.T @ run.states[0, 1:]).T[:, :15]
    assert np.linalg.norm(naive - np.asarray(S.A), 2) > 100 * estimation_errors(S, 82, trials=1)[0]


def hard_system(rng):
    n = int(rng.integers(1, 7))
    A = np.triu(rng.normal(size=(n, n)) * 10.0 ** rng.integers(-3, 3, (n, n)), 1)
    A += np.diag(rng.choice([0, 0.5, -0.9, 0.99, 1, 1, 1.05], n))
    H, B = (rng.normal(size=(n, 1)) * (rng.random((n, 1)) < 0.7) * 10.0 ** rng.integers(-6, 4) for _ in "HB")
    S = System(A, H, B if rng.random() < 0.5 else None)
    return rotated(S) if rng.random() < 0.5 else S


def trusted_discrepancies(seed):
    rng = np.random.default_rng(seed)
    experiment = Experiment.of(hard_system(rng), seed, rng.choice([1e-3, 1e-9, 1.0]), rng.choice([1, 100]))
    samples = [5, 40, 400]
    truth = precise.block_errors(experiment, 0, samples, np.ones((3, 3), dtype=bool))
    for choose in (doubles.plain_frame, doubles.whitened_frame):
        with np.errstate(all="ignore"):
            frame = choose(experiment, samples[-1])
            found = doubles.block_errors(experiment, frame, 0, samples)[0, :3] if frame else truth * np.nan
        yield from (abs(found - truth) / np.maximum(truth, 1e-300))[~np.isnan(found)]


def test_doubles_are_trusted_only_where_they_are_right():
    discrepancies = [value for seed in range(40) for value in trusted_discrepancies(seed)]
    assert 300 < len(discrepancies) < 700  # Of 720: both outcomes occur.
    assert max(discrepancies) < doubles.ACCURACY


def test_whitening_spares_a_long_dense_run_the_slow_method(monkeypatch):
    monkeypatch.delattr(precise, "block_errors")
    assert estimation_errors(rotated(jordan(2, 1)), 100_000, trials=8).max() < 1e-3


def test_errors_are_those_of_the_estimator_on_the_simulated_trajectories():
    S = System([[0.5, 1], [0, -0.3]], matrix([0, 1]) * sqrt(2), [[1, 0], [1, 2]])
    run = simulate(S, 2100, trials=66, seed=4, input_std=2)
    direct = [least_squares(run.states[t], run.inputs[t]).A - np.asarray(S.A) for t in (0, 65)]
    found = estimation_errors(S, [2100, 7], trials=66, seed=4, input_std=2)
    assert found[[0, 65], 0] == pytest.approx(np.linalg.norm(direct, 2, axis=(1, 2)))


def test_the_control_variate_has_mean_zero_and_follows_the_error():
    errors, controls = measure(Experiment.of(jordan(3, 0.5), 0, 0.001, 2), [100], 6400, 1, None)[..., 0]
    assert abs(controls.mean()) < 4 * controls.std() / 80
    assert np.corrcoef(errors, controls)[0, 1] > 0.8


def test_memory_does_not_grow_with_the_samples():
    def peak(samples):
        tracemalloc.start()
        estimation_errors(jordan(3, 0.5), samples, trials=64)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(200_000) < 2 * peak(5000)


def test_simulation_starts_where_it_is_told():
    run = simulate(System([[2.0]], [[0.0]]), 3, start=[1])
    assert run.states.ravel().tolist() == [1, 2, 4, 8]
    assert run.inputs.shape == (1, 3, 0)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: simulate(System([[10]], [[1]]), 400), "overflow"),
        (lambda: simulate(jordan(2, 0.5), 10**9), "numbers"),
        (lambda: simulate(jordan(2, 0.5), 3, start=[1]), "start"),
        (lambda: estimation_errors(System([[10]], [[1]]), 10**5, trials=1), "ill-conditioned"),
        (lambda: estimation_errors(System([[10**400]], [[1]]), 3), "entries up to"),
        (lambda: estimation_errors(jordan(2, 0.5), []), "empty"),
        (lambda: estimation_errors(jordan(2, 0.5), 2.5), "samples"),
        (lambda: estimation_errors(np.eye(2), 3), "System"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
