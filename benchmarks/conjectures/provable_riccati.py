"""True lemmas on Riccati equations and Kalman filters. Model-written, and used to tune the prover."""

from hypothesis import assume

from lticheck import (
    care,
    claim,
    dare,
    dlyap,
    eig_min,
    eye,
    inv,
    norm,
    psd_leq,
    spectral_abscissa,
    spectral_radius,
    trace,
)
from lticheck.strategies import plants, reals, stabilizing_gains

from .appendix import (
    POSITIVE,
    UNIT,
    M,
    N,
    continuous_value,
    definite,
    feedback,
    filtered,
    inputs,
    on_inputs,
    on_inputs_of,
    on_outputs_of,
    on_states_of,
    optimum,
    outputs,
    riccati_step,
    schur,
    semidefinite,
    square,
    value,
)

LQR = {"S": plants(), "Q": on_states_of, "R": on_inputs_of}
CONTINUOUS_LQR = LQR | {"S": plants(discrete=False)}
STEP = {"n": N, "m": M, "A": square, "B": inputs, "Q": semidefinite, "R": on_inputs}


@claim("step-above-weight", **STEP, P=semidefinite)
def step_above_weight(n, m, A, B, Q, R, P):
    """A step of the recursion lies between the weight and the open loop's step."""
    X = riccati_step(A, B, Q, R, P)
    return psd_leq(Q, X) and psd_leq(X, Q + A.T @ P @ A)


@claim("step-monotone", **STEP, P=semidefinite, X=semidefinite)
def step_monotone(n, m, A, B, Q, R, P, X):
    """The Riccati map is monotone."""
    assume(psd_leq(P, X))
    return psd_leq(riccati_step(A, B, Q, R, P), riccati_step(A, B, Q, R, X))


@claim("step-concave", **STEP, P=semidefinite, X=semidefinite, t=UNIT)
def step_concave(n, m, A, B, Q, R, P, X, t):
    """The Riccati map is concave."""
    mixed = t * riccati_step(A, B, Q, R, P) + (1 - t) * riccati_step(A, B, Q, R, X)
    return psd_leq(mixed, riccati_step(A, B, Q, R, t * P + (1 - t) * X))


@claim("step-is-least", **STEP, P=semidefinite, K=outputs)
def step_is_least(n, m, A, B, Q, R, P, K):
    """No gain does better than the Riccati map."""
    return psd_leq(riccati_step(A, B, Q, R, P), Q + K.T @ R @ K + (A + B @ K).T @ P @ (A + B @ K))


@claim("step-information-form", **STEP, P=definite)
def step_information_form(n, m, A, B, Q, R, P):
    """The Riccati map in information form."""
    return riccati_step(A, B, Q, R, P) == Q + A.T @ inv(inv(P) + B @ inv(R) @ B.T) @ A


@claim("step-difference", **STEP, P=semidefinite, X=semidefinite)
def step_difference(n, m, A, B, Q, R, P, X):
    """The difference of two steps passes through both closed loops."""
    F, G = A - B @ feedback(A, B, R, P), A - B @ feedback(A, B, R, X)
    return riccati_step(A, B, Q, R, P) - riccati_step(A, B, Q, R, X) == F.T @ (P - X) @ G


@claim("step-lipschitz", **STEP, P=semidefinite, X=semidefinite)
def step_lipschitz(n, m, A, B, Q, R, P, X):
    """So the Riccati map is locally Lipschitz."""
    F, G = A - B @ feedback(A, B, R, P), A - B @ feedback(A, B, R, X)
    return norm(riccati_step(A, B, Q, R, P) - riccati_step(A, B, Q, R, X)) <= norm(F) * norm(G) * norm(P - X)


@claim("step-norm", **STEP, P=semidefinite)
def step_norm(n, m, A, B, Q, R, P):
    """A step grows no faster than the open loop's."""
    return norm(riccati_step(A, B, Q, R, P)) <= norm(Q) + norm(A) ** 2 * norm(P)


