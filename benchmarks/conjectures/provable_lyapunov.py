"""True lemmas on Lyapunov equations, Gramians and stability. Model-written, and used to tune the prover."""

import math
from fractions import Fraction

from hypothesis import assume

from lticheck import (
    claim,
    det,
    dlyap,
    eig_max,
    eig_min,
    eye,
    gramian,
    h2_norm,
    inv,
    lyap,
    norm,
    psd_leq,
    sigma_min,
    spectral_abscissa,
    spectral_radius,
    sqrt,
    trace,
    transient,
    zeros,
)
from lticheck.strategies import plants, reals

from .appendix import (
    K0,
    POSITIVE,
    RATE,
    UNIT,
    M,
    N,
    definite,
    hurwitz,
    inputs,
    on_inputs,
    on_inputs_of,
    on_states_of,
    outputs,
    schur,
    semidefinite,
    square,
    symmetric,
)

LQR = {"S": plants(), "Q": on_states_of, "R": on_inputs_of}
CONTINUOUS_LQR = LQR | {"S": plants(discrete=False)}
STEP = {"n": N, "m": M, "A": square, "B": inputs, "Q": semidefinite, "R": on_inputs}


@claim("above-weight", n=N, A=schur, Q=semidefinite)
def above_weight(n, A, Q):
    """The solution lies above its constant term."""
    return psd_leq(Q, dlyap(A.T, Q))


@claim("linear", n=N, A=schur, Q=symmetric, W=symmetric, c=reals())
def linear(n, A, Q, W, c):
    """The solution is linear in its constant term."""
    return dlyap(A, Q + c * W) == dlyap(A, Q) + c * dlyap(A, W)


@claim("duality", n=N, A=schur, Q=semidefinite, W=semidefinite)
def duality(n, A, Q, W):
    """The cost is the same from the value and from the covariance."""
    return trace(dlyap(A.T, Q) @ W) == trace(Q @ dlyap(A, W))


@claim("supersolution", n=N, A=schur, Q=symmetric, P=symmetric)
def supersolution(n, A, Q, P):
    """A solution of the Lyapunov inequality lies above that of the equation."""
    assume(psd_leq(A.T @ P @ A - P + Q, zeros(n, n)))
    return psd_leq(dlyap(A.T, Q), P)


@claim("value-contracts", n=N, A=schur, Q=definite)
def value_contracts(n, A, Q):
    """The solution is a Lyapunov function with an explicit rate."""
    P = dlyap(A.T, Q)
    return psd_leq(A.T @ P @ A, (1 - eig_min(Q) / norm(P)) * P)


@claim("radius-from-solution", n=N, A=schur)
def radius_from_solution(n, A):
    """A small solution means a large margin of stability."""
    return spectral_radius(A) <= sqrt(1 - 1 / norm(dlyap(A.T, eye(n))))


@claim("solution-above-margin", n=N, A=schur, Q=definite)
def solution_above_margin(n, A, Q):
    """A slow mode makes the solution large."""
    return eig_min(Q) / (1 - spectral_radius(A) ** 2) <= eig_max(dlyap(A, Q))


@claim("dynamics-below-solution", n=N, A=schur)
def dynamics_below_solution(n, A):
    """The solution bounds the dynamics."""
    return norm(A) ** 2 <= norm(dlyap(A, eye(n))) - 1


@claim("solution-floor", n=N, A=schur, Q=semidefinite)
def solution_floor(n, A, Q):
    """The least singular value of the dynamics raises the least eigenvalue."""
    return eig_min(Q) <= (1 - sigma_min(A) ** 2) * eig_min(dlyap(A, Q))


@claim("trace-bound", n=N, A=schur, Q=semidefinite)
def trace_bound(n, A, Q):
    """The stationary energy is at most the injected energy times a gain."""
    return trace(dlyap(A, Q)) <= trace(Q) * norm(dlyap(A.T, eye(n)))


@claim("trace-of-contraction", n=N, A=square, Q=semidefinite)
def trace_of_contraction(n, A, Q):
    """The same for a contraction."""
    assume(norm(A) < 1)
    return trace(dlyap(A, Q)) <= trace(Q) / (1 - norm(A) ** 2)


@claim("weight-perturbation", n=N, A=schur, Q=symmetric, W=symmetric)
def weight_perturbation(n, A, Q, W):
    """The solution is Lipschitz in its constant term."""
    return norm(dlyap(A.T, Q) - dlyap(A.T, W)) <= norm(dlyap(A.T, eye(n))) * norm(Q - W)


@claim("difference-equation", n=N, A=schur, F=schur, Q=symmetric)
def difference_equation(n, A, F, Q):
    """The difference of two solutions solves a Lyapunov equation."""
    Y = dlyap(F, Q)
    return Y - dlyap(A, Q) == dlyap(A, F @ Y @ F.T - A @ Y @ A.T)


@claim("change-of-basis", n=N, A=schur, T=square, Q=symmetric)
def change_of_basis(n, A, T, Q):
    """The solution transforms by congruence."""
    assume(det(T) != 0)
    return dlyap(T @ A @ inv(T), T @ Q @ T.T) == T @ dlyap(A, Q) @ T.T


@claim("stability-certificate", n=N, A=square, P=definite, Q=definite)
def stability_certificate(n, A, P, Q):
    """Lyapunov's theorem."""
    assume(psd_leq(A.T @ P @ A + Q, P))
    return spectral_radius(A) < 1


