"""The constants of Theorem 3, against the two systems of Appendix E: system (9) at ρ = 1/4, and its rival."""

from fractions import Fraction

from hypothesis import strategies as st
from lticheck.properties.families import rival, weak_chain

from lticheck import claim, distance_to_uncontrollability, gramian, log, real
from lticheck.strategies import integers, reals

RHO = Fraction(1, 4)

# At ε = 0 the rival is system (9) itself.
PAIRS = {"n": integers(2, search_to=8), "epsilon": lambda n: reals(0, 1 / (16 * (n + 1)))}


def margin(n, epsilon):
    S = rival(weak_chain(n, RHO), epsilon)
    return distance_to_uncontrollability(S.A, S.H)


@claim(
    "theorem-3:margin",
    where="Theorem 3 and Remark 2",
    quote=r"$d(A,H) \geq \mu=8(n+1)^{-1}$",
    latex=r"d(A,H) \ge \mu = 8(n+1)^{-1}",
    expect="refuted",
    finding="misprint",
    repair=["theorem-3:margin-corrected"],
    note="Appendix E proves (8(n + 1))⁻¹, and Remark 2 makes sense only with that reading. Move the 8 inside the "
    "bracket in both places.",
    known=[{"n": 2, "epsilon": 0}],
    **PAIRS,
)
def printed_margin(n, epsilon):
    """The two systems of the proof are at least 8/(n + 1) from uncontrollable."""
    return 8 / (n + 1) <= margin(n, epsilon)


@claim(
    "theorem-3:margin-corrected",
    where="Appendix E, the first paragraph",
    latex=r"\epsilon \le (16(n+1))^{-1} \implies d(A + 2\epsilon e_1 e_2', H) \ge (8(n+1))^{-1}",
    expect="proved",
    uses=["lemma-B.2", "lemma-B.3"],
    examples=600,
    **PAIRS,
)
def corrected_margin(n, epsilon):
    """For ε ≤ 1/(16(n + 1)), the two systems of the proof are at least 1/(8(n + 1)) from uncontrollable."""
    return 1 / (8 * (n + 1)) <= margin(n, epsilon)


@claim(
    "theorem-3:gramian",
    where="Appendix E, after the KL divergence",
    latex=r"\Gamma_{N,22}(A,H) \le 4^{-n+2}/3",
    expect="proved",
    uses=["lemma-E.1"],
    note="The next display divides by this bound but puts its 3 in the denominator, which only weakens the result.",
    sharp=Fraction(1, 5),
    examples=500,
    n=integers(2, search_to=12),
    N=integers(1, search_to=1000),
)
def variance_decays(n, N):
    """At ρ = 1/4, state 2 of system (9) has variance at most 4^(2−n)/3."""
    S = weak_chain(n, RHO)
    return gramian(S.A, S.H, N)[1, 1] <= 4 ** (2 - n) / 3


@claim(
    "theorem-3:constant",
    where="Theorem 3, against the last display of Appendix E",
    quote=r"is satisfied only if $N \geq \frac{4^{n-3}}{3\epsilon^2}\log\frac{1}{\delta}$",
    latex=r"\frac{4^{n-3}}{3\epsilon^2} \log\frac{1}{\delta} \le \frac{4^{n-2}}{6\epsilon^2} \log\frac{1}{3\delta}",
    expect="refuted",
    finding="unstated condition",
    repair=["theorem-3:small-delta", "theorem-3:sharper"],
    note="Appendix E ends with 4^(n−2) log(1/(3δ))/(6ε²), which implies the stated bound exactly when δ ≤ 1/9. "
    "The theorem asks only for some δ, so it stands; name the range.",
    known=[{"n": 3, "epsilon": Fraction(1, 64), "delta": Fraction(1, 4)}],
    n=st.integers(2, 30),
    epsilon=lambda n: reals(0, Fraction(1, 16 * (n + 1)), exclude_low=True),
    delta=reals(0, Fraction(1, 3), exclude_low=True, exclude_high=True),  # Beyond 1/3, Lemma 2 says nothing.
)
def appendix_implies_theorem(n, epsilon, delta):
    """The lower bound that ends Appendix E is at least the one that Theorem 3 states."""
    stated = real(4) ** (n - 3) / (3 * epsilon**2) * log(1 / delta)
    return stated <= 4 ** (n - 2) / (6 * epsilon**2) * log(1 / (3 * delta))
