"""Remark 2: a shorter chain, padded with directly excited states, is more robust and still hard."""

from fractions import Fraction

from hypothesis import strategies as st
from lticheck.properties.families import WEAK, rival
from lticheck.properties.learning import learnable
from lticheck.properties.notation import admissible
from lticheck.properties.theorem_3 import sharper

from lticheck import System, claim, distance_to_uncontrollability, gramian, matrix, norm, rank
from lticheck.proofs import implies
from lticheck.strategies import integers, reals

SIZES = {"n": integers(2, search_to=8), "m": lambda n: st.integers(1, n // 2)}


def short_chain(n, L, rho):
    """A = diag(ρ J_L(1), I) and H = [e_1, ρ e_L, e_(L+1), ..., e_n]."""

    def moves(i, j):
        return rho if j <= L and (i == j or i + 1 == j) else 1 if i == j else 0

    def drives(i, j):
        return (1 if i == 1 else 0) if j == 1 else (rho if j == 2 else 1) if i == j + L - 2 else 0

    states = range(1, n + 1)
    A = matrix([[moves(i, j) for j in states] for i in states])
    return System(A, matrix([[drives(i, j) for j in range(1, n - L + 3)] for i in states]))


@claim(
    "remark-2",
    where="Remark 2",
    latex=r"L = \lfloor n/m \rfloor \ge 2 \implies d(A,H) \ge \frac{2\rho}{L+1}",
    expect="proved",
    uses=["lemma-B.2"],
    note="The remark's constant 8 belongs in the denominator; see theorem-3:margin.",
    examples=40,
    **SIZES,
    rho=WEAK,
)
def shorter_is_more_robust(n, m, rho):
    """With a chain of length L = ⌊n/m⌋ ≥ 2, the distance to uncontrollability is at least 2ρ/(L + 1)."""
    S = short_chain(n, n // m, rho)
    return 2 * rho / (n // m + 1) <= distance_to_uncontrollability(S.A, S.H)


@claim(
    "remark-2:gramian",
    where="Remark 2, the last sentence",
    latex=r"\Gamma_{k,22} \le (2\rho)^{2L-2} / (1 - 4\rho^2), \quad L = \lfloor n/m \rfloor",
    expect="proved",
    uses=["lemma-E.1"],
    sharp=Fraction(1, 4),
    examples=500,
    **SIZES,
    rho=WEAK,
    k=integers(1, search_to=1000),
)
def shorter_is_still_hard(n, m, rho, k):
    """The variance of state 2 is exponentially small in the length of the chain."""
    S = short_chain(n, n // m, rho)
    return gramian(S.A, S.H, k)[1, 1] <= (2 * rho) ** (2 * (n // m) - 2) / (1 - 4 * rho**2)


@claim(
    "remark-2:samples",
    where="Remark 2, amended",
    expect="proved",
    uses=["remark-2", "remark-2:gramian", "lemma-2", "lemma-B.3", "theorem-3:margin"],
    note="With Theorem 3's margin read as 1/(8(n + 1)), the constant 8 becomes 4/m, which is as small as one likes.",
    examples=40,
    **SIZES,
    N=integers(0, search_to=0),
    epsilon=lambda n, m: reals(0, 1 / (16 * (n // m + 1)), exclude_low=True),
    delta=reals(0, 1, exclude_low=True, exclude_high=True),
)
def any_constant_will_do(n, m, N, epsilon, delta):
    """At ρ = 1/4, the shorter chain and its rival meet Assumptions 1 and 2 with μ = m/(4(n + 1)), and are 2ε apart.
    The samples that any algorithm needs for both grow like 9 to the power ⌊n/m⌋.
    """
    S, mu = short_chain(n, n // m, 1 / 4), m / (4 * (n + 1))
    A2 = rival(S, epsilon).A
    in_class = admissible(S.A, S.H, 1, mu) and admissible(A2, S.H, 1, mu) and rank(S.H) == S.r
    accurate = learnable(S.A, A2, S.H, N, epsilon, delta)
    return in_class and norm(A2 - S.A) == 2 * epsilon and implies(accurate, N >= sharper(n // m, epsilon, delta))
