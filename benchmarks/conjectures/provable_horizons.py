"""True lemmas on powers and sums at a symbolic horizon. Model-written, and used to tune the prover."""

from hypothesis import assume

from lticheck import (
    claim,
    dlyap,
    eig_max,
    eig_min,
    exp,
    eye,
    gramian,
    inv,
    maximum,
    norm,
    psd_leq,
    spectral_radius,
    sqrt,
    trace,
    transient,
)
from lticheck.strategies import matrices, plants

from .appendix import (
    K0,
    K1,
    POSITIVE,
    RATE,
    UNIT,
    M,
    N,
    definite,
    inputs,
    on_inputs,
    on_inputs_of,
    on_states_of,
    optimum,
    outputs,
    partial_sum,
    schur,
    semidefinite,
    square,
    symmetric,
)

LQR = {"S": plants(), "Q": on_states_of, "R": on_inputs_of}
CONTINUOUS_LQR = LQR | {"S": plants(discrete=False)}
STEP = {"n": N, "m": M, "A": square, "B": inputs, "Q": semidefinite, "R": on_inputs}


@claim("radius-below-power", n=N, A=square, k=K1)
def radius_below_power(n, A, k):
    """A power's norm bounds the spectral radius."""
    return spectral_radius(A) ** k <= norm(A**k)


@claim("power-of-contraction", n=N, A=square, r=UNIT, k=K0)
def power_of_contraction(n, A, r, k):
    """The powers of a contraction decay."""
    assume(norm(A) <= r)
    return norm(A**k) <= r**k


@claim("powers-split", n=N, A=square, j=K0, k=K0)
def powers_split(n, A, j, k):
    """The norms of powers are submultiplicative."""
    return norm(A ** (j + k)) <= norm(A**j) * norm(A**k)


@claim("powers-differ", n=N, A=square, B=square, k=K1)
def powers_differ(n, A, B, k):
    """Powers are locally Lipschitz."""
    return norm(A**k - B**k) <= k * maximum(norm(A), norm(B)) ** (k - 1) * norm(A - B)


@claim("contractions-differ", n=N, A=lambda n: matrices(n, max_norm=1), B=lambda n: matrices(n, max_norm=1), k=K0)
def contractions_differ(n, A, B, k):
    """Errors in a contraction add up."""
    return norm(A**k - B**k) <= k * norm(A - B)


@claim("perturbed-power", n=N, A=square, D=square, k=K0)
def perturbed_power(n, A, D, k):
    """The binomial bound on a perturbed power."""
    return norm((A + D) ** k - A**k) <= (norm(A) + norm(D)) ** k - norm(A) ** k


@claim("perturbed-transient", n=N, A=square, D=square, rho=POSITIVE, k=K0)
def perturbed_transient(n, A, D, rho, k):
    """A perturbation slows the decay (Mania, Tu and Recht 2019)."""
    assume(spectral_radius(A) < rho)
    tau = transient(A, rho)
    return norm((A + D) ** k) <= tau * (tau * norm(D) + rho) ** k


@claim("perturbed-transient-difference", n=N, A=square, D=square, rho=POSITIVE, k=K1)
def perturbed_transient_difference(n, A, D, rho, k):
    """And it moves the powers by little (Mania, Tu and Recht 2019)."""
    assume(spectral_radius(A) < rho)
    tau = transient(A, rho)
    return norm((A + D) ** k - A**k) <= k * tau**2 * (tau * norm(D) + rho) ** (k - 1) * norm(D)


@claim("markov-decay", n=N, m=M, A=square, B=inputs, C=outputs, rho=RATE, k=K0)
def markov_decay(n, m, A, B, C, rho, k):
    """The Markov parameters decay."""
    assume(spectral_radius(A) < rho)
    return norm(C @ A**k @ B) <= norm(C) * norm(B) * transient(A, rho) * rho**k


@claim("transient-by-certificate", n=N, A=square, P=definite, rho=RATE)
def transient_by_certificate(n, A, P, rho):
    """A Lyapunov function bounds the transient."""
    assume(spectral_radius(A) < rho and psd_leq(A.T @ P @ A, rho**2 * P))
    return transient(A, rho) <= sqrt(eig_max(P) / eig_min(P))


@claim("power-by-solution", n=N, A=schur, k=K0)
def power_by_solution(n, A, k):
    """The Lyapunov solution bounds every power."""
    p = norm(dlyap(A.T, eye(n)))
    return norm(A**k) ** 2 <= p * (1 - 1 / p) ** k


@claim("optimal-powers", **LQR, k=K0)
def optimal_powers(S, Q, R, k):
    """The optimal closed loop is strongly stable."""
    P, _, F = optimum(S, Q, R)
    return norm(F**k) ** 2 <= norm(P) / eig_min(Q) * (1 - eig_min(Q) / norm(P)) ** k


