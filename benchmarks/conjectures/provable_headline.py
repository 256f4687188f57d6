"""Forty true lemmas from the appendices of control and learning papers, for every dimension.

Model-written: listed from memory of the literature before lticheck was tried. The sources were not looked up.
The README's figure comes from this set: do not tune the prover on it.
|.| is the spectral norm and lmin the least eigenvalue. For u = -Kx, P_K is the cost matrix, S_K the summed state
covariance from S0, and C(K) = tr(P_K S0); a star marks the optimum.
"""

from hypothesis import assume

from lticheck import (
    block,
    care,
    claim,
    dare,
    det,
    dlyap,
    eig_max,
    eig_min,
    exp,
    expm,
    eye,
    hinf_norm,
    inv,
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
    zeros,
)
from lticheck.strategies import definite_matrices, integers, matrices, plants, reals, stabilizing_gains, stable_matrices

N = integers(1, search_to=5)


@claim(
    "cost-difference",
    S=plants(),
    K=lambda S: stabilizing_gains(S),
    Q=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
    S0=lambda S: definite_matrices(S.n),
    K2=lambda S: stabilizing_gains(S),
)
def cost_difference(S, K, Q, R, S0, K2):
    """The change of the LQR cost between two stabilising gains is a linear plus a quadratic term in their difference,
    both weighted by the second gain's state covariance. After Fazel, Ge, Kakade and Mesbahi 2018, from memory."""
    A, B = S.A, S.B
    P = dlyap((A - B @ K).T, Q + K.T @ R @ K)
    E = (R + B.T @ P @ B) @ K - B.T @ P @ A
    P2 = dlyap((A - B @ K2).T, Q + K2.T @ R @ K2)
    S2 = dlyap(A - B @ K2, S0)
    D = K2 - K
    change = trace(P2 @ S0) - trace(P @ S0)
    return change == 2 * trace(S2 @ D.T @ E) + trace(S2 @ D.T @ (R + B.T @ P @ B) @ D)


@claim(
    "gradient-domination",
    S=plants(),
    K=lambda S: stabilizing_gains(S),
    Q=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
    S0=lambda S: definite_matrices(S.n),
)
def gradient_domination(S, K, Q, R, S0):
    """C(K) - C(K*) <= |S_K*| tr(E'E) / lmin(R), with E the natural gradient. After Fazel, Ge, Kakade and Mesbahi 2018,
    from memory."""
    A, B = S.A, S.B
    P = dlyap((A - B @ K).T, Q + K.T @ R @ K)
    E = (R + B.T @ P @ B) @ K - B.T @ P @ A
    Ps = dare(A, B, Q, R)
    Ks = inv(R + B.T @ Ps @ B) @ B.T @ Ps @ A
    return trace(P @ S0) - trace(Ps @ S0) <= norm(dlyap(A - B @ Ks, S0)) * trace(E.T @ E) / eig_min(R)


@claim(
    "gap-lower-bound",
    S=plants(),
    K=lambda S: stabilizing_gains(S),
    Q=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
    S0=lambda S: definite_matrices(S.n),
)
def gap_lower_bound(S, K, Q, R, S0):
    """C(K) - C(K*) >= lmin(S0) tr(E'E) / |R + B'PB|. After Fazel, Ge, Kakade and Mesbahi 2018, from memory."""
    A, B = S.A, S.B
    P = dlyap((A - B @ K).T, Q + K.T @ R @ K)
    E = (R + B.T @ P @ B) @ K - B.T @ P @ A
    gap = trace(P @ S0) - trace(dare(A, B, Q, R) @ S0)
    return gap >= eig_min(S0) * trace(E.T @ E) / norm(R + B.T @ P @ B)


