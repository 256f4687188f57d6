"""Claims that are checked by searching their strategies for a counterexample."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from lticheck.claims.model import Claim, Details, Settings, describe_error
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.control.system import System
from lticheck.errors import InputError
from lticheck.exact.matrix import matrix
from lticheck.search import store
from lticheck.search.counterexample import confirmed_example, violated_relation
from lticheck.search.explore import Explorer
from lticheck.search.genes import Gene, Genome
from lticheck.search.ledger import Budget, Found, Ledger, Spent
from lticheck.search.shrinking import Shrinker
from lticheck.search.tightness import certified_tightness
from lticheck.search.trials import Crash, Source, Status, Subject, Trial
from lticheck.search.witness import describe, python_source
from lticheck.strategies.grids import grid_of

DEFAULT_EXAMPLES = 4000
DEFAULT_SECONDS = 10.0
"""A default search also ends after this long for every DEFAULT_EXAMPLES examples, should they be slow."""
ENOUGH_EXAMPLES = 20

_ROUNDED = (
    "an example fails, but only through floats that the claim computed, which certify nothing; "
    "use lticheck's norm, sqrt, log, ... and real(k) / 3 in place of float(), math, NumPy and k / 3, "
    "and leave floats that only choose an example to its strategy"
)


class SampledClaim(Claim):
    evidence = Evidence.CERTIFIED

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

    @property
    def searchable(self) -> "SampledClaim":
        return self

    @cached_property
    def subject(self) -> Subject:
        return Subject(self.body, self.sources)

    def decide(self, settings: Settings) -> Result:
        ledger = self.ledger(settings)
        try:
            guesses = [] if settings.fresh else [*map(_genome_of, self.known), *store.load(self._store_key)]
            guess = self.search(ledger, guesses)
            if settings.seconds is None and Status.VIOLATED not in ledger.first:
                _sample_until_enough(ledger)
        except Crash as crash:
            return replace(self._tally(ledger, Verdict.ERROR), message=self.describe_crash(crash))
        if Status.VIOLATED not in ledger.first:
            verdict, message = _verdict_without_counterexample(ledger)
            return replace(self._tally(ledger, verdict), message=message, tightness=certified_tightness(ledger))
        trial = ledger.first[Status.VIOLATED]
        if not guess:
            trial = Shrinker(self.subject, ledger.random, trial).run()
            store.save(self._store_key, trial.genome)
        return self._refutation(ledger, trial, settings)

    def ledger(self, settings: Settings, *, stop_on_violation: bool = True) -> Ledger:
        default = Budget(self.examples, DEFAULT_SECONDS * max(1, self.examples / DEFAULT_EXAMPLES), time.process_time)
        budget = default if settings.seconds is None else Budget(seconds=settings.seconds)
        return Ledger(self.subject, Random(f"{settings.seed} {self.id}"), budget, stop_on_violation=stop_on_violation)

    def search(self, ledger: Ledger, guesses: Iterable[Genome] = ()) -> bool:
        """Search until the ledger stops it. Returns whether one of the guesses did."""
        explorer, guessing = Explorer(ledger), True
        try:
            with np.errstate(all="ignore"):  # An overflow in steering only misleads one step.
                for guess in guesses:
                    explorer.keep(ledger.attempt(guess))
                guessing = False
                explorer.run()
        except (Found, Spent):
            return guessing

    def describe_crash(self, crash: Crash) -> str:
        assert crash.__cause__ is not None
        cause = describe_error(crash.__cause__, self.body.__code__.co_filename)
        example = "; ".join(line for line in python_source(crash.trial.arguments).splitlines() if " = " in line)
        return f"{cause}, with {example}" if 0 < len(example) <= 240 else cause

    @property
    def _store_key(self) -> str:
        return f"{self.body.__code__.co_filename} {self.id}"

    def _tally(self, ledger: Ledger, verdict: Verdict) -> Result:
        return Result(
            id=self.id,
            verdict=verdict,
            evidence=self.evidence,
            examples=ledger.decided,
            undecided=ledger.counts[Status.UNDECIDED] + ledger.counts[Status.ROUNDED],
            ties=ledger.counts[Status.TIED],
            discarded=ledger.counts[Status.DISCARDED],
            coverage=dict(ledger.coverage),
        )

    def _refutation(self, ledger: Ledger, trial: Trial, settings: Settings) -> Result:
        example = confirmed_example(self.id, self.statement, trial)
        result = replace(self._tally(ledger, Verdict.REFUTED), counterexample=describe(trial, violated_relation(trial)))
        if not settings.certificates:
            return result
        from lticheck.certificates import certificate

        return replace(result, certificate=certificate(example))


def _sample_until_enough(ledger: Ledger) -> None:
    """A short search may spend itself on one climb outside the premises. That is no reason for `undecided`."""
    ledger.budget = replace(ledger.budget, attempts=max(ledger.budget.attempts, DEFAULT_EXAMPLES))
    with suppress(Found, Spent):
        while _verdict_without_counterexample(ledger)[0] is Verdict.UNDECIDED:
            ledger.attempt()


def _verdict_without_counterexample(ledger: Ledger) -> tuple[Verdict, str]:
    counts, decided = ledger.counts, ledger.decided
    if counts[Status.ROUNDED]:
        return Verdict.ERROR, _ROUNDED
    tried = counts.total()
    # A claim with few possible examples passes when the search has run out of new ones.
    exhausted = tried < ledger.attempts / 4 and 4 * decided >= tried
    if decided and (decided >= ENOUGH_EXAMPLES or exhausted) and 4 * decided >= counts[Status.UNDECIDED]:
        return Verdict.PASSED, ""
    if counts[Status.UNDECIDED] > decided:
        reason = ledger.first[Status.UNDECIDED].reason or "the two sides could not be told apart"
        return Verdict.UNDECIDED, f"{counts[Status.UNDECIDED]} of {tried} examples could not be decided: {reason}"
    return Verdict.UNDECIDED, f"only {decided} of {tried} examples met the premises and were decided"


def _genome_of(arguments: Mapping[str, Any]) -> Genome:
    """A listed example as choices. Replaying them keeps it inside its strategies, whatever was listed."""
    genes = []
    for name, value in arguments.items():
        if isinstance(value, int):
            genes.append(Gene(name, "boolean" if isinstance(value, bool) else "integer", value))
        parts = (value.A, value.H) if isinstance(value, System) else (matrix(value),)
        grids = tuple(map(grid_of, parts))
        genes += [Gene(name, "member", grids), Gene(name, "float", grids)]
    return tuple(genes)


def claim(
    id: str,
    *,
    examples: int = DEFAULT_EXAMPLES,
    known: Sequence[Mapping[str, Any]] = (),
    sharp: Any = None,
    **keywords: Any,
) -> Callable[[Callable[..., Any]], SampledClaim]:
    """Declare that the decorated function's comparison holds for all arguments that the strategies can draw.

    `examples` is the size of a default search, `known` lists arguments to try first, and `sharp` is the known supremum
    of left / right, for the power audit. Keywords that name a field of `Details` describe the claim; the others are
    strategies, or functions of earlier arguments that return one.
    """
    if callable(id):
        raise InputError('a claim needs an id, as in @claim("my-bound", ...)')
    details = Details.take_from(keywords)
    return lambda body: SampledClaim(id, body, details, keywords, examples=examples, known=known, sharp=sharp)
