"""What Section 6 says about the systems that it simulates."""

from lticheck.properties.experiments import alternate_inputs, system_3, two_inputs

from lticheck import block, claim, controllability_index, gramian, real, sigma_min
from lticheck.strategies import integers


def index(S):
    return controllability_index(S.A, block([S.H, S.B]))


@claim(
    "section-6:indices",
    where="Section 6, the third example",
    latex=r"B = 5[e_n\ e_{\lceil n/2 \rceil}] \implies \kappa = \lceil n/2 \rceil, \quad "
    r"B = 5[e_n\ e_{n-2}\ \cdots] \implies \kappa = 2",
    expect="proved",
    examples=600,
    n=integers(2, search_to=30),
)
def indices_of_figure_3(n):
    """For n ≥ 2, the two sets of inputs in Figure 3 give controllability indices ⌈n/2⌉ and 2."""
    return index(two_inputs(n)) == (n + 1) // 2 and index(alternate_inputs(n)) == 2


@claim(
    "section-6:weak-direction",
    where="Section 6, the first example",
    latex=r"\sigma_{\min}(\Gamma_k(J_n(1)/2, e_n)) \le \tfrac{4}{3}\, n\, 4^{1-n}",
    expect="proved",
    note="The paper explains Figure 1 by Section 4, which needs ρ < 1/2, while system (3) has ρ = 1/2. The explanation "
    "carries over to a direction that is not a single state: with q = 1/(2z − 1), the filter (3q − 1)/2 is "
    "all-pass, and its (n − 1)-th power has coefficients whose sizes sum to 2^(n−1).",
    sharp=1,
    examples=500,
    n=integers(1, search_to=12),
    k=integers(1, search_to=1000),
)
def figure_1_has_a_weak_direction(n, k):
    """Some direction of system (3) has a variance that is exponentially small in n."""
    S = system_3(n)
    return sigma_min(gramian(S.A, S.B, k)) <= n * real(4) ** (2 - n) / 3
