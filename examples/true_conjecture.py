"""A conjecture that lticheck proves with no help. Try: lticheck check examples/true_conjecture.py"""

from hypothesis import strategies as st

from lticheck import claim, gramian, norm
from lticheck.strategies import systems


@claim("gramian-doubling", S=systems(), k=st.integers(1, 1000))
def gramian_doubling(S, k):
    """Doubling the horizon multiplies the Gramian's norm by at most 1 + ‖Aᵏ‖²."""
    return norm(gramian(S.A, S.H, 2 * k)) <= (1 + norm(S.A**k) ** 2) * norm(gramian(S.A, S.H, k))
