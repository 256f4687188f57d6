"""More true lemmas of matrix analysis, spelled as the appendices of papers on identification and learning spell them.

A model wrote them from its memory of the literature, after the library. The library was then tuned on them.
"""

from hypothesis import assume

from lticheck import (
    block,
    claim,
    det,
    eig_max,
    eig_min,
    eigvalsh,
    exp,
    expm,
    eye,
    inv,
    log,
    logdet,
    maximum,
    minimum,
    norm,
    pinv,
    psd_leq,
    sigma_min,
    singular_values,
    sqrt,
    sqrtm,
    trace,
)  # fmt: skip
from lticheck.strategies import definite_matrices, integers, matrices, reals

N, M = integers(1, search_to=4), integers(1, search_to=3)
POSITIVE, UNIT, TIME = reals(0, exclude_low=True), reals(0, 1), reals(0, 5)


def square(n):
    return matrices(n)


def bounded(n):
    return matrices(n, max_norm=5)


def symmetric(n):
    return matrices(n, symmetric=True)


def covariance(n):
    return matrices(n, semidefinite=True)


def definite(n):
    return definite_matrices(n)


def definite_m(m):
    return definite_matrices(m)


def invertible(n):
    return matrices(n, full_rank=True)


def column(n):
    return matrices(n, 1)


def n_by_m(n, m):
    return matrices(n, m)


def m_by_n(n, m):
    return matrices(m, n)


def tall(m, n):
    return matrices(m + n, m, full_rank=True)


def long(m, n):
    return matrices(m + n, m)


def fro(X):
    return norm(X, "fro")


def nuc(X):
    return norm(X, "nuc")


@claim("ridge-error", n=N, m=M, X=n_by_m, T=lambda m: matrices(m, 1), w=column, lam=POSITIVE)
def ridge_error(n, m, X, T, w, lam):
    V = lam * eye(m) + X.T @ X
    error = inv(V) @ X.T @ (X @ T + w) - T
    return norm(sqrtm(V) @ error) <= norm(inv(sqrtm(V)) @ X.T @ w) + sqrt(lam) * norm(T)


@claim("ridge-optimal", n=N, m=M, X=n_by_m, Y=n_by_m, T=lambda m: matrices(m), lam=POSITIVE)
def ridge_optimal(n, m, X, Y, T, lam):
    best = inv(X.T @ X + lam * eye(m)) @ X.T @ Y
    return fro(Y - X @ best) ** 2 + lam * fro(best) ** 2 <= fro(Y - X @ T) ** 2 + lam * fro(T) ** 2


@claim("ridge-to-pseudo-inverse", m=M, n=M, X=tall, lam=POSITIVE)
def ridge_to_pseudo_inverse(m, n, X, lam):
    return norm(pinv(X) - inv(X.T @ X + lam * eye(m)) @ X.T) <= lam / sigma_min(X) ** 3


@claim(
    "least-squares-rows", m=M, n=M, Z=lambda m, n: matrices(m, m + n, full_rank=True), W=lambda m, n: matrices(2, m + n)
)
def least_squares_rows(m, n, Z, W):
    return norm(W @ pinv(Z)) <= norm(W @ Z.T) / eig_min(Z @ Z.T)


@claim("least-squares-frobenius", m=M, n=M, X=tall, W=long)
def least_squares_frobenius(m, n, X, W):
    return fro(inv(X.T @ X) @ X.T @ W) ** 2 <= fro(W) ** 2 / eig_min(X.T @ X)


@claim("wedin-stewart", m=M, n=M, A=tall, D=long)
def wedin_stewart(m, n, A, D):
    assume(norm(pinv(A)) * norm(D) < 1)
    return norm(pinv(A + D)) <= norm(pinv(A)) / (1 - norm(pinv(A)) * norm(D))


@claim("wedin-golden", m=M, n=M, A=tall, B=tall)
def wedin_golden(m, n, A, B):
    return norm(pinv(A) - pinv(B)) <= (1 + sqrt(5)) / 2 * maximum(norm(pinv(A)) ** 2, norm(pinv(B)) ** 2) * norm(A - B)


@claim("wedin-by-sigma", m=M, n=M, A=tall, D=long)
def wedin_by_sigma(m, n, A, D):
    assume(norm(D) <= sigma_min(A) / 2)
    return norm(pinv(A + D) - pinv(A)) <= 3 * norm(D) / sigma_min(A) ** 2


