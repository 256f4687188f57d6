"""Claims about drawn arrays."""

import inspect

import numpy as np
import pytest
import scipy.linalg
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import lticheck
from lticheck import Complex, eye, inv, matrix, norm, psd_leq, verifier
from lticheck.reading.arrays.drawn import as_received
from lticheck.search.draw.arguments import made_exact

UNIT = st.floats(-1, 1)
DRAWN = {
    "x": arrays(float, 2, elements=UNIT),
    "A": arrays(float, (2, 2), elements=UNIT),
    "B": arrays(float, (2, 2), elements=UNIT),
    "N": arrays(int, (2, 2), elements=st.integers(-3, 3)),
    "Z": arrays(complex, (2, 2), elements=st.complex_numbers(max_magnitude=2)),
    "point": arrays(float, (), elements=UNIT),
    "small": arrays(np.int8, 2, elements=st.integers(100, 127)),
}
WEIGHTS = np.array([0.1, 0.9])


@pytest.fixture
def result_of(check):
    return lambda body: check(body, 300, True, **{name: DRAWN[name] for name in inspect.signature(body).parameters})


def cleared(A):
    A[0] = 0
    return A.sum() == A[1].sum()


def copied(A):
    B = A.T.copy()
    B.ravel()[1] = 9
    return B[0, 1] == 9


@pytest.mark.parametrize(
    "body",
    [
        lambda x, A: x @ (A.T @ A) @ x >= 0,
        lambda x, A: x @ inv(A @ A.T + eye(2)) @ x <= x @ x,
        lambda x, A: x @ (A @ x).T == (A @ x) @ x.T,
        lambda A, B: (A * B)[0, 1] == A[0, 1] * B[0, 1],
        lambda A: np.all(A + 1 >= 0) and np.all(A <= 1) and abs(A).max() <= 1,
        lambda A: (A**2).min() >= 0 and (matrix(A) ** 2 == A.dot(A)),
        lambda A, B: (A @ B).T == B.T @ A.T,
        lambda A, B: assume(A != B) and norm(A - B) > 0,
        lambda A: psd_leq(0, A @ A.T) and norm(A[0], np.inf) <= norm(A[0], 1),
        lambda x: WEIGHTS @ x <= x.max(),
        lambda x: (x @ x).item() == np.sum(x**2),
        lambda N: (N / 3).sum() * 3 == N.sum() and N.trace() <= 6,
        lambda Z: np.all(abs(Z * Z.conj()).real >= 0) and norm(Z) >= abs(Z[0, 0]) / 2,
        lambda x, A: np.array_equal(eye(2) @ x, x) and len(x @ matrix(A)) == 2,
        lambda x, A: x @ eye(2) @ x <= x @ (eye(2) + matrix(A) @ A.T) @ x,
        lambda x: (x - matrix([1, 2])).shape == (2,),
        lambda A: np.sum((A - eye(2)) ** 2) >= 0,
        lambda point, x: (point * x)[0] == x[0] * point,
        cleared,
        copied,
    ],
)
def test_a_true_claim_holds_exactly(body, result_of):
    result = result_of(body)
    assert (result.verdict, result.evidence) == ("passed", "certified"), result.message


@pytest.mark.parametrize(
    "body",
    [
        lambda x, A: x @ A @ x >= 0,
        lambda A: np.all(A**2 == A @ A),
        lambda A, B: A @ B == B @ A,
        lambda A: abs(A).sum(axis=0).max() <= 1.9,
        lambda N: np.all(N @ N >= -10),
    ],
)
def test_a_false_claim_gets_a_certificate(body, result_of):
    result = result_of(body)
    assert (result.verdict, verifier.verify(result.certificate)[0]) == ("refuted", 0), result.message


def test_a_function_that_is_not_listed_rounds_and_its_changes_are_kept(result_of):
    def filled(A):
        np.fill_diagonal(A, 2)
        return A.trace() == 4

    assert result_of(filled).verdict == "passed"
    assert result_of(lambda A: scipy.linalg.expm(A)[0, 0] <= 2).verdict == "suspect"


def test_a_change_in_place_does_not_reach_the_counterexample(result_of):
    def doubled(x):
        x += 5
        return x[0] < 6

    assert "x = [1; " in result_of(doubled).counterexample.values.text


@pytest.mark.thorough
def test_an_overflow_decides_nothing(result_of):
    result = result_of(lambda small: (small + small).min() > 0)
    assert (result.verdict, "overflows" in result.message) == ("undecided", True)


def real_part_kept(Z):
    part = Z.real
    Z *= 2
    return np.all(part == Z.real)


def diagonal_cleared(A):
    np.einsum("ii->i", A)[:] = 0
    return np.trace(A) == 0


@pytest.mark.thorough
@pytest.mark.parametrize("body", [real_part_kept, diagonal_cleared, lambda x: (x[0] > -2) + (x[1] > -2) == 2])
def test_what_an_exact_array_cannot_follow_decides_nothing(body, result_of):
    assert result_of(body).verdict == "undecided"


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_numpys_matrix_class_keeps_its_product(result_of):
    M = np.matrix([[1.0, 2], [3, 4]])
    assert result_of(lambda A: (M * A)[0, 1] == 2 * A[0, 1]).verdict == "suspect"
    assert result_of(lambda A: (A * M)[0, 0] == A[0, 0] + 3 * A[0, 1]).verdict == "passed"


def test_an_array_of_truths_needs_all_or_any(result_of):
    assert "np.all" in result_of(lambda A: A <= 1).message


def test_a_complex_matrix_becomes_a_complex_array():
    Z = Complex(matrix([[1, 2]]), matrix([[3, 4]]))
    assert np.asarray(Z).dtype == complex and np.asarray(Z).tolist() == [[1 + 3j, 2 + 4j]]


SQUARE, FLAT = np.array([[0.5, 0.25], [0.25, 0.5]]), np.array([1.0, 0.5])
OPERANDS = {
    "det eig_max eig_min eigvalsh expm inv logdet norm pinv rank sigma_min singular_values": [SQUARE],
    "spectral_abscissa spectral_radius sqrtm trace": [SQUARE],
    "diag maximum minimum matrix norm": [FLAT],
    "dlyap lyap kron psd_leq": [SQUARE, SQUARE],
    "controllability_matrix controllability_index controllable_dimension observability_matrix": [SQUARE, FLAT],
    "stabilizable detectable System": [SQUARE, FLAT],
    "care dare": [SQUARE, FLAT, SQUARE, np.array([[1.0]])],
    "h2_norm hinf_norm hankel_singular_values": [SQUARE, FLAT, FLAT],
    "gramian": [SQUARE, FLAT, 3],
    "transient": [SQUARE, 1],
    "block": [[[SQUARE, FLAT]]],
    "matrix": [[FLAT, FLAT]],
}


@pytest.mark.parametrize(("name", "operands"), [(name, x) for names, x in OPERANDS.items() for name in names.split()])
def test_lticheck_takes_a_drawn_array_as_it_takes_numpys(name, operands):
    def drawn(value):
        if isinstance(value, list):
            return list(map(drawn, value))
        return as_received(made_exact(value, (), computed=False))

    def shown(value):
        return repr(value.floats()) if isinstance(value, lticheck.Matrix) else str(value)

    function = getattr(lticheck, name)
    assert shown(function(*drawn(operands))) == shown(function(*operands))
