"""What a claim's body decided on its way to the conclusion."""

from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from lticheck.errors import Undecided

_MOST_LENIENT_DECISIONS = 100


@dataclass(slots=True)
class Decision:
    comparison: Any
    truth: bool
    role: str
    """"premise" (in `assume`), "branch" (any other `bool`) or "count" (a rank or an index)."""


@dataclass(slots=True)
class Trace:
    decisions: list[Decision] = field(default_factory=list)
    lenient: bool = False
    """Let the claim run on past a false premise, so that an optimiser sees both sides of the boundary."""
    unjudged: bool = False
    """Only the formula of the path is wanted, so premises are recorded and not evaluated, and domains not tested."""
    broke_premise: bool = False
    in_body: bool = False
    """False while the strategies draw."""
    numerical: str = ""
    """Where a float first entered, if one did."""
    unsure: str = ""
    """Why a step on the way may have been the wrong one. The example can then hold, but not refute."""
    stateful: bool = False
    """Whether the body stored something, which a later example might read."""
    wrote_text: bool = False
    has_arrays: bool = False
    names: dict[int, tuple[Any, str]] | None = None
    """In a run that is to be shown: the variable that held each value. Integers are then traced as well."""
    caches: dict[Any, Any] = field(default_factory=dict)


current_trace: ContextVar[Trace | None] = ContextVar("lticheck_trace", default=None)


def note_decision(comparison: Any, truth: bool, role: str) -> bool:
    """Returns the truth that the claim is to act on."""
    trace = current_trace.get()
    if trace is None:
        return truth
    trace.decisions.append(Decision(comparison, truth, role))
    if trace.broke_premise and len(trace.decisions) > _MOST_LENIENT_DECISIONS * (10 if trace.unjudged else 1):
        raise Undecided("a loop that the premise would have ended")
    if role == "premise" and not truth and trace.lenient:
        trace.broke_premise = True
        return True
    return truth


def note_float(source: str) -> None:
    if trace := current_trace.get():
        trace.numerical = trace.numerical or source


def is_numerical() -> bool:
    return bool((trace := current_trace.get()) and trace.numerical)


def is_unjudged() -> bool:
    return bool((trace := current_trace.get()) and trace.unjudged)
