"""Hard false conjectures, written before the screen was. Each docstring ends with why the claim is false."""

from itertools import combinations

from hypothesis import assume
from hypothesis import strategies as st

from lticheck import claim, det, eig_max, eig_min, eye, matrix, maximum, minimum, norm, psd_leq, spectral_radius, trace
from lticheck.strategies import matrices, reals, systems


def exactly(count, elements):
    return st.lists(elements, min_size=count, max_size=count)


def square(n):
    return matrices(n)


def semidefinite(n):
    return matrices(n, semidefinite=True)


@claim("commutator", expect="refuted", n=st.integers(4, 6), A=square, B=square)
def commutator(n, A, B):
    """A commutator's squared Frobenius norm is at most 1.999 times the product of its factors'. The constant is 2."""
    C = A @ B - B @ A
    return trace(C.T @ C) <= 1.999 * trace(A.T @ A) * trace(B.T @ B)


@claim("largest-determinant", expect="refuted", w=exactly(36, reals(-1, 1)))
def largest_determinant(w):
    """A 6 x 6 matrix with entries in [-1, 1] has a determinant of at most 159. A matrix of signs reaches 160."""
    return det(matrix([w[6 * i : 6 * i + 6] for i in range(6)])) <= 159


@claim("cyclic-sum", expect="refuted", x=st.lists(reals(0, 100, exclude_low=True), min_size=3, max_size=14))
def cyclic_sum(x):
    """Shapiro's cyclic sum of n positive numbers is at least n / 2. It first fails at n = 14."""
    n = len(x)
    return sum(x[i] / (x[(i + 1) % n] + x[(i + 2) % n]) for i in range(n)) >= n / 2


@claim("short-cycles", expect="refuted", A=matrices(2), B=matrices(2))
def short_cycles(A, B):
    """If no cycle of up to four steps between two modes grows, AABAB grows by at most 1.01. Two shears give 1.013."""
    for W in (A, B, A @ B, A @ A @ B, A @ B @ B, A @ A @ A @ B, A @ A @ B @ B, A @ B @ B @ B):
        assume(spectral_radius(W) <= 1)
    return spectral_radius(A @ A @ B @ A @ B) <= 1.01


@claim("ordered-squares", expect="refuted", n=st.integers(2, 4), A=semidefinite, B=semidefinite)
def ordered_squares(n, A, B):
    """If A is below B, and B lies between I and 4 I, A^2 is below 1.56 B^2. Kantorovich's constant is 1.5625."""
    assume(psd_leq(A, B) & psd_leq(eye(n), B) & psd_leq(B, 4 * eye(n)))
    return psd_leq(A @ A, 1.56 * B @ B)


@claim("triple-trace", expect="refuted", n=st.integers(3, 5), A=semidefinite, B=semidefinite, C=semidefinite)
def triple_trace(n, A, B, C):
    """For three covariances of unit trace, tr ABC is at least -0.1249. Three lines at 60 degrees give -1/8."""
    return trace(A @ B @ C) >= -0.1249 * trace(A) * trace(B) * trace(C)


@claim("least-triangle", expect="refuted", x=exactly(7, reals(0, 1)), y=exactly(7, reals(0, 1)))
def least_triangle(x, y):
    """Some three of seven points in a unit square span an area of at most 0.083. Heilbronn's number is 0.0838."""
    doubled = [
        abs((x[j] - x[i]) * (y[k] - y[i]) - (x[k] - x[i]) * (y[j] - y[i])) for i, j, k in combinations(range(7), 3)
    ]
    return minimum(doubled) / 2 <= 0.083


@claim("twelve-directions", expect="refuted", X=matrices(3, 12))
def twelve_directions(X):
    """Two of twelve directions in space have a cosine of at least 0.45. The icosahedron has 0.447."""
    G, lengths = X.T @ X, [norm(X[:, i : i + 1]) for i in range(12)]
    assume(minimum(lengths) > 0)
    return maximum(G[i, j] / (lengths[i] * lengths[j]) for i, j in combinations(range(12), 2)) >= 0.45


@claim("slow-contraction", expect="refuted", S=systems(n=(2, 4), r=1, max_norm=1, max_radius=0.5))
def slow_contraction(S):
    """A contraction of up to four states and radius 1/2 shrinks to 0.5966 in eight steps. Ptak's operator does not."""
    return norm(S.A**8) <= 0.5966


@claim("alternating-nilpotents", expect="refuted", n=st.integers(2, 5), A=square, B=square)
def alternating_nilpotents(n, A, B):
    """If A, B and AB all square to zero, (A + B)^4 is small. A chain of five states, linked by turns, gives 1."""
    assume((A @ A == 0 * A) & (B @ B == 0 * A) & ((A @ B) ** 2 == 0 * A))
    return norm((A + B) ** 4) <= 0.5


@claim("hlawka", expect="refuted", n=st.integers(1, 3), A=square, B=square, C=square)
def hlawka(n, A, B, C):
    """Hlawka's inequality holds for the spectral norm, up to 1.499. Diagonal matrices of signs need 1.5."""
    return norm(A + B) + norm(B + C) + norm(A + C) <= 1.499 * (norm(A) + norm(B) + norm(C) + norm(A + B + C))


@claim("spread", expect="refuted", n=st.integers(4, 8), w=lambda n: exactly(n * (n + 1) // 2, reals(0, 1)))
def spread(n, w):
    """The eigenvalues of a symmetric matrix with entries in [0, 1] span at most 1.1545 n. Six rows reach 1.1547 n."""
    A = matrix([[w[max(i, j) * (max(i, j) + 1) // 2 + min(i, j)] for j in range(n)] for i in range(n)])
    return eig_max(A) - eig_min(A) <= 1.1545 * n
