"""Theorem 3: the variance of the second state bounds the divergence, and Lemma 2 the samples."""

from lticheck.properties.learning import learnable
from lticheck.properties.theorem_3 import appendix, base_nine, exponentially_hard, sharper, small_delta, stated
from lticheck.properties.theorem_3_proof import corrected_margin, variance_decays
from lticheck.symbolic.chains import (
    QUARTER,
    both_ends,
    chain,
    divergence_bound,
    k,
    margin,
    perturbed,
    show_apart,
    show_hard_pair,
    told_apart,
    weak_chain_variance,
)
from lticheck.symbolic.consequences import log_tangent
from lticheck.symbolic.lemma_b3 import distance_lipschitz

from lticheck import gramian, log
from lticheck.proofs import library


def the_pair(d):
    A = chain(d, QUARTER)
    return A, perturbed(d, A), both_ends(d, QUARTER)


@base_nine.proof
def _by_the_exact_variance(d, n, N, epsilon, delta):
    (A, A2, H), ceiling = the_pair(d), 9 ** (2 - n) / 15
    with d.suppose(k >= 0):
        variance = d.have(gramian(A, H, k)[2, 2] <= ceiling, by=weak_chain_variance(d).at(rho=QUARTER))
    bound, lemma = (
        divergence_bound(d, A, A2, H, variance, ceiling),
        told_apart(d, A, A2, H, delta, show_apart(d, A, A2)),
    )
    with d.suppose(learnable(A, A2, H, N, epsilon, delta)):
        samples = d.have(N >= sharper(n, epsilon, delta), by=[bound, lemma])
    return d.qed(by=[bound, samples])


@small_delta.proof
def _by_the_sign_of_a_logarithm(d, n, epsilon, delta):
    printed, derived = stated(n, epsilon, delta), appendix(n, epsilon, delta)
    with d.suppose(delta <= 1 / 9):
        holds = d.have(printed <= derived, by=d.have(log(9 * delta) <= 0, by=log_tangent(9 * delta)))
    with d.suppose(delta > 1 / 9):
        fails = d.have(printed > derived, by=d.have(log(9 * delta) > 0, by=log_tangent(1 / (9 * delta))))
    return d.qed(by=[holds, fails])


@exponentially_hard.proof
def _by_the_sharper_bound(d, n, N, epsilon, delta):
    A, A2, H = the_pair(d)
    positive = d.have(log(1 / (3 * delta)) > 0, by=log_tangent(3 * delta))
    bases = d.have(4 ** (n - 2) / 6 <= 15 * 9 ** (n - 2) / 2, by=library.power_monotone(4, 9, n - 2))
    weaker = d.have(
        appendix(n, epsilon, delta) <= sharper(n, epsilon, delta),
        by=[positive, log(1 / (3 * delta)) / epsilon**2 * bases],
    )
    samples = d.use(base_nine.at(n=n, N=N, epsilon=epsilon, delta=delta))
    constant = small_delta.at(n=n, epsilon=epsilon, delta=delta)
    with d.suppose(learnable(A, A2, H, N, epsilon, delta)):
        enough = d.have(N >= stated(n, epsilon, delta), by=[samples, weaker, constant])
    return d.qed(by=[show_hard_pair(d, A, A2, H), enough])


@variance_decays.proof
def _by_a_smaller_base(d, n, N):
    bases = d.have(9 ** (2 - n) <= 4 ** (2 - n), by=36 ** (2 - n) * d.use(library.power_monotone(4, 9, n - 2)))
    return d.qed(by=[weak_chain_variance(d).at(rho=QUARTER, k=N), bases])


@corrected_margin.proof
def _by_the_distance_between_them(d):
    A, A2, H = the_pair(d)
    return d.qed(by=[margin(d, A, H, QUARTER), show_apart(d, A, A2), distance_lipschitz.at(A=A, A2=A2, r=2, H=H)])
