"""Thirty false statements: refuted conjectures, narrow slips of real lemmas, and everyday slips.

Model-written: listed from memory of the literature before lticheck was tried. The sources were not looked up.
Each docstring gives the false statement. The README's figure comes from this set: do not tune the search on it.
"""

from itertools import permutations

from hypothesis import assume

from lticheck import (
    block,
    care,
    claim,
    dare,
    det,
    dlyap,
    eig_min,
    expm,
    eye,
    h2_norm,
    hankel_singular_values,
    hinf_norm,
    inv,
    logdet,
    matrix,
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
    "recht-re",
    A1=matrices(5, semidefinite=True),
    A2=matrices(5, semidefinite=True),
    A3=matrices(5, semidefinite=True),
    A4=matrices(5, semidefinite=True),
    A5=matrices(5, semidefinite=True),
    expect="refuted",
)
def recht_re(A1, A2, A3, A4, A5):
    """The mean product of five semidefinite matrices over all orders has norm at most |mean|^5. Conjectured by Recht
    and Re; refuted by Lai and Lim and by De Sa, from memory."""
    total = sum(a @ b @ c @ d @ e for a, b, c, d, e in permutations([A1, A2, A3, A4, A5]))
    return norm(total / 120) <= norm((A1 + A2 + A3 + A4 + A5) / 5) ** 5


@claim("positive-word", A=definite_matrices(3), B=definite_matrices(3), expect="refuted")
def positive_word(A, B):
    """The word BABAAB in two definite matrices has positive trace. Refuted by Hillar and Johnson, from memory."""
    return trace(B @ A @ B @ A @ A @ B) > 0


@claim("ando-hiai-okubo", A=matrices(3, semidefinite=True), B=matrices(3, semidefinite=True), expect="refuted")
def ando_hiai_okubo(A, B):
    """tr(A^4 B A B^4) <= tr(A^5 B^5) for semidefinite A and B. Asked by Ando, Hiai and Okubo; refuted by Plevnik, from
    memory."""
    return trace(A**4 @ B @ A @ B**4) <= trace(A**5 @ B**5)


@claim("interval-matrix", A=stable_matrices(3, discrete=False), d=reals(), t=reals(0, 1), expect="refuted")
def interval_matrix(A, d, t):
    """With one uncertain entry, Hurwitz ends make the whole interval Hurwitz. Claimed by Bialas; refuted by Barmish and
    Hollot, from memory."""
    E = matrix([[1, 0, 0], [0, 0, 0], [0, 0, 0]])
    assume(spectral_abscissa(A + d * E) < 0)
    return spectral_abscissa(A + t * d * E) < 0


@claim(
    "discrete-kharitonov",
    lo=reals(-4, 4),
    hi=reals(-4, 4),
    b=reals(-6, 6),
    c=reals(-4, 4),
    d=reals(-1, 1),
    t=reals(0, 1),
    expect="refuted",
)
def discrete_kharitonov(lo, hi, b, c, d, t):
    """z^4 + a z^3 + b z^2 + c z + d is Schur for all a in an interval if it is at both ends. Refuted by Bose and Zeheb,
    from memory."""
    F = matrix([[0, -b, -c, -d], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]])
    E = matrix([[1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]])
    assume(spectral_radius(F - lo * E) < 1)
    assume(spectral_radius(F - hi * E) < 1)
    return spectral_radius(F - (t * lo + (1 - t) * hi) * E) < 1


@claim(
    "control-energy-supermodular",
    n=N,
    A=lambda n: stable_matrices(n),
    b0=lambda n: matrices(n, 1),
    b1=lambda n: matrices(n, 1),
    b2=lambda n: matrices(n, 1),
    expect="refuted",
)
def control_energy_supermodular(n, A, b0, b1, b2):
    """The trace of the inverse Gramian shows diminishing returns in the actuators. Claimed by Summers, Cortesi and
    Lygeros; refuted by Olshevsky, from memory."""
    W0, W1, W2 = dlyap(A, b0 @ b0.T), dlyap(A, b1 @ b1.T), dlyap(A, b2 @ b2.T)
    assume(eig_min(W0) > 0)
    return trace(inv(W0 + W1)) + trace(inv(W0 + W2)) <= trace(inv(W0)) + trace(inv(W0 + W1 + W2))


