"""Symbolic statements as claims over examples."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from hypothesis import assume

import lticheck
from lticheck.claims.model import Claim
from lticheck.proofs.evaluation import evaluate
from lticheck.proofs.terms import Formula, Term, conjuncts, sort_of

EXAMPLES = 500


def truth(premises: Sequence[Formula], conclusion: Formula, values: Mapping[Term, Any]) -> Any:
    """The conclusion at these values. An example that breaks a premise is discarded."""
    for premise in premises:
        for part in conjuncts(premise):
            assume(evaluate(part, values))
    return evaluate(conclusion, values)


def any_value(name: Term, statements: Sequence[Formula]) -> Any:
    """A strategy for a variable of which only the sort is known."""
    from hypothesis import strategies as st

    from lticheck.proofs.examples import candidates
    from lticheck.strategies import reals

    edges = st.sampled_from(candidates(name, statements, usual=[Fraction(0)]))
    if sort_of(name) == "integer":
        return st.integers(0, 12) | st.integers(-30, 60) | edges
    return reals(0, 1) | reals(0, 10) | reals(-100, 100) | edges


def sampled(owner: Claim, body: Callable[..., Any], options: Mapping[str, Any]) -> Claim:
    """A claim over examples with the owner's id, statement and details."""
    made = lticheck.claim(owner.id, **{"examples": EXAMPLES, **options})(body)
    made.statement, made.details = owner.statement, owner.details
    return made


def with_parameters(function: Callable[[dict[str, Any]], Any], names: Sequence[str]) -> Callable[..., Any]:
    """A claim body that takes these arguments and hands them to `function`."""

    def body(**values: Any) -> Any:
        return function(values)

    parameters = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in names]
    body.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return body
