"""The paper's open problem for 0 < λ < 1: a Jordan block driven from its last state is exponentially hard.

Write w = 1/(z - λ) and q = 1 - λ². State n - j is w^(j+1) times the drive, and qw - λ is all-pass. So the combination
of states with transfer function w (qw - λ)^(n-1) has no more energy than state n, though its coefficients are huge.
"""

from lticheck.properties.families import jordan
from lticheck.properties.jordan_block import jordan_block_is_hard, quiet_direction, weight
from lticheck.properties.learning import driven_divergence, learnable_with_input
from lticheck.properties.lemma_2 import minimax_with_input
from lticheck.symbolic.chains import T, first_order_gain, k
from lticheck.symbolic.driven_divergence import divergence_from_gain

from lticheck import binomial, log, norm
from lticheck.proofs import from_one, function_variables, indicator, integer_variables, total, unit
from lticheck.proofs.textbook.entries import rank_one_norm, triangular_spectrum
from lticheck.proofs.textbook.feedback import at_rest, energy, moves, small_gain
from lticheck.proofs.textbook.series import binomial_edges, binomial_theorem, pascal

m, I = integer_variables("m I")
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


def all_pass_chain(d, n, lam, A, c):
    """From rest, y(n - 1, .) has no more energy than state n."""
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
        last = d.induction(output_energy(0) == energy(lambda k: x(k, n), T), on=T, step=first.at(k=T))
        with d.suppose(m >= 0, m <= n - 2):
            held = (y(m + 1, T) + lam * y(m, T)) ** 2 / (1 - lam**2)
            balance = output_energy(m + 1) + held == output_energy(m)
            lossless = d.induction(balance, on=T, base=[silent, silent.at(m=m + 1)], step=section.at(k=T))
            falls = d.have(output_energy(m + 1) <= output_energy(m), by=lossless)
        with d.suppose(m >= 0, m <= n - 1):
            chained = d.induction(output_energy(m) <= output_energy(0), on=m, step=falls)
        return d.have(output_energy(n - 1) <= energy(lambda k: x(k, n), T), by=[chained.at(m=n - 1), last])


def bounded_gain(d, n, lam, A, c):
    """From rest, y(n - 1, .) has at most 1/(1 - λ)² times the energy of the drive f."""
    passed, rest, dynamics = all_pass_chain(d, n, lam, A, c), d.have(at_rest(x, n)), d.have(moves(A, unit(n, n), x, f))
    with d.suppose(T >= 0):
        lowpass = first_order_gain(d, lambda k: x(k, n), lam, 1, f, rest(n), dynamics(T, n))
        return d.have(passed.statement.args[0] <= (1 / (1 - lam)) ** 2 * energy(f, T), by=[passed, lowpass])


def long_vector(d, n, v, a, b):
    """v'v >= (a + b)^(2n - 2) / n by Cauchy's inequality, if the |v_i| are the terms of (a + b)^(n - 1)."""
    growth = (a + b) ** (n - 1)
    mean = growth / n

    def size(i):
        return binomial(n - 1, n - i) * a ** (n - i) * b ** (i - 1)

    with d.suppose(I >= 0, I <= n):
        square = d.have((size(I + 1) - mean) ** 2 >= 0)
        cauchy = d.induction(
            total(lambda i: v[i, 1] * v[i, 1], 1, I) >= 2 * mean * total(size, 1, I) - I * mean**2, on=I, step=square
        )
    return d.have((v.T @ v)[1, 1] >= growth**2 / n, by=[cauchy.at(I=n), binomial_theorem(n, a, b)])


@jordan_block_is_hard.proof
def _by_an_all_pass_chain(d, n, N, lam, epsilon, delta, g, sigma, M, kappa):
    A, last = d.let("A", from_one(jordan(n, lam))), d.let("e_n", unit(n, n))
    c, v = d.let("c", lambda m, j: weight(lam, m, j)), d.let("v", from_one(quiet_direction(n, lam)))
    growth, gamma, length = (1 + lam - lam**2) ** (n - 1), 1 / (1 - lam), d.let("V", (v.T @ v)[1, 1])
    A2, drive = d.let("A2", A + kappa * (last @ v.T)), (g * last, sigma * last)
    per_sample = 2 * epsilon**2 * n * (g**2 * M + sigma**2) / (sigma * (1 - lam) * growth) ** 2

    with d.lemma(n >= 1, lam > 0, lam < 1):
        long = long_vector(d, n, v, 1 - lam**2, lam)
        stable = d.use(triangular_spectrum(A, lam))
        with d.suppose(at_rest(x, n), moves(A, last, x, f)):
            gain = d.for_all(bounded_gain(d, n, lam, A, c), x, f, T)
    with d.suppose(kappa**2 * length <= 4 * epsilon**2):
        short = d.have(kappa**2 * growth**2 / n <= 4 * epsilon**2, by=kappa**2 * long)
        faint = d.have((kappa * gamma) ** 2 <= 4 * epsilon**2 * n / ((1 - lam) * growth) ** 2, by=short)
        still_stable = d.use(small_gain(A, A2, last, v, kappa, gamma), by=[stable, gain, faint])
        chain_rule = d.use(divergence_from_gain(A, A2, last, v, kappa, gamma, g, sigma, M, N), by=gain)
        kl = driven_divergence(A, A2, *drive, M, N)
        slow = d.have(kl <= N * per_sample, by=[chain_rule, N * (g**2 * M + sigma**2) / (2 * sigma**2) * faint])
    with d.suppose(kappa**2 * length == 4 * epsilon**2):
        apart = d.have(norm(A2 - A) == 2 * epsilon, by=d.use(rank_one_norm(A2 - A, kappa, last, v)))
        with d.suppose(learnable_with_input(A, A2, *drive, M, N, epsilon, delta)):
            told_apart = d.use(minimax_with_input(A, A2, *drive, M, N, epsilon, delta), by=apart)
            samples = d.have(N >= log(1 / (3 * delta)) / per_sample, by=[d.use(slow), told_apart])
    return d.qed(by=[long, still_stable, apart, samples])
