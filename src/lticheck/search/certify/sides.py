"""The two sides of an example's comparison: as terms of the claim, and in a sentence."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from flint import arb

from lticheck.claims.results import Line
from lticheck.errors import InputError, Undecided
from lticheck.exact import latex
from lticheck.exact.comparison import Junction, Outcome, Relation, as_comparison
from lticheck.exact.matrix import Matrix
from lticheck.exact.node import LazyValue
from lticheck.exact.precision import SECOND, working_precision
from lticheck.exact.rationals import decimal_bounds
from lticheck.exact.real import Real, real
from lticheck.reading.statement import Statement
from lticheck.reading.typesetting import abbreviations, declared_variables, printers
from lticheck.search.certify.counterexample import is_shallow, local_names, variables
from lticheck.search.certify.trials import Subject, Trial
from lticheck.search.climb.steering import steering_comparison
from lticheck.terms.binding import instance
from lticheck.terms.evaluation import Evaluator, is_evaluable, joined
from lticheck.terms.notation import labels
from lticheck.terms.syntax import lift, variable
from lticheck.terms.tree import RELATIONS, subtrees

_LEAST_DIGITS, _MOST_DIGITS = 4, 400
_LONGEST_WHOLE = 7
_LONGEST_LABEL = 120
_FAILS = {"<=": "exceeds", "<": "is not below", "==": "differs from", "!=": "equals"}
_HOLDS = {"<=": "is at most", "<": "is below", "==": "equals", "!=": "differs from"}
_TURNED = {"exceeds": "is below", "is not below": "is not above", "is at most": "is at least", "is below": "exceeds"}


@dataclass(frozen=True)
class Terms:
    left: Any
    right: Any
    names: dict[Any, str]
    """The author's abbreviations."""
    sizes: dict[Any, int]
    """The value of each variable that stands for a matrix's size."""


class Naming:
    """The labels of one example, as the claim's statement prints them. No two things share one."""

    def __init__(self, statement: Statement | None, leaves: list[tuple[str, Any]], terms: Terms | None) -> None:
        _, self._latex, self._maths = printers(abbreviations(terms.names) if terms else {})
        known = declared_variables(statement) if statement else []
        if terms:
            known += [x for side in (terms.left, terms.right) for x in subtrees(side) if x.op == "variable"]
        self._symbols = {name: _stand_in(name, value) for name, value in leaves} | {x.args[0]: x for x in known}
        for symbol in self._symbols.values() if statement is None else (*known, *self._symbols.values()):
            self.of(symbol)

    def of(self, term: Any) -> tuple[str, str]:
        """As plain text and as LaTeX."""
        return labels(term, self._maths, self._latex)

    def label(self, name: str) -> tuple[str, str]:
        return self.of(self._symbols[name])


def _stand_in(name: str, value: Any) -> Any:
    return variable(name, "matrix", *value.shape) if isinstance(value, Matrix) else variable(name, "real")


def terms_of(relation: Relation, trial: Trial, subject: Subject) -> Terms | None:
    """None where floats or sheer size hide what the sides are made of."""
    relations = steering_comparison(trial).relations()
    place = next(k for k, other in enumerate(relations) if other is relation)
    if not trial.trace.numerical:
        with suppress(InputError, Undecided, RecursionError):
            if subject.statement:
                return _from_formula(subject.statement, trial, place, len(relations))
            named = trial if trial.trace.names is not None else subject.shown(trial)
            again = steering_comparison(named).relations()
            if len(again) == len(relations) and is_shallow(again[place]):
                known = variables(named)[1]
                return Terms(
                    lift(again[place].left, known), lift(again[place].right, known), local_names(named, known), {}
                )
    return None


def _from_formula(statement: Statement, trial: Trial, place: int, count: int) -> Terms | None:
    """Values are lazy, so evaluating once more costs little, and tells which term each came from."""
    values = statement.values(trial.arguments)
    evaluator = Evaluator(values)
    parts = [statement.conclusion] if is_evaluable(statement.conclusion) else statement.testable
    relations = as_comparison(joined("and", map(evaluator.value, parts))).relations()
    if len(relations) != count:
        return None
    relation, computed = relations[place], sorted(evaluator.known.items(), key=lambda pair: -pair[0].depth)
    sides = next((item.args for item, value in computed if value is relation and item.op in RELATIONS), None)
    if sides is None:  # Under a quantifier, or a comparison of matrices.
        known = {id(value): item for item, value in computed if isinstance(value, LazyValue)}
        sides = lift(relation.left, known), lift(relation.right, known)
    sides = [_attained(side, evaluator) for side in sides]
    sizes = {name: int(value) for name, value in values.items() if isinstance(value, int)}
    return Terms(sides[0], sides[1], statement.names, sizes)


