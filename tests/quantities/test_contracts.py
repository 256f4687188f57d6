"""Exact values, refusals, and each record's formulas and float evaluator."""

import math
from fractions import Fraction

import control
import numpy as np
import pytest

import lticheck
from lticheck import (
    InputError,
    System,
    block,
    care,
    dare,
    det,
    diag,
    dlyap,
    eigvalsh,
    expm,
    eye,
    h2_norm,
    hankel_singular_values,
    hinf_norm,
    kron,
    logdet,
    lyap,
    matrix,
    norm,
    observability_matrix,
    real,
    shift_matrix,
    sigma_min,
    singular_values,
    spectral_abscissa,
    spectral_radius,
    sqrtm,
    transient,
)
from lticheck.exact.comparison import Outcome
from lticheck.exact.node import Undefined
from lticheck.report.mathml import mathml
from lticheck.terms.evaluation import evaluate
from lticheck.terms.printing import Printer
from lticheck.terms.syntax import formula, lift, node, variable
from lticheck.terms.tree import RECORDS

I, TURN = eye(2), matrix([["3/5", "4/5"], ["-4/5", "3/5"]])
A, B, C = matrix([["1/2", 1], ["-1/8", "1/3"]]), matrix([1, 2]), matrix([[1, -1]])
F, Q, TINY = A - 2 * I, matrix([[2, 1], [1, 3]]), Fraction(1, 10**40)

EXACT = [
    (lambda: dlyap(0.5, 3), 4),
    (lambda: lyap([[1, -2], [3, -4]], [[61, 83], [83, 113]])[0, 1], "49/2"),
    (lambda: dare(2, 1, 0, 1), 3),
    (lambda: care([[0, 1], [0, 0]], [0, 1], diag([1, 2]), 1)[0, 0], 2),
    (lambda: sqrtm(Q @ Q)[0, 1], 1),
    (lambda: sqrtm([[9, 12], [12, 16]])[0, 0], "9/5"),
    (lambda: expm(shift_matrix(4))[0, 3], "1/6"),
    (lambda: logdet(diag([2, 0.5])), 0),
    (lambda: spectral_abscissa(TURN), "3/5"),
    (lambda: spectral_abscissa([[0, 2], [-1, 0]]), 0),
    (lambda: hinf_norm(0.5, 1, 1), 2),
    (lambda: hinf_norm(-0.5, 1, 1), 2),
    (lambda: hinf_norm([[0, 1], [-2, -1]], [0, 1], [0, 3], discrete=False), 3),
    (lambda: hinf_norm(A, 0 * B, C, 7), 7),
    (lambda: h2_norm(0.6, 1, 1), "5/4"),
    (lambda: hankel_singular_values(0.5, 1, 1)[0], "4/3"),
    (lambda: hankel_singular_values(I / 2, B, C)[1], 0),
    (lambda: transient(3 * shift_matrix(3), 0.5), 36),
    (lambda: transient(TURN, 1), 1),
    (lambda: norm([3, 4], "fro") + norm(TURN, "nuc") + norm(A, 1) + norm(A, math.inf), "59/6"),
    (lambda: eigvalsh(TURN @ diag([7, "1/3"]) @ TURN.T)[0], "1/3"),
    (lambda: singular_values(B @ C)[1], 0),
]


@pytest.mark.parametrize(("value", "expected"), EXACT)
def test_rational_values_are_exact(value, expected):
    assert (real(value()) == real(expected)).outcome() is Outcome.TRUE
    assert (real(value()) == real(expected) + TINY).outcome() is Outcome.FALSE


