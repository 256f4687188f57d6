"""True but tight conjectures, on which the search was tuned. Refuting one is a false alarm."""

import math

from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lticheck import (
    block,
    claim,
    controllability_matrix,
    det,
    distance_to_uncontrollability,
    eig_max,
    eig_min,
    eye,
    gramian,
    inv,
    matrix,
    norm,
    psd_leq,
    sigma_min,
    spectral_radius,
    staircase,
    trace,
)
from lticheck.strategies import matrices, systems


@claim("triangular-truncation-sharp", X=matrices(2, 2))
def triangular_truncation_sharp(X):
    """Dropping the lower corner of a 2 x 2 matrix raises its squared norm by a factor of at most 4/3."""
    # The Schur multiplier [[1, 1], [0, 1]] has norm 2 / sqrt(3). The float 4 / 3 is below four thirds.
    return norm(matrix([[X[0, 0], X[0, 1]], [0, X[1, 1]]])) ** 2 <= 4 / 3 * norm(X) ** 2


@claim("kantorovich", P=matrices((1, 4), semidefinite=True), x=lambda P: matrices(P.shape[0], 1))
def kantorovich(P, x):
    """Kantorovich's inequality."""
    # P + low high inv(P) is at most (low + high) I; then compare the arithmetic and geometric means.
    low, high = eig_min(P), eig_max(P)
    assume(low > 0)
    return trace(x.T @ P @ x) * trace(x.T @ inv(P) @ x) <= (low + high) ** 2 / (4 * low * high) * norm(x) ** 4


@claim("gramian-monotone", S=systems(), k=st.integers(1, 50))
def gramian_monotone(S, k):
    """The Gramian grows with the horizon."""
    # The difference is A^k H (A^k H)', which is singular when r < n.
    return psd_leq(gramian(S.A, S.H, k), gramian(S.A, S.H, k + 1))


@claim("gramian-limit", S=systems(n=(1, 5), stable=True), k=st.integers(1, 60))
def gramian_limit(S, k):
    """No finite Gramian has a larger least eigenvalue than the infinite one."""
    # The tail of the series is semidefinite, and vanishes for a nilpotent A.
    return eig_min(gramian(S.A, S.H, k)) <= eig_min(gramian(S.A, S.H, math.inf))


@claim("distance-lipschitz", S=systems(n=(1, 3)), D=lambda S: matrices(S.n, S.n))
def distance_lipschitz(S, D):
    """A change of A moves the distance to uncontrollability by at most its norm."""
    # The triangle inequality for a distance to a set.
    return distance_to_uncontrollability(S.A, S.H) <= distance_to_uncontrollability(S.A + D, S.H) + norm(D)


@claim("distance-at-the-origin", S=systems(n=(1, 4)))
def distance_at_the_origin(S):
    """The distance to uncontrollability is at most the least singular value of [A H]."""
    # The distance is the least over s of sigma_min([A - sI, H]); take s = 0.
    return distance_to_uncontrollability(S.A, S.H) <= sigma_min(block([S.A, S.H]))


@claim("krylov-below-couplings", S=systems(n=(1, 5), r=1))
def krylov_below_couplings(S):
    """The controllability matrix's least singular value is at most the product of the couplings."""
    # In staircase form the matrix is triangular, and that product is the only entry of its last row.
    return sigma_min(controllability_matrix(S.A, S.H)) <= math.prod(staircase(S.A, S.H).couplings)


@claim("determinant-and-trace", P=matrices(3, 3).map(lambda G: G @ G.T))
def determinant_and_trace(P):
    """A semidefinite 3 x 3 matrix has a determinant of at most the cube of its mean eigenvalue."""
    # The geometric mean is at most the arithmetic mean. The float 1 / 3 is below a third.
    return det(P) <= (1 / 3 * trace(P)) ** 3


@claim("neumann-series", X=matrices((1, 4)).filter(lambda X: norm(X) < 1))
def neumann_series(X):
    """The resolvent of a strict contraction is at most 1 / (1 - its norm)."""
    # Sum the norms of the powers. A semidefinite X gives equality.
    return norm(inv(eye(X.shape[0]) - X)) <= 1 / (1 - norm(X))


@st.composite
def stochastic_matrices(draw):
    n = draw(st.integers(1, 4))
    rows = [draw(st.lists(st.integers(0, 20), min_size=n, max_size=n).filter(any)) for _ in range(n)]
    return block([[matrix([row]) / sum(row)] for row in rows])


@claim("stochastic-radius", P=stochastic_matrices())
def stochastic_radius(P):
    """A stochastic matrix is not explosive."""
    # Its rows sum to 1, so the spectral radius is exactly 1.
    return spectral_radius(P) <= 1


@st.composite
def rotations(draw):
    n = draw(st.integers(2, 4))
    X = matrix(draw(arrays(float, (n, n), elements=st.floats(-4, 4))))
    return (eye(n) - X + X.T) @ inv(eye(n) + X - X.T)


@claim("lossless-gramian", Q=rotations(), H=lambda Q: matrices(Q.shape[0], (1, 2)), k=st.integers(1, 40))
def lossless_gramian(Q, H, k):
    """The Gramian of a rotation grows at most linearly."""
    # The Cayley transform of a skew matrix is orthogonal, so each of the k terms has the norm of H H'.
    return norm(gramian(Q, H, k)) <= k * norm(H) ** 2


@claim("jordan-power", a=st.floats(0, 1), b=st.floats(0, 100), k=st.integers(1, 200))
def jordan_power(a, b, k):
    """The power of a Jordan block is at most its diagonal plus its corner."""
    # The power is a^k I + k a^(k-1) b N, with N of norm 1.
    return norm(matrix([[a, b], [0, a]]) ** k) <= a**k + k * a ** (k - 1) * b