@claim(
    "cost-bounds-norms",
    S=plants(),
    K=lambda S: stabilizing_gains(S),
    Q=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
    S0=lambda S: definite_matrices(S.n),
)
def cost_bounds_norms(S, K, Q, R, S0):
    """|P_K| <= C(K) / lmin(S0) and |S_K| <= C(K) / lmin(Q). After Fazel, Ge, Kakade and Mesbahi 2018, from memory."""
    A, B = S.A, S.B
    P = dlyap((A - B @ K).T, Q + K.T @ R @ K)
    cost = trace(P @ S0)
    return norm(P) <= cost / eig_min(S0) and norm(dlyap(A - B @ K, S0)) <= cost / eig_min(Q)


@claim("covariance-trace-radius", n=N, A=lambda n: stable_matrices(n), S0=lambda n: definite_matrices(n))
def covariance_trace_radius(n, A, S0):
    """The trace of the summed covariance is at least lmin(S0) / (2 (1 - rho(A))). After Fazel, Ge, Kakade and Mesbahi
    2018, from memory."""
    return trace(dlyap(A, S0)) >= eig_min(S0) / (2 * (1 - spectral_radius(A)))


@claim(
    "nearby-gain-stabilises",
    S=plants(),
    K=lambda S: stabilizing_gains(S),
    Q=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
    S0=lambda S: definite_matrices(S.n),
    D=lambda S: matrices(S.m, S.n),
)
def nearby_gain_stabilises(S, K, Q, R, S0, D):
    """K + D stabilises if 4 C(K) |B| (|A - BK| + 1) |D| <= lmin(Q) lmin(S0). After Fazel, Ge, Kakade and Mesbahi 2018,
    from memory."""
    A, B = S.A, S.B
    P = dlyap((A - B @ K).T, Q + K.T @ R @ K)
    assume(4 * trace(P @ S0) * norm(B) * (norm(A - B @ K) + 1) * norm(D) <= eig_min(Q) * eig_min(S0))
    return spectral_radius(A - B @ (K + D)) < 1


@claim(
    "psd-resolvent-norm", n=N, M=lambda n: matrices(n, semidefinite=True), X=lambda n: matrices(n, semidefinite=True)
)
def psd_resolvent_norm(n, M, X):
    """|X (I + MX)^-1| <= |X| for semidefinite M and X. After Mania, Tu and Recht 2019, from memory."""
    return norm(X @ inv(eye(n) + M @ X)) <= norm(X)


@claim(
    "riccati-compact-form",
    n=N,
    m=N,
    A=lambda n: matrices(n, n),
    B=lambda n, m: matrices(n, m),
    P=lambda n: matrices(n, semidefinite=True),
    R=lambda m: definite_matrices(m),
)
def riccati_compact_form(n, m, A, B, P, R):
    """The Riccati map without Q equals A'P (I + B R^-1 B'P)^-1 A. After Mania, Tu and Recht 2019, from memory."""
    left = A.T @ P @ A - A.T @ P @ B @ inv(R + B.T @ P @ B) @ B.T @ P @ A
    return left == A.T @ P @ inv(eye(n) + B @ inv(R) @ B.T @ P) @ A


@claim(
    "suboptimality-identity",
    S=plants(),
    K=lambda S: stabilizing_gains(S),
    Q=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
    S0=lambda S: definite_matrices(S.n),
)
def suboptimality_identity(S, K, Q, R, S0):
    """C(K) - C(K*) = tr(S_K (K - K*)'(R + B'P*B)(K - K*)). After Mania, Tu and Recht 2019, from memory."""
    A, B = S.A, S.B
    P = dlyap((A - B @ K).T, Q + K.T @ R @ K)
    Ps = dare(A, B, Q, R)
    Ks = inv(R + B.T @ Ps @ B) @ B.T @ Ps @ A
    D = K - Ks
    return trace(P @ S0) - trace(Ps @ S0) == trace(dlyap(A - B @ K, S0) @ D.T @ (R + B.T @ Ps @ B) @ D)


