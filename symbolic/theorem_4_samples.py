"""Appendix F: the three premises of the least-squares theorem, the size of its logarithm, and the step to N alone."""

from lticheck.properties.least_squares import (
    constant,
    excitation,
    gaussian_tail,
    least_squares,
    markov_inequality,
    outside_ball,
    whitened_energy,
)
from lticheck.properties.theorem_4 import logarithm_step
from lticheck.properties.theorem_4_samples import (
    leaves_the_small_ball,
    markov_step,
    polynomial,
    samples_from_the_gramian,
    sharp_rate,
)
from lticheck.symbolic import lemma_1, theorem_4  # noqa: F401  (they attach the proofs)
from lticheck.symbolic.consequences import log_tangent
from lticheck.symbolic.gramian_volumes import corollary_c1, determinant_ratio, gramian_bound_at
from lticheck.symbolic.gramians import grows
from lticheck.symbolic.lemmas import t, x, y

from lticheck import E, block, det, eig_min, eye, gramian, inv, log, norm, psd_leq, trace
from lticheck.proofs import integer_variables, matrix_variable, real_variables, total
from lticheck.proofs.textbook.norms import trace_of_product

K, kappa = real_variables("K"), integer_variables("kappa")


@leaves_the_small_ball.proof
def _by_the_later_half(d, A, B, H, kappa):
    G, F = block([H, B]), excitation(A, B, H, kappa)
    chances = total(lambda t: outside_ball(A, B, H, F, t), 1, t)
    with d.suppose(t >= 0):
        tail = d.use(gaussian_tail(A, B, H, F, t + 1))
    early = d.induction(chances >= 0, on=t, step=tail)
    late = d.induction(
        chances >= 3 / 10 * (t - kappa), on=t, start=kappa, base=early.at(t=kappa), step=[tail, grows(A, G, kappa, t)]
    )
    return d.qed(by=[late.at(t=2 * kappa), grows(A, G, kappa, 2 * kappa - 1)])


@markov_step.proof
def _by_the_expected_trace(d, n, p, A, B, H, N, delta):
    X, Y, G = matrix_variable("X", n, n), matrix_variable("Y", n, n), excitation(A, B, H, N)
    with d.lemma(n >= 1, Y == Y.T, eig_min(Y) > 0):
        invertible = d.have(det(Y) != 0)
        with d.suppose(psd_leq(X, Y)):
            positive = d.have(psd_leq(0, inv(Y)), by=invertible)
            whitened = d.have(trace(inv(Y) @ X) <= n, by=[invertible, trace_of_product(inv(Y), Y - X), positive])
    invertible = d.use(invertible.at(Y=G))
    with d.suppose(t >= 0, t < N):
        each = d.use(whitened.at(X=excitation(A, B, H, t), Y=G), by=grows(A, block([H, B]), t, N))
    with d.suppose(t <= N):
        summed = d.induction(whitened_energy(A, B, H, t, G) <= (n + p) * t, on=t, step=each)
    markov = d.use(markov_inequality(A, B, H, N, G, (n + p) * N / delta), by=invertible)
    return d.qed(by=[summed.at(t=N), markov, invertible])


def both_channels(d, B, H, M):
    return d.have(norm(block([H, B])) <= 2 * M, by=d.have(norm(block([H, B])) <= norm(H) + norm(B)))


