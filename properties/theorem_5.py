"""Theorem 5, and its repairs: what does bound the least eigenvalue of the Gramian."""

from hypothesis import assume
from lticheck.properties.notation import admissible, least_coupling, norm_bound

from lticheck import (
    claim,
    controllability_index,
    controllability_matrix,
    distance_to_uncontrollability,
    eig_min,
    eye,
    family,
    gramian,
    maximum,
    norm,
    psd_leq,
    sigma_min,
)
from lticheck.quantities.gramian_bounds import coupled_bound, horizon_bound
from lticheck.strategies import integers, reals, systems


@family(
    "theorem-5",
    where="Theorem 5 and Appendix G",
    quote=r"Consider a system $(A,H)$ that satisfies Assumptions 1, 2. … $\sigma_{\min}^{-1}(\Gamma_{\kappa}) \leq "
    r"\mathrm{poly}^{\kappa}(M/\mu)$",
    latex=r"\sigma_{\min}^{-1}(\Gamma_\kappa) \le \mathrm{poly}^\kappa(M/\mu)",
    finding="false statement",
    repair=["theorem-5:polynomial", "theorem-5:coupled", "theorem-5:horizon-n"],
    uses=[
        "lemma-G.1:input",
        "lemma-G.1:coupling",
        "lemma-G.2",
        "lemma-G.4",
        "theorem-5:recursion",
        "theorem-5:explicit",
        "theorem-5:pseudo-inverse",
    ],
    note="The family is X2(t): A = E21 and H = diag(1, t). The second input fades while the path through the first "
    "keeps the pair robustly controllable. The theorem is right for one input, and for any number if μ bounds "
    "the couplings and M ≥ 1.",
    S=systems(),
    M=reals(1),
    mu=reals(0, exclude_low=True),
    kappa=integers(1, search_to=6),
)
def gramian_bound(S, M, mu, kappa, c, p):
    """At the controllability index κ, the inverse Gramian is bounded by a polynomial in M/μ to the power κ."""
    assume(admissible(S.A, S.H, M, mu) and controllability_index(S.A, S.H) == kappa)
    return 1 / (c * (1 + M / mu) ** p) ** kappa <= eig_min(gramian(S.A, S.H, kappa))


@claim("theorem-5:staircase", where="Theorem 5, repaired", expect="proved", examples=300, S=systems())
def staircase_steps(S):
    """Each step of the staircase costs a factor 1 + ((1 + ‖A‖)/c)², where the least coupling c lies in (0, ‖H‖]."""
    c, kappa = least_coupling(S), controllability_index(S.A, S.H)
    cost = (1 + ((1 + norm(S.A)) / c) ** 2) ** (kappa - 1)
    return 0 < c <= norm(S.H) and kappa >= 1 and psd_leq(c**2 * eye(S.n), cost * gramian(S.A, S.H, kappa))


@claim(
    "theorem-5:coupled",
    where="Theorem 5, repaired",
    latex=r"\|C_\kappa^\dagger\|_2 \le \frac{1}{c} \Big(1 + \Big(\frac{1+M}{c}\Big)^2\Big)^{(\kappa-1)/2}",
    expect="proved",
    uses=["proposition-A.1"],
    enough_for="Theorem 4 with bounded couplings",
    note="Assume a bound on the couplings in place of Assumption 2. With one input, Assumption 2 implies it.",
    sharp=1,
    examples=800,
    S=systems(),
)
def bounded_by_couplings(S):
    """If ‖A‖ ≤ M and c is the least coupling, then ‖C_κ†‖ ≤ (1 + ((1 + M)/c)²)^((κ−1)/2) / c."""
    kappa = controllability_index(S.A, S.H)
    return 1 / sigma_min(controllability_matrix(S.A, S.H, kappa)) <= coupled_bound(norm(S.A), least_coupling(S), kappa)


@claim(
    "theorem-5:polynomial",
    where="Theorem 5, repaired",
    latex=r"M \ge 1 \implies \sigma_{\min}^{-1}(\Gamma_\kappa) \le 5^{\kappa-1} (M/c)^{2\kappa}",
    expect="proved",
    uses=["theorem-5:coupled", "theorem-5:reciprocal"],
    note="This is the form that the theorem prints, with its polynomial named.",
    sharp=1,
    examples=300,
    S=systems(),
)
def polynomial_to_the_index(S):
    """Let (A, H) be controllable with index κ, and let M be at least ‖A‖, ‖H‖ and 1. Let c, the least coupling, be the
    least singular value of the blocks H₁, A₂₁, A₃₂, … of its staircase form. Then 1/σ_min(Γ_κ) ≤ 5^(κ−1) (M/c)^(2κ).
    """
    kappa, M = controllability_index(S.A, S.H), maximum(norm_bound(S), 1)
    return 1 / sigma_min(gramian(S.A, S.H, kappa)) <= 5 ** (kappa - 1) * (M / least_coupling(S)) ** (2 * kappa)


@claim(
    "theorem-5:horizon-n",
    where="Theorem 5, repaired",
    latex=r"\sigma_{\min}^{-1}(\Gamma_n) \le \sum_{j=0}^{n-1} \binom{2j}{j}\, d(A,H)^{-2j-2}",
    expect="proved",
    uses=["lemma-B.1:formula"],
    too_weak_for="Theorem 4",
    note="This keeps Assumption 2 and needs no bound M, but its horizon and exponent are n, not κ.",
    sharp=1,
    examples=500,
    S=systems(),
)
def bounded_by_distance(S):
    """If A is non-explosive and d is the distance to uncontrollability, then 1/σ_min(Γ_n) is at most the sum of
    C(2j, j) d^(−2j−2) over j < n.
    """
    return 1 / sigma_min(gramian(S.A, S.H, S.n)) <= horizon_bound(distance_to_uncontrollability(S.A, S.H), S.n)


@claim(
    "theorem-5:scaling",
    where="Theorem 5, for M < 1",
    latex=r"0 < s \le 1 \implies \sigma_{\min}(\Gamma_\kappa(sA, sH)) \le s^2 \sigma_{\min}(\Gamma_\kappa(A, H))",
    expect="proved",
    note="Scaling changes neither κ nor M/μ. So even with one input, no function of these two bounds "
    "1/σ_min(Γ_κ) unless M ≥ 1 is assumed.",
    sharp=1,
    examples=250,
    S=systems(),
    s=reals(0, 1, exclude_low=True),
)
def shrinking_the_system(S, s):
    """Scaling A and H by s ≤ 1 scales the least eigenvalue of Γ_κ by s² or less."""
    kappa = controllability_index(S.A, S.H)
    return sigma_min(gramian(s * S.A, s * S.H, kappa)) <= s**2 * sigma_min(gramian(S.A, S.H, kappa))
