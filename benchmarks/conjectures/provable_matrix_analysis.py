"""True lemmas on singular values, least squares, blocks, determinants, roots, expm and traces.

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
    kron,
    log,
    logdet,
    maximum,
    minimum,
    norm,
    pinv,
    psd_leq,
    rank,
    sigma_min,
    singular_values,
    sqrt,
    sqrtm,
    trace,
    zeros,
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


# Least squares and pseudo-inverses


@claim("least-squares-error", m=M, n=M, X=tall, T=lambda m: matrices(m, 2), W=lambda m, n: matrices(m + n, 2))
def least_squares_error(m, n, X, T, W):
    return norm(pinv(X) @ (X @ T + W) - T) <= norm(W) / sigma_min(X)


@claim("least-squares-self-normalised", m=M, n=M, X=tall, W=long)
def least_squares_self_normalised(m, n, X, W):
    G = X.T @ X
    return norm(inv(G) @ X.T @ W) <= norm(inv(sqrtm(G)) @ X.T @ W) / sqrt(eig_min(G))


@claim("normal-equations", m=M, n=M, X=tall)
def normal_equations(m, n, X):
    return pinv(X) == inv(X.T @ X) @ X.T


@claim("pseudo-inverse-norm", m=M, n=M, X=tall)
def pseudo_inverse_norm(m, n, X):
    return norm(pinv(X)) == 1 / sigma_min(X)


@claim("least-norm-solution", n=N, m=M, A=n_by_m, Z=m_by_n)
def least_norm_solution(n, m, A, Z):
    return fro(pinv(A) @ A @ Z) <= fro(Z)


@claim("ridge-gain", n=N, m=M, X=n_by_m, lam=POSITIVE)
def ridge_gain(n, m, X, lam):
    return norm(inv(X.T @ X + lam * eye(m)) @ X.T) <= 1 / (2 * sqrt(lam))


@claim("ridge-push-through", n=N, m=M, X=n_by_m, lam=POSITIVE)
def ridge_push_through(n, m, X, lam):
    return inv(X.T @ X + lam * eye(m)) @ X.T == X.T @ inv(X @ X.T + lam * eye(n))


@claim("ridge-bias", n=N, m=M, X=n_by_m, lam=POSITIVE)
def ridge_bias(n, m, X, lam):
    return norm(lam * inv(X.T @ X + lam * eye(m))) <= lam / (lam + eig_min(X.T @ X))


@claim("gauss-markov", m=M, n=M, X=tall, L=lambda m, n: matrices(m, m + n))
def gauss_markov(m, n, X, L):
    unbiased = pinv(X) + L @ (eye(m + n) - X @ pinv(X))
    return psd_leq(inv(X.T @ X), unbiased @ unbiased.T)


@claim("wedin-any-rank", n=N, m=M, A=n_by_m, B=n_by_m)
def wedin_any_rank(n, m, A, B):
    return norm(pinv(B) - pinv(A)) <= 3 * maximum(norm(pinv(A)), norm(pinv(B))) ** 2 * norm(B - A)


@claim("wedin-full-rank", m=M, n=M, A=tall, B=tall)
def wedin_full_rank(m, n, A, B):
    return norm(pinv(A) - pinv(B)) <= 2 * norm(pinv(A)) * norm(pinv(B)) * norm(A - B)


@claim("projector-perturbation", m=M, n=M, A=tall, B=tall)
def projector_perturbation(m, n, A, B):
    return norm(A @ pinv(A) - B @ pinv(B)) <= maximum(norm(pinv(A)), norm(pinv(B))) * norm(A - B)


@claim("perturbed-left-inverse", m=M, n=M, A=tall, D=long)
def perturbed_left_inverse(m, n, A, D):
    assume(norm(D) <= sigma_min(A) / 2)
    return norm(pinv(A + D)) <= 2 / sigma_min(A)


@claim("hat-matrix-trace", n=N, m=M, X=n_by_m)
def hat_matrix_trace(n, m, X):
    return trace(X @ pinv(X)) == rank(X)


@claim("leverage-below-one", n=N, V=covariance, x=column, lam=POSITIVE)
def leverage_below_one(n, V, x, lam):
    return (x.T @ inv(lam * eye(n) + V + x @ x.T) @ x)[0, 0] <= 1


@claim("sherman-morrison", n=N, V=definite, x=column)
def sherman_morrison(n, V, x):
    return inv(V + x @ x.T) == inv(V) - inv(V) @ x @ x.T @ inv(V) / (1 + trace(x.T @ inv(V) @ x))


@claim("information-form", n=N, m=M, P=definite, C=m_by_n, R=definite_m)
def information_form(n, m, P, C, R):
    return inv(inv(P) + C.T @ inv(R) @ C) == P - P @ C.T @ inv(C @ P @ C.T + R) @ C @ P


@claim("inverse-perturbation", n=N, A=invertible, D=square)
def inverse_perturbation(n, A, D):
    assume(norm(D) <= sigma_min(A) / 2)
    return norm(inv(A + D) - inv(A)) <= 2 * norm(D) / sigma_min(A) ** 2


# Singular values, eigenvalues and ranks


@claim("weyl-singular", m=M, n=M, A=lambda m, n: matrices(m + n), D=lambda m, n: matrices(m + n))
def weyl_singular(m, n, A, D):
    return abs(singular_values(A + D)[m] - singular_values(A)[m]) <= norm(D)


@claim("weyl-eigenvalues", n=N, A=symmetric, D=symmetric, k=integers(0, search_to=3))
def weyl_eigenvalues(n, A, D, k):
    assume(k < n)
    return abs(eigvalsh(A + D)[k] - eigvalsh(A)[k]) <= norm(D)


@claim("eigenvalues-grow", n=N, m=M, A=symmetric, X=n_by_m, k=integers(0, search_to=3))
def eigenvalues_grow(n, m, A, X, k):
    assume(k < n)
    return eigvalsh(A)[k] <= eigvalsh(A + X @ X.T)[k]


@claim("rank-one-interlacing", n=integers(2, search_to=4), A=symmetric, x=column)
def rank_one_interlacing(n, A, x):
    return eig_min(A + x @ x.T) <= eigvalsh(A)[1]


@claim("singular-value-of-product", n=N, A=square, B=square, k=integers(0, search_to=3))
def singular_value_of_product(n, A, B, k):
    assume(k < n)
    value = singular_values(B)[k]
    return sigma_min(A) * value <= singular_values(A @ B)[k] <= norm(A) * value


@claim("hankel-gap", m=M, n=M, O=long, C=lambda m, n: matrices(m, m + n), D=lambda m, n: matrices(m + n))
def hankel_gap(m, n, O, C, D):
    return singular_values(O @ C + D)[m] <= norm(D)


@claim("sigma-min-product", m=M, n=M, A=long, B=lambda m: matrices(m))
def sigma_min_product(m, n, A, B):
    return sigma_min(A @ B) >= sigma_min(A) * sigma_min(B)


@claim("more-rows", m=M, n=M, A=long, B=n_by_m)
def more_rows(m, n, A, B):
    return sigma_min(block([[A], [B]])) >= sigma_min(A)


@claim("low-rank-frobenius", n=N, m=M, U=n_by_m, V=m_by_n, X=n_by_m, Y=m_by_n)
def low_rank_frobenius(n, m, U, V, X, Y):
    return fro(U @ V - X @ Y) <= sqrt(2 * m) * norm(U @ V - X @ Y)


@claim("rank-of-difference", n=N, m=M, A=n_by_m, B=n_by_m)
def rank_of_difference(n, m, A, B):
    return rank(A) - rank(B) <= rank(A - B)


@claim("rank-keeps", n=N, m=M, T=invertible, A=n_by_m)
def rank_keeps(n, m, T, A):
    return rank(T @ A) == rank(A)


@claim("nuclear-holder", n=N, m=M, A=n_by_m, B=n_by_m)
def nuclear_holder(n, m, A, B):
    return trace(A.T @ B) <= nuc(A) * norm(B)


@claim("nuclear-by-rank", n=N, m=M, A=n_by_m)
def nuclear_by_rank(n, m, A):
    return fro(A) <= nuc(A) <= sqrt(rank(A)) * fro(A)


@claim("nuclear-sandwich", n=N, A=square, X=square, B=square)
def nuclear_sandwich(n, A, X, B):
    return nuc(A @ X @ B) <= norm(A) * nuc(X) * norm(B)


@claim("nuclear-reverse-triangle", n=N, m=M, A=n_by_m, B=n_by_m)
def nuclear_reverse_triangle(n, m, A, B):
    return abs(nuc(A) - nuc(B)) <= nuc(A - B)


@claim("nuclear-programme", n=N, m=M, P=symmetric, X=n_by_m, Q=lambda m: matrices(m, symmetric=True))
def nuclear_programme(n, m, P, X, Q):
    assume(psd_leq(0, block([[P, X], [X.T, Q]])))
    return 2 * nuc(X) <= trace(P) + trace(Q)


# Blocks


@claim("schur-necessary", n=N, m=M, A=symmetric, B=n_by_m, C=definite_m)
def schur_necessary(n, m, A, B, C):
    assume(psd_leq(0, block([[A, B], [B.T, C]])))
    return psd_leq(B @ inv(C) @ B.T, A)


@claim("schur-sufficient", n=N, m=M, A=definite, B=n_by_m, D=lambda m: matrices(m, semidefinite=True))
def schur_sufficient(n, m, A, B, D):
    return psd_leq(0, block([[A, B], [B.T, D + B.T @ inv(A) @ B]]))


@claim("norm-as-lmi", n=N, m=M, X=n_by_m, t=POSITIVE)
def norm_as_lmi(n, m, X, t):
    assume(psd_leq(0, block([[t * eye(n), X], [X.T, t * eye(m)]])))
    return norm(X) <= t


@claim("schur-floor", n=N, m=M, A=definite, B=n_by_m, C=definite_m)
def schur_floor(n, m, A, B, C):
    Z = block([[A, B], [B.T, C]])
    assume(eig_min(Z) > 0)
    return eig_min(A - B @ inv(C) @ B.T) >= eig_min(Z)


@claim("twice-the-diagonal", n=N, m=M, A=covariance, B=n_by_m, C=definite_m)
def twice_the_diagonal(n, m, A, B, C):
    Z = block([[A, B], [B.T, C]])
    assume(psd_leq(0, Z))
    return psd_leq(Z, 2 * block([[A, 0], [0, C]]))


@claim("off-diagonal-mean", n=N, m=M, A=covariance, B=n_by_m, C=definite_m)
def off_diagonal_mean(n, m, A, B, C):
    assume(psd_leq(0, block([[A, B], [B.T, C]])))
    return norm(B) <= sqrt(norm(A) * norm(C))


@claim("dilation", n=N, m=M, X=n_by_m)
def dilation(n, m, X):
    return norm(block([[zeros(n, n), X], [X.T, zeros(m, m)]])) == norm(X)


@claim("triangular-norm", n=N, m=M, A=square, B=n_by_m, D=lambda m: matrices(m))
def triangular_norm(n, m, A, B, D):
    return norm(block([[A, B], [0, D]])) <= maximum(norm(A), norm(D)) + norm(B)


@claim("feedback-stack", n=N, m=M, K=m_by_n)
def feedback_stack(n, m, K):
    return norm(block([[eye(n)], [K]])) <= sqrt(1 + norm(K) ** 2)


@claim("shear-floor", n=N, m=M, K=m_by_n)
def shear_floor(n, m, K):
    return sigma_min(block([[eye(n), zeros(n, m)], [K, eye(m)]])) >= 1 / (1 + norm(K))


@claim("triangular-inverse", n=N, m=M, A=invertible, B=n_by_m, D=lambda m: matrices(m, full_rank=True))
def triangular_inverse(n, m, A, B, D):
    return inv(block([[A, B], [0, D]])) == block([[inv(A), -inv(A) @ B @ inv(D)], [0, inv(D)]])


# Determinants


@claim("schur-determinant", n=N, m=M, A=invertible, B=n_by_m, C=m_by_n, D=lambda m: matrices(m))
def schur_determinant(n, m, A, B, C, D):
    return det(block([[A, B], [C, D]])) == det(A) * det(D - C @ inv(A) @ B)


@claim("sylvester-logdet", n=N, m=M, X=n_by_m)
def sylvester_logdet(n, m, X):
    return logdet(eye(n) + X @ X.T) == logdet(eye(m) + X.T @ X)


@claim("gaussian-divergence", n=N, P=definite, Q=definite)
def gaussian_divergence(n, P, Q):
    return (trace(inv(Q) @ P) - n + log(det(Q) / det(P))) / 2 >= 0


@claim("logdet-concave", n=N, A=definite, B=definite)
def logdet_concave(n, A, B):
    return logdet((A + B) / 2) >= (logdet(A) + logdet(B)) / 2


@claim("logdet-grows", n=N, V=definite, D=covariance)
def logdet_grows(n, V, D):
    return logdet(V + D) >= logdet(V)


@claim("logdet-below-trace", n=N, A=covariance)
def logdet_below_trace(n, A):
    return log(1 + trace(A)) <= logdet(eye(n) + A) <= trace(A)


@claim("elliptical-potential-step", n=N, V=definite, x=column)
def elliptical_potential_step(n, V, x):
    return minimum(1, trace(x.T @ inv(V) @ x)) <= 2 * (logdet(V + x @ x.T) - logdet(V))


@claim("potential-after-update", n=N, m=M, V=definite, X=n_by_m)
def potential_after_update(n, m, V, X):
    W = V + X @ X.T
    return trace(X.T @ inv(W) @ X) <= logdet(W) - logdet(V)


@claim("logdet-submodular", n=N, A=definite, B=covariance, C=covariance)
def logdet_submodular(n, A, B, C):
    return logdet(A + B + C) + logdet(A) <= logdet(A + B) + logdet(A + C)


@claim("determinant-am-gm", n=N, A=covariance)
def determinant_am_gm(n, A):
    return det(A) <= (trace(A) / n) ** n


@claim("determinant-between", n=N, A=definite)
def determinant_between(n, A):
    return n * log(eig_min(A)) <= logdet(A) <= n * log(eig_max(A))


@claim("determinant-superadditive", n=N, A=covariance, B=covariance)
def determinant_superadditive(n, A, B):
    return det(A + B) >= det(A) + det(B)


@claim("determinant-below-norm", n=N, A=square)
def determinant_below_norm(n, A):
    return abs(det(A)) <= norm(A) ** n


@claim("fischer", n=N, m=M, A=definite, B=n_by_m, C=definite_m)
def fischer(n, m, A, B, C):
    Z = block([[A, B], [B.T, C]])
    assume(psd_leq(0, Z))
    return det(Z) <= det(A) * det(C)


@claim("information-gain", n=N, m=M, X=n_by_m, lam=POSITIVE)
def information_gain(n, m, X, lam):
    return logdet(lam * eye(n) + X @ X.T) - logdet(lam * eye(n)) <= n * log(1 + norm(X) ** 2 / lam)


@claim("similar-determinant", n=N, A=square, T=invertible)
def similar_determinant(n, A, T):
    return det(T @ A @ inv(T)) == det(A)


# Roots and traces


@claim("root-monotone", n=N, A=covariance, D=covariance)
def root_monotone(n, A, D):
    return psd_leq(sqrtm(A), sqrtm(A + D))


@claim("root-lipschitz", n=N, A=definite, B=definite)
def root_lipschitz(n, A, B):
    return norm(sqrtm(A) - sqrtm(B)) <= norm(A - B) / sqrt(eig_min(A))


@claim("root-holder", n=N, A=covariance, B=covariance)
def root_holder(n, A, B):
    return norm(sqrtm(A) - sqrtm(B)) <= sqrt(norm(A - B))


@claim("root-trace", n=N, A=covariance)
def root_trace(n, A):
    return sqrt(trace(A)) <= trace(sqrtm(A)) <= sqrt(n * trace(A))


@claim("bures-distance", n=N, A=covariance, B=covariance)
def bures_distance(n, A, B):
    return 2 * trace(sqrtm(sqrtm(A) @ B @ sqrtm(A))) <= trace(A) + trace(B)


@claim("powers-stormer", n=N, A=covariance, B=covariance)
def powers_stormer(n, A, B):
    return fro(sqrtm(A) - sqrtm(B)) ** 2 <= nuc(A - B)


@claim("whitened-order", n=N, A=definite, B=symmetric, c=POSITIVE)
def whitened_order(n, A, B, c):
    W = inv(sqrtm(A))
    assume(norm(W @ B @ W - eye(n)) <= c)
    return psd_leq((1 - c) * A, B) and psd_leq(B, (1 + c) * A)


@claim("trace-sandwich", n=N, A=symmetric, B=covariance)
def trace_sandwich(n, A, B):
    return eig_min(A) * trace(B) <= trace(A @ B) <= eig_max(A) * trace(B)


@claim("trace-of-inverse", n=N, A=definite, D=covariance)
def trace_of_inverse(n, A, D):
    return trace(inv(A + D)) <= trace(inv(A)) <= n / eig_min(A)


@claim("lieb-thirring", n=N, A=symmetric, B=symmetric)
def lieb_thirring(n, A, B):
    return trace(A @ B @ A @ B) <= trace(A @ A @ B @ B)


@claim("frobenius-sandwich", n=N, A=square, X=square, B=square)
def frobenius_sandwich(n, A, X, B):
    return fro(A @ X @ B) <= norm(A) * fro(X) * norm(B)


@claim("kronecker-norm", n=M, m=M, A=square, B=lambda m: matrices(m))
def kronecker_norm(n, m, A, B):
    return norm(kron(A, B)) <= norm(A) * norm(B)


# The exponential


@claim("expm-by-norm", n=N, A=bounded, t=TIME)
def expm_by_norm(n, A, t):
    return norm(expm(t * A)) <= exp(t * norm(A))


@claim("expm-by-log-norm", n=N, A=bounded, t=TIME)
def expm_by_log_norm(n, A, t):
    return norm(expm(A * t)) <= exp(t * eig_max(A + A.T) / 2)


@claim("expm-floor", n=N, A=bounded, t=TIME)
def expm_floor(n, A, t):
    return sigma_min(expm(t * A)) >= exp(-t * norm(A))


@claim("expm-euler-step", n=N, A=bounded, h=TIME)
def expm_euler_step(n, A, h):
    return norm(expm(h * A) - eye(n) - h * A) <= (h * norm(A)) ** 2 / 2 * exp(h * norm(A))


@claim("expm-near-identity", n=N, A=bounded, t=TIME)
def expm_near_identity(n, A, t):
    return norm(expm(t * A) - eye(n)) <= exp(t * norm(A)) - 1


@claim("expm-lipschitz", n=N, A=bounded, B=bounded)
def expm_lipschitz(n, A, B):
    return norm(expm(A) - expm(B)) <= norm(A - B) * exp(maximum(norm(A), norm(B)))


@claim("expm-van-loan", n=N, A=bounded, D=bounded)
def expm_van_loan(n, A, D):
    return norm(expm(A + D) - expm(A)) <= exp(norm(A)) * (exp(norm(D)) - 1)


@claim("expm-dissipative", n=N, A=bounded, t=TIME)
def expm_dissipative(n, A, t):
    assume(psd_leq(A + A.T, 0))
    return norm(expm(t * A)) <= 1


@claim("expm-lyapunov-decay", n=N, A=bounded, P=definite, a=UNIT, t=TIME)
def expm_lyapunov_decay(n, A, P, a, t):
    assume(psd_leq(A.T @ P + P @ A, -2 * a * P))
    return norm(expm(t * A)) <= sqrt(eig_max(P) / eig_min(P)) * exp(-a * t)


@claim("expm-semigroup", n=N, A=bounded, s=TIME, t=TIME)
def expm_semigroup(n, A, s, t):
    return expm((s + t) * A) == expm(s * A) @ expm(t * A)


@claim("expm-skew", n=N, A=bounded)
def expm_skew(n, A):
    U = expm(A - A.T)
    return U.T @ U == eye(n)


@claim("expm-liouville", n=N, A=bounded, t=TIME)
def expm_liouville(n, A, t):
    return det(expm(t * A)) == exp(t * trace(A))
