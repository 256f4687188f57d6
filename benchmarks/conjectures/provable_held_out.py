"""True claims that a model wrote without seeing the prover or its other claims."""

from fractions import Fraction

from hypothesis import assume
from hypothesis import strategies as st

from lticheck import claim, det, eye, inv, norm, psd_leq, sigma_min, trace
from lticheck.strategies import matrices, reals

SIZE = st.integers(1, 4)


def square(n):
    return matrices(n)


def symmetric(n):
    return matrices(n, symmetric=True)


def covariance(n):
    return matrices(n, semidefinite=True)


def contraction(n):
    return matrices(n, max_norm=1)


def orthogonal(n):
    return matrices(n, orthogonal=True)


@claim("product-difference", n=SIZE, A=square, B=square, C=square, D=square, examples=200)
def product_difference(n, A, B, C, D):
    return norm(A @ B - C @ D) <= norm(A) * norm(B - D) + norm(A - C) * norm(D)


@claim(
    "closed-loop",
    n=SIZE,
    A=square,
    B=lambda n: matrices(n, (1, 3)),
    K=lambda n, B: matrices(B.shape[1], n),
    L=lambda n, B: matrices(B.shape[1], n),
    examples=200,
)
def closed_loop(n, A, B, K, L):
    return norm(A + B @ K) <= norm(A + B @ L) + norm(B) * norm(K - L)


@claim("reverse-triangle", n=SIZE, A=square, B=square, examples=200)
def reverse_triangle(n, A, B):
    return abs(norm(A) - norm(B)) <= norm(A - B)


@claim("condition-number", n=SIZE, A=square, examples=200)
def condition_number(n, A):
    assume(det(A) != 0)
    return 1 <= norm(A) * norm(inv(A))


@claim("congruence-perturbation", n=SIZE, A=square, B=square, P=symmetric, examples=200)
def congruence_perturbation(n, A, B, P):
    return norm(A.T @ P @ A - B.T @ P @ B) <= norm(P) * (norm(A) + norm(B)) * norm(A - B)


@claim("neumann-remainder", n=SIZE, A=square, examples=200)
def neumann_remainder(n, A):
    assume(norm(A) < 1)
    return norm(inv(eye(n) - A) - eye(n)) <= norm(A) / (1 - norm(A))


@claim("perturbed-inverse", n=SIZE, A=square, D=square, examples=200)
def perturbed_inverse(n, A, D):
    assume(det(A) != 0)
    assume(norm(inv(A)) * norm(D) <= Fraction(1, 2))
    return norm(inv(A + D)) <= 2 * norm(inv(A))


@claim("regularised-inverse", n=SIZE, P=covariance, t=reals(0, 100, exclude_low=True), examples=200)
def regularised_inverse(n, P, t):
    return norm(inv(P + t * eye(n))) <= 1 / t


@claim("sigma-min-weyl", n=SIZE, A=square, D=square, examples=200)
def sigma_min_weyl(n, A, D):
    return sigma_min(A) - norm(D) <= sigma_min(A + D)


@claim("similarity", n=SIZE, A=square, T=square, examples=200)
def similarity(n, A, T):
    assume(det(T) != 0)
    return norm(A) <= norm(T) * norm(inv(T)) * norm(inv(T) @ A @ T)


@claim("weighted-cross-term", n=SIZE, X=square, Y=square, P=covariance, examples=200)
def weighted_cross_term(n, X, Y, P):
    assume(det(P) > 0)
    return psd_leq(X.T @ Y + Y.T @ X, X.T @ P @ X + Y.T @ inv(P) @ Y)


@claim("petersen", n=SIZE, D=square, F=contraction, G=square, e=reals(0, 100, exclude_low=True), examples=200)
def petersen(n, D, F, G, e):
    return psd_leq(D @ F @ G + G.T @ F.T @ D.T, e * (D @ D.T) + (1 / e) * (G.T @ G))


@claim("inverse-tangent", n=SIZE, P=covariance, G=square, examples=200)
def inverse_tangent(n, P, G):
    assume(det(P) > 0)
    return psd_leq(G + G.T - P, G.T @ inv(P) @ G)


@claim("inverse-convex", n=SIZE, P=covariance, Q=covariance, t=reals(0, 1), examples=200)
def inverse_convex(n, P, Q, t):
    assume(det(P) > 0)
    assume(det(Q) > 0)
    return psd_leq(inv(t * P + (1 - t) * Q), t * inv(P) + (1 - t) * inv(Q))


@claim("riccati-positive", n=SIZE, P=covariance, R=covariance, B=square, examples=200)
def riccati_positive(n, P, R, B):
    assume(det(R) > 0)
    return psd_leq(P @ B @ inv(R + B.T @ P @ B) @ B.T @ P, P)


@claim("information-update", n=SIZE, P=covariance, C=lambda n: matrices((1, 3), n), examples=200)
def information_update(n, P, C):
    assume(det(P) > 0)
    return psd_leq(inv(inv(P) + C.T @ C), P)


@claim("square-convex", n=SIZE, X=square, Y=square, t=reals(0, 1), examples=200)
def square_convex(n, X, Y, t):
    return psd_leq((t * X + (1 - t) * Y).T @ (t * X + (1 - t) * Y), t * (X.T @ X) + (1 - t) * (Y.T @ Y))


@claim("trace-product", n=SIZE, P=covariance, Q=covariance, examples=200)
def trace_product(n, P, Q):
    return trace(P @ Q) <= norm(P) * trace(Q)


@claim("trace-monotone", n=SIZE, P=covariance, Q=covariance, W=covariance, examples=200)
def trace_monotone(n, P, Q, W):
    assume(psd_leq(P, Q))
    return trace(P @ W) <= trace(Q @ W)


@claim("trace-cauchy-schwarz", n=SIZE, A=square, B=square, examples=200)
def trace_cauchy_schwarz(n, A, B):
    return trace(A.T @ B) ** 2 <= trace(A.T @ A) * trace(B.T @ B)


@claim("trace-inverse", n=SIZE, P=covariance, examples=200)
def trace_inverse(n, P):
    assume(det(P) > 0)
    return 2 * n <= trace(P) + trace(inv(P))


@claim("trace-congruence", n=SIZE, A=square, P=covariance, examples=200)
def trace_congruence(n, A, P):
    return trace(A @ P @ A.T) <= norm(A) ** 2 * trace(P)


@claim("jury", a=reals(-1, 1), b=reals(-1, 1), examples=200)
def jury(a, b):
    return abs(a + b) <= 1 + a * b


@claim("quartic", x=reals(), y=reals(), z=reals(), examples=200)
def quartic(x, y, z):
    return x * y * z * (x + y + z) <= x**4 + y**4 + z**4
