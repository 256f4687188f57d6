import numpy as np
import pytest

from lticheck import InputError, System, inv, least_squares, matrix, simulate


def exact_minimiser(x, u, ridge):
    Z = matrix(np.hstack([x[:-1], u]))
    theta = matrix(x[1:]).T @ Z @ inv(Z.T @ Z + matrix(ridge * np.eye(Z.shape[1])))
    return np.array(theta.tolist(), dtype=float)


@pytest.mark.parametrize(("n", "eigenvalue", "ridge"), [(3, 0.5, 0), (3, 0.5, 5), (6, 1, 0.001), (12, 1, 0.001)])
def test_the_estimate_is_the_exact_minimiser(n, eigenvalue, ridge):
    last = np.eye(n)[:, -1]
    run = simulate(System(eigenvalue * np.eye(n) + np.eye(n, k=1), last, last), 80)
    x, u = run.states[0], run.inputs[0]
    assert np.hstack(least_squares(x, u, ridge=ridge)) == pytest.approx(exact_minimiser(x, u, ridge), abs=1e-8)


def test_flat_lists_and_a_spare_last_input_are_accepted():
    assert least_squares([1, 2, 4, 8], ridge=0) == (pytest.approx(2), None)
    A, B = least_squares([1, 3, 6, 11], [1, 0, -1, 99], ridge=0)
    assert (A.item(), B.item()) == pytest.approx((2, 1))


def test_zero_and_huge_data_have_estimates():
    assert not least_squares(np.zeros((5, 2))).A.any()
    assert least_squares([1e300, 5e299, 2.5e299]).A == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("states", "inputs", "ridge", "cause"),
    [
        ([[1, 2]], None, 1, "two times"),
        ([[1, 2], [3]], None, 1, "rectangular"),
        ([1j, 2], None, 1, "real numbers"),
        (["1", "2"], None, 1, "real numbers"),
        ([1, np.nan, 2], None, 1, "not finite in row 1"),
        (np.zeros((2, 3, 4)), None, 1, "shape"),
        (np.zeros((3, 1000)), None, 1, "rows must be times"),
        ([1, 2, 3], [1], 1, "rows of inputs"),
        ([1, 2, 3], None, -1, "ridge"),
        ([[1, 1], [2, 2], [3, 3]], None, 0, "dependent"),
    ],
)
def test_bad_data_name_their_cause(states, inputs, ridge, cause):
    with pytest.raises(InputError, match=cause):
        least_squares(states, inputs, ridge=ridge)
