"""A sum whose summand vanishes outside a few indices, as those of a banded matrix do, is the sum of those few terms."""

from functools import lru_cache
from typing import NamedTuple

from lticheck.proofs.algebra.steps import NIL, Later, Shown, by_sign, either_way, fresh, indicator_value, law, rewritten
from lticheck.verifier.proofs.terms import Term, bind, instance, make, negated, number, substitute
from lticheck.verifier.proofs.writing import Step, assume


class _Support(NamedTuple):
    points: tuple[Term, ...]
    vanishes: Shown
    """That the term is 0, assuming that the index is none of the points."""


@lru_cache(maxsize=8192)
def collapsed(total: Term) -> tuple[Term, Shown] | None:
    """What the sum equals, if the summand's indicators name all indices at which it may not be zero."""
    (summand, first, last), index = total.args, fresh("integer")
    if (support := _support(instance(summand, index), index)) is None:
        return None
    points, summands, heads = list(dict.fromkeys(support.points)), [summand], []
    for point in points:
        inside = make("*", _indicator("<=", point, last), instance(summands[-1], point))
        heads.append(make("*", _indicator("<=", first, point), inside))
        summands.append(bind(index, make("*", _indicator("!=", index, point), instance(summands[-1], index))))
    tails = [NIL]
    for head in reversed(heads):
        tails.insert(0, make("+", head, tails[0]))

    def build() -> Step:
        step = support.vanishes()
        for point in points:
            step = _vanishes_off(make("!=", index, point), step)
        step = law("sum-of-zeros", [summands[-1], first, last], Step("generalise", [step], [index]))
        for point, entry, tail in reversed(list(zip(points, summands, tails, strict=False))):
            peeled = law("sum-point", [entry, first, last, point])
            step = rewritten(peeled, make("==", peeled.statement.args[0], tail), [step])
        return step

    return tails[0], Later(build)


def _indicator(relation: str, left: Term, right: Term) -> Term:
    return make("indicator", make(relation, left, right))


def _vanishes_off(apart: Term, vanishes: Step) -> Step:
    """A term that is 0 where the comparison holds, times the comparison's indicator, is 0."""
    product, opposite = make("*", make("indicator", apart), vanishes.statement.args[0]), negated(apart)
    return either_way(
        apart, lambda: _zero(product, vanishes), lambda: _zero(product, indicator_value(apart, False, assume(opposite)))
    )


def _zero(term: Term, *zeros: Step) -> Step:
    """A term is 0, since some of its operands are."""
    known = {step.statement.args[0] for step in zeros}
    plain = make(term.op, *(NIL if x in known else x for x in term.args))
    return rewritten(by_sign(make("==", plain, NIL)), make("==", term, NIL), zeros)


def _support(term: Term, index: Term) -> _Support | None:
    op, args = term.op, term.args
    if term is NIL:
        return _Support((), lambda: by_sign(make("==", NIL, NIL)))
    if op in ("negative", "/", "+", "-", "*") or (op == "**" and args[1] is number(2)):
        operands = args if op in ("+", "-", "*") else args[:1]
        found = [x for operand in operands if (x := _support(operand, index))]
        if len(found) < (1 if op == "*" else len(operands)):
            return None
        found = [min(found, key=lambda x: len(x.points))] if op == "*" else found
        return _Support(sum((x.points for x in found), ()), lambda: _zero(term, *(x.vanishes() for x in found)))
    if op == "sum":
        inner = fresh("integer")
        below = _support(instance(args[0], inner), index)
        if below is None or any(inner in point.free for point in below.points):
            return None
        return _Support(
            below.points, lambda: law("sum-of-zeros", args, Step("generalise", [below.vanishes()], [inner]))
        )
    if op == "indicator" and args[0].op == "==":
        gap = make("-", *reversed(args[0].args))
        if gap.sort == "integer" and (slope := _slope(gap, index)) in (1, -1):
            point = make("*", substitute(gap, {index: NIL}), number(-slope))
            return _Support((point,), lambda: indicator_value(args[0], False, assume(make("!=", index, point))))
    return None


def _slope(term: Term, index: Term) -> int | None:
    """The coefficient of the index in a sum or difference."""
    if index not in term.free or term is index:
        return int(term is index)
    if term.op in ("+", "-") and None not in (slopes := [_slope(x, index) for x in term.args]):
        return slopes[0] + slopes[1] if term.op == "+" else slopes[0] - slopes[1]  # type: ignore[operator]
    return None
