"""What a claim's body decided on its way to the conclusion."""

from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from lticheck.errors import Undecided

if TYPE_CHECKING:
    from lticheck.exact.comparison import Comparison

_MOST_LENIENT_DECISIONS = 100


@dataclass(slots=True)
class Decision:
    comparison: "Comparison"
    truth: bool
    role: str
    """"premise" (in `assume`), "branch" (any other `bool`) or "count" (a rank or an index)."""


@dataclass(slots=True)
class Trace:
    decisions: list[Decision] = field(default_factory=list)
    lenient: bool = False
    """Let the claim run on past a false premise, so that an optimiser sees both sides of the boundary."""
    broke_premise: bool = False
    made_floats: bool = False
    """Whether an exact value left as a float."""
    rounded: bool = False
    """Whether such a float may have been rounded, or computed with beyond one operation."""


current_trace: ContextVar[Trace | None] = ContextVar("lticheck_trace", default=None)


def note_decision(comparison: "Comparison", truth: bool, role: str) -> bool:
    """Returns the truth that the claim is to act on."""
    trace = current_trace.get()
    if trace is None:
        return truth
    trace.decisions.append(Decision(comparison, truth, role))
    if trace.broke_premise and len(trace.decisions) > _MOST_LENIENT_DECISIONS:
        raise Undecided("a loop that the premise would have ended")
    if role == "premise" and not truth and trace.lenient:
        trace.broke_premise = True
        return True
    return truth


def note_float_entries(rows: list[Any]) -> None:
    """Floats that return in a matrix are taken as exact, though the claim may have computed them."""
    if (trace := current_trace.get()) and trace.made_floats:
        trace.rounded |= any(isinstance(entry, float) for row in rows for entry in row)


def note_floats(*, rounded: bool) -> None:
    if trace := current_trace.get():
        trace.made_floats = True
        trace.rounded |= rounded
