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
from lticheck.search.dimensions import climb_each_dimension
from lticheck.search.draw.genes import Genome
from lticheck.search.inequalities import Inequality, inequalities
from lticheck.search.ledger import Ledger
from lticheck.search.sampled import SampledClaim
from lticheck.search.shrink.simplifying import Simplifier
from lticheck.search.slack import Cell, Slack
from lticheck.search.tightness import certified_tightness
from lticheck.watchdog import watching

DEFAULT_SECONDS = 4.0
_SECONDS_A_RUNG = 2.0
_SHARE_OF_DIMENSIONS = 0.5
_MOST_GUESSES = 60
_WORTH_A_SIMPLER_WITNESS = 1e-8


@dataclass(frozen=True)
class Part:
    """One inequality of a conclusion."""

    formula: str = ""
    maths: str = ""
    """The formula in Unicode."""
    is_testable: bool = True
    is_conditional: bool = False
    is_mixed: bool = False
    """As for an `Inequality`."""
    tightness: Tightness | None = None
    beyond_one_state: Tightness | None = None
    """For n >= 2, if the ratio is smaller there. Most bounds are equalities for n = 1, which says little of them."""
    guess: str = ""
    """A formula near the ratio. Only a guess."""
    trend: str = ""
    beyond_any_factor: Witness | None = None
    """A counterexample whose right side is not positive."""
    by: tuple[str, ...] = ()
    cells: list[Cell] = field(default_factory=list)

    @property
    def ratio(self) -> float | None:
        return self.tightness.ratio if self.tightness else None


@dataclass(frozen=True)
class BestConstant:
    id: str
    parts: list[Part] = field(default_factory=list)
    examples: int = 0
    coverage: dict[str, int] = field(default_factory=dict)
    error: str = ""
    verdict: Verdict | None = None
    screened: int = 0

    @property
    def tightest(self) -> Part:
        """The part that needs the largest factor. An empty one if some part cannot be measured: it may be the bound."""
        if not self.parts or not all(part.is_testable for part in self.parts):
            return Part()
        return max(self.parts, key=lambda x: (bool(x.beyond_any_factor), x.ratio or 0, bool(x.tightness)))

    @property
    def upper(self) -> float | None:
        """A bound on the supremum from above: 1, if the claim is one inequality and is proved."""
        return 1.0 if self.verdict is Verdict.PROVED and len(self.parts) == 1 and self.parts[0].ratio else None

    tightness = property(lambda self: self.tightest.tightness)
    guess = property(lambda self: self.tightest.guess)
    trend = property(lambda self: self.tightest.trend)
    beyond_any_factor = property(lambda self: self.tightest.beyond_any_factor)
    by = property(lambda self: self.tightest.by)
    cells = property(lambda self: self.tightest.cells)


def best_constant(claim: Claim, settings: Settings | None = None, *, by: Sequence[str] = ()) -> BestConstant:
    """Climb left / right of each inequality past any counterexample, and for each value of the integers in `by`."""
    found = climbed(claim, settings := settings or Settings(), by)
    if found.verdict or not any(part.tightness for part in found.parts):
        return found
    return replace(found, verdict=claim.check(Settings(seed=settings.seed, certificates=False)).verdict)


def climbed(claim: Claim, settings: Settings, by: Sequence[str] = ()) -> BestConstant:
    """By search alone."""
    if not isinstance(sampled := claim.searchable, SampledClaim):
        return BestConstant(claim.id)
    if cause := sampled.birthplace.late_binding():
        return BestConstant(claim.id, error=cause)
    sampled.forget()
    try:
        with watching(settings.seconds, sampled.body.__code__.co_filename):
            return _part_by_part(claim.id, sampled, settings, by)
    except Crash as crash:
        return BestConstant(claim.id, error=sampled.describe_crash(crash))
    except Exception as error:
        return BestConstant(claim.id, error=describe_error(error, sampled.body.__code__.co_filename))


def _part_by_part(id: str, sampled: SampledClaim, settings: Settings, by: Sequence[str]) -> BestConstant:
    listed = inequalities(sampled.subject)
    subjects = list(dict.fromkeys(inequality.subject for inequality in listed if inequality.subject))
    measured, ledgers = dict[Subject | None, Part]({None: Part(is_testable=False)}), list[Ledger]()
    for subject in subjects:
        slack = Slack(subject, by, Random(settings.seed)) if by else None
        rungs = list(slack.subjects()) if slack else []
        default = max(DEFAULT_SECONDS / len(subjects), _SECONDS_A_RUNG * max(1, len(rungs)))
        seconds = settings.seconds / len(subjects) if settings.seconds else default
        searches = _searches(sampled, [*rungs, *reversed(rungs)] or [subject], settings.seed, seconds)
        measured[subject] = _measured(subject, searches, slack)
        ledgers += searches
    return BestConstant(
        id,
        [_named(measured[x.subject], x) for x in listed],
        examples=sum(ledger.decided for ledger in ledgers),
        screened=sum(ledger.screened for ledger in ledgers),
        coverage=dict(ledgers[0].coverage) if ledgers else {},
        verdict=Verdict.REFUTED if any(Status.VIOLATED in ledger.first for ledger in ledgers) else None,
    )


