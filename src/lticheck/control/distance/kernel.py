"""The search in double precision, compiled by Numba. docs/distance.md derives each bound.

`M` is [A, H], scaled to entries of at most 1, each within one rounding of its exact value. A cell is the square of
half-width `half`, a power of two, about `s`. Every deciding comparison is false for NaN, so overflow proves nothing.

The compiled functions share one file because Numba's cache does not notice a change in another.
"""

import math

import numpy as np
from numba import njit

UNIT = 2.0**-53
TINY = 2.0**-400
"""Added to norms, it outweighs all underflow."""
SMALLEST = 2.0**-200
"""Levels and cells below this are left to ball arithmetic."""

X, Y, HALF, BOUND = range(4)
"""The columns of the table of cells. Sigma is at least BOUND on the cell, which is infinite once it is replaced."""
UPPER, ESTIMATE, BEST_X, BEST_Y, CURSOR, COUNT, WORK, LOWER = range(8)
"""The entries of the search's state."""
FINISHED, SPENT, FULL, STUCK = range(4)
"""Why the search stopped. STUCK: rounding hides the answer on the cell at CURSOR."""

_CONCAVITY_WORK = 0.25
_MOST_TERMS = 40
_ROOT_TWO = 1.4142135623730954  # rounded up

_entry = njit(cache=True, error_model="numpy", nogil=True, no_cfunc_wrapper=True)
_inner = njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)
_steering = njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, fastmath={"reassoc", "contract"})


@_inner
def _rounding(M: np.ndarray) -> float:
    """Bounds the relative error of a complex inner product over a row and a column of M, with room to spare."""
    return 4 * UNIT * (M.shape[0] + M.shape[1] + 16)


@_inner
def _square(z: complex) -> float:
    return z.real * z.real + z.imag * z.imag


@_inner
def _frobenius(Z: np.ndarray) -> float:
    """At least the Frobenius norm."""
    total = 0.0
    for i in range(Z.shape[0]):
        for j in range(Z.shape[1]):
            total += _square(Z[i, j])
    return math.sqrt(total) * (1 + UNIT * (Z.size + 8)) + TINY


@_inner
def _zeros(rows: int, columns: int) -> np.ndarray:
    Z = np.empty((rows, columns), np.complex128)
    for i in range(rows):
        for j in range(columns):
            Z[i, j] = 0
    return Z


@_inner
def _adjoint(Z: np.ndarray) -> np.ndarray:
    result = _zeros(Z.shape[1], Z.shape[0])
    for i in range(Z.shape[0]):
        for j in range(Z.shape[1]):
            result[j, i] = Z[i, j].conjugate()
    return result


@_inner
def _product(P: np.ndarray, Q: np.ndarray) -> np.ndarray:
    return np.dot(P, Q)


@_inner
def _shifted(M: np.ndarray, s: complex) -> np.ndarray:
    result = _zeros(M.shape[0], M.shape[1])
    for i in range(M.shape[0]):
        for j in range(M.shape[1]):
            result[i, j] = M[i, j]
        result[i, i] -= s
    return result


@_inner
def _cholesky_succeeds(re: np.ndarray, im: np.ndarray) -> bool:
    """Overwrites the lower triangle of the Hermitian matrix re + i im. Both arrays have one spare row."""
    n = re.shape[1]
    for k in range(n - 1, -1, -1):
        if not 0 < re[k, k] < math.inf:
            return False
        scale = 1 / math.sqrt(re[k, k])
        for j in range(k):
            re[n, j], im[n, j] = re[k, j] * scale, im[k, j] * scale
        for i in range(k):
            a, b = re[n, i], im[n, i]
            if a != 0 or b != 0:
                for j in range(i + 1):
                    c, d = re[n, j], im[n, j]
                    re[i, j] -= a * c + b * d
                    im[i, j] -= a * d - b * c
    return True


@_entry
def factorise_each(stack: np.ndarray, succeeded: np.ndarray) -> None:
    """Runs Cholesky's method on the lower triangle of each real matrix."""
    n = stack.shape[1]
    re, im = np.empty((n + 1, n)), np.empty((n + 1, n))
    for k in range(stack.shape[0]):
        for i in range(n):
            for j in range(i + 1):
                re[i, j], im[i, j] = stack[k, i, j], 0.0
        succeeded[k] = _cholesky_succeeds(re, im)


