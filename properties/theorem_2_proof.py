"""The steps of Appendix D that concern its two 3-state systems."""

from hypothesis import strategies as st
from lticheck.properties.families import rival, three_states

from lticheck import claim, controllable_dimension, distance_to_uncontrollability, gramian, norm, sigma_min
from lticheck.strategies import integers, reals

POSITIVE = reals(0, exclude_low=True)  # The sign of β is a change of basis.


def variance(beta, k):
    S = three_states(beta)
    return gramian(S.A, S.H, k)[1, 1]


@claim(
    "theorem-2:pair",
    where="Appendix D, the first display",
    latex=r"\|A_1 - A_2\|_2 = 2\epsilon,\quad \sigma_{\min}(H) = 1,\quad \operatorname{rank} C_3(A_i, H) = 3,\quad "
    r"d(A_i, H) \le |\beta|",
    expect="proved",
    note="They lie in the theorem's class if σ ≤ 1 ≤ M and |β|, 2ε ≤ M.",
    examples=300,
    beta=POSITIVE,
    epsilon=POSITIVE,
)
def barely_controllable_pair(beta, epsilon):
    """The two systems are 2ε apart. Each is controllable, with σ_min(H) = 1, but within |β| of uncontrollable."""
    S1 = three_states(beta)
    S2 = rival(S1, epsilon)
    controllable = all(controllable_dimension(S.A, S.H) == 3 for S in (S1, S2))
    barely = all(distance_to_uncontrollability(S.A, S.H) <= beta for S in (S1, S2))
    return norm(S2.A - S1.A) == 2 * epsilon and sigma_min(S1.H) == 1 and controllable and barely


@claim(
    "theorem-2:gramian",
    where="Appendix D, after the KL divergence",
    quote=r"$\Gamma_{k,22}=b^2$, for all $k \geq 1$",
    latex=r"\Gamma_{k,22} = \beta^2 \text{ for all } k \ge 1",
    expect="refuted",
    finding="false step",
    repair=["theorem-2:gramian-corrected"],
    note="Noise takes one step to reach state 2, so Γ_{1,22} = 0. Write k ≥ 2, and β for the printed b. The proof "
    "needs only Γ_{k,22} ≤ β².",
    known=[{"beta": 1, "k": 1}],
    beta=POSITIVE,
    k=st.integers(1, 1000),
)
def variance_from_the_first_step(beta, k):
    """State 2 has variance β² at every time k ≥ 1."""
    return variance(beta, k) == beta**2


@claim(
    "theorem-2:gramian-corrected",
    where="Appendix D, corrected",
    latex=r"\Gamma_{1,22} = 0, \quad \Gamma_{k,22} = \beta^2 \text{ for } k \ge 2",
    expect="proved",
    examples=500,
    beta=POSITIVE,
    k=integers(1, search_to=1000),
)
def variance_from_the_second_step(beta, k):
    """State 2 has variance 0 at time 1, and β² from time 2 on."""
    return variance(beta, k) == (beta**2 if k >= 2 else 0)
