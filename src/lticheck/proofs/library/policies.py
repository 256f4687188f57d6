"""The cost of a stabilising gain in discrete time, against that of a better gain and of the best."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import covariance, definite, semidefinite
from lticheck.proofs.library.lyapunov import (
    semidefinite_by_dual_lyapunov,
    semidefinite_by_lyapunov,
    trace_by_lyapunov_residual,
)
from lticheck.proofs.library.order import congruence_of_order, eig_min_monotone, eigenvalue_range, norm_monotone
from lticheck.proofs.library.riccati import (
    KNOWN,
    OPTIMUM,
    PROBLEM,
    completion_of_squares,
    curvature_floor,
    curvature_is_definite,
    dare_below_any_value,
    gain_of,
    optimum_of,
    square_of,
    value_above_weight,
)
from lticheck.proofs.library.stability import (
    above_a_multiple,
    definite_is_semidefinite,
    radius_by_lyapunov,
    spectrum_of_transpose,
    stable_by_lyapunov,
)
from lticheck.proofs.library.traces import norm_below_trace, trace_by_eigenvalues, trace_by_norm, weighted_energy
from lticheck.proofs.textbook import norms
from lticheck.quantities import dlyap, eig_min, eye, inv, norm, psd_leq, spectral_radius, trace

WEIGHTS, STABILIZES = f"{covariance('Q')} and {definite('R')}", "spectral_radius(A - B @ K) < 1"
VALUE, COVARIANCE = "dlyap((A - B @ K)', Q + K' @ R @ K)", "dlyap(A - B @ K, W)"


def _greedy(P: str) -> str:
    return f"(inv(R + B' @ {P} @ B) @ B' @ {P} @ A)"


def _mapped(P: str) -> str:
    return f"Q + A' @ {P} @ A - A' @ {P} @ B @ {_greedy(P)}"


def _value(d, A, B, Q, R, K):
    """The cost matrix of a gain, and what is known of it."""
    F = A - B @ K
    X, stable = dlyap(F.T, Q + K.T @ R @ K), d.have(spectral_radius(F.T) < 1, by=spectrum_of_transpose(F))
    above = d.use(value_above_weight(A, B, Q, R, K))
    equation = d.have((X == X.T) & (F.T @ X @ F == X - Q - K.T @ R @ K), by=stable)
    return X, equation, d.have(semidefinite(X), by=above)


@lemma(
    f"{PROBLEM}, P: n x n",
    f"""{WEIGHTS} and eig_min(Q) > 0 and {covariance("P")} and psd_leq({_mapped("P")}, P)
    => spectral_radius(A - B @ {_greedy("P")}) < 1
    and psd_leq(dlyap((A - B @ {_greedy("P")})', Q + {_greedy("P")}' @ R @ {_greedy("P")}), P)""",
)
def greedy_gain_stabilizes(d, A, B, Q, R, P):
    """If the Riccati map lowers P, then the gain that P gives is stabilising, and costs at most P."""
    K, known = gain_of(A, B, R, P), d.use(curvature_is_definite(B, R, P))
    F, weight = A - B @ K, Q + K.T @ R @ K
    falls = d.have(psd_leq(weight + F.T @ P @ F, P), by=known)
    effort = square_of(d, K, R, d.use(definite_is_semidefinite(R)))
    strict = d.use(eig_min_monotone(Q, P - F.T @ P @ F), by=[falls, effort])
    stable = d.use(stable_by_lyapunov(F, P), by=strict)
    X = dlyap(F.T, weight)
    turned = d.have(spectral_radius(F.T) < 1, by=[stable, spectrum_of_transpose(F)])
    equation = d.have((X == X.T) & (F.T @ X @ F == X - weight), by=turned)
    return d.qed(by=[stable, d.use(semidefinite_by_dual_lyapunov(F, P - X), by=[stable, falls, equation])])


@lemma(
    f"{PROBLEM}, K: m x n",
    f"""{WEIGHTS} and {STABILIZES} => psd_leq({_mapped(VALUE)}, {VALUE})
    and (eig_min(Q) > 0 => spectral_radius(A - B @ {_greedy(VALUE)}) < 1
    and psd_leq(dlyap((A - B @ {_greedy(VALUE)})', Q + {_greedy(VALUE)}' @ R @ {_greedy(VALUE)}), {VALUE}))""",
    sees=f"{VALUE}, inv(R + B' @ {VALUE} @ B)",
)
def policy_iteration(d, A, B, Q, R, K):
    """A step of policy iteration keeps the loop stable and lowers the cost (Hewer)."""
    X, equation, sign = _value(d, A, B, Q, R, K)
    best = d.use(completion_of_squares(B, R, X, A, K), by=[equation, sign])
    lowers = d.have(psd_leq(Q + A.T @ X @ A - A.T @ X @ B @ gain_of(A, B, R, X), X), by=[best, equation])
    with d.suppose(eig_min(Q) > 0):
        better = d.use(greedy_gain_stabilizes(A, B, Q, R, X), by=[lowers, equation, sign])
    return d.qed(by=[lowers, better])


@lemma(
    f"{PROBLEM}, X: n x n",
    f"{KNOWN} and {covariance('X')} and psd_leq(X, {_mapped('X')}) => psd_leq(X, {OPTIMUM})",
)
def dare_above_subsolution(d, A, B, Q, R, X):
    """What the Riccati map raises lies below the optimal cost."""
    P, K, F, known = optimum_of(d, A, B, Q, R)
    equation, stable = d.have(F.T @ P @ F == P - Q - K.T @ R @ K, by=known), d.have(spectral_radius(F) < 1)
    raised = d.have(psd_leq(X, Q + K.T @ R @ K + F.T @ X @ F), by=d.use(completion_of_squares(B, R, X, A, K)))
    return d.qed(by=d.use(semidefinite_by_dual_lyapunov(F, P - X), by=[raised, equation, stable, known[0]]))


@lemma(
    f"{PROBLEM}, X: n x n",
    f"{KNOWN} and eig_min(Q) > 0 and {covariance('X')} and psd_leq({_mapped('X')}, X) => psd_leq({OPTIMUM}, X)",
)
def dare_below_supersolution(d, A, B, Q, R, X):
    """What the Riccati map lowers lies above the optimal cost."""
    K = gain_of(A, B, R, X)
    falls = d.have(
        psd_leq(Q + K.T @ R @ K + (A - B @ K).T @ X @ (A - B @ K), X), by=d.use(curvature_is_definite(B, R, X))
    )
    stable = d.have(spectral_radius(A - B @ K) < 1, by=d.use(greedy_gain_stabilizes(A, B, Q, R, X)))
    return d.qed(by=d.use(dare_below_any_value(A, B, Q, R, K, X), by=[falls, stable]))


_ERROR, _CURVATURE = f"(K - {_greedy(OPTIMUM)})", f"(R + B' @ {OPTIMUM} @ B)"
_EXCESS = f"trace(({VALUE} - {OPTIMUM}) @ W)"


@lemma(
    f"{PROBLEM}, K: m x n, W: n x n",
    f"""{KNOWN} and {STABILIZES} and {covariance("W")}
    => {_EXCESS} <= norm({COVARIANCE}) * norm({_CURVATURE}) * frobenius_norm({_ERROR}) ** 2
    and eig_min({COVARIANCE}) * eig_min(R) * frobenius_norm({_ERROR}) ** 2 <= {_EXCESS}""",
    sees=f"{OPTIMUM}, {VALUE}, {COVARIANCE}, frobenius_norm({_ERROR})",
)
def excess_cost(d, A, B, Q, R, K, W):
    """The excess cost of a stabilising gain is quadratic in its error."""
    P, best, _, known = optimum_of(d, A, B, Q, R)
    X, equation, _ = _value(d, A, B, Q, R, K)
    F, G, H = A - B @ K, K - best, R + B.T @ P @ B
    S = dlyap(F, W)
    signs = d.have((S == S.T) & semidefinite(S))
    residual = d.have((X - P) - F.T @ (X - P) @ F == G.T @ H @ G, by=[equation, *known])
    same = d.have(
        trace((X - P) @ W) == trace(G.T @ H @ G @ S), by=[residual, d.use(trace_by_lyapunov_residual(F, W, X - P))]
    )
    above = d.have(psd_leq(eig_min(R) * eye(R.rows), H), by=known[0])
    return d.qed(by=[same, d.use(weighted_energy(G, H, S, eig_min(R)), by=[signs, above, known[0]])])


_GRADIENT = f"((R + B' @ {VALUE} @ B) @ K - B' @ {VALUE} @ A)"
_BEST_COVARIANCE = f"dlyap(A - B @ {_greedy(OPTIMUM)}, W)"


@lemma(
    f"{PROBLEM}, K: m x n, W: n x n",
    f"""{KNOWN} and {STABILIZES} and {covariance("W")}
    => eig_min(R) * {_EXCESS} <= norm({_BEST_COVARIANCE}) * trace({_GRADIENT}' @ {_GRADIENT})""",
    sees=f"{OPTIMUM}, {VALUE}, norm({_BEST_COVARIANCE})",
)
def gradient_dominance(d, A, B, Q, R, K, W):
    """The excess cost is bounded by the square of the natural gradient."""
    P, best, F, known = optimum_of(d, A, B, Q, R)
    X, equation, sign = _value(d, A, B, Q, R, K)
    H, stable = R + B.T @ X @ B, d.have(spectral_radius(F) < 1)
    E, S, D = H @ K - B.T @ X @ A, dlyap(F, W), (X - P) - F.T @ (X - P) @ F
    optimal = d.have(F.T @ P @ F == P - Q - best.T @ R @ best, by=known)
    inverse = d.use(curvature_is_definite(B, R, X), by=[equation, sign])
    step = Q + A.T @ X @ A - A.T @ X @ B @ gain_of(A, B, R, X)
    advantage = d.have(X - step == E.T @ inv(H) @ E, by=[equation, inverse])
    least = d.use(completion_of_squares(B, R, X, A, best), by=[equation, sign])
    below = d.have(psd_leq(D, X - step), by=[least, optimal])
    floor = d.use(
        congruence_of_order(eig_min(R) * inv(H), eye(R.rows), E),
        by=d.use(curvature_floor(B, R, X), by=[equation, sign]),
    )
    small = d.have(psd_leq(eig_min(R) * D, E.T @ E), by=[d.use(eig_min(R) * below), advantage, floor])
    signs = d.have((S == S.T) & semidefinite(S), by=stable)
    weighed = d.use(norms.trace_of_product(S, E.T @ E - eig_min(R) * D), by=[signs, small])
    same = d.use(trace_by_lyapunov_residual(F, W, X - P), by=stable)
    return d.qed(by=[weighed, eig_min(R) * same, d.use(trace_by_norm(S, E.T @ E))])


