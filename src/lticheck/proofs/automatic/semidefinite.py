"""Exact solutions of  sum of Q[i, j] E[i][j] = target  with every Q semidefinite. Floats only propose them."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from flint import fmpq

from lticheck.proofs.automatic.budget import check_work, spend
from lticheck.proofs.automatic.words import collect

Vector = dict[Any, fmpq]
MOST_UNKNOWNS, MOST_SOLVES = 2500, 9
_INTERIOR, _FEASIBLE, _LARGEST_TRACE = 1e-7, -1e-6, 200.0
_LARGEST_ENTRY = 10**12
"""An equation with a larger entry is scaled down before it is rounded to floats."""


@dataclass(frozen=True)
class Face:
    """One block's entries, on the span of some vectors of its basis."""

    block: int
    span: list[Vector]
    entries: list[list[Vector]]

    def within(self, span: list[Vector]) -> "Face":
        halves = [[_combination(v, column) for column in self.entries] for v in span]
        entries = [[_combination(w, half) for w in span] for half in halves]
        return Face(self.block, [_combination(v, self.span) for v in span], entries)

    def without(self, dropped: set[int]) -> "Face":
        kept = [i for i in range(len(self.span)) if i not in dropped]
        return Face(self.block, [self.span[i] for i in kept], [[self.entries[i][j] for j in kept] for i in kept])


def _combination(weights: Vector, vectors: list[Vector]) -> Vector:
    return collect((key, weight * value) for i, weight in weights.items() for key, value in vectors[i].items())


def squares(blocks: list[list[list[Vector]]], target: Vector) -> list[tuple[int, fmpq, Vector]] | None:
    """For each square: its block, a positive weight and a vector."""
    faces = [Face(b, [{i: fmpq(1)} for i in range(len(entries))], entries) for b, entries in enumerate(blocks)]
    waiting, scale = [(faces, True), (faces, False)], max(map(abs, target.values()), default=fmpq(1))
    target = {key: value / scale for key, value in target.items()}
    for attempt in range(MOST_SOLVES):
        if not waiting:
            break
        faces, low_rank = waiting.pop()
        if not (solved := _in_floats(faces := _pruned(faces, target), target, low_rank)):
            if not attempt:
                break
            continue
        grams, margin = solved
        if found := _rounded(faces, grams, target, (100, 10**4, 10**9) if margin > _INTERIOR else (64,)):
            return [(block, weight * scale, vector) for block, weight, vector in found]
        smaller = [(option, False) for option in _smaller_faces(faces, grams)][::-1]
        waiting = [*smaller[:-1], *waiting, *smaller[-1:]]
    return None


def _pruned(faces: list[Face], target: Vector) -> list[Face]:
    """Without the vectors whose squares hold something that nothing can cancel."""
    while True:
        check_work()
        spend(sum(len(face.span) ** 2 for face in faces))
        signs, holders = defaultdict(set), defaultdict(list)
        for f, i, j in _places(faces):
            for key, value in faces[f].entries[i][j].items():
                signs[key].update({value > 0} if i == j else {True, False})
                holders[key].append((f, i))
        dropped = {(f, i) for f, face in enumerate(faces) for i, row in enumerate(face.entries) if not row[i]}
        dropped |= {x for key in signs if len(signs[key]) == 1 and key not in target for x in holders[key]}
        if not dropped:
            return faces
        faces = [face.without({i for g, i in dropped if g == f}) for f, face in enumerate(faces)]
        faces = [face for face in faces if face.span]


def _places(faces: list[Face]) -> list[tuple[int, int, int]]:
    """In Clarabel's order: each upper triangle by columns."""
    return [(f, i, j) for f, face in enumerate(faces) for j in range(len(face.span)) for i in range(j + 1)]


def _equations(faces: list[Face], target: Vector) -> list[Vector]:
    """One for each key, over the places. The right side stands under the key None."""
    rows: dict[Any, Vector] = defaultdict(dict, {key: {None: value} for key, value in target.items()})
    for place, (f, i, j) in enumerate(_places(faces)):
        for key, value in faces[f].entries[i][j].items():
            rows[key][place] = value if i == j else 2 * value
    return list({tuple(row.items()): row for row in rows.values()}.values())


def _within_floats(equation: dict[Any, fmpq]) -> dict[Any, fmpq]:
    largest = max(map(abs, equation.values()))
    return equation if largest < _LARGEST_ENTRY else {key: value / largest for key, value in equation.items()}