@claim("pseudo-inverse-of-product", m=M, n=M, O=tall, C=lambda m: matrices(m, m + 1, full_rank=True))
def pseudo_inverse_of_product(m, n, O, C):
    return pinv(O @ C) == pinv(C) @ pinv(O)


@claim("hankel-floor", m=M, n=M, O=long, C=lambda m, n: matrices(m, m + n))
def hankel_floor(m, n, O, C):
    return singular_values(O @ C)[m - 1] >= sigma_min(O) * sigma_min(C)


@claim(
    "truncation-doubles",
    m=M,
    n=M,
    U=long,
    V=lambda m, n: matrices(m, m + n),
    H=lambda m, n: matrices(m + n),
    L=lambda m, n: matrices(m + n),
)
def truncation_doubles(m, n, U, V, H, L):
    assume(norm(H - L) <= singular_values(H)[m])
    return norm(L - U @ V) <= 2 * norm(H - U @ V)


@claim("weyl-sum", m=M, n=M, A=lambda m, n: matrices(m + n), B=lambda m, n: matrices(m + n))
def weyl_sum(m, n, A, B):
    return singular_values(A + B)[m + n - 1] <= singular_values(A)[m] + singular_values(B)[n - 1]


@claim("rows-interlace", n=N, m=M, A=square, B=m_by_n, k=integers(0, search_to=3))
def rows_interlace(n, m, A, B, k):
    assume(k < n)
    return singular_values(A)[k] <= singular_values(block([[A], [B]]))[k]


@claim(
    "poincare",
    m=M,
    n=M,
    A=lambda m, n: matrices(m + n, symmetric=True),
    U=lambda m, n: matrices(m + n, m, orthogonal=True),
)
def poincare(m, n, A, U):
    return eig_min(A) <= eig_min(U.T @ A @ U) <= eigvalsh(A)[n]


@claim("singular-value-by-frobenius", n=N, A=square, k=integers(0, search_to=3))
def singular_value_by_frobenius(n, A, k):
    assume(k < n)
    return singular_values(A)[k] <= fro(A) / sqrt(k + 1)


@claim("procrustes", n=N, A=square, U=lambda n: matrices(n, orthogonal=True))
def procrustes(n, A, U):
    return trace(U.T @ A) <= nuc(A)


@claim("gram-difference", n=N, m=M, U=n_by_m, V=n_by_m)
def gram_difference(n, m, U, V):
    return fro(U @ U.T - V @ V.T) <= (norm(U) + norm(V)) * fro(U - V)


@claim("davis-kahan", n=N, m=M, A=symmetric, B=lambda m: matrices(m, symmetric=True), X=n_by_m)
def davis_kahan(n, m, A, B, X):
    gap = eig_min(A) - eig_max(B)
    assume(gap > 0)
    return norm(X) <= norm(A @ X - X @ B) / gap


@claim("schur-variational", n=N, m=M, P=symmetric, S=n_by_m, R=definite_m, K=m_by_n)
def schur_variational(n, m, P, S, R, K):
    T = block([[eye(n)], [K]])
    return psd_leq(P - S @ inv(R) @ S.T, T.T @ block([[P, S], [S.T, R]]) @ T)


@claim("schur-concave", n=N, m=M, A=definite, B=n_by_m, C=definite, D=n_by_m)
def schur_concave(n, m, A, B, C, D):
    return psd_leq((B + D).T @ inv(A + C) @ (B + D), B.T @ inv(A) @ B + D.T @ inv(C) @ D)


@claim("schur-strict", n=N, m=M, A=definite, B=n_by_m, C=lambda m: matrices(m, symmetric=True))
def schur_strict(n, m, A, B, C):
    assume(eig_min(C - B.T @ inv(A) @ B) > 0)
    return eig_min(block([[A, B], [B.T, C]])) > 0


@claim("schur-singular", n=N, m=M, X=n_by_m, Y=square)
def schur_singular(n, m, X, Y):
    return psd_leq(Y.T @ X @ pinv(X.T @ X) @ X.T @ Y, Y.T @ Y)


@claim("corner-of-inverse", n=N, m=M, A=definite, B=n_by_m, C=definite_m)
def corner_of_inverse(n, m, A, B, C):
    Z = block([[A, B], [B.T, C]])
    assume(eig_min(Z) > 0)
    return psd_leq(inv(A), inv(Z)[:n, :n])


