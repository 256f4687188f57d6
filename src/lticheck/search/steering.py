"""How near an example came to breaking its claim, in floats. These numbers steer and never decide."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np
from flint import arb

from lticheck.errors import Undecided
from lticheck.exact.comparison import Comparison, Junction, Outcome, Relation
from lticheck.exact.float_spectra import midpoint
from lticheck.exact.node import TooWide
from lticheck.exact.precision import REFINED, SECOND, STEERING, THIRD
from lticheck.exact.real import Real
from lticheck.search.judging import Status
from lticheck.search.trials import Trial

WORST = -1e4
INFEASIBLE = -100.0
"""Examples that fail a premise score below this, and all others above."""
LEVEL = 1e-11
"""Scores this near zero are equalities, as far as floats can tell."""
_DEEPEST_SUM = 6
_FAR = -1e3


@dataclass(frozen=True)
class Objective:
    """One way to score examples: zero at equality, positive where the claim fails."""

    by_ratio: bool = False
    """Climb left / right itself, rather than the balance of all positive and negative terms."""
    focus: int | None = None
    """Climb one part of a conjunction, so that a part that is always tight cannot hide the others."""
    term: int | None = None
    """Measure against one term of a sum. In f(x + d) <= f(x) + c |d|, the balance alone would lead to d = 0."""

    def __call__(self, trial: Trial) -> float:
        try:
            if trial.status is Status.DISCARDED:
                return self._premise_score(trial)
            return self.ignoring_premises(trial)
        except (TooWide, Undecided):
            return WORST

    def ignoring_premises(self, trial: Trial) -> float:
        try:
            if trial.conclusion is None or trial.failure:
                return WORST
            score = self._score(steering_comparison(trial))
        except (TooWide, Undecided):
            return WORST
        if trial.status in (Status.UNDECIDED, Status.DOUBTFUL) and score > -1e-6:
            return WORST
        if trial.status is not Status.DISCARDED and not trial.trace.numerical:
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
        score = balance(relation, self.term)
        return abs(score) if relation.symbol == "==" else -abs(score) if relation.symbol == "!=" else score

    def _premise_score(self, trial: Trial) -> float:
        premises = [decision for decision in trial.trace.decisions if decision.role == "premise"]
        met = next((i for i, premise in enumerate(premises) if not premise.truth), None)
        if met is None:
            return WORST
        violation = Objective()._score(premises[met].comparison)
        return INFEASIBLE - 10 * max(0, 20 - met) - min(math.log1p(abs(violation)), 10.0)


def premise_slacks(trial: Trial) -> list[float]:
    """For each assumed inequality, how well it is met: negative where it is not."""
    slacks = []
    for decision in trial.trace.decisions:
        for part in _conjuncts(decision.comparison) if decision.role == "premise" else ():
            try:
                slacks.append(-math.asinh(Objective()._score(part)))
            except (TooWide, Undecided):
                slacks.append(-1.0)
    return slacks


def _conjuncts(comparison: Comparison) -> list[Comparison]:
    parts = comparison.parts if isinstance(comparison, Junction) and comparison.kind == "and" else [comparison]
    return [part for part in parts if part.relations()]


def structure(trial: Trial) -> tuple[object, ...]:
    """The dimension, and the first ranks and indices that the claim asked for: each case may have its own optimum."""
    counts = (
        decision.comparison.relations()[0].right._exact
        for decision in trial.trace.decisions
        if decision.role == "count"
    )
    return trial.n, *map(int, islice(counts, 4))


def steering_comparison(trial: Trial) -> Comparison:
    """The conclusion; or, for a plain bool such as `all(...)` returns, the comparisons that made it."""
    assert trial.conclusion is not None
    if trial.conclusion.relations():
        return trial.conclusion
    return Junction("and", *(decision.comparison for decision in trial.trace.decisions if decision.role == "branch"))


def has_slope(trial: Trial) -> bool:
    """Not so for a claim that only compares ranks."""
    return not trial.decided or bool(steering_comparison(trial).relations())


def estimate(value: Real, relation: Relation) -> arb:
    ball = value.ball(STEERING if value.has_distance or relation.bits <= REFINED else relation.bits)
    if ball.rel_accuracy_bits() < 24 and not value.has_distance:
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


def beyond_any_factor(relation: Relation) -> float:
    """1 for a false inequality with right <= 0 <= left, which no positive factor mends; otherwise 0."""
    if relation.symbol not in ("<=", "<") or relation.outcome(patient=False) is not Outcome.FALSE:
        return 0
    return ((relation.right <= 0) & (relation.left >= 0)).outcome(patient=False) is Outcome.TRUE


def gap(relation: Relation) -> float:
    if relation.symbol not in ("<=", "<"):
        return -math.inf
    return float(estimate(relation.left, relation) - estimate(relation.right, relation))


def balance(relation: Relation, term: int | None = None) -> float:
    """log(P / N), where left - right = P - N with P and N sums of positive terms. Free of scale, unlike the gap."""
    if relation.right.op.name == "eig_min" and relation.left._exact == 0:
        return _semidefinite_balance(relation)
    parts = (*_terms(relation.left, 1, _DEEPEST_SUM), *_terms(relation.right, -1, _DEEPEST_SUM))
    values = [sign * estimate(part, relation) for sign, part in parts if not _is_literal_zero(part)]
    positive, negative = sum((x for x in values if x > 0), arb(0)), -sum((x for x in values if x < 0), arb(0))
    if term is not None and len(values) > 2 and (unit := abs(values[-1 - term % len(values)])) > 0:
        share = unit + positive - negative
        return _log_quotient(share, unit) if share > 0 else _FAR * (1 + float((-share / unit).atan()))
    if positive > 0 and negative > 0:
        return _log_quotient(positive, negative)
    if len(values) < 2 or positive > 0:
        return float((positive - negative).asinh())
    # No term pushes the wrong way. The gap would only lead to 0 <= 0, so head for a change of sign.
    return _FAR * (1 + float(min(map(abs, values)) / negative) if negative > 0 else 2)


def _is_literal_zero(term: Real) -> bool:
    return term.op.name == "constant" and not term._exact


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
