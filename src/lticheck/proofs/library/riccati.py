"""The Riccati map, which is also the Kalman filter's update, and Riccati's equation in discrete time."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import covariance, definite, semidefinite
from lticheck.proofs.library.determinants import det_of_product, det_of_update
from lticheck.proofs.library.inverses import inverse_is_definite, norm_of_definite_inverse
from lticheck.proofs.library.lyapunov import dlyap_above_weight, semidefinite_by_dual_lyapunov
from lticheck.proofs.library.order import congruence_of_order, eig_min_monotone, eigenvalue_range
from lticheck.proofs.library.stability import above_a_multiple, definite_is_semidefinite, spectrum_of_transpose
from lticheck.quantities import dare, dlyap, eig_min, eye, inv, norm, psd_leq, spectral_radius

STEP, WEIGHTS = "B: n x m, R: m x m, P: n x n", f"{definite('R')} and {covariance('P')}"
PROBLEM, OPTIMUM = "A: n x n, B: n x m, Q: n x n, R: m x m", "dare(A, B, Q, R, zeros(n, m))"
CURVATURE = "(R + B' @ P @ B)"


def _updated(P: str = "P", R: str = "R") -> str:
    return f"({P} - {P} @ B @ inv({R} + B' @ {P} @ B) @ B' @ {P})"


def gain_of(A, B, R, P):
    return inv(R + B.T @ P @ B) @ B.T @ P @ A


def square_of(d, T, G, by=()):
    """That T′GT is semidefinite, as G is."""
    return d.have(semidefinite(T.T @ G @ T), by=d.use(congruence_of_order(0 * G, G, T), by=by))


@lemma(
    STEP,
    f"""{WEIGHTS} => det{CURVATURE} != 0 and inv{CURVATURE} == inv{CURVATURE}' and psd_leq(zeros(m, m), {CURVATURE})
    and psd_leq(zeros(m, m), inv{CURVATURE})""",
    sees=f"inv{CURVATURE}",
)
def curvature_is_definite(d, B, R, P):
    """The matrix that a step inverts is definite."""
    H = R + B.T @ P @ B
    positive = d.have(eig_min(H) > 0, by=d.use(eig_min_monotone(R, H)))
    inverse = d.use(inverse_is_definite(H), by=positive)
    return d.qed(
        by=[
            inverse,
            d.use(definite_is_semidefinite(H), by=positive),
            d.use(definite_is_semidefinite(inv(H)), by=inverse),
        ]
    )


@lemma(
    STEP,
    f"{WEIGHTS} => eig_min(R) * norm(inv{CURVATURE}) <= 1 and psd_leq(eig_min(R) * inv{CURVATURE}, eye(m))",
    sees=f"inv{CURVATURE}, norm(B); inv{CURVATURE}, 1 / eig_min(R)",
)
def curvature_floor(d, B, R, P, m):
    """Its inverse is at most that of the input weight."""
    H = R + B.T @ P @ B
    above = d.use(eig_min_monotone(R, H))
    small = d.have(eig_min(R) * norm(inv(H)) <= 1, by=[above, d.use(norm_of_definite_inverse(H), by=above)])
    return d.qed(by=[small, eig_min(R) * d.have(psd_leq(inv(H), norm(inv(H)) * eye(m)))])


@lemma(
    f"{STEP}, A: n x p, K: m x p",
    f"{WEIGHTS} => psd_leq(A' @ {_updated()} @ A, K' @ R @ K + (A - B @ K)' @ P @ (A - B @ K))",
    sees=f"inv{CURVATURE}, A - B @ K",
)
def completion_of_squares(d, A, B, R, P, K):
    """No gain does better than the Riccati map. For a filter, this is Joseph's form."""
    known = d.use(curvature_is_definite(B, R, P))
    return d.qed(by=[known, square_of(d, K - gain_of(A, B, R, P), R + B.T @ P @ B, known)])


@lemma(STEP, f"{WEIGHTS} => psd_leq(zeros(n, n), {_updated()})", sees=f"inv{CURVATURE}")
def update_is_semidefinite(d, B, R, P, n):
    """An update leaves a covariance."""
    K, weight = gain_of(eye(n), B, R, P), d.use(definite_is_semidefinite(R))
    return d.qed(
        by=[d.use(curvature_is_definite(B, R, P)), square_of(d, K, R, weight), square_of(d, eye(n) - B @ K, P)]
    )