@claim("leading-block", n=N, m=M, Z=lambda n, m: matrices(n + m))
def leading_block(n, m, Z):
    return norm(Z[:n, :n]) <= norm(Z)


@claim("closed-loop-covariance", n=N, m=M, P=definite, K=m_by_n, s=POSITIVE)
def closed_loop_covariance(n, m, P, K, s):
    Z = block([[P, P @ K.T], [K @ P, K @ P @ K.T + s * eye(m)]])
    return eig_min(Z) >= minimum(eig_min(P), s) / (1 + norm(K)) ** 2


@claim("block-floor", n=N, m=M, A=symmetric, B=n_by_m, C=lambda m: matrices(m, symmetric=True))
def block_floor(n, m, A, B, C):
    return eig_min(block([[A, B], [B.T, C]])) >= minimum(eig_min(A), eig_min(C)) - norm(B)


@claim("block-diagonal-norm", n=N, m=M, A=square, D=lambda m: matrices(m))
def block_diagonal_norm(n, m, A, D):
    return norm(block([[A, 0], [0, D]])) == maximum(norm(A), norm(D))


@claim("bounded-real-step", n=N, A=square, P=definite)
def bounded_real_step(n, A, P):
    assume(psd_leq(0, block([[P, A @ P], [P @ A.T, P]])))
    return psd_leq(A @ P @ A.T, P)


@claim("quadratic-ratio", n=N, A=definite, D=covariance, x=column)
def quadratic_ratio(n, A, D, x):
    return trace(x.T @ inv(A) @ x) <= det(A + D) / det(A) * trace(x.T @ inv(A + D) @ x)


@claim("doubling", n=N, V=definite, W=definite)
def doubling(n, V, W):
    assume(psd_leq(V, W))
    assume(det(W) <= 2 * det(V))
    return psd_leq(W, 2 * V)


@claim("leverage-from-determinants", n=N, V=definite, x=column)
def leverage_from_determinants(n, V, x):
    W = V + x @ x.T
    return trace(x.T @ inv(W) @ x) == 1 - det(V) / det(W)


@claim("potential-matrix", n=N, m=M, V=definite, X=n_by_m)
def potential_matrix(n, m, V, X):
    assume(psd_leq(X @ X.T, V))
    return trace(X.T @ inv(V) @ X) <= 2 * log(det(V + X @ X.T) / det(V))


@claim("logdet-lipschitz", n=N, A=definite, B=definite)
def logdet_lipschitz(n, A, B):
    return logdet(A) - logdet(B) <= n * norm(A - B) / eig_min(B)


@claim("divergence-by-frobenius", n=N, A=definite)
def divergence_by_frobenius(n, A):
    return trace(A) - n - logdet(A) <= fro(A - eye(n)) ** 2 / eig_min(A)


@claim("mutual-information", n=N, m=M, P=definite, C=m_by_n, R=definite_m)
def mutual_information(n, m, P, C, R):
    after = P - P @ C.T @ inv(C @ P @ C.T + R) @ C @ P
    return det(after) * det(C @ P @ C.T + R) == det(P) * det(R)


@claim("minkowski", n=N, A=definite, B=definite)
def minkowski(n, A, B):
    return det(A + B) ** (1 / n) >= det(A) ** (1 / n) + det(B) ** (1 / n)


@claim("trace-by-determinants", n=N, A=definite, B=definite)
def trace_by_determinants(n, A, B):
    return trace(A @ B) / n >= (det(A) * det(B)) ** (1 / n)


@claim("logdet-subadditive", n=N, A=covariance, B=covariance)
def logdet_subadditive(n, A, B):
    return logdet(eye(n) + A + B) <= logdet(eye(n) + A) + logdet(eye(n) + B)


@claim("gram-determinant", m=M, n=M, X=tall)
def gram_determinant(m, n, X):
    return logdet(X.T @ X) >= 2 * m * log(sigma_min(X))


@claim("root-sum-of-floors", n=N, A=covariance, B=covariance, mu=POSITIVE)
def root_sum_of_floors(n, A, B, mu):
    assume(psd_leq(mu * eye(n), A))
    assume(psd_leq(mu * eye(n), B))
    return norm(sqrtm(A) - sqrtm(B)) <= norm(A - B) / (2 * sqrt(mu))


