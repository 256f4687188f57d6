"""Claims that are checked by searching their strategies for a counterexample."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from lticheck import watchdog
from lticheck.certificates import certificate
from lticheck.claims.example import Example
from lticheck.claims.model import Claim, Details, Settings, describe_error
from lticheck.claims.results import Evidence, Result, Tightness, Verdict, Witness
from lticheck.errors import InputError
from lticheck.exact import work
from lticheck.exact.matrix import matrix
from lticheck.quantities.system import parts_of
from lticheck.reading.calls import forget_callees
from lticheck.reading.loops import Birthplace
from lticheck.reading.source import remember
from lticheck.reading.statement import Source, Statement, read
from lticheck.reading.typesetting import typeset
from lticheck.search import store
from lticheck.search.budget import Budget, Spent
from lticheck.search.certify.counterexample import confirmed_example, doubt, path_formula, violated_relation
from lticheck.search.certify.judging import Status
from lticheck.search.certify.trials import Crash, Subject, Trial
from lticheck.search.certify.witness import describe, python_source
from lticheck.search.climb.explorer import Explorer
from lticheck.search.climb.screen.schedule import Screen
from lticheck.search.draw.genes import Gene, Genome
from lticheck.search.ledger import ENOUGH_EXAMPLES, MOST_EXCUSED, Found, Ledger
from lticheck.search.shrink.shrinking import Shrinker
from lticheck.search.shrink.simplifying import Simplifier
from lticheck.search.tightness import certified_tightness
from lticheck.strategies.grids import grid_of
from lticheck.terms.evaluation import is_evaluable

DEFAULT_EXAMPLES = 4000
DEFAULT_SECONDS = 10.0
"""A default search also ends after this long for every DEFAULT_EXAMPLES examples, should they be slow."""
_WITHOUT_GAINS, _WITH_GAINS = 0.6, 4
"""The least and the most work of a search of at least the default size, in multiples of its `examples`."""
_DECIDED_FOR_EACH_OPEN = 19
_OVERTIME_WHEN_SLOW = 4
"""In multiples of the search's time."""
_SECONDS_TO_SIMPLIFY = 1.0
_SHOWN_DIMENSION = 2
_ADVERSE = {Status.VIOLATED: Verdict.REFUTED, Status.SUSPECT: Verdict.SUSPECT, Status.DOUBTFUL: Verdict.UNDECIDED}


