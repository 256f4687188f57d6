"""The functions of control theory have certificates at six states, and a wrong witness is rejected."""

import copy
import math
from fractions import Fraction

import numpy as np
import pytest

import lticheck as lt
from lticheck import eye, matrix, norm, trace, verifier
from lticheck.exact.matrix import stored_matrix

rng = np.random.default_rng(1)
X, B, C, D = (stored_matrix(rng.normal(size=shape)) for shape in ((6, 6), (6, 2), (2, 6), (2, 2)))
A, F, Q, I = X / 4, X - 4 * eye(6), X @ X.T, eye(6)
TURN, TINY = matrix([["3/5", "4/5"], ["-4/5", "3/5"]]), Fraction(1, 10**20)

VALUES = {
    "norms": lambda: norm(X, "fro") + norm(X, "nuc") + norm(X, 1) + norm(C, math.inf),
    "singular values": lambda: lt.singular_values(X)[3] + lt.singular_values(B @ C)[1] + lt.singular_values(B @ C)[4],
    "repeated eigenvalues": lambda: lt.eigvalsh(lt.kron(eye(3), D + D.T) * lt.PI)[2],
    "eigenvalues": lambda: lt.eigvalsh(X + X.T)[4],
    "abscissa": lambda: lt.spectral_abscissa(X) + lt.spectral_abscissa(X * lt.E),
    "expm": lambda: norm(lt.expm(5 * X)) + lt.expm(lt.shift_matrix(3))[0, 2],
    "stiff expm": lambda: lt.expm([[-247, 0], [6283, -6283]])[1, 0],
    "sqrtm": lambda: lt.sqrtm(Q)[0, 1],
    "singular sqrtm": lambda: lt.sqrtm(B @ B.T)[0, 1],
    "logdet": lambda: lt.logdet(Q),
    "kron": lambda: lt.kron(B, C)[7, 9],
    "dlyap": lambda: lt.dlyap(A, Q)[0, 1] + lt.dlyap(X, Q)[2, 2],
    "lyap": lambda: lt.lyap(F, Q)[0, 1] + lt.lyap(X, Q)[2, 2],
    "dare": lambda: norm(lt.dare(X, B, Q + I, eye(2), B / 9)),
    "care": lambda: norm(lt.care(X, B, Q, D @ D.T)),
    "irrational dare": lambda: trace(lt.dare(X / lt.sqrt(2), B, I, eye(2))),
    "barely stabilisable": lambda: trace(lt.dare(lt.diag([2, "1/2"]), [TINY, 1], eye(2), 1)),
    "hinf": lambda: lt.hinf_norm(A, B, C, D),
    "continuous hinf": lambda: lt.hinf_norm(F, B, C, discrete=False),
    "hinf to the state": lambda: lt.hinf_norm(A, I, I),
    "hinf at infinity": lambda: lt.hinf_norm(-1, 1, -1, 2, discrete=False),
    "all-pass": lambda: lt.hinf_norm(-eye(2), eye(2), -2 * eye(2), eye(2), discrete=False),
    "static gain": lambda: lt.hinf_norm(A, 0 * B, C, D) + lt.hinf_norm(A, B, 0 * C),
    "sharp resonance": lambda: lt.hinf_norm(TURN * (1 - TINY), [1, 0], [1, 1]),
    "h2": lambda: lt.h2_norm(A, B, C, D) + lt.h2_norm(F, B, C, discrete=False),
    "Hankel": lambda: sum(lt.hankel_singular_values(A, B, C)),
    "continuous Hankel": lambda: lt.hankel_singular_values(F, B, C, discrete=False)[5],
    "transient": lambda: lt.transient(A / 4 + lt.shift_matrix(6), 0.9),
    "observability": lambda: lt.sigma_min(lt.observability_matrix(A, C)),
    "complex": lambda: norm(lt.expm(A + 1j * A.T)) + norm(lt.inv(1j * I - X), "fro"),
    "complex spectra": lambda: lt.singular_values(X + 1j * Q)[2] + lt.spectral_abscissa(X + 1j * Q),
}