@claim("root-frobenius", n=N, A=definite, B=definite)
def root_frobenius(n, A, B):
    return fro(sqrtm(A) - sqrtm(B)) <= fro(A - B) / (sqrt(eig_min(A)) + sqrt(eig_min(B)))


@claim("root-trace-subadditive", n=N, A=covariance, B=covariance)
def root_trace_subadditive(n, A, B):
    return trace(sqrtm(A + B)) <= trace(sqrtm(A)) + trace(sqrtm(B))


@claim("adagrad", n=N, A=definite, D=covariance)
def adagrad(n, A, D):
    return trace(inv(sqrtm(A + D)) @ D) <= 2 * (trace(sqrtm(A + D)) - trace(sqrtm(A)))


@claim("whitened-norm", n=N, A=covariance, B=definite)
def whitened_norm(n, A, B):
    assume(psd_leq(A, B))
    return norm(sqrtm(A) @ inv(sqrtm(B))) <= 1


@claim("root-concave", n=N, A=covariance, B=covariance)
def root_concave(n, A, B):
    return psd_leq((sqrtm(A) + sqrtm(B)) / 2, sqrtm((A + B) / 2))


@claim("cordes", n=N, A=covariance, B=covariance)
def cordes(n, A, B):
    return norm(sqrtm(A) @ sqrtm(B)) ** 2 <= norm(A @ B)


@claim("von-neumann", n=N, A=square, B=square)
def von_neumann(n, A, B):
    return abs(trace(A @ B)) <= sum(singular_values(A)[i] * singular_values(B)[i] for i in range(n))


@claim("trace-by-sigma", n=N, A=square, P=covariance)
def trace_by_sigma(n, A, P):
    return sigma_min(A) ** 2 * trace(P) <= trace(A @ P @ A.T) <= norm(A) ** 2 * trace(P)


@claim("kantorovich", n=N, A=definite)
def kantorovich(n, A):
    low, high = eig_min(A), eig_max(A)
    return trace(A) * trace(inv(A)) <= n**2 * (low + high) ** 2 / (4 * low * high)


@claim(
    "golden-thompson",
    n=N,
    A=lambda n: matrices(n, symmetric=True, max_norm=3),
    B=lambda n: matrices(n, symmetric=True, max_norm=3),
)
def golden_thompson(n, A, B):
    return trace(expm(A + B)) <= trace(expm(A) @ expm(B))


@claim("expm-above-tangent", n=N, A=lambda n: matrices(n, symmetric=True, max_norm=3))
def expm_above_tangent(n, A):
    return psd_leq(eye(n) + A, expm(A))


@claim("expm-trace-floor", n=N, A=lambda n: matrices(n, symmetric=True, max_norm=3))
def expm_trace_floor(n, A):
    return n * exp(trace(A) / n) <= trace(expm(A)) <= n * exp(eig_max(A))


@claim("expm-moler", n=N, A=bounded, D=bounded, t=TIME)
def expm_moler(n, A, D, t):
    return norm(expm((A + D) * t) - expm(A * t)) <= t * norm(D) * exp((norm(A) + norm(D)) * t)


@claim("expm-small-step", n=N, A=bounded, h=UNIT)
def expm_small_step(n, A, h):
    assume(h * norm(A) <= 1)
    return norm(expm(h * A) - (eye(n) + h * A)) <= h**2 * norm(A) ** 2


@claim("expm-decay", n=N, A=bounded, a=UNIT, t=TIME, x=column)
def expm_decay(n, A, a, t, x):
    assume(psd_leq(A + A.T, -2 * a * eye(n)))
    return norm(expm(t * A) @ x) <= exp(-a * t) * norm(x)


@claim("expm-similar", n=N, A=bounded, T=invertible, t=UNIT)
def expm_similar(n, A, T, t):
    return norm(expm(t * T @ A @ inv(T))) <= norm(T) * norm(inv(T)) * norm(expm(t * A))


@claim("expm-shift", n=N, A=bounded, c=UNIT)
def expm_shift(n, A, c):
    return expm(A - c * eye(n)) == exp(-c) * expm(A)


@claim("expm-splitting", n=N, A=bounded, B=bounded)
def expm_splitting(n, A, B):
    return norm(expm(A) @ expm(B)) <= exp(norm(A) + norm(B))
