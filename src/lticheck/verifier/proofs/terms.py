"""Terms and formulas. Each is sorted when it is made, and equal ones are one object.

What they mean:

- Every function is total. Outside its domain it has some value that nothing describes. `domains.py` shows that a
  statement never asks for one.
- A matrix is two integer sizes and an entry at every pair of integers. Those from 1 up to the sizes are inside it.
- A matrix variable's shape is part of the variable, so a size cannot be bound while such a matrix is there.
- A bound variable is the number of binders between it and its own.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from ..limits import Refused, proof_budget, require

RELATIONS, NUMBERS = ("<=", "<", "==", "!="), ("integer", "real")
_NOTHING: frozenset[Any] = frozenset()


class Term:
    __slots__ = ("__weakref__", "args", "free", "loose", "op", "shape", "sort")
    op: str
    args: tuple[Any, ...]
    sort: str
    """"integer", "real", "matrix", "formula" or "function", or for a binder such as "integer -> real"."""
    shape: tuple["Term", ...]
    free: frozenset["Term"]
    loose: frozenset[tuple[int, str]]
    """The bound variables whose binders lie outside this term, and their sorts."""


@dataclass(eq=False)
class Signature:
    """One entry of `theory/functions.toml`, which explains the fields."""

    parameters: list[Term]
    gives: str
    reads_entries: bool
    shape: tuple[Term, ...] = ()
    needs: Term | None = None
    symmetric: Term | None = None
    definition: Term | None = None
    if_one: tuple[Term, Term] | None = None

    @cached_property
    def repeats_a_size(self) -> bool:
        sizes = [size for X in self.parameters for size in X.shape]
        return len(set(sizes)) < len(sizes)


SIGNATURES: dict[str, Signature] = {}
_TERMS: WeakValueDictionary[tuple[str, tuple[Any, ...]], Term] = WeakValueDictionary()


def make(op: str, *args: Any) -> Term:
    proof_budget.spend(1 + len(args) // 2)
    if (found := _TERMS.get((op, args))) is not None:
        return found
    if op == "apply" and args and args[0].op == "lambda":
        return _applied(args[0], args[1:])
    term, children = Term(), [x for x in args if type(x) is Term]
    term.op, term.args = op, args
    term.sort, term.shape = _sort(term, children), ()
    term.free = _NOTHING.union(*[x.free for x in children], [term] if op == "variable" else ())
    term.loose = frozenset([args]) if op == "bound" else _NOTHING.union(*[x.loose for x in children])
    if op == "lambda":
        require(all(index or sort == args[0] for index, sort in term.loose), "a bound variable's sort differs", Refused)
        term.loose = frozenset((index - 1, sort) for index, sort in term.loose if index)
    if term.sort == "matrix":
        term.shape = _shape(term, children)
    proof_budget.spend((len(term.free) + len(term.loose)) // 16 + len(term.sort) // 64)
    _TERMS[op, args] = term
    return term


def _sort(term: Term, children: list[Term]) -> str:
    op, args = term.op, term.args
    sort, good = "real", True
    if op == "number":
        sort = "integer" if args[0].denominator == 1 else "real"
    elif op == "variable":
        sort, good = args[1], len(children) == (2 if args[1] == "matrix" else 0)
        require(not any(x.loose for x in children), "the size of a matrix variable cannot be bound", Refused)
        good = good and all(x.sort == "integer" for x in children)
    elif op == "bound":
        sort = args[1]
    elif op == "lambda":
        good = len(children) == 1
        sort = f"{args[0]} -> {'real' if not good or args[1].sort == 'integer' else args[1].sort}"
    elif op == "apply":
        good = len(args) > 0 and args[0].sort == "function" and all(x.sort in NUMBERS for x in args[1:])
    elif op == "call":
        good = all(x.sort in (*NUMBERS, "matrix") for x in children)
    elif op == "forall":
        sort, good = "formula", len(args) == 1 and args[0].op == "lambda" and args[0].args[1].sort == "formula"
    elif op == "assemble":
        sizes = [x.args[0] for x in args[:2] if x.op == "number" and x.sort == "integer" and x.args[0] > 0]
        good = len(sizes) == 2 and len(args) == 2 + sizes[0] * sizes[1] and all(x.sort in NUMBERS for x in args)
        sort = "matrix"
    else:
        require(op in SIGNATURES, f"an unknown function, {op[:40]!r}", Refused)
        sort, wanted = SIGNATURES[op].gives, SIGNATURES[op].parameters
        good = len(args) == len(wanted) and all(has_sort(x, y.sort) for x, y in zip(args, wanted, strict=True))
        if good and op == "**" and args[1].op == "number" and args[1].args[0] >= 0:
            sort = "closed"
        if sort == "closed":
            sort = "real" if any(x.sort == "real" for x in args) else "integer"
    require(good, f"{op} has operands of the wrong sort", Refused)
    return sort


def has_sort(term: Term, sort: str) -> bool:
    if sort == "function" and term.op == "lambda":
        return bool(re.fullmatch("((integer|real) -> )+real", term.sort))
    return term.sort == sort or (term.sort, sort) == ("integer", "real")


def _shape(term: Term, children: list[Term]) -> tuple[Term, ...]:
    if term.op in ("variable", "assemble"):
        return tuple(children[:2])
    values = operands(term)
    return tuple(values.get(size) or substitute(size, values) for size in SIGNATURES[term.op].shape)


def operands(term: Term) -> dict[Term, Term]:
    """What each parameter of the function stands for here, and each size in their shapes."""
    values: dict[Term, Term] = {}
    for parameter, x in zip(SIGNATURES[term.op].parameters, term.args, strict=True):
        values[parameter] = x
        for size, actual in zip(parameter.shape, x.shape, strict=True):
            values.setdefault(size, actual)
    return values


def sizes_to_agree(term: Term) -> list[tuple[Term, Term]]:
    """The pairs of sizes that have to be equal for the operands to fit together."""
    if term.op not in SIGNATURES or not SIGNATURES[term.op].repeats_a_size:
        return []
    values, parameters = operands(term), SIGNATURES[term.op].parameters
    pairs = (pair for X in parameters for pair in zip(X.shape, values[X].shape, strict=True))
    return [(values[size], actual) for size, actual in pairs if values[size] is not actual]


def number(value: Fraction | int) -> Term:
    return make("number", value.numerator if value.denominator == 1 else value)


def variable(name: str, sort: str, *shape: Term) -> Term:
    return make("variable", name, sort, *shape)


def _rebuilt(root: Term, replace: Callable[[Term, int], Term | None]) -> Term:
    """`replace(term, binders above it)` gives a term's replacement, or None to rebuild it from its operands."""
    done: dict[tuple[Term, int], Term] = {}

    def visit(term: Term, depth: int) -> Term:
        if (term, depth) not in done:
            below = depth + 1 if term.op == "lambda" else depth
            done[term, depth] = replace(term, depth) or make(
                term.op, *[visit(x, below) if type(x) is Term else x for x in term.args]
            )
        return done[term, depth]

    return visit(root, 0)


