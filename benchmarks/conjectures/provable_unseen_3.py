"""True lemmas of control papers' appendices. A model listed them before any was tried; later they tuned the prover."""

from hypothesis import assume

from lticheck import (
    block,
    claim,
    dare,
    det,
    dlyap,
    eig_max,
    eig_min,
    exp,
    expm,
    eye,
    gramian,
    inv,
    log,
    logdet,
    lyap,
    norm,
    pinv,
    psd_leq,
    sigma_min,
    spectral_abscissa,
    spectral_radius,
    sqrt,
    sqrtm,
    trace,
    transient,
)
from lticheck.strategies import matrices, plants, reals, stabilizing_gains

from .appendix import (
    K0,
    K1,
    POSITIVE,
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
    outputs,
    schur,
    semidefinite,
    square,
    symmetric,
    value,
)

LQR = {"S": plants(), "Q": on_states_of, "R": on_inputs_of}
GAIN = LQR | {"K": lambda S: stabilizing_gains(S)}


@claim("solution-below-certificate", n=N, A=square, Q=definite, P=definite)
def solution_below_certificate(n, A, Q, P):
    assume(psd_leq(A @ P @ A.T - P, -Q))
    return psd_leq(dlyap(A, Q), P)


@claim("solution-trace-perturbation", n=N, A=schur, Q=symmetric, W=symmetric)
def solution_trace_perturbation(n, A, Q, W):
    return abs(trace(dlyap(A, Q)) - trace(dlyap(A, W))) <= trace(dlyap(A, eye(n))) * norm(Q - W)


@claim("solution-of-symmetric", n=N, A=symmetric)
def solution_of_symmetric(n, A):
    assume(norm(A) < 1)
    return dlyap(A, eye(n)) == inv(eye(n) - A @ A)


@claim("solution-bounds-resolvent", n=N, A=schur)
def solution_bounds_resolvent(n, A):
    return norm(inv(eye(n) - A)) <= 2 * norm(dlyap(A.T, eye(n)))


@claim("flow-decay-rate", n=N, A=hurwitz, Q=definite)
def flow_decay_rate(n, A, Q):
    return spectral_abscissa(A) <= -eig_min(Q) / (2 * eig_max(lyap(A.T, Q)))


@claim("h2-of-contraction", n=N, m=M, A=square, B=inputs, C=outputs)
def h2_of_contraction(n, m, A, B, C):
    assume(norm(A) < 1)
    return trace(C @ dlyap(A, B @ B.T) @ C.T) <= norm(C) ** 2 * norm(B, "fro") ** 2 / (1 - norm(A) ** 2)


@claim("riccati-with-output-weight", S=plants(), R=on_inputs_of, K=lambda S: stabilizing_gains(S))
def riccati_with_output_weight(S, R, K):
    Q = S.C.T @ S.C
    return psd_leq(dare(S.A, S.B, Q, R), dlyap((S.A - S.B @ K).T, K.T @ R @ K + Q))


@claim("riccati-with-plus-sign", **LQR)
def riccati_with_plus_sign(S, Q, R):
    P = dare(S.A, S.B, Q, R)
    K = -inv(S.B.T @ P @ S.B + R) @ S.B.T @ P @ S.A
    F = S.A + S.B @ K
    return spectral_radius(F) < 1 and norm(dlyap(F.T, eye(S.n))) <= norm(P) / eig_min(Q)


@claim("riccati-scaling", **LQR, c=reals(1))
def riccati_scaling(S, Q, R, c):
    return psd_leq(dare(S.A, S.B, c * Q, R), c * dare(S.A, S.B, Q, R))


@claim("riccati-lower-bound", **LQR)
def riccati_lower_bound(S, Q, R):
    return psd_leq(Q + S.A.T @ inv(inv(Q) + S.B @ inv(R) @ S.B.T) @ S.A, dare(S.A, S.B, Q, R))


@claim("gain-error-by-value-error", n=N, m=M, A=square, B=inputs, R=on_inputs, X=semidefinite, Y=semidefinite)
def gain_error_by_value_error(n, m, A, B, R, X, Y):
    K, L = feedback(A, B, R, X), feedback(A, B, R, Y)
    return norm(L - K) <= norm(B) * norm(A - B @ K) * norm(X - Y) / eig_min(R)


@claim("kalman-volume", n=N, m=M, P=definite, C=outputs, V=on_inputs)
def kalman_volume(n, m, P, C, V):
    return det(filtered(P, C, V)) == det(P) * det(V) / det(C @ P @ C.T + V)


@claim("kalman-prediction-monotone", n=N, m=M, A=square, C=outputs, V=on_inputs, P=semidefinite, D=semidefinite)
def kalman_prediction_monotone(n, m, A, C, V, P, D):
    return psd_leq(A @ filtered(P, C, V) @ A.T, A @ filtered(P + D, C, V) @ A.T)


