"""What a claim's body decided on its way to the conclusion."""

from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lticheck.exact.comparison import Comparison


@dataclass(slots=True)
class Decision:
    comparison: "Comparison"
    truth: bool
    role: str
    """"premise" (in `assume`), "branch" (any other `bool`) or "count" (a rank or an index)."""


@dataclass(slots=True)
class Trace:
    decisions: list[Decision] = field(default_factory=list)
    made_floats: bool = False
    """Whether an exact value left as a float."""
    rounded: bool = False
    """Whether such a float may have been rounded, or computed with beyond one operation."""


current_trace: ContextVar[Trace | None] = ContextVar("lticheck_trace", default=None)


def note_decision(comparison: "Comparison", truth: bool, role: str) -> None:
    if trace := current_trace.get():
        trace.decisions.append(Decision(comparison, truth, role))


def note_floats(*, rounded: bool) -> None:
    if trace := current_trace.get():
        trace.made_floats = True
        trace.rounded |= rounded
