"""The KL divergence under a causal input. It is only tested, so what rests on it is shown as given it."""

from fractions import Fraction

from hypothesis import strategies as st
from lticheck.properties.learning import driven_divergence

from lticheck.proofs import SymbolicMatrix, all_of, implies
from lticheck.proofs.facts import assumed
from lticheck.proofs.textbook.feedback import gain_at_most, positive_system, trajectory_divergence
from lticheck.strategies import matrices, reals


@assumed("divergence-from-gain", "The chain rule and the gain, in expectation")
def divergence_from_gain(
    A: SymbolicMatrix, A2: SymbolicMatrix, b: SymbolicMatrix, v: SymbolicMatrix, c, gamma, g, sigma, M, N: int
):
    """The chain rule for the KL divergence under any causal input, with a bound on the gain taken in expectation."""
    premises = all_of(
        A.rows == A.columns,
        b.columns == 1,
        sigma > 0,
        M >= 0,
        N >= 0,
        A2.equals(A + c * (b @ v.T)),
        gain_at_most(A, b, v, gamma),
    )
    bound = (c * gamma) ** 2 * N * (g**2 * M + sigma**2) / (2 * sigma**2)
    return implies(premises, driven_divergence(A, A2, g * b, sigma * b, M, N) <= bound)


@divergence_from_gain.instances(
    examples=80,
    n=st.integers(1, 3),
    X=lambda n: matrices(n, n + 2),
    c=reals(-2, 2),
    push=reals(-3, 3),
    sigma=reals(Fraction(1, 8), 2),
    N=st.integers(1, 5),
)
def _steady_inputs(n, X, c, push, sigma, N):
    """The input is constant, which is where a positive system's gain is reached. `push` is g times that input."""
    A, b, v, gamma = positive_system(X)
    mean, shifted = 0 * b, 0
    for _ in range(N):
        mean, shifted = A @ mean + push * b, shifted + (c * (v.T @ mean)[0, 0] / sigma) ** 2 / 2
    kl = trajectory_divergence(A, A + c * b @ v.T, sigma * b, N) + shifted
    return kl <= (c * gamma) ** 2 * N * (push**2 + sigma**2) / (2 * sigma**2)


@assumed("divergence-from-input", "The chain rule and the gain, in expectation")
def divergence_from_input(
    A: SymbolicMatrix, A2: SymbolicMatrix, b: SymbolicMatrix, h: SymbolicMatrix, v: SymbolicMatrix, c, gamma, M, N: int
):
    """The same chain rule, if the input enters through b and the noise through h, and only the input reaches v′x."""
    columns = all_of(A.rows == A.columns, b.rows == A.rows, b.columns == 1, h.columns == 1)
    gains = all_of(gain_at_most(A, b, v, gamma), gain_at_most(A, h, v, 0))
    premises = all_of(columns, M >= 0, N >= 0, A2.equals(A + c * (h @ v.T)), gains)
    return implies(premises, driven_divergence(A, A2, b, h, M, N) <= (c * gamma) ** 2 * N * M / 2)


@divergence_from_input.instances(
    examples=80,
    n=st.integers(1, 3),
    X=lambda n: matrices(n, n + 2),
    c=reals(-2, 2),
    u=reals(-3, 3),
    N=st.integers(1, 9),
)
def _noise_on_a_state_of_its_own(n, X, c, u, N):
    """A constant input drives a positive system. The noise drives one more state, which the rival couples to v′x."""
    A, b, v, gamma = positive_system(X)
    state, kl = 0 * b, 0
    for _ in range(N):
        state, kl = A @ state + u * b, kl + (c * (v.T @ state)[0, 0]) ** 2 / 2
    return kl <= (c * gamma) ** 2 * N * u**2 / 2
