"""Subtly false conjectures, written after the search was tuned and without running it."""

from fractions import Fraction

from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lticheck import (
    claim,
    controllability_matrix,
    det,
    distance_to_uncontrollability,
    eig_min,
    eye,
    gramian,
    matrix,
    minimum,
    norm,
    psd_leq,
    rank,
    spectral_radius,
    trace,
)
from lticheck.strategies import matrices, systems

# Constants that are wrong by about 0.01%


@claim("krylov-volume", expect="refuted", S=systems(n=3, r=1, max_norm=1))
def krylov_volume(S):
    """For three states and norm at most 1, the reachable volume times the trace of A is at most 0.84475."""
    return abs(det(controllability_matrix(S.A, S.H)) * trace(S.A)) <= 0.84475


@claim("filter-of-contraction", expect="refuted", A=matrices((2, 3), max_norm=1))
def filter_of_contraction(A):
    """The filter 1 + z - z^3 of a contraction has a norm of at most 2.6577."""
    return norm(eye(A.shape[0]) + A - A**3) <= 2.6577


# Exponents that show only at large k


@claim("ellipsoid-growth", expect="refuted", S=systems(n=3, r=1, max_norm=2), k=st.integers(3, 10**6))
def ellipsoid_growth(S, k):
    """The determinant of a three-state Gramian grows no faster than k^8."""
    return det(gramian(S.A, S.H, k)) <= 10 * k**8


@claim(
    "prediction-error",
    expect="refuted",
    S=systems(n=2, r=1, max_norm=2),
    T=systems(n=2, r=1, max_norm=2),
    k=st.integers(1, 5000),
)
def prediction_error(S, T, k):
    """Between non-explosive two-state models, the error of a k-step prediction grows no faster than k^2."""
    return norm(S.A**k - T.A**k) <= 50 * k**2 * norm(S.A - T.A)


# Failures on sets of measure zero


@claim("one-input-suffices", expect="refuted", S=systems(n=(3, 4), r=2))
def one_input_suffices(S):
    """An invertible two-input system is controllable from one of five fixed blends of its inputs."""
    assume(det(S.A) != 0)
    blends = [S.H @ matrix([[1], [weight]]) for weight in range(-2, 3)]
    return max(rank(controllability_matrix(S.A, h)) for h in blends) == S.n


@claim("input-shaping", expect="refuted", S=systems(n=(2, 4), r=1))
def input_shaping(S):
    """Shaping the input with the filter 4 z^2 - 2 z + 3, which has no real zero, keeps a system controllable."""
    shaped = (4 * S.A**2 - 2 * S.A + 3 * eye(S.n)) @ S.H
    return rank(controllability_matrix(S.A, shaped)) == S.n


# Failures that need scales 1e9 apart


@claim("negligible-actuator", expect="refuted", S=systems(n=(2, 3), r=2), k=st.integers(3, 12))
def negligible_actuator(S, k):
    """Removing a redundant actuator a billion times weaker than the other at most halves the least excitation."""
    strong, weak = S.H[:, :1], S.H[:, 1:]
    assume(10**9 * norm(weak) <= norm(strong))
    assume(rank(controllability_matrix(S.A, strong)) == S.n)
    return eig_min(gramian(S.A, S.H, k)) <= 2 * eig_min(gramian(S.A, strong, k))


@claim(
    "covariance-root",
    expect="refuted",
    P=matrices((2, 3), semidefinite=True),
    Q=lambda P: matrices(P.shape[0], semidefinite=True),
)
def covariance_root(P, Q):
    """The square root of a covariance has a relative condition number of at most a billion."""
    return norm(P - Q) * (norm(P) + norm(Q)) <= 10**9 * norm(P @ P - Q @ Q)


# Failures that start at n = 5


@claim("banded-taper", expect="refuted", P=matrices((2, 6), semidefinite=True))
def banded_taper(P):
    """A covariance stays semidefinite if only its diagonal and 3/5 of the neighbouring entries are kept."""
    n, taper = P.shape[0], {0: 5, 1: 3}
    return psd_leq(0, matrix([[taper.get(abs(i - j), 0) * P[i, j] / 5 for j in range(n)] for i in range(n)]))


def least_entry(X):
    return minimum(X[i, j] for i in range(X.shape[0]) for j in range(X.shape[1]))


@claim(
    "primitivity-index",
    expect="refuted",
    n=st.integers(2, 6),
    A=lambda n: arrays(float, (n, n), elements=st.floats(0, 1)),
)
def primitivity_index(n, A):
    """If every state of a positive system comes to influence every other, it does so after 3 n - 2 steps."""
    assume(least_entry(matrix(A) ** (n * n)) > 0)
    return least_entry(matrix(A) ** (3 * n - 2)) > 0


# Arguments that must align, some under `assume`


@claim("gramian-commutator", expect="refuted", S=systems(n=3, r=1), C=matrices(1, 3))
def gramian_commutator(S, C):
    """The commutator of the controllability and observability Gramians is at most 0.49995 of their norms' product."""
    P, Q = gramian(S.A, S.H, 3), gramian(S.A.T, C.T, 3)
    return norm(P @ Q - Q @ P) <= 0.49995 * norm(P) * norm(Q)


@claim("feedback-distance", expect="refuted", S=systems(n=2, r=1), K=matrices(1, 2))
def feedback_distance(S, K):
    """State feedback of gain at most 1 divides the distance to uncontrollability by at most 1.6179."""
    assume(norm(K) <= 1)
    return distance_to_uncontrollability(S.A, S.H) <= 1.6179 * distance_to_uncontrollability(S.A + S.H @ K, S.H)


@claim("averaged-dynamics", expect="refuted", A=matrices(2, 2, max_norm=1), B=matrices(2, 2, max_norm=1))
def averaged_dynamics(A, B):
    """The mean of two 2 x 2 contractions of spectral radius at most 1/2 has a spectral radius of at most 0.8749."""
    assume((spectral_radius(A) <= Fraction(1, 2)) & (spectral_radius(B) <= Fraction(1, 2)))
    return spectral_radius((A + B) / 2) <= 0.8749
