"""A comparison on a whole box, by interval arithmetic on ever smaller cells."""

from contextlib import suppress
from fractions import Fraction
from typing import Any

from ..limits import Unproved, budget, proof_budget
from ..operations import OPERATIONS
from ..reals import between, fit, sign, subtract
from .printing import text
from .terms import RELATIONS, Term
from .witnesses import GAP_SIGNS

MOST_CELLS, DEEPEST, _DIGITS, _EXACT_BITS = 50_000, 100, 30, 20_000
Box = dict[Term, tuple[Any, Any]]
_NAMES = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "negative": "negate", "**": "power"}
_NAMES |= {name: name for name in ("E", "PI", "sqrt", "log", "sin", "cos", "tanh", "floor", "binomial")}


class _NotEnclosed(Exception):
    pass


def obstacle(comparison: Term, box: Box) -> str:
    """Why an unfolded comparison is not shown on the box, or nothing."""
    cells = [(box, 0)]
    for _ in range(MOST_CELLS):
        cell, depth = cells.pop()
        budget.start(_DIGITS, _EXACT_BITS)
        holds, values = None, {x: between(low, high) for x, (low, high) in cell.items()}
        try:
            with suppress(ArithmeticError):  # Undefined somewhere in the cell, or too wide to tell.
                holds = _truth(comparison, values)
        except _NotEnclosed as cause:
            return f"cannot be enclosed: it needs a range for {text(cause.args[0])}"
        proof_budget.spend(budget.work // 2)
        if not holds:
            if holds is False or depth == DEEPEST or not cell:
                break
            x = list(cell)[depth % len(cell)]
            low, high = cell[x]
            middle = Fraction(low + high, 2)
            cells += [(cell | {x: half}, depth + 1) for half in ((low, middle), (middle, high))]
        if not cells:
            return ""
    place = ", ".join(f"{text(x)} = {between(low, low).low:.6g}" for x, (low, _) in cell.items())
    return ("is false" if holds is False else "has no certified margin") + (place and f" near {place}")


def _truth(comparison: Term, values: dict[Term, Any]) -> bool:
    if comparison.op not in RELATIONS:
        raise _NotEnclosed(comparison)
    left, right = (_value(side, values) for side in comparison.args)
    return sign(subtract(right, left)) in GAP_SIGNS[comparison.op]


def _value(term: Term, values: dict[Term, Any]) -> Any:
    if term in values:
        return values[term]
    if term.op == "number":
        value = Fraction(term.args[0])
    elif term.op == "indicator" and term.args[0].op in RELATIONS:
        for side in term.args[0].args:
            _value(side, values)
        try:
            value = Fraction(_truth(term.args[0], values))
        except Unproved:
            value = between(0, 1)  # type: ignore[assignment]
    elif term.op in _NAMES:
        value = OPERATIONS[_NAMES[term.op]][1](*(_value(x, values) for x in term.args))
    else:
        raise _NotEnclosed(term)
    values[term] = fit(value)
    return values[term]