@claim(
    "kalman-supermodular",
    n=N,
    A=lambda n: stable_matrices(n),
    W=lambda n: definite_matrices(n),
    c1=lambda n: matrices(1, n),
    c2=lambda n: matrices(1, n),
    expect="refuted",
)
def kalman_supermodular(n, A, W, c1, c2):
    """The trace of the steady Kalman covariance shows diminishing returns in the sensors. Refuted by Jawaid and Smith
    and by Zhang, Ayoub and Sundaram, from memory."""
    first, second = dare(A.T, c1.T, W, eye(1)), dare(A.T, c2.T, W, eye(1))
    both = dare(A.T, block([[c1.T, c2.T]]), W, eye(2))
    return trace(first) + trace(second) <= trace(dlyap(A, W)) + trace(both)


@claim(
    "lqg-margin",
    S=plants(2, 1, 1, discrete=False),
    Q=definite_matrices(2),
    W=definite_matrices(2),
    c=reals(1, 1.05),
    expect="refuted",
)
def lqg_margin(S, Q, W, c):
    """An LQG loop survives five per cent more gain. Refuted by Doyle 1978, from memory."""
    A, B, C = S.A, S.B, S.C
    K = B.T @ care(A, B, Q, eye(1))
    L = care(A.T, C.T, W, eye(1)) @ C.T
    return spectral_abscissa(block([[A, -c * B @ K], [L @ C, A - B @ K - L @ C]])) < 0


@claim(
    "once-stabilising",
    S=plants(),
    Q=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
    P0=lambda S: matrices(S.n, semidefinite=True),
    expect="refuted",
)
def once_stabilising(S, Q, R, P0):
    """If the gain of one Riccati iterate stabilises, so does that of the next. A fallacious conjecture in Bitmead,
    Gevers, Petersen and Kaye 1985, from memory."""
    A, B = S.A, S.B
    K0 = inv(R + B.T @ P0 @ B) @ B.T @ P0 @ A
    assume(spectral_radius(A - B @ K0) < 1)
    P1 = Q + K0.T @ R @ K0 + (A - B @ K0).T @ P0 @ (A - B @ K0)
    return spectral_radius(A - B @ inv(R + B.T @ P1 @ B) @ B.T @ P1 @ A) < 1


@claim(
    "golden-thompson-three",
    n=N,
    A=lambda n: matrices(n, symmetric=True),
    B=lambda n: matrices(n, symmetric=True),
    C=lambda n: matrices(n, symmetric=True),
    expect="refuted",
)
def golden_thompson_three(n, A, B, C):
    """tr exp(A + B + C) <= |tr(exp A exp B exp C)| for symmetric matrices. A known failure, after Thompson, from
    memory."""
    return trace(expm(A + B + C)) <= abs(trace(expm(A) @ expm(B) @ expm(C)))


@claim("horn-doubly-nonnegative", X=matrices(5, semidefinite=True), expect="refuted")
def horn_doubly_nonnegative(X):
    """A doubly nonnegative matrix pairs nonnegatively with Horn's copositive matrix. After Diananda; refuted by Hall
    and Newman, from memory."""
    assume(all(X[i, j] >= 0 for i in range(5) for j in range(i)))
    H = matrix([[1, -1, 1, 1, -1], [-1, 1, -1, 1, 1], [1, -1, 1, -1, 1], [1, 1, -1, 1, -1], [-1, 1, 1, -1, 1]])
    return trace(H @ X) >= 0


@claim("short-products-decide", n=N, A=lambda n: stable_matrices(n), B=lambda n: stable_matrices(n), expect="refuted")
def short_products_decide(n, A, B):
    """If A, B and AB are Schur, so is AAB. A short form of the finiteness conjecture, after Lagarias and Wang, from
    memory."""
    assume(spectral_radius(A @ B) < 1)
    return spectral_radius(A @ A @ B) < 1


@claim(
    "hurwitz-segment-switching",
    A=stable_matrices(2, discrete=False),
    B=stable_matrices(2, discrete=False),
    expect="refuted",
)
def hurwitz_segment_switching(A, B):
    """If the whole segment from A to B is Hurwitz, periodic switching is stable. For 2 x 2 matrices the premise says
    that the determinant, a quadratic, stays positive. After Markus and Yamabe, from memory."""
    assume(trace(A) * trace(B) - trace(A @ B) > -2 * sqrt(det(A) * det(B)))
    return spectral_radius(expm(A) @ expm(B)) < 1


