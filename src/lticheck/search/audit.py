"""The power audit: would the search have noticed, had the claim been slightly too strong?"""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from lticheck.claims.model import Claim, Settings
from lticheck.claims.results import Verdict
from lticheck.exact.comparison import Comparison, Junction, Relation
from lticheck.exact.real import Real, real
from lticheck.search.certify.judging import Status
from lticheck.search.certify.trials import Crash, Subject
from lticheck.search.constants import climbed
from lticheck.search.inequalities import inequalities
from lticheck.search.sampled import SampledClaim
from lticheck.watchdog import watching

JUST_PAST = Fraction(999, 1000)


@dataclass(frozen=True)
class Probe:
    """One tightening of a claim, and whether the search refuted it."""

    tightening: str
    refuted: bool
    examples: int
    error: str = ""


@dataclass(frozen=True)
class Audit:
    id: str
    verdict: Verdict
    probes: list[Probe] = field(default_factory=list)
    coverage: dict[str, int] = field(default_factory=dict)
    message: str = ""


def power_audit(claim: Claim, settings: Settings | None = None) -> Audit | None:
    """None for a claim that has no examples to search."""
    sampled, settings = claim.searchable, replace(settings or Settings(), certificates=False)
    if not isinstance(sampled, SampledClaim):
        return None
    result = sampled.check(settings)
    audit = Audit(claim.id, result.verdict, coverage=result.coverage, message=result.message)
    if not result.verdict.holds:
        return audit
    return replace(
        audit, probes=[_probe(sampled, *tightening, settings) for tightening in _tightenings(sampled, settings)]
    )


def _tightenings(claim: SampledClaim, settings: Settings) -> list[tuple[Subject, str, Any]]:
    """What to tighten, the name of the probe, and the factor. A part that is always tight excuses no other."""
    listed = inequalities(claim.subject)
    # With several inequalities, nothing says which of them a known constant belongs to.
    if claim.sharp is not None and len(listed) == 1 and not listed[0].is_mixed and (only := listed[0].subject):
        factors = claim.sharp if isinstance(claim.sharp, Mapping) else {"known sharp constant": claim.sharp}
        return [(only, name, factor) for name, factor in factors.items()]
    # Another seed, so that the probe does not retrace the search that found the ratio.
    parts = climbed(claim, replace(settings, seed=settings.seed + 1)).parts
    found = []
    for k, (part, inequality) in enumerate(zip(parts, listed, strict=False), 1):
        if part.ratio and inequality.subject:
            which = f" for part {k}" if len(parts) > 1 else ""
            name = f"largest ratio found{which}, {part.ratio:.6g}"
            found.append((inequality.subject, name, Fraction(part.ratio)))
    return found


def _probe(claim: SampledClaim, subject: Subject, name: str, factor: Any, settings: Settings) -> Probe:
    needs = list(inspect.signature(factor).parameters) if callable(factor) else []

    def tightened(conclusion: Comparison, arguments: dict[str, Any]) -> Comparison:
        value = factor(**{need: arguments[need] for need in needs}) if callable(factor) else factor
        return _scaled(conclusion, JUST_PAST * real(value))

    ledger = claim.ledger(settings)
    ledger.subject = subject.adjusted(tightened)
    try:
        with watching(settings.seconds, claim.body.__code__.co_filename):
            claim.search(ledger)
    except Crash as crash:
        return Probe(name, False, ledger.decided, claim.describe_crash(crash))
    return Probe(name, Status.VIOLATED in ledger.first, ledger.decided)


def _scaled(comparison: Comparison, factor: Real) -> Comparison:
    if isinstance(comparison, Junction):
        return Junction(comparison.kind, *(_scaled(part, factor) for part in comparison.parts))
    if isinstance(comparison, Relation) and comparison.symbol in ("<=", "<"):
        # A right side that is not positive has no ratio, and stays as it is.
        right = comparison.right
        return Relation(comparison.left, comparison.symbol, right * factor) if right.refined(0.5) > 0 else comparison
    return comparison