@lemma(
    STEP,
    f"{WEIGHTS} => psd_leq(P @ B @ inv{CURVATURE} @ R @ inv{CURVATURE} @ B' @ P, P)",
    sees=f"inv{CURVATURE}, 1 / eig_min(R); inv{CURVATURE}, norm(P)",
)
def effort_below_cost(d, B, R, P, n):
    """The best input costs no more than doing nothing does."""
    K, known = gain_of(eye(n), B, R, P), d.use(curvature_is_definite(B, R, P))
    rest = [square_of(d, eye(n) - B @ K, P), square_of(d, K, R + B.T @ P @ B, known)]
    return d.qed(by=[known, *rest])


@lemma(
    f"{STEP}, V: m x m, X: n x n",
    f"""{WEIGHTS} and {definite("V")} and {covariance("X")} and psd_leq(R, V) and psd_leq(P, X)
    => psd_leq({_updated()}, {_updated("X", "V")})""",
)
def update_monotone(d, B, R, P, V, X, n):
    """The update grows with the covariance and with the noise."""
    K = gain_of(eye(n), B, V, X)
    larger = [d.use(congruence_of_order(R, V, K)), d.use(congruence_of_order(P, X, eye(n) - B @ K))]
    return d.qed(by=[d.use(completion_of_squares(B, R, P, eye(n), K)), d.use(curvature_is_definite(B, V, X)), *larger])


@lemma(
    f"{STEP}, X: n x n, t",
    f"""{WEIGHTS} and {covariance("X")} and 0 <= t <= 1
    => psd_leq(t * {_updated()} + (1 - t) * {_updated("X")}, {_updated("(t * P + (1 - t) * X)")})""",
    sees=f"inv{CURVATURE}, inv(R + B' @ X @ B), t * P, inv(R + B' @ (t * P + (1 - t) * X) @ B)",
)
def update_concave(d, B, R, P, X, t, n):
    """The update is concave."""
    mean = t * P + (1 - t) * X
    K, known = gain_of(eye(n), B, R, mean), d.use(curvature_is_definite(B, R, mean))
    both = [d.use(w * d.use(completion_of_squares(B, R, Y, eye(n), K))) for w, Y in ((t, P), (1 - t, X))]
    return d.qed(by=[*both, known])


_POSED = f"defined({OPTIMUM})"
KNOWN = f"{_POSED} and {covariance('Q')} and {definite('R')}"


def optimum_of(d, A, B, Q, R):
    """The solution, the gain, the closed loop, and what is known of them."""
    P = dare(A, B, Q, R)
    K = gain_of(A, B, R, P)
    F = A - B @ K
    signs = d.have((P == P.T) & semidefinite(P))
    return P, K, F, [signs, d.use(curvature_is_definite(B, R, P), by=signs)]


_GAIN = f"(inv(R + B' @ {OPTIMUM} @ B) @ B' @ {OPTIMUM} @ A)"


@lemma(
    PROBLEM,
    f"{KNOWN} => psd_leq(Q + {_GAIN}' @ R @ {_GAIN}, {OPTIMUM}) and psd_leq(Q, {OPTIMUM})",
    sees=OPTIMUM,
)
def dare_above_weights(d, A, B, Q, R):
    """The cost to go is at least that of the first step."""
    P, K, F, known = optimum_of(d, A, B, Q, R)
    first = d.have(psd_leq(Q + K.T @ R @ K, P), by=[*known, square_of(d, F, P, known)])
    return d.qed(by=[first, square_of(d, K, R, d.use(definite_is_semidefinite(R)))])


@lemma(
    PROBLEM,
    f"""{KNOWN} and eig_min(Q) > 0 => eig_min(Q) <= eig_min({OPTIMUM}) <= norm({OPTIMUM})
    and psd_leq((A - B @ {_GAIN})' @ {OPTIMUM} @ (A - B @ {_GAIN}), (1 - eig_min(Q) / norm({OPTIMUM})) * {OPTIMUM})""",
    sees=f"norm({OPTIMUM}); eig_max({OPTIMUM}); inv({OPTIMUM})",
)
def dare_contracts(d, A, B, Q, R):
    """The cost to go is a Lyapunov function of the closed loop, with an explicit rate."""
    P, K, F, known = optimum_of(d, A, B, Q, R)
    floor = d.use(eig_min_monotone(Q, P), by=d.use(dare_above_weights(A, B, Q, R)))
    falls = d.have(psd_leq(F.T @ P @ F, P - Q), by=[*known, square_of(d, K, R, d.use(definite_is_semidefinite(R)))])
    return d.qed(by=[floor, eigenvalue_range(P), falls, d.use(above_a_multiple(P, Q), by=floor)])


