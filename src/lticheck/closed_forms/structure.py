"""Guesses that use how a quantity is written. They need its general formula."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import sympy as sp

from lticheck.closed_forms.domains import Strategies
from lticheck.closed_forms.quantities import Guess, Quantity, term_at
from lticheck.closed_forms.recognition import known_rational
from lticheck.closed_forms.tidying import as_number, factored, with_whole_bases
from lticheck.exact.real import real
from lticheck.strategies import reals
from lticheck.terms.binding import rewrite, substitute
from lticheck.terms.syntax import MatrixTerm, Term, node, sort_of, variable
from lticheck.terms.to_sympy import to_sympy
from lticheck.terms.tree import Node, subtrees

_MOST_CONSTANTS = 3


def _of_term(quantity: Quantity, term: Term) -> Quantity:
    return replace(quantity.derived(lambda point: term_at(term, point)), term=term)


def by_parts(quantity: Quantity, guess: Guess) -> Iterator[Any]:
    """A formula for each function of matrices in the quantity, such as the two eigenvalues of a condition number."""
    if quantity.term is None or quantity.term in (parts := set(_functions_of_matrices(quantity.term))):
        return
    names, formulas = {}, {}
    for k, part in enumerate(sorted(parts, key=str)):
        if part.loose or (formula := guess(_of_term(quantity, part))) is None:
            return
        names[part] = variable(f"part {k}", sort_of(part))
        formulas[to_sympy(names[part])] = formula
    whole = to_sympy(rewrite(quantity.term, lambda item, _: names.get(item))).xreplace(formulas)
    if whole.has(sp.Piecewise, sp.Sum, sp.Product):
        yield whole
    else:
        yield from sorted([whole, factored(whole, quantity.domain.grid(4)[-1])], key=sp.count_ops)


def _functions_of_matrices(term: Any) -> Iterator[Term]:
    """The outermost ones."""
    children = [arg for arg in term.args if isinstance(arg, Node)]
    if any(isinstance(child, MatrixTerm) for child in children):
        yield term
    else:
        for child in children:
            yield from _functions_of_matrices(child)


def with_a_constant_freed(quantity: Quantity, guess: Guess) -> Iterator[Any]:
    """A number that multiplies a matrix becomes a parameter. A sum then shows its terms, as a polynomial's."""
    if quantity.term is None or quantity.domain.parameters:
        return
    factors = {x.args[1] for x in subtrees(quantity.term) if x.op == "scale" and not x.args[1].free and not x.loose}
    values = {factor: known_rational(real(term_at(factor, {}))) for factor in sorted(factors, key=str)}
    freed, domain = variable("freed constant", "real"), quantity.domain
    for factor, value in [pair for pair in values.items() if pair[1] not in (None, 0, 1, -1)][:_MOST_CONSTANTS]:
        assert value is not None

        def general(item: Any, _: int, factor: Term = factor) -> Any:
            matches = item.op == "scale" and item.args[1] is factor
            return node("scale", rewrite(item.args[0], general), freed) if matches else None

        strategies = Strategies({**domain.strategies.sources, freed.args[0]: reals(*sorted((value / 2, value)))})
        wider = _of_term(quantity.on(replace(domain, strategies=strategies)), rewrite(quantity.term, general))
        if (formula := guess(wider)) is not None:
            yield with_whole_bases(formula.xreplace({to_sympy(freed): as_number(value)}))


def as_written(quantity: Quantity) -> Iterator[Any]:
    """At a fixed size, sympy can take a matrix exponential itself."""
    if quantity.term is None or quantity.domain.sizes or all(part.op != "expm" for part in subtrees(quantity.term)):
        return
    point = quantity.domain.grid(1)[0]
    fixed = {x: point[x.args[0]] for x in quantity.term.free if x.args[0] not in quantity.domain.parameters}
    yield sp.simplify(to_sympy(substitute(quantity.term, fixed)).doit())
