"""Lower bounds on sigma over the square of half-width `half`, a power of two, about `s`.

docs/distance.md derives them. `re` and `im` are scratch space for Cholesky's method.
"""

import math

import numpy as np

from lticheck.control.distance.compiled import SMALLEST, TINY, UNIT, inner
from lticheck.control.distance.dense import (
    Factors,
    adjoint,
    cholesky_succeeds,
    frobenius,
    identity,
    product,
    rounding_of,
    shifted,
    squared,
    substitute,
    zeros,
)

_MOST_TERMS = 40
_ROOT_TWO = 1.4142135623730954  # Rounded up.


@inner
def corner(k: int) -> complex:
    return complex(2 * (k & 1) - 1, (k & 2) - 1)


@inner
def gram_parts(M: np.ndarray) -> np.ndarray:
    """M M', A + A' and A - A', of which the Gram matrix at any s is a combination."""
    n, parts = M.shape[0], np.empty((3, M.shape[0], M.shape[0]))
    pencil = shifted(M, 0j)
    G = product(pencil, adjoint(pencil))
    for i in range(n):
        for j in range(n):
            parts[0, i, j], parts[1, i, j], parts[2, i, j] = G[i, j].real, M[i, j] + M[j, i], M[i, j] - M[j, i]
    return parts


@inner
def numerical_range(M: np.ndarray, parts: np.ndarray) -> tuple[float, float, float]:
    """Left, right and top of a box that holds every minimiser, by Gershgorin's discs."""
    left, right, top = math.inf, -math.inf, 0.0
    for i in range(M.shape[0]):
        radius, height, size = 0.0, 0.0, TINY
        for j in range(M.shape[0]):
            radius += abs(parts[1, i, j]) / 2 if i != j else 0.0
            height += abs(parts[2, i, j]) / 2
            size += abs(M[i, j]) + abs(M[j, i])
        error = size * rounding_of(M) + TINY
        low, high, height = M[i, i] - radius - error, M[i, i] + radius + error, height + error
        left, right, top = low if low < left else left, high if high > right else right, height if height > top else top
    return left, right, top


@inner
def _exceeds(M: np.ndarray, parts: np.ndarray, s: complex, square: float, re: np.ndarray, im: np.ndarray) -> bool:
    """Proves sigma(s)^2 > square."""
    n, size, margin = M.shape[0], math.sqrt(squared(s)) + TINY, M.shape[0] * rounding_of(M)
    for i in range(n):
        for j in range(i + 1):
            re[i, j] = parts[0, i, j] - s.real * parts[1, i, j]
            im[i, j] = s.imag * parts[2, i, j]
        weight = math.sqrt(parts[0, i, i]) + size
        re[i, i] += squared(s) - (square * (1 + 8 * UNIT) + margin * weight * weight)
    return cholesky_succeeds(re, im)


@inner
def empty_memory() -> np.ndarray:
    """For recent corners: x, y, the largest square proved there and the least that failed. Neighbours share corners."""
    memory = np.empty((256, 4))
    for slot in range(256):
        memory[slot, 0] = math.nan
    return memory


@inner
def concavity_grade(
    M: np.ndarray,
    parts: np.ndarray,
    s: complex,
    half: float,
    top: float,
    level: float,
    re: np.ndarray,
    im: np.ndarray,
    memory: np.ndarray,
) -> int:
    """0: sigma > top on the cell; 1: sigma > level; 2: a few more splits should prove that; 3: they would not."""
    grade = 0 if top > level else 1
    for k in range(4):
        point = s + half * corner(k)
        slot = (int(point.real / (2 * half)) & 15) * 16 + (int(point.imag / (2 * half)) & 15)
        if not (memory[slot, 0] == point.real and memory[slot, 1] == point.imag):
            memory[slot, 0], memory[slot, 1], memory[slot, 2], memory[slot, 3] = point.real, point.imag, 0.0, math.inf
        while grade < 3:
            square = (top * top if grade == 0 else level * level) + half * half * (2 if grade < 2 else 1 / 32)
            if memory[slot, 2] < square < memory[slot, 3]:
                memory[slot, 2 if _exceeds(M, parts, point, square, re, im) else 3] = square
            if square <= memory[slot, 2]:
                break
            grade += 1
        if grade >= 2:
            break
    return grade


