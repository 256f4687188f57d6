"""Lemma G.4 and the two bounds before it. Each is stated as printed, with μ = d, and repaired, with μ = c."""

from fractions import Fraction

from lticheck.properties.families import X2, X4, X5
from lticheck.properties.notation import Blocks, least_coupling, norm_bound, up_to_index

from lticheck import block, claim, distance_to_uncontrollability, eye, norm, pinv
from lticheck.strategies import matrices, systems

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


def growth(b, k, mu):
    """(G.8), for the Λ of least norm."""
    return norm(pinv(b.C(k))) <= norm(pinv(b.C(k - 1))) + mu**-k + norm(b.least_Lambda(k - 1))


def recursion(b, k, previous, following, M, mu):
    """(G.9)."""
    return norm(following) <= (2 + M) / mu * norm(previous) + M / mu * norm(pinv(b.C(k - 2))) + mu**-k * M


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
    return recursion(b, k, b.least_Lambda(k - 2), b.least_Lambda(k - 1), norm_bound(S), mu)


@claim(
    "lemma-G.4:coupled",
    where="Lemma G.4, repaired",
    latex=RECURSION + COUPLED,
    expect="passed",
    uses=["lemma-G.4:product-coupled", "lemma-G.4:construction"],
    note="M need only bound ‖A‖.",
    sharp=1,
    examples=1500,
    **from_block(3),
)
def next_solution_is_bounded_by_couplings(S, k):
    """If μ bounds the couplings from below, the Λ_{k−1} that the proof builds meets (G.9)."""
    b = Blocks(S)
    previous = b.least_Lambda(k - 2)
    return recursion(b, k, previous, b.next_Lambda(k - 1, previous), norm(S.A), least_coupling(S))


@claim(
    "lemma-G.4:construction",
    where="Lemma G.4, (G.10) to (G.12) and part d",
    latex=r"\tilde A_{k-2}^{k-2} \tilde H_{k-2} \Pi_{k-1} = \tilde C_{k-2} \Lambda_{k-2} \implies "
    r"\tilde A_{k-1}^{k-1} \tilde H_{k-1} \Pi_k = \tilde C_{k-1} \Lambda_{k-1}",
    expect="passed",
    uses=["lemma-G.2:right-inverse"],
    examples=300,
    **from_block(3),
    Z=lambda S, k: matrices(*Blocks(S).least_Lambda(k - 2).shape),
)
def construction(S, k, Z):
    """The identities (G.10) to (G.12) hold for every Λ_{k−2}, and the matrix built from them is a Λ_{k−1}."""
    b = Blocks(S)
    A, H, C, Q = b.A(k - 2), b.H(k - 2), b.C(k - 2), b.Q(k - 1)
    above, beside, corner, back = b.above(k - 1), b.beside(k - 1), b.at(k - 1, k - 1), pinv(b.at(k, k - 1))
    reached = A ** (k - 2) @ H
    Lambda = b.least_Lambda(k - 2) + (eye(len(Z)) - pinv(C) @ C) @ Z  # Every solution has this form.
    last_rows = beside @ C @ Lambda + corner

    g10 = block([[C, reached, A @ reached + above @ Q], [0, Q, beside @ reached + corner @ Q], [0, 0, b.Q(k)]])
    g11 = block([[A @ C @ Lambda + above], [last_rows]]) @ back
    g12 = Q @ (Lambda[-S.r :, :] + b.Pi(k - 1) @ corner) @ back
    spill, solved = b.spill(k - 1), b.C(k - 1) @ b.next_Lambda(k - 1, Lambda)
    return all([b.C(k) == g10, spill == g11, last_rows @ back == g12, spill == solved])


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
    expect="passed",
    sharp=1,
    examples=250,
    **from_block(1),
)
def product_is_bounded_by_couplings(S, k):
    """The product Π_k has norm at most c^−k, for the least coupling c."""
    return norm(Blocks(S).Pi(k)) <= least_coupling(S) ** -k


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
    return growth(Blocks(S), k, distance_to_uncontrollability(S.A, S.H))


@claim(
    "lemma-G.4:growth-coupled",
    where="Appendix G, (G.8), repaired",
    latex=GROWTH + COUPLED,
    expect="passed",
    uses=["lemma-G.2", "lemma-G.4:product-coupled"],
    sharp=1,
    examples=800,
    **from_block(2),
)
def growth_is_bounded_by_couplings(S, k):
    """One more block raises ‖C̃†‖ by at most c^−k + ‖Λ_{k−1}‖, for the least coupling c."""
    return growth(Blocks(S), k, least_coupling(S))
