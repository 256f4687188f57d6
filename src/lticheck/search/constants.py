"""How tight an inequality is: the largest ratio of its sides that a search can certify."""

import math
from dataclasses import dataclass, field, replace

from lticheck.claims.model import Claim, Settings, describe_error
from lticheck.claims.results import Tightness
from lticheck.errors import Undecided
from lticheck.exact.node import TooWide
from lticheck.search.closed_forms import closed_form, trend
from lticheck.search.ledger import Ledger
from lticheck.search.sampled import SampledClaim
from lticheck.search.simplifying import Simplifier
from lticheck.search.steering import log_ratio, steering_comparison, tightest
from lticheck.search.tightness import certified_tightness
from lticheck.search.trials import Crash, Trial
from lticheck.watchdog import watching

DEFAULT_SECONDS = 4.0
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


def best_constant(claim: Claim, settings: Settings | None = None) -> BestConstant:
    """Climb left / right, by search alone and past any counterexample."""
    sampled, settings = claim.searchable, settings or Settings()
    if not isinstance(sampled, SampledClaim):
        return BestConstant(claim.id)
    try:
        ledger = sampled.ledger(replace(settings, seconds=settings.seconds or DEFAULT_SECONDS), stop_on_violation=False)
        with watching(settings.seconds, sampled.body.__code__.co_filename):
            sampled.search(ledger)
            _simplify_best(ledger)
            tightness = certified_tightness(ledger)
    except Crash as crash:
        return BestConstant(claim.id, error=sampled.describe_crash(crash))
    except Exception as error:
        return BestConstant(claim.id, error=describe_error(error, sampled.body.__code__.co_filename))
    found = BestConstant(claim.id, tightness, examples=ledger.decided, coverage=dict(ledger.coverage))
    if tightness is None or tightness.ratio is None:
        return found
    return replace(found, guess=closed_form(tightness.ratio), trend=trend(tightness.by_n))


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
