"""The paper's open problem for 0 < λ < 1: a Jordan block driven from its last state is exponentially hard.

Write w = 1/(z - λ) and q = 1 - λ². State n - j is w^(j+1) times the drive, and qw - λ is all-pass. So the combination
of states with transfer function w (qw - λ)^(n-1) has no more energy than state n, though its coefficients are huge.
"""

import math
from fractions import Fraction

from hypothesis import strategies as st
from lticheck.properties import families
from lticheck.symbolic.chains import k
from lticheck.symbolic.facts import binomial_edges, binomial_theorem, pascal
from lticheck.symbolic.feedback_facts import at_rest, divergence_from_gain, energy, moves, small_gain
from lticheck.symbolic.matrix_facts import rank_one_norm, triangular_spectrum
from lticheck.symbolic.quantities import difference, driven_divergence, norm, spectral_radius, trajectory_divergence

import lticheck as lt
from lticheck.proofs import (
    SymbolicMatrix,
    all_of,
    binomial,
    derivation,
    function_variables,
    identity,
    implies,
    indicator,
    integer_variables,
    log,
    real_variables,
    shift,
    total,
    unit,
)
from lticheck.strategies import reals

m, I, T = integer_variables("m I T")
x, f = function_variables("x f")


def all_pass_section(d, n, lam, dynamics, c, y):
    """For 0 <= m <= n - 2: y(m + 1, .) is y(m, .) passed through qw - λ."""
    q = 1 - lam**2

    def part(m, k):
        return total(lambda i: c(m, n - i) * x(k, i), 1, I)

    def state(k):
        return part(m + 1, k) + lam * part(m, k)

    with d.suppose(m >= 0, m <= n - 2, k >= 0):
        with d.suppose(I >= 0, I <= n):
            carried = q * c(m, n - I - 1) * x(k, I + 1)
            partial = d.induction(
                state(k + 1) == lam * state(k) + q * part(m, k) + carried,
                on=I,
                base=binomial_edges(m, n - 1),
                step=[dynamics(k, I + 1), pascal(m, n - I - 1), binomial_edges(m, -1)],
            )
        onward = y(m + 1, k + 1) + lam * y(m, k + 1) == lam * (y(m + 1, k) + lam * y(m, k)) + q * y(m, k)
        return d.have(onward, by=[partial.at(I=n), binomial_edges(m, -1)])


def bounded_gain(d, n, lam, A, c):
    """From rest, y(n - 1, .) has at most 1/(1 - λ)² times the energy of the drive f."""
    y = d.let("y", lambda m, k: total(lambda i: c(m, n - i) * x(k, i), 1, n))

    def output_energy(m):
        return energy(lambda k: y(m, k), T)

    rest, dynamics = d.have(at_rest(x, n)), d.have(moves(A, unit(n, n), x, f))
    with d.suppose(m >= 0, I >= 0, I <= n):
        silent = d.induction(total(lambda i: c(m, n - i) * x(0, i), 1, I) == 0, on=I, step=rest(I + 1)).at(I=n)
    with d.suppose(I >= 0, I <= n):
        only_last = total(lambda i: c(0, n - i) * x(k, i), 1, I) == indicator(I == n) * x(k, n)
        first = d.induction(only_last, on=I, step=binomial_edges(0, n - I - 1)).at(I=n)
    section = all_pass_section(d, n, lam, dynamics, c, y)

    with d.suppose(T >= 0):
        square = d.have(lam * ((1 - lam) * x(T, n) - f(T)) ** 2 >= 0)
        stored = (1 - lam) ** 2 * output_energy(0) + (1 - lam) * x(T, n) ** 2 <= energy(f, T)
        lowpass = d.induction(stored, on=T, base=rest(n), step=[first.at(k=T), dynamics(T, n), square])
        with d.suppose(m >= 0, m <= n - 2):
            held = (y(m + 1, T) + lam * y(m, T)) ** 2 / (1 - lam**2)
            balance = output_energy(m + 1) + held == output_energy(m)
            lossless = d.induction(balance, on=T, base=[silent, silent.at(m=m + 1)], step=section.at(k=T))
            falls = d.have(output_energy(m + 1) <= output_energy(m), by=lossless)
        with d.suppose(m >= 0, m <= n - 1):
            chained = d.induction(output_energy(m) <= output_energy(0), on=m, step=falls)
        small = d.have(
            (1 - lam) ** 2 * output_energy(0) <= energy(f, T), by=[lowpass, d.have((1 - lam) * x(T, n) ** 2 >= 0)]
        )
        return d.have(output_energy(n - 1) <= (1 / (1 - lam)) ** 2 * energy(f, T), by=[chained.at(m=n - 1), small])


def long_vector(d, n, lam, v, growth):
    """v'v >= growth² / n: Cauchy's inequality, since the absolute values of v add up to `growth`."""
    mean = growth / n

    def size(i):
        return binomial(n - 1, n - i) * (1 - lam**2) ** (n - i) * lam ** (i - 1)

    with d.suppose(I >= 0, I <= n):
        square = d.have((size(I + 1) - mean) ** 2 >= 0)
        cauchy = d.induction(
            total(lambda i: v[i, 1] * v[i, 1], 1, I) >= 2 * mean * total(size, 1, I) - I * mean**2, on=I, step=square
        )
    return d.have((v.T @ v)[1, 1] >= growth**2 / n, by=[cauchy.at(I=n), binomial_theorem(n, 1 - lam**2, lam)])


