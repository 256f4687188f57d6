"""What the sets of lemmas from the appendices of control papers share: strategies, and the usual abbreviations."""

from lticheck import dare, dlyap, inv, lyap, zeros
from lticheck.strategies import definite_matrices, integers, matrices, reals, stable_matrices

N, M, K0, K1 = integers(1, search_to=4), integers(1, search_to=3), integers(0, search_to=12), integers(1, search_to=12)
UNIT, RATE, POSITIVE = reals(0, 1), reals(0, 1, exclude_low=True, exclude_high=True), reals(0, exclude_low=True)


def square(n):
    return matrices(n)


def symmetric(n):
    return matrices(n, symmetric=True)


def semidefinite(n):
    return matrices(n, semidefinite=True)


def definite(n):
    return definite_matrices(n)


def schur(n):
    return stable_matrices(n)


def hurwitz(n):
    return stable_matrices(n, discrete=False)


def inputs(n, m):
    return matrices(n, m)


def outputs(n, m):
    return matrices(m, n)


def on_inputs(m):
    return definite_matrices(m)


def on_states_of(S):
    return definite_matrices(S.n)


def on_inputs_of(S):
    return definite_matrices(S.m)


def on_outputs_of(S):
    return definite_matrices(S.p)


def feedback(A, B, R, P):
    return inv(R + B.T @ P @ B) @ B.T @ P @ A


def riccati_step(A, B, Q, R, P):
    return A.T @ P @ A - A.T @ P @ B @ inv(R + B.T @ P @ B) @ B.T @ P @ A + Q


def filtered(P, C, V):
    """The covariance after a measurement."""
    return P - P @ C.T @ inv(C @ P @ C.T + V) @ C @ P


def optimum(S, Q, R):
    """The cost to go, the gain and the closed loop."""
    P = dare(S.A, S.B, Q, R)
    K = feedback(S.A, S.B, R, P)
    return P, K, S.A - S.B @ K


def value(S, Q, R, K):
    return dlyap((S.A - S.B @ K).T, Q + K.T @ R @ K)


def continuous_value(S, Q, R, K):
    return lyap((S.A - S.B @ K).T, Q + K.T @ R @ K)


def partial_sum(term, k, n):
    return sum((term(i) for i in range(k)), zeros(n, n))
