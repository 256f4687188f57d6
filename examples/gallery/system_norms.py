"""Gramians, the H∞ and H₂ norms, the transient and the Hankel singular values of a stable system."""

from lticheck import claim, dlyap, eye, h2_norm, hankel_singular_values, hinf_norm, norm, sqrt, transient
from lticheck.strategies import plants, reals, stable_matrices


@claim("gramian-below-hinf", S=plants(stable=True), examples=400)
def gramian_below_hinf(S):
    """The Gramian is at most the squared H∞ norm from the input to the state."""
    return norm(dlyap(S.A, S.B @ S.B.T)) <= hinf_norm(S.A, S.B, eye(S.n)) ** 2


@claim("gramian-below-transient", A=stable_matrices(margin=0.25), rho=reals(0.8, 0.99), examples=400)
def gramian_below_transient(A, rho):
    """If ‖Aᵏ‖ ≤ τ ρᵏ, a geometric series bounds the Gramian and the resolvent."""
    tau, I = transient(A, rho), eye(A.shape[0])
    return norm(dlyap(A, I)) <= tau**2 / (1 - rho**2) and hinf_norm(A, I, I) <= tau / (1 - rho)


@claim("h2-below-hinf", S=plants(stable=True), examples=400)
def h2_below_hinf(S):
    """In discrete time the H₂ norm is at most √m times the H∞ norm."""
    return h2_norm(S.A, S.B, S.C) <= sqrt(S.m) * hinf_norm(S.A, S.B, S.C)


@claim("h2-below-hinf:continuous", expect="refuted", S=plants(stable=True, discrete=False))
def h2_below_hinf_continuous(S):
    """Tempting: the same in continuous time."""
    return h2_norm(S.A, S.B, S.C, discrete=False) <= sqrt(S.m) * hinf_norm(S.A, S.B, S.C, discrete=False)


@claim("hankel-bounds", S=plants(stable=True, discrete=False), examples=400)
def hankel_bounds(S):
    """The H∞ norm lies between the largest Hankel singular value and twice the sum of them all."""
    values = hankel_singular_values(S.A, S.B, S.C, discrete=False)
    return values[0] <= hinf_norm(S.A, S.B, S.C, discrete=False) <= 2 * sum(values)


@claim("hankel-bounds:largest", expect="refuted", S=plants(stable=True))
def hankel_largest(S):
    """Tempting: twice the largest Hankel singular value is enough."""
    return hinf_norm(S.A, S.B, S.C) <= 2 * hankel_singular_values(S.A, S.B, S.C)[0]
