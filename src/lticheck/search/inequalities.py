"""A conclusion as its inequalities, each of which can be searched alone."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any

from hypothesis import assume

from lticheck.errors import InputError, Undecided
from lticheck.exact.comparison import Comparison, Junction
from lticheck.quantities import eig_max, eig_min, inv, sqrtm
from lticheck.reading.statement import Statement
from lticheck.reading.typesetting import abbreviations, printers
from lticheck.search.certify.counterexample import is_shallow, variables
from lticheck.search.certify.trials import Subject, Trial
from lticheck.search.climb.steering import steering_comparison
from lticheck.terms.evaluation import is_evaluable
from lticheck.terms.language import all_of, implies
from lticheck.terms.syntax import Formula, lift
from lticheck.terms.tree import conjuncts, finite_range

_INEQUALITIES = "<=", "<", "psd_leq"
_SAMPLES, _DRAWS, _MOST_PARTS = 6, 60, 12


@dataclass(frozen=True)
class Inequality:
    formula: str
    maths: str
    subject: Subject | None
    """None if no example can decide it."""
    is_conditional: bool = False
    """It is claimed only in some cases, which its formula names."""
    is_mixed: bool = False
    """It holds several different inequalities that could not be told apart."""


def inequalities(subject: Subject) -> list[Inequality]:
    """In order. An inequality for every index of a range counts as one. So does `p or q`, as q wherever p fails."""
    return _of_formula(subject, subject.statement) if subject.statement else _of_examples(subject)


def _of_formula(subject: Subject, statement: Statement) -> list[Inequality]:
    found: dict[Any, Inequality] = {}
    parts = list(_parts(statement.conclusion, ()))
    text, _, maths = printers(abbreviations(statement.names))
    for guards, part in parts:
        whole = implies(all_of(*guards), part) if guards else part
        premises, conclusion = _with_two_sides(part)
        alone = replace(statement, premises=[*statement.premises, *guards, *premises], conclusion=conclusion)
        searched = subject if conclusion is statement.conclusion else Subject(None, subject.sources, alone)
        is_testable = all(map(is_evaluable, (*alone.premises, conclusion)))
        flags = {"is_conditional": bool(guards), "is_mixed": not is_one_inequality(part)}
        inequality = Inequality(text.show(whole), maths.show(whole), searched if is_testable else None, **flags)
        found.setdefault((guards, part), inequality)
    return [found[part] for part in parts]


def _parts(conclusion: Formula, guards: tuple[Formula, ...]) -> Iterator[tuple[tuple[Formula, ...], Formula]]:
    """Each with the conditions under which it is claimed."""
    for part in conjuncts(conclusion):
        if part.op == "implies":
            yield from _parts(part.args[1], (*guards, part.args[0]))
        elif part.op == "or" and (split := _as_a_case(part)):
            yield from _parts(split[1], (*guards, split[0]))
        elif _holds_an_inequality(part):
            yield guards, part


def _as_a_case(either: Formula) -> tuple[Formula, Formula] | None:
    """The last alternative that holds an inequality, and before it the case in which the other fails."""
    for other, bound in (either.args, either.args[::-1]):
        if _holds_an_inequality(bound):
            with suppress(InputError):  # Not every formula has a negation.
                return ~other, bound
    return None


def is_one_inequality(formula: Any) -> bool:
    """Perhaps for every index of a range. In any other formula, a side condition could set the ratio."""
    if formula.op == "forall" and (found := finite_range(formula)):
        return is_one_inequality(found[2])
    return formula.op in _INEQUALITIES


def _holds_an_inequality(formula: Any) -> bool:
    """Those that bound an index, or that are conditions, do not count."""
    if formula.op in ("forall", "lambda", "implies"):
        return _holds_an_inequality(formula.args[-1])
    return formula.op in _INEQUALITIES or (formula.op in ("and", "or") and any(map(_holds_an_inequality, formula.args)))


def _with_two_sides(part: Formula) -> tuple[list[Any], Any]:
    """The ratio of X ⪯ Y is the least t with X ⪯ t Y, where Y is definite."""
    if part.op != "psd_leq" or any(side.op == "zeros" for side in part.args):
        return [], part
    X, Y = ((side + side.T) / 2 for side in part.args)
    root = inv(sqrtm(Y))
    return [eig_min(Y) > 0], eig_max(root @ X @ root) <= 1


def _of_examples(subject: Subject) -> list[Inequality]:
    """For a body that runs as Python. It is split only if its conclusion has the same parts on every example."""
    random, samples = Random(0), list[Trial]()
    for _ in range(_DRAWS):
        if len(samples) < _SAMPLES and (trial := subject.run((), random, patient=False)).decided:
            samples.append(trial)
    if not samples:
        return [Inequality("", "", subject)]
    named, counts = subject.shown(samples[0]), {len(_conjuncts(trial.conclusion)) for trial in samples}
    if len(counts) > 1 or not 1 < min(counts) <= _MOST_PARTS:
        is_mixed = any(len(steering_comparison(trial).relations()) > 1 for trial in samples)
        return [Inequality(*_written(steering_comparison(named), named), subject, is_mixed=is_mixed)]
    return [
        Inequality(*_written(part, named), subject.adjusted(partial(_only, place)), is_mixed=len(part.relations()) > 1)
        for place, part in enumerate(_conjuncts(named.conclusion))
        if any(relation.symbol in _INEQUALITIES for relation in part.relations())
    ]


def _conjuncts(conclusion: Any) -> list[Comparison]:
    return conclusion.parts if isinstance(conclusion, Junction) and conclusion.kind == "and" else [conclusion]


def _only(place: int, conclusion: Comparison, _: dict[str, Any]) -> Comparison:
    """An example with fewer parts has nothing to say of this one."""
    assume(place < len(parts := _conjuncts(conclusion)))
    return parts[place]


def _written(part: Comparison, trial: Trial) -> tuple[str, str]:
    """As one example built it; empty where floats or sheer size hide that."""
    with suppress(InputError, Undecided, RecursionError):
        if not trial.trace.numerical and all(map(is_shallow, part.relations())):
            formula, (text, _, maths) = lift(part, variables(trial)[1]), printers({})
            return text.show(formula), maths.show(formula)
    return "", ""
