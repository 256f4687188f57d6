"""Inequalities over a box, certified by ball arithmetic on ever smaller cells."""

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, ctx, fmpq

from lticheck.errors import Undecided, Unproved
from lticheck.proofs.expansion import expanded
from lticheck.terms.syntax import Formula, Term
from lticheck.terms.tree import RECORDS

MAX_CELLS = 50_000
MAX_DEPTH = 100
BITS = 128
Cell = dict[Term, tuple[Fraction, Fraction]]

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "negative": operator.neg,
    "**": lambda base, exponent: (exponent * base.log()).exp(),
    "PI": arb.pi,
    "E": arb.const_e,
}


def _operation(op: str) -> Any:
    return _OPERATIONS.get(op) or (op in RECORDS and RECORDS[op].on_balls)


def _ball(value: Fraction) -> Any:
    return arb(fmpq(value.numerator, value.denominator))


@lru_cache(maxsize=256)
def constant_bounds(op: str, *arguments: Fraction) -> tuple[Fraction, Fraction]:
    """Rational bounds on pi, e or the logarithm of a positive rational."""
    with ctx.workprec(BITS):
        scaled = _operation(op)(*map(_ball, arguments)) * 2**50
        lower, upper = scaled.lower().floor().unique_fmpz(), scaled.upper().ceil().unique_fmpz()
    return Fraction(int(lower), 2**50), Fraction(int(upper), 2**50)


def _enclose(item: Term, balls: dict[Term, Any]) -> Any:
    """A ball that holds every value, or one that is not finite."""
    if item not in balls:
        op, args = item.op, item.args
        if op == "number":
            ball = _ball(args[0])
        elif op == "**" and args[1].op == "number" and args[1].args[0].denominator == 1:
            ball = _whole_power(_enclose(args[0], balls), int(args[1].args[0]))
        elif op == "indicator" and args[0].op in ("<", "<="):
            gap = _enclose(args[0].args[1] - args[0].args[0], balls)
            ball = arb(1) if gap > 0 else arb(0) if gap < 0 else arb(0).union(arb(1)) if gap.is_finite() else gap
        elif _operation(op):
            parts = [_enclose(arg, balls) for arg in args]
            ball = arb.nan()
            with suppress(Undecided):
                ball = _operation(op)(*parts) if all(part.is_finite() for part in parts) else ball
        else:
            raise Unproved(f"subdivision needs a range for {item}" if op == "variable" else f"cannot enclose {item}")
        balls[item] = ball
    return balls[item]


def _whole_power(base: Any, exponent: int) -> Any:
    """By squaring, since arb's own power is not a number on a ball centred at zero."""
    if exponent < 0:
        return 1 / _whole_power(base, -exponent)
    if exponent <= 1:
        return base if exponent or not base.is_finite() else arb(1)
    half = _whole_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def certify(inequality: Formula, box: Mapping[Term, tuple[Fraction, Fraction]]) -> None:
    """Raise Unproved unless the right side exceeds the left on the whole box."""
    if inequality.op not in ("<=", "<"):
        raise Unproved(f"subdivision shows one inequality; got {inequality}")
    gap = expanded(inequality.args[1] - inequality.args[0])
    cells: list[tuple[Cell, int]] = [(dict(box), 0)]
    with ctx.workprec(BITS):
        for _ in range(MAX_CELLS):
            cell, depth = cells.pop()
            ball = _enclose(gap, {name: _ball(low).union(_ball(high)) for name, (low, high) in cell.items()})
            if not (ball.is_finite() and ball > 0):
                if ball < 0 or depth == MAX_DEPTH or not cell:
                    break
                name = list(cell)[depth % len(cell)]
                low, high = cell[name]
                middle = (low + high) / 2
                cells += [({**cell, name: half}, depth + 1) for half in ((low, middle), (middle, high))]
            if not cells:
                return
    place = ", ".join(f"{name} = {float(low):.6g}" for name, (low, _) in cell.items())
    raise Unproved(f"{inequality} {'is false' if ball < 0 else 'has no certified margin'}{place and ' near ' + place}")
