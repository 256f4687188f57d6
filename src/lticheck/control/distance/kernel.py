"""Branch and bound over square cells of the upper half-plane, in double precision."""

import math

import numpy as np

from lticheck.control.distance.cell_bounds import (
    concavity_grade,
    corner,
    empty_memory,
    gram_parts,
    numerical_range,
    series_bound,
)
from lticheck.control.distance.compiled import SMALLEST, entry, inner
from lticheck.control.distance.dense import factorise, frobenius
from lticheck.control.distance.descent import UPPER, descend, evaluate

X, Y, HALF, BOUND = range(4)
"""The columns of the table of cells. Sigma is at least BOUND on the cell, which is infinite once it is replaced."""
CURSOR, COUNT, WORK, LOWER = range(4, 8)
"""The entries of `state` after those of the best point."""
FINISHED, SPENT, FULL, STUCK = range(4)
"""Why the search stopped. STUCK: rounding hides the answer on the cell at CURSOR."""

_CONCAVITY_WORK = 0.25


@inner
def _append(cells: np.ndarray, state: np.ndarray, s: complex, half: float, bound: float) -> None:
    i = int(state[COUNT])
    cells[i, X], cells[i, Y], cells[i, HALF], cells[i, BOUND] = s.real, s.imag, half, bound
    state[COUNT] += 1


@entry
def search(M: np.ndarray, cells: np.ndarray, state: np.ndarray, rtol: float, work: float) -> int:
    """Refines the cells from CURSOR on, widest first, until each is proved within `rtol` of the upper bound."""
    n, parts = M.shape[0], gram_parts(M)
    re, im, memory = np.empty((n + 1, n)), np.empty((n + 1, n)), empty_memory()
    left, right, height = numerical_range(M, parts)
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
            grade = concavity_grade(M, parts, s, half, top, level, re, im, memory)
            proved = top if grade == 0 else level if grade == 1 else 0.0
            if grade == 3:
                state[WORK] += 1 - _CONCAVITY_WORK
                factors = factorise(M, s)
                sigma = 1 / frobenius(factors[3])  # Too small, which does no harm far above the best value.
                if not sigma > 1.5 * top:
                    sigma, _, upper = evaluate(M, s, factors)
                    if upper < state[UPPER] * (1 - 1e-12):
                        descend(M, state, s, half)
                        level = (state[UPPER] if state[UPPER] > SMALLEST else SMALLEST) * (1 - rtol)
                proved = series_bound(M, s, half, level, 1 - level / sigma, factors, re, im)
            bound = proved if proved > bound else bound
            if bound < level:
                if proved < 0 or half <= SMALLEST or half < 2.0**-50 * (abs(s.real) + s.imag):
                    status = STUCK
                    break
                for k in range(4):
                    _append(cells, state, s + half / 2 * corner(k), half / 2, bound)
                bound = math.inf
        cells[i, BOUND] = bound
        state[CURSOR] += 1
    state[LOWER] = state[UPPER]
    for i in range(int(state[COUNT])):
        if cells[i, BOUND] < state[LOWER]:
            state[LOWER] = cells[i, BOUND]
    return status
