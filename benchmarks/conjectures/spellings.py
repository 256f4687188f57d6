"""False claims about systems in many styles of Python, which a model wrote down before trying any."""

from itertools import pairwise

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import lticheck as lt
from lticheck import claim, det, eye, inv, matrix, norm, spectral_radius, trace
from lticheck.strategies import complex_matrices, definite_matrices, matrices, plants, reals, stable_matrices


def exactly(count, elements):
    return st.lists(elements, min_size=count, max_size=count)


@claim("spaced-poles", p=exactly(7, reals(-1, 1)), expect="refuted")
def spaced_poles(p):
    """Seven poles in order, 0.2 apart, have a Vandermonde determinant below 0.0058. The most is 0.00588."""
    assume(all(x + 0.2 <= y for x, y in pairwise(p)))
    return det(matrix([[x**k for k in range(7)] for x in p])) <= 0.0058


@claim("some-sensor", A=matrices(5, max_norm=1), expect="refuted")
def some_sensor(A):
    """In a contraction of five states, some entry is at most 0.36 in size. 2/5 - I has none below 0.4."""
    rows = [[A[i, j] for j in range(5)] for i in range(5)]
    return any(abs(x) <= 0.36 for row in rows for x in row)


@claim("guarded-peak", A=matrices(4), expect="refuted")
def guarded_peak(A):
    """A premise as an early return. A contraction of radius 0.3 may keep the norm of its cube at 1."""
    if norm(A) > 1 or spectral_radius(A) > 0.3:
        return True
    return norm(A @ A @ A) <= 0.98


@claim("builtin-extremes", x=exactly(8, reals(0, 1)), expect="refuted")
def builtin_extremes(x):
    """Eight sampling times in [0, 1] have two within 0.14. Even spacing has 1/7."""
    return min(y - z for z, y in pairwise(sorted(x))) <= 0.14


@claim("saturated-loop", x=reals(-1, 1), noise=exactly(12, reals(-1, 1)), expect="refuted")
def saturated_loop(x, noise):
    """A saturated oscillator stays within 9. Noise in step with it drives it further."""
    v = 0
    for w in noise:
        u = max(-0.2, min(0.2, -v))
        x, v = 0.6 * x + 0.8 * v, -0.8 * x + 0.6 * v + u + 1.5 * w
    return abs(x) <= 9


@claim("drawn-array", A=arrays(float, (5, 5), elements=st.floats(-1, 1)), expect="refuted")
def drawn_array(A):
    """Five states with entries in [-1, 1] expand volume at most 47 times. The most is 48."""
    assume(np.all(np.abs(A) <= 1))
    return det(A) <= 47


@st.composite
def stochastic(draw, n):
    rows = [[draw(reals(0.01, 1)) for _ in range(n)] for _ in range(n)]
    return matrix([[x / sum(row) for x in row] for row in rows])


@claim("composite-chain", P=stochastic(5), expect="refuted")
def composite_chain(P):
    """A chain with positive weights has a skew part of norm at most 1.8. A cycle of five has 1.81."""
    return norm(P - P.T) <= 1.8


@claim("filtered-plant", A=matrices(4, max_norm=1).filter(lambda A: spectral_radius(A) < 0.5), expect="refuted")
def filtered_plant(A):
    """A contraction of radius below 1/2 has a resolvent of norm at most 7. A Möbius map of the shift has more."""
    return norm(inv(eye(4) - A)) <= 7


@claim("one-frequency", A=matrices(4, max_norm=1), w=reals(0.5, 3), expect="refuted")
def one_frequency(A, w):
    """The same at a complex frequency, and with a radius of 0.1. The shift alone has 2.88."""
    assume(spectral_radius(A) <= 0.1)
    return norm(inv((lt.cos(w) + 1j * lt.sin(w)) * eye(4) - A)) <= 2.9


@claim("settling-time", A=stable_matrices(3, max_norm=1), expect="refuted")
def settling_time(A):
    """A contraction of radius at most 1/2 halves every state within five steps. Clustered poles take longer."""
    assume(spectral_radius(A) <= 0.5)
    steps, X = 0, eye(3)
    while norm(X) > 0.5:
        steps, X = steps + 1, X @ A
    return steps <= 5


@claim("rotated-weights", Q=matrices(6, orthogonal=True), expect="refuted")
def rotated_weights(Q):
    """The entries of an orthogonal 6 x 6 matrix add up to at most 13.9 in size. The best is above 14."""
    return sum(abs(Q[i, j]) for i in range(6) for j in range(6)) <= 13.9


@claim(
    "chosen-norm", kind=st.sampled_from([1, 2, "fro"]), A=complex_matrices(3), B=complex_matrices(3), expect="refuted"
)
def chosen_norm(kind, A, B):
    """A commutator is at most 1.99 times the product of the norms. The spectral norm reaches 2."""
    return norm(A @ B - B @ A, kind) <= 1.99 * norm(A, kind) * norm(B, kind)


@claim("rank-one-update", X=matrices(4), expect="refuted")
def rank_one_update(X):
    """An update of rank 2 with entries from 0.3 to 1 in size has a second singular value below 2.7. Signs give 2.83."""
    assume(lt.rank(X) == 2)
    assume(lt.minimum(abs(X[i, j]) for i in range(4) for j in range(4)) >= 0.3)
    assume(lt.maximum(abs(X[i, j]) for i in range(4) for j in range(4)) <= 1)
    return lt.singular_values(X)[1] <= 2.7


@claim("never-singular", A=matrices(3, max_norm=1), expect="refuted")
def never_singular(A):
    """A loop with a contraction of radius above 0.8 has no pole at 0.37. Nothing keeps it from there."""
    assume(spectral_radius(A) > 0.8 and abs(det(A)) > 0.2)
    return det(A - 0.37 * eye(3)) != 0


@claim(
    "riccati-horizon",
    S=plants(n=3, m=1, p=1, max_norm=1),
    Q=definite_matrices(3),
    k=st.integers(15, 30),
    expect="refuted",
)
def riccati_horizon(S, Q, k):
    """After 15 steps the cost of a plant that is a contraction is within 10 of its limit. A slow mode is not."""
    P = Q
    for _ in range(k):
        P = Q + S.A.T @ P @ inv(eye(3) + S.B @ S.B.T @ P) @ S.A
    return trace(lt.dare(S.A, S.B, Q, eye(1))) <= 10 * trace(P)


@claim("sensor-choice", chosen=exactly(12, st.booleans()), C=matrices(12, 2, max_norm=1), expect="refuted")
def sensor_choice(chosen, C):
    """Exactly three sensors of twelve gather at most 0.99 of the information, if each row is at most 0.82 long."""
    assume(sum(chosen) == 3)
    assume(all(norm(C[i : i + 1, :]) <= 0.82 for i in range(12)))
    W = sum((C[i : i + 1, :].T @ C[i : i + 1, :] for i in range(12) if chosen[i]), lt.zeros(2, 2))
    return lt.eig_min(W) <= 0.99
