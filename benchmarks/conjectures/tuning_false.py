"""Subtly false conjectures, on which the search was tuned."""

import math
from fractions import Fraction

from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lticheck import (
    PI,
    block,
    claim,
    controllability_index,
    controllability_matrix,
    det,
    distance_to_uncontrollability,
    eig_max,
    eig_min,
    eye,
    gramian,
    inv,
    matrix,
    maximum,
    minimum,
    norm,
    pinv,
    psd_leq,
    rank,
    sigma_min,
    sin,
    spectral_radius,
    sqrt,
    staircase,
    trace,
)
from lticheck.strategies import matrices, systems

# Constants that are slightly too good


@claim("triangular-truncation", expect="refuted", X=matrices(2, 2))
def triangular_truncation(X):
    """Dropping the lower corner of a 2 x 2 matrix raises its norm by a factor of at most 1.1546."""
    return norm(matrix([[X[0, 0], X[0, 1]], [0, X[1, 1]]])) <= 1.1546 * norm(X)


@claim("contraction-cubed", expect="refuted", A=matrices(3, 3, max_norm=1))
def contraction_cubed(A):
    """A 3 x 3 contraction with spectral radius at most 1/2 has a cube of norm at most 0.9583."""
    assume(spectral_radius(A) <= Fraction(1, 2))
    return norm(A**3) <= 0.9583


@claim("gramian-tail", expect="refuted", S=systems(n=2, r=1, max_radius=Fraction(1, 2)))
def gramian_tail(S):
    """With two states and spectral radius at most 1/2, two steps give 1 / 3.1421 of the infinite Gramian."""
    return psd_leq(gramian(S.A, S.H, math.inf), 3.1421 * gramian(S.A, S.H, 2))


@claim("gramian-doubling", expect="refuted", S=systems(n=2, r=1), k=st.integers(10, 100))
def gramian_doubling(S, k):
    """Doubling a horizon of ten steps or more multiplies a two-state Gramian's norm by at most 15."""
    return norm(gramian(S.A, S.H, 2 * k)) <= 15 * norm(gramian(S.A, S.H, k))


@claim("largest-distance", expect="refuted", S=systems(n=(3, 4), r=1, max_norm=1))
def largest_distance(S):
    """A single-input system of norm at most 1 is within 0.9999 sin(pi / (n + 1)) of an uncontrollable one."""
    return distance_to_uncontrollability(S.A, S.H) <= 0.9999 * sin(PI / (S.n + 1))


# Exponents that show only in a limit


@claim("power-growth", expect="refuted", S=systems(n=3, max_norm=2), k=st.integers(1, 10**6))
def power_growth(S, k):
    """Powers of a non-explosive 3 x 3 matrix grow no faster than k^(3/2)."""
    return norm(S.A**k) <= 100 * k * sqrt(k)


@claim("gramian-growth", expect="refuted", S=systems(n=2, max_norm=2), k=st.integers(1, 10**5))
def gramian_growth(S, k):
    """A two-state Gramian grows no faster than k^(11/4)."""
    return norm(gramian(S.A, S.H, k)) <= 40 * k**2 * sqrt(k * sqrt(k))


@claim("gramian-stability-margin", expect="refuted", S=systems(n=2, max_norm=2, stable=True))
def gramian_stability_margin(S):
    """The infinite Gramian of two states grows with the inverse square of the stability margin."""
    return norm(gramian(S.A, S.H, math.inf)) * (1 - spectral_radius(S.A)) ** 2 <= 1000 * norm(S.H) ** 2


@claim("ritt-constant", expect="refuted", a=st.floats(0, 1), k=st.integers(1, 10**4))
def ritt_constant(a, k):
    """Successive powers of a number in [0, 1] differ by at most 0.3678 / k."""
    return k * (a**k - a ** (k + 1)) <= 0.3678


# Failures on sets of measure zero


