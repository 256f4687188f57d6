"""Lemma 2: an algorithm that is accurate on two systems needs data that tell them apart."""

from hypothesis import assume
from lticheck.properties.learning import coin_divergence, driven_divergence, learnable, learnable_with_input

from lticheck import claim, log, norm, sharp_constant
from lticheck.proofs import SymbolicMatrix, implies, imported
from lticheck.proofs.textbook.feedback import divergence
from lticheck.strategies import integers, matrices, reals

CHANCES = reals(0, 1, exclude_low=True, exclude_high=True)


@imported(
    "lemma-2:minimax",
    reason="It is imported from [13, Proposition 2], and speaks of every algorithm. lemma-2 proves the step after it.",
    where="Lemma 2, the proof",
    latex=r"\mathrm{KL}(\mathbb{P}_{S_1}, \mathbb{P}_{S_2}) \ge \mathrm{kl}(\delta, 1-\delta)",
)
def minimax(A: SymbolicMatrix, A2: SymbolicMatrix, H: SymbolicMatrix, N: int, epsilon, delta):
    """An algorithm that is accurate on two systems 2ε apart tells them apart, so the KL divergence of their data is at
    least that of two coins with chances δ ≤ 1/2 and 1 − δ.
    """
    kl, accurate = divergence(A, A2, H, N), learnable(A, A2, H, N, epsilon, delta)
    premises = N >= 0 and epsilon > 0 and delta > 0 and norm(A2 - A) >= 2 * epsilon and accurate
    return implies(premises, kl >= 0 and implies(delta <= 1 / 2, kl >= coin_divergence(delta)))


@imported("lemma-2:inputs", reason="It is the same import, for data with inputs.", where="Lemma 2")
def minimax_with_input(
    A: SymbolicMatrix, A2: SymbolicMatrix, B: SymbolicMatrix, H: SymbolicMatrix, M, N: int, epsilon, delta
):
    """Lemma 2 holds under any causal input."""
    accurate = learnable_with_input(A, A2, B, H, M, N, epsilon, delta)
    premises = N >= 0 and epsilon > 0 and delta > 0 and norm(A2 - A) >= 2 * epsilon and accurate
    return implies(premises, driven_divergence(A, A2, B, H, M, N) >= log(1 / (3 * delta)))


@claim(
    "lemma-2",
    where="Lemma 2, (6)",
    latex=r"\mathrm{KL}(\mathbb{P}_{S_1}, \mathbb{P}_{S_2}) \ge \log\frac{1}{3\delta}",
    expect="proved",
    uses=["lemma-2:minimax"],
    note="The inequality between the coins is checked. That an accurate estimator tells the two systems apart, and "
    "that no test has more divergence than its data, is imported from [13].",
    examples=80,
    A=matrices(),
    A2=lambda A: matrices(len(A)),
    H=lambda A: matrices(len(A), (1, len(A))),
    N=integers(0, search_to=0),
    epsilon=reals(0, exclude_low=True),
    delta=CHANCES,
)
def two_point_bound(A, A2, H, N, epsilon, delta):
    """Coins with chances δ and 1 − δ are at least log(1/(3δ)) apart in KL divergence. So are the data of two systems
    with one H that are 2ε apart, if some algorithm is ε-accurate on both with probability 1 − δ.
    """
    assume(norm(A2 - A) >= 2 * epsilon)
    needed = log(1 / (3 * delta))
    accurate = learnable(A, A2, H, N, epsilon, delta)
    return needed <= coin_divergence(delta) and implies(accurate, needed <= divergence(A, A2, H, N))


@sharp_constant(
    "lemma-2:constant",
    where="Lemma 2",
    expect="proved",
    note="The paper rounds the 2.4 of [13] up to 3 on purpose.",
    printed=3,
    fails_with=2.3824,
    example={"delta": 0.323},
    examples=80,
    delta=CHANCES,
)
def best_constant(delta, c=2.3826):
    """In the inequality between the coins, 3 can be replaced by 2.3826, but not by 2.3824."""
    return log(1 / (c * delta)) <= coin_divergence(delta)
