"""What several results share. The input matrix of a drawn system is `S.H`, and that of a drawn plant is `S.B`."""

from lticheck import dare, eye, inv, maximum, norm


def norm_bound(S):
    """M: the least number that is at least 1, ‖A‖ and the norm of the input matrix."""
    return maximum(maximum(norm(S.A), norm(S.H)), 1)


def best_gain(A, B, R, X):
    """The K for which u = −K x minimises u'Ru plus the cost x'Xx of the next state."""
    return inv(R + B.T @ X @ B) @ B.T @ X @ A


def regulator(A, B):
    """The Riccati solution P and the closed loop F of the LQR problem with Q = I and R = I."""
    R = eye(B.shape[1])
    P = dare(A, B, eye(len(A)), R)
    return P, A - B @ best_gain(A, B, R, P)
