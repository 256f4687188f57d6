"""Theorem 1: what direct excitation gives, without Theorem 4."""

from hypothesis import assume
from lticheck.properties.notation import pencil

from lticheck import block, claim, gramian, rank, sigma_min
from lticheck.strategies import integers, matrices, reals, systems


@claim(
    "theorem-1",
    where="Theorem 1, a side statement",
    latex=r"HH' + BB' \succeq \sigma_w^2 I \implies \sigma_w \le d(A, [H\ B]),\quad "
    r"\sigma_w^2 \le \sigma_{\min}(\Gamma_k)",
    expect="proved",
    uses=["theorem-4", "lemma-1", "lemma-B.1:formula"],
    note="This is the theorem's deterministic core. The printed proof cites Theorem 4, which is false, but Appendix F "
    "needs Theorem 5 only to bound σ_min(Γ_κ), and σ_w² does that here. So we expect the theorem to stand if "
    "1/σ_w is at most polynomial in n. Its sample bound itself is not checked.",
    sharp=1,
    examples=400,
    S=systems(),
    B=lambda S: matrices(S.n, (max(1, S.n - S.r), S.n), full_rank=True),
    k=integers(1, search_to=100),
    x=reals(),
    y=reals(),
)
def direct_excitation(S, B, k, x, y):
    """If HH′ + BB′ ⪰ σ_w² I, the system is at least σ_w from uncontrollable, and every Gramian is at least σ_w² I."""
    G = block([S.H, B])
    assume(rank(G) == S.n)
    sigma_w = sigma_min(G)
    robust = sigma_w <= sigma_min(pencil(S.A, G, x, y))  # At every s, so d ≥ σ_w. Equality is common.
    return robust & (sigma_w**2 <= sigma_min(gramian(S.A, G, k)))