def _with_loose(root: Term, change: Callable[[int, str, int], Term]) -> Term:
    """With `change(index, sort, depth)` for each bound variable whose binder lies outside the root."""

    def replace(term: Term, depth: int) -> Term | None:
        if all(index < depth for index, _ in term.loose):
            return term
        return change(term.args[0], term.args[1], depth) if term.op == "bound" else None

    return _rebuilt(root, replace)


def lifted(term: Term, binders: int) -> Term:
    """The same term, as it is written below further binders."""
    if not binders or not term.loose:
        return term
    return _with_loose(term, lambda index, sort, _: make("bound", index + binders, sort))


def instance(binder: Term, value: Term) -> Term:
    require(binder.op == "lambda" and has_sort(value, binder.args[0]), "a value has the wrong sort", Refused)
    return _with_loose(
        binder.args[1],
        lambda index, sort, depth: lifted(value, depth) if index == depth else make("bound", index - 1, sort),
    )


def _applied(function: Term, values: tuple[Term, ...]) -> Term:
    for value in values:
        function = instance(function, value)
    require(function.sort in NUMBERS, "a function is applied to too few numbers", Refused)
    return function


def substitute(root: Term, values: Mapping[Term, Term]) -> Term:
    def replace(term: Term, depth: int) -> Term | None:
        return lifted(values[term], depth) if term in values else term if term.free.isdisjoint(values) else None

    return _rebuilt(root, replace)


def bind(name: Term, body: Term) -> Term:
    """The function that takes a variable to the body, which has no loose variables."""
    require(name.op == "variable" and name.sort in (*NUMBERS, "function"), "only a variable can be bound", Refused)

    def replace(term: Term, depth: int) -> Term | None:
        return make("bound", depth, name.sort) if term is name else None if name in term.free else term

    return make("lambda", name.sort, _rebuilt(body, replace))


def subterms(*roots: Term) -> Iterator[Term]:
    seen, waiting = set(roots), list(roots)
    while waiting:
        proof_budget.spend(1)
        yield (term := waiting.pop())
        fresh = [x for x in dict.fromkeys(term.args) if type(x) is Term and x not in seen]
        seen.update(fresh)
        waiting += fresh


def conjuncts(*formulas: Term) -> list[Term]:
    found, waiting = [], list(reversed(formulas))
    while waiting:
        proof_budget.spend(1)
        if (formula := waiting.pop()).op == "and":
            waiting += reversed(formula.args)
        else:
            found.append(formula)
    return found


def negated(formula: Term) -> Term | None:
    """For comparisons of numbers, joined by `and`, `or` and `=>`. Otherwise None."""
    op, args = formula.op, formula.args
    if op in RELATIONS:
        return make({"<=": "<", "<": "<=", "==": "!=", "!=": "=="}[op], args[1], args[0])
    if op not in ("and", "or", "implies"):
        return None
    first, second = args[0] if op == "implies" else negated(args[0]), negated(args[1])
    return first and second and make("or" if op == "and" else "and", first, second)