@lemma(
    f"{PROBLEM}, K: m x n, W: n x n",
    f"""{WEIGHTS} and {STABILIZES} and {covariance("W")} and eig_min(Q) >= 0
    => eig_min(Q) * norm({COVARIANCE}) <= eig_min(Q) * trace({COVARIANCE}) <= trace({VALUE} @ W)""",
    sees=f"{VALUE}, {COVARIANCE}, eig_min(Q)",
)
def covariance_below_cost(d, A, B, Q, R, K, W):
    """A gain's cost bounds the stationary covariance of its loop."""
    X, equation, _ = _value(d, A, B, Q, R, K)
    S, effort = dlyap(A - B @ K, W), square_of(d, K, R, d.use(definite_is_semidefinite(R)))
    signs = d.have((S == S.T) & semidefinite(S))
    same = d.have(
        trace(X @ W) == trace((Q + K.T @ R @ K) @ S), by=[equation, d.use(trace_by_lyapunov_residual(A - B @ K, W, X))]
    )
    parts = [
        d.use(trace_by_eigenvalues(Q, S), by=signs),
        d.use(norms.trace_of_product(S, K.T @ R @ K), by=[signs, effort]),
    ]
    return d.qed(by=[same, *parts, d.use(eig_min(Q) * d.use(norm_below_trace(S), by=signs))])


