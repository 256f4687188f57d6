"""False claims about linear systems, which a model wrote down before trying any. Each docstring says why it fails."""

from fractions import Fraction
from itertools import combinations
from math import inf, prod

from hypothesis import assume
from hypothesis import strategies as st

import lticheck as lt
from lticheck import claim, det, eye, inv, matrix, norm, spectral_abscissa, spectral_radius, trace
from lticheck.strategies import definite_matrices, matrices, plants, reals, stable_matrices, systems


def exactly(count, elements):
    return st.lists(elements, min_size=count, max_size=count)


def square(numbers, n):
    return matrix([numbers[i * n : (i + 1) * n] for i in range(n)])


def companion(a):
    return matrix([[-x for x in a]] + [[int(j == i) for j in range(len(a))] for i in range(len(a) - 1)])


# Equations among the premises


@claim("traceless-mode", A=matrices(5, symmetric=True), expect="refuted")
def traceless_mode(A):
    """Without trace, one mode has at most 0.89 of the Frobenius norm. The spectrum (4, -1, -1, -1, -1) has 0.894."""
    assume(trace(A) == 0)
    return lt.eig_max(A) <= 0.89 * norm(A, "fro")


@claim("unit-dc-gain", S=plants(n=2, m=1, p=1, stable=True), expect="refuted")
def unit_dc_gain(S):
    """A plant with unit gain at rest has an impulse response of energy at least 0.001. A slow one has less."""
    assume((S.C @ inv(eye(2) - S.A) @ S.B)[0, 0] == 1)
    return lt.h2_norm(S.A, S.B, S.C) ** 2 >= 0.001


@claim("lyapunov-premise", A=stable_matrices(3), P=definite_matrices(3), expect="refuted")
def lyapunov_premise(A, P):
    """A Lyapunov matrix is within 1000 of what the radius suggests. A matrix that is far from normal breaks that."""
    assume(A.T @ P @ A - P + eye(3) == lt.zeros(3, 3))
    assume(spectral_radius(A) >= 0.7)
    return norm(P) * (1 - spectral_radius(A) ** 2) <= 1000


@claim("consensus-step", w=exactly(16, reals(0, 1)), expect="refuted")
def consensus_step(w):
    """A step of averaging with weights of at least 0.03 has a gain of at most 1.8. One leader gives 1.82."""
    assume(all(sum(w[4 * i : 4 * i + 4]) == 1 for i in range(4)))
    assume(all(x >= 0.03 for x in w))
    return norm(square(w, 4)) <= 1.8


@claim("volume-preserving", A=matrices(3, max_norm=3), expect="refuted")
def volume_preserving(A):
    """With determinant 1 and norm at most 3, the condition number is at most 26. diag(3, 3, 1/9) has 27."""
    assume(det(A) == 1)
    return norm(A) * norm(inv(A)) <= 26


@claim("placed-poles", A=matrices(3, max_norm=1), b=matrices(3, 1, max_norm=1), K=matrices(1, 3), expect="refuted")
def placed_poles(A, b, K):
    """A gain that places the poles at 0.1, 0.2 and 0.3 has a norm below 100. A weak input needs more."""
    assume(all(det(A - b @ K - Fraction(k, 10) * eye(3)) == 0 for k in (1, 2, 3)))
    return norm(K) <= 100


@claim("commuting-modes", A=matrices(3, max_norm=1), B=matrices(3, max_norm=1), expect="refuted")
def commuting_modes(A, B):
    """Commuting contractions with radii from 0.3 to 0.4 have a product of norm at most 0.95. Shifts nearly reach 1."""
    assume(A @ B == B @ A)
    assume(0.3 <= spectral_radius(A) <= 0.4 and 0.3 <= spectral_radius(B) <= 0.4)
    return norm(A @ B) <= 0.95


@claim("unit-direction", x=matrices(4, 1), expect="refuted")
def unit_direction(x):
    """The numerical radius of a shift of four states is at most 0.8. It is cos(π/5) = 0.809."""
    assume((x.T @ x)[0, 0] == 1)
    return (x.T @ lt.shift_matrix(4) @ x)[0, 0] <= 0.8


# Narrow ridges and rare corners


@claim("kalman-margin", S=plants(n=2, m=1, p=1), expect="refuted")
def kalman_margin(S):
    """A discrete LQR loop survives 0.1% more gain. A very unstable plant has less margin."""
    P = lt.dare(S.A, S.B, eye(2), eye(1))
    return spectral_radius(S.A - 1.001 * S.B @ inv(eye(1) + S.B.T @ P @ S.B) @ S.B.T @ P @ S.A) < 1


@claim("resonant-sampling", w=reals(1, 40), h=reals(0.5, 1), expect="refuted")
def resonant_sampling(w, h):
    """A sampled oscillator keeps some controllability. It has none where w h is a multiple of π."""
    A, b = lt.expm(h * matrix([[0, w], [-w, 0]])), matrix([[0], [1]])
    return lt.sigma_min(lt.controllability_matrix(A, b, 2)) >= 1e-7


@claim("schur-coefficient", a=exactly(7, reals(-40, 40)), expect="refuted")
def schur_coefficient(a):
    """The third coefficient of a Schur polynomial of degree 7 is at most 33. That of (z + 1)^7 is 35."""
    assume(spectral_radius(companion(a)) < 1)
    return a[2] <= 33