@claim("cost-bounds-radius", **GAIN)
def cost_bounds_radius(S, Q, R, K):
    P = value(S, Q, R, K)
    return spectral_radius(S.A - S.B @ K) ** 2 <= 1 - eig_min(Q) / norm(P)


@claim("power-with-square-root-rate", n=N, A=square, P=definite, r=UNIT, k=K1)
def power_with_square_root_rate(n, A, P, r, k):
    assume(psd_leq(A @ P @ A.T, r**2 * P))
    return norm(A**k) <= sqrt(norm(P) * norm(inv(P))) * r**k


@claim("power-by-any-solution", n=N, A=schur, Q=definite, k=K1)
def power_by_any_solution(n, A, Q, k):
    P = dlyap(A.T, Q)
    return psd_leq((A**k).T @ P @ A**k, (1 - eig_min(Q) / eig_max(P)) ** k * P)


@claim("power-floor", n=N, A=square, k=K1)
def power_floor(n, A, k):
    return sigma_min(A**k) >= sigma_min(A) ** k


@claim("power-of-switched-pair", n=N, A=square, B=square, P=definite, r=UNIT, j=K0, k=K0)
def power_of_switched_pair(n, A, B, P, r, j, k):
    assume(psd_leq(A.T @ P @ A, r * P) and psd_leq(B.T @ P @ B, r * P))
    T = A**j @ B**k
    return psd_leq(T.T @ P @ T, r ** (j + k) * P)


@claim("markov-parameter-error", n=N, m=M, A=square, F=square, B=inputs, r=UNIT, k=K1)
def markov_parameter_error(n, m, A, F, B, r, k):
    assume(norm(A) <= r and norm(F) <= r)
    return norm(A**k @ B - F**k @ B) <= k * r ** (k - 1) * norm(A - F) * norm(B)


@claim("sum-of-squared-norms", n=N, A=square, r=RATE, k=K1)
def sum_of_squared_norms(n, A, r, k):
    assume(spectral_radius(A) < r)
    return sum(norm(A**i) ** 2 for i in range(k)) <= transient(A, r) ** 2 / (1 - r**2)


@claim("gramian-below-identity-solution", n=N, m=M, A=schur, B=inputs, k=K1)
def gramian_below_identity_solution(n, m, A, B, k):
    return norm(gramian(A, B, k)) <= norm(B) ** 2 * norm(dlyap(A, eye(n)))


@claim("gramian-by-blocks", n=N, m=M, A=square, B=inputs, k=K1)
def gramian_by_blocks(n, m, A, B, k):
    return logdet(eye(n) + gramian(A, B, k)) <= logdet(eye(n) + gramian(A, B, k + 1))


@claim("pseudo-inverse-of-perturbed", n=N, m=M, X=inputs, E=inputs)
def pseudo_inverse_of_perturbed(n, m, X, E):
    assume(norm(E) < sigma_min(X))
    return norm(pinv(X + E)) <= 1 / (sigma_min(X) - norm(E))


@claim("regression-residual", n=N, m=M, X=inputs, Y=lambda n: matrices(n, 2))
def regression_residual(n, m, X, Y):
    return psd_leq(Y.T @ X @ pinv(X.T @ X) @ X.T @ Y, Y.T @ Y)


@claim("contraction-as-blocks", n=N, m=M, X=inputs, g=POSITIVE)
def contraction_as_blocks(n, m, X, g):
    assume(psd_leq(0, block([[g * eye(n), X], [X.T, g * eye(m)]])))
    return norm(X) <= g


@claim("leverage-after-update", n=N, V=definite, x=lambda n: matrices(n, 1))
def leverage_after_update(n, V, x):
    h = trace(x.T @ inv(V) @ x)
    return trace(x.T @ inv(V + x @ x.T) @ x) == h / (1 + h)


@claim("logdet-by-norm", n=N, P=definite, D=semidefinite)
def logdet_by_norm(n, P, D):
    return logdet(P + D) - logdet(P) <= n * log(1 + norm(D) / eig_min(P))


@claim("trace-of-perturbed-cost", n=N, P=semidefinite, A=square, B=square)
def trace_of_perturbed_cost(n, P, A, B):
    return abs(trace(A.T @ P @ A) - trace(B.T @ P @ B)) <= norm(P) * norm(A + B, "fro") * norm(A - B, "fro")


@claim("flow-of-dissipative", n=N, A=square, a=POSITIVE, t=reals(0, 10))
def flow_of_dissipative(n, A, a, t):
    assume(eig_max(A + A.T) <= -2 * a)
    return norm(expm(A * t)) <= exp(-a * t)


@claim("inverse-root-perturbation", n=N, P=definite, Q=definite)
def inverse_root_perturbation(n, P, Q):
    assume(psd_leq(P, Q))
    return norm(inv(sqrtm(Q)) @ sqrtm(P)) <= 1