@_inner
def _exceeds(M: np.ndarray, parts: np.ndarray, s: complex, square: float, re: np.ndarray, im: np.ndarray) -> bool:
    """Proves sigma(s)^2 > square."""
    n, size, margin = M.shape[0], math.sqrt(_square(s)) + TINY, M.shape[0] * _rounding(M)
    for i in range(n):
        for j in range(i + 1):
            re[i, j] = parts[0, i, j] - s.real * parts[1, i, j]
            im[i, j] = s.imag * parts[2, i, j]
        weight = math.sqrt(parts[0, i, i]) + size
        re[i, i] += _square(s) - (square * (1 + 8 * UNIT) + margin * weight * weight)
    return _cholesky_succeeds(re, im)


@_inner
def _corner(k: int) -> complex:
    return complex(2 * (k & 1) - 1, (k & 2) - 1)


@_steering
def _factor(pencil: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """L and Q* with pencil = L Q, by Gram-Schmidt run twice."""
    n, m = pencil.shape
    L, Q = _zeros(n, n), _zeros(n, m)
    for i in range(n):
        for j in range(m):
            Q[i, j] = pencil[i, j]
        for _ in range(2):
            for k in range(i):
                overlap = 0j
                for j in range(m):
                    overlap += Q[i, j] * Q[k, j].conjugate()
                L[i, k] += overlap
                for j in range(m):
                    Q[i, j] -= overlap * Q[k, j]
        total = TINY * TINY
        for j in range(m):
            total += _square(Q[i, j])
        L[i, i] = length = math.sqrt(total)
        for j in range(m):
            Q[i, j] *= 1 / length
    return L, _adjoint(Q)


@_steering
def _substitute(L: np.ndarray, right: np.ndarray, scale: float) -> np.ndarray:
    """The inverse of L, times the top rows of `right`, times `scale`."""
    n, columns = L.shape[0], right.shape[1]
    result = _zeros(n, columns)
    for i in range(n):
        for j in range(columns):
            result[i, j] = right[i, j] * scale
        for k in range(i):
            factor = L[i, k]
            for j in range(columns):
                result[i, j] -= factor * result[k, j]
        reciprocal = 1 / L[i, i].real
        for j in range(columns):
            result[i, j] *= reciprocal
    return result


@_inner
def _identity(n: int) -> np.ndarray:
    result = _zeros(n, n)
    for i in range(n):
        result[i, i] = 1
    return result


@_inner
def _weakest_direction(L: np.ndarray) -> np.ndarray:
    """The least left singular vector, by squaring the inverse of L L* until it has rank one."""
    n = L.shape[0]
    W = _substitute(L, _identity(n), 1.0)
    P = _product(_adjoint(W), W)
    for _ in range(45):
        trace = 0.0
        for i in range(n):
            trace += P[i, i].real
        for i in range(n):
            for j in range(n):
                P[i, j] *= 1 / trace
        if not _frobenius(P) < 1 - 1e-5:
            break
        P = _product(P, P)
    largest, q = 0, _zeros(n, 1)
    for i in range(n):
        if P[i, i].real > P[largest, largest].real:
            largest = i
    for i in range(n):
        q[i, 0] = P[i, largest]
    return _product(P, _product(P, q))


@_inner
def _evaluate(
    M: np.ndarray, s: complex, pencil: np.ndarray, L: np.ndarray, Q: np.ndarray
) -> tuple[float, complex, float]:
    """Sigma and the gradient of sigma^2 / 2, approximately, and a proved upper bound on sigma."""
    q = _weakest_direction(L)
    row, w, length = _adjoint(q), _substitute(L, q, 1.0), _frobenius(q)
    v, sigma = _product(Q, w), length / _frobenius(w)
    slope, error = 0j, 0.0
    for i in range(M.shape[0]):
        slope -= v[i, 0].conjugate() * q[i, 0]
        total = 0.0
        for j in range(M.shape[1]):
            total += M[i, j] * M[i, j]
        error += math.sqrt(_square(q[i, 0])) * (math.sqrt(total) + math.sqrt(_square(s)))
    upper = (_frobenius(_product(row, pencil)) + _rounding(M) * error + TINY) / length * (1 + _rounding(M))
    return sigma, slope * (sigma / length) ** 2, upper if length > SMALLEST else math.inf


@_inner
def learn_curvature(a: float, b: complex, step: complex, change: complex) -> tuple[float, complex]:
    """The BFGS update of the inverse Hessian z -> a z + b conj(z), given how a step changed the gradient."""
    curvature = (step * change.conjugate()).real
    if not curvature > 0:
        return 4 * a, 4 * b
    image, unit = a * change + b * change.conjugate(), step * (1 / curvature)
    pull = step * ((1 + (image * change.conjugate()).real / curvature) / 2) - image
    return a + (pull * unit.conjugate()).real, b + pull * unit


@_entry
def descend(M: np.ndarray, state: np.ndarray, s: complex, reach: float) -> None:
    """Walks from s to a local minimum, and records it if it lowers the upper bound."""
    sigma, slope, step, a, b = math.inf, 0j, 0j, 1.0, 0j
    for iteration in range(80):
        point = s + step
        pencil = _shifted(M, point)
        L, Q = _factor(pencil)
        value, gradient, upper = _evaluate(M, point, pencil, L, Q)
        if upper < state[UPPER]:
            state[UPPER], state[ESTIMATE], state[BEST_X], state[BEST_Y] = upper, value, point.real, point.imag
        if iteration:
            a, b = learn_curvature(a, b, step, gradient - slope)
            reach = math.sqrt(_square(step)) * (4 if value < sigma else 0.3)
        else:
            a = value * value / (_square(gradient) + TINY * TINY)
        if value < sigma:
            s, sigma, slope = point, value, gradient
        step = -(a * slope + b * slope.conjugate())
        length = math.sqrt(_square(step))
        if length > reach:
            step *= reach / length
        if not -(step * slope.conjugate()).real > 1e-13 * sigma * sigma or s + step == s:
            return


@_inner
def _residual(M: np.ndarray, s: complex, pencil: np.ndarray, Z: np.ndarray, right: np.ndarray, scale: float) -> float:
    """At least the norm of [A - sI, H] Z - scale * (the top rows of `right`), for the exact A and H."""
    n, m = M.shape
    difference, error = _product(pencil, Z), 0.0
    for j in range(m):
        column, row = _square(s) if j < n else 0.0, 0.0
        for i in range(n):
            column += M[i, j] * M[i, j]
            row += _square(Z[j, i])
            if j < n:
                difference[j, i] -= scale * right[j, i]
        error += (math.sqrt(column) + TINY) * (math.sqrt(row) + TINY)
    return (_frobenius(difference) + error * UNIT * (4 * m + 16)) * (1 + _rounding(M))


@_inner
def _norm_at_most(Z: np.ndarray, limit: float, rounding: float, re: np.ndarray, im: np.ndarray) -> bool:
    n, G = Z.shape[1], _product(_adjoint(Z), Z)
    for i in range(n):
        for j in range(i + 1):
            re[i, j], im[i, j] = -G[i, j].real, -G[i, j].imag
        re[i, i] += limit * limit * (1 - 2 * n * rounding)
    return limit > SMALLEST and _cholesky_succeeds(re, im)


@_inner
def _series_bound(
    M: np.ndarray, s: complex, half: float, level: float, slack: float,
    pencil: np.ndarray, L: np.ndarray, Q: np.ndarray, re: np.ndarray, im: np.ndarray,
) -> float:  # fmt: skip
    """A lower bound on the cell from a power series of right inverses, or -1 if rounding eats up the slack."""
    n, m = M.shape
    rounding, term, scale = _rounding(M), _identity(n), 1.0
    constant = linear = _zeros(m, n)
    weight, residual, tail, cut, previous, earlier = 1.0, 0.0, 0.0, 1.0, math.inf, math.inf
    for k in range(_MOST_TERMS):
        right, term = term, _product(Q, _substitute(L, term, scale))
        residual += weight * _residual(M, s, pencil, term, right, scale)
        size = weight * _frobenius(term)
        if k == 0:
            constant = term
            if not residual < slack / 2:
                return -1.0
        elif k == 1:
            linear = term
        tail += size if k > 1 else 8 * UNIT * size  # The first two terms are only rounded.
        if not (tail * level < slack and (k < 4 or size < earlier / 2)):
            return 0.0
        weight, scale, previous, earlier = weight * _ROOT_TWO, half, size, previous
        cut = weight * half * _frobenius(term[:n])
        if cut < slack / 8:
            break
    kept, tail = (1 - (residual + cut) * (1 + 128 * UNIT)) * (1 - 8 * UNIT), tail * (1 + 128 * UNIT)
    limit, largest, proved, Z = kept / level - tail, 0.0, True, _zeros(m, n)
    for k in range(4):
        for i in range(m):
            for j in range(n):
                Z[i, j] = constant[i, j] + _corner(k) * linear[i, j]
        size = _frobenius(Z)
        largest = size if size > largest else largest
        proved = proved and (size < limit or _norm_at_most(Z, limit, rounding, re, im))
    bound = kept / (largest + tail)
    return level if proved and bound < level else bound if bound > 0 else 0.0


@_inner
def _concavity_grade(
    M: np.ndarray, parts: np.ndarray, s: complex, half: float, top: float, level: float, re: np.ndarray, im: np.ndarray
) -> int:
    """0: sigma > top on the cell; 1: sigma > level; 2: two more splits should prove that; 3: they would not."""
    grade = 0 if top > level else 1
    for k in range(4):
        while grade < 3:
            square = (top * top if grade == 0 else level * level) + half * half * (2 if grade < 2 else 1 / 8)
            if _exceeds(M, parts, s + half * _corner(k), square, re, im):
                break
            grade += 1
        if grade >= 2:
            break
    return grade


@_inner
def _gram_parts(M: np.ndarray) -> np.ndarray:
    """M M', A + A' and A - A', of which the Gram matrix at any s is a combination."""
    n, parts = M.shape[0], np.empty((3, M.shape[0], M.shape[0]))
    pencil = _shifted(M, 0j)
    G = _product(pencil, _adjoint(pencil))
    for i in range(n):
        for j in range(n):
            parts[0, i, j], parts[1, i, j], parts[2, i, j] = G[i, j].real, M[i, j] + M[j, i], M[i, j] - M[j, i]
    return parts


@_inner
def _numerical_range(M: np.ndarray, parts: np.ndarray) -> tuple[float, float, float]:
    """Left, right and top of a box that holds every minimiser, by Gershgorin's discs."""
    left, right, top = math.inf, -math.inf, 0.0
    for i in range(M.shape[0]):
        radius, height, size = 0.0, 0.0, TINY
        for j in range(M.shape[0]):
            radius += abs(parts[1, i, j]) / 2 if i != j else 0.0
            height += abs(parts[2, i, j]) / 2
            size += abs(M[i, j]) + abs(M[j, i])
        error = size * _rounding(M) + TINY
        low, high, height = M[i, i] - radius - error, M[i, i] + radius + error, height + error
        left, right, top = low if low < left else left, high if high > right else right, height if height > top else top
    return left, right, top


@_inner
def _append(cells: np.ndarray, state: np.ndarray, s: complex, half: float, bound: float) -> None:
    i = int(state[COUNT])
    cells[i, X], cells[i, Y], cells[i, HALF], cells[i, BOUND] = s.real, s.imag, half, bound
    state[COUNT] += 1


@_entry
def search(M: np.ndarray, cells: np.ndarray, state: np.ndarray, rtol: float, work: float) -> int:
    """Refines the cells from CURSOR on, widest first, until each is proved within `rtol` of the upper bound."""
    n, parts = M.shape[0], _gram_parts(M)
    re, im = np.empty((n + 1, n)), np.empty((n + 1, n))
    left, right, height = _numerical_range(M, parts)
    if state[COUNT] == 0:
        half = SMALLEST
        while 2 * half < right or 2 * half < -left or 2 * half < height:
            half *= 2
        _append(cells, state, complex(-half, half), half, 0.0)
        _append(cells, state, complex(half, half), half, 0.0)
        descend(M, state, complex((left + right) / 2, height / 8), half)
    status, stop = FINISHED, state[WORK] + work
    while state[CURSOR] < state[COUNT]:
        i = int(state[CURSOR])
        s, half, bound = complex(cells[i, X], cells[i, Y]), cells[i, HALF], cells[i, BOUND]
        top = state[UPPER] if state[UPPER] > SMALLEST else SMALLEST
        level = top * (1 - rtol)
        if s.real + half < left or s.real - half > right or s.imag - half > height:
            bound = math.inf
        if bound < level:
            if state[WORK] >= stop or state[COUNT] + 4 > cells.shape[0]:
                status = SPENT if state[WORK] >= stop else FULL
                break
            state[WORK] += _CONCAVITY_WORK
            grade = _concavity_grade(M, parts, s, half, top, level, re, im)
            proved = top if grade == 0 else level if grade == 1 else 0.0
            if grade == 3:
                state[WORK] += 1 - _CONCAVITY_WORK
                pencil = _shifted(M, s)
                L, Q = _factor(pencil)
                sigma, _, upper = _evaluate(M, s, pencil, L, Q)
                if upper < state[UPPER] * (1 - 1e-12):
                    descend(M, state, s, half)
                    level = (state[UPPER] if state[UPPER] > SMALLEST else SMALLEST) * (1 - rtol)
                proved = _series_bound(M, s, half, level, 1 - level / sigma, pencil, L, Q, re, im)
            bound = proved if proved > bound else bound
            if bound < level:
                if proved < 0 or half <= SMALLEST or half < 2.0**-50 * (abs(s.real) + s.imag):
                    status = STUCK
                    break
                for k in range(4):
                    _append(cells, state, s + half / 2 * _corner(k), half / 2, bound)
                bound = math.inf
        cells[i, BOUND] = bound
        state[CURSOR] += 1
    state[LOWER] = state[UPPER]
    for i in range(int(state[COUNT])):
        if cells[i, BOUND] < state[LOWER]:
            state[LOWER] = cells[i, BOUND]
    return status