@claim("gain-norm", n=N, m=M, A=square, B=inputs, R=on_inputs, P=semidefinite)
def gain_norm(n, m, A, B, R, P):
    """A crude bound on the gain."""
    return norm(feedback(A, B, R, P)) <= norm(A) * norm(B) * norm(P) / eig_min(R)


@claim("joseph-form", n=N, m=M, C=outputs, V=on_inputs, P=semidefinite, L=inputs)
def joseph_form(n, m, C, V, P, L):
    """The Kalman gain gives the least covariance."""
    return psd_leq(filtered(P, C, V), (eye(n) - L @ C) @ P @ (eye(n) - L @ C).T + L @ V @ L.T)


@claim("better-sensor", n=N, m=M, C=outputs, V=on_inputs, W=on_inputs, P=semidefinite)
def better_sensor(n, m, C, V, W, P):
    """Less noise leaves less uncertainty."""
    assume(psd_leq(V, W))
    return psd_leq(filtered(P, C, V), filtered(P, C, W))


@claim("measured-below-noise", n=N, m=M, C=outputs, V=on_inputs, P=semidefinite)
def measured_below_noise(n, m, C, V, P):
    """After a measurement, the output is known better than the sensor knows it."""
    return psd_leq(C @ filtered(P, C, V) @ C.T, V)


@claim("update-trace", n=N, m=M, C=outputs, V=on_inputs, P=semidefinite)
def update_trace(n, m, C, V, P):
    """A measurement lowers the mean square error."""
    return trace(filtered(P, C, V)) <= trace(P)


@claim("optimal-loop-stable", **LQR)
def optimal_loop_stable(S, Q, R):
    """The optimal closed loop is stable."""
    return spectral_radius(optimum(S, Q, R)[2]) < 1


@claim("optimal-value", **LQR)
def optimal_value(S, Q, R):
    """The Riccati solution is the value of its own gain."""
    P, K, _ = optimum(S, Q, R)
    return value(S, Q, R, K) == P


@claim("optimal-is-least", **LQR, K=lambda S: stabilizing_gains(S))
def optimal_is_least(S, Q, R, K):
    """No stabilising gain costs less."""
    return trace(dare(S.A, S.B, Q, R)) <= trace(value(S, Q, R, K))


@claim("monotone-in-weights", **LQR, Q2=on_states_of, R2=on_inputs_of)
def monotone_in_weights(S, Q, R, Q2, R2):
    """The Riccati solution grows with both weights."""
    assume(psd_leq(Q, Q2) and psd_leq(R, R2))
    return psd_leq(dare(S.A, S.B, Q, R), dare(S.A, S.B, Q2, R2))


@claim("homogeneous", **LQR, c=POSITIVE)
def homogeneous(S, Q, R, c):
    """Scaling both weights scales the solution."""
    return dare(S.A, S.B, c * Q, c * R) == c * dare(S.A, S.B, Q, R)


@claim("below-open-loop", n=N, m=M, A=schur, B=inputs, Q=definite, R=on_inputs)
def below_open_loop(n, m, A, B, Q, R):
    """Control does no worse than none."""
    return psd_leq(dare(A, B, Q, R), dlyap(A.T, Q))


@claim("optimal-contracts", **LQR)
def optimal_contracts(S, Q, R):
    """The Riccati solution is a Lyapunov function with an explicit rate."""
    P, _, F = optimum(S, Q, R)
    return psd_leq(F.T @ P @ F, (1 - eig_min(Q) / norm(P)) * P)


@claim("optimal-margin", **LQR)
def optimal_margin(S, Q, R):
    """So it bounds the spectral radius of the closed loop."""
    P, _, F = optimum(S, Q, R)
    return spectral_radius(F) ** 2 <= 1 - eig_min(Q) / norm(P)


@claim("loop-solution-below", **LQR)
def loop_solution_below(S, Q, R):
    """With a weight of at least the identity, the closed loop's Lyapunov solution is below the Riccati solution."""
    assume(psd_leq(eye(S.n), Q))
    P, _, F = optimum(S, Q, R)
    return psd_leq(dlyap(F.T, eye(S.n)), P)