@inner
def _residual(M: np.ndarray, s: complex, pencil: np.ndarray, Z: np.ndarray, right: np.ndarray, scale: float) -> float:
    """At least the norm of [A - sI, H] Z - scale * (the top rows of `right`), for the exact A and H."""
    n, m = M.shape
    difference, error, longest = product(pencil, Z), 0.0, 0
    for i in range(n):
        terms = 1  # Only a product that is not zero can be rounded.
        for j in range(m):
            terms += M[i, j] != 0 and i != j
        longest = terms if terms > longest else longest
    for j in range(m):
        column, row = squared(s) if j < n else 0.0, 0.0
        for i in range(n):
            column += M[i, j] * M[i, j]
            row += squared(Z[j, i])
            if j < n:
                difference[j, i] -= scale * right[j, i]
        error += (math.sqrt(column) + TINY) * (math.sqrt(row) + TINY)
    return (frobenius(difference) + error * UNIT * (4 * longest + 8)) * (1 + rounding_of(M))


@inner
def _norm_at_most(Z: np.ndarray, limit: float, rounding: float, re: np.ndarray, im: np.ndarray) -> bool:
    n, G = Z.shape[1], product(adjoint(Z), Z)
    for i in range(n):
        for j in range(i + 1):
            re[i, j], im[i, j] = -G[i, j].real, -G[i, j].imag
        re[i, i] += limit * limit * (1 - 2 * n * rounding)
    return limit > SMALLEST and cholesky_succeeds(re, im)


@inner
def _corner_bound(
    constant: np.ndarray,
    linear: np.ndarray,
    kept: float,
    tail: float,
    level: float,
    rounding: float,
    re: np.ndarray,
    im: np.ndarray,
) -> float:
    """At most kept / (|constant + z linear| + tail) on the unit square. The norm is convex, so the corners decide."""
    m, n = constant.shape
    limit, largest, proved, Z = kept / level - tail, 0.0, True, zeros(m, n)
    for k in range(4):
        for i in range(m):
            for j in range(n):
                Z[i, j] = constant[i, j] + corner(k) * linear[i, j]
        size = frobenius(Z)
        largest = size if size > largest else largest
        proved = proved and (size < limit or _norm_at_most(Z, limit, rounding, re, im))
    bound = kept / (largest + tail)
    return level if proved and bound < level else bound if bound > 0 else 0.0


@inner
def series_bound(
    M: np.ndarray, s: complex, half: float, level: float, slack: float, factors: Factors, re: np.ndarray, im: np.ndarray
) -> float:
    """A lower bound on the cell from a power series of right inverses, or -1 if rounding eats up the slack."""
    (n, m), (pencil, L, Q, W) = M.shape, factors
    rounding, term, scale = rounding_of(M), identity(n), 1.0
    constant = linear = zeros(m, n)
    weight, residual, tail, cut, previous, earlier = 1.0, 0.0, 0.0, 1.0, math.inf, math.inf
    for k in range(_MOST_TERMS):
        right, term = term, product(Q, substitute(L, term, scale) if k else W)
        residual += weight * _residual(M, s, pencil, term, right, scale)
        size = weight * frobenius(term)
        if k == 0:
            constant = term
            if not residual + 4 * n * rounding < slack / 2:
                return -1.0
        elif k == 1:
            linear = term
        tail += size if k > 1 else 8 * UNIT * size  # The first two terms are only rounded.
        if not (tail * level < slack and size < earlier / (1 if k < 4 else 2)):
            return 0.0
        weight, scale, previous, earlier = weight * _ROOT_TWO, half, size, previous
        cut = weight * half * frobenius(term[:n])
        if cut < slack / 8:
            break
    kept, tail = (1 - (residual + cut) * (1 + 128 * UNIT)) * (1 - 8 * UNIT), tail * (1 + 128 * UNIT)
    return _corner_bound(constant, linear, kept, tail, level, rounding, re, im)
