"""Certified lower bounds on how tight an inequality is, from the best examples of a search."""

import math
import sys
from collections.abc import Callable

from flint import arb

from lticheck.claims.results import Tightness
from lticheck.errors import Undecided
from lticheck.exact.comparison import Relation
from lticheck.exact.node import TooWide
from lticheck.exact.precision import REFINED, SECOND, working_precision
from lticheck.exact.real import Real
from lticheck.quantities.uncontrollability import Distance
from lticheck.search.certify.trials import Subject, Trial
from lticheck.search.certify.witness import describe
from lticheck.search.climb.steering import steering_comparison, tightest
from lticheck.search.inequalities import is_one_inequality
from lticheck.search.ledger import Ledger

_MOST_STATES = 10


def certified_tightness(ledger: Ledger) -> Tightness | None:
    ratios = [(*_certified(trial, _ratio), trial) for _, trial in ledger.best_ratios.values()]
    ratios = [entry for entry in ratios if entry[0] > -math.inf]
    if ratios:
        ratio, relation, best = max(ratios, key=lambda entry: (entry[0], -(entry[2].n or 0)))
        by_n = {trial.n: value for value, _, trial in ratios if trial.n is not None}
        witness, by_n = describe(best, relation, ledger.subject), dict(sorted(by_n.items()))
        return Tightness(witness, ratio=ratio, by_n=by_n, of_several=_has_parts(best, ledger.subject))
    if ledger.best_gap:
        gap, relation = _certified(best := ledger.best_gap[1], _gap)
        if gap > -math.inf:
            return Tightness(
                describe(best, relation, ledger.subject), gap=gap, of_several=_has_parts(best, ledger.subject)
            )
    return None


def _has_parts(trial: Trial, subject: Subject) -> bool:
    if subject.statement:
        return not is_one_inequality(subject.statement.conclusion)
    return len(steering_comparison(trial).relations()) > 1


def certified_ratio(trial: Trial) -> float:
    return _certified(trial, _ratio)[0]


def _certified(trial: Trial, measure: Callable[[Relation], float]) -> tuple[float, Relation | None]:
    def bound(relation: Relation) -> float:
        try:
            return measure(relation) if relation.symbol in ("<=", "<") else -math.inf
        except (TooWide, Undecided):
            return -math.inf

    return tightest(steering_comparison(trial), bound)


def _ratio(relation: Relation) -> float:
    if not _enclosure(relation.right, 0.5) > 0:
        return -math.inf
    return 1.0 if relation.sign(patient=False) == 0 else _lower_bound(relation.left / relation.right)


def _gap(relation: Relation) -> float:
    return _lower_bound(relation.left - relation.right)


def _enclosure(value: Real, rtol: float) -> arb:
    """More digits of a large pair's distance can take minutes, and no verdict needs them."""
    distances = (part for part in value.descendants() if isinstance(part, Distance)) if value.has_distance else ()
    if all(len(part.args[0]) <= _MOST_STATES for part in distances):
        return value.refined(rtol)
    return value.ball(REFINED) if (first := value.ball()).rel_accuracy_bits() > 0 else first


def _lower_bound(value: Real) -> float:
    """A float that is not above the value, even as printed."""
    ball = _enclosure(value, 1e-5 if value.has_distance else 1e-12)
    with working_precision(SECOND):
        lower: arb = ball.lower()
    bound = min(float(lower), sys.float_info.max)
    if lower.is_integer() and lower == bound and abs(bound) < 2**53:
        return bound
    below = math.nextafter(math.nextafter(bound, -math.inf), -math.inf)
    return max(below, 0.0) if lower >= 0 else below
