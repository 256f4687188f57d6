"""The linear-quadratic regulator. Try: lticheck check examples/gallery"""

from lticheck import care, claim, dare, dlyap, eig_min, eye, inv, norm, psd_leq, sigma_min, spectral_abscissa, trace
from lticheck import spectral_radius as radius
from lticheck.strategies import definite_matrices, matrices, plants, reals, stabilizing_gains

WEIGHTS = {"Q": lambda S: definite_matrices(S.n), "R": lambda S: definite_matrices(S.m)}


def optimal_gain(S, X, R):
    return inv(R + S.B.T @ X @ S.B) @ S.B.T @ X @ S.A


def cost_to_go(S, K, Q, R):
    return dlyap((S.A - S.B @ K).T, Q + K.T @ R @ K)


@claim("riccati-monotone", S=plants(), **WEIGHTS, D=lambda S: matrices(S.n, semidefinite=True), examples=400)
def riccati_monotone(S, Q, R, D):
    """A larger state weight gives a larger Riccati solution."""
    return psd_leq(dare(S.A, S.B, Q, R), dare(S.A, S.B, Q + D, R))


@claim("riccati-monotone:squares", expect="refuted", S=plants(), **WEIGHTS, D=lambda S: definite_matrices(S.n))
def riccati_squares(S, Q, R, D):
    """Tempting: the squares of the two solutions are ordered too."""
    return psd_leq(dare(S.A, S.B, Q, R) ** 2, dare(S.A, S.B, Q + D, R) ** 2)


@claim("riccati-perturbation", S=plants(), **WEIGHTS, D=lambda S: matrices(S.n, semidefinite=True), examples=400)
def riccati_perturbation(S, Q, R, D):
    """Adding D to the state weight moves the solution by at most ‖D‖ ‖X‖ / λ_min(Q)."""
    X = dare(S.A, S.B, Q, R)
    return norm(dare(S.A, S.B, Q + D, R) - X) <= norm(D) * norm(X) / eig_min(Q)


@claim("lqr-decay", S=plants(), **WEIGHTS, examples=400)
def lqr_decay(S, Q, R):
    """The optimal loop decays at a rate that the Riccati solution bounds."""
    X = dare(S.A, S.B, Q, R)
    return radius(S.A - S.B @ optimal_gain(S, X, R)) ** 2 <= 1 - eig_min(Q) / norm(X)


@claim("lqr-margin", S=plants(discrete=False), **WEIGHTS, g=reals(0.5, 100), examples=400)
def lqr_margin(S, Q, R, g):
    """In continuous time, the optimal gain still stabilises when scaled by any factor from a half on."""
    return spectral_abscissa(S.A - g * S.B @ inv(R) @ S.B.T @ care(S.A, S.B, Q, R)) < 0


@claim("lqr-margin:discrete", expect="refuted", S=plants(), **WEIGHTS, g=reals(0.5, 100))
def lqr_margin_discrete(S, Q, R, g):
    """Tempting: the same margin in discrete time."""
    return radius(S.A - g * S.B @ optimal_gain(S, dare(S.A, S.B, Q, R), R)) < 1


@claim("gradient-domination", S=plants(), **WEIGHTS, K=lambda S: stabilizing_gains(S), examples=400)
def gradient_domination(S, Q, R, K):
    """The cost of a stabilising gain exceeds the least by at most a multiple of its squared gradient."""
    X, P = dare(S.A, S.B, Q, R), cost_to_go(S, K, Q, R)
    gradient = 2 * ((R + S.B.T @ P @ S.B) @ K - S.B.T @ P @ S.A) @ dlyap(S.A - S.B @ K, eye(S.n))
    best_covariance = dlyap(S.A - S.B @ optimal_gain(S, X, R), eye(S.n))
    return trace(P - X) <= norm(best_covariance) * norm(gradient, "fro") ** 2 / (4 * sigma_min(R))
