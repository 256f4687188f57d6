"""By how much a formula fails: positive where it does, negative where it holds, and free of scale.

These numbers steer and never decide. Each is an array, with an entry for each example of a batch.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from lticheck.quantities import batches
from lticheck.quantities.batches import Batch

Values = Callable[[Any], Any]
"""Gives the value of any term of the formula."""
ROUNDING = 1e-13
"""Equal sides fail a strict relation by this much, and meet any other by it."""
_TINY = 1e-300
_OPPOSITE_SIGNS = 6.0
_DEEPEST = 5
_MOST_TWINS = 64


class Gauge(NamedTuple):
    """What left - right is measured against. Each choice has its own dead ends, so a search varies it."""

    by_ratio: bool = False
    """The sides themselves, and not the sum of their terms."""
    term: float | None = None
    """One term, this far along the list of them. In f(x + d) <= f(x) + c |d|, any other gauge leads to d = 0."""
    apart: bool = False
    """Also the distance between the operands of f(X) and f(Y). Otherwise a climb ends where they are one matrix."""


RATIO = Gauge(by_ratio=True)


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


def jointly(margins: Sequence[Batch] | Batch) -> Batch:
    """Positive where all of them are. Unlike their least, it gains whenever one of those below zero does."""
    if len(margins) == 1:
        return margins[0]  # type: ignore[no-any-return]
    lacking = np.minimum(margins := np.asarray(margins), 0)
    return np.maximum(margins.min(axis=0), 0) - np.sqrt((lacking * lacking).sum(axis=0))  # type: ignore[no-any-return]


def failure(formula: Any, value: Values, gauge: Gauge) -> Batch:
    """For a conclusion."""
    if formula.op == "and":
        return reduce(np.maximum, (failure(part, value, gauge) for part in parts(formula, "and")))
    if formula.op == "or":
        return jointly([failure(part, value, gauge) for part in parts(formula, "or")])
    return _margin(formula, value, gauge, 1)


def room(formula: Any, value: Values, gauge: Gauge) -> Batch:
    """For a premise: by how much it holds."""
    if formula.op == "and":
        return jointly([room(part, value, gauge) for part in parts(formula, "and")])
    if formula.op == "or":
        return reduce(np.fmax, (room(part, value, gauge) for part in parts(formula, "or")))
    return _margin(formula, value, Gauge(gauge.by_ratio), -1)


def _margin(relation: Any, value: Values, gauge: Gauge, sign: int) -> Batch:
    """The failure, times the sign. A bound on the largest of some values is a bound on each, and has no ridges so."""
    left, right = relation.args
    low, high = value(left), value(right)
    if relation.op in ("<=", "<"):
        if each := _candidates(left, "minimum" if sign > 0 else "maximum"):
            low = np.array([value(term) for term in each[1]]) * each[0]
        elif each := _candidates(right, "maximum" if sign > 0 else "minimum"):
            high = np.array([value(term) for term in each[1]]) * each[0]
        for side, other, turn in ((left, right, sign), (right, left, -sign)):
            if gauge.by_ratio and side.op == "spectral_abscissa" and _is_zero(other):
                angles = _mode_angles(value(side.args[0])).T
                return angles.max(axis=0) if turn > 0 else jointly(-angles)  # type: ignore[no-any-return]
    excess = _excess(left, right, low, high, value, gauge)
    excess = abs(excess) if relation.op == "==" else -abs(excess) if relation.op == "!=" else excess
    margins = sign * (excess + (ROUNDING if relation.op in ("<", "!=") else -ROUNDING))
    return jointly(margins) if margins.ndim > 1 else margins  # type: ignore[no-any-return]


def _candidates(side: Any, extreme: str) -> tuple[float, list[Any]] | None:
    """If the side is a positive number times the extreme of some terms: the number, and the terms."""
    if side.op == extreme:
        return 1.0, parts(side, extreme)
    for place in {"*": (0, 1), "/": (1,)}.get(side.op, ()):
        number, rest = side.args[place], side.args[1 - place]
        if number.op == "number" and number.args[0] > 0 and (each := _candidates(rest, extreme)):
            return each[0] * float(number.args[0]) ** (1 if side.op == "*" else -1), each[1]
    return None


def _excess(left: Any, right: Any, low: Batch, high: Batch, value: Values, gauge: Gauge) -> Batch:
    if gauge.by_ratio and _is_zero(left) and (order := _semidefinite_excess(right, value)) is not None:
        return order
    if gauge.by_ratio and not (_is_zero(left) or _is_zero(right)):
        ratio = np.log((abs(low) + _TINY) / (abs(high) + _TINY)) * np.sign(high)
        if (alike := np.sign(low) * np.sign(high) > 0).all():
            return ratio  # type: ignore[no-any-return]
        return np.where(
            alike, ratio, np.sign(low - high) * (_OPPOSITE_SIGNS + np.log1p(abs(low) / (abs(high) + _TINY)))
        )
    terms = [term for side in (left, right) for term in _terms(side, _DEEPEST) if not _is_zero(term)]
    if len(terms) < 2:
        size = _magnitude(terms[0], value, _DEEPEST) if terms else None
        return (low - high) / (1 + abs(low - high) if size is None else size + _TINY)  # type: ignore[no-any-return]
    terms = terms if gauge.term is None else [terms[int(gauge.term * len(terms))]]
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


@batches.where_finite
def _mode_angles(X: Batch) -> Batch:
    """Each has the sign of a mode's real part, but is not small just because the mode is slow."""
    sizes = abs(modes := np.linalg.eigvals(X))
    sizes[sizes < 1e-11 * sizes.max(axis=1, keepdims=True)] = np.nan  # Rounding has chosen such a mode's angle.
    typical = np.exp(np.log(sizes + _TINY).mean(axis=1, keepdims=True))
    # The second term gives real modes a slope.
    return modes.real / (sizes + _TINY) + modes.real / (sizes + typical) / 10  # type: ignore[no-any-return]


def _semidefinite_excess(least: Any, value: Values) -> Batch | None:
    """For X ⪯ Y, the largest eigenvalue of X - Y in the basis where X + Y is the identity.

    For 0 ⪯ Y, that of -Y where its diagonal is the identity.
    """
    if least.op != "eig_min":
        return None
    difference = least.args[0].args[0] if least.args[0].op == "symmetric_part" else least.args[0]
    if difference.op != "matrix_subtract":
        Y = value(difference)
        if Y.shape[1] == 1:
            return None
        scales = np.sqrt(abs(np.einsum("bii->bi", Y)) + 1e-12 * batches.frobenius(Y)[:, None] + _TINY)
        return -batches.symmetric_eigenvalues(Y / scales[:, None] / scales[:, :, None])[:, 0]
    W = _whitening(sum(map(value, difference.args)))
    return -batches.symmetric_eigenvalues(batches.transposed(W) @ value(difference) @ W)[:, 0]


@batches.where_finite
def _whitening(X: Batch) -> Batch:
    spectrum, V = np.linalg.eigh(X)
    return V / np.sqrt(abs(spectrum) + 1e-6 * batches.frobenius(X)[:, None] + _TINY)[:, None, :]  # type: ignore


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