_BEST_GAIN = _greedy(OPTIMUM)


def _bounded_by_cost(d, Q, R, K, F, P, known):
    """From Q + K′RK + F′PF = P, with P semidefinite."""
    effort, rest = square_of(d, K, R, d.use(definite_is_semidefinite(R))), square_of(d, F, P, known)
    above = d.have(psd_leq(Q, P), by=[*known, effort, rest])
    floors = [d.use(congruence_of_order(eig_min(R) * eye(R.rows), R, K))]
    floors.append(d.use(congruence_of_order(eig_min(Q) * eye(Q.rows), P, F), by=above))
    parts = [d.have(psd_leq(K.T @ R @ K, P), by=[*known, rest]), d.have(psd_leq(F.T @ P @ F, P), by=[*known, effort])]
    return [
        d.use(norms.least_bound(T, eig_min(W), norm(P)), by=[floor, part])
        for T, W, floor, part in zip((K, F), (R, Q), floors, parts, strict=True)
    ]


@lemma(
    PROBLEM,
    f"""{KNOWN} => eig_min(R) * norm({_BEST_GAIN}) ** 2 <= norm({OPTIMUM})
    and eig_min(Q) * norm(A - B @ {_BEST_GAIN}) ** 2 <= norm({OPTIMUM})""",
    sees=f"{OPTIMUM}, norm({_BEST_GAIN}); {OPTIMUM}, norm(A - B @ {_BEST_GAIN})",
)
def optimal_gain_bound(d, A, B, Q, R):
    """The optimal cost bounds the optimal gain and its closed loop."""
    P, K, F, known = optimum_of(d, A, B, Q, R)
    equation = d.have(F.T @ P @ F == P - Q - K.T @ R @ K, by=known)
    return d.qed(by=_bounded_by_cost(d, Q, R, K, F, P, [equation, known[0]]))


