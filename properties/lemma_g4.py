"""Lemma G.4 and the two bounds before it. Each is stated as printed, with μ = d, and repaired, with μ = c."""

from fractions import Fraction

from hypothesis import assume
from lticheck.properties import padded
from lticheck.properties.families import X2, X4, X5
from lticheck.properties.notation import Blocks, least_coupling, norm_bound, up_to_index

from lticheck import block, claim, controllability_index, distance_to_uncontrollability, norm, pinv
from lticheck.strategies import systems

PRODUCT = r"\|\Pi_k\|_2 \le \mu^{-k}"
GROWTH = r"\|\tilde C_k^\dagger\|_2 \le \|\tilde C_{k-1}^\dagger\|_2 + \mu^{-k} + \|\Lambda_{k-1}\|_2"
RECURSION = (
    r"\|\Lambda_{k-1}\|_2 \le \frac{2+M}{\mu} \|\Lambda_{k-2}\|_2 + \frac{M}{\mu} \|\tilde C_{k-2}^\dagger\|_2 "
    r"+ \mu^{-k} M"
)
AS_PRINTED, COUPLED = r", \quad \mu = d(A,H)", r", \quad \mu = c"
THROUGH_LEMMA_G1 = "The only fault is the appeal to Lemma G.1. Let μ bound the couplings, and the step is right."
LEMMA_G1 = ["lemma-G.1:input", "lemma-G.1:coupling"]


def from_block(first):
    """A system in staircase form, and one of its blocks k ≥ first."""
    return {"S": systems(index=(first, 6), staircase=True), "k": lambda S: up_to_index(S, first)}


def growth(C, before, Lambda, k, mu):
    """(G.8), for C̃_k, C̃_{k−1} and Λ_{k−1}."""
    return norm(pinv(C)) <= norm(pinv(before)) + mu**-k + norm(Lambda)


def recursion(C, previous, following, k, M, mu):
    """(G.9), for C̃_{k−2}, Λ_{k−2} and Λ_{k−1}."""
    return norm(following) <= (2 + M) / mu * norm(previous) + M / mu * norm(pinv(C)) + mu**-k * M


@claim(
    "lemma-G.4",
    where="Lemma G.4, (G.9)",
    quote=r"$\|\Lambda_{k-1}\|_2 \leq \frac{2+M}{\mu}\|\Lambda_{k-2}\|_2 + "
    r"\frac{M}{\mu}\|\tilde{\mathcal{C}}^{\dagger}_{k-2}\|_2 + \mu^{-k}M$",
    latex=RECURSION + AS_PRINTED,
    expect="refuted",
    finding="false statement",
    repair=["lemma-G.4:coupled"],
    uses=[*LEMMA_G1, "lemma-G.4:product", "lemma-G.4:construction"],
    note=f"{THROUGH_LEMMA_G1} The check takes both Λ of least norm, so no other choice of Λ_(k−1) can meet the bound.",
    known=[{"S": X5(Fraction(1, 1000)), "k": 3}],
    examples=60_000,
    **from_block(3),
)
def next_solution_is_bounded(S, k):
    """In a robustly controllable system, every Λ_{k−2} is followed by some Λ_{k−1} that meets (G.9)."""
    b, mu = Blocks(S), distance_to_uncontrollability(S.A, S.H)
    return recursion(b.C(k - 2), b.least_Lambda(k - 2), b.least_Lambda(k - 1), k, norm_bound(S), mu)


@claim(
    "lemma-G.4:coupled",
    where="Lemma G.4, repaired",
    latex=RECURSION + COUPLED,
    expect="proved",
    uses=["lemma-G.4:product-coupled", "lemma-G.4:construction"],
    note=f"M need only bound ‖A‖. {padded.FORM}",
    sharp=1,
    examples=8000,
    **padded.with_any_Lambda(3, back=2),
)
def next_solution_is_bounded_by_couplings(S, k, Z):
    """If μ bounds the couplings from below, every Λ_{k−2} is followed by a Λ_{k−1} that meets (G.9)."""
    assume(k <= controllability_index(S.A, S.H))
    previous, M, c = padded.any_Lambda(S, k - 2, Z), norm(S.A), least_coupling(S)
    following = padded.next_Lambda(S, k - 1, previous)
    solves = padded.C(S, k - 1) @ following == padded.spill(S, k - 1)
    return solves & recursion(padded.C(S, k - 2), previous, following, k, M, c)