@claim("five-lags", t=exactly(5, reals(0.01, 100)), k=reals(0, 2.9), expect="refuted")
def five_lags(t, k):
    """Five lags in a loop are stable up to a gain of 2.9. The secant condition ends at 2.885, with equal lags."""
    A = [[-1 / t[i] if j == i else 1 / t[i] if j == i - 1 else 0 for j in range(5)] for i in range(5)]
    A[0][4] = -k / t[0]
    return spectral_abscissa(matrix(A)) < 0


@claim("hankel-two-states", S=plants(n=2, m=1, p=1, stable=True), expect="refuted")
def hankel_two_states(S):
    """With two states, the H-infinity norm is at most 3.97 Hankel norms. Poles far apart near 4."""
    return lt.hinf_norm(S.A, S.B, S.C) <= 3.97 * lt.hankel_singular_values(S.A, S.B, S.C)[0]


@claim("late-peak", r=reals(0, 1), k=st.integers(1, 5000), expect="refuted")
def late_peak(r, k):
    """A double pole's transient is at most 0.3678 / (1 - r) after 1000 steps. It reaches 1 / e = 0.36788."""
    assume(k >= 1000)
    return (1 - r) * (matrix([[r, 1], [0, r]]) ** k)[0, 1] <= 0.3678


# Larger sizes


@claim("long-contraction", A=matrices((2, 10), max_norm=1), expect="refuted")
def long_contraction(A):
    """A contraction of radius at most 0.1 loses a tenth within nine steps. A shift of ten states does not."""
    assume(spectral_radius(A) <= 0.1)
    return norm(A**9) <= 0.9


@claim("weak-chain", S=systems(n=(1, 9), r=1, max_norm=1, stable=True), expect="refuted")
def weak_chain(S):
    """The steady Gramian's least eigenvalue is at most 0.99 with eight states or more. A shift has 1."""
    assume(S.n >= 8)
    return lt.eig_min(lt.gramian(S.A, S.H, inf)) <= 0.99


@claim("causal-part", A=matrices((2, 12)), expect="refuted")
def causal_part(A):
    """The causal part of a map has at most 1.45 times its gain. The factor grows like the logarithm of the size."""
    n = A.shape[0]
    return norm(matrix([[A[i, j] if j <= i else 0 for j in range(n)] for i in range(n)])) <= 1.45 * norm(A)


@claim("fir-peak", h=st.lists(reals(), min_size=2, max_size=13), expect="refuted")
def fir_peak(h):
    """A filter's peak-to-peak gain is at most 2.9 times the norm of its Toeplitz matrix. Flat spectra have more."""
    n = len(h)
    T = matrix([[h[i - j] if j <= i else 0 for j in range(n)] for i in range(n)])
    return sum(abs(x) for x in h) <= 2.9 * norm(T)


# Whole numbers, alone and beside real ones


@claim("switching-word", word=exactly(16, st.booleans()), expect="refuted")
def switching_word(word):
    """Sixteen switches between two shears grow a state at most 2200 times. Alternating gives 2207."""
    X = eye(2)
    for up in word:
        X = X @ (matrix([[1, 1], [0, 1]]) if up else matrix([[1, 0], [1, 1]]))
    return norm(X) <= 2200


@claim("binary-code", signs=exactly(13, st.sampled_from([-1, 1])), expect="refuted")
def binary_code(signs):
    """A binary test signal of 13 samples has sidelobes of energy at least 7. Barker's has 6."""
    return sum(sum(signs[i] * signs[i + k] for i in range(13 - k)) ** 2 for k in range(1, 13)) >= 7


@claim("lehmer-radius", a=exactly(10, st.integers(-1, 1)), expect="refuted")
def lehmer_radius(a):
    """An unstable recurrence with ten coefficients from -1 to 1 grows by at least 1.06 a step. Some are slower."""
    radius = spectral_radius(companion(a))
    assume(radius > 1.001)
    return radius >= 1.06


@claim("sparse-network", edges=exactly(45, st.booleans()), expect="refuted")
def sparse_network(edges):
    """Ten agents with at most 15 links have a connectivity of at most 1.99. The Petersen graph has 2."""
    assume(sum(edges) <= 15)
    L = [[0] * 10 for _ in range(10)]
    for (i, j), edge in zip(combinations(range(10), 2), edges, strict=True):
        if edge:
            L[i][j] = L[j][i] = -1
            L[i][i], L[j][j] = L[i][i] + 1, L[j][j] + 1
    return lt.eigvalsh(matrix(L))[1] <= 1.99


@claim("dropped-packets", arrived=exactly(10, st.booleans()), A=matrices(2), B=matrices(2), expect="refuted")
def dropped_packets(arrived, A, B):
    """Two modes that are stable in every period up to 3 are stable in a period of 10. Longer periods can be worse."""
    assume(all(spectral_radius(X) < 1 for X in (A, B, A @ B, A @ A @ B, A @ B @ B)))
    X = eye(2)
    for packet in arrived:
        X = X @ (A if packet else B)
    return spectral_radius(X) < 10


@claim("step-schedule", order=st.permutations(range(9)), expect="refuted")
def step_schedule(order):
    """No ring of nine gains 1, ..., 9 has neighbours whose products sum to less than 170. The best order has 169."""
    return sum(prod((order[i] + 1, order[i - 1] + 1)) for i in range(9)) >= 170
