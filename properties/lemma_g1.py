"""Lemma G.1: robust controllability bounds the couplings. μ is the largest margin allowed, d(A, H)."""

from fractions import Fraction

from hypothesis import assume
from lticheck.properties.families import X2, X4
from lticheck.properties.notation import least_coupling

from lticheck import claim, distance_to_uncontrollability, minimum, norm, sigma_min, staircase
from lticheck.strategies import systems

REPAIRS = ["lemma-G.1:single-input", "lemma-G.1:norm"]


@claim(
    "lemma-G.1:input",
    where="Lemma G.1, the last sentence",
    quote=r"Moreover, $H_1H_1^{\prime} \succeq \mu^2I_r$",
    latex=r"d(A,H) \ge \mu \implies H_1 H_1' \succeq \mu^2 I_r",
    expect="refuted",
    finding="false statement",
    repair=REPAIRS,
    uses=["proposition-A.1", "proposition-A.1:distance"],
    note="With two inputs, one may fade while the other still reaches every state. For A = E21 and H = diag(1, t), "
    "d ≥ √3/2 at every t, but σ_min(H₁) = t. Assume one input, or assume the bound on H₁ outright.",
    known=[{"S": X2(Fraction(1, 2))}],
    examples=20_000,
    S=systems(),
)
def input_is_strong(S):
    """The least singular value of the input block H₁ is at least the distance to uncontrollability."""
    return distance_to_uncontrollability(S.A, S.H) <= sigma_min(S.H)  # U′H is H₁ above zeros.


@claim(
    "lemma-G.1:coupling",
    where="Lemma G.1",
    quote=r"$A_{i+1,i}A^{\prime}_{i+1,i} \succeq \mu^2I_{r_{i+1}}$ for all $i=1,\dots,\kappa-1$",
    latex=r"d(A,H) \ge \mu \implies A_{i+1,i} A_{i+1,i}' \succeq \mu^2 I_{r_{i+1}}",
    expect="refuted",
    finding="false statement",
    repair=REPAIRS,
    uses=["proposition-A.1", "proposition-A.1:distance"],
    note="The proof makes a coupling block rank deficient and concludes that the pair is uncontrollable. If the "
    "block has two rows or more, a longer path may still reach the lost direction, and only the index grows. For "
    "A = E31 + t E42 + E43 and H = [e1 e2], σ_min(A₂₁) = t while d → 1/√2. Four states is the least size. Assume "
    "one input, or assume the bound on the couplings outright.",
    known=[{"S": X4(Fraction(1, 2))}],
    examples=20_000,
    S=systems(),
)
def couplings_are_strong(S):
    """The least singular value of each subdiagonal block of the staircase form is at least the distance to
    uncontrollability.
    """
    subdiagonal = staircase(S.A, S.H).couplings[1:]
    assume(subdiagonal)
    return distance_to_uncontrollability(S.A, S.H) <= minimum(subdiagonal)


@claim(
    "lemma-G.1:single-input",
    where="Lemma G.1, for r = 1",
    latex=r"r = 1 \implies d(A,H) \le \min\{|H_1|, |A_{2,1}|, \dots, |A_{n,n-1}|\}",
    expect="proved",
    uses=["proposition-A.1", "proposition-A.1:distance"],
    enough_for="Theorem 5 with one input",
    note="With one input the blocks are numbers, a rank-deficient block is zero, and the printed proof is right.",
    sharp=1,
    examples=400,
    S=systems(r=1),
)
def single_input(S):
    """With one input, H₁ and every subdiagonal entry are at least the distance to uncontrollability in size."""
    return distance_to_uncontrollability(S.A, S.H) <= least_coupling(S)


@claim(
    "lemma-G.1:norm",
    where="Lemma G.1, for any r",
    latex=r"d(A,H) \le \min\{\|H_1\|_2, \|A_{2,1}\|_2, \dots, \|A_{\kappa,\kappa-1}\|_2\}",
    expect="proved",
    uses=["proposition-A.1", "proposition-A.1:distance"],
    too_weak_for="Theorem 5",
    note="Removing a whole block does make the pair uncontrollable. But Appendix G inverts the blocks, so it needs "
    "their least singular values.",
    sharp=1,
    examples=250,
    S=systems(),
)
def couplings_are_not_small(S):
    """The largest singular value of each coupling block is at least the distance to uncontrollability."""
    norms = [norm(block) for block in staircase(S.A, S.H).coupling_blocks]
    return distance_to_uncontrollability(S.A, S.H) <= minimum(norms)
