"""Values that meet a derivation's assumptions. Without any, whatever it derives may be vacuous."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, pairwise
from typing import Any

from lticheck import watchdog
from lticheck.errors import Undecided
from lticheck.proofs.kernel import follows
from lticheck.terms.binding import rewrite, substitute
from lticheck.terms.evaluation import evaluate, is_evaluable
from lticheck.terms.syntax import Formula, Term, scalar, sort_of
from lticheck.terms.tree import Node, subtrees

MAX_ATTEMPTS = 4000
_USUAL = tuple(
    map(Fraction, ("2", "1/2", "1", "3", "0", "1/10", "-1", "5", "1/1000", "10", "-1/2", "100", "1e-9", "10000"))
)


def candidates(name: Term, statements: Sequence[Formula], usual: Sequence[Fraction] = _USUAL) -> list[Any]:
    """The usual numbers, and numbers near the constants in the statements."""
    if sort_of(name) == "function":
        return [lambda *_: 0, lambda *_: 1, lambda k, *_: k]
    constants = sorted(
        {part.args[0] for statement in statements for part in subtrees(statement) if part.op == "number"}
    )
    near = [(low + high) / 2 for low, high in pairwise(constants)] + [
        c + step for c in constants for step in (0, 1, -1)
    ]
    values = list(dict.fromkeys([*usual, *near, *(-c - 1 for c in constants)]))
    return [int(value) for value in values if value.denominator == 1] if sort_of(name) == "integer" else values


def find_example(
    names: Sequence[Term], assumptions: Sequence[Formula], chosen: Mapping[Term, Any]
) -> dict[Term, Any] | None:
    """Extend the chosen values to all the variables, or give up."""

    def attempts(values: dict[Term, Any]) -> Iterator[dict[Term, Any] | None]:
        if len(values) == len(names):
            yield values
            return
        name = names[len(values)]
        about = [assumption for assumption in assumptions if name in assumption.free]
        for value in [chosen[name]] if name in chosen else candidates(name, about):
            extended = {**values, name: value}
            yield None
            if all(_holds(assumption, extended) for assumption in about if assumption.free.issubset(extended)):
                yield from attempts(extended)

    if not all(_holds(assumption, {}) for assumption in assumptions if not assumption.free):
        return None
    return next((values for values in islice(attempts({}), MAX_ATTEMPTS) if values is not None), None)


def _holds(assumption: Formula, values: Mapping[Term, Any]) -> bool:
    watchdog.note("in the search for values that meet the assumptions, with", values)
    if not is_evaluable(assumption):
        return follows([], _plug(assumption, values))
    try:
        return bool(evaluate(assumption, values))
    except Undecided:
        return False


def _plug(statement: Formula, values: Mapping[Term, Any]) -> Formula:
    def replace(item: Node, _: int) -> Node | None:
        if item.op == "apply" and item.args[0] in values:
            return scalar(values[item.args[0]](*(rewrite(arg, replace) for arg in item.args[1:])))
        return None

    return substitute(
        rewrite(statement, replace),
        {name: value for name, value in values.items() if not callable(value) or isinstance(value, Term)},
    )