@lemma(
    f"{PROBLEM}, K: m x n",
    f"""{WEIGHTS} and {STABILIZES}
    => eig_min(R) * norm(K) ** 2 <= norm({VALUE}) and eig_min(Q) * norm(A - B @ K) ** 2 <= norm({VALUE})""",
    sees=f"{VALUE}, norm(K); {VALUE}, norm(A - B @ K)",
)
def gain_bound(d, A, B, Q, R, K):
    """So does the cost of any stabilising gain."""
    X, equation, sign = _value(d, A, B, Q, R, K)
    return d.qed(by=_bounded_by_cost(d, Q, R, K, A - B @ K, X, [equation, sign]))


@lemma(
    f"{PROBLEM}, K: m x n",
    f"""{WEIGHTS} and {STABILIZES} and eig_min(Q) > 0 => eig_min(Q) <= eig_min({VALUE}) <= norm({VALUE})
    and psd_leq((A - B @ K)' @ {VALUE} @ (A - B @ K), (1 - eig_min(Q) / norm({VALUE})) * {VALUE})
    and spectral_radius(A - B @ K) ** 2 <= 1 - eig_min(Q) / norm({VALUE})""",
    sees=f"norm({VALUE}); eig_max({VALUE})",
)
def value_contracts(d, A, B, Q, R, K):
    """The cost of a stabilising gain is a Lyapunov function of its loop, with an explicit rate."""
    X, equation, _ = _value(d, A, B, Q, R, K)
    F, floor = A - B @ K, d.use(eig_min_monotone(Q, X), by=d.use(value_above_weight(A, B, Q, R, K)))
    rate, effort = 1 - eig_min(Q) / norm(X), square_of(d, K, R, d.use(definite_is_semidefinite(R)))
    falls = d.have(psd_leq(F.T @ X @ F, rate * X), by=[equation, effort, d.use(above_a_multiple(X, Q), by=floor)])
    radius = d.use(radius_by_lyapunov(F, X, rate), by=[falls, floor, equation])
    return d.qed(by=[floor, eigenvalue_range(X), falls, radius])


@lemma(
    f"{PROBLEM}, F: n x n",
    f"""{KNOWN} and eig_min(Q) > 0 and F == (A - B @ {_BEST_GAIN})'
    => psd_leq(eig_min(Q) * dlyap(F, eye(n)), {OPTIMUM}) and eig_min(Q) * norm(dlyap(F, eye(n))) <= norm({OPTIMUM})""",
    sees=f"{OPTIMUM}, dlyap(F, eye(n))",
)
def optimal_loop_solution(d, A, B, Q, R, F, n):
    """The optimal cost bounds the solution of its loop's Lyapunov equation for the identity."""
    P, K, loop, known = optimum_of(d, A, B, Q, R)
    X, stable = dlyap(F, eye(n)), d.have(spectral_radius(F) < 1, by=spectrum_of_transpose(loop))
    effort = square_of(d, K, R, d.use(definite_is_semidefinite(R)))
    falls = d.have(psd_leq(F @ P @ F.T, P - Q), by=[*known, effort])
    below = d.use(semidefinite_by_lyapunov(F, P - eig_min(Q) * X), by=[stable, falls, known[0]])
    size = d.use(norm_monotone(eig_min(Q) * X, P), by=[below, stable, d.have(semidefinite(X), by=stable)])
    return d.qed(by=[below, size, norms.homogeneous(eig_min(Q), X)])
