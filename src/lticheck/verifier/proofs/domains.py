"""What has to be shown for a statement to mean anything: sizes that fit, and each function inside its domain."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ..limits import proof_budget
from .polynomials import Algebra
from .terms import (
    SIGNATURES,
    Term,
    conjuncts,
    instance,
    make,
    negated,
    number,
    operands,
    sizes_to_agree,
    substitute,
    variable,
)

EVENTUALLY = 1000
"""The sequence of a limit has to be defined from this index on."""
Known = tuple[Term, ...]


class Obligation(NamedTuple):
    known: Known
    """What holds at the place where the term is used."""
    condition: Term
    term: Term


def obligations(known: Sequence[Term], formulas: Sequence[Term], algebra: Algebra) -> Iterator[Obligation]:
    """For each formula, given what is known and those before it. Operands come before their function."""
    taken = {x.args[0] for formula in (*known, *formulas) for x in formula.free}
    seen: set[tuple[Known, Term]] = set()

    def opened(binder: Term, depth: int) -> tuple[Term, Term]:
        name = next(name for k in count() if (name := f"index{depth}" + "_" * k) not in taken)
        return (x := variable(name, binder.args[0])), instance(binder, x)

    def parts(term: Term, depth: int) -> list[tuple[list[Term | None], Term]]:
        """Each operand, with what more is known where it is used."""
        op, args = term.op, term.args
        guarded: dict[int, tuple[list[Term | None], Term]] = {}
        if op in ("implies", "and", "or"):
            guarded[1] = [negated(args[0]) if op == "or" else args[0]], args[1]
        elif op == "*" and args[0].op == "indicator":
            guarded[1] = [args[0].args[0]], args[1]
        elif op in ("sum", "matrix_sum", "least", "greatest"):
            k, body = opened(args[0], depth)
            guarded[0] = [make("<=", args[1], k), make("<=", k, args[2])], body
        elif op == "entries":
            i, row = opened(args[2], depth)
            j, entry = opened(row, depth + 1)
            guarded[2] = [make("<=", *x) for x in ((number(1), i), (i, args[0]), (number(1), j), (j, args[1]))], entry
        elif op in ("tends", "diverges"):
            k, body = opened(args[0], depth)
            guarded[0] = [make("<=", number(EVENTUALLY), k)], body
        elif op == "cases":
            guarded = {1: ([args[0]], args[1]), 2: ([negated(args[0])], args[2])}
        elif op == "forall":
            guarded[0] = [], opened(args[0], depth)[1]
        return [guarded.get(place, ([], x)) for place, x in enumerate(args) if type(x) is Term]

    def visit(known: Known, term: Term, depth: int) -> Iterator[Obligation]:
        if (known, term) in seen:
            return
        seen.add((known, term))
        proof_budget.spend(5 + len(known))
        deeper = depth + 2 if any(type(x) is Term and x.op == "lambda" for x in term.args) else depth
        for more, part in parts(term, depth):
            yield from visit((*known, *conjuncts(*filter(None, more))), part, deeper)
        for condition in _conditions(term, algebra):
            if condition not in known:
                yield Obligation(known, condition, term)

    for place, formula in enumerate(formulas):
        yield from visit(tuple(conjuncts(*known, *formulas[:place])), formula, 0)


def _conditions(term: Term, algebra: Algebra) -> list[Term]:
    if term.op not in SIGNATURES:
        return []
    needs, symmetric = SIGNATURES[term.op].needs, SIGNATURES[term.op].symmetric
    if term.op == "**" and term.args[1].sort == "integer":
        if term.args[1].op == "number" and term.args[1].args[0] >= 0:
            return []
        return [make("or", make("!=", term.args[0], number(0)), make("<=", number(0), term.args[1]))]
    found = [make("==", x, y) for x, y in sizes_to_agree(term) if algebra.key(x) != algebra.key(y)]
    found += conjuncts(substitute(needs, operands(term))) if needs else []
    if symmetric:
        X = substitute(symmetric, operands(term))
        found.append(make("matrix_equal", X, make("transpose", X)))
    return found
