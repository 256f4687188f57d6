"""Theorem 4: a family with index 1 that is exponentially hard, and the last step of the printed proof."""

import math
from fractions import Fraction

from lticheck.properties.families import W, rival
from lticheck.properties.learning import learnable
from lticheck.properties.theorem_4 import logarithm_step, small_index_is_easy
from lticheck.symbolic.chains import (
    QUARTER,
    N,
    chain,
    directly_excited,
    divergence_bound,
    epsilon,
    k,
    perturbed,
    show_hard_pair,
    told_apart,
    variance_bound,
)
from lticheck.symbolic.consequences import log_tangent

from lticheck import E, gramian, log, rank
from lticheck.proofs import from_one, library
from lticheck.proofs.textbook.elementary import integer_part
from lticheck.proofs.textbook.entries import diagonal_eigenvalue, full_column_rank

DELTA = Fraction(1, 9)


@small_index_is_easy.instances(
    start=2,
    example={"c": 2, "p": 1},
    S=W,
    A2=lambda n: rival(W(n), 1 / (32 * n)).A,
    M=1,
    mu=lambda n: 1 / (16 * n),
    kappa=1,
    N=lambda n: math.floor(9 ** (n - 1)),
    epsilon=lambda n: 1 / (32 * n),
    delta=DELTA,
)
def _by_a_trace_of_noise(d, n, c, p):
    A, H, t = chain(d, QUARTER), d.let("H", from_one(W(n).H)), 4**-n
    with d.lemma(n >= 2, N >= 0, epsilon > 0, epsilon <= 1 / (16 * (n + 1))):
        A2 = perturbed(d, A)
        faint = d.have(t <= QUARTER, by=library.power_at_least_one(4, n - 1))
        pair = show_hard_pair(d, A, A2, H, by=[faint])
        indices = [directly_excited(d, X, H, t**2, 1, by=[faint])[0] for X in (A, A2)]
        independent = d.have(
            rank(H) == n, by=[d.use(diagonal_eigenvalue(H.T @ H, t**2, 1), by=faint), full_column_rank(H)]
        )
        along = variance_bound(d, A, H, QUARTER, d.let("b", lambda i: 9 ** (i - n) / 15 + 3 * t**2 / 2))
        fainter = d.have(t**2 <= 9**-n, by=library.power_monotone(9, 16, n))
        with d.suppose(k >= 0):
            variance = d.have(gramian(A, H, k)[2, 2] <= 9 ** (1 - n), by=[along, fainter])
        bound, lemma = divergence_bound(d, A, A2, H, variance, 9 ** (1 - n)), told_apart(d, A, A2, H, DELTA, pair)
        with d.suppose(learnable(A, A2, H, N, epsilon, DELTA)):
            samples = d.have(2 * epsilon**2 * N >= 9 ** (n - 1) * log(3), by=[bound, lemma])

    many, enough = 9 ** (n - 1), c * (16 * n**2) ** p * (32 * n * log(9)) ** p
    member = {"N": math.floor(many), "epsilon": 1 / (32 * n)}
    natural = d.have(math.floor(many) >= 0, by=[integer_part(many), library.power_at_least_one(9, n - 1)])
    in_class = [d.use(step.at(**member), by=natural) for step in (pair, independent, *indices)]
    with d.suppose(learnable(A, rival(W(n), 1 / (32 * n)).A, H, math.floor(many), 1 / (32 * n), DELTA)):
        too_few = d.have(math.floor(many) > many, by=[samples.at(**member), natural])
    with d.suppose(d.claimed):
        bounded = d.have((many - 1) / enough <= 1, by=[too_few, integer_part(many)])
    d.outgrows((many - 1) / enough, by=[*in_class, natural, bounded])


@logarithm_step.proof
def _by_the_tangent(d, N, c):
    return d.qed(by=d.have(c * log(N) <= (1 + 1 / E) / 2 * N, by=c * d.use(log_tangent(N / (2 * c * E)))))