@claim("subsolution", **LQR, X=on_states_of)
def subsolution(S, Q, R, X):
    """A subsolution lies below the solution."""
    assume(psd_leq(X, riccati_step(S.A, S.B, Q, R, X)))
    return psd_leq(X, dare(S.A, S.B, Q, R))


@claim("output-weight", S=plants(), R=on_inputs_of)
def output_weight(S, R):
    """A detectable output is enough as a weight."""
    return psd_leq(S.C.T @ S.C, dare(S.A, S.B, S.C.T @ S.C, R))


@claim("filter-above-noise", S=plants(), W=on_states_of, V=on_outputs_of)
def filter_above_noise(S, W, V):
    """The steady prediction error is at least the process noise."""
    return psd_leq(W, dare(S.A.T, S.C.T, W, V))


@claim("filter-stable", S=plants(), W=on_states_of, V=on_outputs_of)
def filter_stable(S, W, V):
    """The steady Kalman predictor is stable."""
    P = dare(S.A.T, S.C.T, W, V)
    return spectral_radius(S.A - S.A @ P @ S.C.T @ inv(S.C @ P @ S.C.T + V) @ S.C) < 1


@claim("covariance-below-cost", **LQR, W=on_states_of, K=lambda S: stabilizing_gains(S))
def covariance_below_cost(S, Q, R, W, K):
    """The cost bounds the covariance of the state (Fazel, Ge, Kakade and Mesbahi 2018)."""
    return norm(dlyap(S.A - S.B @ K, W)) <= trace(value(S, Q, R, K) @ W) / eig_min(Q)


@claim("excess-cost-bound", **LQR, K=lambda S: stabilizing_gains(S))
def excess_cost_bound(S, Q, R, K):
    """The excess cost is at most quadratic in the gain's error (Mania, Tu and Recht 2019)."""
    P, best, _ = optimum(S, Q, R)
    size = norm(dlyap(S.A - S.B @ K, eye(S.n))) * norm(R + S.B.T @ P @ S.B)
    return trace(value(S, Q, R, K) - P) <= size * norm(K - best, "fro") ** 2


@claim("gradient-dominance", **LQR, W=on_states_of, K=lambda S: stabilizing_gains(S))
def gradient_dominance(S, Q, R, W, K):
    """The excess cost is bounded by the natural gradient (Fazel, Ge, Kakade and Mesbahi 2018)."""
    P, _, F = optimum(S, Q, R)
    X = value(S, Q, R, K)
    E = (R + S.B.T @ X @ S.B) @ K - S.B.T @ X @ S.A
    return trace((X - P) @ W) <= norm(dlyap(F, W)) / eig_min(R) * trace(E.T @ E)


@claim("flow-optimal", **CONTINUOUS_LQR, K=lambda S: stabilizing_gains(S, discrete=False))
def flow_optimal(S, Q, R, K):
    """In continuous time too, no stabilising gain costs less."""
    return psd_leq(care(S.A, S.B, Q, R), continuous_value(S, Q, R, K))


@claim("flow-weights", **CONTINUOUS_LQR, Q2=on_states_of)
def flow_weights(S, Q, R, Q2):
    """The continuous solution grows with the weight."""
    assume(psd_leq(Q, Q2))
    return psd_leq(care(S.A, S.B, Q, R), care(S.A, S.B, Q2, R))


@claim("flow-gain-margin", **CONTINUOUS_LQR, c=reals(1))
def flow_gain_margin(S, Q, R, c):
    """The regulator has an infinite gain margin (Anderson and Moore)."""
    return spectral_abscissa(S.A - c * S.B @ inv(R) @ S.B.T @ care(S.A, S.B, Q, R)) < 0


@claim("kleinman", **CONTINUOUS_LQR, K=lambda S: stabilizing_gains(S, discrete=False))
def kleinman(S, Q, R, K):
    """A step of Kleinman's iteration keeps the loop stable and lowers the cost."""
    P = continuous_value(S, Q, R, K)
    L = inv(R) @ S.B.T @ P
    return spectral_abscissa(S.A - S.B @ L) < 0 and psd_leq(continuous_value(S, Q, R, L), P)
