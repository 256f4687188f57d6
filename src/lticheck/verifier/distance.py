"""The distance to uncontrollability."""

import math
import operator
from fractions import Fraction
from itertools import pairwise
from typing import Any

from .fields import field, number
from .limits import Refused, budget, require
from .matrices import Matrix, eye, hstack, inv, select, squared_length, vstack
from .reachability import block_sizes
from .reals import ONE, ZERO, between, ceiling, fit, sign, sqrt
from .spectra import least_eigenvalue_against


def distance(A: Matrix, H: Matrix, witness: Any) -> Any:
    """The least σ_min([A - sI, H]) over complex s. Any s gives an upper bound; a cover of cells gives a lower one."""
    if A.order() == H.m == 1:
        return sqrt(squared_length(H))
    if witness is None:
        require(sum(block_sizes(A, H)) < A.n, "the pair is controllable, and its distance has no witness")
        return ZERO
    x, y, high, low = (number(field(witness, key, str)) for key in ("real", "imaginary", "upper", "lower"))
    B, Y, O = A + eye(A.n, -x), eye(A.n, y), H * 0
    M = vstack(hstack(B, Y, H, O), hstack(Y * -1, B, O, H))  # [A - sI, H] as a real matrix.
    require(sign(high) >= 0 >= least_eigenvalue_against(M @ M.T, high * high), "the upper bound does not hold")
    if low != 0:
        cells = [whole_plane(A, H, low, number(field(witness, "scale", str)))]
        for step in field(witness, "cover", str):
            require(cells and step in "xy.", "the cover is not a tree of cells")
            require(len(cells) * A.n < 6000, "the cover is nested too deeply", Refused)
            cell = cells.pop()
            require(step != "." or all(c > 0 for row in cell for c in row), "the lower bound is not shown on a cell")
            cells += [] if step == "." else halves(cell, step)
        require(not cells, "the cover leaves a cell out")
    return between(low, high)


def whole_plane(A: Matrix, H: Matrix, low: Any, scale: Any) -> list[list[int]]:
    """The Bernstein coefficients of p = det(M M* - L²), for M = [A - sI, H], in x = Re s and v = (Im s)².

    The pair is scaled and rounded to integers, and L makes up for that. Beyond |s| = R, σ_min(M) > L. Within, an
    eigenvalue of M M* cannot fall to L² unless p vanishes, and p is positive on a cell if all its coefficients are.
    """
    n, pair = A.n, hstack(A, H) * scale
    require(sign(scale) > 0, "the scale is not positive")
    rounded = Matrix(n, pair.n, lambda i, j: Fraction(ceiling(pair[i, j])))
    a, L = select(rounded, range(n), range(n)), ceiling(low * scale + sqrt(squared_length(pair + rounded * -1)))
    R, square = ceiling(sqrt(squared_length(a))) + abs(L) + 1, rounded @ rounded.T + eye(n, Fraction(-L * L))
    require(square.is_exact(), "the cover needs more exact bits")
    G, At, An = ([list(map(int, row)) for row in X.rows] for X in (square, a.T, a))

    def p(i: int, j: int) -> Any:
        """At (x + R) / 2R = i and v / R² = -j², where s and its conjugate become two real numbers."""
        s, conjugate = R * (2 * i - 1 + j), R * (2 * i - 1 - j)
        lines = [
            [g - s * x - conjugate * y for g, x, y in zip(*rows, strict=True)] for rows in zip(G, At, An, strict=True)
        ]
        for k in range(n):
            lines[k][k] += s * conjugate
        return fit(Fraction(integer_determinant(lines)))

    def interpolation(points: list[int]) -> Matrix:
        m = len(points) - 1
        return inv(Matrix(m + 1, m + 1, lambda i, k: math.comb(m, k) * points[i] ** k * (ONE - points[i]) ** (m - k)))

    values = Matrix(2 * n + 1, n + 1, p)
    B = interpolation(list(range(2 * n + 1))) @ values @ interpolation([-j * j for j in range(n + 1)]).T
    require(B.is_exact(), "the cover needs more exact bits")
    common = math.lcm(*(c.denominator for c in B.entries()))
    return [[int(c * common) for c in row] for row in B.rows]


def integer_determinant(rows: list[list[int]]) -> int:
    """By Bareiss's elimination, in which every division is exact."""
    parity, previous = 1, 1
    while rows:
        k = max(range(len(rows)), key=lambda k: abs(rows[k][0]))
        (pivot, *top), parity = rows.pop(k), parity * (-1) ** k
        if not pivot:
            return 0
        bits = max(abs(x) for x in (pivot, *top)).bit_length()
        budget.spend(5 + len(rows) + len(rows) ** 2 * (400 + bits) ** 2 // 400_000)
        rows = [[(pivot * x - first * y) // previous for x, y in zip(row, top, strict=True)] for first, *row in rows]
        previous = pivot
    return parity * previous


def halves(cell: list[Any], axis: str) -> list[list[Any]]:
    """De Casteljau's rule, times a power of two. The lower half comes last, so that it is taken first."""
    rows, lower, upper = list(zip(*cell, strict=True)) if axis == "y" else cell, [], list[Any]()
    bits = max(max(map(abs, row)) for row in rows).bit_length()
    budget.spend(20 + len(rows) * (len(rows) + 8) * len(rows[0]) * (1500 + bits) // 15_000)
    while rows:
        lower.append([c << (len(rows) - 1) for c in rows[0]])
        upper.insert(0, [c << (len(rows) - 1) for c in rows[-1]])
        rows = [list(map(operator.add, a, b)) for a, b in pairwise(rows)]
    return [list(zip(*half, strict=True)) if axis == "y" else half for half in (upper, lower)]