UNDEFINED = [
    (lambda: hinf_norm(2 * I, B, C), "stable A"),
    (lambda: hinf_norm(TURN, B, C), "stable A"),
    (lambda: hinf_norm(F, B, C), "discrete=False"),
    (lambda: hinf_norm(A, B, C, discrete=False), "stable A"),
    (lambda: h2_norm([[0, 1], [-1, 0]], B, C, discrete=False), "stable A"),
    (lambda: h2_norm(F, B, C, 1, discrete=False), "unless D is 0"),
    (lambda: hankel_singular_values(I, B, C), "stable A"),
    (lambda: dare(A, I, Q, diag([1, -TINY])), "semidefinite R"),
    (lambda: care(A, B, Q, 0), "definite R"),
    (lambda: dare(2 * I, B, Q, 1), "not stabilisable"),
    (lambda: dare(diag([1, 0]), [0, 1], Q, 1), "not stabilisable"),
    (lambda: care(diag([TINY, -1]), [0, 1], Q, 1), "not stabilisable"),
    (lambda: dare(TURN, B, 0 * I, 1), "unit circle"),
    (lambda: dare(-1, 1, 0, 1), "unit circle"),
    (lambda: dare(A, B, 0 * I, 0), "singular"),
    (lambda: care([[0, 1], [0, 0]], [0, 1], diag([0, 1]), 1), "imaginary axis"),
    (lambda: care(-1, 1, -2, 1), "imaginary axis"),
    (lambda: dlyap(diag([2, 0.5]), I), "no unique solution"),
    (lambda: dlyap(TURN, 0 * I), "no unique solution"),
    (lambda: lyap(diag([3, -3]), I), "no unique solution"),
    (lambda: lyap(shift_matrix(9), eye(9)), "no unique solution"),
    (lambda: sqrtm(diag([1, -TINY])), "semidefinite"),
    (lambda: logdet(-I), "definite"),
    (lambda: logdet(B @ B.T), "definite"),
    (lambda: transient(A, 0.1), "above the spectral radius"),
    (lambda: transient([[1, 1], [0, 1]], 1), "above the spectral radius"),
    (lambda: transient(0 * I, 0), "positive"),
]


@pytest.mark.parametrize(("value", "reason"), UNDEFINED)
def test_a_value_that_does_not_exist_says_why(value, reason):
    with pytest.raises(Undefined, match=reason):
        value()


MISTAKES = [
    (lambda: dare(A, B, A, 1), "Q in dare needs a symmetric"),
    (lambda: dlyap(A, Q @ I + TINY * shift_matrix(2)), "symmetric"),
    (lambda: care(A, I, Q, A), "R in care needs a symmetric"),
    (lambda: dare(A, B.T, Q, 1), "B in dare has to be 2xany"),
    (lambda: dare(A, B, Q, 1, C), "S in dare has to be 2x1"),
    (lambda: dare(A, B, 1, Q), "Q in dare has to be 2x2"),
    (lambda: hinf_norm(A, C, B), "C needs 2 columns"),
    (lambda: hinf_norm(A, B, C, I), "D in hinf_norm"),
    (lambda: dlyap(1j * A, Q), "real matrices"),
    (lambda: System(A, B, C=B), "C needs 2 columns"),
    (lambda: System(1j * A, B), "not complex"),
    (lambda: eigvalsh(A), "symmetric"),
    (lambda: eigvalsh(1j * Q), "symmetric"),
    (lambda: sqrtm(A), "symmetric"),
    (lambda: expm(B), "square"),
    (lambda: norm(A, 3), "a norm is"),
    (lambda: norm(A, -math.inf), "a norm is"),
    (lambda: kron(eye(100), eye(100)), "limit"),
]


@pytest.mark.parametrize(("value", "message"), MISTAKES)
def test_a_mistake_gets_a_clear_error(value, message):
    with pytest.raises(InputError, match=message):
        value()


def test_the_conventions_are_those_of_python_control():
    a, b, c, f, q = (X.floats() for X in (A, B, C, F, Q))
    S = matrix([0.5, 0.25])
    pairs = [
        (dlyap(A, Q), control.dlyap(a, q)),
        (lyap(F, Q), control.lyap(f, q)),
        (dare(A, B, Q, 2, S), control.dare(a, b, q, 2, S.floats())[0]),
        (care(A, B, Q, 2, S), control.care(a, b, q, 2, S.floats())[0]),
        (observability_matrix(A, C), control.obsv(a, c)),
        (matrix(h2_norm(A, B, C, 2)), control.norm(control.ss(a, b, c, 2, True), 2)),
        (matrix(hinf_norm(F, Q, A, I, discrete=False)), control.norm(control.ss(f, q, a, np.eye(2)), "inf", 1e-10)),
    ]
    for ours, theirs in pairs:
        np.testing.assert_allclose(ours.floats(), theirs, rtol=1e-7)


