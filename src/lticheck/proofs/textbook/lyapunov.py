"""The axiom that bounds a spectral radius by a quadratic form."""

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom
from lticheck.quantities import eye, inv, norm
from lticheck.strategies import matrices

lyapunov_radius = axiom("lyapunov-radius")


@lyapunov_radius.instances(
    n=st.integers(1, 3),
    X=lambda n: matrices(n),
    Y=lambda n: matrices(n),
    slip=st.sampled_from(["", "", "", "no form", "small c"]),
)
def _in_another_basis(n, X, Y, slip):
    """In the basis T, the form is the squared length, and F is X."""
    T = eye(n) + Y.T @ Y
    P = 0 * T if slip == "no form" else T @ T
    return lyapunov_radius.holds_at(F=inv(T) @ X @ T, P=P, c=norm(X) ** 2 / (4 if slip else 1))
