"""Theorem 2: controllability alone gives no finite sample complexity."""

import math
from fractions import Fraction

from hypothesis import strategies as st
from lticheck.properties import families
from lticheck.symbolic.chains import chain_rule, k, perturbed
from lticheck.symbolic.facts import log_tangent
from lticheck.symbolic.quantities import divergence, gramian, trajectory_divergence
from lticheck.symbolic.system_facts import gramian_recursion, gramian_start

import lticheck as lt
from lticheck.proofs import derivation, implies, indicator, log, maximum, side_by_side, tends, unit
from lticheck.strategies import reals


@derivation(
    "theorem-2",
    where="Theorem 2 and Appendix D",
    latex=r"\mathrm{KL}(\mathbb{P}_{S_1}, \mathbb{P}_{S_2}) = 2\epsilon^2\beta^2 (N-2)",
    expect="proved",
    uses=["lemma-2", "theorem-2:gramian"],
    note="The conclusion about every algorithm follows by Lemma 2, whose condition is the premise of the implication.",
)
def no_finite_sample_complexity(d, N: int, beta, epsilon, delta):
    """The 3-state pair of Appendix D has divergence 2ε²β²(N - 2), so the samples that Lemma 2 asks for grow without
    bound as β → 0.
    """
    A = d.let("A", beta * (unit(3, 2) @ unit(3, 3).T))
    A2, H = perturbed(d, A), d.let("H", side_by_side([unit(3, 1), unit(3, 3)]))
    kl, evidence = divergence(A, A2, H, N), log(1 / (3 * delta))

    def needed(beta):
        return 2 + evidence / (2 * epsilon**2 * beta**2)

    unbounded = tends(lambda m: needed(1 / m), math.inf)
    d.given(N >= 2, beta != 0, epsilon > 0, delta > 0, delta < Fraction(1, 3))
    d.goal(kl == 2 * epsilon**2 * beta**2 * (N - 2), implies(kl >= evidence, N >= needed(beta)), unbounded)

    with d.lemma(beta != 0):
        G = gramian(A, H, k)
        variances = d.induction(
            (G[3, 3] == indicator(k >= 1)) & (G[2, 2] == beta**2 * indicator(k >= 2)),
            on=k,
            base=[gramian_start(A, H, i, i) for i in (2, 3)],
            step=[gramian_recursion(A, H, k, i, i) for i in (2, 3)],
        )
        rule = chain_rule(d, A, A2, H)
        exact = d.induction(
            kl == 2 * epsilon**2 * beta**2 * maximum(N - 2, 0), on=N, base=rule.at(N=0), step=[rule, variances.at(k=N)]
        )
    return d.qed(by=[exact, d.limit(unbounded, by=d.have(evidence > 0, by=log_tangent(3 * delta)))])


@no_finite_sample_complexity.instances(
    examples=80, N=st.integers(2, 6), beta=reals(Fraction(1, 1000), 1), epsilon=reals(Fraction(1, 1000), Fraction(1, 2))
)
def _against_the_whole_trajectory(N, beta, epsilon):
    A, H = beta * families.matrix_unit(3, 2, 3), lt.eye(3)[:, ::2]
    A2 = A + 2 * epsilon * families.matrix_unit(3, 1, 2)
    controllable = lt.controllability_index(A, H) == lt.controllability_index(A2, H) == 2
    return (trajectory_divergence(A, A2, H, N) == 2 * epsilon**2 * beta**2 * (N - 2)) & controllable
