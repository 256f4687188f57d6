"""A counterexample to each claim of tuning_false. The search never sees them."""

from fractions import Fraction as F

from lticheck import System, diag, eye, matrix


def gram(rows):
    return matrix(rows) @ matrix(rows).T


def shift(n):
    return matrix([[int(i == j + 1) for j in range(n)] for i in range(n)])


def first(n):
    return eye(n)[:, :1]


def corner(n, value):
    return value * (shift(n) ** (n - 1)).T


HALF, TINY, SMALL = F(1, 2), F(1, 10**10), F(1, 10**6)

WITNESSES = {
    "triangular-truncation": {"X": matrix([[99, 70], [-70, 99]])},
    "contraction-cubed": {"A": HALF * eye(3) + F(3, 4) * shift(3) - F(3, 8) * shift(3) ** 2},
    "gramian-tail": {"S": System(HALF * eye(2) + shift(2), first(2))},
    "gramian-doubling": {"S": System([[1, 100], [0, 1]], [-370, 1]), "k": 10},
    "largest-distance": {"S": System(shift(3), first(3))},
    "power-growth": {"S": System(eye(3) + shift(3), first(3)), "k": 10**5},
    "gramian-growth": {"S": System(eye(2) + F(3, 2) * shift(2), 2 * first(2)), "k": 10**5},
    "gramian-stability-margin": {"S": System((1 - SMALL) * eye(2) + shift(2), first(2))},
    "ritt-constant": {"a": 1 - 2.0**-13, "k": 2**13},
    "generic-index": {"S": System(shift(4), [[1, 0], [0, 1], [0, 0], [0, 0]])},
    "slow-sampling": {"S": System([[0, -1], [1, -1]], first(2))},
    "cascade": {"S": System(shift(2), first(2)), "T": System([[HALF]], [1]), "C": matrix([[2, -1]])},
    "distance-from-couplings": {"S": System([[0, 0], [TINY, HALF]], [TINY, 0])},
    "tiny-ridge": {"X": matrix([[1, 0], [0, TINY], [0, 0]])},
    "radius-holder": {"A": shift(3), "D": corner(3, TINY)},
    "entrywise-modulus": {"P": gram([[1, 0], [1, 1], [0, 1], [-1, 1]])},
    "entrywise-power": {"P": gram([[1, F(i, 2)] for i in range(1, 6)])},
    "unit-box-determinant": {
        "n": 5,
        "X": matrix([[1, 1, 1, 1, 0], [0, 0, 1, 1, 1], [1, 0, 1, 0, 1], [0, 1, 1, 0, 1], [1, 1, 0, 1, 1]]),
    },
    "krylov-from-couplings": {"S": System((99 * eye(4) + shift(4)) / 100, first(4))},
    "early-peak": {"S": System(F(9, 10) * eye(2) + 5 * shift(2), first(2))},
    "short-products": {"A": matrix([[1, 1], [0, 1]]), "B": matrix([[1, 0], [1, 1]]) / 2},
    "squaring-order": {"P": diag([1, 0]), "v": matrix([[1], [F(1, 200)]])},
    "kantorovich-improved": {"P": diag([1, 3, 9]), "x": matrix([[1], [0], [1]])},
    "wedin-constant": {"X": matrix([[1, 0], [0, 1], [0, 0]]), "Y": matrix([[1, 0], [SMALL, 1], [0, SMALL]])},
    "distance-contracts": {"S": System(shift(2) / 10, first(2)), "D": -shift(2) / 10},
    "triple-trace": {"P": gram([[1], [0]]), "Q": gram([[56], [97]]), "R": gram([[56], [-97]])},
}


def is_positive_gram_matrix(P):
    """Whether P is G G' for a G that the strategy can draw, with a first column of ones."""
    second = [(P[0, i] - 1) * 2 for i in range(P.shape[0])]
    G = matrix([[1, entry] for entry in second])
    return P.shape[0] <= 5 and all(F(1, 8) <= entry <= 4 for entry in second) and P == G @ G.T


# What plain Hypothesis strategies promise, since they have no membership test of their own.
PREMISES = {
    "gramian-doubling": lambda S, k: 10 <= k <= 100,
    "power-growth": lambda S, k: 1 <= k <= 10**6,
    "gramian-growth": lambda S, k: 1 <= k <= 10**5,
    "ritt-constant": lambda a, k: 0 <= a <= 1 and 1 <= k <= 10**4,
    "entrywise-power": is_positive_gram_matrix,
    "unit-box-determinant": lambda n, X: (
        2 <= n <= 5 and X.shape == (n, n) and all(0 <= entry <= 1 for row in X.tolist() for entry in row)
    ),
}