def status(certificate):
    return verifier.verify(certificate)[0]


def pinned(certify, value):
    lower, upper = value.enclose(1e-13)
    return certify((value < lower - abs(lower) / 10**12) | (value > upper + abs(lower) / 10**12))


@pytest.mark.parametrize("name", VALUES)
def test_the_verifier_agrees_to_twelve_digits(certify, name):
    assert verifier.verify(pinned(certify, VALUES[name]()))[1][-1] == "VERIFIED"


@pytest.mark.parametrize(
    "sides",
    [
        lambda: (lt.dare(2, 1, 0, 1)[0, 0], 3),
        lambda: (lt.sqrtm([[9, 12], [12, 16]])[0, 0], Fraction(9, 5)),
        lambda: (lt.spectral_abscissa([[0, 2], [-1, 0]]), 0),
        lambda: (lt.transient(3 * lt.shift_matrix(3), 1), 9),
        lambda: (lt.hankel_singular_values(0.5, 1, 1)[0], Fraction(4, 3)),
        lambda: (lt.hinf_norm(0.5, 1, 1), 2),
        lambda: (lt.hinf_norm(-0.5, 1, 1), 2),
    ],
)
def test_exact_equality_refutes_a_strict_claim(certify, sides):
    left, right = sides()
    assert status(certify(left < right)) == 0


def test_hidden_modes_are_certified(certify):
    hidden = lt.block([[X[:3, :3], X[:3, 3:]], [0, A[3:, 3:]]]), lt.block([[B[:3, :]], [0 * B[3:, :]]])
    assert status(certify(~lt.stabilizable(*hidden))) == 0
    assert status(certify(lt.stabilizable(hidden[0] + 9 * I, hidden[1], discrete=False))) == 0


def altered(certificate, **changes):
    certificate = copy.deepcopy(certificate)
    (witness,) = certificate["witnesses"].values()
    witness.update(changes)
    return certificate


@pytest.mark.parametrize(
    ("claim", "changes"),
    [
        (lambda: lt.dare(2, 1, 0, 1)[0, 0] > 5, {"solution": [["0"]]}),  # It solves the equation, but is not stable.
        (lambda: lt.dare(2, 1, 0, 1)[0, 0] > 5, {"solution": [["2"]]}),
        (lambda: lt.care(1, 1, 3, 1)[0, 0] > 5, {"solution": [["-1"]]}),
        (lambda: lt.care(1, 1, 3, 1)[0, 0] > 5, {"solution": [["1.1"]]}),
        (lambda: lt.hinf_norm(TURN / 2, [1, 0], [1, 0]) > 5, {"upper": "1.1", "lower": "0"}),
        (lambda: lt.hinf_norm(TURN / 2, [1, 0], [1, 0]) > 5, {"frequency": "0"}),
        (lambda: lt.hinf_norm(0.5, 1, 1) > 5, {"upper": "-3"}),
        (lambda: lt.hinf_norm(0.5, 1, 1) > 5, {"upper": "1", "lower": "1"}),
        (lambda: lt.transient(3 * lt.shift_matrix(3), 1) > 10, {"upper": "9", "lower": "9"}),
        (lambda: lt.spectral_abscissa(TURN) > 1, {"upper": "1/2", "lower": "0"}),
        (lambda: lt.singular_values(lt.diag([3, 2, 1]))[1] > 5, {"upper": "1", "lower": "1"}),
    ],
)
def test_a_wrong_witness_fails(certify, claim, changes):
    assert status(certificate := certify(claim())) == 0
    assert status(altered(certificate, **changes)) == 1


def test_a_wrong_root_fails(certify):
    assert status(certificate := certify(lt.sqrtm(4)[0, 0] > 5)) == 0
    assert status(altered(certificate, solution=[["-2"]])) == 1
    assert status(altered(certificate, solution=[["1/100"]], floor="100")) == 1