@claim(
    "lyapunov-geometric-decay",
    n=N,
    k=N,
    A=lambda n: stable_matrices(n),
    Q=lambda n: definite_matrices(n, min_eigenvalue=1),
)
def lyapunov_geometric_decay(n, k, A, Q):
    """For Q >= I and P = A'PA + Q, A'^k P A^k <= (1 - 1/|P|)^k P. After Simchowitz and Foster 2020, from memory."""
    P = dlyap(A.T, Q)
    return psd_leq((A**k).T @ P @ A**k, (1 - 1 / norm(P)) ** k * P)


@claim(
    "riccati-bounds-gain",
    S=plants(),
    Q=lambda S: definite_matrices(S.n, min_eigenvalue=1),
    R=lambda S: definite_matrices(S.m, min_eigenvalue=1),
)
def riccati_bounds_gain(S, Q, R):
    """For Q, R >= I, |P*| bounds the squared norms of the optimal gain and of its closed loop. After Simchowitz and
    Foster 2020, from memory."""
    A, B = S.A, S.B
    Ps = dare(A, B, Q, R)
    Ks = inv(R + B.T @ Ps @ B) @ B.T @ Ps @ A
    return norm(Ks) ** 2 <= norm(Ps) and norm(A - B @ Ks) ** 2 <= norm(Ps)


@claim("lyapunov-operator-norm", n=N, A=lambda n: stable_matrices(n), X=lambda n: matrices(n, symmetric=True))
def lyapunov_operator_norm(n, A, X):
    """|dlyap(A, X)| <= |dlyap(A, I)| |X| for symmetric X. After Simchowitz and Foster 2020, from memory."""
    return norm(dlyap(A, X)) <= norm(dlyap(A, eye(n))) * norm(X)


@claim(
    "strong-stability-trace",
    n=N,
    H=lambda n: matrices(n, n, full_rank=True),
    L=lambda n: matrices(n, n, max_norm=1),
    g=reals(0, 1, exclude_low=True),
    W=lambda n: definite_matrices(n),
)
def strong_stability_trace(n, H, L, g, W):
    """If A = H L H^-1 with |L| <= 1 - g, the steady covariance has trace at most cond(H)^2 tr(W) / g. After Cohen et
    al. 2018, from memory."""
    assume(norm(L) <= 1 - g)
    return trace(dlyap(H @ L @ inv(H), W)) <= (norm(H) * norm(inv(H))) ** 2 * trace(W) / g


@claim(
    "feasible-covariance",
    n=N,
    m=N,
    A=lambda n: matrices(n, n),
    B=lambda n, m: matrices(n, m),
    K=lambda m, n: matrices(m, n),
    W=lambda n: definite_matrices(n),
    X=lambda n: matrices(n, semidefinite=True),
)
def feasible_covariance(n, m, A, B, K, W, X):
    """If X >= F X F' + W with F = A - BK, then F is stable and X dominates the steady covariance. After Cohen et al.
    2018, from memory."""
    F = A - B @ K
    assume(psd_leq(F @ X @ F.T + W, X))
    return spectral_radius(F) < 1 and psd_leq(dlyap(F, W), X)


@claim("potential-step", n=N, V=lambda n: definite_matrices(n), x=lambda n: matrices(n, 1))
def potential_step(n, V, x):
    """If x'V^-1 x <= 1, it is at most twice the growth of log det V when xx' is added. After Abbasi-Yadkori, Pal and
    Szepesvari 2011, from memory."""
    u = trace(x.T @ inv(V) @ x)
    assume(u <= 1)
    return u <= 2 * (logdet(V + x @ x.T) - logdet(V))


@claim(
    "determinant-ratio",
    n=N,
    A=lambda n: definite_matrices(n),
    B=lambda n: definite_matrices(n),
    x=lambda n: matrices(n, 1),
)
def determinant_ratio(n, A, B, x):
    """0 < B <= A gives x'Ax <= (det A / det B) x'Bx. After Abbasi-Yadkori, Pal and Szepesvari 2011, from memory."""
    assume(psd_leq(B, A))
    return trace(x.T @ A @ x) <= det(A) / det(B) * trace(x.T @ B @ x)


