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
    maximum,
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


@claim("solution-trace-by-identity", n=N, A=schur, Q=semidefinite)
def solution_trace_by_identity(n, A, Q):
    return trace(dlyap(A, Q)) <= norm(dlyap(A.T, eye(n))) * trace(Q)


@claim("solution-two-perturbations", n=N, A=schur, Q=symmetric, W=symmetric)
def solution_two_perturbations(n, A, Q, W):
    return norm(dlyap(A.T, Q) - dlyap(A.T, W)) <= norm(dlyap(A.T, eye(n))) * norm(Q - W)


@claim("solution-condition", n=N, A=schur, Q=definite)
def solution_condition(n, A, Q):
    P = dlyap(A.T, Q)
    return spectral_radius(A) <= sqrt(1 - eig_min(Q) / eig_max(P))


@claim("solution-of-contractions", n=N, A=square, F=square, Q=semidefinite, r=RATE)
def solution_of_contractions(n, A, F, Q, r):
    assume(norm(A) <= r and norm(F) <= r)
    return norm(dlyap(A, Q) - dlyap(F, Q)) <= 2 * r * norm(Q) * norm(A - F) / (1 - r**2) ** 2


@claim("flow-identity-dominates", n=N, A=hurwitz, Q=symmetric)
def flow_identity_dominates(n, A, Q):
    return norm(lyap(A, Q)) <= norm(lyap(A, eye(n))) * norm(Q)


@claim("flow-by-log-norm", n=N, A=square, Q=semidefinite)
def flow_by_log_norm(n, A, Q):
    mu = eig_max(A + A.T)
    assume(mu < 0)
    return trace(lyap(A, Q)) <= trace(Q) / -mu


@claim("whitened-dynamics", n=N, A=schur)
def whitened_dynamics(n, A):
    P = dlyap(A.T, eye(n))
    return norm(sqrtm(P) @ A @ inv(sqrtm(P))) ** 2 <= 1 - 1 / norm(P)


@claim("cost-bounds-gain", **GAIN)
def cost_bounds_gain(S, Q, R, K):
    return norm(K) ** 2 <= trace(value(S, Q, R, K)) / eig_min(R)


@claim("cost-two-ways", **GAIN, W=on_states_of)
def cost_two_ways(S, Q, R, K, W):
    return trace(value(S, Q, R, K) @ W) == trace((Q + K.T @ R @ K) @ dlyap(S.A - S.B @ K, W))


@claim("optimal-radius", **LQR)
def optimal_radius(S, Q, R):
    P, _, F = optimum(S, Q, R)
    return spectral_radius(F) ** 2 <= 1 - eig_min(Q) / eig_max(P)


@claim("value-iteration-from-below", **LQR, X=lambda S: matrices(S.n, semidefinite=True))
def value_iteration_from_below(S, Q, R, X):
    P = dare(S.A, S.B, Q, R)
    assume(psd_leq(X, P))
    return psd_leq(riccati_step(S.A, S.B, Q, R, X), P)


@claim("value-iteration-contracts", **LQR, X=lambda S: matrices(S.n, semidefinite=True))
def value_iteration_contracts(S, Q, R, X):
    P, _, F = optimum(S, Q, R)
    return psd_leq(riccati_step(S.A, S.B, Q, R, X) - P, F.T @ (X - P) @ F)


@claim("optimal-cost-is-least", **GAIN, W=on_states_of)
def optimal_cost_is_least(S, Q, R, K, W):
    return trace(dare(S.A, S.B, Q, R) @ W) <= trace(value(S, Q, R, K) @ W)


@claim("filter-gain-bound", n=N, m=M, P=semidefinite, C=outputs, V=on_inputs)
def filter_gain_bound(n, m, P, C, V):
    return norm(P @ C.T @ inv(C @ P @ C.T + V)) ** 2 <= norm(P) / eig_min(V)


@claim("sum-of-power-norms", n=N, A=square, c=POSITIVE, r=RATE, k=K1)
def sum_of_power_norms(n, A, c, r, k):
    assume(spectral_radius(A) < r and transient(A, r) <= c)
    return sum(norm(A**i) for i in range(k)) <= c / (1 - r)


