"""A state-space object stands for its matrices, and its kind of time is never guessed."""

import math
from fractions import Fraction

import control
import pytest
from hypothesis import strategies as st
from scipy import signal

import lticheck
from lticheck import InputError, care, claim, dare, gramian, h2_norm, hinf_norm, stabilizable

A, B, C, D = [[-0.5, 1], [0, -0.25]], [[0], [1]], [[1, 0.1]], [[0]]
I = [[1, 0], [0, 1]]
DISCRETE, CONTINUOUS, EITHER = (control.ss(A, B, C, D, dt) for dt in (0.1, 0, None))
IRRATIONAL = control.ss(0, math.pi, 1, 0, True)


@pytest.mark.parametrize(
    ("system", "discrete"),
    [
        (DISCRETE, True),
        (control.ss(A, B, C, D, True), True),
        (CONTINUOUS, False),
        (signal.StateSpace(A, B, C, D), False),
        (signal.StateSpace(A, B, C, D, dt=1), True),
    ],
)
def test_the_system_gives_the_kind_of_time(system, discrete):
    assert float(hinf_norm(system)) == float(hinf_norm(A, B, C, D, discrete=discrete))
    assert h2_norm(system) == h2_norm(A, B, C, discrete=discrete)
    assert float(h2_norm(system)) == pytest.approx(control.norm(DISCRETE if discrete else CONTINUOUS, 2))
    values = lticheck.hankel_singular_values
    assert list(map(float, values(system))) == list(map(float, values(A, B, C, discrete=discrete)))
    with pytest.raises(InputError, match="but the system is in"):
        hinf_norm(system, discrete=not discrete)


@pytest.mark.parametrize("function", [stabilizable, lticheck.detectable])
def test_a_hidden_mode_is_judged_in_the_systems_time(function):
    assert function(control.ss(0.5, 0, 0, 0, True)) and not function(control.ss(0.5, 0, 0, 0))


def test_a_time_that_is_left_open_must_be_given():
    for function in (hinf_norm, h2_norm, stabilizable, lambda system: gramian(system, 2)):
        with pytest.raises(InputError, match="dt=None leaves open"):
            function(EITHER)
    assert h2_norm(EITHER, discrete=False) == h2_norm(CONTINUOUS)


def test_a_function_for_one_kind_of_time_refuses_the_other():
    assert gramian(DISCRETE, math.inf) == gramian(A, B, math.inf)
    for solve, fitting, other in ((dare, DISCRETE, CONTINUOUS), (care, CONTINUOUS, DISCRETE)):
        assert {float(solve(*pair, I, 1)[0, 0]) for pair in ([fitting], [EITHER])} == {float(solve(A, B, I, 1)[0, 0])}
        with pytest.raises(InputError, match="but the system is in"):
            solve(other, I, 1)
    with pytest.raises(InputError, match="gramian is for discrete time"):
        gramian(CONTINUOUS, 2)


def test_structure_needs_no_time():
    for name in ("controllability_matrix", "controllable_dimension", "controllability_index", "unreachable"):
        assert getattr(lticheck, name)(EITHER) == getattr(lticheck, name)(A, B)
    assert lticheck.observability_matrix(EITHER, 1).tolist() == [[1, Fraction(1, 10)]]
    assert lticheck.staircase(EITHER).blocks == [1, 1]
    assert lticheck.distance_to_uncontrollability(control.ss(A, [[0], [0]], C, D)) == 0


def test_bad_input_is_named():
    with pytest.raises(InputError, match=r"convert it with control\.ss"):
        hinf_norm(control.tf(1, [1, 1]))
    with pytest.raises(InputError, match="stands for A, B, C, D"):
        hinf_norm(DISCRETE, False)
    with pytest.raises(InputError):
        lticheck.spectral_radius(DISCRETE)


def verdict(body):
    return claim("about-a-system", examples=20, k=st.integers(1, 5))(body).check().verdict


def test_floats_in_a_claim_keep_their_rules():
    assert verdict(lambda k: h2_norm(DISCRETE) <= 1 / k) == "refuted"
    assert verdict(lambda k: h2_norm(control.c2d(CONTINUOUS, 0.1)) <= 1 / (100 * k)) == "suspect"
    assert verdict(lambda k: h2_norm(IRRATIONAL) >= lticheck.PI) != "refuted"  # math.pi is a little below π.
    assert verdict(lambda k: h2_norm(IRRATIONAL) <= 3 + k) in ("passed", "proved")
