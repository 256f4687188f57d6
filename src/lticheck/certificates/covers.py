"""Witnesses for distances to uncontrollability: a point for the upper bound, and a cover for the lower."""

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from lticheck.certificates.recording import number_text
from lticheck.certificates.witnesses import Searcher
from lticheck.exact.precision import SECOND, working_precision
from lticheck.exact.rationals import decimal_bounds, rational
from lticheck.quantities.uncontrollability import Distance
from lticheck.verifier import Refused, Unproved
from lticheck.verifier.distance import distance, halves, whole_plane
from lticheck.verifier.fields import number
from lticheck.verifier.limits import budget
from lticheck.verifier.matrices import Matrix
from lticheck.verifier.reals import between

_SHARES = [Fraction(0), *(Fraction(1, 2 ** (2**k)) for k in range(10, 0, -1))]
_SHARES += [1 - Fraction(2 ** (-k / 8)) for k in range(4, 400)]
"""The lower bounds worth trying, as rising shares of the upper bound."""
_MARGINS = (1e-14, 1e-10, 1e-6, 1e-3, 0.1, 1, 100)
_ROUNDING_ROOM = 256
_HALF = _SHARES.index(Fraction(1, 2))


def add_distance_witnesses(graph: Searcher, needed: list[int], count_shown: Callable[[], int]) -> None:
    """Proves no more of each lower bound than the statements need, since a tight one takes many cells."""
    distances = [i for i in needed if graph.nodes[i][0] == "distance"]
    points = {}
    for i in distances:
        with suppress(ArithmeticError):
            if witness := _point(graph, i):
                points[i] = graph.witnesses[str(i)] = witness
    if not points:
        return
    work, uppers = budget.work, {i: Fraction(Decimal(point["upper"])) for i, point in points.items()}

    def shown_with(levels: dict[int, int]) -> int:
        graph.restart_work(work)
        graph.forget_distances()
        for i, level in levels.items():
            graph.assumed[i] = between(uppers[i] * _SHARES[level], uppers[i])
        return count_shown()

    def shown_at(level: int) -> int:
        return shown_with(dict.fromkeys(points, level))

    best = shown_at(len(_SHARES) - 1)
    common = bisect_left(range(len(_SHARES) - 1), best, key=shown_at)
    levels = dict.fromkeys(points, common)
    for i in points:
        levels[i] = 0 if shown_with(levels | {i: 0}) >= best else common
    graph.assumed.clear()
    graph.forget_distances()
    for i, level in levels.items():
        with suppress(ArithmeticError, Refused):
            points[i] |= _lower_bound(graph, i, uppers[i], level)
        graph.restart_work(work)
        graph.assumed[i] = between(number(points[i]["lower"]), uppers[i])


def _pair(graph: Searcher, i: int) -> tuple[Matrix, Matrix]:
    for j in graph.below([i], graph.values)[:-1]:
        graph.values[j] = graph.compute(j)
    A, H = graph.operands(i)
    return A, H


def _point(graph: Searcher, i: int) -> dict[str, str] | None:
    """A witness with the lower bound 0, or None where the verifier needs none."""
    A, H = _pair(graph, i)
    with suppress(Unproved):
        distance(A, H, None)
        return None
    node = graph.live[i]
    assert isinstance(node, Distance)
    node.solver.enclose(1e-6, work=20_000)
    x, y = map(number_text, node.solver.minimiser)
    estimate = node.solver.estimate() or rational("1e-12")
    for margin in _MARGINS:
        upper = _decimal(estimate * (1 + rational(margin)), 17)
        witness = {"real": x, "imaginary": y, "upper": upper, "lower": "0"}
        with suppress(Unproved):
            graph.assumed[i] = distance(A, H, witness)
            return witness
    return None


def _decimal(value: fmpq, digits: int) -> str:
    with working_precision(SECOND):
        return decimal_bounds(arb(value), digits)[1]


def _lower_bound(graph: Searcher, i: int, upper: Fraction, level: int) -> dict[str, str]:
    """Where next to nothing is needed, a larger bound is tried first: its numbers are shorter."""
    A, H = _pair(graph, i)
    levels = [*(k for k in (_HALF, *range(10, 0, -1)) if k > level), level] if level > 0 else []
    for share in (_SHARES[k] for k in levels):
        graph.restart_work(0)
        text = _decimal(rational(upper * share), 20)
        gap = upper * min(share, 1 - share) / (_ROUNDING_ROOM * A.n)
        scale = Fraction(2) ** (gap.denominator.bit_length() - gap.numerator.bit_length())
        with suppress(Unproved):
            cover = _cover(whole_plane(A, H, number(text), scale))
            return {"lower": text, "scale": number_text(scale), "cover": cover}
    return {}


def _cover(whole: list[Any]) -> str:
    cells, steps = [whole], []
    while cells:
        cell = cells.pop()
        if min(row[j] for row in (cell[0], cell[-1]) for j in (0, -1)) <= 0:
            raise Unproved("the bound fails at a corner")
        steps.append(_next_step(cell))
        cells += [] if steps[-1] == "." else halves(cell, steps[-1])
    return "".join(steps)


def _next_step(cell: list[Any]) -> str:
    """Cuts across the direction in which the coefficients bend most, where they are least."""
    least, i, j = min((c, i, j) for i, row in enumerate(cell) for j, c in enumerate(row))
    if least > 0:
        return "."
    return "x" if _bend([row[j] for row in cell], i) >= _bend(cell[i], j) else "y"


def _bend(line: Any, k: int) -> int:
    """Estimates how far a coefficient lies from the polynomial. At the ends of a line, the two agree."""
    return int(abs(line[k - 1] - 2 * line[k] + line[k + 1]) * len(line)) if 0 < k < len(line) - 1 else -1