@claim("determinant-trace", n=N, m=N, X=lambda m, n: matrices(m, n), lam=reals(0, exclude_low=True))
def determinant_trace(n, m, X, lam):
    """det(lam I + X'X) <= (lam + |X|_F^2 / n)^n. After Abbasi-Yadkori, Pal and Szepesvari 2011, from memory."""
    return det(lam * eye(n) + X.T @ X) <= (lam + norm(X, "fro") ** 2 / n) ** n


@claim(
    "ridge-error",
    n=N,
    m=N,
    X=lambda m, n: matrices(m, n),
    theta=lambda n: matrices(n, 1),
    e=lambda m: matrices(m, 1),
    lam=reals(0, exclude_low=True),
)
def ridge_error(n, m, X, theta, e, lam):
    """The ridge error in the V norm is at most the self-normalised noise plus sqrt(lam) |theta|. After Abbasi-Yadkori,
    Pal and Szepesvari 2011, from memory."""
    V = lam * eye(n) + X.T @ X
    d = inv(V) @ X.T @ (X @ theta + e) - theta
    s = X.T @ e
    return sqrt(trace(d.T @ V @ d)) <= sqrt(trace(s.T @ inv(V) @ s)) + sqrt(lam) * norm(theta)


@claim(
    "small-gain-inverse",
    n=N,
    m=N,
    A=lambda n: stable_matrices(n),
    B=lambda n, m: matrices(n, m),
    C=lambda m, n: matrices(m, n),
    D=lambda m: matrices(m, m),
)
def small_gain_inverse(n, m, A, B, C, D):
    """If a stable G has gain g < 1, then (I + G)^-1 is stable with gain at most 1 / (1 - g). After Dean et al. 2020,
    from memory."""
    g = hinf_norm(A, B, C, D)
    assume(g < 1)
    J = inv(eye(m) + D)
    F = A - B @ J @ C
    return spectral_radius(F) < 1 and hinf_norm(F, B @ J, -J @ C, J) <= 1 / (1 - g)


@claim(
    "split-uncertainty",
    n=N,
    m=N,
    p=N,
    dA=lambda n: matrices(n, n),
    dB=lambda n, m: matrices(n, m),
    X=lambda n, p: matrices(n, p),
    U=lambda m, p: matrices(m, p),
    a=reals(0),
    b=reals(0),
    t=reals(0, 1, exclude_low=True, exclude_high=True),
)
def split_uncertainty(n, m, p, dA, dB, X, U, a, b, t):
    """For |dA| <= a and |dB| <= b, |dA X + dB U| is at most the norm of aX / sqrt(t) stacked on bU / sqrt(1 - t). After
    Dean et al. 2020, from memory."""
    assume(norm(dA) <= a)
    assume(norm(dB) <= b)
    return norm(dA @ X + dB @ U) <= norm(block([[a / sqrt(t) * X], [b / sqrt(1 - t) * U]]))


@claim(
    "pseudo-inverse-perturbation",
    n=N,
    m=N,
    X=lambda m, n: matrices(m, n, full_rank=True),
    Y=lambda m, n: matrices(m, n, full_rank=True),
)
def pseudo_inverse_perturbation(n, m, X, Y):
    """At full column rank, |X^+ - Y^+| <= sqrt(2) |X^+| |Y^+| |X - Y|. After Oymak and Ozay 2019, who cite Wedin, from
    memory."""
    assume(m >= n)
    return norm(pinv(X) - pinv(Y)) <= sqrt(2) * norm(pinv(X)) * norm(pinv(Y)) * norm(X - Y)


@claim("procrustes", n=N, m=N, U=lambda m, n: matrices(m, n), X=lambda m, n: matrices(m, n))
def procrustes(n, m, U, X):
    """For tall aligned factors, |UU' - XX'|_F^2 >= 2 (sqrt(2) - 1) smin(X)^2 |U - X|_F^2. After Tu et al. 2016, from
    memory."""
    assume(m >= n)
    assume(U.T @ X == X.T @ U)
    assume(psd_leq(zeros(n, n), (U.T @ X + X.T @ U) / 2))
    return norm(U @ U.T - X @ X.T, "fro") ** 2 >= 2 * (sqrt(2) - 1) * sigma_min(X) ** 2 * norm(U - X, "fro") ** 2


