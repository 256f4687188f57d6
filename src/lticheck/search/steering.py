"""How near an example came to breaking its claim, in floats. These numbers steer and never decide."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from flint import arb

from lticheck.errors import Undecided
from lticheck.exact.comparison import Comparison, Junction, Relation
from lticheck.exact.float_spectra import midpoint
from lticheck.exact.node import TooWide
from lticheck.exact.precision import REFINED, SECOND, STEERING, THIRD
from lticheck.exact.real import Real
from lticheck.search.trials import Status, Trial

WORST = -1e4
INFEASIBLE = -100.0
"""Examples that fail a premise score below this, and all others above."""
LEVEL = 1e-11
"""Scores this near zero are equalities, as far as floats can tell."""
_DEEPEST_SUM = 6


@dataclass(frozen=True)
class Compass:
    """One way to score examples: zero at equality, positive where the claim fails."""

    by_ratio: bool = False
    """Climb left / right itself, rather than the balance of all positive and negative terms."""
    focus: int | None = None
    """Climb one part of a conjunction, so that a part that is always tight cannot hide the others."""

    def __call__(self, trial: Trial) -> float:
        try:
            if trial.status is Status.DISCARDED:
                return self._premise_score(trial)
            if trial.conclusion is None or (trial.status is Status.UNDECIDED and trial.reason):
                return WORST
            score = self._score(steering_comparison(trial))
        except (TooWide, Undecided):
            return WORST
        if trial.status is Status.UNDECIDED and score > -1e-6:
            return WORST
        score = max(score, 0.0) if trial.status is Status.VIOLATED else min(score, 0.0)
        return math.copysign(min(math.log1p(abs(score)), 50.0), score)

    def _score(self, comparison: Comparison) -> float:
        if isinstance(comparison, Relation):
            return self._relation_score(comparison)
        if not isinstance(comparison, Junction) or not comparison.parts:
            return -1.0
        if comparison.kind == "or":
            return min(map(self._score, comparison.parts))
        if self.focus is not None:
            return self._score(comparison.parts[self.focus % len(comparison.parts)])
        scores = list(map(self._score, comparison.parts))
        return max([score for score in scores if abs(score) > LEVEL] or scores)

    def _relation_score(self, relation: Relation) -> float:
        if self.by_ratio and (value := log_ratio(relation)) > -math.inf:
            return value
        score = balance(relation)
        return abs(score) if relation.symbol == "==" else -abs(score) if relation.symbol == "!=" else score

    def _premise_score(self, trial: Trial) -> float:
        premises = [decision for decision in trial.trace.decisions if decision.role == "premise"]
        if not premises or premises[-1].truth:
            return WORST
        violation = Compass()._score(premises[-1].comparison)
        return INFEASIBLE - 10 * max(0, 20 - len(premises)) - min(math.log1p(abs(violation)), 10.0)


def steering_comparison(trial: Trial) -> Comparison:
    """The conclusion; or, for a plain bool such as `all(...)` returns, the comparisons that made it."""
    assert trial.conclusion is not None
    if trial.conclusion.relations():
        return trial.conclusion
    return Junction("and", *(decision.comparison for decision in trial.trace.decisions if decision.role == "branch"))


def estimate(value: Real, relation: Relation) -> arb:
    ball = value.ball(STEERING if value.rough or relation.bits <= REFINED else relation.bits)
    if ball.rel_accuracy_bits() < 24 and not value.rough:
        ball = value.ball(max(SECOND, relation.bits))
        if ball.rel_accuracy_bits() < 24:
            return arb(0) if ball.contains(0) else value.ball(THIRD).mid()
    return ball.mid()


def _log_quotient(top: arb, bottom: arb) -> float:
    quotient = top / bottom
    value = float(quotient)
    return math.log(value) if 1e-300 < value < 1e300 else float(quotient.log())


def log_ratio(relation: Relation) -> float:
    """log(left / right) for an inequality with positive sides, and -inf otherwise."""
    if relation.symbol not in ("<=", "<"):
        return -math.inf
    left, right = estimate(relation.left, relation), estimate(relation.right, relation)
    return _log_quotient(left, right) if left > 0 and right > 0 else -math.inf


def gap(relation: Relation) -> float:
    if relation.symbol not in ("<=", "<"):
        return -math.inf
    return float(estimate(relation.left, relation) - estimate(relation.right, relation))


def balance(relation: Relation) -> float:
    """log(P / N), where left - right = P - N with P and N sums of positive terms. Free of scale, unlike the gap."""
    if relation.right.op.name == "eig_min" and relation.left._exact == 0:
        return _semidefinite_balance(relation)
    positive = negative = arb(0)
    for sign, term in (*_terms(relation.left, 1, _DEEPEST_SUM), *_terms(relation.right, -1, _DEEPEST_SUM)):
        value = sign * estimate(term, relation)
        if value > 0:
            positive += value
        else:
            negative -= value
    if positive > 0 and negative > 0:
        return _log_quotient(positive, negative)
    return float((positive - negative).asinh())


def _terms(value: Real, sign: int, reach: int) -> Iterator[tuple[int, Real]]:
    signs = {"add": (sign, sign), "subtract": (sign, -sign), "negate": (-sign,)}.get(value.op.name)
    if signs is None or not reach:
        yield sign, value
    else:
        for operand, operand_sign in zip(value.args, signs, strict=True):
            yield from _terms(operand, operand_sign, reach - 1)


def _semidefinite_balance(relation: Relation) -> float:
    """For X ⪯ Y, the log of the least t with X ⪯ t Y. Failing that, the least eigenvalue against the size."""
    difference = relation.right.args[0]
    difference = difference.args[0] if difference.op.name == "symmetric_part" else difference
    D, _, scale = midpoint(difference.ball(STEERING))
    if difference.op.name == "matrix_subtract" and scale:
        Y, _, upper_scale = midpoint(difference.args[0].ball(STEERING))
        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            W = np.linalg.inv(np.linalg.cholesky(Y))
            slack = float(np.linalg.eigvalsh(W @ D @ W.T)[0]) * float(scale / upper_scale)
            if math.isfinite(slack) and abs(W).max() ** 2 * abs(Y).max() < 1e12:
                return math.log1p(-slack) if slack < 0.5 else math.log(0.5) - math.log(2 * slack)
    return -float(estimate(relation.right, relation) / scale) / (float(np.linalg.norm(D)) or 1.0) if scale else 0.0


def tightest(comparison: Comparison, measure: Callable[[Relation], float]) -> tuple[float, Relation | None]:
    """A conjunction is as tight as its tightest part, and a disjunction as its loosest."""
    if isinstance(comparison, Relation):
        return measure(comparison), comparison
    if not isinstance(comparison, Junction) or not comparison.parts:
        return -math.inf, None
    choose = max if comparison.kind == "and" else min
    return choose((tightest(part, measure) for part in comparison.parts), key=lambda pair: pair[0])
