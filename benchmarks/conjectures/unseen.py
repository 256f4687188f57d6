"""Twenty false claims that a model wrote down before trying any. Their sources are from its memory."""

from itertools import combinations, permutations
from math import prod

from hypothesis import assume
from hypothesis import strategies as st

from lticheck import (
    care,
    claim,
    dare,
    det,
    diag,
    dlyap,
    eig_max,
    eig_min,
    expm,
    eye,
    hinf_norm,
    inv,
    matrix,
    maximum,
    minimum,
    norm,
    psd_leq,
    singular_values,
    spectral_abscissa,
    spectral_radius,
    sqrtm,
    trace,
)
from lticheck.strategies import complex_matrices, definite_matrices, matrices, plants, reals, stabilizing_gains


def exactly(count, elements):
    return st.lists(elements, min_size=count, max_size=count)


def square(numbers, n):
    return matrix([numbers[i * n : (i + 1) * n] for i in range(n)])


def symmetric(numbers, n):
    return matrix([[numbers[max(i, j) * (max(i, j) + 1) // 2 + min(i, j)] for j in range(n)] for i in range(n)])


def gain(A, B, P):
    return inv(eye(B.shape[1]) + B.T @ P @ B) @ B.T @ P @ A


# Control


@claim("discounted-lqr", S=plants(max_norm=2), expect="refuted")
def discounted_lqr(S):
    """The optimal gain for a discount of 0.9999² stabilises. A mode just outside the circle may be cheap to ignore."""
    A, B = 0.9999 * S.A, 0.9999 * S.B
    return spectral_radius(S.A - S.B @ gain(A, B, dare(A, B, eye(S.n), eye(S.m)))) < 1.00005


@claim("lqr-channel-margin", S=plants(n=2, m=2, p=1, discrete=False), R=definite_matrices(2), expect="refuted")
def lqr_channel_margin(S, R):
    """An LQR loop survives 1% more gain in one channel. That needs a diagonal R (Lehtomaki, Sandell and Athans)."""
    K = inv(R) @ S.B.T @ care(S.A, S.B, eye(2), R)
    return spectral_abscissa(S.A - S.B @ diag([1, 1.01]) @ K) < 0


@claim("policy-step", S=plants(n=(2, 3), m=1, p=1), K=lambda S: stabilizing_gains(S), expect="refuted")
def policy_step(S, K):
    """A step of policy iteration takes a gain at most 20 times as far from the optimal one."""
    best = gain(S.A, S.B, dare(S.A, S.B, eye(S.n), eye(1)))
    step = gain(S.A, S.B, dlyap((S.A - S.B @ K).T, eye(S.n) + K.T @ K))
    return norm(step - best) <= 20 * norm(K - best)


@claim("lqr-slows-down", S=plants(n=3, m=1, p=1, stable=True), Q=definite_matrices(3), expect="refuted")
def lqr_slows_down(S, Q):
    """Where the plant's radius is at most 0.1, the optimal loop's is at most 0.9."""
    assume(spectral_radius(S.A) <= 0.1)
    return spectral_radius(S.A - S.B @ gain(S.A, S.B, dare(S.A, S.B, Q, eye(1)))) <= 0.9


@claim("van-loan", A=matrices(3, triangular=True), expect="refuted")
def van_loan(A):
    """With real poles, the resolvent peaks within a factor 10 of its value at zero (Van Loan; refuted by Demmel)."""
    assume(spectral_abscissa(A) < 0)
    return hinf_norm(A, eye(3), eye(3), discrete=False) <= 10 * norm(inv(A))


@claim("heavy-ball", curvatures=st.lists(reals(1, 9), min_size=1, max_size=6), expect="refuted")
def heavy_ball(curvatures):
    """Polyak's tuning for curvatures from 1 to 9 loses a factor 0.99 a period, if they vary. They can stall it."""
    period = eye(2)
    for h in curvatures:
        period = matrix([[1.25 - h / 4, -0.25], [1, 0]]) @ period
    return spectral_radius(period) <= 0.99


# Matrix analysis


@claim("levinger-concave", a=exactly(9, reals(0, 1)), s=reals(0, 1), t=reals(0, 1), expect="refuted")
def levinger_concave(a, s, t):
    """The Perron root of (1 - t) A + t A' is concave in t, even for a positive A (refuted by Altenberg and Cohen)."""
    A = square([x + 0.001 for x in a], 3)

    def root(t):
        return spectral_radius((1 - t) * A + t * A.T)

    return root(s) + root(t) <= 2 * root((s + t) / 2)


@claim("gaussian-ingleton", X=definite_matrices(4), expect="refuted")
def gaussian_ingleton(X):
    """Principal minors obey Ingleton's inequality up to 1.68. Hall and Johnson's ratio nears 27/16."""

    def minors(*sets):
        return prod(det(matrix([[X[i, j] for j in rows] for i in rows])) for rows in sets)

    return minors([0], [1], [2, 3], [0, 1, 2], [0, 1, 3]) <= 1.68 * minors([0, 1], [0, 2], [0, 3], [1, 2], [1, 3])


@claim("schatten-majorant", A=matrices((2, 6)), expect="refuted")
def schatten_majorant(A):
    """Dropping the entries' signs raises the Schatten 3-norm, as it does the 4-norm (refuted by Peller and Simon)."""
    n = A.shape[0]
    moduli = matrix([[abs(A[i, j]) for j in range(n)] for i in range(n)])
    return sum(s**3 for s in singular_values(A)) <= sum(s**3 for s in singular_values(moduli))


@claim("inverse-m-product", a=exactly(16, reals(0, 1)), b=exactly(16, reals(0, 1)), expect="refuted")
def inverse_m_product(a, b):
    """The entrywise product of two inverse M-matrices is one. That ends at three rows."""
    X, Y = (inv(4.1 * eye(4) - square(numbers, 4)) for numbers in (a, b))
    Z = inv(matrix([[X[i, j] * Y[i, j] for j in range(4)] for i in range(4)]))
    return all(Z[i, j] <= 0 for i, j in permutations(range(4), 2))


@claim(
    "normal-matching",
    a=complex_matrices(3, 1),
    b=complex_matrices(3, 1),
    H=complex_matrices(3, hermitian=True),
    expect="refuted",
)
def normal_matching(a, b, H):
    """The spectra of normal matrices can be matched within the norm of their difference (refuted by Holbrook)."""
    U = (eye(3) + 1j * H) @ inv(eye(3) - 1j * H)
    A, B = (diag([z.real[i, 0] for i in range(3)]) + 1j * diag([z.imag[i, 0] for i in range(3)]) for z in (a, b))
    matched = minimum(maximum(abs(a[i, 0] - b[j, 0]) for i, j in enumerate(order)) for order in permutations(range(3)))
    return matched <= norm(A @ U - U @ B)


@claim("partial-pivoting", A=matrices(5), expect="refuted")
def partial_pivoting(A):
    """Partial pivoting grows the entries of a 5 x 5 matrix by a factor of at most 15.9. Wilkinson's reaches 16."""
    largest = maximum(abs(A[i, j]) for i in range(5) for j in range(5))
    for size in range(5, 1, -1):
        assume(A[0, 0] != 0)
        assume(all(abs(A[i, 0]) <= abs(A[0, 0]) for i in range(1, size)))
        A = A[1:, 1:] - A[1:, :1] @ A[:1, 1:] / A[0, 0]
    return abs(A[0, 0]) <= 15.9 * largest


@claim("loewner-power", B=definite_matrices(2), D=matrices(2, semidefinite=True), expect="refuted")
def loewner_power(B, D):
    """The power 17/16 respects the semidefinite order up to a factor 2. No power above 1 does, with any factor."""

    def power(X):
        root = sqrtm(sqrtm(sqrtm(sqrtm(X))))
        return root**17

    return psd_leq(power(B), 2 * power(B + D))


@claim("three-exponentials", Xs=exactly(3, matrices(3, symmetric=True, max_norm=0.1)), expect="refuted")
def three_exponentials(Xs):
    """Golden and Thompson's inequality holds for three small matrices. It fails at the fourth order."""
    A, B, C = Xs
    return trace(expm(A + B + C)) <= trace(expm(A) @ expm(B) @ expm(C))


# Whole numbers


@claim("graph-energy", edges=exactly(28, st.booleans()), expect="refuted")
def graph_energy(edges):
    """No graph on eight nodes has more energy than the complete one (Gutman's conjecture of 1978)."""
    linked = {pair: int(edge) for pair, edge in zip(combinations(range(8), 2), edges, strict=True)}
    A = matrix([[linked.get((min(i, j), max(i, j)), 0) for j in range(8)] for i in range(8)])
    return sum(singular_values(A)) <= 14.01


@claim("wilson-matrix", a=exactly(10, st.integers(1, 10)), expect="refuted")
def wilson_matrix(a):
    """A definite 4 x 4 matrix with entries from 1 to 10 has a condition number below 20,000. The most is 35,529."""
    A = symmetric(a, 4)
    assume(det(A) != 0 and eig_min(A) > 0)
    return eig_max(A) <= 20_000 * eig_min(A)


@claim("binary-determinant", a=exactly(49, st.integers(0, 1)), expect="refuted")
def binary_determinant(a):
    """A 7 x 7 matrix of zeros and ones has a determinant of at most 31. The Fano plane's complement has 32."""
    return det(square(a, 7)) <= 31


@claim("integer-stable", a=exactly(16, st.integers(-3, 3)), expect="refuted")
def integer_stable(a):
    """A Hurwitz 4 x 4 matrix with whole entries from -3 to 3 has a margin of at least 0.0001."""
    abscissa = spectral_abscissa(square(a, 4))
    assume(abscissa < -1e-9)
    return abscissa <= -0.0001


# Lists of numbers


@claim("inverse-squares", x=st.lists(reals(0, 10, exclude_low=True), min_size=2, max_size=12), expect="refuted")
def inverse_squares(x):
    """Positive numbers with mean 1 have larger inverse squares than squares, in sum. That ends at ten numbers."""
    mean = sum(x) / len(x)
    return sum((v / mean) ** 2 for v in x) <= sum((mean / v) ** 2 for v in x)


@claim("polygon-discriminant", points=exactly(6, st.tuples(reals(), reals())), expect="refuted")
def polygon_discriminant(points):
    """Six points of diameter 2 have at most 1.3 times the regular hexagon's discriminant (Erdős asked for 1)."""
    squares = [(x - u) ** 2 + (y - v) ** 2 for (x, y), (u, v) in combinations(points, 2)]
    assume(all(distance <= 4 for distance in squares))
    return prod(squares) <= 1.3 * 6**6
