"""Theorem 4: a bounded controllability index makes learning easy. Its repair, and the last step of its proof."""

from hypothesis import assume
from lticheck.properties.learning import learnable
from lticheck.properties.notation import admissible, least_coupling
from lticheck.properties.theorem_4_samples import ACCURACY, POSITIVE, TRIPLES, bounded, learns, polynomial

from lticheck import E, System, block, claim, controllability_index, controllable_dimension, family, log
from lticheck.proofs import implies
from lticheck.strategies import integers, matrices, reals, systems


@family(
    "theorem-4",
    where="Theorem 4 and Appendix F",
    quote=r"Let Assumption 2 be satisfied … $N \geq \mathrm{poly}^{\kappa}(n,M)\mathrm{poly}(\epsilon^{-1},\log "
    r"1/\delta)$",
    latex=r"N \ge \mathrm{poly}^\kappa(n, M)\, \mathrm{poly}(\epsilon^{-1}, \log 1/\delta)",
    finding="false statement",
    repair=["theorem-4:repaired", "theorem-4:coupled"],
    uses=[
        "theorem-5",
        "lemma-1",
        "corollary-C.1",
        "lemma-F.1",
        "theorem-4:small-ball",
        "theorem-4:markov",
        "theorem-4:logarithm",
    ],
    note="Even less is false: learning two systems at a time, with a polynomial that may depend on 1/μ too. "
    "The family is W(n): A = J_n(1)/4 and H = diag(1, t, ..., t, 1/4) with t = 4^-n. A trace of noise on every "
    "state makes the index 1 and leaves the chain of Theorem 3 as hard as it was, so by Lemma 2 any algorithm "
    "needs 9^(n-1) log(3)/(2ε²) samples at δ = 1/9. The theorem is right if the least coupling, not the "
    "distance, is at least 1/poly(n).",
    S=systems(),
    A2=lambda S: matrices(S.n),
    M=reals(1),
    mu=POSITIVE,
    kappa=integers(1, search_to=6),
    N=integers(0, search_to=10**6),
    epsilon=reals(0, 1, exclude_low=True),
    delta=reals(0, 1 / 3, exclude_low=True),
)
def small_index_is_easy(S, A2, M, mu, kappa, N, epsilon, delta, c, p):
    """Robustly controllable systems with a bounded controllability index can be learned from polynomially many
    samples.
    """
    for A in (S.A, A2):
        assume(admissible(A, S.H, M, mu) and controllable_dimension(A, S.H) == S.n)
        assume(controllability_index(A, S.H) <= kappa)
    enough = (c * (S.n * M / mu) ** p) ** kappa * (log(1 / delta) / epsilon) ** p
    return implies(N >= enough, learnable(S.A, A2, S.H, N, epsilon, delta))


@claim(
    "theorem-4:repaired",
    where="Theorem 4, repaired",
    expect="proved",
    uses=["theorem-4:samples", "theorem-5:staircase"],
    note="In place of Assumption 2, μ bounds the couplings of the staircase form. If 1/μ ≤ poly(n), the samples are "
    "poly^κ(n, M) poly(1/ε, log 1/δ), as the theorem states.",
    examples=150,
    **TRIPLES,
    M=reals(1),
    mu=POSITIVE,
    kappa=integers(1, search_to=4),
    **ACCURACY,
)
def strong_couplings_are_easy(n, p, r, A, B, H, M, mu, kappa, C, c, N, epsilon, delta):
    """Under Assumption 1, let (A, [H B]) have an index of at most κ and couplings of at least μ. Then least squares
    with white inputs needs at most 2L log 2L samples, where L is a constant times
    n³ M³ κ (1 + 4M²/μ²)^(2κ) (1 + 1/ε²) (1 + log(1/δ)).
    """
    G = block([H, B])
    assume(bounded(A, B, H, M) and controllable_dimension(A, G) == n)
    assume(controllability_index(A, G) <= kappa and least_coupling(System(A, G)) >= mu)
    K = (1 + (2 * M / mu) ** 2) ** kappa
    return learns(A, B, H, polynomial(C, n, M, K, kappa, epsilon, delta), C, c, N, epsilon, delta)


@claim(
    "theorem-4:logarithm",
    where="Appendix F, the last display",
    latex=r"N \ge 2c \log 2c \implies N \ge c \log N",
    expect="proved",
    sharp=1,
    examples=400,
    c=POSITIVE,
    N=POSITIVE,
)
def logarithm_step(c, N):
    """For positive c and N, N ≥ 2c log 2c implies N ≥ c log N, with a factor of (1 + 1/e)/2 to spare."""
    assume(2 * c * log(2 * c) <= N)
    return c * log(N) <= (1 + 1 / E) / 2 * N <= N