def test_complex_values_outside_a_claim():
    Z = A + 1j * Q
    assert Z == matrix(np.array([[0.5 + 2j, 1 + 1j], [-0.125 + 1j, 3j]])) + diag([0, "1/3"])
    assert (Z.conj().imag, Z.real, A.conj(), A.imag) == (-Q, A, A, 0 * A)
    assert (A / 2j).imag == -A / 2
    assert abs(real(3) + 4j) == norm([[3j, 4]]) == sigma_min(np.array([[5j]])) == spectral_radius([[3 + 4j]]) == 5
    assert block([[Z, 0], [0, A]]).imag == block([[Q, 0], [0, 0 * A]])
    assert det(Z) == Z[0, 0] * Z[1, 1] - Z[0, 1] * Z[1, 0]


CALLS = {
    "dlyap": (A, Q),
    "lyap": (A, Q),
    "dare": (3 * A, B, Q, matrix(2), B / 4),
    "care": (A, B, Q, matrix(2), B / 4),
    "expm": (5 * A,),
    "sqrtm": (Q,),
    "logdet": (Q,),
    "kron": (A, C),
    "spectral_abscissa": (A,),
    "singular_value": (A, 1),
    "eigenvalue": (Q, 1),
    "frobenius_norm": (A,),
    "nuclear_norm": (A,),
    "column_norm": (A,),
    "unreachable": (I, B),
    "transient": (A, real(0.7)),
    "hinf_norm": (TURN * 0.9, B, C, matrix(1)),
    "continuous_hinf_norm": (TURN - I, Q, A, I),
    "h2_norm": (A, B, C, matrix(1)),
    "continuous_h2_norm": (F, B, C, matrix(0)),
    "hankel_singular_value": (A, B, C, 1),
    "continuous_hankel_singular_value": (F, B, C, 0),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_record_agrees_with_itself(name):
    record, operands = RECORDS[name], CALLS[name]
    value, terms = record.evaluate(*operands), list(map(lift, operands))
    term = node(name, *terms)
    assert mathml(Printer(latex=True).show(term)).startswith("<math")
    assert not record.domain or evaluate(formula(record.domain(*terms)), {})
    if record.definition:
        assert (evaluate(record.definition(*terms), {}) == value).outcome(patient=False) >= Outcome.TIE
    batch = [x if isinstance(x, int) else np.array([np.asarray(x, float)] * 3) for x in operands]
    batch[0][1] = np.nan
    first, broken, last = record.on_floats(*batch)
    assert np.isnan(broken).all()
    np.testing.assert_allclose([first, last], [np.asarray(value, float)] * 2, rtol=1e-8, atol=1e-12)


@pytest.mark.parametrize("discrete", [True, False])
def test_float_evaluators_follow_the_certified_values_on_random_batches(discrete):
    rng, prefix = np.random.default_rng(0), "" if discrete else "continuous_"
    a, b, c, d = (rng.normal(size=(20, *shape)) for shape in ((4, 4), (4, 2), (2, 4), (2, 2)))
    a, q, r = a / 2 - (not discrete) * np.eye(4), np.array([np.eye(4)] * 20), np.array([np.eye(2)] * 20)
    calls = {"dare" if discrete else "care": (a, b, q, r, 0 * b), "dlyap" if discrete else "lyap": (a, q)}
    for name, operands in (calls | {f"{prefix}hinf_norm": (a, b, c, d)}).items():
        for k, estimate in enumerate(RECORDS[name].on_floats(*operands)):
            try:
                expected = np.asarray(RECORDS[name].evaluate(*(matrix(X[k]) for X in operands)), float)
            except Undefined:
                expected = np.nan
            np.testing.assert_allclose(estimate, expected, rtol=1e-6)


def test_the_printed_text_is_the_python_that_means_it():
    X, Y = variable("X", "matrix", 2, 2), variable("Y", "matrix", 2, 2)
    terms = hinf_norm(X, Y, Y, discrete=False), hankel_singular_values(X, Y, Y)[-1], norm(X, "nuc"), eigvalsh(Y)[0]
    for term in (*terms, dare(X, Y, Y, Y), norm(X, math.inf), singular_values(X)[1], transient(X, 2)):
        assert eval(str(term), {"X": X, "Y": Y} | {name: getattr(lticheck, name) for name in dir(lticheck)}) is term


def test_a_large_equation_without_a_solution_says_why_when_it_is_used():
    with pytest.raises(Undefined, match="not stabilisable"):
        norm(dare(2 * eye(11), eye(11)[:, 0], eye(11), 1)).enclose()
