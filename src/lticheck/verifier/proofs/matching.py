"""Which axioms describe a term. It only chooses among them, so it is not trusted."""

from collections.abc import Iterator
from functools import cache

from .axioms import AXIOMS, Axiom, axiom
from .parsing import parse
from .polynomials import Algebra
from .schemas import MOST_BLOCKS, MOST_ROWS
from .terms import Term, has_sort, number

Instance = tuple[Axiom, list[Term]]
"""An axiom, and a value for each of its parameters."""


@cache
def _patterns() -> dict[str, list[tuple[Term, Axiom]]]:
    found: dict[str, list[tuple[Term, Axiom]]] = {}
    for law in (x for x in AXIOMS.values() if "defines" in x.entry):
        pattern = parse(law.entry["defines"], law.parameters)
        found.setdefault(pattern.op, []).append((pattern, law))
    return found


def is_described(op: str) -> bool:
    return op in _patterns() or op in ("sum", "hstack", "vstack", "variable", "assemble", "element", "det")


def definitions(term: Term, algebra: Algebra) -> Iterator[Instance]:
    for pattern, law in _patterns().get(term.op, ()):
        values: dict[Term, Term] = {}
        if _matches(pattern, term, values, algebra):
            yield law, [values[x] for x in law.parameters]
    if term.op == "sum":
        yield from ((AXIOMS[name], list(term.args)) for name in ("sum-empty", "sum-last"))
    elif term.op == "embedded":
        for size in term.args[0].shape:
            yield from partition([size, size])
    elif term.op in ("hstack", "vstack"):
        yield from _of_blocks(term)
    elif term.op in ("variable", "assemble", "element", "det"):
        yield from _of_entries(term, algebra)


def _matches(pattern: Term, term: Term, values: dict[Term, Term], algebra: Algebra) -> bool:
    if pattern.op != "variable":
        pairs = zip(pattern.args, term.args, strict=False)
        return pattern.op == term.op and all(_matches(x, y, values, algebra) for x, y in pairs)
    if pattern in values:
        return algebra.key(values[pattern]) == algebra.key(term)
    values[pattern], sizes = term, zip(pattern.shape, term.shape, strict=False)
    return has_sort(term, pattern.sort) and all(_matches(x, y, values, algebra) for x, y in sizes)


def partition(sizes: list[Term]) -> Iterator[Instance]:
    if 2 <= len(sizes) <= MOST_BLOCKS:
        yield axiom(f"partition-{len(sizes)}"), sizes


def _of_blocks(term: Term) -> Iterator[Instance]:
    blocks = [term]
    while blocks[0].op == term.op:
        blocks[:1] = blocks[0].args
    if len(blocks) <= MOST_BLOCKS:
        yield axiom(f"{'side-by-side' if term.op == 'hstack' else 'stacked'}-{len(blocks)}"), blocks
        yield from partition([X.shape[1 if term.op == "hstack" else 0] for X in blocks])


def _of_entries(term: Term, algebra: Algebra) -> Iterator[Instance]:
    X = term.args[0] if term.op in ("element", "det") else term
    small = {algebra.key(number(n)): n for n in range(1, MOST_ROWS + 1)}
    sizes = [small.get(algebra.key(size), 0) for size in X.shape]
    if sizes and all(sizes) and algebra.fits(term):
        kind = {"variable": "entries", "assemble": "listed", "element": "entry", "det": "determinant"}[term.op]
        values = {"variable": [X], "assemble": list(X.args[2:])}.get(term.op, list(term.args))
        yield axiom(f"{kind}-{sizes[0]}x{sizes[1]}"), values
        for size in dict.fromkeys(sizes) if term.op != "det" else ():
            yield from partition([number(1)] * size)
