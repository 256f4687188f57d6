from fractions import Fraction

from hypothesis import assume
from hypothesis import strategies as st

from lticheck import *
from lticheck.strategies import matrices, reals

SIZE = st.integers(1, 4)


def sq(n):
    return matrices(n)


def sym(n):
    return matrices(n, symmetric=True)


def psd(n):
    return matrices(n, semidefinite=True)


def con(n):
    return matrices(n, max_norm=1)


def orth(n):
    return matrices(n, orthogonal=True)


@claim("product-difference", n=SIZE, A=sq, B=sq, C=sq, D=sq, examples=200)
def c_product_difference(n, A, B, C, D):
    return norm(A @ B - C @ D) <= norm(A) * norm(B - D) + norm(A - C) * norm(D)


@claim(
    "closed-loop",
    n=SIZE,
    A=sq,
    B=lambda n: matrices(n, (1, 3)),
    K=lambda n, B: matrices(B.shape[1], n),
    L=lambda n, B: matrices(B.shape[1], n),
    examples=200,
)
def c_closed_loop(n, A, B, K, L):
    return norm(A + B @ K) <= norm(A + B @ L) + norm(B) * norm(K - L)


@claim("reverse-triangle", n=SIZE, A=sq, B=sq, examples=200)
def c_reverse_triangle(n, A, B):
    return abs(norm(A) - norm(B)) <= norm(A - B)


@claim("condition-number", n=SIZE, A=sq, examples=200)
def c_condition_number(n, A):
    assume(det(A) != 0)
    return 1 <= norm(A) * norm(inv(A))


@claim("congruence-perturbation", n=SIZE, A=sq, B=sq, P=sym, examples=200)
def c_congruence_perturbation(n, A, B, P):
    return norm(A.T @ P @ A - B.T @ P @ B) <= norm(P) * (norm(A) + norm(B)) * norm(A - B)


@claim("neumann-remainder", n=SIZE, A=sq, examples=200)
def c_neumann_remainder(n, A):
    assume(norm(A) < 1)
    return norm(inv(eye(n) - A) - eye(n)) <= norm(A) / (1 - norm(A))


@claim("perturbed-inverse", n=SIZE, A=sq, D=sq, examples=200)
def c_perturbed_inverse(n, A, D):
    assume(det(A) != 0)
    assume(norm(inv(A)) * norm(D) <= Fraction(1, 2))
    return norm(inv(A + D)) <= 2 * norm(inv(A))


@claim("regularised-inverse", n=SIZE, P=psd, t=reals(0, 100, exclude_low=True), examples=200)
def c_regularised_inverse(n, P, t):
    return norm(inv(P + t * eye(n))) <= 1 / t


@claim("sigma-min-weyl", n=SIZE, A=sq, D=sq, examples=200)
def c_sigma_min_weyl(n, A, D):
    return sigma_min(A) - norm(D) <= sigma_min(A + D)


@claim("similarity", n=SIZE, A=sq, T=sq, examples=200)
def c_similarity(n, A, T):
    assume(det(T) != 0)
    return norm(A) <= norm(T) * norm(inv(T)) * norm(inv(T) @ A @ T)


@claim("weighted-cross-term", n=SIZE, X=sq, Y=sq, P=psd, examples=200)
def c_weighted_cross_term(n, X, Y, P):
    assume(det(P) > 0)
    return psd_leq(X.T @ Y + Y.T @ X, X.T @ P @ X + Y.T @ inv(P) @ Y)


@claim("petersen", n=SIZE, D=sq, F=con, G=sq, e=reals(0, 100, exclude_low=True), examples=200)
def c_petersen(n, D, F, G, e):
    return psd_leq(D @ F @ G + G.T @ F.T @ D.T, e * (D @ D.T) + (1 / e) * (G.T @ G))


@claim("inverse-tangent", n=SIZE, P=psd, G=sq, examples=200)
def c_inverse_tangent(n, P, G):
    assume(det(P) > 0)
    return psd_leq(G + G.T - P, G.T @ inv(P) @ G)


@claim("inverse-convex", n=SIZE, P=psd, Q=psd, t=reals(0, 1), examples=200)
def c_inverse_convex(n, P, Q, t):
    assume(det(P) > 0)
    assume(det(Q) > 0)
    return psd_leq(inv(t * P + (1 - t) * Q), t * inv(P) + (1 - t) * inv(Q))


@claim("riccati-positive", n=SIZE, P=psd, R=psd, B=sq, examples=200)
def c_riccati_positive(n, P, R, B):
    assume(det(R) > 0)
    return psd_leq(P @ B @ inv(R + B.T @ P @ B) @ B.T @ P, P)


@claim("information-update", n=SIZE, P=psd, C=lambda n: matrices((1, 3), n), examples=200)
def c_information_update(n, P, C):
    assume(det(P) > 0)
    return psd_leq(inv(inv(P) + C.T @ C), P)


@claim("square-convex", n=SIZE, X=sq, Y=sq, t=reals(0, 1), examples=200)
def c_square_convex(n, X, Y, t):
    return psd_leq((t * X + (1 - t) * Y).T @ (t * X + (1 - t) * Y), t * (X.T @ X) + (1 - t) * (Y.T @ Y))


@claim("trace-product", n=SIZE, P=psd, Q=psd, examples=200)
def c_trace_product(n, P, Q):
    return trace(P @ Q) <= norm(P) * trace(Q)


@claim("trace-monotone", n=SIZE, P=psd, Q=psd, W=psd, examples=200)
def c_trace_monotone(n, P, Q, W):
    assume(psd_leq(P, Q))
    return trace(P @ W) <= trace(Q @ W)


@claim("trace-cauchy-schwarz", n=SIZE, A=sq, B=sq, examples=200)
def c_trace_cauchy_schwarz(n, A, B):
    return trace(A.T @ B) ** 2 <= trace(A.T @ A) * trace(B.T @ B)


@claim("trace-inverse", n=SIZE, P=psd, examples=200)
def c_trace_inverse(n, P):
    assume(det(P) > 0)
    return 2 * n <= trace(P) + trace(inv(P))


@claim("trace-congruence", n=SIZE, A=sq, P=psd, examples=200)
def c_trace_congruence(n, A, P):
    return trace(A @ P @ A.T) <= norm(A) ** 2 * trace(P)


@claim("jury", a=reals(-1, 1), b=reals(-1, 1), examples=200)
def c_jury(a, b):
    return abs(a + b) <= 1 + a * b


@claim("quartic", x=reals(), y=reals(), z=reals(), examples=200)
def c_quartic(x, y, z):
    return x * y * z * (x + y + z) <= x**4 + y**4 + z**4
