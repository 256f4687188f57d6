"""By how much a formula fails on a batch: positive where it does, negative where it holds, and free of scale."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from lticheck.quantities import batches
from lticheck.quantities.batches import Batch

Values = Callable[[Any], Any]
ROUNDING = 1e-13
"""Equal sides fail a strict relation by this much, and meet any other by it."""
_TINY = 1e-300
_OPPOSITE_SIGNS = 50.0
_DEEPEST = 5
REACH = 2 * _DEEPEST + 1
"""How far below a side of a comparison values are looked up."""
_MOST_TWINS = 64


class Gauge(NamedTuple):
    """What left - right is measured against. Each choice has its own dead ends, so a search varies it."""

    by_ratio: bool = False
    """The sides themselves, and not the sum of their terms."""
    term: int | None = None
    """One term. In f(x + d) <= f(x) + c |d|, any other gauge leads to d = 0."""
    apart: bool = False
    """Also the distance between the operands of f(X) and f(Y). Otherwise a climb ends where they are one matrix."""


def sides(formula: Any) -> Iterator[Any]:
    for part in parts(formula, "and", "or"):
        yield from part.args


def parts(formula: Any, *connectives: str) -> list[Any]:
    found, waiting = [], [formula]
    while waiting:
        if (part := waiting.pop()).op in connectives:
            waiting += reversed(part.args)
        else:
            found.append(part)
    return found


def twins(conclusion: Any, premises: list[Any]) -> list[tuple[Any, Any]]:
    """Pairs of matrices that one function is applied to, the first of them in the conclusion."""

    def calls(formula: Any) -> list[Any]:
        found = (term for side in sides(formula) for term in _terms(side, _DEEPEST))
        return [term for term in found if len(term.args) == 1 and hasattr(term.args[0], "shape")]

    others = dict.fromkeys(call for formula in (conclusion, *premises) for call in calls(formula))
    pairs = ((f, g) for f in calls(conclusion) for g in others if f.op == g.op and f is not g)
    return [(f.args[0], g.args[0]) for f, g in pairs if f.args[0].shape == g.args[0].shape][:_MOST_TWINS]


def separation(pairs: list[tuple[Any, Any]], value: Values) -> Batch:
    """The least relative distance within a pair."""
    distances = ((batches.frobenius(value(X) - value(Y)), batches.frobenius(value(X))) for X, Y in pairs)
    return reduce(np.minimum, (apart / (apart + size + _TINY) for apart, size in distances))


def failure(formula: Any, value: Values, gauge: Gauge) -> Batch:
    if formula.op in ("and", "or"):
        worst = np.maximum if formula.op == "and" else np.fmin
        return reduce(worst, (failure(part, value, gauge) for part in parts(formula, formula.op)))
    excess = _excess(formula.args[0], formula.args[1], value, gauge)
    excess = abs(excess) if formula.op == "==" else -abs(excess) if formula.op == "!=" else excess
    return excess + (ROUNDING if formula.op in ("<", "!=") else -ROUNDING)


def _excess(left: Any, right: Any, value: Values, gauge: Gauge) -> Batch:
    low, high = value(left), value(right)
    terms = [term for side in (left, right) for term in _terms(side, _DEEPEST) if not _is_zero(term)]
    if gauge.by_ratio and _is_zero(left) and (order := _semidefinite_excess(right, value)) is not None:
        return order
    if len(terms) < 2:
        size = _magnitude(terms[0], value, _DEEPEST) if terms else None
        return (low - high) / (1 + abs(low - high) if size is None else size + _TINY)  # type: ignore[no-any-return]
    if gauge.by_ratio and not (_is_zero(left) or _is_zero(right)):
        ratio = np.log((abs(low) + _TINY) / (abs(high) + _TINY)) * np.sign(low + high)
        if (alike := np.sign(low) * np.sign(high) > 0).all():
            return ratio  # type: ignore[no-any-return]
        return np.where(alike, ratio, _OPPOSITE_SIGNS * np.sign(low - high) + _excess(left, right, value, Gauge()))
    terms = terms if gauge.term is None else [terms[gauge.term % len(terms)]]
    return (low - high) / (sum(_size(term, value, _DEEPEST) for term in terms) + _TINY)  # type: ignore[no-any-return]


def _is_zero(term: Any) -> bool:
    return term.op == "number" and not term.args[0]


def _terms(term: Any, reach: int) -> list[Any]:
    if not reach or term.op not in ("+", "-", "negative"):
        return [term]
    return [part for operand in term.args for part in _terms(operand, reach - 1)]


def _size(term: Any, value: Values, reach: int) -> Any:
    size = _magnitude(term, value, reach)
    return abs(value(term)) if size is None else size


def _magnitude(term: Any, value: Values, reach: int) -> Any:
    """How large the term would be if nothing in it cancelled. None if nothing can."""
    if not reach:
        return None
    match term.op:
        case "+" | "-" | "negative":
            return sum(_size(operand, value, reach - 1) for operand in term.args)
        case "*" | "maximum" | "minimum":
            sizes = [_magnitude(operand, value, reach - 1) for operand in term.args]
            if all(size is None for size in sizes):
                return None
            x, y = (abs(value(part)) if size is None else size for part, size in zip(term.args, sizes, strict=True))
            return x * y if term.op == "*" else np.maximum(x, y)
        case "entry" | "trace" | "eig_min":
            return batches.frobenius(value(term.args[0]))
        case "det":  # Each entry times its cofactor: no scaling of rows or columns changes the share.
            X = value(term.args[0])
            return abs(value(term)) * np.nan_to_num(abs(X * batches.inverse(X).swapaxes(1, 2)).sum(axis=(1, 2)))
    return None


def _semidefinite_excess(least: Any, value: Values) -> Batch | None:
    """For X ⪯ Y, the largest eigenvalue of X - Y in the basis where X + Y is the identity."""
    if least.op != "eig_min":
        return None
    difference = least.args[0].args[0] if least.args[0].op == "symmetric_part" else least.args[0]
    if difference.op != "matrix_subtract":
        return None
    W = _whitening(sum(map(value, difference.args)))
    return -batches.symmetric_eigenvalues(batches.transposed(W) @ value(difference) @ W)[:, 0]


@batches.where_finite
def _whitening(X: Batch) -> Batch:
    spectrum, V = np.linalg.eigh(X)
    return V / np.sqrt(abs(spectrum) + 1e-6 * batches.frobenius(X)[:, None] + _TINY)[:, None, :]  # type: ignore