def _work_of(faces: list[Face], rows: list[Vector]) -> float:
    """Of one solution in floats. Each step of the solver factorises a dense block for each face."""
    unknowns = [len(face.span) * (len(face.span) + 1) // 2 for face in faces]
    return 1500 + 60 * sum(unknowns) + 10 * sum(map(len, rows)) + sum(k**3 for k in unknowns) / 400


def _in_floats(faces: list[Face], target: Vector, low_rank: bool) -> tuple[list[np.ndarray], float] | None:
    """The solution whose least eigenvalue is largest, and that eigenvalue. Or else the solution of least trace."""
    places, rows = _places(faces), list(map(_within_floats, _equations(faces, target)))
    if not 0 < len(places) <= MOST_UNKNOWNS or any(row.keys() == {None} for row in rows):
        return None
    check_work(ahead=(work := _work_of(faces, rows)))
    spend(work)
    import clarabel
    from scipy import sparse

    n, m = len(places), len(rows)
    diagonal = [place for place, (_, i, j) in enumerate(places) if i == j]
    cells = [(r, place, float(x)) for r, row in enumerate(rows) for place, x in row.items() if place is not None]
    cells += [(m, n, -1.0 if low_rank else 1.0), *((m + 1, place, 1 / len(diagonal)) for place in diagonal)]
    cells += [(m + 2 + place, place, -1.0 if i == j else -math.sqrt(2)) for place, (_, i, j) in enumerate(places)]
    cells += [(m + 2 + place, n, 1.0) for place in diagonal]
    at, of, values = zip(*cells, strict=True)
    sides = np.array(
        [*(float(row.get(None, 0)) for row in rows), 1e-9 if low_rank else 1, _LARGEST_TRACE] + [0] * n, dtype=float
    )
    cones = [clarabel.ZeroConeT(m), clarabel.NonnegativeConeT(2)]
    cones += [
        clarabel.PSDTriangleConeT(k) if (k := len(face.span)) > 1 else clarabel.NonnegativeConeT(1) for face in faces
    ]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
    A = sparse.csc_matrix((values, (at, of)), shape=(m + 2 + n, n + 1))
    cost = np.zeros(n + 1)
    cost[diagonal if low_rank else n] = 1 + np.arange(len(diagonal)) / len(diagonal) if low_rank else -1
    solution = clarabel.DefaultSolver(sparse.csc_matrix((n + 1, n + 1)), cost, A, sides, cones, settings).solve()
    x = np.array(solution.x)
    if not x[n] > _FEASIBLE or not np.abs((A @ x - sides)[:m]).max() < 1e-5:
        return None
    grams = [np.zeros((len(face.span),) * 2) for face in faces]
    for value, (f, i, j) in zip(x, places, strict=False):
        grams[f][i, j] = grams[f][j, i] = value
    return grams, x[n]


def _smaller_faces(faces: list[Face], grams: list[np.ndarray]) -> Iterator[list[Face]]:
    """A tight claim makes every solution singular. Its range is rational, and shows at the widest spectral gap."""
    spectra = [np.linalg.eigh(gram) for gram in grams]
    levels = np.sort(np.maximum(np.concatenate([values for values, _ in spectra]), 1e-9))
    gaps = sorted(zip(levels[1:] / levels[:-1], levels, strict=False), reverse=True)
    seen = []
    for _, noise in [gap for gap in gaps if gap[0] > 20 and gap[1] < 0.02][:2]:
        for tolerance in (min(0.01, 30 * math.sqrt(noise)), 1e-5):
            spans = [_simple_span(vectors[:, values > noise].T, tolerance) for values, vectors in spectra]
            if spans not in seen:
                seen.append(spans)
                yield [face.within(span) for face, span in zip(faces, spans, strict=True) if span]


def _simple_span(rows: np.ndarray, tolerance: float) -> list[Vector]:
    """The echelon form, in the simplest fractions nearby."""
    rows = rows.copy()
    for i in range(len(rows)):
        pivot = np.abs(rows[i]).argmax()
        rows[i] /= rows[i, pivot]
        rows -= np.outer(rows[:, pivot] * (np.arange(len(rows)) != i), rows[i])
    return [collect((j, _simplest(x, tolerance)) for j, x in enumerate(row)) for row in rows]


def _simplest(value: float, tolerance: float) -> fmpq:
    near = (Fraction(value).limit_denominator(2**bits) for bits in range(64))
    return fmpq(*next(x for x in near if abs(x - value) <= tolerance).as_integer_ratio())


def _rounded(faces: list[Face], grams: list[np.ndarray], target: Vector, grids: tuple[int, ...]) -> Any:
    places, solved = _places(faces), _eliminated(_equations(faces, target))
    for grid in grids if solved is not None else ():
        x: Vector = {place: fmpq(round(grams[f][i, j] * grid), grid) for place, (f, i, j) in enumerate(places)}
        for pivot, row in reversed(solved):
            x[pivot] = row.get(None, 0) - sum((c * x[k] for k, c in row.items() if k not in (None, pivot)), fmpq(0))
        exact: list[Vector] = [{} for _ in faces]
        for place, (f, i, j) in enumerate(places):
            exact[f][i, j] = x[place]
        parts = [_factored(gram, len(face.span)) for face, gram in zip(faces, exact, strict=True)]
        if None not in parts:
            return [
                (f.block, w, _combination(v, f.span)) for f, part in zip(faces, parts, strict=True) for w, v in part
            ]
    return None


def _eliminated(rows: list[Vector]) -> Any:
    """Each pivot with its row, which holds no earlier pivot. None if the equations contradict each other."""
    solved: list[tuple[int, Vector]] = []
    for row in sorted(rows, key=len):
        check_work()
        for pivot, earlier in solved:
            if pivot in row:
                row = _combination({0: fmpq(1), 1: -row[pivot]}, [row, earlier])
        if unknowns := row.keys() - {None}:
            pivot = max(unknowns, key=lambda place: abs(row[place]))
            solved.append((pivot, _combination({0: 1 / row[pivot]}, [row])))
        elif row:
            return None
    return solved


def _factored(gram: Vector, size: int) -> Any:
    """Weights and vectors, by Cholesky's method without roots. None unless the upper triangle is semidefinite."""
    found = []
    for k in range(size):
        check_work()
        if (pivot := gram[k, k]) > 0:
            found.append((pivot, vector := {j: gram[k, j] / pivot for j in range(k, size) if gram[k, j]}))
            for i, j in combinations_with_replacement(vector, 2):
                gram[i, j] -= pivot * vector[i] * vector[j]
        elif any(gram[k, j] for j in range(k, size)):
            return None
    return found
