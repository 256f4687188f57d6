"""Corollary C.1: the Gramian of a non-explosive system grows polynomially."""

from fractions import Fraction

from hypothesis import assume
from hypothesis import strategies as st
from lticheck.properties.lemma_1 import power_bound

from lticheck import E, System, claim, eye, gramian, maximum, norm, real, sharp_constant, spectral_radius
from lticheck.strategies import integers, matrices, reals, systems


def gramian_bound(n, k, M):
    """The right side of (C.1)."""
    return E ** (2 * n - 2) * k ** (2 * n - 1) * maximum(M ** (2 * n), 1)


@claim(
    "corollary-C.1",
    where="Corollary C.1, (C.1)",
    latex=r"\|\Gamma_k(A,H)\|_2 \le e^{2n-2} k^{2n-1} \max\{M^{2n}, 1\}",
    expect="proved",
    uses=["lemma-1", "corollary-C.1:summation"],
    note="corollary-C.1:without-e says how much room the bound has.",
    sharp={
        "constant": lambda S: E ** (2 - 2 * S.n),
        "constant, for n ≥ 2 alone": lambda S: E ** (2 - 2 * S.n) if S.n >= 2 else 2,
        "exponent of k, for n ≥ 2 alone": lambda S, k: real(k) ** Fraction(-1, 2) if S.n >= 2 else 2,
    },
    examples=4000,
    S=systems(),
    k=integers(1, search_to=10**4),
)
def gramian_grows_polynomially(S, k):
    """If A is non-explosive and ‖A‖, ‖H‖ ≤ M, then ‖Γ_k‖ ≤ e^(2n−2) k^(2n−1) max(M^(2n), 1)."""
    M = maximum(norm(S.A), norm(S.H))
    return norm(gramian(S.A, S.H, k)) <= gramian_bound(S.n, k, M)


@claim(
    "corollary-C.1:any-pair",
    where="Corollary C.1, (C.1)",
    expect="proved",
    examples=100,
    A=matrices(),
    r=integers(1, search_to=3),
    H=lambda A, r: matrices(len(A), r),
    k=integers(1, search_to=100),
)
def gramian_of_any_pair(A, r, H, k):
    """(C.1) holds for every H, even if the pair is not controllable."""
    assume(spectral_radius(A) <= 1)
    return norm(gramian(A, H, k)) <= gramian_bound(len(A), k, maximum(norm(A), norm(H)))


@sharp_constant(
    "corollary-C.1:without-e",
    where="Corollary C.1",
    expect="proved",
    printed=E,
    fails_with=0.999,
    example={"S": System(eye(2), eye(2)), "k": 1},
    sharp=1,
    examples=500,
    S=systems(),
    k=integers(1, search_to=10**4),
)
def gramian_without_e(S, k, c=1):
    """(C.1) needs no factor e: if A is non-explosive and ‖A‖, ‖H‖ ≤ M, then ‖Γ_k‖ ≤ k^(2n−1) max(M^(2n), 1)."""
    n, M = S.n, maximum(norm(S.A), norm(S.H))
    return norm(gramian(S.A, S.H, k)) <= c ** (2 * n - 2) * k ** (2 * n - 1) * maximum(M ** (2 * n), 1)


@claim(
    "corollary-C.1:summation",
    where="Appendix C, before Corollary C.1",
    quote="we can immediately obtain an upper bound on the Gramian as a corollary",
    latex=r"M^2 \Big(1 + \sum_{i=1}^{k-1} (ei)^{2n-2} \max\{M^{2n}, 1\}\Big) \le e^{2n-2} k^{2n-1} \max\{M^{2n}, 1\}",
    expect="refuted",
    finding="false step",
    repair=["lemma-1:sharper"],
    note="With ‖H‖ ≤ M, (5) gives M^(2n+2) where (C.1) has M^(2n). State Lemma 1 with M^(n−1), which its proof "
    "reaches, and the corollary follows as printed.",
    known=[{"n": 1, "k": 2, "M": 2}],
    n=st.integers(1, 10),
    k=st.integers(1, 20),
    M=reals(0, exclude_low=True),
)
def follows_from_lemma_1(n, k, M):
    """Bounding each term of the Gramian by (5) gives (C.1)."""
    return M**2 * (1 + sum(power_bound(n, i, M) ** 2 for i in range(1, k))) <= gramian_bound(n, k, M)
