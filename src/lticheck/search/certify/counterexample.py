"""One example laid open: its premises once more, the formula that it ran through, and what is wrong with it."""

from collections.abc import Iterator
from typing import Any

from lticheck.claims.example import Example, Premise
from lticheck.claims.results import Line
from lticheck.errors import InputError
from lticheck.exact.comparison import Outcome, Relation, as_comparison
from lticheck.exact.node import LazyValue, Undefined
from lticheck.exact.real import TracedInt, real
from lticheck.exact.trace import Trace, current_trace
from lticheck.reading.statement import Statement
from lticheck.reading.typesetting import abbreviations, typeset
from lticheck.search.certify.judging import broken_domain
from lticheck.search.certify.trials import Trial
from lticheck.search.climb.steering import steering_comparison
from lticheck.search.draw.arguments import named_leaves
from lticheck.strategies.plain_numbers import number_range
from lticheck.strategies.real_space import number_premises
from lticheck.strategies.space import Space
from lticheck.terms.printing import Printer
from lticheck.terms.syntax import lift, variable
from lticheck.terms.tree import subtrees

_LONGEST_DESCRIPTION = 200
_DEEPEST_SHOWN = 60


def violated_relation(trial: Trial) -> Relation | None:
    relations = steering_comparison(trial).relations() if trial.conclusion is not None else []
    return next(
        (
            r
            for r in relations
            if r.outcome(patient=False) <= Outcome.DOUBTFUL and not r.failure and (r.bits or r.sign() is not None)
        ),
        None,
    )


def confirmed_example(id: str, statement: str, trial: Trial) -> Example:
    """Checks every premise of the built-in strategies once more, including those that building guarantees."""
    assert trial.conclusion is not None
    premises = _premises(trial)
    for premise in premises:
        if premise.comparison.outcome() is not Outcome.TRUE:
            raise RuntimeError(f"the strategy for {premise.argument} broke its premise ({premise.text})")
    opaque = {
        name: repr(strategy)[:_LONGEST_DESCRIPTION]
        for name, strategy in trial.strategies.items()
        if not isinstance(strategy, Space) and not number_range(strategy)
    }
    return Example(id, statement, dict(_inputs(trial)), premises, opaque, trial.trace.decisions, trial.conclusion)


def _premises(trial: Trial) -> list[Premise]:
    found, token = [], current_trace.set(Trace(names={}))
    try:
        for name, strategy in trial.strategies.items():
            value, bounds = trial.arguments[name], number_range(strategy)
            promised = (
                strategy.premises(value)
                if isinstance(strategy, Space)
                else bounds and number_premises(real(value), **bounds[1])
            )
            found += [Premise(name, text, as_comparison(comparison)) for text, comparison in promised or ()]
    finally:
        current_trace.reset(token)
    return found


def _inputs(trial: Trial) -> Iterator[tuple[str, Any]]:
    for name, value in trial.arguments.items():
        yield from named_leaves(name, value)


def variables(trial: Trial) -> tuple[dict[str, Any], dict[int, Any]]:
    """A variable for each input, by name; and what `lift` needs to put them in."""
    symbols, known = {}, {}

    def declare(name: str, value: Any, *kind: Any) -> Any:
        known[-id(value)] = value
        return known.setdefault(id(value), variable(name, *kind))

    for name, value in _inputs(trial):
        if isinstance(value, TracedInt):
            symbols[name] = declare(name, value.node, "integer")
        elif isinstance(value, LazyValue):
            symbols[name] = declare(name, value, *(("matrix", *map(int, value.shape)) if value.shape else ("real",)))
            known |= {key: x for n in value.shape if isinstance(n, TracedInt) for key, x in _as_number(n)}
    return symbols, known


def _as_number(size: TracedInt) -> list[tuple[int, Any]]:
    return [(id(size.node), lift(int(size))), (-id(size.node), size.node)]


def local_names(trial: Trial, known: dict[int, Any]) -> dict[Any, str]:
    return {known[key]: name for key, (_, name) in (trial.trace.names or {}).items() if key in known}


def is_shallow(relation: Relation) -> bool:
    return bool(max(relation.left.depth, relation.right.depth) <= _DEEPEST_SHOWN)


def path_formula(trial: Trial) -> tuple[Line, ...]:
    """The formula that the body built for this example. Nothing, if it is too large to read."""
    symbols, known = variables(trial)
    decided = [(d.role == "premise", d.comparison if d.truth else ~d.comparison) for d in trial.trace.decisions]
    parts: list[Any] = [trial.conclusion, *(comparison for _, comparison in decided)]
    if (
        trial.conclusion is None
        or trial.trace.numerical
        or not all(is_shallow(relation) for part in parts for relation in part.relations())
    ):
        return ()
    try:
        ranges, conclusion = (
            [lift(premise.comparison, known) for premise in _premises(trial)],
            lift(trial.conclusion, known),
        )
        ranges = [premise for premise in ranges if not any(map(_is_empty, subtrees(premise)))]
        premises, path = ([lift(c, known) for assumed, c in decided if assumed == wanted] for wanted in (True, False))
        path += [symbols[name] == int(value) for name, value in _inputs(trial) if isinstance(value, TracedInt)]
        return typeset(Statement(symbols, ranges, premises, conclusion, local_names(trial, known)), tuple(path))
    except (InputError, RecursionError):
        return ()


def _is_empty(item: Any) -> bool:
    """A block of no rows, of which a strategy's premise says nothing."""
    return item.op == "slice" and item.args[1] is item.args[2]


def doubt(trial: Trial) -> str:
    """Why the example is doubtful, and what would mend the claim."""
    _, known = variables(trial)
    open = getattr(trial.failure, "comparison", trial.conclusion)
    if open is not None and open.outcome() is Outcome.FALSE:
        return f"the conclusion fails, but {trial.trace.unsure}"

    def shown(item: Any) -> str:
        text = Printer(latex=False, names=abbreviations(local_names(trial, known))).show(item)
        return text if len(text) <= _LONGEST_DESCRIPTION else f"{text[:_LONGEST_DESCRIPTION]}..."

    relation = None if open is None else open.doubt()
    if relation is not None and relation.bits and not isinstance(relation.failure, Undefined):
        mend = (
            "write <= if they may be equal, or rule this example out"
            if relation.symbol == "<"
            else "rule this example out"
        )
        tied = (
            shown(lift(relation, known))
            if relation.left.depth + relation.right.depth < _DEEPEST_SHOWN
            else relation.symbol
        )
        return f"the sides of {tied} tie; {mend} with assume(...)"
    needs = getattr(trial.failure, "needs", None)
    needs = lift(needs, known) if needs is not None else None if relation is None else broken_domain(relation, known)
    cause = f"is undefined ({trial.failure})" if trial.failure else "seems to be undefined"
    return f"the conclusion {cause}; " + (
        "rule this out with assume(...)" if needs is None else f"add assume({shown(needs)})"
    )