@claim("decay-certificate", n=N, A=square, P=definite, r=UNIT)
def decay_certificate(n, A, P, r):
    """A contraction in a weighted norm bounds the spectral radius."""
    assume(psd_leq(A @ P @ A.T, r**2 * P))
    return spectral_radius(A) <= r


@claim("robust-stability", n=N, A=schur, D=square)
def robust_stability(n, A, D):
    """A small perturbation keeps a system stable."""
    assume(norm(D) <= 1 / (4 * norm(dlyap(A.T, eye(n)))))
    return spectral_radius(A + D) < 1


@claim("robust-solution", n=N, A=schur, D=square)
def robust_solution(n, A, D):
    """It at most doubles the solution."""
    P = dlyap(A, eye(n))
    assume(norm(D) * norm(P) <= Fraction(1, 5))
    return psd_leq(dlyap(A + D, eye(n)), 2 * P)


@claim("gramian-below-limit", n=N, m=M, A=schur, B=inputs, k=K0)
def gramian_below_limit(n, m, A, B, k):
    """A finite Gramian lies below the infinite one."""
    return psd_leq(gramian(A, B, k), gramian(A, B, math.inf))


@claim("gramian-recursion", n=N, m=M, A=square, B=inputs, k=K0)
def gramian_recursion(n, m, A, B, k):
    """The Gramian obeys the recursion of a covariance."""
    return gramian(A, B, k + 1) == A @ gramian(A, B, k) @ A.T + B @ B.T


@claim("gramian-horizons", n=N, m=M, A=square, B=inputs, j=K0, k=K0)
def gramian_horizons(n, m, A, B, j, k):
    """A longer horizon has a larger Gramian."""
    return psd_leq(gramian(A, B, j), gramian(A, B, j + k))


@claim("gramian-input-scale", n=N, m=M, A=square, B=inputs, k=K0)
def gramian_input_scale(n, m, A, B, k):
    """The inputs scale the Gramian at most by their norm."""
    return psd_leq(gramian(A, B, k), norm(B) ** 2 * gramian(A, eye(n), k))


@claim("h2-by-observability", n=N, m=M, A=schur, B=inputs, C=outputs)
def h2_by_observability(n, m, A, B, C):
    """The H2 norm from the observability Gramian."""
    return h2_norm(A, B, C) ** 2 == trace(B.T @ dlyap(A.T, C.T @ C) @ B)


@claim("h2-bound", n=N, m=M, A=schur, B=inputs, C=outputs)
def h2_bound(n, m, A, B, C):
    """The H2 norm is bounded through the Gramian."""
    return h2_norm(A, B, C) <= norm(C, "fro") * sqrt(norm(dlyap(A, B @ B.T)))


@claim("h2-first-markov", n=N, m=M, A=schur, B=inputs, C=outputs)
def h2_first_markov(n, m, A, B, C):
    """The H2 norm is at least the first Markov parameter."""
    return norm(C @ B, "fro") <= h2_norm(A, B, C)


@claim("solution-by-transient", n=N, A=square, Q=semidefinite, rho=RATE)
def solution_by_transient(n, A, Q, rho):
    """The solution is bounded through the transient."""
    assume(spectral_radius(A) < rho)
    return norm(dlyap(A.T, Q)) <= transient(A, rho) ** 2 * norm(Q) / (1 - rho**2)


@claim("flow-monotone", n=N, A=hurwitz, Q=symmetric, W=symmetric)
def flow_monotone(n, A, Q, W):
    """In continuous time too, the solution grows with its constant term."""
    assume(psd_leq(Q, W))
    return psd_leq(lyap(A, Q), lyap(A, W))


@claim("flow-dissipative", n=N, A=square, Q=semidefinite, a=POSITIVE)
def flow_dissipative(n, A, Q, a):
    """A negative logarithmic norm bounds the solution."""
    assume(psd_leq(A + A.T, -2 * a * eye(n)))
    return norm(lyap(A, Q)) <= norm(Q) / (2 * a)


@claim("flow-abscissa", n=N, A=hurwitz, Q=definite)
def flow_abscissa(n, A, Q):
    """The solution bounds the spectral abscissa."""
    return spectral_abscissa(A) <= -eig_min(Q) / (2 * eig_max(lyap(A.T, Q)))


@claim("flow-robust", n=N, A=hurwitz, Q=definite, D=square)
def flow_robust(n, A, Q, D):
    """Patel and Toda's bound on a perturbation that keeps a system stable."""
    assume(2 * norm(D) * norm(lyap(A.T, Q)) < eig_min(Q))
    return spectral_abscissa(A + D) < 0


@claim("flow-perturbation", n=N, A=hurwitz, F=hurwitz, Q=semidefinite)
def flow_perturbation(n, A, F, Q):
    """The continuous solution is locally Lipschitz in the dynamics."""
    return norm(lyap(A, Q) - lyap(F, Q)) <= 2 * norm(lyap(A, eye(n))) * norm(A - F) * norm(lyap(F, Q))


@claim("flow-trace-floor", n=N, A=hurwitz, Q=semidefinite)
def flow_trace_floor(n, A, Q):
    """Fast dynamics are needed for a small solution."""
    return trace(Q) <= 2 * norm(A) * trace(lyap(A, Q))


@claim("flow-h2", n=N, m=M, A=hurwitz, B=inputs, C=outputs)
def flow_h2(n, m, A, B, C):
    """A system and its dual have one H2 norm."""
    return h2_norm(A, B, C, discrete=False) == h2_norm(A.T, C.T, B.T, discrete=False)