@claim(
    "lemma-G.4:construction",
    where="Lemma G.4, (G.10) to (G.12) and part d",
    latex=r"\tilde A_{k-2}^{k-2} \tilde H_{k-2} \Pi_{k-1} = \tilde C_{k-2} \Lambda_{k-2} \implies "
    r"\tilde A_{k-1}^{k-1} \tilde H_{k-1} \Pi_k = \tilde C_{k-1} \Lambda_{k-1}",
    expect="proved",
    uses=["lemma-G.2:right-inverse"],
    note=f"(G.10) is stated for its last block column, since the others are (G.7). {padded.FORM}",
    examples=300,
    **padded.with_any_Lambda(3, back=2),
)
def construction(S, k, Z):
    """The identities (G.10) to (G.12) hold for every Λ_{k−2}, and the matrix built from them is a Λ_{k−1}."""
    assume(k <= controllability_index(S.A, S.H))
    P, D = padded.P(S, k - 2), padded.D(S, k - 1)
    A, above, beside, corner = P @ S.A @ P, P @ S.A @ D, D @ S.A @ P, D @ S.A @ D
    C, Q, column = padded.C(S, k - 2), padded.Q(S, k - 1), P @ S.A ** (k - 2) @ S.H
    back, Lambda = pinv(padded.at(S, k, k - 1)), padded.any_Lambda(S, k - 2, Z)
    last_rows, spill = beside @ C @ Lambda + corner, padded.spill(S, k - 1)

    g10 = block([padded.C(S, k - 1), (A @ column + above @ Q) + (beside @ column + corner @ Q) + padded.Q(S, k)])
    g11 = ((A @ C @ Lambda + above) + last_rows) @ back
    g12 = Q @ (padded.last_rows(S, k - 2, Lambda) + padded.Pi(S, k - 1) @ corner) @ back
    solved = padded.C(S, k - 1) @ padded.next_Lambda(S, k - 1, Lambda)
    return all([padded.C(S, k) == g10, spill == g11, last_rows @ back == g12, spill == solved])


@claim(
    "lemma-G.4:product",
    where="Appendix G, before (G.8)",
    quote=r"$\|\Pi_k\| \leq \mu^{-k}$",
    latex=PRODUCT + AS_PRINTED,
    expect="refuted",
    finding="false statement",
    repair=["lemma-G.4:product-coupled"],
    uses=LEMMA_G1,
    note=THROUGH_LEMMA_G1,
    known=[{"S": X2(Fraction(1, 2)), "k": 1}],
    examples=20_000,
    **from_block(1),
)
def product_is_bounded(S, k):
    """The product Π_k of the first k couplings' pseudo-inverses has norm at most d^−k."""
    return norm(Blocks(S).Pi(k)) <= distance_to_uncontrollability(S.A, S.H) ** -k


@claim(
    "lemma-G.4:product-coupled",
    where="Appendix G, before (G.8), repaired",
    latex=PRODUCT + COUPLED,
    expect="proved",
    note=padded.FORM,
    sharp=1,
    examples=250,
    **padded.from_block(1),
)
def product_is_bounded_by_couplings(S, k):
    """The product Π_k has norm at most c^−k, for the least coupling c."""
    assume(k <= controllability_index(S.A, S.H))
    return norm(padded.Pi(S, k)) <= least_coupling(S) ** -k


@claim(
    "lemma-G.4:growth",
    where="Appendix G, (G.8)",
    quote=r"$\|\tilde{\mathcal{C}}^{\dagger}_k\| \leq \|\tilde{\mathcal{C}}^{\dagger}_{k-1}\| + \mu^{-k} + "
    r"\|\Lambda_{k-1}\|$",
    latex=GROWTH + AS_PRINTED,
    expect="refuted",
    finding="false statement",
    repair=["lemma-G.4:growth-coupled"],
    uses=["lemma-G.2", "lemma-G.4:product"],
    note=THROUGH_LEMMA_G1,
    known=[{"S": X4(Fraction(1, 10)), "k": 2}],
    examples=20_000,
    **from_block(2),
)
def growth_is_bounded(S, k):
    """One more block raises ‖C̃†‖ by at most d^−k + ‖Λ_{k−1}‖."""
    b = Blocks(S)
    return growth(b.C(k), b.C(k - 1), b.least_Lambda(k - 1), k, distance_to_uncontrollability(S.A, S.H))


@claim(
    "lemma-G.4:growth-coupled",
    where="Appendix G, (G.8), repaired",
    latex=GROWTH + COUPLED,
    expect="proved",
    uses=["lemma-G.2", "lemma-G.4:product-coupled"],
    note=padded.FORM,
    sharp=1,
    examples=800,
    **padded.with_any_Lambda(2, back=1),
)
def growth_is_bounded_by_couplings(S, k, Z):
    """One more block raises ‖C̃†‖ by at most c^−k + ‖Λ_{k−1}‖, for the least coupling c and every Λ_{k−1}."""
    assume(k <= controllability_index(S.A, S.H))
    Lambda, c = padded.any_Lambda(S, k - 1, Z), least_coupling(S)
    return growth(padded.C(S, k), padded.C(S, k - 1), Lambda, k, c)
