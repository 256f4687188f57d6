"""What Appendix F takes from Simchowitz, Mania, Tu, Jordan and Recht [9]: one theorem, and two facts of probability.

Here x[t+1] = A x[t] + B u[t] + H w[t] from x[0] = 0, with standard Gaussian u and w, and y[t] holds x[t] and u[t].
"""

from lticheck import block, det, eig_min, eye, gramian, inv, log, psd_leq, trace
from lticheck.proofs import Function, SymbolicMatrix, all_of, implies, imported, total

miss = Function(
    "miss",
    r"\mathbb{{P}}_{{{0}, {1}, {2}}}(\|{0} - \hat A_{{{3}}}\| \ge {4})",
    meaning="A B H N epsilon: the chance that least squares, from N samples under white inputs, errs in A by ε or more",
)
outside_ball = Function(
    "outside_ball",
    r"\mathrm{{out}}_{{{4}}}({3}; {0}, {1}, {2})",
    meaning="A B H F t: the least chance, over directions v, times j and pasts up to j, that "
    "(v′y[j+t])² ≥ v′ diag(F, I) v",
)
overshoot = Function(
    "overshoot",
    r"\mathrm{{over}}_{{{3}}}({5}, {4}; {0}, {1}, {2})",
    meaning="A B H N G s: the chance that the sum of y[t] y[t]′ over t < N is not below s diag(G, I)",
)
constant = Function(
    "least_squares_constant",
    r"C_{{\mathrm{{LS}}}}({0})",
    meaning="q: the constant of the least-squares theorem, which depends only on the small-ball chance q",
)


def excitation(A, B, H, k):
    """Γ_k, under both the noise and the input."""
    return gramian(A, block([H, B]), k)


def small_ball_average(A, B, H, F, k):
    return total(lambda t: outside_ball(A, B, H, F, t), 1, k) / k


def _fit(A, B, H, *covariances):
    n = A.rows
    squares = [all_of(X.rows == n, X.columns == n) for X in (A, *covariances)]
    return all_of(B.rows == n, H.rows == n, *squares, *[X.equals(X.T) for X in covariances])


@imported(
    "theorem-4:least-squares",
    reason="It is imported from [9, Theorem 2.4], and the paper does not give its constant. Its three premises are "
    "shown in theorem-4:samples.",
    where="Appendix F, after (F.2)",
    latex=r"N \ge \frac{\mathrm{poly}(n, \log 1/\delta, M)}{\epsilon^2 \sigma_{\min}(\Gamma_\kappa)} "
    r"\log\det(\bar\Gamma \Gamma_{\mathrm{sb}}^{-1})",
    note="Here Γ_sb = diag(F, I) and Γ̄ = s diag(G, I). Appendix F cites it once as Theorem 2.4 and once as Theorem "
    "4.2. Its display leaves out that N has to exceed the block length k however large ε is.",
)
def least_squares(
    A: SymbolicMatrix,
    B: SymbolicMatrix,
    H: SymbolicMatrix,
    F: SymbolicMatrix,
    G: SymbolicMatrix,
    s,
    least,
    sigma,
    k: int,
    q,
    C,
    N: int,
    epsilon,
    delta,
):
    """Let the noise have variance at most σ² in each direction, let y leave the small ball Γ_sb ⪰ λI with an average
    chance q in each k steps, and let its Gram matrix be below Γ̄ but for a chance δ. Then least squares is ε-accurate
    but for a chance 3δ, once N ≥ C (k + σ²/(λε²)) (n + p + log(1/δ) + log det(Γ̄ Γ_sb⁻¹)).
    """
    I, size = eye(A.rows), A.rows + B.columns
    ranges = all_of(k >= 1, N >= 1, q > 0, epsilon > 0, delta > 0, delta < 1, least > 0, least <= 1, s >= 1)
    ordered = all_of(psd_leq(least * I, F), psd_leq(F, s * G), det(F) > 0, det(G) > 0)
    noise = psd_leq(H @ H.T, sigma**2 * I)
    data = all_of(q <= small_ball_average(A, B, H, F, k), overshoot(A, B, H, N, G, s) <= delta)
    logarithms = size + log(1 / delta) + size * log(s) + log(det(G) / det(F))
    enough = all_of(C >= constant(q), N >= C * (k + sigma**2 / (least * epsilon**2)) * logarithms)
    premises = all_of(_fit(A, B, H, F, G), ranges, ordered, noise, data, enough)
    return implies(premises, miss(A, B, H, N, epsilon) <= 3 * delta)


@imported(
    "theorem-4:gaussian-tail",
    reason="It is the fact of probability in [9, Proposition 3.1]: P(|Z + m| ≥ 1) ≥ P(|Z| ≥ 1) > 0.3 for a standard "
    "Gaussian Z. theorem-4:excitation proves (F.1) from it.",
    where="Appendix F, after (F.2)",
)
def gaussian_tail(A: SymbolicMatrix, B: SymbolicMatrix, H: SymbolicMatrix, F: SymbolicMatrix, t: int):
    """Given the past up to j, y[j+t] is Gaussian with covariance diag(Γ_(t−1), I). So in each direction it exceeds
    its standard deviation with a chance of at least 3/10.
    """
    chance, covered = outside_ball(A, B, H, F, t), psd_leq(F, excitation(A, B, H, t - 1))
    return implies(all_of(_fit(A, B, H, F), t >= 1), all_of(chance >= 0, implies(covered, chance >= 3 / 10)))


def whitened_energy(A, B, H, N, G):
    """The expected sum of y[t]′ diag(G, I)⁻¹ y[t] over t < N."""
    return total(lambda t: trace(inv(G) @ excitation(A, B, H, t)) + B.shape[1], 0, N - 1)


@imported(
    "theorem-4:markov-inequality",
    reason="It is the fact of probability in [9, proof of Theorem 2.1]. theorem-4:markov proves the paper's bound "
    "from it.",
    where="Appendix F, after (F.2)",
)
def markov_inequality(A: SymbolicMatrix, B: SymbolicMatrix, H: SymbolicMatrix, N: int, G: SymbolicMatrix, s):
    """Markov's inequality, for the trace of the whitened Gram matrix."""
    premises = all_of(_fit(A, B, H, G), N >= 0, s > 0, eig_min(G) > 0, det(G) != 0)
    return implies(premises, overshoot(A, B, H, N, G, s) <= whitened_energy(A, B, H, N, G) / s)
