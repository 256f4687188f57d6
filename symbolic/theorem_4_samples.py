"""Appendix F: the three premises of the least-squares theorem, and the samples that it then asks for."""

from lticheck.properties.least_squares import (
    constant,
    excitation,
    gaussian_tail,
    least_squares,
    markov_inequality,
    miss,
    outside_ball,
    whitened_energy,
)
from lticheck.properties.theorem_4_samples import (
    leaves_the_small_ball,
    markov_step,
    samples_from_the_gramian,
    sharp_rate,
)
from lticheck.symbolic.consequences import log_tangent
from lticheck.symbolic.gramian_volumes import corollary_c1, determinant_ratio, gramian_bound_at
from lticheck.symbolic.gramians import grows
from lticheck.symbolic.lemmas import t, x, y
from lticheck.symbolic.theorem_4_rates import C, N, c, delta, epsilon, rate_is_polynomial, samples_suffice

from lticheck import block, det, eig_min, eye, gramian, inv, log, norm, psd_leq, trace
from lticheck.proofs import matrix_variable, total
from lticheck.proofs.textbook.norms import trace_of_product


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
            whitened = d.have(trace(inv(Y) @ X) <= n, by=[invertible, trace_of_product(inv(Y), Y - X)])
    invertible = d.use(invertible.at(Y=G))
    with d.suppose(t >= 0, t < N):
        each = d.use(whitened.at(X=excitation(A, B, H, t), Y=G), by=grows(A, block([H, B]), t, N))
    with d.suppose(t <= N):
        summed = d.induction(whitened_energy(A, B, H, t, G) <= (n + p) * t, on=t, step=each)
    markov = d.use(markov_inequality(A, B, H, N, G, (n + p) * N / delta), by=invertible)
    return d.qed(by=[summed.at(t=N), markov, invertible])


@samples_from_the_gramian.proof
def _by_the_least_squares_theorem(d, n, p, r, A, B, H, M, K, kappa, c, C, N, epsilon, delta):
    G, sigma, s = d.let("G", block([H, B])), d.let("sigma", norm(H)), d.let("s", (n + p) * N / (delta / 3))
    first, last = d.let("F", gramian(A, G, kappa)), d.let("Gamma", gramian(A, G, N))
    system = {"n": n, "p": p, "r": r, "A": A, "B": B, "H": H}
    with d.lemma(c >= 1):
        polynomial_in_c = d.have(2 * c * log(2 * c) <= 4 * c**2, by=2 * c * d.use(log_tangent(2 * c)))
    long, enough = samples_suffice(d)
    rate = sharp_rate(C, n, M, sigma, K, kappa, epsilon, delta)
    with d.suppose(rate <= c, constant(3 / 20) <= C, 2 * c * log(2 * c) <= N):
        long = d.use(long.at(sigma=sigma))
        # I/K ⪯ Γ_κ ⪯ Γ_N, and Corollary C.1 bounds Γ_N.
        floor = d.have(psd_leq(1 / K * eye(n), first), by=1 / K * d.have(psd_leq(eye(n), K * first)))
        later = d.use(grows(A, G, kappa, N), by=long)
        both_channels = d.have(norm(G) <= 2 * M)
        ceiling = corollary_c1(d, A, G, N, 2 * M, by=both_channels)
        volumes = determinant_ratio(d, first, last, K, gramian_bound_at(n, N, 2 * M), by=[floor, later, ceiling])
        # The premises of the theorem.
        noise, wider = d.have(psd_leq(H @ H.T, sigma**2 * eye(n))), d.have(s >= 1)
        ordered = d.have(psd_leq(first, s * last), by=[later, (s - 1) * d.have(psd_leq(0, last)), wider])
        small_ball = d.use(leaves_the_small_ball.at(**system, kappa=kappa))
        definite = d.have(eig_min(last) > 0, by=volumes)
        markov = d.use(markov_step.at(**system, N=N, delta=delta / 3), by=definite)
        enough = d.use(enough.at(sigma=sigma, ratio=det(last) / det(first)), by=[volumes, long])
        theorem = least_squares(A, B, H, first, last, s, 1 / K, sigma, 2 * kappa, 3 / 20, C, N, epsilon, delta / 3)
        premises = [noise, floor, ordered, wider, volumes, small_ball, markov, enough]
        accurate = d.have(miss(A, B, H, N, epsilon) <= delta, by=d.use(theorem, by=premises))
    return d.qed(by=[polynomial_in_c, accurate])


def from_the_gramian(A, B, H, M, K, kappa):
    """theorem-4:samples, for a claim that also calls its last arguments C, c, N, epsilon and delta."""
    accuracy = {"C": C, "c": c, "N": N, "epsilon": epsilon, "delta": delta}
    sizes = {"n": A.rows, "p": B.columns, "r": H.columns}
    return samples_from_the_gramian.at(A=A, B=B, H=H, M=M, K=K, kappa=kappa, **sizes, **accuracy)


def polynomially_many(d, A, B, H, M, K, kappa, by):
    """The same with its rate raised to a polynomial. The reasons show that Γ_κ ⪰ I/K and K ≥ 1."""
    noise, general = d.have(0 <= norm(H) <= M), d.use(from_the_gramian(A, B, H, M, K, kappa), by=by)
    larger = d.use(rate_is_polynomial(d).at(sigma=norm(H), K=K, kappa=kappa), by=[noise, *by])
    rate, bound = larger.statement.args
    with d.lemma(x <= y, y <= c):
        chained = d.have(x <= c)
    with d.suppose(bound <= c):
        above = d.use(chained.at(x=rate, y=bound), by=larger)
    return [general, above]