@claim("generic-index", expect="refuted", S=systems(n=(4, 6), r=(2, 3)))
def generic_index(S):
    """With r inputs, the controllability index is n / r rounded up."""
    return controllability_index(S.A, S.H) == -(-S.n // S.r)


@claim("slow-sampling", expect="refuted", S=systems(n=(2, 3), r=1))
def slow_sampling(S):
    """An invertible system stays controllable when it is driven at every third step only."""
    assume(det(S.A) != 0)
    return rank(controllability_matrix(S.A**3, S.H)) == S.n


@claim("cascade", expect="refuted", S=systems(n=2, r=1), T=systems(n=(1, 2), r=1), C=matrices(1, 2))
def cascade(S, T, C):
    """A minimal system that drives an invertible controllable one makes a controllable cascade."""
    assume(rank(controllability_matrix(S.A.T, C.T)) == S.n)
    assume(det(T.A) != 0)
    A = block([[S.A, 0], [T.H @ C, T.A]])
    return rank(controllability_matrix(A, block([[S.H], [0 * T.H]]))) == S.n + T.n


# Failures that need scales 1e9 apart


@claim("distance-from-couplings", expect="refuted", S=systems(n=2, r=1, max_norm=1))
def distance_from_couplings(S):
    """With two states, the distance to uncontrollability is at least a billionth of the weakest coupling."""
    return minimum(staircase(S.A, S.H).couplings) <= 10**9 * distance_to_uncontrollability(S.A, S.H)


@claim("tiny-ridge", expect="refuted", X=matrices((3, 4), (2, 3), full_rank=True))
def tiny_ridge(X):
    """A relative ridge of 1e-20 changes the pseudo-inverse by at most 1%."""
    ridge = trace(X.T @ X) / 10**20 * eye(X.shape[1])
    return norm(inv(X.T @ X + ridge) @ X.T - pinv(X)) <= norm(pinv(X)) / 100


@claim("radius-holder", expect="refuted", A=matrices(3, 3, max_norm=1), D=matrices(3, 3, max_norm=1))
def radius_holder(A, D):
    """The spectral radius of 3 x 3 contractions is Holder continuous with exponent 1/2."""
    return spectral_radius(A + D) <= spectral_radius(A) + 32 * sqrt(norm(D))


# Failures that start at n = 4 or 5


@claim("entrywise-modulus", expect="refuted", P=matrices((1, 4), semidefinite=True))
def entrywise_modulus(P):
    """The moduli of the entries of a semidefinite matrix form a semidefinite matrix."""
    n = P.shape[0]
    return psd_leq(0, matrix([[abs(P[i, j]) for j in range(n)] for i in range(n)]))


@st.composite
def positive_gram_matrices(draw):
    n = draw(st.integers(2, 5))
    G = matrix(draw(arrays(float, (n, 2), elements=st.floats(0.125, 4))))
    return G @ G.T


@claim("entrywise-power", expect="refuted", P=positive_gram_matrices())
def entrywise_power(P):
    """Raising the positive entries of a semidefinite matrix to the power 5/2 keeps it semidefinite."""
    n = P.shape[0]
    return eig_min(matrix([[P[i, j] ** 2 * sqrt(P[i, j]) for j in range(n)] for i in range(n)])) >= 0


@claim(
    "unit-box-determinant",
    expect="refuted",
    n=st.integers(2, 5),
    X=lambda n: arrays(float, (n, n), elements=st.floats(0, 1)),
)
def unit_box_determinant(n, X):
    """A matrix with entries in [0, 1] has a determinant of at most n - 1."""
    return abs(det(X)) <= n - 1


@claim("krylov-from-couplings", expect="refuted", S=systems(n=(1, 4), r=1, max_norm=1))
def krylov_from_couplings(S):
    """The controllability matrix's least singular value is at least the product of the couplings, over n."""
    return math.prod(staircase(S.A, S.H).couplings) <= S.n * sigma_min(controllability_matrix(S.A, S.H))


# A plateau of equalities beside a small failing region


@claim("early-peak", expect="refuted", S=systems(n=2, r=1, max_radius=Fraction(9, 10)))
def early_peak(S):
    """With two states and spectral radius at most 0.9, the transient peaks within eight steps."""
    sizes = [norm(S.A**k) for k in range(11)]
    return maximum(sizes) <= maximum(sizes[:9])


@claim("short-products", expect="refuted", A=matrices(2, 2), B=matrices(2, 2))
def short_products(A, B):
    """Switching with period four grows no faster than the worst switching with period at most three."""
    periods = [(A, 1), (B, 1), (A @ B, 2), (A @ A @ B, 3), (A @ B @ B, 3)]
    short = maximum(spectral_radius(X) ** (12 // length) for X, length in periods)
    return maximum(short, spectral_radius(A @ A @ A @ B) ** 3) <= short


@claim("squaring-order", expect="refuted", P=matrices((2, 3), semidefinite=True), v=lambda P: matrices(P.shape[0], 1))
def squaring_order(P, v):
    """Squaring respects the semidefinite order of a rank-one update, up to a factor of 10,000."""
    Q = P + v @ v.T
    return psd_leq(P @ P, 10**4 * (Q @ Q))


# Arguments that must align


@claim("kantorovich-improved", expect="refuted", P=matrices(3, semidefinite=True), x=matrices(3, 1))
def kantorovich_improved(P, x):
    """Kantorovich's inequality has room to spare when the three eigenvalues are well apart."""
    low, high = eig_min(P), eig_max(P)
    middle = trace(P) - low - high
    assume((low > 0) & (2 * low <= middle) & (2 * middle <= high))
    bound = (low + high) ** 2 / (4 * low * high) * norm(x) ** 4
    return trace(x.T @ P @ x) * trace(x.T @ inv(P) @ x) <= 0.9999 * bound


@claim("wedin-constant", expect="refuted", X=matrices(3, 2, full_rank=True), Y=matrices(3, 2, full_rank=True))
def wedin_constant(X, Y):
    """Wedin's bound on pseudo-inverses of full rank holds with 1.414 in place of the root of 2."""
    return norm(pinv(X) - pinv(Y)) <= 1.414 * norm(pinv(X)) * norm(pinv(Y)) * norm(X - Y)


@claim("distance-contracts", expect="refuted", S=systems(n=(2, 3), r=1), D=lambda S: matrices(S.n, S.n))
def distance_contracts(S, D):
    """A change of A alone moves the distance to uncontrollability by at most 0.9999 of its norm."""
    return distance_to_uncontrollability(S.A, S.H) <= distance_to_uncontrollability(S.A + D, S.H) + 0.9999 * norm(D)


@claim(
    "triple-trace",
    expect="refuted",
    P=matrices(2, semidefinite=True),
    Q=matrices(2, semidefinite=True),
    R=matrices(2, semidefinite=True),
)
def triple_trace(P, Q, R):
    """The trace of a product of three semidefinite matrices is at least -0.12499 times the product of their traces."""
    return -trace(P @ Q @ R) <= 0.12499 * trace(P) * trace(Q) * trace(R)
