"""Remark 1: an input of bounded energy cannot excite the far end of the chain either."""

from hypothesis import strategies as st
from lticheck.properties.families import WEAK, integrator, unit

from lticheck import claim, controllability_matrix, matrix, norm


@claim(
    "remark-1",
    where="Remark 1",
    latex=r"H = e_1,\ B = \rho e_n \implies \sum_{k \le N} x_{k,2}^2 \le \Big(\frac{\rho}{1-\rho}\Big)^{2n-2} "
    r"\sum_{k < N} u_k^2",
    expect="passed",
    note="The bound holds along every path, so for any control law. The KL divergence of Appendix E is 2ε² times "
    "the expected left side, so by Lemma 2 the samples or the input's energy must be exponential in n.",
    sharp=1,
    examples=250,
    n=st.integers(2, 8),
    rho=WEAK,
    N=st.integers(1, 16),
)
def input_barely_reaches_state_2(n, rho, N):
    """With H = e₁ and B = ρeₙ in system (9), no noise reaches state 2, and the gain from the input to state 2 is at
    most (ρ/(1 − ρ))^(n−1).
    """
    A, H, B = integrator(n, rho).A, unit(n, 1), rho * unit(n, n)
    impulse = controllability_matrix(A, B, N).tolist()[1]
    response = matrix([[impulse[i - j] if j <= i else 0 for j in range(N)] for i in range(N)])
    return (norm(controllability_matrix(A, H, n)[1, :]) == 0) & (norm(response) <= (rho / (1 - rho)) ** (n - 1))
