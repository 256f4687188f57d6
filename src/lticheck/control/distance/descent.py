"""Local minima of sigma in double precision, each with a proved upper bound."""

import math

import numpy as np

from lticheck.control.distance.compiled import SMALLEST, TINY, UNIT, entry, inner
from lticheck.control.distance.dense import (
    Factors,
    adjoint,
    factorise,
    frobenius,
    product,
    rounding_of,
    squared,
    substitute,
    zeros,
)

UPPER, ESTIMATE, BEST_X, BEST_Y = range(4)
"""The entries of `state` that record the best point."""


@inner
def _weakest_direction(W: np.ndarray) -> np.ndarray:
    """The least left singular vector, by squaring W* W, the inverse Gram matrix, until it has rank one."""
    n, P = W.shape[0], product(adjoint(W), W)
    for _ in range(45):
        trace = 0.0
        for i in range(n):
            trace += P[i, i].real
        for i in range(n):
            for j in range(n):
                P[i, j] *= 1 / trace
        if not frobenius(P) < 1 - 1e-5:
            break
        P = product(P, P)
    largest, q = 0, zeros(n, 1)
    for i in range(n):
        if P[i, i].real > P[largest, largest].real:
            largest = i
    for i in range(n):
        q[i, 0] = P[i, largest]
    return product(P, product(P, q))


@inner
def _error_of_image(M: np.ndarray, s: complex, q: np.ndarray) -> float:
    """Bounds the rounding error in q* [A - sI, H], that of the entries included."""
    total = 0.0
    for j in range(M.shape[1]):
        size, terms = 0.0, 1
        for i in range(M.shape[0]):
            modulus = abs(M[i, j]) + (abs(s.real) + abs(s.imag) if i == j else 0.0)
            size += modulus * (abs(q[i, 0].real) + abs(q[i, 0].imag))
            terms += modulus != 0
        total += (size * (3 * terms + 4)) ** 2
    return UNIT * math.sqrt(total) + TINY


@inner
def evaluate(M: np.ndarray, s: complex, factors: Factors) -> tuple[float, complex, float]:
    """Sigma and the gradient of sigma^2 / 2, approximately, and a proved upper bound on sigma."""
    pencil, L, Q, W = factors
    q = _weakest_direction(W)
    w, length, slope = substitute(L, q, 1.0), frobenius(q), 0j
    v, sigma = product(Q, w), length / frobenius(w)
    for i in range(len(M)):
        slope -= v[i, 0].conjugate() * q[i, 0]
    upper = (frobenius(product(adjoint(q), pencil)) + _error_of_image(M, s, q)) / length * (1 + rounding_of(M))
    return sigma, slope * (sigma / length) ** 2, upper if length > SMALLEST else math.inf


@inner
def learn_curvature(a: float, b: complex, step: complex, change: complex) -> tuple[float, complex]:
    """The BFGS update of the inverse Hessian z -> a z + b conj(z), given how a step changed the gradient."""
    curvature = (step * change.conjugate()).real
    if not curvature > 0:
        return 4 * a, 4 * b
    image, unit = a * change + b * change.conjugate(), step * (1 / curvature)
    pull = step * ((1 + (image * change.conjugate()).real / curvature) / 2) - image
    return a + (pull * unit.conjugate()).real, b + pull * unit


@entry
def descend(M: np.ndarray, state: np.ndarray, s: complex, reach: float) -> None:
    """Walks from s to a local minimum, and records it if it lowers the upper bound."""
    sigma, slope, step, a, b = math.inf, 0j, 0j, 1.0, 0j
    steps = 80 if len(M) < 335 else 1 + 3_000_000_000 // len(M) ** 3  # A descent cannot be interrupted.
    for iteration in range(steps):
        point = s + step
        value, gradient, upper = evaluate(M, point, factorise(M, point))
        if upper < state[UPPER]:
            state[UPPER], state[ESTIMATE], state[BEST_X], state[BEST_Y] = upper, value, point.real, point.imag
        if iteration:
            a, b = learn_curvature(a, b, step, gradient - slope)
            reach = math.sqrt(squared(step)) * (4 if value < sigma else 0.3)
        else:
            a = value * value / (squared(gradient) + TINY * TINY)
        if value < sigma:
            s, sigma, slope = point, value, gradient
        step = -(a * slope + b * slope.conjugate())
        length = math.sqrt(squared(step))
        if length > reach:
            step *= reach / length
        if not -(step * slope.conjugate()).real > 1e-13 * sigma * sigma or s + step == s:
            return