@claim("matic-any-matrix", C=definite_matrices(4), D=definite_matrices(4), expect="refuted")
def matic_any_matrix(C, D):
    """det(I + C^-1 D) is at least the product of the same for the two diagonal blocks, for any D > 0. After Matic, who
    needs a block diagonal D, from memory."""
    top = det(eye(2) + inv(C[0:2, 0:2]) @ D[0:2, 0:2])
    bottom = det(eye(2) + inv(C[2:4, 2:4]) @ D[2:4, 2:4])
    return top * bottom <= det(eye(4) + inv(C) @ D)


@claim("entrywise-absolute-value", n=N, A=lambda n: matrices(n, semidefinite=True), expect="refuted")
def entrywise_absolute_value(n, A):
    """Entrywise absolute values keep a matrix semidefinite. True up to size 3. After Horn and Johnson, from memory."""
    return eig_min(matrix([[abs(A[i, j]) for j in range(n)] for i in range(n)])) >= 0


@claim(
    "modulus-lipschitz",
    n=N,
    A=lambda n: matrices(n, symmetric=True),
    B=lambda n: matrices(n, symmetric=True),
    expect="refuted",
)
def modulus_lipschitz(n, A, B):
    """The matrix absolute value is 1-Lipschitz in the spectral norm on symmetric matrices. After Kato and McIntosh,
    from memory."""
    return norm(sqrtm(A @ A) - sqrtm(B @ B)) <= norm(A - B)


@claim("modulus-triangle", n=N, A=lambda n: matrices(n, n), B=lambda n: matrices(n, n), expect="refuted")
def modulus_triangle(n, A, B):
    """The Frobenius norm of A + B is at most that of the sum of their matrix absolute values. After Lee, whose constant
    exceeds 1, from memory."""
    return norm(A + B, "fro") <= norm(sqrtm(A.T @ A) + sqrtm(B.T @ B), "fro")


@claim(
    "pseudo-inverse-constant-one",
    n=N,
    m=N,
    X=lambda m, n: matrices(m, n, full_rank=True),
    Y=lambda m, n: matrices(m, n, full_rank=True),
    expect="refuted",
)
def pseudo_inverse_constant_one(n, m, X, Y):
    """At full column rank, |X^+ - Y^+| <= |X^+| |Y^+| |X - Y|. After Wedin, without his sqrt(2), from memory."""
    assume(m >= n)
    return norm(pinv(X) - pinv(Y)) <= norm(pinv(X)) * norm(pinv(Y)) * norm(X - Y)


@claim(
    "procrustes-rounded-up", n=N, m=N, U=lambda m, n: matrices(m, n), X=lambda m, n: matrices(m, n), expect="refuted"
)
def procrustes_rounded_up(n, m, U, X):
    """For tall aligned factors, |UU' - XX'|_F^2 >= 0.85 smin(X)^2 |U - X|_F^2. After Tu et al. 2016, with too large a
    constant, from memory."""
    assume(m >= n)
    assume(U.T @ X == X.T @ U)
    assume(psd_leq(zeros(n, n), (U.T @ X + X.T @ U) / 2))
    return norm(U @ U.T - X @ X.T, "fro") ** 2 >= 0.85 * sigma_min(X) ** 2 * norm(U - X, "fro") ** 2


@claim("potential-step-too-wide", n=N, V=lambda n: definite_matrices(n), x=lambda n: matrices(n, 1), expect="refuted")
def potential_step_too_wide(n, V, x):
    """If x'V^-1 x <= 2.6, it is at most twice the growth of log det V. After Abbasi-Yadkori, Pal and Szepesvari 2011,
    from memory."""
    u = trace(x.T @ inv(V) @ x)
    assume(u <= 2.6)
    return u <= 2 * (logdet(V + x @ x.T) - logdet(V))


@claim("commutator-constant", n=N, A=lambda n: matrices(n, n), B=lambda n: matrices(n, n), expect="refuted")
def commutator_constant(n, A, B):
    """|AB - BA|_F^2 <= 1.99 |A|_F^2 |B|_F^2. After Boettcher and Wenzel, whose constant is 2, from memory."""
    return norm(A @ B - B @ A, "fro") ** 2 <= 1.99 * norm(A, "fro") ** 2 * norm(B, "fro") ** 2


