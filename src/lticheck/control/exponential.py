"""The matrix exponential in floats, by Taylor's series and squaring."""

import math

import numpy as np

from lticheck.exact.float_balls import EPSILON, FloatBall

_COEFFICIENTS = np.array([1 / math.factorial(k) for k in range(20)]).reshape(5, 4)


def taylor(X: np.ndarray) -> np.ndarray:
    """Twenty terms in seven products, after Paterson and Stockmeyer. Of a matrix or a batch, with norm at most 1."""
    powers = np.empty((4, *X.shape))
    powers[0], powers[1], powers[2] = np.eye(X.shape[-1]), X, X @ X
    powers[3], fourth = powers[2] @ X, powers[2] @ powers[2]
    *lower, E = (_COEFFICIENTS @ powers.reshape(4, -1)).reshape(5, *X.shape)
    for cubic in reversed(lower):
        E = cubic + fourth @ E
    return E  # type: ignore[no-any-return]


def float_exponential(X: FloatBall) -> FloatBall:
    """With ‖X‖ ≤ 1 in Frobenius's norm, the term of degree k is at most 1 / k!, and passes through at most k products
    and 10 other roundings. So the sum is off by e (n + 10) u, the terms left out by less than u, and the operand's
    radius r moves it by e r."""
    halvings = max(0, math.frexp(X.size + X.radius)[1])
    error = 2.75 * ((X.nrows() + 11) * EPSILON / 2 + X.radius / 2**halvings)
    E = FloatBall(taylor(X.mid / 2.0**halvings), error)
    for _ in range(halvings):
        E = E.measured() * E
    return E
