"""True claims that the automatic prover should prove. They were written before it was tuned, by a model."""

from fractions import Fraction

from hypothesis import assume
from hypothesis import strategies as st

from lticheck import block, claim, det, eig_max, eig_min, eye, inv, norm, psd_leq, sigma_min, sqrt, trace
from lticheck.strategies import matrices, reals

N = st.integers(1, 4)
POSITIVE = reals(0, 50, exclude_low=True)


def square(n):
    return matrices(n)


def symmetric(n):
    return matrices(n, symmetric=True)


def covariance(n):
    return matrices(n, semidefinite=True)


def contraction(n):
    return matrices(n, max_norm=1)


@claim("product-difference", n=N, A=square, B=square, C=square, D=square)
def product_difference(n, A, B, C, D):
    return norm(A @ B - C @ D) <= norm(A - C) * norm(B) + norm(C) * norm(B - D)


@claim("fourth-power-difference", n=N, A=contraction, B=contraction)
def fourth_power_difference(n, A, B):
    return norm(A**4 - B**4) <= 4 * norm(A - B)


@claim("reverse-triangle", n=N, A=square, B=square)
def reverse_triangle(n, A, B):
    return abs(norm(A) - norm(B)) <= norm(A - B)


@claim("congruence-perturbation", n=N, A=square, D=square, P=covariance)
def congruence_perturbation(n, A, D, P):
    return norm((A + D).T @ P @ (A + D) - A.T @ P @ A) <= norm(P) * norm(D) * (2 * norm(A) + norm(D))


@claim("neumann-remainder", n=N, A=contraction)
def neumann_remainder(n, A):
    assume(norm(A) <= Fraction(1, 2))
    return norm(inv(eye(n) - A) - eye(n)) <= 2 * norm(A)


@claim("condition-number", n=N, A=square)
def condition_number(n, A):
    assume(det(A) != 0)
    return 1 <= norm(A) * norm(inv(A))


@claim("resolvent-of-covariance", n=N, P=covariance)
def resolvent_of_covariance(n, P):
    return norm(inv(eye(n) + P)) <= 1


@claim("ridge", n=N, X=lambda n: matrices(n, (1, 3)), lam=POSITIVE)
def ridge(n, X, lam):
    return norm(inv(X @ X.T + lam * eye(n))) <= 1 / lam


@claim("cross-term", n=N, X=square, Y=square, e=POSITIVE)
def cross_term(n, X, Y, e):
    return psd_leq(X.T @ Y + Y.T @ X, e * (X.T @ X) + (Y.T @ Y) / e)


@claim("square-is-convex", n=N, A=symmetric, B=symmetric, t=reals(0, 1))
def square_is_convex(n, A, B, t):
    mean = t * A + (1 - t) * B
    return psd_leq(mean @ mean, t * (A @ A) + (1 - t) * (B @ B))


@claim("harmonic-mean", n=N, A=covariance, B=covariance)
def harmonic_mean(n, A, B):
    assume(det(A) > 0)
    assume(det(B) > 0)
    return psd_leq(4 * inv(A + B), inv(A) + inv(B))


@claim("tangent-of-inverse", n=N, P=covariance, G=square)
def tangent_of_inverse(n, P, G):
    assume(det(P) != 0)
    return psd_leq(G + G.T - P, G.T @ inv(P) @ G)


@claim("update-shrinks", n=N, P=covariance, C=lambda n: matrices(2, n), R=matrices(2, semidefinite=True))
def update_shrinks(n, P, C, R):
    assume(eig_min(R) > 0)
    updated = P - P @ C.T @ inv(C @ P @ C.T + R) @ C @ P
    return psd_leq(0, updated) & psd_leq(updated, P)


@claim("best-feedback", n=N, A=square, B=lambda n: matrices(n, 2), K=lambda n: matrices(2, n), P=covariance)
def best_feedback(n, A, B, K, P):
    least = A.T @ P @ A - A.T @ P @ B @ inv(eye(2) + B.T @ P @ B) @ B.T @ P @ A
    return psd_leq(least, K.T @ K + (A + B @ K).T @ P @ (A + B @ K))


@claim("woodbury", n=N, U=lambda n: matrices(n, 2))
def woodbury(n, U):
    return inv(eye(n) + U @ U.T) == eye(n) - U @ inv(eye(2) + U.T @ U) @ U.T


@claim("lyapunov-step", n=N, A=square, P=covariance, Q=covariance)
def lyapunov_step(n, A, P, Q):
    assume(psd_leq(P, Q))
    return psd_leq(A @ P @ A.T, A @ Q @ A.T)


@claim("below-the-identity", n=N, P=covariance)
def below_the_identity(n, P):
    assume(psd_leq(P, eye(n)))
    return psd_leq(P @ P, P) & psd_leq(P - P @ P, eye(n) / 4)


@claim("contraction-defect", n=N, A=contraction, B=contraction)
def contraction_defect(n, A, B):
    return psd_leq((A @ B).T @ (A @ B), eye(n))


@claim("recht-re-two", n=N, A=covariance, B=covariance)
def recht_re_two(n, A, B):
    assume(psd_leq(A + B, 2 * eye(n)))
    return norm(A @ B + B @ A) <= 2


@claim("cayley-transform", n=N, P=covariance)
def cayley_transform(n, P):
    return norm((eye(n) - P) @ inv(eye(n) + P)) <= 1


@claim("trace-mean", n=N, X=square, Y=square)
def trace_mean(n, X, Y):
    return 2 * trace(X @ Y) <= trace(X @ X.T) + trace(Y.T @ Y)


@claim("trace-and-norm", n=N, P=covariance, A=square)
def trace_and_norm(n, P, A):
    return trace(A @ P @ A.T) <= norm(A) ** 2 * trace(P)


@claim("trace-of-covariances", n=N, P=covariance, Q=covariance)
def trace_of_covariances(n, P, Q):
    return 0 <= trace(P @ Q) <= trace(P) * trace(Q)


@claim("trace-of-inverse", n=N, P=covariance)
def trace_of_inverse(n, P):
    assume(det(P) > 0)
    return 2 * n <= trace(P) + trace(inv(P))


@claim("weyl", n=N, A=symmetric, B=symmetric)
def weyl(n, A, B):
    return eig_min(A) + eig_min(B) <= eig_min(A + B) and eig_max(A + B) <= eig_max(A) + norm(B)


@claim("least-gain-of-product", n=N, A=square, B=square)
def least_gain_of_product(n, A, B):
    return sigma_min(A) * sigma_min(B) <= sigma_min(A @ B)


@claim("side-by-side", n=N, A=square, B=square)
def side_by_side(n, A, B):
    return norm(block([A, B])) ** 2 <= norm(A) ** 2 + norm(B) ** 2


@claim("three-means", x=reals(0, 9), y=reals(0, 9), z=reals(0, 9))
def three_means(x, y, z):
    return 3 * x * y * z <= x**3 + y**3 + z**3


@claim("quartic", x=reals(), y=reals())
def quartic(x, y):
    return x**3 * y + x * y**3 <= x**4 + y**4


@claim("two-means", x=POSITIVE, y=POSITIVE)
def two_means(x, y):
    return 2 / (1 / x + 1 / y) <= sqrt(x * y)


@claim("determinant-and-entries", A=matrices(2, 2))
def determinant_and_entries(A):
    return 2 * det(A) <= trace(A.T @ A)


@claim("real-eigenvalues", A=matrices(2, symmetric=True))
def real_eigenvalues(A):
    return 4 * det(A) <= trace(A) ** 2