@claim("gramian-tail", n=N, k=N, A=lambda n: stable_matrices(n), W=lambda n: definite_matrices(n))
def gramian_tail(n, k, A, W):
    """The k-step Gramian lies below the infinite one X, by exactly A^k X A'^k. After Simchowitz et al. 2018 and Sarkar
    and Rakhlin 2019, from memory."""
    X = dlyap(A, W)
    G = sum(A**i @ W @ (A**i).T for i in range(k))
    return psd_leq(G, X) and X - G == A**k @ X @ (A**k).T


@claim(
    "least-squares-error",
    n=N,
    m=N,
    p=N,
    T=lambda p, n: matrices(p, n),
    Z=lambda n, m: matrices(n, m),
    E=lambda p, m: matrices(p, m),
)
def least_squares_error(n, m, p, T, Z, E):
    """The least-squares error is at most the self-normalised noise over the root of lmin(ZZ'). After Sarkar and Rakhlin
    2019, from memory."""
    V = Z @ Z.T
    assume(eig_min(V) > 0)
    return norm((T @ Z + E) @ Z.T @ inv(V) - T) <= norm(E @ Z.T @ inv(sqrtm(V))) / sqrt(eig_min(V))


@claim(
    "lossy-riccati-monotone",
    n=N,
    p=N,
    A=lambda n: matrices(n, n),
    C=lambda p, n: matrices(p, n),
    W=lambda n: definite_matrices(n),
    V=lambda p: definite_matrices(p),
    lam=reals(0, 1),
    X=lambda n: matrices(n, semidefinite=True),
    Y=lambda n: matrices(n, semidefinite=True),
)
def lossy_riccati_monotone(n, p, A, C, W, V, lam, X, Y):
    """The Riccati map with arrival rate lam is monotone. After Sinopoli et al. 2004, from memory."""
    assume(psd_leq(X, Y))
    gX = A @ X @ A.T + W - lam * A @ X @ C.T @ inv(C @ X @ C.T + V) @ C @ X @ A.T
    gY = A @ Y @ A.T + W - lam * A @ Y @ C.T @ inv(C @ Y @ C.T + V) @ C @ Y @ A.T
    return psd_leq(gX, gY)


@claim(
    "lossy-riccati-concave",
    n=N,
    p=N,
    A=lambda n: matrices(n, n),
    C=lambda p, n: matrices(p, n),
    W=lambda n: definite_matrices(n),
    V=lambda p: definite_matrices(p),
    lam=reals(0, 1),
    X=lambda n: matrices(n, semidefinite=True),
    Y=lambda n: matrices(n, semidefinite=True),
    t=reals(0, 1),
)
def lossy_riccati_concave(n, p, A, C, W, V, lam, X, Y, t):
    """The Riccati map with arrival rate lam is concave. After Sinopoli et al. 2004, from memory."""
    Z = t * X + (1 - t) * Y
    gX = A @ X @ A.T + W - lam * A @ X @ C.T @ inv(C @ X @ C.T + V) @ C @ X @ A.T
    gY = A @ Y @ A.T + W - lam * A @ Y @ C.T @ inv(C @ Y @ C.T + V) @ C @ Y @ A.T
    gZ = A @ Z @ A.T + W - lam * A @ Z @ C.T @ inv(C @ Z @ C.T + V) @ C @ Z @ A.T
    return psd_leq(t * gX + (1 - t) * gY, gZ)


