"""The steady Kalman filter, with process noise W and measurement noise V."""

from lticheck import claim, dare, dlyap, exp, inv, logdet, psd_leq, spectral_radius
from lticheck.strategies import definite_matrices, plants

NOISE = {"W": lambda S: definite_matrices(S.n), "V": lambda S: definite_matrices(S.p)}


@claim("kalman-stable", S=plants(), **NOISE, examples=400)
def kalman_stable(S, W, V):
    """The filter of a detectable system forgets its initial error."""
    P = dare(S.A.T, S.C.T, W, V)
    return spectral_radius(S.A - S.A @ P @ S.C.T @ inv(S.C @ P @ S.C.T + V) @ S.C) < 1


@claim("kalman-helps", S=plants(stable=True), **NOISE, examples=400)
def kalman_helps(S, W, V):
    """The prediction error's covariance lies between the noise's and the state's."""
    P = dare(S.A.T, S.C.T, W, V)
    return psd_leq(W, P) and psd_leq(P, dlyap(S.A, W))


@claim("kalman-information", S=plants(), **NOISE, examples=400)
def kalman_information(S, W, V):
    """The outputs carry at least as much information a step as the fastest mode creates."""
    P = dare(S.A.T, S.C.T, W, V)
    return spectral_radius(S.A) ** 2 <= exp(logdet(S.C @ P @ S.C.T + V) - logdet(V))


@claim("kalman-helps:transposed", expect="refuted", S=plants(stable=True), **NOISE)
def kalman_helps_transposed(S, W, V):
    """Tempting: the same upper bound with the Lyapunov equation of A'."""
    return psd_leq(dare(S.A.T, S.C.T, W, V), dlyap(S.A.T, W))
