"""Theorem 3: robustly controllable systems can need exponentially many samples."""

from lticheck.properties.families import rival, weak_chain
from lticheck.properties.learning import learnable
from lticheck.properties.notation import admissible

from lticheck import claim, log, norm
from lticheck.proofs import implies
from lticheck.proofs.textbook.feedback import divergence
from lticheck.strategies import integers, reals

PAIRS = {
    "n": integers(2, search_to=5),
    "N": integers(0, search_to=8),
    "epsilon": lambda n: reals(0, 1 / (16 * (n + 1)), exclude_low=True),
}


def hard_pair(A, A2, H, epsilon):
    """Both systems meet Assumptions 1 and 2 with M = 1 and μ = 1/(8(n + 1)), and they are 2ε apart."""
    mu = 1 / (8 * (len(A) + 1))
    return admissible(A, H, 1, mu) and admissible(A2, H, 1, mu) and norm(A2 - A) == 2 * epsilon


def stated(n, epsilon, delta):
    return 4 ** (n - 3) * log(1 / delta) / (3 * epsilon**2)


def appendix(n, epsilon, delta):
    return 4 ** (n - 2) * log(1 / (3 * delta)) / (6 * epsilon**2)


def sharper(n, epsilon, delta):
    return 15 * 9 ** (n - 2) * log(1 / (3 * delta)) / (2 * epsilon**2)


@claim(
    "theorem-3",
    where="Theorem 3 and Appendix E, amended",
    latex=r"\mu = 8(n+1)^{-1}: \qquad N \ge \frac{4^{n-3}}{3\epsilon^2} \log\frac{1}{\delta}",
    expect="proved",
    uses=["lemma-2", "lemma-B.2", "lemma-B.3", "lemma-E.1", "theorem-3:margin", "theorem-3:constant"],
    note="As printed, the margin and the step to the constant are refuted: theorem-3:margin, theorem-3:constant.",
    examples=40,
    **PAIRS,
    delta=reals(0, 1 / 9, exclude_low=True),
)
def exponentially_hard(n, N, epsilon, delta):
    """Theorem 3, amended in two places: the margin is 1/(8(n+1)), and δ ≤ 1/9. For ε ≤ 1/(16(n+1)), system (9) with
    ρ = 1/4 and its rival are then in the class and 2ε apart, and any algorithm needs the stated samples for both.
    """
    S = weak_chain(n, 1 / 4)
    A2 = rival(S, epsilon).A
    accurate = learnable(S.A, A2, S.H, N, epsilon, delta)
    return hard_pair(S.A, A2, S.H, epsilon) and implies(accurate, N >= stated(n, epsilon, delta))


@claim(
    "theorem-3:small-delta",
    where="Theorem 3, against the last display of Appendix E",
    expect="proved",
    note="The theorem only asks for some δ, so it survives.",
    sharp=1,
    examples=80,
    n=integers(2, search_to=30),
    epsilon=reals(0, exclude_low=True),
    delta=reals(0, exclude_low=True),
)
def small_delta(n, epsilon, delta):
    """The last bound of Appendix E implies the bound that Theorem 3 states exactly when δ ≤ 1/9."""
    printed, derived = stated(n, epsilon, delta), appendix(n, epsilon, delta)
    return printed <= derived if delta <= 1 / 9 else derived < printed


@claim(
    "theorem-3:sharper",
    where="Theorem 3, sharpened",
    expect="proved",
    uses=["lemma-2", "lemma-B.2", "lemma-B.3", "lemma-E.1:exact"],
    examples=80,
    **PAIRS,
    delta=reals(0, 1, exclude_low=True, exclude_high=True),
)
def base_nine(n, N, epsilon, delta):
    """The divergence of the same two systems falls like 9^−n, so the samples needed for both grow like 9^n, not 4^n."""
    S = weak_chain(n, 1 / 4)
    A2 = rival(S, epsilon).A
    slow = divergence(S.A, A2, S.H, N) <= 2 * epsilon**2 * N * 9 ** (2 - n) / 15
    return slow and implies(learnable(S.A, A2, S.H, N, epsilon, delta), N >= sharper(n, epsilon, delta))
