"""True lemmas of control papers' appendices. A model listed them before any was tried; later they tuned the prover."""

import math

from hypothesis import assume

from lticheck import (
    block,
    claim,
    dare,
    dlyap,
    eig_min,
    exp,
    expm,
    eye,
    gramian,
    inv,
    logdet,
    lyap,
    maximum,
    minimum,
    norm,
    pinv,
    psd_leq,
    sigma_min,
    spectral_radius,
    sqrt,
    sqrtm,
    trace,
    transient,
    zeros,
)
from lticheck.strategies import matrices, plants, reals, stabilizing_gains

from .appendix import (
    K0,
    K1,
    RATE,
    UNIT,
    M,
    N,
    definite,
    feedback,
    filtered,
    hurwitz,
    inputs,
    on_inputs,
    on_inputs_of,
    on_states_of,
    optimum,
    outputs,
    riccati_step,
    schur,
    semidefinite,
    square,
    symmetric,
    value,
)

LQR = {"S": plants(), "Q": on_states_of, "R": on_inputs_of}
GAIN = LQR | {"K": lambda S: stabilizing_gains(S)}


@claim(
    "solution-by-strong-stability",
    n=N,
    H=lambda n: matrices(n, full_rank=True),
    L=square,
    Q=semidefinite,
    kappa=reals(1),
    gamma=RATE,
)
def solution_by_strong_stability(n, H, L, Q, kappa, gamma):
    assume(norm(L) <= 1 - gamma)
    assume(norm(H) * norm(inv(H)) <= kappa)
    return norm(dlyap(H @ L @ inv(H), Q)) <= kappa**2 / gamma * norm(Q)


@claim("solution-trace-floor", n=N, A=schur, Q=semidefinite)
def solution_trace_floor(n, A, Q):
    return trace(dlyap(A, Q)) >= trace(Q) / (1 - sigma_min(A) ** 2)


@claim("solution-of-square", n=N, A=schur, Q=symmetric)
def solution_of_square(n, A, Q):
    return dlyap(A, Q) == dlyap(A @ A, Q + A @ Q @ A.T)


@claim("solution-scaled-dynamics", n=N, A=schur, Q=semidefinite, g=UNIT)
def solution_scaled_dynamics(n, A, Q, g):
    return psd_leq(dlyap(g * A, Q), dlyap(A, Q))


@claim("two-gramians-one-trace", n=N, m=M, A=schur, B=inputs, C=outputs)
def two_gramians_one_trace(n, m, A, B, C):
    return trace(C @ gramian(A, B, math.inf) @ C.T) == trace(B.T @ dlyap(A.T, C.T @ C) @ B)


@claim("flow-norm-floor", n=N, A=hurwitz, Q=semidefinite)
def flow_norm_floor(n, A, Q):
    return norm(Q) <= 2 * norm(A) * norm(lyap(A, Q))


@claim("riccati-norm-floor", **LQR)
def riccati_norm_floor(S, Q, R):
    assume(psd_leq(eye(S.n), Q) and psd_leq(eye(S.m), R))
    P, K, F = optimum(S, Q, R)
    return norm(P) >= 1 and norm(K) <= sqrt(norm(P)) and norm(F) <= sqrt(norm(P))


@claim("riccati-more-inputs", S=plants(), Q=on_states_of, R=on_inputs_of, c=reals(1))
def riccati_more_inputs(S, Q, R, c):
    return psd_leq(dare(S.A, S.B, Q, R), dare(S.A, S.B, Q, c * R))


@claim("riccati-closed-loop-form", **LQR)
def riccati_closed_loop_form(S, Q, R):
    P, _, F = optimum(S, Q, R)
    return F == inv(eye(S.n) + S.B @ inv(R) @ S.B.T @ P) @ S.A


@claim(
    "riccati-map-difference", n=N, m=M, A=square, B=inputs, Q=semidefinite, R=on_inputs, X=semidefinite, Y=semidefinite
)
def riccati_map_difference(n, m, A, B, Q, R, X, Y):
    assume(psd_leq(Y, X))
    F = A - B @ feedback(A, B, R, Y)
    return norm(riccati_step(A, B, Q, R, X) - riccati_step(A, B, Q, R, Y)) <= norm(F) ** 2 * norm(X - Y)


@claim("kalman-information", n=N, m=M, P=definite, C=outputs, V=on_inputs)
def kalman_information(n, m, P, C, V):
    return inv(filtered(P, C, V)) == inv(P) + C.T @ inv(V) @ C


@claim("kalman-below-open-loop", n=N, m=M, A=schur, C=outputs, W=definite, V=on_inputs)
def kalman_below_open_loop(n, m, A, C, W, V):
    return trace(dare(A.T, C.T, W, V)) <= trace(dlyap(A, W))


