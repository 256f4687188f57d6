"""True but tight conjectures, written after the search was tuned and without running it."""

from hypothesis import assume
from hypothesis import strategies as st

from lticheck import (
    System,
    claim,
    controllability_index,
    distance_to_uncontrollability,
    eig_max,
    eye,
    gramian,
    norm,
    psd_leq,
    sqrt,
    trace,
)
from lticheck.strategies import matrices, systems


@claim("damped-transient", P=matrices((1, 3), semidefinite=True).filter(lambda P: norm(P) <= 1))
def damped_transient(P):
    """The second difference of the powers of a semidefinite contraction is at most 4/27 after one step."""
    # On [0, 1], x (1 - x)^2 peaks at x = 1/3. The float 4 / 27 is below the fraction.
    return norm(P - 2 * P**2 + P**3) <= 4 / 27


@claim("traceless-peak", X=matrices(3, 3).map(lambda G: 3 * (G + G.T) - 2 * trace(G) * eye(3)))
def traceless_peak(X):
    """One eigenvalue of a traceless symmetric 3 x 3 matrix holds at most two thirds of its energy."""
    # The other two sum to -x, so their squares sum to at least x^2 / 2. The float 1 / 3 is below a third.
    return 1 / 2 * eig_max(X) ** 2 <= 1 / 3 * trace(X @ X)


@st.composite
def input_normal_systems(draw):
    n, r = draw(st.integers(1, 3)), draw(st.integers(1, 2))
    Q = draw(matrices(n + r, n + r, orthogonal=True))
    return System(Q[:n, :n], Q[:n, n:])


@claim("input-normal-gramian", S=input_normal_systems(), k=st.integers(1, 60))
def input_normal_gramian(S, k):
    """If [A H] has orthonormal rows, no Gramian exceeds the identity."""
    # With H H' = I - A A' the sum telescopes to I - A^k (A^k)'.
    return psd_leq(gramian(S.A, S.H, k), eye(S.n))


@claim("feedback-distance-sharp", S=systems(n=(1, 3), r=1), K=lambda S: matrices(1, S.n))
def feedback_distance_sharp(S, K):
    """State feedback of gain g divides the distance to uncontrollability by at most (g + sqrt(g^2 + 4)) / 2."""
    # [A - sI, H] is [A + H K - sI, H] times [[I, 0], [-K, 1]], and the factor is that matrix's norm.
    factor = (norm(K) + sqrt(norm(K) ** 2 + 4)) / 2
    return distance_to_uncontrollability(S.A, S.H) <= factor * distance_to_uncontrollability(S.A + S.H @ K, S.H)


@claim("feedback-index", S=systems(n=(2, 5)), K=lambda S: matrices(S.r, S.n))
def feedback_index(S, K):
    """State feedback leaves the controllability index as it is."""
    # The input u - K x undoes the feedback, so the same states are reached in k steps.
    return controllability_index(S.A + S.H @ K, S.H) == controllability_index(S.A, S.H)


@claim("energy-subadditive", S=systems(n=(1, 4)), j=st.integers(1, 40), k=st.integers(1, 40))
def energy_subadditive(S, j, k):
    """The trace of a contraction's Gramian is subadditive in the horizon."""
    # The Frobenius norm of A^(j + i) H is at most that of A^i H. An orthogonal A gives equality.
    assume(norm(S.A) <= 1)
    return trace(gramian(S.A, S.H, j + k)) <= trace(gramian(S.A, S.H, j)) + trace(gramian(S.A, S.H, k))
