"""A counterexample to each claim of held_out_false, derived without the search, which never sees them."""

from fractions import Fraction as F

from conjectures.witnesses_tuning import HALF, TINY, first, gram, shift
from lticheck import System, block, diag, eye, matrix


def rotation(t):
    """The rotation by twice the arctangent of t."""
    return matrix([[1 - t * t, -2 * t], [2 * t, 1 - t * t]]) / (1 + t * t)


HESSENBERG = block([[rotation(F(303, 500)), 0], [0, eye(1)]]) @ block([[eye(1), 0], [0, rotation(F(19, 40))]])
WIELANDT = matrix([[0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 0, 1], [1, 1, 0, 0, 0]])
JORDAN = HALF * eye(2) + F(3, 4) * shift(2)
STEP = F(1, 10**6)

WITNESSES = {
    "krylov-volume": {"S": System(HESSENBERG, first(3))},
    "filter-of-contraction": {"A": rotation(F(157, 250))},
    "ellipsoid-growth": {"S": System(eye(3) + shift(3), first(3)), "k": 10**6},
    "prediction-error": {
        "S": System([[1, 1], [0, 1]], [0, 1]),
        "T": System([[1, 1], [-STEP, 1 - STEP]], [0, 1]),
        "k": 1000,
    },
    "one-input-suffices": {"S": System(diag([HALF, HALF, -HALF]), [[1, 0], [0, 1], [1, 1]])},
    "input-shaping": {"S": System([[0, F(-3, 4)], [1, HALF]], first(2))},
    "negligible-actuator": {"S": System(TINY * shift(2), diag([1, 10 * TINY])), "k": 3},
    "covariance-root": {"P": diag([1, 0]), "Q": diag([1, TINY])},
    "banded-taper": {"P": gram([[1]] * 5)},
    "primitivity-index": {"n": 5, "A": WIELANDT},
    "gramian-commutator": {"S": System(shift(3) / 1000, first(3)), "C": matrix([[1, 1, 0]])},
    "feedback-distance": {"S": System([[HALF, 0], [F(1, 1000), 0]], [F(809, 1000), 0]), "K": matrix([[1, 0]])},
    "averaged-dynamics": {"A": JORDAN, "B": JORDAN.T},
}

# What plain Hypothesis strategies promise, since they have no membership test of their own.
PREMISES = {
    "ellipsoid-growth": lambda S, k: 3 <= k <= 10**6,
    "prediction-error": lambda S, T, k: 1 <= k <= 5000,
    "negligible-actuator": lambda S, k: 3 <= k <= 12,
    "primitivity-index": lambda n, A: (
        2 <= n <= 6 and A.shape == (n, n) and all(0 <= entry <= 1 for row in A.tolist() for entry in row)
    ),
}
