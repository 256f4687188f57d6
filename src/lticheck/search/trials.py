"""Running a claim on one example."""

import copy
import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from hypothesis.strategies import DataObject, SearchStrategy

from lticheck import watchdog
from lticheck.control.system import System
from lticheck.errors import InputError, Undecided
from lticheck.exact.comparison import Comparison, Junction, Outcome, Relation, Truth, as_comparison
from lticheck.exact.matrix import Matrix, matrix
from lticheck.exact.node import Node
from lticheck.exact.precision import CANCELLED, COMPUTED
from lticheck.exact.rationals import rational
from lticheck.exact.real import constant
from lticheck.exact.trace import Trace, current_trace
from lticheck.hypothesis_internals import REJECTIONS
from lticheck.search.float_code import computes_floats
from lticheck.search.genes import Drawing, Gene, Genome, OutsideSpace

Source = SearchStrategy[Any] | Callable[..., SearchStrategy[Any]]


class Status(Enum):
    HELD = "held"
    TIED = "tied"
    VIOLATED = "violated"
    UNDECIDED = "undecided"
    DISCARDED = "discarded"
    """A premise was false."""
    ROUNDED = "rounded"
    """False, but through floats that the claim's own code rounded."""
    SKIPPED = "skipped"
    """Not run: outside a strategy, or seen before."""


_STATUS = dict(zip(Outcome, (Status.VIOLATED, Status.UNDECIDED, Status.TIED, Status.HELD), strict=True))


@dataclass(slots=True)
class Trial:
    genome: Genome = ()
    status: Status = Status.SKIPPED
    arguments: dict[str, Any] = field(default_factory=dict)
    strategies: dict[str, SearchStrategy[Any]] = field(default_factory=dict)
    trace: Trace = field(default_factory=Trace)
    conclusion: Comparison | None = None
    reason: str = ""

    @property
    def decided(self) -> bool:
        return self.status in (Status.HELD, Status.TIED, Status.VIOLATED)

    @property
    def n(self) -> int | None:
        """The dimension: of the first system, or else the argument called n, or else of the first matrix."""
        values = list(leaves(self.arguments.values()))
        sizes = [value.n for value in values if isinstance(value, System)]
        sizes += [self.arguments["n"]] if isinstance(self.arguments.get("n"), int) else []
        sizes += [value.shape[0] for value in values if isinstance(value, Matrix)]
        return sizes[0] if sizes else None


