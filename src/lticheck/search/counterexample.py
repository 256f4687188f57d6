"""Confirming a counterexample, and gathering what its certificate needs."""

import math
from collections.abc import Iterator

from lticheck.claims.example import Example, Premise
from lticheck.exact.comparison import Outcome, Relation
from lticheck.exact.rationals import rational
from lticheck.exact.real import real
from lticheck.hypothesis_internals import is_plain_number
from lticheck.search.steering import steering_comparison
from lticheck.search.trials import Trial
from lticheck.strategies.space import Space

_LONGEST_DESCRIPTION = 200


def violated_relation(trial: Trial) -> Relation | None:
    false = (r for r in steering_comparison(trial).relations() if r.outcome(patient=False) is Outcome.FALSE)
    return next(false, None)


def confirmed_example(id: str, statement: str, trial: Trial) -> Example:
    """Checks every premise of the built-in strategies once more, including those that building guarantees."""
    assert trial.conclusion is not None
    premises = list(_premises(trial))
    for premise in premises:
        if premise.comparison.outcome() is not Outcome.TRUE:
            raise RuntimeError(f"the strategy for {premise.argument} broke its premise ({premise.text})")
    opaque = {
        name: repr(strategy)[:_LONGEST_DESCRIPTION]
        for name, strategy in trial.strategies.items()
        if not isinstance(strategy, Space) and not is_plain_number(strategy)
    }
    return Example(id, statement, trial.arguments, premises, opaque, trial.trace.decisions, trial.conclusion)


def _premises(trial: Trial) -> Iterator[Premise]:
    for name, strategy in trial.strategies.items():
        value = trial.arguments[name]
        if isinstance(strategy, Space):
            yield from (Premise(name, text, comparison) for text, comparison in strategy.premises(value))
        elif is_plain_number(strategy):
            low, high = next((gene.domain for gene in trial.genome if gene.owner == name), (None, None))
            if low not in (None, -math.inf):
                yield Premise(name, "its lower bound", real(value) >= rational(low))
            if high not in (None, math.inf):
                yield Premise(name, "its upper bound", real(value) <= rational(high))
