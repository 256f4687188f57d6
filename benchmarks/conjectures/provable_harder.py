"""True claims, model-written, that need more: traces, inverses of sums, singular values and multipliers."""

from fractions import Fraction

from hypothesis import assume
from hypothesis import strategies as st

from lticheck import block, claim, det, eig_max, eye, inv, maximum, norm, psd_leq, sigma_min, trace
from lticheck.strategies import definite_matrices, matrices, reals

SIZE = st.integers(1, 4)


def square(n):
    return matrices(n)


def symmetric(n):
    return matrices(n, symmetric=True)


def covariance(n):
    return matrices(n, semidefinite=True)


def definite(n):
    return definite_matrices(n)


def tall(n):
    return matrices(n, (1, 3))


def column(n):
    return matrices(n, 1)


@claim("frobenius-triangle", n=SIZE, A=square, B=square)
def frobenius_triangle(n, A, B):
    return norm(A + B, "fro") <= norm(A, "fro") + norm(B, "fro")


@claim("frobenius-mixed", n=SIZE, A=square, B=square)
def frobenius_mixed(n, A, B):
    return norm(A @ B, "fro") <= norm(A) * norm(B, "fro")


@claim("spectral-below-frobenius", n=SIZE, A=square)
def spectral_below_frobenius(n, A):
    return norm(A) ** 2 <= trace(A.T @ A)


@claim("frobenius-below-spectral", n=SIZE, A=square)
def frobenius_below_spectral(n, A):
    return trace(A.T @ A) <= n * norm(A) ** 2


@claim("vector-cauchy-schwarz", n=SIZE, x=column, y=column)
def vector_cauchy_schwarz(n, x, y):
    return trace(x.T @ y) <= norm(x) * norm(y)


@claim("trace-squared", n=SIZE, A=square)
def trace_squared(n, A):
    return trace(A) ** 2 <= n * trace(A.T @ A)


@claim("sigma-min-product", n=SIZE, A=square, B=square)
def sigma_min_product(n, A, B):
    return sigma_min(A) * sigma_min(B) <= sigma_min(A @ B)


@claim("sigma-min-times-norm", n=SIZE, A=square, B=square)
def sigma_min_times_norm(n, A, B):
    return sigma_min(A) * norm(B) <= norm(A @ B)


@claim("gram-norm", n=SIZE, A=tall)
def gram_norm(n, A):
    return norm(A) ** 2 <= norm(A.T @ A)


@claim("eigenvalue-weyl", n=SIZE, A=symmetric, D=symmetric)
def eigenvalue_weyl(n, A, D):
    return abs(eig_max(A + D) - eig_max(A)) <= norm(D)


@claim("norm-monotone", n=SIZE, P=covariance, Q=covariance)
def norm_monotone(n, P, Q):
    assume(psd_leq(P, Q))
    return norm(P) <= norm(Q)


@claim("difference-of-covariances", n=SIZE, P=covariance, Q=covariance)
def difference_of_covariances(n, P, Q):
    return norm(P - Q) <= maximum(norm(P), norm(Q))


@claim("parallel-sum", n=SIZE, P=definite, Q=definite)
def parallel_sum(n, P, Q):
    return psd_leq(inv(inv(P) + inv(Q)), (P + Q) / 4)


@claim("woodbury", n=SIZE, P=definite, B=tall)
def woodbury(n, P, B):
    return inv(inv(P) + B @ B.T) == P - P @ B @ inv(eye(B.shape[1]) + B.T @ P @ B) @ B.T @ P


@claim("ridge-gain", n=SIZE, X=tall, t=reals(0, 10, exclude_low=True))
def ridge_gain(n, X, t):
    return 4 * t * norm(inv(X @ X.T + t * eye(n)) @ X) ** 2 <= 1


@claim("cayley-transform", n=SIZE, A=square)
def cayley_transform(n, A):
    assume(psd_leq(0, A + A.T))
    return norm((eye(n) - A) @ inv(eye(n) + A)) <= 1


@claim("riccati-monotone", n=SIZE, P=covariance, Q=covariance, B=tall)
def riccati_monotone(n, P, Q, B):
    assume(psd_leq(P, Q))

    def step(P):
        return P - P @ B @ inv(eye(B.shape[1]) + B.T @ P @ B) @ B.T @ P

    return psd_leq(step(P), step(Q))


@claim("lyapunov-two-steps", n=SIZE, A=square, P=covariance, r=reals(0, 1))
def lyapunov_two_steps(n, A, P, r):
    assume(psd_leq(A.T @ P @ A, r * P))
    return psd_leq((A @ A).T @ P @ (A @ A), r**2 * P)


