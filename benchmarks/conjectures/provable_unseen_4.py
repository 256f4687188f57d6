"""True lemmas of control papers' appendices. A model listed them before any was tried; later they tuned the prover."""

from hypothesis import assume

from lticheck import (
    block,
    claim,
    dare,
    det,
    dlyap,
    eig_min,
    exp,
    expm,
    eye,
    gramian,
    inv,
    logdet,
    lyap,
    norm,
    pinv,
    psd_leq,
    sigma_min,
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
    M,
    N,
    definite,
    filtered,
    hurwitz,
    inputs,
    on_inputs,
    on_inputs_of,
    on_states_of,
    optimum,
    outputs,
    schur,
    semidefinite,
    square,
    symmetric,
    value,
)

LQR = {"S": plants(), "Q": on_states_of, "R": on_inputs_of}
GAIN = LQR | {"K": lambda S: stabilizing_gains(S)}


@claim("solution-relative-error", n=N, A=schur, Q=definite, D=symmetric)
def solution_relative_error(n, A, Q, D):
    return psd_leq(dlyap(A, Q + D), (1 + norm(D) / eig_min(Q)) * dlyap(A, Q))


@claim("solution-first-terms", n=N, A=schur, Q=semidefinite)
def solution_first_terms(n, A, Q):
    return trace(dlyap(A, Q)) >= trace(Q) + eig_min(Q) * norm(A, "fro") ** 2


@claim("solution-norms-of-duals", n=N, A=schur)
def solution_norms_of_duals(n, A):
    return norm(dlyap(A, eye(n))) <= n * norm(dlyap(A.T, eye(n)))


@claim("flow-of-shifted", n=N, A=hurwitz, Q=semidefinite, s=POSITIVE)
def flow_of_shifted(n, A, Q, s):
    return psd_leq(lyap(A - s * eye(n), Q), lyap(A, Q))


@claim("solution-is-subadditive", n=N, m=M, A=schur, B=inputs, D=inputs)
def solution_is_subadditive(n, m, A, B, D):
    return psd_leq(dlyap(A, (B + D) @ (B + D).T), 2 * dlyap(A, B @ B.T) + 2 * dlyap(A, D @ D.T))


@claim("riccati-is-superadditive", **LQR, W=on_states_of, V=on_inputs_of)
def riccati_is_superadditive(S, Q, R, W, V):
    return psd_leq(dare(S.A, S.B, Q, R) + dare(S.A, S.B, W, V), dare(S.A, S.B, Q + W, R + V))


@claim("riccati-input-energy", **LQR)
def riccati_input_energy(S, Q, R):
    P, K, _ = optimum(S, Q, R)
    return psd_leq(K.T @ (R + S.B.T @ P @ S.B) @ K, S.A.T @ P @ S.A)


@claim("riccati-curvature", **LQR)
def riccati_curvature(S, Q, R):
    P = dare(S.A, S.B, Q, R)
    return eig_min(R + S.B.T @ P @ S.B) >= eig_min(R) + eig_min(Q) * eig_min(S.B.T @ S.B)


@claim("kalman-update-floor", n=N, m=M, P=definite, C=outputs, V=on_inputs)
def kalman_update_floor(n, m, P, C, V):
    return eig_min(filtered(P, C, V)) >= 1 / (1 / eig_min(P) + norm(C) ** 2 / eig_min(V))


@claim("cost-bounds-value", **GAIN, W=on_states_of)
def cost_bounds_value(S, Q, R, K, W):
    P = value(S, Q, R, K)
    return norm(P) <= trace(P @ W) / eig_min(W)


@claim("power-of-optimal-loop", **LQR, k=K1)
def power_of_optimal_loop(S, Q, R, k):
    assume(psd_leq(eye(S.n), Q))
    P, _, F = optimum(S, Q, R)
    return norm(F**k) ** 2 <= norm(P) * (1 - 1 / norm(P)) ** k


@claim("power-stays-in-ellipsoid", n=N, A=square, P=definite, x=lambda n: matrices(n, 1), k=K0)
def power_stays_in_ellipsoid(n, A, P, x, k):
    assume(psd_leq(A.T @ P @ A, P))
    return eig_min(P) * norm(A**k @ x) ** 2 <= trace(x.T @ P @ x)


@claim("power-near-identity", n=N, D=square, k=K0)
def power_near_identity(n, D, k):
    return norm((eye(n) + D) ** k - eye(n)) <= exp(k * norm(D)) - 1


@claim("impulse-response-sum", n=N, m=M, A=square, B=inputs, C=outputs, r=RATE, k=K1)
def impulse_response_sum(n, m, A, B, C, r, k):
    assume(spectral_radius(A) < r)
    return sum(norm(C @ A**i @ B) for i in range(k)) <= transient(A, r) * norm(B) * norm(C) / (1 - r)


@claim("gramian-of-marginal", n=N, m=M, A=square, B=inputs, k=K1)
def gramian_of_marginal(n, m, A, B, k):
    assume(norm(A) <= 1)
    return psd_leq(gramian(A, B, k), k * norm(B) ** 2 * eye(n))


@claim("singular-value-of-product", n=N, m=M, A=square, B=inputs)
def singular_value_of_product(n, m, A, B):
    return sigma_min(A @ B) <= norm(A) * sigma_min(B)


@claim("projection-of-noise", n=N, m=M, X=inputs, W=square)
def projection_of_noise(n, m, X, W):
    return norm(X @ pinv(X) @ W, "fro") ** 2 <= m * norm(W) ** 2


@claim("ridge-shrinks", n=N, m=M, X=inputs, lam=POSITIVE)
def ridge_shrinks(n, m, X, lam):
    return trace(X @ inv(lam * eye(m) + X.T @ X) @ X.T) <= m


@claim("stacked-gain", n=N, m=M, K=outputs)
def stacked_gain(n, m, K):
    Z = block([[eye(n)], [K]])
    return sigma_min(Z) >= 1 and norm(Z) <= sqrt(1 + norm(K) ** 2)


@claim("inverse-of-nearby-covariance", n=N, P=definite, D=symmetric)
def inverse_of_nearby_covariance(n, P, D):
    assume(norm(D) <= eig_min(P) / 2)
    return psd_leq(inv(P + D), 2 * inv(P))


@claim("determinant-of-sandwich", n=N, A=square, P=definite, Q=definite)
def determinant_of_sandwich(n, A, P, Q):
    return det(A @ P @ A.T + Q) >= det(A) ** 2 * det(P) + det(Q)


@claim("logdet-symmetry", n=N, m=M, X=inputs, lam=POSITIVE)
def logdet_symmetry(n, m, X, lam):
    return logdet(eye(n) + X @ X.T / lam) == logdet(eye(m) + X.T @ X / lam)


@claim("flow-growth", n=N, A=square, t=reals(0, 5))
def flow_growth(n, A, t):
    return norm(expm(t * A) - eye(n)) <= exp(t * norm(A)) - 1


@claim("root-of-sum", n=N, P=semidefinite, s=POSITIVE)
def root_of_sum(n, P, s):
    return psd_leq(sqrtm(P + s * eye(n)), sqrtm(P) + sqrt(s) * eye(n))


@claim("trace-young", n=N, A=square, B=square, P=semidefinite, e=POSITIVE)
def trace_young(n, A, B, P, e):
    return trace((A + B).T @ P @ (A + B)) <= (1 + e) * trace(A.T @ P @ A) + (1 + 1 / e) * trace(B.T @ P @ B)
