"""The arithmetic of Appendix F: what "we have simplified the expression" stands for. No matrix takes part."""

from lticheck.properties.theorem_4 import logarithm_step
from lticheck.properties.theorem_4_samples import polynomial, sharp_rate
from lticheck.symbolic import theorem_4  # noqa: F401  (attaches its proof)
from lticheck.symbolic.consequences import log_tangent
from lticheck.symbolic.gramian_volumes import gramian_bound_at

from lticheck import E, log
from lticheck.proofs import integer_variables, real_variables

n, p, N, kappa = integer_variables("n p N kappa")
C, M, K, c, sigma, epsilon, delta, ratio = real_variables("C M K c sigma epsilon delta ratio")
SIZES = n >= 1, M >= 1, K >= 1, delta > 0, delta < 1
RANGES = *SIZES, C >= 1, kappa >= 1, epsilon > 0


def logarithms_are_not_negative(d, *numbers):
    return [d.have(log(z) >= 0, by=log_tangent(1 / z)) for z in numbers]


def sum_of_logarithms():
    """In the least-squares theorem at δ/3, where `ratio` is det Γ_N / det Γ_κ."""
    return n + p + log(1 / (delta / 3)) + (n + p) * log((n + p) * N / (delta / 3)) + log(ratio)


def logarithms_are_small(d):
    """Each is a small multiple of u = (1 + log(nMK/δ)) log N, and their sum is at most 17 n² u."""
    ell = 1 + log(n * M * K / delta)
    u, by_corollary_c1 = d.let("u", ell * log(N)), log(ratio) <= n * log(K * gramian_bound_at(n, N, 2 * M))
    with d.lemma(*SIZES, p >= 1, p <= n, N >= 3, ratio > 0, by_corollary_c1):
        signs, late = logarithms_are_not_negative(d, n, M, K, 1 / delta), d.have(log(N) >= 1, by=log_tangent(E / N))
        two, three = d.have(log(2) <= 1), d.have(log(3) <= 2 and log(6) <= 2)
        below_u = [d.have(1 <= ell <= u and log(N) <= u, by=[d.have(1 <= ell, by=signs), late]), *signs]
        one = d.have(1 <= u, by=below_u)
        chance = d.have(log(3 / delta) <= 2 * u, by=[three, *below_u])
        inputs = d.have(log(n + p) <= log(2 * n), by=log_tangent((n + p) / (2 * n)))
        markov = d.have(log((n + p) * N / (delta / 3)) <= 3 * u, by=[inputs, three, *below_u])
        floor, ceiling = d.have(log(K) <= u, by=below_u), d.have(2 + log(N) + log(M) <= 3 * u, by=below_u)
        volume = d.have(log(ratio) <= (n + 6 * n**2) * u, by=[n * floor, 2 * n**2 * ceiling, n**2 * two, n * late])
        parts = [2 * n * one, chance, (n + p) * markov, 3 * (n - p) * one, volume]
        summed = d.have(sum_of_logarithms() <= (2 + 9 * n + 6 * n**2) * u, by=parts)
        return d.have(sum_of_logarithms() <= 17 * n**2 * u, by=[summed, (11 * n**2 - 9 * n - 2) * one])


def samples_suffice(d):
    """If c is at least the rate and N ≥ 2c log 2c, then N ≥ 34κ, and N is what the least-squares theorem asks for."""
    ell, small = 1 + log(n * M * K / delta), logarithms_are_small(d)
    rate, noise = sharp_rate(C, n, M, sigma, K, kappa, epsilon, delta), sigma**2 * K / epsilon**2
    with d.lemma(*RANGES, rate <= c, 2 * c * log(2 * c) <= N):
        one = d.have(1 <= ell, by=logarithms_are_not_negative(d, n, M, K, 1 / delta))
        factor, sign = d.have(C * n**2 * ell >= 1, by=[one, ell * d.have(C * n**2 >= 1)]), d.have(noise >= 0)
        large = d.have(c >= 34 * kappa, by=[(kappa + noise) * factor, sign])
        logarithm = d.have(log(2 * c) >= 1 / 2, by=[large, log_tangent(1 / (2 * c))])
        long = d.have(N >= 34 * kappa, by=[large, 2 * c * logarithm])
        with d.suppose(p >= 1, p <= n, ratio > 0, log(ratio) <= n * log(K * gramian_bound_at(n, N, 2 * M)), N >= 3):
            weight, late = C * (2 * kappa + sigma**2 / (1 / K * epsilon**2)), d.have(log(N) >= 0, by=log_tangent(1 / N))
            spare = d.have(C * n**2 * noise * ell * log(N) >= 0, by=[late, one])
            last_display = d.use(logarithm_step.at(c=c, N=N), by=large)
            reasons = [weight * small, log(N) * d.have(rate <= c), late, spare, last_display]
            return long, d.have(weight * sum_of_logarithms() <= N, by=reasons)


def rate_is_polynomial(d):
    """The rate is at most the polynomial."""
    bound, confidence = polynomial(C, n, M, K, kappa, epsilon, delta), 1 + log(1 / delta)
    with d.lemma(*RANGES, sigma >= 0, sigma <= M):
        sizes, (sign,) = d.have(n * M * K >= 1), logarithms_are_not_negative(d, 1 / delta)
        tangent = [log_tangent(n * M * K), log(1 / delta) * sizes, sign]
        logarithm = d.have(1 + log(n * M * K / delta) <= n * M * K * confidence, by=tangent)
        weight = kappa + sigma**2 * K / epsilon**2
        parts = [kappa * d.have(M**2 * K >= 1), K / epsilon**2 * d.have(sigma**2 <= M**2 * kappa)]
        heavier = d.have(weight <= M**2 * K * kappa * (1 + 1 / epsilon**2), by=parts)
        factors = [34 * C * n**2 * weight * logarithm, 34 * C * n**3 * M * K * confidence * heavier, sign]
        return d.have(sharp_rate(C, n, M, sigma, K, kappa, epsilon, delta) <= bound, by=factors)
