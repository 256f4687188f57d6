"""The one door through which a search tries examples: it counts them, keeps the best, and ends the search."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from random import Random

from lticheck.errors import Undecided
from lticheck.exact.node import TooWide
from lticheck.exact.precision import SECOND
from lticheck.search.budget import Budget, Meter
from lticheck.search.certify.judging import Status
from lticheck.search.certify.trials import Subject, Trial
from lticheck.search.climb.steering import beyond_any_factor, gap, log_ratio, steering_comparison, tightest
from lticheck.search.draw.arguments import leaves
from lticheck.search.draw.genes import Gene, Genome, fingerprint
from lticheck.search.draw.places import entry_count, shape_of
from lticheck.strategies.regions import regions

ENOUGH_EXAMPLES = 20
_PATIENT_TIES = 3
_LARGE = 200
MOST_EXCUSED = 4
"""The time of so many examples that were too slow is given back to the search."""
_AUDIT_SPACING = 1.5
_MOST_INSPECTED = 400
_MOST_REMEMBERED = 2_000_000
_SCREENED = 0.8
"""The screen's share of a search."""
_SCREENED_FOR_A_CONSTANT = 0.4
"""Best constants often sit at exact structures, which edits reach and floats only near."""


class Found(Exception):
    def __init__(self, trial: Trial) -> None:
        self.trial = trial


class Ledger:
    def __init__(
        self,
        subject: Subject,
        random: Random,
        budget: Budget,
        *,
        stop_on_violation: bool = True,
        admit: Callable[[Genome], bool] | None = None,
    ) -> None:
        self.subject, self.random = subject, random
        self.stop_on_violation = stop_on_violation
        self.attempts = self.numerical = self.screened = self.too_slow = 0
        self.screen: Iterator[tuple[int, float]] | None = None
        """Takes its turns between attempts. Each step gives the examples screened, and the microseconds of work."""
        self.floats = ""
        """What made the first numerical example so."""
        self.counts: Counter[Status] = Counter()
        """Of distinct examples."""
        self.coverage: Counter[str] = Counter()
        self.first: dict[Status, Trial] = {}
        self.admitted: dict[tuple[tuple[int, ...], ...], Genome] = {}
        """For each choice of the matrices' shapes, the latest example that met the premises."""
        self.best_ratios: dict[int | None, tuple[float, Trial]] = {}
        """For each dimension, the largest log(left / right) and its example."""
        self.best_gap: tuple[float, Trial] | None = None
        self.beyond_any_factor: Trial | None = None
        self._admit = admit
        self._close_calls = 0
        self._next_audit: Counter[Status] = Counter()
        self._seen: set[int] = set()
        self.renew(budget)

    @property
    def decided(self) -> int:
        return sum(self.counts[status] for status in (Status.HELD, Status.TIED, Status.VIOLATED, Status.SUSPECT))

    def renew(self, budget: Budget) -> None:
        """A new budget, from now on."""
        self.budget, self.screen = budget, None
        self.meter = Meter(budget, _SCREENED if self.stop_on_violation else _SCREENED_FOR_A_CONSTANT)

    def _let_screen_catch_up(self, screen: Iterator[tuple[int, float]]) -> None:
        self.screen = None  # Its own proposals come through `attempt`.
        while self.meter.screen_is_behind():
            self.meter.stop_if_spent()
            started = time.perf_counter()
            if (work := next(screen, None)) is None:
                return
            self.screened += work[0]
            self.meter.charge_screen(work[1], time.perf_counter() - started)
        self.screen = screen

    def attempt(self, genes: Iterable[Gene] = (), *, again: bool = False, lenient: bool = False) -> Trial:
        """Run one example. One seen before is skipped, unless wanted `again`, and is never counted twice."""
        if self.screen:
            self._let_screen_catch_up(self.screen)
        self.meter.stop_if_spent()
        self.attempts += 1
        new = True

        def admit(genome: Genome) -> bool:
            nonlocal new
            if self._admit and not self._admit(genome):
                return False
            key = fingerprint(genome)
            new = key not in self._seen
            if len(self._seen) < _MOST_REMEMBERED:
                self._seen.add(key)
            return new or again

        began = time.perf_counter()
        trial = self.subject.run(genes, self.random, patient=self._is_patient, lenient=lenient, admit=admit)
        self.meter.charge_attempt(in_full=trial.status is not Status.SKIPPED and trial.conclusion is not None)
        if trial.too_slow and new:
            self.too_slow += 1
            if self.too_slow <= MOST_EXCUSED and not self._admit:  # Shrinking keeps to its own time.
                self.meter.excuse(time.perf_counter() - began)
        stops = trial.status is Status.VIOLATED and self.stop_on_violation
        if stops or (new and self._is_due_for_audit(trial)):
            trial = self.subject.audited(trial)
        relations = [] if trial.conclusion is None else trial.conclusion.relations()
        self._close_calls += any(relation.bits >= SECOND for relation in relations)
        if new and trial.status is not Status.SKIPPED:
            self._enter(trial)
        # Where some examples are exact, one of those may yet refute.
        only_floats = trial.status is Status.SUSPECT and self.numerical == self.decided
        if self.stop_on_violation and (trial.status is Status.VIOLATED or only_floats):
            raise Found(trial)
        return trial

    def _is_due_for_audit(self, trial: Trial) -> bool:
        """The first examples of each status, and then ever fewer until the search ends."""
        seen = self.counts[trial.status]
        if seen < self._next_audit[trial.status]:
            return False
        self._next_audit[trial.status] = 1 + int(seen * (_AUDIT_SPACING if trial.decided else _AUDIT_SPACING**4))
        return True

    def _is_patient(self, genome: Genome) -> bool:
        """Most ties of a claim are alike, so only some are followed to the last precision, which is dear."""
        if (size := entry_count(genome)) > _LARGE:
            return (self._close_calls + 1) % size == 0
        return self._close_calls < min(_PATIENT_TIES, self.budget.attempts / 100) or self._close_calls % 32 == 0

    def _enter(self, trial: Trial) -> None:
        self.counts[trial.status] += 1
        self.first.setdefault(trial.status, trial)
        if not trial.decided:
            return
        if len(self.admitted) < _MOST_INSPECTED:
            self.admitted[shape_of(trial.genome)] = trial.genome
        self.numerical, self.floats = self.numerical + bool(trial.trace.numerical), self.floats or trial.trace.numerical
        with suppress(TooWide, Undecided):
            if not trial.trace.numerical:
                self._measure(trial)
            inspected = self.coverage["inspected"]
            if inspected < _MOST_INSPECTED and self.decided > inspected * (8 + inspected // 2):
                self.coverage.update(["inspected", *regions(leaves(trial.arguments.values()))])

    def _measure(self, trial: Trial) -> None:
        comparison = steering_comparison(trial)
        value, n = tightest(comparison, log_ratio)[0], trial.n
        if value > self.best_ratios.get(n, (-math.inf,))[0]:
            self.best_ratios[n] = value, trial
        if (
            trial.status is Status.VIOLATED
            and not self.beyond_any_factor
            and tightest(comparison, beyond_any_factor)[0] > 0
        ):
            self.beyond_any_factor = trial
        if not self.best_ratios and (value := tightest(comparison, gap)[0]) > (self.best_gap or (-math.inf,))[0]:
            self.best_gap = value, trial
