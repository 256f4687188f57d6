"""The deterministic steps of Appendix F. Here S.H stands for [H B], which acts only through HH′ + BB′."""

from fractions import Fraction
from math import factorial

from hypothesis import strategies as st
from lticheck.properties.corollary_c1 import gramian_bound
from lticheck.properties.notation import least_coupling, norm_bound

from lticheck import PI, claim, controllability_index, det, gramian, log, maximum, norm, real, sigma_min, sqrt
from lticheck.quantities.gramian_bounds import coupled_bound
from lticheck.strategies import integers, matrices, reals, systems

# Cut after a positive term, the series of exp(−x²/2) lies above it for every x, and so does its integral.
_SERIES = [Fraction((-1) ** j, 2**j * factorial(j) * (2 * j + 1)) for j in range(9)]


def gaussian_tail(square):
    """A lower bound on P(Z² ≥ square) for a standard Gaussian Z. It is within 1e-9 for square ≤ 1."""
    series = real(0)
    for coefficient in reversed(_SERIES):
        series = series * square + coefficient
    return maximum(1 - sqrt(2 * square / PI) * series, 0)


def variance(S, v, v_u, k):
    return (v.T @ gramian(S.A, S.H, k) @ v)[0, 0] + v_u**2


def chance_outside(ball, now):
    return gaussian_tail(ball / now) if now > 0 else 0


@claim(
    "theorem-4:small-ball",
    where="Appendix F, (F.1)",
    latex=r"\frac{3}{20} \le \frac{1}{2\kappa} \sum_{t=0}^{2\kappa} "
    r"\mathbb{P}\big(|v'y_{t+j}| \ge \sqrt{v'\Gamma_{\mathrm{sb}} v} \mid \bar{\mathcal{F}}_j\big)",
    expect="proved",
    note="Given the past, v′y is Gaussian. The check takes its mean as 0, the worst case, and counts the term t = 0 "
    "as 0.",
    sharp=Fraction(3, 10) / gaussian_tail(real(1)),
    examples=300,
    S=systems(),
    v=lambda S: matrices(S.n, 1, full_rank=True),
    v_u=reals(0),
)
def small_ball(S, v, v_u):
    """Over 2κ steps, v′y is on average at least 3/20 likely to lie outside the ball that Γ_sb sets. Here y holds the
    state and the input, and the direction has a part v along the state and a part of length v_u along the input.
    """
    kappa = controllability_index(S.A, S.H)
    # The past fixes x[j+1], so x[j+t] has covariance Γ_{t−1} for t ≥ 1.
    ball = variance(S, v, v_u, kappa)
    return Fraction(3, 20) <= sum(chance_outside(ball, variance(S, v, v_u, k)) for k in range(2 * kappa)) / (2 * kappa)


@claim(
    "theorem-4:coupled",
    where="Theorem 4, repaired",
    latex=r"\frac{\log\det(\bar\Gamma \Gamma_{\mathrm{sb}}^{-1})}{\sigma_{\min}(\Gamma_\kappa)} \le "
    r"K \Big((n+p) \log\frac{(n+p)N}{\delta} + n \log\big(K e^{2n-2} N^{2n-1} \max\{M^{2n}, 1\}\big)\Big), \quad "
    r"K = \frac{1}{c^2} \Big(1 + \Big(\frac{1+M}{c}\Big)^2\Big)^{\kappa-1}",
    expect="proved",
    uses=["theorem-5:coupled", "corollary-C.1"],
    note="In place of Assumption 2, assume 1/c ≤ poly(n) for the least coupling c of (A, [H B]). Then this bound is "
    "poly^κ(n, M) log(N/δ). This is the only step of Appendix F that used Theorem 5, and theorem-4:repaired is the "
    "whole. Its Γ_sb is printed as Γ_κ, which has the wrong size.",
    sharp=1,
    examples=400,
    S=systems(),
    p=lambda S: st.integers(0, S.n),
    N=lambda S: integers(controllability_index(S.A, S.H), search_to=10**4),
    delta=reals(0, 1, exclude_low=True, exclude_high=True),
)
def samples_with_strong_couplings(S, p, N, delta):
    """The factor log det(Γ̄ Γ_sb⁻¹)/σ_min(Γ_κ) in Appendix F's sample bound is at most log(N/δ) times a polynomial in
    n, M and 1/c to the power κ.
    """
    n, kappa = S.n, controllability_index(S.A, S.H)
    first, last = gramian(S.A, S.H, kappa), gramian(S.A, S.H, N)
    markov = (n + p) * log((n + p) * N / delta)
    K = coupled_bound(norm(S.A), least_coupling(S), kappa) ** 2
    bound = K * (markov + n * log(K * gramian_bound(n, N, norm_bound(S))))
    return (markov + log(det(last) / det(first))) / sigma_min(first) <= bound
