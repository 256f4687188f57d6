"""The first and last steps of Appendix G, which put Lemmas G.1 to G.4 together."""

from fractions import Fraction

from hypothesis import assume
from lticheck.properties import padded
from lticheck.properties.families import X4
from lticheck.properties.notation import Blocks, least_coupling, norm_bound, up_to_index

from lticheck import (
    System,
    claim,
    controllability_index,
    controllability_matrix,
    distance_to_uncontrollability,
    eye,
    gramian,
    matrix,
    maximum,
    norm,
    pinv,
    sigma_min,
    sqrt,
)
from lticheck.strategies import systems

EXPLICIT = r"\|C_\kappa^\dagger\|_2 \le \|\Xi^{\kappa-1}\|_2 \|\alpha_1\|_2"

# α_k holds Λ_k, which exists for k < κ.
STEPS = {"S": systems(index=(3, 6), staircase=True), "k": lambda S: up_to_index(S, 2, short_by=1)}


def Xi(M, mu, *, corrected=False):
    last = M / mu**2 if corrected else M / mu
    return matrix([[1, 1, 1 / mu], [M / mu, (2 + M) / mu, last], [0, 0, 1 / mu]])


def alpha_of(C, Lambda, k, mu):
    return [norm(pinv(C)), norm(Lambda), mu**-k]


def recursion(before, after, factor):
    """The first two rows of α_k ≤ Ξ α_{k−1}. The third is μ^−k ≤ μ^−k."""
    bound = factor @ matrix(before)
    return all(after[row] <= bound[row, 0] for row in (0, 1))


def first_alpha(S, mu):
    A, H = S.A, S.H
    first = H @ pinv(H)  # Projects on the first block, so that Λ₁ = H₁⁻¹ A₁₁ A₂₁† needs no change of basis.
    Lambda = pinv(H) @ A @ pinv((eye(S.n) - first) @ A @ first)
    return [1 / sigma_min(H), norm(Lambda), 1 / mu]


def explicit_bound(S, mu):
    """‖C_κ†‖ ≤ ‖Ξ^(κ−1)‖ ‖α₁‖, with the printed Ξ."""
    kappa, alpha = controllability_index(S.A, S.H), matrix(first_alpha(S, mu))
    power = Xi(norm_bound(S), mu) ** (kappa - 1)
    return 1 / sigma_min(controllability_matrix(S.A, S.H, kappa)) <= norm(power) * norm(alpha)


@claim(
    "theorem-5:pseudo-inverse",
    where="Appendix G, the first sentence",
    quote=r"$\|\mathcal{C}^{\dagger}_{\kappa}\| = \sqrt{\sigma_{\min}(\Gamma_{\kappa})}$",
    latex=r"\|C_\kappa^\dagger\|_2 = \sqrt{\sigma_{\min}(\Gamma_\kappa)}",
    expect="refuted",
    finding="misprint",
    repair=["theorem-5:reciprocal"],
    note="The reciprocal is meant, and is what the rest of the proof uses.",
    known=[{"S": System([[0]], [[2]])}],
    S=systems(),
)
def printed_norm(S):
    """The pseudo-inverse of C_κ has norm √σ_min(Γ_κ)."""
    kappa = controllability_index(S.A, S.H)
    return norm(pinv(controllability_matrix(S.A, S.H, kappa))) == sqrt(sigma_min(gramian(S.A, S.H, kappa)))


@claim(
    "theorem-5:reciprocal",
    where="Appendix G, the first sentence, corrected",
    latex=r"\|C_\kappa^\dagger\|_2 = 1 / \sqrt{\sigma_{\min}(\Gamma_\kappa)}",
    expect="proved",
    examples=250,
    S=systems(),
)
def corrected_norm(S):
    """The pseudo-inverse of C_κ has norm 1/√σ_min(Γ_κ)."""
    kappa = controllability_index(S.A, S.H)
    return norm(pinv(controllability_matrix(S.A, S.H, kappa))) == 1 / sqrt(sigma_min(gramian(S.A, S.H, kappa)))