@claim("energy-decays", n=N, A=square, P=semidefinite, x=lambda n: matrices(n, 1), r=UNIT, k=K0)
def energy_decays(n, A, P, x, r, k):
    """A Lyapunov function decays along a trajectory."""
    assume(psd_leq(A.T @ P @ A, r * P))
    y = A**k @ x
    return trace(y.T @ P @ y) <= r**k * trace(x.T @ P @ x)


@claim("gradient-descent", n=N, H=symmetric, mu=POSITIVE, L=POSITIVE, k=K0)
def gradient_descent(n, H, mu, L, k):
    """Gradient descent on a quadratic converges linearly."""
    assume(psd_leq(mu * eye(n), H) and psd_leq(H, L * eye(n)))
    return norm((eye(n) - H / L) ** k) <= (1 - mu / L) ** k


@claim("exponential-decay", n=N, A=square, gamma=UNIT, k=K0)
def exponential_decay(n, A, gamma, k):
    """A contraction forgets exponentially."""
    assume(norm(A) <= 1 - gamma)
    return norm(A**k) <= exp(-gamma * k)


@claim("telescoping-sum", n=N, A=square, k=K0)
def telescoping_sum(n, A, k):
    """The geometric sum of matrices."""
    return (eye(n) - A) @ partial_sum(lambda i: A**i, k, n) == eye(n) - A**k


@claim("neumann-tail", n=N, A=square, k=K0)
def neumann_tail(n, A, k):
    """The Neumann series converges geometrically."""
    assume(norm(A) < 1)
    return norm(inv(eye(n) - A) - partial_sum(lambda i: A**i, k, n)) <= norm(A) ** k / (1 - norm(A))


@claim("summable-powers", n=N, A=square, rho=RATE, k=K0)
def summable_powers(n, A, rho, k):
    """The norms of a stable matrix's powers are summable."""
    assume(spectral_radius(A) < rho)
    return sum(norm(A**i) for i in range(k)) <= transient(A, rho) / (1 - rho)


@claim("summable-squares", n=N, A=schur, k=K0)
def summable_squares(n, A, k):
    """The trace of the Lyapunov solution bounds the energy of the powers."""
    return sum(norm(A**i, "fro") ** 2 for i in range(k)) <= trace(dlyap(A, eye(n)))


@claim("step-response", n=N, A=square, B=square, gamma=RATE, k=K1)
def step_response(n, A, B, gamma, k):
    """A contraction's step response is bounded."""
    assume(norm(A) <= 1 - gamma)
    return norm(partial_sum(lambda i: A**i @ B, k, n)) <= norm(B) / gamma


@claim("gramian-of-contraction", n=N, m=M, A=square, B=inputs, k=K0)
def gramian_of_contraction(n, m, A, B, k):
    """The Gramians of a strict contraction are bounded."""
    assume(norm(A) < 1)
    return norm(gramian(A, B, k)) <= norm(B) ** 2 / (1 - norm(A) ** 2)


@claim("gramian-by-transient", n=N, m=M, A=square, B=inputs, rho=RATE, k=K1)
def gramian_by_transient(n, m, A, B, rho, k):
    """So are those of any stable system."""
    assume(spectral_radius(A) < rho)
    return norm(gramian(A, B, k)) <= (transient(A, rho) * norm(B)) ** 2 / (1 - rho**2)


@claim("gramian-grows-linearly", n=N, m=M, A=lambda n: matrices(n, max_norm=1), B=inputs, k=K0)
def gramian_grows_linearly(n, m, A, B, k):
    """On the boundary they grow at most linearly."""
    return trace(gramian(A, B, k)) <= k * norm(B, "fro") ** 2


@claim("gramian-splits", n=N, m=M, A=square, B=inputs, j=K0, k=K0)
def gramian_splits(n, m, A, B, j, k):
    """A horizon splits in two."""
    return gramian(A, B, j + k) == gramian(A, B, j) + A**j @ gramian(A, B, k) @ (A**j).T


@claim("series-below-solution", n=N, A=schur, Q=semidefinite, k=K0)
def series_below_solution(n, A, Q, k):
    """The partial sums of the series lie below the solution."""
    return psd_leq(partial_sum(lambda i: (A.T) ** i @ Q @ A**i, k, n), dlyap(A.T, Q))


@claim("weighted-geometric-sum", r=RATE, k=K0)
def weighted_geometric_sum(r, k):
    """The derivative of the geometric series bounds its partial sums."""
    return sum((i + 1) * r**i for i in range(k)) <= 1 / (1 - r) ** 2
