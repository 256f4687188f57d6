"""Symbolic statements as claims over examples."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from lticheck.claims.model import Claim
from lticheck.proofs.examples import candidates
from lticheck.reading.statement import Statement
from lticheck.search.certify.trials import Subject
from lticheck.search.sampled import SampledClaim
from lticheck.strategies import reals
from lticheck.terms.syntax import Formula, Term, sort_of

EXAMPLES = 500


def any_value(name: Term, statements: Sequence[Formula]) -> Any:
    """A strategy for a variable of which only the sort is known."""
    edges = st.sampled_from(candidates(name, statements, usual=[Fraction(0)]))
    if sort_of(name) == "integer":
        return st.integers(0, 12) | st.integers(-30, 60) | edges
    return reals(0, 1) | reals(0, 10) | reals(-100, 100) | reals() | edges


def sampled(owner: Claim, tested: Statement | Callable[..., Any], options: Mapping[str, Any]) -> SampledClaim:
    """A search of a formula or a body, under the owner's id and words. The options are those of `claim`."""
    sources = {"examples": EXAMPLES, **options}
    budget = {key: sources.pop(key) for key in ("examples", "known", "sharp") if key in sources}
    body, statement = (None, tested) if isinstance(tested, Statement) else (tested, None)
    made = SampledClaim(owner.id, body or owner.body, owner.details, sources, **budget)
    made.statement, made.subject = owner.statement, Subject(body, sources, statement)
    return made