class SampledClaim(Claim):
    evidence = Evidence.CERTIFIED
    least_seconds = DEFAULT_SECONDS
    """What a default search may take, however few examples it asks for."""
    _is_read = False
    """Whether the subject was read from the body. A fact or a derivation supplies its own."""

    def __init__(
        self,
        id: str,
        body: Callable[..., Any],
        details: Details,
        sources: Mapping[str, Source],
        *,
        examples: int = DEFAULT_EXAMPLES,
        known: Sequence[Mapping[str, Any]] = (),
        sharp: Any = None,
    ) -> None:
        super().__init__(id, body, details)
        self.sources, self.examples, self.known, self.sharp = sources, examples, known, sharp
        remember(body)
        self.birthplace = Birthplace([body, *sources.values()])

    @property
    def searchable(self) -> "SampledClaim":
        return self

    @cached_property
    def reading(self) -> Statement | str:
        """The general formula, or why the body has none."""
        watchdog.note("while it was run on symbols, to read its formula", {})
        try:
            return read(self.body, self.sources)
        except Exception as error:
            return describe_error(error, self.body.__code__.co_filename)
        finally:
            watchdog.step_ended()

    @cached_property
    def subject(self) -> Subject:
        self._is_read = True
        if isinstance(statement := self.reading, str):
            return Subject(self.body, self.sources)
        return Subject(self.body if is_evaluable(statement.conclusion) else None, self.sources, statement)

    def forget(self) -> None:
        """Read the formula again when it is next wanted, since what the body reads may have changed."""
        forget_callees()
        vars(self).pop("reading", None)
        if self._is_read:
            vars(self).pop("subject", None)

    def check(self, settings: Settings | None = None) -> Result:
        if cause := self.birthplace.late_binding():
            return Result(id=self.id, verdict=Verdict.UNDECIDED, evidence=self.evidence, message=cause)
        self.forget()
        return super().check(settings)

    def decide(self, settings: Settings) -> Result:
        ledger = self.ledger(settings)
        try:
            guesses = [] if settings.fresh else [*map(genome_of, self.known), *store.load(self._store_key)]
            guess = self.search(ledger, guesses)
            if settings.seconds is None or ledger.decided >= ENOUGH_EXAMPLES:
                _sample_until_enough(ledger)
            trial = next((ledger.first[status] for status in _ADVERSE if status in ledger.first), None)
            if trial is None:
                return self._without_fault(ledger)
            if not guess:
                trial = self._simplest(trial, ledger.random)
        except Crash as crash:
            return replace(self._tally(ledger, Verdict.ERROR), message=self.describe_crash(crash))
        return self._at_fault(ledger, self.subject.shown(trial), settings)

    def ledger(self, settings: Settings, *, stop_on_violation: bool = True) -> Ledger:
        seconds = max(self.least_seconds, DEFAULT_SECONDS * self.examples / DEFAULT_EXAMPLES)
        default = Budget(self.examples, seconds, time.process_time)
        if self.examples >= DEFAULT_EXAMPLES:
            default = replace(
                default, attempts=_WITHOUT_GAINS * self.examples, while_gaining=_WITH_GAINS * self.examples
            )
        budget = default if settings.seconds is None else Budget(seconds=settings.seconds, clock=time.perf_counter)
        return Ledger(self.subject, Random(f"{settings.seed} {self.id}"), budget, stop_on_violation=stop_on_violation)

    def search(self, ledger: Ledger, guesses: Iterable[Genome] = ()) -> bool:
        """Search until the ledger stops it. Returns whether one of the guesses did."""
        explorer, guessing = Explorer(ledger), True
        try:
            with np.errstate(all="ignore"):  # An overflow in steering only misleads one step.
                for guess in guesses:
                    explorer.keep(ledger.attempt(guess))
                guessing, ledger.screen = False, iter(Screen(ledger, explorer.keep))
                explorer.run()
        except (Found, Spent):
            return guessing

    def describe_crash(self, crash: Crash) -> str:
        assert crash.__cause__ is not None
        cause = describe_error(crash.__cause__, self.body.__code__.co_filename)
        return _with_example(cause, crash.trial)

    @property
    def _store_key(self) -> str:
        return f"{self.body.__code__.co_filename} {self.id}"

    def _simplest(self, trial: Trial, random: Random) -> Trial:
        if trial.status is Status.DOUBTFUL:
            alike = Simplifier(self.subject, random, trial, keeps=_is_doubtful, seconds=_SECONDS_TO_SIMPLIFY)
            return alike.run()
        simplest = self.subject.audited(Shrinker(self.subject, random, trial).run())
        trial = simplest if simplest.status is trial.status else trial
        store.save(self._store_key, trial.genome)
        return trial

    def _tally(self, ledger: Ledger, verdict: Verdict, shown: Trial | None = None) -> Result:
        statement, counts = self.subject.statement, ledger.counts
        return Result(
            id=self.id,
            verdict=verdict,
            evidence=Evidence.NUMERICAL if ledger.numerical and verdict is not Verdict.REFUTED else Evidence.CERTIFIED,
            unread="" if statement else self.subject.why_dropped or str(vars(self).get("reading", "")),
            examples=ledger.decided,
            screened=ledger.screened,
            undecided=counts[Status.UNDECIDED] + counts[Status.DOUBTFUL],
            ties=counts[Status.TIED],
            discarded=counts[Status.DISCARDED] + counts[Status.FAILED],
            numerical=ledger.numerical,
            library_errors=counts[Status.FAILED],
            formula=typeset(statement) if statement else path_formula(shown) if shown else (),
            coverage=dict(ledger.coverage),
        )

    def _without_fault(self, ledger: Ledger) -> Result:
        obstacle, typical = _obstacle(ledger), None
        if self.subject.statement and not is_evaluable(self.subject.statement.conclusion):
            obstacle = obstacle or "no example can decide the whole conclusion, so it needs a proof"
        if not self.subject.statement and (held := ledger.first.get(Status.HELD)):
            typical = self.subject.shown(ledger.best_ratios.get(_SHOWN_DIMENSION, (0, held))[1])
        result = self._tally(ledger, Verdict.UNDECIDED if obstacle else Verdict.PASSED, typical)
        return replace(result, message=obstacle or _caveat(ledger), tightness=_tightness(ledger))

    def _at_fault(self, ledger: Ledger, trial: Trial, settings: Settings) -> Result:
        result = self._tally(ledger, _ADVERSE[trial.status], trial)
        result = replace(result, counterexample=_described(trial, self.subject))
        if trial.status is Status.DOUBTFUL:
            return replace(result, message=_with_example(_doubt(trial), trial), tightness=_tightness(ledger))
        if trial.status is Status.SUSPECT:
            cause = f"an example fails, but {trial.trace.numerical} computes in floats"
            return replace(result, evidence=Evidence.NUMERICAL, message=_with_example(cause, trial))
        with work.unlimited():
            example = confirmed_example(self.id, self.statement, trial)
        return certified(result, example, settings, general=self.subject.statement is not None)