@claim("gramian-trace", n=N, m=M, A=square, B=inputs, k=K1)
def gramian_trace(n, m, A, B, k):
    assume(norm(A) < 1)
    return trace(gramian(A, B, k)) <= norm(B, "fro") ** 2 / (1 - norm(A) ** 2)


@claim("truncated-series", n=N, A=square, Q=semidefinite, k=K1)
def truncated_series(n, A, Q, k):
    assume(norm(A) < 1)
    series = sum((A**i @ Q @ A.T**i for i in range(k)), zeros(n, n))
    return norm(dlyap(A, Q) - series) <= norm(A) ** (2 * k) * norm(Q) / (1 - norm(A) ** 2)


@claim("power-difference-by-maximum", n=N, A=square, B=square, k=K1)
def power_difference_by_maximum(n, A, B, k):
    return norm(A**k - B**k) <= k * maximum(norm(A), norm(B)) ** (k - 1) * norm(A - B)


@claim("power-by-identity-solution", n=N, A=schur, k=K0)
def power_by_identity_solution(n, A, k):
    p = norm(dlyap(A.T, eye(n)))
    return norm(A**k) <= sqrt(p * (1 - 1 / p) ** k)


@claim("markov-parameters", n=N, m=M, A=square, B=inputs, C=outputs, r=UNIT, k=K0)
def markov_parameters(n, m, A, B, C, r, k):
    assume(norm(A) <= r)
    return norm(C @ A**k @ B) <= norm(C) * norm(B) * r**k


@claim("gramian-floor", n=N, m=M, A=square, B=inputs, k=K1)
def gramian_floor(n, m, A, B, k):
    return eig_min(gramian(A, B, k)) >= eig_min(B @ B.T)


@claim("ridge-bias", n=N, m=M, X=inputs, T=lambda m: matrices(m, 1), lam=POSITIVE)
def ridge_bias(n, m, X, T, lam):
    G = X.T @ X + lam * eye(m)
    return norm(inv(G) @ X.T @ X @ T - T) <= lam * norm(T) / eig_min(G)


@claim("ridge-gain", n=N, m=M, X=inputs, lam=POSITIVE)
def ridge_gain(n, m, X, lam):
    return norm(inv(X.T @ X + lam * eye(m)) @ X.T) <= 1 / (2 * sqrt(lam))


@claim("self-normalised", n=N, m=M, X=inputs, W=lambda n: matrices(n, 1))
def self_normalised(n, m, X, W):
    assume(eig_min(X.T @ X) > 0)
    G = X.T @ X
    return norm(inv(G) @ X.T @ W) <= norm(inv(sqrtm(G)) @ X.T @ W) / sqrt(eig_min(G))


@claim("stability-as-blocks", n=N, A=square, P=definite)
def stability_as_blocks(n, A, P):
    assume(eig_min(block([[P, A.T @ P], [P @ A, P]])) > 0)
    return spectral_radius(A) < 1


@claim("minimum-norm-solution", n=N, m=M, X=inputs, Z=lambda m: matrices(m, 1))
def minimum_norm_solution(n, m, X, Z):
    return norm(pinv(X) @ X @ Z) <= norm(Z)


@claim("gaussian-divergence", n=N, P=definite, Q=definite)
def gaussian_divergence(n, P, Q):
    return trace(inv(Q) @ P) - n + log(det(Q) / det(P)) >= 0


@claim("information-gain", n=N, m=M, X=inputs)
def information_gain(n, m, X):
    return logdet(eye(n) + X @ X.T) <= norm(X, "fro") ** 2


@claim("flow-by-solution", n=N, A=hurwitz, t=reals(0, 10))
def flow_by_solution(n, A, t):
    P = lyap(A.T, eye(n))
    return norm(expm(t * A)) ** 2 <= eig_max(P) / eig_min(P) * exp(-t / eig_max(P))


@claim("root-perturbation", n=N, P=definite, Q=semidefinite)
def root_perturbation(n, P, Q):
    return norm(sqrtm(P) - sqrtm(Q)) <= norm(P - Q) / sqrt(sigma_min(P))