def size_of_the_logarithm(d, n, p, M, K, N, delta, s):
    """With x for det Γ_N / det Γ_κ, the theorem's sum of logarithms is at most 17 n² (1 + log(nMK/δ)) log N."""
    ell, L = d.let("l", 1 + log(n * M * K / delta)), log(N)
    ranges = n >= 1, p >= 1, p <= n, M >= 1, K >= 1, N >= 3, delta > 0, delta < 1
    with d.lemma(*ranges, x > 0, log(x) <= n * log(K * gramian_bound_at(n, N, 2 * M))):
        signs = [d.have(log(z) >= 0, by=log_tangent(1 / z)) for z in (n, M, K, 1 / delta)]
        late = d.have(L >= 1, by=log_tangent(E / N))
        numbers = d.have(log(2) <= 1 and log(3) <= 2 and log(6) <= 2)
        one = d.have(1 <= ell, by=signs)
        products = d.have(1 <= ell <= ell * L and L <= ell * L, by=[one, late])
        inputs = d.have(log(n + p) <= log(2 * n), by=log_tangent((n + p) / (2 * n)))
        markov = d.have(log(s) <= 3 * ell * L, by=[inputs, numbers, products, *signs])
        growth = d.have(2 + L + log(M) <= 3 * ell * L, by=[products, *signs])
        volume = d.have(
            log(x) <= n * ell * L + 6 * n**2 * ell * L,
            by=[
                2 * n**2 * growth,
                n**2 * d.have(log(2) <= 1),
                n * d.have(log(K) <= ell * L, by=[products, *signs]),
                n * late,
            ],
        )
        chance = d.have(log(3 / delta) <= 2 * ell * L, by=[numbers, products, *signs])
        whole = d.have(ell * L >= 1, by=products)
        logarithms = n + p + log(1 / (delta / 3)) + (n + p) * log(s) + log(x)
        summed = d.have(
            logarithms <= (2 + 9 * n + 6 * n**2) * ell * L,
            by=[(n + p) * markov, volume, chance, 2 * n * whole, 3 * (n - p) * whole],
        )
        return d.have(logarithms <= 17 * n**2 * ell * L, by=[summed, (11 * n**2 - 9 * n - 2) * whole]), one


@samples_from_the_gramian.proof
def _by_the_least_squares_theorem(d, n, p, r, A, B, H, M, K, kappa, c, C, N, epsilon, delta):
    G, sigma, s = d.let("G", block([H, B])), d.let("sigma", norm(H)), d.let("s", (n + p) * N / (delta / 3))
    first, last = d.let("F", gramian(A, G, kappa)), d.let("Gamma", gramian(A, G, N))
    rate, ell = sharp_rate(C, n, M, sigma, K, kappa, epsilon, delta), 1 + log(n * M * K / delta)
    system = {"n": n, "p": p, "r": r, "A": A, "B": B, "H": H}
    with d.lemma(c >= 1):
        polynomial_in_c = d.have(2 * c * log(2 * c) <= 4 * c**2, by=2 * c * d.use(log_tangent(2 * c)))
    logarithms, at_least_one = size_of_the_logarithm(d, n, p, M, K, N, delta, s)
    with d.lemma(n >= 1, M >= 1, K >= 1, delta > 0, delta < 1):
        at_least_one = d.have(1 <= ell, by=[d.have(log(z) >= 0, by=log_tangent(1 / z)) for z in (n, M, K, 1 / delta)])
    with d.lemma(
        n >= 1,
        C >= 1,
        K >= 1,
        kappa >= 1,
        epsilon > 0,
        y >= 1,
        34 * C * n**2 * (kappa + x**2 * K / epsilon**2) * y <= c,
        2 * c * log(2 * c) <= N,
    ):
        factor = d.have(C * n**2 * y >= 1)
        large = d.have(
            c >= 34 * kappa, by=[(kappa + x**2 * K / epsilon**2) * factor, d.have(x**2 * K / epsilon**2 >= 0)]
        )
        beyond = d.have(
            N >= 34 * kappa,
            by=[large, 2 * c * d.have(log(2 * c) >= 1 / 2, by=[large, d.use(log_tangent(1 / (2 * c)), by=large)])],
        )
    with d.suppose(rate <= c, constant(3 / 20) <= C, 2 * c * log(2 * c) <= N):
        long = d.use(beyond.at(x=sigma, y=ell), by=at_least_one)
        later = d.use(grows(A, G, kappa, N), by=long)
        floor = d.have(psd_leq(1 / K * eye(n), first), by=1 / K * d.have(psd_leq(eye(n), K * first)))
        ceiling = corollary_c1(d, A, G, N, 2 * M, by=both_channels(d, B, H, M))
        volumes = determinant_ratio(d, first, last, K, gramian_bound_at(n, N, 2 * M), by=[floor, later, ceiling])
        wider = d.have(s >= 1)
        ordered = d.have(psd_leq(first, s * last), by=[later, (s - 1) * d.have(psd_leq(0, last)), wider])
        small_ball = d.use(leaves_the_small_ball.at(**system, kappa=kappa))
        markov = d.use(
            markov_step.at(**system, N=N, delta=delta / 3),
            by=d.have(eig_min(last) > 0, by=d.have(1 / K <= eig_min(last), by=[floor, later])),
        )
        size = d.use(logarithms.at(x=det(last) / det(first)), by=[volumes, long])
        weight = C * (2 * kappa + sigma**2 / (1 / K * epsilon**2))
        late = d.have(log(N) >= 0, by=log_tangent(1 / N))
        spare = d.have(C * n**2 * sigma**2 * K / epsilon**2 * ell * log(N) >= 0, by=[late, at_least_one])
        enough = d.have(
            weight * size.statement.args[0] <= N,
            by=[weight * size, log(N) * d.have(rate <= c), late, spare, d.use(logarithm_step.at(c=c, N=N)), volumes],
        )
        theorem = least_squares(A, B, H, first, last, s, 1 / K, sigma, 2 * kappa, 3 / 20, C, N, epsilon, delta / 3)
        accurate = d.use(theorem, by=[floor, ordered, wider, volumes, small_ball, markov, enough])
    return d.qed(by=[polynomial_in_c, accurate])


