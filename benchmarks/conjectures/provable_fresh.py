"""Twenty-four more true claims that a model wrote without seeing the prover or its other claims."""

from hypothesis import assume
from hypothesis import strategies as st

from lticheck import block, claim, det, eig_max, eig_min, eye, inv, norm, psd_leq, sigma_min, trace
from lticheck.strategies import definite_matrices, matrices, reals

SIZE = st.integers(1, 5)


def square(n):
    return matrices(n)


def wide(n, m):
    return matrices(n, m)


def symmetric(n):
    return matrices(n, symmetric=True)


def covariance(n):
    return matrices(n, semidefinite=True)


def definite(n):
    return definite_matrices(n)


def contraction(n):
    return matrices(n, max_norm=1)


def orthogonal(n):
    return matrices(n, orthogonal=True)


@claim("congruence-difference", n=SIZE, A=square, B=square, P=symmetric)
def congruence_difference(n, A, B, P):
    """A congruence is locally Lipschitz in its outer factor."""
    return norm(A @ P @ A.T - B @ P @ B.T) <= (norm(A) + norm(B)) * norm(P) * norm(A - B)


@claim("power-commutator", n=SIZE, A=contraction, X=square)
def power_commutator(n, A, X):
    """The cube of a contraction fails to commute with X by at most three times as much as the contraction does."""
    return norm(A**3 @ X - X @ A**3) <= 3 * norm(A @ X - X @ A)


@claim("neumann-remainder", n=SIZE, A=contraction)
def neumann_remainder(n, A):
    """Two terms of the Neumann series leave a remainder of second order."""
    assume(norm(A) < 1)
    return norm(inv(eye(n) - A) - eye(n) - A) <= norm(A) ** 2 / (1 - norm(A))


@claim("cayley-contracts", n=SIZE, A=square)
def cayley_contracts(n, A):
    """The Cayley transform of a dissipative matrix is a contraction."""
    assume(psd_leq(A + A.T, 0))
    return norm((eye(n) + A) @ inv(eye(n) - A)) <= 1


@claim("ridge-gain", n=SIZE, m=SIZE, X=wide, t=reals(0, 100, exclude_low=True))
def ridge_gain(n, m, X, t):
    """Ridge regression with the penalty t² has a gain of at most 1 / (2t)."""
    return norm(inv(X.T @ X + t**2 * eye(m)) @ X.T) <= 1 / (2 * t)


@claim("information-form", n=SIZE, m=SIZE, P=definite, C=lambda n, m: matrices(m, n))
def information_form(n, m, P, C):
    """The information and covariance forms of a measurement update agree."""
    return inv(inv(P) + C.T @ C) == P - P @ C.T @ inv(eye(m) + C @ P @ C.T) @ C @ P


@claim("harmonic-below-arithmetic", n=SIZE, A=definite, B=definite)
def harmonic_below_arithmetic(n, A, B):
    """The harmonic mean of two definite matrices is at most their arithmetic mean."""
    return psd_leq(2 * inv(inv(A) + inv(B)), (A + B) / 2)


@claim("quadratic-over-linear", n=SIZE, A=definite, B=definite, X=square, Y=square)
def quadratic_over_linear(n, A, B, X, Y):
    """The map from X and A to X' A⁻¹ X is subadditive."""
    return psd_leq((X + Y).T @ inv(A + B) @ (X + Y), X.T @ inv(A) @ X + Y.T @ inv(B) @ Y)


@claim("inverse-chord", n=SIZE, A=symmetric)
def inverse_chord(n, A):
    """Between I and 4I, the inverse lies below its chord."""
    assume(psd_leq(eye(n), A))
    assume(psd_leq(A, 4 * eye(n)))
    return psd_leq(4 * inv(A), 5 * eye(n) - A)


@claim("square-is-convex", n=SIZE, A=symmetric, B=symmetric, t=reals(0, 1))
def square_is_convex(n, A, B, t):
    """Squaring is convex in the semidefinite order."""
    M = t * A + (1 - t) * B
    return psd_leq(M @ M, t * (A @ A) + (1 - t) * (B @ B))


@claim("bounded-uncertainty", n=SIZE, D=square, F=contraction, G=square, e=reals(0, 100, exclude_low=True))
def bounded_uncertainty(n, D, F, G, e):
    """A cross term with a contraction inside has a bound that is free of the contraction."""
    return psd_leq(D @ F @ G + G.T @ F.T @ D.T, e * (D @ D.T) + (G.T @ G) / e)