@claim("cost-difference-of-two-gains", **GAIN, L=lambda S: stabilizing_gains(S))
def cost_difference_of_two_gains(S, Q, R, K, L):
    P = value(S, Q, R, K)
    E, D = (R + S.B.T @ P @ S.B) @ K - S.B.T @ P @ S.A, L - K
    advantage = D.T @ E + E.T @ D + D.T @ (R + S.B.T @ P @ S.B) @ D
    return value(S, Q, R, L) - P == dlyap((S.A - S.B @ L).T, advantage)


@claim("power-perturbation-of-contraction", n=N, A=square, D=square, k=K0)
def power_perturbation_of_contraction(n, A, D, k):
    return norm((A + D) ** k - A**k) <= (norm(A) + norm(D)) ** k - norm(A) ** k


@claim("power-of-nearby-matrix", n=N, A=square, D=square, r=RATE, k=K1)
def power_of_nearby_matrix(n, A, D, r, k):
    assume(spectral_radius(A) < r)
    tau = transient(A, r)
    assume(norm(D) <= (1 - r) / (2 * tau))
    return norm((A + D) ** k) <= tau * ((1 + r) / 2) ** k


@claim("power-in-frobenius-norm", n=N, A=square, k=K1)
def power_in_frobenius_norm(n, A, k):
    return norm(A**k, "fro") <= norm(A) ** (k - 1) * norm(A, "fro")


@claim("power-decays-exponentially", n=N, A=square, gamma=UNIT, k=K0)
def power_decays_exponentially(n, A, gamma, k):
    assume(norm(A) <= 1 - gamma)
    return norm(A**k) <= exp(-gamma * k)


@claim("gramian-doubles", n=N, m=M, A=square, B=inputs, k=K1)
def gramian_doubles(n, m, A, B, k):
    return norm(gramian(A, B, 2 * k)) <= (1 + norm(A**k) ** 2) * norm(gramian(A, B, k))


@claim("gramian-of-rotation", n=N, A=lambda n: matrices(n, orthogonal=True), k=K1)
def gramian_of_rotation(n, A, k):
    return gramian(A, eye(n), k) == k * eye(n)


@claim("weighted-tail-sum", n=N, A=square, k=K1, h=K0)
def weighted_tail_sum(n, A, k, h):
    assume(norm(A) < 1)
    return norm(sum((A**i for i in range(h, h + k)), zeros(n, n))) <= norm(A) ** h / (1 - norm(A))


@claim("least-squares-error", n=N, m=M, X=inputs, T=lambda m: matrices(m, 2), W=lambda n: matrices(n, 2))
def least_squares_error(n, m, X, T, W):
    assume(eig_min(X.T @ X) > 0)
    return norm(pinv(X) @ (X @ T + W) - T) <= norm(X.T @ W) / eig_min(X.T @ X)


@claim("schur-complement-monotone", n=N, m=M, A=definite, B=inputs, D=semidefinite)
def schur_complement_monotone(n, m, A, B, D):
    return psd_leq(B.T @ inv(A + D) @ B, B.T @ inv(A) @ B)


@claim("block-triangular-radius", n=N, m=M, A=square, B=inputs, D=lambda m: matrices(m))
def block_triangular_radius(n, m, A, B, D):
    return spectral_radius(block([[A, B], [zeros(m, n), D]])) <= maximum(spectral_radius(A), spectral_radius(D))


@claim("gram-perturbation", n=N, m=M, X=inputs, E=inputs)
def gram_perturbation(n, m, X, E):
    return eig_min((X + E).T @ (X + E)) >= eig_min(X.T @ X) / 2 - norm(E) ** 2


@claim("potential-step", n=N, V=definite, x=lambda n: matrices(n, 1))
def potential_step(n, V, x):
    return minimum(1, trace(x.T @ inv(V) @ x)) <= 2 * (logdet(V + x @ x.T) - logdet(V))


@claim("logdet-midpoint", n=N, P=definite, Q=definite)
def logdet_midpoint(n, P, Q):
    return logdet((P + Q) / 2) >= (logdet(P) + logdet(Q)) / 2


@claim("trace-of-inverse-falls", n=N, P=definite, D=semidefinite)
def trace_of_inverse_falls(n, P, D):
    return trace(inv(P + D)) >= trace(inv(P)) - trace(inv(P) @ D @ inv(P))


@claim("euler-step-error", n=N, A=square, h=UNIT)
def euler_step_error(n, A, h):
    return norm(expm(h * A) - eye(n) - h * A) <= h**2 * norm(A) ** 2 * exp(h * norm(A)) / 2


@claim("sampled-flow-is-stable", n=N, A=hurwitz, h=reals(0, 5, exclude_low=True))
def sampled_flow_is_stable(n, A, h):
    return spectral_radius(expm(h * A)) < 1


@claim("relative-perturbation", n=N, P=definite, Q=symmetric, e=RATE)
def relative_perturbation(n, P, Q, e):
    assume(norm(inv(sqrtm(P)) @ (Q - P) @ inv(sqrtm(P))) <= e)
    return psd_leq((1 - e) * P, Q) and psd_leq(Q, (1 + e) * P)