def _named(part: Part, inequality: Inequality) -> Part:
    part = replace(part, formula=inequality.formula, maths=inequality.maths)
    return replace(part, is_conditional=inequality.is_conditional, is_mixed=inequality.is_mixed)


def _measured(subject: Subject, searches: dict[Ledger, set[int]], slack: Slack | None) -> Part:
    """`searches` holds, for each search, the dimensions that it had no time to climb."""
    whole, *others = searches
    for ledger, passed_over in searches.items() if slack else ():
        for n, (_, trial) in ledger.best_ratios.items():
            if n not in passed_over:
                slack.enter(trial)  # type: ignore[union-attr]
    for n, best in (item for ledger in others for item in ledger.best_ratios.items()):
        whole.best_ratios[n] = max(best, whole.best_ratios.get(n, best), key=lambda pair: pair[0])
    whole.subject = subject
    tightness, larger = _with_and_without_one_state(whole)
    hopeless = next(filter(None, (ledger.beyond_any_factor for ledger in searches)), None)
    if tightness:
        passed_over = set().union(*searches.values())
        tightness = replace(tightness, by_n={n: x for n, x in tightness.by_n.items() if n not in passed_over})
    part = Part(
        tightness=tightness,
        beyond_any_factor=_simplest_beyond_any_factor(whole, hopeless) if hopeless else None,
        by=slack.names if slack else (),
        cells=slack.cells if slack else [],
    )
    if tightness is None or tightness.ratio is None or hopeless:
        return part
    return replace(part, beyond_one_state=larger, guess=closed_form(tightness.ratio), trend=trend(tightness.by_n))


def _with_and_without_one_state(ledger: Ledger) -> tuple[Tightness | None, Tightness | None]:
    """The second only if n = 1 alone reaches the first, and does not refute the claim."""
    _simplify_best(ledger, [n for n in ledger.best_ratios if n != 1])
    if 1 not in ledger.best_ratios:
        return certified_tightness(ledger), None
    one_state = ledger.best_ratios.pop(1)
    larger = certified_tightness(ledger) if ledger.best_ratios else None
    ledger.best_ratios[1] = one_state
    if larger is None or not larger.ratio or one_state[0] > math.log(larger.ratio) + _WORTH_A_SIMPLER_WITNESS:
        _simplify_best(ledger, [1])
    whole = certified_tightness(ledger)
    if whole is None or larger is None or not (whole.ratio and larger.ratio):
        return whole, None
    if larger.ratio >= whole.ratio * (1 - _WORTH_A_SIMPLER_WITNESS):
        return replace(whole, witness=larger.witness, ratio=larger.ratio) if whole.ratio <= 1 else whole, None
    return whole, larger if whole.ratio <= 1 else None


def _searches(sampled: SampledClaim, turns: list[Subject], seed: int, seconds: float) -> dict[Ledger, set[int]]:
    """Up the ladder and down again. The extreme examples of one rung are usually good at the others."""
    ledgers: dict[Subject, Ledger] = {}
    for subject in turns:
        guesses = _best_genomes(ledgers.values())
        random = Random(f"{seed} {sampled.id} {subject.pinned}")
        ledger = ledgers.setdefault(subject, Ledger(subject, random, Budget(), stop_on_violation=False))
        ledger.renew(Budget(seconds=(1 - _SHARE_OF_DIMENSIONS) * seconds / len(turns), clock=time.perf_counter))
        sampled.search(ledger, guesses)
    passed_over = {}
    for ledger in ledgers.values():
        ledger.renew(Budget())
        passed_over[ledger] = climb_each_dimension(ledger, _SHARE_OF_DIMENSIONS * seconds / len(ledgers))
    for ledger in ledgers.values() if len(ledgers) > 1 else ():
        for genome in _best_genomes(ledgers.values()):
            ledger.attempt(genome)
    return passed_over


def _best_genomes(ledgers: Iterable[Ledger]) -> list[Genome]:
    """The latest first."""
    return [trial.genome for ledger in ledgers for _, trial in ledger.best_ratios.values()][::-1][:_MOST_GUESSES]


def _simplest_beyond_any_factor(ledger: Ledger, trial: Trial) -> Witness:
    def as_hopeless(trial: Trial) -> bool:
        return trial.status is Status.VIOLATED and tightest(steering_comparison(trial), beyond_any_factor)[0] > 0

    trial = Simplifier(ledger.subject, ledger.random, trial, keeps=as_hopeless, seconds=1.0).run()
    return describe(trial, tightest(steering_comparison(trial), beyond_any_factor)[1], ledger.subject)


def _simplify_best(ledger: Ledger, dimensions: list[int | None]) -> None:
    if not dimensions:
        return
    top = max(ledger.best_ratios[n][0] for n in dimensions)
    n = min((n for n in dimensions if ledger.best_ratios[n][0] >= top - _WORTH_A_SIMPLER_WITNESS), key=lambda n: n or 0)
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
