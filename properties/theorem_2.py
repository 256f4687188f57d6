"""Theorem 2: controllability alone gives no finite sample complexity."""

import math

from lticheck.properties.families import rival, three_states
from lticheck.properties.learning import learnable

from lticheck import claim, controllable_dimension, eig_min, log, norm, spectral_radius
from lticheck.proofs import implies, tends
from lticheck.proofs.textbook.feedback import divergence
from lticheck.strategies import integers, reals


def in_the_class(S):
    """Assumption 1 with M = 1, controllable, and σ_min(H) ≥ 1."""
    bounded = norm(S.A) <= 1 and norm(S.H) <= 1 and spectral_radius(S.A) <= 1
    return bounded and controllable_dimension(S.A, S.H) == S.n and eig_min(S.H.T @ S.H) >= 1


def samples(beta, epsilon, delta):
    return 2 + log(1 / (3 * delta)) / (2 * epsilon**2 * beta**2)


@claim(
    "theorem-2",
    where="Theorem 2 and Appendix D",
    latex=r"\mathrm{KL}(\mathbb{P}_{S_1}, \mathbb{P}_{S_2}) = 2\epsilon^2\beta^2 (N-2)",
    expect="proved",
    uses=["lemma-2", "theorem-2:gramian"],
    note="The class is taken with M = σ = 1.",
    examples=60,
    N=integers(2, search_to=5),
    beta=reals(0, 1, exclude_low=True),
    epsilon=reals(0, 1 / 2, exclude_low=True),
    delta=reals(0, 1 / 3, exclude_low=True, exclude_high=True),
)
def no_finite_sample_complexity(N, beta, epsilon, delta):
    """The two 3-state systems of Appendix D are in the class and 2ε apart, and their divergence is 2ε²β²(N − 2). So
    the samples that any algorithm needs for both grow without bound as β → 0.
    """
    S = three_states(beta)
    S2 = rival(S, epsilon)
    return (
        in_the_class(S)
        and in_the_class(S2)
        and norm(S2.A - S.A) == 2 * epsilon
        and divergence(S.A, S2.A, S.H, N) == 2 * epsilon**2 * beta**2 * (N - 2)
        and implies(learnable(S.A, S2.A, S.H, N, epsilon, delta), N >= samples(beta, epsilon, delta))
        and tends(lambda m: samples(1 / m, epsilon, delta), math.inf)
    )
