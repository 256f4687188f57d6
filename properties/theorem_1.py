"""Theorem 1: directly excited systems are easy to learn. Its proof here does without Theorem 4."""

from hypothesis import assume
from lticheck.properties.notation import pencil
from lticheck.properties.theorem_4_samples import ACCURACY, POSITIVE, TRIPLES, bounded, learns, polynomial

from lticheck import block, claim, eye, gramian, psd_leq, rank, sigma_min
from lticheck.strategies import integers, matrices, reals, systems


@claim(
    "theorem-1",
    where="Theorem 1, its deterministic core",
    latex=r"HH' + BB' \succeq \sigma_w^2 I \implies \sigma_w \le d(A, [H\ B]),\quad "
    r"\sigma_w^2 \le \sigma_{\min}(\Gamma_k)",
    expect="proved",
    uses=["theorem-4", "lemma-1", "lemma-B.1:formula"],
    note="This is the theorem's deterministic core, and theorem-1:samples is its sample bound. The printed proof cites "
    "Theorem 4, which is false, but Appendix F needs Theorem 5 only to bound σ_min(Γ_κ), and σ_w² does that here.",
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


@claim(
    "theorem-1:samples",
    where="Theorem 1",
    latex=r"HH' + BB' \succeq \sigma_w^2 I,\ N \ge \mathrm{poly}(n, 1/\epsilon, \log 1/\delta, M) \implies "
    r"\mathbb{P}_S(\|A - \hat A_N\| \ge \epsilon) \le \delta",
    expect="proved",
    uses=["theorem-4:samples"],
    note="The bound is a polynomial in 1/σ_w too. So σ_w may fall polynomially with n, but not faster: the family that "
    "refutes Theorem 4 is directly excited.",
    examples=150,
    **TRIPLES,
    M=reals(1),
    sigma_w=POSITIVE,
    **ACCURACY,
)
def direct_excitation_is_easy(n, p, r, A, B, H, M, sigma_w, C, c, N, epsilon, delta):
    """Under Assumption 1, let HH′ + BB′ ⪰ σ_w² I. Then least squares with white inputs needs at most 2c log 2c samples,
    where c is a constant times n³ M³ (1 + 1/σ_w²)² (1 + 1/ε²) (1 + log(1/δ)).
    """
    assume(bounded(A, B, H, M) and psd_leq(sigma_w**2 * eye(n), H @ H.T + B @ B.T))
    return learns(A, B, H, polynomial(C, n, M, 1 + 1 / sigma_w**2, 1, epsilon, delta), C, c, N, epsilon, delta)
