"""Running a claim on one example."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import Any

from hypothesis.strategies import SearchStrategy

from lticheck import watchdog
from lticheck.errors import InputError, Undecided
from lticheck.exact import work
from lticheck.exact.comparison import Comparison, as_comparison
from lticheck.exact.matrix import Matrix
from lticheck.exact.node import LazyValue, Undefined
from lticheck.exact.trace import Trace, current_trace
from lticheck.hypothesis_internals import REJECTIONS
from lticheck.quantities.complex import Complex
from lticheck.quantities.system import System
from lticheck.reading.arrays import Array
from lticheck.reading.arrays.drawn import as_received
from lticheck.reading.calls import watching_floats
from lticheck.reading.hooks import callee
from lticheck.reading.logic import concrete
from lticheck.reading.statement import Source, Statement, needs
from lticheck.search.certify.agreement import same_values
from lticheck.search.certify.judging import Status, judged
from lticheck.search.draw.arguments import as_traced_integer, leaves, made_exact, mapped, traced
from lticheck.search.draw.genes import Drawing, Gene, Genome, OutsideSpace
from lticheck.strategies.plain_numbers import computes_nothing, number_range
from lticheck.strategies.space import Space

_HOLDING = (Status.HELD, Status.TIED)
_MOST_STRATEGIES = 1000
_DEEPEST_CALLS = 4000
"""The hooks put up to three frames around each call of a recursive helper."""


@dataclass(slots=True)
class Trial:
    genome: Genome = ()
    status: Status = Status.SKIPPED
    arguments: dict[str, Any] = field(default_factory=dict)
    strategies: dict[str, SearchStrategy[Any]] = field(default_factory=dict)
    trace: Trace = field(default_factory=Trace)
    conclusion: Comparison | None = None
    failure: BaseException | None = None
    """What ended the body, or left its conclusion open."""

    @property
    def decided(self) -> bool:
        return self.status in (*_HOLDING, Status.VIOLATED, Status.SUSPECT)

    @property
    def too_slow(self) -> bool:
        return self.status is Status.UNDECIDED and isinstance(self.failure, work.TooSlow)

    @property
    def n(self) -> int | None:
        """The dimension: of the first system, or else the argument called n, or else of the first matrix."""
        values = list(leaves(self.arguments.values()))
        sizes = [value.n for value in values if isinstance(value, System)]
        sizes += [self.arguments["n"]] if isinstance(self.arguments.get("n"), int) else []
        sizes += [value.shape[0] for value in values if isinstance(value, Matrix | Complex) and value.shape]
        return int(sizes[0]) if sizes else None


class Crash(Exception):
    """The claim or one of its strategies raised; the cause is chained."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial


class Subject:
    """What a search runs: the general formula if there is one, and else the body, which builds the formula of one path.

    The body has the last word. Should it ever disagree with the general formula, that is dropped.
    """

    def __init__(
        self,
        body: Callable[..., Any] | None,
        sources: Mapping[str, Source],
        statement: Statement | None = None,
        adjust: Callable[[Comparison, dict[str, Any]], Comparison] | None = None,
    ) -> None:
        self.body, self.sources, self.statement, self._adjust = body, dict(sources), statement, adjust
        self._formula = statement and statement.evaluator()
        self.why_dropped = ""
        self._needs = {
            name: _needs(name, source, list(sources)[:i]) for i, (name, source) in enumerate(sources.items())
        }
        self.pinned: Genome = ()
        """Choices that every example makes."""
        self._made: dict[Any, SearchStrategy[Any]] = {}
        """The strategies that depend on integers alone. An unedited member of the same one needs no new test."""
        self._as_written: set[str] = set()
        """The dependent strategies that are left to compute in floats."""
        self._floats_unseen = ""
        """What makes every example numerical, though the hooks do not see it each time."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST_CALLS))
        try:
            body is None or inspect.signature(body).bind(**sources)
        except TypeError as error:
            raise InputError(f"the claim's parameters and its strategies do not match: {error}") from None

    def adjusted(self, adjust: Callable[[Comparison, dict[str, Any]], Comparison]) -> "Subject":
        """With one more change to the conclusion of each example."""
        first = self._adjust or (lambda conclusion, _: conclusion)
        return Subject(self.body, self.sources, self.statement, lambda c, given: adjust(first(c, given), given))

    def run(self, genes: Iterable[Gene], random: Random, **options: Any) -> Trial:
        try:
            return self._run(self._formula or callee(self.body), genes := tuple(genes), random, **options)
        except Crash as crash:
            if not (self.statement and self.body):
                raise
            self._drop_formula(f"its formula failed on an example: {crash.__cause__}")
            return self.run(crash.trial.genome or genes, random, **options | {"admit": None})

    def drawn(self, random: Random, size: int | None = None) -> Genome:
        """A fresh example, on which the claim is not run. Its sizes are as near to `size` as the strategies allow."""
        return self.run((), random, admit=lambda _: False, size=size).genome

    def audited(self, trial: Trial) -> Trial:
        """The trial, once the body itself has been run on its example: beside its formula, or else watched."""
        if self.body is None or trial.status is Status.SKIPPED or trial.too_slow:
            return trial
        has_formula, fails = self.statement is not None, trial.status in (Status.VIOLATED, Status.SUSPECT)
        with work.unlimited() if trial.status is Status.VIOLATED else nullcontext():
            body = callee(self.body)
            direct = self._run(body, trial.genome, Random(0), patient=fails, named=has_formula, watched=not has_formula)
        if has_formula and _disagree(trial, direct):
            self._drop_formula("on an example, the body did not compute what its formula did")
            return self.audited(self.run(trial.genome, Random(0)))
        if direct.trace.numerical and not trial.trace.numerical:
            self._floats_unseen = direct.trace.numerical
            return direct
        if fails and direct.status in (*_HOLDING, Status.DISCARDED):
            trial.status, trial.trace.unsure = Status.DOUBTFUL, "it did not when the example was run again"
        return trial

    def _drop_formula(self, reason: str) -> None:
        self.statement, self._formula, self.why_dropped = None, None, reason

    def shown(self, trial: Trial) -> Trial:
        """The trial again with its integers and variables named, for a certificate or a typeset formula."""
        with suppress(Crash):
            again = self._run(self._formula or callee(self.body), trial.genome, Random(0), named=True)
            if again.status is trial.status or {again.status, trial.status} <= set(_HOLDING):
                return again
        return trial

    def _run(
        self,
        body: Callable[..., Any],
        genes: Iterable[Gene],
        random: Random,
        *,
        patient: bool | Callable[[Genome], bool] = True,
        lenient: bool = False,
        unjudged: bool = False,
        admit: Callable[[Genome], bool] | None = None,
        watched: bool = False,
        named: bool = False,
        follows_integers: bool = False,
        size: int | None = None,
    ) -> Trial:
        trial, drawing = Trial(), Drawing((*self.pinned, *genes), random, self.body or body, size)
        trace, token = trial.trace, current_trace.set(trial.trace)
        work.begin_example()
        try:
            with drawing.context:
                self._draw(drawing, trial)
                if named:
                    trial.arguments, trace.names = mapped(trial.arguments, traced), {}
                if follows_integers and unjudged:
                    trial.arguments = mapped(trial.arguments, as_traced_integer)
                if admit is None or admit(trial.genome):
                    trace.lenient, trace.in_body, trace.numerical = lenient, True, self._floats_unseen
                    trace.unjudged = trace.broke_premise = unjudged  # Such a run must never count.
                    with watching_floats() if watched else nullcontext():
                        result = concrete(body(**_received(trial.arguments)))
                    if work.was_refused():  # The body may have caught that, and gone the wrong way.
                        raise work.TooSlow
                    with work.question:
                        self._conclude(trial, result, patient(trial.genome) if callable(patient) else patient)
        except (Exception, SystemExit, *REJECTIONS) as error:
            trial.status, trial.failure = _status_after(error, trace), error
            if trial.status is None and not trace.broke_premise:
                raise Crash(trial) from error
        finally:
            trial.genome = trial.genome or drawing.genome
            current_trace.reset(token)
            watchdog.step_ended()
        if trace.stateful and trace.in_body:  # What this example stored in floats, another may read.
            self._floats_unseen = self._floats_unseen or trace.numerical
        if trace.broke_premise:
            trial.status = Status.DISCARDED
        return trial

    def _draw(self, drawing: Drawing, trial: Trial) -> None:
        for name, source in self.sources.items():
            watchdog.note("while drawing", {name: source})
            if not isinstance(source, SearchStrategy):
                source = self._dependent(name, source, {need: trial.arguments[need] for need in self._needs[name]})
            trial.strategies[name] = source
            if not isinstance(drawn := drawing.draw(name, source), LazyValue | System | int):
                drawn = made_exact(drawn, drawing.genome, computed=name in self._as_written or not _is_exact(source))
            trial.arguments[name] = drawn
            trial.trace.numerical = ""  # Floats may steer a strategy: what it draws is exact.
        watchdog.note("with", trial.arguments)
        trial.genome = drawing.genome

    def _dependent(self, name: str, function: Callable[..., Any], earlier: dict[str, Any]) -> SearchStrategy[Any]:
        if any(type(value) is not int for value in earlier.values()) or len(self._made) > _MOST_STRATEGIES:
            return self._built(name, function, earlier)
        if (key := (name, *earlier.values())) not in self._made:
            self._made[key] = self._built(name, function, earlier)
        return self._made[key]

    def _built(self, name: str, function: Callable[..., Any], earlier: dict[str, Any]) -> SearchStrategy[Any]:
        """The bounds of a strategy that lticheck knows mean what was typed. Any other may want Python's floats."""
        if name not in self._as_written:
            with suppress(Exception):
                made = callee(function)(**_received(earlier))
                if isinstance(made, Space) or (isinstance(made, SearchStrategy) and _is_exact(made)):
                    return made
            self._as_written.add(name)
        if not isinstance(made := function(**_received(earlier)), SearchStrategy):
            raise InputError(f"the function given for {name} must return a strategy, not {type(made).__name__}")
        return made

    def _conclude(self, trial: Trial, result: Any, patient: bool) -> None:
        if result is None:
            raise InputError("the claim returned nothing; return a comparison, and state premises with assume(...)")
        if isinstance(result, Array):
            raise InputError("the claim returned an array; write np.all(...) or np.any(...) around the comparison")
        trace, trial.conclusion = trial.trace, as_comparison(result)
        if self._adjust:
            trial.conclusion = self._adjust(trial.conclusion, trial.arguments)
        if not trace.broke_premise:
            trial.status, trial.conclusion = judged(trial.conclusion, trace, leaves(trial.arguments.values()), patient)
            if trial.status in (Status.UNDECIDED, Status.DOUBTFUL) and not trace.unsure:
                trial.failure = next((r.failure for r in trial.conclusion.relations() if r.failure), None)