@derivation(
    "open-problem:jordan",
    where="Sections 6 and 7, the open problem for 0 < λ < 1",
    latex=r"N \ge \frac{\sigma^2 (1-\lambda)^2 (1 + \lambda - \lambda^2)^{2n-2}}{2\epsilon^2 n\, "
    r"(g^2 M + \sigma^2)} \log\frac{1}{3\delta}",
    expect="proved",
    uses=["lemma-2"],
    note="It covers x[k+1] = A x[k] + e_n (g u[k] + σ w[k]) from x[0] = 0, with Gaussian noise and any causal input "
    "with E u[k]² ≤ M, over any class that holds J_n(λ) and the stable matrices within 2ε of it. The condition "
    "on ε holds for every ε once n is large. It does not cover the class of Jordan blocks alone, where only λ is"
    " unknown, nor λ = 1. The conclusion about every algorithm follows by Lemma 2, whose condition is the "
    "premise of the implication.",
)
def jordan_block_is_hard(d, n: int, N: int, lam, epsilon, delta, g, sigma, M):
    """For 0 < λ < 1, some stable matrix 2ε away from J_n(λ) cannot be told from it with fewer than exponentially many
    samples, whatever input of bounded energy drives the last state.
    """
    A, last = d.let("A", lam * identity(n) + shift(n)), d.let("e_n", unit(n, n))
    c = d.let("c", lambda m, j: binomial(m, j) * (1 - lam**2) ** j * (-lam) ** (m - j))
    v = d.let("v", SymbolicMatrix(n, 1, lambda i, _: c(n - 1, n - i)))
    growth, gamma = (1 + lam - lam**2) ** (n - 1), 1 / (1 - lam)
    length = d.let("V", (v.T @ v)[1, 1])
    kappa = real_variables("kappa")
    A2 = d.let("A2", A + kappa * (last @ v.T))
    Delta, kl = difference(A2, A), driven_divergence(A, A2, last, g, sigma, M, N)
    per_sample = 2 * epsilon**2 * n * (g**2 * M + sigma**2) / (sigma * (1 - lam) * growth) ** 2
    told_apart = kl >= log(1 / (3 * delta))
    d.given(n >= 1, lam > 0, lam < 1, epsilon > 0, 4 * epsilon**2 * n < ((1 - lam) * growth) ** 2)
    d.given(N >= 0, delta > 0, sigma > 0, M >= 0)
    scaled = kappa**2 * length == 4 * epsilon**2
    hard = all_of(
        spectral_radius(A2) < 1, norm(Delta) == 2 * epsilon, implies(told_apart, N >= log(1 / (3 * delta)) / per_sample)
    )
    d.goal(length > 0, implies(scaled, hard))

    with d.lemma(n >= 1, lam > 0, lam < 1):
        long = long_vector(d, n, lam, v, growth)
        nonzero = d.have(length > 0, by=long)
        stable = d.use(triangular_spectrum(A, lam))
        with d.suppose(at_rest(x, n), moves(A, last, x, f)):
            gain = d.for_all(bounded_gain(d, n, lam, A, c), x, f, T)
    with d.suppose(scaled):
        apart = d.have(norm(Delta) == 2 * epsilon, by=d.use(rank_one_norm(Delta, kappa, last, v)))
        faint = d.have((kappa * gamma) ** 2 <= 4 * epsilon**2 * n / ((1 - lam) * growth) ** 2, by=kappa**2 * long)
        still_stable = d.use(small_gain(A, A2, last, v, kappa, gamma), by=[stable, gain, faint])
        chain_rule = d.use(divergence_from_gain(A, A2, last, v, kappa, gamma, g, sigma, M, N), by=gain)
        slow = d.have(kl <= N * per_sample, by=[chain_rule, N * (g**2 * M + sigma**2) / (2 * sigma**2) * faint])
        with d.suppose(told_apart):
            samples = d.have(N >= log(1 / (3 * delta)) / per_sample, by=slow)
        shown = d.have(hard, by=[still_stable, apart, samples])
    return d.qed(by=[nonzero, shown])


@jordan_block_is_hard.instances(
    examples=80,
    n=st.integers(1, 6),
    N=st.integers(1, 8),
    lam=reals(Fraction(1, 100), Fraction(99, 100)),
    loop=reals(Fraction(1, 100), Fraction(99, 100)),
)
def _against_the_whole_trajectory(n, N, lam, loop):
    """Without an input, at a feedback that is the share `loop` of the most that the small-gain theorem allows."""
    A, last, kappa = families.jordan(n, lam), families.unit(n, n), loop * (1 - lam)
    v = lt.matrix([math.comb(n - 1, i) * (1 - lam**2) ** (n - 1 - i) * (-lam) ** i for i in range(n)])
    A2 = A + kappa * last @ v.T
    epsilon = lt.norm(A2 - A) / 2
    per_sample = 2 * epsilon**2 * n / ((1 - lam) * (1 + lam - lam**2) ** (n - 1)) ** 2
    return (trajectory_divergence(A, A2, last, N) <= N * per_sample) & bool(lt.spectral_radius(A2) < 1)