class Crash(Exception):
    """The claim or one of its strategies raised; the cause is chained."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial


def leaves(values: Iterable[Any]) -> Iterable[Any]:
    for value in values:
        if isinstance(value, list | tuple | dict):
            yield from leaves(value.values() if isinstance(value, dict) else value)
        else:
            yield value


def made_exact(value: Any) -> Any:
    """A drawn number or array as an exact value, so that the claim's arithmetic on it cannot round."""
    if isinstance(value, (Node, System, int)) or (isinstance(value, float) and math.isinf(value)):
        return value
    if isinstance(value, float | Fraction | Decimal | np.floating):
        return constant(rational(value))
    if isinstance(value, np.integer):
        return int(value)
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiuO" and value.ndim in (1, 2) and value.size:
        return matrix(value)
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiuO" and value.size:
        return made_exact(list(value) if value.ndim else value.item())
    if isinstance(value, list | tuple):
        items = [made_exact(item) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    if is_dataclass(value) and not isinstance(value, type):
        value = copy.copy(value)
        for part in fields(value):
            object.__setattr__(value, part.name, made_exact(getattr(value, part.name, None)))
    if isinstance(value, DataObject):
        raise InputError("st.data() hides draws from the search; write a dependent strategy, as in D=lambda S: ...")
    return {key: made_exact(item) for key, item in value.items()} if type(value) is dict else value


class Subject:
    """A claim's body with its strategies."""

    def __init__(self, body: Callable[..., Any], sources: Mapping[str, Source]) -> None:
        self.body = body
        self.sources = dict(sources)
        self._needs: dict[str, list[str]] = {}
        for position, (name, source) in enumerate(sources.items()):
            if not isinstance(source, SearchStrategy):
                self._needs[name] = _earlier_arguments(name, source, list(sources)[:position])
        try:
            inspect.signature(body).bind(**sources)
        except TypeError as error:
            raise InputError(f"the claim's parameters and its strategies do not match: {error}") from None

    def run(
        self,
        genes: Iterable[Gene],
        random: Random,
        *,
        patient: bool = True,
        lenient: bool = False,
        admit: Callable[[Genome], bool] | None = None,
    ) -> Trial:
        trial, drawing = Trial(), Drawing(genes, random, self.body)
        token = current_trace.set(trial.trace)
        try:
            with drawing.context:
                self._draw(drawing, trial)
                if admit is None or admit(trial.genome):
                    trial.trace.lenient = lenient
                    self._conclude(trial, patient)
        except Undecided as reason:
            trial.status, trial.reason = Status.UNDECIDED, str(reason)
        except REJECTIONS as rejection:
            trial.status = Status.SKIPPED if isinstance(rejection, OutsideSpace) else Status.DISCARDED
        except (Exception, SystemExit) as error:
            if not trial.trace.broke_premise:
                raise Crash(trial) from error
        finally:
            trial.genome = trial.genome or drawing.genome
            current_trace.reset(token)
            watchdog.step_ended()
        if trial.trace.broke_premise:
            trial.status = Status.DISCARDED
        return trial

    def _draw(self, drawing: Drawing, trial: Trial) -> None:
        for name, source in self.sources.items():
            watchdog.note("while drawing", {name: source})
            if not isinstance(source, SearchStrategy):
                source = source(**{need: trial.arguments[need] for need in self._needs[name]})
                if not isinstance(source, SearchStrategy):
                    raise InputError(
                        f"the function given for {name} must return a strategy, not {type(source).__name__}"
                    )
            trial.strategies[name] = source
            trial.arguments[name] = made_exact(drawing.draw(name, source))
        watchdog.note("with", trial.arguments)
        trial.genome = drawing.genome
        trial.trace.made_floats = trial.trace.rounded = False  # Floats may steer a strategy: its result is exact.

    def _conclude(self, trial: Trial, patient: bool) -> None:
        # Copies of the containers, so that a body that edits a list cannot change the witness.
        result = self.body(**made_exact(trial.arguments))
        if result is None:
            raise InputError("the claim returned nothing; return a comparison, and state premises with assume(...)")
        trial.conclusion = conclusion = as_comparison(result)
        if trial.trace.broke_premise:
            return
        trial.status = _STATUS[conclusion.outcome(patient=patient)]
        if trial.status is Status.UNDECIDED:
            trial.reason = next((relation.undefined for relation in conclusion.relations() if relation.undefined), "")
        if trial.status is Status.VIOLATED:
            trial.trace.made_floats |= any(map(_holds_floats, leaves(trial.arguments.values())))
            trial.status = self._status_of_violation(trial.trace, conclusion)

    def _status_of_violation(self, trace: Trace, conclusion: Comparison) -> Status:
        """Rounding in the claim's own code must never refute it."""
        on_the_way = [relation for decision in trace.decisions for relation in decision.comparison.relations()]
        if any(relation.hangs_on_last_digits() for relation in on_the_way):
            return Status.UNDECIDED
        if (outcome := _wary_outcome(conclusion)) is not Outcome.FALSE:
            return _STATUS[outcome]
        if trace.rounded or _may_be_cancellation(on_the_way, conclusion, trace.made_floats):
            return Status.ROUNDED
        certified = any(decision.role == "branch" for decision in trace.decisions)
        if _has_false_bool(conclusion) and (trace.made_floats or (self._computes_floats and not certified)):
            return Status.ROUNDED
        return Status.VIOLATED

    @cached_property
    def _computes_floats(self) -> bool:
        return computes_floats(self.body)


def _may_be_cancellation(on_the_way: list[Relation], conclusion: Comparison, made_floats: bool) -> bool:
    """A float such as math.exp(x) - 1 can be wrong in every digit."""
    doubt = COMPUTED if made_floats else CANCELLED

    def firmly_false(part: Comparison) -> bool:
        if isinstance(part, Junction):
            return (any if part.kind == "and" else all)(map(firmly_false, part.parts))
        if part.outcome(patient=False) is not Outcome.FALSE:
            return False
        return not any(r.hangs_on_last_digits(doubt) or (made_floats and r.is_close()) for r in part.relations())

    return any(relation.hangs_on_last_digits(doubt) for relation in on_the_way) or not firmly_false(conclusion)


def _holds_floats(argument: Any) -> bool:
    """Whether it reached the claim inexact, having no exact counterpart."""
    if isinstance(argument, set | frozenset):
        return any(isinstance(item, float | complex) for item in argument)
    return isinstance(argument, complex) or (isinstance(argument, np.ndarray) and argument.dtype.kind == "c")


def _wary_outcome(comparison: Comparison) -> Outcome:
    if isinstance(comparison, Junction):
        return (min if comparison.kind == "and" else max)(map(_wary_outcome, comparison.parts))
    outcome = comparison.outcome(patient=False)
    if outcome is Outcome.FALSE and isinstance(comparison, Relation) and comparison.hangs_on_last_digits():
        return Outcome.TIE if comparison.symbol in ("<=", "==") else Outcome.UNDECIDED
    return outcome


def _has_false_bool(comparison: Comparison) -> bool:
    if isinstance(comparison, Junction):
        return any(map(_has_false_bool, comparison.parts))
    return isinstance(comparison, Truth) and not comparison.value


def _earlier_arguments(name: str, source: Any, earlier: list[str]) -> list[str]:
    if not callable(source):
        raise InputError(f"{name}={source!r} is not a strategy; for a fixed value write st.just(...)")
    parameters = inspect.signature(source).parameters.values()
    required = [p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    if unknown := [parameter for parameter in required if parameter not in earlier]:
        raise InputError(f"the strategy for {name} needs {unknown[0]}, which is not an earlier argument")
    return required