@lemma(
    f"{PROBLEM}, K: m x n, X: n x n",
    f"""{KNOWN} and spectral_radius(A - B @ K) < 1 and X == X'
    and psd_leq(Q + K' @ R @ K + (A - B @ K)' @ X @ (A - B @ K), X) => psd_leq({OPTIMUM}, X)""",
)
def dare_below_any_value(d, A, B, Q, R, K, X):
    """Whatever bounds the cost of a stabilising gain bounds the optimal cost."""
    P, _, _, known = optimum_of(d, A, B, Q, R)
    best = d.use(completion_of_squares(B, R, P, A, K), by=known)
    return d.qed(by=d.use(semidefinite_by_dual_lyapunov(A - B @ K, X - P), by=[best, *known]))


@lemma(
    f"{PROBLEM}, K: m x n",
    f"{KNOWN} and spectral_radius(A - B @ K) < 1 => psd_leq({OPTIMUM}, dlyap((A - B @ K)', Q + K' @ R @ K))",
)
def dare_is_optimal(d, A, B, Q, R, K):
    """No stabilising gain costs less."""
    stable = d.have(spectral_radius((A - B @ K).T) < 1, by=spectrum_of_transpose(A - B @ K))
    return d.qed(by=d.use(dare_below_any_value(A, B, Q, R, K, dlyap((A - B @ K).T, Q + K.T @ R @ K)), by=stable))


@lemma(
    f"{PROBLEM}, W: n x n, V: m x m",
    f"""{KNOWN} and defined(dare(A, B, W, V, zeros(n, m))) and psd_leq(Q, W) and psd_leq(R, V)
    => psd_leq({OPTIMUM}, dare(A, B, W, V, zeros(n, m)))""",
)
def dare_monotone(d, A, B, Q, R, W, V):
    """The optimal cost grows with both weights."""
    X, K, F, known = optimum_of(d, A, B, W, V)
    equation, stable = d.have(X == W + K.T @ V @ K + F.T @ X @ F, by=known), d.have(spectral_radius(F) < 1)
    above = d.have(psd_leq(Q + K.T @ R @ K + F.T @ X @ F, X), by=[equation, d.use(congruence_of_order(R, V, K))])
    return d.qed(by=d.use(dare_below_any_value(A, B, Q, R, K, X), by=[above, stable, known[0]]))


@lemma(
    f"{PROBLEM}, K: m x n",
    f"""{definite("R")} and {covariance("Q")} and spectral_radius(A - B @ K) < 1
    => psd_leq(zeros(n, n), Q + K' @ R @ K) and psd_leq(Q, dlyap((A - B @ K)', Q + K' @ R @ K))""",
    sees="dlyap((A - B @ K)', Q + K' @ R @ K)",
)
def value_above_weight(d, A, B, Q, R, K):
    """The cost of any stabilising gain is at least that of the first state."""
    stable = d.have(spectral_radius((A - B @ K).T) < 1, by=spectrum_of_transpose(A - B @ K))
    effort = square_of(d, K, R, d.use(definite_is_semidefinite(R)))
    return d.qed(by=[effort, d.use(dlyap_above_weight((A - B @ K).T, Q + K.T @ R @ K), by=[stable, effort])])


@lemma(
    PROBLEM,
    f"{KNOWN} and spectral_radius(A) < 1 => psd_leq({OPTIMUM}, dlyap(A', Q))",
    sees=f"{OPTIMUM}, dlyap(A', Q)",
)
def dare_below_open_loop(d, A, B, Q, R):
    """The optimal cost is at most that of doing nothing."""
    stable = d.have(spectral_radius(A.T) < 1, by=spectrum_of_transpose(A))
    return d.qed(by=d.use(dare_below_any_value(A, B, Q, R, 0 * B.T, dlyap(A.T, Q)), by=stable))


@lemma(
    STEP,
    f"{WEIGHTS} and det(P) != 0 => det({_updated()}) * det{CURVATURE} == det(P) * det(R)",
    sees=f"inv{CURVATURE}, det({_updated()})",
)
def update_volume(d, B, R, P, m):
    """An update shrinks the determinant by the ratio of the noise to the innovation."""
    H, known = R + B.T @ P @ B, d.use(curvature_is_definite(B, R, P))
    U, V = -(P @ B), inv(H) @ B.T @ P
    small = eye(m) + V @ inv(P) @ U
    same = d.have(H @ small == R, by=known)
    return d.qed(by=[d.use(det_of_update(P, U, V)), det_of_product(H, small), same])
