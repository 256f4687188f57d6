"""A short search for a counterexample to one line of a proof."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from hypothesis import strategies as st

from lticheck.claims.model import Settings
from lticheck.claims.results import Verdict
from lticheck.proofs.examples import candidates
from lticheck.proofs.sampling import any_value, sampled
from lticheck.reading.statement import Statement
from lticheck.strategies import matrices
from lticheck.strategies.plain_numbers import search_limit
from lticheck.terms.evaluation import evaluate, is_evaluable
from lticheck.terms.language import all_of
from lticheck.terms.programs import identifier
from lticheck.terms.syntax import Formula, MatrixTerm, sizes_of, sort_of

EXAMPLES, SECONDS, LARGEST_SIZE = 300, 2.0, 4
LARGEST_FURTHER_SIZE, LARGEST_FURTHER_INTEGER = 10, 2000


def false_at(scope: Sequence[Formula], line: Formula, claim: Any, settings: Settings) -> str:
    """Values at which the scope holds and the line does not, both certified, or "" if none are found.

    The claim's own strategies draw its arguments, since they meet its premises. Other variables take any values.
    """
    whole = all_of(*scope, line)
    if not is_evaluable(whole) or "function" in map(sort_of, whole.free):
        return ""
    general = getattr(claim, "reading", None)
    if isinstance(general, Statement) and not general.constants and set(general.assumptions) <= set(scope):
        symbols, sources, ranges = dict(general.symbols), dict(claim.sources), general.ranges
    else:
        symbols, sources, ranges = {}, {}, []
    known = Statement(symbols, [], [], line).values(symbols)
    sizes, drawn_sizes = sizes_of(whole.free), sizes_of(known)
    for label, source in sources.items():
        if search_limit(source) is not None:
            sources[label] = _past_its_limit(source, symbols[label], line, is_size=symbols[label] in drawn_sizes)
    for name in sorted(whole.free.difference(known), key=lambda name: (isinstance(name, MatrixTerm), str(name))):
        label = identifier(name.args[0])
        while label in symbols:
            label += "_"
        if isinstance(name, MatrixTerm):
            sources[label] = _of_its_shape(name, Statement(dict(symbols), [], [], line))
        else:
            sources[label] = st.integers(1, LARGEST_SIZE) if name in sizes else any_value(name, [whole])
        symbols[label] = name
    promised = Statement(symbols, ranges, [], line).assumptions
    statement = Statement(symbols, ranges, [x for x in scope if x not in promised], line)
    search = sampled(claim, statement, sources | {"examples": EXAMPLES})
    search.id, search.least_seconds = f"{claim.id} line", SECONDS
    result = search.decide(replace(settings, seconds=None, fresh=True, certificates=False))
    if result.verdict is not Verdict.REFUTED or not result.counterexample or not result.counterexample.values:
        return ""
    return result.counterexample.values.text


def _past_its_limit(integers: Any, name: Any, line: Formula, *, is_size: bool) -> Any:
    """A proof covers the integers past `search_to` too. A line is likeliest to fail near its own constants."""
    limit, most = integers.search_to, LARGEST_FURTHER_SIZE if is_size else LARGEST_FURTHER_INTEGER
    further = {k for k in (limit + 1, 2 * limit, *candidates(name, [line], usual=[])) if limit < k <= most}
    return integers | st.sampled_from(sorted(further)) if further else integers


def _of_its_shape(X: MatrixTerm, earlier: Statement) -> Any:
    """A strategy that depends on the earlier arguments, which give its sizes."""

    def strategy(**arguments: Any) -> Any:
        rows, columns = (evaluate(size, earlier.values(arguments)) for size in (X.rows, X.columns))
        special = [matrices(rows, symmetric=True), matrices(rows, semidefinite=True)] if X.rows is X.columns else []
        return st.one_of(matrices(rows, columns), *special)

    parameters = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in earlier.symbols]
    strategy.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return strategy