@claim("riccati-monotone", n=SIZE, P=covariance, Q=covariance, A=square, B=lambda n: matrices(n, (1, 3)))
def riccati_monotone(n, P, Q, A, B):
    """One step of the Riccati recursion keeps the semidefinite order."""
    assume(psd_leq(P, Q))

    def step(X):
        return A.T @ (X - X @ B @ inv(eye(B.shape[1]) + B.T @ X @ B) @ B.T @ X) @ A

    return psd_leq(step(P), step(Q))


@claim("frobenius-mixed", n=SIZE, A=square, X=square, B=square)
def frobenius_mixed(n, A, X, B):
    """Outer factors scale the Frobenius norm by at most their spectral norms."""
    return norm(A @ X @ B, "fro") <= norm(A) * norm(X, "fro") * norm(B)


@claim("weighted-cauchy-schwarz", n=SIZE, P=covariance, X=square, Y=square)
def weighted_cauchy_schwarz(n, P, X, Y):
    """The Cauchy-Schwarz inequality holds for the trace form with a semidefinite weight."""
    return trace(X.T @ P @ Y) ** 2 <= trace(X.T @ P @ X) * trace(Y.T @ P @ Y)


@claim("trace-sandwich", n=SIZE, S=symmetric, P=covariance)
def trace_sandwich(n, S, P):
    """The extreme eigenvalues of S bound its mean under a semidefinite weight."""
    return eig_min(S) * trace(P) <= trace(S @ P) <= eig_max(S) * trace(P)


@claim("trace-cube-monotone", n=SIZE, A=symmetric, B=symmetric)
def trace_cube_monotone(n, A, B):
    """The trace of the cube grows with the semidefinite order, even for indefinite matrices."""
    assume(psd_leq(A, B))
    return trace(A**3) <= trace(B**3)


@claim("nearest-rotation", n=SIZE, P=covariance, U=orthogonal)
def nearest_rotation(n, P, U):
    """No orthogonal matrix is nearer to a semidefinite one than the identity is."""
    return norm(P - eye(n), "fro") <= norm(P - U, "fro")


@claim("least-gain-product", n=SIZE, A=square, B=square)
def least_gain_product(n, A, B):
    """The least singular value of square matrices is supermultiplicative."""
    return sigma_min(A) * sigma_min(B) <= sigma_min(A @ B)


@claim("side-by-side", n=SIZE, m=SIZE, A=square, B=wide)
def side_by_side(n, m, A, B):
    """The squared norm of a block row is at most the sum of those of its blocks."""
    return norm(block([[A, B]])) ** 2 <= norm(A) ** 2 + norm(B) ** 2


@claim("projector-distance", n=SIZE, P=symmetric, Q=symmetric)
def projector_distance(n, P, Q):
    """Two orthogonal projectors are at most 1 apart."""
    assume(P @ P == P)
    assume(Q @ Q == Q)
    return norm(P - Q) <= 1


@claim("correlation-bound", n=SIZE, A=contraction, B=contraction, C=contraction, D=contraction)
def correlation_bound(n, A, B, C, D):
    """For four contractions, AC + AD + BC - BD has a squared norm of at most 8."""
    return norm(A @ C + A @ D + B @ C - B @ D) ** 2 <= 8


@claim("resolvent-lipschitz", n=SIZE, A=covariance, B=covariance)
def resolvent_lipschitz(n, A, B):
    """On semidefinite matrices, the map from A to the inverse of I + A does not expand distances."""
    return norm(inv(eye(n) + A) - inv(eye(n) + B)) <= norm(A - B)


@claim("newton-inverse", n=SIZE, A=square, X=square)
def newton_inverse(n, A, X):
    """Newton's iteration for the inverse converges quadratically."""
    assume(det(A) != 0)
    return norm(inv(A) - X @ (2 * eye(n) - A @ X)) <= norm(A) * norm(inv(A) - X) ** 2


@claim("hua-contractions", n=SIZE, A=contraction, B=contraction)
def hua_contractions(n, A, B):
    """For a strict contraction A, I - B'B is at most (I - B'A)(I - A'A)⁻¹(I - A'B)."""
    assume(norm(A) < 1)
    return psd_leq(eye(n) - B.T @ B, (eye(n) - B.T @ A) @ inv(eye(n) - A.T @ A) @ (eye(n) - A.T @ B))