def certified(result: Result, example: Example, settings: Settings, *, general: bool = True) -> Result:
    if general:  # The formula holds every premise, so no strategy hides one.
        example = replace(example, opaque={}, formula=tuple(f"{line.label}: {line.text}" for line in result.formula))
    return replace(result, certificate=certificate(example) if settings.certificates else None)


def _caveat(ledger: Ledger) -> str:
    if ledger.floats:
        return f"{ledger.floats} computes in floats"
    if ledger.too_slow:
        return f"{ledger.too_slow} of the examples had to be set aside as too slow"
    return ""


def _tightness(ledger: Ledger) -> Tightness | None:
    work.begin_example()
    with suppress(work.TooSlow):
        return certified_tightness(ledger)
    return None


def _described(trial: Trial, subject: Subject) -> Witness:
    """With the values of its sides, unless more digits of those are too slow."""
    work.begin_example()
    with suppress(work.TooSlow):
        return describe(trial, violated_relation(trial), subject)
    with work.unlimited():
        return describe(trial, None, subject)


def _doubt(trial: Trial) -> str:
    with suppress(InputError):  # The example may be too large to stand in a formula.
        return doubt(trial)
    return "the conclusion is undefined, or its sides tie"


def _is_doubtful(trial: Trial) -> bool:
    return trial.status is Status.DOUBTFUL


def _with_example(cause: str, trial: Trial) -> str:
    example = "; ".join(line for line in python_source(trial.arguments).splitlines() if " = " in line)
    return f"{cause}, with {example}" if 0 < len(example) <= 240 else cause


def _sample_until_enough(ledger: Ledger) -> None:
    """A search may spend itself on one climb outside the premises, or among ties. That is no reason for `undecided`."""

    def sample(seconds: float, worthwhile: Callable[[], bool]) -> None:
        ledger.meter.extend(DEFAULT_EXAMPLES, seconds)
        with suppress(Found, Spent):
            while _obstacle(ledger) and not ledger.first.keys() & _ADVERSE and worthwhile():
                ledger.attempt()

    def lacks_only_time() -> bool:
        few = ledger.counts.total() < ENOUGH_EXAMPLES * (MOST_EXCUSED + 1)
        return few and ledger.counts[Status.UNDECIDED] <= MOST_EXCUSED

    ledger.screen = None
    sample(min(ledger.budget.seconds / 4, 2), lambda: True)
    sample(_OVERTIME_WHEN_SLOW * min(ledger.budget.seconds, DEFAULT_SECONDS), lacks_only_time)


def _obstacle(ledger: Ledger) -> str:
    """Why a search that found no fault does not pass."""
    counts, decided, tried = ledger.counts, ledger.decided, ledger.counts.total()
    if _DECIDED_FOR_EACH_OPEN * counts[Status.UNDECIDED] > decided:
        reason = ledger.first[Status.UNDECIDED].failure or "the two sides could not be told apart"
        return f"{counts[Status.UNDECIDED]} of {tried} examples could not be decided: {reason}"
    # A claim with few possible examples passes when the search has run out of new ones.
    exhausted = tried < ledger.attempts / 16 and 4 * decided >= tried
    if decided >= ENOUGH_EXAMPLES or (decided and exhausted):
        return ""
    failure = ledger.first[Status.FAILED].failure if counts[Status.FAILED] else None
    raised = f"; {counts[Status.FAILED]} ended in {type(failure).__name__}: {failure}" if failure else ""
    return f"only {decided} of {tried} examples met the premises and were decided{raised}"


def genome_of(arguments: Mapping[str, Any]) -> Genome:
    """A listed example as choices. Replaying them keeps it inside its strategies, whatever was listed."""
    genes = []
    for name, value in arguments.items():
        if isinstance(value, int):
            genes.append(Gene(name, "boolean" if isinstance(value, bool) else "integer", value))
        named = parts_of(value) or {"": matrix(value)}
        parts = [X for key, X in named.items() if key != ("H" if "C" in named else "B")]  # What a strategy draws.
        grids = tuple(map(grid_of, parts))
        genes += [Gene(name, "member", grids), Gene(name, "float", grids)]
    return tuple(genes)
