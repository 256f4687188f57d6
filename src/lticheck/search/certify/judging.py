"""What one example says of a claim. Rounding must never refute it, and no doubt may pass in silence."""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any

from flint import arb

from lticheck.errors import InputError, Undecided
from lticheck.exact.comparison import Comparison, Junction, Outcome, Relation, as_comparison
from lticheck.exact.matrix import Matrix
from lticheck.exact.node import LazyValue, TooWide
from lticheck.exact.precision import SECOND, THIRD
from lticheck.exact.trace import Trace
from lticheck.exact.work import TooSlow
from lticheck.quantities.system import System
from lticheck.quantities.widening import widened
from lticheck.terms.evaluation import evaluate
from lticheck.terms.syntax import lift
from lticheck.terms.tree import conjuncts, record_of

CLEAR_MARGIN = 1e-6
"""A numerical example fails only by more than this share of the terms compared, or by equality under < or !=."""
_CANCELLING = {"add", "subtract", "negate", "abs", "norm", "eig_min", "symmetric_part", "matrix_add", "matrix_subtract"}


class Status(Enum):
    HELD = "held"
    TIED = "tied"
    VIOLATED = "violated"
    SUSPECT = "suspect"
    """Numerical, and false by a clear margin."""
    DOUBTFUL = "doubtful"
    """The premises hold, but the conclusion is undefined, ties under < or !=, or fails without being certified to."""
    UNDECIDED = "undecided"
    """For want of budget."""
    DISCARDED = "discarded"
    """A premise was false."""
    FAILED = "failed"
    """A numerical library raised."""
    SKIPPED = "skipped"
    """Not run: outside a strategy, or seen before."""


_STATUS = dict(
    zip(Outcome, (Status.VIOLATED, Status.DOUBTFUL, Status.UNDECIDED, Status.TIED, Status.HELD), strict=True)
)


def judged(conclusion: Comparison, trace: Trace, arguments: Iterable[Any], patient: bool) -> tuple[Status, Comparison]:
    """The status, and the comparison that shows it."""
    if trace.numerical:
        outcome = _combined(conclusion, lambda relation: _with_margin(relation, arguments))
        if outcome is Outcome.FALSE and trace.unsure:
            return Status.DOUBTFUL, conclusion
        return {Outcome.FALSE: Status.SUSPECT, Outcome.DOUBTFUL: Status.FAILED}.get(
            outcome, _STATUS[outcome]
        ), conclusion
    outcome = conclusion.outcome(patient=patient)
    if outcome is Outcome.UNDECIDED and not (open := conclusion.doubt()).bits and broken_domain(open) is not None:
        return Status.DOUBTFUL, conclusion
    if outcome is not Outcome.FALSE:
        return _STATUS[outcome], conclusion
    return (Status.DOUBTFUL, conclusion) if trace.unsure else _after_widening(conclusion, trace)


def _combined(comparison: Comparison, judge: Callable[[Relation], Outcome]) -> Outcome:
    if isinstance(comparison, Junction):
        return (min if comparison.kind == "and" else max)(_combined(part, judge) for part in comparison.parts)
    return judge(comparison) if isinstance(comparison, Relation) else comparison.outcome()


def _after_widening(conclusion: Comparison, trace: Trace) -> tuple[Status, Comparison]:
    relations = [r for part in (conclusion, *(d.comparison for d in trace.decisions)) for r in part.relations()]
    if not any(relation.left.has_float or relation.right.has_float for relation in relations):
        return Status.VIOLATED, conclusion
    done: dict[int, Any] = {}
    decisions = list(trace.decisions)
    try:
        wide = widened(conclusion, done)
        if (outcome := _combined(wide, _within_ulps)) is Outcome.FALSE:
            for decision in decisions:
                decision.comparison = widened(decision.comparison, done)
                if decision.comparison.outcome() is not (Outcome.TRUE if decision.truth else Outcome.FALSE):
                    return Status.UNDECIDED, conclusion
            return Status.VIOLATED, wide
    except (Undecided, InputError):
        outcome = Outcome.UNDECIDED
    if outcome is Outcome.TIE:
        return Status.TIED, conclusion
    trace.unsure = "it holds a float of over 12 digits, and could not be shown to fail a few ulps from that float"
    return Status.DOUBTFUL, conclusion


def _within_ulps(relation: Relation) -> Outcome:
    """Sides that overlap once the floats are widened are a tie, however far the widening has spread."""
    outcome = relation.outcome(patient=False)
    return (
        Outcome.TIE if outcome is Outcome.UNDECIDED and relation.bits and relation.symbol in ("<=", "==") else outcome
    )


def _with_margin(relation: Relation, arguments: Iterable[Any]) -> Outcome:
    try:
        left, right = relation.left.ball(), relation.right.ball()
        gap, size = abs(left - right), _size(relation.left).max(_size(relation.right))
    except TooSlow as reason:
        relation.failure = reason
        return Outcome.UNDECIDED
    except (TooWide, Undecided):
        return Outcome.DOUBTFUL
    if not gap > size * CLEAR_MARGIN:
        return Outcome.FALSE if relation.symbol in ("<", "!=") and relation.sign(patient=False) == 0 else Outcome.TIE
    if (outcome := relation.outcome(patient=False)) is Outcome.FALSE and (left.is_zero() or right.is_zero()):
        # What a library cancelled is not to be seen, but it is no larger than a product of two inputs.
        parts = [
            X for value in arguments for X in (value.matrices().values() if isinstance(value, System) else [value])
        ]
        largest = max((_size(part).upper() for part in parts if isinstance(part, LazyValue)), default=0)
        return outcome if gap > (1 + largest) ** 2 * CLEAR_MARGIN**1.5 else Outcome.TIE
    return outcome


def _size(value: LazyValue, reach: int = 4) -> arb:
    """Of the value, or of the largest term that cancelled in it."""
    sizes = [abs(x) for x in value.ball().entries()] if isinstance(value, Matrix) else [abs(value.ball())]
    if reach and value.op.name in _CANCELLING:
        sizes += [_size(operand, reach - 1) for operand in value.args]
    return max((size.upper() for size in sizes), default=arb(0))


def broken_domain(relation: Relation, known: dict[int, Any] | None = None) -> Any:
    """The condition that an undefined part of the relation lacks, as a formula. `known` is as for `lift`."""
    known = {} if known is None else known
    for part in (*relation.left.descendants(), *relation.right.descendants()):
        try:
            part.ball(SECOND if part.has_distance else THIRD)
        except (TooWide, Undecided):
            try:
                record, operands = record_of(lift(part, known))
                needs = record.domain(*operands) if record and record.domain else True
                values = {known[key]: known[-key] for key in known if key > 0}
                conditions = [] if needs is True else conjuncts(needs)
                return next(c for c in conditions if as_comparison(evaluate(c, values)).outcome() <= Outcome.DOUBTFUL)
            except (StopIteration, InputError, Undecided, RecursionError):
                return None
    return None
