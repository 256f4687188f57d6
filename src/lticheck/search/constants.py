"""How tight an inequality is: the largest ratio of its sides that a search can certify."""

import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from lticheck.claims.model import Claim, Settings, describe_error
from lticheck.claims.results import Tightness, Verdict, Witness
from lticheck.errors import Undecided
from lticheck.exact.node import TooWide
from lticheck.search.budget import Budget
from lticheck.search.certify.judging import Status
from lticheck.search.certify.trials import Crash, Subject, Trial
from lticheck.search.certify.witness import describe
from lticheck.search.climb.steering import beyond_any_factor, log_ratio, steering_comparison, tightest
from lticheck.search.closed_forms import closed_form, trend
from lticheck.search.draw.genes import Genome
from lticheck.search.ledger import Ledger
from lticheck.search.sampled import SampledClaim
from lticheck.search.shrink.simplifying import Simplifier
from lticheck.search.slack import Cell, Slack
from lticheck.search.tightness import certified_tightness
from lticheck.watchdog import watching

DEFAULT_SECONDS = 4.0
_SECONDS_A_RUNG = 2.0
_MOST_GUESSES = 60
_WORTH_A_SIMPLER_WITNESS = 1e-8


@dataclass(frozen=True)
class BestConstant:
    id: str
    tightness: Tightness | None = None
    guess: str = ""
    """A formula near the ratio. Only a guess."""
    trend: str = ""
    examples: int = 0
    coverage: dict[str, int] = field(default_factory=dict)
    error: str = ""
    verdict: Verdict | None = None
    upper: float | None = None
    """A bound on the supremum from above: 1, if the claim is proved."""
    beyond_any_factor: Witness | None = None
    """A counterexample whose right side is not positive."""
    screened: int = 0
    by: tuple[str, ...] = ()
    cells: list[Cell] = field(default_factory=list)


def best_constant(claim: Claim, settings: Settings | None = None, *, by: Sequence[str] = ()) -> BestConstant:
    """Climb left / right past any counterexample, and for each value of the integers named in `by`."""
    found = climbed(claim, settings := settings or Settings(), by)
    if found.tightness is None or found.verdict:
        return found
    verdict = claim.check(Settings(seed=settings.seed, certificates=False)).verdict
    return replace(found, verdict=verdict, upper=1.0 if verdict is Verdict.PROVED and found.tightness.ratio else None)


def climbed(claim: Claim, settings: Settings, by: Sequence[str] = ()) -> BestConstant:
    """By search alone."""
    if not isinstance(sampled := claim.searchable, SampledClaim):
        return BestConstant(claim.id)
    if cause := sampled.birthplace.late_binding():
        return BestConstant(claim.id, error=cause)
    sampled.forget()
    try:
        with watching(settings.seconds, sampled.body.__code__.co_filename):
            return _measured(claim.id, sampled, settings, by)
    except Crash as crash:
        return BestConstant(claim.id, error=sampled.describe_crash(crash))
    except Exception as error:
        return BestConstant(claim.id, error=describe_error(error, sampled.body.__code__.co_filename))


def _measured(id: str, sampled: SampledClaim, settings: Settings, by: Sequence[str]) -> BestConstant:
    slack = Slack(sampled.subject, by, Random(settings.seed)) if by else None
    ledgers = _searches(sampled, settings, list(slack.subjects()) if slack else [])
    for ledger in ledgers if slack else ():
        for _, trial in ledger.best_ratios.values():
            slack.enter(trial)  # type: ignore[union-attr]
    whole = ledgers[0]
    for n, best in (item for ledger in ledgers[1:] for item in ledger.best_ratios.items()):
        whole.best_ratios[n] = max(best, whole.best_ratios.get(n, best), key=lambda pair: pair[0])
    _simplify_best(whole)
    hopeless = next(filter(None, (ledger.beyond_any_factor for ledger in ledgers)), None)
    found = BestConstant(
        id,
        tightness := certified_tightness(whole),
        examples=sum(ledger.decided for ledger in ledgers),
        screened=sum(ledger.screened for ledger in ledgers),
        coverage=dict(whole.coverage),
        verdict=Verdict.REFUTED if any(Status.VIOLATED in ledger.first for ledger in ledgers) else None,
        beyond_any_factor=_simplest_beyond_any_factor(whole, hopeless) if hopeless else None,
        by=slack.names if slack else (),
        cells=slack.cells if slack else [],
    )
    if tightness is None or tightness.ratio is None or hopeless:
        return found
    return replace(found, guess=closed_form(tightness.ratio), trend=trend(tightness.by_n))


def _searches(sampled: SampledClaim, settings: Settings, subjects: list[Subject]) -> list[Ledger]:
    """Up the ladder and down again. The extreme examples of one rung are usually good at the others."""
    seconds = settings.seconds or max(DEFAULT_SECONDS, _SECONDS_A_RUNG * len(subjects))
    turns = [*subjects, *reversed(subjects)] or [sampled.subject]
    ledgers: dict[Subject, Ledger] = {}
    for subject in turns:
        guesses = _best_genomes(ledgers.values())
        random = Random(f"{settings.seed} {sampled.id} {subject.pinned}")
        ledger = ledgers.setdefault(subject, Ledger(subject, random, Budget(), stop_on_violation=False))
        ledger.renew(Budget(seconds=seconds / len(turns), clock=time.perf_counter))
        sampled.search(ledger, guesses)
    for ledger in ledgers.values() if subjects else ():
        ledger.renew(Budget())
        for genome in _best_genomes(ledgers.values()):
            ledger.attempt(genome)
    ledgers[turns[0]].subject = sampled.subject
    return list(ledgers.values())


def _best_genomes(ledgers: Iterable[Ledger]) -> list[Genome]:
    """The latest first."""
    return [trial.genome for ledger in ledgers for _, trial in ledger.best_ratios.values()][::-1][:_MOST_GUESSES]


def _simplest_beyond_any_factor(ledger: Ledger, trial: Trial) -> Witness:
    def as_hopeless(trial: Trial) -> bool:
        return trial.status is Status.VIOLATED and tightest(steering_comparison(trial), beyond_any_factor)[0] > 0

    trial = Simplifier(ledger.subject, ledger.random, trial, keeps=as_hopeless, seconds=1.0).run()
    return describe(trial, tightest(steering_comparison(trial), beyond_any_factor)[1], ledger.subject)


def _simplify_best(ledger: Ledger) -> None:
    if not ledger.best_ratios:
        return
    top = max(value for value, _ in ledger.best_ratios.values())
    n = min((n for n, (value, _) in ledger.best_ratios.items() if value >= top - _WORTH_A_SIMPLER_WITNESS), key=str)
    value, best = ledger.best_ratios[n]

    def as_tight(trial: Trial) -> bool:
        return trial.decided and trial.n == n and _height(trial) >= value - _WORTH_A_SIMPLER_WITNESS

    simpler = Simplifier(ledger.subject, ledger.random, best, keeps=as_tight, seconds=1.0).run()
    ledger.best_ratios[n] = value, simpler


def _height(trial: Trial) -> float:
    try:
        return tightest(steering_comparison(trial), log_ratio)[0]
    except (TooWide, Undecided):
        return -math.inf