@claim(
    "twice-hankel",
    n=N,
    A=lambda n: stable_matrices(n),
    B=lambda n: matrices(n, 1),
    C=lambda n: matrices(1, n),
    expect="refuted",
)
def twice_hankel(n, A, B, C):
    """The H-infinity norm is at most twice the largest Hankel singular value. After Glover 1984, who needs their sum,
    from memory."""
    return hinf_norm(A, B, C) <= 2 * hankel_singular_values(A, B, C)[0]


@claim("trace-frobenius", n=integers(1, search_to=8), A=lambda n: matrices(n, semidefinite=True), expect="refuted")
def trace_frobenius(n, A):
    """tr A <= 2.5 |A|_F for semidefinite A. True up to size 6. After the textbook bound with sqrt(n), from memory."""
    return trace(A) <= 2.5 * norm(A, "fro")


@claim("triangular-truncation", n=N, A=lambda n: matrices(n, symmetric=True), expect="refuted")
def triangular_truncation(n, A):
    """The upper triangle of a symmetric matrix has no larger spectral norm. After Kwapien and Pelczynski, from
    memory."""
    return norm(matrix([[A[i, j] if j >= i else 0 for j in range(n)] for i in range(n)])) <= norm(A)


@claim(
    "lqr-margin-below-half",
    S=plants(discrete=False),
    Q=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
    c=reals(0.49),
    expect="refuted",
)
def lqr_margin_below_half(S, Q, R, c):
    """The continuous LQR loop stays Hurwitz when its gain is scaled by c >= 0.49. After Safonov and Athans 1977, from
    memory."""
    return spectral_abscissa(S.A - c * S.B @ inv(R) @ S.B.T @ care(S.A, S.B, Q, R)) < 0


@claim(
    "lqr-cost-convex",
    S=plants(),
    K1=lambda S: stabilizing_gains(S),
    K2=lambda S: stabilizing_gains(S),
    Q=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
    expect="refuted",
)
def lqr_cost_convex(S, K1, K2, Q, R):
    """The LQR cost is midpoint convex wherever the midpoint stabilises too. After Fazel, Ge, Kakade and Mesbahi 2018,
    from memory."""
    K = (K1 + K2) / 2
    assume(spectral_radius(S.A - S.B @ K) < 1)
    P = dlyap((S.A - S.B @ K).T, Q + K.T @ R @ K)
    P1 = dlyap((S.A - S.B @ K1).T, Q + K1.T @ R @ K1)
    P2 = dlyap((S.A - S.B @ K2).T, Q + K2.T @ R @ K2)
    return 2 * trace(P) <= trace(P1) + trace(P2)


@claim(
    "square-monotone",
    n=N,
    A=lambda n: matrices(n, semidefinite=True),
    B=lambda n: matrices(n, semidefinite=True),
    expect="refuted",
)
def square_monotone(n, A, B):
    """0 <= A <= B gives A^2 <= B^2. An everyday slip, after Bhatia, from memory."""
    assume(psd_leq(A, B))
    return psd_leq(A @ A, B @ B)


@claim(
    "discrete-lqr-doubled",
    S=plants(),
    Q=lambda S: definite_matrices(S.n),
    R=lambda S: definite_matrices(S.m),
    expect="refuted",
)
def discrete_lqr_doubled(S, Q, R):
    """The discrete LQR loop stays stable at twice the gain. An everyday slip, after Shaked 1986, from memory."""
    A, B = S.A, S.B
    Ps = dare(A, B, Q, R)
    Ks = inv(R + B.T @ Ps @ B) @ B.T @ Ps @ A
    return spectral_radius(A - 2 * B @ Ks) < 1


@claim("lyapunov-transpose", n=N, A=lambda n: stable_matrices(n), Q=lambda n: definite_matrices(n), expect="refuted")
def lyapunov_transpose(n, A, Q):
    """Transposing A keeps the trace of the Lyapunov solution. An everyday slip, from memory."""
    return trace(dlyap(A, Q)) == trace(dlyap(A.T, Q))


@claim(
    "continuous-h2-below-hinf",
    n=N,
    A=lambda n: stable_matrices(n, discrete=False),
    B=lambda n: matrices(n, 1),
    C=lambda n: matrices(1, n),
    expect="refuted",
)
def continuous_h2_below_hinf(n, A, B, C):
    """In continuous time the H2 norm is at most the H-infinity norm. An everyday slip, from memory."""
    return h2_norm(A, B, C, discrete=False) <= hinf_norm(A, B, C, discrete=False)
