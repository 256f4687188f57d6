"""A few points in floats that meet the assumptions. A goal that fails at them is not worth an attempt.

They only steer the search: nothing is concluded from them.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lticheck.proofs.automatic.budget import spend
from lticheck.terms.binding import instance
from lticheck.terms.syntax import Formula, MatrixTerm, node, sort_of
from lticheck.terms.tree import RECORDS, RELATIONS, Node, record_of

DRAWN, KEPT, TOLERANCE = 160, 24, 1e-6
_INTEGERS = ((1, 1), (2, 2), (2, 4))
"""For each batch of points, the least and the largest value of an integer."""
_ONLY_ESTIMATED = ("hinf_norm", "continuous_hinf_norm")
_WORK_OF = dict.fromkeys(("dare", "care", "unreachable", "transient"), 3000) | dict.fromkeys(("dlyap", "lyap"), 700)


class _NoValue(Exception):
    pass


class Probes:
    def __init__(self, scope: Sequence[Formula]) -> None:
        self._scope = scope
        self._failures: dict[Formula, int | None] = {}

    @cached_property
    def _batches(self) -> list["_Batch"]:
        batches = (_Batch(self._scope, *ends) for ends in _INTEGERS)
        return [batch for batch in batches if batch.keep_those_that_meet_the_scope()]

    def refute(self, formula: Formula) -> bool:
        """One point alone may be a rounding error."""
        return (self._count_failures(formula) or 0) > 1

    def support(self, formula: Formula) -> bool:
        return self._count_failures(formula) in (0, 1)

    def _count_failures(self, formula: Formula) -> int | None:
        """None if it has a value at no point."""
        if formula not in self._failures:
            margins = [x for batch in self._batches if (x := batch.margins(formula)) is not None]
            has_value = any(not np.isnan(x).all() for x in margins)
            self._failures[formula] = sum(int((x < -TOLERANCE).sum()) for x in margins) if has_value else None
        return self._failures[formula]


class _Batch:
    """Points that share their integers, and so their shapes."""

    def __init__(self, scope: Sequence[Formula], least: int, largest: int) -> None:
        self._scope, self._least, self._largest = scope, least, largest
        self._random, self._count = np.random.default_rng([least, largest]), DRAWN
        self._values: dict[Node, Any] = {}

    def keep_those_that_meet_the_scope(self) -> bool:
        for assumption in self._scope:
            if (margins := self.margins(assumption)) is None:
                return False
            if not self._keep(np.flatnonzero(margins > (0 if assumption.op == "<" else -1e-12))):
                return False
        return self._keep(np.arange(min(KEPT, self._count)))

    def _keep(self, places: np.ndarray) -> bool:
        if len(places) < self._count:
            self._count = len(places)
            self._values = {x: v[places] if np.ndim(v) else v for x, v in self._values.items() if x.op == "variable"}
        return self._count > 0

    def margins(self, formula: Formula) -> Any:
        """By how much it holds at each point, against the size of its sides. None if floats cannot tell."""
        try:
            with np.errstate(all="ignore"):
                return np.broadcast_to(self._margin(formula), self._count)
        except (_NoValue, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return None

    def _margin(self, formula: Formula) -> Any:
        op, args = formula.op, formula.args
        if op in ("and", "or"):
            return (np.minimum if op == "and" else np.fmax)(*map(self._margin, args))
        if op.endswith(("stabilizable", "detectable")):
            return self._margin(RECORDS[op].definition(*args))  # type: ignore[misc]
        if op not in (*RELATIONS, "psd_leq", "matrix_equal"):
            raise _NoValue
        spend(60)
        left, right = map(self._value, args)
        gap, size = right - left, abs(left) + abs(right)
        if op in RELATIONS:
            return {"==": -abs(gap), "!=": abs(gap)}.get(op, gap) / (size + 1e-2)
        gap = _least_eigenvalue(gap) if op == "psd_leq" else -abs(gap).max(axis=(1, 2))
        return gap / (size.max(axis=(1, 2)) + 1e-2)

    def _value(self, item: Any) -> Any:
        if item not in self._values:
            spend(_WORK_OF.get(item.op, 30))
            value = self._compute(item)
            is_shared = isinstance(value, np.ndarray) and value.ndim and len(value) != self._count
            self._values[item] = np.repeat(value, self._count, axis=0) if is_shared else value
        return self._values[item]

    def _compute(self, item: Any) -> Any:
        op, args, value = item.op, item.args, self._value
        match op:
            case "number":
                return int(args[0]) if args[0].denominator == 1 else float(args[0])
            case "variable":
                return self._drawn(item)
            case "named" | "from_one":
                return value(args[2 if op == "named" else 0])
            case "eig_min":
                return _least_eigenvalue(value(args[0]))
            case "eig_max":
                return -_least_eigenvalue(-value(args[0]))
            case "rank":
                return np.linalg.matrix_rank(value(args[0]), rtol=1e-9)
            case "pinv":
                return np.linalg.pinv(value(args[0]), 1e-10)
            case "sum" | "matrix_sum":
                nothing = np.zeros((self._count, *map(value, args[3:])))
                return sum((value(instance(args[0], k)) for k in range(value(args[1]), value(args[2]) + 1)), nothing)
        record, operands = record_of(item)
        if record is None or record.on_floats is None or op in _ONLY_ESTIMATED:
            raise _NoValue
        values = [value(x) if isinstance(x, Node) else x for x in operands]
        for place, kind in enumerate(record.takes.ljust(len(values), record.takes[-1:] or " ")[: len(values)]):
            if kind == "R":
                values[place] = np.broadcast_to(np.asarray(values[place], float), self._count)
        found = record.on_floats(*values)
        return int(found) if isinstance(found, np.integer) else found

    def _drawn(self, name: Any) -> Any:
        random, count = self._random, self._count
        if sort_of(name) == "function":
            raise _NoValue
        if sort_of(name) == "integer":
            return int(random.integers(self._least, self._largest + 1))
        scale = np.exp(random.uniform(-3, 1, count))
        if not isinstance(name, MatrixTerm):
            is_positive = (name >= 0) in self._scope or (name > 0) in self._scope
            return scale if is_positive else scale * random.choice([-1, 1, 1], count)
        X = random.normal(size=(count, self._value(name.rows), self._value(name.columns)))
        if (name == name.T) in self._scope:
            has_a_floor = {name, node("eig_min", name)}
            is_semidefinite = any(x.args[-1] in has_a_floor for x in self._scope)
            X = X @ X.mT + np.eye(X.shape[1]) / 20 if is_semidefinite else X + X.mT
        return X * scale[:, None, None]


def _least_eigenvalue(X: np.ndarray) -> np.ndarray:
    """Of the symmetric part, as in the checker."""
    is_finite = np.isfinite(X).all(axis=(1, 2))
    least = np.linalg.eigvalsh(np.where(is_finite[:, None, None], X + X.mT, 0))[:, 0] / 2
    return np.where(is_finite, least, np.nan)