def _received(arguments: dict[str, Any]) -> Any:
    """Copies of the containers, so that code that edits a list or an array cannot change the witness."""
    return mapped(arguments, as_received)


def _status_after(error: BaseException, trace: Trace) -> Any:
    """None if the error is a crash."""
    if isinstance(error, work.TooSlow):
        return Status.UNDECIDED
    not_a_number = isinstance(error, ArithmeticError) or "is not a real number" in str(error)
    if trace.in_body and (
        hasattr(error, "library") or (trace.numerical and (not_a_number or isinstance(error, Undefined)))
    ):
        return Status.FAILED
    if isinstance(error, Undecided):
        return Status.DOUBTFUL if trace.in_body and isinstance(error, Undefined) else Status.UNDECIDED
    if isinstance(error, REJECTIONS):
        return Status.SKIPPED if isinstance(error, OutsideSpace) else Status.DISCARDED
    return None


@lru_cache(maxsize=256)
def _is_exact(strategy: SearchStrategy[Any]) -> bool:
    return number_range(strategy) is not None or computes_nothing(strategy)


def _disagree(by_formula: Trial, direct: Trial) -> bool:
    """The formula knows all premises before it computes anything, so only the body may meet an undefined value."""
    mine, theirs = by_formula.status, direct.status
    alike = mine is theirs or Status.UNDECIDED in (mine, theirs) or {mine, theirs} <= set(_HOLDING)
    excused = theirs is Status.DOUBTFUL and mine in (Status.DISCARDED, *_HOLDING)
    if not (alike or excused) or bool(direct.trace.numerical) > bool(by_formula.trace.numerical):
        return True
    return by_formula.decided and direct.decided and not same_values(by_formula.conclusion, direct.conclusion)  # type: ignore[arg-type]


def _needs(name: str, source: Any, earlier: list[str]) -> list[str]:
    if not isinstance(source, SearchStrategy) and not callable(source):
        raise InputError(f"{name}={source!r} is not a strategy; for a fixed value write st.just(...)")
    if unknown := [parameter for parameter in needs(source) if parameter not in earlier]:
        raise InputError(f"the strategy for {name} needs {unknown[0]}, which is not an earlier argument")
    return needs(source)