def _attained(side: Any, evaluator: Evaluator) -> Any:
    """The least or greatest of a single term is that term."""
    if side.op in ("least", "greatest") and (only := evaluator.value(side.args[1])) == evaluator.value(side.args[2]):
        return instance(side.args[0], int(only))
    return side


def is_alternative(relation: Relation, whole: Any, under_or: bool = False) -> bool:
    if isinstance(whole, Junction):
        return any(is_alternative(relation, part, under_or or whole.kind == "or") for part in whole.parts)
    return under_or and whole is relation


def _balls(relation: Relation) -> tuple[list[arb], int]:
    """The sides, and how many leading digits they share if they are apart."""
    balls = [side.ball(max(relation.bits, SECOND)) for side in (relation.left, relation.right)]
    if balls[0].overlaps(balls[1]):
        return balls, 0
    with working_precision(max(relation.bits, SECOND)):
        shared = balls[0].abs_upper().max(balls[1].abs_upper()).log() - (balls[0] - balls[1]).abs_lower().log()
    return balls, int(min(float(shared) / math.log(10), _MOST_DIGITS))


def enclosures(relation: Relation) -> list[tuple[str, str]]:
    """With enough digits to show the sides apart, if they are."""
    balls, shared = _balls(relation)
    return [decimal_bounds(ball, max(10, shared + 4)) for ball in balls]


def short_decimal(value: arb, digits: int = _LEAST_DIGITS) -> str:
    mantissa, e, exponent = value.mid().str(digits, radius=False).partition("e")
    if e and 0 < int(exponent) < _LONGEST_WHOLE:
        return f"{Decimal(mantissa + e + exponent):f}"
    return re.sub(r"(\.\d*?)0*$", r"\1", mantissa).rstrip(".") + e + exponent.lstrip("+")


def comparison(relation: Relation, terms: Terms | None, naming: Naming) -> Line:
    """Such as "d(A, H) ≈ 0.7265 exceeds c₁(A, H) = 0.5". With names, the order of the sides cannot mislead."""
    balls, shared = _balls(relation)
    outcome = relation.outcome(patient=False)
    verb = {Outcome.FALSE: _FAILS, Outcome.TRUE: _HOLDS}.get(outcome, {}).get(relation.symbol, "ties with")
    ordered = relation.symbol in ("<=", "<")
    roles = ("the side claimed to be smaller" if ordered else "one side", "the other side")
    sides = [
        _side(value, ball, max(_LEAST_DIGITS, shared + 2), item, naming, role)
        for value, ball, item, role in zip(
            (relation.left, relation.right),
            balls,
            (terms.left, terms.right) if terms else (None, None),
            roles,
            strict=True,
        )
    ]
    if terms and terms.left.op == "number" and terms.right.op != "number":
        sides, verb = sides[::-1], _TURNED.get(verb, verb)
    (left, left_latex), (right, right_latex) = sides
    text = f"{left} {verb} {right}"
    return Line("here", text, rf"{left_latex} \quad \text{{{verb}}} \quad {right_latex}", text)


def _side(value: Real, ball: arb, digits: int, item: Any, naming: Naming, role: str) -> tuple[str, str]:
    decimal = "0" if ball.contains(0) else short_decimal(ball, digits)
    exact = (
        "e" not in decimal
        and not value.has_distance
        and (value == real(decimal)).outcome(patient=False) is Outcome.TRUE
    )
    text, typeset = ("", "") if item is None else naming.of(item)
    if item is not None and item.op == "number" and exact:
        return decimal, decimal
    if not 0 < len(text) <= _LONGEST_LABEL:
        text, typeset = role, rf"\text{{{role}}}"
    sign, symbol = ("=", "=") if exact else ("≈", r"\approx")
    return f"{text} {sign} {decimal}", f"{typeset} {symbol} {latex.decimal(decimal)}"