def at_least_one(d, first, *factors):
    product = d.have(first >= 1)
    for factor in factors:
        first, product = first * factor, d.have(first * factor >= 1, by=factor * product)
    return product


def polynomially_many(d, n, p, r, A, B, H, M, bound, index, C, N, epsilon, delta, by):
    """theorem-4:samples with its rate raised to a polynomial. The reasons show that Γ_index ⪰ I/bound and bound ≥ 1."""
    with d.lemma(C >= 1, n >= 1, M >= 1, K >= 1, kappa >= 1, epsilon > 0, delta > 0, delta < 1, x >= 0, x <= M):
        sizes, chance = d.have(n * M * K >= 1), d.have(log(1 / delta) >= 0, by=log_tangent(delta))
        logarithm = d.have(
            1 + log(n * M * K / delta) <= n * M * K * (1 + log(1 / delta)),
            by=[log_tangent(n * M * K), log(1 / delta) * sizes, chance],
        )
        scale = d.have(M**2 * K >= 1)
        weight = d.have(
            kappa + x**2 * K / epsilon**2 <= M**2 * K * kappa * (1 + 1 / epsilon**2),
            by=[kappa * scale, K / epsilon**2 * d.have(x**2 <= M**2 * kappa)],
        )
        c = polynomial(C, n, M, K, kappa, epsilon, delta)
        larger = d.have(
            sharp_rate(C, n, M, x, K, kappa, epsilon, delta) <= c,
            by=[
                34 * C * n**2 * (kappa + x**2 * K / epsilon**2) * logarithm,
                34 * C * n**3 * M * K * (1 + log(1 / delta)) * weight,
                chance,
            ],
        )
        positive = d.have(
            c >= 1,
            by=[
                d.have(
                    C * (n * M * K) * (n * M) ** 2 * K * kappa >= 1,
                    by=at_least_one(d, C, n, n, n, M, M, M, K, K, kappa),
                ),
                d.have((1 + 1 / epsilon**2) * (1 + log(1 / delta)) >= 1, by=chance),
            ],
        )
    values = {"K": bound, "kappa": index}
    signs = d.have(0 <= norm(H) <= M)
    larger, positive = (d.use(step.at(x=norm(H), **values), by=[signs, *by]) for step in (larger, positive))
    system = {
        "n": n,
        "p": p,
        "r": r,
        "A": A,
        "B": B,
        "H": H,
        "M": M,
        "C": C,
        "N": N,
        "epsilon": epsilon,
        "delta": delta,
    }
    c = polynomial(C, n, M, bound, index, epsilon, delta)
    general = d.use(samples_from_the_gramian.at(**system, **values, c=c), by=[positive, *by])
    return [general, larger, positive]
