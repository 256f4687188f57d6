"""Twelve false claims that a model wrote without seeing the search or its other claims."""

from fractions import Fraction
from itertools import combinations

from hypothesis import assume
from hypothesis import strategies as st

from lticheck import (
    block,
    claim,
    det,
    expm,
    eye,
    inv,
    matrix,
    maximum,
    minimum,
    norm,
    psd_leq,
    sigma_min,
    spectral_abscissa,
    spectral_radius,
    sqrtm,
    trace,
    zeros,
)
from lticheck.strategies import definite_matrices, matrices, reals


def exactly(count, elements):
    return st.lists(elements, min_size=count, max_size=count)


def companion(a):
    """Its characteristic polynomial is z^n + a[0] z^(n-1) + ... + a[n-1]."""
    n = len(a)
    return matrix([[-c for c in a]] + [[int(j == i) for j in range(n)] for i in range(n - 1)])


def entrywise(n, entry):
    return matrix([[entry(i, j) for j in range(n)] for i in range(n)])


@claim("cyclic-sum", x=exactly(14, reals(0, 100)))
def cyclic_sum(x):
    """For 14 nonnegative numbers on a ring, the quotients x[i] / (x[i+1] + x[i+2]) add up to at least 7."""
    for i in range(14):
        assume(x[i - 1] + x[i] > 0)
    return sum(x[i - 2] / (x[i - 1] + x[i]) for i in range(14)) >= 7


@claim("largest-determinant", x=exactly(49, reals(-1, 1)))
def largest_determinant(x):
    """A 7 x 7 matrix with entries in [-1, 1] has a determinant of at most 575."""
    return det(entrywise(7, lambda i, j: x[7 * i + j])) <= 575


@claim("entrywise-power", x=exactly(15, reals(0, 2)))
def entrywise_power(x):
    """A semidefinite 5 x 5 matrix with no negative entry stays so when each entry is raised to the power 5/2."""
    root = entrywise(5, lambda i, j: x[max(i, j) * (max(i, j) + 1) // 2 + min(i, j)])
    assume(psd_leq(0, entrywise(5, lambda i, j: root[i, j] ** 2)))
    return psd_leq(0, entrywise(5, lambda i, j: root[i, j] ** 5))


@claim("triangular-truncation", A=matrices(4))
def triangular_truncation(A):
    """Zeroing the entries below the diagonal of a 4 x 4 matrix raises its norm by a factor of at most 1.325."""
    return norm(entrywise(4, lambda i, j: A[i, j] if i <= j else 0)) <= Fraction(1325, 1000) * norm(A)


@claim("best-two-rows", A=matrices(4, 2))
def best_two_rows(A):
    """Some two rows of a 4 x 2 matrix keep at least 0.501 of its least singular value."""
    kept = [sigma_min(block([[A[i : i + 1, :]], [A[j : j + 1, :]]])) for i, j in combinations(range(4), 2)]
    return maximum(kept) >= Fraction(501, 1000) * sigma_min(A)


@claim("sum-of-moduli", A=matrices(2), B=matrices(2))
def sum_of_moduli(A, B):
    """In the Frobenius norm, A + B is at most 1.098 times as large as |A| + |B|, where |A| is the root of A'A."""
    return norm(A + B, "fro") <= Fraction(1098, 1000) * norm(sqrtm(A.T @ A) + sqrtm(B.T @ B), "fro")


@claim("three-block-admm", A=matrices(3))
def three_block_admm(A):
    """On Ax = 0, ADMM with three scalar blocks grows by at most 2% a sweep."""
    assume(det(A) != 0)
    G = A.T @ A
    lower = entrywise(3, lambda i, j: G[i, j] if j <= i else 0)
    new = block([[lower, zeros(3, 3)], [A, eye(3)]])
    old = block([[lower - G, A.T], [zeros(3, 3), eye(3)]])
    return spectral_radius(inv(new) @ old) <= Fraction(102, 100)


@claim("ten-lines", V=matrices(5, 10))
def ten_lines(V):
    """Among ten lines through the origin in five dimensions, some two meet at a cosine of at least 0.335."""
    G = V.T @ V
    assume(minimum(G[i, i] for i in range(10)) > 0)
    return (
        maximum(G[i, j] ** 2 / (G[i, i] * G[j, j]) for i, j in combinations(range(10), 2)) >= Fraction(335, 1000) ** 2
    )


@claim("stable-controller", a=reals(0, 20), b=reals(0, 20), c=reals(0, 20), k=reals(-20, 20))
def stable_controller(a, b, c, k):
    """No stable controller k / (s³ + as² + bs + c) stabilises the plant (s² - 1) / (s² - 1.8s + 1)."""
    d = Fraction(18, 10)
    loop = [a - d, b - d * a + 1, c - d * b + a + k, b - d * c, c - k]
    return maximum(spectral_abscissa(companion([a, b, c])), spectral_abscissa(companion(loop))) >= 0


@claim("inverse-gain-array", P=definite_matrices(7))
def inverse_gain_array(P):
    """The relative gain array of a definite 7 x 7 matrix has an inverse with no negative entry."""
    Q = inv(P)
    R = inv(entrywise(7, lambda i, j: P[i, j] * Q[i, j]))
    return minimum(R[i, j] for i, j in combinations(range(7), 2)) >= 0


@claim("positive-switching", x=exactly(9, reals(0, 50)), y=exactly(9, reals(0, 50)))
def positive_switching(x, y):
    """If every blend of two positive systems of three states is stable, alternating between the two is stable."""
    A = entrywise(3, lambda i, j: -x[3 * i + j] if i == j else x[3 * i + j])
    B = entrywise(3, lambda i, j: -y[3 * i + j] if i == j else y[3 * i + j])
    assume(spectral_abscissa(A) < 0)
    assume(spectral_abscissa(B) < 0)
    # Then det(-A - sB) has positive coefficients, so no blend is singular, and all are stable.
    assume(trace(inv(A) @ B) > 0)
    assume(trace(inv(B) @ A) > 0)
    return spectral_radius(expm(A) @ expm(B)) < 1


@claim("short-periods", A=matrices(2, max_norm=3), B=matrices(2, max_norm=3))
def short_periods(A, B):
    """If two planar modes are stable under every switching period of up to five steps, so is AABABAB."""

    def growth(word):
        W = eye(2)
        for letter in word:
            W = W @ (A if letter == "A" else B)
        return spectral_radius(W)

    # Every other word of up to five letters is a power or a rotation of one of these.
    short = ["A", "B", "AB", "AAB", "ABB", "AAAB", "AABB", "ABBB"]
    for word in [*short, "AAAAB", "AAABB", "AABAB", "AABBB", "ABABB", "ABBBB"]:
        assume(growth(word) < 1)
    return growth("AABABAB") < 1
