"""How near an exact example came to breaking its claim, in floats. These numbers steer and never decide."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from flint import arb

from lticheck.errors import Undecided
from lticheck.exact.comparison import Comparison, Junction, Outcome, Relation
from lticheck.exact.node import LazyValue, TooWide
from lticheck.exact.precision import REFINED, SECOND, THIRD
from lticheck.exact.real import Real
from lticheck.search.certify.judging import Status
from lticheck.search.certify.trials import Trial
from lticheck.search.climb.margins import RATIO, Gauge, failure, parts, room
from lticheck.terms.syntax import OPERATORS

WORST = -1e4
INFEASIBLE = -100.0
"""Examples that fail a premise score below this, and all others above."""
LEVEL = 1e-11
"""Scores this near zero are equalities, as far as floats can tell."""


class _View:
    """A comparison or a lazy value as `margins` wants it: like a term, and with a batch of one example as its value."""

    def __init__(self, lazy: Any) -> None:
        self.lazy = lazy

    @property
    def op(self) -> str:
        if isinstance(lazy := self.lazy, LazyValue):
            return "number" if lazy.op.name == "constant" else OPERATORS.get(lazy.op.name, lazy.op.name)
        return lazy.symbol if isinstance(lazy, Relation) else lazy.kind  # type: ignore[no-any-return]

    @property
    def args(self) -> list[Any]:
        if isinstance(lazy := self.lazy, LazyValue):
            return (
                [lazy.rational()] if self.op == "number" else [_View(x) for x in lazy.args if isinstance(x, LazyValue)]
            )
        if isinstance(lazy, Relation):
            return [_View(lazy.left), _View(lazy.right)]
        return [_View(part) for part in lazy.parts if part.relations()]

    def value(self) -> np.ndarray:
        if not self.lazy.shape:
            return np.array([min(max(float(estimate(self.lazy)), -1e300), 1e300)])
        return np.array(list(map(float, self.lazy.estimate().entries()))).reshape(1, *map(int, self.lazy.shape))


@dataclass(frozen=True)
class Objective:
    """One way to score exact examples: zero at equality, positive where the claim fails."""

    gauge: Gauge = RATIO
    focus: float | None = None
    """Climb the part this far along a conjunction, so that one that is always tight cannot hide the others."""

    def __call__(self, trial: Trial) -> float:
        if trial.status is not Status.DISCARDED:
            return self.ignoring_premises(trial)
        premises = [decision for decision in trial.trace.decisions if decision.role == "premise"]
        if (met := next((i for i, premise in enumerate(premises) if not premise.truth), None)) is None:
            return WORST
        return INFEASIBLE - 10 * max(0, 20 - met) - min(abs(_room(premises[met].comparison)), 9.0)

    def ignoring_premises(self, trial: Trial) -> float:
        if trial.conclusion is None or trial.failure:
            return WORST
        try:
            score = self._score(steering_comparison(trial))
        except (TooWide, Undecided):
            return WORST
        if math.isnan(score) or (trial.status in (Status.UNDECIDED, Status.DOUBTFUL) and score > -1e-6):
            return WORST
        if trial.status is not Status.DISCARDED and not trial.trace.numerical:
            score = max(score, 0.0) if trial.status is Status.VIOLATED else min(score, 0.0)
        return math.copysign(min(math.log1p(abs(score)), 50.0), score)

    def _score(self, comparison: Comparison) -> float:
        if not comparison.relations():
            return -1.0
        goals = parts(_View(comparison), "and")
        goals = goals if self.focus is None else [goals[int(self.focus * len(goals))]]
        scores = [float(failure(goal, _View.value, self.gauge)[0]) for goal in goals]
        return max([score for score in scores if abs(score) > LEVEL] or scores)


def _room(premise: Comparison) -> float:
    try:
        found = float(room(_View(premise), _View.value, Gauge())[0]) if premise.relations() else -1.0
    except (TooWide, Undecided):
        return -1.0
    return -1.0 if math.isnan(found) else found


def premise_rooms(trial: Trial) -> list[float]:
    """For each assumed inequality, how well it is met: negative where it is not."""
    premises = (d.comparison for d in trial.trace.decisions if d.role == "premise" and d.comparison.relations())
    return [_room(part.lazy) for premise in premises for part in parts(_View(premise), "and")]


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


def estimate(value: Real, bits: int = 0) -> arb:
    """`bits` is a precision at which the value is already known."""
    ball = value.estimate() if value.has_distance or bits <= REFINED else value.ball(bits)
    if ball.rel_accuracy_bits() < 24 and not value.has_distance:
        ball = value.ball(max(SECOND, bits))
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
    left, right = estimate(relation.left, relation.bits), estimate(relation.right, relation.bits)
    return _log_quotient(left, right) if left > 0 and right > 0 else -math.inf


def beyond_any_factor(relation: Relation) -> float:
    """1 for a false inequality with right <= 0 <= left, which no positive factor mends; otherwise 0."""
    if relation.symbol not in ("<=", "<") or relation.outcome(patient=False) is not Outcome.FALSE:
        return 0
    return ((relation.right <= 0) & (relation.left >= 0)).outcome(patient=False) is Outcome.TRUE


def gap(relation: Relation) -> float:
    if relation.symbol not in ("<=", "<"):
        return -math.inf
    return float(estimate(relation.left, relation.bits) - estimate(relation.right, relation.bits))


def tightest(comparison: Comparison, measure: Callable[[Relation], float]) -> tuple[float, Relation | None]:
    """A conjunction is as tight as its tightest part, and a disjunction as its loosest."""
    if isinstance(comparison, Relation):
        return measure(comparison), comparison
    if not isinstance(comparison, Junction) or not comparison.parts:
        return -math.inf, None
    choose = max if comparison.kind == "and" else min
    return choose((tightest(part, measure) for part in comparison.parts), key=lambda pair: pair[0])