@claim(
    "lossy-riccati-floor",
    n=N,
    p=N,
    A=lambda n: matrices(n, n),
    C=lambda p, n: matrices(p, n),
    W=lambda n: definite_matrices(n),
    V=lambda p: definite_matrices(p),
    lam=reals(0, 1),
    X=lambda n: matrices(n, semidefinite=True),
)
def lossy_riccati_floor(n, p, A, C, W, V, lam, X):
    """The Riccati map with arrival rate lam is at least (1 - lam) AXA' + W. After Sinopoli et al. 2004, from memory."""
    gX = A @ X @ A.T + W - lam * A @ X @ C.T @ inv(C @ X @ C.T + V) @ C @ X @ A.T
    return psd_leq((1 - lam) * A @ X @ A.T + W, gX)


@claim(
    "joseph-form",
    n=N,
    p=N,
    P=lambda n: definite_matrices(n),
    C=lambda p, n: matrices(p, n),
    V=lambda p: definite_matrices(p),
    K=lambda n, p: matrices(n, p),
)
def joseph_form(n, p, P, C, V, K):
    """No gain gives a smaller updated covariance than the information form. After Anderson and Moore 1979, from
    memory."""
    F = eye(n) - K @ C
    return psd_leq(inv(inv(P) + C.T @ inv(V) @ C), F @ P @ F.T + K @ V @ K.T)


@claim(
    "riccati-monotone-in-q",
    S=plants(),
    Q1=lambda S: definite_matrices(S.n),
    Q2=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
)
def riccati_monotone_in_q(S, Q1, Q2, R):
    """The stabilising Riccati solution grows with Q. After Anderson and Moore 1979, from memory."""
    assume(psd_leq(Q1, Q2))
    return psd_leq(dare(S.A, S.B, Q1, R), dare(S.A, S.B, Q2, R))


@claim(
    "hewer-step",
    S=plants(),
    K=lambda S: stabilizing_gains(S),
    Q=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
)
def hewer_step(S, K, Q, R):
    """A step of policy iteration keeps stability and does not raise the cost matrix. After Hewer 1971, from memory."""
    A, B = S.A, S.B
    P = dlyap((A - B @ K).T, Q + K.T @ R @ K)
    K2 = inv(R + B.T @ P @ B) @ B.T @ P @ A
    F = A - B @ K2
    return spectral_radius(F) < 1 and psd_leq(dlyap(F.T, Q + K2.T @ R @ K2), P)


@claim(
    "kleinman-step",
    S=plants(discrete=False),
    Q=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
    K=lambda S: stabilizing_gains(S, discrete=False),
)
def kleinman_step(S, Q, R, K):
    """In continuous time, a step of policy iteration keeps the loop Hurwitz. After Kleinman 1968, from memory."""
    P = lyap((S.A - S.B @ K).T, Q + K.T @ R @ K)
    return spectral_abscissa(S.A - S.B @ inv(R) @ S.B.T @ P) < 0


@claim(
    "continuous-covariance-floor", n=N, A=lambda n: stable_matrices(n, discrete=False), W=lambda n: definite_matrices(n)
)
def continuous_covariance_floor(n, A, W):
    """AX + XA' + W = 0 with Hurwitz A gives lmin(X) >= lmin(W) / (2 |A|). After Mohammadi et al. 2021, from memory."""
    return eig_min(lyap(A, W)) >= eig_min(W) / (2 * norm(A))


@claim(
    "hurwitz-robustness",
    n=N,
    A=lambda n: stable_matrices(n, discrete=False),
    Q=lambda n: definite_matrices(n),
    D=lambda n: matrices(n, n),
)
def hurwitz_robustness(n, A, Q, D):
    """If A'P + PA + Q = 0 and 2 |P| |D| < lmin(Q), then A + D is Hurwitz. After Bu, Mesbahi and Mesbahi 2020, from
    memory."""
    assume(2 * norm(lyap(A.T, Q)) * norm(D) < eig_min(Q))
    return spectral_abscissa(A + D) < 0