@claim("common-lyapunov-blend", n=SIZE, A=square, B=square, P=covariance, t=reals(0, 1))
def common_lyapunov_blend(n, A, B, P, t):
    assume(psd_leq(A.T @ P @ A, P))
    assume(psd_leq(B.T @ P @ B, P))
    C = t * A + (1 - t) * B
    return psd_leq(C.T @ P @ C, P)


@claim("gradient-step", n=SIZE, P=covariance, m=reals(0, 1))
def gradient_step(n, P, m):
    assume(psd_leq(m * eye(n), P))
    assume(psd_leq(P, eye(n)))
    return norm(eye(n) - P) <= 1 - m


@claim("kantorovich", n=SIZE, P=symmetric)
def kantorovich(n, P):
    assume(psd_leq(eye(n), P))
    assume(psd_leq(P, 4 * eye(n)))
    return psd_leq(P + 4 * inv(P), 5 * eye(n))


@claim("trace-holder", n=SIZE, P=covariance, A=square)
def trace_holder(n, P, A):
    return abs(trace(P @ A)) <= norm(A) * trace(P)


@claim("trace-of-square", n=SIZE, P=covariance)
def trace_of_square(n, P):
    return trace(P @ P) <= trace(P) ** 2


@claim("inverse-perturbation", n=SIZE, A=square, D=square)
def inverse_perturbation(n, A, D):
    assume(det(A) != 0)
    assume(norm(inv(A)) * norm(D) <= Fraction(1, 2))
    return norm(inv(A + D) - inv(A)) <= 2 * norm(inv(A)) ** 2 * norm(D)


@claim("closed-loop-error", n=SIZE, A=square, B=square, K=square, E=square, F=square)
def closed_loop_error(n, A, B, K, E, F):
    return norm((A + E) + (B + F) @ K - (A + B @ K)) <= maximum(norm(E), norm(F)) * (1 + norm(K))


@claim("sandwich-difference", n=SIZE, A=square, B=square, P=symmetric)
def sandwich_difference(n, A, B, P):
    return norm(A.T @ P @ A - B.T @ P @ B) <= norm(P) * (norm(A) + norm(B)) * norm(A - B)


@claim("side-by-side", n=SIZE, A=square, B=tall)
def side_by_side(n, A, B):
    return norm(block([A, B])) ** 2 <= norm(A) ** 2 + norm(B) ** 2


@claim("shrinkage", n=SIZE, P=covariance, Q=covariance)
def shrinkage(n, P, Q):
    return norm(inv(eye(n) + P) - inv(eye(n) + Q)) <= norm(P - Q)


@claim("projector-gap", n=SIZE, X=tall)
def projector_gap(n, X):
    assume(det(X.T @ X) != 0)
    return psd_leq(X @ inv(X.T @ X) @ X.T, eye(n))


@claim("sigma-min-of-inverse", n=SIZE, A=square)
def sigma_min_of_inverse(n, A):
    assume(det(A) != 0)
    return norm(inv(A)) * sigma_min(A) <= 1


@claim("schur-scalar", x=reals(0, 9), y=reals(0, 9), z=reals(0, 9))
def schur_scalar(x, y, z):
    return x * (x - y) * (x - z) + y * (y - x) * (y - z) + z * (z - x) * (z - y) >= 0


@claim("nesbitt", x=reals(0, 9, exclude_low=True), y=reals(0, 9, exclude_low=True), z=reals(0, 9, exclude_low=True))
def nesbitt(x, y, z):
    return x / (y + z) + y / (x + z) + z / (x + y) >= Fraction(3, 2)


@claim("motzkin", x=reals(), y=reals())
def motzkin(x, y):
    return x**4 * y**2 + x**2 * y**4 + 1 >= 3 * x**2 * y**2


@claim("determinant-superadditive", P=matrices(2, semidefinite=True), Q=matrices(2, semidefinite=True))
def determinant_superadditive(P, Q):
    return det(P) + det(Q) <= det(P + Q)


@claim("bottcher-wenzel-two", A=matrices(2), B=matrices(2))
def bottcher_wenzel_two(A, B):
    C = A @ B - B @ A
    return trace(C.T @ C) <= 2 * trace(A.T @ A) * trace(B.T @ B)


@claim("covariance-commutator", n=SIZE, P=covariance, Q=covariance)
def covariance_commutator(n, P, Q):
    assume(norm(P) <= 1)
    assume(norm(Q) <= 1)
    return norm(P @ Q - Q @ P) <= Fraction(1, 2)
