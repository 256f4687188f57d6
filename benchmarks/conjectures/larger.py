"""False claims about large systems and networks, which a model wrote down before trying any."""

from itertools import combinations
from math import inf

from hypothesis import assume
from hypothesis import strategies as st

import lticheck as lt
from lticheck import claim, det, eye, inv, matrix, norm, spectral_radius, trace
from lticheck.strategies import definite_matrices, matrices, plants, reals, systems


def exactly(count, elements):
    return st.lists(elements, min_size=count, max_size=count)


def square(numbers, n):
    return matrix([numbers[i * n : (i + 1) * n] for i in range(n)])


@claim("sixteen-states", A=matrices(16), expect="refuted")
def sixteen_states(A):
    """The causal part of a map of 16 steps has at most 1.6 times its gain. A Hilbert transform has more."""
    return norm(matrix([[A[i, j] if j <= i else 0 for j in range(16)] for i in range(16)])) <= 1.6 * norm(A)


@claim("wide-commutator", A=matrices(12), B=matrices(12), expect="refuted")
def wide_commutator(A, B):
    """The constant of Böttcher and Wenzel is at most 1.41. It is the root of 2."""
    return norm(A @ B - B @ A, "fro") <= 1.41 * norm(A, "fro") * norm(B, "fro")


@claim("hankel-five-states", S=plants(n=5, m=1, p=1, stable=True, discrete=False), expect="refuted")
def hankel_five_states(S):
    """With five states, the H-infinity norm is at most 9 Hankel norms. Poles far apart near 10."""
    return (
        lt.hinf_norm(S.A, S.B, S.C, discrete=False) <= 9 * lt.hankel_singular_values(S.A, S.B, S.C, discrete=False)[0]
    )


@claim("robust-six", S=systems(n=6, r=1, max_norm=1), expect="refuted")
def robust_six(S):
    """Six states of norm 1 with one input are within 0.43 of uncontrollable. The shift is at sin(π/7) = 0.4339."""
    return lt.distance_to_uncontrollability(S.A, S.H) <= 0.43


@claim("visiting-order", order=st.permutations(range(12)), expect="refuted")
def visiting_order(order):
    """A ring of the gains 1 to 12 has neighbours whose products sum to at least 371. The best order has 369."""
    x = matrix([[k + 1] for k in order])
    turned = matrix([[order[i - 1] + 1] for i in range(12)])
    return trace(x.T @ turned) >= 371


@claim("long-word", word=exactly(40, st.booleans()), expect="refuted")
def long_word(word):
    """Forty switches between two shears grow a state less than 2.28e8 times. Alternating gives 2.288e8."""
    X = eye(2)
    for up in word:
        X = X @ (matrix([[1, 1], [0, 1]]) if up else matrix([[1, 0], [1, 1]]))
    return norm(X) <= 228_000_000


@claim("signed-weights", signs=exactly(25, st.sampled_from([-1, 1])), w=exactly(25, reals(0.5, 1)), expect="refuted")
def signed_weights(signs, w):
    """Five states with weights from 1/2 to 1 and any signs expand volume at most 47 times. The most is 48."""
    return det(square([s * x for s, x in zip(signs, w, strict=True)], 5)) <= 47


@claim("cubic-network", edges=exactly(45, st.integers(0, 1)), expect="refuted")
def cubic_network(edges):
    """Ten agents with three links each have a second eigenvalue of at least 1.01. The Petersen graph has 1."""
    link = dict(zip(combinations(range(10), 2), edges, strict=True))
    rows = [[link.get((min(i, j), max(i, j)), 0) for j in range(10)] for i in range(10)]
    assume(all(sum(row) == 3 for row in rows))
    return lt.eigvalsh(matrix(rows))[8] >= 1.01


@claim("unimodular-gain", a=exactly(16, st.integers(-2, 2)), expect="refuted")
def unimodular_gain(a):
    """A change of basis with determinant 1 and entries from -2 to 2 has an inverse of norm at most 40."""
    assume(det(square(a, 4)) == 1)
    return norm(inv(square(a, 4))) <= 40


@claim(
    "riccati-premise", A=matrices(2), B=matrices(2, 1), Q=definite_matrices(2), P=definite_matrices(2), expect="refuted"
)
def riccati_premise(A, B, Q, P):
    """A solution of the Riccati equation gives a closed loop of norm at most 5. Only its radius is below 1."""
    K = inv(eye(1) + B.T @ P @ B) @ B.T @ P @ A
    assume(P == Q + A.T @ P @ (A - B @ K))
    return norm(A - B @ K) <= 5


@claim("balanced-pair", S=plants(n=2, m=1, p=1, stable=True), expect="refuted")
def balanced_pair(S):
    """A balanced system has a state matrix of norm below 0.9, if that is not symmetric. It only has to be below 1."""
    assume(lt.gramian(S.A, S.B, inf) == lt.gramian(S.A.T, S.C.T, inf))
    assume(abs(S.A[0, 1] - S.A[1, 0]) >= 0.1)
    return norm(S.A) <= 0.9


@claim("far-horizon", A=matrices(3, max_norm=2), k=st.integers(200, 2000), expect="refuted")
def far_horizon(A, k):
    """A stable matrix of norm 2 has a k-th power below k² / 2. A triple pole at 1 nears 1.1 k²."""
    assume(spectral_radius(A) < 1)
    return norm(A**k) <= k**2 / 2
