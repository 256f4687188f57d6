"""The steps in the proof of Lemma E.1, on system (9)."""

from fractions import Fraction

from hypothesis import strategies as st
from lticheck.properties.families import WEAK, weak_chain

from lticheck import claim, gramian, norm
from lticheck.strategies import integers

CHAINS = {"n": integers(2, search_to=10), "rho": WEAK}


def reach(S, s):
    """‖e₂′AˢH‖: how much of the noise is at state 2 after s steps."""
    return norm((S.A**s @ S.H)[1, :])


@claim(
    "lemma-E.1:vanishing",
    where="Lemma E.1, the first line of the proof",
    quote=r"$e_2^{\prime}A^sH=0$ for all $s \leq n-2$",
    latex=r"e_2' A^s H = 0 \text{ for } s \le n - 2",
    expect="refuted",
    finding="false step",
    repair=["lemma-E.1:vanishing-corrected", "lemma-E.1:sum-corrected"],
    note="State 2 is n − 2 steps from state n, so the noise arrives at s = n − 2, with weight ρ^(n−1). Start the sum "
    "there, and keep the factor ρ of H's second column: the lemma follows with a factor of 4 to spare.",
    known=[{"n": 3, "rho": Fraction(1, 4), "s": 1}],
    **CHAINS,
    s=lambda n: st.integers(0, n - 2),
)
def noise_has_not_arrived(n, rho, s):
    """No noise reaches state 2 within n − 2 steps."""
    return reach(weak_chain(n, rho), s) == 0


@claim(
    "lemma-E.1:vanishing-corrected",
    where="Lemma E.1, the first line of the proof, corrected",
    latex=r"e_2' A^s H = 0 \text{ for } s \le n - 3, \quad \|e_2' A^{n-2} H\| = \rho^{n-1}",
    expect="proved",
    examples=500,
    **CHAINS,
    s=lambda n: st.integers(0, n - 2),
)
def noise_arrives(n, rho, s):
    """Noise first reaches state 2 after n − 2 steps, with weight ρ^(n−1)."""
    return reach(weak_chain(n, rho), s) == (rho ** (n - 1) if s == n - 2 else 0)


@claim(
    "lemma-E.1:sum",
    where="Lemma E.1, the first display of the proof",
    quote=r"$e^{\prime}_2\Gamma_k(A,H)e_2 \leq \sum_{s=n-1}^ke_2A^sQA^{\prime s}e_2^{\prime}$",
    latex=r"\Gamma_{k,22} \le \sum_{s=n-1}^{k} e_2' A^s H H' A'^s e_2",
    expect="refuted",
    finding="false step",
    repair=["lemma-E.1:sum-corrected"],
    uses=["lemma-E.1:vanishing"],
    note="The sum omits the term s = n − 2. The display's Q is not defined; we read it as HH′.",
    known=[{"n": 3, "rho": Fraction(1, 4), "k": 2}],
    **CHAINS,
    k=st.integers(1, 30),
)
def printed_sum(n, rho, k):
    """The terms from s = n − 1 to k bound the variance of state 2."""
    S = weak_chain(n, rho)
    return gramian(S.A, S.H, k)[1, 1] <= sum(reach(S, s) ** 2 for s in range(n - 1, k + 1))


@claim(
    "lemma-E.1:sum-corrected",
    where="Lemma E.1, the proof, corrected",
    latex=r"\Gamma_{k,22} \le \sum_{s \ge n-2} \rho^2 (2\rho)^{2s} = \frac{(2\rho)^{2n-2}}{4(1 - 4\rho^2)}",
    expect="proved",
    uses=["lemma-E.1:vanishing-corrected"],
    sharp=1,
    examples=250,
    **CHAINS,
    k=integers(1, search_to=1000),
)
def corrected_sum(n, rho, k):
    """Summing ρ²(2ρ)^(2s) from s = n − 2 bounds the variance of state 2 by a quarter of the lemma's bound."""
    S = weak_chain(n, rho)
    return gramian(S.A, S.H, k)[1, 1] <= (2 * rho) ** (2 * n - 2) / (4 * (1 - 4 * rho**2))