@claim(
    "lqr-gain-margin",
    S=plants(discrete=False),
    Q=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
    c=reals(0.5),
)
def lqr_gain_margin(S, Q, R, c):
    """The continuous LQR loop stays Hurwitz when its gain is scaled by c >= 1/2. After Safonov and Athans 1977, from
    memory."""
    return spectral_abscissa(S.A - c * S.B @ inv(R) @ S.B.T @ care(S.A, S.B, Q, R)) < 0


@claim(
    "hankel-below-hinf",
    n=N,
    m=N,
    p=N,
    A=lambda n: stable_matrices(n),
    B=lambda n, m: matrices(n, m),
    C=lambda p, n: matrices(p, n),
)
def hankel_below_hinf(n, m, p, A, B, C):
    """The largest eigenvalue of the product of the Gramians is at most the squared H-infinity norm. After Zhou, Doyle
    and Glover 1996, from memory."""
    return spectral_radius(dlyap(A, B @ B.T) @ dlyap(A.T, C.T @ C)) <= hinf_norm(A, B, C) ** 2


@claim(
    "bounded-real",
    n=N,
    m=N,
    p=N,
    A=lambda n: matrices(n, n),
    B=lambda n, m: matrices(n, m),
    C=lambda p, n: matrices(p, n),
    D=lambda p, m: matrices(p, m),
    P=lambda n: definite_matrices(n),
    g=reals(0, exclude_low=True),
)
def bounded_real(n, m, p, A, B, C, D, P, g):
    """A strict dissipation inequality with P > 0 gives stability and a gain below g. After Zhou, Doyle and Glover 1996,
    from memory."""
    M = block(
        [
            [A.T @ P @ A - P + C.T @ C, A.T @ P @ B + C.T @ D],
            [B.T @ P @ A + D.T @ C, B.T @ P @ B + D.T @ D - g**2 * eye(m)],
        ]
    )
    assume(eig_max(M) < 0)
    return spectral_radius(A) < 1 and hinf_norm(A, B, C, D) < g


@claim("logarithmic-norm", n=N, A=lambda n: matrices(n, n), mu=reals(), t=reals(0))
def logarithmic_norm(n, A, mu, t):
    """A + A' <= 2 mu I gives |exp(tA)| <= exp(t mu) for t >= 0. After Zhou, Doyle and Glover 1996, from memory."""
    assume(psd_leq(A + A.T, 2 * mu * eye(n)))
    return norm(expm(t * A)) <= exp(t * mu)


@claim("inverse-perturbation", n=N, A=lambda n: matrices(n, n, full_rank=True), E=lambda n: matrices(n, n))
def inverse_perturbation(n, A, E):
    """With a = |A^-1| and a |E| < 1, the inverse moves by at most a^2 |E| / (1 - a |E|). After Stewart and Sun 1990,
    from memory."""
    a = norm(inv(A))
    assume(a * norm(E) < 1)
    return norm(inv(A + E) - inv(A)) <= a**2 * norm(E) / (1 - a * norm(E))


@claim("square-root-perturbation", n=N, A=lambda n: definite_matrices(n), B=lambda n: definite_matrices(n))
def square_root_perturbation(n, A, B):
    """|A^1/2 - B^1/2| <= |A - B| / (sqrt(lmin(A)) + sqrt(lmin(B))). After Schmitt 1992, from memory."""
    return norm(sqrtm(A) - sqrtm(B)) <= norm(A - B) / (sqrt(eig_min(A)) + sqrt(eig_min(B)))


@claim(
    "petersen-bound",
    n=N,
    m=N,
    p=N,
    D=lambda n, m: matrices(n, m),
    F=lambda m, p: matrices(m, p, max_norm=1),
    E=lambda p, n: matrices(p, n),
    e=reals(0, exclude_low=True),
)
def petersen_bound(n, m, p, D, F, E, e):
    """For a contraction F, DFE + E'F'D' <= e DD' + E'E / e. After Petersen 1987, from memory."""
    return psd_leq(D @ F @ E + E.T @ F.T @ D.T, e * D @ D.T + E.T @ E / e)