@claim(
    "theorem-5:recursion",
    where="Appendix G, after Lemma G.4",
    quote=r"$\alpha_k \leq \begin{bmatrix}1&1&\mu^{-1}\\ \frac{M}{\mu}&\frac{2+M}{\mu}&\frac{M}{\mu}\\ "
    r"0&0&\mu^{-1}\end{bmatrix}\alpha_{k-1}$",
    latex=r"\alpha_k \le \Xi\, \alpha_{k-1}, \quad \Xi_{23} = M/\mu, \quad \mu = c",
    expect="refuted",
    finding="false step",
    repair=["theorem-5:recursion-corrected"],
    uses=["lemma-G.4:growth-coupled", "lemma-G.4:coupled"],
    note="This is a fault apart from Lemma G.1: the check grants that μ bounds the couplings, which is all that (G.8) "
    "and (G.9) use, and that M ≥ 1. For Λ_k, (G.9) ends in M μ^−(k+1), while α_(k−1) holds μ^−(k−1). So Ξ₂₃ must "
    "be M/μ². The bound keeps its form.",
    known=[{"S": System([[0, 0, 0], ["1/4", "3/4", 0], [0, "1/4", 0]], ["1/4", 0, 0]), "k": 2}],
    examples=20_000,
    **STEPS,
)
def printed_recursion(S, k):
    """(G.8) and (G.9) give α_k ≤ Ξ α_{k−1}, entry by entry, for α_k = (‖C̃_k†‖, ‖Λ_k‖, μ^−k) and the printed Ξ."""
    b, c = Blocks(S), least_coupling(S)
    before, after = (alpha_of(b.C(j), b.Lambda(j), j, c) for j in (k - 1, k))
    return recursion(before, after, Xi(maximum(norm_bound(S), 1), c))


@claim(
    "theorem-5:recursion-corrected",
    where="Appendix G, after Lemma G.4, corrected",
    latex=r"\alpha_k \le \Xi\, \alpha_{k-1}, \quad \Xi_{23} = M/\mu^2, \quad \mu = c",
    expect="proved",
    uses=["lemma-G.4:growth-coupled", "lemma-G.4:coupled"],
    note=f"It holds from any Λ_(k−1), and so along the proof's own sequence. {padded.FORM}",
    sharp=1,
    examples=8000,
    **padded.with_any_Lambda(2, back=1),
)
def corrected_recursion(S, k, Z):
    """If μ bounds the couplings, α_k ≤ Ξ α_{k−1} holds with M/μ² in row 2, column 3 of Ξ."""
    assume(k < controllability_index(S.A, S.H))
    previous, M, c = padded.any_Lambda(S, k - 1, Z), norm(S.A), least_coupling(S)
    following = padded.next_Lambda(S, k, previous)
    before, after = alpha_of(padded.C(S, k - 1), previous, k - 1, c), alpha_of(padded.C(S, k), following, k, c)
    return recursion(before, after, Xi(M, c, corrected=True))


@claim(
    "theorem-5:explicit",
    where="Appendix G, the last display",
    quote=r"$\|\mathcal{C}^{\dagger}_{\kappa}\|_2 = \|\tilde{\mathcal{C}}^{\dagger}_{\kappa}\|_2 \leq "
    r"\|\Xi^{\kappa-1}\|_2\|\alpha_1\|_2$",
    latex=EXPLICIT + r", \quad \mu = d(A,H)",
    expect="refuted",
    finding="false statement",
    repair=["theorem-5:explicit-coupled", "theorem-5:coupled"],
    uses=["lemma-G.1:input", "lemma-G.1:coupling", "lemma-G.4:growth", "lemma-G.4", "theorem-5:recursion"],
    note="For A = E31 + t E42 + E43 and H = [e1 e2], the left side is 1/t while the right side stays bounded as "
    "t → 0. Let μ bound the couplings, as it does with one input.",
    known=[{"S": X4(Fraction(1, 100))}],
    examples=60_000,
    S=systems(),
)
def explicit(S):
    """In a robustly controllable system, ‖C_κ†‖ ≤ ‖Ξ^(κ−1)‖ ‖α₁‖."""
    return explicit_bound(S, distance_to_uncontrollability(S.A, S.H))


@claim(
    "theorem-5:explicit-coupled",
    where="Appendix G, the last display, repaired",
    latex=EXPLICIT + r", \quad \mu = c",
    expect="proved",
    uses=["theorem-5:recursion"],
    note="The bound has enough room to hold even with the printed Ξ. So the proof goes through "
    "theorem-5:coupled, not through the recursion.",
    examples=300,
    S=systems(),
)
def explicit_with_couplings(S):
    """If μ bounds the couplings, ‖C_κ†‖ ≤ ‖Ξ^(κ−1)‖ ‖α₁‖."""
    return explicit_bound(S, least_coupling(S))
